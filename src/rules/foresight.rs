//! What could be done, asked beforehand: each helper's roll, what moving costs, and what a failed surgery loses. The
//! rules ask the same questions when they act, so an offer and its act cannot differ.

use super::{Plan, Play, Table, Test, Treatment};
#[cfg(feature = "app")]
use super::{Rest, Stats};
use crate::creature::{Creature, Hands, Injury};
use crate::dice::{CreatureId, Random};
#[cfg(feature = "app")]
use crate::pack::BASE;

/// The roll that one helper would make.
#[derive(Clone, Debug)]
pub struct Offer {
    /// As it will be when it rolls: its own quick fixes and blessings may have worn off by then.
    pub helper: Creature,
    pub treatment: Treatment,
    pub test: Test,
    pub dc: i32,
}

/// What a patient goes without when a failed surgery spoils the long rest.
#[cfg(feature = "app")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LostRest {
    /// Those that it keeps, and those that it would have had, if they differ.
    pub hit_points: Option<(i32, i32)>,
    pub hit_dice: bool,
    /// Uses of actions and feats.
    pub uses: bool,
    /// A level of exhaustion stays.
    pub exhaustion: bool,
    pub quick_fix: bool,
}

#[cfg(feature = "app")]
impl Stats<'_> {
    /// Past so many feet in a turn, all that hurts it on moving does so. Absent if nothing does, or it cannot move.
    pub fn hurts_past(self) -> Option<i32> {
        let mut furthest = None;
        self.each_pain(|_, past| furthest = furthest.max(Some(past)));
        furthest.filter(|_| self.top_speed() > 0)
    }
}

impl Table {
    /// The quick fix that there is time for: in a fight, only a Healer's.
    #[cfg(feature = "app")]
    pub fn quick_fix_at_hand(&self) -> Treatment {
        Treatment::QuickFix { as_action: self.scene.fight.is_some() }
    }

    /// Those on the patient's side who may set about this treatment.
    pub fn helpers(&self, patient: &Creature, treatment: Treatment) -> impl Iterator<Item = &Creature> {
        let (side, patient) = (patient.in_party(), patient.id);
        self.living().filter(move |it| it.in_party() == side && self.stats_of(it).may_treat(patient, treatment).is_ok())
    }

    /// The roll of each of them who has one.
    pub fn offers(&self, patient: &Creature, injury: &Injury, treatment: Treatment) -> Vec<Offer> {
        self.helpers(patient, treatment).filter_map(|helper| self.offer(helper, injury, treatment, None)).collect()
    }

    /// The surgery that is planned for this injury.
    pub fn plan_for(&self, patient: CreatureId, injury: &Injury) -> Option<&Plan> {
        self.scene.plans.iter().find(|plan| (plan.patient, plan.injury) == (patient, injury.number))
    }

    /// The roll that a plan comes to. Absent if the plan will be dropped.
    #[cfg(feature = "app")]
    pub fn planned_offer(&self, plan: &Plan, injury: &Injury) -> Option<Offer> {
        self.offer(self.get(plan.surgeon)?, injury, Treatment::Surgery { medicine: plan.medicine }, plan.hands)
    }

    fn offer(&self, helper: &Creature, injury: &Injury, treatment: Treatment, hands: Option<Hands>) -> Option<Offer> {
        let def = self.pack.injuries.get(&injury.id)?;
        // A wait that is too long to play out leaves it as far as it got.
        let helper = self.foresee(helper, |play| drop(play.pass_time(treatment.takes(&self.pack))));
        let stats = self.stats_of(&helper);
        let hands = stats.hands(hands).unwrap_or_else(|_| stats.usual_hand());
        let (test, dc) = stats.treatment_roll(treatment, def, hands).filter(|_| !stats.is_incapacitated())?;
        Some(Offer { helper, treatment, test, dc })
    }

    #[cfg(feature = "app")]
    pub fn lost_by_failed_surgery(&self, patient: &Creature) -> LostRest {
        let [rested, failed] = [false, true].map(|surgery_failed| {
            self.foresee(patient, |play| {
                _ = play.pass_time(Treatment::Surgery { medicine: false }.takes(&self.pack));
                play.finish_rest(patient.id, Rest::Long, surgery_failed);
            })
        });
        let exhaustion = |it: &Creature| it.conditions.iter().find(|it| it.id == BASE.exhaustion).map(|it| it.level);
        let open = |it: &Creature| it.injuries.iter().filter(|injury| !injury.is_fixed()).count();
        let spent = |it: &Creature| it.healer_spent || it.uses_spent.iter().any(|&spent| spent > 0);
        LostRest {
            hit_points: (failed.hp != rested.hp).then_some((failed.hp, rested.hp)),
            hit_dice: rested.hit_dice_spent != failed.hit_dice_spent,
            uses: spent(&rested) != spent(&failed),
            exhaustion: exhaustion(&rested) != exhaustion(&failed),
            quick_fix: open(&rested) < open(&failed),
        }
    }

    /// A copy of the creature after a rule has been played on it alone, outside any fight.
    fn foresee(&self, creature: &Creature, rule: impl FnOnce(&mut Play)) -> Creature {
        let mut alone = Self { pack: self.pack.clone(), options: self.options, ..Self::default() };
        alone.scene.clock = self.scene.clock;
        alone.creatures.push(creature.clone());
        rule(&mut Play::new(&mut alone, &self.pack, &mut Random::seeded(0), &mut Vec::new()));
        alone.creatures.pop().unwrap_or_else(|| creature.clone())
    }
}
