//! What an item is, wherever its version of Foundry keeps that.

use serde_json::Value;

use crate::import::loose::Loose;
use crate::limits;

/// The game's data of an actor or an item.
pub fn system(json: &Value) -> &Value {
    if json["system"].is_object() { &json["system"] } else { &json["data"] }
}

/// What sort of armor, weapon or feature an item is.
pub fn sort(item: &Value) -> &str {
    let places = ["type.value", "armor.type", "weaponType"];
    places.iter().map(|path| system(item).at(path).text()).find(|sort| !sort.is_empty()).unwrap_or_default()
}

/// Properties are a list, or in old versions a map of switches.
pub fn has_property(item: &Value, property: &str) -> bool {
    let properties = &system(item)["properties"];
    properties[property].is_true() || properties.each().any(|each| each == property)
}

pub fn is_magic(item: &Value) -> bool {
    let rare = !["", "common", "none"].contains(&system(item)["rarity"].text().to_lowercase().as_str());
    // Only weapons had the property before it became a list.
    has_property(item, "mgc") || (rare && !system(item)["properties"].is_array())
}

pub fn advancements<'a>(item: &'a Value, kind: &'a str) -> impl Iterator<Item = &'a Value> {
    system(item)["advancement"].each().filter(move |step| step["type"] == kind)
}

pub fn levels(class: &Value) -> i64 {
    system(class)["levels"].whole().unwrap_or(1).clamp(0, 10 * i64::from(limits::SCORE))
}
