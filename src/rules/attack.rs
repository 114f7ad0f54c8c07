//! The attack roll: how it is aimed, what bears on it, and how it lands.

use super::d20::because;
use super::{
    DamageContext, EffectSource, EventKind, Modifiers, Origin, Play, Roll, StatChange, Stats, Test, TestKind, Why,
};
use crate::creature::{Action, Hands, Reach, Weapon};
use crate::dice::{Ask, CreatureId, Edge, Label, Played};
use crate::pack::{Effect, RollKind, Topic};

/// What the game master says about one use of an action.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Aim {
    pub advantage: bool,
    pub disadvantage: bool,
    /// From further than 5 feet, or from within them. Absent: as the action's reach suggests.
    pub ranged: Option<bool>,
    pub hands: Option<Hands>,
    pub bonus: i32,
    /// A hit is a crit.
    pub crit: bool,
    /// Adds to what the action is made of.
    pub weapon: Weapon,
    pub reduce: i32,
    pub halve: bool,
}

impl Aim {
    /// The default, as a constant.
    #[cfg(feature = "app")]
    pub const PLAIN: Self = Self { advantage: false, disadvantage: false, ranged: None, hands: None, bonus: 0, crit: false,
        weapon: Weapon { spell: false, magical: false, silvered: false, adamantine: false }, reduce: 0, halve: false };

    #[inline]
    pub fn context(&self, action: &Action, crit: bool) -> DamageContext {
        let (own, added) = (action.weapon, self.weapon);
        let weapon = Weapon {
            spell: own.spell || added.spell,
            magical: own.magical || added.magical,
            silvered: own.silvered || added.silvered,
            adamantine: own.adamantine || added.adamantine,
        };
        DamageContext {
            crit,
            weapon,
            reduce: self.reduce,
            halve: self.halve,
            lowers_by: action.lowers_by,
            ..DamageContext::new(Origin::Hit)
        }
    }

    pub fn is_melee(&self, action: &Action) -> bool {
        !self.ranged.unwrap_or(action.reach == Reach::Ranged)
    }

    /// The hands that were named for it, here or on the sheet.
    pub fn hands_for(&self, action: &Action) -> Option<Hands> {
        self.hands.or(action.hands)
    }

    pub fn test(&self, to_hit: i32, hands: Hands) -> Test {
        let (advantage, disadvantage) = (self.advantage, self.disadvantage);
        Test { hands, bonus: to_hit + self.bonus, advantage, disadvantage, ..Test::new(TestKind::Attack) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Landing {
    Miss,
    Hit,
    Crit,
}

/// An attack roll before its die is thrown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AttackRoll {
    pub modifiers: Modifiers,
    pub ac: i32,
    /// Any hit is a crit.
    pub crits: bool,
}

impl AttackRoll {
    pub fn landing(&self, roll: Roll) -> Landing {
        match roll.natural {
            _ if roll.fails => Landing::Miss,
            20 => Landing::Crit,
            1 => Landing::Miss,
            _ if roll.total < self.ac => Landing::Miss,
            _ if self.crits => Landing::Crit,
            _ => Landing::Hit,
        }
    }
}

impl Stats<'_> {
    /// Adds what this target's state does to an attacker's modifiers.
    #[inline]
    pub fn attacked_with(self, modifiers: Modifiers, action: &Action, aim: &Aim, why: impl Why) -> AttackRoll {
        let mut attack = AttackRoll { modifiers, ac: self.ac(), crits: aim.crit };
        if self.is_affected_in(Topic::Exposure) {
            self.expose(&mut attack, aim.is_melee(action), why);
        }
        attack
    }

    #[cold]
    fn expose(self, AttackRoll { modifiers, crits, .. }: &mut AttackRoll, in_melee: bool, mut why: impl Why) {
        self.each_effect(Topic::Exposure, |cause, effect| match *effect {
            Effect::Attacked { needs_sight: true, .. } if self.is_blind() => {}
            Effect::Attacked { melee, ranged, .. } => {
                let (EffectSource::Injury(id) | EffectSource::Condition(id) | EffectSource::Feat(id)) = cause.source
                else {
                    return;
                };
                match if in_melee { melee } else { ranged } {
                    Edge::Advantage => modifiers.take(EffectSource::Target(id), StatChange::Advantage, &mut why),
                    Edge::Disadvantage => modifiers.take(EffectSource::Target(id), StatChange::Disadvantage, &mut why),
                    Edge::Plain => {}
                }
            }
            Effect::MeleeHitsCrit => *crits |= in_melee,
            _ => {}
        });
    }

    fn is_blind(self) -> bool {
        self.any(Topic::Rolls, |effect| matches!(effect, Effect::Fails(rolls) if rolls.contains(&RollKind::Sight)))
    }
}

impl Play<'_> {
    /// Makes and tells the attack roll of the action at this place in the sheet of `who`.
    #[inline]
    pub(super) fn attack_roll(
        &mut self,
        who: CreatureId,
        (place, action): (usize, &Action),
        to_hit: i32,
        target: CreatureId,
        aim: &Aim,
    ) -> Played<Landing> {
        let (own, named) = (self.table.stats(who), aim.hands_for(action));
        let hands = own.hands_noted(named, self.events)?;
        let modifiers = own.modifiers_why(&aim.test(to_hit, hands), because(self.events, self.detailed, who));
        let why = because(self.events, self.detailed, who);
        let attack = self.table.stats(target).attacked_with(modifiers, action, aim, why);
        let (dc, test) = (Some(attack.ac), TestKind::Attack.name());
        let ask = Ask { dc, test, target: Some(target), ..Ask::new(Label::Attack, who) };
        let roll = self.throw(&ask, &attack.modifiers)?;
        let landing = attack.landing(roll);
        self.tell(who, EventKind::Attacked { action: place, target, roll, ac: attack.ac, landing });
        Ok(landing)
    }
}
