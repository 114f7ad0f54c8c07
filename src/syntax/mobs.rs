//! What `attack` and `next` take for many creatures: several attackers, shared targets, and turns played in a row.

use itertools::Itertools;

use super::args::Args;
use super::fighting::{aim, routine};
use super::harm::targets;
use super::names;
use super::tokens::Item;
use crate::command::{Command, Mob};
use crate::dice::CreatureId;
use crate::refusal::Refusal;
use crate::rules::Table;

pub fn next(args: &mut Args, table: &Table) -> Result<Command, Refusal> {
    Ok(if args.peek().is_some() { Command::NextUntil { who: args.creatures(table)? } } else { Command::Next })
}

/// Absent if one creature attacks in the plain way, which then reads the same words.
pub fn attack(args: &mut Args, table: &Table) -> Result<Option<Command>, Refusal> {
    let mut words = args.clone();
    let is_one = words.creature(table).is_ok();
    if is_one {
        // Whatever is wrong with the line, the plain reading says so.
        let flagged = |mut words: Args| {
            words.names(table).ok()?;
            words.anywhere(Item::times);
            routine(&mut words, &table[args.clone().creature(table).ok()?]).ok()?;
            words.finish().ok().filter(|extras| extras.has("split") || extras.has("turns"))
        };
        if flagged(words).is_none() {
            return Ok(None);
        }
    }
    let who = if is_one { vec![args.creature(table)?] } else { args.creatures(table)? };
    let named = args.names(table)?;
    let aimed_at = named.items.iter().map(|item| names::several(table, item, false));
    let aimed_at: Vec<CreatureId> = aimed_at.flatten_ok().try_collect()?;
    let times = args.anywhere(Item::times).map_or(Ok(1), |times| times.count("The number of attacks"))?;
    let (left, (name, _)) = (args.len(), routine(args, &table[who[0]])?);
    let (is_named, extras) = (args.len() < left, args.finish()?);
    let (split, turns) = (extras.has("split"), extras.has("turns"));
    // One attack cannot be split, so with no action named the multiattack is meant.
    let multiattack = table[who[0]].sheet.multiattacks().next().filter(|_| split && times == 1 && !is_named);
    let routine = multiattack.map(|it| it.0).or((is_named || who.len() == 1).then_some(name));
    // The last of a mob still attacks once, and not once for each target.
    let split = split || (who.len() == 1 && !turns);
    let targets = targets(table, &aimed_at, &extras, false)?;
    Ok(Some(Command::Mob(Mob { who, targets, routine, times, aim: aim(&extras)?, split, turns })))
}
