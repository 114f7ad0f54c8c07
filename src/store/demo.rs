//! A ready party in the middle of a fight.

use super::Campaign;
use crate::dice::DiceMode;
use crate::refusal::{Refusal, refuse};

impl Campaign {
    /// Plays the demo into an empty campaign, a command at a time, so that its log can be read and undone.
    pub fn play_demo(&mut self) -> Result<(), Refusal> {
        self.refresh()?;
        if !self.table().creatures.is_empty() {
            refuse!("The demo needs an empty campaign. Start a new one first.");
        }
        include_str!("demo.txt").lines().try_for_each(|line| self.run(line, DiceMode::Auto).map(drop))
    }
}
