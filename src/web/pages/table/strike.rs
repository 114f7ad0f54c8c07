//! The box for damage and healing, which a click on a row or its letter leads to.

use itertools::Itertools;
use maud::{Markup, html};

use crate::command::{Blow, Command};
use crate::creature::{Creature, Weapon};
use crate::dice::Damage;
use crate::rules::{Stance, Table};
use crate::syntax::Item;
use crate::web::pages::controls::{Form, check, creatures, flag, hidden, or_else, select};
use crate::web::pages::fields::{Fields, Read, fault};
use crate::web::pages::pad::{DICE, PLUS, pad};
use crate::web::pages::{View, ticks};
use crate::word::{Id, capital};

/// The letter that stands for a type: its first, unless an earlier type has it. `d` is for dice and `h` heals.
fn letters(table: &Table) -> impl Iterator<Item = (Id, Option<char>)> {
    table.pack.damage_types.keys().scan(vec!['d', 'h'], |taken, &kind| {
        let letter = kind.as_str().chars().next().filter(|it| !taken.contains(it) && !kind.as_str().contains('-'));
        taken.extend(letter);
        Some((kind, letter))
    })
}

/// Who hits and how, where a feature asks. It is the one whose turn it is, if that is a foe.
fn attacker(table: &Table, target: &Creature) -> Markup {
    let stats = table.stats_of(target);
    let foe =
        table.current().and_then(|it| table.get(it)).filter(|it| it.in_party() != target.in_party() && it.is_alive());
    let others = or_else("Nobody", creatures(table.living().filter(|it| it.id != target.id)));
    html! { div.row.small id={ "attacker-" (target.id.0) "-" (foe.map_or(0, |it| it.id.0)) } {
        @if stats.minds_its_attacker() || foe.is_some_and(|it| table.stats_of(it).minds_its_victim()) {
            (select("By", "by", &others, foe.map(|it| it.id.0.to_string()).unwrap_or_default()))
        }
        @if stats.minds_its_attacker() { (flag("Ranged", "ranged")) }
        @for it in stats.circumstances(Stance::IsHit).iter() { (check(ticks::label(it), "told", it.into(), false)) }
    } }
}

pub fn form(view: &View, creature: &Creature) -> Markup {
    let table = view.table;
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
                (attacker(table, creature))
                p.for-touch { small { "For two types in one blow, tap + before the first type." } }
                p.for-keys { small { kbd { "Enter" } " hits · " kbd { "!" } " makes it a crit · " kbd { "h" } " heals" } }
            }
        }
    }
}

/// `14s+2d6f!` is 14 slashing and 2d6 fire, as a crit. Words such as `half` and `silvered` may follow.
pub fn read_hit(fields: Fields) -> Read<Command> {
    let typed = fields.need("amount", |it| Ok(it.text.to_lowercase().replace('!', " crit ")))?;
    let flags = ["crit", "half", "spell", "magical", "silvered", "adamantine", "ranged"];
    let [crit, halve, spell, magical, silvered, adamantine, ranged] =
        flags.map(|flag| fields.has(flag) || typed.split_whitespace().contains(&flag));
    let amount = typed.split_whitespace().filter(|word| !flags.contains(word)).join(" ");
    let damage = spelled_out(&amount, fields.table).map_err(|refusal| fault("amount", refusal.message))?;
    let weapon = Weapon { spell, magical, silvered, adamantine };
    let blow = Blow {
        crit,
        halve,
        weapon,
        ranged,
        by: fields.maybe_creature("by")?,
        told: fields.told("told")?,
        ..Blow::default()
    };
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
