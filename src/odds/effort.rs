//! A limit on work, counted rather than timed, so that a question is refused alike on every machine.

use std::cell::Cell;

use crate::limits;
use crate::refusal::Refusal;

/// What is left to spend, in steps of about one addition.
pub struct Effort(Cell<u64>);

/// The work would pass the limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooMuch;

pub type Counted<T = ()> = Result<T, TooMuch>;

impl Effort {
    /// Playing a rule once.
    pub(super) const PLAY: usize = 400;
    /// Working out one amount of damage.
    pub(super) const AMOUNT: usize = 12;
    /// Keeping one more number, priced so that the limit on work also limits memory.
    pub(super) const KEPT: usize = 12;

    /// For a question that was asked.
    pub fn full() -> Self {
        Self(Cell::new(limits::ODDS_STEPS))
    }

    /// For a figure that a page shows unasked, and can do without.
    pub fn unasked() -> Self {
        Self(Cell::new(limits::ODDS_STEPS_UNASKED))
    }

    pub(super) fn spend(&self, count: usize, each: usize) -> Counted {
        let steps = (count as u64).saturating_mul(each as u64);
        self.0.set(self.0.get().checked_sub(steps).ok_or(TooMuch)?);
        Ok(())
    }
}

impl From<TooMuch> for Refusal {
    fn from(_: TooMuch) -> Self {
        Self::new("That has too many outcomes to work out exactly. Use fewer or smaller dice, or fewer attacks.")
    }
}
