//! Finds the creatures that a word means.

use itertools::Itertools;

use super::tokens::{Item, Word};
use crate::creature::Creature;
use crate::dice::CreatureId;
use crate::refusal::Refusal;
use crate::rules::Table;
use crate::word::{Id, Miss, choose, fold};

/// Words for many creatures. They are never cut short, so that they take no prefix from a name.
#[cfg(feature = "app")]
pub const CROWDS: [&str; 3] = ["party", "monsters", "all"];

pub fn creature(table: &Table, item: &Item) -> Result<CreatureId, Refusal> {
    if table.creatures.is_empty() {
        return Err(item.refusal("Nobody is at the table yet. Use add first."));
    }
    item.choose("creature", table.creatures.iter().map(|creature| (&creature.name, creature.id))).map_err(|unknown| {
        range(table, item)
            .map_or(unknown, |_| item.refusal("That is a range, and one creature is needed here. Name one."))
    })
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

/// The folded name and its number. One that has none is the first of its kind.
fn numbered(name: &str) -> (String, u32) {
    let split = name.rsplit_once(' ').and_then(|(stem, number)| Some((stem, number.parse().ok()?)));
    let glued = || {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        Some((stem, name[stem.len()..].parse().ok()?))
    };
    let (stem, number) = split.or_else(glued).unwrap_or((name, 1));
    (fold(stem), number)
}

/// Those of `guard1-3` who are at the table, by number. Absent if the word is no range of anyone there.
pub fn range(table: &Table, item: &Item) -> Option<Result<Vec<CreatureId>, Refusal>> {
    let (start, last) =
        item.text.rsplit_once(['-', '–']).filter(|(it, _)| it.ends_with(|c: char| c.is_ascii_digit()))?;
    let ((stem, first), last) = (numbered(start), last.parse::<u32>().ok()?);
    let all = table.creatures.iter().map(|creature| (numbered(&creature.name), creature.id)).sorted().collect_vec();
    let mut stems = all.iter().map(|((stem, _), _)| stem).dedup();
    let named = choose(&stem, stems.clone().map(|stem| (stem, stem))).ok();
    let stem = named.or_else(|| stems.find(|one| is_plural(&stem, one)))?;
    let kind = all.iter().filter(|((own, _), _)| own == stem).map(|&((_, number), who)| (number, who));
    let highest = kind.clone().map(|it| it.0).chain(table.numbering.get(stem).copied()).max()?;
    let found = kind.filter(|(number, _)| (first..=last).contains(number)).map(|it| it.1).collect_vec();
    Some(match () {
        () if first >= last => Err(item.refusal("A range goes from a lower number to a higher, as in guard1-3.")),
        () if last > highest => Err(item.refusal(format!("Their numbers end at {highest}. End the range there."))),
        () if found.is_empty() => Err(item.refusal("Nobody in that range is at the table any more.")),
        () => Ok(found),
    })
}

/// The range that means exactly these, if they are more than a pair.
pub fn as_range(table: &Table, all: &[CreatureId]) -> Option<String> {
    let [first, _, .., last] = *all else { return None };
    let ((stem, first), (_, last)) = (numbered(&table.get(first)?.name), numbered(&table.get(last)?.name));
    let item = Item { text: format!("{stem}{first}-{last}"), span: 0..0, quoted: false };
    let is_plain = stem.chars().all(char::is_alphabetic) && creature(table, &item).is_err();
    (is_plain && several(table, &item, false).is_ok_and(|found| found == all)).then_some(item.text)
}

/// One name, range or crowd. A range passes over its dead while it has others, unless `dead_too`.
pub fn several(table: &Table, item: &Item, dead_too: bool) -> Result<Vec<CreatureId>, Refusal> {
    let one = creature(table, item);
    if let Some(&who) = one.as_ref().ok().filter(|&&who| fold(&table[who].name) == fold(&item.text)) {
        return Ok(vec![who]);
    }
    match (crowd(table, item), range(table, item)) {
        (crowd, _) if !crowd.is_empty() => Ok(crowd),
        (_, Some(range)) if one.is_err() => {
            let (all, is_alive) = (range?, |who: &CreatureId| table.is_alive(*who));
            Ok(if dead_too || !all.iter().any(is_alive) { all } else { all.into_iter().filter(is_alive).collect() })
        }
        _ => Ok(vec![one?]),
    }
}

/// In the order typed. Nobody may be named twice.
pub fn list(table: &Table, word: &Word, dead_too: bool) -> Result<Vec<CreatureId>, Refusal> {
    let (mut all, mut seen) = (Vec::new(), std::collections::HashSet::new());
    for item in &word.items {
        for who in several(table, item, dead_too)? {
            if !seen.insert(who) {
                return Err(item.refusal(format!("{} is named twice. Leave one out.", table[who].name)));
            }
            all.push(who);
        }
    }
    Ok(all)
}

/// `spellings` are from [`Pack::injury_spellings`](crate::pack::Pack::injury_spellings). A new name takes no short form
/// from an id.
pub fn injury(typed: &str, spellings: &[(String, Id)]) -> Result<Id, Miss> {
    let all = spellings.iter().map(|(word, id)| (word, *id));
    choose(typed, all.clone().filter(|(word, id)| *word == id.as_str())).or_else(|_| choose(typed, all))
}
