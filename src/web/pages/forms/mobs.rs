//! Attacks that are shared out: a mob's among its targets, and those of one multiattack.

use itertools::Itertools;
use maud::{Markup, html};

use super::fighting::{attack_ticks, read_aim};
use crate::command::{Command, Mob, Order};
use crate::creature::Creature;
use crate::narrate::is_alike;
use crate::rules::{Table, Target};
use crate::web::pages::View;
use crate::web::pages::controls::{
    Choices, Form, checks, choices, creatures, edge, hidden, more, radios, select, submit, switch,
};
use crate::web::pages::fields::{Fields, Read, fault};
use crate::web::pages::ticks::read_choices;
use crate::web::pages::turns::in_a_row;

/// The other side comes first.
fn targets(table: &Table, actor: &Creature) -> Choices {
    let others = table.living().filter(|it| it.id != actor.id && !is_alike(actor, it));
    let fellows = table.living().filter(|it| it.id != actor.id && is_alike(actor, it));
    creatures(others.sorted_by_key(|it| it.in_party() == actor.in_party()).chain(fellows))
}

pub fn share(view: &View, actor: &Creature) -> Markup {
    let table = view.table;
    let in_turn = Some(in_a_row(table)).filter(|row| row.iter().any(|it| it.id == actor.id));
    let mob = in_turn.clone().unwrap_or_else(|| table.living().filter(|it| is_alike(actor, it)).collect());
    let routines = choices(actor.sheet.routines().into_iter().map(|(name, _)| (name.clone(), name)));
    let Some((first, _)) = routines.first().filter(|_| !mob.is_empty()) else {
        return html! { p { (actor.name) " has no attack to make with others." } };
    };
    let aimed = view.creature("who").filter(|it| !is_alike(actor, it)).map(|it| it.id.0);
    let all = mob.iter().map(|it| it.id.0).collect_vec();
    html! {
        form.stack data-form=(Form::Mob) {
            (radios("With", "routine", &routines, first))
            (checks("On whom, in turn", "who", &creatures(table.living().filter(|it| !is_alike(actor, it))), aimed.as_slice()))
            (edge()) (attack_ticks(view, actor))
            @if in_turn.is_some() { div.row { (switch("Each takes its turn, which then ends", "turns", true)) } }
            (more(&format!("Only some of the {}", mob.len()), checks("Who attacks", "by", &creatures(mob), &all)))
            (submit("Attack"))
        }
    }
}

pub fn split(view: &View, actor: &Creature) -> Markup {
    let (sheet, targets) = (&actor.sheet, targets(view.table, actor));
    let routines = sheet.multiattacks().collect_vec();
    let Some((name, routine)) = routines.iter().find(|it| it.0 == view.param("routine")).or(routines.first()) else {
        return html! { p { (actor.name) " has no multiattack." } };
    };
    let aimed = view.creature("who").map_or(0, |it| it.id.0);
    html! {
        form.stack data-form=(Form::Split) {
            (hidden("by", actor.id.0))
            @if routines.len() > 1 {
                div data-query { (radios("With", "routine", &choices(routines.iter().map(|it| (&it.0, &it.0))), name)) }
            } @else {
                (hidden("routine", name))
            }
            div.row { @for (number, (_, action)) in (1..).zip(sheet.strikes(routine)) {
                (select(&format!("{number}. {}", action.name), "target", &targets, aimed))
            } }
            (edge()) (attack_ticks(view, actor))
            (submit("Attack"))
        }
    }
}

fn read(fields: Fields, targets: Vec<Target>, split: bool) -> Read<Order> {
    let who = fields.creatures("by")?;
    if who.is_empty() {
        return Err(fault("by", "Tick at least one."));
    }
    let (routine, turns) = (Some(fields.need("routine", |it| Ok(it.text.clone()))?), fields.has("turns"));
    let aim = read_aim(fields, who[0])?;
    let mob = Mob { split: split || (who.len() == 1 && !turns), who, targets, routine, times: 1, aim, turns };
    Ok(Order { commands: vec![Command::Mob(mob)], dice: read_choices(fields)? })
}

pub fn read_share(fields: Fields) -> Read<Order> {
    read(fields, fields.who()?.into_iter().map(Target::new).collect(), false)
}

pub fn read_split(fields: Fields) -> Read<Order> {
    let targets = fields.in_order("target")?;
    if targets.is_empty() {
        return Err(fault("target", "Choose a target."));
    }
    read(fields, targets.into_iter().map(Target::new).collect(), true)
}
