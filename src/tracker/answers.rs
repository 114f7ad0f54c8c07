//! What the table can do about a question: answer it, have it rolled, change its command or drop it.

use super::state::Tracker;
use super::storage::Storage;
use super::waiting::{Attempt, Pending, Step, Task, Waiting};
use crate::command::{Order, Request};
use crate::dice::DiceMode;
use crate::refusal::{Refusal, refuse};
use crate::syntax;
use crate::word::plain;

impl<S: Storage> Tracker<S> {
    /// Oldest first.
    pub fn pending(&self) -> Vec<Pending> {
        self.state.waiting.iter().map(Waiting::pending).collect()
    }

    fn waiting(&self, question: i64) -> Result<&Waiting, Refusal> {
        let found = self.state.waiting.iter().find(|waiting| waiting.asks(question));
        found.ok_or_else(|| Refusal::new("That question has been answered or closed already."))
    }

    fn resume(&mut self, attempt: Attempt, question: i64) -> Result<Step, Refusal> {
        self.attempt(attempt, Some(question)).map_err(|refusal| syntax::advised(refusal.unpointed()))
    }

    /// Answers one die with faces, a sum, `=total`, or nothing for "roll for me". A refusal leaves it waiting.
    pub fn answer(&mut self, question: i64, typed: &str) -> Result<Step, Refusal> {
        let Waiting { mut attempt, prompt, ahead, .. } = self.waiting(question)?.clone();
        attempt.kept.push(match ahead.iter().find(|die| die.id == question) {
            // Its player should not have to wait for the others to see the number.
            Some(die) => die.prompt.answer(typed)?.rolled(&mut self.random),
            None => prompt.answer(typed)?,
        });
        self.resume(attempt, question)
    }

    /// Rolls this die and every other that the command still needs.
    pub fn roll_the_rest(&mut self, question: i64) -> Result<Step, Refusal> {
        let attempt = Attempt { mode: DiceMode::Auto, ..self.waiting(question)?.attempt.clone() };
        self.resume(attempt, question)
    }

    /// Adds words to a command that is still waiting. It keeps the dice that it has.
    pub fn amend_waiting(&mut self, question: i64, words: &str) -> Result<Step, Refusal> {
        let attempt = self.waiting(question)?.attempt.clone();
        let (Task::Play(Order { dice, .. }), [line]) = (&attempt.task, &attempt.lines[..]) else {
            refuse!("That cannot be changed while it waits. Cancel it, and give it again.");
        };
        let line = plain(&syntax::amended(line, words));
        let Request::Play(order) = syntax::parse(&line, self.table(), &self.bestiary).map_err(Refusal::unpointed)?
        else {
            refuse!("There is no waiting command to change.");
        };
        let task = Task::Play(Order { dice: dice.clone(), ..order });
        self.resume(Attempt { lines: vec![line], task, ..attempt }, question)
    }

    /// Drops a waiting command, as if it had never been given.
    pub fn dismiss(&mut self, question: i64) -> Result<(), Refusal> {
        self.waiting(question)?;
        self.save_waiting(self.waiting_but(Some(question)))
    }
}
