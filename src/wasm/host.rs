//! What the pages need of a browser's worker, in place of `src/web/host.rs`.

use std::convert::Infallible;
use std::net::IpAddr;

use axum::response::sse::{Event, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::Stream;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::refusal::Refusal;

pub const IN_BROWSER: bool = true;

/// The worker has one thread, and it is not the page's.
pub async fn run_blocking<T>(work: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
    work()
}

pub fn event_stream(events: impl Stream<Item = Result<Event, Infallible>> + Send + 'static) -> Response {
    Sse::new(events).into_response()
}

#[wasm_bindgen]
extern "C" {
    /// `worker.js` has it.
    #[wasm_bindgen(js_namespace = woundbook)]
    pub fn warn(warning: &str);
}

pub fn addresses() -> Vec<IpAddr> {
    Vec::new()
}
