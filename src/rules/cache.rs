//! The table as the rules hold it, with a cache of what they derive from it.
//!
//! The table is borrowed for as long as the cache lives, and every way to change it clears what the change could
//! touch. So no rule has to remember the cache, and it cannot be stale.

use std::cell::OnceCell;
use std::ops::{Deref, DerefMut, Index, IndexMut};

use super::{Scene, Stats, Table};
use crate::creature::{Counters, Creature};
use crate::dice::CreatureId;

/// One creature's stats, each derived when it is first asked for.
#[derive(Clone, Default)]
pub(super) struct StatCache {
    /// A bit for each topic that some effect on it bears on.
    pub topics: OnceCell<u16>,
    pub ac: OnceCell<i32>,
    pub threshold: OnceCell<i32>,
    pub max_hp: OnceCell<Option<i32>>,
    pub good_arms: OnceCell<[bool; 2]>,
}

/// The moments that anything at the table waits for.
#[derive(Clone, Copy)]
pub(super) struct Awaited {
    /// The start or end of somebody's turn.
    pub turn: bool,
    /// The soonest time on the clock.
    pub deadline: Option<u64>,
}

/// Reads and changes like a [`Table`].
pub struct CachedTable<'a> {
    table: &'a mut Table,
    /// By place. Those who have joined since it was borrowed have none.
    stats: Box<[StatCache]>,
    awaited: OnceCell<Awaited>,
}

impl<'a> CachedTable<'a> {
    pub(super) fn new(table: &'a mut Table) -> Self {
        let stats = vec![StatCache::default(); table.creatures.len()].into();
        Self { table, stats, awaited: OnceCell::new() }
    }

    pub fn stats(&self, who: CreatureId) -> Stats<'_> {
        self.stats_at(self.table.place_of_present(who))
    }

    pub fn stats_at(&self, place: usize) -> Stats<'_> {
        Stats { cache: self.stats.get(place), ..self.table.stats_of(&self.table.creatures[place]) }
    }

    pub(super) fn awaited(&self) -> Awaited {
        *self.awaited.get_or_init(|| {
            let creatures = self.table.creatures.iter();
            let turn = creatures.clone().any(|creature| creature.anchors().next().is_some());
            Awaited { turn, deadline: creatures.filter_map(Creature::next_deadline).min() }
        })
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
        self.awaited.take();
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
        let place = self.table.place_of_present(who);
        if let Some(stats) = self.stats.get_mut(place) {
            *stats = StatCache::default();
        }
        self.awaited.take();
        &mut self.table.creatures[place]
    }
}

impl Stats<'_> {
    pub(super) fn cached<T: Copy>(self, cell: fn(&StatCache) -> &OnceCell<T>, derive: impl Fn(Self) -> T) -> T {
        match self.cache.and_then(|cache| cell(cache).get()) {
            Some(&known) => known,
            None => self.fill(cell, derive),
        }
    }

    #[cold]
    fn fill<T: Copy>(self, cell: fn(&StatCache) -> &OnceCell<T>, derive: impl Fn(Self) -> T) -> T {
        let derived = derive(self);
        self.cache.map_or(derived, |cache| *cell(cache).get_or_init(|| derived))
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
