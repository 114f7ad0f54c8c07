//! Creatures of Open5e's API, version 2, each put as a 5etools monster. Version 1 is laid out as the 5e-bits SRD is.
//!
//! Its own fields for attacks often lack the bonus or have the wrong damage type, so actions are read from their wording.

use itertools::Itertools;
use serde_json::{Value, json};
use strum::VariantArray;

use super::loose::Loose;
use super::monster::{items, text};
use super::{Reading, tools};
use crate::creature::Ability;
use crate::limits;

fn creatures(json: &Value) -> &[Value] {
    items(json.get("results").or(json.get("creatures")).unwrap_or(json))
}

pub fn recognises(json: &Value) -> bool {
    creatures(json).iter().take(10).any(|it| it["ability_scores"].is_object() && it.get("hit_points").is_some())
}

pub fn read(json: &Value, reading: &mut Reading) {
    tools::read(&creatures(json).iter().take(limits::MONSTERS + 1).map(row).collect(), reading);
}

/// A word, a reference that has a name, or the address of one.
fn named(item: &Value) -> String {
    let name = text(item.get("name").unwrap_or(item));
    name.trim_end_matches('/').rsplit('/').next().unwrap_or_default().into()
}

fn row(creature: &Value) -> Value {
    let rating = ["challenge_rating", "challenge_rating_decimal"].iter().find_map(|&key| creature[key].number());
    let mut row = json!({
        "name": creature["name"],
        "size": named(&creature["size"]),
        "type": named(&creature["type"]),
        "cr": rating.map_or_else(|| text(&creature["challenge_rating_text"]), |rating| rating.to_string()),
        "ac": [{ "ac": creature["armor_class"], "from": creature["armor_detail"] }],
        "hp": { "average": creature["hit_points"], "formula": creature["hit_dice"] },
        "speed": creature["speed"],
        "save": creature["saving_throws"],
        "skill": creature["skill_bonuses"],
        // Some books have 0 for every creature.
        "initiative": creature["initiative_bonus"].whole().filter(|&bonus| bonus != 0),
        "trait": creature["traits"].each().map(entry).collect_vec(),
    });
    for &ability in Ability::VARIANTS {
        row[<&str>::from(ability)] = creature["ability_scores"][ability.name().to_lowercase()].clone();
    }
    let defences = creature.get("resistances_and_immunities").unwrap_or(creature);
    for (ours, theirs) in [
        ("resist", "damage_resistances"),
        ("immune", "damage_immunities"),
        ("vulnerable", "damage_vulnerabilities"),
        ("conditionImmune", "condition_immunities"),
    ] {
        // Only the line that is shown says "from nonmagical attacks".
        row[ours] = match defences[format!("{theirs}_display")].text() {
            "" => defences[theirs].each().map(named).join(", ").into(),
            line => line.into(),
        };
    }
    let actions = creature["actions"].each().sorted_by_key(|action| action["order_in_statblock"].whole()).collect_vec();
    let of = |kind: &'static str| {
        actions.iter().filter(move |it| it["action_type"].as_str().unwrap_or("ACTION").eq_ignore_ascii_case(kind))
    };
    for (ours, kind) in
        [("action", "ACTION"), ("bonus", "BONUS_ACTION"), ("reaction", "REACTION"), ("legendary", "LEGENDARY_ACTION")]
    {
        row[ours] = of(kind).map(|it| entry(it)).collect();
    }
    let lair = of("LAIR_ACTION")
        .map(|it| format!("{}. {}", it["name"].text(), it["desc"].text().replace('\n', " ")))
        .collect_vec();
    if let Some(traits) = row["trait"].as_array_mut().filter(|_| !lair.is_empty()) {
        traits.push(json!({ "name": "Lair Actions", "entries": lair }));
    }
    row
}

fn entry(item: &Value) -> Value {
    let usage = &item["usage_limits"];
    let (kind, times) =
        (usage.get("type").unwrap_or(&item["uses_type"]), usage.get("param").unwrap_or(&item["uses_param"]));
    let limit = match (kind.text(), times.whole()) {
        ("PER_DAY", Some(times)) => format!(" ({times}/Day)"),
        ("RECHARGE" | "RECHARGE_ON_ROLL", face) => format!(" (Recharge {})", face.unwrap_or(6)),
        ("RECHARGE_AFTER_REST", _) => " (Recharges after a Short or Long Rest)".into(),
        _ => String::new(),
    };
    let cost =
        item["legendary_action_cost"].whole().filter(|&cost| cost > 1).map(|cost| format!(" (Costs {cost} Actions)"));
    let form = Some(item["limited_to_form"].text()).filter(|form| !form.is_empty()).map(|form| format!(" ({form})"));
    let name = format!("{}{}{limit}{}", item["name"].text(), form.unwrap_or_default(), cost.unwrap_or_default());
    json!({ "name": name, "entries": item["desc"] })
}
