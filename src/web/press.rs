//! `POST /page/press`: what a button, form or key on the game master's pages sends. It is no part of the API.
//!
//! A press is for the state that was on the screen, and is taken once.

use axum::Json;
use axum::extract::{Request, State};
use axum::http::{HeaderName, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::api::{CommandResult, carry_out};
use super::app::App;
use super::pages::LOG_ENTRIES;
use super::seen::{Seen, campaign_id};
use super::wire::{Accepted, Refused, Sent, rejected};
use crate::command::Verb;
use crate::dice::{CreatureId, DiceMode, Label};
use crate::execute::{self, Outcome, Trial};
use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::store::Campaign;
use crate::syntax;
use crate::tracker::{Entry, Pending, Step};
use crate::word::plain;

/// On a page's request: the campaign that the page shows.
const CAMPAIGN: HeaderName = HeaderName::from_static("woundbook-campaign");
/// On the answer: the revision that the page must show before it takes the next key.
const REVISION: HeaderName = HeaderName::from_static("woundbook-revision");

#[derive(Deserialize)]
pub struct Press {
    lines: Vec<String>,
    seen: Seen,
    /// A request that repeats this key gets the first one's answer, and does nothing.
    once: String,
}

#[derive(Serialize)]
struct Taken {
    #[serde(flatten)]
    result: CommandResult,
    /// Why the press did something else than its command would, which the log does not show.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

impl Taken {
    fn instead(step: Step, note: String) -> Self {
        Self { result: CommandResult::default().then(step), note: Some(note) }
    }
}

pub async fn press(State(app): State<App>, Sent(Press { lines, seen, once }): Sent<Press>) -> Response {
    if lines.len() > limits::REQUEST_LINES || once.len() > limits::TOKEN {
        return rejected(StatusCode::BAD_REQUEST, "That is too much to send at once.");
    }
    let work = move |campaign: &mut Campaign| match take(campaign, &lines, seen) {
        Ok(taken) => json!(Accepted::new(taken)),
        Err(refusal) => json!(Refused::from(refusal)),
    };
    app.once(Some(once), work).await.map(Json).into_response()
}

/// Stands before the game master's routes, so that nothing sent by a page lands in a campaign that it does not show.
pub async fn same_campaign(State(app): State<App>, request: Request, next: Next) -> Response {
    let Some(shown) = request.headers().get(CAMPAIGN) else { return next.run(request).await };
    match app.with(|campaign| Ok(campaign_id(campaign.path()))).await {
        Ok(open) if *shown == open.to_string() => {}
        _ => return Refusal::new("Another campaign is open now, so nothing was done.").into_response(),
    }
    let mut response = next.run(request).await;
    response.headers_mut().insert(REVISION, app.latest().revision.into());
    response
}

fn take(campaign: &mut Campaign, lines: &[String], seen: Seen) -> Result<Taken, Refusal> {
    campaign.refresh()?;
    let (log, pending) = (campaign.log(LOG_ENTRIES)?, campaign.pending());
    let now = Seen::new(campaign.table(), &log, &pending);
    for line in lines {
        let intent = Intent::of(campaign, line);
        intent.check_race(seen, now, &log, &pending)?;
        if let Some(waiting) = pending.iter().find(|waiting| intent.repeats(waiting)) {
            let note =
                format!("That waits for a die already ({}). Answer its card, or close it.", waiting.prompt.title);
            return Ok(Taken::instead(Step::Asks(Box::new(waiting.clone())), note));
        }
        // On a page, the last thing that was done is the command whose card is showing.
        if let Some(newest) = pending.last().filter(|_| intent.undoes) {
            campaign.dismiss(newest.id)?;
            return Ok(Taken::instead(Step::Nothing, format!("Taken back before it happened: {}", newest.line)));
        }
    }
    let result = carry_out(campaign, lines, DiceMode::Table).map_err(|(_, refusal)| refusal)?;
    Ok(Taken { result: result.with_html(), note: None })
}

/// What a command is about, as far as races and waiting cards go.
struct Intent {
    line: String,
    /// Its name, if it moves the turn or the clock on.
    moves_on: Option<Verb>,
    /// It acts on the last command.
    goes_back: bool,
    undoes: bool,
    /// Whose death save it would ask for first.
    death_save: Option<CreatureId>,
}

fn moves_on(line: &str) -> Option<Verb> {
    syntax::spec_of(line).map(|spec| spec.verb).filter(|verb| verb.moves_on())
}

impl Intent {
    fn of(campaign: &Campaign, line: &str) -> Self {
        // A line that is refused is refused again when it is carried out.
        let outcome = execute::preview(campaign.table(), line, campaign.bestiary()).unwrap_or(Trial::Nothing);
        let verb = syntax::spec_of(line).map(|spec| spec.verb);
        Self {
            line: plain(line),
            moves_on: moves_on(line),
            goes_back: verb.is_some_and(Verb::is_about_the_last),
            undoes: verb == Some(Verb::Undo),
            death_save: match outcome {
                Trial::Played(Outcome::Asks(prompt)) if prompt.label == Label::Death => Some(prompt.who),
                _ => None,
            },
        }
    }

    /// A page shows its own presses before it sends the next, so what it has not seen was done elsewhere.
    fn check_race(&self, seen: Seen, now: Seen, log: &[Entry], pending: &[Pending]) -> Result<(), Refusal> {
        let done = log.iter().filter(|entry| entry.id > seen.entry).map(|entry| &entry.line);
        let begun = pending.iter().filter(|waiting| waiting.id > seen.question).map(|waiting| &waiting.line);
        let moved = seen.turn != now.turn || done.clone().any(|line| moves_on(line).is_some());
        let news = if self.moves_on.is_some() && moved {
            "The game has just moved on"
        } else if self.goes_back && seen.latest != now.latest {
            "Something has just been done"
        } else if done.chain(begun).any(|line| *line == self.line) {
            "The same has just been done"
        } else {
            return Ok(());
        };
        refuse!("{news} on another screen, so this did nothing. Press again if you still mean it.")
    }

    /// Two blows can be alike and both meant, but a turn, a rest or a death save is asked for once.
    fn repeats(&self, waiting: &Pending) -> bool {
        (self.moves_on.is_some() && self.moves_on == waiting.verb)
            || (waiting.prompt.label == Label::Death && self.death_save == Some(waiting.prompt.who))
    }
}
