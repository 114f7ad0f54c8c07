//! `woundbook run`: a script of commands, for people and for programs.

use std::io::IsTerminal;
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::asking::{Answered, Asking};
use super::held::Held;
use super::print::Printer;
use super::script::Script;
use super::{Exit, Failure, Seed};
use crate::dice::DiceMode;
use crate::execute::Reply;
use crate::refusal::Refusal;
use crate::store::Campaign;
use crate::syntax;
use crate::tracker::{Pending, Step};

/// Carry out a script of commands
///
/// It stops at the first line that is refused, with exit status 1.
#[derive(Debug, Args)]
pub struct Run {
    /// The campaign's file [default: none; the table is kept in memory]
    #[arg(long, value_name = "FILE")]
    campaign: Option<PathBuf>,
    /// Adopt this rule pack first, as `woundbook rules use` does
    #[arg(long, value_name = "PACK")]
    rules: Option<PathBuf>,
    /// Answer each command with one line of JSON
    #[arg(long)]
    json: bool,
    /// What becomes of a die that is not given after @
    #[arg(long, value_enum, ignore_case = true, default_value = "auto")]
    dice: Dice,
    #[command(flatten)]
    seed: Seed,
    /// Go on after a refused line, and exit with status 1 at the end
    #[arg(long)]
    keep_going: bool,
    /// A file with a command on each line, or - for standard input
    script: PathBuf,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Dice {
    /// It is rolled
    Auto,
    /// It is asked for on standard error, and the next line of standard input answers
    Ask,
    /// The command is refused
    Given,
}

impl Run {
    pub fn run(self) -> Exit {
        let mut script = Script::open(&self.script)?;
        let rules =
            self.rules.as_deref().map(|pack| super::rules::read_for(pack, self.campaign.as_deref())).transpose()?;
        let mut campaign = self
            .campaign
            .as_deref()
            .map_or_else(Campaign::in_memory, Campaign::open_even_read_only)
            .map(super::with_own_monsters)?;
        if let Some(rules) = &rules {
            super::rules::adopt(&mut campaign, rules)?;
        }
        self.seed.apply(&mut campaign);
        let campaign = Held::new(campaign);
        let mode = match self.dice {
            Dice::Auto => DiceMode::Auto,
            Dice::Ask => DiceMode::Ask,
            Dice::Given => DiceMode::Given,
        };
        let mut keyboard = (mode == DiceMode::Ask && !script.is_stdin()).then(Script::stdin);
        let (mut out, mut exit) = (Printer::stdout(), Ok(()));
        while let Some(line) = script.next_line()? {
            let (number, place) = (script.number(), script.place());
            let step = campaign.lock().run(&line, mode);
            let result = match step {
                Ok(Step::Nothing) => continue,
                Ok(Step::Done(reply)) => Ok(*reply),
                Ok(Step::Asks(pending)) => ask(&campaign, *pending, keyboard.as_mut().unwrap_or(&mut script))?,
                Err(refusal) => Err(refusal),
            };
            match &result {
                Ok(reply) if self.json => out.json(&reply.json())?,
                Err(refusal) if self.json => {
                    out.json(
                        &serde_json::json!({ "ok": false, "error": { "message": refusal.message, "line": number } }),
                    )?;
                }
                Ok(reply) => out.reply(reply)?,
                Err(refusal) => Printer::stderr().refusal(refusal, &line, Some(&place))?,
            }
            if result.is_err() {
                exit = Err(Failure::Reported);
                if !self.keep_going {
                    break;
                }
            }
        }
        exit
    }
}

/// Takes answers until the command is done. If it is refused, nothing is left waiting.
fn ask(campaign: &Held<Campaign>, pending: Pending, answers: &mut Script) -> Result<Result<Reply, Refusal>, Failure> {
    let (mut asking, mut out) = (Asking::new(pending), Printer::stderr());
    asking.show(&mut out)?;
    let refusal = loop {
        let prompt = &asking.pending.prompt;
        let missing = Refusal::new(format!(
            "No answer came for the {0} die ({1}). Give it on the next line of standard input, or add @ {0}=N.",
            prompt.label,
            prompt.shape.dice()
        ));
        let Some(typed) = answers.next_line()? else { break missing };
        if !asking.understands(&typed) && syntax::spec_of(&typed).is_some() {
            answers.unread(typed);
            break missing;
        }
        let answered = asking.answer(&mut campaign.lock(), &typed);
        match answered {
            Ok(Answered::Done(reply)) => return Ok(Ok(*reply)),
            Ok(Answered::Again) => asking.show(&mut out)?,
            Ok(Answered::Cancelled) => return Ok(Err(Refusal::new("Cancelled, so nothing was done."))),
            Err(refusal) if std::io::stdin().is_terminal() => out.error(&refusal.message)?,
            Err(refusal) => break refusal,
        }
    };
    // It may be gone already, answered from the browser.
    _ = campaign.lock().dismiss(asking.pending.id);
    Ok(Err(refusal))
}
