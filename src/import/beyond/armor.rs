//! Armor, shield and AC.

use serde_json::Value;

use super::modifiers::{Character, ModifierSource, granted, holds};
use crate::creature::{Ability, Armor, Side};
use crate::import::loose::{Loose, narrow};
use crate::import::{Figure, Found};

const SHIELD: i64 = 4;

fn kind(item: &Value) -> Option<i64> {
    let named = ["Light Armor", "Medium Armor", "Heavy Armor", "Shield"];
    let named = || named.iter().position(|name| item.at("definition.type") == name).map(|place| place as i64 + 1);
    item.at("definition.armorTypeId").whole().or_else(named)
}

/// With its own magic.
fn piece(item: &Value) -> i64 {
    let magic = granted(item).filter(|bonus| bonus.json["type"] == "bonus" && bonus.name() == "armor-class");
    let magic = magic.filter(|bonus| bonus.restriction().is_empty()).filter_map(|bonus| bonus.value());
    item.at("definition.armorClass").whole().unwrap_or(0) + magic.sum::<i64>()
}

pub fn read(character: &Character, found: &mut Found) {
    let dex = character.modifier(Ability::Dex);
    let set = |name| character.all("set", name).filter_map(|set| set.value()).max();
    let equipped = character.json["inventory"].each().filter(|item| item["equipped"].is_true());

    // With several equipped, the best counts.
    let medium_cap = set("ac-max-dex-armored-modifier").unwrap_or(2).max(2);
    let suits = equipped.clone().filter_map(|item| match kind(item)? {
        1 => Some((piece(item) + dex, Armor::Light, item)),
        2 => Some((piece(item) + dex.min(medium_cap), Armor::Medium, item)),
        3 => Some((piece(item), Armor::Heavy, item)),
        _ => None,
    });
    let suit = suits.max_by_key(|(ac, ..)| *ac);
    let shield = equipped.clone().filter(|item| kind(item) == Some(SHIELD)).map(piece).max();
    if let Some((_, armor, item)) = suit {
        (found.sheet.armor, found.sheet.magic_armor) = (armor, item.at("definition.magic").is_true());
    }
    found.sheet.shield = shield.map(|_| Side::Left);

    let shell = set("minimum-base-armor");
    let no_dex = character.has("ignore", "unarmored-dex-ac-bonus");
    let unarmored_dex = dex.min(set("ac-max-dex-modifier").unwrap_or(dex));
    let mut base = suit.map_or(10 + dex, |(ac, ..)| ac).max(shell.unwrap_or(0));
    for defence in character.all("set", "unarmored-armor-class") {
        // A monk's, by Wisdom, is lost with a shield. A species' hide counts under worse armor.
        let monk = defence.json["statId"].whole() == Some(5);
        let natural = defence.source == ModifierSource::Race;
        if (suit.is_none() || natural) && !(monk && shield.is_some()) {
            base = base.max(10 + character.worth(&defence) + if no_dex && natural { 0 } else { unarmored_dex });
        }
    }

    let mut bonus = 0;
    let weapons = equipped.clone().filter(|item| kind(item).is_none() && item.at("definition.filterType") == "Weapon");
    let general = character.all("bonus", "armor-class").filter(|bonus| bonus.source != ModifierSource::Arms);
    let sometimes = character.all("bonus", "armor-class").filter(|bonus| bonus.source == ModifierSource::Arms);
    let of_weapons = weapons.clone().flat_map(granted).filter(|bonus| bonus.name() == "armor-class");
    let of_arms = of_weapons.filter(|bonus| bonus.restriction().is_empty());
    for modifier in general.chain(of_arms).chain(sometimes.filter(|bonus| !bonus.restriction().is_empty())) {
        if holds(&modifier, Figure::Ac, found) {
            bonus += character.worth(&modifier);
        }
    }
    let worn = if suit.is_some() { "armored-armor-class" } else { "unarmored-armor-class" };
    for modifier in character.applying("bonus", worn, Figure::Ac, found) {
        // Bracers of Defense ask for no shield too, which the file does not say.
        if suit.is_none() && shield.is_some() && modifier.source == ModifierSource::Other {
            found.note(
                Figure::Ac,
                format!("Left out an item's {:+} for no armor, since it holds a shield.", character.worth(&modifier)),
            );
        } else {
            bonus += character.worth(&modifier);
        }
    }
    if weapons.into_iter().any(|item| character.custom_of(18, item).is_some_and(Loose::is_true)) {
        bonus += character.sum("dual-wield-armor-class", Figure::Ac, found);
    }

    let typed = |kind| character.custom(kind, None).and_then(Loose::whole);
    let added = typed(2).unwrap_or(0) + typed(3).unwrap_or(0);
    let derived = typed(4).filter(|&ac| ac > 0).unwrap_or(base) + shield.unwrap_or(0) + bonus + added;
    found.sheet.ac = Some(narrow(typed(1).filter(|&ac| ac > 0).unwrap_or(derived)));
}
