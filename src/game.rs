//! The library's face: the command language with no file, terminal or clock.

use crate::bestiary::Bestiary;
use crate::command::{self, Context, Outcome};
use crate::dice::{DiceMode, Random};
use crate::refusal::{Refusal, refuse};
use crate::rules::Table;

/// A campaign in memory. A clone is a snapshot, which is how a host program offers undo.
#[derive(Clone, Debug)]
pub struct Game {
    table: Table,
    random: Random,
}

/// The answer to a command that was carried out.
#[derive(Clone, Debug, Default)]
pub struct Reply(command::Reply);

impl Game {
    /// An empty table under the built-in rules. One seed gives the same dice on every machine.
    pub fn new(seed: u64) -> Self {
        Self { table: Table::default(), random: Random::seeded(seed) }
    }

    /// Carries out one line, rolling any die that it does not give.
    ///
    /// # Errors
    ///
    /// A line that cannot be carried out changes nothing. So it is with the commands that need a
    /// campaign file's log: `undo`, `redo`, `amend`, `succeed` and `log`.
    pub fn run(&mut self, line: &str) -> Result<Reply, Refusal> {
        let mut random = self.random.clone();
        let context =
            Context { bestiary: &Bestiary::default(), random: &mut random, mode: DiceMode::Auto, kept: Vec::new() };
        match command::run(&self.table, line, context)? {
            Outcome::Nothing => Ok(Reply::default()),
            Outcome::Shown(reply) => Ok(Reply(*reply)),
            Outcome::Done(done) => {
                *self = Self { table: done.table, random };
                Ok(Reply(done.reply))
            }
            Outcome::History(_) | Outcome::Asks { .. } => {
                refuse!("A game in memory keeps no log. Keep a clone of it instead.")
            }
        }
    }
}

impl Reply {
    /// What happened, a sentence or two an event. The wording may change between releases.
    pub fn sentences(&self) -> impl Iterator<Item = &str> {
        self.0.events.iter().map(|line| line.text.as_str())
    }

    /// The object that `woundbook run --json` prints.
    pub fn json(&self) -> String {
        serde_json::json!(self.0.json()).to_string()
    }
}
