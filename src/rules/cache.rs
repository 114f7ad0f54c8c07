//! The table as the rules hold it, with a cache of what they derive from it.
//!
//! The table is borrowed for as long as the cache lives, and every way to change it clears what the change could
//! touch. So no rule has to remember the cache, and it cannot be stale.

use std::cell::{Cell, OnceCell};
use std::ops::{Deref, DerefMut, Index, IndexMut};

use super::clock::earlier;
use super::features::Moments;
use super::table::usual_place;
use super::{Read, Scene, Stats, Table};
use crate::creature::{Counters, Creature, Timer, Until};
use crate::dice::CreatureId;
use crate::pack::Topic;
use crate::word::Id;

/// One creature's stats, each derived when it is first asked for.
#[derive(Clone, Default)]
pub(super) struct StatCache {
    /// Whose these are, and a bit for each topic that anything about it bears on.
    pub topics: OnceCell<(CreatureId, u32)>,
    pub ac: OnceCell<i32>,
    pub threshold: OnceCell<i32>,
    pub max_hp: OnceCell<Option<i32>>,
    pub good_arms: OnceCell<[bool; 2]>,
    /// Unset if it has more.
    pub conditions: OnceCell<[Option<Id>; StatCache::CONDITIONS]>,
    awaited: OnceCell<Awaited>,
}

impl StatCache {
    pub const CONDITIONS: usize = 5;
}

/// The moments that anything on a creature, or at the table, waits for.
#[derive(Clone, Copy, Default)]
pub(super) struct Awaited {
    /// The start or end of somebody's turn.
    pub turn: bool,
    /// The soonest time on the clock.
    pub deadline: Option<u64>,
    /// At the table, `own` holds every moment that anything waits for.
    pub moments: Moments,
}

impl Awaited {
    fn by(stats: Stats) -> Self {
        Self {
            turn: stats.creature.anchors().next().is_some(),
            deadline: stats.creature.next_deadline(),
            moments: stats.moments(),
        }
    }
}

/// Reads and changes like a [`Table`].
pub struct CachedTable<'a> {
    table: &'a mut Table,
    /// By place. Those who have joined since it was borrowed have none.
    stats: Box<[StatCache]>,
    awaited: OnceCell<Awaited>,
    /// Nobody in this many seats, from the first, has a turn to come in this round.
    seats_done: usize,
    read: Cell<Read>,
    /// Whether a trigger that only reminds counts as waiting.
    reminds: bool,
}

/// All the stats of a table that is played from again and again.
#[cfg(feature = "app")]
pub struct KnownStats(Box<[StatCache]>);

#[cfg(feature = "app")]
impl KnownStats {
    pub fn of(table: &Table) -> Self {
        let derived = |creature| {
            let cache = StatCache::default();
            let stats = Stats { cache: Some(&cache), ..table.stats_of(creature) };
            _ = (stats.can_act(), stats.ac(), stats.threshold(), stats.max_hp(), stats.good_arms());
            stats.cached(|cache| &cache.awaited, Awaited::by);
            cache
        };
        Self(table.creatures.iter().map(derived).collect())
    }

    /// For a table that equals the one they were derived from.
    pub fn lend<'a>(&self, table: &'a mut Table) -> CachedTable<'a> {
        CachedTable {
            table,
            stats: self.0.clone(),
            awaited: OnceCell::new(),
            seats_done: 0,
            read: Cell::default(),
            reminds: true,
        }
    }
}

impl<'a> CachedTable<'a> {
    pub fn new(table: &'a mut Table) -> Self {
        let stats = vec![StatCache::default(); table.creatures.len()].into();
        Self { table, stats, awaited: OnceCell::new(), seats_done: 0, read: Cell::default(), reminds: true }
    }

    /// For play that nobody reads.
    #[cfg(feature = "app")]
    pub fn skip_reminders(&mut self) {
        (self.reminds, self.awaited) = (false, OnceCell::new());
    }

    /// What triggers have looked at.
    pub fn read(&self) -> Read {
        self.read.get()
    }

    pub(super) fn note_read(&self, note: impl FnOnce(&mut Read)) {
        let mut read = self.read.get();
        note(&mut read);
        self.read.set(read);
    }

