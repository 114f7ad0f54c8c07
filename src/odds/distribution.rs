//! The chance of each whole number in a range, and the sum of two such.

use std::ops::Range;

use super::effort::{Counted, Effort};
use crate::dice::Pool;

/// Its chances may add up to less than 1, when it is one case among several.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Distribution {
    least: i32,
    chances: Vec<f64>,
}

impl Distribution {
    pub(super) fn point(value: i32, chance: f64) -> Self {
        Self { least: value, chances: vec![chance] }
    }

    /// The total of some dice and a constant.
    pub(super) fn of(pools: &[Pool], flat: i32, effort: &Effort) -> Counted<Self> {
        let mut width = 1;
        for pool in pools {
            let (count, grows) = (pool.count.unsigned_abs() as usize, pool.sides as usize - 1);
            effort.spend(count, width + count.saturating_mul(grows) / 2)?;
            width += count * grows;
        }
        effort.spend(width, Effort::KEPT)?;
        let (mut total, mut sums) = (Self::point(flat, 1.0), Vec::with_capacity(width / 2 + 1));
        total.chances.reserve(width);
        for pool in pools {
            for _ in 0..pool.count.unsigned_abs() {
                total.add_die(pool.sides as usize, &mut sums);
                total.least += if pool.count > 0 { 1 } else { -(pool.sides as i32) };
            }
        }
        Ok(total)
    }

    /// A total of dice is symmetric. Only its rising half is worked out, where running sums lose no precision.
    fn add_die(&mut self, sides: usize, sums: &mut Vec<f64>) {
        /// Smaller numbers make a processor crawl, and add up to nothing that can be shown.
        const FAINT: f64 = 1e-280;
        let (width, each) = (self.chances.len() + sides - 1, 1.0 / sides as f64);
        self.chances.resize(width, 0.0);
        let (rising, falling) = self.chances.split_at_mut(width.div_ceil(2));
        let mut sum = 0.0;
        sums.clear();
        sums.extend(rising.iter().map(|chance| {
            sum += chance;
            if sum < FAINT { 0.0 } else { sum * each }
        }));
        rising.copy_from_slice(sums);
        rising.iter_mut().skip(sides).zip(&*sums).for_each(|(chance, behind)| *chance -= behind);
        falling.iter_mut().rev().zip(&*rising).for_each(|(chance, mirrored)| *chance = *mirrored);
    }

    /// From the least number to just past the greatest.
    pub fn range(&self) -> Range<i32> {
        self.least..self.least + self.chances.len() as i32
    }

    pub fn iter(&self) -> impl Iterator<Item = (i32, f64)> + Clone {
        self.range().zip(self.chances.iter().copied())
    }

    /// The numbers that can come up.
    pub(super) fn possible(&self) -> impl Iterator<Item = (i32, f64)> + Clone {
        self.iter().filter(|&(_, chance)| chance > 0.0)
    }

    fn chances_in(&self, range: &Range<i32>) -> &[f64] {
        let place = |value: i32| value.saturating_sub(self.least).clamp(0, self.chances.len() as i32) as usize;
        self.chances.get(place(range.start)..place(range.end)).unwrap_or_default()
    }

    pub fn chance_in(&self, range: Range<i32>) -> f64 {
        self.chances_in(&range).iter().fold(0.0, |sum, chance| sum + chance)
    }

    pub fn chance(&self) -> f64 {
        self.chance_in(self.range())
    }

    /// Each number times its chance, summed.
    pub fn mean(&self) -> f64 {
        self.iter().fold(0.0, |sum, (value, chance)| sum + f64::from(value) * chance)
    }

    pub(super) fn within(&self, range: Range<i32>) -> Self {
        Self { least: range.start.max(self.least), chances: self.chances_in(&range).to_vec() }
    }

    pub(super) fn shifted(&self, by: i32) -> Self {
        Self { least: self.least + by, chances: self.chances.clone() }
    }

    pub(super) fn scaled(&self, scale: f64) -> Self {
        Self { least: self.least, chances: self.chances.iter().map(|chance| chance * scale).collect() }
    }

