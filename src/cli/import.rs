//! `woundbook import`: a party or monsters out of other tools' files.

use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};

use clap::Args;
use indexmap::IndexMap;
use indicatif::{ProgressBar, ProgressStyle};
use itertools::Itertools;
use serde_json::{Value, json};

use super::print::{ASKING, BOLD, DIM, PLAIN, Printer};
use super::{CampaignFile, Exit, Failure, with_own_monsters};
use crate::import::{Arrival, Batch, Fate, Preview, is_note};
use crate::limits;
use crate::narrate::Block;
use crate::refusal::{Refusal, refuse};
use crate::store::Campaign;
use crate::word::{counted, fold, listed, quoted};

/// The most creatures whose actions a preview lists.
const IN_FULL: usize = 50;

/// Bring in characters and monsters from other tools' files
///
/// It reads stat blocks, D&D Beyond, Foundry, 5etools, 5e-bits, Open5e and Improved Initiative JSON, Obsidian notes,
/// Fight Club XML, party sheets (CSV, TSV, xlsx) and its own campaign JSON. Characters join the campaign, and monsters your own bestiary.
#[derive(Debug, Args)]
pub struct Import {
    #[command(flatten)]
    campaign: CampaignFile,
    /// Show what would be imported, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Answer with one JSON object, and ask nothing
    #[arg(long)]
    json: bool,
    /// Give an action other figures than were read, as in "Bog Hag: Claws: +6 2d8+4 slashing"
    #[arg(long, value_name = "CREATURE: ACTION: FIGURES")]
    correct: Vec<String>,
    /// The files, folders of Obsidian notes, or - to paste into standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

impl Import {
    pub fn run(self) -> Exit {
        let mut batch = Batch::default();
        self.files
            .iter()
            .for_each(|path| if path.is_dir() { read_folder(path, &mut batch) } else { read(path, &mut batch) });
        let done = self.import(&mut batch);
        let failed = !batch.unread.is_empty()
            || done.as_ref().is_ok_and(|done| done.arrivals.is_empty() && batch.archive.is_none());
        if self.json {
            let error = done.as_ref().err().map(ToString::to_string);
            Printer::stdout().json(&report(&batch, done.as_ref().unwrap_or(&Preview::default()), error, failed))?;
        } else if let Ok(done) = &done {
            self.show(&batch, done)?;
        }
        for file in &batch.unread {
            Printer::stderr().error(&format!("{}: {}", file.name, file.reason))?;
        }
        done.and(if failed { Err(Failure::Reported) } else { Ok(()) })
    }

    fn import(&self, batch: &mut Batch) -> Result<Preview, Failure> {
        let existing = self.campaign.open_existing()?;
        let exists = existing.is_some();
        let mut campaign = existing.map_or_else(|| Campaign::in_memory().map(with_own_monsters), Ok)?;
        batch.settle(&campaign.table().pack);
        self.correct.iter().try_for_each(|typed| correct(batch, typed, &campaign))?;
        if !self.json && std::io::stdin().is_terminal() && std::io::stderr().is_terminal() {
            ask(batch)?;
        }
        if self.dry_run {
            return Ok(batch.preview(&campaign)?);
        }
        if !exists && batch.is_for_campaign() {
            campaign = self.campaign.open()?;
        }
        Ok(batch.carry_out(&mut campaign)?)
    }

