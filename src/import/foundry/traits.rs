//! Size, type, speeds and defences.

use serde_json::Value;
use strum::VariantArray;

use super::actor::Actor;
use super::item::system;
use crate::creature::Size;
use crate::import::character::{feet, include};
use crate::import::loose::{Loose, narrow};
use crate::import::prose::{self, Defence};
use crate::import::{Figure, monster};
use crate::word::Id;

pub fn read(actor: &mut Actor) {
    let size = actor.word("traits.size");
    let place = ["tiny", "sm", "med", "lg", "huge", "grg"].iter().position(|key| *key == size);
    monster::size(&mut actor.found, place.map(|place| Size::VARIANTS[place]));
    if actor.is_monster() {
        let kind = actor.data.at("details.type");
        let words = [kind.text(), kind["value"].text(), kind["custom"].text()];
        let words = words.into_iter().find(|words| !["", "custom"].contains(words)).unwrap_or_default();
        let swarm = if kind["swarm"].text().is_empty() { "" } else { "swarm of " };
        actor.found.sheet.kind = format!("{swarm}{}", prose::kind(words));
    }
    speeds(actor);
    defences(actor);
}

fn speeds(actor: &mut Actor) {
    let own = actor.data.at("attributes.movement");
    let old = ["value", "special"].map(|key| actor.data.at("attributes.speed")[key].text()).join(", ");
    if let Some(speeds) = prose::speeds(&old).filter(|_| own.is_null()) {
        actor.found.sheet.speed = speeds;
        return;
    }
    let species = actor.items("race").next().map_or(&Value::Null, |race| &system(race)["movement"]);
    let metric = own["units"].as_str().unwrap_or(species["units"].text()) == "m";
    let bonus = actor.number("attributes.movement.bonus", Figure::Speed).unwrap_or(0.0);
    let mut walk = 0.0;
    let speeds = ["walk", "fly", "swim", "climb", "burrow"].map(|way| {
        let places = [&own[way], &own["speeds"][way], &species[way], &species["speeds"][way]];
        let stored = places.into_iter().find_map(|value| actor.value(value, "the sheet", Figure::Speed));
        let mut speed = actor.changed(&format!("attributes.movement.{way}"), stored, Figure::Speed);
        if way == "walk" {
            if speed.is_none() {
                monster::speed(&mut actor.found, None);
            }
            walk = *speed.get_or_insert(if metric { 9.0 } else { 30.0 });
            actor.name("attributes.movement.walk", walk);
            actor.name("attributes.movement.speeds.walk", walk);
        }
        let speed = speed.filter(|&speed| speed > 0.0).map(|speed| speed + bonus);
        let speed = speed.and_then(|_| actor.changed("attributes.movement.all", speed, Figure::Speed));
        narrow(feet(speed.unwrap_or(0.0).max(0.0), metric))
    });
    let hover =
        own["hover"].is_true() || species["hover"].is_true() || actor.word("attributes.movement.hover") == "true";
    let speed = &mut actor.found.sheet.speed;
    ([speed.walk, speed.fly, speed.swim, speed.climb, speed.burrow], speed.hover) = (speeds, hover);
}

fn defences(actor: &mut Actor) {
    const PHYSICAL: [&str; 3] = ["bludgeoning", "piercing", "slashing"];
    for (key, defence) in [("dr", Defence::Resist), ("di", Defence::Immune), ("dv", Defence::Vulnerable)] {
        let mut kinds = actor.list(&format!("traits.{key}.value"));
        let mut bypasses = actor.list(&format!("traits.{key}.bypasses"));
        // The old way to say "from nonmagical attacks".
        if kinds.iter().any(|kind| kind == "physical") {
            kinds.retain(|kind| kind != "physical");
            kinds.extend(PHYSICAL.map(String::from));
            bypasses.push("mgc".into());
        }
        let bypassed = |by: &str| bypasses.iter().any(|bypass| bypass == by);
        let sheet = &mut actor.found.sheet.defences;
        for kind in kinds.iter().filter(|kind| !kind.is_empty()) {
            let nonmagical = !bypasses.is_empty() && PHYSICAL.contains(&kind.as_str());
            sheet.unless_silvered |= nonmagical && bypassed("sil");
            sheet.unless_adamantine |= nonmagical && bypassed("ada");
            let list = match (defence, nonmagical) {
                (Defence::Resist, false) => &mut sheet.resist,
                (Defence::Resist, true) => &mut sheet.resist_nonmagical,
                (Defence::Immune, false) => &mut sheet.immune,
                (Defence::Immune, true) => &mut sheet.immune_nonmagical,
                (Defence::Vulnerable, _) => &mut sheet.vulnerable,
            };
            include(list, Id::new(kind));
        }
        let typed = actor.word(&format!("traits.{key}.custom"));
        prose::defences(&mut actor.found, defence, &typed);
    }
    for condition in actor.list("traits.ci.value") {
        if !["", "diseased"].contains(&condition.as_str()) {
            include(&mut actor.found.sheet.defences.conditions, Id::new(&condition));
        }
    }
    actor.found.sheet.defences.evasion = actor.items("feat").any(|feature| feature["name"] == "Evasion");
}
