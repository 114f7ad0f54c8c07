//! What a hit or a failed save does beside its damage, and the saves that are repeated against it.

use itertools::Itertools;

use super::features::Threat;
use super::{Aim, EventKind, HeldFeature, Play, Target};
use crate::creature::{Condition, Lapse, RepeatedSave, Rider, Timer, Until};
use crate::dice::{CreatureId, Played};
use crate::limits;
use crate::pack::{BASE, Effect, Features};

impl Play<'_> {
    /// Lowers the hit point maximum by `taken` if it does that, and gives its conditions. `from` used the action.
    #[cold]
    pub fn apply_rider(&mut self, from: Option<CreatureId>, who: CreatureId, rider: &Rider, taken: i32) -> Played {
        if rider.lowers_max {
            self.drain(who, taken);
        }
        let (until, applied) = (self.lasting(from, who, rider), self.table.options.features == Features::Applied);
        let is_too_large = applied && rider.up_to.is_some_and(|size| self.table[who].sheet.size > size);
        for &id in rider.conditions.iter().filter(|_| !is_too_large) {
            // No save or escape stands a creature up.
            let can_end = applied && id != BASE.prone;
            let save = rider.repeats.filter(|_| can_end).map(|it| RepeatedSave { ability: it.ability, dc: it.dc });
            let escape = rider.escape.filter(|_| can_end);
            // A web or a net holds whatever becomes of the one who threw it.
            let by = escape.and(from).filter(|_| rider.conditions.contains(&BASE.grappled));
            if self.table[who].is_alive() {
                self.gain(who, Condition { save, escape, by, ..Condition::new(id, until) })?;
            }
        }
        self.settle(who)
    }

    /// Lowers its hit point maximum until a long rest.
    pub(super) fn drain(&mut self, who: CreatureId, by: i32) {
        if by > 0 && self.table[who].is_alive() {
            let drained = &mut self.table[who].drained;
            *drained = drained.saturating_add(by).min(limits::AMOUNT);
            self.tell(who, EventKind::Drained { by });
        }
    }

    fn lasting(&self, from: Option<CreatureId>, who: CreatureId, rider: &Rider) -> Until {
        match (rider.lapse.filter(|_| self.table.current().is_some()), from) {
            (Some(Lapse::TargetStart), _) => Until::TurnStart(who),
            (Some(Lapse::TargetEnd), _) => Until::TurnEnd(who, Timer::new(1)),
            (Some(Lapse::UserStart), Some(user)) => Until::TurnStart(user),
            (Some(Lapse::UserEnd), Some(user)) => Until::TurnEnd(user, Timer::new(1)),
            _ => rider.seconds.map_or(Until::Ended, |seconds| Until::Clock(self.table.scene.clock + seconds)),
        }
    }

    /// At the end of its turn. Conditions that wait on the same save end together.
    pub(super) fn repeat_saves(&mut self, who: CreatureId) -> Played {
        let key = |it: &Condition| Some((it.save?, it.applied.as_ref().map(|applied| (applied.of, it.by))));
        for due @ (save, _) in self.table[who].conditions.iter().filter_map(key).unique().collect_vec() {
            let waiting = self.table[who].conditions.iter().filter(|it| key(it) == Some(due));
            let Some(first) = waiting.clone().next().filter(|_| self.table[who].is_alive()) else { continue };
            let context = HeldFeature::of_condition(who, first).map(|held| held.context(None, &Aim::default()));
            let given = waiting.flat_map(|it| it.effects.iter().filter_map(Effect::condition).chain([it.id]));
            let threat = Threat { context: context.as_ref(), conditions: &given.collect_vec(), ..Threat::default() };
            if self.save_from(&Target::new(who), save.ability, save.dc, threat)?.passed {
                self.end_conditions(who, |condition| key(condition) == Some(due));
            }
        }
        Ok(())
    }
}
