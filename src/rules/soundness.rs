//! Holds a table that comes from outside to all that the rules take for granted.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Table;
#[cfg(feature = "app")]
use crate::creature::{Creature, Status, clean_name};
#[cfg(feature = "app")]
use crate::limits;
use crate::refusal::Refusal;
#[cfg(feature = "app")]
use crate::word::{fold, plain};

impl Table {
    /// Every id leads to someone. This holds for each table that is saved or loaded, so it must stay cheap.
    pub fn check_references(&self) -> Result<(), Refusal> {
        let (creatures, scene) = (&self.creatures, &self.scene);
        let ids = [0]
            .into_iter()
            .chain(creatures.iter().map(|creature| creature.id.0))
            .chain([scene.added.saturating_add(1)]);
        require(
            ids.tuple_windows().all(|(a, b)| a < b),
            "The creatures' ids must rise from 1, to at most scene.added.",
        )?;
        if let Some(fight) = &scene.fight {
            let seated = || fight.seats.iter().map(|seat| seat.who);
            require(
                seated().collect::<FxHashSet<_>>().len() == fight.seats.len(),
                "Someone has two seats in the fight.",
            )?;
            require(seated().all(|who| who.0 <= scene.added), "The fight has a seat for nobody.")?;
            require(
                self.get(fight.current).is_some() && seated().contains(&fight.current),
                "It is nobody's turn in the fight.",
            )?;
        }
        let present = scene.plans.iter().all(|plan| self.get(plan.patient).and(self.get(plan.surgeon)).is_some());
        require(present, "A surgery is planned for someone who is not there.")
    }

    #[cfg(feature = "app")]
    pub fn check(&self) -> Result<(), Refusal> {
        let creatures = &self.creatures;
        self.pack.checked().map_err(|faults| Refusal::new(format!("In its rules: {faults}")))?;
        require(creatures.len() <= limits::CREATURES, "It has too many creatures.")?;
        let seats = self.scene.fight.as_ref().map_or(0, |fight| fight.seats.len());
        require(seats <= 2 * limits::CREATURES, "The fight has too many seats.")?;
        self.check_references()?;
        require(creatures.iter().map(|creature| fold(&creature.name)).all_unique(), "Two creatures have one name.")?;
        for creature in creatures {
            let named = |refusal| Refusal::new(format!("{}: {refusal}", plain(&creature.name)));
            check_creature(self, creature).map_err(named)?;
        }
        self.encounters.iter().try_for_each(|encounter| clean_name(&encounter.name).map(drop))
    }
}

fn require(holds: bool, fault: &str) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(Refusal::new(fault)) }
}

#[cfg(feature = "app")]
fn check_creature(table: &Table, creature: &Creature) -> Result<(), Refusal> {
    let name = clean_name(&creature.name)?;
    let sheet = (*creature.sheet).clone().checked()?;
    require(*name == *creature.name && sheet == *creature.sheet, "A name has a double quote or a stray space.")?;
    if let Some(shape) = &creature.shape {
        require((*shape.own).clone().checked()? == *shape.own, "A name has a double quote or a stray space.")?;
        require(shape.hp.is_none_or(|(hp, drained)| hp.min(drained) >= 0), "Hit points cannot be negative.")?;
    }
    let is_clean = |note: &str| note == plain(note) && note.chars().count() <= limits::NOTE;
    require(creature.note.as_deref().is_none_or(is_clean), "Its note is too long, or is not one plain line.")?;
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
