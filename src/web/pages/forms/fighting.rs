//! Starting a fight, changing the order, and using an action.

use maud::{Markup, html};

use super::saves::{self, read_blow, read_targets};
use crate::command::{Blow, Command, Opening, Order};
use crate::creature::{Creature, Weapon};
use crate::dice::CreatureId;
use crate::narrate::{FOLDS_AT, Figure, describe_action, describe_held, is_alike};
use crate::odds::Effort;
use crate::rules::{Aim, Place, Stance, Table, Test, TestKind};
use crate::web::pages::controls::{
    Field, Form, about, checks, choices, creatures, edge, flag, hands, hidden, more, or_else, select, submit, switch,
    weapon,
};
use crate::web::pages::fields::{Fields, IT, Read};
use crate::web::pages::parts::figure;
use crate::web::pages::{View, difficulty, ticks};

pub fn start(view: &View) -> Markup {
    let table = view.table;
    let mut fighters: Vec<_> = table.living().collect();
    fighters.sort_by_key(|creature| !creature.in_party());
    // A mob shares the total of its first.
    let (mut leaders, mut followers) = (Vec::new(), Vec::new());
    for run in fighters.chunk_by(|one, other| is_alike(one, other)) {
        let (listed, folded) = run.split_at(if run.len() >= FOLDS_AT { 1 } else { run.len() });
        leaders.extend_from_slice(listed);
        followers.extend_from_slice(folded);
    }
    html! {
        form.stack data-form=(Form::Fight) {
            p { (difficulty::line(table, &Effort::unasked())) }
            p.dim { "Type the totals that were rolled at the table. Those left empty are rolled, or asked for." }
            (initiatives(table, &leaders))
            div.row { (switch("Monsters of one kind share a roll", "grouped", true)) }
            @if !followers.is_empty() {
                (more(&format!("Totals for the {} others in a mob", followers.len()), initiatives(table, &followers)))
            }
            (more(
                "Someone is surprised",
                checks("Surprised", "surprised", &creatures(fighters.iter().copied()), &[""]),
            ))
            (submit("Start the fight"))
        }
    }
}

fn initiatives(table: &Table, fighters: &[&Creature]) -> Markup {
    html! {
        table.roll-call {
            thead { tr { th scope="col" { "Name" } th scope="col" { "Bonus" } th scope="col" { "Initiative" } } }
            tbody { @for creature in fighters { tr {
                th scope="row" { (creature.name) }
                td { (figure(&Figure::of_test(table.stats_of(creature), &Test::new(TestKind::Initiative)))) }
                td { (Field::number(format!("{}’s initiative", creature.name), format!("total{}", creature.id.0)).in_cell()) }
            } } }
        }
    }
}

pub fn read_start(fields: Fields) -> Read<Command> {
    let mut totals = Vec::new();
    for who in fields.table.living().map(|creature| creature.id) {
        totals.extend(fields.get(&format!("total{}", who.0), |it| it.bonus(IT))?.map(|total| (who, total)));
    }
    Ok(Command::Fight(Opening { totals, surprised: fields.creatures("surprised")?, grouped: fields.has("grouped") }))
}

pub fn reorder(view: &View, creature: &Creature) -> Markup {
    let others = creatures(view.table.order().map(|(_, other)| other).filter(|other| other.id != creature.id));
    let seat = view.table.order().find(|(seat, _)| seat.who == creature.id);
    html! {
        form.row data-form=(Form::Initiative) {
            (about(creature))
            (Field::number("Initiative", "total").example(seat.map_or(0, |(seat, _)| seat.initiative)).required())
            button.primary { "Set" }
        }
        form.row data-form=(Form::Reorder) {
            (about(creature))
            (select("Or put it", "side", &choices([("after", "After"), ("before", "Before")]), "after"))
            (select("Whom", "other", &others, ""))
            button { "Move" }
        }
        p.dim { "Nobody gains or loses a turn by it." }
    }
}

pub fn read_total(fields: Fields) -> Read<Command> {
    let place = Place::Total(fields.need("total", |it| it.bonus(IT))?);
    Ok(Command::Initiative { who: vec![fields.subject()?.id], place })
}

pub fn read_reorder(fields: Fields) -> Read<Command> {
    let other = fields.creature("other")?.id;
    let place = if fields.holds("side", "before") { Place::Before(other) } else { Place::After(other) };
    Ok(Command::Initiative { who: vec![fields.subject()?.id], place })
}

