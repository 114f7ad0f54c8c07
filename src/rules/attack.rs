//! Using an action from a sheet: an attack with all that rides on it, a save action, or healing.

use super::d20::because;
use super::{
    DamageContext, EffectSource, Modifiers, Note, Origin, Play, Roll, StatChange, Stats, Target, Test, TestKind,
};
use super::{EventKind, Why, unexplained};
use crate::creature::{Action, Hands, Reach, Timing, Weapon};
use crate::dice::{Ask, CreatureId, Edge, Label, Played};
use crate::pack::{Effect, Topic};
use crate::refusal::refuse;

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
    pub fn attacked_with(self, mut modifiers: Modifiers, in_melee: bool, mut why: impl Why) -> AttackRoll {
        let mut crits = false;
        self.each_effect(Topic::Exposure, |cause, effect| match *effect {
            Effect::Attacked { melee, ranged } => {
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
            Effect::MeleeHitsCrit => crits |= in_melee,
            _ => {}
        });
        AttackRoll { modifiers, ac: self.ac(), crits }
    }
}

/// An action, and its place in the sheet.
type Used<'a> = (usize, &'a Action);

impl Play<'_> {
    /// Uses `action`, which stands at `place` in the sheet of `who`, once on each target.
    #[inline(always)]
    pub fn act(&mut self, who: CreatureId, place: usize, action: &Action, targets: &[Target], aim: &Aim) -> Played {
        let unhindered = self.terse && self.stats(who).is_unhindered();
        if !unhindered {
            self.must_live(who)?;
            if self.stats(who).is_incapacitated() {
                self.note(who, Note::CannotAct);
            }
        }
        if action.timing == Timing::Legendary || action.uses.is_some() || action.recharge.is_some() {
            self.spend_use(who, place, action);
        }
        let Some(to_hit) = action.to_hit else { return self.cast(who, place, action, targets, aim) };
        for target in targets {
            let foe = self.stats(target.who);
            if unhindered && targets.len() == 1 && foe.is_idle(Topic::Exposure) && foe.creature.is_alive() {
                // No effect bears on the roll, and nobody asks for its parts.
                let modifiers = self.stats(who).before_effects(&aim.test(to_hit, Hands::Both), &mut unexplained);
                let attack = AttackRoll { modifiers, ac: foe.ac(), crits: false };
                self.swing(who, (place, action), attack, target, aim)?;
            } else {
                self.attack(who, (place, action), to_hit, target, aim)?;
            }
        }
        Ok(())
    }

    /// An action with no attack roll.
    fn cast(&mut self, who: CreatureId, place: usize, action: &Action, targets: &[Target], aim: &Aim) -> Played {
        self.tell(who, EventKind::Used { action: place });
        if let Some(healing) = &action.healing {
            let amount = self.dice.sum(&Ask::new(Label::Healing, who), healing)?;
            targets.iter().try_for_each(|target| self.heal(target.who, amount, true))?;
        }
        match &action.save {
            Some(save) if action.damage.is_empty() => self.area(Some(who), targets, save, &aim.context(action, false)),
            _ if action.damage.is_empty() => Ok(()),
            _ => targets.iter().try_for_each(|target| match self.is_dead_already(target.who) {
                true => Ok(()),
                false => self.land(who, action, target, &aim.context(action, aim.crit)),
            }),
        }
    }

    fn spend_use(&mut self, who: CreatureId, place: usize, action: &Action) {
        let creature = &mut self.table[who];
        if action.timing == Timing::Legendary {
            creature.turn.legendary_spent = creature.turn.legendary_spent.saturating_add(action.cost.unwrap_or(1));
        }
        match creature.uses_left(place) {
            None => {}
            Some(0) => self.note(who, Note::NoUsesLeft { action: place }),
            Some(_) => {
                creature.uses_spent.resize(creature.uses_spent.len().max(place + 1), 0);
                creature.uses_spent[place] += 1;
            }
        }
    }

    #[inline(never)]
    fn attack(&mut self, who: CreatureId, used: Used, to_hit: i32, target: &Target, aim: &Aim) -> Played {
        let (_, action) = used;
        if self.is_dead_already(target.who) {
            return Ok(());
        }
        let hands = self.hands(who, aim.hands.or(action.hands))?;
        let modifiers = self.explained(who, &aim.test(to_hit, hands));
        let (foe, tell) = (self.table.stats(target.who), because(self.events, who));
        let attack = foe.attacked_with(modifiers, aim.is_melee(action), tell);
        self.swing(who, used, attack, target, aim)
    }

    #[inline(always)]
    fn swing(&mut self, who: CreatureId, used: Used, mut attack: AttackRoll, target: &Target, aim: &Aim) -> Played {
        let (place, action) = used;
        attack.crits |= aim.crit;
        let ask = Ask { dc: Some(attack.ac), test: TestKind::Attack.name(), ..Ask::new(Label::Attack, who) };
        let roll = self.throw(&ask, &attack.modifiers)?;
        let landing = attack.landing(roll);
        self.tell(who, EventKind::Attacked { action: place, target: target.who, roll, ac: attack.ac, landing });
        if landing == Landing::Miss {
            return Ok(());
        }
        self.land(who, action, target, &aim.context(action, landing == Landing::Crit))
    }

    /// A hit and the save attached to it are one source.
    #[inline(always)]
    fn land(&mut self, who: CreatureId, action: &Action, target: &Target, context: &DamageContext) -> Played {
        let ([part], None, [], false) =
            (&action.damage.parts[..], &action.save, &action.conditions[..], action.lowers_max)
        else {
            return self.land_with_riders(who, action, target, context);
        };
        let portion = self.roll_part(&Ask::new(Label::Damage, who), part, context.crit)?;
        self.suffer(target.who, &[portion], context).map(drop)
    }

    fn land_with_riders(
        &mut self,
        who: CreatureId,
        action: &Action,
        target: &Target,
        context: &DamageContext,
    ) -> Played {
        let (ask, mut context, mut failed) = (Ask::new(Label::Damage, who), *context, None);
        let mut portions = self.roll_damage(&ask, &action.damage, context.crit)?;
        if let Some(save) = &action.save {
            // A crit doubles the hit's dice, not those that wait on a save.
            let rider = self.roll_damage(&ask, &save.damage, false)?;
            let saved = self.saving_throw(target, save.ability, save.dc)?;
            let stats = self.stats(target.who);
            let share = stats.share(target, save, saved.passed);
            context.fumbled = saved.fumbled && stats.saves_against_damage(save, &context);
            portions.extend(rider.into_iter().map(|portion| super::Portion { share, ..portion }));
            failed = (!saved.passed).then_some(save);
        }
        let taken = if portions.is_empty() { 0 } else { self.suffer(target.who, &portions, &context)? };
        if action.lowers_max || !action.conditions.is_empty() {
            let until = self.lasting(Some(who), target.who, action.lapse, action.seconds);
            self.afflict(target.who, &action.conditions, until, action.lowers_max.then_some(taken))?;
        }
        failed.map_or(Ok(()), |save| self.fail_save(Some(who), target.who, save, taken))
    }

    /// Rolls to recharge each spent action that can be.
    pub fn recharge(&mut self, who: CreatureId) -> Played {
        let spent: smallvec::SmallVec<[_; 2]> = self.table[who].awaiting_recharge().collect();
        if spent.is_empty() {
            refuse!("{} has nothing that waits to recharge.", self.table[who].name);
        }
        for (action, least) in spent {
            let face = self.dice.face(&Ask { dc: Some(least.into()), ..Ask::new(Label::Recharge, who) }, 6)?;
            let ready = face >= least.into();
            if ready {
                self.table[who].uses_spent[action] = 0;
            }
            self.tell(who, EventKind::Recharged { action, face, ready });
        }
        Ok(())
    }
}
