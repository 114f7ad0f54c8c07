//! Dice and a constant, such as `2d6+4` or `-1d4`.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer};
use smallvec::SmallVec;

use super::damage::terms;
use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::word::stored_as_text;

/// Dice of one size. A negative count is subtracted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pool {
    pub count: i32,
    pub sides: u32,
}

#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Amount {
    pub pools: SmallVec<[Pool; 2]>,
    pub flat: i32,
}

/// The derived one copies the pools one by one.
impl Clone for Amount {
    #[inline]
    fn clone(&self) -> Self {
        match self.pools[..] {
            [] => Self::flat(self.flat),
            [only] => Self { flat: self.flat, ..Self::of(only) },
            ref all => Self { pools: SmallVec::from_slice(all), flat: self.flat },
        }
    }
}

stored_as_text!(Amount, "a number or dice, such as -2 or \"2d6+4\"");

impl Amount {
    #[inline]
    pub fn flat(flat: i32) -> Self {
        Self { pools: SmallVec::new(), flat }
    }

    #[inline]
    pub fn dice(count: i32, sides: u32) -> Self {
        if count == 0 { Self::default() } else { Self::of(Pool { count, sides }) }
    }

    #[inline]
    fn of(pool: Pool) -> Self {
        Self { pools: SmallVec::from_buf_and_len([pool; 2], 1), flat: 0 }
    }

    /// It has no dice, and its constant is 0.
    #[inline]
    pub fn is_nothing(&self) -> bool {
        self.flat == 0 && self.pools.is_empty()
    }

    pub fn add(&mut self, other: &Self) {
        other.pools.iter().for_each(|&pool| self.add_pool(pool));
        self.flat = self.flat.saturating_add(other.flat);
    }

    // Only neighbours merge, so that given faces are used in the order typed.
    fn add_pool(&mut self, pool: Pool) {
        match self.pools.last_mut() {
            _ if pool.count == 0 => {}
            Some(last) if last.sides == pool.sides && last.count.signum() == pool.count.signum() => {
                last.count = last.count.saturating_add(pool.count);
            }
            _ => self.pools.push(pool),
        }
    }

    /// As a crit makes it: twice the dice and the same constant.
    pub fn doubled(&self) -> Self {
        let mut doubled = self.clone();
        doubled.pools.iter_mut().for_each(|pool| pool.count *= 2);
        doubled
    }

    pub fn dice_count(&self) -> u32 {
        self.pools.iter().fold(0, |sum, pool| sum.saturating_add(pool.count.unsigned_abs()))
    }

    #[inline(always)]
    pub fn largest_die(&self) -> Option<u32> {
        match self.pools[..] {
            [only] => Some(only.sides),
            ref all => all.iter().map(|pool| pool.sides).max(),
        }
    }

    pub fn least(&self) -> i32 {
        self.total(|pool| pool.count.min(pool.count.saturating_mul(pool.sides as i32)))
    }

    pub fn most(&self) -> i32 {
        self.total(|pool| pool.count.max(pool.count.saturating_mul(pool.sides as i32)))
    }

    fn total(&self, each: impl Fn(&Pool) -> i32) -> i32 {
        self.pools.iter().map(each).fold(self.flat, i32::saturating_add)
    }

    #[cfg(feature = "app")]
    pub fn average(&self) -> f64 {
        (f64::from(self.least()) + f64::from(self.most())) / 2.0
    }

    /// With its sign, as a modifier is written: `+1d4`.
    pub fn signed(&self) -> String {
        let text = self.to_string();
        if text.starts_with('-') { text } else { format!("+{text}") }
    }

    /// Reads back what `Display` wrote of dice that were rolled, which a crit may have taken past the limits on input.
    pub(super) fn read_rolled<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (text, mut sum) = (String::deserialize(deserializer)?, Self::default());
        for term in text.replace('-', "+-").split('+').filter(|term| !term.is_empty()) {
            let amount = match term.split_once('d') {
                Some((count, sides)) => count.parse().and_then(|count| Ok(Self::dice(count, sides.parse()?))),
                None => term.parse().map(Self::flat),
            };
            sum.add(&amount.map_err(serde::de::Error::custom)?);
        }
        Ok(sum)
    }

    pub(super) fn check_size(&self) -> Result<(), Refusal> {
        if self.dice_count() > limits::DICE {
            refuse!("That is too many dice: the limit is {}.", limits::DICE);
        }
        if self.flat.unsigned_abs() > limits::AMOUNT.unsigned_abs() {
            refuse!("That amount is too large: the limit is {}.", limits::AMOUNT);
        }
        Ok(())
    }
}

impl FromStr for Amount {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let mut sum = Self::default();
        for (amount, kind) in terms(text)? {
            if let Some(word) = kind {
                refuse!("\"{word}\" does not belong here. Give a number or dice, such as 2d6+4.");
            }
            sum.add(&amount);
        }
        sum.check_size()?;
        Ok(sum)
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (place, pool) in self.pools.iter().enumerate() {
            let plus = if place > 0 && pool.count > 0 { "+" } else { "" };
            write!(f, "{plus}{}d{}", pool.count, pool.sides)?;
        }
        match self.flat {
            flat if self.pools.is_empty() => write!(f, "{flat}"),
            0 => Ok(()),
            flat => write!(f, "{flat:+}"),
        }
    }
}
