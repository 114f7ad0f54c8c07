//! The boxes beside an attack or a spell: what the program cannot see, and choices that would not be asked.

use itertools::Itertools;
use maud::{Markup, html};

use super::View;
use super::controls::{check, encode};
use super::fields::{Fields, Read, outdated};
use crate::creature::Creature;
use crate::dice::{Choice, CreatureId, Given, GivenFace, Label};
use crate::feature::{Circumstance, Told};
use crate::rules::{Stance, Stats};
use crate::word::{Id, capital, slug};

/// Creatures of one kind share what is said of them.
fn field(creature: &Creature) -> String {
    format!("told-{}", slug(&creature.sheet.name))
}

pub fn label(circumstance: Circumstance) -> String {
    capital(&circumstance.to_string().replace('-', " "))
}

fn meaning(circumstance: Circumstance) -> Option<&'static str> {
    Some(match circumstance {
        Circumstance::AllyNear => "An ally of the attacker is within 5 feet of the target",
        Circumstance::Charged => "It ran, leapt or dived far enough, straight at the target",
        Circumstance::Unseen => "The target cannot see the attacker, or what it saves against",
        Circumstance::Opportunity => "It is an opportunity attack",
        _ => return None,
    })
}

/// What the page's query remembers of this creature.
pub fn remembered(view: &View, creature: &Creature) -> Told {
    view.param(&field(creature)).split(',').filter_map(|it| it.parse().ok()).collect()
}

/// Inside an element with `data-query`, the page remembers them.
pub fn circumstances(view: &View, actor: &Creature, asked: impl Iterator<Item = Circumstance>) -> Markup {
    let (asked, told) = (asked.collect::<Told>(), remembered(view, actor));
    html! { @for it in asked.iter() {
        label.pill title=[meaning(it)] {
            input type="checkbox" name=(field(actor)) value=(it) checked[told.has(it)];
            (label(it))
        }
    } }
}

pub fn read_told(fields: Fields, actor: CreatureId) -> Read<Told> {
    fields.told(&field(fields.table.get(actor).ok_or_else(outdated)?))
}

/// `Yes`, `Level 2` or `Radiant`.
pub fn answer_label(answer: Id) -> String {
    if answer.as_str().parse::<u8>().is_ok() { format!("Level {answer}") } else { capital(&answer.spoken()) }
}

pub fn choices(stats: Stats, stances: &[Stance]) -> Markup {
    let all = stances.iter().flat_map(|&it| stats.choices_ahead(it)).unique_by(|it| it.0.id());
    html! { @for (held, answers) in all {
        @let value = |answer: Id| encode(&(held.bearer, held.id(), answer));
        @if answers == [Choice::yes()] {
            (check(held.name().as_str(), "choice", &value(answers[0]), false))
        } @else {
            span.answers role="group" aria-label=(held.name()) {
                span { (held.name()) }
                @for answer in answers { (check(answer_label(answer), "choice", &value(answer), false)) }
            }
        }
    } }
}

/// Each tick answers one chance. One that gets no chance, as on a miss, is dropped.
pub fn read_choices(fields: Fields) -> Read<Vec<Given>> {
    fields.all("choice", |it| {
        let (who, of, answer) = serde_json::from_str(&it.text).map_err(|_| outdated())?;
        Ok(Given { label: Label::Choice, who: Some(who), face: GivenFace::IfAble { of, answer }, span: None })
    })
}
