//! Creatures: the sheet that says what one is, and the state that says how it is doing.

mod ability;
mod action;
mod body;
mod check;
mod rank;
mod sheet;
mod state;

pub use ability::{Abilities, Ability, Skill};
pub use action::{Action, ActionSave, Lapse, Reach, Strike, Timing, Weapon};
pub use body::{Body, Hands, Limb, LimbKind, Side};
pub use check::clean_name;
pub use rank::{Challenge, Rank};
pub use sheet::{Armor, Defences, Feature, HitDice, Pronoun, Sheet, Size, Speeds, SpellList};
pub use state::{Condition, Creature, Held, Injury, Status, Stowed, Timer, Turn, Until};
