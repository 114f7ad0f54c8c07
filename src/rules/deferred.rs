//! How exact odds play the rules without throwing damage dice, which have too many totals to play one by one.
//!
//! Each roll of damage gives a number that stands in for it. The rule stops where the damage would be taken, and is
//! played again from its start once the odds have said what is taken there.

use smallvec::SmallVec;

use super::features::Guard;
use super::{DamageContext, Play, Portion, Share, Taken};
use crate::dice::{Amount, CreatureId, Played};
use crate::feature::{DiceRule, When};
use crate::refusal::Refusal;
use crate::word::Id;

/// What a trigger has looked at, where the odds let one value stand for many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Read {
    /// The amount of damage that was taken.
    pub damage: bool,
    /// An amount that only stood in for dice.
    pub dice: bool,
    /// Whether a creature is hurt, or bloodied.
    pub wounds: bool,
    pub hit_points: bool,
    /// More of an attack roll than how it lands.
    pub attack_roll: bool,
    /// More of another d20 roll than whether it succeeds.
    pub other_roll: bool,
}

impl Read {
    pub(super) fn note_damage(&mut self, amount: i32) {
        self.damage = true;
        self.dice |= amount >= Deferred::FIRST / 4;
    }

    pub(super) fn note_roll(&mut self, is_attack: bool) {
        *(if is_attack { &mut self.attack_roll } else { &mut self.other_roll }) = true;
    }
}

/// A [`Portion`] whose dice are yet to be thrown.
#[derive(Clone, Debug, PartialEq)]
pub struct Unrolled {
    pub kind: Option<Id>,
    pub amount: Amount,
    pub rules: SmallVec<[DiceRule; 2]>,
    pub die: Option<u32>,
    pub share: Share,
}

/// One source of damage, as it reaches a creature's defences.
#[derive(Clone, Debug, PartialEq)]
pub struct Incoming {
    pub portions: Vec<Unrolled>,
    pub context: DamageContext,
    pub guard: Guard,
}

/// What is taken from one source, and from which hit points.
#[derive(Clone, Debug)]
pub struct Assumed {
    pub hp: i32,
    pub temp_hp: i32,
    pub taken: Taken,
}

pub struct Deferred<'a> {
    /// The one creature whose damage is followed.
    target: CreatureId,
    /// Without it, damage dice are thrown as any others are.
    stands_in: bool,
    assumed: &'a [Assumed],
    rolls: SmallVec<[(Amount, SmallVec<[DiceRule; 2]>); 2]>,
    /// How many events had been told when the last of the assumed damage was taken.
    pub told: usize,
    /// The source at which the rule stopped.
    pub incoming: Option<Incoming>,
    /// Damage came to another creature, who took none.
    pub spared: Option<CreatureId>,
}

impl<'a> Deferred<'a> {
    /// Above any real roll. The stand-ins are so far apart that a rider can take something off one.
    const FIRST: i32 = 1 << 22;
    const APART: i32 = 1 << 15;
    const MOST: usize = 128;

    pub fn new(target: CreatureId, stands_in: bool, assumed: &'a [Assumed]) -> Self {
        Self { target, stands_in, assumed, rolls: SmallVec::new(), told: 0, incoming: None, spared: None }
    }

    fn unrolled(&self, &Portion { kind, amount, die, share }: &Portion) -> Unrolled {
        let past = amount - Self::FIRST;
        let place = (past + Self::APART - 1).div_euclid(Self::APART);
        let (amount, rules) = match usize::try_from(place).ok().and_then(|place| self.rolls.get(place)) {
            Some((dice, rules)) => {
                (Amount { flat: dice.flat + past - place * Self::APART, ..dice.clone() }, rules.clone())
            }
            None => (Amount::flat(amount), SmallVec::new()),
        };
        Unrolled { kind, amount, rules, die, share }
    }
}

impl Play<'_> {
    /// Absent if these dice are to be thrown.
    pub(super) fn stand_in(&mut self, amount: &Amount, rules: &[DiceRule]) -> Option<i32> {
        let target = self.deferred.as_ref()?.target;
        // A rider may be negative, and half of 1 is no damage and so sets off no guard.
        let least = if self.awaits_for(target, When::TakesDamage.bit()) { 2 } else { 0 };
        let deferred = self.deferred.as_mut().filter(|it| it.stands_in && it.rolls.len() < Deferred::MOST)?;
        if amount.pools.is_empty() || amount.least() < least {
            return None;
        }
        deferred.rolls.push((amount.clone(), rules.into()));
        Some(Deferred::FIRST + (deferred.rolls.len() as i32 - 1) * Deferred::APART)
    }

    pub(super) fn take_as_assumed(
        &mut self,
        who: CreatureId,
        portions: &[Portion],
        context: &DamageContext,
        guard: Guard,
    ) -> Played<Taken> {
        let Some(deferred) = self.deferred.as_mut() else { return Ok(Taken::default()) };
        if who != deferred.target {
            deferred.spared = Some(who);
            return Ok(Taken::default());
        }
        let Some(assumed) = deferred.assumed.split_off_first() else {
            let portions = portions.iter().map(|it| deferred.unrolled(it)).collect();
            deferred.incoming = Some(Incoming { portions, context: *context, guard });
            return Err(Refusal::new(String::new()).into());
        };
        let counters = self.table.counters(who);
        (*counters.hp, *counters.temp_hp, deferred.told) = (assumed.hp, assumed.temp_hp, self.events.len());
        self.table.note_read(|read| *read = Read::default());
        Ok(assumed.taken.clone())
    }
}
