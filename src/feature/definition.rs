//! A feature, a trait or a spell, and the lasting effects that it gives.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::formula::Formula;
use super::summons::Summons;
use super::trigger::{Trigger, When};
use crate::basics::{Ability, Armor, Effect, RollKind};
use crate::word::{Id, Name, is_default, words};

words! {
    /// When spent uses come back. A long rest brings back all of them.
    #[derive(Default)]
    #[expect(clippy::enum_variant_names, reason = "they are the words of a pack")]
    pub enum Refill {
        #[default]
        LongRest,
        ShortRest,
        /// One comes back with each short rest.
        OnePerShortRest,
    }
}

words! {
    /// Whether its healing pays for injuries. That of a spell always does.
    #[derive(Default)]
    pub enum Treats {
        #[default]
        No,
        Yes,
        /// As the option `regeneration-treats` says.
        AsRegeneration,
    }
}

words! {
    /// The turn that ends a lasting effect: the present one, or the next of its bearer or of its source.
    pub enum TurnEdge { ThisTurn, BearerStart, BearerEnd, SourceStart, SourceEnd }
}

/// A figure that changes by a formula, which is worked out when it is gained.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", rename_all_fields = "kebab-case", deny_unknown_fields)]
pub enum Figure {
    /// Adds to these rolls.
    Rolls { rolls: Vec<RollKind>, amount: Formula },
    /// Adds to AC.
    Ac(Formula),
    /// AC is at least this.
    AcAtLeast(Formula),
    /// Adds to the hit point maximum.
    MaxHp(Formula),
    /// Adds to speed.
    Speed(Formula),
    /// An attack crits on this face and above.
    CritsOn(Formula),
}

/// What holds for as long as a creature has a feature or a lasting effect.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "kebab-case")]
pub struct Passive {
    /// The effects that injuries and conditions have too.
    #[serde(skip_serializing_if = "is_default")]
    pub effects: Vec<Effect>,
    /// Figures that change by a formula.
    #[serde(skip_serializing_if = "is_default")]
    pub figures: Vec<Figure>,
    /// What happens at certain moments.
    #[serde(skip_serializing_if = "is_default")]
    pub triggers: Vec<Trigger>,
    /// It is an aura or a zone: those said to be `within` it have this lasting effect.
    #[serde(skip_serializing_if = "is_default")]
    pub zone: Option<Id>,
    /// Those within this other aura of its owner's are within it too.
    #[serde(skip_serializing_if = "is_default")]
    pub shares_zone: Option<Id>,
    /// With this condition, a feature and its aura do nothing, and a lasting effect ends.
    #[serde(skip_serializing_if = "is_default")]
    #[schemars(extend("x-names" = "conditions"))]
    pub stopped_by: Option<Id>,
}

