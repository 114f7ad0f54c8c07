//! Searching the spells, and reading one.

use std::ops::RangeInclusive;
use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Block;
use super::description::describe_feature;
use crate::feature::Feature;
use crate::rules::Table;
use crate::word::{Id, fold, listed};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SpellQuery {
    /// Words of its name, or else of what it does.
    pub text: String,
    pub class: Option<Id>,
    pub school: Option<Id>,
    pub levels: Option<RangeInclusive<u8>>,
}

/// By level and name. A spell that the campaign's edition lacks is found only by its name.
fn find_spells<'a>(table: &'a Table, query: &SpellQuery) -> Vec<(Id, &'a Arc<Feature>)> {
    let (pack, words) = (&*table.pack, query.text.split_whitespace().map(fold).collect_vec());
    let catalog = pack.spells(table.options.edition);
    let fits = |(_, def): &(Id, &Arc<Feature>)| {
        def.spell.as_ref().is_some_and(|it| {
            query.class.is_none_or(|class| it.classes.contains(&class))
                && query.school.is_none_or(|school| it.school == Some(school))
                && query.levels.as_ref().is_none_or(|levels| levels.contains(&it.level))
        })
    };
    let has_words = |text: &str| {
        let text = fold(text);
        words.iter().all(|word| text.contains(word))
    };
    let is_named = |it: &(Id, &Arc<Feature>)| has_words(it.1.name.as_str());
    let mut found = catalog.of_edition().filter(fits).filter(is_named).collect_vec();
    if found.is_empty() && !words.is_empty() {
        found.extend(catalog.iter().filter(fits).filter(is_named));
    }
    if found.is_empty() {
        found.extend(
            catalog.of_edition().filter(fits).filter(|(id, def)| has_words(&describe_feature(pack, *id, def, None))),
        );
    }
    found.sort_by_key(|(_, def)| (def.spell.as_ref().map(|it| it.level), def.name.as_str()));
    found
}

/// Its level, its school and how long it lasts, for a list.
fn spell_columns(def: &Feature) -> [String; 3] {
    let Some(spell) = &def.spell else { return Default::default() };
    let takes =
        def.passive.triggers.first().and_then(|it| it.takes).map(|it| it.to_string().replace("bonus", "bonus action"));
    let notes = [takes, spell.slow.then(|| "slow".into()), spell.concentration.then(|| "concentration".into())];
    [
        if spell.level == 0 { "cantrip".into() } else { spell.level.to_string() },
        spell.school.map(Id::spoken).unwrap_or_default(),
        notes.into_iter().flatten().join(", "),
    ]
}

fn spell_report(table: &Table, id: Id, def: &Feature) -> Vec<Block> {
    let classes = listed(def.spell.iter().flat_map(|it| &it.classes).map(|it| it.spoken()), "and");
    let casters = table.living().filter(|it| table.stats_of(it).knows(id, def)).map(|it| &it.name);
    vec![
        Block::Heading(def.name.to_string()),
        Block::Text(describe_feature(&table.pack, id, def, None)),
        Block::pairs([("Classes", classes), ("At the table", listed(casters.take(12), "and")), ("Id", id.to_string())]),
    ]
}

/// The spell that the words name, or else a list.
pub fn spells_report(table: &Table, query: &SpellQuery) -> Vec<Block> {
    let found = find_spells(table, query);
    let row = |(_, def): &(Id, &Arc<Feature>)| [def.name.to_string()].into_iter().chain(spell_columns(def)).collect();
    match found.iter().find(|(_, def)| found.len() == 1 || fold(def.name.as_str()) == fold(&query.text)) {
        Some(&(id, def)) => {
            let others = found.iter().filter(|it| it.0 != id).map(|it| it.1.name).join(", ");
            let more = (found.len() > 1).then(|| Block::Text(format!("See also: {others}.")));
            spell_report(table, id, def).into_iter().chain(more).collect()
        }
        None if found.is_empty() => vec![Block::Text("No spell matches. Try fewer words, or a wider level=.".into())],
        None => vec![Block::table(&["Name", "Level", "School", "Casting"], found.iter().map(row))],
    }
}
