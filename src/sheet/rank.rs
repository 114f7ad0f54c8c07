//! A character's level or a monster's challenge rating.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::word::{plain, stored_as_text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Rank {
    Level(u8),
    Cr(Challenge),
}

impl Default for Rank {
    fn default() -> Self {
        Self::Level(1)
    }
}

impl fmt::Display for Rank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Level(level) => write!(f, "level {level}"),
            Self::Cr(challenge) => write!(f, "CR {challenge}"),
        }
    }
}

/// A challenge rating, in eighths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Challenge(u16);

stored_as_text!(Challenge, "a challenge rating, such as \"1/4\" or \"5\"");

impl Challenge {
    /// The highest that is no more than so many eighths.
    pub fn at_most(eighths: u16) -> Self {
        Self(if eighths >= 8 { eighths / 8 * 8 } else { eighths.checked_ilog2().map_or(0, |power| 1 << power) })
    }

    pub fn eighths(self) -> u16 {
        self.0
    }

    /// Rounded down.
    pub fn whole(self) -> i32 {
        i32::from(self.0 / 8)
    }
}

impl FromStr for Challenge {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let text = text.trim();
        let value = match text {
            "1/8" | "⅛" => Some(0.125),
            "1/4" | "¼" => Some(0.25),
            "1/2" | "½" => Some(0.5),
            _ => text.replace(',', ".").parse::<f64>().ok(),
        };
        let whole = |value: f64| value.fract() == 0.0 && (0.0..=f64::from(limits::SCORE)).contains(&value);
        match value {
            Some(value) if whole(value) || [0.125, 0.25, 0.5].contains(&value) => Ok(Self((value * 8.0) as u16)),
            _ => refuse!(
                "\"{}\" is not a challenge rating. Give 0, 1/8, 1/4, 1/2 or a whole number up to {}.",
                plain(text),
                limits::SCORE
            ),
        }
    }
}

impl fmt::Display for Challenge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            eighths @ 1..8 => f.pad(&format!("1/{}", 8 / eighths)),
            _ => self.whole().fmt(f),
        }
    }
}
