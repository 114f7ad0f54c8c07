//! Holds a table that comes from outside to all that the rules take for granted.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde_json::Value;

use crate::creature::{Creature, Status, clean_name};
use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::rules::Table;
use crate::word::{fold, plain};

/// Fields that hold a time, or a count that grows for as long as a campaign is played.
const GROWING: [&str; 11] = [
    "clock",
    "began",
    "played_at",
    "fixed_until",
    "stable_since",
    "wakes_at",
    "rested_at",
    "seconds",
    "id",
    "amount",
    "value",
];

/// No number can overflow a sum, no list is past its limit, and no text can command a terminal.
pub(super) fn check_values(json: &Value) -> Result<(), Refusal> {
    fn walk<'a>(json: &'a Value, path: &mut Vec<&'a str>) -> Result<(), Refusal> {
        let (key, in_log) = (path.last().copied().unwrap_or_default(), path.first() == Some(&"log"));
        let grows = GROWING.contains(&key) && (in_log || !["id", "amount", "value"].contains(&key));
        let most = if grows { 1_000.0 * limits::SECONDS as f64 } else { limits::AMOUNT.into() };
        let longest = if in_log || ["numbering", "creatures", "seats", "plans"].contains(&key) {
            usize::MAX
        } else {
            limits::CREATURES
        };
        let obeyed = |text: &str| {
            text.contains(|c: char| c.is_control())
                || plain(text).matches('\u{fffd}').count() > text.matches('\u{fffd}').count()
        };
        let fault = match json {
            Value::Number(number) if number.as_f64().is_none_or(|number| number.abs() > most) => "is too large",
            Value::String(text) if obeyed(&text.replace(['\n', '\t'], " ")) => "has a control character",
            Value::Array(items) if items.len() > longest => "has too many entries",
            Value::Object(fields) if fields.len() > longest => "has too many entries",
            Value::Array(items) => return items.iter().try_for_each(|item| walk(item, path)),
            Value::Object(fields) => {
                for (key, value) in fields {
                    path.push(key);
                    walk(value, path)?;
                    path.pop();
                }
                return Ok(());
            }
            _ => return Ok(()),
        };
        refuse!("{} {fault}.", plain(&path.join(".")))
    }
    walk(json, &mut Vec::new())
}

/// Every id leads to someone. This holds for each table that is saved or loaded, so it must stay cheap.
pub(super) fn check_references(table: &Table) -> Result<(), Refusal> {
    let (creatures, scene) = (&table.creatures, &table.scene);
    let ids =
        [0].into_iter().chain(creatures.iter().map(|creature| creature.id.0)).chain([scene.added.saturating_add(1)]);
    require(ids.tuple_windows().all(|(a, b)| a < b), "The creatures' ids must rise from 1, to at most scene.added.")?;
    if let Some(fight) = &scene.fight {
        let seated = || fight.seats.iter().map(|seat| seat.who);
        require(seated().collect::<FxHashSet<_>>().len() == fight.seats.len(), "Someone has two seats in the fight.")?;
        require(seated().all(|who| who.0 <= scene.added), "The fight has a seat for nobody.")?;
        require(
            table.get(fight.current).is_some() && seated().contains(&fight.current),
            "It is nobody's turn in the fight.",
        )?;
    }
    let present = scene.plans.iter().all(|plan| table.get(plan.patient).and(table.get(plan.surgeon)).is_some());
    require(present, "A surgery is planned for someone who is not there.")
}

fn require(holds: bool, fault: &str) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(Refusal::new(fault)) }
}

pub(super) fn check_table(table: &Table) -> Result<(), Refusal> {
    let creatures = &table.creatures;
    table.pack.checked().map_err(|faults| Refusal::new(format!("In its rules: {faults}")))?;
    require(creatures.len() <= limits::CREATURES, "It has too many creatures.")?;
    let seats = table.scene.fight.as_ref().map_or(0, |fight| fight.seats.len());
    require(seats <= 2 * limits::CREATURES, "The fight has too many seats.")?;
    check_references(table)?;
    require(creatures.iter().map(|creature| fold(&creature.name)).all_unique(), "Two creatures have one name.")?;
    for creature in creatures {
        let named = |refusal| Refusal::new(format!("{}: {refusal}", plain(&creature.name)));
        check_creature(table, creature).map_err(named)?;
    }
    table.encounters.iter().try_for_each(|encounter| clean_name(&encounter.name).map(drop))
}

fn check_creature(table: &Table, creature: &Creature) -> Result<(), Refusal> {
    let name = clean_name(&creature.name)?;
    let sheet = (*creature.sheet).clone().checked()?;
    require(*name == *creature.name && sheet == *creature.sheet, "A name has a double quote or a stray space.")?;
    let amounts = [creature.hp, creature.temp_hp, creature.drained, creature.height, creature.turn.moved];
    require(amounts.iter().all(|&amount| amount >= 0), "Hit points and distances cannot be negative.")?;
    require(creature.status == Status::Up || creature.hp == 0, "It is down or dead, yet has hit points.")?;
    require(creature.successes.max(creature.failures) <= 5, "It has too many death saves.")?;
    let injuries = || creature.injuries.iter().chain(creature.stowed.iter().flat_map(|stowed| &stowed.injuries));
    require(
        injuries().count().max(creature.conditions.len()) <= 2 * limits::ENTRIES,
        "It has too many injuries or conditions.",
    )?;
    require(injuries().map(|injury| injury.number).all_unique(), "Two injuries have one number.")?;
    for injury in injuries() {
        require(table.pack.injuries.contains_key(&injury.id), &format!("The rules have no injury {}.", injury.id))?;
        require(injury.number <= creature.injuries_taken, "An injury's number is past injuries_taken.")?;
        require(
            injury.damage >= 0 && injury.healing_left.is_none_or(|left| left >= 0),
            "An injury needs negative healing.",
        )?;
    }
    Ok(())
}
