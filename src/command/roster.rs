//! `add`, `set`, `remove` and the other commands about who is at the table.

use std::sync::Arc;

use itertools::Itertools;

use super::args::Extras;
use super::tokens::Item;
use super::{Order, keys};
use crate::creature::{Sheet, clean_name};
use crate::dice::{CreatureId, Played};
use crate::limits;
use crate::narrate::{Line, LineKind, Summary, heading, hit_points};
use crate::refusal::{Refusal, refuse};
use crate::rules::{DeathSave, Place};
use crate::word::{Id, Miss, counted, fold, listed};

pub fn add(order: &mut Order) -> Played {
    let first = order.args.item("a name")?;
    let count =
        order.args.anywhere(Item::times).map(|it| it.number("The number", 1..=limits::CREATURES as i32)).transpose()?;
    let flags = order.args.spec.flags;
    let more = order.args.phrase(|item| first.quoted || flags.contains(&&fold(&item.text)[..]));
    let (name, extras) = (more.map_or(first.clone(), |more| first.joined(&more)), order.args.finish()?);
    let (sheet, known) = sheet_for(order, &name, &extras)?;
    let table = &mut *order.play.table;
    let added = match count {
        None | Some(1) if !known || extras.word("name").is_some() => {
            vec![table.add(sheet).map_err(|why| why.at(name.span))?]
        }
        count => table.add_numbered(&sheet, count.unwrap_or(1) as usize)?,
    };
    let group = extras.has("group").then(|| Id::new(&format!("{} group", table[added[0]].name)));
    for &who in &added {
        let creature = &mut order.play.table[who];
        (creature.hidden, creature.ally, creature.group) = (extras.has("hidden"), extras.has("ally"), group);
        correct_state(order, who, &extras)?;
        order.play.settle_correction(who, false)?;
    }
    announce(order, &added);
    let total = extras.get("init", |item| item.bonus("Initiative"))?;
    if total.is_some() && order.play.table.scene.fight.is_none() {
        refuse!(
            "init= is for joining a fight, and there is none. Give totals with fight, or the bonus with initiative=."
        );
    }
    added.into_iter().try_for_each(|who| order.play.join(who, total))
}

/// The sheet with its keys applied, and whether it came from the bestiary.
fn sheet_for(order: &Order, name: &Item, extras: &Extras) -> Result<(Arc<Sheet>, bool), Refusal> {
    let known = extras.word("level").or(extras.word("cr")).is_none();
    let mut sheet = match known {
        false => Sheet { name: clean_name(&name.text).map_err(|why| why.at(name.span.clone()))?, ..Sheet::default() },
        true => {
            Arc::unwrap_or_clone(order.bestiary.find(&name.text, order.play.table.options.edition).map_err(|miss| {
                let cure = if matches!(miss, Miss::Unknown(_)) {
                    " For a creature of your own, give level= or cr=."
                } else {
                    ""
                };
                name.refusal(miss.explain(&name.text, "monster") + cure)
            })?)
        }
    };
    if let Some(hp) = extras.word("hp") {
        let (key, word) = extras.word("max-hp").map_or(("hp", hp), |max| ("max-hp", max));
        sheet.max_hp = keys::maximum(key, word.single()?)?;
    }
    sheet.name = extras.get("name", |item| Ok(item.text.clone()))?.unwrap_or(sheet.name);
    Ok((Arc::new(with_keys(order, sheet, extras)?), known))
}

fn with_keys(order: &Order, mut sheet: Sheet, extras: &Extras) -> Result<Sheet, Refusal> {
    if let (Some(_), Some(cr)) = (extras.word("level"), extras.word("cr")) {
        return Err(Refusal::new("Give level= for a character or cr= for a monster, not both.").at(cr.span.clone()));
    }
    for (key, word) in &extras.keys {
        keys::apply(&mut sheet, key, word, order.play.pack)?;
    }
    sheet.checked()
}

/// The keys that belong to the creature rather than its sheet.
fn correct_state(order: &mut Order, who: CreatureId, extras: &Extras) -> Played {
    let creature = &mut order.play.table[who];
    for (key, flag) in [("ally", &mut creature.ally), ("hidden", &mut creature.hidden), ("mark", &mut creature.marked)]
    {
        *flag = extras.get(key, Item::yes)?.unwrap_or(*flag);
    }
    creature.temp_hp = extras.get("temp", |item| item.amount("temp"))?.unwrap_or(creature.temp_hp);
    creature.height = extras.get("height", |item| item.feet("height"))?.unwrap_or(creature.height);
    let group = |item: &Item| Ok(Some(Id::new(&clean_name(&item.text)?)).filter(|_| !item.is_none()));
    creature.group = extras.get("group", group)?.unwrap_or(creature.group);
    if let Some(hp) =
        extras.get("hp", |item| if item.is_none() { Ok(None) } else { item.amount("hp").map(Some) })?.flatten()
    {
        order.play.correct_hit_points(who, hp)?;
    }
    let creature = &mut order.play.table[who];
    let dying = creature.status == crate::creature::Status::Dying;
    for (key, count) in [("successes", &mut creature.successes), ("failures", &mut creature.failures)] {
        if let Some(given) = extras.get(key, |item| item.small(key, 0, DeathSave::NEEDED - 1))? {
            *count = dying.then_some(given).ok_or_else(|| Refusal::new(format!("Only the dying have {key}.")))?;
        }
    }
    Ok(())
}

