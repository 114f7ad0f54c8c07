//! A command that waits for a real die. It is saved, and blocks no other.

use serde::{Deserialize, Serialize};

use crate::command::{Command, Correction, Order, Verb};
use crate::dice::{Answer, CreatureId, DiceMode, DiceSupply, Given, Random};
use crate::execute::Reply;
use crate::narrate::Prompt;
use crate::word::is_default;

/// What came of a request or an answer.
#[derive(Debug)]
pub enum Step {
    /// A blank line or a comment.
    Nothing,
    /// It is saved, if it changed anything.
    Done(Box<Reply>),
    Asks(Box<Pending>),
}

/// A command that waits, with the die at which it has stopped.
#[derive(Clone, Debug, PartialEq)]
pub struct Pending {
    /// Each die has a new id, so that a question is answered once.
    pub id: i64,
    pub players_id: i64,
    pub line: String,
    /// Of its first command. Absent for an amendment or a correction.
    pub verb: Option<Verb>,
    pub prompt: Prompt,
    pub ahead: Vec<AskedDie>,
    /// None for an amendment or a correction.
    pub commands: Vec<Command>,
    /// The character whose player sent it.
    pub by: Option<CreatureId>,
    pub rolled: Vec<Answer>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AskedDie {
    pub id: i64,
    /// The id that its player knows it by. A gap in the other would tell of a hidden creature's dice.
    pub players_id: i64,
    pub prompt: Prompt,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Waiting {
    pub id: i64,
    #[serde(default)]
    pub players_id: i64,
    pub attempt: Attempt,
    pub prompt: Prompt,
    /// The dice that other players are asked for meanwhile.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ahead: Vec<AskedDie>,
}

/// The player who sent a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sender {
    pub who: CreatureId,
    /// They leave their own dice to us.
    pub ours: bool,
    /// The game master was asked first.
    pub accepted: bool,
}

/// What a player has sent for the game master to accept. Each has at most one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayerRequest {
    pub id: i64,
    pub attempt: Attempt,
    /// As its player saw it.
    pub round: u32,
    /// It will not happen, and stays for the turn so that its player hears so.
    pub declined: bool,
}

/// Something to do, with the dice that it has so far.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    /// As the log will show it: a line for each command.
    pub lines: Vec<String>,
    pub task: Task,
    pub mode: DiceMode,
    pub kept: Vec<Answer>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub by: Option<Sender>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Task {
    Play(Order),
    /// Plays it on the table before the last entry, and in its place.
    Amend(Order),
    Correct(Correction),
}

impl Attempt {
    pub fn new(lines: Vec<String>, task: Task, mode: DiceMode) -> Self {
        Self { lines, task, mode, kept: Vec::new(), by: None }
    }

    pub(super) fn supply<'r>(&self, given: &[Given], random: &'r mut Random) -> DiceSupply<'r> {
        let rolled_for = self.by.filter(|by| by.ours).map(|by| by.who);
        DiceSupply::new(random, self.mode, given.to_vec(), self.kept.clone()).rolling_for(rolled_for)
    }

    /// Absent for an amendment or a correction.
    pub fn order(&self) -> Option<&Order> {
        if let Task::Play(order) = &self.task { Some(order) } else { None }
    }

    /// The character whose player sent it.
    pub fn sender(&self) -> Option<CreatureId> {
        self.by.map(|by| by.who)
    }

    pub fn line(&self) -> String {
        self.lines.join("; ")
    }

    pub fn verb(&self) -> Option<Verb> {
        self.order()?.commands.first().map(Command::verb)
    }

    pub fn moves_on(&self) -> bool {
        self.verb().is_some_and(Verb::moves_on)
    }
}

impl Waiting {
    pub fn pending(&self) -> Pending {
        let Self { id, players_id, attempt, prompt, ahead } = self.clone();
        let commands = attempt.order().map(|order| order.commands.clone()).unwrap_or_default();
        let (line, verb, by) = (attempt.line(), attempt.verb(), attempt.sender());
        Pending { id, players_id, line, verb, prompt, ahead, commands, by, rolled: attempt.kept }
    }

    pub(super) fn asks(&self, question: i64) -> bool {
        self.id == question || self.ahead.iter().any(|die| die.id == question)
    }
}

impl Pending {
    /// All that it asks for now, in the order that it will need them.
    pub fn dice(&self) -> impl Iterator<Item = AskedDie> {
        let first = AskedDie { id: self.id, players_id: self.players_id, prompt: self.prompt.clone() };
        [first].into_iter().chain(self.ahead.iter().cloned())
    }
}

impl PlayerRequest {
    pub fn ends_turn(&self) -> bool {
        self.attempt.verb() == Some(Verb::Next)
    }
}
