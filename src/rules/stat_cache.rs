//! What has been derived of one creature.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use smallvec::SmallVec;

#[cfg(feature = "app")]
use super::StatMemo;
use super::features::{GRIPS, Moments, TIES, Waiting};
use super::{Cause, Event, HeldFeature, Stats, unexplained};
use crate::creature::Creature;
use crate::dice::CreatureId;
use crate::pack::{Effect, Options, Pack};
use crate::word::Id;

/// One creature's stats, each derived when it is first asked for. They depend only on what `stat_memo` compares.
#[derive(Default)]
pub(super) struct StatCache {
    summary: OnceCell<Summary>,
    /// A bit for each topic that anything about it bears on.
    pub topics: OnceCell<u32>,
    pub ac: OnceCell<i32>,
    pub threshold: OnceCell<i32>,
    pub max_hp: OnceCell<Option<i32>>,
    /// Unless a long move has halted it.
    pub top_speed: OnceCell<i32>,
    pub good_arms: OnceCell<[bool; 2]>,
    pub moments: OnceCell<Moments>,
    pub conditions: OnceCell<SmallVec<[Id; 8]>>,
    pub waiting: OnceCell<Rc<[Waiting]>>,
    pub zones: OnceCell<Rc<[HeldFeature]>>,
    /// Each effect on it, after its topic's bit. Only stats that are kept for many runs are worth the copies.
    pub effects: Option<OnceCell<Vec<(u32, Cause, Effect)>>>,
}

impl StatCache {
    /// For a state that will come up in many runs.
    #[cfg(feature = "app")]
    pub fn to_keep() -> Self {
        Self { effects: Some(OnceCell::new()), ..Self::default() }
    }
}

/// What every blow and turn asks of a creature.
#[derive(Clone, Copy)]
pub(super) struct Summary {
    pub who: CreatureId,
    pub topics: u32,
    pub ac: i32,
    pub threshold: i32,
    pub max_hp: Option<i32>,
    pub has_both_arms: bool,
    pub has_aura: bool,
    /// Its state may end one of its conditions.
    pub is_unsettled: bool,
    pub moments: Moments,
    /// The [`Id::bit`] of each damage type that it [minds](Stats::minds).
    pub minded: u64,
}

/// Nobody's.
impl Default for Summary {
    fn default() -> Self {
        Self {
            who: Event::TABLE,
            topics: 0,
            ac: 0,
            threshold: 0,
            max_hp: None,
            has_both_arms: false,
            has_aura: false,
            is_unsettled: false,
            moments: Moments::default(),
            minded: 0,
        }
    }
}

/// The moments that anything on a creature, or at the table, waits for.
#[derive(Clone, Copy)]
pub(super) struct Awaited {
    /// The [`Self::turn_of`] each creature whose turn is waited for.
    pub turns: u64,
    /// Those of them whose turn ends or times a condition.
    pub timed: u64,
    /// The soonest time at which something of the rest wears off, as a turn of theirs starts.
    pub wears_off: u64,
    /// The soonest time on the clock, or else the last that there is.
    pub deadline: u64,
    /// At the table, `own` holds every moment that anything waits for.
    pub moments: Moments,
}

impl Awaited {
    pub const NOTHING: Self = Self {
        turns: 0,
        timed: 0,
        wears_off: u64::MAX,
        deadline: u64::MAX,
        moments: Moments { own: 0, watched: 0, unseen: 0 },
    };

    fn wait_for(&mut self, whose: CreatureId, from: Option<u64>) {
        self.turns |= Self::turn_of(whose);
        self.wears_off = self.wears_off.min(from.unwrap_or(u64::MAX));
    }

    /// Creatures may share a bit.
    pub fn turn_of(who: CreatureId) -> u64 {
        1 << (who.0 % u64::BITS)
    }
}

/// All that is cached of the creature at one place.
#[derive(Clone, Default)]
pub(super) struct CacheSlot {
    pub summary: Cell<Summary>,
    pub awaited: OnceCell<Awaited>,
    stats: OnceCell<Rc<StatCache>>,
    #[cfg(feature = "app")]
    memo: Option<Rc<StatMemo>>,
}

