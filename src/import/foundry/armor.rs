//! Armor, shield and AC.

use serde_json::{Value, json};

use super::actor::Actor;
use super::item::{is_magic, sort, system};
use crate::creature::{Ability, Armor, Side};
use crate::import::Figure;
use crate::import::loose::{Loose, narrow};

pub fn read(actor: &mut Actor) {
    let equipped = actor.items("equipment").filter(|item| system(item)["equipped"].is_true());
    let suit = equipped.clone().find(|item| matches!(sort(item), "light" | "medium" | "heavy" | "natural"));
    let shield = equipped.clone().find(|item| sort(item) == "shield");
    let sheet = &mut actor.found.sheet;
    sheet.armor = suit.and_then(|suit| sort(suit).parse().ok()).unwrap_or_default();
    sheet.magic_armor = sheet.armor != Armor::None && suit.is_some_and(is_magic);
    sheet.shield = shield.map(|_| Side::Left);

    let mut worth = |item| {
        system(item).at("armor.value").whole().map(|ac| ac + actor.magic_bonus(item, "armor.magicalBonus", Figure::Ac))
    };
    let (armor, shield) = (suit.and_then(&mut worth).unwrap_or(10), shield.and_then(&mut worth).unwrap_or(0));
    let cap = suit.and_then(|suit| system(suit).at("armor.dex").whole());
    let heavy = actor.found.sheet.armor == Armor::Heavy;
    let dex = if heavy { 0 } else { actor.modifier(Ability::Dex).min(cap.unwrap_or(i64::MAX)) };
    actor.name("attributes.ac.armor", armor);
    actor.name("attributes.ac.base", armor);
    actor.name("attributes.ac.dex", dex);
    actor.name("attributes.ac.shield", shield);

    let stored = actor.data.at("attributes.ac");
    let has_several = stored["calcs"].is_array() || !stored["override"].is_null();
    if let Some(fixed) = actor.number("attributes.ac.override", Figure::Ac) {
        actor.found.sheet.ac = Some(narrow(fixed as i64));
        return;
    }
    let best = has_several.then(|| best(actor));
    let unarmored = |base: i64, other: Option<Ability>| {
        Some((base + actor.modifier(Ability::Dex) + other.map_or(0, |ability| actor.modifier(ability))) as f64)
    };
    let calc = actor.word("attributes.ac.calc");
    let base = match calc.as_str() {
        _ if has_several => best.flatten(),
        "default" => Some((armor + dex) as f64),
        "mage" | "draconic" => unarmored(13, None),
        "unarmoredMonk" => unarmored(10, Some(Ability::Wis)),
        "unarmoredBarb" => unarmored(10, Some(Ability::Con)),
        "unarmoredBard" => unarmored(10, Some(Ability::Cha)),
        "natural" => actor.number("attributes.ac.flat", Figure::Ac),
        "custom" => actor.value(&actor.word("attributes.ac.formula").into(), "the sheet", Figure::Ac),
        // Flat, as the oldest versions all are: nothing adds to it.
        _ => {
            let flat = actor.number("attributes.ac.flat", Figure::Ac);
            let old = actor.data.at("attributes.ac.value").number().filter(|_| calc != "flat");
            if let Some(ac) = actor.changed("attributes.ac.value", old.or(flat), Figure::Ac) {
                actor.found.sheet.ac = Some(narrow(ac as i64));
                return;
            }
            None
        }
    };
    if base.is_none() {
        actor.found.note(Figure::Ac, "It is worked out from armor and Dexterity alone.");
    }
    let total = base.map_or(armor + dex, |base| base as i64) + shield + actor.bonus("attributes.ac.bonus", Figure::Ac);
    let total = total.max(actor.bonus("attributes.ac.min", Figure::Ac));
    let total = actor.changed("attributes.ac.value", Some(total as f64), Figure::Ac);
    actor.found.sheet.ac = total.map(|ac| narrow(ac as i64));
}

/// From version 6 on there are several ways to work it out, and the highest that fits what is worn counts.
fn best(actor: &mut Actor) -> Option<f64> {
    let unarmored = |more: &str, shielded: Option<bool>| json!({ "formula": format!("@abilities.dex.mod + {more}"), "armored": false, "shielded": shielded });
    let calcs = actor.list("attributes.ac.calcs").into_iter().chain([actor.word("attributes.ac.calc")]);
    let usual = calcs.filter_map(|calc| {
        Some(match calc.as_str() {
            "armored" | "default" => json!({ "formula": "@attributes.ac.armor + @attributes.ac.dex" }),
            "natural" => json!({ "formula": actor.data.at("attributes.ac.flat") }),
            "unarmored" => unarmored("10", None),
            "mage" | "draconic" => unarmored("13", None),
            "unarmoredBarb" => unarmored("10 + @abilities.con.mod", None),
            "unarmoredMonk" => unarmored("10 + @abilities.wis.mod", Some(false)),
            "unarmoredBard" => unarmored("10 + @abilities.cha.mod", Some(false)),
            _ => return None,
        })
    });
    let added = actor.changes("attributes.ac.formulas").into_iter().map(|change| {
        serde_json::from_str(&change.value).ok().filter(Value::is_object).unwrap_or(json!({ "formula": change.value }))
    });
    let own = actor.data.at("attributes.ac.formulas").each().cloned();
    let ways: Vec<Value> = usual.chain(own).chain(added).take(crate::limits::ENTRIES).collect();
    let worn = [("armored", actor.found.sheet.armor != Armor::None), ("shielded", actor.found.sheet.shield.is_some())];
    let fitting =
        ways.iter().filter(|way| worn.iter().all(|&(key, is)| way[key].as_bool().is_none_or(|needs| needs == is)));
    fitting.filter_map(|way| actor.value(&way["formula"], "the sheet", Figure::Ac)).reduce(f64::max)
}