fn announce(order: &mut Order, added: &[CreatureId]) {
    let table = &*order.play.table;
    let (first, stats) = (&table[added[0]], table.stats(added[0]));
    let names = match added {
        [_, _, _, .., last] => format!("{} to {}", first.name, table[*last].name),
        _ => listed(added.iter().map(|&who| &table[who].name), "and"),
    };
    let hp = stats.max_hp().map_or("hit points kept elsewhere".into(), |max| counted(max, "hit point"));
    let threshold = Summary::of(stats).threshold;
    let text = format!("Added {names}: {hp}, AC {}, threshold {threshold}.", stats.ac());
    let line = Line::about(first, LineKind::Added, text).because(format!(
        "{}; threshold from {}",
        heading(&first.sheet),
        threshold.why
    ));
    order.say(Line { public: (!first.hidden).then(|| format!("Enter {names}.")), ..line });
}

pub fn set(order: &mut Order) -> Played {
    let (targets, extras) = (order.args.creatures(order.play.table)?, order.args.finish()?);
    if extras.keys.is_empty() {
        return Err(order.args.missing("something to change").into());
    }
    targets.into_iter().try_for_each(|who| correct(order, who, &extras))
}

fn correct(order: &mut Order, who: CreatureId, extras: &Extras) -> Played {
    let was_aloft = order.play.table[who].height > 0 && order.play.table.stats(who).stays_aloft();
    if let Some(armor) = extras.get("armor", |item| item.word("kind of armor"))? {
        order.play.correct_armor(who, armor)?;
    }
    let old = &order.play.table[who];
    let mut sheet = with_keys(order, Sheet::clone(&old.sheet), extras)?;
    match extras.get("hp", |item| Ok(item.clone()))? {
        Some(hp) if hp.is_none() => sheet.max_hp = None,
        Some(hp) if sheet.max_hp.is_none() && old.status == crate::creature::Status::Up && hp.amount("hp")? > 0 => {
            return Err(hp
                .refusal(format!("{}'s hit points are kept elsewhere. To keep them here, give max-hp= too.", old.name))
                .into());
        }
        _ => {}
    }
    let renamed = |item: &Item| {
        if fold(&item.text) == fold(&old.name) {
            clean_name(&item.text)
        } else {
            order.play.table.free_name(&item.text)
        }
    };
    let name = extras.get("name", renamed)?;
    let creature = &mut order.play.table[who];
    if let Some(name) = name {
        sheet.name = if sheet.is_character() { name.clone() } else { sheet.name };
        creature.name = name.into();
    }
    if sheet.max_hp.is_some() != creature.tracks_hp() {
        creature.hp = sheet.max_hp.filter(|_| creature.status == crate::creature::Status::Up).unwrap_or(0);
    }
    if extras.word("max-hp").is_some() {
        creature.drained = 0;
    }
    creature.sheet = Arc::new(sheet);
    let told = order.play.events.len();
    correct_state(order, who, extras)?;
    order.play.settle_correction(who, was_aloft)?;
    let (creature, stats) = (&order.play.table[who], order.play.table.stats(who));
    let changes = extras
        .keys
        .iter()
        .map(|(key, word)| format!("{key} {}", word.items.iter().map(|it| crate::word::plain(&it.text)).join(", ")))
        .join("; ");
    let now = format!("hit points {}, AC {}, threshold {}", hit_points(stats), stats.ac(), stats.threshold());
    order
        .said
        .push((told, Line::about(creature, LineKind::Set, format!("{}: {changes}.", creature.name)).because(now)));
    match extras.get("init", |item| item.bonus("Initiative"))? {
        Some(total) => order.play.reorder(who, Place::Total(total)),
        None => Ok(()),
    }
}

pub fn remove(order: &mut Order) -> Played {
    let (gone, _) = (order.args.creatures(order.play.table)?, order.args.finish()?);
    for &who in &gone {
        let creature = &order.play.table[who];
        order.say(
            Line::about(creature, LineKind::Removed, format!("{} leaves the table.", creature.name)).seen(creature),
        );
    }
    order.play.remove(&gone)
}

pub fn clear(order: &mut Order) -> Played {
    let living_too = order.args.finish()?.has("all");
    let count = order.play.clear(living_too)? as i64;
    order.say(Line::new(
        LineKind::Removed,
        format!("Cleared {}.", counted(count, if living_too { "monster" } else { "dead monster" })),
    ));
    Ok(())
}

pub fn hide(order: &mut Order) -> Played {
    conceal(order, true)
}

pub fn reveal(order: &mut Order) -> Played {
    conceal(order, false)
}

fn conceal(order: &mut Order, hidden: bool) -> Played {
    let (targets, _) = (order.args.creatures(order.play.table)?, order.args.finish()?);
    for who in targets {
        order.play.table[who].hidden = hidden;
        let creature = &order.play.table[who];
        let news = if hidden { "is hidden from the players" } else { "is revealed" };
        order.say(Line::about(creature, LineKind::Hidden, format!("{} {news}.", creature.name)).seen(creature));
    }
    Ok(())
}
