//! Foundry VTT actors of the dnd5e system, versions 1 to 6. Stored values are before active effects.

mod actions;
mod activity;
mod actor;
mod armor;
mod choices;
mod description;
mod effects;
mod formula;
mod item;
mod spells;
mod traits;

use serde_json::Value;
use strum::VariantArray;

use self::actor::Actor;
use self::item::{advancements, levels, system};
use super::character::{feats, include, proficiency};
use super::loose::{Loose, narrow};
use super::{Figure, Found, Need, monster};
use crate::creature::{Ability, HitDice, Rank, Skill};
use crate::dice::Amount;
use crate::refusal::{Refusal, refuse};
use crate::word::plain;

/// The newest version of the dnd5e system whose layout is known.
const NEWEST: i32 = 6;

pub fn recognises(json: &Value) -> bool {
    json["type"].is_string()
        && system(json).is_object()
        && (json["items"].is_array() || system(json)["abilities"].is_object())
}

pub fn creature(json: &Value) -> Result<Found, Refusal> {
    match (json["type"].text(), json.at("_stats.systemId").text()) {
        ("character" | "npc", "" | "dnd5e") => {}
        (kind, "" | "dnd5e") => refuse!("It is a Foundry {}, not a character or a monster.", plain(kind)),
        (_, other) => refuse!("It is from Foundry's {} system, and only dnd5e is read.", plain(other)),
    }
    let mut actor = Actor::new(json)?;
    actor.found.sheet.name = json["name"].text().into();
    let version =
        json.at("_stats.systemVersion").as_str().unwrap_or(json.at("flags.exportSource.systemVersion").text());
    if let Some(version) = super::prose::number(version).filter(|&version| version > NEWEST) {
        let text =
            format!("It is from dnd5e {version}, and only versions up to {NEWEST} are known. Check its figures.");
        actor.found.note(Figure::Other, text);
    }
    let level = rank(&mut actor)?;
    scores(&mut actor);
    hit_points(&mut actor, level);
    armor::read(&mut actor);
    traits::read(&mut actor);
    rolls(&mut actor);
    actions::read(&mut actor);
    if !actor.is_monster() {
        for feat in actor.items("feat").flat_map(|item| feats(item["name"].text())) {
            include(&mut actor.found.sheet.feats, feat);
        }
        choices::read(&mut actor);
    }
    Ok(actor.found)
}

/// Returns the sum of its class levels.
fn rank(actor: &mut Actor) -> Result<i64, Refusal> {
    let (details, mut level) = (&actor.data["details"], actor.items("class").map(levels).sum::<i64>());
    let mut rating = 0;
    if actor.is_monster() {
        let cr = if details["cr"].is_object() { &details["cr"]["value"] } else { &details["cr"] };
        let cr = cr.number().map_or_else(|| cr.text().into(), |cr| cr.to_string());
        let challenge = if cr.is_empty() { None } else { Some(cr.parse()?) };
        actor.found.needs.extend(challenge.is_none().then_some(Need::Rank));
        let challenge = challenge.unwrap_or_default();
        actor.found.sheet.rank = Rank::Cr(challenge);
        rating = challenge.whole().into();
    } else {
        if level == 0 {
            level = details["level"].whole().or(details.at("level.value").whole()).unwrap_or(0);
        }
        actor.found.set_level(Some(level))?;
    }
    actor.name("details.level", level);
    actor.name_scales(level);
    let base = proficiency(level.max(rating));
    actor.proficiency = actor.changed("attributes.prof", Some(base as f64), Figure::Saves).unwrap_or(0.0) as i64;
    actor.name("prof", actor.proficiency);
    actor.name("attributes.prof", actor.proficiency);
    Ok(level)
}

fn scores(actor: &mut Actor) {
    let scores = std::array::from_fn(|place| {
        let path = format!("abilities.{}.value", Ability::VARIANTS[place]);
        let stored = actor.data.at(&path).number()?;
        actor.changed(&path, Some(stored), Figure::Abilities).map(|score| narrow(score as i64))
    });
    monster::scores(&mut actor.found, scores);
    for &ability in Ability::VARIANTS {
        let path = format!("abilities.{ability}");
        actor.name(format!("{path}.value"), actor.found.sheet.abilities[ability]);
        actor.name(format!("{path}.mod"), actor.modifier(ability));
        actor.name(format!("{path}.dc"), 8 + actor.proficiency + actor.modifier(ability));
    }
}

