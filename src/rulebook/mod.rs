//! The rules of one campaign in words: its rulebook, and what other rules would change.

#[cfg(test)]
mod applied;
mod differences;
mod entries;
#[cfg(feature = "app")]
mod markdown;
#[cfg(feature = "app")]
mod model;
#[cfg(feature = "app")]
mod sections;
#[cfg(test)]
mod tests;

pub use differences::Adoption;
#[cfg(feature = "app")]
pub use differences::Difference;
#[cfg(feature = "app")]
pub use model::{CREDIT, Part, Row, Rulebook, Section, Topic};
