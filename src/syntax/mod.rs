//! The command language: reading a line as a typed request, and printing a command back as a line.

mod action;
mod advice;
mod args;
mod catalog;
mod complete;
mod conditions;
mod fighting;
mod gear;
mod harm;
mod history;
mod keys;
mod names;
mod odds;
mod parse;
mod print;
mod recovery;
mod roster;
mod settings;
mod tokens;
mod values;

pub use advice::advised;
pub use catalog::{COMMANDS, Spec};
pub use complete::{Completion, complete};
pub use conditions::modifier;
pub use history::amended;
pub use keys::key;
#[cfg(test)]
pub use odds::odds_question;
pub use parse::{ParsedLine, checked_lines, parse, spec_of};
pub use print::{given, lines, print};
pub use tokens::{Item, Word};
