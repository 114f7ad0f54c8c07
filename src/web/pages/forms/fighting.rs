//! Starting a fight, changing the order, and using an action.

use maud::{Markup, html};

use super::{WEAPON, edge, hands, saves, submit, weapon};
use crate::creature::{Creature, Weapon};
use crate::narrate::{Figure, describe_action};
use crate::rules::{Test, TestKind};
use crate::web::pages::View;
use crate::web::pages::controls::{Field, check, checks, choices, creatures, flag, more, named, or_else, select};
use crate::web::pages::parts::figure;

pub fn start(view: &View) -> Markup {
    let table = view.table;
    let mut fighters: Vec<_> = table.living().collect();
    fighters.sort_by_key(|creature| !creature.in_party());
    let totals: String = fighters.iter().map(|it| format!(" {}={{total{}}}", named(&it.name), it.id.0)).collect();
    html! {
        form.stack data-command={ "fight" (totals) " {grouped} surprised={surprised:quoted}" } {
            p.dim { "Type the totals that were rolled at the table. Those left empty are rolled, or asked for." }
            table.roll-call {
                thead { tr { th scope="col" { "Name" } th scope="col" { "Bonus" } th scope="col" { "Initiative" } } }
                tbody { @for creature in &fighters { tr {
                    th scope="row" { (creature.name) }
                    td { (figure(&Figure::of_test(table.stats_of(creature), &Test::new(TestKind::Initiative)))) }
                    td {
                        (Field::number(format!("{}’s initiative", creature.name), format!("total{}", creature.id.0))
                            .in_cell())
                    }
                } } }
            }
            div.row { (check("Monsters of one kind share a roll", "grouped", "grouped", true)) }
            (more(
                "Someone is surprised",
                checks("Surprised", "surprised", &creatures(fighters.iter().copied()), &[""], None),
            ))
            (submit("Start the fight"))
        }
    }
}

pub fn reorder(view: &View, creature: &Creature) -> Markup {
    let name = named(&creature.name);
    let others = creatures(view.table.order().map(|(_, other)| other).filter(|other| other.id != creature.id));
    let seat = view.table.order().find(|(seat, _)| seat.who == creature.id);
    html! {
        form.row data-command={ "initiative " (name) " {total}" } {
            (Field::number("Initiative", "total").example(seat.map_or(0, |(seat, _)| seat.initiative)).required())
            button.primary { "Set" }
        }
        form.row data-command={ "initiative " (name) " {side}={other:quoted}" } {
            (select("Or put it", "side", &choices([("after", "After"), ("before", "Before")]), "after"))
            (select("Whom", "other", &others, ""))
            button { "Move" }
        }
        p.dim { "Nobody gains or loses a turn by it." }
    }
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
    let aimed = view.creature("who").filter(|it| it.id != actor.id);
    let line = format!(
        "attack {} {{who:quoted!}} {} x{{times}} {{edge}} {{reach}} {{crit}} {{half}} {WEAPON} \
        hands={{hands}} bonus={{bonus}} reduce={{reduce}} {}",
        named(&actor.name),
        named(&name),
        if save.is_some() { saves::per_target(view.table) } else { String::new() },
    );
    html! {
        form.stack data-command=(line) data-empty="Tick at least one target." {
            @for action in actions() { p {
                b { (action.name) ". " }
                span.dim { @if action.text.is_empty() { (describe_action(action, None)) } @else { (action.text) } }
            } }
            @if let Some(save) = save {
                (saves::targets(view.table, save.ability, aimed))
            } @else {
                (checks("On whom", "who", &creatures(view.table.living()), &[aimed.map_or("", |it| &it.name)], None))
            }
            @if attacks { (edge()) }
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
            }))
            (submit(&format!("Use {name}")))
        }
    }
}
