//! Saving throws, alone or against an area.

use super::damage::Portions;
use super::features::Threat;
use super::{DamageContext, EventKind, Origin, Play, Portion, Stats, Test, TestKind};
use crate::creature::{Ability, Action, ActionSave, Rider};
use crate::dice::{Ask, CreatureId, Label, Played, Roller};
use crate::feature::When;
use crate::pack::{Edition, Effect, Topic};

/// How much of an amount a save lets through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Share {
    Full,
    Half,
    None,
}

impl Share {
    pub fn of(self, amount: i32) -> i32 {
        match self {
            Self::Full => amount,
            Self::Half => amount / 2,
            Self::None => 0,
        }
    }
}

/// One creature that must save, and what is special about its roll.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Target {
    pub who: CreatureId,
    pub advantage: bool,
    pub disadvantage: bool,
    pub evasion: bool,
    /// A failure becomes a success, as by Legendary Resistance.
    pub passes: bool,
}

impl Target {
    pub fn new(who: CreatureId) -> Self {
        Self { who, advantage: false, disadvantage: false, evasion: false, passes: false }
    }

    pub fn test(&self, ability: Ability) -> Test {
        Test { advantage: self.advantage, disadvantage: self.disadvantage, ..Test::new(TestKind::Save(ability)) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Saved {
    pub passed: bool,
    pub fumbled: bool,
    /// How far its total fell below the DC.
    pub short_by: i32,
}

impl Stats<'_> {
    /// What a save makes of the source that forced it: a fumble against its damage, and the share of that damage.
    pub fn after_save(self, target: &Target, save: &ActionSave, saved: Saved, context: &mut DamageContext) -> Share {
        let against_damage = || save.damage.parts.iter().any(|part| !self.defence(part.kind, context).immune);
        context.fumbled = saved.fumbled && against_damage();
        let hindered = self.options.edition == Edition::Y2024 && self.is_incapacitated();
        let has_evasion =
            self.sheet().defences.evasion || self.any(Topic::Other, |effect| matches!(effect, Effect::Evasion));
        let can_evade = target.evasion || (has_evasion && !hindered);
        match (saved.passed, can_evade && save.ability == Ability::Dex && !save.negates) {
            (true, evades) if evades || save.negates => Share::None,
            (true, _) | (false, true) => Share::Half,
            (false, false) => Share::Full,
        }
    }
}

impl Play<'_> {
    /// Rolls the damage once; then each target saves and is resolved in full, in order.
    pub fn area(
        &mut self,
        action: Option<&Action>,
        targets: &[Target],
        save: &ActionSave,
        context: &DamageContext,
    ) -> Played {
        let (from, mut rolled) = (context.deed.by, None::<Portions>);
        for target in targets {
            if self.is_dead_already(target.who) {
                continue;
            }
            let roller = if targets.len() > 1 { Roller::Area } else { Roller::Foe };
            let foe = Ask { roller, shared: true, ..Ask::new(Label::Damage, target.who) };
            let ask = from.map_or(foe, |from| Ask::new(Label::Damage, from));
            if rolled.is_none() {
                self.roll_damage(ask, &save.damage, false, rolled.insert(Portions::new()))?;
            }
            let mut portions = rolled.clone().unwrap_or_default();
            let mut context = DamageContext { origin: Origin::Save, ..*context };
            let saved = self.save_against(target, save, action, &mut portions, &mut context)?;
            let taken = self.suffer(target.who, &portions, &context)?;
            if let Some(rider) = save.rider().filter(|_| !saved.passed) {
                let (escape, up_to) = action.map_or((None, None), |action| (action.escape, action.up_to));
                self.apply_rider(from, target.who, &Rider { escape, up_to, ..rider }, taken)?;
            }
            self.after_forced_save(target.who, (save, saved, taken), action, &context)?;
        }
        Ok(())
    }

    /// Rolls the save that these portions wait on.
    #[inline(never)]
    pub(super) fn save_against(
        &mut self,
        target: &Target,
        save: &ActionSave,
        action: Option<&Action>,
        portions: &mut [Portion],
        context: &mut DamageContext,
    ) -> Played<Saved> {
        let threat = Threat { context: Some(context), action, conditions: &save.conditions, portions };
        let saved = self.save_from(target, save.ability, save.dc, threat)?;
        let share = self.stats(target.who).after_save(target, save, saved, context);
        portions.iter_mut().for_each(|portion| portion.share = share);
        Ok(saved)
    }

    /// One against nothing in particular.
    pub fn saving_throw(&mut self, target: &Target, ability: Ability, dc: i32) -> Played<Saved> {
        self.save_from(target, ability, dc, Threat::default())
    }

    pub(super) fn save_from(&mut self, target: &Target, ability: Ability, dc: i32, threat: Threat) -> Played<Saved> {
        let (who, test) = (target.who, target.test(ability));
        let mut saved = Saved { passed: false, fumbled: false, short_by: 0 };
        if self.table.is_affected_in(who, Topic::Rolls) && self.stats(who).modifiers(&test).fails {
            self.explained(who, &test);
            self.tell(who, EventKind::FailedUnrolled(test.kind));
        } else {
            let roll = self.roll_against(Ask { dc: Some(dc), ..Ask::new(Label::Save, who) }, &test, threat)?;
            saved = Saved {
                passed: roll.meets(dc),
                fumbled: self.table.options.is_fumble(roll),
                short_by: (dc - roll.total).max(0),
            };
        }
        if !saved.passed && (target.passes || self.awaits_for(who, When::FailsSave.bit())) {
            saved.passed = self.after_failed_save(target, (test, saved), threat)?;
        }
        Ok(saved)
    }
}
