//! The stats of each state that creatures have been in, since simulated runs meet the same few again and again.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHasher};

use super::Table;
use super::stat_cache::StatCache;
use crate::creature::{Applied, Condition, Creature, Injury};
use crate::pack::{Effect, Options, Pack};

/// It holds for one pack and one set of options.
pub(super) struct StatMemo {
    pack: Arc<Pack>,
    options: Options,
    /// By [`fingerprint`] alone, since among so few, two of 64 bits are alike with a chance of about 1e-13.
    known: RefCell<FxHashMap<u64, Rc<StatCache>>>,
    /// A creature in each state, so that no address in a fingerprint is given to something else.
    met: RefCell<Vec<Creature>>,
}

impl StatMemo {
    /// The common states come early, so later ones are not worth the memory.
    const STATES: usize = 2_048;
    /// A state with more injuries and conditions seldom comes twice.
    const ENTRIES: usize = 8;

    pub fn new(table: &Table) -> Self {
        Self { pack: table.pack.clone(), options: table.options, known: RefCell::default(), met: RefCell::default() }
    }

    pub fn has_rules_of(&self, table: &Table) -> bool {
        Arc::ptr_eq(&self.pack, &table.pack) && self.options == table.options
    }

    #[inline]
    pub fn stats_like(&self, creature: &Creature) -> Option<Rc<StatCache>> {
        // A shape has a new sheet each time that it is taken.
        if creature.shape.is_some() || creature.injuries.len() + creature.conditions.len() > Self::ENTRIES {
            return None;
        }
        let key = fingerprint(creature);
        let known = self.known.borrow().get(&key).cloned();
        known.or_else(|| self.keep(key, creature))
    }

    #[cold]
    fn keep(&self, key: u64, creature: &Creature) -> Option<Rc<StatCache>> {
        let mut known = self.known.borrow_mut();
        (known.len() < Self::STATES).then(|| {
            self.met.borrow_mut().push(creature.clone());
            known.entry(key).or_insert(StatCache::to_keep().into()).clone()
        })
    }
}

/// Of all that the stats of a creature in its own shape depend on. None depends on when anything ends.
#[inline]
fn fingerprint(it: &Creature) -> u64 {
    let mut hasher = FxHasher::default();
    (it.id, it.status, it.drained, it.height > 0, Arc::as_ptr(&it.sheet), it.injuries.len()).hash(&mut hasher);
    for injury in &it.injuries {
        let Injury { number, id, limb, timer, damage: _, healing_left: _, fixed_until: _, fixed_in: _ } = *injury;
        (number, id, limb, timer.is_some(), injury.on_armor(), injury.is_fixed()).hash(&mut hasher);
    }
    for condition in &it.conditions {
        let Condition { id, save, level, effects, by, applied, until: _, began_in: _, tied: _, escape: _ } = condition;
        (id, level, by, save.is_some(), applied.is_some()).hash(&mut hasher);
        match applied.as_deref() {
            Some(&Applied { of, ref feature, numbers, zone, suspended, failures: _, successes: _ }) => {
                (of, Arc::as_ptr(feature), numbers, zone, suspended).hash(&mut hasher);
                // Its effects follow from those, unless dice were rolled for them.
                effects.iter().filter(|it| matches!(it, Effect::MaxHp(_))).for_each(|it| it.hash(&mut hasher));
            }
            None => effects.hash(&mut hasher),
        }
    }
    hasher.finish()
}
