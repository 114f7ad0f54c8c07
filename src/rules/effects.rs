//! Everything that is acting on a creature now: its injuries, conditions and feats.

use smallvec::SmallVec;

use super::Figures;
use crate::creature::{Condition, Injury, Limb};
use crate::dice::Pool;
use crate::pack::{BASE, Effect, InjuryDef};
use crate::word::Id;

/// Where a part of a figure comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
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
pub enum Change {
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
    pub source: Source,
    /// The injury's entry number and limb, when the source is one.
    pub number: u32,
    pub limb: Option<Limb>,
}

impl Cause {
    fn of(source: Source) -> Self {
        Self { source, number: 0, limb: None }
    }
}

type Ids = SmallVec<[Id; 8]>;

impl<'a> Figures<'a> {
    /// Injuries that no quick fix suspends, with their definitions.
    pub fn active_injuries(self) -> impl Iterator<Item = (&'a Injury, &'a InjuryDef)> {
        let active = self.creature.injuries.iter().filter(|injury| !injury.is_fixed());
        active.filter_map(|injury| Some((injury, self.pack.injuries.get(&injury.id)?)))
    }

    /// Shows each effect to `visit`. A condition counts once, however many things give it.
    #[inline]
    pub fn each_effect(self, mut visit: impl FnMut(Cause, &'a Effect)) {
        if self.is_unaffected() {
            return;
        }
        // A feat alone is the next most usual case, and needs no list of conditions.
        if let ([id], true) = (&self.creature.sheet.feats[..], self.is_unhurt())
            && let Some([effect]) = self.pack.feats.get(id).map(|def| &def.effects[..])
            && !matches!(effect, Effect::Condition(_))
        {
            return visit(Cause::of(Source::Feat(*id)), effect);
        }
        self.walk(&mut visit);
    }

    #[inline]
    fn is_unhurt(self) -> bool {
        let creature = self.creature;
        creature.injuries.is_empty() && creature.conditions.is_empty() && !creature.is_down()
    }

    /// Most creatures, most of the time.
    #[inline]
    pub fn is_unaffected(self) -> bool {
        self.is_unhurt() && self.creature.sheet.feats.is_empty()
    }

    /// Returns the conditions that it met.
    fn walk(self, visit: &mut dyn FnMut(Cause, &'a Effect)) -> Ids {
        let creature = self.creature;
        let mut conditions = Ids::new();
        let meet = |conditions: &mut Ids, id: Id| {
            if !conditions.contains(&id) {
                conditions.push(id);
            }
        };
        let mut show = |conditions: &mut Ids, cause: Cause, effect: &'a Effect| match effect {
            Effect::Condition(id) if creature.sheet.defences.conditions.contains(id) => {}
            Effect::Condition(id) => meet(conditions, *id),
            _ => visit(cause, effect),
        };
        if creature.is_down() {
            meet(&mut conditions, BASE.unconscious);
        }
        creature.conditions.iter().for_each(|condition| meet(&mut conditions, condition.id));
        for (injury, def) in self.active_injuries() {
            let cause = Cause { source: Source::Injury(injury.id), number: injury.number, limb: injury.limb };
            def.condition.into_iter().for_each(|id| meet(&mut conditions, id));
            def.effects_on(injury.limb).for_each(|effect| show(&mut conditions, cause, effect));
        }
        for &id in &creature.sheet.feats {
            let effects = self.pack.feats.get(&id).into_iter().flat_map(|def| &def.effects);
            effects.for_each(|effect| show(&mut conditions, Cause::of(Source::Feat(id)), effect));
        }
        let mut place = 0;
        while let Some(&id) = conditions.get(place) {
            let own = creature.conditions.iter().rfind(|condition| condition.id == id);
            let cause = Cause::of(Source::Condition(id));
            for list in self.condition_lists(id, own) {
                list.iter().for_each(|effect| show(&mut conditions, cause, effect));
            }
            place += 1;
        }
        conditions
    }

    /// What one condition does, given the creature's own entry for it if it has one.
    pub fn condition_effects(self, id: Id, own: Option<&'a Condition>) -> impl Iterator<Item = &'a Effect> {
        self.condition_lists(id, own).into_iter().flatten()
    }

    /// Plain slices, because a chain of iterators here cost a tenth of a simulated fight.
    #[inline]
    fn condition_lists(self, id: Id, own: Option<&'a Condition>) -> SmallVec<[&'a [Effect]; 4]> {
        let (typed, level) = own.map_or((&[][..], 0), |own| (&own.effects[..], own.level));
        let mut lists = SmallVec::new();
        if let Some(def) = self.pack.conditions.get(&id).filter(|def| !def.preset || typed.is_empty()) {
            def.lists_at(self.options.edition, level).for_each(|list| lists.push(list));
        }
        lists.push(typed);
        lists
    }

    /// Every condition that it has, those that follow from injuries and from other conditions included.
    pub fn conditions(self) -> Ids {
        self.walk(&mut |_, _| {})
    }

    pub fn has(self, condition: Id) -> bool {
        self.conditions().contains(&condition)
    }

    /// The first source with an effect that is `wanted`.
    #[inline]
    pub fn source_of(self, wanted: impl Fn(&Effect) -> bool) -> Option<Source> {
        let mut found = None;
        self.each_effect(|cause, effect| {
            if found.is_none() && wanted(effect) {
                found = Some(cause.source);
            }
        });
        found
    }

    #[inline]
    pub fn any(self, wanted: impl Fn(&Effect) -> bool) -> bool {
        self.source_of(wanted).is_some()
    }
}