    #[inline]
    pub fn stats(&self, who: CreatureId) -> Stats<'_> {
        let (place, creature) = self.table.locate(who);
        Stats { cache: self.stats.get(place), ..self.table.stats_of(creature) }
    }

    #[inline]
    pub fn stats_at(&self, place: usize) -> Stats<'_> {
        Stats { cache: self.stats.get(place), ..self.table.stats_of(&self.table.creatures[place]) }
    }

    /// As [`Stats::is_affected_in`], which every blow and turn asks several times, without looking for the creature.
    #[inline]
    pub(super) fn is_affected_in(&self, who: CreatureId, topic: Topic) -> bool {
        match self.stats.get(usual_place(who)).and_then(|stats| stats.topics.get()) {
            Some(&(whose, topics)) if whose == who => topics & topic.bit() != 0,
            _ => self.look_up(who, topic),
        }
    }

    /// As [`Stats::can_act`].
    #[cfg(feature = "app")]
    #[inline]
    pub fn can_act(&self, who: CreatureId) -> bool {
        !self.is_affected_in(who, Topic::Acting) || self.stats(who).can_act()
    }

    #[cold]
    fn look_up(&self, who: CreatureId, topic: Topic) -> bool {
        self.stats(who).is_affected_in(topic)
    }

    #[inline]
    pub(super) fn awaited(&self) -> &Awaited {
        self.awaited.get_or_init(|| {
            let mut all = Awaited::default();
            for (place, it) in self.table.creatures.iter().enumerate() {
                if it.is_down()
                    || !(it.injuries.is_empty() && it.conditions.is_empty() && it.sheet.derived.features.is_empty())
                {
                    self.add_awaited(place, &mut all);
                }
            }
            all
        })
    }

    #[inline]
    fn add_awaited(&self, place: usize, all: &mut Awaited) {
        let own = self.stats_at(place).cached(|cache| &cache.awaited, Awaited::by);
        all.turn |= own.turn;
        if own.deadline.is_some() {
            all.deadline = earlier(all.deadline, own.deadline);
        }
        all.moments.own |= own.moments.own | own.moments.watched | if self.reminds { own.moments.reminded } else { 0 };
        all.moments.watched |= own.moments.watched;
    }

    /// The moments of its own that it waits for.
    #[inline]
    pub(super) fn moments_of(&self, who: CreatureId) -> u32 {
        let moments = self.stats(who).cached(|cache| &cache.awaited, Awaited::by).moments;
        moments.own | if self.reminds { moments.reminded } else { 0 }
    }

    /// The moments of others that it waits for.
    pub(super) fn watched_by(&self, who: CreatureId) -> u32 {
        self.stats(who).cached(|cache| &cache.awaited, Awaited::by).moments.watched
    }

    /// The timers of its conditions that count this creature's turns. Nothing that is cached depends on them.
    pub(super) fn timers_for(&mut self, who: CreatureId, whose: CreatureId) -> impl Iterator<Item = &mut Timer> {
        self.table[who].conditions.iter_mut().filter_map(move |condition| match &mut condition.until {
            Until::TurnEnd(anchor, timer) if *anchor == whose => Some(timer),
            _ => None,
        })
    }

    /// Marks the first seat whose turn in this round is still to come, and makes it the current one if it lives.
    /// Says whose it is, and whether it does.
    #[inline]
    pub(super) fn take_next_seat(&mut self) -> Option<(CreatureId, bool)> {
        let who = loop {
            let seat = self.table.scene.fight.as_mut()?.seats.get_mut(self.seats_done)?;
            self.seats_done += 1;
            if !(seat.acted || seat.late) {
                seat.acted = true;
                break seat.who;
            }
        };
        let alive = self.table.is_alive(who);
        if alive {
            self.table.scene.fight.as_mut()?.current = who;
        }
        Some((who, alive))
    }

    /// Nothing that is cached depends on these.
    #[inline]
    pub(super) fn counters(&mut self, who: CreatureId) -> Counters<'_> {
        self.table[who].counters()
    }

    /// No stat depends on it.
    pub(super) fn scene_mut(&mut self) -> &mut Scene {
        self.seats_done = 0;
        &mut self.table.scene
    }
}

impl Deref for CachedTable<'_> {
    type Target = Table;

    fn deref(&self) -> &Table {
        self.table
    }
}

impl DerefMut for CachedTable<'_> {
    fn deref_mut(&mut self) -> &mut Table {
        self.stats.fill(StatCache::default());
        (self.awaited, self.seats_done) = (OnceCell::new(), 0);
        self.table
    }
}

impl Index<CreatureId> for CachedTable<'_> {
    type Output = Creature;

    #[inline]
    fn index(&self, who: CreatureId) -> &Creature {
        &self.table[who]
    }
}

impl IndexMut<CreatureId> for CachedTable<'_> {
    fn index_mut(&mut self, who: CreatureId) -> &mut Creature {
        let place = self.table.locate(who).0;
        if let Some(stats) = self.stats.get_mut(place) {
            *stats = StatCache::default();
        }
        self.awaited = OnceCell::new();
        &mut self.table.creatures[place]
    }
}

impl Stats<'_> {
    #[inline]
    pub(super) fn cached<T: Copy>(self, cell: impl Fn(&StatCache) -> &OnceCell<T>, derive: impl Fn(Self) -> T) -> T {
        match self.cache.and_then(|cache| cell(cache).get()) {
            Some(&known) => known,
            None => self.fill(cell, derive),
        }
    }

    #[cold]
    fn fill<T: Copy>(self, cell: impl Fn(&StatCache) -> &OnceCell<T>, derive: impl Fn(Self) -> T) -> T {
        let derived = derive(self);
        if let Some(cache) = self.cache {
            _ = cell(cache).set(derived);
        }
        derived
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::creature::{Condition, Sheet, Until};
    use crate::pack::{BASE, Edition};
    use crate::word::Id;

    #[test]
    fn every_way_to_change_the_table_is_seen_at_once() {
        let mut plain = Table::default();
        let sheet = |name: &str, ac| Arc::new(Sheet { name: name.into(), ac, max_hp: Some(40), ..Sheet::default() });
        let [ada, bo] = [("Ada", 12), ("Bo", 18)].map(|(name, ac)| plain.add(sheet(name, Some(ac))).unwrap());
        let mut table = CachedTable::new(&mut plain);
        let seen = |table: &CachedTable, who| (table.stats(who).ac(), table.stats(who).max_hp(), table.awaited().turn);
        assert_eq!(seen(&table, ada), (12, Some(40), false));

        table[ada].conditions.push(Condition::new(Id::new("shield"), Until::TurnStart(bo)));
        assert_eq!(seen(&table, ada), (17, Some(40), true));
        table.creatures[0].conditions.push(Condition { level: 4, ..Condition::new(BASE.exhaustion, Until::Ended) });
        assert_eq!(seen(&table, ada), (17, Some(20), true));
        table.options.edition = Edition::Y2024;
        assert_eq!(seen(&table, ada), (17, Some(40), true));
        Arc::make_mut(&mut table.pack).conditions.shift_remove(&Id::new("shield"));
        assert_eq!(seen(&table, ada), (12, Some(40), true));
        table.creatures.remove(0);
        assert_eq!(seen(&table, bo), (18, Some(40), false));
    }
}
