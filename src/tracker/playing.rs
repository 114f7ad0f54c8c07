//! Carrying out a request, and logging it.

use super::entry::{Entry, LoggedOrder, Record};
use super::parts;
use super::state::Tracker;
use super::storage::{Storage, Update};
use super::waiting::{Attempt, Step, Task};
use crate::command::{QuickEdit, Request};
use crate::dice::{CreatureId, DiceMode, Earlier, Label};
use crate::execute::{self, Done, Outcome, Reply};
use crate::narrate::{Line, LineKind};
use crate::refusal::{Refusal, refuse};
use crate::rules::Table;
use crate::syntax;
use crate::word::plain;

/// The creatures that came between two tables.
pub(super) fn added(before: &Table, after: &Table) -> Vec<CreatureId> {
    (before.scene.added..after.scene.added).map(|id| CreatureId(id + 1)).collect()
}

impl<S: Storage> Tracker<S> {
    /// Carries out one line.
    pub fn run(&mut self, line: &str, mode: DiceMode) -> Result<Step, Refusal> {
        let step = syntax::parse(line, self.table(), &self.bestiary).and_then(|request| match request {
            Request::Play(order) => self.attempt(Attempt::new(vec![plain(line)], Task::Play(order), mode), None),
            request => self.submit(request, mode),
        });
        step.map_err(syntax::advised)
    }

    /// Carries out a request that was not typed. It is held to the same limits as one that was.
    pub fn submit(&mut self, request: Request, mode: DiceMode) -> Result<Step, Refusal> {
        let reply = match request {
            Request::Nothing => return Ok(Step::Nothing),
            Request::Play(order) if order.commands.is_empty() => return Ok(Step::Nothing),
            Request::Play(order) => {
                let lines = syntax::checked_lines(&order, self.table(), &self.bestiary)?;
                return self.attempt(Attempt::new(lines, Task::Play(order), mode), None);
            }
            Request::Correct(correction) => {
                return self.attempt(Attempt::new(Vec::new(), Task::Correct(correction), mode), None);
            }
            Request::Amend { words } => return self.amend(&words, mode).map_err(Refusal::unpointed),
            Request::AmendQuickly(edit) => return self.amend_quickly(edit, mode),
            Request::Look(look) => execute::look(&look, self.table(), &self.bestiary)?,
            Request::Undo => self.undo()?,
            Request::Redo => self.redo()?,
            Request::Log { count } => self.read_back(count)?,
        };
        Ok(Step::Done(Box::new(reply)))
    }

    /// `answered` is the question that this attempt takes the place of.
    pub(super) fn attempt(&mut self, attempt: Attempt, answered: Option<i64>) -> Result<Step, Refusal> {
        let (order, last) = match &attempt.task {
            Task::Correct(correction) => return self.correct(&correction.clone(), attempt, answered),
            Task::Play(order) => (order, None),
            Task::Amend(order) => (order, Some(self.before_the_last()?)),
        };
        let earlier = last.as_ref().map_or_else(Earlier::default, |(entry, _)| Earlier {
            dice: entry.dice.clone(),
            replaced: <Label as strum::VariantArray>::VARIANTS.to_vec(),
        });
        let (before, mut random) = (last.as_ref().map_or(self.table(), |(_, table)| table), self.random.clone());
        let mut supply = attempt.supply(&order.dice, &mut random);
        let Done { table, reply, dice } =
            match execute::play(before, &order.commands, &self.bestiary, &mut supply, earlier)? {
                Outcome::Done(done) => *done,
                Outcome::Asks(prompt) => {
                    let kept = supply.keep();
                    self.random = random;
                    return self.ask(Attempt { kept, ..attempt }, *prompt, answered);
                }
            };
        supply.finish()?;
        let (id, line) = (self.state.head + i64::from(last.is_none()), attempt.line());
        let logged = LoggedOrder {
            number: id,
            commands: order.commands.clone(),
            dice: dice.clone(),
            added: added(before, &table),
            lines: attempt.lines,
            ..LoggedOrder::default()
        };
        // What a player sent is still theirs when it is amended.
        let amended = last.iter().flat_map(|(entry, _)| &entry.events).filter(|line| line.kind == LineKind::Player);
        let events = amended.cloned().chain(attempt.by.and_then(|by| by.line(before))).chain(reply.events).collect();
        let entry = Entry { id, line, dice, events, orders: Some(vec![logged]), ..Entry::default() };
        let own_changes = parts::changes(Some(before), &table)?;
        let changes = if last.is_some() { parts::changes(Some(self.table()), &table)? } else { own_changes.clone() };
        self.random = random;
        let record = Record { entry, changes: Some(own_changes), rewrite: None };
        let events = self.append(table, record, Update { changes, ..Update::default() }, answered)?;
        Ok(Step::Done(Box::new(Reply { events, ..reply })))
    }

