//! What every phrase of one description draws on.

use crate::feature::{Feature, Numbers};
use crate::pack::Pack;
use crate::word::{Id, listed};

#[derive(Clone, Copy)]
pub(super) struct Voice<'a> {
    pub pack: &'a Pack,
    pub id: Id,
    pub feature: &'a Feature,
    /// The owner's, if there is one.
    pub numbers: Option<Numbers>,
    /// Not where a player reads of what a foe has done.
    pub tells_dc: bool,
}

impl Voice<'_> {
    /// Of a lasting effect, a condition or another feature.
    pub fn name(&self, id: Id) -> String {
        match self.feature.lasting.contains_key(&id) || id == self.id {
            true => self.feature.name_of(Some(id)).to_string(),
            false => self.pack.condition_name(id),
        }
    }

    pub fn names(&self, ids: &[Id], last: &str) -> String {
        listed(ids.iter().map(|&id| self.name(id)), last)
    }

    pub fn damage_type(&self, kind: Id) -> String {
        self.numbers.map_or(kind, |numbers| numbers.or_chosen(kind)).spoken()
    }
}

pub(super) fn any_of(ids: &[Id]) -> String {
    listed(ids.iter().map(|id| id.spoken()), "or")
}

/// The phrase after `a` or `an`.
pub(super) fn one(phrase: &str) -> String {
    format!("{} {phrase}", if phrase.to_lowercase().starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" })
}
