//! The table of one run, and what is kept of all that happens on it.

use std::sync::Arc;

use super::dice::Paired;
use crate::creature::Calm;
use crate::dice::CreatureId;
use crate::narrate::{Line, narrate};
use crate::pack::Pack;
use crate::rules::{Event, EventKind, Play, Table, Trigger};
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
    /// The places of those who have fallen, risen or died since this was last cleared.
    pub reranked: Vec<usize>,
    pub log: Option<Log>,
    terse: bool,
    /// As it was when stock was last taken.
    calm: Calm,
}

impl Stage {
    pub fn new(table: Table, logged: bool) -> Self {
        let log = logged.then(|| Log { lines: Vec::new(), before: table.clone() });
        let (pack, dice) = (table.pack.clone(), Paired::new());
        Self {
            table,
            pack,
            dice,
            events: Vec::new(),
            mishaps: Vec::new(),
            reranked: Vec::new(),
            log,
            terse: !logged,
            calm: Calm::default(),
        }
    }

    #[inline(always)]
    pub fn play(&mut self) -> Play<'_> {
        // Whatever starts a timer leaves an event.
        if !self.events.is_empty() {
            self.calm = Calm::default();
        }
        let mut play = Play::new(&mut self.table, &self.pack, &mut self.dice, &mut self.events);
        (play.terse, play.calm) = (self.terse, self.calm);
        play
    }

    /// A replay derives every figure afresh, so comparing it with a counted run tests the glances.
    pub fn glance(&mut self) {
        if self.terse {
            self.calm = self.table.glance();
        }
    }

    /// In a fight, reads and drops the events so far. Any injury among them is put down to `cause`.
    #[inline(always)]
    pub fn take_stock(&mut self, cause: &Arc<str>) {
        if !self.events.is_empty() {
            self.take_stock_saying(cause, Vec::new);
            self.glance();
        }
    }

    #[inline(never)]
    pub fn take_stock_saying(&mut self, cause: &Arc<str>, said: impl FnOnce() -> Vec<(usize, Line)>) {
        for place in 0..self.events.len() {
            use EventKind::{Died, Dropped, Injured, Woke};
            if let Injured { .. } | Dropped | Died { .. } | Woke { .. } = self.events[place].what {
                self.note(self.events[place], cause);
            }
        }
        if self.log.is_some() {
            self.narrate(said());
        }
        self.events.clear();
    }

    fn note(&mut self, Event { who, what }: Event, cause: &Arc<str>) {
        self.reranked.extend(self.table.place(who));
        let mishap = match what {
            EventKind::Injured { injury, trigger: Some(trigger), .. } => {
                Mishap::Injury { id: injury.id, trigger, cause: cause.clone() }
            }
            _ if !self.table[who].in_party() => return,
            EventKind::Dropped => Mishap::Drop,
            EventKind::Died { .. } => Mishap::Death,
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
