//! One day and its night: healing first, then surgery on what is left, during a long rest.

use std::rc::Rc;

use itertools::Itertools;

use super::healing::Remedies;
use crate::creature::{Creature, Injury, Status};
use crate::dice::{CreatureId, Played};
use crate::limits;
use crate::odds::{SURGERY, prospects};
use crate::pack::FixResult;
use crate::refusal::{Obstacle, Refusal, refuse};
use crate::rules::{DAY, Play, Rest, Table, Treatment, Wanted};

/// Up, with every hit point, and with no injury but to its armor.
pub fn is_whole(table: &Table, creature: &Creature) -> bool {
    creature.status == Status::Up
        && creature.injuries.iter().all(Injury::on_armor)
        && table.stats_of(creature).max_hp().is_none_or(|max| creature.hp >= max && creature.drained == 0)
}

/// Whether anyone has a chance to treat it by surgery.
pub fn has_surgeon(table: &Table, patient: &Creature, injury: &Injury) -> bool {
    best(table, patient, injury, &SURGERY).is_some()
}

/// Nobody tries what cannot succeed, since a failed surgery costs the rest.
fn best(table: &Table, patient: &Creature, injury: &Injury, ways: &[Treatment]) -> Option<(CreatureId, Treatment)> {
    let likeliest = prospects(table, patient, injury, ways).into_iter().find(|it| it.chance != Some(0.0))?;
    Some((likeliest.offer.helper.id, likeliest.offer.treatment))
}

fn is_removed_by_a_fix(table: &Table, injury: &Injury) -> bool {
    let fix = table.pack.injuries.get(&injury.id).and_then(|def| def.quick_fix);
    fix.is_some_and(|fix| fix.result == FixResult::Removes)
}

/// Whether it would still be there after a night's rest.
fn lasts(table: &Table, injury: &Injury) -> bool {
    !injury.on_armor() && injury.timer.is_none() && !(table.options.rest_removes && is_removed_by_a_fix(table, injury))
}

pub struct Downtime {
    /// Seconds from the end of one rest to the start of the next.
    waking: u64,
    /// A day, unless a house rule makes a long rest take that or more.
    pub days_a_rest: u32,
    steps: usize,
    remedies: Rc<Remedies>,
}

impl Downtime {
    /// Weighing one helper for one injury.
    const OFFER: usize = 20;

    pub fn new(table: &Table) -> Result<Self, Refusal> {
        let party = || table.living().filter(|creature| creature.in_party());
        if table.scene.fight.is_some() {
            refuse!(Obstacle::TooLongForAFight => "Downtime takes too long for a fight.");
        } else if party().next().is_none() {
            refuse!("There is no party to rest. Add the characters first.");
        } else if let Some(dying) = party().find(|creature| creature.status == Status::Dying) {
            refuse!("{} is dying. Heal or stabilize them first, or make their death saves.", dying.name);
        }
        let rest = Treatment::Surgery { medicine: false }.takes(&table.pack);
        let days = rest / DAY + 1;
        Ok(Self { waking: days * DAY - rest, days_a_rest: days as u32, steps: 0, remedies: Remedies::of(table).into() })
    }

    pub fn is_spent(&self) -> bool {
        self.steps > limits::DOWNTIME_STEPS
    }

    fn spend(&mut self, steps: usize) -> Played {
        self.steps += steps;
        if self.is_spent() {
            refuse!("That is too much to play out at once. Let fewer days pass at a time.");
        }
        Ok(())
    }

    pub fn pass_day(&mut self, play: &mut Play) -> Played {
        let (bedtime, told) = (play.table.scene.clock + self.waking, play.events.len());
        self.remedies.clone().heal(play, lasts, |steps| self.spend(steps))?;
        if !play.table.options.rest_removes {
            self.try_fixes(play)?;
        }
        play.wait(bedtime.saturating_sub(play.table.scene.clock))?;
        self.plan_surgeries(play)?;
        play.rest(Rest::Long, &[], &[])?;
        self.spend((play.events.len() - told + 10) * (1 + play.table.creatures.len() / 10))
    }

    /// The party's injuries of this sort. A command means the oldest of a kind on a limb, so each kind comes once.
    fn cases(&mut self, table: &Table, chosen: impl Fn(&Injury) -> bool) -> Played<Vec<(CreatureId, Injury)>> {
        let mut cases = Vec::new();
        for patient in table.living().filter(|it| it.in_party() && !it.injuries.is_empty()) {
            let own = patient.injuries.iter().filter(|injury| chosen(injury)).unique_by(|it| (it.id, it.limb));
            cases.extend(own.map(|injury| (patient.id, *injury)));
        }
        self.spend(cases.len() * table.creatures.len() * Self::OFFER).map(|()| cases)
    }

    /// One try a day at what a quick fix removes, where a rest does not.
    fn try_fixes(&mut self, play: &mut Play) -> Played {
        for (who, injury) in self.cases(&play.table, |injury| is_removed_by_a_fix(&play.table, injury))? {
            let (patient, ways) = (&play.table[who], [Treatment::QuickFix { as_action: false }]);
            if patient.is_alive()
                && patient.injury(injury.number).is_some()
                && let Some((helper, _)) = best(&play.table, patient, &injury, &ways)
            {
                play.quick_fix(who, Wanted { id: injury.id, limb: injury.limb }, helper, false, None)?;
            }
        }
        Ok(())
    }

    /// A plan that the game master has made stands.
    fn plan_surgeries(&mut self, play: &mut Play) -> Played {
        let needs_it = |injury: &Injury| {
            lasts(&play.table, injury) && play.pack.injuries.get(&injury.id).is_some_and(|def| def.surgery.is_some())
        };
        for (who, injury) in self.cases(&play.table, needs_it)? {
            if play.table.plan_for(who, &injury).is_none()
                && let Some((surgeon, Treatment::Surgery { medicine })) =
                    best(&play.table, &play.table[who], &injury, &SURGERY)
            {
                play.plan_surgery(who, Wanted { id: injury.id, limb: injury.limb }, surgeon, medicine, None)?;
            }
        }
        Ok(())
    }
}
