//! The JSON of the 5e-bits SRD database and its API: one monster, or a list.
//!
//! Its own fields for attacks and saves have gaps, so actions are read from their wording.

use serde_json::Value;
use strum::VariantArray;

use super::monster::{self, figure, items, text};
use super::prose::{self, Defence, Entry};
use super::{Figure, Found, Reading};
use crate::creature::{Ability, Timing};
use crate::refusal::{Refusal, refuse};

pub fn recognises(json: &Value) -> bool {
    rows(json).iter().take(10).any(|row| ["hit_points", "armor_class"].iter().all(|key| row.get(key).is_some()))
}

pub fn read(json: &Value, reading: &mut Reading) {
    let rows = rows(json);
    reading.expect(rows.len());
    for row in rows.iter().take(crate::limits::MONSTERS + 1) {
        reading.add(&text(&row["name"]), monster(row));
    }
}

fn rows(json: &Value) -> &[Value] {
    items(json.get("results").or(json.get("monsters")).unwrap_or(json))
}

fn monster(row: &Value) -> Result<Found, Refusal> {
    if !row.is_object() {
        refuse!("This entry is not a monster.");
    }
    let mut found = monster::start(&text(&row["name"]), prose::challenge(&text(&row["challenge_rating"])));
    let score = |ability: Ability| figure(&row[ability.name().to_lowercase()]);
    monster::scores(&mut found, std::array::from_fn(|place| score(Ability::VARIANTS[place])));
    monster::size(&mut found, prose::size(&text(&row["size"])));
    monster::hit_points(&mut found, &format!("{} ({})", text(&row["hit_points"]), text(&row["hit_dice"])));
    monster::speed(&mut found, prose::speeds(&monster::speed_line(&row["speed"])));
    found.sheet.kind = prose::kind(&text(&row["type"]));
    found.sheet.initiative = figure(&row["initiative"]);
    armor_class(row, &mut found);
    proficiencies(row, &mut found);
    for (key, defence) in [
        ("damage_resistances", Defence::Resist),
        ("damage_immunities", Defence::Immune),
        ("condition_immunities", Defence::Immune),
        ("damage_vulnerabilities", Defence::Vulnerable),
    ] {
        items(&row[key]).iter().for_each(|item| prose::defences(&mut found, defence, &named(item)));
    }
    let sections = [
        ("special_abilities", None),
        ("actions", Some(Timing::Action)),
        ("bonus_actions", Some(Timing::Bonus)),
        ("reactions", Some(Timing::Reaction)),
        ("legendary_actions", Some(Timing::Legendary)),
    ];
    let entries =
        sections.iter().flat_map(|&(key, timing)| items(&row[key]).iter().map(move |item| entry(item, timing)));
    prose::fill(&mut found, entries.chain([Entry::new(None, "", text(&row["legendary_desc"]))]));
    Ok(found)
}

/// A word, or a reference that has a name.
fn named(item: &Value) -> String {
    text(item.get("name").unwrap_or(item))
}

/// The first entry is the usual AC, but a shield can come in an entry of its own.
fn armor_class(row: &Value, found: &mut Found) {
    let entries = items(&row["armor_class"]);
    let worn = |entry: &&Value| entry.get("armor").is_some();
    let usual = entries.iter().rfind(worn).or(entries.first()).unwrap_or(&Value::Null);
    monster::armor_class(found, figure(usual.get("value").unwrap_or(usual)));
    for piece in items(&usual["armor"]).iter().chain([&usual["desc"], &row["armor_desc"], &row["gear"]]) {
        prose::armor(&mut found.sheet, &named(piece));
    }
    for entry in entries {
        if let (Some(ac), Some(spell)) = (figure(&entry["value"]), entry.get("spell")) {
            found.note(Figure::Ac, format!("Its AC is {ac} with {}.", named(spell)));
        }
    }
}

fn proficiencies(row: &Value, found: &mut Found) {
    let sheet = &mut found.sheet;
    for item in items(&row["proficiencies"]) {
        let line = format!("{} {}", named(item.get("proficiency").unwrap_or(item)), text(&item["value"]));
        match line.split_once(':') {
            Some(("Saving Throw", save)) => sheet.saves.extend(prose::saves(save)),
            _ => sheet.skills.extend(prose::skills(&line)),
        }
    }
    // Older releases, and Open5e, give each its own field.
    for &ability in Ability::VARIANTS {
        sheet.saves.extend(figure(&row[format!("{}_save", ability.name().to_lowercase())]).map(|save| (ability, save)));
    }
    sheet.skills.extend(prose::skills(&monster::pairs(&row["skills"])));
}

fn entry(item: &Value, timing: Option<Timing>) -> Entry {
    // A mephit's one spell carries the limit that the book gives its trait.
    let lone_spell = Some(items(&item["spellcasting"]["spells"])).filter(|spells| spells.len() == 1);
    let usage = item.get("usage").or_else(|| lone_spell?[0].get("usage")).unwrap_or(&Value::Null);
    let limit = match usage["type"].as_str() {
        Some("recharge on roll") => format!(" (Recharge {})", text(&usage["min_value"])),
        Some("per day") => format!(" ({}/Day)", text(&usage["times"])),
        Some("recharge after rest") => " (Recharges after a Rest)".into(),
        _ => String::new(),
    };
    Entry::new(timing, text(&item["name"]) + &limit, text(&item["desc"]))
}
