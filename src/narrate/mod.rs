//! Sentences: what happened, how a creature is doing, and what a die is for.

mod blows;
mod care;
mod chance;
mod description;
mod differences;
mod difficulty;
mod downtime;
mod effects;
mod fact;
mod features;
mod figure;
mod injury;
mod line;
mod mob;
mod odds;
mod prompt;
mod remedies;
mod repertoire;
mod report;
mod roster;
#[cfg(feature = "app")]
mod secrecy;
mod sheet;
mod spellbook;
mod statblock;
mod story;
mod time;

pub use chance::percent;
pub use description::describe_feature;
#[cfg(feature = "app")]
pub use description::describe_held;
pub use differences::differences;
pub use difficulty::{difficulty_report, experience, experience_report, kinds, xp};
pub use downtime::{forecast_report, healing_line, recovery_line};
pub use effects::{describe_effect, describe_effects};
#[cfg(feature = "app")]
pub use fact::DamageOrigin;
pub use fact::Fact;
pub use figure::{Figure, Summary, source_name, spoken_modifiers};
pub use injury::{InjuryCard, condition_label, injury_title, state_labels, suffering};
#[cfg(feature = "app")]
pub use injury::{injury_label, leveled};
pub use line::{Line, LineKind, Tone};
#[cfg(feature = "app")]
pub use mob::{FOLDS_AT, is_alike};
pub use odds::odds_report;
#[cfg(feature = "app")]
pub use odds::{odds_choice, odds_notes, odds_setting, odds_title, trigger_name};
pub use prompt::Prompt;
pub use remedies::spells_that_treat;
#[cfg(feature = "app")]
pub use repertoire::feature_rows;
pub use report::Block;
#[cfg(feature = "app")]
pub use roster::health_in_words;
pub use roster::{hit_points, roster};
#[cfg(feature = "app")]
pub use secrecy::Secrecy;
pub use sheet::creature_report;
#[cfg(feature = "app")]
pub use sheet::describe_condition;
pub use spellbook::{SpellQuery, spells_report};
pub use statblock::{describe_action, heading, stat_block};
#[cfg(feature = "app")]
pub use statblock::{describe_body, describe_defences};
pub use story::narrate;
pub use time::{date, span, time_of_day};
