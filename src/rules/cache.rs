//! The table as the rules hold it, with a cache of what they derive from it.
//!
//! The table is borrowed for as long as the cache lives, and every way to change it clears what the change could
//! touch. So no rule has to remember the cache, and it cannot be stale.

use std::cell::OnceCell;
use std::ops::{Deref, DerefMut, Index, IndexMut};

use super::clock::earlier;
use super::table::usual_place;
use super::{Scene, Stats, Table};
use crate::creature::{Counters, Creature};
use crate::dice::CreatureId;
use crate::pack::Topic;

/// One creature's stats, each derived when it is first asked for.
#[derive(Clone, Default)]
pub(super) struct StatCache {
    /// Whose these are, and a bit for each topic that anything about it bears on.
    pub topics: OnceCell<(CreatureId, u32)>,
    pub ac: OnceCell<i32>,
    pub threshold: OnceCell<i32>,
    pub max_hp: OnceCell<Option<i32>>,
    pub good_arms: OnceCell<[bool; 2]>,
    awaited: OnceCell<Awaited>,
}

/// The moments that anything on a creature, or at the table, waits for.
#[derive(Clone, Copy, Default)]
pub(super) struct Awaited {
    /// The start or end of somebody's turn.
    pub turn: bool,
    /// The soonest time on the clock.
    pub deadline: Option<u64>,
}

impl Awaited {
    fn by(stats: Stats) -> Self {
        Self { turn: stats.creature.anchors().next().is_some(), deadline: stats.creature.next_deadline() }
    }
}

/// Reads and changes like a [`Table`].
pub struct CachedTable<'a> {
    table: &'a mut Table,
    /// By place. Those who have joined since it was borrowed have none.
    stats: Box<[StatCache]>,
    awaited: OnceCell<Awaited>,
    changed: bool,
}

impl<'a> CachedTable<'a> {
    pub(super) fn new(table: &'a mut Table) -> Self {
        let stats = vec![StatCache::default(); table.creatures.len()].into();
        Self { table, stats, awaited: OnceCell::new(), changed: true }
    }

    pub fn stats(&self, who: CreatureId) -> Stats<'_> {
        let (place, creature) = self.table.locate(who);
        Stats { cache: self.stats.get(place), ..self.table.stats_of(creature) }
    }

    pub fn stats_at(&self, place: usize) -> Stats<'_> {
        Stats { cache: self.stats.get(place), ..self.table.stats_of(&self.table.creatures[place]) }
    }

    /// As [`Stats::is_affected_in`], which every blow and turn asks several times, without looking for the creature.
    pub(super) fn is_affected_in(&self, who: CreatureId, topic: Topic) -> bool {
        match self.stats.get(usual_place(who)).and_then(|stats| stats.topics.get()) {
            Some(&(whose, topics)) if whose == who => topics & topic.bit() != 0,
            _ => self.look_up(who, topic),
        }
    }

    #[cold]
    fn look_up(&self, who: CreatureId, topic: Topic) -> bool {
        self.stats(who).is_affected_in(topic)
    }

    pub(super) fn awaited(&self) -> Awaited {
        *self.awaited.get_or_init(|| {
            let may_wait = |it: &Creature| it.is_down() || !it.injuries.is_empty() || !it.conditions.is_empty();
            let waiting = self.table.creatures.iter().enumerate().filter(|(_, creature)| may_wait(creature));
            waiting.fold(Awaited::default(), |all, (place, _)| {
                let own = self.stats_at(place).cached(|cache| &cache.awaited, Awaited::by);
                Awaited { turn: all.turn | own.turn, deadline: earlier(all.deadline, own.deadline) }
            })
        })
    }

    /// Whether more than counters and the scene may have changed since this was last asked.
    #[cfg(feature = "app")]
    pub fn take_changed(&mut self) -> bool {
        std::mem::take(&mut self.changed)
    }

    /// Nothing that is cached depends on these.
    pub(super) fn counters(&mut self, who: CreatureId) -> Counters<'_> {
        self.table[who].counters()
    }

    /// Nothing that is cached depends on it.
    pub(super) fn scene_mut(&mut self) -> &mut Scene {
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
        (self.awaited, self.changed) = (OnceCell::new(), true);
        self.table
    }
}

impl Index<CreatureId> for CachedTable<'_> {
    type Output = Creature;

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
        (self.awaited, self.changed) = (OnceCell::new(), true);
        &mut self.table.creatures[place]
    }
}

impl Stats<'_> {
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
