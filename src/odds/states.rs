//! The states that a creature can be in between two blows. Those that no later blow can tell apart are one.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::distribution::Distribution;
use super::effort::{Counted, Effort};
use crate::creature::{Ability, Creature, Injury, Limb, Skill, Status};
use crate::dice::Damage;
use crate::pack::{Effect, Repeat, Topic};
use crate::rules::{Stats, Table, Test, TestKind};
use crate::word::Id;

#[derive(Clone)]
pub struct State {
    pub creature: Creature,
    /// By the blows so far.
    pub injured: bool,
    pub was_marked: bool,
    /// The damage of a fall that has begun.
    pub falls: Option<Damage>,
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    status: Status,
    injured: bool,
    was_marked: bool,
    /// Absent when no blow is left to care.
    body: Option<Box<Body>>,
}

#[derive(PartialEq, Eq, Hash)]
struct Body {
    numbers: [i32; 5],
    marked: bool,
    falls: Option<Damage>,
    injuries: SmallVec<[(Id, Option<Limb>, bool); 4]>,
    /// With its level, and whether modifiers were typed with it.
    conditions: SmallVec<[(Id, u8, bool); 4]>,
}

/// Each state, with the chance of each amount of damage that is yet to be taken off its hit points.
#[derive(Default)]
pub struct States {
    /// Nothing more will happen to them.
    last: bool,
    all: IndexMap<Key, (State, Distribution), FxBuildHasher>,
}

impl States {
    pub fn new(last: bool) -> Self {
        Self { last, ..Self::default() }
    }

    pub fn add(
        &mut self,
        state: State,
        lost: &Distribution,
        scale: f64,
        bearing: &Bearing,
        effort: &Effort,
    ) -> Counted {
        let (creature, injured, was_marked) = (&state.creature, state.injured, state.was_marked);
        let body = (!self.last && creature.is_alive()).then(|| Box::new(bearing.body(&state)));
        let (done, key) = (body.is_none(), Key { status: creature.status, injured, was_marked, body });
        let (_, sum) = self.all.entry(key).or_insert((state, Distribution::default()));
        if done { sum.add(0, lost.chance() * scale, effort) } else { sum.absorb(lost, scale, effort) }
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
    /// The rolls that blows can make the creature roll.
    tests: SmallVec<[Test; 4]>,
}

impl<'a> Bearing<'a> {
    pub fn new(table: &'a Table, saves: impl Iterator<Item = Ability>) -> Self {
        let always = [TestKind::Skill(Skill::Athletics), TestKind::Skill(Skill::Acrobatics), TestKind::Concentration];
        let mut tests: SmallVec<[Test; 4]> =
            always.into_iter().chain(saves.map(TestKind::Save)).map(Test::new).collect();
        tests.dedup();
        Self { table, tests }
    }

    fn body(&self, state: &State) -> Body {
        let it = &state.creature;
        let stats = self.table.stats_of(it);
        let injuries = it.injuries.iter().filter(|injury| self.injury(stats, injury, state.falls.is_some()));
        let mut injuries: SmallVec<_> = injuries.map(|injury| (injury.id, injury.limb, injury.is_fixed())).collect();
        injuries.sort_unstable();
        // Of several entries for one condition, the last is the one in force.
        let mut conditions: SmallVec<[_; 4]> =
            it.conditions.iter().rev().map(|it| (it.id, it.level, it.effects.is_empty())).collect();
        conditions.sort_by_key(|&(id, ..)| id);
        conditions.dedup_by_key(|&mut (id, ..)| id);
        let numbers = [it.hp, it.temp_hp, it.drained, it.height, it.failures.into()];
        Body { numbers, marked: it.marked, falls: state.falls.clone(), injuries, conditions }
    }

    fn injury(&self, stats: Stats, injury: &Injury, falling: bool) -> bool {
        let Some(def) = stats.pack.injuries.get(&injury.id) else { return false };
        let may_fall = falling || stats.creature.height > 0;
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
            LimbUseless => limb.is_some() && limb == stats.sheet().shield.map(Limb::arm),
            Damage { .. } | Pain { .. } | SaveEnds { .. } | Healing { .. } => false,
            NoReactions | Wanders(_) | FixAsAction | Reminder(_) => false,
            _ => !effect.is_one_off(),
        }
    }
}
