//! What a creature can do: attacks, save actions and healing.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Ability, Hands, Size, Timing};
use crate::dice::{Amount, Damage};
use crate::word::{Id, is_default, words};

words! {
    #[derive(Default)]
    pub enum Reach {
        #[default]
        Melee,
        Ranged,
        /// A thrown weapon: melee unless the attack says `ranged`.
        Either,
    }
}

words! {
    /// The start or end of the next turn of an action's target, or of its user.
    pub enum Lapse { TargetStart, TargetEnd, UserStart, UserEnd }
}

/// What a hit is made of, for defences that depend on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Weapon {
    #[serde(skip_serializing_if = "is_default")]
    pub spell: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub magical: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub silvered: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub adamantine: bool,
}

/// A saving throw: the whole of an action that has no attack roll, or attached to a hit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ActionSave {
    pub ability: Ability,
    pub dc: i32,
    /// Dealt on a failure, beside the hit's own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub damage: Damage,
    /// Success takes no damage, rather than half.
    #[serde(default, skip_serializing_if = "is_default")]
    pub negates: bool,
    /// Gained on a failure.
    #[serde(default, skip_serializing_if = "is_default")]
    pub conditions: Vec<Id>,
    /// How long those last, in seconds. Absent: until ended by hand.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seconds: Option<u64>,
    /// In a fight, the turn that ends them instead.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lapse: Option<Lapse>,
    /// The target repeats the save at the end of each of its turns, and a success ends those conditions.
    #[serde(default, skip_serializing_if = "is_default")]
    pub repeats: bool,
    /// A failure lowers the hit point maximum by the damage taken, until a long rest.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lowers_max: bool,
}

impl ActionSave {
    pub fn new(ability: Ability, dc: i32) -> Self {
        let damage = Damage::default();
        Self {
            ability,
            dc,
            damage,
            negates: false,
            conditions: Vec::new(),
            seconds: None,
            lapse: None,
            repeats: false,
            lowers_max: false,
        }
    }

    /// What a failure does beside its damage.
    pub fn rider(&self) -> Option<Rider<'_>> {
        let Self { ref conditions, seconds, lapse, lowers_max, .. } = *self;
        Rider {
            conditions,
            seconds,
            lapse,
            repeats: self.repeats.then_some(self),
            lowers_max,
            escape: None,
            up_to: None,
        }
        .unless_empty()
    }
}

/// An attack has `to_hit`; a save action has only `save`; healing has `healing`. With none it is a name to remember.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Action {
    pub name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub timing: Timing,
    #[serde(skip_serializing_if = "is_default")]
    pub to_hit: Option<i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub reach: Reach,
    #[serde(skip_serializing_if = "is_default")]
    pub weapon: Weapon,
    /// Absent: the usual hand.
    #[serde(skip_serializing_if = "is_default")]
    pub hands: Option<Hands>,
    /// The ability that it attacks with. Absent: a feature that needs one applies.
    #[serde(skip_serializing_if = "is_default")]
    pub ability: Option<Ability>,
    /// Such as `finesse` or `unarmed`. With none, a feature that needs one applies.
    #[serde(skip_serializing_if = "is_default")]
    pub properties: Vec<Id>,
    /// The weapon's mastery, if its wielder has mastered it.
    #[serde(skip_serializing_if = "is_default")]
    pub mastery: Option<Id>,
    /// The DC to escape from the conditions that it gives.
    #[serde(skip_serializing_if = "is_default")]
    pub escape: Option<i32>,
    /// The largest creature that gains the conditions that it gives.
    #[serde(skip_serializing_if = "is_default")]
    pub up_to: Option<Size>,
    /// Dealt on a hit.
    #[serde(skip_serializing_if = "is_default")]
    pub damage: Damage,
    /// Gained on a hit with no save, such as a grapple.
    #[serde(skip_serializing_if = "is_default")]
    pub conditions: Vec<Id>,
    /// How long those last, in seconds. Absent: until ended by hand.
    #[serde(skip_serializing_if = "is_default")]
    pub seconds: Option<u64>,
    /// In a fight, the turn that ends them instead.
    #[serde(skip_serializing_if = "is_default")]
    pub lapse: Option<Lapse>,
    /// A hit lowers the hit point maximum by the damage taken, with no save.
    #[serde(skip_serializing_if = "is_default")]
    pub lowers_max: bool,
    /// The one type of its damage that lowers the maximum, on a hit or a failed save. Absent: all of it.
    #[serde(skip_serializing_if = "is_default")]
    pub lowers_by: Option<Id>,
    #[serde(skip_serializing_if = "is_default")]
    pub save: Option<ActionSave>,
    /// Magical healing.
    #[serde(skip_serializing_if = "is_default")]
    pub healing: Option<Amount>,
    /// Uses a turn, when the sheet has no multiattack. Absent: one.
    #[serde(skip_serializing_if = "is_default")]
    pub times: Option<u8>,
    /// How many creatures a save action or healing usually catches. Absent: one.
    #[serde(skip_serializing_if = "is_default")]
    pub targets: Option<u8>,
    /// The least face of a d6 that recharges it.
    #[serde(skip_serializing_if = "is_default")]
    pub recharge: Option<u8>,
    /// Uses between long rests.
    #[serde(skip_serializing_if = "is_default")]
    pub uses: Option<u8>,
    /// A short rest brings those back too.
    #[serde(skip_serializing_if = "is_default")]
    pub short_rest: bool,
    /// The first of the actions that have one recharge, or one count of uses, between them.
    #[serde(skip_serializing_if = "is_default")]
    pub shares: Option<Id>,
    /// Legendary actions that it costs. Absent: one.
    #[serde(skip_serializing_if = "is_default")]
    pub cost: Option<u8>,
    /// Its wording, for imported monsters.
    #[serde(skip_serializing_if = "is_default")]
    pub text: String,
}

