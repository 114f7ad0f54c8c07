//! Saving throws, alone or against an area.

use super::damage::Portions;
use super::{DamageContext, EventKind, Note, Origin, Play, Stats, Test, TestKind};
use crate::creature::{Ability, ActionSave, Condition, Lapse, Timer, Until};
use crate::dice::{Ask, CreatureId, Label, Played, Roller};
use crate::limits;
use crate::word::Id;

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
}

impl Stats<'_> {
    /// Whether the save attached to a hit is a save against damage, so that a fumble injures.
    pub fn saves_against_damage(self, save: &ActionSave, context: &DamageContext) -> bool {
        save.damage.parts.iter().any(|part| !self.defence(part.kind, context).immune)
    }

    pub fn share(self, target: &Target, save: &ActionSave, passed: bool) -> Share {
        let can_evade = target.evasion || (self.sheet().defences.evasion && !self.is_incapacitated());
        match (passed, can_evade && save.ability == Ability::Dex && !save.negates) {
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
        from: Option<CreatureId>,
        targets: &[Target],
        save: &ActionSave,
        context: &DamageContext,
    ) -> Played {
        let mut rolled = None::<Portions>;
        for target in targets {
            if self.is_dead_already(target.who) {
                continue;
            }
            let roller = if targets.len() > 1 { Roller::Area } else { Roller::Foe };
            let foe = Ask { roller, ..Ask::new(Label::Damage, target.who) };
            let ask = from.map_or(foe, |from| Ask::new(Label::Damage, from));
            let mut portions = match &rolled {
                Some(portions) => portions.clone(),
                None => rolled.insert(self.roll_damage(&ask, &save.damage, false)?).clone(),
            };
            let saved = self.saving_throw(target, save.ability, save.dc)?;
            let share = self.stats(target.who).share(target, save, saved.passed);
            portions.iter_mut().for_each(|portion| portion.share = share);
            let context = DamageContext { origin: Origin::Save, fumbled: saved.fumbled, ..*context };
            let taken = if portions.is_empty() { 0 } else { self.suffer(target.who, &portions, &context)? };
            if !saved.passed {
                self.fail_save(from, target.who, save, taken)?;
            }
        }
        Ok(())
    }

    pub fn saving_throw(&mut self, target: &Target, ability: Ability, dc: i32) -> Played<Saved> {
        let (who, test) = (target.who, target.test(ability));
        let mut saved = Saved { passed: false, fumbled: false };
        if self.stats(who).modifiers(&test).fails {
            self.explained(who, &test);
            self.tell(who, EventKind::FailedUnrolled(test.kind));
        } else {
            let roll = self.roll(who, Label::Save, &test, Some(dc))?;
            saved = Saved { passed: roll.meets(dc), fumbled: self.table.options.is_fumble(roll) };
        }
        let creature = &mut self.table[who];
        let left = creature.sheet.legendary_resistance.saturating_sub(creature.resistance_spent);
        if !saved.passed && target.passes {
            creature.resistance_spent += left.min(1);
            saved.passed = true;
            self.tell(who, EventKind::Passed);
        } else if !saved.passed && left > 0 {
            self.note(who, Note::LegendaryResistance { left });
        }
        Ok(saved)
    }

    /// What a failure does beside its damage.
    pub(super) fn fail_save(
        &mut self,
        from: Option<CreatureId>,
        who: CreatureId,
        save: &ActionSave,
        taken: i32,
    ) -> Played {
        let until = self.lasting(from, who, save.lapse, save.seconds);
        self.afflict(who, &save.conditions, until, save.lowers_max.then_some(taken))
    }

    /// When the conditions that an action of `from` gives to `who` end.
    pub(super) fn lasting(
        &self,
        from: Option<CreatureId>,
        who: CreatureId,
        lapse: Option<Lapse>,
        seconds: Option<u64>,
    ) -> Until {
        match (lapse.filter(|_| self.table.current().is_some()), from) {
            (Some(Lapse::TargetStart), _) => Until::TurnStart(who),
            (Some(Lapse::TargetEnd), _) => Until::TurnEnd(who, Timer::new(1)),
            (Some(Lapse::UserStart), Some(user)) => Until::TurnStart(user),
            (Some(Lapse::UserEnd), Some(user)) => Until::TurnEnd(user, Timer::new(1)),
            _ => seconds.map_or(Until::Ended, |seconds| Until::Clock(self.table.scene.clock + seconds)),
        }
    }

    /// Gives conditions, and lowers the hit point maximum.
    pub fn afflict(&mut self, who: CreatureId, conditions: &[Id], until: Until, drain: Option<i32>) -> Played {
        if let Some(taken) = drain.filter(|&taken| taken > 0)
            && self.table[who].is_alive()
        {
            let drained = &mut self.change(who).drained;
            *drained = (*drained + taken).min(limits::AMOUNT);
            self.tell(who, EventKind::Drained { by: taken });
        }
        for &id in conditions {
            if self.table[who].is_alive() {
                self.gain(who, Condition::new(id, until))?;
            }
        }
        if drain.is_some() || !conditions.is_empty() { self.settle(who) } else { Ok(()) }
    }
}