    /// The higher of two throws.
    pub(super) fn better_of_two(mut self) -> Self {
        let mut below = 0.0;
        for chance in &mut self.chances {
            (*chance, below) = (*chance * (*chance + 2.0 * below), below + *chance);
        }
        self
    }

    /// With each number outside `least..=most` counted as the nearest one inside.
    pub(super) fn clamped(self, least: i32, most: i32) -> Self {
        let Range { start, end } = self.range();
        if self.chances.is_empty() || (start >= least && end - 1 <= most) {
            return self;
        } else if end <= least || start > most {
            return Self::point(start.clamp(least, most), self.chance());
        }
        let past = most.saturating_add(1);
        let mut inside = self.within(least..past);
        let last = inside.chances.len() - 1;
        inside.chances[0] += self.chance_in(start..least);
        inside.chances[last] += self.chance_in(past..end);
        inside
    }

    /// The sum of two that do not depend on each other.
    pub(super) fn plus(&self, other: &Self, effort: &Effort) -> Counted<Self> {
        let (short, long) = if self.chances.len() < other.chances.len() { (self, other) } else { (other, self) };
        if short.chances.is_empty() {
            return Ok(Self::default());
        }
        let width = short.chances.len() + long.chances.len() - 1;
        effort.spend(width, Effort::KEPT)?;
        effort.spend(short.possible().count(), long.chances.len().div_ceil(2))?;
        let mut chances = vec![0.0; width];
        for (place, &chance) in short.chances.iter().enumerate().filter(|(_, chance)| **chance > 0.0) {
            add_scaled(&mut chances[place..], &long.chances, chance);
        }
        Ok(Self { least: self.least + other.least, chances })
    }

    /// Adds the chances of another case, which comes about with the chance `scale`.
    pub(super) fn absorb(&mut self, other: &Self, scale: f64, effort: &Effort) -> Counted {
        effort.spend(other.chances.len(), 1)?;
        if !other.chances.is_empty() {
            add_scaled(self.make_room(other.range(), effort)?, &other.chances, scale);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn add(&mut self, value: i32, chance: f64, effort: &Effort) -> Counted {
        match self.chances.get_mut((value - self.least) as usize) {
            Some(known) => *known += chance,
            None => self.make_room(value..value + 1, effort)?[0] += chance,
        }
        Ok(())
    }

    /// Grows to cover the range, and returns the chances from its start on.
    fn make_room(&mut self, range: Range<i32>, effort: &Effort) -> Counted<&mut [f64]> {
        if self.chances.is_empty() {
            self.least = range.start;
        }
        let (before, after) = (self.least - range.start, range.end - self.range().end);
        effort.spend((before.max(0) + after.max(0)) as usize, Effort::KEPT)?;
        if before > 0 {
            effort.spend(self.chances.len(), 1)?;
            self.chances.splice(..0, std::iter::repeat_n(0.0, before as usize));
            self.least = range.start;
        }
        self.chances.resize(self.chances.len() + after.max(0) as usize, 0.0);
        Ok(&mut self.chances[(range.start - self.least) as usize..])
    }
}

fn add_scaled(sums: &mut [f64], chances: &[f64], scale: f64) {
    sums.iter_mut().zip(chances).for_each(|(sum, chance)| *sum += chance * scale);
}

/// Splits a range into the stretches over which `kind` is the same. No kind may come back once it has ended.
pub(super) fn stretches<T: PartialEq>(range: Range<i32>, kind: impl Fn(i32) -> T) -> impl Iterator<Item = Range<i32>> {
    let mut start = range.start;
    std::iter::from_fn(move || {
        let this = (start < range.end).then(|| kind(start))?;
        let (mut same, mut end) = (start, range.end);
        while end - same > 1 {
            let middle = same + (end - same) / 2;
            *(if kind(middle) == this { &mut same } else { &mut end }) = middle;
        }
        Some(std::mem::replace(&mut start, end)..end)
    })
}
