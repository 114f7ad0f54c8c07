//! An item's description as plain paragraphs, with its links and roll buttons put into words.

use regex::Captures;
use serde_json::Value;

use super::item::system;
use crate::creature::{Action, Reach};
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

/// The figures in words, for an action whose description lacks them.
pub fn summary(action: &Action) -> String {
    match (attack_roll(action), &action.save) {
        (Some(roll), _) if action.damage.is_empty() => format!("{roll}."),
        (Some(roll), _) => format!("{roll}. Hit: {} damage.", action.damage),
        (None, Some(save)) => format!("{} Saving Throw: DC {}.", save.ability.name(), save.dc),
        (None, None) => String::new(),
    }
}

/// `action` holds the item's figures.
pub fn wording(actor: &Value, item: &Value, action: &Action) -> String {
    let text = crate::import::html::paragraphs(system(item).at("description.value").text());
    let buttons = pattern!(r"\[\[/?(\w*)([^\n]{0,200}?)\]\]\]?(?:\{([^{}]*)\})?");
    let text = buttons.replacen(&text, crate::limits::ENTRIES, |found: &Captures| {
        let label = found.get(3).map(|label| label.as_str().to_owned());
        let made = button(&found[1], found[2].trim(), actor, item, action);
        let chosen = if matches!(&found[1], "lookup" | "item") { made.or(label) } else { label.or(made) };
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

fn button(kind: &str, settings: &str, actor: &Value, item: &Value, action: &Action) -> Option<String> {
    let bare =
        pattern!(r"\b(?:average|extended|long|lowercase|format|activity)\b(?:=\S+)?|\w+=").replace_all(settings, "");
    let (extended, save) = (settings.contains("extended"), action.save.as_ref());
    Some(match (kind, bare.trim()) {
        ("lookup", "@name") => actor["name"].text().to_lowercase(),
        ("lookup", path) if path.contains("dc") => save?.dc.to_string(),
        ("lookup", path) => {
            let path = path.split(' ').next()?.trim_start_matches('@');
            let named = settings.split_once("activity=").and_then(|(_, id)| id.split(' ').next()).unwrap_or_default();
            let holders = [&system(item)["activities"][named], system(item), system(actor)];
            let values = holders.map(|holder| crate::import::monster::text(holder.at(path)));
            values.into_iter().find(|value| (1..=crate::limits::CELL).contains(&value.len()))?
        }
        ("item", id) if id.starts_with('.') => actor["items"].each().find(|other| other["_id"] == id[1..])?["name"]
            .text()
            .chars()
            .take(crate::limits::NAME)
            .collect(),
        ("attack", _) if extended => attack_roll(action)?,
        ("attack", "") => format!("{:+}", action.to_hit?),
        ("damage", "") if extended => format!("Hit: {} damage", action.damage),
        ("damage", "") => {
            save.map(|save| &save.damage).filter(|damage| !damage.is_empty()).unwrap_or(&action.damage).to_string()
        }
        ("save", rest) => save.map_or(rest.into(), |save| format!("DC {} {}", save.dc, save.ability.name())),
        (_, rest) => rest.into(),
    })
}
