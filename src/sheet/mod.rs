//! Sheets: what a creature is, before anything has happened to it.

mod action;
mod block;
mod body;
mod build;
mod check;
mod rank;

pub use action::{Action, ActionSave, Delivery, Lapse, Reach, Rider, Strike, Weapon};
pub use block::{Defences, HitDice, Pronoun, Sheet, Speeds, feature_id};
#[cfg(feature = "app")]
pub use block::{SpellList, Trait};
pub use body::{Body, Hands, Limb, LimbKind, Side};
pub use build::{Build, ClassLevel, Derived, Granted, GrantedBy, KnownSpell, Policy};
pub use check::clean_name;
pub use rank::{Challenge, Rank};

#[cfg(feature = "app")]
pub use crate::basics::modifier;
pub use crate::basics::{Abilities, Ability, Armor, Size, Skill, Timing};
