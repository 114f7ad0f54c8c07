//! The players' side: a phone page for each character, and a shared view. Each is opened by a key in its address.
//!
//! Pages are drawn from [`Sight`] and [`Own`], which leave the secrets out.

mod acting;
mod intent;
mod invitations;
mod means;
mod menu;
mod own;
mod page;
mod phone;
mod pieces;
mod resolving;
mod rolls;
#[cfg(test)]
mod secrets_test;
mod sheets;
mod state;
mod television;

use std::collections::BTreeMap;
use std::future::ready;
use std::sync::Arc;

use axum::extract::{Path, Query, Request, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

use self::state::PlayerState;
use super::app::{App, Snapshot};
use super::live::{self, Frame};
use super::route::Route;
use super::visit::{is_visit, turned_away};
use super::wire::{Nothing, accepted};

pub const CLOSED: &str =
    "This link no longer works, or another campaign is being played. Ask your game master for a new one.";

pub fn routes() -> Vec<Route> {
    use invitations::{Invitations, Permit, Renewal};
    let game_masters = [
        Route::get("/api/players", "List the players' links", invitations::list).gives::<Invitations>(),
        Route::post("/api/players", "Replace a link, so that the old one stops working", invitations::renew)
            .takes::<Renewal>()
            .gives::<Invitations>(),
        Route::post("/api/permissions", "Say what the table, or one player, may do", invitations::permit)
            .takes::<Permit>()
            .gives::<Invitations>(),
    ];
    let players = [
        Route::get("/p/{key}", "A player's page, or the shared view", whole).sends("text/html"),
        Route::get("/p/{key}/events", "Follow its live regions", events).sends("text/event-stream"),
        Route::get("/p/{key}/state", "Read all that it shows", state).gives::<PlayerState>(),
        Route::get("/p/{key}/rules", "The rulebook", rulebook).sends("text/html"),
        Route::post("/p/{key}/questions/{id}", "Answer one of the character's own questions", acting::answer)
            .takes::<acting::PlayerRoll>()
            .gives::<acting::Answered>(),
        Route::post("/p/{key}/intent", "Act as the character, or ask to", acting::send)
            .takes::<acting::Sending>()
            .gives::<acting::Answered>(),
        Route::delete("/p/{key}/intent", "Take that back, before any of its dice is rolled", acting::withdraw)
            .gives::<Nothing>(),
    ];
    game_masters.into_iter().chain(players.map(Route::for_players)).collect()
}

/// A fault in the file is the game master's to hear of, so players get what was last read.
async fn latest(app: &App) -> Arc<Snapshot> {
    app.fresh().await.unwrap_or_else(|_| app.latest())
}

async fn drawn(app: &App, key: &str, visit: bool, draw: impl FnOnce(PlayerState) -> Response) -> Response {
    PlayerState::behind(key, &*latest(app).await)
        .map_or_else(|| turned_away(visit, StatusCode::NOT_FOUND, CLOSED), draw)
}

async fn whole(State(app): State<App>, Path(key): Path<String>, request: Request) -> Response {
    let visit = is_visit(&request);
    drawn(&app, &key, visit, |state| page::whole(&state).into_response()).await
}

async fn rulebook(State(app): State<App>, Path(key): Path<String>, request: Request) -> Response {
    let visit = is_visit(&request);
    drawn(&app, &key, visit, |state| page::rulebook(&state).into_response()).await
}

async fn state(State(app): State<App>, Path(key): Path<String>) -> Response {
    drawn(&app, &key, false, |state| accepted(state).into_response()).await
}

/// Events have no id and are not repeated, so that what a hidden creature does causes no traffic at all.
async fn events(
    State(app): State<App>,
    Path(key): Path<String>,
    Query(query): Query<BTreeMap<String, String>>,
) -> Response {
    let now = latest(&app).await;
    if now.links.seat(&key, &now.table).is_none() {
        return turned_away(false, StatusCode::NOT_FOUND, CLOSED);
    }
    let mut shown = String::new();
    live::stream(&app, move |now| {
        let drawn = PlayerState::behind(&key, &now)
            .map_or_else(|| page::closed(CLOSED), |it| page::live(&it, &now.table, &query));
        let earlier = std::mem::replace(&mut shown, drawn.into_string());
        ready(if earlier == shown { Frame::Same } else { Frame::Send(live::event(&shown)) })
    })
}
