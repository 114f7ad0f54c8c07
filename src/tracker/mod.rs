//! The table with its log, undo, corrections and waiting questions. It does no I/O, and reads no clock.
//!
//! Outcomes are stored, and commands are played again only in a correction.

#[cfg(feature = "app")]
mod answers;
mod corrections;
mod entry;
mod history;
mod memory;
pub mod parts;
mod playing;
mod question_ids;
mod questions;
mod renumbering;
mod replay;
mod requests;
mod state;
mod storage;
#[cfg(test)]
pub mod tests;
mod waiting;

#[cfg(feature = "app")]
pub use corrections::Foreseen;
#[cfg(feature = "app")]
pub use entry::{Entry, LoggedOrder, Record, Standing};
pub use memory::Memory;
#[cfg(feature = "app")]
pub use question_ids::LastIds;
#[cfg(feature = "app")]
pub use renumbering::Renumbering;
pub use state::{State, Tracker};
#[cfg(feature = "app")]
pub use storage::{Storage, Update};
pub use waiting::Step;
#[cfg(feature = "app")]
pub use waiting::{AskedDie, Attempt, Pending, PlayerRequest, Sender, Task, Waiting};
