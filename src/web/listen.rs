//! The socket: finding a port, taking connections, and stopping.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum::middleware::from_fn_with_state;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::task::JoinSet;

use super::app::App;
use super::guard::{self, Door};
use super::links::Reach;
use super::wire::encoded;
use super::{site, token};
use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::store::Campaign;

/// With no port asked for, the first of these that is free.
const PORTS: std::ops::RangeInclusive<u16> = 7420..=7439;
/// How soon a change by another program is seen.
const POLL: Duration = Duration::from_millis(100);

pub struct Settings {
    pub port: Option<u16>,
    pub token: Option<String>,
    /// Whether other devices may connect.
    pub lan: bool,
}

/// A server that holds its port, and does not answer yet.
pub struct Server {
    listener: TcpListener,
    door: Arc<Door>,
    app: App,
}

fn unable(error: std::io::Error) -> Refusal {
    Refusal::new(format!("The server cannot start: {error}."))
}

fn bind(settings: &Settings) -> Result<TcpListener, Refusal> {
    let address = if settings.lan { Ipv4Addr::UNSPECIFIED } else { Ipv4Addr::LOCALHOST };
    for port in settings.port.map_or(PORTS, |port| port..=port) {
        match TcpListener::bind((address, port)) {
            Ok(listener) => return Ok(listener),
            Err(_) if settings.port.is_none() => {}
            Err(error) if error.kind() == ErrorKind::AddrInUse => refuse!(
                "Port {port} is already in use, perhaps by another Woundbook. \
                 Give another with --port, or leave --port out to have a free one found."
            ),
            Err(error) => refuse!("Port {port} cannot be used: {error}. Give another with --port."),
        }
    }
    TcpListener::bind((address, 0)).map_err(unable)
}

impl Server {
    pub fn bind(campaign: Campaign, settings: Settings) -> Result<Self, Refusal> {
        let listener = bind(&settings)?;
        let port = listener.local_addr().map_err(unable)?.port();
        let door = Arc::new(Door { token: token::choose(settings.token)?, port, lan: settings.lan });
        Ok(Self { listener, door, app: App::new(campaign, Reach::new(port, settings.lan))? })
    }

    /// The game master's address, with the token.
    pub fn address(&self) -> String {
        format!("{}/?token={}", self.app.latest().reach.own_origin(), encoded(&self.door.token))
    }

    /// Each character's name and their page, then the shared view, as other devices reach them.
    pub fn invitations(&self) -> Vec<(String, String)> {
        let now = self.app.latest();
        let Some(origin) = now.reach.origins().into_iter().next() else { return Vec::new() };
        let known = now.links.characters(&now.table).filter(|(character, _)| !character.hidden);
        let own = known.map(|(character, path)| (character.name.to_string(), path));
        own.chain([("Shared view".into(), now.links.shared())])
            .map(|(name, path)| (name, origin.clone() + &path))
            .collect()
    }

    /// Serves until the process is told to stop, and then closes the campaign. `ready` is called once it can be told.
    pub fn run(self, ready: impl FnOnce()) -> Result<(), Refusal> {
        let Self { listener, door, app } = self;
        let mut builder = tokio::runtime::Builder::new_current_thread();
        let runtime = builder.max_blocking_threads(limits::WORKERS).enable_all().build().map_err(unable)?;
        let served = runtime.block_on(async {
            listener.set_nonblocking(true)?;
            let (listener, stop) = (tokio::net::TcpListener::from_std(listener)?, told_to_stop()?);
            ready();
            tokio::select! {
                () = accept(listener, router(app.clone(), door)) => {}
                () = follow_other_programs(app.clone()) => {}
                () = stop => {}
            }
            // A command that is being saved finishes first. Closing the file folds its journal into it.
            let _ = app.with(|campaign| Campaign::in_memory().map(|nothing| *campaign = nothing)).await;
            Ok(())
        });
        runtime.shutdown_background();
        served.map_err(unable)
    }
}

fn router(app: App, door: Arc<Door>) -> axum::Router {
    let guard = |routes: axum::Router<App>| routes.route_layer(from_fn_with_state(door.clone(), guard::game_master));
    site::router(app, guard).layer(from_fn_with_state(door, guard::everyone))
}

/// Looks for what the terminal has done, for as long as the server runs.
async fn follow_other_programs(app: App) {
    loop {
        tokio::time::sleep(POLL).await;
        if app.is_watched() {
            // A file that cannot be read is reported by the next request.
            let _ = app.fresh().await;
        }
    }
}

async fn accept(listener: tokio::net::TcpListener, router: axum::Router) {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(limits::REQUEST_TIME).max_buf_size(limits::HEADERS);
    let (mut connections, mut peers) = (JoinSet::new(), HashMap::<tokio::task::Id, IpAddr>::new());
    loop {
        let Ok((socket, peer)) = listener.accept().await else {
            // Most likely there are no file handles left until a connection ends.
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        while let Some(ended) = connections.try_join_next_with_id() {
            peers.remove(&ended.map_or_else(|error| error.id(), |(id, _)| id));
        }
        if has_room(peers.values(), peer) {
            let _ = socket.set_nodelay(true);
            let connection = http.serve_connection(TokioIo::new(socket), TowerToHyperService::new(router.clone()));
            peers.insert(connections.spawn(connection).id(), peer.ip());
        }
    }
}

/// This machine and the others are counted apart, so that no phone can crowd out the game master.
fn has_room<'a>(open: impl Iterator<Item = &'a IpAddr> + Clone, peer: SocketAddr) -> bool {
    let local = peer.ip().is_loopback();
    open.clone().filter(|it| it.is_loopback() == local).count() < limits::CONNECTIONS
        && (local || open.filter(|&&it| it == peer.ip()).count() < limits::DEVICE_CONNECTIONS)
}

#[cfg(unix)]
fn told_to_stop() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    // A closed window. Under `nohup` the output is no terminal, and the server stays.
    let at_a_terminal = std::io::IsTerminal::is_terminal(&std::io::stdout());
    let mut hangup = signal(if at_a_terminal { SignalKind::hangup() } else { SignalKind::terminate() })?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            _ = hangup.recv() => {}
        }
    })
}

#[cfg(windows)]
fn told_to_stop() -> std::io::Result<impl Future<Output = ()>> {
    let (mut interrupt, mut close) = (tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_close()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = close.recv() => {}
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_phone_crowds_out_another_or_the_game_master() {
        let [here, phone, other] = [[127, 0, 0, 1], [192, 168, 1, 5], [192, 168, 1, 6]].map(IpAddr::from);
        let room = |open: &[IpAddr], peer| has_room(open.iter(), SocketAddr::new(peer, 1));
        let greedy = vec![phone; limits::DEVICE_CONNECTIONS];
        assert!(!room(&greedy, phone) && room(&greedy, other));
        let full = vec![phone; limits::CONNECTIONS];
        assert!(!room(&full, other) && room(&full, here));
    }
}
