//! Days of recovery: what a careful party would do, played through the same rules as its single commands.

mod day;
mod forecast;
mod healing;

pub use day::{Downtime, has_surgeon, is_whole};
pub use forecast::{Chances, Forecast};
