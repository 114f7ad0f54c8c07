//! The base game's smallest words, and the effects that are written in them. Sheets, features and packs all use these.

mod ability;
mod effect;
mod roll_kind;
mod size;
mod timing;

#[cfg(feature = "app")]
pub use ability::modifier;
pub use ability::{Abilities, Ability, Skill};
pub use effect::{Effect, Gear, Moment, Topic, Travel};
pub use roll_kind::RollKind;
pub use size::{Armor, Size};
pub use timing::Timing;
