//! The attack roll: how it is aimed, what bears on it, and how it lands.

use super::d20::because;
use super::features::{Situation, of_roll};
use super::{
    DamageContext, Deed, EffectSource, EventKind, FeatureEvent, Modifiers, Origin, Play, Roll, StatChange, Stats, Test,
    TestKind, Why, unexplained,
};
use crate::creature::{Action, Hands, Reach, Weapon};
use crate::dice::{Ask, CreatureId, Edge, Label, Played};
use crate::feature::{Told, When};
use crate::pack::{Effect, RollKind, Topic};
use crate::word::Name;

/// What an attack is made with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActionName {
    /// The action at this place in the sheet.
    Place(usize),
    /// A spell or a feature.
    Named(Name),
}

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
    #[serde(default, skip_serializing_if = "crate::word::is_default")]
    pub told: Told,
}

impl Aim {
    /// The default, as a constant.
    pub const PLAIN: Self = Self {
        advantage: false,
        disadvantage: false,
        ranged: None,
        hands: None,
        bonus: 0,
        crit: false,
        weapon: Weapon { spell: false, magical: false, silvered: false, adamantine: false },
        reduce: 0,
        halve: false,
        told: Told::NOTHING,
    };

    #[inline(always)]
    pub fn context(&self, action: &Action, crit: bool) -> DamageContext {
        let (own, added) = (action.weapon, self.weapon);
        let weapon = Weapon {
            spell: own.spell | added.spell,
            magical: own.magical | added.magical,
            silvered: own.silvered | added.silvered,
            adamantine: own.adamantine | added.adamantine,
        };
        DamageContext { crit, weapon, lowers_by: action.lowers_by, ..self.bare_context() }
    }

    /// For damage that is from no action on a sheet.
    #[inline(always)]
    pub(super) fn bare_context(&self) -> DamageContext {
        DamageContext {
            weapon: self.weapon,
            reduce: self.reduce,
            halve: self.halve,
            deed: Deed { told: self.told, ..Deed::default() },
            ..DamageContext::new(Origin::Hit)
        }
    }

    #[inline(always)]
    pub fn is_melee(&self, action: &Action) -> bool {
        !self.ranged.unwrap_or(action.reach == Reach::Ranged)
    }

    /// The hands that were named for it, here or on the sheet.
    #[inline(always)]
    pub fn hands_for(&self, action: &Action) -> Option<Hands> {
        self.hands.or(action.hands)
    }

    #[inline(always)]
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
    /// The least face that crits by itself.
    pub crits_on: u32,
}

/// What its die is held against.
#[derive(Clone, Copy)]
pub(super) struct ToLand {
    pub ac: i32,
    pub crits: bool,
    pub crits_on: u32,
}

impl AttackRoll {
    #[inline(always)]
    fn new(modifiers: Modifiers, ac: i32, aim: &Aim) -> Self {
        Self { modifiers, ac, crits: aim.crit, crits_on: 20 }
    }

    #[inline(always)]
    fn to_land(&self) -> ToLand {
        ToLand { ac: self.ac, crits: self.crits, crits_on: self.crits_on }
    }
}

impl ToLand {
    #[inline(always)]
    pub fn landing(self, roll: Roll) -> Landing {
        match roll.natural {
            _ if roll.fails => Landing::Miss,
            natural if natural >= self.crits_on => Landing::Crit,
            1 => Landing::Miss,
            _ if roll.total < self.ac => Landing::Miss,
            _ if self.crits => Landing::Crit,
            _ => Landing::Hit,
        }
    }
}

