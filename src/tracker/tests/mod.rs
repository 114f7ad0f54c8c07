mod corrections;
mod features;
mod library;
mod printing;
mod questions;
pub mod random_lines;
mod words;

use super::{Memory, Pending, State, Step, Tracker};
use crate::creature::Creature;
use crate::dice::{DiceMode, Random};

impl Tracker<Memory> {
    /// Lines are parted by semicolons or line ends.
    pub fn after(lines: &str) -> Self {
        let mut tracker = Self::new(State::default(), Memory::default(), Random::seeded(1));
        tracker.told(lines);
        tracker
    }

    /// What the last of the lines told. Every die must be given.
    #[track_caller]
    fn told(&mut self, lines: &str) -> String {
        let mut told = String::new();
        for line in lines.split([';', '\n']) {
            match self.run(line, DiceMode::Given) {
                Ok(Step::Done(reply)) => told = reply.events.iter().map(|line| format!("{}\n", line.text)).collect(),
                other => panic!("{line}: {other:?}"),
            }
        }
        told
    }

    /// It also holds that nothing changed.
    #[track_caller]
    fn refused(&mut self, line: &str) -> String {
        let before = serde_json::json!((&self.state, &self.storage));
        let refusal = self.run(line, DiceMode::Given).unwrap_err();
        assert_eq!(serde_json::json!((&self.state, &self.storage)), before);
        refusal.message
    }

    #[track_caller]
    fn asks(&mut self, line: &str) -> Pending {
        match self.run(line, DiceMode::Ask) {
            Ok(Step::Asks(pending)) => *pending,
            other => panic!("{line}: {other:?}"),
        }
    }

    #[track_caller]
    fn creature(&self, name: &str) -> &Creature {
        self.table().named(name).unwrap()
    }
}
