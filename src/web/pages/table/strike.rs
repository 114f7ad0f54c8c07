//! The box for damage and healing, which a click on a row or its letter leads to.

use itertools::Itertools;
use maud::{Markup, html};

use crate::creature::Creature;
use crate::rules::Table;
use crate::web::pages::controls::flag;
use crate::word::{Id, capital};

/// The letter that stands for a type: its first, unless an earlier type has it. `d` is for dice and `h` heals.
fn letters(table: &Table) -> impl Iterator<Item = (Id, Option<char>)> {
    table.pack.damage_types.keys().scan(vec!['d', 'h'], |taken, &kind| {
        let letter = kind.as_str().chars().next().filter(|it| !taken.contains(it) && !kind.as_str().contains('-'));
        taken.extend(letter);
        Some((kind, letter))
    })
}

pub fn form(table: &Table, creature: &Creature) -> Markup {
    let kinds = letters(table).sorted_by_key(|(kind, letter)| (letter.is_none(), kind.as_str().contains('-')));
    html! {
        form #strike data-command="hit {who:quoted} {amount:raw!} {type} {crit}" {
            input type="hidden" name="who" value=(creature.name);
            div.row {
                input #amount name="amount" placeholder="Amount, as 14s or 2d6f" autocomplete="off" autocapitalize="off"
                    spellcheck="false" aria-label={ "Damage or healing for " (creature.name) } data-passes-keys;
                button { "Hit" }
                button #heal data-command="heal {who:quoted} {amount:raw!}" { "Heal" }
            }
            div.kinds {
                p #foreseen {}
                div.row.small {
                    (flag("Crit", "crit"))
                    @for (kind, letter) in kinds {
                        button name="type" value=(kind) data-letter=[letter] {
                            (capital(&kind.spoken())) @if let Some(letter) = letter { " " kbd { (letter) } }
                        }
                    }
                }
                p { small { kbd { "Enter" } " hits · " kbd { "!" } " makes it a crit · " kbd { "h" } " heals" } }
            }
        }
    }
}
