//! Dice that fall alike under two sets of rules.
//!
//! Each creature has a stream of its own for each label, so an injury die that one set of rules rolls and the
//! other does not leaves every later attack, damage roll and death save as it was.

use super::{Amount, Ask, Choice, CreatureId, Dice, Edge, Label, Played, Random};
use crate::word::Id;

/// What the simulator leaves to chance beside the rules' dice.
#[derive(Clone, Copy)]
pub enum TacticRoll {
    Move,
    Target,
}

/// Creatures past this many share a count of draws. That loosens the pairing, and never repeats a draw.
const COUNTS: usize = 16;

/// `COUNT` streams for each creature, numbered from `FIRST`.
pub struct Streams<const FIRST: usize, const COUNT: usize> {
    key: u64,
    drawn: [[u32; COUNT]; COUNTS],
}

/// The rules' dice: a stream for each label.
pub type Paired = Streams<0, { Label::Choice as usize }>;
/// A stream for each [`TacticRoll`].
pub type TacticDice = Streams<{ Label::Choice as usize }, 2>;

/// One step of SplitMix64.
pub fn mix(value: u64) -> u64 {
    scramble(value.wrapping_add(GOLDEN))
}

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

fn scramble(value: u64) -> u64 {
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

/// Where the dice of one line in one run start from.
#[derive(Clone, Copy)]
pub struct Key(u64);

impl Key {
    pub fn new(seed: u64, run: u64, line: usize) -> Self {
        Self(mix(mix(mix(seed) ^ run) ^ line as u64))
    }

    /// For a line that is carried out as a command.
    pub fn random(self) -> Random {
        Random::seeded(self.0)
    }
}

impl<const FIRST: usize, const COUNT: usize> Streams<FIRST, COUNT> {
    pub fn new() -> Self {
        Self { key: 0, drawn: [[0; COUNT]; COUNTS] }
    }

    pub fn restart(&mut self, key: Key) {
        self.key = key.0;
        self.drawn.as_flattened_mut().fill(0);
    }

    #[inline(always)]
    fn draw(&mut self, who: CreatureId, stream: usize) -> Lots {
        let drawn = &mut self.drawn[who.0 as usize % COUNTS][stream];
        *drawn = drawn.wrapping_add(1);
        let place = u64::from(who.0) << 40 | ((FIRST + stream) as u64) << 32 | u64::from(*drawn);
        Lots(scramble(self.key.wrapping_add(place.wrapping_mul(GOLDEN))))
    }
}

impl TacticDice {
    #[inline(always)]
    pub fn roll(&mut self, who: CreatureId, roll: TacticRoll) -> Lots {
        self.draw(who, roll as usize)
    }
}

/// One request is one draw, however many dice it holds, so a crit or advantage shifts nothing after it.
impl Dice for Paired {
    fn face(&mut self, ask: &Ask, sides: u32) -> Played<u32> {
        self.draw(ask.who, ask.label as usize).face(ask, sides)
    }

    #[inline(always)]
    fn sum(&mut self, ask: &Ask, amount: &Amount) -> Played<i32> {
        self.draw(ask.who, ask.label as usize).sum(ask, amount)
    }

    #[inline(always)]
    fn d20(&mut self, ask: &Ask, edge: Edge, bonus: i32) -> Played<u32> {
        self.draw(ask.who, ask.label as usize).d20(ask, edge, bonus)
    }

    fn faces(&mut self, ask: &Ask, amount: &Amount) -> Played<(i32, Vec<(u32, u32)>)> {
        self.draw(ask.who, ask.label as usize).faces(ask, amount)
    }

    /// It takes the cheapest way whenever the table would have been asked.
    fn choose(&mut self, _: CreatureId, choice: &Choice, matters: bool) -> Played<Option<Id>> {
        Ok(choice.first_use().filter(|_| matters))
    }
}

/// The dice of one request: the top bits of a 64-bit congruential generator, from a well-mixed start.
pub struct Lots(pub u64);

impl Lots {
    /// From 0 to one less than `count`.
    #[inline(always)]
    pub fn below(&mut self, count: usize) -> usize {
        let lot = (u128::from(self.0) * count as u128) >> 64;
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        lot as usize
    }
}

impl Dice for Lots {
    #[inline(always)]
    fn face(&mut self, _: &Ask, sides: u32) -> Played<u32> {
        Ok(self.below(sides as usize) as u32 + 1)
    }
}
