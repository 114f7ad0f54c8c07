//! Dice are labelled requests, so one rule serves random dice, given dice and the table's own.

use std::cmp::Ordering;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use super::{Amount, Choice, Question};
use crate::refusal::Refusal;
use crate::word::{Id, words};

/// A creature's number in its campaign. It is never used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema)]
pub struct CreatureId(pub u32);

words! {
    /// What a die is for, as it is written after `@`.
    pub enum Label {
        Attack, Bonus, Check, Concentration, Damage, Death, Direction, Healing, HitDice, Initiative, Injury, Limb,
        Necrosis, Pain, Recharge, Roll, Save, Stand, Surgery, Type, Wake,
        /// It is written as its feature's id.
        Choice,
    }
}

impl Label {
    /// The words after `@` that name dice.
    pub fn of_dice() -> impl Iterator<Item = (&'static str, Self)> + Clone {
        crate::word::variants::<Self>().filter(|it| it.1 != Self::Choice)
    }
}

words! {
    #[derive(Default)]
    pub enum Edge {
        #[default]
        Plain,
        Advantage,
        Disadvantage,
    }
}

impl Edge {
    /// Any advantage and any disadvantage cancel.
    pub fn of(advantage: bool, disadvantage: bool) -> Self {
        match advantage.cmp(&disadvantage) {
            Ordering::Greater => Self::Advantage,
            Ordering::Less => Self::Disadvantage,
            Ordering::Equal => Self::Plain,
        }
    }

    pub fn pick(self, first: u32, second: u32) -> u32 {
        match self {
            Self::Plain => first,
            Self::Advantage => first.max(second),
            Self::Disadvantage => first.min(second),
        }
    }
}

/// Whose hand would hold the die.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Roller {
    /// The creature that the roll is about.
    Own,
    /// An unnamed foe of that creature, as in `hit Ada 2d6`.
    Foe,
    /// The same, for damage that several creatures share.
    Area,
}

/// A rule's request for dice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ask {
    pub label: Label,
    pub who: CreatureId,
    pub roller: Roller,
    /// One roll serves all of a command's targets, and `who` is only the first of them.
    pub shared: bool,
    /// The number to reach, on a d20 roll that has one.
    pub dc: Option<i32>,
    /// The name of a d20 roll, such as `Athletics`.
    pub test: &'static str,
    /// The damage type, injury or group that the roll concerns.
    pub about: Option<Id>,
    /// Whose injury that is, on a roll to treat it.
    pub patient: Option<CreatureId>,
    /// Who is attacked, on the dice of an attack roll.
    pub target: Option<CreatureId>,
}

impl Ask {
    pub fn new(label: Label, who: CreatureId) -> Self {
        Self {
            label,
            who,
            roller: Roller::Own,
            shared: false,
            dc: None,
            test: "",
            about: None,
            patient: None,
            target: None,
        }
    }

    pub fn about(self, about: Option<Id>) -> Self {
        Self { about, ..self }
    }
}

/// Why a rule did not finish. Either way its attempt is thrown away.
#[derive(Clone, Debug)]
pub enum Stop {
    Refused(Box<Refusal>),
    /// A real die has not been rolled yet.
    Asked(Box<Question>),
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(Box::new(refusal))
    }
}

impl Stop {
    /// For dice that are never asked for.
    pub fn into_refusal(self) -> Refusal {
        match self {
            Self::Refused(refusal) => *refusal,
            Self::Asked(question) => Refusal::new(format!("The {} die was not given.", question.ask.label)),
        }
    }
}

/// What every rule returns.
pub type Played<T = ()> = Result<T, Stop>;

/// A source of dice. One that treats every die alike need only write `face`.
pub trait Dice {
    /// One die, from 1 to `sides`.
    fn face(&mut self, ask: &Ask, sides: u32) -> Played<u32>;

    /// The amount's total, constant included.
    #[inline(always)]
    fn sum(&mut self, ask: &Ask, amount: &Amount) -> Played<i32> {
        let mut total = i64::from(amount.flat);
        for pool in &amount.pools {
            let mut shown = 0;
            for _ in 0..pool.count.unsigned_abs() {
                shown += i64::from(self.face(ask, pool.sides)?);
            }
            total += if pool.count < 0 { -shown } else { shown };
        }
        Ok(i32::try_from(total).unwrap_or(if total < 0 { i32::MIN } else { i32::MAX }))
    }

