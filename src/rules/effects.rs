//! Everything that is acting on a creature now: its injuries, conditions and feats.

use smallvec::SmallVec;

use super::{Stats, Test, TestKind};
use crate::creature::{Condition, Injury, Limb, Status};
use crate::dice::Pool;
use crate::pack::{BASE, Effect, InjuryDef, Topic};
use crate::word::Id;

/// Where a part of a figure comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EffectSource {
    /// The sheet or the situation, by its usual name.
    Base(&'static str),
    Injury(Id),
    Condition(Id),
    Feat(Id),
    /// A condition of the creature that is attacked.
    Target(Id),
}

/// What a source does to a figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatChange {
    Base(i32),
    Add(i32),
    Dice(Pool),
    Half,
    Zero,
    Advantage,
    Disadvantage,
    Fails,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cause {
    pub source: EffectSource,
    /// The injury's entry number and limb, when the source is one.
    pub number: u32,
    pub limb: Option<Limb>,
}

impl Cause {
    fn of(source: EffectSource) -> Self {
        Self { source, number: 0, limb: None }
    }
}

type Ids = SmallVec<[Id; 8]>;

/// The conditions that a walk through a creature's effects has come across.
#[derive(Default)]
struct Met {
    conditions: Ids,
    /// Those that do nothing for now.
    set_aside: Vec<Id>,
}

impl Met {
    fn add(&mut self, id: Id) {
        if !self.conditions.contains(&id) {
            self.conditions.push(id);
        }
    }

    #[inline]
    fn follow(&mut self, effects: &[Effect], immune: &[Id]) {
        for effect in effects {
            match *effect {
                Effect::Condition(id) if !immune.contains(&id) => self.add(id),
                Effect::Prevents(id) | Effect::Overrides(id) => self.set_aside.push(id),
                _ => {}
            }
        }
    }
}

impl<'a> Stats<'a> {
    /// Injuries that no quick fix suspends, with their definitions.
    pub fn active_injuries(self) -> impl Iterator<Item = (&'a Injury, &'a InjuryDef)> {
        let active = self.creature.injuries.iter().filter(|injury| !injury.is_fixed());
        active.filter_map(|injury| Some((injury, self.pack.injuries.get(&injury.id)?)))
    }

