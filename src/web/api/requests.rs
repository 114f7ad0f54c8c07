//! What players ask to do.

use axum::extract::{Path, State};
use schemars::JsonSchema;
use serde::Serialize;

use super::commands::CommandResult;
use crate::refusal::Refusal;
use crate::tracker::PlayerRequest;
use crate::web::app::App;
use crate::web::request_text::request_text;
use crate::web::wire::{Answer, Nothing, accepted};

#[derive(Serialize, JsonSchema)]
pub struct Requests {
    /// Oldest first.
    requests: Vec<OpenRequest>,
}

#[derive(Serialize, JsonSchema)]
struct OpenRequest {
    id: i64,
    /// The name of the character whose player sent it.
    player: String,
    /// In a few words.
    text: String,
    /// The command that it stands for.
    line: String,
}

fn number(id: &str) -> Result<i64, Refusal> {
    id.parse().map_err(|_| Refusal::new("A request's id is a whole number."))
}

pub async fn list(State(app): State<App>) -> Answer<Requests> {
    let now = app.fresh().await?;
    let listed = |PlayerRequest { id, attempt, .. }: &PlayerRequest| {
        let (player, text) = (now.table.get(attempt.sender()?)?, request_text(&now.table, &attempt.order()?.commands));
        Some(OpenRequest { id: *id, player: player.name.to_string(), text, line: attempt.line() })
    };
    accepted(Requests { requests: now.open_requests.iter().filter_map(listed).collect() })
}

pub async fn accept(State(app): State<App>, Path(id): Path<String>) -> Answer<CommandResult> {
    let id = number(&id)?;
    accepted(CommandResult::default().then(app.with(move |campaign| campaign.accept(id)).await?))
}

pub async fn decline(State(app): State<App>, Path(id): Path<String>) -> Answer<Nothing> {
    let id = number(&id)?;
    app.with(move |campaign| campaign.decline(id)).await?;
    accepted(Nothing {})
}
