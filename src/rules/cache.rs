//! The table as the rules hold it, with a cache of what they derive from it.
//!
//! The table is borrowed for as long as the cache lives, and every way to change it clears what the change could
//! touch. So no rule has to remember the cache, and it cannot be stale.

use std::cell::{Cell, OnceCell};
use std::ops::{Deref, DerefMut, Index, IndexMut};
#[cfg(feature = "app")]
use std::rc::Rc;

#[cfg(feature = "app")]
use super::StatMemo;
use super::features::Waiting;
use super::stat_cache::{Awaited, CacheSlot, Summary};
use super::table::usual_place;
use super::{Read, Scene, Stats, Table};
use crate::creature::{Counters, Creature, Timer, Until};
use crate::dice::CreatureId;
use crate::pack::Topic;

/// Reads and changes like a [`Table`].
pub struct CachedTable<'a> {
    table: &'a mut Table,
    /// By place. Those who have joined since it was borrowed have none.
    stats: Box<[CacheSlot]>,
    awaited: OnceCell<Awaited>,
    /// Nobody in this many seats, from the first, has a turn to come in this round.
    seats_done: usize,
    read: Cell<Read>,
    /// The moments at which a trigger that can only be seen counts as waiting: all or none.
    seen: u64,
}

/// The stats of a table that is played from again and again.
pub struct FirstStats(Box<[CacheSlot]>);

impl FirstStats {
    pub fn of(table: &Table) -> Self {
        Self::in_slots(table, &CacheSlot::default())
    }

    fn in_slots(table: &Table, empty: &CacheSlot) -> Self {
        let derived = |creature| {
            let slot = empty.clone();
            let stats = Stats { cache: Some(&slot), ..table.stats_of(creature) };
            _ = (stats.summary(), stats.awaited());
            slot
        };
        Self(table.creatures.iter().map(derived).collect())
    }

    /// The table must equal the one that they were derived from.
    pub fn lend<'a>(&self, table: &'a mut Table) -> CachedTable<'a> {
        CachedTable::with(table, self.0.clone())
    }
}

/// Those, and the stats of the states that its creatures come to.
#[cfg(feature = "app")]
pub struct KnownStats {
    first: FirstStats,
    memo: Rc<StatMemo>,
}

#[cfg(feature = "app")]
impl KnownStats {
    pub fn of(table: &Table) -> Self {
        let memo = Rc::new(StatMemo::new(table));
        Self { first: FirstStats::in_slots(table, &CacheSlot::with(&memo)), memo }
    }

    /// `is_unchanged` if the table equals the one that they were derived from.
    pub fn lend<'a>(&self, table: &'a mut Table, is_unchanged: bool) -> CachedTable<'a> {
        let stats = match is_unchanged {
            true => return self.first.lend(table),
            false if self.memo.has_rules_of(table) => vec![CacheSlot::with(&self.memo); table.creatures.len()].into(),
            false => return CachedTable::new(table),
        };
        CachedTable::with(table, stats)
    }
}

impl<'a> CachedTable<'a> {
    pub fn new(table: &'a mut Table) -> Self {
        let stats = vec![CacheSlot::default(); table.creatures.len()].into();
        Self::with(table, stats)
    }

    fn with(table: &'a mut Table, stats: Box<[CacheSlot]>) -> Self {
        Self { table, stats, awaited: OnceCell::new(), seats_done: 0, read: Cell::default(), seen: u64::MAX }
    }

    /// For play that nobody reads.
    #[cfg(feature = "app")]
    pub fn skip_the_unseen(&mut self) {
        (self.seen, self.awaited) = (0, OnceCell::new());
    }

    #[inline(always)]
    pub(super) fn moments_of_trigger(&self, trigger: &Waiting) -> u64 {
        trigger.counted | (trigger.moments & self.seen)
    }

    /// What triggers have looked at.
    pub fn read(&self) -> Read {
        self.read.get()
    }

    #[inline]
    pub(super) fn note_read(&self, note: impl FnOnce(&mut Read)) {
        let mut read = self.read.get();
        note(&mut read);
        self.read.set(read);
    }

