//! Finds the creatures that a word means.

use super::tokens::{Item, Word};
use crate::creature::Creature;
use crate::dice::CreatureId;
use crate::refusal::Refusal;
use crate::rules::Table;
use crate::word::fold;

/// Words for many creatures. They are never cut short, so that they take no prefix from a name.
pub const CROWDS: [&str; 3] = ["party", "monsters", "all"];

pub fn creature(table: &Table, item: &Item) -> Result<CreatureId, Refusal> {
    if table.creatures.is_empty() {
        return Err(item.refusal("Nobody is at the table yet. Use add first."));
    }
    item.choose("creature", table.creatures.iter().map(|creature| (&creature.name, creature.id)))
}

/// The living members of `party`, `monsters`, `all`, a group, or a plural such as `goblins`.
fn crowd(table: &Table, item: &Item) -> Vec<CreatureId> {
    let word = fold(&item.text);
    let belongs = |creature: &&Creature| match &word[..] {
        "party" => creature.in_party(),
        "monsters" => !creature.in_party(),
        "all" => true,
        _ if creature.group.is_some_and(|group| fold(group.as_str()) == word) => true,
        _ => !creature.sheet.is_character() && is_plural(&word, &fold(&creature.sheet.name)),
    };
    table.living().filter(belongs).map(|creature| creature.id).collect()
}

fn is_plural(word: &str, name: &str) -> bool {
    let endings = [("", "s"), ("", "es"), ("f", "ves"), ("y", "ies")];
    endings.iter().any(|(one, many)| name.strip_suffix(one).is_some_and(|stem| word.strip_suffix(many) == Some(stem)))
}

/// One name or one crowd.
pub fn several(table: &Table, item: &Item) -> Result<Vec<CreatureId>, Refusal> {
    match creature(table, item) {
        Ok(who) if fold(&table[who].name) == fold(&item.text) => Ok(vec![who]),
        one => Some(crowd(table, item)).filter(|crowd| !crowd.is_empty()).map_or_else(|| Ok(vec![one?]), Ok),
    }
}

/// In the order typed. Nobody may be named twice.
pub fn list(table: &Table, word: &Word) -> Result<Vec<CreatureId>, Refusal> {
    let (mut all, mut seen) = (Vec::new(), std::collections::HashSet::new());
    for item in &word.items {
        for who in several(table, item)? {
            if !seen.insert(who) {
                return Err(item.refusal(format!("{} is named twice. Leave one out.", table[who].name)));
            }
            all.push(who);
        }
    }
    Ok(all)
}