    /// Makes a change that is no command, such as an import, as one entry that can be undone.
    pub fn change(
        &mut self,
        title: &str,
        change: impl FnOnce(&mut Table) -> Result<Vec<Line>, Refusal>,
    ) -> Result<Reply, Refusal> {
        let mut table = self.table().clone();
        let entry =
            Entry { id: self.state.head + 1, line: plain(title), events: change(&mut table)?, ..Entry::default() };
        let changes = parts::changes(Some(self.table()), &table)?;
        let record = Record { entry, changes: Some(changes.clone()), rewrite: None };
        self.append(table, record, Update { changes, ..Update::default() }, None).map(Reply::of_lines)
    }

    /// Saves a new last entry, and then carries out the waiting commands that it leaves with no die to wait for.
    pub(super) fn append(
        &mut self,
        table: Table,
        mut record: Record,
        mut update: Update,
        answered: Option<i64>,
    ) -> Result<Vec<Line>, Refusal> {
        let review = self.review(&table, update.renumbering.as_ref(), answered, true);
        let entry = &mut record.entry;
        (entry.clock, entry.played_at) = (table.scene.clock, self.now);
        entry.events.extend(review.notes);
        let mut events = entry.events.clone();
        (update.head, update.waiting, update.requests) = (entry.id, Some(review.waiting), Some(review.requests));
        update.appended.push(record);
        self.save(Some(table), update)?;
        for ready in review.ready {
            // The one before it may have done away with it.
            if let Some(waiting) = self.state.waiting.iter().find(|waiting| waiting.id == ready)
                && let Step::Done(reply) = self.attempt(waiting.attempt.clone(), Some(ready))?
            {
                events.extend(reply.events);
            }
        }
        Ok(events)
    }

    /// Puts another campaign's table and log after this one's log. One undo takes back all of it.
    #[cfg(feature = "app")]
    pub fn import(&mut self, table: Table, log: impl IntoIterator<Item = Entry>) -> Result<(), Refusal> {
        let (head, changes) = (self.state.head, parts::changes(Some(self.table()), &table)?);
        let record = |(entry, id): (Entry, i64)| Record {
            entry: Entry { id, corrects: entry.corrects.map(|id| id.saturating_add(head)), orders: None, ..entry },
            changes: (id == head + 1).then(|| changes.clone()),
            rewrite: None,
        };
        let appended: Vec<_> = log.into_iter().zip(head + 1..).map(record).collect();
        let head = head + appended.len() as i64;
        let (waiting, requests) = (Some(Vec::new()), Some(Vec::new()));
        self.save(Some(table), Update { changes, head, appended, waiting, requests, ..Update::default() })
    }

    /// The last entry, and the table as it was before it.
    fn before_the_last(&self) -> Result<(Entry, Table), Refusal> {
        let Some(Record { entry, changes: Some(changes), .. }) = self.record(self.state.head)? else {
            refuse!("There is no last command to change.");
        };
        Ok((entry, parts::changed(self.table(), &parts::reversed(changes))?))
    }

    fn amend(&mut self, words: &str, mode: DiceMode) -> Result<Step, Refusal> {
        let (last, before) = self.before_the_last()?;
        if last.corrects.is_some() {
            return self.submit(Request::Correct(self.amended_correction(last.id, words)?), mode);
        } else if last.own_order().is_some_and(|logged| logged.lines.len() > 1) {
            refuse!("The last entry has several commands. Undo it, or replace it with: correct {} LINE", last.id);
        }
        let line = syntax::spec_of(&last.line).map(|_| syntax::amended(&last.line, words));
        match line.as_deref().map(|line| syntax::parse(line, &before, &self.bestiary)).transpose()?.zip(line) {
            Some((Request::Play(order), line)) => {
                self.attempt(Attempt::new(vec![plain(&line)], Task::Amend(order), mode), None)
            }
            _ => refuse!("There is no last command to change."),
        }
    }

    fn amend_quickly(&mut self, edit: QuickEdit, mode: DiceMode) -> Result<Step, Refusal> {
        let (last, before) = self.before_the_last()?;
        let Some(logged) = last.own_order() else { refuse!("There is no last command to change.") };
        let order = logged.quickly_edited(edit, &before)?;
        let lines = syntax::checked_lines(&order, &before, &self.bestiary)?;
        self.attempt(Attempt::new(lines, Task::Amend(order), mode), None)
    }
}
