//! A simulation in a worker of its own, in place of `src/web/api/progress.rs`.
//!
//! The route answers with all that the simulation needs, and `requests.js` hands that to [`simulate`].

use std::sync::Arc;

use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use super::simulate::Trial;
use crate::bestiary::Bestiary;
use crate::creature::Sheet;
use crate::refusal::Refusal;
use crate::rules::Table;
use crate::simulate::Progress;
use crate::web::app::App;
use crate::web::wire::Sent;

#[derive(Serialize, Deserialize)]
struct Job<T> {
    trial: T,
    table: Table,
    monsters: Vec<Arc<Sheet>>,
    revision: i64,
}

pub async fn play(State(app): State<App>, Sent(trial): Sent<Value>) -> Result<Response, Refusal> {
    let now = app.fresh().await?;
    let job = Job { trial, table: now.table.clone(), monsters: now.bestiary.own().to_vec(), revision: now.revision };
    Ok(([(header::CONTENT_TYPE, "application/x-simulation")], json!(job).to_string()).into_response())
}

#[wasm_bindgen]
extern "C" {
    /// `worker.js` has it.
    #[wasm_bindgen(js_namespace = woundbook)]
    fn progress(done: f64, runs: f64);
}

/// Gives the last line of the answer. To cancel it, end the worker.
#[wasm_bindgen]
pub fn simulate(job: &str) -> Result<String, JsError> {
    let Job { trial, table, monsters, revision } = serde_json::from_str::<Job<Trial>>(job)?;
    let runs = trial.runs();
    let watched = Progress::watched(move |done| progress(done as f64, runs as f64));
    Ok(trial.play(&table, &Bestiary::with_own(monsters), revision, &watched).to_string())
}
