//! What is kept of all that happens in one run.

use std::sync::Arc;

use crate::dice::CreatureId;
use crate::narrate::{Line, narrate};
use crate::rules::{Event, EventKind, FeatureEvent, Table, Trigger, Verdict};
use crate::word::{Id, Name};

#[derive(Clone)]
pub enum Mishap {
    Injury {
        id: Id,
        trigger: Trigger,
        cause: Arc<str>,
    },
    /// Damage met a trigger, whatever came of it.
    Triggered,
    Drop,
    Death,
}

/// The run in words, for a replay.
pub struct Log {
    pub lines: Vec<Line>,
    before: Table,
}

pub struct Record {
    pub mishaps: Vec<(CreatureId, Mishap)>,
    /// The places of those who have fallen, risen or died since this was last cleared.
    pub reranked: Vec<usize>,
    /// Each spell or feature that was used in a fight, with its slot.
    pub used: Vec<(CreatureId, Name, u8)>,
    pub log: Option<Log>,
}

impl Record {
    pub fn new(table: &Table, logged: bool) -> Self {
        let log = logged.then(|| Log { lines: Vec::new(), before: table.clone() });
        Self { mishaps: Vec::new(), reranked: Vec::new(), used: Vec::new(), log }
    }

    /// Reads and drops the events so far. Any injury among them is put down to `cause`.
    #[inline]
    pub fn take_stock(
        &mut self,
        table: &Table,
        events: &mut Vec<Event>,
        cause: &Arc<str>,
        said: impl FnOnce() -> Vec<(usize, Line)>,
    ) {
        for event in &*events {
            use EventKind::{Died, Dropped, Feature, Injured, Judged, Revived, Woke};
            if let Injured { .. }
            | Dropped
            | Died { .. }
            | Woke { .. }
            | Revived { .. }
            | Feature(FeatureEvent::Lingers | FeatureEvent::Vanished)
            | Judged { verdict: Verdict::Marked(_) | Verdict::Injured { .. }, .. } = event.what
            {
                self.note(table, event, cause);
            }
        }
        if let Some(log) = &mut self.log {
            log.tell(table, events, said());
        }
        events.clear();
    }

    fn note(&mut self, table: &Table, &Event { who, what }: &Event, cause: &Arc<str>) {
        self.reranked.extend(table.place(who));
        let mishap = match what {
            EventKind::Injured { injury, trigger: Some(trigger), .. } => {
                Mishap::Injury { id: injury.id, trigger, cause: cause.clone() }
            }
            EventKind::Judged { .. } => Mishap::Triggered,
            _ if !table.get(who).is_some_and(|it| it.in_party()) => return,
            EventKind::Dropped | EventKind::Feature(FeatureEvent::Lingers) => Mishap::Drop,
            EventKind::Died { .. } => Mishap::Death,
            _ => return,
        };
        self.mishaps.push((who, mishap));
    }

    pub fn say(&mut self, line: impl FnOnce() -> Line) {
        if let Some(log) = &mut self.log {
            log.lines.push(line());
        }
    }
}

impl Log {
    #[cold]
    fn tell(&mut self, table: &Table, events: &[Event], said: Vec<(usize, Line)>) {
        self.lines.extend(narrate(&self.before, table, events, said));
        self.before.clone_from(table);
    }
}
