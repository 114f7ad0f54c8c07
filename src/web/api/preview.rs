//! What the command bar shows before Enter.

use axum::extract::State;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::command::Request;
use crate::dice::DiceMode;
use crate::execute::{self, Outcome, Trial};
use crate::limits;
use crate::narrate::{Line, Prompt};
use crate::refusal::Refusal;
use crate::syntax;
use crate::tracker::Foreseen;
use crate::web::app::{App, Snapshot, run_blocking};
use crate::web::wire::{Answer, Problem, Refused, Sent, accepted};

#[derive(Deserialize, JsonSchema)]
pub struct Draft {
    /// What has been typed so far.
    line: String,
}

/// Nothing is rolled or changed.
#[derive(Serialize, JsonSchema)]
pub struct Preview {
    completion: Completion,
    /// What would happen, up to the first die.
    events: Vec<Line>,
    /// That die.
    #[serde(skip_serializing_if = "Option::is_none")]
    question: Option<Prompt>,
    /// Why the line would be refused as it stands.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Problem>,
    /// How the line's command is written.
    #[serde(skip_serializing_if = "Option::is_none")]
    usage: Option<String>,
    /// What the line's command does.
    #[serde(skip_serializing_if = "Option::is_none")]
    about: Option<&'static str>,
}

#[derive(Serialize, JsonSchema)]
struct Completion {
    /// The byte at which the word that is being typed starts.
    start: usize,
    /// The line before that byte.
    stem: String,
    /// Each can follow `stem`.
    words: Vec<String>,
}

pub async fn preview(State(app): State<App>, Sent(Draft { line }): Sent<Draft>) -> Answer<Preview> {
    let snapshot = app.fresh().await?;
    if let Ok(Request::Correct(correction)) = syntax::parse(&line, &snapshot.table, &snapshot.bestiary) {
        let foreseen = app.with(move |campaign| campaign.foresee(&correction, DiceMode::Table)).await;
        return accepted(described(&snapshot, &line, foreseen));
    }
    accepted(run_blocking(move || Ok(described(&snapshot, &line, foresee(&snapshot, &line)))).await?)
}

fn foresee(Snapshot { table, bestiary, .. }: &Snapshot, line: &str) -> Result<Foreseen, Refusal> {
    Ok(match execute::preview(table, line, bestiary)? {
        Trial::Played(Outcome::Done(done)) => (done.reply.events, None),
        Trial::Played(Outcome::Asks(prompt)) => (prompt.so_far.clone(), Some(*prompt)),
        Trial::Shown(reply) => (reply.events, None),
        Trial::Nothing | Trial::AboutTheLog => (Vec::new(), None),
    })
}

fn described(Snapshot { table, bestiary, .. }: &Snapshot, line: &str, foreseen: Result<Foreseen, Refusal>) -> Preview {
    let syntax::Completion { start, mut words } = syntax::complete(table, bestiary, line);
    words.truncate(limits::COMPLETIONS);
    let (events, question, error) = match foreseen {
        Ok((events, question)) => (events, question, None),
        Err(refusal) => (Vec::new(), None, Some(Refused::from(refusal).error)),
    };
    let spec = syntax::spec_of(line);
    Preview {
        completion: Completion { start, stem: line[..start].to_owned(), words },
        events,
        question,
        error,
        usage: spec.map(|spec| format!("{} {}", spec.verb, spec.usage).trim_end().to_owned()),
        about: spec.map(|spec| spec.about),
    }
}
