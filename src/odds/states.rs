//! The states that a table can be in between two blows. Those that no later blow can tell apart are one.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::distribution::Distribution;
use super::effort::{Counted, Effort};
use crate::creature::{Ability, Creature, Injury, Limb, Skill, Spent, Status};
use crate::dice::CreatureId;
use crate::pack::{Effect, Repeat, Topic};
use crate::rules::{Stats, Table, Test, TestKind};
use crate::word::Id;

#[derive(Clone)]
pub struct State {
    /// Those who take part.
    pub creatures: Vec<Creature>,
    pub so_far: SoFar,
}

/// What the blows so far have come to.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct SoFar {
    pub injured: bool,
    pub was_marked: bool,
    /// The spell was countered, so none of its rays follow.
    pub countered: bool,
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    status: Status,
    has_shape: bool,
    so_far: SoFar,
    /// Empty when no blow is left to care.
    bodies: Vec<Body>,
}

#[derive(PartialEq, Eq, Hash)]
struct Body {
    numbers: [i32; 5],
    /// Its mark, its reaction and its Legendary Resistance.
    used: (bool, bool, u8),
    spent: Option<Spent>,
    injuries: SmallVec<[(Id, Option<Limb>, bool); 4]>,
    conditions: SmallVec<[ConditionKey; 2]>,
}

/// With its level, whether it has modifiers of its own, who gave it, and the failures that it has counted.
type ConditionKey = (Id, u8, bool, Option<CreatureId>, u8);

/// Each state, with the chance of each amount of damage that is yet to be taken off its target.
pub struct States {
    /// Nothing more will happen to them.
    last: bool,
    all: IndexMap<Key, (State, Distribution), FxBuildHasher>,
}

impl States {
    pub fn new(last: bool) -> Self {
        Self { last, all: IndexMap::default() }
    }

    pub fn add(&mut self, state: State, lost: &Distribution, bearing: &Bearing, effort: &Effort) -> Counted {
        let target = &state.creatures[bearing.target];
        let done = self.last || !target.is_alive();
        let bodies = state.creatures.iter().filter(|_| !done).map(|it| bearing.body(it, it.id == target.id)).collect();
        let key = Key { status: target.status, has_shape: target.shape.is_some(), so_far: state.so_far, bodies };
        let (_, sum) = self.all.entry(key).or_insert((state, Distribution::default()));
        if done { sum.add(0, lost.chance(), effort) } else { sum.absorb(lost, 1.0, effort) }
    }

    pub fn are_last(&self) -> bool {
        self.last
    }

    pub fn into_each(self) -> impl Iterator<Item = (State, Distribution)> {
        self.all.into_values()
    }
}

/// Knows which injuries can change what a later blow does.
pub struct Bearing<'a> {
    table: &'a Table,
    /// The place of the creature in danger among those who take part.
    pub target: usize,
    /// It has triggers, or may be given some.
    has_triggers: bool,
    /// The rolls that blows can make the creature roll.
    tests: SmallVec<[Test; 4]>,
}

impl<'a> Bearing<'a> {
    pub fn new(table: &'a Table, target: usize, has_triggers: bool, saves: impl Iterator<Item = Ability>) -> Self {
        let always = [TestKind::Skill(Skill::Athletics), TestKind::Skill(Skill::Acrobatics), TestKind::Concentration];
        let tests = always.into_iter().chain(saves.sorted().dedup().map(TestKind::Save)).map(Test::new).collect();
        Self { table, target, has_triggers, tests }
    }

    fn body(&self, it: &Creature, is_target: bool) -> Body {
        let stats = self.table.stats_of(it);
        let injuries = it.injuries.iter().filter(|injury| is_target && self.injury(stats, injury));
        let mut injuries: SmallVec<_> = injuries.map(|injury| (injury.id, injury.limb, injury.is_fixed())).collect();
        injuries.sort_unstable();
        // Of several entries for one condition, the last is the one in force.
        let conditions =
            it.conditions.iter().rev().map(|it| {
                (it.id, it.level, it.effects.is_empty(), it.by, it.applied.as_ref().map_or(0, |it| it.failures))
            });
        let mut conditions: SmallVec<[_; 2]> = conditions.collect();
        conditions.sort_by_key(|&(id, ..)| id);
        conditions.dedup_by_key(|&mut (id, ..)| id);
        let numbers = if is_target { [it.hp, it.temp_hp, it.drained, it.height, it.failures.into()] } else { [0; 5] };
        let (used, spent) = ((it.marked, it.turn.reacted, it.resistance_spent), &it.spent);
        Body { numbers, used, spent: (!spent.is_empty()).then(|| spent.clone()), injuries, conditions }
    }

    fn injury(&self, stats: Stats, injury: &Injury) -> bool {
        let Some(def) = stats.pack.injuries.get(&injury.id) else { return false };
        let may_fall = stats.creature.height > 0;
        let repeats = stats.options.repeat == Repeat::Reroll || (may_fall && injury.id == stats.pack.fall_injury);
        (repeats && !def.stacks)
            || def.escalates.is_some()
            || def.condition.is_some()
            || def.effects_on(injury.limb).any(|effect| self.effect(stats, effect, injury.limb))
    }

    /// An effect counts unless it is known not to.
    fn effect(&self, stats: Stats, effect: &Effect, limb: Option<Limb>) -> bool {
        use Effect::*;
        match effect {
            Modifier { with_limb: true, .. } => false,
            Modifier { rolls, .. } | Advantage(rolls) | Disadvantage(rolls) | Fails(rolls) => {
                self.tests.iter().any(|test| test.is_any(rolls))
            }
            Speed { .. } | HalfSpeed | NoSpeed | Grounded { .. } | LongMoveHalts(_) => {
                stats.creature.height > 0 || stats.any(Topic::Conditions, |effect| *effect == EndsIfStopped)
            }
            LimbUseless => limb.is_some() && limb == stats.creature.own_sheet().shield.map(Limb::arm),
            NoReactions | Healing { .. } => self.has_triggers,
            Damage { .. } | Pain { .. } | SaveEnds { .. } | Wanders(_) | FixAsAction | Reminder(_) => false,
            _ => !effect.is_one_off(),
        }
    }
}
