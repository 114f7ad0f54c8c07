//! `add`, `set`, the prepared encounters and the bestiary.

use super::args::{Args, Extras};
use super::keys;
use super::tokens::Item;
use crate::bestiary::{Bestiary, Query};
use crate::command::{Add, Command, Count, Key, Verb};
use crate::refusal::{Obstacle, Refusal, RefusalKind};
use crate::rules::Table;
use crate::word::{Miss, fold, plain};

pub fn add(args: &mut Args, table: &Table, bestiary: &Bestiary) -> Result<Add, Refusal> {
    let first = args.item("a name")?;
    let count = args.anywhere(Item::times).map(|it| it.headcount("The number")).transpose()?;
    let flags = args.spec.all_flags();
    let more = args.phrase(|item| first.quoted || flags.contains(&&fold(&item.text)[..]));
    let (typed, extras) = (more.map_or(first.clone(), |more| first.joined(&more)), args.finish()?);
    let mut keys = sheet_keys(&extras, table)?;
    let in_all =
        |key: &Key| if let Key::Class(all) = key { all.iter().map(|it| it.levels.map(u32::from)).sum() } else { None };
    let name = match (keys.iter().any(Key::is_rank), keys.iter().find_map(in_all)) {
        (true, _) => typed.name()?,
        // The levels of its classes say that it is a character.
        (false, Some(level @ 1..=100)) if bestiary.find(&typed.text, table.options.edition).is_err() => {
            keys.insert(0, Key::Count(Count::Level, level as u8));
            typed.name()?
        }
        (false, _) => monster(&typed, table, bestiary)?,
    };
    if extras.word("max-hp").is_none() {
        extras
            .get("hp", |item| if keys::hp_from_dice(item).is_some() { Ok(None) } else { keys::maximum("hp", item) })?;
    }
    let [hidden, ally, group] = ["hidden", "ally", "group"].map(|flag| extras.has(flag));
    Ok(Add { name, count, hidden, ally, group, keys, by: extras.creature("by", table)? })
}

pub fn monster(typed: &Item, table: &Table, bestiary: &Bestiary) -> Result<String, Refusal> {
    let explained = |miss: Miss| {
        let refusal = typed.refusal(miss.explain(&typed.text, "monster"));
        match miss {
            Miss::Unknown(_) => refusal.of_kind(RefusalKind::Rule(Obstacle::NoSuchMonster)),
            _ => refusal,
        }
    };
    bestiary.find(&typed.text, table.options.edition).map(|sheet| sheet.name.clone()).map_err(explained)
}

fn sheet_keys(extras: &Extras, table: &Table) -> Result<Vec<Key>, Refusal> {
    if let (Some(_), Some(cr)) = (extras.word("level"), extras.word("cr")) {
        return Err(Refusal::new("Give level= for a character or cr= for a monster, not both.").at(cr.span.clone()));
    }
    extras.keys.iter().filter(|it| it.0 != "by").map(|(name, word)| keys::key(name, name, word, &table.pack)).collect()
}

pub fn set(args: &mut Args, table: &Table) -> Result<Command, Refusal> {
    let (who, extras) = (args.creatures(table)?, args.finish()?);
    if extras.keys.is_empty() {
        return Err(args.missing("something to change"));
    }
    Ok(Command::Set { who, keys: sheet_keys(&extras, table)? })
}

pub fn prepare(args: &mut Args) -> Result<Command, Refusal> {
    let (encounter, words) = (args.item("the encounter's name")?.name()?, plain(&args.remainder()));
    if words.is_empty() {
        return Err(args.missing("a monster, written as for add"));
    }
    Ok(Command::Prepare { encounter, words })
}

/// `deploy` and `forget`.
pub fn encounter(args: &mut Args, table: &Table) -> Result<Command, Refusal> {
    args.glue(table.encounters.iter().map(|encounter| &encounter.name));
    let found =
        args.item("the encounter's name")?.choose("encounter", table.encounters.iter().map(|it| (&it.name, it)))?;
    let (encounter, extras) = (found.name.clone(), args.finish()?);
    if args.spec.verb == Verb::Deploy {
        return Ok(Command::Deploy { encounter, hidden: extras.has("hidden") });
    }
    let line = extras.get("line", |item| item.number("The line", 1..=found.lines.len() as i32))?;
    Ok(Command::Forget { encounter, line: line.map(|line| line as usize) })
}

pub fn search(args: &mut Args) -> Result<Query, Refusal> {
    let (text, extras) = (args.phrase(|_| false).map(|item| plain(&item.text)).unwrap_or_default(), args.finish()?);
    let range = |item: &Item| {
        let (least, most) =
            item.text.split_once("..").or(item.text.split_once('-')).unwrap_or((&item.text, &item.text));
        Ok(Item { text: least.into(), ..item.clone() }.parse()?..=Item { text: most.into(), ..item.clone() }.parse()?)
    };
    let kind = extras.get("type", |item| Ok(plain(&item.text)))?.unwrap_or_default();
    Ok(Query { text, kind, cr: extras.get("cr", range)? })
}
