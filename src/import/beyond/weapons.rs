//! Weapon attacks.

use serde_json::Value;

use super::modifiers::{Character, granted};
use crate::creature::{Ability, Action, Hands, Reach};
use crate::dice::Damage;
use crate::import::character::{WEAPON_PROPERTIES, weapon_properties};
use crate::import::loose::{Loose, narrow};
use crate::import::{Figure, Found};
use crate::limits;
use crate::word::slug;

pub fn read(character: &Character, found: &mut Found) {
    let carried = character.json["inventory"].each().filter(|item| item.at("definition.filterType") == "Weapon");
    let any_equipped = carried.clone().any(|item| item["equipped"].is_true());
    let extra = character.all("set", "extra-attacks").filter_map(|set| set.value()).max();
    let times = extra.and_then(|extra| u8::try_from(extra + 1).ok()).filter(|&times| times > 1);
    for item in carried.filter(|item| item["equipped"].is_true() || !any_equipped).take(limits::ENTRIES) {
        if let Some(action) = attack(character, item, found) {
            found.sheet.add_action(Action { times, ..action });
        }
    }
    if character.has_feature("Martial Arts") {
        let ability = best(character, &[Ability::Str, Ability::Dex]);
        let modifier = character.modifier(ability);
        let to_hit = Some(narrow(modifier + character.proficiency()));
        let die = martial_arts_die(character).unwrap_or(4);
        if let Ok(damage) = format!("1d{die}{modifier:+} bludgeoning").parse() {
            found.sheet.add_action(Action {
                name: "Unarmed Strike".into(),
                to_hit,
                damage,
                times,
                ability: Some(ability),
                properties: weapon_properties("Unarmed Strike", false, std::iter::empty()),
                ..Action::default()
            });
        }
    }
}

/// Of two that are as good, the first.
fn best(character: &Character, abilities: &[Ability]) -> Ability {
    abilities.iter().copied().min_by_key(|&ability| -character.modifier(ability)).unwrap_or(Ability::Str)
}

fn martial_arts_die(character: &Character) -> Option<i64> {
    let mut features = character.json["classes"].each().flat_map(|class| class["classFeatures"].each());
    features.find(|feature| feature.at("definition.name") == "Martial Arts")?.at("levelScale.dice.diceValue").whole()
}

fn attack(character: &Character, item: &Value, found: &mut Found) -> Option<Action> {
    let weapon = &item["definition"];
    let typed = |kind| character.custom_of(kind, item);
    let name = typed(8).map(Loose::text).filter(|name| !name.is_empty()).unwrap_or(weapon["name"].text());
    // Ammunition and nets are weapons with no damage.
    let dice = weapon.at("damage.diceString").as_str().map(String::from);
    let dice = dice.or_else(|| weapon["fixedDamage"].whole().map(|fixed| fixed.to_string()));
    if dice.is_none() && !name.is_empty() && weapon["attackType"].whole().is_some() {
        found.note(Figure::Actions, format!("{name} has no damage in the file, and is left out."));
    }
    let mut dice = dice.filter(|_| !name.is_empty())?;
    let own_die = dice.strip_prefix("1d").and_then(|sides| sides.parse::<i64>().ok());
    let monks_die = martial_arts_die(character).filter(|_| weapon["isMonkWeapon"].is_true());
    if let Some((_, die)) = own_die.zip(monks_die).filter(|(own, monks)| monks > own) {
        dice = format!("1d{die}");
    }
    let has = |property: &str| weapon["properties"].each().any(|each| each["name"] == property);
    let ranged = weapon["attackType"].whole() == Some(2);

    let mut abilities = vec![if ranged { Ability::Dex } else { Ability::Str }];
    if has("Finesse") || (weapon["isMonkWeapon"].is_true() && character.has_feature("Martial Arts")) {
        abilities.extend([Ability::Str, Ability::Dex]);
    }
    // A hex weapon.
    if typed(29).is_some_and(Loose::is_true) {
        abilities.push(Ability::Cha);
    }
    let magic = granted(item).filter(|bonus| bonus.json["type"] == "bonus" && bonus.name() == "magic");
    let ability = best(character, &abilities);
    let both = character.modifier(ability) + magic.filter_map(|bonus| bonus.value()).sum::<i64>();

    let category = if weapon["categoryId"].whole() == Some(1) { "simple-weapons" } else { "martial-weapons" };
    let own = slug(&weapon["type"].text().replace(',', ""));
    let proficient = character.has("proficiency", category) || character.has("proficiency", &own);
    let way = if ranged { "ranged" } else { "melee" };
    let mut to_hit = both + typed(12).and_then(Loose::whole).unwrap_or(0);
    to_hit += if proficient { character.proficiency() } else { 0 };
    for name in [format!("{way}-weapon-attacks"), format!("{way}-attacks"), "weapon-attacks".into()] {
        to_hit += character.sum(&name, Figure::Actions, found);
    }

    let mut flat = both + typed(10).and_then(Loose::whole).unwrap_or(0);
    if !ranged && !has("Two-Handed") {
        // The Dueling style.
        flat += character.all("damage", "one-handed-melee-attacks").filter_map(|style| style.value()).sum::<i64>();
    }
    let mut damage = format!("{dice}{flat:+} {}", weapon["damageType"].text());
    for extra in granted(item).filter(|extra| extra.json["type"] == "damage") {
        let dice = ["dice.diceString", "die.diceString"].iter().find_map(|path| extra.json.at(path).as_str());
        let Some(amount) = dice.map(String::from).or_else(|| extra.value().map(|value| value.to_string())) else {
            continue;
        };
        match extra.restriction() {
            "" => damage += &format!(" + {amount} {}", extra.name()),
            when => found.note(Figure::Actions, format!("{name} leaves out {amount} {} ({when}).", extra.name())),
        }
    }
    let damage = damage.parse::<Damage>().unwrap_or_else(|_| {
        found.note(Figure::Actions, format!("The damage of {name} could not be worked out: {damage}."));
        Damage::default()
    });

    let mut action = Action { name: name.into(), damage, ..Action::default() };
    action.to_hit = Some(narrow(typed(13).and_then(Loose::whole).unwrap_or(to_hit)));
    action.reach = Reach::of(ranged, has("Thrown"));
    action.ability = Some(ability);
    action.properties = weapon_properties(name, ranged, WEAPON_PROPERTIES.into_iter().filter(|it| has(it)));
    let mastered = |property: &&str| {
        let wanted = slug(&format!("{property} {own}"));
        character.of_kind("weapon-mastery").any(|it| it.name() == wanted)
    };
    action.mastery = weapon["properties"].each().map(|it| it["name"].text()).find(mastered).map(crate::word::Id::new);
    action.hands = has("Two-Handed").then_some(Hands::Both);
    action.weapon.magical = weapon["magic"].is_true();
    action.weapon.silvered = typed(20).is_some_and(Loose::is_true);
    action.weapon.adamantine = typed(21).is_some_and(Loose::is_true) || name.contains("Adamantine");
    Some(action)
}
