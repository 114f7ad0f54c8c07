//! Who is at the table, and what they are called.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Play, Table};
use crate::creature::{Creature, Sheet, clean_name};
use crate::dice::{CreatureId, Played};
use crate::limits;
use crate::refusal::{Obstacle, Refusal, refuse};
use crate::word::fold;

impl Table {
    pub fn named(&self, name: &str) -> Option<&Creature> {
        let wanted = fold(name);
        self.creatures.iter().find(|creature| fold(&creature.name) == wanted)
    }

    /// A name that nobody else has.
    pub fn free_name(&self, name: &str) -> Result<String, Refusal> {
        let name = clean_name(name)?;
        if let Some(other) = self.named(&name) {
            refuse!(Obstacle::NameTaken => "There is already a creature called {}.", other.name);
        }
        Ok(name)
    }

    /// Adds one creature under its sheet's name, which must be free.
    pub fn add(&mut self, sheet: Arc<Sheet>) -> Result<CreatureId, Refusal> {
        let name = self.free_name(&sheet.name)?;
        self.admit(&name, sheet)
    }

    /// Adds copies of a stat block. One alone keeps the plain name; numbering continues and never shifts.
    pub fn add_numbered(&mut self, sheet: &Arc<Sheet>, count: usize) -> Result<Vec<CreatureId>, Refusal> {
        let taken: HashSet<_> = self.creatures.iter().map(|creature| fold(&creature.name)).collect();
        let key = fold(&sheet.name);
        let mut number = self.numbering.get(&key).copied().unwrap_or(0).max(taken.contains(&key).into());
        let mut added = Vec::new();
        while added.len() < count {
            number = number.checked_add(1).ok_or_else(|| Refusal::new("That name has run out of numbers."))?;
            let name = if count == 1 && number == 1 { sheet.name.clone() } else { format!("{} {number}", sheet.name) };
            if !taken.contains(&fold(&name)) {
                added.push(self.admit(&clean_name(&name)?, sheet.clone())?);
            }
        }
        Arc::make_mut(&mut self.numbering).insert(key, number);
        Ok(added)
    }

    fn admit(&mut self, name: &str, sheet: Arc<Sheet>) -> Result<CreatureId, Refusal> {
        let next = self.scene.added.checked_add(1).filter(|_| self.creatures.len() < limits::CREATURES);
        let Some(next) = next else {
            refuse!(Obstacle::TableFull => "A campaign holds at most {} creatures at once.", limits::CREATURES);
        };
        self.scene.added = next;
        self.creatures.push(Creature::new(CreatureId(next), name, sheet));
        Ok(CreatureId(next))
    }
}

impl Play<'_> {
    /// Takes creatures off the table. If one had the turn, the next begins.
    pub fn remove(&mut self, gone: &[CreatureId]) -> Played {
        gone.iter().for_each(|&who| self.cut_all_ties(who));
        let gone: HashSet<_> = gone.iter().collect();
        self.table.keep_worth_of(|who| gone.contains(&who));
        self.table.creatures.retain(|creature| !gone.contains(&creature.id));
        self.table.scene.plans.retain(|plan| !gone.contains(&plan.patient) && !gone.contains(&plan.surgeon));
        if self.table.current().is_some_and(|current| gone.contains(&current)) { self.next_turn() } else { Ok(()) }
    }

    /// Removes the dead monsters, or all monsters. Names with nobody left under them start again from 1.
    pub fn clear(&mut self, living_too: bool) -> Played<usize> {
        let goes = |creature: &&Creature| !creature.in_party() && (living_too || !creature.is_alive());
        let gone: Vec<_> = self.table.creatures.iter().filter(goes).map(|creature| creature.id).collect();
        self.remove(&gone)?;
        if self.table.scene.fight.is_none() {
            let in_use: HashSet<_> = self.table.creatures.iter().map(|creature| fold(&creature.sheet.name)).collect();
            Arc::make_mut(&mut self.table.numbering).retain(|name, _| in_use.contains(name));
        }
        Ok(gone.len())
    }
}
