//! Everything that is acting on a creature now: its injuries, conditions and feats.

use smallvec::SmallVec;

use super::{Stats, Test, TestKind};
use crate::creature::{Condition, Injury, Limb, Status};
use crate::dice::Pool;
use crate::pack::{BASE, Effect, InjuryDef, Topic};
use crate::word::{Id, Name};

/// Where a part of a figure comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EffectSource {
    /// The sheet or the situation, by its usual name.
    Base(&'static str),
    Injury(Id),
    Condition(Id),
    Feat(Id),
    /// A feature, or a lasting effect of one.
    Feature(Id, Name),
    /// A condition of the creature that is attacked.
    Target(Id),
}

impl EffectSource {
    /// The id by which it would be among a creature's conditions.
    pub(super) fn condition(self) -> Option<Id> {
        if let Self::Condition(id) | Self::Feature(id, _) = self { Some(id) } else { None }
    }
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
        let active = self.creature.injuries.iter().filter(move |injury| !injury.is_fixed() && !self.is_dormant(injury));
        active.filter_map(|injury| Some((injury, self.pack.injuries.get(&injury.id)?)))
    }

    /// Whether it is on a part that its present shape lacks.
    pub fn is_dormant(self, injury: &Injury) -> bool {
        let body = &self.sheet().body;
        if self.creature.shape.is_none() {
            return injury.limb.is_some_and(|limb| limb.index >= body.count(limb.kind));
        }
        let needs = self.pack.injuries.get(&injury.id).and_then(|def| def.needs);
        injury.on_armor()
            || injury.limb.is_some_and(|it| !body.has(it))
            || needs.is_some_and(|it| body.lacks.contains(&it))
    }

    /// A feature with the id of a feat is the whole of that feat.
    fn feats(self) -> impl Iterator<Item = Id> {
        let named = &self.sheet().feats;
        let whole =
            self.granted().map(|it| it.id).filter(move |id| self.pack.feats.contains_key(id) && !named.contains(id));
        named.iter().copied().chain(whole)
    }

    /// Whether this entry of its own does anything now. An aura like its own adds nothing.
    fn counts(self, condition: &Condition) -> bool {
        let Some(applied) = &condition.applied else { return true };
        let is_own = || {
            !self.creature.is_down()
                && self.granted().any(|it| it.feature.passive.zone == Some(condition.id) && !it.figures.is_empty())
        };
        !(applied.suspended || applied.zone.is_some() && is_own())
    }

    /// Shows each effect on this topic to `visit`. A condition counts once, however many things give it.
    #[inline]
    pub fn each_effect(self, topic: Topic, mut visit: impl FnMut(Cause, &'a Effect)) {
        if self.is_affected_in(topic) {
            self.visit(topic.bit(), &mut visit);
        }
    }

    #[inline(never)]
    fn visit(self, topics: u32, mut visit: &mut dyn FnMut(Cause, &'a Effect)) {
        let Some(kept) = self.stat_cache().and_then(|cache| cache.effects.as_ref()) else {
            return drop(self.walk(topics, &mut visit));
        };
        let all = kept.get_or_init(|| {
            let mut all = Vec::new();
            let mut keep: &mut dyn FnMut(Cause, &'a Effect) =
                &mut |cause, effect| all.push((effect.topic().bit(), cause, effect.clone()));
            self.walk(u32::MAX, &mut keep);
            all
        });
        for (_, cause, effect) in all.iter().filter(|it| it.0 & topics != 0) {
            visit(*cause, effect);
        }
    }

    /// Whether anything about it bears on this topic. If not, a rule has nothing to do there.
    #[inline(always)]
    pub(super) fn is_affected_in(self, topic: Topic) -> bool {
        self.topics() & topic.bit() != 0
    }

    #[inline(always)]
    pub(super) fn topics(self) -> u32 {
        self.cached(|cache| &cache.topics, Self::find_topics)
    }

    fn find_topics(self) -> u32 {
        let (it, mut topics) = (self.creature, 0);
        let mut mark = |topic: Topic, bears: bool| topics |= if bears { topic.bit() } else { 0 };
        mark(Topic::Acting, it.status != Status::Up);
        mark(Topic::OwnTurn, it.status == Status::Dying || it.height > 0);
        mark(Topic::Harm, it.is_down() || it.height > 0 || it.shape.is_some());
        mark(Topic::Defence, it.sheet.defences.bear_on_damage());
        mark(Topic::DeathSaves, !it.injuries.is_empty());
        mark(Topic::OwnTurn, it.injuries.iter().any(|injury| injury.timer.is_some()));
        for condition in &it.conditions {
            mark(Topic::Acting, condition.id == BASE.surprised);
            mark(Topic::Harm, condition.id == BASE.concentrating);
            mark(Topic::OwnTurn, condition.save.is_some());
        }
        let mut conditions = Ids::new();
        let is_plain = it.injuries.is_empty() && it.conditions.is_empty() && it.sheet.feats.is_empty();
        if it.is_down() || !is_plain || !it.sheet.derived.features.is_empty() {
            conditions = self.walk(u32::MAX, &mut |_, effect| {
                let topic = effect.topic();
                mark(topic, true);
                mark(Topic::OwnTurn, topic == Topic::Turns || (topic == Topic::Lingering && it.is_down()));
                if topic == Topic::Rolls {
                    mark(Topic::DeathSaves, Test::new(TestKind::Death).is_any(effect.rolls()));
                    mark(Topic::Attacks, Test::new(TestKind::Attack).is_any(effect.rolls()));
                }
            });
        }
        if let Some(cache) = self.stat_cache() {
            _ = cache.conditions.set(conditions);
        }
        topics
    }

    /// Visits the effects of injuries, feats, features and conditions, in that order, and returns the conditions that it met.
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
        creature.conditions.iter().filter(|it| self.counts(it)).for_each(|condition| met.add(condition.id));
        for (injury, def) in self.active_injuries() {
            let cause = Cause { source: EffectSource::Injury(injury.id), number: injury.number, limb: injury.limb };
            def.condition.into_iter().for_each(|id| met.add(id));
            for effects in [&def.effects[..], def.further_on(injury.limb)] {
                met.follow(effects, immune);
                show(cause, effects);
            }
        }
        for id in self.feats() {
            let effects = self.pack.feats.get(&id).map_or(&[][..], |def| &def.effects);
            met.follow(effects, immune);
            show(Cause::of(EffectSource::Feat(id)), effects);
        }
        let mut features = SmallVec::<[_; 8]>::new();
        for granted in self.granted().filter(|it| !(it.feature.passive.effects.is_empty() && it.figures.is_empty())) {
            met.follow(&granted.feature.passive.effects, immune);
            features.push(granted);
        }
        // One condition may set another aside, so all are found before any is shown.
        let (mut place, mut lists) = (0, SmallVec::<[(Id, Option<Name>, &'a [Effect]); 8]>::new());
        while let Some(&id) = met.conditions.get(place) {
            let own = creature.conditions.iter().rfind(|condition| condition.id == id && self.counts(condition));
            let name = own.and_then(|own| own.applied.as_ref()).map(|applied| applied.feature.name_of(Some(id)));
            self.each_list(id, own, |effects| {
                met.follow(effects, immune);
                lists.push((id, name, effects));
            });
            place += 1;
        }
        for granted in &features {
            let (passive, source) = (&granted.feature.passive, EffectSource::Feature(granted.id, granted.feature.name));
            if passive.stopped_by.is_none_or(|id| !met.conditions.contains(&id)) {
                [&passive.effects, &granted.figures].into_iter().for_each(|effects| show(Cause::of(source), effects));
            }
        }
        for &(id, name, effects) in lists.iter().filter(|it| !met.set_aside.contains(&it.0)) {
            show(Cause::of(name.map_or(EffectSource::Condition(id), |name| EffectSource::Feature(id, name))), effects);
        }
        met.conditions
    }

    /// What one condition does, given the creature's own entry for it if it has one.
    pub fn condition_effects(self, id: Id, own: Option<&'a Condition>) -> impl Iterator<Item = &'a Effect> {
        let mut lists = SmallVec::<[_; 4]>::new();
        self.each_list(id, own, |list| lists.push(list));
        lists.into_iter().flatten()
    }

    /// As `condition_effects(..).any`, which is much slower.
    #[inline]
    pub(super) fn would_give(self, condition: &'a Condition, wanted: impl Fn(&Effect) -> bool) -> bool {
        let mut found = false;
        self.each_list(condition.id, Some(condition), |list| found |= list.iter().any(&wanted));
        found
    }

    #[inline]
    fn each_list(self, id: Id, own: Option<&'a Condition>, mut visit: impl FnMut(&'a [Effect])) {
        let (typed, level) = own.map_or((&[][..], 0), |own| (&own.effects[..], own.level));
        let is_bare = typed.is_empty() && own.is_none_or(|own| own.applied.is_none());
        if let Some(def) = self.pack.conditions.get(&id).filter(|def| !def.preset || is_bare) {
            def.each_list(self.options.edition, level, &mut visit);
        }
        if !typed.is_empty() && !own.is_some_and(|own| self.is_hampered(own)) {
            visit(typed);
        }
    }

    /// Every condition that it has, those that follow from injuries and from other conditions included.
    pub fn conditions(self) -> Ids {
        self.known_conditions().map_or_else(|| self.walk(0, &mut |_, _| {}), Ids::from_slice)
    }

    /// They are found with its topics.
    #[inline]
    fn known_conditions(self) -> Option<&'a [Id]> {
        let cache = self.stat_cache()?;
        self.topics();
        Some(cache.conditions.get()?)
    }

    #[inline]
    pub fn is_immune_to_condition(self, id: Id) -> bool {
        self.sheet().defences.conditions.contains(&id)
            || self.any(Topic::Conditions, |it| matches!(*it, Effect::Prevents(it) if it == id))
    }

    pub fn has(self, condition: Id) -> bool {
        match self.known_conditions() {
            Some(known) => known.contains(&condition),
            None => self.conditions().contains(&condition),
        }
    }

    #[inline]
    pub fn any(self, topic: Topic, wanted: impl Fn(&Effect) -> bool) -> bool {
        let mut found = false;
        self.each_effect(topic, |_, effect| found |= wanted(effect));
        found
    }
}
