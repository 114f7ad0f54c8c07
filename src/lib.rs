//! Woundbook: a fifth-edition combat tracker and rules engine with Critical Injuries.

mod bestiary;
mod command;
mod creature;
mod dice;
#[cfg(feature = "app")]
mod import;
mod limits;
mod narrate;
mod pack;
mod refusal;
#[cfg(feature = "app")]
mod text;
mod rules;
#[cfg(feature = "app")]
mod store;
mod word;
