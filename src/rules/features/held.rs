//! The features and lasting effects that a creature has now.

use std::rc::Rc;
use std::sync::Arc;

use crate::creature::{Armor, Condition, Granted, GrantedBy, Policy};
use crate::dice::CreatureId;
use crate::feature::{Feature, Numbers, Passive};
use crate::pack::{BASE, Features};
use crate::rules::{EffectSource, Stats};
use crate::word::{Id, Name};

/// A feature, a spell or a lasting effect in one creature's hands.
#[derive(Clone, Debug)]
pub struct HeldFeature {
    /// The feature's id.
    pub of: Id,
    pub feature: Arc<Feature>,
    /// Which of its lasting effects, if it is one.
    pub lasting: Option<Id>,
    pub bearer: CreatureId,
    /// Who gave it. That creature may have left the table.
    pub source: CreatureId,
    pub numbers: Numbers,
    pub policy: Option<Policy>,
}

impl HeldFeature {
    /// The label of its choices.
    #[inline]
    pub fn id(&self) -> Id {
        self.lasting.unwrap_or(self.of)
    }

    /// Whatever a spell leaves behind acts under the spell's name.
    #[inline]
    pub fn name(&self) -> Name {
        self.feature.name_of(self.lasting.filter(|_| self.feature.spell.is_none()))
    }

    #[inline]
    pub fn passive(&self) -> &Passive {
        self.lasting.and_then(|id| self.feature.lasting_effect(id)).map_or(&self.feature.passive, |it| &it.passive)
    }

    #[inline]
    pub fn effect_source(&self) -> EffectSource {
        EffectSource::Feature(self.id(), self.name())
    }

    /// Using it is casting a spell, and not using what a spell has left.
    #[inline]
    pub fn is_cast(&self) -> bool {
        self.lasting.is_none() && self.feature.spell.is_some()
    }

    #[inline]
    pub fn concentrates(&self) -> bool {
        self.is_cast() && self.feature.spell.as_ref().is_some_and(|spell| spell.concentrates_at(self.numbers.slot))
    }

    /// Whether this is that lasting effect.
    #[inline]
    pub(super) fn is(&self, condition: &Condition) -> bool {
        Some(condition.id) == self.lasting && condition.by == Some(self.source) && condition.applied.is_some()
    }

    pub(in crate::rules) fn of_condition(bearer: CreatureId, condition: &Condition) -> Option<Self> {
        let applied = condition.applied.as_ref()?;
        let (of, feature, numbers) = (applied.of, applied.feature.clone(), applied.numbers);
        let source = condition.by.unwrap_or(bearer);
        Some(Self { of, feature, lasting: Some(condition.id), bearer, source, numbers, policy: None })
    }
}

impl<'a> Stats<'a> {
    /// Not a monster under `option features named`, which plays by its figures alone.
    pub fn has_its_traits(self) -> bool {
        self.options.features == Features::Applied || self.sheet().is_character()
    }

    /// Its features under the option `features`.
    pub fn granted(self) -> impl Iterator<Item = &'a Granted> + Clone {
        let all = self.options.features == Features::Applied;
        let own = move |it: &&Granted| match it.by {
            GrantedBy::Wording | GrantedBy::Trait => all,
            GrantedBy::Spell => self.has_its_traits(),
            GrantedBy::Build | GrantedBy::ClassList => true,
        };
        self.sheet().derived.features.iter().filter(own)
    }

    /// Its lasting effects that do something now. Of two with one name, the later counts.
    pub(in crate::rules) fn lasting(self) -> impl Iterator<Item = (&'a Condition, &'a Passive)> {
        let all = &self.creature.conditions;
        let counts = move |&(place, it): &(usize, &Condition)| {
            !it.is_suspended()
                && !self.is_hampered(it)
                && all[place + 1..].iter().all(|later| later.id != it.id || later.is_suspended())
        };
        let applied = all.iter().enumerate().filter(|(_, it)| it.applied.is_some());
        applied.filter(counts).filter_map(|(_, it)| Some((it, &it.lasting()?.passive)))
    }

    /// Whether its armor keeps this lasting effect from doing anything.
    pub(in crate::rules) fn is_hampered(self, condition: &Condition) -> bool {
        let armor = self.sheet().armor;
        armor != Armor::None && condition.lasting().is_some_and(|it| it.not_in.contains(&armor))
    }

    pub(super) fn hold(self, granted: &Granted) -> HeldFeature {
        let (sheet, who) = (self.sheet(), self.creature.id);
        let unlisted = (granted.by == GrantedBy::ClassList).then_some(Policy::Never);
        HeldFeature {
            of: granted.id,
            feature: granted.feature.clone(),
            lasting: None,
            bearer: who,
            source: who,
            numbers: sheet.numbers(granted.level, granted.ability.or_else(|| sheet.ability_for(&granted.feature))),
            policy: sheet.build.policies.get(&granted.id).copied().or(unlisted),
        }
    }

    #[inline]
    pub(super) fn is_stopped(self, passive: &Passive) -> bool {
        passive.stopped_by.is_some_and(|condition| !self.creature.is_alive() || self.has(condition))
    }

    /// Its features, and then its lasting effects, of which `wanted` holds.
    pub fn held(self, wanted: impl Fn(&Passive) -> bool + Copy) -> impl Iterator<Item = HeldFeature> {
        let own = self.granted().filter(move |it| wanted(&it.feature.passive)).map(move |it| self.hold(it));
        let lasting = self.lasting().filter(move |(_, passive)| wanted(passive)).filter_map(move |(condition, _)| {
            let policy = self.sheet().build.policies.get(&condition.id).copied();
            Some(HeldFeature { policy, ..HeldFeature::of_condition(self.creature.id, condition)? })
        });
        own.chain(self.legendary_resistance(wanted)).chain(lasting)
    }

    /// Stored sheets have only its number of uses, so the rest of the feature is the pack's.
    pub(super) fn legendary_resistance(self, wanted: impl Fn(&Passive) -> bool) -> Option<HeldFeature> {
        let (id, uses) = (BASE.legendary_resistance, self.sheet().legendary_resistance);
        if uses == 0 || self.granted().any(|it| it.id == id) {
            return None;
        }
        let usual = self.pack.features(self.options.edition).get(id).filter(|it| wanted(&it.passive))?;
        Some(self.holding(id, &Arc::new(Feature { uses: uses.to_string().parse().ok(), ..Feature::clone(usual) })))
    }

    /// Those of them that are auras or zones.
    pub fn zones(self) -> Rc<[HeldFeature]> {
        let find = || self.held(|it| it.zone.is_some()).collect();
        self.stat_cache().map_or_else(find, |cache| cache.zones.get_or_init(find).clone())
    }
}
