//! The spells and features with which a creature could treat another, and the ways to pay for them.

use itertools::Itertools;

use super::held::HeldFeature;
use super::predicates::View;
use super::situation::Situation;
use crate::creature::{Creature, Injury};
use crate::dice::{Amount, CreatureId};
use crate::feature::{Feature, Recipient, Step, Treats};
use crate::rules::{Play, Stats, Table};

fn is_remedy(feature: &Feature) -> bool {
    let aimed = feature.passive.on_use().into_iter().flat_map(|it| it.parts());
    let mut steps = aimed.filter(|it| it.to == Recipient::Target && it.roll.is_none()).flat_map(|it| &it.steps);
    steps.any(|step| matches!(step, Step::Heal(_) | Step::Repair | Step::Remove(_) | Step::RemoveOne(_)))
}

impl Stats<'_> {
    /// Its spells that heal, cure or repair. With none named on its sheet, they are those of its classes.
    pub fn healing_spells(self) -> Vec<HeldFeature> {
        let (sheet, mut ids) = (self.sheet(), self.sheet().spell_ids().collect_vec());
        if sheet.build.spells.is_empty() && sheet.highest_slot() > 0 {
            let all = self.pack.spells(self.options.edition);
            ids.extend(
                all.of_edition().filter(|(_, def)| sheet.has_on_class_list(def) && is_remedy(def)).map(|it| it.0),
            );
        }
        ids.into_iter()
            .unique()
            .filter_map(|id| self.holding_by_id(id, true))
            .filter(|it| is_remedy(&it.feature))
            .collect()
    }

    /// Its features whose healing treats injuries, and that a rest gives back, such as Lay on Hands.
    pub fn healing_features(self) -> Vec<HeldFeature> {
        let is_spent = |it: &HeldFeature| it.passive().on_use().is_some_and(|it| it.spends.is_some());
        let own = self.held(|it| it.on_use().is_some()).filter(|it| it.lasting.is_none() && is_spent(it));
        own.filter(|it| it.feature.treats == Treats::Yes && it.feature.spell.is_none() && is_remedy(&it.feature))
            .collect()
    }

    /// Each level of slot that it has left for this, or just `None` if it can pay with no slot.
    pub fn ways_to_pay(self, held: &HeldFeature) -> Vec<Option<u8>> {
        let Some(trigger) = held.passive().on_use() else { return Vec::new() };
        if held.pool(trigger, self).is_some_and(|pool| self.left(pool).unwrap_or(0) == 0) {
            return Vec::new();
        }
        match held.least_slot(trigger, self) {
            Some(least) => (least..=9).filter(|&level| self.slots_left(level) > 0).map(Some).collect(),
            None => vec![None],
        }
    }

    /// What is left of the pool that using it draws on, slots apart.
    pub fn left_for(self, held: &HeldFeature) -> Option<u32> {
        self.left(held.pool(held.passive().on_use()?, self)?)
    }
}

/// What one use would do for one patient, before anything is added to it.
#[derive(Default)]
pub struct Relief {
    pub healing: Option<Amount>,
    pub repairs: bool,
    /// It can end a condition that one of the injuries in question is.
    pub cures: bool,
    /// How many it reaches.
    pub targets: usize,
}

impl Play<'_> {
    pub fn relief(
        &self,
        held: &HeldFeature,
        level: Option<u8>,
        who: CreatureId,
        wanted: fn(&Table, &Injury) -> bool,
    ) -> Relief {
        let (mut held, mut relief, patient): (_, _, &Creature) = (held.clone(), Relief::default(), &self.table[who]);
        if held.is_cast() {
            held.set_level(&self.table[held.bearer].sheet, level);
        }
        let Some(trigger) = held.passive().on_use() else { return relief };
        let now = Situation { other: Some(who), ..Situation::plain() };
        let view = View { to: Some(who), ..self.view(&held, &now) };
        let injuries = patient.injuries.iter().filter(|it| wanted(&self.table, it));
        let conditions = injuries.filter_map(|it| self.pack.injuries.get(&it.id)?.condition);
        for step in trigger.parts().filter(|it| it.to == Recipient::Target && view.allows(it)).flat_map(|it| &it.steps)
        {
            match step {
                Step::Heal(amount) => relief.healing = relief.healing.or_else(|| Some(view.amount(amount))),
                Step::Repair => relief.repairs = patient.damaged_armor().is_some(),
                Step::Remove(ids) | Step::RemoveOne(ids) => {
                    relief.cures |= conditions.clone().any(|it| ids.contains(&it))
                }
                _ => {}
            }
        }
        Relief { targets: trigger.targets.as_ref().map_or(1, |it| view.number(it).max(1) as usize), ..relief }
    }
}
