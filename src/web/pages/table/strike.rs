//! The box for damage and healing, which a click on a row or its letter leads to.

use itertools::Itertools;
use maud::{Markup, html};

use crate::command::{Blow, Command};
use crate::creature::{Creature, Weapon};
use crate::dice::Damage;
use crate::rules::Table;
use crate::syntax::Item;
use crate::web::pages::controls::{Form, flag, hidden};
use crate::web::pages::fields::{Fields, Read, fault};
use crate::web::pages::pad::{DICE, PLUS, pad};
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
        form #strike data-form=(Form::Strike) {
            (hidden("who", creature.id.0))
            div.row {
                input #amount name="amount" placeholder="Amount, as 14s or 2d6f" data-touch-placeholder="Amount"
                    autocomplete="off" autocapitalize="off" spellcheck="false"
                    aria-label={ "Damage or healing for " (creature.name) } data-passes-keys;
                button { "Hit" }
                button #heal data-form=(Form::Heal) { "Heal" }
            }
            (pad(&[DICE, PLUS]))
            div.kinds {
                p #foreseen {}
                div.row.small {
                    (flag("Crit", "crit"))
                    span.for-touch { (flag("Half", "half")) (flag("Magic", "magical")) (flag("Silver", "silvered")) }
                    @for (kind, letter) in kinds {
                        button name="type" value=(kind) {
                            (capital(&kind.spoken())) @if let Some(letter) = letter { " " kbd { (letter) } }
                        }
                    }
                }
                p.for-touch { small { "For two types in one blow, tap + before the first type." } }
                p.for-keys { small { kbd { "Enter" } " hits · " kbd { "!" } " makes it a crit · " kbd { "h" } " heals" } }
            }
        }
    }
}

/// `14s+2d6f!` is 14 slashing and 2d6 fire, as a crit. Words such as `half` and `silvered` may follow.
pub fn read_hit(fields: Fields) -> Read<Command> {
    let typed = fields.need("amount", |it| Ok(it.text.to_lowercase().replace('!', " crit ")))?;
    let flags = ["crit", "half", "spell", "magical", "silvered", "adamantine"];
    let [crit, halve, spell, magical, silvered, adamantine] =
        flags.map(|flag| fields.has(flag) || typed.split_whitespace().contains(&flag));
    let amount = typed.split_whitespace().filter(|word| !flags.contains(word)).join(" ");
    let damage = spelled_out(&amount, fields.table).map_err(|refusal| fault("amount", refusal.message))?;
    let weapon = Weapon { spell, magical, silvered, adamantine };
    let blow = Blow { crit, halve, weapon, ..Blow::default() };
    Ok(Command::Hit { who: fields.who()?, damage: fields.with_type(damage, "amount", "type")?, blow })
}

/// A type is its letter, or any start of its name that no other has, such as `ps`.
fn spelled_out(amount: &str, table: &Table) -> Read<Damage> {
    let mut damage: Damage = amount.parse()?;
    for kind in damage.parts.iter_mut().filter_map(|part| part.kind.as_mut()) {
        *kind = match letters(table).find(|(_, letter)| kind.as_str().chars().eq(*letter)) {
            Some((meant, _)) => meant,
            None => Item::of(kind.as_str()).id("damage type", table.pack.damage_types.keys())?,
        };
    }
    if damage.is_empty() { Err(fault("amount", "Type an amount first.")) } else { Ok(damage) }
}
