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

use super::api::CommandResult;
use super::app::{App, run_blocking};
use super::pages::{LOG_ENTRIES, Submission};
use super::seen::{Seen, campaign_id};
use super::wire::{Accepted, Answer, Refused, Sent, accepted, rejected};
use crate::command::{self, Verb};
use crate::dice::{CreatureId, DiceMode, Label};
use crate::execute::{self, Outcome};
use crate::limits;
use crate::narrate::{Line, Prompt};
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
    asked: Asked,
    seen: Seen,
    /// A request that repeats this key gets the first one's answer, and does nothing.
    once: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Asked {
    /// Typed in the command bar.
    Line(String),
    /// Carried by a button.
    Request(command::Request),
    Form(Submission),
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

pub async fn press(State(app): State<App>, Sent(Press { asked, seen, once }): Sent<Press>) -> Response {
    if once.len() > limits::TOKEN {
        return rejected(StatusCode::BAD_REQUEST, "That is too much to send at once.");
    }
    let work = move |campaign: &mut Campaign| match take(campaign, asked, seen) {
        Ok(taken) => json!(Accepted::new(taken)),
        Err(refusal) => json!(Refused::from(refusal)),
    };
    app.once(Some(once), work).await.map(Json).into_response()
}

/// What a form would do, up to the first die, and that die.
#[derive(Serialize)]
pub struct Foreseen {
    events: Vec<Line>,
    question: Option<Prompt>,
}

/// `POST /page/preview`. Nothing is rolled or changed.
pub async fn preview(State(app): State<App>, Sent(form): Sent<Submission>) -> Answer<Foreseen> {
    let now = app.fresh().await?;
    let work =
        move || execute::try_out(&now.table, &form.order(&now.table, &now.bestiary)?, &now.bestiary, DiceMode::Ask);
    accepted(match run_blocking(work).await? {
        Outcome::Done(done) => Foreseen { events: done.reply.events, question: None },
        Outcome::Asks(prompt) => Foreseen { events: prompt.so_far.clone(), question: Some(*prompt) },
    })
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

fn take(campaign: &mut Campaign, asked: Asked, seen: Seen) -> Result<Taken, Refusal> {
    campaign.refresh()?;
    match asked {
        Asked::Line(line) => {
            let request = syntax::parse(&line, campaign.table(), campaign.bestiary()).map_err(syntax::advised)?;
            let intent = Intent { line: Some(plain(&line)), ..Intent::of(campaign, &request) };
            guarded(campaign, &intent, seen, |campaign| campaign.run(&line, DiceMode::Table))
        }
        Asked::Request(request) => submit(campaign, request, seen),
        Asked::Form(form) => {
            let order = form.order(campaign.table(), campaign.bestiary())?;
            submit(campaign, command::Request::Play(order), seen).map_err(|refusal| form.posted.blame(refusal))
        }
    }
}

fn submit(campaign: &mut Campaign, request: command::Request, seen: Seen) -> Result<Taken, Refusal> {
    let intent = Intent::of(campaign, &request);
    guarded(campaign, &intent, seen, |campaign| campaign.submit(request, DiceMode::Table))
}

fn guarded(
    campaign: &mut Campaign,
    intent: &Intent,
    seen: Seen,
    carry_out: impl FnOnce(&mut Campaign) -> Result<Step, Refusal>,
) -> Result<Taken, Refusal> {
    let (log, pending) = (campaign.log(LOG_ENTRIES)?, campaign.pending());
    intent.check_race(seen, Seen::new(campaign.table(), &log, &pending), &log, &pending)?;
    if let Some(waiting) = pending.iter().find(|waiting| intent.repeats(waiting)) {
        let note = format!("That waits for a die already ({}). Answer its card, or close it.", waiting.prompt.title);
        return Ok(Taken::instead(Step::Asks(Box::new(waiting.clone())), note));
    }
    // On a page, the last thing that was done is the command whose card is showing.
    if let Some(newest) = pending.last().filter(|_| intent.undoes) {
        campaign.dismiss(newest.id)?;
        return Ok(Taken::instead(Step::Nothing, format!("Taken back before it happened: {}", newest.line)));
    }
    Ok(Taken { result: CommandResult::default().then(carry_out(campaign)?).with_html(), note: None })
}

/// What a command is about, as far as races and waiting cards go.
#[derive(Default)]
struct Intent {
    /// As the log would have it.
    line: Option<String>,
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
    fn of(campaign: &Campaign, request: &command::Request) -> Self {
        use command::Request::{Amend, AmendQuickly, Play, Redo, Undo};
        let Play(order) = request else {
            let goes_back = matches!(request, Undo | Redo | Amend { .. } | AmendQuickly(_));
            return Self { goes_back, undoes: matches!(request, Undo), ..Self::default() };
        };
        // An order that is refused is refused again when it is carried out.
        let (table, bestiary) = (campaign.table(), campaign.bestiary());
        let Ok(lines) = syntax::checked_lines(order, table, bestiary) else { return Self::default() };
        Self {
            line: Some(lines.join("; ")),
            moves_on: order.commands.iter().map(|command| command.verb()).find(|verb| verb.moves_on()),
            death_save: match execute::try_out(table, order, bestiary, DiceMode::Ask) {
                Ok(Outcome::Asks(prompt)) if prompt.label == Label::Death => Some(prompt.who),
                _ => None,
            },
            ..Self::default()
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
        } else if done.chain(begun).any(|line| Some(line) == self.line.as_ref()) {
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
