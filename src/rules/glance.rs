//! Figures that are kept from one change of a creature to the next, so that a simulated blow need not derive them.
//!
//! Only the simulator takes a glance, and only for the length of a fight. A rule that changes a creature's injuries,
//! conditions, status or maximum goes through [`Play::change`], which drops it. Debug builds check every use.

use std::fmt::Debug;

use super::{Play, Stats, Table};
use crate::creature::{Calm, Condition, Creature, Defences, Glance, Kept, Status, Until};
use crate::dice::CreatureId;
use crate::pack::{BASE, Topic};

/// Keeps what is rare out of the code of an ordinary blow. With a `move` closure, nothing is spilled for it either.
#[cold]
#[inline(never)]
pub(super) fn apart<T>(rare: impl FnOnce() -> T) -> T {
    rare()
}

impl Stats<'_> {
    /// Whether it is known that no effect on this topic acts on it.
    #[inline(always)]
    pub(super) fn is_idle(self, topic: Topic) -> bool {
        let idle = self.creature.glance.is_idle(topic);
        debug_assert!(!idle || self.topics() & topic.bit() == 0, "a stale glance at {topic:?}");
        idle
    }

    /// A figure from the glance if there is one.
    #[inline(always)]
    pub(super) fn recall<T: PartialEq + Debug>(self, kept: impl Fn(&Kept) -> T, derive: impl Fn(Self) -> T) -> T {
        let Some(figure) = self.creature.glance.kept.as_ref().map(kept) else { return apart(move || derive(self)) };
        debug_assert_eq!(figure, derive(self), "a stale glance");
        figure
    }

    /// Whether it is known to act and roll just as its sheet says, with either hand.
    #[inline(always)]
    pub(super) fn is_unhindered(self) -> bool {
        let idle = self.is_idle(Topic::Rolls) & self.is_idle(Topic::Acting);
        idle && self.creature.status == Status::Up && self.good_arms() == [true; 2]
    }

    fn kept(self) -> Kept {
        let (ac, threshold, max_hp) = (self.ac(), self.threshold(), self.max_hp());
        Kept { ac, threshold, max_hp, arms: self.good_arms(), defenceless: self.is_defenceless() }
    }

    /// Whether all damage reaches it as it was rolled.
    #[inline(always)]
    pub(super) fn is_defenceless(self) -> bool {
        self.recall(
            |kept| kept.defenceless,
            |it| {
                let Defences { resist, immune, vulnerable, resist_nonmagical, immune_nonmagical, .. } =
                    &it.sheet().defences;
                [resist, immune, vulnerable, resist_nonmagical, immune_nonmagical].iter().all(|list| list.is_empty())
                    && !it.any(Topic::Defence, |_| true)
            },
        )
    }
}

impl Table {
    /// Takes a glance at each creature that has none, and sees what nobody waits for.
    pub fn glance(&mut self) -> Calm {
        let mut calm = Calm { turns: true, clock: true };
        for place in 0..self.creatures.len() {
            if self.creatures[place].glance.kept.is_none() {
                self.glance_at(self.creatures[place].id);
            }
            let own = self.creatures[place].glance.calm;
            calm = Calm { turns: calm.turns & own.turns, clock: calm.clock & own.clock };
        }
        calm
    }

    pub(super) fn glance_at(&mut self, who: CreatureId) {
        let creature = &mut self[who];
        creature.glance.calm = creature.calm();
        if let Some((idle, kept)) = creature.glance.fallen.filter(|_| creature.has_only_fallen()) {
            (creature.glance.idle, creature.glance.kept) = (idle, Some(kept));
            return;
        }
        self[who].glance.idle = !self.stats(who).topics();
        self[who].glance.kept = Some(self.stats(who).kept());
    }

    /// Takes the glance that each would have at 0 hit points, which most runs would otherwise derive again.
    pub fn foresee_falls(&mut self) {
        for place in 0..self.creatures.len() {
            let (conditions, glance) = (vec![Condition::new(BASE.prone, Until::Ended)], Glance::default());
            let fallen = Creature { status: Status::Dying, hp: 0, conditions, glance, ..self.creatures[place].clone() };
            let stats = self.stats_of(&fallen);
            self.creatures[place].glance.fallen = fallen.has_only_fallen().then(|| (!stats.topics(), stats.kept()));
        }
    }

    /// Before anything but a fight's own rules touches the table.
    pub fn look_away(&mut self) {
        self.creatures.iter_mut().for_each(|creature| creature.glance = Glance::default());
    }
}

impl Creature {
    fn has_only_fallen(&self) -> bool {
        let only_prone = matches!(&self.conditions[..], [only] if only.id == BASE.prone && only.effects.is_empty());
        self.is_down() && only_prone && self.injuries.is_empty() && self.drained == 0
    }

    fn calm(&self) -> Calm {
        let turns = self.conditions.iter().all(|it| it.until.anchor().is_none());
        let untouched = self.injuries.is_empty() && self.conditions.is_empty() && self.status != Status::Stable;
        Calm { turns, clock: untouched || self.next_deadline().is_none() }
    }
}

impl Play<'_> {
    /// The creature, for a change that may alter its figures or start a timer.
    #[inline]
    pub(super) fn change(&mut self, who: CreatureId) -> &mut Creature {
        self.calm = Calm::default();
        let creature = &mut self.table[who];
        creature.glance = Glance { fallen: creature.glance.fallen, ..Glance::default() };
        creature
    }

    #[inline(always)]
    pub(super) fn is_calm(&self) -> Calm {
        let Calm { turns, clock } = self.calm;
        debug_assert!(self.table.creatures.iter().map(Creature::calm).all(|it| it.turns >= turns && it.clock >= clock));
        self.calm
    }
}
