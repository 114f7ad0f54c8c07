//! Other tools' formats, each read into the one sheet type.
//!
//! A format's module has `read(input, &mut Reading)`, and hands each creature to [`Reading::add`].

mod batch;
mod beyond;
mod character;
mod format;
mod found;
mod foundry;
mod html;
mod initiative;
mod loose;
mod monster;
#[cfg(test)]
mod monster_tests;
mod party;
mod pasted;
mod preview;
mod prose;
mod seating;
mod srd;
mod tools;
mod update;

pub use batch::Batch;
pub use format::{FORMATS, read};
pub use found::{Figure, Found, Need, Note, Reading, Skipped, Unsaid};
pub use party::TEMPLATE;
pub use preview::{Arrival, Preview, Report};
pub use seating::Fate;
pub use update::update;

#[cfg(test)]
mod tests;
