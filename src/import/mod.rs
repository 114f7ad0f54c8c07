//! Other tools' formats, each read into the one sheet type.
//!
//! A format's module has `read(input, &mut Reading)`, and hands each creature to [`Reading::add`].

mod accounting;
mod batch;
mod beyond;
mod build;
mod changes;
mod character;
mod fight_club;
mod foreign;
mod format;
mod found;
mod foundry;
mod html;
mod initiative;
mod loose;
mod merge;
mod monster;
#[cfg(test)]
mod monster_tests;
mod named;
mod obsidian;
mod open5e;
mod party;
mod pasted;
mod preview;
mod prose;
mod seating;
mod srd;
mod tools;
mod typed;
mod update;

pub use batch::Batch;
pub use format::{FORMATS, is_note, read};
pub use found::{Figure, Found, Need, Note, Reading, Skipped, Unsaid};
pub use party::TEMPLATE;
pub use preview::{Arrival, Preview, Report};
pub use seating::Fate;
pub use update::update;

#[cfg(test)]
mod tests;
