//! The simulator. It works on a copy of the table, so play goes on beside it.

use std::num::NonZero;

use axum::extract::State;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::bestiary::Bestiary;
use crate::command::{Command, Opening};
use crate::narrate::Line;
use crate::pack::RuleFile;
use crate::refusal::{Refusal, refuse};
use crate::rules::Table;
use crate::simulate::{Changes, Fault, Progress, Setup, Simulation, Tactics, Twin};
use crate::syntax;
use crate::web::app::{App, run_blocking};
use crate::web::pages::parts::log_lines;
use crate::web::pages::simulate::results;
use crate::web::wire::{Answer, Refused, Sent, accepted};
use crate::word::plain;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Trial {
    /// A prepared encounter, which takes the place of the monsters at the table.
    encounter: String,
    /// Lines to play from the table as it is, in place of that one fight.
    script: String,
    /// `standard`, which is usual, `none`, or the name of a pack that comes with Woundbook.
    against: String,
    tactics: Tactics,
    runs: Option<u64>,
    seed: Option<u64>,
}

impl Trial {
    fn script(&self, table: &Table) -> String {
        if !self.script.trim().is_empty() {
            return self.script.clone();
        }
        let mut commands = Vec::new();
        if !self.encounter.is_empty() {
            commands.extend(table.creatures.iter().any(|it| !it.in_party()).then_some(Command::Clear { all: true }));
            commands.push(Command::Deploy { encounter: self.encounter.clone(), hidden: false });
        }
        commands.push(Command::Fight(Opening::default()));
        commands.iter().map(|command| syntax::print(command, table) + "\n").collect()
    }

    fn twin(&self, table: &Table) -> Result<Twin, Refusal> {
        Ok(match self.against.as_str() {
            "" | "standard" => Twin::Standard,
            "none" => Twin::None,
            name => {
                let Some(text) = RuleFile::shipped(name) else {
                    refuse!("Compare with standard, none, or a pack that comes with Woundbook.");
                };
                let mut changes = Changes::default();
                changes.pack = Some((RuleFile::read_under(text, table.options.edition)?, table.options));
                Twin::Other(changes)
            }
        })
    }

    fn prepare(&self, table: &Table, bestiary: &Bestiary) -> Result<Simulation, Refusal> {
        let setup = Setup {
            table: table.clone(),
            bestiary: bestiary.clone(),
            tactics: self.tactics,
            twin: self.twin(table)?,
            runs: self.runs(),
            seed: self.seed.unwrap_or_else(Setup::new_seed),
        };
        Simulation::new(&self.script(table), setup).map_err(|fault| self.tell(fault))
    }

    pub fn runs(&self) -> u64 {
        self.runs.unwrap_or(Setup::USUAL_RUNS)
    }

    /// Plays the runs, and gives the last line of the answer.
    pub fn play(&self, table: &Table, bestiary: &Bestiary, revision: i64, progress: &Progress) -> Value {
        let played = |simulation: Simulation| simulation.play(None, progress).map_err(|fault| self.tell(fault));
        match self.prepare(table, bestiary).and_then(played) {
            Ok(report) => {
                json!({ "ok": true, "revision": revision, "report": report, "html": results::report(&report).0 })
            }
            Err(refusal) => json!(Refused::from(refusal)),
        }
    }

    /// Only one who wrote the script has a use for a line's number, or for what to type instead.
    fn tell(&self, Fault { line, refusal }: Fault) -> Refusal {
        match line.filter(|_| !self.script.trim().is_empty()) {
            Some((number, text)) => {
                Refusal::new(format!("Line {number} ({}): {}", plain(&text), syntax::advised(refusal)))
            }
            None => Refusal::new(refusal.message),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rerun {
    /// As it was simulated, with the report's seed.
    trial: Trial,
    run: NonZero<u64>,
    /// Under the rules that were compared with.
    #[serde(default)]
    twin: bool,
    /// The report's. If the campaign has changed since, the run would be another, and so is refused.
    revision: Option<i64>,
}

#[derive(Serialize, JsonSchema)]
pub struct Replayed {
    events: Vec<Line>,
    /// The same, for a page.
    html: String,
}

pub async fn replay(State(app): State<App>, Sent(rerun): Sent<Rerun>) -> Answer<Replayed> {
    let (snapshot, Rerun { trial, run, twin, revision }) = (app.fresh().await?, rerun);
    if revision.is_some_and(|revision| revision != snapshot.revision) {
        refuse!("The table has changed since these runs. Simulate again to read one.");
    }
    let work = move || {
        let events = trial
            .prepare(&snapshot.table, &snapshot.bestiary)?
            .replay(run.get(), twin)
            .map_err(|fault| trial.tell(fault))?;
        Ok(Replayed { html: log_lines(&events).0, events })
    };
    accepted(run_blocking(work).await?)
}
