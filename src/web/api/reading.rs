//! The table and its log, for other programs.

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::waiting::Waiting;
use crate::command::Look;
use crate::execute::{self, Reply};
use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::tracker::Entry;
use crate::web::app::App;
use crate::web::pages::LOG_ENTRIES;
use crate::web::wire::{Answer, accepted};

/// What `show` answers, and more.
#[derive(Serialize, JsonSchema)]
pub struct TableState {
    /// The campaign's name.
    campaign: String,
    /// Goes up with every change, by any program.
    revision: i64,
    #[serde(flatten)]
    shown: Reply,
    questions: Vec<Waiting>,
}

pub async fn state(State(app): State<App>) -> Answer<TableState> {
    let now = app.fresh().await?;
    let shown = execute::look(&Look::Show(None), &now.table, &now.bestiary)?;
    let questions = Waiting::all(&now.pending);
    accepted(TableState { campaign: now.name.clone(), revision: now.revision, shown, questions })
}

#[derive(Deserialize, JsonSchema)]
pub struct Stretch {
    /// How many commands: 40 unless given, and at most 1,000.
    count: Option<usize>,
    /// The id of the last one. The default is the latest.
    until: Option<i64>,
}

#[derive(Serialize, JsonSchema)]
pub struct Log {
    /// Oldest first, without those that are undone.
    entries: Vec<Entry>,
}

pub async fn log(State(app): State<App>, stretch: Result<Query<Stretch>, QueryRejection>) -> Answer<Log> {
    let Query(Stretch { count, until }) = stretch.map_err(|_| Refusal::new("count and until are whole numbers."))?;
    let count = count.unwrap_or(LOG_ENTRIES);
    if count > limits::LOG_PAGE {
        refuse!("Ask for at most {} entries at once, and use until= for earlier ones.", limits::LOG_PAGE);
    }
    let entries = app.with(move |campaign| {
        campaign.refresh()?;
        campaign.log_until(until.unwrap_or(i64::MAX), count)
    });
    accepted(Log { entries: entries.await? })
}
