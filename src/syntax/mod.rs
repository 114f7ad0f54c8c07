//! The command language: reading a line as a typed request, and printing a command back as a line.

mod action;
mod advice;
mod args;
mod between;
mod catalog;
#[cfg(feature = "app")]
mod complete;
mod conditions;
mod features;
mod fighting;
mod gear;
mod harm;
mod history;
mod keys;
mod mobs;
mod names;
mod odds;
mod parse;
mod print;
mod recovery;
mod roster;
mod settings;
mod tokens;
mod using;
mod values;

pub use advice::advised;
pub use catalog::{COMMANDS, Spec};
#[cfg(feature = "app")]
pub use complete::{Completion, complete};
#[cfg(feature = "app")]
pub use conditions::modifier;
pub use history::amended;
#[cfg(feature = "app")]
pub use keys::key;
#[cfg(test)]
pub use odds::odds_question;
#[cfg(feature = "app")]
pub use parse::ParsedLine;
pub use parse::{checked_lines, parse, spec_of};
pub use print::{given, lines, print};
#[cfg(feature = "app")]
pub use tokens::{Item, Word};
