//! Plays typed commands by the rules, and answers the requests that only look. It keeps no log.

mod actions;
mod ahead;
mod build;
mod conditions;
mod difficulty;
mod dispatch;
mod downtime;
mod encounters;
mod executor;
mod experience;
mod features;
mod gear;
mod looking;
mod means;
mod mobs;
#[cfg(feature = "app")]
mod preview;
mod reply;
mod rolling;
mod roster;
mod run;
mod settings;
mod sheet;

pub use ahead::dice_ahead;
#[cfg(feature = "app")]
pub use difficulty::staged;
#[cfg(feature = "app")]
pub use dispatch::perform;
#[cfg(feature = "app")]
pub use executor::Said;
pub use looking::look;
pub use means::check_means;
#[cfg(feature = "app")]
pub use preview::{Trial, preview, try_out};
#[cfg(feature = "app")]
pub use reply::CreatureReply;
pub use reply::Reply;
pub use run::{Done, Outcome, play, play_silently};
