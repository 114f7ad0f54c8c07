//! From classes, species and traits to a sheet's own copies of its features, and its spell slots.

use std::sync::Arc;

use itertools::Itertools;

use crate::creature::{Ability, Derived, Granted, GrantedBy, HitDice, Rank, Sheet};
use crate::feature::{ClassDef, Feature, Figure, Grants, Numbers, Progression, Variable, When};
use crate::pack::{Edition, Effect, Pack, Travel};
use crate::word::Id;

/// The caster level at which each slot comes, by the slot's level.
const SLOTS: [&[u8]; 9] =
    [&[1, 1, 2, 3], &[3, 3, 4], &[5, 5, 6], &[7, 8, 9], &[9, 10, 18], &[11, 19], &[13, 20], &[15], &[17]];

impl Sheet {
    /// A monster's is its challenge rating.
    pub fn level(&self) -> u8 {
        match self.rank {
            Rank::Level(level) => level,
            Rank::Cr(challenge) => challenge.whole() as u8,
        }
    }

    /// Each class with its levels.
    pub fn class_levels(&self) -> impl Iterator<Item = (Id, u8)> {
        let given = self.build.classes.iter().filter_map(|it| it.levels).fold(0, u8::saturating_add);
        let rest = self.level().saturating_sub(given).max(1);
        self.build.classes.iter().map(move |it| (it.class, it.levels.unwrap_or(rest)))
    }

    /// The ability behind spells that are of no class in particular.
    pub fn spell_ability(&self) -> Ability {
        let best = || [Ability::Cha, Ability::Wis, Ability::Int].into_iter().max_by_key(|&it| self.abilities[it]);
        let of_class = self.derived.abilities.first().map(|it| it.1);
        self.build.spell_ability.or(of_class).or_else(best).unwrap_or(Ability::Int)
    }

    /// For a feature that it has at this level of a class with this ability.
    pub fn numbers(&self, level: Option<u8>, ability: Option<Ability>) -> Numbers {
        let (whole, usual) = (self.level(), self.spell_ability());
        let (proficiency, ability) = (2 + whole.saturating_sub(1) / 4, ability.unwrap_or(usual));
        let (modifier, typed) = (self.abilities.modifier(ability), |it: Option<i32>| it.filter(|_| ability == usual));
        let attack = i32::from(proficiency) + modifier;
        Numbers {
            modifiers: self.abilities.0.map(|score| (score.div_euclid(2) - 5) as i8),
            casting: modifier as i8,
            proficiency,
            level: level.unwrap_or(whole),
            caster_level: self.build.caster_level.unwrap_or(whole),
            dc: typed(self.build.spell_dc).unwrap_or(8 + attack) as i16,
            attack: typed(self.build.spell_attack).or(typed(self.build.spell_dc).map(|dc| dc - 8)).unwrap_or(attack)
                as i16,
            ..Numbers::default()
        }
    }

    /// The ability of the first of its classes that has this spell on its list.
    pub fn ability_for(&self, spell: &Feature) -> Option<Ability> {
        let lists = &spell.spell.as_ref().filter(|_| self.build.spell_ability.is_none())?.classes;
        self.derived.abilities.iter().find(|(class, _)| lists.contains(class)).map(|it| it.1)
    }

