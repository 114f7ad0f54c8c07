//! Resistances, immunities and vulnerabilities, however they are worded.

use super::outcome::{CONDITIONS, condition, damage_type};
use super::{pattern, tidy, wording};
use crate::import::{Figure, Found};
use crate::word::Id;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Defence {
    Resist,
    /// To damage, to conditions, or to both on one line.
    Immune,
    Vulnerable,
}

/// Adds one line's defences to the sheet. One that holds only at times is left out, with a note.
pub fn defences(found: &mut Found, defence: Defence, text: &str) {
    for group in tidy(text).split(';').map(str::trim).take(crate::limits::ENTRIES) {
        let words = pattern!(r"\bnon[- ]?magic(?:al)?|(?:aren't|isn't|not) magic(?:al)?|\bmundane")
            .replace_all(&wording(group), "nonmagical")
            .into_owned();
        let words = words.replace("cold iron", "iron").replace("cold-iron", "iron");
        let nonmagical = words.contains("nonmagical");
        let mut kinds: Vec<Id> = words.split(|letter: char| !letter.is_alphabetic()).filter_map(damage_type).collect();
        let physical = ["bludgeoning", "piercing", "slashing"].map(Id::new);
        if nonmagical && !kinds.iter().any(|kind| physical.contains(kind)) {
            kinds.extend(physical);
        }
        let proviso = pattern!(r"\b(?:while|when|if|unless|except|only|wielded|stoneskin|in|from|against|with)\b")
            .find_iter(&words);
        let proviso =
            proviso.into_iter().any(|word| !nonmagical || matches!(word.as_str(), "while" | "when" | "stoneskin"));
        let conditions = pattern!(r"\b(?:", CONDITIONS, r"|exhausted)\b").find_iter(&words);
        let conditions: Vec<Id> =
            conditions.map(|word| condition(&word.as_str().replace("exhausted", "exhaustion"))).collect();
        let sheet = &mut found.sheet.defences;
        if defence == Defence::Immune && !conditions.is_empty() {
            conditions.into_iter().for_each(|id| add(&mut sheet.conditions, id));
        } else if kinds.is_empty() || proviso {
            if words.contains(char::is_alphabetic) && words != "none" {
                let line = ["resistance", "immunity", "vulnerability"][defence as usize];
                found.note(Figure::Defences, format!("This {line} is left for you to apply: {group}."));
            }
            // "Fire, and slashing while in darkness" still resists fire.
            kinds.retain(|kind| {
                !physical.contains(kind)
                    && words.contains(&format!("{kind},"))
                    && physical.iter().any(|other| words.contains(other.as_str()))
            });
        }
        let sheet = &mut found.sheet.defences;
        for kind in kinds {
            let list = match (defence, nonmagical && physical.contains(&kind)) {
                (Defence::Resist, false) => &mut sheet.resist,
                (Defence::Resist, true) => &mut sheet.resist_nonmagical,
                (Defence::Immune, false) => &mut sheet.immune,
                (Defence::Immune, true) => &mut sheet.immune_nonmagical,
                (Defence::Vulnerable, _) => &mut sheet.vulnerable,
            };
            add(list, kind);
        }
        sheet.unless_silvered |= nonmagical && words.contains("silver");
        sheet.unless_adamantine |= nonmagical && words.contains("adamantine");
    }
}

fn add(list: &mut Vec<Id>, id: Id) {
    if !list.contains(&id) {
        list.push(id);
    }
}
