//! Asking for real dice, and dropping a question when its reason goes.

use super::renumbering::Renumbering;
use super::state::Tracker;
use super::storage::Storage;
use super::waiting::{AskedDie, Attempt, PlayerRequest, Sender, Step, Task, Waiting};
use crate::command::{Order, Request};
use crate::dice::{CreatureId, Earlier, Given, Random};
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
    pub requests: Vec<PlayerRequest>,
    /// One for each that is dropped.
    pub notes: Vec<Line>,
    /// Those among `waiting` that need no more dice.
    pub ready: Vec<i64>,
}

/// Where the game stands. A waiting `next` belongs to one such moment, and must not skip a turn later.
pub(super) fn moment(table: &Table) -> (u64, Option<CreatureId>) {
    (table.scene.clock, table.current())
}

impl<S: Storage> Tracker<S> {
    pub(super) fn waiting_but(&self, question: Option<i64>) -> Vec<Waiting> {
        self.state.waiting.iter().filter(|waiting| !question.is_some_and(|id| waiting.asks(id))).cloned().collect()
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
        let old = self.state.waiting.iter().find(|it| answered.is_some_and(|id| it.asks(id))).map(Waiting::pending);
        let open: Vec<_> = old.iter().flat_map(|it| it.dice()).filter(|die| Some(die.id) != answered).collect();
        let (mut ids, asked) = (self.state.last_ids, self.with_those_ahead(&attempt, prompt, self.table()));
        let new = ids.waiting(attempt, asked, &open, self.table());
        let pending = new.pending();
        waiting.push(new);
        waiting.sort_by_key(|it| it.id);
        self.save_waiting(waiting).map(|()| Step::Asks(Box::new(pending)))
    }

    fn with_those_ahead(&self, attempt: &Attempt, prompt: Prompt, table: &Table) -> (Prompt, Vec<Prompt>) {
        let ahead = attempt.order().map(|Order { commands, dice }| {
            let mut random = Random::seeded(0);
            let supply = attempt.supply(dice, &mut random);
            execute::dice_ahead(table, commands, &self.bestiary, supply, (&prompt, &attempt.kept))
        });
        (prompt, ahead.unwrap_or_default())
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
        let (mut review, mut ids) = (Review::default(), self.state.last_ids);
        let renumbered = |who| renumbering.map_or(Some(who), |it| it.get(who));
        (review.requests, review.notes) = self.review_requests(table, renumbering);
        for old in self.waiting_but(answered) {
            let tried = self.carried_over(&old.attempt, table, renumbering).and_then(|it| self.try_again(it, table));
            let who = renumbered(old.prompt.who);
            let why = match tried {
                Ok((attempt, Some(prompt))) => {
                    let moved = |die: AskedDie| {
                        let (who, player) = (renumbered(die.prompt.who)?, die.prompt.player.and_then(renumbered));
                        Some(AskedDie { prompt: Prompt { who, player, ..die.prompt }, ..die })
                    };
                    let open: Vec<_> = old.pending().dice().filter_map(moved).collect();
                    let asked = self.with_those_ahead(&attempt, prompt, table);
                    review.waiting.push(ids.waiting(attempt, asked, &open, table));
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

    /// The same attempt with the ids and names of this table, and without those who have left it. A player's is also
    /// without those who have hidden, and must still have its means.
    pub(super) fn carried_over(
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
        let is_out_of_reach = |who, hidden| hidden && attempt.sender().is_some_and(|by| by != who);
        let present =
            |was| renumbered(was).filter(|&who| table.get(who).is_some_and(|it| !is_out_of_reach(was, it.hidden)));
        let mut commands = Vec::new();
        for command in &old.commands {
            let Some(command) = command.map_creatures(|_, who| present(who)) else {
                let gone = command.creatures().into_iter().find(|&(_, who)| present(who).is_none());
                let name = gone.and_then(|(_, who)| self.table().get(who)).map_or("Someone", |it| &it.name);
                let has_hidden = gone.and_then(|(_, who)| table.get(renumbered(who)?)).is_some();
                refuse!("{name} is {}.", if has_hidden { "hidden now" } else { "no longer at the table" });
            };
            commands.push(command);
        }
        let given =
            |die: &Given| Some(Given { who: die.who.map_or(Some(None), |who| present(who).map(Some))?, ..die.clone() });
        let kept = attempt.kept.iter().filter_map(|die| die.map_creatures(renumbered)).collect();
        let order = Order { commands, dice: old.dice.iter().filter_map(given).collect() };
        let by = attempt.by.map(|by| Sender { who: present(by.who).unwrap_or(crate::rules::Event::TABLE), ..by });
        by.map_or(Ok(()), |by| execute::check_means(table, &order, by.who, &self.bestiary))?;
        let means_it =
            |line: &str| matches!(syntax::parse(line, table, &self.bestiary), Ok(Request::Play(it)) if it == order);
        let lines = if attempt.lines.iter().all(|line| means_it(line)) {
            attempt.lines.clone()
        } else {
            syntax::lines(&order, table)
        };
        Ok((Attempt { lines, task: Task::Play(order.clone()), mode: attempt.mode, kept, by }, order))
    }

    /// The die that it now waits for, if any.
    fn try_again(
        &mut self,
        (attempt, order): (Attempt, Order),
        table: &Table,
    ) -> Result<(Attempt, Option<Prompt>), Refusal> {
        let mut random = self.random.clone();
        let mut supply = attempt.supply(&order.dice, &mut random);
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
            let public = format!("{}'s roll is no longer needed.", creature.name);
            Line::about(creature, LineKind::Cancelled, text).telling(creature, Some(public))
        }
        None => Line::new(LineKind::Cancelled, text),
    }
    .toned(Tone::Note)
}
