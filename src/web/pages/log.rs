//! The log, newest first, with second thoughts about the last command.

use itertools::Itertools;
use maud::{Markup, html};

use super::View;
use super::controls::{button, sends};
use super::parts::log_line;
use crate::command::Request;
use crate::dice::Label;
use crate::narrate::LineKind;
use crate::syntax::spec_of;
use crate::tracker::Entry;
use crate::word::quoted;

/// Lines of one command that are shown. A long wait or a large fight can write thousands.
const LINES: usize = 60;

pub fn region(view: &View) -> Markup {
    html! {
        section #log aria-labelledby="log-title" tabindex="0" {
            h2 #log-title .unseen { "Log" }
            @for (age, entry) in view.log.iter().rev().enumerate() {
                div.entry id={ "entry-" (entry.id) } title=(entry.line) {
                    @if entry.events.is_empty() { p.line.dim { (entry.line) } }
                    @if entry.events.len() > LINES {
                        p.line.dim { (entry.events.len() - LINES) " earlier lines are in the full log." }
                    }
                    @for line in &entry.events[entry.events.len().saturating_sub(LINES)..] { (log_line(line)) }
                    @if age == 0 { (second_thoughts(view, entry)) }
                }
            }
            @if view.log.is_empty() { p.dim { "Each result appears here, with the reason for it." } }
            @else { button.link type="button" data-request=(sends(Request::Log { count: 500 })) { "Read the full log" } }
        }
    }
}

/// Ways to do the last command again with the same dice.
fn second_thoughts(view: &View, entry: &Entry) -> Markup {
    let Some(spec) = spec_of(&entry.line) else { return html! {} };
    let hurt = entry.events.iter().any(|line| line.kind == LineKind::Damage);
    let saves = entry.dice.iter().filter(|die| die.label == Label::Save).map(|die| die.who).unique();
    let struck = hurt && (spec.name() == "hit" || entry.dice.iter().any(|die| die.label == Label::Attack));
    let offered = |flag| struck && spec.flags.contains(&flag) && !entry.line.split(' ').any(|word| word == flag);
    let failed = |name: &str| {
        entry.events.iter().any(|line| {
            line.kind == LineKind::Roll && line.creature.as_deref() == Some(name) && line.text.contains("fail")
        })
    };
    let failures =
        saves.filter_map(|who| view.table.get(who)).filter(|it| spec.all_keys().contains(&"pass") && failed(&it.name));
    html! {
        div.row.small {
            @if offered("crit") { (button("Make it a crit", Request::Amend { words: "crit".into() })) }
            @if offered("half") { (button("Halve it", Request::Amend { words: "half".into() })) }
            @for creature in failures {
                @let left = view.table.stats_of(creature).legendary_resistance_left();
                (button(
                    html! { (creature.name) " succeeds instead" @if left > 0 { " (" (left) " left)" } },
                    Request::Amend { words: format!("pass={}", quoted(&creature.name)) },
                ))
            }
        }
    }
}