    fn show(&self, batch: &Batch, done: &Preview) -> std::io::Result<()> {
        let mut out = Printer::stdout();
        let (monsters, characters): (Vec<_>, Vec<_>) = done.arrivals.iter().partition(|it| it.is_for_bestiary());
        for (arrivals, detail) in [(&characters, "Made of"), (&monsters, "Guessed body")] {
            let row = |arrival: &&Arrival| {
                let cells = arrival.cells(&done.table).map(|(figure, cell)| {
                    if arrival.notes.iter().any(|note| note.figure == figure) { cell + "*" } else { cell }
                });
                let name = [arrival.creature.name.to_string(), arrival.fate.label().into()];
                name.into_iter().chain(cells).chain([arrival.detail(&done.table)]).collect()
            };
            if !arrivals.is_empty() {
                let head = [&["Name", ""], &Arrival::HEADINGS[..], &[detail]].concat();
                out.blocks(&[Block::table(&head, arrivals.iter().map(row))])?;
                out.raw("\n")?;
            }
        }
        for arrival in done.arrivals.iter().filter(|_| self.dry_run && done.arrivals.len() <= IN_FULL) {
            let (name, build) = (&arrival.creature.name, arrival.build());
            if !build.is_empty() || arrival.actions().next().is_some() {
                out.styled(BOLD, 0, format!("{name}: {build}").trim_end_matches([':', ' ']))?;
            }
            for (action, figures) in arrival.actions() {
                out.styled(PLAIN, 2, &format!("{}: {figures}", action.name))?;
                if !action.text.is_empty() {
                    out.styled(DIM, 4, &action.text)?;
                }
            }
        }
        if self.dry_run && done.arrivals.iter().any(|arrival| arrival.actions().next().is_some()) {
            let shown = if done.arrivals.len() > IN_FULL {
                format!("Actions are listed for up to {IN_FULL} creatures. ")
            } else {
                String::new()
            };
            out.styled(DIM, 0, &format!("{shown}To put one right: --correct \"CREATURE: ACTION: +5 1d8+3 slashing\""))?;
            out.raw("\n")?;
        }
        // What is assumed of many is said once.
        let mut notes = IndexMap::<_, Vec<&str>>::new();
        for arrival in &done.arrivals {
            arrival.remarks().for_each(|remark| notes.entry(remark).or_default().push(&arrival.creature.name));
        }
        for ((label, text), names) in notes {
            out.styled(PLAIN, 0, &format!("* {} ({label}): {text}", listed(names, "and")))?;
        }
        batch.remarks.iter().unique().try_for_each(|remark| out.styled(DIM, 0, remark))?;
        for skipped in &done.skipped {
            out.error(&format!("Skipped {}: {}", skipped.name, skipped.reason))?;
        }
        let summary = done.summary();
        if !summary.is_empty() {
            let lead = if self.dry_run { "Nothing is written. Without --dry-run, " } else { "" };
            out.styled(BOLD, 0, &format!("{lead}{summary}"))?;
        }
        if !self.dry_run && characters.iter().any(|arrival| arrival.fate != Fate::Unchanged) {
            out.styled(DIM, 0, "One undo at the table takes it back out of the campaign.")?;
        }
        if let Some(monster) = monsters.first().filter(|_| !self.dry_run) {
            let name = quoted(&monster.creature.name);
            out.styled(DIM, 0, &format!("To change a body: woundbook monsters set {name} legs=4 arms=0 wings=2"))?;
            out.styled(DIM, 0, "To take the monsters back out: woundbook monsters undo")?;
        }
        Ok(())
    }
}

fn correct(batch: &mut Batch, typed: &str, campaign: &Campaign) -> Result<(), Refusal> {
    let Some((figures, action, name)) = typed.rsplitn(3, ':').collect_tuple() else {
        refuse!("Write a correction as \"Bog Hag: Claws: +6 2d8+4 slashing\".");
    };
    let Some(found) = batch.found.iter_mut().find(|found| fold(&found.sheet.name) == fold(name)) else {
        refuse!("No creature in the import is called {}. Give its whole name.", crate::word::plain(name));
    };
    found.correct(action, figures, &campaign.table().pack)
}

/// The notes that have a stat block, at any depth. Hidden folders, such as a vault's trash, and links are passed over.
fn read_folder(folder: &Path, batch: &mut Batch) {
    let (mut open, mut seen, mut notes, mut others) = (vec![folder.to_owned()], 0, 0, 0);
    let mut refusal = None;
    while let Some(path) = open.pop() {
        let Ok(entries) = path.read_dir() else {
            read(&path, batch);
            continue;
        };
        let entries = entries.flatten().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
        for entry in entries.take(limits::NOTES + 1).sorted_by_key(|entry| entry.file_name()) {
            let (path, Ok(about)) = (entry.path(), entry.metadata()) else { continue };
            let is_markdown = about.is_file() && path.extension().is_some_and(|it| it.eq_ignore_ascii_case("md"));
            let has_block =
                || about.len() > limits::IMPORT as u64 || std::fs::read(&path).map_or(true, |bytes| is_note(&bytes));
            seen += 1;
            if about.is_dir() {
                open.push(path);
            } else if is_markdown && has_block() {
                notes += 1;
                read(&path, batch);
            } else {
                others += 1;
            }
        }
        if seen > limits::NOTES {
            refusal = Some(format!(
                "It has more than {} files, and the rest are not read. Name a folder within it.",
                limits::NOTES
            ));
            break;
        }
    }
    let none = "It is a folder with no note that has a Fantasy Statblocks stat block. Name other files one by one.";
    match refusal.or((notes == 0).then(|| none.into())) {
        Some(reason) => batch.read(&folder.to_string_lossy(), Err(Refusal::new(reason)), &|_, _| {}),
        None if others > 0 => {
            batch.remarks.push(format!("Not read, as no notes with a stat block: {}.", counted(others, "file")))
        }
        None => {}
    }
}

fn read(path: &Path, batch: &mut Batch) {
    let pasted = path == Path::new("-");
    let name =
        if pasted { "standard input".into() } else { path.file_name().unwrap_or(path.as_os_str()).to_string_lossy() };
    let mut bytes = Vec::new();
    let source = if pasted {
        Ok(Box::new(std::io::stdin()) as Box<dyn Read>)
    } else {
        std::fs::File::open(path).map(|file| Box::new(file) as _)
    };
    // One byte past the limit is enough to refuse it.
    let read = source.and_then(|mut source| {
        (&mut source).take(limits::IMPORT as u64 + 1).read_to_end(&mut bytes)?;
        // Only a campaign may be larger, and that is a JSON object.
        let may_be_larger = bytes.len() > limits::IMPORT && bytes.iter().take(16).contains(&b'{');
        source.take(if may_be_larger { (limits::ARCHIVE - limits::IMPORT) as u64 } else { 0 }).read_to_end(&mut bytes)
    });
    let style =
        ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}").unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(0).with_style(style).with_message(crate::word::plain(&name));
    let read = read.map(|_| bytes.as_slice()).map_err(|error| Refusal::new(format!("It cannot be read: {error}.")));
    batch.read(&name, read, &|done, all| {
        bar.update(|state| {
            state.set_len(all as u64);
            state.set_pos(done as u64);
        });
    });
    bar.finish_and_clear();
}

