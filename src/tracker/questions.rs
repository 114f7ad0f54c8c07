//! Asking for real dice, and dropping a question when its reason goes.

use super::renumbering::Renumbering;
use super::state::Tracker;
use super::storage::Storage;
use super::waiting::{Attempt, Step, Task, Waiting};
use crate::command::{Order, Request};
use crate::dice::{CreatureId, DiceSupply, Earlier, Given};
use crate::execute::{self, Outcome};
use crate::limits;
use crate::narrate::{Line, LineKind, Prompt, Tone};
use crate::refusal::{Refusal, refuse};
use crate::rules::Table;
use crate::syntax;

/// What a change to the table means for the commands that wait.
#[derive(Default)]
pub(super) struct Review {
    pub waiting: Vec<Waiting>,
    /// One for each that is dropped.
    pub notes: Vec<Line>,
    /// Those among `waiting` that need no more dice.
    pub ready: Vec<i64>,
}

/// Where the game stands. A waiting `next` belongs to one such moment, and must not skip a turn later.
fn moment(table: &Table) -> (u64, Option<CreatureId>) {
    (table.scene.clock, table.current())
}

impl<S: Storage> Tracker<S> {
    pub(super) fn waiting_but(&self, question: Option<i64>) -> Vec<Waiting> {
        self.state.waiting.iter().filter(|waiting| Some(waiting.id) != question).cloned().collect()
    }

    pub(super) fn ask(&mut self, attempt: Attempt, prompt: Prompt, answered: Option<i64>) -> Result<Step, Refusal> {
        let mut waiting = self.waiting_but(answered);
        // Pressing "next" twice asks once.
        if let Some(same) =
            waiting.iter().find(|it| attempt.moves_on() && answered.is_none() && it.attempt.task == attempt.task)
        {
            return Ok(Step::Asks(Box::new(same.pending())));
        } else if waiting.len() >= limits::QUESTIONS {
            refuse!("{} questions are waiting already. Answer or close some first.", limits::QUESTIONS);
        }
        let new = Waiting { id: self.state.asked + 1, attempt, prompt };
        let pending = new.pending();
        waiting.push(new);
        self.save_waiting(waiting).map(|()| Step::Asks(Box::new(pending)))
    }

    /// Tries each waiting command on the table that is about to be saved. One that needs no more dice is ready if it
    /// `may_finish`, which it may not after an undo, since it would take the place of the redo.
    pub(super) fn review(
        &mut self,
        table: &Table,
        renumbering: Option<&Renumbering>,
        answered: Option<i64>,
        may_finish: bool,
    ) -> Review {
        let (mut review, mut asked) = (Review::default(), self.state.asked);
        for old in self.waiting_but(answered) {
            let tried = self.carried_over(&old.attempt, table, renumbering).and_then(|it| self.try_again(it, table));
            let who = renumbering.map_or(Some(old.prompt.who), |it| it.get(old.prompt.who));
            let why = match tried {
                Ok((attempt, Some(prompt))) => {
                    let is_same = (prompt.label, Some(prompt.who)) == (old.prompt.label, who)
                        && prompt.shape.same_dice(&old.prompt.shape);
                    asked += i64::from(!is_same);
                    review.waiting.push(Waiting { id: if is_same { old.id } else { asked }, attempt, prompt });
                    continue;
                }
                Ok((attempt, None)) if may_finish && !attempt.moves_on() => {
                    review.ready.push(old.id);
                    review.waiting.push(Waiting { attempt, ..old });
                    continue;
                }
                Ok(_) => "That die is no longer needed. Give the command again if you still mean it.".into(),
                Err(refusal) => refusal.message,
            };
            review.notes.push(dropped(&old, &why, who.filter(|_| old.prompt.player.is_some()), table));
        }
        review
    }

    /// The same attempt with the ids and names of this table, and without those who have left it.
    fn carried_over(
        &self,
        attempt: &Attempt,
        table: &Table,
        renumbering: Option<&Renumbering>,
    ) -> Result<(Attempt, Order), Refusal> {
        let Task::Play(old) = &attempt.task else { refuse!("The log has changed since.") };
        if attempt.moves_on() && moment(table) != moment(self.table()) {
            refuse!("The game has moved on.");
        }
        let renumbered = |who| renumbering.map_or(Some(who), |it| it.get(who));
        let present = |who| renumbered(who).filter(|&who| table.get(who).is_some());
        let mut commands = Vec::new();
        for command in &old.commands {
            let Some(command) = command.map_creatures(|_, who| present(who)) else {
                let gone = command.creatures().into_iter().find(|&(_, who)| present(who).is_none());
                let name = gone.and_then(|(_, who)| self.table().get(who)).map_or("Someone", |it| &it.name);
                refuse!("{name} is no longer at the table.");
            };
            commands.push(command);
        }
        let given =
            |die: &Given| Some(Given { who: die.who.map_or(Some(None), |who| present(who).map(Some))?, ..die.clone() });
        let kept = attempt.kept.iter().filter_map(|die| die.map_creatures(renumbered)).collect();
        let order = Order { commands, dice: old.dice.iter().filter_map(given).collect() };
        let means_it =
            |line: &str| matches!(syntax::parse(line, table, &self.bestiary), Ok(Request::Play(it)) if it == order);
        let lines = if attempt.lines.iter().all(|line| means_it(line)) {
            attempt.lines.clone()
        } else {
            syntax::lines(&order, table)
        };
        Ok((Attempt { lines, task: Task::Play(order.clone()), mode: attempt.mode, kept }, order))
    }

    /// The die that it now waits for, if any.
    fn try_again(
        &mut self,
        (attempt, order): (Attempt, Order),
        table: &Table,
    ) -> Result<(Attempt, Option<Prompt>), Refusal> {
        let mut random = self.random.clone();
        let mut supply = DiceSupply::new(&mut random, attempt.mode, order.dice, attempt.kept.clone());
        let prompt = match execute::play(table, &order.commands, &self.bestiary, &mut supply, Earlier::default())? {
            Outcome::Asks(prompt) => Some(*prompt),
            Outcome::Done(_) => supply.finish().map(|()| None)?,
        };
        let kept = supply.keep();
        self.random = random;
        Ok((Attempt { kept, ..attempt }, prompt))
    }
}

/// `player` is the character whose die it was.
fn dropped(old: &Waiting, why: &str, player: Option<CreatureId>, table: &Table) -> Line {
    let text = format!("Dropped while it waited for a die ({}): {}. {why}", old.prompt.title, old.attempt.line());
    match player.and_then(|who| table.get(who)) {
        Some(creature) => {
            let public = (!creature.hidden).then(|| format!("{}'s roll is no longer needed.", creature.name));
            Line { public, ..Line::about(creature, LineKind::Cancelled, text) }
        }
        None => Line::new(LineKind::Cancelled, text),
    }
    .toned(Tone::Note)
}
