//! Woundbook: a fifth-edition combat tracker and rules engine with Critical Injuries.

mod bestiary;
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod cli;
mod command;
mod creature;
mod dice;
#[cfg(feature = "app")]
mod export;
#[cfg(feature = "app")]
mod import;
mod limits;
mod narrate;
mod pack;
mod refusal;
mod rules;
#[cfg(feature = "app")]
mod store;
#[cfg(feature = "app")]
mod text;
#[cfg(feature = "app")]
mod web;
mod word;
