//! 5etools' tagged prose and nested entries, as the wording that its pages show.

use itertools::Itertools;
use serde_json::Value;

use crate::creature::Ability;
use crate::import::monster::{items, text};
use crate::import::prose::pattern;

/// Tags inside tags go this deep at most.
const NESTING: usize = 5;

pub fn plain(tagged: &str) -> String {
    let mut text = tagged.to_owned();
    for _ in 0..NESTING {
        if !text.contains("{@") {
            break;
        }
        text = pattern!(r"\{@([\w\d]+) ?([^{}]*)\}")
            .replace_all(&text, |tag: &regex::Captures| shown(&tag[1], &tag[2]))
            .into_owned();
    }
    text
}

fn shown(tag: &str, arguments: &str) -> String {
    let parts = arguments.split('|').map(str::trim).collect_vec();
    let first = parts[0];
    match tag {
        "atk" | "atkr" => {
            let said = |letters: &[(char, &'static str)]| {
                letters.iter().filter(|(letter, _)| first.contains(*letter)).map(|&(_, word)| word).join(" or ")
            };
            let roll = if tag == "atkr" { " Roll" } else { "" };
            format!(
                "{} {} Attack{roll}:",
                said(&[('m', "Melee"), ('r', "Ranged")]),
                said(&[('w', "Weapon"), ('s', "Spell")])
            )
        }
        "hit" if first.starts_with(char::is_numeric) => format!("+{first}"),
        "h" => "Hit: ".into(),
        "m" => "Miss: ".into(),
        "hom" => "Hit or Miss: ".into(),
        "dc" => format!("DC {first}"),
        "recharge" if first.is_empty() || first == "6" => "(Recharge 6)".into(),
        "recharge" => format!("(Recharge {first}-6)"),
        "actSave" => format!("{} Saving Throw:", first.parse::<Ability>().map_or(first, |ability| ability.name())),
        "actSaveFail" if first == "2" => "Second Failure:".into(),
        "actSaveFail" => "Failure:".into(),
        "actSaveFailBy" => format!("Failure by {first} or More:"),
        "actSaveSuccess" => "Success:".into(),
        "actSaveSuccessOrFail" => "Failure or Success:".into(),
        "actTrigger" => "Trigger:".into(),
        "actResponse" => "Response:".into(),
        "hitYourSpellAttack" => "your spell attack modifier".into(),
        "dcYourSpellSave" => "your spell save DC".into(),
        "chance" => format!("{first} percent"),
        "damage" | "dice" | "hit" | "filter" | "book" | "adventure" | "quickref" | "link" => first.into(),
        // A reference is its name, its source, and the words to show.
        _ => parts.get(2).filter(|shown| !shown.is_empty()).unwrap_or(&first).to_string(),
    }
}

/// A line for each paragraph or list item. The JSON parser has bounded the depth.
pub fn paragraphs(entries: &Value) -> String {
    let paragraph = |entry: &Value| {
        let Some(inner) = ["entries", "entry", "items"].iter().find_map(|key| entry.get(key)) else {
            return plain(&text(entry));
        };
        match plain(&text(&entry["name"])).trim_end_matches(['.', ':']) {
            "" => paragraphs(inner),
            name => format!("{name}. {}", paragraphs(inner)),
        }
    };
    items(entries).iter().map(paragraph).join("\n")
}

/// The lists of a `spellcasting` entry, under the headings of a printed block.
pub fn spellcasting(entry: &Value) -> String {
    let list = |heading: String, spells: &Value| {
        let spells = items(spells).iter().map(|spell| plain(&text(spell.get("entry").unwrap_or(spell)))).join(", ");
        if spells.is_empty() { spells } else { format!("{heading}: {spells}") }
    };
    let keyed = |key: &str| entry[key].as_object().into_iter().flatten();
    let mut lines = vec![
        paragraphs(&entry["headerEntries"]),
        list("Constant".into(), &entry["constant"]),
        list("At will".into(), &entry["will"]),
    ];
    for (key, period) in [("daily", "day"), ("rest", "rest"), ("restLong", "long rest"), ("weekly", "week")] {
        for (uses, spells) in keyed(key) {
            let each = if uses.ends_with('e') { " each" } else { "" };
            lines.push(list(format!("{}/{period}{each}", uses.trim_end_matches('e')), spells));
        }
    }
    for (level, group) in keyed("spells") {
        let slots = group["slots"].as_i64().map(|slots| format!(" ({})", crate::word::counted(slots, "slot")));
        let heading = if level == "0" {
            "Cantrips (at will)".into()
        } else {
            format!("Level {level}{}", slots.unwrap_or_default())
        };
        lines.push(list(heading, &group["spells"]));
    }
    lines.push(paragraphs(&entry["footerEntries"]));
    lines.iter().filter(|line| !line.is_empty()).join("\n")
}
