//! Which lines the players may still be told. A line was written for those who could be seen then, and some of them
//! may have been hidden since.

use rustc_hash::FxHashSet;

use super::{Fact, Line, LineKind};
use crate::dice::CreatureId;
use crate::rules::Table;

pub struct Secrecy<'a> {
    table: &'a Table,
    hidden: FxHashSet<CreatureId>,
    left_hidden: FxHashSet<CreatureId>,
    /// The character whose player is told, who is no secret to them.
    reader: Option<CreatureId>,
}

impl<'a> Secrecy<'a> {
    /// `since` must run from the first line that will be asked about to the end of the log.
    pub fn new<'l>(table: &'a Table, since: impl IntoIterator<Item = &'l Line>) -> Self {
        let left = since.into_iter().flat_map(|line| match &line.fact {
            Some(Fact::LeftHidden { creatures }) => &creatures[..],
            _ => &[],
        });
        Self {
            table,
            hidden: table.creatures.iter().filter(|it| it.hidden).map(|it| it.id).collect(),
            left_hidden: left.copied().collect(),
            reader: None,
        }
    }

    /// For the player of this character, or else for all.
    pub fn read_by(mut self, reader: Option<CreatureId>) -> Self {
        self.hidden.retain(|&who| Some(who) != reader);
        Self { reader, ..self }
    }

    pub fn hides_anyone(&self) -> bool {
        !self.hidden.is_empty()
    }

    /// The line's public text, unless it names a creature that is now a secret.
    pub fn public<'l>(&self, line: &'l Line) -> Option<&'l str> {
        let withheld = if line.lacks_ids() {
            use LineKind::{Added, Attack, Roll, Surgery};
            let may_name_others = matches!(line.kind, Added | Attack | Roll | Surgery);
            line.subject(self.table).is_some_and(|it| it.hidden) || (may_name_others && self.hides_anyone())
        } else {
            line.who.iter().chain(&line.others).any(|who| self.hidden.contains(who) || self.left_hidden.contains(who))
        };
        let own = line.own.as_deref().filter(|_| self.reader.is_some() && self.reader == line.who);
        line.public.as_deref().or(own).filter(|_| !withheld)
    }
}
