//! The library's face: the command language with no file, terminal or clock.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::dice::{DiceMode, Random};
use crate::execute;
use crate::pack::RuleFile;
use crate::refusal::{Refusal, refuse};
use crate::rulebook::Adoption;
use crate::tracker::parts::{checksum, json};
use crate::tracker::{Memory, State, Step, Tracker};

/// A campaign in memory, with its log. A clone is a snapshot.
#[derive(Clone, Debug)]
pub struct Game(Tracker<Memory>);

/// The answer to a command that was carried out.
#[derive(Clone, Debug, Default)]
pub struct Reply(execute::Reply);

/// What [`Game::save`] writes.
#[derive(Serialize, Deserialize)]
struct Saved {
    /// The version of this format.
    woundbook_game: u32,
    /// The rules take a table's soundness for granted, so bytes that were changed are refused.
    sum: u32,
    game: Box<RawValue>,
}

const FORMAT: u32 = 2;

impl Game {
    /// An empty table under the built-in rules. One seed gives the same dice on every machine.
    pub fn new(seed: u64) -> Self {
        Self(Tracker::new(State::default(), Memory::default(), Random::seeded(seed)))
    }

    /// Carries out one line, rolling any die that it does not give. That includes `undo`, `redo`, `log` and the
    /// corrections.
    ///
    /// # Errors
    ///
    /// A line that cannot be carried out changes nothing.
    pub fn run(&mut self, line: &str) -> Result<Reply, Refusal> {
        Ok(match self.0.run(line, DiceMode::Auto)? {
            Step::Done(reply) => Reply(*reply),
            Step::Nothing => Reply::default(),
            Step::Asks(pending) => refuse!("A game in memory asks for no dice, yet {} waits for one.", pending.line),
        })
    }

    /// Plays by this rule pack from now on, as one entry that `undo` takes back. `pack` is the text of its TOML file.
    ///
    /// # Errors
    ///
    /// A pack with a mistake is refused, and changes nothing.
    pub fn use_pack(&mut self, pack: &str) -> Result<Reply, Refusal> {
        let rules = RuleFile::read_under(pack, self.0.table().options.edition)?;
        self.0.change(&format!("rules use {}", rules.pack.name), |table| Adoption::carry_out(table, &rules)).map(Reply)
    }

    /// The table, the rules, the log with its undo history and the state of the dice, for [`Game::load`] in this
    /// release or any later one.
    pub fn save(&self) -> Vec<u8> {
        let Tracker { state, storage, random, .. } = &self.0;
        let saved = json(&(state, storage, random)).map(|game| Saved {
            woundbook_game: FORMAT,
            sum: checksum(&[game.get()]),
            game,
        });
        saved.and_then(|saved| json(&saved)).expect("a game is plain data").get().into()
    }

    /// The game that [`Game::save`] wrote.
    ///
    /// # Errors
    ///
    /// Bytes that are damaged, from a newer release, or no saved game are refused.
    pub fn load(bytes: &[u8]) -> Result<Self, Refusal> {
        let unreadable =
            |error| Refusal::new(format!("These bytes are not a whole saved game ({error}). Use another copy."));
        let Saved { woundbook_game, sum, game } = serde_json::from_slice(bytes).map_err(unreadable)?;
        if woundbook_game > FORMAT {
            refuse!("This game was saved by a newer Woundbook (format {woundbook_game}). Update Woundbook.");
        } else if sum != checksum(&[game.get()]) {
            refuse!("This game is not as it was saved. Use another copy.");
        }
        let (state, log, random): (State, _, _) = serde_json::from_str(game.get()).map_err(unreadable)?;
        state.table.check_references()?;
        Ok(Self(Tracker::new(state, log, random)))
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
