//! Encounters that are prepared ahead and dropped into a fight later.

use std::sync::Arc;

use super::args::Args;
use super::tokens::{Item, Tokens};
use super::{Order, Reply, roster};
use crate::bestiary::Bestiary;
use crate::creature::clean_name;
use crate::dice::{Played, Random, Stop};
use crate::limits;
use crate::narrate::{Block, Line, LineKind};
use crate::refusal::{Refusal, refuse};
use crate::rules::{Encounter, Play, Table};
use crate::word::{fold, plain};

pub fn list(table: &Table, _: &mut Args, _: &Bestiary) -> Result<Reply, Refusal> {
    let rows = table.encounters.iter().map(|encounter| (encounter.name.clone(), encounter.lines.join("; ")));
    let empty = Block::Text("No encounter is prepared. Try: prepare Ambush goblin x4".into());
    Ok(Reply::of_blocks(vec![if table.encounters.is_empty() { empty } else { Block::Pairs(rows.collect()) }]))
}

/// Runs `add` with these words. The lines that it says are returned.
fn add(play: &mut Play, bestiary: &Bestiary, words: &str) -> Played<Vec<(usize, Line)>> {
    let line = format!("add {words}");
    let Some(args) = Args::new(&line, Tokens::read(&line)?.words)? else { return Ok(Vec::new()) };
    let play = Play::new(play.table, play.pack, play.dice, play.events);
    let mut order = Order { play, args, bestiary, said: Vec::new(), roll: None };
    // Its spans are of a line that the user did not type.
    roster::add(&mut order).map_err(|stop| match stop {
        Stop::Refused(refusal) => Refusal::new(refusal.message).into(),
        asked => asked,
    })?;
    Ok(order.said)
}

pub fn prepare(order: &mut Order) -> Played {
    let name = clean_name(&order.args.item("the encounter's name")?.text)?;
    let words = plain(&order.args.remainder());
    if words.is_empty() {
        return Err(order.args.missing("a monster, written as for add").into());
    }
    // Tried on an empty table now, so that a slip shows long before the fight.
    let mut trial =
        Table { pack: order.play.table.pack.clone(), options: order.play.table.options, ..Table::default() };
    add(&mut Play::new(&mut trial, order.play.pack, &mut Random::seeded(0), &mut Vec::new()), order.bestiary, &words)?;
    let encounters = Arc::make_mut(&mut order.play.table.encounters);
    let place = encounters.iter().position(|encounter| fold(&encounter.name) == fold(&name)).unwrap_or_else(|| {
        encounters.push(Encounter { name, lines: Vec::new() });
        encounters.len() - 1
    });
    if place >= limits::ENTRIES || encounters[place].lines.len() >= limits::ENTRIES {
        refuse!("The limit is {0} encounters of {0} lines. Use forget first.", limits::ENTRIES);
    }
    encounters[place].lines.push(words);
    let text = format!("{} is prepared: {}.", encounters[place].name, encounters[place].lines.join("; "));
    order.say(Line::new(LineKind::Encounter, text));
    Ok(())
}

fn named(order: &mut Order) -> Result<usize, Refusal> {
    let names = order.play.table.encounters.iter().map(|encounter| &encounter.name);
    order.args.glue(names.clone());
    order.args.item("the encounter's name")?.choose("encounter", names.zip(0..))
}

pub fn deploy(order: &mut Order) -> Played {
    let (place, extras) = (named(order)?, order.args.finish()?);
    let hidden = if extras.has("hidden") { " hidden" } else { "" };
    for words in order.play.table.encounters[place].lines.clone() {
        let said = add(&mut order.play, order.bestiary, &format!("{words}{hidden}"))?;
        order.said.extend(said);
    }
    Ok(())
}

pub fn forget(order: &mut Order) -> Played {
    let (place, extras) = (named(order)?, order.args.finish()?);
    let encounters = Arc::make_mut(&mut order.play.table.encounters);
    let (name, count) = (encounters[place].name.clone(), encounters[place].lines.len());
    let text = match extras.get("line", |item: &Item| item.number("The line", 1..=count as i32))? {
        Some(line) if count > 1 => format!("{name} loses {}.", encounters[place].lines.remove(line as usize - 1)),
        _ => format!("{} is forgotten.", encounters.remove(place).name),
    };
    order.say(Line::new(LineKind::Encounter, text));
    Ok(())
}
