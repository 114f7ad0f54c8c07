//! Improved Initiative: a backup of its libraries, or one stat block out of its editor.

use std::borrow::Cow;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde_json::Value;
use strum::VariantArray;

use super::character::{feats, include};
use super::loose::{Loose, narrow};
use super::prose::{self, Defence, Entry};
use super::{Figure, Found, Need, Reading, Unsaid, html, monster};
use crate::creature::{Ability, Rank, Timing};
use crate::refusal::{Refusal, refuse};
use crate::word::{capital, plain};

/// The library that a backup's key belongs to, if it is one of creatures.
fn library(key: &str) -> Option<&str> {
    let (library, _id) = key.trim_start_matches("ImprovedInitiative.").split_once('.')?;
    ["PersistentCharacters", "PlayerCharacters", "Creatures"].contains(&library).then_some(library)
}

pub fn is_backup(json: &Value) -> bool {
    let mut keys = json.as_object().into_iter().flat_map(|backup| backup.keys());
    keys.any(|key| key.starts_with("ImprovedInitiative.") || library(key).is_some())
}

fn block(json: &Value) -> &Value {
    if json["StatBlock"].is_object() { &json["StatBlock"] } else { json }
}

pub fn recognises(json: &Value) -> bool {
    block(json)["HP"].is_object() && (block(json)["Abilities"].is_object() || block(json)["AC"].is_object())
}

pub fn name(json: &Value) -> &str {
    [json, block(json)].iter().map(|json| json["Name"].text()).find(|name| !name.is_empty()).unwrap_or_default()
}

pub fn read_backup(json: &Value, reading: &mut Reading) {
    let listings = json.as_object().into_iter().flatten().filter_map(|(key, value)| {
        let listing =
            value.as_str().map_or(Ok(Cow::Borrowed(value)), |text| serde_json::from_str(text).map(Cow::Owned));
        Some((library(key)?, key, listing))
    });
    let listings = listings.collect_vec();
    // The tracker left its old list of characters behind when it moved them to the new one.
    let current = listings.iter().filter(|(library, ..)| *library == "PersistentCharacters");
    let current: FxHashSet<_> = current.filter_map(|(.., listing)| listing.as_deref().ok()).map(name).collect();
    reading.expect(listings.len());
    for (library, key, listing) in &listings {
        match listing {
            Ok(listing) if *library == "PlayerCharacters" && current.contains(name(listing)) => {}
            Ok(listing) => reading.add(name(listing), read(listing, *library == "PlayerCharacters")),
            Err(error) => reading.add(key, Err(Refusal::new(format!("Its entry is not valid JSON: {error}.")))),
        }
    }
}

pub fn creature(json: &Value) -> Result<Found, Refusal> {
    read(json, false)
}

fn read(json: &Value, player: bool) -> Result<Found, Refusal> {
    let (block, mut found) = (block(json), Found::default());
    let player = player || block["Player"].text().eq_ignore_ascii_case("player");
    found.sheet.name = name(json).into();
    let rank = block["Challenge"].number().map_or_else(|| block["Challenge"].text().into(), |rank| rank.to_string());
    if player {
        found.set_level(super::party::level(&rank).ok())?;
    } else {
        let challenge = prose::challenge(&rank);
        if challenge.is_none() && rank.contains(|c: char| c.is_ascii_digit()) {
            refuse!("\"{}\" is not a challenge rating.", plain(&rank));
        }
        found.needs.extend(challenge.is_none().then_some(Need::Rank));
        found.sheet.rank = Rank::Cr(challenge.unwrap_or_default());
        found.sheet.kind = prose::kind(block["Type"].text());
    }
    let score = |place: usize| block["Abilities"][capital(Ability::VARIANTS[place].into())].whole().map(narrow);
    monster::scores(&mut found, std::array::from_fn(score));
    figures(block, &mut found);
    if player {
        found.hp = json["CurrentHP"].whole().map(narrow);
    }

    let sections = [
        ("Traits", None),
        ("Actions", Some(Timing::Action)),
        ("BonusActions", Some(Timing::Bonus)),
        ("Reactions", Some(Timing::Reaction)),
        ("LegendaryActions", Some(Timing::Legendary)),
        ("MythicActions", Some(Timing::Legendary)),
    ];
    let entries = sections.into_iter().flat_map(|(key, timing)| block[key].each().map(move |entry| (entry, timing)));
    let entries = entries.map(|(entry, timing)| {
        let name = match entry["Usage"].text().trim_matches(['(', ')']) {
            "" => entry["Name"].text().into(),
            usage => format!("{} ({usage})", entry["Name"].text()),
        };
        Entry::new(timing, name, html::paragraphs(entry["Content"].text()))
    });
    prose::fill(&mut found, entries);
    if player {
        keep_figures(&mut found);
    }
    Ok(found)
}

fn figures(block: &Value, found: &mut Found) {
    let sheet = &mut found.sheet;
    sheet.max_hp = block.at("HP.Value").whole().map(narrow).filter(|&max| max > 0);
    sheet.hit_dice = prose::hit_points(block.at("HP.Notes").text()).1;
    sheet.ac = block.at("AC.Value").whole().map(narrow);
    prose::armor(sheet, block.at("AC.Notes").text());
    let extra = block["InitiativeModifier"].whole().unwrap_or(0);
    sheet.set_initiative(i64::from(sheet.abilities.modifier(Ability::Dex)) + extra);

    let bonuses = |key: &str| {
        let each = block[key].each().filter_map(|each| Some((each["Name"].text(), each["Modifier"].whole()?)));
        each.map(|(name, bonus)| format!("{name} {bonus:+}")).collect_vec()
    };
    let saves = bonuses("Saves");
    sheet.saves = prose::saves(&saves.join(", "));
    sheet.skills = prose::skills(&bonuses("Skills").join(", "));
    let foreign = saves.iter().filter(|save| prose::saves(save).is_empty()).join(", ");
    if !foreign.is_empty() {
        found.note(Figure::Saves, format!("Left out saves that are no ability's: {foreign}."));
    }

    let line = |key: &str| block[key].each().chain([&block[key]]).map(Loose::text).filter(|text| !text.is_empty());
    monster::speed(found, prose::speeds(&line("Speed").join(", ")));
    monster::size(found, prose::size(block["Type"].text()));
    for (key, defence) in [
        ("DamageResistances", Defence::Resist),
        ("DamageImmunities", Defence::Immune),
        ("ConditionImmunities", Defence::Immune),
        ("DamageVulnerabilities", Defence::Vulnerable),
    ] {
        // One phrase is often split at its commas: "bludgeoning", "piercing", "and slashing from nonmagical attacks".
        prose::defences(found, defence, &line(key).join(", "));
    }
}

/// Of a character only the figures are kept. Its feats are among its traits.
fn keep_figures(found: &mut Found) {
    found.unsaid.extend([Unsaid::Evasion].into_iter().filter(|_| !found.sheet.defences.evasion));
    let sheet = &mut found.sheet;
    for feature in std::mem::take(&mut sheet.traits) {
        let listed = feature.text.split([',', ';', '.']).filter(|_| feature.name.eq_ignore_ascii_case("feats"));
        listed.chain([feature.name.as_str()]).flat_map(feats).for_each(|feat| include(&mut sheet.feats, feat));
    }
    sheet.actions.retain(|action| action.is_playable());
    sheet.actions.iter_mut().for_each(|action| action.text.clear());
    (sheet.body, sheet.spells, sheet.build, sheet.derived) = Default::default();
}
