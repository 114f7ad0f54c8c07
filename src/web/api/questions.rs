//! Commands that wait for a real die.

use axum::extract::{Path, State};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::commands::CommandResult;
use crate::narrate::Prompt;
use crate::refusal::Refusal;
use crate::store::Pending;
use crate::web::app::App;
use crate::web::wire::{Answer, Nothing, Sent, accepted};

/// A die that a command waits for.
#[derive(Serialize, JsonSchema)]
pub struct Waiting {
    /// Each die has a new one, so that it is answered once.
    id: i64,
    /// The command that waits.
    line: String,
    #[serde(flatten)]
    prompt: Prompt,
}

impl From<Pending> for Waiting {
    fn from(Pending { id, line, prompt }: Pending) -> Self {
        Self { id, line, prompt }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Questions {
    /// Oldest first.
    questions: Vec<Waiting>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rolled {
    /// Faces (`14`, `3 5`), their sum, or a total (`=17`). Empty or absent has it rolled.
    #[serde(default)]
    answer: String,
    /// Rolls this die and every other that the command still needs.
    #[serde(default)]
    rest: bool,
}

pub fn number(id: &str) -> Result<i64, Refusal> {
    id.parse().map_err(|_| Refusal::new("A question's id is a whole number."))
}

pub async fn list(State(app): State<App>) -> Answer<Questions> {
    accepted(Questions { questions: app.fresh().await?.pending.iter().cloned().map(Into::into).collect() })
}

pub async fn answer(
    State(app): State<App>,
    Path(id): Path<String>,
    Sent(rolled): Sent<Rolled>,
) -> Answer<CommandResult> {
    let id = number(&id)?;
    let step = app.with(
        move |campaign| if rolled.rest { campaign.roll_the_rest(id) } else { campaign.answer(id, &rolled.answer) },
    );
    accepted(CommandResult::default().then(step.await?))
}

pub async fn dismiss(State(app): State<App>, Path(id): Path<String>) -> Answer<Nothing> {
    let id = number(&id)?;
    app.with(move |campaign| campaign.dismiss(id)).await?;
    accepted(Nothing {})
}