fn hit_points(actor: &mut Actor, level: i64) {
    let hp = actor.data.at("attributes.hp");
    let stored = hp["max"].number().filter(|&max| max > 0.0);
    let (con, mut derived) = (actor.modifier(Ability::Con), None);
    for (place, class) in actor.items("class").enumerate() {
        let die = system(class).at("hd.denomination").as_str().unwrap_or(system(class)["hitDice"].text());
        let Ok(sides) = die.trim_start_matches('d').parse::<u16>().map(i64::from) else { continue };
        actor.found.sheet.hit_dice.push(HitDice { count: levels(class) as u32, sides: sides as u32 });
        let spent = system(class).at("hd.spent").whole().or(system(class)["hitDiceUsed"].whole()).unwrap_or(0);
        actor.found.hit_dice_spent.push(HitDice { count: spent.clamp(0, levels(class)) as u32, sides: sides as u32 });
        let chosen = advancements(class, "HitPoints").next().map_or(&Value::Null, |step| &step["value"]);
        for level in (1..=levels(class)).filter(|_| stored.is_none()) {
            let choice = &chosen[level.to_string()];
            if choice.is_null() {
                let text = format!("Some levels of {} have none chosen, and take the usual.", class["name"].text());
                actor.found.note(Figure::HitPoints, text);
            }
            let most = choice == "max" || (choice.is_null() && place == 0 && level == 1);
            let rolled = choice.whole().unwrap_or(if most { sides } else { sides / 2 + 1 });
            *derived.get_or_insert(0) += (rolled + con).max(1);
        }
    }
    if let Some(derived) = &mut derived {
        *derived += actor.bonus("attributes.hp.bonuses.level", Figure::HitPoints) * level;
        *derived += actor.bonus("attributes.hp.bonuses.overall", Figure::HitPoints);
    }
    let formula = hp["formula"].text().parse::<Amount>().ok().filter(|_| actor.is_monster());
    if let Some(formula) = &formula {
        let dice = formula.pools.iter().map(|pool| HitDice { count: pool.count.unsigned_abs(), sides: pool.sides });
        actor.found.sheet.hit_dice = dice.collect();
    }
    let max = stored.or(derived.map(|max| max as f64)).or(formula.map(|formula| formula.average()));
    let max = max.and_then(|_| actor.changed("attributes.hp.max", max, Figure::HitPoints));
    actor.found.sheet.max_hp = max.map(|max| narrow(max as i64));
    actor.found.hp = hp["value"].whole().map(narrow).filter(|_| !actor.is_monster());
    actor.found.temp_hp = hp["temp"].whole().map_or(0, narrow);
    let passing = actor.bonus("attributes.hp.tempmax", Figure::HitPoints);
    if passing != 0 {
        actor.found.note(Figure::HitPoints, format!("Left out a temporary {passing:+} to the maximum."));
    }
}

/// Foundry's keys for the skills, in our order.
const SKILLS: [&str; 18] = [
    "acr", "ani", "arc", "ath", "dec", "his", "ins", "itm", "inv", "med", "nat", "prc", "prf", "per", "rel", "slt",
    "ste", "sur",
];

/// Saves, skills, tools and initiative.
fn rolls(actor: &mut Actor) {
    let every_save = actor.bonus("bonuses.abilities.save", Figure::Saves);
    for &ability in Ability::VARIANTS {
        let trained = actor.bonus(&format!("abilities.{ability}.proficient"), Figure::Saves) > 0;
        let trained = if trained || actor.flag("diamondSoul") { actor.proficiency } else { 0 };
        let own = actor.bonus(&format!("abilities.{ability}.bonuses.save"), Figure::Saves);
        let bonus = actor.modifier(ability) + trained + own + every_save;
        actor.found.sheet.set_save(ability, bonus);
    }

    let every_skill = actor.bonus("bonuses.abilities.skill", Figure::Skills);
    for (&skill, key) in Skill::VARIANTS.iter().zip(SKILLS) {
        let bonus = check(actor, &format!("skills.{key}"), skill.ability(), 0.0) + every_skill;
        actor.found.sheet.set_skill(skill, bonus);
        actor.name(format!("skills.{key}.passive"), 10 + bonus);
    }
    actor.name("attributes.spell.dc", 8 + actor.proficiency + actor.modifier(activity::casting(actor)));
    let dex = actor.word("attributes.init.ability").parse().unwrap_or(Ability::Dex);
    let mut initiative = actor.modifier(dex) + actor.bonus("bonuses.abilities.check", Figure::Skills);
    initiative += actor.bonus("attributes.init.bonus", Figure::Skills);
    initiative += actor.data.at("attributes.init.value").whole().unwrap_or(0);
    let modern = actor.items("class").any(|class| system(class).at("source.rules") == "2024");
    if actor.flag("initiativeAlert") {
        initiative += if modern { actor.proficiency } else { 5 };
    }
    if actor.flag("jackOfAllTrades") && !modern {
        initiative += actor.proficiency / 2;
    }
    actor.found.sheet.set_initiative(initiative);

    actor.found.sheet.smith = tools(actor, "smith", Ability::Str);
    actor.found.sheet.surgeon = tools(actor, "surg", Ability::Wis);
}

/// The bonus of the skill or tool at `path`, with at least this multiple of proficiency.
fn check(actor: &mut Actor, path: &str, usual: Ability, least: f64) -> i64 {
    let ability = actor.word(&format!("{path}.ability")).parse().unwrap_or(usual);
    let least = if actor.flag("jackOfAllTrades") { least.max(0.5) } else { least };
    let multiple = actor.number(&format!("{path}.value"), Figure::Skills).unwrap_or(0.0).clamp(least, 2.0);
    let bonuses = [
        format!("{path}.bonuses.check"),
        format!("abilities.{ability}.bonuses.check"),
        "bonuses.abilities.check".into(),
    ];
    let bonuses: i64 = bonuses.iter().map(|path| actor.bonus(path, Figure::Skills)).sum();
    actor.modifier(ability) + (multiple * actor.proficiency as f64) as i64 + bonuses
}

fn tools(actor: &mut Actor, word: &str, usual: Ability) -> Option<i32> {
    let mut keys = actor.data["tools"].as_object().into_iter().flat_map(|tools| tools.keys());
    let path = format!("tools.{}", keys.find(|key| key.starts_with(word)).map_or(word, String::as_str));
    let carried = |item: &Value| {
        item["name"].text().to_lowercase().starts_with(word) && system(item)["proficient"].whole() > Some(0)
    };
    let trained = actor.bonus(&format!("{path}.value"), Figure::Skills) > 0
        || actor.data.at("traits.toolProf.value").each().any(|tool| tool.text().starts_with(word))
        || actor.items("tool").any(carried);
    trained.then(|| narrow(check(actor, &path, usual, 1.0)))
}
