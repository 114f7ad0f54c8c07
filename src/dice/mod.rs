//! Dice expressions, and the one trait through which every rule gets its dice.

mod amount;
mod choice;
mod command_dice;
mod damage;
mod notation;
#[cfg(feature = "app")]
pub mod paired;
mod question;
mod source;
mod supply;
mod throw;

pub use amount::{Amount, Pool};
pub use choice::{Choice, Stake};
pub use command_dice::{CommandDice, Earlier};
pub use damage::{Damage, DamagePart};
pub use notation::Notation;
pub use question::{Answer, Question, Shape};
pub use source::{Ask, CreatureId, Dice, DiceSource, Edge, Label, Played, Random, Roller, Stop};
pub use supply::{DiceMode, DiceSupply, Given, GivenFace};
pub use throw::{Thrower, Thrown};
