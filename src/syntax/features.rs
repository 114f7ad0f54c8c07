//! Finds the class, species, feature or spell that a word means.

use super::tokens::{Item, Word};
use crate::creature::ClassLevel;
use crate::limits;
use crate::pack::{Catalog, Edition, Pack};
use crate::refusal::Refusal;
use crate::rules::Table;
use crate::word::{Id, choose};

/// Each edition falls back on the other, so both know the same ids.
const EITHER: Edition = Edition::Y2014;

impl Item {
    /// Ids have no apostrophe or slash, and names do.
    pub(super) fn as_id(&self) -> Self {
        Self { text: self.text.replace(['\'', '’'], "").replace('/', "-"), ..self.clone() }
    }

    fn among<T>(&self, what: &str, catalog: &Catalog<T>) -> Result<Id, Refusal> {
        let (item, id) = (self.as_id(), Id::new(&self.as_id().text));
        // The whole list is read only for a word that is cut short or misspelt.
        if catalog.get(id).is_some() {
            Ok(id)
        } else {
            item.id(what, catalog.iter().map(|it| it.0).collect::<Vec<_>>().iter())
        }
    }
}

/// `rogue` or `fighter:3`.
pub fn class(item: &Item, pack: &Pack) -> Result<ClassLevel, Refusal> {
    let (name, levels) = item.halves();
    let levels = levels.map(|it| it.small("The number of levels", 1, limits::SCORE as u8)).transpose()?;
    Ok(ClassLevel { class: name.among("class", &pack.classes(EITHER))?, levels })
}

pub fn subclasses(pack: &Pack) -> Vec<Id> {
    let of_edition = |edition| pack.classes(edition).iter().flat_map(|it| it.1.subclasses.keys().copied());
    itertools::Itertools::unique([Edition::Y2014, Edition::Y2024].into_iter().flat_map(of_edition)).collect()
}

/// Any one word of its name will do, as `life` does for `life-domain` and `berserker` for `path-of-the-berserker`.
pub fn subclass(item: &Item, pack: &Pack) -> Result<Id, Refusal> {
    let (all, typed) = (subclasses(pack), Id::new(&item.as_id().text));
    let within = |one: &Id, other: &Id| format!("-{one}-").contains(&format!("-{other}-"));
    let named = [Edition::Y2014, Edition::Y2024].into_iter().flat_map(|edition| pack.classes(edition).iter());
    let named = named.flat_map(|it| &it.1.subclasses).find(|it| Id::new(it.1.name.as_str()) == typed);
    if let Some((&id, _)) = named {
        return Ok(id);
    }
    let alike = all.iter().filter(|id| within(id, &typed) || within(&typed, id));
    item.as_id()
        .id("subclass", all.iter())
        .or_else(|why| itertools::Itertools::exactly_one(alike).copied().map_err(|_| why))
}

pub fn species(item: &Item, pack: &Pack) -> Result<Id, Refusal> {
    item.among("species", &pack.species(EITHER))
}

pub fn feature(item: &Item, pack: &Pack) -> Result<Id, Refusal> {
    item.among("feature", &pack.features(EITHER))
}

pub fn spell(item: &Item, pack: &Pack) -> Result<Id, Refusal> {
    item.among("spell", &pack.spells(EITHER))
}

/// A stat block's own features are in no list, so any id will do that is no slip for a known one.
pub fn with_a_choice(item: &Item, pack: &Pack) -> Result<Id, Refusal> {
    let (id, features, spells) = (Id::new(&item.as_id().name()?), pack.features(EITHER), pack.spells(EITHER));
    let known = features.iter().chain(spells.iter()).map(|it| it.0);
    Ok(choose(id.as_str(), itertools::Itertools::unique(known).map(|id| (id.as_str(), id))).unwrap_or(id))
}

/// What a word after `@` names, if it is a feature or a spell.
pub fn chosen(item: &Item, table: &Table) -> Option<Id> {
    let held = table.creatures.iter().flat_map(|it| table.stats_of(it).held(|_| true)).map(|it| it.id());
    let ids = itertools::Itertools::unique(held).map(|id| (id.as_str(), id));
    let (id, pack) = (Id::new(&item.as_id().text), &table.pack);
    let is_defined = || pack.spells(EITHER).get(id).or_else(|| pack.features(EITHER).get(id)).is_some();
    let found = choose(id.as_str(), ids).ok();
    if found != Some(id) && is_defined() { Some(id) } else { found }
}

/// `4,3,2`.
pub fn slots(word: &Word) -> Result<Vec<u8>, Refusal> {
    match &word.items[..] {
        [only] if only.is_none() => Ok(Vec::new()),
        [_, _, _, _, _, _, _, _, _, tenth, ..] => Err(tenth.refusal("Spell slots go up to level 9.")),
        items => items.iter().map(|item| item.small("The number of slots", 0, 99)).collect(),
    }
}

/// `rage:2`.
pub fn uses_left(item: &Item) -> Result<(Id, u32), Refusal> {
    let (name, Some(left)) = item.halves() else {
        return Err(item.refusal("Name the feature and what is left of it, as in uses-left=rage:2."));
    };
    Ok((Id::new(&name.as_id().name()?), left.amount("What is left")?.unsigned_abs()))
}
