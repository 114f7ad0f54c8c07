//! The table with its log, undo, corrections and waiting questions. It does no I/O, and reads no clock.
//!
//! Outcomes are stored, and commands are played again only in a correction.

mod corrections;
mod entry;
mod history;
mod memory;
pub mod parts;
mod playing;
mod questions;
mod renumbering;
mod replay;
mod state;
mod storage;
#[cfg(test)]
pub mod tests;
mod waiting;

pub use entry::{Entry, LoggedOrder, Record, Standing};
pub use memory::Memory;
pub use renumbering::Renumbering;
pub use state::{State, Tracker};
pub use storage::{Storage, Update};
pub use waiting::{Attempt, Pending, Step, Task, Waiting};
