//! The simulator. It works on a copy of the table, so play goes on beside it.

use std::convert::Infallible;
use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use futures_util::stream;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::command::{Command, Opening};
use crate::narrate::Line;
use crate::pack::RuleFile;
use crate::refusal::{Refusal, refuse};
use crate::rules::Table;
use crate::simulate::{Changes, Fault, Progress, Setup, Simulation, Tactics, Twin};
use crate::syntax;
use crate::web::app::{App, Snapshot, run_blocking};
use crate::web::pages::parts::log_lines;
use crate::web::pages::simulate::results;
use crate::web::wire::{Answer, Refused, Sent, accepted};
use crate::word::plain;

const PROGRESS_EVERY: Duration = Duration::from_millis(150);

/// One simulation takes every core, so a second waits for it.
static CORES: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());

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
                changes.pack = Some((RuleFile::read(text)?, table.options));
                Twin::Other(changes)
            }
        })
    }

    fn prepare(&self, Snapshot { table, bestiary, .. }: &Snapshot) -> Result<Simulation, Refusal> {
        let setup = Setup {
            table: table.clone(),
            bestiary: bestiary.clone(),
            tactics: self.tactics,
            twin: self.twin(table)?,
            runs: self.runs.unwrap_or(Setup::USUAL_RUNS),
            seed: self.seed.unwrap_or_else(Setup::new_seed),
        };
        Simulation::new(&self.script(table), setup).map_err(|fault| self.tell(fault))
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

/// Goes with the answer's body, so that the runs stop when nobody listens any more.
struct Listener(Arc<Progress>);

impl Drop for Listener {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// Lines of `{"done", "runs"}`, and a last one that has `ok`.
pub async fn play(State(app): State<App>, Sent(trial): Sent<Trial>) -> Result<Response, Refusal> {
    let (snapshot, progress) = (app.fresh().await?, Arc::new(Progress::default()));
    let (listener, runs) = (Listener(progress.clone()), trial.runs.unwrap_or(Setup::USUAL_RUNS));
    let work = Box::pin(async move {
        let _cores = CORES.lock().await;
        let played = run_blocking(move || {
            let report = trial.prepare(&snapshot)?.play(None, &progress).map_err(|fault| trial.tell(fault))?;
            let html = results::report(&report).0;
            Ok(json!({ "ok": true, "revision": snapshot.revision, "report": report, "html": html }))
        });
        played.await.unwrap_or_else(|refusal| json!(Refused::from(refusal)))
    });
    let lines = stream::unfold(Some((work, listener)), move |state| async move {
        let (mut work, listener) = state?;
        let (line, state): (Value, _) = match tokio::time::timeout(PROGRESS_EVERY, &mut work).await {
            Ok(last) => (last, None),
            Err(_) => (json!({ "done": listener.0.done(), "runs": runs }), Some((work, listener))),
        };
        Some((Ok::<_, Infallible>(format!("{line}\n")), state))
    });
    Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response())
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
        let events = trial.prepare(&snapshot)?.replay(run.get(), twin).map_err(|fault| trial.tell(fault))?;
        Ok(Replayed { html: log_lines(&events).0, events })
    };
    accepted(run_blocking(work).await?)
}