    /// Brings what follows from its build up to date. It keeps the copies that it has, unless `afresh`.
    pub fn derive(&mut self, pack: &Pack, edition: Edition, afresh: bool) {
        let old = std::mem::take(&mut self.derived);
        let classes = pack.classes(edition);
        let classes = self.class_levels().filter_map(|(id, level)| Some((id, classes.get(id)?, level))).collect_vec();
        let (slots, pact) = Self::slots_of(classes.iter().filter_map(|&(_, def, level)| Some((def.slots?, level))));
        self.derived = Derived {
            features: old.features.iter().filter(|it| it.by == GrantedBy::Wording).cloned().collect(),
            slots: self.build.slots.clone().unwrap_or(slots),
            pact: pact.filter(|_| self.build.slots.is_none()),
            abilities: classes.iter().filter_map(|&(id, def, _)| Some((id, def.ability?))).collect(),
            cast: if afresh { Default::default() } else { old.cast },
            hit_dice: self.is_character() && !classes.is_empty() && (old.hit_dice || self.hit_dice.is_empty()),
            spells: Vec::new(),
        };
        if self.derived.hit_dice {
            let dice = |&(_, def, level): &(_, &ClassDef, u8)| HitDice { count: level.into(), sides: def.hit_die };
            self.hit_dice = classes.iter().map(dice).collect();
        }
        self.grant_features(pack, edition, &classes);
        self.grant_spells(pack, edition);
        // Nobody loses a feature that an earlier pack defined.
        for kept in old.features.iter().filter(|it| it.by == GrantedBy::Build) {
            if self.build.features.contains(&kept.id) {
                self.grant(kept.id, kept.by, Some(&kept.feature), None);
            }
        }
        let mut features = std::mem::take(&mut self.derived.features);
        for granted in &mut features {
            // Versions of one feature share its id.
            let key = |it: &Granted| (it.id, it.by, it.feature.replaces.map(|_| it.feature.name));
            if let Some(kept) = old.features.iter().find(|it| !afresh && key(it) == key(granted)) {
                granted.feature = kept.feature.clone();
            }
            let numbers = self.numbers(granted.level, granted.ability);
            granted.figures =
                granted.feature.passive.figures.iter().map(|it| worked_out(it, &|it| numbers.value_of(it))).collect();
        }
        self.derived.features = features;
    }

    fn grant(&mut self, id: Id, by: GrantedBy, def: Option<&Arc<Feature>>, class: Option<(u8, Option<Ability>)>) {
        let Some(def) = def else { return };
        let (id, (level, ability)) = (def.replaces.unwrap_or(id), class.unzip());
        let new = Granted { level, ability: ability.flatten(), ..Granted::new(id, by, def.clone()) };
        let Some(old) = self.derived.features.iter_mut().find(|it| it.id == id) else {
            return self.derived.features.push(new);
        };
        // Within a class a version counts over the original. Between two classes the original does.
        if if old.ability == new.ability { def } else { &old.feature }.replaces.is_some() {
            *old = new;
        }
    }

    fn grant_features(&mut self, pack: &Pack, edition: Edition, classes: &[(Id, &ClassDef, u8)]) {
        let (features, build, whole) = (pack.features(edition), self.build.clone(), self.level());
        let mut grant_all = |grants: &Grants, class: Option<(u8, Option<Ability>)>| {
            let reached = |it: &(&Id, &u8)| *it.1 <= class.map_or(whole.max(1), |class| class.0);
            for (&id, _) in grants.features.iter().filter(reached) {
                self.grant(id, GrantedBy::Build, features.get(id), class);
            }
            self.derived.spells.extend(grants.spells.iter().filter(reached).map(|it| *it.0));
        };
        for &(_, def, level) in classes {
            let subclasses = build.subclasses.iter().filter_map(|id| def.subclasses.get(id));
            [&def.grants].into_iter().chain(subclasses).for_each(|it| grant_all(it, Some((level, def.ability))));
        }
        build.species.and_then(|id| pack.species(edition).get(id)).into_iter().for_each(|it| grant_all(it, None));
        for &id in &build.features {
            let class = classes.iter().find(|(_, def, _)| def.choices.contains(&id));
            self.grant(id, GrantedBy::Build, features.get(id), class.map(|&(_, def, level)| (level, def.ability)));
        }
        for id in self.actions.iter().filter_map(|it| it.mastery).collect_vec() {
            self.grant(id, GrantedBy::Build, features.get(id), None);
        }
        for id in self.traits.iter().map(|it| it.id()).collect_vec() {
            self.grant(id, GrantedBy::Trait, pack.traits(edition).get(id), None);
        }
    }

