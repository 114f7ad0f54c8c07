//! Which moments a creature's triggers wait for, so that the other moments cost it nothing.
//!
//! Each moment is a bit. Those that come with every blow have further bits for their kinds, and a trigger waits only
//! for the kinds in which its tests could hold.

use std::rc::Rc;

use super::held::HeldFeature;
use crate::feature::{Predicate, Step, Trigger, When, Whose};
use crate::pack::RollKind;
use crate::rules::{Stats, TestKind};
use crate::word::Id;

/// A condition hangs on another creature.
pub const TIES: u64 = 1 << 63;
/// One of those is a grip.
pub const GRIPS: u64 = 1 << 62;
/// It has taken damage of a type that it [minds](Stats::minds).
pub const DAMAGED_BY_TYPE: u64 = When::Damaged.bit() << 32;

/// These moments of a d20 roll, for a roll of this kind. Their own bits stand for checks.
#[inline(always)]
pub const fn of_roll(moments: u64, kind: TestKind) -> u64 {
    match kind {
        TestKind::Attack => moments << 32,
        TestKind::Save(_) | TestKind::Concentration | TestKind::Death => moments << 48,
        _ => moments,
    }
}

/// These moments of a blow, for one that is a crit or is not.
#[inline(always)]
pub const fn of_blow(moments: u64, crit: bool) -> u64 {
    if crit { moments << 32 } else { moments }
}

/// The moments that triggers wait for.
#[derive(Clone, Copy, Default)]
pub struct Moments {
    pub own: u64,
    /// Those of other creatures.
    pub watched: u64,
    /// Those of its own that bring only a reminder, or a choice that nobody is asked.
    pub unseen: u64,
}

/// One trigger of a creature's.
pub struct Waiting {
    pub held: HeldFeature,
    /// Among the triggers of `held`.
    place: usize,
    pub whose: Whose,
    pub moments: u64,
    /// Those of them that matter in play that nobody reads.
    pub counted: u64,
    /// The damage types of [`DAMAGED_BY_TYPE`].
    kinds: Vec<Id>,
}

impl Waiting {
    #[inline(always)]
    pub(super) fn trigger(&self) -> &Trigger {
        &self.held.passive().triggers[self.place]
    }

    fn new(held: &HeldFeature, place: usize, trigger: &Trigger) -> Self {
        let (own, tests) = (trigger.when.bit(), &trigger.first.all);
        let types = |it: &Predicate| if let Predicate::DamageType(kinds) = it { Some(kinds.clone()) } else { None };
        let kinds =
            tests.iter().find_map(types).filter(|_| (trigger.when, trigger.whose) == (When::Damaged, Whose::Own));
        let moments = match trigger.when {
            When::Rolls | When::Rolled => tests.iter().fold(every_roll(own), |all, it| all & rolls_passing(it, own)),
            When::Hits | When::DealsDamage => of_blow(own, true) | of_blow(own, tests.contains(&Predicate::Crit)),
            _ if kinds.is_some() => DAMAGED_BY_TYPE,
            _ => own,
        };
        Self {
            held: held.clone(),
            place,
            whose: trigger.whose,
            moments,
            counted: if only_reminds(trigger) { 0 } else { moments & held.moments_unprompted(trigger) },
            kinds: kinds.into_iter().flatten().map(|kind| held.numbers.or_chosen(kind)).collect(),
        }
    }
}

fn every_roll(moment: u64) -> u64 {
    moment | of_roll(moment, TestKind::Attack) | of_roll(moment, TestKind::Death)
}

/// The kinds of this moment of a d20 roll in which the test could hold.
fn rolls_passing(test: &Predicate, moment: u64) -> u64 {
    let [attack, save] = [TestKind::Attack, TestKind::Death].map(|kind| of_roll(moment, kind));
    let of_kind = |kind: &RollKind| match kind {
        RollKind::D20 => every_roll(moment),
        RollKind::Attack => attack,
        RollKind::Save | RollKind::DeathSave | RollKind::Concentration | RollKind::AbilitySave(_) => save,
        RollKind::Check | RollKind::Initiative | RollKind::AbilityCheck(_) | RollKind::Skill(_) => moment,
        RollKind::Hearing | RollKind::PerceptionByHearing | RollKind::Sight => moment,
    };
    match test {
        Predicate::Attack | Predicate::Melee | Predicate::Ranged | Predicate::Weapon => attack,
        Predicate::Against(_) => save,
        Predicate::Roll(kinds) => kinds.iter().fold(0, |all, kind| all | of_kind(kind)),
        _ => every_roll(moment),
    }
}

fn only_reminds(trigger: &Trigger) -> bool {
    matches!(trigger.first.steps[..], [Step::Remind(_)])
        && (trigger.first.roll.is_none() && trigger.first.otherwise.is_empty() && trigger.then.is_empty())
        && !(trigger.takes.is_some() || trigger.spends.is_some() || trigger.slot || trigger.once_a_turn)
}

impl Stats<'_> {
    /// Most creatures have nothing that could have one.
    #[inline]
    pub(in crate::rules) fn may_have_triggers(self) -> bool {
        !self.sheet().derived.features.is_empty()
            || self.sheet().legendary_resistance > 0
            || self.creature.conditions.iter().any(|it| it.applied.is_some())
    }

    /// Its triggers that wait for a moment, in order.
    #[inline]
    pub(super) fn waiting(self) -> Rc<[Waiting]> {
        match self.stat_cache() {
            Some(cache) => cache.waiting.get_or_init(|| self.find_waiting()).clone(),
            None => self.find_waiting(),
        }
    }

    #[cold]
    fn find_waiting(self) -> Rc<[Waiting]> {
        let mut all = Vec::new();
        for held in self.held(|passive| passive.triggers.iter().any(|it| it.when != When::Used)) {
            let triggers = held.passive().triggers.iter().enumerate().filter(|(_, it)| it.when != When::Used);
            all.extend(triggers.map(|(place, trigger)| Waiting::new(&held, place, trigger)));
        }
        all.into()
    }

    pub(in crate::rules) fn minded(self) -> u64 {
        self.waiting().iter().flat_map(|it| &it.kinds).fold(0, |all, kind| all | kind.bit())
    }

    /// Whether a trigger of its own waits for it to take damage of one of these types.
    #[inline(never)]
    pub(super) fn minds(self, kinds: &[Option<Id>]) -> bool {
        self.waiting().iter().any(|it| it.kinds.iter().any(|&kind| kinds.contains(&Some(kind))))
    }

    #[inline]
    pub(in crate::rules) fn moments(self) -> Moments {
        self.cached(|cache| &cache.moments, Self::find_moments)
    }

    fn find_moments(self) -> Moments {
        let mut all = Moments::default();
        for it in self.waiting().iter() {
            match it.whose {
                Whose::Own => (all.own, all.unseen) = (all.own | it.counted, all.unseen | (it.moments & !it.counted)),
                _ => all.watched |= it.moments,
            }
        }
        all
    }
}