    /// The natural roll that counts. The bonus is only for reading an announced total.
    #[inline(always)]
    fn d20(&mut self, ask: &Ask, edge: Edge, _bonus: i32) -> Played<u32> {
        let first = self.face(ask, 20)?;
        Ok(if edge == Edge::Plain { first } else { edge.pick(first, self.face(ask, 20)?) })
    }

    /// The total of dice that are all added, and the sides and face of each if those are known.
    fn faces(&mut self, ask: &Ask, amount: &Amount) -> Played<(i32, Vec<(u32, u32)>)> {
        let sides = amount.pools.iter().flat_map(|it| std::iter::repeat_n(it.sides, it.count.unsigned_abs() as usize));
        let faces = sides.map(|sides| Ok((sides, self.face(ask, sides)?))).collect::<Played<Vec<_>>>()?;
        Ok((faces.iter().fold(amount.flat, |sum, die| sum.saturating_add(die.1 as i32)), faces))
    }

    /// For dice that decide nothing. The table may have rolled them all the same.
    fn sum_if_given(&mut self, _: &Ask, _: &Amount) -> Played<Option<i32>> {
        Ok(None)
    }

    /// Absent if it is left unanswered. It is put to the table only if it `matters`.
    fn choose(&mut self, _who: CreatureId, _: &Choice, _matters: bool) -> Played<Option<Id>> {
        Ok(None)
    }
}

/// The dice that a rule is played with. The simulator's are named so that its millions of rolls are direct calls.
pub enum DiceSource<'a> {
    Any(&'a mut dyn Dice),
    #[cfg(feature = "app")]
    Paired(&'a mut super::paired::Paired),
}

impl DiceSource<'_> {
    pub fn any(&mut self) -> &mut dyn Dice {
        match self {
            Self::Any(dice) => *dice,
            #[cfg(feature = "app")]
            Self::Paired(dice) => *dice,
        }
    }

    /// Other dice may hold an answer to a choice that does not matter.
    pub fn answers_only_when_asked(&self) -> bool {
        !matches!(self, Self::Any(_))
    }

    pub fn face(&mut self, ask: &Ask, sides: u32) -> Played<u32> {
        self.any().face(ask, sides)
    }

    pub fn faces(&mut self, ask: &Ask, amount: &Amount) -> Played<(i32, Vec<(u32, u32)>)> {
        self.any().faces(ask, amount)
    }

    pub fn sum_if_given(&mut self, ask: &Ask, amount: &Amount) -> Played<Option<i32>> {
        self.any().sum_if_given(ask, amount)
    }

    pub fn choose(&mut self, who: CreatureId, choice: &Choice, matters: bool) -> Played<Option<Id>> {
        self.any().choose(who, choice, matters)
    }

    // These two pass a copy on, so that the whole request is built only for dice that may read it.
    #[inline(always)]
    pub fn sum(&mut self, ask: &Ask, amount: &Amount) -> Played<i32> {
        match self {
            Self::Any(dice) => dice.sum(&{ *ask }, amount),
            #[cfg(feature = "app")]
            Self::Paired(dice) => dice.sum(ask, amount),
        }
    }

    #[inline(always)]
    pub fn d20(&mut self, ask: &Ask, edge: Edge, bonus: i32) -> Played<u32> {
        match self {
            Self::Any(dice) => dice.d20(&{ *ask }, edge, bonus),
            #[cfg(feature = "app")]
            Self::Paired(dice) => dice.d20(ask, edge, bonus),
        }
    }
}

/// Our dice. One seed gives the same faces on every machine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn seeded(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn roll(&mut self, sides: u32) -> u32 {
        self.0.random_range(1..=sides.max(1))
    }
}

impl Dice for Random {
    fn face(&mut self, _: &Ask, sides: u32) -> Played<u32> {
        Ok(self.roll(sides))
    }
}
