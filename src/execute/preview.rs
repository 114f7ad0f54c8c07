//! What a line or an order would do. Nothing is kept.

use super::looking::look;
use super::reply::Reply;
use super::run::{Outcome, play};
use crate::bestiary::Bestiary;
use crate::command::{Order, Request};
use crate::dice::{DiceMode, DiceSupply, Earlier, Random};
use crate::refusal::Refusal;
use crate::rules::Table;
use crate::syntax;

/// Plays an order that nobody will keep. Its dice come from a fixed seed.
pub fn try_out(table: &Table, order: &Order, bestiary: &Bestiary, mode: DiceMode) -> Result<Outcome, Refusal> {
    let random = &mut Random::seeded(0);
    let mut supply = DiceSupply::new(random, mode, order.dice.clone(), Vec::new());
    let outcome = play(table, &order.commands, bestiary, &mut supply, Earlier::default())?;
    if let Outcome::Done(_) = outcome {
        supply.finish()?;
    }
    Ok(outcome)
}

/// What a line would do.
#[derive(Debug)]
pub enum Trial {
    Nothing,
    Shown(Box<Reply>),
    Played(Outcome),
    /// Only whoever keeps the log can tell.
    AboutTheLog,
}

/// As far as that is known with no die rolled.
pub fn preview(table: &Table, line: &str, bestiary: &Bestiary) -> Result<Trial, Refusal> {
    Ok(match syntax::parse(line, table, bestiary).map_err(syntax::advised)? {
        Request::Nothing => Trial::Nothing,
        Request::Look(wanted) => Trial::Shown(Box::new(look(&wanted, table, bestiary)?)),
        Request::Play(order) => {
            Trial::Played(try_out(table, &order, bestiary, DiceMode::Ask).map_err(syntax::advised)?)
        }
        _ => Trial::AboutTheLog,
    })
}
