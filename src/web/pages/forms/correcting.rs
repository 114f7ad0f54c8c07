//! Putting a past entry right. It shows what would differ before anything is changed.

use maud::{Markup, html};

use crate::command::Request;
use crate::narrate::LineKind;
use crate::tracker::{LoggedOrder, Standing};
use crate::web::pages::View;
use crate::web::pages::controls::{choices, radios, select, sends};
use crate::web::pages::entries::offers;
use crate::web::pages::parts::log_line;
use crate::web::pages::past::Proposal;

/// Lines of a preview that are shown.
const LINES: usize = 40;

pub fn dialog(view: &View) -> Markup {
    html! { @match &view.past.proposal {
        Some(Ok(proposal)) => (form(view, proposal)),
        Some(Err(refusal)) => p.refusal { (refusal.message) },
        None => p { "Choose an entry in the log first." },
    } }
}

fn form(view: &View, proposal @ Proposal { entry, logged, .. }: &Proposal) -> Markup {
    let (edit, is_out) = (view.param("edit"), logged.standing == Standing::Retracted);
    let mut edits = choices(offers(view.table, logged, &entry.events).into_iter().map(|it| (it.name(), it.label)));
    let others = [
        (!is_out && !logged.targets().is_empty()).then_some(("target", "Another target")),
        Some(("line", "Type it anew")),
        Some(("insert", "Put a command before it")),
        (!is_out || entry.corrects.is_some()).then_some(("out", "Take it out")),
    ];
    edits.extend(choices(others.into_iter().flatten()));
    let ready = proposal.correction.clone().filter(|_| matches!(proposal.foreseen, Some(Ok(_))));
    html! {
        form #correction .stack data-query {
            p { "Entry " (entry.id) ": " code { (entry.line) } }
            (radios("What to do", "edit", &edits, edit))
            @match edit {
                "target" => (targets(view, logged)),
                "line" => (typed("It should have been", "line", &proposal.lines)),
                "insert" => (typed("The command that was forgotten", "before", &[])),
                _ => {},
            }
            div #difference .stack role="status" { (difference(proposal)) }
            div.row.submit {
                button.primary aria-disabled=[ready.is_none().then_some("true")] data-request=[ready.map(|it| sends(Request::Correct(it)))]
                    autofocus[!["line", "insert", "target"].contains(&edit)] { @if edit == "out" { "Take it out" } @else { "Correct it" } }
                small { "What followed is played again with the same dice. One Undo takes it all back." }
            }
        }
    }
}

fn typed(label: &str, name: &str, lines: &[String]) -> Markup {
    html! { label.field.typed-line id={ "correction-" (name) } {
        span { (label) }
        @if lines.len() > 1 {
            textarea name=(name) rows=(lines.len().min(8)) spellcheck="false" autofocus { (lines.join("\n")) }
        } @else {
            input name=(name) value=[lines.first()] placeholder="set Grog resist=slashing" autocomplete="off"
                autocapitalize="off" spellcheck="false" autofocus;
        }
    } }
}

fn targets(view: &View, logged: &LoggedOrder) -> Markup {
    let (table, were) = (view.table, logged.targets());
    let name = |who| table.get(who).map_or("Someone who has left", |it| &it.name);
    let others = table.creatures.iter().filter(|it| !were.contains(&it.id)).map(|it| (it.id.0, &it.name));
    html! { div.stack #correction-target {
        @if were.len() > 1 {
            div.row { (select("In place of", "from", &choices(were.iter().map(|&who| (who.0, name(who)))), view.param("from"))) }
        }
        (radios("It was really", "to", &choices(others), view.param("to")))
    } }
}

fn difference(proposal: &Proposal) -> Markup {
    html! { @match &proposal.foreseen {
        None => p.dim { "What would differ is shown here." },
        Some(Err(refusal)) => p.refusal { (refusal.message) },
        Some(Ok((lines, question))) => {
            // The first only says which entry is corrected.
            @let (present, then): (Vec<_>, Vec<_>) = lines.iter().skip(1).partition(|it| it.kind == LineKind::Correction);
            @for (title, lines) in [("Then", then), ("Now", present)] { @if !lines.is_empty() {
                h3 { (title) }
                @for line in lines.iter().take(LINES) { (log_line(line)) }
                @if lines.len() > LINES { p.dim { "And " (lines.len() - LINES) " more." } }
            } }
            @if let Some(question) = question {
                p { "It needs a die that was never rolled, " b { (question.dice) } " (" (question.title) "). A card asks for it next." }
            }
        },
    } }
}
