//! What every phrase of one description draws on.

use crate::feature::{Feature, Numbers};
use crate::pack::Pack;
use crate::word::{Id, capital, listed};
use itertools::Itertools;

pub(super) const CHOSEN: &str = "the chosen type";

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
        if self.feature.lasting.contains_key(&id) || id == self.id {
            return self.feature.name_of(Some(id)).to_string();
        }
        let own = self.pack.features.get(&id).or(self.pack.spells.get(&id)).map(|it| it.name.to_string());
        // A built-in id is its name with hyphens, so the library need not be read for it.
        let word = |word: &str| {
            if ["of", "the", "on", "and", "to", "from"].contains(&word) { word.into() } else { capital(word) }
        };
        let spelled = || capital(&id.as_str().split('-').map(word).join(" "));
        self.pack.conditions.get(&id).map(|it| it.name.clone()).or(own).unwrap_or_else(spelled)
    }

    pub fn names(&self, ids: &[Id], last: &str) -> String {
        listed(ids.iter().map(|&id| self.name(id)), last)
    }

    pub fn damage_type(&self, kind: Id) -> String {
        let kind = self.numbers.map_or(kind, |numbers| numbers.or_chosen(kind));
        if kind.as_str() == "chosen" { CHOSEN.into() } else { kind.spoken() }
    }
}

pub(super) fn any_of(ids: &[Id]) -> String {
    listed(ids.iter().map(|id| id.spoken()), "or")
}

/// The phrase after `a` or `an`.
pub(super) fn one(phrase: &str) -> String {
    format!("{} {phrase}", if phrase.to_lowercase().starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" })
}

/// Leaves out each of these openings where the phrase before has it too.
pub(super) fn without_repeats(phrases: Vec<String>, openings: &[&str]) -> Vec<String> {
    let shortened = |(before, phrase): (&String, &String)| {
        let shared = openings.iter().find(|it| before.starts_with(**it) && phrase.starts_with(**it));
        phrase[shared.map_or(0, |it| it.len())..].to_owned()
    };
    phrases.first().cloned().into_iter().chain(phrases.iter().tuple_windows().map(shortened)).collect()
}
