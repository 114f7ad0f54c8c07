//! D&D Beyond characters. The file stores choices and no final figure, so each is worked out.

mod armor;
mod choices;
mod defences;
mod modifiers;
mod weapons;

use serde_json::Value;
use strum::VariantArray;

use self::modifiers::{Character, ModifierSource};
use super::character::{feats, include};
use super::loose::{Loose, narrow};
use super::{Figure, Found, monster};
use crate::creature::{Ability, HitDice, Size, Skill};
use crate::refusal::Refusal;
use crate::word::slug;

/// Whether this is a character, out of its envelope.
pub fn recognises(json: &Value) -> bool {
    json["stats"].is_array() && (json["classes"].is_array() || !json["baseHitPoints"].is_null())
}

pub fn creature(json: &Value) -> Result<Found, Refusal> {
    let mut found = Found::default();
    found.sheet.name = json["name"].text().into();
    found.set_level(Some(json["classes"].each().filter_map(|class| class["level"].whole()).sum()))?;
    let mut character = Character::new(json)?;
    monster::scores(&mut found, std::array::from_fn(|place| score(&character, Ability::VARIANTS[place]).map(narrow)));
    character.abilities = found.sheet.abilities;
    hit_points(&character, &mut found);
    armor::read(&character, &mut found);
    size(&character, &mut found);
    speeds(&character, &mut found);
    rolls(&character, &mut found);
    defences::read(&character, &mut found);
    weapons::read(&character, &mut found);
    for feat in json["feats"].each().flat_map(|feat| feats(feat.at("definition.name").text())) {
        include(&mut found.sheet.feats, feat);
    }
    choices::read(&character, &mut found);
    defences::note_conditions(&character, &mut found);
    Ok(found)
}

/// Abilities are numbered from 1, in the usual order.
fn ability_id(ability: Ability) -> i64 {
    ability as i64 + 1
}

fn score(character: &Character, ability: Ability) -> Option<i64> {
    let id = Some(ability_id(ability));
    let stat = |list: &str| character.json[list].each().find(|stat| stat["id"].whole() == id)?["value"].whole();
    if let Some(score) = stat("overrideStats").filter(|&score| score != 0) {
        return Some(score);
    }
    let name = format!("{}-score", slug(ability.name()));
    let replaced = character.background_gives_scores();
    let bonuses = character.all("bonus", &name).filter(|bonus| !(replaced && bonus.source == ModifierSource::Race));
    let raises = character.all("bonus", "ability-score-maximum").filter(|raise| raise.json["statId"].whole() == id);
    let most = 20 + raises.filter_map(|raise| raise.value()).sum::<i64>();
    // An item's own ceiling is only in its wording: "Maximum of 24".
    let worded = bonuses.clone().flat_map(|bonus| bonus.restriction().split(|c: char| !c.is_ascii_digit()));
    let most = worded.filter_map(|digits| digits.parse::<u8>().ok()).map(i64::from).fold(most, i64::max);
    let raised = stat("stats")? + bonuses.filter_map(|bonus| bonus.value()).sum::<i64>();
    let set = character.all("set", &name).filter_map(|set| set.value());
    Some(set.fold(raised.min(most) + stat("bonusStats").unwrap_or(0), i64::max))
}

