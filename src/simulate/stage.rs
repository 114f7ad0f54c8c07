//! The table of one run, and what is kept of all that happens on it.

use std::sync::Arc;

use super::dice::Paired;
use crate::dice::CreatureId;
use crate::narrate::{Line, narrate};
use crate::pack::Pack;
use crate::rules::{Event, Play, Table, Trigger, What};
use crate::word::Id;

#[derive(Clone)]
pub enum Mishap {
    Injury { id: Id, trigger: Trigger, cause: Arc<str> },
    Drop,
    Death,
}

/// The run in words, for a replay.
pub struct Log {
    pub lines: Vec<Line>,
    before: Table,
}

pub struct Stage {
    pub table: Table,
    /// The table's own, held apart so that it can be read while the table changes.
    pub pack: Arc<Pack>,
    pub dice: Paired,
    pub events: Vec<Event>,
    pub mishaps: Vec<(CreatureId, Mishap)>,
    /// Someone has fallen, risen, died or become stable since this was last cleared.
    pub ranks_changed: bool,
    pub log: Option<Log>,
}

impl Stage {
    pub fn new(table: Table, logged: bool) -> Self {
        let log = logged.then(|| Log { lines: Vec::new(), before: table.clone() });
        let (pack, dice) = (table.pack.clone(), Paired::new());
        Self { table, pack, dice, events: Vec::new(), mishaps: Vec::new(), ranks_changed: true, log }
    }

    #[inline]
    pub fn play(&mut self) -> Play<'_> {
        Play::new(&mut self.table, &self.pack, &mut self.dice, &mut self.events)
    }

    /// Reads and drops the events so far. Any injury among them is put down to `cause`.
    #[inline]
    pub fn take_stock(&mut self, cause: &Arc<str>) {
        self.take_stock_saying(cause, Vec::new);
    }

    #[inline]
    pub fn take_stock_saying(&mut self, cause: &Arc<str>, said: impl FnOnce() -> Vec<(usize, Line)>) {
        for place in 0..self.events.len() {
            use What::{Died, Dropped, FailedByDamage, Injured, Stabilized, Woke};
            if let Injured { .. } | Dropped | Died { .. } | Woke { .. } | Stabilized | FailedByDamage { .. } =
                self.events[place].what
            {
                self.note(self.events[place], cause);
            }
        }
        if self.log.is_some() {
            self.narrate(said());
        }
        self.events.clear();
    }

    fn note(&mut self, Event { who, what }: Event, cause: &Arc<str>) {
        self.ranks_changed = true;
        let mishap = match what {
            What::Injured { injury, trigger: Some(trigger), .. } => {
                Mishap::Injury { id: injury.id, trigger, cause: cause.clone() }
            }
            _ if !self.table[who].in_party() => return,
            What::Dropped => Mishap::Drop,
            What::Died { .. } => Mishap::Death,
            _ => return,
        };
        self.mishaps.push((who, mishap));
    }

    #[cold]
    fn narrate(&mut self, said: Vec<(usize, Line)>) {
        if let Some(log) = &mut self.log {
            log.lines.extend(narrate(&log.before, &self.table, &self.events, said));
            log.before.clone_from(&self.table);
        }
    }

    pub fn say(&mut self, line: impl FnOnce() -> Line) {
        if let Some(log) = &mut self.log {
            log.lines.push(line());
        }
    }
}
