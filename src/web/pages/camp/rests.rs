//! A short rest with everyone's Hit Dice on one form, and a long rest with its surgeries.

use itertools::Itertools;
use maud::{Markup, html};

use super::{minutes, party, surgery};
use crate::command::Command;
use crate::creature::Creature;
use crate::rules::{Rest, Table};
use crate::web::pages::controls::{Field, Form, check, checks, creatures, hidden, opener};
use crate::web::pages::fields::{Fields, IT, Read, fault};
use crate::web::pages::parts::hit_points;

fn field(creature: &Creature) -> String {
    format!("dice{}", creature.id.0)
}

pub fn short(table: &Table) -> Markup {
    let recovery = table.pack.recovery;
    html! {
        section #short-rest .card aria-labelledby="short-rest-title" {
            h2 #short-rest-title { "Short rest" }
            p.dim {
                "It takes " (minutes(recovery.short_rest_takes)) ", and counts as a quick fix that lasts "
                (minutes(recovery.short_rest_fix_lasts)) "."
            }
            form.stack data-form=(Form::Rest) {
                (hidden("rest", Rest::Short))
                table {
                    thead { tr { @for title in ["Rests", "Hit points", "Hit Dice", "Spend"] { th scope="col" { (title) } } } }
                    tbody { @for creature in party(table) {
                        @let left = creature.hit_dice_left();
                        @let left = left.iter().filter(|dice| dice.count > 0).map(|it| format!("{}d{}", it.count, it.sides)).join(" + ");
                        tr id={ "resting-" (creature.id.0) } {
                            th scope="row" { (check(&*creature.name, "who", &creature.id.0.to_string(), true)) }
                            td { (hit_points(table.stats_of(creature))) }
                            @if creature.sheet.hit_dice.is_empty() {
                                td.small colspan="2" {
                                    (opener(html! { "Give Hit Dice…" span.unseen { " " (creature.name) } }, "hit-dice", creature))
                                }
                            } @else if left.is_empty() {
                                td.dim colspan="2" { "all spent" }
                            } @else {
                                td { (left) }
                                td { (Field::number(format!("Hit Dice that {} spends", creature.name), field(creature)).example(0).in_cell()) }
                            }
                        }
                    } }
                }
                div.row { button.primary { "Take a short rest" } }
            }
        }
    }
}

pub fn long(table: &Table) -> Markup {
    let recovery = table.pack.recovery;
    let everyone = party(table).map(|creature| creature.id.0).collect_vec();
    html! {
        section #long-rest .card aria-labelledby="long-rest-title" {
            h2 #long-rest-title { "Long rest" }
            p.dim {
                "It takes " (minutes(recovery.long_rest_takes)) ", restores hit points, and counts as a quick fix that lasts "
                (minutes(recovery.long_rest_fix_lasts)) "."
            }
            (surgery::plan(table))
            form #sleep .stack data-form=(Form::Rest) {
                (hidden("rest", Rest::Long))
                (checks("Who rests", "who", &creatures(party(table)), &everyone))
                div.row { button.primary { @if table.scene.plans.is_empty() { "Take a long rest" } @else { "Operate and rest" } } }
            }
        }
    }
}

pub fn read(fields: Fields) -> Read<Command> {
    let (who, mut hit_dice) = (fields.who()?, Vec::new());
    for creature in party(fields.table) {
        let name = field(creature);
        match fields.get(&name, |it| it.dice_count(IT, 0))? {
            None | Some(0) => {}
            Some(count) if who.contains(&creature.id) => hit_dice.push((creature.id, count)),
            Some(_) => {
                return Err(fault(&name, format!("{} is not resting. Tick the name, or empty this.", creature.name)));
            }
        }
    }
    Ok(Command::Rest { rest: fields.need("rest", |it| it.word("rest"))?, who, hit_dice })
}
