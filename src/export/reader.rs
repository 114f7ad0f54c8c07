//! What the reader of an export is told of the log: all of it, or what the players may know.

use super::Choices;
use crate::narrate::{Line, Secrecy};
use crate::rules::Table;

pub struct Reader<'a> {
    pub table: &'a Table,
    pub choices: Choices,
    /// Absent for the game master.
    secrecy: Option<Secrecy<'a>>,
}

impl<'a> Reader<'a> {
    /// `since` is as for [`Secrecy::new`].
    pub fn new<'l>(table: &'a Table, since: impl Iterator<Item = &'l Line>, choices: Choices) -> Self {
        let secrecy = choices.for_players.then(|| Secrecy::new(table, since));
        Self { table, choices, secrecy }
    }

    pub fn text<'l>(&self, line: &'l Line) -> Option<&'l str> {
        self.secrecy.as_ref().map_or(Some(&line.text), |secrecy| secrecy.public(line))
    }

    /// The players know the numbers of their characters alone.
    pub fn amount(&self, line: &Line) -> Option<i32> {
        let known = self.secrecy.is_none() || line.subject(self.table).is_some_and(|it| it.sheet.is_character());
        line.amount.filter(|_| known && self.text(line).is_some())
    }
}
