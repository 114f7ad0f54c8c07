//! A short rest with everyone's Hit Dice on one form, and a long rest with its surgeries.

use itertools::Itertools;
use maud::{Markup, html};

use super::{minutes, party, surgery};
use crate::creature::Creature;
use crate::rules::Table;
use crate::web::pages::controls::{Field, check, checks, creatures, named, opener};
use crate::web::pages::parts::hit_points;

const NOBODY: &str = "Tick those who rest.";

pub fn short(table: &Table) -> Markup {
    let recovery = table.pack.recovery;
    let field = |creature: &Creature| format!("dice{}", creature.id.0);
    let spending = party(table).map(|it| format!("{}={{{}}}", named(&it.name), field(it))).join(" ");
    html! {
        section #short-rest .card aria-labelledby="short-rest-title" {
            h2 #short-rest-title { "Short rest" }
            p.dim {
                "It takes " (minutes(recovery.short_rest_takes)) ", and counts as a quick fix that lasts "
                (minutes(recovery.short_rest_fix_lasts)) "."
            }
            form.stack data-command={ "rest short {who:quoted!} " (spending) } data-empty=(NOBODY) {
                table {
                    thead { tr { @for title in ["Rests", "Hit points", "Hit Dice", "Spend"] { th scope="col" { (title) } } } }
                    tbody { @for creature in party(table) {
                        @let left = creature.hit_dice_left();
                        @let left = left.iter().filter(|dice| dice.count > 0).map(|it| format!("{}d{}", it.count, it.sides)).join(" + ");
                        tr id={ "resting-" (creature.id.0) } {
                            th scope="row" { (check(&*creature.name, "who", &creature.name, true)) }
                            td { (hit_points(table.stats_of(creature))) }
                            td.small {
                                @if creature.sheet.hit_dice.is_empty() {
                                    (opener(html! { "Give Hit Dice…" span.unseen { " " (creature.name) } }, "hit-dice", creature))
                                } @else if left.is_empty() { span.dim { "all spent" } } @else { (left) }
                            }
                            td { @if !left.is_empty() {
                                (Field::number(format!("Hit Dice that {} spends", creature.name), field(creature)).example(0).in_cell())
                            } }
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
    let everyone = party(table).map(|creature| &creature.name).collect_vec();
    html! {
        section #long-rest .card aria-labelledby="long-rest-title" {
            h2 #long-rest-title { "Long rest" }
            p.dim {
                "It takes " (minutes(recovery.long_rest_takes)) ", restores hit points, and counts as a quick fix that lasts "
                (minutes(recovery.long_rest_fix_lasts)) "."
            }
            (surgery::plan(table))
            form #sleep .stack data-command="rest long {who:quoted!}" data-empty=(NOBODY) {
                (checks("Who rests", "who", &creatures(party(table)), &everyone, None))
                div.row { button.primary { @if table.scene.plans.is_empty() { "Take a long rest" } @else { "Operate and rest" } } }
            }
        }
    }
}