impl Action {
    /// Whether there is anything to roll or apply.
    pub fn is_playable(&self) -> bool {
        self.to_hit.is_some() || self.save.is_some() || self.healing.is_some() || !self.damage.is_empty()
    }

    /// Its uses between long rests or recharges, if they are limited.
    pub fn most_uses(&self) -> Option<u8> {
        self.uses.or(self.recharge.map(|_| 1))
    }

    #[inline]
    pub fn delivery(&self) -> Delivery<'_> {
        match (self.to_hit, &self.save) {
            (Some(to_hit), _) => Delivery::Attack { to_hit },
            _ if !self.damage.is_empty() => Delivery::Unerring,
            (None, Some(save)) => Delivery::Save(save),
            (None, None) => Delivery::Harmless,
        }
    }

    /// What follows the damage of a hit, whatever the save.
    #[inline(always)]
    pub fn rider(&self) -> Option<Rider<'_>> {
        let Self { ref conditions, seconds, lapse, lowers_max, escape, up_to, .. } = *self;
        Rider { conditions, seconds, lapse, repeats: None, lowers_max, escape, up_to }.unless_empty()
    }

    /// What follows its damage, in order: that of the hit, then that of the save if it was failed.
    pub fn riders(&self, failed_save: bool) -> impl Iterator<Item = Rider<'_>> {
        let Self { ref conditions, escape, up_to, .. } = *self;
        let of_save = self.save.as_ref().filter(|_| failed_save).and_then(ActionSave::rider);
        let of_save = of_save.map(|rider| Rider { escape: escape.filter(|_| conditions.is_empty()), up_to, ..rider });
        self.rider().into_iter().chain(of_save)
    }
}

/// How an action's harm reaches its target.
#[derive(Clone, Copy)]
pub enum Delivery<'a> {
    Attack {
        to_hit: i32,
    },
    /// It hits with no roll.
    Unerring,
    /// The save is all there is to it, and its targets share one damage roll.
    Save(&'a ActionSave),
    Harmless,
}

/// What a hit or a failed save does beside its damage.
#[derive(Clone, Copy)]
pub struct Rider<'a> {
    pub conditions: &'a [Id],
    pub seconds: Option<u64>,
    pub lapse: Option<Lapse>,
    /// The save that the target repeats.
    pub repeats: Option<&'a ActionSave>,
    pub lowers_max: bool,
    pub escape: Option<i32>,
    pub up_to: Option<Size>,
}

impl Rider<'_> {
    #[inline(always)]
    fn unless_empty(self) -> Option<Self> {
        (self.lowers_max || !self.conditions.is_empty()).then_some(self)
    }
}

/// One part of a multiattack: an action by name, so many times.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Strike {
    pub action: String,
    pub times: u8,
}
