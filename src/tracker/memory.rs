//! A log that is held whole.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::entry::{Entry, Record};
use super::storage::{Storage, Update};
use crate::refusal::Refusal;

/// A clone shares the records.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Memory(Vec<Arc<Record>>);

impl Memory {
    fn place(&self, id: i64) -> usize {
        self.0.partition_point(|record| record.entry.id < id)
    }

    fn stretch(&self, ids: RangeInclusive<i64>) -> impl Iterator<Item = &Record> {
        self.0[self.place(*ids.start())..].iter().map(Arc::as_ref).take_while(move |it| ids.contains(&it.entry.id))
    }
}

impl Storage for Memory {
    fn entries(&self, ids: RangeInclusive<i64>) -> Result<Vec<Entry>, Refusal> {
        Ok(self.stretch(ids).map(|record| record.entry.clone()).collect())
    }

    fn records(&self, ids: RangeInclusive<i64>) -> Result<Vec<Record>, Refusal> {
        Ok(self.stretch(ids).cloned().collect())
    }

    fn save(&mut self, update: &Update) -> Result<(), Refusal> {
        for record in &update.rewritten {
            let place = self.place(record.entry.id);
            self.0.get_mut(place).into_iter().for_each(|old| *old = Arc::new(record.clone()));
        }
        if let Some(first) = update.appended.first() {
            self.0.truncate(self.place(first.entry.id));
            self.0.extend(update.appended.iter().cloned().map(Arc::new));
        }
        Ok(())
    }
}
