//! Everything that is acting on a creature now: its injuries, conditions and feats.

use smallvec::SmallVec;

use super::{Stats, Test, TestKind};
use crate::creature::{Condition, Injury, Limb};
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

#[inline(always)]
fn meet(met: &mut Ids, id: Id) {
    if met.iter().all(|&known| known != id) {
        met.push(id);
    }
}

impl<'a> Stats<'a> {
    /// Injuries that no quick fix suspends, with their definitions.
    pub fn active_injuries(self) -> impl Iterator<Item = (&'a Injury, &'a InjuryDef)> {
        let active = self.creature.injuries.iter().filter(|injury| !injury.is_fixed());
        active.filter_map(|injury| Some((injury, self.pack.injuries.get(&injury.id)?)))
    }

    /// Shows each effect on this topic to `visit`. A condition counts once, however many things give it.
    #[inline(always)]
    pub fn each_effect(self, topic: Topic, mut visit: impl FnMut(Cause, &'a Effect)) {
        if !self.is_idle(topic) && !self.is_unaffected() {
            self.walk(topic.bit(), &mut visit);
        }
    }

    #[inline(always)]
    fn is_unaffected(self) -> bool {
        let it = self.creature;
        it.injuries.is_empty() && it.conditions.is_empty() && !it.is_down() && it.sheet.feats.is_empty()
    }

    /// A bit for each topic that some effect bears on.
    pub(super) fn topics(self) -> u16 {
        let mut topics = 0;
        self.walk(u16::MAX, &mut |_, effect| {
            topics |= effect.topic().bit();
            if Test::new(TestKind::Death).is_any(effect.rolls()) {
                topics |= Topic::DeathSaves.bit();
            }
        });
        topics
    }

    /// Returns the conditions that it met.
    fn walk(self, topics: u16, visit: &mut dyn FnMut(Cause, &'a Effect)) -> Ids {
        let (creature, mut met) = (self.creature, Ids::new());
        let mut show = |met: &mut Ids, cause: Cause, effects: &'a [Effect]| {
            for effect in effects {
                match effect {
                    Effect::Condition(id) if creature.sheet.defences.conditions.contains(id) => {}
                    Effect::Condition(id) => meet(met, *id),
                    _ if topics & effect.topic().bit() != 0 => visit(cause, effect),
                    _ => {}
                }
            }
        };
        if creature.is_down() {
            met.push(BASE.unconscious);
        }
        creature.conditions.iter().for_each(|condition| meet(&mut met, condition.id));
        for (injury, def) in self.active_injuries() {
            let cause = Cause { source: EffectSource::Injury(injury.id), number: injury.number, limb: injury.limb };
            def.condition.into_iter().for_each(|id| meet(&mut met, id));
            show(&mut met, cause, &def.effects);
            show(&mut met, cause, def.further_on(injury.limb));
        }
        for id in &creature.sheet.feats {
            show(&mut met, Cause::of(EffectSource::Feat(*id)), self.pack.feats.get(id).map_or(&[], |def| &def.effects));
        }
        let mut place = 0;
        while let Some(&id) = met.get(place) {
            let own = creature.conditions.iter().rfind(|condition| condition.id == id);
            self.each_list(id, own, |list| show(&mut met, Cause::of(EffectSource::Condition(id)), list));
            place += 1;
        }
        met
    }

    /// What one condition does, given the creature's own entry for it if it has one.
    pub fn condition_effects(self, id: Id, own: Option<&'a Condition>) -> impl Iterator<Item = &'a Effect> {
        let mut lists = Vec::new();
        self.each_list(id, own, |list| lists.push(list));
        lists.into_iter().flatten()
    }

    /// Plain slices, because a chain of iterators here cost a tenth of a simulated fight.
    #[inline(always)]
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

    pub fn has(self, condition: Id) -> bool {
        self.conditions().contains(&condition)
    }

    #[inline(always)]
    pub fn any(self, topic: Topic, wanted: impl Fn(&Effect) -> bool) -> bool {
        let mut found = false;
        self.each_effect(topic, |_, effect| found |= wanted(effect));
        found
    }
}
