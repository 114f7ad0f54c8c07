//! Sheets: what a creature is, before anything has happened to it.

mod ability;
mod action;
mod block;
mod body;
mod check;
mod rank;

#[cfg(feature = "app")]
pub use ability::modifier;
pub use ability::{Abilities, Ability, Skill};
pub use action::{Action, ActionSave, Delivery, Lapse, Reach, Rider, Strike, Timing, Weapon};
pub use block::{Armor, Defences, HitDice, Pronoun, Sheet, Size};
#[cfg(feature = "app")]
pub use block::{Feature, Speeds, SpellList};
pub use body::{Body, Hands, Limb, LimbKind, Side};
pub use check::clean_name;
pub use rank::{Challenge, Rank};
