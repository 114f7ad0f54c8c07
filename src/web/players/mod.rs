//! The players' side: a phone page for each character, and a shared view. Each is opened by a key in its address.
//!
//! Nothing here is drawn from the table itself. It all comes from [`Sight`] and [`Own`], which leave the secrets out.

mod own;
mod page;

use std::future::ready;

use axum::extract::{Path, Request, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::own::Own;
use super::app::{App, Snapshot};
use super::links::{Links, Seat};
use super::live::{self, Frame};
use super::route::Route;
use super::sight::Sight;
use super::visit::{is_visit, turned_away};
use super::wire::{Answer, Sent, accepted, question_number};
use crate::refusal::{Refusal, refuse};
use crate::store::Campaign;
use crate::tracker::Step;

pub const CLOSED: &str =
    "This link no longer works, or another campaign is being played. Ask your game master for a new one.";

pub fn routes() -> Vec<Route> {
    vec![
        Route::get("/api/players", "List the players' links", invitations).gives::<Invitations>(),
        Route::post("/api/players", "Replace a link, so that the old one stops working", renew)
            .takes::<Renewal>()
            .gives::<Invitations>(),
        Route::get("/p/{key}", "A player's page, or the shared view", whole).sends("text/html").for_players(),
        Route::get("/p/{key}/events", "Follow its live regions", events).sends("text/event-stream").for_players(),
        Route::get("/p/{key}/state", "Read all that it shows", state).gives::<PlayerState>().for_players(),
        Route::post("/p/{key}/questions/{id}", "Answer one of the character's own questions", answer)
            .takes::<PlayerRoll>()
            .gives::<Answered>()
            .for_players(),
    ]
}

/// All that one link shows.
#[derive(Serialize, JsonSchema)]
struct PlayerState<'a> {
    #[serde(flatten)]
    sight: &'a Sight,
    /// Absent in the shared view.
    #[serde(skip_serializing_if = "Option::is_none")]
    character: Option<Own>,
}

impl<'a> PlayerState<'a> {
    fn behind(key: &str, now: &'a Snapshot) -> Option<Self> {
        let character = match now.links.seat(key, &now.table)? {
            Seat::Shared => None,
            Seat::Character(creature) => Some(Own::new(&now.table, creature, &now.pending, now.sight())),
        };
        Some(Self { sight: now.sight(), character })
    }
}

/// A fault in the file is the game master's to hear of, so players get what was last read.
async fn latest(app: &App) -> std::sync::Arc<Snapshot> {
    app.fresh().await.unwrap_or_else(|_| app.latest())
}

async fn whole(State(app): State<App>, Path(key): Path<String>, request: Request) -> Response {
    let visit = is_visit(&request);
    match PlayerState::behind(&key, &*latest(&app).await) {
        Some(state) => page::whole(&state, &key).into_response(),
        None => turned_away(visit, StatusCode::NOT_FOUND, CLOSED),
    }
}

async fn state(State(app): State<App>, Path(key): Path<String>) -> Response {
    match PlayerState::behind(&key, &*latest(&app).await) {
        Some(state) => accepted(state).into_response(),
        None => turned_away(false, StatusCode::NOT_FOUND, CLOSED),
    }
}

/// Events have no id and are not repeated, so that what a hidden creature does causes no traffic at all.
async fn events(State(app): State<App>, Path(key): Path<String>) -> Response {
    let now = latest(&app).await;
    if now.links.seat(&key, &now.table).is_none() {
        return turned_away(false, StatusCode::NOT_FOUND, CLOSED);
    }
    let mut shown = String::new();
    live::stream(&app, move |now| {
        let drawn = PlayerState::behind(&key, &now).map_or_else(|| page::closed(CLOSED), |it| page::live(&it, &key));
        let earlier = std::mem::replace(&mut shown, drawn.into_string());
        ready(if earlier == shown { Frame::Same } else { Frame::Send(live::event(&shown)) })
    })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct PlayerRoll {
    /// Faces (`14`, `3 5`), their sum, or a total (`=17`). Empty or absent has it rolled.
    #[serde(default)]
    answer: String,
}

/// What came of it shows in the player's state.
#[derive(Serialize, JsonSchema)]
struct Answered {
    /// The next die, if that is this player's too.
    #[serde(skip_serializing_if = "Option::is_none")]
    question: Option<own::OwnQuestion>,
}

async fn answer(
    State(app): State<App>,
    Path((key, id)): Path<(String, String)>,
    Sent(roll): Sent<PlayerRoll>,
) -> Response {
    let now = latest(&app).await;
    let who = match now.links.seat(&key, &now.table) {
        Some(Seat::Character(creature)) => creature.id,
        Some(Seat::Shared) => return turned_away(false, StatusCode::FORBIDDEN, "The shared view answers no dice."),
        None => return turned_away(false, StatusCode::NOT_FOUND, CLOSED),
    };
    let work = move |campaign: &mut Campaign| {
        let id = question_number(&id)?;
        let pending = campaign.pending().into_iter();
        let own = pending.filter(|_| campaign.path() == now.file.as_deref()).find(|it| it.id == id);
        let Some(own) = own.filter(|it| it.prompt.player == Some(who)) else {
            refuse!("That question has been answered or closed already.");
        };
        own.prompt.answer(&roll.answer)?;
        // The reason might name a hidden creature.
        let stuck = |_| Refusal::new("That roll cannot be used now. Tell your game master what the dice show.");
        Ok(match campaign.answer(id, &roll.answer).map_err(stuck)? {
            Step::Asks(next) if next.prompt.player == Some(who) => Some(own::OwnQuestion::new(&next)),
            _ => None,
        })
    };
    app.with(work).await.and_then(|question| accepted(Answered { question })).into_response()
}

#[derive(Serialize, JsonSchema)]
struct Invitations {
    /// The path of the shared view.
    shared: String,
    players: Vec<Invitation>,
    /// Where other devices reach the server, the likeliest first. Empty without `--lan` or `--public-url`.
    origins: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Invitation {
    /// The character's name.
    name: String,
    /// The path of their page.
    path: String,
}

#[derive(Deserialize, JsonSchema)]
struct Renewal {
    /// The path that is to stop working.
    renew: String,
}

async fn invitations(State(app): State<App>) -> Answer<Invitations> {
    let now = app.fresh().await?;
    let players = now.links.characters(&now.table).map(|(it, path)| Invitation { name: it.name.to_string(), path });
    accepted(Invitations { shared: now.links.shared(), players: players.collect(), origins: now.reach.origins() })
}

async fn renew(State(app): State<App>, Sent(Renewal { renew }): Sent<Renewal>) -> Answer<Invitations> {
    app.with(move |campaign| Links::revoke(campaign, &renew)).await?;
    invitations(State(app)).await
}
