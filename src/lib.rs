//! Woundbook: a fifth-edition combat tracker and rules engine with Critical Injuries.
//!
//! The library speaks the same command language as the terminal and the browser. Without the default
//! `app` feature it does no I/O and reads no clock.
//!
//! ```
//! let mut game = woundbook::Game::new(1);
//! game.run("add Mira level=5 con=12 hp=27")?;
//! let reply = game.run("hit Mira 22 bludgeoning crit @ injury=5 limb=2 stand=18")?;
//! assert!(reply.sentences().any(|sentence| sentence.contains("Broken Leg (right)")));
//! assert!(game.run("show Mira")?.json().contains(r#""walk":10"#));
//! # Ok::<(), woundbook::Refusal>(())
//! ```
//!
//! A game keeps its log, so it can undo and correct, and it can be saved:
//!
//! ```
//! let mut game = woundbook::Game::new(1);
//! game.use_pack(include_str!("../packs/gentle.toml"))?;
//! for line in ["add Ada level=5 hp=40", "hit Ada 12", "hit Ada 3"] {
//!     game.run(line)?;
//! }
//! let mut loaded = woundbook::Game::load(&game.save())?;
//! assert!(loaded.run("correct 3 hit Ada 2")?.sentences().any(|it| it == "Ada: 10 more hit points."));
//! loaded.run("undo")?;
//! assert_eq!(loaded.run("hit Ada 4d6")?.json(), game.run("hit Ada 4d6")?.json());
//! assert!(woundbook::Game::load(&game.save()[1..]).is_err());
//! # Ok::<(), woundbook::Refusal>(())
//! ```
//!
//! A refused line names its cause, points at it and changes nothing:
//!
//! ```
//! let refusal = woundbook::Game::new(1).run("add gobblin").unwrap_err();
//! assert!(refusal.message.contains("Did you mean Goblin"));
//! assert_eq!(refusal.span, Some(4..11));
//! ```

// The site has no terminal, and so leaves much unused. The other builds find what is truly dead.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

mod basics;
mod bestiary;
#[cfg(all(feature = "app", not(target_family = "wasm")))]
#[doc(hidden)]
pub mod cli;
mod command;
mod creature;
mod dice;
mod downtime;
mod execute;
#[cfg(feature = "app")]
mod export;
mod feature;
mod game;
#[cfg(test)]
mod generated;
#[cfg(feature = "app")]
mod import;
mod limits;
mod narrate;
mod odds;
mod pack;
mod refusal;
mod rulebook;
mod rules;
mod sheet;
#[cfg(feature = "app")]
mod simulate;
#[cfg(feature = "app")]
mod store;
mod syntax;
#[cfg(feature = "app")]
mod text;
mod tracker;
#[cfg(feature = "app")]
mod web;
mod word;

pub use game::{Game, Reply};
pub use refusal::Refusal;
