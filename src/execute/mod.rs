//! Plays typed commands by the rules, and answers the requests that only look. It keeps no log.

mod actions;
mod conditions;
mod dispatch;
mod encounters;
mod executor;
mod gear;
mod looking;
mod reply;
mod roster;
mod run;
mod settings;
mod sheet;

pub use dispatch::perform;
pub use executor::Said;
pub use looking::look;
pub use reply::{CreatureReply, Reply};
pub use run::{Done, Outcome, Trial, play, play_silently, preview, try_out};
