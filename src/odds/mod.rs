//! Exact odds, with no sampling.
//!
//! Damage dice are added up by convolution. Everything else is the real rules, triggers and all, played on copies of
//! those who take part, once for each way that their few small dice can fall.

mod answer;
mod d20;
mod distribution;
mod dying;
mod effort;
#[cfg(feature = "app")]
mod outline;
mod prospects;
mod question;
mod reckoning;
mod remedies;
mod rolls;
mod round;
mod seen;
mod setting;
mod states;
mod taken;
mod tally;
#[cfg(test)]
mod tests;
mod threat;
mod trial;
#[cfg(feature = "app")]
mod unasked;
mod why;

use std::collections::BTreeMap;

pub use answer::{Alternative, LeftOut, reckon};
#[cfg(test)]
pub use d20::meets;
pub use effort::Effort;
use indexmap::IndexMap;
#[cfg(feature = "app")]
pub use outline::Outline;
#[cfg(feature = "app")]
pub use prospects::Prospect;
pub use prospects::{SURGERY, prospects};
pub use question::{About, Question};
pub use remedies::{Remedy, remedies};
pub use rolls::Rolls;
pub use round::Rating;
use schemars::JsonSchema;
use serde::Serialize;
pub use threat::{Strikes, Threat, Use};
#[cfg(feature = "app")]
pub use unasked::{of_death, of_routine, of_spell};

use crate::rules::Trigger;
use crate::word::Id;

/// What can come of an attack, a save, a spell, a fall or death saves. Chances run from 0 to 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Odds {
    /// At least one injury, new or reopened.
    pub injury: f64,
    /// Being dead when it is over.
    pub death: f64,
    /// Going to 0 hit points or dying, for a creature that is up.
    pub drop: f64,
    /// Taking a Huge creature's mark.
    pub mark: f64,
    /// The average damage taken, with misses as 0.
    pub damage: f64,
    /// By the trigger of the first injury, so these add up to `injury`.
    pub by_trigger: BTreeMap<Trigger, f64>,
    /// By the first injury, so these add up to `injury`.
    pub by_injury: IndexMap<Id, f64>,
    /// Why `injury` is 0, when it is.
    #[serde(rename = "why", skip_serializing_if = "Option::is_none")]
    pub why_none: Option<String>,
    /// For death saves: becoming stable.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stable: Option<f64>,
    /// For death saves: waking on a natural 20.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wakes: Option<f64>,
    /// For a creature in another shape: losing that shape.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reverts: Option<f64>,
    /// What each choice would change. The figures above make one only if its owner's sheet says always.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<Alternative>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<LeftOut>,
}
