//! Plays features, traits and spells. The other rules reach it through `moments`, and only if someone waits for one.

mod actions;
mod casting;
mod choices;
mod dealing;
mod event;
mod firing;
mod gates;
mod granting;
mod guard;
mod held;
mod lasting;
#[cfg(feature = "app")]
mod levels;
mod moments;
mod parts;
mod paying;
mod predicates;
mod remedies;
mod run;
mod shapes;
mod situation;
mod steps;
mod summoning;
mod ties;
#[cfg(feature = "app")]
mod usable;
mod waiting;

pub use casting::Usage;
pub use event::{FeatureEvent, FormLimit};
pub(super) use firing::Backlog;
pub use guard::Guard;
pub use held::HeldFeature;
pub(super) use moments::{AFTER_DAMAGE, AROUND_A_ROLL, ON_A_HIT};
pub use situation::Deed;
pub(super) use situation::{Situation, Threat};
#[cfg(feature = "app")]
pub use usable::{Outline, Stance};
pub(super) use waiting::{GRIPS, Moments, TIES, Waiting, of_blow, of_roll};
