//! What the formats of monsters share: each figure goes on the sheet, or what is assumed without it is said.

use itertools::Itertools;
use serde_json::Value;
use strum::VariantArray;

use super::{Figure, Found, Need, prose};
use crate::creature::{Ability, Challenge, Rank, Sheet, Size, Speeds};
use crate::word::listed;

pub fn start(name: &str, challenge: Option<Challenge>) -> Found {
    let mut found =
        Found::new(Sheet { name: name.into(), rank: Rank::Cr(challenge.unwrap_or_default()), ..Sheet::default() });
    found.needs.extend(challenge.is_none().then_some(Need::Rank));
    found
}

pub fn scores(found: &mut Found, scores: [Option<i32>; 6]) {
    let mut missing = Vec::new();
    for (&ability, score) in Ability::VARIANTS.iter().zip(scores) {
        match score {
            Some(score) => found.sheet.abilities[ability] = score,
            None if ability == Ability::Con => found.needs.push(Need::Constitution),
            None => missing.push(ability.name()),
        }
    }
    if !missing.is_empty() {
        found.note(Figure::Abilities, format!("No score is given for {}, so 10 is assumed.", listed(missing, "or")));
    }
}

pub fn size(found: &mut Found, size: Option<Size>) {
    match size {
        Some(size) => found.sheet.size = size,
        None => found.note(Figure::Size, "No size is given, so Medium is assumed."),
    }
}

pub fn speed(found: &mut Found, speed: Option<Speeds>) {
    match speed {
        Some(speed) => found.sheet.speed = speed,
        None => found.note(Figure::Speed, "No speed is given, so 30 feet is assumed."),
    }
}

pub fn armor_class(found: &mut Found, ac: Option<i32>) {
    found.sheet.ac = ac;
    if ac.is_none() {
        found.note(Figure::Ac, "No AC is given as a number, so 10 + Dexterity is assumed.");
    }
}

/// From a line such as `45 (6d8 + 18)`.
pub fn hit_points(found: &mut Found, line: &str) {
    (found.sheet.max_hp, found.sheet.hit_dice) = prose::hit_points(line);
    if found.sheet.max_hp.is_none() {
        found.note(Figure::HitPoints, "No hit points are given as a number. Give them with hp= when you add it.");
    } else if prose::is_formula(line) {
        formula(found, Figure::HitPoints, line);
    }
}

/// Says that only the first number of a figure such as `11 + the spell's level` was taken.
pub fn formula(found: &mut Found, figure: Figure, line: &str) {
    let line: String = line.trim_end_matches([' ', '(', ')']).chars().take(crate::limits::NAME).collect();
    found.note(figure, format!("Only the first number of \"{line}\" is used."));
}

/// A list's items, or the one value that stands for a list of one.
pub fn items(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        Value::Null => &[],
        one => std::slice::from_ref(one),
    }
}

/// A string or a number as text; anything else is empty.
pub fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        _ => String::new(),
    }
}

pub fn figure(value: &Value) -> Option<i32> {
    prose::number(&text(value))
}

/// `{"dex": "+4", "con": 2}` as the line `dex +4, con 2`.
pub fn pairs(value: &Value) -> String {
    value.as_object().into_iter().flatten().map(|(key, value)| format!("{key} {}", text(value))).join(", ")
}

/// Speeds by mode, as the line of a stat block.
pub fn speed_line(speed: &Value) -> String {
    let Some(modes) = speed.as_object() else { return text(speed) };
    let mode = |(mode, feet): (&String, &Value)| match feet {
        Value::Bool(true) => Some(mode.to_lowercase()),
        _ if ["walk", "fly", "swim", "climb", "burrow"].contains(&mode.as_str()) => {
            let hover = if feet.to_string().contains("hover") { "(hover)" } else { "" };
            Some(format!("{mode} {} {hover}", figure(feet.get("number").unwrap_or(feet))?))
        }
        _ => None,
    };
    modes.iter().filter_map(mode).join("; ")
}
