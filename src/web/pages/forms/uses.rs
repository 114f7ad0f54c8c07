//! Correcting what is left of a creature's uses, slots and reaction.

use maud::{Markup, html};

use crate::command::{Command, Key};
use crate::creature::Creature;
use crate::refusal::refuse;
use crate::rules::REACTION;
use crate::web::pages::View;
use crate::web::pages::controls::{Field, Form, about, choices, radios, submit, switch};
use crate::web::pages::fields::{Fields, IT, Read};
use crate::web::pages::usable::{pools, slots};
use crate::word::Id;

fn counter(label: &str, name: &str, left: u32, most: u32) -> Markup {
    html! { @if most <= 6 {
        (radios(label, name, &choices((0..=most).map(|it| (it, it))), left))
    } @else {
        div.row { (Field::amount(format!("{label}, of {most}"), name).value(left).required()) }
    } }
}

pub fn dialog(view: &View, creature: &Creature) -> Markup {
    let stats = view.table.stats_of(creature);
    html! {
        form.stack data-form=(Form::Uses) {
            (about(creature))
            div.counters {
                @for pool in pools(stats) { (counter(&pool.name, &format!("left-{}", pool.id), pool.left, pool.most)) }
                @for (level, left, most) in slots(stats) { (counter(&format!("Slots of level {level}"), &format!("slots-{level}"), left, most)) }
            }
            @if view.table.current().is_some() { div.row { (switch("The reaction is spent", "reacted", creature.turn.reacted)) } }
            (submit("That is what is left"))
        }
    }
}

pub fn read(fields: Fields) -> Read<Command> {
    let creature = fields.subject()?;
    let stats = fields.table.stats_of(creature);
    let changed = |name: &str, most: u32| match fields.posted.changed.contains(name) {
        true => fields.need(name, |it| it.number(IT, 0..=most as i32)).map(|left| Some(left.unsigned_abs())),
        false => Ok(None),
    };
    let (mut uses, mut slots, mut is_of_slots) = (Vec::new(), Vec::new(), false);
    for pool in pools(stats) {
        uses.extend(changed(&format!("left-{}", pool.id), pool.most)?.map(|left| (pool.id, left)));
    }
    if fields.posted.changed.contains("reacted") {
        uses.push((Id::new(REACTION), u32::from(!fields.has("reacted"))));
    }
    for (level, (left, most)) in (1..).zip(stats.slots()) {
        let typed = changed(&format!("slots-{level}"), most)?;
        is_of_slots |= typed.is_some();
        slots.push(typed.unwrap_or(left) as u8);
    }
    let keys = [(!uses.is_empty()).then_some(Key::UsesLeft(uses)), is_of_slots.then_some(Key::SlotsLeft(slots))];
    let keys: Vec<_> = keys.into_iter().flatten().collect();
    if keys.is_empty() {
        refuse!("Nothing was changed.");
    }
    Ok(Command::Set { who: vec![creature.id], keys })
}
