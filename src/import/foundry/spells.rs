//! A monster's spells, where they are items and its wording lists none.

use std::collections::BTreeMap;

use serde_json::Value;

use super::actor::Actor;
use super::item::system;
use crate::import::loose::{Loose, narrow};
use crate::import::prose;
use crate::sheet::{KnownSpell, SpellList};
use crate::word::Id;

fn small(value: &Value) -> Option<u8> {
    u8::try_from(value.whole()?).ok().filter(|&count| count > 0)
}

pub fn read(actor: &mut Actor) {
    if actor.found.sheet.spells.is_empty() {
        actor.found.sheet.spells = lists(actor);
        let mut build = std::mem::take(&mut actor.found.sheet.build);
        actor.items("spell").for_each(|spell| prose::learn(&mut build, spell["name"].text(), how(spell)));
        actor.found.sheet.build = build;
    }
    if !actor.found.sheet.build.spells.is_empty() {
        figures(actor);
    }
}

fn lists(actor: &Actor) -> Vec<SpellList> {
    let mut levels = BTreeMap::<i64, Vec<String>>::new();
    for spell in actor.items("spell") {
        let level = system(spell)["level"].whole().unwrap_or(0).clamp(0, 9);
        levels.entry(level).or_default().push(spell["name"].text().into());
    }
    let heading = |level| if level == 0 { "Cantrips".into() } else { format!("Level {level}") };
    levels.into_iter().map(|(level, spells)| SpellList { heading: heading(level), spells }).collect()
}

fn how(spell: &Value) -> KnownSpell {
    let data = system(spell);
    let method = data["method"].as_str().unwrap_or(data.at("preparation.mode").text());
    let uses = small(data.at("uses.max"));
    KnownSpell {
        uses,
        at_will: uses.is_none() && matches!(method, "atwill" | "innate"),
        ..KnownSpell::new(Id::new(""))
    }
}

/// Those that the wording did not give.
fn figures(actor: &mut Actor) {
    let ability = actor.word("attributes.spellcasting").parse().ok();
    let attack = ability.map(|ability| narrow(actor.proficiency + actor.modifier(ability)));
    // Foundry works the maximum out and does not store it, so what is left may be all there is to go by.
    let slots = |level: u8| {
        let stored = &actor.data["spells"][format!("spell{level}")];
        ["override", "max", "value"].iter().find_map(|key| small(&stored[key])).unwrap_or(0)
    };
    let mut slots: Vec<u8> = (1..=9).map(slots).collect();
    slots.truncate(slots.iter().rposition(|&count| count > 0).map_or(0, |last| last + 1));
    let level = small(actor.data.at("attributes.spell.level")).or(small(actor.data.at("details.spellLevel")));
    let build = &mut actor.found.sheet.build;
    build.spell_ability = build.spell_ability.or(ability);
    build.spell_dc = build.spell_dc.or(attack.map(|attack| attack + 8));
    build.spell_attack = build.spell_attack.or(attack);
    build.slots = build.slots.take().or((!slots.is_empty()).then_some(slots));
    build.caster_level = build.caster_level.or(level);
}
