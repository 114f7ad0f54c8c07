//! What one player's link may ask for. Behind a proxy every request has the same address, so nothing counts by that.

use std::collections::{HashMap, VecDeque};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use tokio::sync::oneshot;

use super::app::App;
use super::players::CLOSED;
use super::visit::{is_visit, turned_away};
use super::wire::too_large;
use crate::limits;

/// In each request's extensions: whether its connection carries a link's live updates.
#[derive(Clone, Default)]
pub struct Following(Arc<AtomicBool>);

impl Following {
    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Dropping it ends the stream.
struct Stream {
    end: oneshot::Sender<()>,
    connection: Following,
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.connection.0.store(false, Ordering::Relaxed);
    }
}

#[derive(Default)]
struct Quota {
    /// When the requests so far would be over, had they come at the steady rate.
    busy_until: Option<Instant>,
    /// Oldest first.
    streams: VecDeque<Stream>,
}

impl Quota {
    fn admits(&mut self, now: Instant) -> bool {
        let each = Duration::from_secs(1) / limits::LINK_RATE;
        let until = self.busy_until.map_or(now, |until| until.max(now)) + each;
        let admitted = until - now <= each * limits::LINK_BURST;
        self.busy_until = if admitted { Some(until) } else { self.busy_until };
        admitted
    }

    /// The oldest gives way, since a proxy may hold on to a phone that has long gone.
    fn follow(&mut self, connection: Following, most: usize) -> oneshot::Receiver<()> {
        self.streams.retain(|stream| !stream.end.is_closed());
        self.streams.drain(..(self.streams.len() + 1).saturating_sub(most));
        let (end, ended) = oneshot::channel();
        connection.0.store(true, Ordering::Relaxed);
        self.streams.push_back(Stream { end, connection });
        ended
    }
}

pub struct Quotas {
    app: App,
    /// If not, reading is left to the limits on each device's connections.
    behind_proxy: bool,
    /// Only a key that opens a link gets one.
    by_key: Mutex<HashMap<String, Quota>>,
}

impl Quotas {
    pub fn new(app: App, behind_proxy: bool) -> Arc<Self> {
        Arc::new(Self { app, behind_proxy, by_key: Mutex::default() })
    }

    fn of<T>(&self, key: &str, work: impl FnOnce(&mut Quota) -> T) -> T {
        work(self.by_key.lock().unwrap_or_else(PoisonError::into_inner).entry(key.into()).or_default())
    }
}

/// Stands before the players' routes. A wrong key is counted against nobody, and never waits for the campaign.
pub async fn by_link(State(quotas): State<Arc<Quotas>>, request: Request, next: Next) -> Response {
    let path = request.uri().path().to_owned();
    let Some(link) = path.strip_prefix("/p/") else { return next.run(request).await };
    let ((key, route), now) = (link.split_once('/').unwrap_or((link, "")), quotas.app.latest());
    let is_reading = request.method() == Method::GET;
    let length = request.headers().get(header::CONTENT_LENGTH).and_then(|it| it.to_str().ok()?.parse().ok());
    if length > Some(limits::PLAYER_BODY) {
        return too_large();
    } else if !now.links.knows(key) {
        let answer = turned_away(is_visit(&request), StatusCode::NOT_FOUND, CLOSED);
        return ([(header::CONNECTION, "close")], answer).into_response();
    } else if is_reading && !quotas.behind_proxy {
        return next.run(request).await;
    } else if !quotas.of(key, |quota| quota.admits(Instant::now())) {
        let message = "This link has sent too much at once. Wait a moment, and try again.";
        let answer = turned_away(is_visit(&request), StatusCode::TOO_MANY_REQUESTS, message);
        return ([(header::RETRY_AFTER, "1")], answer).into_response();
    }
    let most = if key == now.links.shared { limits::SHARED_STREAMS } else { limits::LINK_STREAMS };
    let connection = request.extensions().get::<Following>().cloned().unwrap_or_default();
    let response = next.run(request).await;
    if !(is_reading && route == "events" && response.status().is_success()) {
        return response;
    }
    let ended = quotas.of(key, |quota| quota.follow(connection, most));
    response.map(|body| Body::from_stream(body.into_data_stream().take_until(ended)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_taken_and_then_the_steady_rate() {
        let (mut quota, start) = (Quota::default(), Instant::now());
        let mut taken = |seconds| (0..1_000).filter(|_| quota.admits(start + Duration::from_secs(seconds))).count();
        let [burst, rate] = [limits::LINK_BURST, limits::LINK_RATE].map(|it| it as usize);
        assert_eq!([taken(0), taken(0), taken(1), taken(3_600)], [burst, 0, rate, burst]);
    }
}
