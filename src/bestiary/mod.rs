//! The monsters that `add` knows: the built-in ones and the user's own.

#[cfg(feature = "app")]
mod bodies;
mod row;
#[cfg(test)]
mod tests;

use std::sync::Arc;

#[cfg(feature = "app")]
pub use bodies::guess_body;
use itertools::Itertools;
use row::{Row, rows};
use rustc_hash::FxHashSet;

use crate::creature::{Challenge, Rank, Sheet};
use crate::pack::Edition;
use crate::word::{Miss, choose, fold};

#[derive(Clone, Debug, Default)]
pub struct Bestiary {
    own: Vec<Arc<Sheet>>,
}

/// What to look for. An empty field matches everything.
#[derive(Clone, Debug, Default)]
pub struct Query {
    /// Words of the name or the type.
    pub text: String,
    pub kind: String,
    pub cr: Option<std::ops::RangeInclusive<Challenge>>,
}

/// A monster that can be listed without reading its figures.
#[derive(Clone, Copy)]
enum Listed<'a> {
    Own(&'a Arc<Sheet>),
    BuiltIn(&'static Row),
}

impl<'a> Listed<'a> {
    fn name(self) -> &'a str {
        match self {
            Self::Own(sheet) => &sheet.name,
            Self::BuiltIn(row) => row.name(),
        }
    }

    fn kind_and_rank(self) -> (&'a str, Rank) {
        match self {
            Self::Own(sheet) => (&sheet.kind, sheet.rank),
            Self::BuiltIn(row) => (row.kind, Rank::Cr(row.challenge)),
        }
    }

    fn sheet(self) -> Arc<Sheet> {
        match self {
            Self::Own(sheet) => sheet.clone(),
            Self::BuiltIn(row) => row.sheet(),
        }
    }
}

impl Bestiary {
    /// The user's own monsters take the place of built-in ones of the same name.
    #[cfg(feature = "app")]
    pub fn with_own(own: Vec<Arc<Sheet>>) -> Self {
        Self { own }
    }

    #[cfg(feature = "app")]
    pub fn own(&self) -> &[Arc<Sheet>] {
        &self.own
    }

    /// Every name that `find` knows, for completion.
    #[cfg(feature = "app")]
    pub fn names(&self, edition: Edition) -> Vec<&str> {
        self.listed(edition).map(Listed::name).collect()
    }

    /// A whole name is looked for in the other edition too; the start of a name only in this one.
    pub fn find(&self, typed: &str, edition: Edition) -> Result<Arc<Sheet>, Miss> {
        let own = || self.own.iter().find(|sheet| fold(&sheet.name) == fold(typed)).cloned();

        let other = if edition == Edition::Y2014 { Edition::Y2024 } else { Edition::Y2014 };
        match own().or_else(|| built_in(typed, edition)).or_else(|| built_in(typed, other)) {
            Some(sheet) => Ok(sheet),
            None => choose(typed, self.listed(edition).map(|monster| (monster.name(), monster))).map(Listed::sheet),
        }
    }

    /// In order of name.
    pub fn search(&self, query: &Query, edition: Edition) -> Vec<Arc<Sheet>> {
        let (words, wanted_kind) = (query.text.split_whitespace().map(fold).collect_vec(), fold(&query.kind));
        let matches = |monster: &Listed| {
            let (kind, rank) = monster.kind_and_rank();
            let (name, kind) = (fold(monster.name()), fold(kind));
            words.iter().all(|word| name.contains(word) || kind.contains(word))
                && kind.contains(&wanted_kind)
                && query.cr.as_ref().is_none_or(|range| matches!(rank, Rank::Cr(cr) if range.contains(&cr)))
        };
        let found = self.listed(edition).filter(matches);
        found.sorted_by_cached_key(|monster| monster.name().to_lowercase()).map(Listed::sheet).collect()
    }

    fn listed(&self, edition: Edition) -> impl Iterator<Item = Listed<'_>> {
        let taken: FxHashSet<String> = self.own.iter().map(|sheet| fold(&sheet.name)).collect();
        let built_in = rows(edition).iter().filter(move |row| !taken.contains(&fold(row.name())));
        self.own.iter().map(Listed::Own).chain(built_in.map(Listed::BuiltIn))
    }
}

/// The built-in monster of exactly this name.
pub fn built_in(name: &str, edition: Edition) -> Option<Arc<Sheet>> {
    rows(edition).iter().find(|row| row.names().any(|known| letters(known).eq(letters(name)))).map(Row::sheet)
}

/// Nobody remembers the punctuation of Will-o'-Wisp.
fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase)
}
