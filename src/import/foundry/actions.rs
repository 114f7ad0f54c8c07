//! A character's weapons, and a monster's traits, actions and spells.

use itertools::Itertools;
use serde_json::Value;

use super::activity;
use super::actor::Actor;
use super::description::{summary, wording};
use super::item::system;
use crate::creature::Action;
use crate::dice::{Damage, DamagePart};
use crate::import::Figure;
use crate::import::loose::Loose;
use crate::import::prose::{self, Entry};
use crate::limits;
use crate::word::fold;

pub fn read(actor: &mut Actor) {
    if actor.is_monster() { monster(actor) } else { character(actor) }
}

fn character(actor: &mut Actor) {
    let features = |name: &'static str| actor.items("feat").filter(move |item| item["name"].text().starts_with(name));
    let fighter = actor.items("class").filter(|class| class["name"] == "Fighter").map(super::item::levels).max();
    let times = features("Extra Attack").next().map(|_| match fighter {
        Some(20..) => 4,
        Some(11..) => 3,
        _ => 2,
    });
    let carried = actor.items("weapon").filter(|item| !item["name"].text().is_empty());
    let in_hand = |item: &&Value| system(item)["equipped"].is_true();
    let armed = carried.clone().filter(in_hand).any(|item| item["name"] != "Unarmed Strike");
    for item in carried.filter(|item| in_hand(item) || !armed).take(limits::ENTRIES) {
        let action = activity::read(actor, item);
        if action.damage.is_empty() {
            let what = if action.to_hit.is_some() { "no damage in the file" } else { "no attack, and is left out" };
            actor.found.note(Figure::Actions, format!("{} has {what}.", action.name));
        }
        if action.to_hit.is_some() {
            actor.found.sheet.add_action(Action { times, uses: None, save: None, ..action });
        }
    }
}

fn monster(actor: &mut Actor) {
    let items = actor.json["items"].each().filter(|item| item["type"] == "weapon" || item["type"] == "feat");
    let (mut entries, mut figures) = (Vec::new(), Vec::new());
    for item in items.take(2 * limits::ENTRIES + 1) {
        let action = activity::read(actor, item);
        let mut text = wording(actor, item, &action);
        let timing = activity::timing(item);
        if timing.is_some() && !prose::action(&action.name, &text, action.timing).is_playable() {
            text = format!("{} {text}", summary(&action));
        }
        entries.push(Entry::new(timing, &action.name, text));
        figures.push(action);
    }
    prose::fill(&mut actor.found, entries);

    // The figures that Foundry rolls win over the wording, which adds what they lack, such as conditions.
    let (sheet, mut notes) = (&mut actor.found.sheet, Vec::new());
    for stored in figures {
        let name = fold(&prose::action(&stored.name, "", stored.timing).name);
        let same = |action: &&mut Action| action.timing == stored.timing && fold(&action.name) == name;
        if let Some(action) = sheet.actions.iter_mut().find(same) {
            let worded = action.clone();
            overlay(action, stored);
            notes.extend(disagreement(&worded, action));
        }
    }
    let most = |key: &str| u8::try_from(actor.data["resources"][key]["max"].whole()?).ok().filter(|&most| most > 0);
    sheet.legendary_actions = most("legact").unwrap_or(sheet.legendary_actions);
    sheet.legendary_resistance = most("legres").unwrap_or(sheet.legendary_resistance);
    notes.into_iter().for_each(|note| actor.found.note(Figure::Actions, note));
    // Again, with the figures as they now are.
    prose::features(&mut actor.found);
    super::spells::read(actor);
}

fn disagreement(worded: &Action, used: &Action) -> Option<String> {
    let figures = |it: &Action| {
        let damage = |damage: &Damage| damage.parts.iter().map(|part| part.amount.to_string()).sorted().join(" + ");
        let save = it.save.as_ref();
        let to_hit = it.to_hit.map(|bonus| format!("{bonus:+} to hit"));
        [
            to_hit,
            Some(damage(&it.damage)),
            save.map(|save| format!("DC {}", save.dc)),
            save.map(|save| damage(&save.damage)),
        ]
    };
    let pairs = figures(worded).into_iter().zip(figures(used)).filter_map(|(worded, used)| worded.zip(used));
    let (text, fields): (Vec<_>, Vec<_>) = pairs.filter(|(worded, used)| !worded.is_empty() && worded != used).unzip();
    let (text, fields) = (text.join(", "), fields.join(", "));
    (!text.is_empty())
        .then(|| format!("{}'s fields and its text differ: {fields} is used, and its text has {text}.", used.name))
}

/// Foundry lists with a hit or a save the dice that the wording deals later, or only at times.
fn drop_later(stored: &mut Damage, at_once: &Damage, text: &str, keep: usize) {
    let is_later = |part: &DamagePart| {
        let worded =
            part.amount.pools.first().is_some_and(|pool| text.contains(&format!("{}d{}", pool.count, pool.sides)));
        worded && at_once.parts.iter().all(|now| now.amount.pools != part.amount.pools)
    };
    let parts = std::mem::take(&mut stored.parts).into_iter().enumerate();
    stored.parts = parts.filter(|(place, part)| *place < keep || !is_later(part)).map(|it| it.1).collect();
}

fn overlay(action: &mut Action, mut stored: Action) {
    if !action.damage.is_empty() {
        drop_later(&mut stored.damage, &action.damage, &action.text, 1);
    }
    let has_later = prose::pattern!(r"(?i-u)at the (?:start|end) of|every \d|each time").is_match(&action.text);
    if let Some((stored, worded)) = stored.save.as_mut().zip(action.save.as_ref()).filter(|_| has_later) {
        drop_later(&mut stored.damage, &worded.damage, &action.text, 0);
    }
    (action.recharge, action.cost) = (stored.recharge.or(action.recharge), stored.cost.or(action.cost));
    action.uses = stored.uses.or(action.uses).filter(|_| action.recharge.is_none());
    // A hit's save that the wording makes depend on something, such as a charge, stays in the wording.
    let certain = action.save.is_some() || action.to_hit.is_none() || !action.text.contains("If ");
    if let Some(stored) = stored.save.filter(|_| certain) {
        let save = action.save.get_or_insert_with(|| stored.clone());
        (save.ability, save.dc) = (stored.ability, stored.dc);
        if !stored.damage.is_empty() {
            save.negates = if save.damage.is_empty() { stored.negates } else { save.negates };
            save.damage = stored.damage;
        }
    }
    if stored.to_hit.is_some() {
        // Old versions list a poison's damage with the bite's.
        let saved = action.save.as_ref().map(|save| save.damage.parts.clone()).unwrap_or_default();
        if stored.damage.parts.len() > 1 {
            stored.damage.parts.retain(|part| !saved.contains(part));
        }
        if !stored.damage.is_empty() {
            action.damage = stored.damage;
        }
        (action.to_hit, action.reach, action.weapon.spell) = (stored.to_hit, stored.reach, stored.weapon.spell);
        action.weapon.magical |= stored.weapon.magical;
        action.weapon.silvered |= stored.weapon.silvered;
        action.weapon.adamantine |= stored.weapon.adamantine;
    }
}
