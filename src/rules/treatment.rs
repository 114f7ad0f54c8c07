//! Quick fixes, repairs and surgery.

use super::{Ending, EventKind, Note, Plan, Play, Stats, TestKind, Treatment};
use crate::creature::{Hands, Injury, Limb, Skill};
use crate::dice::{Ask, CreatureId, Label, Played};
use crate::pack::{FixRemoves, FixResult};
use crate::refusal::{Obstacle, Refusal, refuse};
use crate::word::{Id, listed};

/// Which of a creature's entries a command means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Wanted {
    pub id: Id,
    pub limb: Option<Limb>,
}

impl Stats<'_> {
    /// Oldest first, and never empty.
    pub(super) fn matching(self, wanted: Wanted) -> Result<Vec<Injury>, Refusal> {
        let injuries = &self.creature.injuries;
        let fits = |injury: &&Injury| injury.id == wanted.id && (wanted.limb.is_none() || injury.limb == wanted.limb);
        let found: Vec<_> = injuries.iter().filter(fits).copied().collect();
        if found.is_empty() {
            let place = |limb: Option<Limb>| limb.map(|limb| format!(" on the {}", limb.spoken())).unwrap_or_default();
            let name = |id, limb| format!("{}{}", self.pack.injury_name(id), place(limb));
            let others = listed(itertools::Itertools::unique(injuries.iter().map(|it| name(it.id, it.limb))), "and");
            let has = if injuries.is_empty() { "nor any other injury".into() } else { format!("but has {others}") };
            refuse!("{} has no {}, {has}.", self.creature.name, name(wanted.id, wanted.limb));
        }
        Ok(found)
    }
}

pub(super) fn minutes(minutes: u32) -> u64 {
    u64::from(minutes) * 60
}

