//! A command that waits for a real die. It is saved, and blocks no other.

use serde::{Deserialize, Serialize};

use crate::command::{Command, Correction, Order, Verb};
use crate::dice::{Answer, DiceMode};
use crate::execute::Reply;
use crate::narrate::Prompt;

/// What came of a request or an answer.
#[derive(Debug)]
pub enum Step {
    /// A blank line or a comment.
    Nothing,
    /// It is saved, if it changed anything.
    Done(Box<Reply>),
    Asks(Box<Pending>),
}

/// A die that is waited for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pending {
    /// Each die has a new id, so that a question is answered once.
    pub id: i64,
    pub line: String,
    /// Of its first command. Absent for an amendment or a correction.
    pub verb: Option<Verb>,
    pub prompt: Prompt,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Waiting {
    pub id: i64,
    pub attempt: Attempt,
    pub prompt: Prompt,
}

/// Something to do, with the dice that it has so far.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    /// As the log will show it: a line for each command.
    pub lines: Vec<String>,
    pub task: Task,
    pub mode: DiceMode,
    pub kept: Vec<Answer>,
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
        Self { lines, task, mode, kept: Vec::new() }
    }

    pub fn line(&self) -> String {
        self.lines.join("; ")
    }

    pub fn verb(&self) -> Option<Verb> {
        if let Task::Play(order) = &self.task { order.commands.first().map(Command::verb) } else { None }
    }

    pub fn moves_on(&self) -> bool {
        self.verb().is_some_and(Verb::moves_on)
    }
}

impl Waiting {
    pub fn pending(&self) -> Pending {
        Pending { id: self.id, line: self.attempt.line(), verb: self.attempt.verb(), prompt: self.prompt.clone() }
    }
}