impl Stats<'_> {
    /// Adds what this target's state does to an attacker's modifiers.
    #[inline(always)]
    pub fn attacked_with(self, modifiers: Modifiers, action: &Action, aim: &Aim, why: impl Why) -> AttackRoll {
        let mut attack = AttackRoll::new(modifiers, self.ac(), aim);
        if self.is_affected_in(Topic::Exposure) {
            self.expose(&mut attack, aim.is_melee(action), why);
        }
        attack
    }

    #[inline(never)]
    fn expose(self, AttackRoll { modifiers, crits, .. }: &mut AttackRoll, in_melee: bool, mut why: impl Why) {
        self.each_effect(Topic::Exposure, |cause, effect| match *effect {
            Effect::Attacked { needs_sight: true, .. } if self.is_blind() => {}
            Effect::Attacked { melee, ranged, .. } => {
                let (EffectSource::Injury(id)
                | EffectSource::Condition(id)
                | EffectSource::Feat(id)
                | EffectSource::Feature(id, _)) = cause.source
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

#[inline(always)]
pub(super) fn attack_die(who: CreatureId, target: CreatureId) -> Ask {
    Ask { test: TestKind::Attack.name(), target: Some(target), ..Ask::new(Label::Attack, who) }
}

impl Play<'_> {
    /// Makes and tells an attack roll, and notes in `deed` how it was made. `QUIET` as [`Self::is_quiet_roll`] says.
    #[inline(always)]
    pub(super) fn attack_roll<const QUIET: bool>(
        &mut self,
        who: CreatureId,
        (name, action): (ActionName, &Action),
        to_hit: i32,
        target: CreatureId,
        aim: &Aim,
        deed: &mut Deed,
    ) -> Played<Landing> {
        let (named, tells) = (aim.hands_for(action), !QUIET && self.detailed);
        let has_both_arms = self.table.summary(who, |it| it.has_both_arms);
        let test =
            aim.test(to_hit, if has_both_arms { named.unwrap_or(Hands::Right) } else { self.hands(who, named)? });
        let mut situation;
        let mut now = None;
        (deed.by, deed.melee) = (Some(who), Some(aim.is_melee(action)));
        if !QUIET && self.awaits_before_attack(who, target) {
            situation = Situation::of_attack((who, target), action, aim, *deed);
            let now = now.insert(&mut situation);
            self.before_attack((who, target), now)?;
            let hand = &now.hand;
            if hand.cancelled {
                self.tell_feature(who, FeatureEvent::AttackStopped);
                return Ok(Landing::Miss);
            } else if hand.succeeds {
                self.tell_feature(who, FeatureEvent::PassedUnrolled(TestKind::Attack));
                return Ok(if hand.crit || aim.crit { Landing::Crit } else { Landing::Hit });
            }
        }
        let mut attack = if QUIET {
            let ac = self.table.summary(target, |it| it.ac);
            AttackRoll::new(Modifiers::of_attack(&test, &mut unexplained), ac, aim)
        } else {
            let modifiers = self.table.stats(who).modifiers_why(&test, because(self.events, tells, who));
            self.table.stats(target).attacked_with(modifiers, action, aim, because(self.events, tells, who))
        };
        if !QUIET && self.table.is_affected_in(who, Topic::Crits) && !aim.context(action, false).weapon.spell {
            attack.crits_on = self.stats(who).crits_on();
        }
        if let Some(now) = &now {
            now.hand.add_to(&mut attack.modifiers, because(self.events, tells, who));
            (attack.ac, attack.crits) = (attack.ac + now.hand.ac, attack.crits || now.hand.crit);
        }
        let (to_land, edge, fails) = (attack.to_land(), attack.modifiers.edge(), attack.modifiers.fails);
        let (natural, total) =
            self.throw(&Ask { dc: Some(to_land.ac), ..attack_die(who, target) }, attack.modifiers)?;
        let roll = Roll { natural, total, edge, fails };
        let landing = to_land.landing(roll);
        deed.edge = roll.edge;
        if tells {
            self.tell(who, EventKind::Attacked { action: name, target, roll, ac: to_land.ac, landing });
        }
        match now {
            Some(now) => self.after_attack_roll((who, target), (to_land, roll), now),
            None if (!QUIET && self.awaits_for(who, of_roll(When::Rolled.bit(), TestKind::Attack)))
                || (landing != Landing::Miss && self.awaits_for(target, When::IsHit.bit())) =>
            {
                self.answer_attack_roll((who, target), (action, aim, &{ *deed }), (to_land, roll))
            }
            None => Ok(landing),
        }
    }

    /// The same, whatever bears on it.
    #[inline(never)]
    pub(super) fn any_attack_roll(
        &mut self,
        who: CreatureId,
        used: (ActionName, &Action),
        to_hit: i32,
        target: CreatureId,
        aim: &Aim,
        deed: &mut Deed,
    ) -> Played<Landing> {
        self.attack_roll::<false>(who, used, to_hit, target, aim, deed)
    }
}
