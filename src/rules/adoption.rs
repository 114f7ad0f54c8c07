//! Changing the rules in the middle of a campaign. What has happened stays, and nobody loses what they have.

use std::sync::Arc;

use itertools::Itertools;

use super::Table;
use crate::creature::{Creature, Granted, Injury, Sheet, Timer};
use crate::pack::{Effect, Pack, RuleFile};
use crate::word::Name;

impl Creature {
    /// Those of armor that it has taken off included.
    pub fn all_injuries(&self) -> impl Iterator<Item = &Injury> {
        self.injuries.iter().chain(self.stowed.iter().flat_map(|stowed| &stowed.injuries))
    }

    /// An injury that can no longer be repaired is the creature's own from now on, or goes if the armor is off.
    fn free_from_armor(&mut self, pack: &Pack) {
        let beyond_repair = |injury: &Injury| pack.injuries.get(&injury.id).filter(|def| def.repair.is_none());
        for injury in self.injuries.iter_mut().filter(|injury| injury.on_armor()) {
            if let Some(def) = beyond_repair(injury) {
                (injury.healing_left, injury.timer) = (Some(injury.damage), def.turns.map(Timer::new));
            }
        }
        self.stowed.iter_mut().for_each(|stowed| stowed.injuries.retain(|injury| beyond_repair(injury).is_none()));
    }
}

impl Table {
    /// It is from an earlier release, and has not been brought up to date.
    #[cfg(feature = "app")]
    pub fn is_outdated(&self) -> bool {
        self.options.features == crate::pack::Features::Named && self.pack.is_outdated()
    }

    /// The features and spells of which a sheet holds another copy than it would be given today.
    pub fn outdated_features(&self) -> Vec<Name> {
        let (edition, mut names) = (self.options.edition, Vec::new());
        for sheet in self.creatures.iter().map(Creature::own_sheet).unique_by(|it| Arc::as_ptr(it)) {
            let (held, mut today) = (&sheet.derived, Sheet::clone(sheet));
            today.derive(&self.pack, edition, true);
            let is_current = |it: &&Granted| today.derived.features.iter().any(|new| new.feature == it.feature);
            names.extend(held.features.iter().filter(|it| !is_current(it)).map(|it| it.feature.name));
            let recast =
                held.cast.iter().filter(|&(&id, it)| self.pack.spells(edition).get(id).is_some_and(|new| new != it));
            names.extend(recast.map(|(_, it)| it.name));
        }
        names.into_iter().unique().collect()
    }

    /// Plays by this file from now on.
    pub fn adopt(&mut self, rules: &RuleFile) {
        let mut pack = (*rules.pack).clone();
        self.retire_into(&mut pack);
        let old = std::mem::replace(&mut self.pack, Arc::new(pack));
        self.options = rules.options_over(self.options);
        self.derive_all(true);
        for place in 0..self.creatures.len() {
            let max = self.stats_of(&self.creatures[place]).max_hp();
            let creature = &mut self.creatures[place];
            creature.hp = creature.hp.min(max.map_or(0, |max| max.max(1)));
            for injury in creature.injuries.iter_mut().filter(|injury| !injury.on_armor()) {
                let [was, is] = [&old, &self.pack].map(|pack| pack.injuries.get(&injury.id).and_then(|def| def.turns));
                if was != is {
                    injury.timer = is.map(|turns| retimed(injury.timer, was, turns));
                }
            }
            creature.free_from_armor(&self.pack);
        }
    }

    /// Brings everyone's features up to date with the pack and the edition; see [`Sheet::derive`].
    pub fn derive_all(&mut self, afresh: bool) {
        let mut done = Vec::<(Arc<Sheet>, Arc<Sheet>)>::new();
        let mut derive = |sheet: &mut Arc<Sheet>| {
            if let Some((_, new)) = done.iter().find(|(old, _)| Arc::ptr_eq(old, sheet)) {
                return *sheet = new.clone();
            }
            let mut new = Sheet::clone(sheet);
            new.derive(&self.pack, self.options.edition, afresh);
            if new != **sheet {
                done.push((std::mem::replace(sheet, Arc::new(new)), sheet.clone()));
            }
        };
        for creature in &mut self.creatures {
            derive(&mut creature.sheet);
            creature.shape.iter_mut().for_each(|shape| derive(&mut shape.own));
        }
    }

    /// Keeps each definition that the new pack lacks for as long as someone has it.
    fn retire_into(&self, pack: &mut Pack) {
        let (old, mut conditions) = (&self.pack, Vec::new());
        for creature in &self.creatures {
            conditions.extend(creature.conditions.iter().map(|condition| condition.id));
            for (id, def) in creature.all_injuries().filter_map(|injury| old.injuries.get_key_value(&injury.id)) {
                if !pack.injuries.contains_key(id) {
                    conditions.extend(def.condition.into_iter().chain(def.all_effects().filter_map(Effect::condition)));
                    pack.injuries.entry(*id).or_insert(def.clone()).retired = true;
                }
            }
            for (id, def) in creature.sheet.feats.iter().filter_map(|id| old.feats.get_key_value(id)) {
                if !pack.feats.contains_key(id) {
                    conditions.extend(def.effects.iter().filter_map(Effect::condition));
                    pack.feats.entry(*id).or_insert(def.clone()).retired = true;
                }
            }
        }
        while let Some(id) = conditions.pop() {
            if let Some(def) = old.conditions.get(&id).filter(|_| !pack.conditions.contains_key(&id)) {
                conditions.extend(def.all_effects().filter_map(Effect::condition));
                pack.conditions.entry(id).or_insert(def.clone()).retired = true;
            }
        }
    }
}

/// The turns that it has served count towards the new duration, but it lasts one more at least.
fn retimed(timer: Option<Timer>, was: Option<u32>, turns: u32) -> Timer {
    let Some((timer, was)) = timer.zip(was) else { return Timer::new(turns) };
    Timer { turns: turns.saturating_sub(was.saturating_sub(timer.turns)).max(1), ..timer }
}