pub fn act(view: &View, actor: &Creature) -> Markup {
    let (sheet, mut routines) = (&actor.sheet, actor.sheet.routines());
    let number = view.param("routine").parse().unwrap_or(0);
    if number >= routines.len() {
        return html! { p { (actor.name) " has no such action." } };
    }
    let (name, routine) = routines.swap_remove(number);
    let actions = || routine.iter().map(|&(place, _)| &sheet.actions[place]);
    let attacks = actions().any(|action| action.to_hit.is_some());
    let save = actions().find_map(|action| action.save.as_ref()).filter(|_| !attacks);
    let (aimed, stats) = (view.creature("who").filter(|it| it.id != actor.id), view.table.stats_of(actor));
    html! {
        form.stack data-form=(Form::Use) {
            (about(actor)) (hidden("routine", &name))
            @for action in actions() { p {
                b { (action.name) ". " }
                span.dim { @if action.text.is_empty() { (describe_action(action, None)) } @else { (action.text) } }
            } }
            @for held in stats.held(|_| true).filter(|it| stats.is_part_of_action(it)) {
                @if routine.iter().any(|it| Some(it.0) == stats.action_behind(held.of)) {
                    p.dim { small { (describe_held(&view.table.pack, &held)) } }
                }
            }
            @if let Some(save) = save {
                (saves::targets(view.table, save.ability, aimed))
            } @else {
                (checks("On whom", "who", &creatures(view.table.living()), aimed.map(|it| it.id.0).as_slice()))
            }
            @if attacks { (edge()) (attack_ticks(view, actor)) }
            (more("Special cases", html! {
                div.row {
                    (Field::number("Times", "times").example(1)) (Field::number("Extra to hit", "bonus"))
                    (Field::number("Less damage", "reduce")) (hands(None))
                    (select(
                        "From",
                        "reach",
                        &or_else("Its usual reach", choices([("melee", "Within 5 feet"), ("ranged", "Further")])),
                        "",
                    ))
                }
                div.row { (flag("A hit is a crit", "crit")) (flag("Half damage", "half")) (weapon(Weapon::default())) }
                div.row { (unseen_things(view, actor, attacks)) }
            }))
            (submit(&format!("Use {name}")))
        }
    }
}

pub fn read_act(fields: Fields) -> Read<Order> {
    let (who, routine) = (fields.subject()?.id, fields.need("routine", |it| Ok(it.text.clone()))?);
    let ((targets, mut dice), times) = (read_targets(fields)?, fields.get("times", |it| it.count(IT))?.unwrap_or(1));
    dice.extend(ticks::read_choices(fields)?);
    Ok(Order { commands: vec![Command::Attack { who, targets, routine, times, aim: read_aim(fields, who)? }], dice })
}

/// What the attacker's own features ask, and its choices.
pub fn attack_ticks(view: &View, actor: &Creature) -> Markup {
    let stats = view.table.stats_of(actor);
    html! { div.row.ticks {
        (ticks::circumstances(view, actor, stats.circumstances(Stance::Attacks).iter()))
        (ticks::choices(stats, &[Stance::Attacks]))
    } }
}

/// What else anyone at the table might ask.
pub fn unseen_things(view: &View, actor: &Creature, attacks: bool) -> Markup {
    let (table, stance) = (view.table, if attacks { Stance::IsAttacked } else { Stance::Saves });
    let own = if attacks { table.stats_of(actor).circumstances(Stance::Attacks) } else { Default::default() };
    let others =
        table.living().filter(|it| it.id != actor.id).flat_map(|it| table.stats_of(it).circumstances(stance).iter());
    ticks::circumstances(
        view,
        actor,
        others.chain(table.stats_of(actor).circumstances(Stance::Casts).iter()).filter(|&it| !own.has(it)),
    )
}

pub fn read_aim(fields: Fields, who: CreatureId) -> Read<Aim> {
    let ((advantage, disadvantage), Blow { crit, halve, weapon, reduce, .. }) = (fields.edge(), read_blow(fields)?);
    let (hands, bonus) = (fields.word("hands")?, fields.get("bonus", |it| it.bonus(IT))?.unwrap_or(0));
    let ranged = fields.has("reach").then(|| fields.holds("reach", "ranged"));
    let told = ticks::read_told(fields, who)?;
    Ok(Aim { advantage, disadvantage, ranged, hands, bonus, crit, weapon, reduce, halve, told })
}
