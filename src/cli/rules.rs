//! `woundbook rules`: house rules by file.

use std::io::Read;
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};

use super::print::Printer;
use super::{CampaignFile, Exit, Failure};
use crate::narrate::Block;
use crate::pack::{Edition, Fault, Options, RuleFile};
use crate::refusal::Refusal;
use crate::rulebook::{Adoption, Rulebook};
use crate::rules::Table;
use crate::store::Campaign;
use crate::word::{counted, listed, plain};
use crate::{limits, text};

/// Export, check, compare and adopt house rules, and print the rulebook
///
/// A PACK is a TOML file, - for standard input, or the name of one that comes with Woundbook: critical-injuries,
/// scarlet-rot, gentle, grim or totems.
#[derive(Debug, Args)]
pub struct Rules {
    #[command(subcommand)]
    action: Action,
    /// The campaign's file [default: campaign.woundbook in your data folder]
    #[arg(long, value_name = "FILE", global = true)]
    campaign: Option<PathBuf>,
}

#[derive(Debug, Subcommand)]
enum Action {
    /// Write the campaign's rules, or a pack's, to standard output as a file to edit
    Export {
        pack: Option<PathBuf>,
        /// Only what differs from the built-in rules
        #[arg(long)]
        changes: bool,
    },
    /// Show each mistake in a pack, at its line
    Check { pack: PathBuf },
    /// Show what a pack would change in the campaign, and for whom
    Diff { pack: PathBuf },
    /// Play the campaign by a pack from now on; `undo` takes it back
    Use { pack: PathBuf },
    /// Bring an old campaign's pack and monsters up to date; `undo` takes it back
    Update {
        /// Only show what would change, and for whom
        #[arg(long)]
        dry_run: bool,
    },
    /// Write the campaign's rulebook, or a pack's, as Markdown
    Book { pack: Option<PathBuf> },
    /// Write the JSON Schema of packs, with which editors complete them
    Schema,
}

impl Rules {
    pub fn run(self) -> Exit {
        let (file, mut out) = (CampaignFile { campaign: self.campaign }, Printer::stdout());
        let chosen = |pack: Option<PathBuf>| {
            let mut table = if pack.is_some() && file.campaign.is_none() { Table::default() } else { peek(&file)? };
            let edition = table.options.edition;
            pack.map(|pack| read(&pack, edition)).transpose()?.into_iter().for_each(|rules| table.adopt(&rules));
            Ok::<_, Failure>(table)
        };
        match self.action {
            Action::Export { pack, changes } => {
                let table = chosen(pack)?;
                let rules = RuleFile::of(&table.pack, &table.options);
                out.raw(&if changes { rules.changes() } else { rules.whole() })?;
            }
            Action::Book { pack } => {
                let table = chosen(pack)?;
                out.raw(&Rulebook::of(&table).markdown())?;
            }
            Action::Update { dry_run } => {
                peek(&file)?;
                let mut campaign = if file.path()?.exists() { file.open()? } else { Campaign::in_memory()? };
                let update = crate::import::update(&mut campaign, !dry_run)?;
                let end = match dry_run {
                    true => "Nothing was changed. To do it, leave out --dry-run.",
                    false => "The campaign is up to date. \"undo\" takes that back.",
                };
                let end = (!update.differences.is_empty()).then(|| Block::Heading(end.into()));
                out.blocks(&update.blocks().into_iter().chain(end).collect::<Vec<_>>())?;
            }
            Action::Schema => out.raw(&RuleFile::schema())?,
            Action::Check { pack } => out.text(&summary(&read_for(&pack, file.campaign.as_deref())?))?,
            Action::Diff { pack } => {
                let table = peek(&file)?;
                out.blocks(&Adoption::new(&table, &read(&pack, table.options.edition)?).blocks())?;
            }
            Action::Use { pack } => {
                let (rules, mut campaign) = (read_for(&pack, Some(&file.path()?))?, file.open()?);
                let mut report = Adoption::new(campaign.table(), &rules).blocks();
                if adopt(&mut campaign, &rules)? {
                    report.push(Block::Heading(format!(
                        "The rules are now {}. \"undo\" takes that back.",
                        rules.pack.name
                    )));
                }
                out.blocks(&report)?;
            }
        }
        Ok(())
    }
}

