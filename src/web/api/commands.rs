//! Carrying out lines.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::waiting::Waiting;
use crate::dice::DiceMode;
use crate::execute::{self, Outcome, Reply, Trial};
use crate::limits;
use crate::narrate::LineKind;
use crate::refusal::Refusal;
use crate::store::Campaign;
use crate::tracker::Step;
use crate::web::app::App;
use crate::web::pages;
use crate::web::wire::{Accepted, Refused, Sent, rejected};

/// One command in `line`, or several in `lines`.
#[derive(Deserialize, JsonSchema)]
pub struct Order {
    line: Option<String>,
    /// Carried out in order. They are checked first, as far as they can be with no die rolled.
    lines: Option<Vec<String>>,
    /// What becomes of a die that is not given. The default is `auto`.
    dice: Option<DiceMode>,
    /// A request that repeats this key gets the first one's answer, and does nothing.
    once: Option<String>,
    /// Whether to add what a looking command shows, as `html`.
    #[serde(default)]
    html: bool,
}

/// What came of a command or an answer.
#[derive(Default, Serialize, JsonSchema)]
#[schemars(rename = "Outcome")]
pub struct CommandResult {
    #[serde(flatten)]
    reply: Reply,
    /// The die that the command now waits for. Until it has all its dice, none of it has happened.
    #[serde(skip_serializing_if = "Option::is_none")]
    question: Option<Waiting>,
    /// What a looking command shows, for the eye. Its markup may change.
    #[serde(skip_serializing_if = "Option::is_none")]
    html: Option<String>,
}

impl CommandResult {
    pub fn with_html(self) -> Self {
        let Reply { blocks, events, .. } = &self.reply;
        let html = match events.first() {
            Some(first) if first.kind == LineKind::Command => Some(pages::parts::log_lines(events)),
            _ => (!blocks.is_empty()).then(|| pages::blocks(blocks)),
        };
        Self { html: html.map(Into::into), ..self }
    }

    /// Events add up, the first question stays, and the rest is the last command's.
    pub fn then(mut self, step: Step) -> Self {
        match step {
            Step::Nothing => {}
            Step::Asks(pending) => self.question = self.question.or(Some((*pending).into())),
            Step::Done(mut reply) => {
                reply.events.splice(0..0, self.reply.events);
                self.reply = *reply;
            }
        }
        self
    }
}

pub async fn run(State(app): State<App>, Sent(order): Sent<Order>) -> Response {
    let bad = |message: String| rejected(StatusCode::BAD_REQUEST, message);
    let several = order.lines.is_some();
    let lines = match (order.line, order.lines) {
        (Some(line), None) => vec![line],
        (None, Some(lines)) if lines.len() <= limits::REQUEST_LINES => lines,
        (None, Some(_)) => return bad(format!("Send at most {} lines at once.", limits::REQUEST_LINES)),
        _ => return bad(r#"Send either "line" or "lines", as in {"line": "next"}."#.into()),
    };
    if order.once.as_ref().is_some_and(|key| key.len() > limits::TOKEN) {
        return bad(format!("A \"once\" key has at most {} bytes.", limits::TOKEN));
    }
    let work = move |campaign: &mut Campaign| match carry_out(campaign, &lines, order.dice.unwrap_or(DiceMode::Auto)) {
        Ok(outcome) => json!(Accepted::new(if order.html { outcome.with_html() } else { outcome })),
        Err((place, refusal)) => {
            let mut refused = Refused::from(refusal);
            refused.error.line = several.then_some(place);
            json!(refused)
        }
    };
    app.once(order.once, work).await.map(Json).into_response()
}

fn carry_out(campaign: &mut Campaign, lines: &[String], mode: DiceMode) -> Result<CommandResult, (usize, Refusal)> {
    if lines.len() > 1 {
        rehearse(campaign, lines)?;
    }
    lines.iter().enumerate().try_fold(CommandResult::default(), |outcome, (place, line)| {
        Ok(outcome.then(campaign.run(line, mode).map_err(|refusal| (place, refusal))?))
    })
}

/// Finds a bad line before the good ones are saved, so that it can be put right and sent again.
fn rehearse(campaign: &mut Campaign, lines: &[String]) -> Result<(), (usize, Refusal)> {
    campaign.refresh().map_err(|refusal| (0, refusal))?;
    let mut table = campaign.table().clone();
    for (place, line) in lines.iter().enumerate() {
        match execute::preview(&table, line, campaign.bestiary()).map_err(|refusal| (place, refusal))? {
            Trial::Played(Outcome::Done(done)) => table = done.table,
            Trial::Nothing | Trial::Shown(_) => {}
            Trial::Played(Outcome::Asks(_)) | Trial::AboutTheLog => break,
        }
    }
    Ok(())
}
