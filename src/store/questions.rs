//! Commands that wait for a real die. They are saved, and block no other.

use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::fault::Fault;
use super::{Campaign, Step, Writing};
use crate::command;
use crate::dice::{Answer, DiceMode};
use crate::limits;
use crate::narrate::Prompt;
use crate::refusal::{Refusal, refuse};
use crate::rules::Table;
use crate::word::plain;

/// A line with the dice that it has so far.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Attempt {
    pub line: String,
    pub mode: DiceMode,
    pub kept: Vec<Answer>,
    /// The log entry that it takes the place of.
    pub amends: Option<i64>,
}

impl Attempt {
    pub fn new(line: &str, mode: DiceMode) -> Self {
        Self { line: line.to_owned(), mode, kept: Vec::new(), amends: None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pending {
    /// Each die has a new id, so that a question is answered once.
    pub id: i64,
    pub line: String,
    pub prompt: Prompt,
}

/// Where the game stands. A waiting `next` belongs to one such moment, and must not skip a turn later.
fn moment(table: &Table) -> String {
    format!("{}/{}", table.scene.clock, table.current().map_or(0, |who| who.0))
}

fn waiting(file: &Connection) -> Result<Vec<(Pending, Attempt)>, Fault> {
    let mut statement = file.prepare_cached("SELECT id, attempt, prompt FROM questions ORDER BY id")?;
    let read = |row: &rusqlite::Row| -> Result<_, Fault> {
        let attempt: Attempt = serde_json::from_str(&row.get::<_, String>(1)?)?;
        let prompt = serde_json::from_str(&row.get::<_, String>(2)?)?;
        Ok((Pending { id: row.get(0)?, line: plain(&attempt.line), prompt }, attempt))
    };
    statement.query_and_then([], read)?.collect()
}

impl Campaign {
    /// Oldest first.
    pub fn pending(&self) -> Result<Vec<Pending>, Refusal> {
        self.read(|file| Ok(waiting(file)?.into_iter().map(|(pending, _)| pending).collect()))
    }

    /// Answers one die with faces, a sum, `=total`, or nothing for "roll for me". A refusal leaves it waiting.
    pub fn answer(&mut self, question: i64, typed: &str) -> Result<Step, Refusal> {
        self.write(|writing| {
            let (pending, mut attempt) = writing.take_question(question)?;
            attempt.kept.push(pending.prompt.answer(typed)?);
            writing.attempt(attempt, Some(question)).map_err(Fault::unpointed)
        })
    }

    /// Rolls this die and every other that the command still needs.
    pub fn roll_the_rest(&mut self, question: i64) -> Result<Step, Refusal> {
        self.write(|writing| {
            let (_, attempt) = writing.take_question(question)?;
            writing.attempt(Attempt { mode: DiceMode::Auto, ..attempt }, Some(question)).map_err(Fault::unpointed)
        })
    }

    /// Drops a waiting command, as if it had never been typed.
    pub fn dismiss(&mut self, question: i64) -> Result<(), Refusal> {
        self.write(|writing| writing.take_question(question).map(drop))
    }
}

impl Writing<'_> {
    fn take_question(&mut self, question: i64) -> Result<(Pending, Attempt), Fault> {
        let Some(found) = waiting(self.file)?.into_iter().find(|(pending, _)| pending.id == question) else {
            refuse!("That question has been answered or closed already.");
        };
        self.file.prepare_cached("DELETE FROM questions WHERE id = ?1")?.execute([question])?;
        self.touch();
        Ok(found)
    }

    pub(super) fn ask(&mut self, attempt: Attempt, prompt: Prompt, answered: Option<i64>) -> Result<Step, Fault> {
        let (others, spec) = (waiting(self.file)?, command::spec_of(&attempt.line).filter(|spec| spec.moves_on));
        let line = plain(&attempt.line);
        // Pressing "next" twice asks once.
        if let Some((same, _)) =
            others.iter().find(|(other, _)| spec.is_some() && answered.is_none() && other.line == line)
        {
            return Ok(Step::Asks(Box::new(same.clone())));
        } else if others.len() >= limits::QUESTIONS {
            refuse!("{} questions are waiting already. Answer or close some first.", limits::QUESTIONS);
        }
        let row = (
            // An amendment belongs to no moment, so any other change drops it.
            attempt.amends.map(|_| String::new()).or(spec.map(|_| moment(&self.state.table))),
            serde_json::to_string(&attempt)?,
            serde_json::to_string(&prompt)?,
        );
        let id = self
            .file
            .prepare_cached("INSERT INTO questions (moment, attempt, prompt) VALUES (?1, ?2, ?3)")?
            .insert(row)?;
        self.touch();
        Ok(Step::Asks(Box::new(Pending { id, line, prompt })))
    }

    pub(super) fn drop_stale_questions(&self, table: &Table) -> Result<(), Fault> {
        self.file.prepare_cached("DELETE FROM questions WHERE moment <> ?1")?.execute([moment(table)])?;
        Ok(())
    }
}
