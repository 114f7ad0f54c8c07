//! What a player posts: an answer to a die, an intent, or taking that back. A refusal here is all that they may know.

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::intent::Intent;
use super::own::OwnQuestion;
use super::resolving::resolve;
use super::{CLOSED, latest};
use crate::creature::Creature;
use crate::dice::CreatureId;
use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::store::Campaign;
use crate::tracker::{Sender, Step};
use crate::web::app::{App, Snapshot};
use crate::web::links::{Permission, Seat};
use crate::web::wire::{Accepted, Nothing, Refused, Sent, question_number, rejected};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PlayerRoll {
    /// Faces (`14`, `3 5`), their sum, or a total (`=17`). Empty or absent has it rolled.
    #[serde(default)]
    answer: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sending {
    intent: Intent,
    /// Has the character's own dice rolled, even at a table that rolls real ones.
    #[serde(default)]
    roll_for_me: bool,
    /// A request that repeats this key gets the first one's answer, and does nothing.
    once: Option<String>,
}

/// What came of it shows in the player's state.
#[derive(Serialize, JsonSchema)]
pub struct Answered {
    /// The next die, if that is this player's too.
    #[serde(skip_serializing_if = "Option::is_none")]
    question: Option<OwnQuestion>,
}

impl Answered {
    fn after(step: Step, who: CreatureId) -> Self {
        let Step::Asks(pending) = step else { return Self { question: None } };
        Self { question: pending.dice().find(|die| die.prompt.player == Some(who)).map(OwnQuestion::new) }
    }
}

/// Does the work as the character behind this key, on the campaign as its page has it.
async fn as_player<T: Serialize>(
    app: App,
    key: String,
    once: Option<String>,
    work: impl FnOnce(&mut Campaign, &Snapshot, &Creature) -> Result<T, Refusal> + Send + 'static,
) -> Response {
    let now = latest(&app).await;
    match now.links.seat(&key, &now.table) {
        Some(Seat::Character(_)) => {}
        Some(Seat::Shared) => {
            return rejected(StatusCode::FORBIDDEN, "The shared view only shows. Use a character's own link.");
        }
        None => return rejected(StatusCode::NOT_FOUND, CLOSED),
    }
    let (once, shared) = (once.map(|once| format!("{key} {once}")), app.clone());
    let seated = move |campaign: &mut Campaign| -> Value {
        // The link may have been replaced while this waited for its turn.
        let now = shared.latest();
        let done = match now.links.seat(&key, &now.table).filter(|_| campaign.path() == now.file.as_deref()) {
            Some(Seat::Character(character)) => work(campaign, &now, character),
            _ => Err(Refusal::new(CLOSED)),
        };
        done.map_or_else(|refusal| json!(Refused::from(refusal.unpointed())), |it| json!(Accepted::new(it)))
    };
    app.once(once, seated).await.map(Json).into_response()
}

/// `id` is the one that the player knows the question by.
pub(super) fn take_answer(
    campaign: &mut Campaign,
    now: &Snapshot,
    character: &Creature,
    (id, typed): (i64, &str),
) -> Result<Answered, Refusal> {
    let mut dice = now.pending.iter().flat_map(|it| it.dice());
    let Some(die) = dice.find(|die| (die.players_id, die.prompt.player) == (id, Some(character.id))) else {
        refuse!("That question has been answered or closed already.");
    };
    die.prompt.answer(typed)?;
    // The reason might name a hidden creature.
    let stuck = |_| Refusal::new("That roll cannot be used now. Tell your game master what the dice show.");
    Ok(Answered::after(campaign.answer(die.id, typed).map_err(stuck)?, character.id))
}

pub(super) fn take_intent(
    campaign: &mut Campaign,
    now: &Snapshot,
    character: &Creature,
    Sending { intent, roll_for_me, .. }: Sending,
) -> Result<Answered, Refusal> {
    let (who, permission, sight) = (character.id, now.links.permission_of(character.id), now.sight(Some(character)));
    if permission == Permission::WatchOnly {
        refuse!("Your game master has set this link to watch only. Say what you do instead.");
    }
    let resolved = resolve(intent, &now.table, character, &sight)?;
    let trusted = permission == Permission::Trusted && !resolved.is_unusual;
    let by = Sender { who, ours: roll_for_me, accepted: false };
    Ok(Answered::after(campaign.send(by, resolved.order, trusted, sight.round.unwrap_or(0))?, who))
}

pub async fn answer(
    State(app): State<App>,
    Path((key, id)): Path<(String, String)>,
    Sent(roll): Sent<PlayerRoll>,
) -> Response {
    as_player(app, key, None, move |campaign, now, character| {
        take_answer(campaign, now, character, (question_number(&id)?, &roll.answer))
    })
    .await
}

pub async fn send(State(app): State<App>, Path(key): Path<String>, Sent(mut sending): Sent<Sending>) -> Response {
    let once = sending.once.take();
    if once.as_ref().is_some_and(|key| key.len() > limits::TOKEN) {
        return rejected(StatusCode::BAD_REQUEST, format!("A \"once\" key has at most {} bytes.", limits::TOKEN));
    }
    as_player(app, key, once, move |campaign, now, character| take_intent(campaign, now, character, sending)).await
}

pub async fn withdraw(State(app): State<App>, Path(key): Path<String>) -> Response {
    as_player(app, key, None, |campaign, _, character| campaign.withdraw(character.id).map(|()| Nothing {})).await
}
