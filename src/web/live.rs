//! Pushing a page's live regions to the browser after every change.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::response::Response;
use axum::response::sse::Event;

use super::app::{App, Snapshot};
use super::pages::PAGES;
use super::wire::rejected;

/// How soon a browser tries again when the server has gone.
const RETRY: Duration = Duration::from_secs(1);

pub fn event(html: &str) -> Event {
    Event::default().event("live").retry(RETRY).data(html)
}

/// What a watcher is sent for one snapshot.
pub enum Frame {
    Send(Event),
    /// Nothing that it may see has changed.
    Same,
    End,
}

/// Draws at once and after each change. A slow reader skips to the latest, so nothing piles up.
pub fn stream<Drawn: Future<Output = Frame> + Send + 'static>(
    app: &App,
    draw: impl FnMut(Arc<Snapshot>) -> Drawn + Send + 'static,
) -> Response {
    let mut changes = app.changes();
    changes.mark_changed();
    let events = futures_util::stream::unfold((changes, draw), |(mut changes, mut draw)| async move {
        loop {
            changes.changed().await.ok()?;
            let snapshot = changes.borrow_and_update().clone();
            match draw(snapshot).await {
                Frame::Send(event) => return Some((Ok::<_, Infallible>(event), (changes, draw))),
                Frame::Same => {}
                Frame::End => return None,
            }
        }
    });
    super::host::event_stream(events)
}

/// Follows one of the game master's pages.
pub async fn events(State(app): State<App>, Query(mut query): Query<BTreeMap<String, String>>) -> Response {
    let path = query.remove("page").unwrap_or_else(|| "/".into());
    let Some(page) = PAGES.iter().find(|page| page.path == path) else {
        return rejected(StatusCode::NOT_FOUND, "There is no such page. Give its path, as in page=/camp.");
    };
    let query = Arc::new(query);
    stream(&app.clone(), move |snapshot| {
        let (app, query, revision) = (app.clone(), query.clone(), snapshot.revision);
        async move {
            match app.draw(snapshot, page.path, query, page.live).await {
                Ok(regions) => Frame::Send(event(&regions.0).id(revision.to_string())),
                Err(_) => Frame::End,
            }
        }
    })
}
