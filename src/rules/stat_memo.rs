//! The stats of each state that creatures have been in, since simulated runs meet the same few again and again.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHasher};
use smallvec::SmallVec;

use super::Table;
use super::stat_cache::StatCache;
use crate::creature::{Applied, Condition, Creature, Injury, Sheet, Status};
use crate::dice::CreatureId;
use crate::pack::{Effect, Options, Pack};

/// It holds for one pack and one set of options.
pub(super) struct StatMemo {
    pack: Arc<Pack>,
    options: Options,
    known: RefCell<FxHashMap<u64, Box<Kept>>>,
}

/// A state and its stats, side by side in memory.
struct Kept {
    who: CreatureId,
    status: Status,
    drained: i32,
    is_aloft: bool,
    sheet: Arc<Sheet>,
    injuries: SmallVec<[Injury; 1]>,
    conditions: SmallVec<[Condition; 2]>,
    stats: Rc<StatCache>,
}

impl StatMemo {
    /// The common states come early, so later ones are not worth the memory.
    const STATES: usize = 2_048;
    /// A state with more injuries and conditions seldom comes twice.
    const ENTRIES: usize = 8;

    pub fn new(table: &Table) -> Self {
        Self { pack: table.pack.clone(), options: table.options, known: RefCell::default() }
    }

    pub fn has_rules_of(&self, table: &Table) -> bool {
        Arc::ptr_eq(&self.pack, &table.pack) && self.options == table.options
    }

    pub fn stats_like(&self, creature: &Creature) -> Option<Rc<StatCache>> {
        // A shape has a new sheet each time that it is taken.
        if creature.shape.is_some() || creature.injuries.len() + creature.conditions.len() > Self::ENTRIES {
            return None;
        }
        let (mut known, key) = (self.known.borrow_mut(), fingerprint(creature));
        if let Some(kept) = known.get(&key) {
            return kept.is_like(creature).then(|| kept.stats.clone());
        }
        (known.len() < Self::STATES).then(|| known.entry(key).or_insert(Kept::new(creature)).stats.clone())
    }
}

/// Tells most states apart. Of two that it does not, only the first is kept.
fn fingerprint(it: &Creature) -> u64 {
    let mut hasher = FxHasher::default();
    (u64::from(it.id.0) << 8 | it.status as u64, Arc::as_ptr(&it.sheet)).hash(&mut hasher);
    for injury in &it.injuries {
        let limb = injury.limb.map_or(0, |limb| (1 + limb.kind as u64) << 8 | u64::from(limb.index));
        (injury.id, u64::from(injury.number) << 32 | limb << 1 | u64::from(injury.is_fixed())).hash(&mut hasher);
    }
    for condition in &it.conditions {
        let applied =
            condition.applied.as_ref().map_or(0, |it| u64::from(it.numbers.slot) << 1 | u64::from(it.suspended));
        let by = condition.by.map_or(0, |by| u64::from(by.0));
        (condition.id, by << 32 | applied << 8 | u64::from(condition.level)).hash(&mut hasher);
    }
    hasher.finish()
}

impl Kept {
    #[cold]
    fn new(it: &Creature) -> Box<Self> {
        Box::new(Self {
            who: it.id,
            status: it.status,
            drained: it.drained,
            is_aloft: it.height > 0,
            sheet: it.sheet.clone(),
            injuries: it.injuries[..].into(),
            conditions: it.conditions[..].into(),
            stats: StatCache::to_keep().into(),
        })
    }

    /// Whether this creature, which is in its own shape, has the same stats. None depends on when anything ends.
    fn is_like(&self, it: &Creature) -> bool {
        let injury = |it: &Injury| {
            let Injury { number, id, limb, timer, damage: _, healing_left: _, fixed_until: _, fixed_in: _ } = *it;
            (number, id, limb, timer.is_some(), it.on_armor(), it.is_fixed())
        };
        let applied = |it: &Applied| {
            let Applied { of, ref feature, numbers, zone, suspended, failures: _, successes: _ } = *it;
            (of, Arc::as_ptr(feature), numbers, zone, suspended)
        };
        let is_same_condition = |(one, other): (&Condition, &Condition)| {
            let Condition { id, save, level, effects, by, applied: own, until: _, began_in: _, tied: _, escape: _ } =
                one;
            (*id, *level, *by, save.is_some()) == (other.id, other.level, other.by, other.save.is_some())
                && own.as_deref().map(applied) == other.applied.as_deref().map(applied)
                // Those of a lasting effect follow from its numbers, unless dice were rolled for them.
                && ((own.is_some() && !effects.iter().any(|it| matches!(it, Effect::MaxHp(_)))) || *effects == other.effects)
        };
        (self.who, self.status, self.drained, self.is_aloft) == (it.id, it.status, it.drained, it.height > 0)
            && Arc::ptr_eq(&self.sheet, &it.sheet)
            && (self.injuries.len(), self.conditions.len()) == (it.injuries.len(), it.conditions.len())
            && self.injuries.iter().zip(&it.injuries).all(|(one, other)| injury(one) == injury(other))
            && self.conditions.iter().zip(&it.conditions).all(is_same_condition)
    }
}
