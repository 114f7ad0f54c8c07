//! Commands that wait for a real die.

use axum::extract::{Path, State};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::commands::CommandResult;
use super::waiting::Waiting;
use crate::web::app::App;
use crate::web::wire::{Answer, Nothing, Sent, accepted, question_number};

#[derive(Serialize, JsonSchema)]
pub struct Questions {
    /// The oldest command first. One command may ask several players at once.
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

pub async fn list(State(app): State<App>) -> Answer<Questions> {
    accepted(Questions { questions: Waiting::all(&app.fresh().await?.pending) })
}

pub async fn answer(
    State(app): State<App>,
    Path(id): Path<String>,
    Sent(rolled): Sent<Rolled>,
) -> Answer<CommandResult> {
    let id = question_number(&id)?;
    let step = app.with(
        move |campaign| if rolled.rest { campaign.roll_the_rest(id) } else { campaign.answer(id, &rolled.answer) },
    );
    accepted(CommandResult::default().then(step.await?))
}

pub async fn dismiss(State(app): State<App>, Path(id): Path<String>) -> Answer<Nothing> {
    let id = question_number(&id)?;
    app.with(move |campaign| campaign.dismiss(id)).await?;
    accepted(Nothing {})
}
