//! What an attack, a save or a fall can do to one creature, and what the encounter can do to the party.

mod answer;
mod asking;
mod chart;
mod grid;

use itertools::Itertools;
use maud::{Markup, html};

use super::{View, layout};
use crate::command::{Command, Order};
use crate::creature::{Action, Creature};
use crate::dice::DiceMode;
use crate::execute::{self, Outcome};
use crate::refusal::Refusal;
use crate::rules::Table;

pub fn whole(view: &View) -> Markup {
    layout::page(view, content(view))
}

pub fn live(view: &View) -> Markup {
    html! { (layout::live(view)) (content(view)) }
}

fn content(view: &View) -> Markup {
    let deployed = deployed(view);
    // An encounter stands in for the monsters at the table, even when it cannot be brought in.
    let added_before = if deployed.is_some() { view.table.scene.added } else { 0 };
    let (table, fault) = match &deployed {
        Some(Ok(table)) => (table, None),
        Some(Err(refusal)) => (view.table, Some(refusal)),
        None => (view.table, None),
    };
    let perils = perils(table, added_before);
    html! {
        div #odds .page {
            @if let Some(asked) = asking::Asked::new(view, table, &perils) {
                div.asking { (asked.form()) (answer::answer(table, asked.question())) }
                (grid::grid(view, table, &perils, &asked, fault))
            } @else {
                section.card {
                    h2 { "Odds" }
                    p { "Nobody is at the table yet. " a href="/" { "Add the party" } ", and see here what can injure them." }
                }
            }
        }
    }
}

/// The table as it would be with the chosen encounter brought in, if one is chosen.
fn deployed(view: &View) -> Option<Result<Table, Refusal>> {
    let encounter = view.table.encounters.iter().find(|it| it.name == view.param("encounter"))?;
    let order = Order {
        commands: vec![Command::Deploy { encounter: encounter.name.clone(), hidden: false }],
        dice: Vec::new(),
    };
    match execute::try_out(view.table, &order, view.bestiary, DiceMode::Auto) {
        Ok(Outcome::Done(done)) => Some(Ok(done.table)),
        Ok(_) => None,
        Err(refusal) => Some(Err(refusal)),
    }
}

/// One creature's action or multiattack that deals damage.
struct Peril<'a> {
    user: &'a Creature,
    /// How many others are just like it.
    others: usize,
    name: String,
    routine: Vec<(usize, u8)>,
    /// Names it in the page's query.
    key: String,
}

/// The monsters' come first. Of those that were there before an encounter was added, only the party's.
fn perils(table: &Table, added_before: u32) -> Vec<Peril<'_>> {
    let mut kinds = Vec::<(&Creature, usize)>::new();
    for creature in
        table.living().filter(|it| it.in_party() || it.id.0 > added_before).sorted_by_key(|it| it.in_party())
    {
        let alike = |it: &Creature| {
            !creature.in_party()
                && (&it.sheet, &it.injuries, &it.conditions)
                    == (&creature.sheet, &creature.injuries, &creature.conditions)
        };
        match kinds.iter_mut().find(|(first, _)| alike(first)) {
            Some((_, others)) => *others += 1,
            None => kinds.push((creature, 0)),
        }
    }
    let mut perils = Vec::new();
    for (user, others) in kinds {
        for (number, (name, routine)) in user.sheet.routines().into_iter().enumerate() {
            if routine.iter().any(|&(place, _)| deals_damage(&user.sheet.actions[place])) {
                perils.push(Peril { user, others, name, routine, key: format!("{}.{number}", user.id.0) });
            }
        }
    }
    perils
}

fn deals_damage(action: &Action) -> bool {
    !action.damage.is_empty() || action.save.as_ref().is_some_and(|save| !save.damage.is_empty())
}
