//! The two tables that say what wording gives, and how a text is read by one.

use std::ops::Range;
use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::Value;

use super::phrase::Phrase;
use super::template::{Figures, fill};
use crate::sheet::Action;
use crate::word::Id;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    says: Option<Phrase>,
    #[serde(default)]
    has: Vec<Phrase>,
    lacks: Option<Phrase>,
    like: Option<Id>,
    #[serde(default)]
    gives: Value,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Table {
    row: Vec<Row>,
}

pub static TRAITS: LazyLock<Table> = LazyLock::new(|| crate::word::built_in_toml(include_str!("traits.toml")));
pub static ACTIONS: LazyLock<Table> = LazyLock::new(|| crate::word::built_in_toml(include_str!("actions.toml")));

/// A row that fits a text.
pub struct Fit {
    /// The words that it read, those of its first phrase first.
    pub spans: Vec<Range<usize>>,
    /// The library's trait that those words amount to.
    pub like: Option<Id>,
    /// A piece of a feature.
    pub gives: Option<Value>,
}

impl Table {
    /// Words that one row `says` are not read by a later one that does.
    pub fn read(&self, text: &str, actions: &[Action], known: &Figures) -> Vec<Fit> {
        let mut taken = Vec::<Range<usize>>::new();
        let mut fit = |row: &Row| {
            let mut figures = Figures::new();
            let said = row.says.iter().map(|phrase| (phrase, true));
            let phrases = said.chain(row.has.iter().map(|phrase| (phrase, false)));
            let spans: Vec<_> = phrases
                .map(|(phrase, whole)| phrase.find(text, whole, actions, &mut figures))
                .collect::<Option<_>>()?;
            if row.lacks.as_ref().is_some_and(|it| it.find(text, false, actions, &mut Figures::new()).is_some()) {
                return None;
            }
            if let Some(span) = spans.first().filter(|_| row.says.is_some()) {
                if taken.iter().any(|it| it.start < span.end && span.start < it.end) {
                    return None;
                }
                taken.push(span.clone());
            }
            let figures = known.clone().into_iter().chain(figures).collect();
            let gives = if row.gives.is_null() { None } else { Some(fill(&row.gives, &figures)?) };
            Some(Fit { spans, like: row.like, gives })
        };
        self.row.iter().filter_map(&mut fit).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pack::{Edition, Pack};

    #[test]
    fn every_phrase_compiles_and_every_trait_that_is_named_is_in_the_library() {
        for row in TRAITS.row.iter().chain(&ACTIONS.row) {
            row.says.iter().for_each(|phrase| _ = phrase.compiled(true));
            row.has.iter().chain(&row.lacks).for_each(|phrase| _ = phrase.compiled(false));
            assert!(row.says.is_some() || !row.has.is_empty());
            assert!(row.like.is_none_or(|id| Pack::built_in().traits(Edition::Y2014).get(id).is_some()));
        }
    }
}