    #[inline(always)]
    pub fn stats(&self, who: CreatureId) -> Stats<'_> {
        let (place, creature) = self.table.locate(who);
        Stats { cache: self.stats.get(place), ..self.table.stats_of(creature) }
    }

    #[inline(always)]
    pub fn stats_at(&self, place: usize) -> Stats<'_> {
        Stats { cache: self.stats.get(place), ..self.table.stats_of(&self.table.creatures[place]) }
    }

    /// It is found without looking for the creature.
    #[inline(always)]
    pub(super) fn summary<T>(&self, who: CreatureId, part: impl Fn(Summary) -> T) -> T {
        match self.stats.get(usual_place(who)) {
            Some(slot) if slot.summary.get().who == who => part(slot.summary.get()),
            _ => part(self.look_up(who)),
        }
    }

    #[cold]
    #[inline(never)]
    fn look_up(&self, who: CreatureId) -> Summary {
        self.stats(who).summary()
    }

    /// As [`Stats::is_affected_in`], which every blow and turn asks several times.
    #[inline(always)]
    pub(super) fn is_affected_in(&self, who: CreatureId, topic: Topic) -> bool {
        self.topics_of(who) & topic.bit() != 0
    }

    #[inline(always)]
    pub(super) fn topics_of(&self, who: CreatureId) -> u32 {
        self.summary(who, |it| it.topics)
    }

    /// As [`Stats::can_act`].
    #[cfg(feature = "app")]
    #[inline(always)]
    pub fn can_act(&self, who: CreatureId) -> bool {
        !self.is_affected_in(who, Topic::Acting) || self.stats(who).can_act()
    }

    #[inline(always)]
    pub(super) fn awaited(&self) -> &Awaited {
        self.awaited.get_or_init(|| self.awaited_by_all())
    }

    fn awaited_by_all(&self) -> Awaited {
        let mut all = Awaited::NOTHING;
        for place in 0..self.table.creatures.len() {
            let own = self.awaited_at(place);
            (all.turns, all.timed) = (all.turns | own.turns, all.timed | own.timed);
            (all.deadline, all.wears_off) = (all.deadline.min(own.deadline), all.wears_off.min(own.wears_off));
            all.moments.own |= own.moments.own;
            all.moments.watched |= own.moments.watched;
            all.moments.unseen |= own.moments.unseen;
        }
        all.moments.own |= all.moments.watched | (all.moments.unseen & self.seen);
        all
    }

    #[inline(always)]
    pub(super) fn awaited_at(&self, place: usize) -> Awaited {
        match self.stats.get(place).and_then(|slot| slot.awaited.get()) {
            Some(&known) => known,
            None => self.find_awaited(place),
        }
    }

    #[cold]
    #[inline(never)]
    fn find_awaited(&self, place: usize) -> Awaited {
        self.stats_at(place).awaited()
    }

    /// The moments of its own that it waits for.
    #[inline(always)]
    pub(super) fn moments_of(&self, who: CreatureId) -> u64 {
        self.summary(who, |it| it.moments.own | (it.moments.unseen & self.seen))
    }

    /// The moments of others that it waits for.
    pub(super) fn watched_by(&self, place: usize) -> u64 {
        self.awaited_at(place).moments.watched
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
    #[inline(always)]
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
    #[inline(always)]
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
        self.stats.fill(CacheSlot::default());
        (self.awaited, self.seats_done) = (OnceCell::new(), 0);
        self.table
    }
}

impl Index<CreatureId> for CachedTable<'_> {
    type Output = Creature;

    #[inline(always)]
    fn index(&self, who: CreatureId) -> &Creature {
        &self.table[who]
    }
}

impl IndexMut<CreatureId> for CachedTable<'_> {
    #[inline]
    fn index_mut(&mut self, who: CreatureId) -> &mut Creature {
        let place = self.table.locate(who).0;
        if let Some(slot) = self.stats.get_mut(place) {
            slot.clear();
        }
        self.awaited = OnceCell::new();
        &mut self.table.creatures[place]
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
        let seen =
            |table: &CachedTable, who| (table.stats(who).ac(), table.stats(who).max_hp(), table.awaited().turns != 0);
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

    #[cfg(feature = "app")]
    #[test]
    fn stats_kept_from_other_runs_are_those_of_the_state_at_hand() {
        use crate::creature::{Injury, Limb, Side, Status};
        use crate::pack::Effect;

        let mut start = Table::default();
        let sheet = Sheet { name: "Ada".into(), ac: Some(12), max_hp: Some(40), ..Sheet::default() };
        let ada = start.add(sheet.into()).unwrap();
        fn typed(ac: i32) -> Condition {
            Condition { effects: vec![Effect::Ac(ac)], ..Condition::new(Id::new("warded"), Until::Ended) }
        }
        fn tired(level: u8) -> Condition {
            Condition { level, ..Condition::new(BASE.exhaustion, Until::Ended) }
        }
        fn broken(side: Side, fixed_until: Option<u64>) -> Injury {
            let (id, limb) = (Id::new("broken-arm"), Some(Limb::arm(side)));
            Injury { number: 1, id, limb, damage: 9, healing_left: Some(9), fixed_until, fixed_in: None, timer: None }
        }
        let changes: [fn(&mut Table); 12] = [
            |_| {},
            |it| it.creatures[0].drained = 5,
            |it| it.creatures[0].height = 10,
            |it| it.creatures[0].status = Status::Dying,
            |it| it.creatures[0].sheet_mut().ac = Some(3),
            |it| it.creatures[0].conditions.push(typed(1)),
            |it| it.creatures[0].conditions.push(typed(2)),
            |it| it.creatures[0].conditions.push(tired(4)),
            |it| (it.creatures[0].conditions, it.options.edition) = (vec![tired(4)], Edition::Y2024),
            |it| it.creatures[0].injuries.push(broken(Side::Left, None)),
            |it| it.creatures[0].injuries.push(broken(Side::Right, None)),
            |it| it.creatures[0].injuries.push(broken(Side::Right, Some(60))),
        ];
        let seen = |it: Stats| (it.ac(), it.max_hp(), it.topics(), it.good_arms(), it.walk_speed(), it.conditions());
        let known = KnownStats::of(&start);
        for (place, change) in changes.iter().enumerate().cycle().take(2 * changes.len()) {
            let mut table = start.clone();
            change(&mut table);
            let afresh = seen(table.stats(ada));
            assert_eq!(seen(known.lend(&mut table, false).stats(ada)), afresh, "change {place}");
        }
    }
}
