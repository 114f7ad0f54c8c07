//! What a hit or a failed save does beside its damage, and the saves that are repeated against it.

use itertools::Itertools;

use super::{EventKind, Play, Target};
use crate::creature::{Condition, Lapse, RepeatedSave, Rider, Timer, Until};
use crate::dice::{CreatureId, Played};
use crate::limits;
use crate::pack::{BASE, Features};

impl Play<'_> {
    /// Lowers the hit point maximum by `taken` if it does that, and gives its conditions. `from` used the action.
    #[cold]
    pub fn apply_rider(&mut self, from: Option<CreatureId>, who: CreatureId, rider: &Rider, taken: i32) -> Played {
        if rider.lowers_max && taken > 0 && self.table[who].is_alive() {
            let drained = &mut self.table[who].drained;
            *drained = (*drained + taken).min(limits::AMOUNT);
            self.tell(who, EventKind::Drained { by: taken });
        }
        let until = self.lasting(from, who, rider);
        let repeats = rider.repeats.filter(|_| self.table.options.features == Features::Applied);
        for &id in rider.conditions {
            // No save stands a creature up.
            let save = repeats.filter(|_| id != BASE.prone).map(|it| RepeatedSave { ability: it.ability, dc: it.dc });
            if self.table[who].is_alive() {
                self.gain(who, Condition { save, ..Condition::new(id, until) })?;
            }
        }
        self.settle(who)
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
        let saves = self.table[who].conditions.iter().filter_map(|condition| condition.save);
        if saves.clone().next().is_none() || !self.table[who].is_alive() {
            return Ok(());
        }
        for save in saves.unique().collect_vec() {
            if self.saving_throw(&Target::new(who), save.ability, save.dc)?.passed {
                self.end_conditions(who, |condition| condition.save == Some(save));
            }
        }
        Ok(())
    }
}
