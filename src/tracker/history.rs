//! Reading the log, and going back and forth in it.

use super::entry::{Record, Rewrite};
use super::parts::{self, PartChange};
use super::state::Tracker;
use super::storage::{Storage, Update};
use crate::execute::Reply;
use crate::narrate::{Fact, Line, LineKind, Tone, date};
use crate::refusal::{Refusal, refuse};

const IMPORTED: &str = "the import of a campaign";

impl<S: Storage> Tracker<S> {
    pub(super) fn read_back(&self, count: usize) -> Result<Reply, Refusal> {
        let mut lines = Vec::new();
        for entry in self.log_until(self.state.head, count)? {
            let heading = Line::new(LineKind::Command, format!("{} > {}", entry.id, entry.line)).toned(Tone::Turn);
            lines.push(
                heading.because(date(&self.table().scene, entry.clock)).stating(Fact::Entry { number: entry.id }),
            );
            lines.extend(entry.events);
        }
        lines.extend(lines.is_empty().then(|| Line::new(LineKind::Note, "Nothing has happened yet.")));
        Ok(Reply::of_lines(lines))
    }

    pub(super) fn undo(&mut self) -> Result<Reply, Refusal> {
        let first = *self.storage.undone_with(self.state.head)?.start();
        let Some(record) = self.record(first)?.filter(|it| it.changes.is_some()) else {
            refuse!("There is nothing to undo.")
        };
        let undone = if first == self.state.head { &record.entry.line } else { IMPORTED };
        let line = Line::new(LineKind::Undo, format!("Undone: {undone}")).toned(Tone::Note);
        let notes = self.travel(record, first - 1)?;
        Ok(Reply::of_lines([line].into_iter().chain(notes).collect()))
    }

    pub(super) fn redo(&mut self) -> Result<Reply, Refusal> {
        let next = self.state.head + 1;
        let Some(record) = self.record(next)?.filter(|it| it.changes.is_some()) else {
            refuse!("There is nothing to redo.")
        };
        let last = *self.storage.undone_with(next)?.end();
        let (redone, events) =
            if last == next { (&*record.entry.line, &record.entry.events[..]) } else { (IMPORTED, &[][..]) };
        let mut lines = vec![Line::new(LineKind::Redo, format!("Redone: {redone}")).toned(Tone::Note)];
        lines.extend(events.iter().filter(|line| line.kind != LineKind::Cancelled).cloned());
        lines.extend(self.travel(record, last)?);
        Ok(Reply::of_lines(lines))
    }

    /// Undoes or redoes a record, and returns the notes on the questions that go with it.
    fn travel(&mut self, record: Record, head: i64) -> Result<Vec<Line>, Refusal> {
        let backwards = head < record.entry.id;
        let directed = |changes: Vec<PartChange>| if backwards { parts::reversed(changes) } else { changes };
        let mut update = Update { head, ..Update::default() };
        match record.read_rewrite()? {
            None => update.changes = directed(record.changes.unwrap_or_default()),
            Some(mut rewrite) => {
                update.changes = directed(rewrite.changes.clone());
                update.renumbering =
                    Some(if backwards { rewrite.renumbering.reversed() } else { rewrite.renumbering.clone() });
                update.rewritten = self.swap(&mut rewrite)?;
                update.rewritten.push(Record { rewrite: Some(parts::json(&rewrite)?), ..record });
            }
        }
        let table = parts::changed(self.table(), &update.changes)?;
        let review = self.review(&table, update.renumbering.as_ref(), None, false);
        (update.waiting, update.requests) = (Some(review.waiting), Some(review.requests));
        self.save(Some(table), update).map(|()| review.notes)
    }

    /// Puts the log's records in the place of the rewrite's own, which are returned.
    fn swap(&self, rewrite: &mut Rewrite) -> Result<Vec<Record>, Refusal> {
        let swap = |kept: &mut Record| {
            let mut logged =
                self.record(kept.entry.id)?.ok_or_else(|| parts::damaged("a corrected entry is missing"))?;
            kept.rewrite = logged.rewrite.take();
            Ok(std::mem::replace(kept, logged))
        };
        rewrite.records.iter_mut().map(swap).collect()
    }
}

impl Record {
    pub(super) fn read_rewrite(&self) -> Result<Option<Rewrite>, Refusal> {
        self.rewrite.as_ref().map(|json| serde_json::from_str(json.get()).map_err(parts::damaged)).transpose()
    }
}