/// The campaign's table, without making a file for it.
fn peek(file: &CampaignFile) -> Result<Table, Refusal> {
    match file.path()? {
        path if path.exists() => Ok(file.open()?.table().clone()),
        path if file.campaign.is_some() => Err(Refusal::new(format!(
            "There is no campaign at {}. Check the path.",
            plain(&path.display().to_string())
        ))),
        _ => Ok(Table::default()),
    }
}

/// Says whether anything changed.
pub(super) fn adopt(campaign: &mut Campaign, rules: &RuleFile) -> Result<bool, Refusal> {
    let differs = !Adoption::new(campaign.table(), rules).differences.is_empty();
    if differs {
        campaign.change(&format!("rules use {}", rules.pack.name), |table| Adoption::carry_out(table, rules))?;
    }
    Ok(differs)
}

fn summary(rules: &RuleFile) -> String {
    let pack = &rules.pack;
    let counts = [(pack.injuries.len(), "injury"), (pack.conditions.len(), "condition"), (pack.feats.len(), "feat")];
    let own = [
        (pack.features.len(), "feature"),
        (pack.spells.len(), "spell"),
        (pack.classes.len(), "class"),
        (pack.species.len(), "species"),
    ];
    let counts = counts
        .into_iter()
        .chain(own.into_iter().filter(|it| it.0 > 0))
        .map(|(count, noun)| counted(count as i64, noun));
    format!("No mistakes. {} has a d{} table, {}.", pack.name, pack.table_faces(), listed(counts, "and"))
}

/// Under the campaign's edition, without making a file for it.
pub(super) fn read_for(path: &Path, campaign: Option<&Path>) -> Result<RuleFile, Failure> {
    let campaign = campaign.filter(|path| path.exists()).map(Campaign::open_even_read_only).transpose()?;
    read(path, campaign.map_or_else(Options::default, |it| it.table().options).edition)
}

/// A file, standard input or a pack of ours. Each mistake is shown under its line.
pub(super) fn read(path: &Path, edition: Edition) -> Result<RuleFile, Failure> {
    let name = plain(&path.display().to_string());
    let source: std::io::Result<Box<dyn Read>> = match RuleFile::shipped(&name) {
        _ if name == "-" => Ok(Box::new(std::io::stdin())),
        Some(text) if !path.is_file() => Ok(Box::new(text.as_bytes())),
        _ => std::fs::File::open(path).map(|file| Box::new(file) as _),
    };
    let mut bytes = Vec::new();
    // UTF-16 takes two bytes a letter. What is longer still is refused by its text's length.
    source.and_then(|source| source.take(4 * limits::PACK as u64).read_to_end(&mut bytes)).map_err(|error| {
        let ours = listed(crate::pack::SHIPPED.map(|(name, _)| name), "or");
        Refusal::new(format!("{name} cannot be read: {error}. Name a pack's file, or {ours}."))
    })?;
    let text = text::decode(&bytes);
    RuleFile::read_under(&text, edition).or_else(|faults| {
        let name = if name == "-" { "Standard input" } else { &name };
        faults.0.iter().try_for_each(|fault| show(fault, name, &text))?;
        Err(Failure::Reported)
    })
}

fn show(fault: &Fault, name: &str, text: &str) -> std::io::Result<()> {
    let mut out = Printer::stderr();
    let Some((span, number)) = fault.span.clone().zip(fault.line) else {
        return out.error(&format!("{name}: {fault}"));
    };
    let start = text.get(..span.start).and_then(|before| before.rfind('\n')).map_or(0, |at| at + 1);
    let line = text[start..].lines().next().unwrap_or_default();
    let refusal = Refusal::new(&fault.message).at(span.start - start..(span.end - start).min(line.len()));
    out.refusal(&refusal, line, Some(&format!("{name}, line {number}")))
}
