//! The table of one run, with its dice and its record.

use std::sync::Arc;

use super::record::Record;
use crate::dice::paired::{Key, Paired, TacticDice};
use crate::narrate::Line;
use crate::pack::Pack;
use crate::rules::{Event, Table};

pub struct Stage {
    pub table: Table,
    /// The table's own, held apart so that it can be read while the table changes.
    pub pack: Arc<Pack>,
    pub dice: Paired,
    pub tactic_dice: TacticDice,
    pub events: Vec<Event>,
    pub record: Record,
}

impl Stage {
    pub fn new(table: Table, logged: bool) -> Self {
        let (pack, record) = (table.pack.clone(), Record::new(&table, logged));
        Self { table, pack, dice: Paired::new(), tactic_dice: TacticDice::new(), events: Vec::new(), record }
    }

    pub fn restart_dice(&mut self, key: Key) {
        self.dice.restart(key);
        self.tactic_dice.restart(key);
    }

    pub fn take_stock_saying(&mut self, cause: &Arc<str>, said: impl FnOnce() -> Vec<(usize, Line)>) {
        self.record.take_stock(&self.table, &mut self.events, cause, said);
    }
}