/// Asks for each figure that a threshold needs and the file lacks.
fn ask(batch: &mut Batch) -> std::io::Result<()> {
    let mut out = Printer::stderr();
    for found in &mut batch.found {
        while let Some(&need) = found.needs.first() {
            let (name, lacks) = (&found.sheet.name, need.label(&found.sheet));
            out.styled(
                ASKING,
                0,
                &format!("What is {name}'s {lacks}? Enter skips {name}, and \"all\" skips the rest too."),
            )?;
            out.raw("> ")?;
            let mut typed = String::new();
            if std::io::stdin().read_line(&mut typed)? == 0 || typed.trim().eq_ignore_ascii_case("all") {
                return Ok(());
            } else if typed.trim().is_empty() {
                break;
            } else if let Err(refusal) = found.answer(need, &typed) {
                out.error(&refusal.message)?;
            }
        }
    }
    Ok(())
}

fn report(batch: &Batch, done: &Preview, error: Option<String>, failed: bool) -> Value {
    let mut report = json!(done.report(&batch.unread));
    report["ok"] = json!(error.is_none() && !failed);
    let first = batch.unread.iter().chain(&done.skipped).next().filter(|_| failed);
    if let Some(message) = error.or(first.map(|first| format!("{}: {}", first.name, first.reason))) {
        report["error"] = json!({ "message": message });
    }
    report
}
