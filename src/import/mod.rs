//! Other tools' formats, each read into the one sheet type.
//!
//! A format's module has `read(input, &mut Reading)`, and hands each creature to [`Reading::add`].

mod found;
mod monster;
#[cfg(test)]
mod monster_tests;
mod pasted;
mod prose;
mod srd;
mod tools;

pub use found::{Figure, Found, Need, Note, Reading, Skipped};
