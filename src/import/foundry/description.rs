//! An item's description as plain paragraphs, with its links and roll buttons put into words.

use itertools::Itertools;
use regex::Captures;
use serde_json::Value;

use super::activity;
use super::actor::Actor;
use super::item::system;
use crate::creature::{Action, Reach};
use crate::dice::Damage;
use crate::import::Figure;
use crate::import::loose::Loose;
use crate::import::prose::pattern;
use crate::word::capital;

fn attack_roll(action: &Action) -> Option<String> {
    let reach = match action.reach {
        Reach::Melee => "Melee",
        Reach::Ranged => "Ranged",
        Reach::Either => "Melee or Ranged",
    };
    Some(format!("{reach} Attack Roll: {:+}", action.to_hit?))
}

/// `2d6 piercing damage plus 1d6 fire`, as a stat block has it before its last `damage`.
fn spoken(damage: &Damage) -> Option<String> {
    let parts = damage.parts.iter().map(|part| Damage { parts: [part.clone()].into_iter().collect() });
    Some(parts.map(|part| part.to_string()).join(" damage plus ")).filter(|words| !words.is_empty())
}

/// The figures in words, for an action whose description lacks them.
pub fn summary(action: &Action) -> String {
    match (attack_roll(action), &action.save) {
        (Some(roll), _) => match spoken(&action.damage) {
            Some(damage) => format!("{roll}. Hit: {damage} damage."),
            None => format!("{roll}."),
        },
        (None, Some(save)) => format!("{} Saving Throw: DC {}.", save.ability.name(), save.dc),
        (None, None) => String::new(),
    }
}

/// `action` holds the item's figures.
pub fn wording(actor: &mut Actor, item: &Value, action: &Action) -> String {
    let text = crate::import::html::paragraphs(system(item).at("description.value").text());
    let buttons = pattern!(r"\[\[/?(\w*)([^\n]{0,200}?)\]\]\]?(?:\{([^{}]*)\})?");
    let text = buttons.replacen(&text, crate::limits::ENTRIES, |found: &Captures| {
        let label = found.get(3).map(|label| label.as_str().to_owned());
        let made = button(&found[1], found[2].trim(), actor, item, action);
        let chosen = if matches!(&found[1], "lookup" | "item") { made.or(label) } else { label.or(made) };
        if chosen.is_none() && (matches!(&found[1], "attack" | "damage" | "save") || found[2].contains(".dc")) {
            let text = format!("{} has a roll in its wording that could not be worked out.", action.name);
            actor.found.note(Figure::Actions, text);
        }
        chosen.unwrap_or_else(|| "…".into())
    });
    let links = pattern!(r"[@&]\w+\[([^\[\] ]*)[^\[\]]*\](?:\{([^{}]*)\})?");
    let text = links.replace_all(&text, |found: &Captures| match found.get(2) {
        Some(label) => label.as_str().into(),
        None => capital(found[1].rsplit(['=', '.']).next().unwrap_or_default()),
    });
    // A last line that is only there to be read to the players.
    pattern!(r"\nThe [^.\n]* attacks with (?:its|their) [^.\n]*\.\s*$").replace(&text, "").into_owned()
}

fn button(kind: &str, settings: &str, actor: &mut Actor, item: &Value, action: &Action) -> Option<String> {
    let bare = pattern!(r"\b(?:average|extended|long|lowercase|capitalize|temp|format|activity)\b(?:=\S+)?|\w+=")
        .replace_all(settings, "");
    let id = settings.split_once("activity=").and_then(|(_, id)| id.split(' ').next());
    let named = id.and_then(|id| system(item)["activities"].get(id));
    let of_kind = |kind| named.or(activity::activity(item, kind));
    let (extended, name) = (settings.contains("extended"), item["name"].text());
    Some(match (kind, bare.trim()) {
        ("lookup", path) => lookup(path.split(' ').next()?, named, actor, item, action)?,
        ("item", id) if id.starts_with('.') => {
            let other = actor.json["items"].each().find(|other| other["_id"] == id[1..])?;
            other["name"].text().chars().take(crate::limits::NAME).collect()
        }
        ("attack", _) if extended => attack_roll(action)?,
        ("attack", "") => format!("{:+}", action.to_hit?),
        ("damage", "twoHanded") => return None,
        ("damage", "") => {
            let saved = action.save.as_ref().map(|save| &save.damage).filter(|it| !it.is_empty() && !extended);
            let usual = saved.or(Some(&action.damage).filter(|it| !it.is_empty()));
            let damage = match (named.filter(|it| it["type"] != "attack"), usual) {
                (None, Some(damage)) => spoken(damage)?,
                _ => spoken(&activity::own_damage(actor, name, of_kind("damage")?))?,
            };
            if extended { format!("Hit: {damage} damage") } else { damage }
        }
        ("heal" | "healing", "") => {
            let temporary = if settings.contains("temp") { "temporary " } else { "" };
            format!("{} {temporary}hit points", activity::healing(actor, of_kind("heal")?)?)
        }
        ("check", "") => format!("DC {}", activity::dc(actor, name, &of_kind("check")?["check"])?),
        ("save", rest) => match named.and_then(|it| activity::save(actor, item, it, false)).or(action.save.clone()) {
            Some(save) => format!("DC {} {}", save.dc, save.ability.name()),
            None if rest.is_empty() => return None,
            None => rest.into(),
        },
        (_, rest) => rest.into(),
    })
}

fn lookup(path: &str, named: Option<&Value>, actor: &mut Actor, item: &Value, action: &Action) -> Option<String> {
    let is_derived = path.ends_with(".dc") || path.ends_with(".passive");
    let derived = is_derived.then(|| actor.worked_out(path)?.constant()).flatten();
    let path = path.trim_start_matches('@');
    Some(match (path.split_once('.'), named, derived) {
        (None, ..) if path == "name" => actor.json["name"].text().to_lowercase(),
        (Some((test @ ("save" | "check"), _)), Some(named), _) if path.contains(".dc") => {
            activity::dc(actor, item["name"].text(), &named[test])?.to_string()
        }
        (Some(("healing", "formula")), Some(named), _) => activity::healing(actor, named)?.to_string(),
        (.., Some(number)) => number.to_string(),
        _ if path.contains("dc") => action.save.as_ref()?.dc.to_string(),
        _ => {
            let holders = named.into_iter().chain([system(item), actor.data]);
            let mut values = holders.map(|holder| crate::import::monster::text(holder.at(path)));
            values.find(|value| (1..=crate::limits::CELL).contains(&value.len()))?
        }
    })
}
