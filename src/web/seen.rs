//! What a page shows of the game, in a few numbers that it sends back with each press.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::rules::Table;
use crate::tracker::{Entry, Pending};

/// The parts are apart, so that a press is refused only when the part that it is about has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seen {
    /// A digest of the round and whose turn it is.
    pub turn: u32,
    /// A digest of what `undo` and `amend` would act on.
    pub latest: u32,
    /// The last log entry's id.
    pub entry: i64,
    /// The newest question's id.
    pub question: i64,
}

impl Seen {
    pub fn new(table: &Table, log: &[Entry], pending: &[Pending]) -> Self {
        let turn = table.scene.fight.as_ref().map(|fight| (fight.round, fight.current.0));
        let entry = log.last().map_or(0, |entry| entry.id);
        let question = pending.last().map_or(0, |pending| pending.id);
        Self {
            turn: digest(turn),
            latest: digest((entry, log.last().map(|entry| &entry.line), question)),
            entry,
            question,
        }
    }
}

/// Tells campaigns apart without showing where their files are.
pub fn campaign_id(file: Option<&Path>) -> u32 {
    digest(file)
}

/// Short enough for a number in JavaScript.
fn digest(value: impl Hash) -> u32 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish() as u32
}