fn hit_points(character: &Character, found: &mut Found) {
    let json = character.json;
    for class in json["classes"].each() {
        if let (Some(count @ 1..), Some(sides @ 1..)) = (class["level"].whole(), class.at("definition.hitDice").whole())
        {
            found.sheet.hit_dice.push(HitDice { count: count as u32, sides: sides as u32 });
            let spent = class["hitDiceUsed"].whole().unwrap_or(0).clamp(0, count);
            found.hit_dice_spent.push(HitDice { count: spent as u32, sides: sides as u32 });
        }
    }
    let levels = |class: Option<&Value>| class.and_then(|class| class["level"].whole()).unwrap_or(character.level);
    let per_level = character.all("bonus", "hit-points-per-level");
    let extra: i64 = per_level.map(|bonus| bonus.value().unwrap_or(0) * levels(bonus.class).clamp(0, 100)).sum();
    // Healing is written the same way, but has dice or comes from a class.
    let raises = character
        .all("bonus", "hit-points")
        .filter(|it| it.source != ModifierSource::Class && it.restriction().is_empty());
    let raises = raises.filter(|it| it.json["dice"].is_null() && it.json["die"].is_null());
    let extra = extra + raises.filter_map(|it| it.value()).sum::<i64>();
    found.temp_hp = narrow(json["temporaryHitPoints"].whole().unwrap_or(0));
    let modifier = json["bonusHitPoints"].whole().unwrap_or(0);
    let derived = json["baseHitPoints"].whole().map(|base| {
        (base + character.modifier(Ability::Con) * character.level + extra + modifier).max(character.level.max(1))
    });
    let overridden = json["overrideHitPoints"].whole().filter(|&max| max > 0);
    if overridden.is_none() && modifier != 0 {
        found.note(Figure::HitPoints, format!("Includes the sheet's own modifier of {modifier:+}."));
    }
    let max = overridden.or(derived);
    found.sheet.max_hp = max.map(narrow);
    found.hp = max.map(|max| narrow(max - json["removedHitPoints"].whole().unwrap_or(0)));
}

fn size(character: &Character, found: &mut Found) {
    let race = &character.json["race"];
    let chosen = character.of_kind("size").find_map(|size| size.name().parse().ok());
    let numbered = || Size::VARIANTS.get(usize::try_from(race["sizeId"].whole()? - 2).ok()?).copied();
    monster::size(found, chosen.or_else(numbered).or_else(|| race["size"].text().parse().ok()));
}

fn speeds(character: &Character, found: &mut Found) {
    let (armor, shield) = (found.sheet.armor, found.sheet.shield.is_some());
    let mut bonus = character.sum("speed", Figure::Speed, found);
    if armor == crate::creature::Armor::None && !shield {
        bonus += character.all("bonus", "unarmored-movement").filter_map(|bonus| bonus.value()).sum::<i64>();
    }
    let normal = character.json.at("race.weightSpeeds.normal");
    if normal["walk"].whole().is_none() {
        monster::speed(found, None);
    }
    // In the order of their ids.
    let ways =
        [("walk", "walking"), ("burrow", "burrowing"), ("climb", "climbing"), ("fly", "flying"), ("swim", "swimming")];
    let mut feet = [0; 5];
    for (place, (way, doing)) in ways.into_iter().enumerate() {
        let mut base = normal[way].whole().unwrap_or(if place == 0 { 30 } else { 0 });
        let mut as_walking = 0;
        for name in [format!("innate-speed-{doing}"), format!("speed-{doing}")] {
            for set in character.applying("set", &name, Figure::Speed, found) {
                match set.value() {
                    Some(value) => base = base.max(value),
                    None => as_walking = feet[0],
                }
            }
        }
        let own = character.sum(&format!("speed-{doing}"), Figure::Speed, found);
        let mut custom = character.json["customSpeeds"].each();
        let custom = custom.find(|speed| speed["movementId"].whole() == Some(place as i64 + 1));
        let derived = if base > 0 { base + bonus + own } else { 0 };
        feet[place] = custom.and_then(|speed| speed["distance"].whole()).unwrap_or(derived.max(as_walking));
    }
    let speed = &mut found.sheet.speed;
    [speed.walk, speed.burrow, speed.climb, speed.fly, speed.swim] = feet.map(narrow);
}

/// The ids of the skills, in our order.
const SKILL_IDS: [i64; 18] = [3, 11, 6, 2, 16, 7, 12, 17, 8, 13, 9, 14, 18, 19, 10, 4, 5, 15];