    /// Shows each effect on this topic to `visit`. A condition counts once, however many things give it.
    pub fn each_effect(self, topic: Topic, mut visit: impl FnMut(Cause, &'a Effect)) {
        if self.is_affected_in(topic) {
            self.walk(topic.bit(), &mut (&mut visit as &mut dyn FnMut(Cause, &'a Effect)));
        }
    }

    /// Whether anything about it bears on this topic. If not, a rule has nothing to do there.
    #[inline]
    pub(super) fn is_affected_in(self, topic: Topic) -> bool {
        self.cached(|cache| &cache.topics, |it| (it.creature.id, it.topics())).1 & topic.bit() != 0
    }

    fn topics(self) -> u32 {
        let (it, mut topics) = (self.creature, 0);
        let mut mark = |topic: Topic, bears: bool| topics |= if bears { topic.bit() } else { 0 };
        mark(Topic::Acting, it.status != Status::Up);
        mark(Topic::OwnTurn, it.status == Status::Dying || it.height > 0);
        mark(Topic::Harm, it.is_down() || it.height > 0);
        mark(Topic::Defence, it.sheet.defences.bear_on_damage());
        mark(Topic::DeathSaves, !it.injuries.is_empty());
        mark(Topic::OwnTurn, it.injuries.iter().any(|injury| injury.timer.is_some()));
        for condition in &it.conditions {
            mark(Topic::Acting, condition.id == BASE.surprised);
            mark(Topic::Harm, condition.id == BASE.concentrating);
            mark(Topic::OwnTurn, condition.save.is_some());
        }
        if it.is_down() || !(it.injuries.is_empty() && it.conditions.is_empty() && it.sheet.feats.is_empty()) {
            self.walk(u32::MAX, &mut |_, effect| {
                let topic = effect.topic();
                mark(topic, true);
                mark(Topic::OwnTurn, topic == Topic::Turns);
                mark(Topic::DeathSaves, topic == Topic::Rolls && Test::new(TestKind::Death).is_any(effect.rolls()));
            });
        }
        topics
    }

    /// Visits the effects of injuries, then of feats, then of conditions, and returns the conditions that it met.
    #[cold]
    fn walk(self, topics: u32, visit: &mut impl FnMut(Cause, &'a Effect)) -> Ids {
        let (creature, mut met) = (self.creature, Met::default());
        let mut show = |cause: Cause, effects: &'a [Effect]| {
            effects.iter().filter(|effect| topics & effect.topic().bit() != 0).for_each(|effect| visit(cause, effect));
        };
        let immune = &creature.sheet.defences.conditions;
        if creature.is_down() {
            met.add(BASE.unconscious);
        }
        creature.conditions.iter().for_each(|condition| met.add(condition.id));
        for (injury, def) in self.active_injuries() {
            let cause = Cause { source: EffectSource::Injury(injury.id), number: injury.number, limb: injury.limb };
            def.condition.into_iter().for_each(|id| met.add(id));
            for effects in [&def.effects[..], def.further_on(injury.limb)] {
                met.follow(effects, immune);
                show(cause, effects);
            }
        }
        for &id in &creature.sheet.feats {
            let effects = self.pack.feats.get(&id).map_or(&[][..], |def| &def.effects);
            met.follow(effects, immune);
            show(Cause::of(EffectSource::Feat(id)), effects);
        }
        // One condition may set another aside, so all are found before any is shown.
        let (mut place, mut lists) = (0, SmallVec::<[(Id, &'a [Effect]); 8]>::new());
        while let Some(&id) = met.conditions.get(place) {
            self.each_list(id, creature.conditions.iter().rfind(|condition| condition.id == id), |effects| {
                met.follow(effects, immune);
                lists.push((id, effects));
            });
            place += 1;
        }
        for &(id, effects) in lists.iter().filter(|(id, _)| !met.set_aside.contains(id)) {
            show(Cause::of(EffectSource::Condition(id)), effects);
        }
        met.conditions
    }

    /// What one condition does, given the creature's own entry for it if it has one.
    pub fn condition_effects(self, id: Id, own: Option<&'a Condition>) -> impl Iterator<Item = &'a Effect> {
        let mut lists = SmallVec::<[_; 4]>::new();
        self.each_list(id, own, |list| lists.push(list));
        lists.into_iter().flatten()
    }

    fn each_list(self, id: Id, own: Option<&'a Condition>, mut visit: impl FnMut(&'a [Effect])) {
        let (typed, level) = own.map_or((&[][..], 0), |own| (&own.effects[..], own.level));
        if let Some(def) = self.pack.conditions.get(&id).filter(|def| !def.preset || typed.is_empty()) {
            def.each_list(self.options.edition, level, &mut visit);
        }
        if !typed.is_empty() {
            visit(typed);
        }
    }

    /// Every condition that it has, those that follow from injuries and from other conditions included.
    pub fn conditions(self) -> Ids {
        self.walk(0, &mut |_, _| {})
    }

    pub fn is_immune_to_condition(self, id: Id) -> bool {
        self.sheet().defences.conditions.contains(&id) || self.any(Topic::Conditions, |it| *it == Effect::Prevents(id))
    }

    pub fn has(self, condition: Id) -> bool {
        self.conditions().contains(&condition)
    }

    pub fn any(self, topic: Topic, wanted: impl Fn(&Effect) -> bool) -> bool {
        let mut found = false;
        self.each_effect(topic, |_, effect| found |= wanted(effect));
        found
    }
}
