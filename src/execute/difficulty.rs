//! A prepared encounter, set against the party so that it can be rated.

use super::dispatch::perform;
use crate::bestiary::Bestiary;
use crate::command::Command;
use crate::dice::{Random, Stop};
use crate::refusal::Refusal;
use crate::rules::{Play, Table};

/// A copy of the table with the party and this encounter alone.
pub fn staged(table: &Table, encounter: &str, bestiary: &Bestiary) -> Result<Table, Refusal> {
    let mut staged = Table {
        pack: table.pack.clone(),
        options: table.options,
        encounters: table.encounters.clone(),
        creatures: table.living().filter(|creature| creature.in_party()).cloned().collect(),
        ..Table::default()
    };
    (staged.scene.clock, staged.scene.added) = (table.scene.clock, table.scene.added);
    let (deploy, random) = (Command::Deploy { encounter: encounter.into(), hidden: false }, &mut Random::seeded(0));
    perform(&deploy, &mut Play::new(&mut staged, &table.pack, random, &mut Vec::new()), bestiary)
        .map_err(Stop::into_refusal)?;
    Ok(staged)
}
