//! Quick fixes, repairs and surgery.

use super::{Ending, EventKind, Note, Plan, Play, Stats, Test, TestKind, Tool};
use crate::creature::{Hands, Injury, Limb, Skill};
use crate::dice::{CreatureId, Label, Played};
use crate::pack::{FixRemoves, FixResult, Surgery};
use crate::refusal::{Refusal, refuse};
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

    /// The better of Medicine and surgeon's tools.
    pub fn fix_test(self, hands: Hands) -> Test {
        let medicine = Test { hands, ..Test::new(TestKind::Skill(Skill::Medicine)) };
        match self.sheet().surgeon {
            Some(_) => self.better(medicine, Test { kind: TestKind::Tool(Tool::Surgeon), ..medicine }),
            None => medicine,
        }
    }

    /// This surgeon's roll and its DC, or nothing when the injury has no route open to them.
    pub fn surgery_test(self, surgery: Surgery, medicine: bool, hands: Hands) -> Option<(Test, i32)> {
        let (kind, dc) = match self.sheet().surgeon {
            Some(_) if !medicine => (TestKind::Tool(Tool::Surgeon), surgery.tools),
            _ => (TestKind::Skill(Skill::Medicine), surgery.medicine?),
        };
        Some((Test { hands, ..Test::new(kind) }, dc))
    }
}

pub(super) fn minutes(minutes: u32) -> u64 {
    u64::from(minutes) * 60
}

impl Play<'_> {
    fn must_be_able(&self, helper: CreatureId, hands: Option<Hands>) -> Played {
        self.must_live(helper)?;
        if self.stats(helper).is_incapacitated() {
            refuse!("{} is incapacitated. Name someone else with by=.", self.table[helper].name);
        }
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
            let cure = if entry.on_armor() { "Use repair" } else { "Magical healing treats it, or use cure" };
            refuse!("{} has no quick fix. {cure}.", self.pack.injury_name(entry.id));
        };
        self.must_be_able(helper, hands)?;
        if as_action {
            self.spend_healer(helper)?;
        } else {
            self.must_be_at_peace("A quick fix without Healer")?;
            self.pass_time(minutes(self.pack.recovery.fix_takes))?;
        }
        if !self.table[patient].is_alive() || self.table[patient].injury(entry.number).is_none() {
            self.note(patient, Note::InjuryGone);
            return Ok(());
        } else if !self.table[helper].is_alive() {
            self.note(helper, Note::HelperDown);
            return Ok(());
        }
        let hands = self.hands_now(helper, hands)?;
        let test = self.stats(helper).fix_test(hands);
        if self.treat(helper, Label::Check, patient, entry, &test, fix.dc)? {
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

    fn treat(
        &mut self,
        helper: CreatureId,
        label: Label,
        patient: CreatureId,
        injury: Injury,
        test: &Test,
        dc: i32,
    ) -> Played<bool> {
        self.tell(helper, EventKind::Treating { label, patient, injury });
        Ok(self.roll_about(helper, label, test, Some(dc), Some(injury.id))?.meets(dc))
    }

    fn spend_healer(&mut self, helper: CreatureId) -> Played {
        let name = &self.table[helper].name;
        if !self.stats(helper).is_healer() {
            refuse!("{name} does not have the Healer feat. Leave \"healer\" out, or name a Healer with by=.");
        } else if self.table[helper].healer_spent {
            refuse!("{name} has used Healer already. It comes back after a short or long rest.");
        }
        self.table[helper].healer_spent = true;
        Ok(())
    }

    /// Of two fixes, the later end holds.
    pub(super) fn suspend(&mut self, who: CreatureId, lasts: u32, chosen: impl Fn(&Injury) -> bool) {
        let until = self.table.scene.clock + minutes(lasts);
        self.change(who);
        for injury in self.table[who].injuries.iter_mut().filter(|injury| chosen(injury)) {
            injury.fixed_until = injury.fixed_until.max(Some(until));
            self.events.push(super::Event { who, what: EventKind::Fixed { injury: *injury } });
        }
        self.cap_hit_points(who);
    }

    /// Clears one stack from armor, whether it is worn or taken off.
    pub fn repair(&mut self, owner: CreatureId, helper: CreatureId, mending: bool, hands: Option<Hands>) -> Played {
        let creature = &self.table[owner];
        let mut entries = creature.injuries.iter().chain(creature.stowed.iter().flat_map(|stowed| &stowed.injuries));
        let Some(&entry) = entries.find(|injury| injury.on_armor()) else {
            refuse!("{} has no damaged armor to repair.", creature.name);
        };
        self.must_be_at_peace("A repair")?;
        self.must_be_able(helper, hands)?;
        if !mending && self.table[helper].sheet.smith.is_none() {
            let name = &self.table[helper].name;
            refuse!("{name} has no smith's tools. Name a smith with by=, add \"mending\", or: set \"{name}\" smith=2");
        }
        self.pass_time(minutes(self.pack.recovery.repair_takes))?;
        if !mending {
            let test = Test { hands: self.hands_now(helper, hands)?, ..Test::new(TestKind::Tool(Tool::Smith)) };
            let dc = self.pack.injuries.get(&entry.id).and_then(|def| def.repair).unwrap_or(0);
            if !self.treat(helper, Label::Check, owner, entry, &test, dc)? {
                return Ok(());
            }
        }
        let creature = &mut self.table[owner];
        let stowed = creature.stowed.iter_mut().map(|stowed| &mut stowed.injuries);
        stowed.chain([&mut creature.injuries]).for_each(|list| list.retain(|injury| injury.number != entry.number));
        self.tell(owner, EventKind::InjuryEnded { injury: entry, how: Ending::Repair });
        Ok(())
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
        let Some(surgery) = self.pack.injuries.get(&injury.id).and_then(|def| def.surgery) else {
            refuse!("{name} needs no surgery. See how it ends with: show \"{}\"", self.table[patient].name);
        };
        if surgeon == patient {
            refuse!("Nobody operates on themselves. Name the surgeon with by=.");
        }
        let stats = self.stats(surgeon);
        let Some((test, dc)) = stats.surgery_test(surgery, medicine, stats.hands(hands)?) else {
            let surgeon = &stats.creature.name;
            let cure = match stats.sheet().surgeon {
                Some(_) => "Leave \"medicine\" out.".into(),
                None => format!("If {surgeon} has them: set \"{surgeon}\" surgeon=2"),
            };
            refuse!("{name} needs surgeon's tools; Medicine is not enough. {cure}");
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
            let surgery = self.pack.injuries.get(&entry.id).and_then(|def| def.surgery);
            let able = self.table.get(surgeon).is_some_and(|it| !self.table.stats_of(it).is_incapacitated());
            let hands = if able { self.hands_now(surgeon, hands)? } else { Hands::None };
            match surgery.filter(|_| able).and_then(|it| self.stats(surgeon).surgery_test(it, medicine, hands)) {
                None => self.tell(patient, EventKind::PlanDropped { surgeon }),
                Some((test, dc)) if self.treat(surgeon, Label::Surgery, patient, entry, &test, dc)? => {
                    self.end_injuries(patient, Ending::Surgery, |it| it.number == injury);
                }
                Some(_) => failed.push(patient),
            }
        }
        Ok(failed)
    }
}
