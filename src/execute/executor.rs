//! What one command works with.

use super::reply::RollReply;
use crate::bestiary::Bestiary;
use crate::dice::CreatureId;
use crate::narrate::Line;
use crate::rules::Play;

/// A command's own lines, each with the number of events that came before it.
pub type Said = Vec<(usize, Line)>;

pub(super) struct Executor<'a, 'p> {
    pub play: &'a mut Play<'p>,
    pub bestiary: &'a Bestiary,
    pub said: Said,
    pub roll: Option<RollReply>,
}

impl Executor<'_, '_> {
    pub fn say(&mut self, line: Line) {
        self.said.push((self.play.events.len(), line));
    }

    pub fn name(&self, who: CreatureId) -> &str {
        &self.play.table[who].name
    }
}