impl CacheSlot {
    #[cfg(feature = "app")]
    pub fn with(memo: &Rc<StatMemo>) -> Self {
        Self { memo: Some(memo.clone()), ..Self::default() }
    }

    #[inline(never)]
    fn find_stats(&self, #[cfg_attr(not(feature = "app"), expect(unused))] creature: &Creature) -> &Rc<StatCache> {
        #[cfg(feature = "app")]
        if let Some(kept) = self.memo.as_ref().and_then(|memo| memo.stats_like(creature)) {
            return self.stats.get_or_init(|| kept);
        }
        self.stats.get_or_init(Rc::default)
    }

    /// For a change to the creature alone.
    #[inline]
    pub fn clear(&mut self) {
        self.summary.get_mut().who = Event::TABLE;
        (self.awaited, self.stats) = Default::default();
    }
}

impl<'a> Stats<'a> {
    #[inline(always)]
    pub(super) fn cached<T: Copy>(self, cell: impl Fn(&StatCache) -> &OnceCell<T>, derive: impl Fn(Self) -> T) -> T {
        match self.cache.and_then(|slot| cell(slot.stats.get()?).get()) {
            Some(&known) => known,
            None => Self::fill((self.pack, self.options), (self.creature, self.cache), cell, derive),
        }
    }

    /// Pairs go in registers, where a whole `Self` would be written to memory before the cache is even tried.
    #[cold]
    #[inline(never)]
    fn fill<T: Copy>(
        (pack, options): (&'a Pack, &'a Options),
        (creature, cache): (&'a Creature, Option<&'a CacheSlot>),
        cell: impl Fn(&StatCache) -> &OnceCell<T>,
        derive: impl Fn(Self) -> T,
    ) -> T {
        let stats = Self { pack, options, creature, cache };
        stats.stat_cache().map_or_else(|| derive(stats), |cache| *cell(cache).get_or_init(|| derive(stats)))
    }

    #[inline(always)]
    pub(super) fn stat_cache(self) -> Option<&'a StatCache> {
        let slot = self.cache?;
        Some(slot.stats.get().unwrap_or_else(|| slot.find_stats(self.creature)))
    }

    #[inline]
    pub(super) fn summary(self) -> Summary {
        let find = |it: Self| Summary {
            who: it.creature.id,
            topics: it.topics(),
            ac: it.ac_why(unexplained),
            threshold: it.threshold_why(unexplained),
            max_hp: it.max_hp(),
            has_both_arms: it.good_arms() == [true; 2],
            has_aura: it.granted().any(|it| it.feature.passive.zone.is_some()),
            is_unsettled: it.is_unsettled(),
            moments: if it.may_have_triggers() { it.moments() } else { Moments::default() },
            minded: if it.may_have_triggers() { it.minded() } else { 0 },
        };
        // With the cache at hand, what another run has derived is found at once.
        self.stat_cache();
        let summary = self.cached(|cache| &cache.summary, find);
        self.cache.iter().for_each(|slot| slot.summary.set(summary));
        summary
    }

    #[inline]
    pub(super) fn awaited(self) -> Awaited {
        let (it, mut awaited) = (self.creature, Awaited::NOTHING);
        for condition in &it.conditions {
            awaited.timed |= condition.until.anchor().map_or(0, Awaited::turn_of);
            if let Some(whose) = condition.began_in {
                awaited.wait_for(whose, condition.until.clock());
            }
            if condition.by.is_some() {
                awaited.moments.own |= if condition.escape.is_some() { TIES | GRIPS } else { TIES };
            }
        }
        for injury in &it.injuries {
            if let Some(whose) = injury.fixed_in {
                awaited.wait_for(whose, injury.fixed_until);
            }
        }
        awaited.turns |= awaited.timed;
        if self.may_have_triggers() {
            self.stat_cache();
            let moments = self.moments();
            awaited.moments = Moments { own: moments.own | awaited.moments.own, ..moments };
        }
        awaited.deadline = it.next_deadline();
        self.cache.iter().for_each(|slot| _ = slot.awaited.set(awaited));
        awaited
    }
}
