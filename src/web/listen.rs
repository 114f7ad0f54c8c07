//! The socket: finding a port, taking connections, and stopping.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::middleware::from_fn_with_state;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::task::JoinHandle;

use super::app::App;
use super::guard::{self, Door, Names};
use super::links::Reach;
use super::public_url::PublicUrl;
use super::quota::{self, Following, Quotas};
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
    pub proxy: Option<Proxy>,
}

/// A tunnel or a reverse proxy, which brings the players to a second listener.
pub struct Proxy {
    pub url: PublicUrl,
    /// On loopback. 0 takes any free one.
    pub port: u16,
}

/// A server that holds its port, and does not answer yet.
pub struct Server {
    listener: TcpListener,
    for_proxy: Option<(TcpListener, PublicUrl)>,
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

fn bind_for_proxy(Proxy { url, port }: Proxy) -> Result<(TcpListener, PublicUrl), Refusal> {
    match TcpListener::bind((Ipv4Addr::LOCALHOST, port)) {
        Ok(listener) => Ok((listener, url)),
        Err(error) if error.kind() == ErrorKind::AddrInUse => {
            refuse!("Port {port} is already in use. Give another with --players-port, and tell the proxy of it.")
        }
        Err(error) => refuse!("Port {port} cannot be used: {error}. Give another with --players-port."),
    }
}

impl Server {
    pub fn bind(campaign: Campaign, mut settings: Settings) -> Result<Self, Refusal> {
        if settings.proxy.as_ref().is_some_and(|proxy| proxy.port > 0 && Some(proxy.port) == settings.port) {
            refuse!("--port and --players-port are the same. The players' listener needs a port of its own.");
        }
        // First, so that the search for a free port passes over it.
        let for_proxy = settings.proxy.take().map(bind_for_proxy).transpose()?;
        let listener = bind(&settings)?;
        let port = listener.local_addr().map_err(unable)?.port();
        let door = Arc::new(Door { token: token::choose(settings.token)?, port });
        let reach = Reach::new(port, settings.lan, for_proxy.as_ref().map(|(_, url)| url.to_string()));
        Ok(Self { listener, for_proxy, door, app: App::new(campaign, reach)? })
    }

    /// The public address, and where its proxy is to connect.
    pub fn proxy(&self) -> Option<(&PublicUrl, SocketAddr)> {
        self.for_proxy.as_ref().and_then(|(listener, url)| Some((url, listener.local_addr().ok()?)))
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
        let Self { listener, for_proxy, door, app } = self;
        let mut builder = tokio::runtime::Builder::new_current_thread();
        let runtime = builder.max_blocking_threads(limits::WORKERS).enable_all().build().map_err(unable)?;
        let served = runtime.block_on(async {
            let has_room = |open: &mut Vec<Connection>, peer| has_room(open.iter().map(|it| &it.peer), peer);
            let (listener, stop) = (nonblocking(listener)?, told_to_stop()?);
            if let Some((listener, url)) = for_proxy {
                tokio::spawn(accept(nonblocking(listener)?, router_for_proxy(app.clone(), url), make_room_for_proxy));
            }
            ready();
            tokio::select! {
                () = accept(listener, router(app.clone(), door), has_room) => {}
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

fn nonblocking(listener: TcpListener) -> std::io::Result<tokio::net::TcpListener> {
    listener.set_nonblocking(true)?;
    tokio::net::TcpListener::from_std(listener)
}

fn router(app: App, door: Arc<Door>) -> Router {
    let names = Arc::new(Names { lan: app.latest().reach.lan, public: None });
    let guard = |routes: Router<App>| routes.route_layer(from_fn_with_state(door, guard::game_master));
    site::router(app.clone(), guard)
        .layer(from_fn_with_state(Quotas::new(app, false), quota::by_link))
        .layer(from_fn_with_state(names, guard::everyone))
}

/// The game master's routes are not in it, so no token can open them.
fn router_for_proxy(app: App, url: PublicUrl) -> Router {
    site::players_router(app.clone())
        .layer(from_fn_with_state(Quotas::new(app, true), quota::by_link))
        .layer(from_fn_with_state(Arc::new(Names { lan: false, public: Some(url) }), guard::everyone))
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

struct Connection {
    peer: IpAddr,
    following: Following,
    task: JoinHandle<Result<(), hyper::Error>>,
}

/// `make_room` is given the open connections, oldest first, and says whether a new one is taken.
async fn accept(
    listener: tokio::net::TcpListener,
    router: Router,
    make_room: fn(&mut Vec<Connection>, SocketAddr) -> bool,
) {
    let (mut http, mut open) = (http1::Builder::new(), Vec::<Connection>::new());
    http.timer(TokioTimer::new()).header_read_timeout(limits::REQUEST_TIME).max_buf_size(limits::HEADERS);
    loop {
        let Ok((socket, peer)) = listener.accept().await else {
            // Most likely there are no file handles left until a connection ends.
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        open.retain(|connection| !connection.task.is_finished());
        if make_room(&mut open, peer) {
            let (following, _) = (Following::default(), socket.set_nodelay(true));
            let (router, mark) = (TowerToHyperService::new(router.clone()), following.clone());
            let service = service_fn(move |mut request: hyper::Request<_>| {
                request.extensions_mut().insert(mark.clone());
                router.call(request)
            });
            let task = tokio::spawn(http.serve_connection(TokioIo::new(socket), service));
            open.push(Connection { peer: peer.ip(), following, task });
        }
    }
}

/// Anyone can reach the proxy, and must not fill the listener: the oldest that follows no link gives way.
fn make_room_for_proxy(open: &mut Vec<Connection>, _: SocketAddr) -> bool {
    if open.len() >= limits::CONNECTIONS {
        let Some(place) = open.iter().position(|connection| !connection.following.is_set()) else { return false };
        open.remove(place).task.abort();
    }
    true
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