    /// Only those that wait for a moment need to be on the sheet before they are cast.
    fn grant_spells(&mut self, pack: &Pack, edition: Edition) {
        let waits = |def: &&Arc<Feature>| def.passive.triggers.iter().any(|trigger| trigger.when != When::Used);
        let spells = pack.spells(edition);
        for id in self.spell_ids().collect_vec() {
            self.grant(id, GrantedBy::Spell, spells.get(id).filter(waits), None);
        }
        if self.build.spells.is_empty() && !self.build.classes.is_empty() && self.highest_slot() > 0 {
            for (id, def) in spells.iter().filter(|(_, def)| waits(def) && self.has_on_class_list(def)).collect_vec() {
                self.grant(id, GrantedBy::ClassList, Some(def), None);
            }
        }
    }

    /// Those that are named on it, and those that its classes always have prepared.
    pub fn spell_ids(&self) -> impl Iterator<Item = Id> {
        self.build.spells.iter().map(|it| it.id).chain(self.derived.spells.iter().copied()).unique()
    }

    pub fn highest_slot(&self) -> u8 {
        let own = self.derived.slots.iter().rposition(|&count| count > 0).map_or(0, |place| place as u8 + 1);
        own.max(self.derived.pact.map_or(0, |it| it.1))
    }

    /// Whether one of its classes could have taught it this spell by now.
    pub fn has_on_class_list(&self, def: &Feature) -> bool {
        let listed = |lists: &[Id]| self.build.classes.iter().any(|it| lists.contains(&it.class));
        def.spell.as_ref().is_some_and(|spell| spell.level <= self.highest_slot() && listed(&spell.classes))
    }

    /// The slots of each level that so many levels of such classes give, and the pact slots with their level.
    pub fn slots_of(casters: impl Iterator<Item = (Progression, u8)>) -> (Vec<u8>, Option<(u8, u8)>) {
        let (pact, casters): (Vec<_>, Vec<_>) = casters.partition(|it| it.0 == Progression::Pact);
        let alone = casters.len() == 1;
        let counts_as = |&(progression, level): &(Progression, u8)| match progression {
            Progression::HalfUp => level.div_ceil(2),
            Progression::Half if alone && level >= 2 => level.div_ceil(2),
            Progression::Half => level / 2,
            Progression::Third if alone && level >= 3 => level.div_ceil(3),
            Progression::Third => level / 3,
            Progression::Full | Progression::Pact => level,
        };
        let reached = |steps: &[u8], level| steps.iter().filter(|&&step| step <= level).count() as u8;
        let level = casters.iter().map(counts_as).fold(0, u8::saturating_add);
        let slots = SLOTS.iter().map(|steps| reached(steps, level)).take_while(|&count| count > 0).collect();
        (slots, pact.first().map(|&(_, level)| (reached(&[1, 2, 11, 17], level), level.div_ceil(2).min(5))))
    }
}

pub(super) fn worked_out(figure: &Figure, value_of: &dyn Fn(Variable) -> i32) -> Effect {
    let number =
        |formula: &crate::feature::Formula| formula.number(value_of).clamp(-crate::limits::BONUS, crate::limits::BONUS);
    match figure {
        Figure::Rolls { rolls, amount } => {
            Effect::Modifier { rolls: rolls.clone(), amount: amount.amount(value_of), with_limb: false }
        }
        Figure::Ac(amount) => Effect::Ac(number(amount)),
        Figure::AcAtLeast(amount) => Effect::AcAtLeast(number(amount)),
        Figure::MaxHp(amount) => Effect::MaxHp(number(amount)),
        Figure::Speed(amount) => Effect::Speed { feet: number(amount), minimum: 0, of: Travel::All },
        Figure::CritsOn(face) => Effect::CritsOn(u32::try_from(number(face)).ok().filter(|&it| it > 1).unwrap_or(20)),
    }
}