/// Saves, skills, tools and initiative.
fn rolls(character: &Character, found: &mut Found) {
    let proficiency = character.proficiency();
    // The sheet's own choice: none, half, proficient or expert.
    let chosen = |level: i64| proficiency * [0, 1, 2, 4][(level - 1).clamp(0, 3) as usize] / 2;
    let custom = |kind, id| character.custom(kind, Some(id)).and_then(Loose::whole);
    let added = |kinds: [i64; 2], id| kinds.into_iter().filter_map(|kind| custom(kind, id)).sum::<i64>();

    let every_save = character.sum("saving-throws", Figure::Saves, found);
    for &ability in Ability::VARIANTS {
        let (id, name) = (ability_id(ability), format!("{}-saving-throws", slug(ability.name())));
        let proficient = character.has("proficiency", &name) || character.has("proficiency", "saving-throws");
        let trained = custom(41, id).map_or(if proficient { proficiency } else { 0 }, chosen);
        let bonus = every_save + character.sum(&name, Figure::Saves, found) + added([39, 40], id);
        found.sheet.set_save(ability, custom(38, id).unwrap_or(character.modifier(ability) + trained + bonus));
    }

    let training = |name: &str, ability: Ability| {
        let checks = format!("{}-ability-checks", slug(ability.name()));
        let any = |kind| [name, &checks, "ability-checks"].iter().any(|name| character.has(kind, name));
        match () {
            () if character.has("expertise", name) || character.has("twice-proficiency", name) => 2 * proficiency,
            () if character.has("proficiency", name) => proficiency,
            () if any("half-proficiency-round-up") => (proficiency + 1) / 2,
            () if any("half-proficiency") => proficiency / 2,
            () => 0,
        }
    };
    let every_check = character.sum("ability-checks", Figure::Skills, found);
    let checks = Ability::VARIANTS.iter().map(|ability| format!("{}-ability-checks", slug(ability.name())));
    let checks: Vec<_> = checks.map(|name| every_check + character.sum(&name, Figure::Skills, found)).collect();
    for (&skill, id) in Skill::VARIANTS.iter().zip(SKILL_IDS) {
        let name = skill.to_string();
        let ability = custom(27, id).and_then(modifiers::ability).unwrap_or(skill.ability());
        let trained = custom(26, id).map_or_else(|| training(&name, ability), chosen);
        let bonus = checks[ability as usize] + character.sum(&name, Figure::Skills, found) + added([24, 25], id);
        found.sheet.set_skill(skill, custom(23, id).unwrap_or(character.modifier(ability) + trained + bonus));
    }
    let initiative = checks[Ability::Dex as usize] + character.sum("initiative", Figure::Skills, found);
    found.sheet.set_initiative(character.modifier(Ability::Dex) + training("initiative", Ability::Dex) + initiative);

    if character.has("proficiency", "smiths-tools") {
        let bonus =
            character.modifier(Ability::Str) + training("smiths-tools", Ability::Str) + checks[Ability::Str as usize];
        found.sheet.smith = Some(narrow(bonus));
        found.note(Figure::Skills, format!("Smith's tools are rolled with Strength, at {bonus:+}."));
    }
    // No book has surgeon's tools, so a table that uses them types them in.
    let mut typed = character.json["customProficiencies"].each();
    if let Some(tools) = typed.find(|tools| tools["name"].text().to_lowercase().contains("surg")) {
        let ability = tools["statId"].whole().and_then(modifiers::ability).unwrap_or(Ability::Wis);
        let extra: i64 = ["miscBonus", "magicBonus"].iter().filter_map(|&key| tools[key].whole()).sum();
        let bonus = character.modifier(ability) + chosen(tools["proficiencyLevel"].whole().unwrap_or(3)) + extra;
        let bonus = tools["override"].whole().unwrap_or(bonus);
        found.sheet.surgeon = Some(narrow(bonus));
        found.note(Figure::Skills, format!("Surgeon's tools are rolled with {}, at {bonus:+}.", ability.name()));
    }
}