impl Passive {
    /// What `use` or `cast` does.
    #[inline]
    pub fn on_use(&self) -> Option<&Trigger> {
        self.triggers.iter().find(|trigger| trigger.when == When::Used)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Feature {
    /// As it is shown.
    pub name: Name,
    /// It is a version of this other feature, and is known by that one's id.
    #[serde(default, skip_serializing_if = "is_default")]
    pub replaces: Option<Id>,
    /// One line on what is left to the table.
    #[serde(default, skip_serializing_if = "is_default")]
    pub text: String,
    /// How many uses it has, if they are limited.
    #[serde(default, skip_serializing_if = "is_default")]
    pub uses: Option<Formula>,
    /// When they come back.
    #[serde(default, skip_serializing_if = "is_default")]
    pub refill: Refill,
    /// From this level on, a short rest brings back all of them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub short_rest_from: Option<u8>,
    /// What makes it a spell.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spell: Option<Spell>,
    /// Whom the step `summon` brings.
    #[serde(default, skip_serializing_if = "is_default")]
    pub summons: Option<Box<Summons>>,
    /// It is magical, although it is no spell.
    #[serde(default, skip_serializing_if = "is_default")]
    pub magical: bool,
    /// Whether its healing pays for injuries.
    #[serde(default, skip_serializing_if = "is_default")]
    pub treats: Treats,
    /// Anyone can use it with no note, as a potion.
    #[serde(default, skip_serializing_if = "is_default")]
    pub item: bool,
    #[serde(flatten)]
    pub passive: Passive,
    /// What its steps can give. The one with the feature's own id is the one that it is known by.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lasting: IndexMap<Id, Lasting>,
}

impl Feature {
    /// Its own name, or that of one of its lasting effects.
    #[inline]
    pub fn name_of(&self, lasting: Option<Id>) -> Name {
        lasting.and_then(|id| self.lasting_effect(id)?.name).unwrap_or(self.name)
    }

    /// There are so few that looking at each is faster than hashing.
    #[inline]
    pub fn lasting_effect(&self, id: Id) -> Option<&Lasting> {
        self.lasting.iter().find(|it| *it.0 == id).map(|it| it.1)
    }

    pub fn makes_attacks(&self) -> bool {
        self.passives().flat_map(|it| &it.triggers).flat_map(Trigger::parts).any(|part| part.is_attack())
    }

    /// Its own, then those of its lasting effects.
    pub fn passives(&self) -> impl Iterator<Item = &Passive> {
        std::iter::once(&self.passive).chain(self.lasting.values().map(|lasting| &lasting.passive))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Spell {
    /// 0 for a cantrip.
    #[schemars(range(min = 0, max = 9))]
    pub level: u8,
    /// Such as `evocation`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub school: Option<Id>,
    /// The classes whose list it is on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub classes: Vec<Id>,
    /// Its lasting effects hang on the caster's concentration.
    #[serde(default, skip_serializing_if = "is_default")]
    pub concentration: bool,
    /// From a slot of this level on, it needs no concentration.
    #[serde(default, skip_serializing_if = "is_default")]
    pub concentration_below: Option<u8>,
    /// How long its lasting effects last, unless they say otherwise. With 0 they last until something ends them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub minutes: Option<Formula>,
    /// It has no somatic or material component, so it needs no hand.
    #[serde(default, skip_serializing_if = "is_default")]
    pub handless: bool,
    /// It takes a minute or more to cast.
    #[serde(default, skip_serializing_if = "is_default")]
    pub slow: bool,
}

impl Spell {
    pub fn concentrates_at(&self, slot: u8) -> bool {
        self.concentration && self.concentration_below.is_none_or(|level| slot < level)
    }
}

/// A condition that a feature gives. It keeps its source, DC and slot level.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Lasting {
    /// As it is shown, if not as the feature is.
    #[serde(skip_serializing_if = "is_default")]
    pub name: Option<Name>,
    /// How long it lasts.
    #[serde(skip_serializing_if = "is_default")]
    pub minutes: Option<Formula>,
    /// The turn that ends it instead.
    #[serde(skip_serializing_if = "is_default")]
    pub until: Option<TurnEdge>,
    /// It lasts until something ends it, whatever the spell's duration and concentration.
    #[serde(skip_serializing_if = "is_default")]
    pub outlasts: bool,
    /// It hangs on its source's concentration, although it is from no spell.
    #[serde(skip_serializing_if = "is_default")]
    pub concentration: bool,
    /// Its source keeps it on one creature: giving it to another moves it.
    #[serde(skip_serializing_if = "is_default")]
    pub single: bool,
    /// Whoever has the zone that gives it is always within.
    #[serde(skip_serializing_if = "is_default")]
    pub includes_source: bool,
    /// It ends when its bearer no longer has this condition.
    #[serde(rename = "while", skip_serializing_if = "is_default")]
    pub while_has: Option<Id>,
    /// It does nothing while its bearer wears one of these kinds of armor.
    #[serde(skip_serializing_if = "is_default")]
    pub not_in: Vec<Armor>,
    /// A save with this ability at the end of each of the bearer's turns ends it.
    #[serde(skip_serializing_if = "is_default")]
    pub save_ends: Option<Ability>,
    /// `escape` ends it, on a check with the best of these against its DC.
    #[serde(skip_serializing_if = "is_default")]
    pub escape: Vec<RollKind>,
    /// Its DC, if not that of the part that gave it.
    #[serde(skip_serializing_if = "is_default")]
    pub dc: Option<Formula>,
    /// The bearer has the form that is named with it.
    #[serde(skip_serializing_if = "is_default")]
    pub shape: Option<ShapeRule>,
    #[serde(flatten)]
    pub passive: Passive,
}

/// How a creature takes a monster's form.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct ShapeRule {
    /// It keeps its mental scores, proficiencies and features.
    #[serde(skip_serializing_if = "is_default")]
    pub keeps_mind: bool,
    /// It keeps its own hit points and gains these temporary ones. Absent: it has the form's hit points.
    #[serde(skip_serializing_if = "is_default")]
    pub temporary: Option<Formula>,
    /// The shape ends when those are gone, and they go when it ends.
    #[serde(skip_serializing_if = "is_default")]
    pub ends_with_temporary: bool,
    /// A form with a higher challenge rating, in eighths, gives a note.
    #[serde(skip_serializing_if = "is_default")]
    pub cr_at_most: Option<Formula>,
    /// A form that is not of this type gives a note.
    #[serde(rename = "type", skip_serializing_if = "is_default")]
    pub kind: Option<Id>,
    /// Below this level, a form that swims gives a note.
    #[serde(skip_serializing_if = "is_default")]
    pub swims_from: u8,
    /// Below this level, a form that flies gives a note.
    #[serde(skip_serializing_if = "is_default")]
    pub flies_from: u8,
}
