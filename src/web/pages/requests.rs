//! The card of what a player asks to do, with what it would come to.

use maud::{Markup, html};

use super::parts::log_line;
use super::{View, chances};
use crate::command::{Command, Order, Use};
use crate::dice::{DiceMode, Label};
use crate::execute::{self, Outcome};
use crate::rules::Table;
use crate::tracker::PlayerRequest;
use crate::web::request_text::request_text;

/// Lines of the preview that are shown.
const LINES: usize = 4;

/// `Y` accepts the one that `is_next`.
pub fn request_card(view: &View, request: &PlayerRequest, is_next: bool) -> Markup {
    let (table, sender) = (view.table, request.attempt.sender().and_then(|who| view.table.get(who)));
    let (Some(order), Some(sender)) = (request.attempt.order(), sender) else { return html! {} };
    let (id, url) = (format!("request-{}", request.id), format!("/api/requests/{}", request.id));
    html! {
        article.card.request id=(id) aria-labelledby={ (id) "-title" } {
            h3 id={ (id) "-title" } { (sender.name) " asks: " (request_text(table, &order.commands)) }
            @if table.current().is_some_and(|who| who != sender.id) { p.line.note { span { "It is not " (sender.name) "’s turn." } } }
            @if !request.ends_turn() { p.given { (request.attempt.line()) } }
            (preview(view, order))
            div.row {
                button.primary type="button" data-post=(url) data-key=[is_next.then_some("y")] {
                    "Accept" @if is_next { " " kbd { "Y" } }
                }
                button type="button" data-post=(url) data-method="DELETE" { "Decline" }
            }
        }
    }
}

/// What it would do up to its first die, and its chances from there.
fn preview(view: &View, order: &Order) -> Markup {
    let (lines, question) = match execute::try_out(view.table, order, view.bestiary, DiceMode::Ask) {
        Ok(Outcome::Done(done)) => (done.reply.events, None),
        Ok(Outcome::Asks(mut prompt)) => (std::mem::take(&mut prompt.so_far), Some(prompt)),
        Err(refusal) => return html! { p.refusal { (refusal.message) } },
    };
    html! {
        @for line in lines.iter().take(LINES) { (log_line(line)) }
        @if lines.len() > LINES { p.line.dim { "And " (lines.len() - LINES) " more." } }
        @if let Some(prompt) = question {
            p.line { @if prompt.label == Label::Choice { "Then a choice" } @else { "Then a roll of " (prompt.dice) } " (" (prompt.title) ")." }
        }
        @if let Some(chance) = order.commands.first().and_then(|it| chance(view.table, it)) { p.line.dim { (chance) } }
    }
}

/// Against its first target, with neither advantage nor disadvantage called for.
fn chance(table: &Table, command: &Command) -> Option<String> {
    let (Command::Attack { who, targets, aim, .. } | Command::Use(Use { who, targets, aim, .. })) = command else {
        return None;
    };
    let (user, target) = (table.get(*who)?, table.get(targets.first()?.who)?);
    let chance = match command {
        _ if aim.advantage || aim.disadvantage => None,
        Command::Attack { routine, .. } => {
            let (_, routine) = user.sheet.routines().into_iter().find(|it| it.0 == *routine)?;
            let harms = user.sheet.strikes(&routine).all(|(_, action)| action.healing.is_none());
            harms.then(|| chances::attack(table, user, &routine, aim.told, target))?
        }
        Command::Use(used) => {
            let held = table.stats_of(user).holding_by_id(used.id, used.is_spell)?;
            (held.outline().at_once && !held.outline().damage.is_empty())
                .then(|| chances::spell(table, &held, used.level, target))?
        }
        _ => None,
    };
    Some(format!("{}: {}", target.name, chance?))
}
