//! A simulation on threads of its own, with its progress as a stream. The site has `src/wasm/progress.rs` in its place.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use futures_util::stream;
use serde_json::{Value, json};

use super::simulate::Trial;
use crate::refusal::Refusal;
use crate::simulate::Progress;
use crate::web::app::{App, run_blocking};
use crate::web::wire::{Refused, Sent};

const PROGRESS_EVERY: Duration = Duration::from_millis(150);

/// One simulation takes every core, so a second waits for it.
static CORES: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());

/// Goes with the answer's body, so that the runs stop when nobody listens any more.
struct Listener(Arc<Progress>);

impl Drop for Listener {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// Lines of `{"done", "runs"}`, and a last one that has `ok`.
pub async fn play(State(app): State<App>, Sent(trial): Sent<Trial>) -> Result<Response, Refusal> {
    let (now, progress) = (app.fresh().await?, Arc::new(Progress::default()));
    let (listener, runs) = (Listener(progress.clone()), trial.runs());
    let work = Box::pin(async move {
        let _cores = CORES.lock().await;
        let played = run_blocking(move || Ok(trial.play(&now.table, &now.bestiary, now.revision, &progress)));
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
