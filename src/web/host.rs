//! What the pages need of a computer. The site has `src/wasm/host.rs` in its place.

use std::convert::Infallible;
use std::io::Write;
use std::net::IpAddr;

use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::Stream;

use crate::refusal::Refusal;

/// Whether the campaign is kept by a browser, and no phone can reach it.
pub const IN_BROWSER: bool = false;

/// Does slow work off the threads that serve connections.
pub async fn run_blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    let failed = |_| Refusal::new("Woundbook met a fault of its own. The campaign is safe; please report this.");
    tokio::task::spawn_blocking(work).await.map_err(failed)?
}

/// Sends the events, and says now and then that the connection stands.
pub fn event_stream(events: impl Stream<Item = Result<Event, Infallible>> + Send + 'static) -> Response {
    // A proxy that buffers or compresses the stream holds each event back. The first header is nginx's.
    let unbuffered = [("x-accel-buffering", "no"), ("cache-control", "no-cache, no-store, no-transform")];
    (unbuffered, Sse::new(events).keep_alive(KeepAlive::new().event(Event::default().event("alive").data("."))))
        .into_response()
}

/// Tells of something amiss that does not stop the game.
pub fn warn(warning: &str) {
    _ = writeln!(std::io::stderr(), "{warning}");
}

/// This machine's, on all its networks.
pub fn addresses() -> Vec<IpAddr> {
    if_addrs::get_if_addrs().unwrap_or_default().iter().map(if_addrs::Interface::ip).collect()
}
