//! Classes, species, features and spells, and what is spent of them.

use serde_json::Value;

use super::modifiers::{Character, ModifierSource, ability, id};
use crate::feature::Progression;
use crate::import::loose::{Loose, narrow};
use crate::import::named::{Named, NamedClass, Used, Uses, count, short};
use crate::import::{Figure, Found};
use crate::limits;
use crate::pack::Edition;
use crate::word::{counted, listed};

pub fn read(character: &Character, found: &mut Found) {
    let json = character.json;
    let mut named = Named { is_whole: true, species: short(json.at("race.fullName").text()), ..Named::default() };
    named.classes = json["classes"].each().take(limits::TERMS).map(class).filter(|it| !it.name.is_empty()).collect();
    let is_2024 = character.features().any(|name| name.starts_with("Core ") && name.ends_with(" Traits"));
    named.edition = character.features().next().map(|_| if is_2024 { Edition::Y2024 } else { Edition::Y2014 });
    features(character, &mut named);
    for action in json["actions"].each().flat_map(Loose::each).take(limits::ENTRIES) {
        named.uses.extend(uses(character, action).map(|uses| (short(action["name"].text()), uses)));
    }
    spells(character, &mut named, found);
    for (key, is_pact) in [("spellSlots", false), ("pactMagic", true)] {
        for slot in json[key].each().take(9).filter(|slot| slot["used"].whole() > Some(0)) {
            let level = if is_pact { 0 } else { slot["level"].whole().unwrap_or(1).clamp(1, 9) as u8 };
            named.slots.push((level, Used::Spent(count(slot["used"].whole()))));
        }
    }
    let of_items = |name: &str| {
        let bonuses =
            character.of_kind("bonus").filter(|it| it.source != ModifierSource::Class && it.name().ends_with(name));
        narrow(bonuses.filter(|it| it.restriction().is_empty()).filter_map(|it| it.value()).sum())
    };
    named.spell_bonus = (of_items("spell-save-dc"), of_items("spell-attacks"));
    found.named = named;
}

fn class(json: &Value) -> NamedClass {
    let (own, subclass) = (&json["definition"], &json["subclassDefinition"]);
    let caster = [own, subclass].into_iter().find(|it| it["canCastSpells"].is_true());
    let rules = &own["spellRules"];
    let slots = caster.map(|_| match rules["multiClassSpellSlotDivisor"].whole() {
        Some(1) => Progression::Full,
        Some(2) if rules["multiClassSpellSlotRounding"].whole() == Some(2) => Progression::HalfUp,
        Some(2) => Progression::Half,
        _ => Progression::Third,
    });
    NamedClass {
        name: short(own["name"].text()),
        levels: json["level"].whole().and_then(|level| u8::try_from(level).ok()),
        subclass: short(subclass["name"].text()),
        slots,
        ability: caster.and_then(|it| ability(it["spellCastingAbilityId"].whole()?)),
    }
}

fn features(character: &Character, named: &mut Named) {
    let json = character.json;
    character.features().for_each(|name| named.feature(name, false));
    let traits = json.at("race.racialTraits").each().take(limits::ENTRIES).map(|it| &it["definition"]);
    let shown = |it: &&Value| !it["hideInSheet"].is_true() && it["requiredLevel"].whole() <= Some(character.level);
    traits.clone().filter(shown).for_each(|it| named.feature(it["name"].text(), false));
    // The site keeps some of its own settings as feats.
    let is_setting = |feat: &Value| feat["categories"].each().any(|it| it["tagName"].text().starts_with("__DISGUISE"));
    let feats = json["feats"].each().map(|feat| &feat["definition"]).filter(|feat| !is_setting(feat));
    feats.for_each(|feat| named.feature(feat["name"].text(), true));
    for list in ["class", "race"] {
        for option in json["options"][list].each().take(limits::ENTRIES) {
            let (owner, name) = (id(&option["componentId"]), option.at("definition.name").text());
            let of_race = || traits.clone().find(|it| id(&it["id"]) == owner).map(|it| it["name"].text());
            let of = if list == "race" { of_race() } else { owner.and_then(|id| character.feature_name(id)) };
            let is_switch = name.starts_with("Activate ") || name.parse::<crate::creature::Ability>().is_ok();
            if let Some(of) = of.filter(|_| !is_switch) {
                named.feature(&format!("{of}: {name}"), false);
            }
        }
    }
    json["customActions"].each().for_each(|action| named.feature(action["name"].text(), false));
}

fn uses(character: &Character, holder: &Value) -> Option<Uses> {
    let limit = Some(&holder["limitedUse"]).filter(|limit| limit.is_object())?;
    let by_ability = limit["statModifierUsesId"].whole().and_then(ability).map(|it| character.modifier(it).max(1));
    let by_level = if limit["useProficiencyBonus"].is_true() { character.proficiency() } else { 0 };
    let most = count(Some(limit["maxUses"].whole().unwrap_or(0).max(0) + by_ability.unwrap_or(0) + by_level));
    let used = Used::Spent(count(limit["numberUsed"].whole()));
    Some(Uses { most, used, short_rest: limit["resetType"].whole() == Some(1) })
}

fn spells(character: &Character, named: &mut Named, found: &mut Found) {
    let (json, mut unprepared) = (character.json, 0);
    let is_cantrip = |spell: &Value| spell.at("definition.level").whole() == Some(0);
    for list in json["classSpells"].each().take(limits::TERMS) {
        let class = json["classes"].each().find(|class| class["id"] == list["characterClassId"]);
        let prepares = class.is_some_and(|class| !class.at("definition.spellPrepareType").is_null());
        for spell in list["spells"].each() {
            if !prepares || is_cantrip(spell) || spell["prepared"].is_true() || spell["alwaysPrepared"].is_true() {
                named.spell(spell.at("definition.name").text(), false, 0);
            } else {
                unprepared += 1;
            }
        }
    }
    for spell in ["class", "race", "feat", "background"].iter().flat_map(|&key| json["spells"][key].each()) {
        let (name, free) =
            (spell.at("definition.name").text(), !spell["usesSpellSlot"].is_true() && !is_cantrip(spell));
        let limit = uses(character, spell).filter(|_| free && named.uses.len() < limits::ENTRIES);
        named.spell(name, free, limit.map_or(0, |limit| limit.most));
        named.uses.extend(limit.map(|limit| (short(name), limit)));
    }
    if unprepared > 0 {
        found.note(Figure::Other, format!("Left out, as not prepared: {}.", counted(unprepared, "spell")));
    }
    let of_items = json.at("spells.item").each().take(limits::TERMS).map(|it| short(it.at("definition.name").text()));
    let of_items: Vec<_> = of_items.collect();
    if !of_items.is_empty() {
        found.note(Figure::Other, format!("Left out the spells of its items: {}.", listed(of_items, "and")));
    }
}