impl Play<'_> {
    fn must_be_able(&self, helper: CreatureId, patient: CreatureId, way: Treatment, hands: Option<Hands>) -> Played {
        self.must_live(helper)?;
        self.stats(helper).may_treat(patient, way)?;
        Ok(self.stats(helper).hands(hands).map(drop)?)
    }

    /// Hands that were named earlier may have been hurt since.
    fn hands_now(&mut self, helper: CreatureId, named: Option<Hands>) -> Played<Hands> {
        self.hands(helper, named.filter(|_| self.stats(helper).hands(named).is_ok()))
    }

    pub fn quick_fix(
        &mut self,
        patient: CreatureId,
        wanted: Wanted,
        helper: CreatureId,
        as_action: bool,
        hands: Option<Hands>,
    ) -> Played {
        self.must_live(patient)?;
        let entries = self.stats(patient).matching(wanted)?;
        let entry = *entries.iter().find(|injury| !injury.is_fixed()).unwrap_or(&entries[0]);
        let Some(fix) = self.pack.injuries.get(&entry.id).and_then(|def| def.quick_fix) else {
            refuse!(Obstacle::NoQuickFix { on_armor: entry.on_armor() } => "{} has no quick fix.", self.pack.injury_name(entry.id));
        };
        let treatment = Treatment::QuickFix { as_action };
        self.must_be_able(helper, patient, treatment, hands)?;
        if as_action {
            self.table[helper].healer_spent = true;
        } else {
            self.must_be_at_peace("A quick fix without Healer")?;
            self.pass_time(treatment.takes(self.pack))?;
        }
        if !self.table[patient].is_alive() || self.table[patient].injury(entry.number).is_none() {
            self.note(patient, Note::InjuryGone);
            return Ok(());
        } else if !self.table[helper].is_alive() {
            self.note(helper, Note::HelperDown);
            return Ok(());
        }
        if self.treat(helper, patient, entry, treatment, hands)? == Some(true) {
            let every = self.table.options.fix_removes == FixRemoves::All;
            let this = |injury: &Injury| injury.number == entry.number;
            match fix.result {
                FixResult::Removes => {
                    self.end_injuries(patient, Ending::QuickFix, |it| this(it) || (every && it.id == entry.id));
                }
                FixResult::Suspends => self.suspend(patient, self.pack.recovery.fix_lasts, this),
            }
        }
        Ok(())
    }

    /// Whether the helper's roll succeeds. Absent when no roll is open to the helper.
    fn treat(
        &mut self,
        helper: CreatureId,
        patient: CreatureId,
        injury: Injury,
        treatment: Treatment,
        hands: Option<Hands>,
    ) -> Played<Option<bool>> {
        let (hands, def) = (self.hands_now(helper, hands)?, self.pack.injuries.get(&injury.id));
        let Some((test, dc)) = def.and_then(|def| self.stats(helper).treatment_roll(treatment, def, hands)) else {
            return Ok(None);
        };
        let label = if matches!(treatment, Treatment::Surgery { .. }) { Label::Surgery } else { Label::Check };
        self.tell(helper, EventKind::Treating { label, patient, injury });
        let ask = Ask { dc: Some(dc), about: Some(injury.id), patient: Some(patient), ..Ask::new(label, helper) };
        Ok(Some(self.roll_for(ask, &test)?.meets(dc)))
    }

    /// Of two fixes, the later end holds.
    pub(super) fn suspend(&mut self, who: CreatureId, lasts: u32, chosen: impl Fn(&Injury) -> bool) {
        let (until, turn) = (Some(self.table.scene.clock + minutes(lasts)), self.table.current());
        for injury in self.table[who].injuries.iter_mut().filter(|injury| chosen(injury)) {
            if until >= injury.fixed_until {
                (injury.fixed_until, injury.fixed_in) = (until, turn);
            }
            self.events.push(super::Event { who, what: EventKind::Fixed { injury: *injury } });
        }
        self.cap_hit_points(who);
    }

    /// Clears one stack from armor, whether it is worn or taken off.
    pub fn repair(&mut self, owner: CreatureId, helper: CreatureId, mending: bool, hands: Option<Hands>) -> Played {
        let creature = &self.table[owner];
        let Some(entry) = creature.damaged_armor() else {
            refuse!("{} has no damaged armor to repair.", creature.name);
        };
        self.must_be_at_peace("A repair")?;
        let treatment = Treatment::Repair { mending };
        self.must_be_able(helper, owner, treatment, hands)?;
        self.pass_time(treatment.takes(self.pack))?;
        if !mending && self.treat(helper, owner, entry, treatment, hands)? == Some(false) {
            return Ok(());
        }
        self.mend_armor(owner, entry);
        Ok(())
    }

    pub(super) fn mend_armor(&mut self, owner: CreatureId, entry: Injury) {
        let creature = &mut self.table[owner];
        let stowed = creature.stowed.iter_mut().map(|stowed| &mut stowed.injuries);
        stowed.chain([&mut creature.injuries]).for_each(|list| list.retain(|injury| injury.number != entry.number));
        self.tell(owner, EventKind::InjuryEnded { injury: entry, how: Ending::Repair });
    }

    pub fn plan_surgery(
        &mut self,
        patient: CreatureId,
        wanted: Wanted,
        surgeon: CreatureId,
        medicine: bool,
        hands: Option<Hands>,
    ) -> Played {
        self.must_live(patient)?;
        self.must_live(surgeon)?;
        let (injury, name) = (self.stats(patient).matching(wanted)?[0], self.pack.injury_name(wanted.id));
        let Some(def) = self.pack.injuries.get(&injury.id).filter(|def| def.surgery.is_some()) else {
            refuse!(Obstacle::NoSurgery(self.table[patient].name.clone()) => "{name} needs no surgery.");
        };
        let (stats, treatment) = (self.stats(surgeon), Treatment::Surgery { medicine });
        stats.may_treat(patient, treatment)?;
        let Some((test, dc)) = stats.treatment_roll(treatment, def, stats.hands(hands)?) else {
            let obstacle = match stats.sheet().surgeon {
                Some(_) => Obstacle::MedicineNotEnough,
                None => Obstacle::NoSurgeonsTools(stats.creature.name.clone()),
            };
            refuse!(obstacle => "{name} needs surgeon's tools; Medicine is not enough.");
        };
        let plans = &mut self.table.scene.plans;
        plans.retain(|plan| (plan.patient, plan.injury) != (patient, injury.number));
        plans.push(Plan { patient, injury: injury.number, surgeon, medicine, hands });
        let medicine = test.kind == TestKind::Skill(Skill::Medicine);
        self.tell(patient, EventKind::Planned { injury, surgeon, medicine, dc });
        Ok(())
    }

    pub fn cancel_surgery(&mut self, patient: CreatureId, wanted: Wanted) -> Played {
        let entries = self.stats(patient).matching(wanted)?;
        let planned = |plan: &Plan| plan.patient == patient && entries.iter().any(|it| it.number == plan.injury);
        let Some(place) = self.table.scene.plans.iter().position(planned) else {
            refuse!("No surgery is planned for that injury.");
        };
        let surgeon = self.table.scene.plans.remove(place).surgeon;
        self.tell(patient, EventKind::PlanDropped { surgeon });
        Ok(())
    }

    /// Rolls every planned surgery, and returns the patients for whom one failed.
    pub(super) fn operate(&mut self) -> Played<Vec<CreatureId>> {
        let mut failed = Vec::new();
        for Plan { patient, injury, surgeon, medicine, hands } in std::mem::take(&mut self.table.scene.plans) {
            let living = self.table.get(patient).filter(|patient| patient.is_alive());
            let Some(&entry) = living.and_then(|patient| patient.injury(injury)) else { continue };
            let able = self.table.get(surgeon).is_some_and(|it| !self.table.stats_of(it).is_incapacitated());
            match if able { self.treat(surgeon, patient, entry, Treatment::Surgery { medicine }, hands)? } else { None }
            {
                None => self.tell(patient, EventKind::PlanDropped { surgeon }),
                Some(true) => self.end_injuries(patient, Ending::Surgery, |it| it.number == injury),
                Some(false) => failed.push(patient),
            }
        }
        Ok(failed)
    }
}
