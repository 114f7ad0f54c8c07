//! A character's classes, species, features and spells, and what is spent of them.

use serde_json::Value;

use super::actor::Actor;
use super::item::{levels, sort, system};
use crate::feature::Progression;
use crate::import::Figure;
use crate::import::loose::{Loose, narrow};
use crate::import::named::{Named, NamedClass, Used, Uses, count, short};
use crate::import::prose::pattern;
use crate::limits;
use crate::word::{counted, slug};

pub fn read(actor: &mut Actor) {
    let species = actor.items("race").next().map_or(actor.data.at("details.race"), |race| &race["name"]);
    // Where the species is an item, the sheet holds only that item's id.
    let species = Some(species.text()).filter(|name| !pattern!(r"^[\w\d]{16}$").is_match(name));
    let mut named = Named { is_whole: true, species: short(species.unwrap_or_default()), ..Named::default() };
    named.classes = actor.items("class").take(limits::TERMS).map(|item| class(actor, item)).collect();
    named.edition = actor.items("class").find_map(|class| system(class).at("source.rules").text().parse().ok());
    // Modules give every character the actions of the game as features.
    let everyones = pattern!(
        r"^(?:Attack|Check Cover|Dash|Disengage|Dodge|Fall|Grapple|Help|Hide|Influence|Jump|Knock Out|Magic|Mount",
        r"|Ready(?: Action| Spell)?|Search|Shove|Squeeze|Stabilize|Study|Suffocation|Underwater|Utilize)$"
    );
    for item in actor.items("feat").filter(|item| !sort(item).is_empty() || !everyones.is_match(item["name"].text())) {
        named.feature(item["name"].text(), sort(item) == "feat");
        let name = short(item["name"].text().split('|').next().unwrap_or_default());
        named.uses.extend(uses(actor, item).map(|uses| (name, uses)));
    }
    spells(actor, &mut named);
    for level in 0..=9 {
        let stored = &actor.data["spells"][if level == 0 { "pact".into() } else { format!("spell{level}") }];
        named.slots.extend(stored["value"].whole().map(|left| (level, Used::Left(count(Some(left))))));
        let set = stored["override"].whole().and_then(|most| u8::try_from(most).ok()).filter(|_| level > 0);
        named.slots_set.extend(set.map(|most| (level, most)));
    }
    let bonuses = ["bonuses.spell.dc", "bonuses.rsak.attack"].map(|path| narrow(actor.bonus(path, Figure::Other)));
    named.spell_bonus = bonuses.into();
    actor.found.named = named;
}

fn class(actor: &Actor, item: &Value) -> NamedClass {
    let (data, name) = (system(item), item["name"].text());
    let is_own = |it: &&Value| [data["identifier"].text(), &slug(name)].contains(&system(it)["classIdentifier"].text());
    let subclass = actor.items("subclass").find(is_own);
    let casting = |item: &Value| {
        let stored = &system(item)["spellcasting"];
        let slots = match stored.as_str().unwrap_or(stored["progression"].text()) {
            "artificer" => Progression::HalfUp,
            word => word.parse().ok()?,
        };
        Some((slots, stored["ability"].text().parse().ok()))
    };
    let (slots, ability) = subclass.and_then(casting).or_else(|| casting(item)).unzip();
    NamedClass {
        name: short(name),
        levels: u8::try_from(levels(item)).ok(),
        subclass: short(subclass.map_or(&data["subclass"], |it| &it["name"]).text()),
        slots,
        ability: ability.flatten().or(actor.word("attributes.spellcasting").parse().ok()),
    }
}

/// A maximum that cannot be worked out is no loss where the rules know the feature, so it is not noted.
fn uses(actor: &Actor, item: &Value) -> Option<Uses> {
    let stored = &system(item)["uses"];
    let most = stored["max"].number().or_else(|| actor.worked_out(stored["max"].text())?.constant());
    let used = match (stored["spent"].whole(), stored["value"].whole()) {
        (None, Some(left)) if stored["per"].is_string() => Used::Left(count(Some(left))),
        (spent, _) => Used::Spent(count(spent)),
    };
    let periods = || stored["recovery"].each().map(|it| it["period"].text()).chain([stored["per"].text()]);
    let by_rest = periods().any(|period| matches!(period, "sr" | "lr" | "day" | "dawn" | "dusk"));
    let most = count(most.filter(|_| by_rest).map(|most| most as i64));
    (most > 0 || used != Used::Spent(0)).then(|| Uses {
        most,
        used,
        short_rest: periods().any(|period| period == "sr"),
    })
}

fn spells(actor: &mut Actor, named: &mut Named) {
    let method = |spell: &Value| {
        system(spell)["method"].as_str().unwrap_or(system(spell).at("preparation.mode").text()).to_owned()
    };
    let needs_tick = |spell: &Value| {
        system(spell)["level"].whole() > Some(0) && matches!(method(spell).as_str(), "spell" | "prepared" | "")
    };
    let tick = |spell: &Value| {
        system(spell)["prepared"].whole().unwrap_or(system(spell).at("preparation.prepared").is_true().into())
    };
    // One who knows its spells, and prepares none, has no need to tick them.
    let prepares = actor.items("spell").any(|spell| needs_tick(spell) && tick(spell) == 1);
    let mut unprepared = 0;
    for spell in actor.items("spell") {
        if prepares && needs_tick(spell) && tick(spell) == 0 {
            unprepared += 1;
            continue;
        }
        let (name, limit) = (spell["name"].text(), uses(actor, spell));
        let free = matches!(method(spell).as_str(), "atwill" | "innate") && system(spell)["level"].whole() > Some(0);
        if !free && limit.is_some() {
            named.spell(name, false, 0);
        }
        named.spell(name, free, limit.map_or(0, |limit| limit.most));
        named.uses.extend(limit.map(|limit| (short(name), limit)));
    }
    if unprepared > 0 {
        actor.found.note(Figure::Other, format!("Left out, as not prepared: {}.", counted(unprepared, "spell")));
    }
}
