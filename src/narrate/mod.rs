//! Sentences: what happened, how a creature is doing, and what a die is for.

mod blows;
mod care;
mod chance;
mod differences;
mod effects;
mod fact;
mod figure;
mod injury;
mod line;
mod odds;
mod prompt;
mod report;
mod roster;
mod secrecy;
mod sheet;
mod statblock;
mod story;
mod time;

pub use chance::percent;
pub use differences::differences;
pub use effects::{describe_effect, describe_effects};
pub use fact::{DamageOrigin, Fact};
pub use figure::{Figure, Summary, source_name, spoken_modifiers};
pub use injury::{InjuryCard, condition_label, injury_label, injury_title, leveled, state_labels, suffering};
pub use line::{Line, LineKind, Tone};
pub use odds::{odds_notes, odds_report, odds_setting, odds_title, trigger_name};
pub use prompt::Prompt;
pub use report::Block;
pub use roster::{health_in_words, hit_points, roster};
pub use secrecy::Secrecy;
pub use sheet::creature_report;
pub use statblock::{describe_action, describe_body, describe_defences, heading, stat_block};
pub use story::narrate;
pub use time::{date, span, time_of_day};
