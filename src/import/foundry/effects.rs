//! Which active effects are in force, as a list of changes in the order that they apply.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use serde_json::Value;

use super::item::system;
use crate::import::loose::Loose;
use crate::import::named::{is_played, short};

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// Left to a module, which mostly adds.
    Custom,
    Multiply,
    Add,
    Downgrade,
    Upgrade,
    Override,
    Subtract,
}

#[derive(Clone)]
pub struct EffectChange<'a> {
    /// A path inside the actor's data, or one that starts with `flags`.
    pub key: &'a str,
    pub mode: Mode,
    pub value: String,
    /// The effect's name.
    pub effect: &'a str,
    priority: i64,
}

fn name(effect: &Value) -> &str {
    effect["name"].as_str().unwrap_or(effect["label"].text())
}

fn listed(effect: &Value) -> &Value {
    if effect["changes"].is_array() { &effect["changes"] } else { effect.at("system.changes") }
}

pub fn changes(effect: &Value) -> impl Iterator<Item = EffectChange<'_>> {
    use Mode::*;
    const MODES: [(&str, Mode); 7] = [
        ("custom", Custom),
        ("multiply", Multiply),
        ("add", Add),
        ("downgrade", Downgrade),
        ("upgrade", Upgrade),
        ("override", Override),
        ("subtract", Subtract),
    ];
    listed(effect).each().filter_map(move |change| {
        let named = || MODES.iter().position(|(word, _)| change["type"] == *word);
        let place = change["mode"].whole().and_then(|mode| usize::try_from(mode).ok()).or_else(named).unwrap_or(2);
        let key = change["key"].text();
        Some(EffectChange {
            key: key.strip_prefix("system.").or(key.strip_prefix("data.")).unwrap_or(key),
            mode: MODES.get(place)?.1,
            value: change["value"].as_str().map_or_else(|| change["value"].to_string(), |text| text.trim().into()),
            effect: name(effect),
            priority: change["priority"].whole().unwrap_or(place as i64 * 10),
        })
    })
}

/// It needs attunement and lacks it. Old versions count 1 for required and 2 for attuned.
pub fn unattuned(item: &Value) -> bool {
    let data = system(item);
    (data["attunement"] == "required" || data["attunement"] == 1) && !data["attuned"].is_true()
}

fn in_use(item: &Value) -> bool {
    let worn = !matches!(item["type"].text(), "feat" | "class" | "subclass" | "race" | "background" | "spell");
    !(worn && (system(item)["equipped"] == false || unattuned(item)))
}

/// The ids in the path to what gave the effect.
fn origins(effect: &Value) -> impl Iterator<Item = &str> {
    effect["origin"].text().split('.').filter(|id| !id.is_empty())
}

/// What a copy of an effect shares with it.
fn likeness(effect: &Value) -> (&str, String) {
    (name(effect), listed(effect).to_string())
}

fn transferred(item: &Value) -> impl Iterator<Item = &Value> {
    item["effects"].each().filter(|effect| effect["transfer"] != false && effect["type"] != "enchantment")
}

/// A spell, a condition or an ally's aura, which would otherwise be on the sheet for good.
fn wears_off(effect: &Value) -> bool {
    let timed = ["seconds", "rounds", "turns", "value"].iter().any(|unit| effect["duration"][unit].whole() > Some(0));
    let is_status = effect["statuses"].each().next().is_some() || !effect.at("flags.core.statusId").text().is_empty();
    timed || is_status || effect.at("flags.ActiveAuras.applied").is_true() || name(effect).contains("(In Aura)")
}

/// Also the names of the effects that are left out because they wear off.
pub fn in_force(actor: &Value) -> (Vec<EffectChange<'_>>, Vec<String>) {
    let (own, items) = (actor["effects"].each(), actor["items"].each());
    let (mut by_id, mut by_effect) = (HashMap::new(), HashMap::new());
    for item in items.clone() {
        by_id.entry(item["_id"].text()).or_insert(item);
        transferred(item).for_each(|effect| _ = by_effect.entry(likeness(effect)).or_insert(item));
    }

    // Older versions copy an item's effect to the actor, and the copy is the one that is switched on or off.
    let (mut effects, mut copies, mut copied_from) = (Vec::new(), HashSet::new(), HashSet::new());
    for effect in own {
        let source = origins(effect).find_map(|id| by_id.get(id)).or_else(|| by_effect.get(&likeness(effect)));
        effects.extend(source.is_none_or(|item| in_use(item)).then_some(effect));
        copies.insert(likeness(effect));
        copied_from.extend(origins(effect).map(|id| (id, name(effect))));
    }
    for item in items.filter(|item| in_use(item) && item["type"] != "spell") {
        let copied = |effect: &Value| {
            copies.contains(&likeness(effect)) || copied_from.contains(&(item["_id"].text(), name(effect)))
        };
        effects.extend(transferred(item).filter(|effect| !copied(effect)));
    }
    effects.retain(|effect| !effect["disabled"].is_true());
    let passing = effects.extract_if(.., |effect| wears_off(effect)).map(|effect| short(name(effect)));
    let passing: Vec<_> = passing.unique().collect();
    // The rules add an aura to saves, and Rage to resistances and damage, when they hold.
    let is_added = |change: &EffectChange| {
        let adds = ["bonuses.", "rolls.", "traits.dr"].iter().any(|start| change.key.starts_with(start));
        actor["type"] == "character" && adds && is_played(change.effect)
    };
    let mut all: Vec<_> = effects.into_iter().flat_map(changes).filter(|change| !is_added(change)).collect();
    all.sort_by_key(|change| change.priority);
    (all, passing.into_iter().take(crate::limits::TERMS).collect())
}

/// The changes that enchantments have made to an item. One that the item hands out is not on it.
pub fn enchantments(item: &Value) -> impl Iterator<Item = EffectChange<'_>> {
    let offered = |effect: &Value| {
        let mut offers = system(item)["activities"].each().flat_map(|activity| activity["effects"].each());
        offers.any(|offer| offer["_id"] == effect["_id"])
    };
    let applied = item["effects"].each().filter(|effect| effect["type"] == "enchantment");
    applied.filter(move |effect| !effect["disabled"].is_true() && !offered(effect)).flat_map(changes)
}
