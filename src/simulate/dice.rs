//! Dice that fall alike under two sets of rules.
//!
//! Each creature has a stream of its own for each label, so an injury die that one set of rules rolls and the
//! other does not leaves every later attack, damage roll and death save as it was.

use strum::VariantArray;

use crate::dice::{Amount, Ask, CreatureId, Dice, Edge, Label, Played, Random};

/// What the simulator leaves to chance beside the rules' dice.
#[derive(Clone, Copy)]
pub enum Whim {
    Move,
    Target,
}

const STREAMS: usize = Label::VARIANTS.len() + 2;
/// Creatures past this many share a count of draws. That loosens the pairing, and never repeats a draw.
const COUNTS: usize = 16;

pub struct Paired {
    key: u64,
    drawn: [[u32; STREAMS]; COUNTS],
}

/// One step of SplitMix64.
pub fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

/// From 1 to `sides`.
pub fn face_of(draw: u64, sides: u32) -> u32 {
    ((u128::from(draw) * u128::from(sides)) >> 64) as u32 + 1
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

impl Paired {
    pub fn new() -> Self {
        Self { key: 0, drawn: [[0; STREAMS]; COUNTS] }
    }

    pub fn restart(&mut self, key: Key) {
        self.key = key.0;
        self.drawn.as_flattened_mut().fill(0);
    }

    #[inline]
    fn draw(&mut self, who: CreatureId, stream: usize) -> u64 {
        let drawn = &mut self.drawn[who.0 as usize % COUNTS][stream];
        *drawn = drawn.wrapping_add(1);
        let place = u64::from(who.0) << 40 | (stream as u64) << 32 | u64::from(*drawn);
        mix(self.key ^ place.wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    pub fn whim(&mut self, who: CreatureId, whim: Whim) -> u64 {
        self.draw(who, Label::VARIANTS.len() + whim as usize)
    }
}

/// One request is one draw, however many dice it holds, so a crit or advantage shifts nothing after it.
impl Dice for Paired {
    fn face(&mut self, ask: &Ask, sides: u32) -> Played<u32> {
        Ok(face_of(self.draw(ask.who, ask.label as usize), sides))
    }

    fn sum(&mut self, ask: &Ask, amount: &Amount) -> Played<i32> {
        Successive(self.draw(ask.who, ask.label as usize)).sum(ask, amount)
    }

    fn d20(&mut self, ask: &Ask, edge: Edge, bonus: i32) -> Played<u32> {
        Successive(self.draw(ask.who, ask.label as usize)).d20(ask, edge, bonus)
    }
}

/// The dice of one request.
struct Successive(u64);

impl Dice for Successive {
    #[inline]
    fn face(&mut self, _: &Ask, sides: u32) -> Played<u32> {
        let face = face_of(self.0, sides);
        self.0 = mix(self.0);
        Ok(face)
    }
}
