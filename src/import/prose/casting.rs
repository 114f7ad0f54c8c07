//! What a monster can cast, and with which figures, from its lists of spells and the wording around them.

use itertools::Itertools;

use super::{number, pattern, wording};
use crate::limits;
use crate::sheet::{Action, Build, KnownSpell, Sheet, SpellList, feature_id};
use crate::word::Id;

pub fn read(sheet: &mut Sheet) {
    let build = &mut sheet.build;
    sheet.spells.iter().for_each(|list| listed(build, list));
    let traits = sheet.traits.iter().map(|it| (&it.name, &it.text, None));
    let entries = traits.chain(sheet.actions.iter().map(|it| (&it.name, &it.text, Some(it))));
    // Where figures differ, those of Spellcasting are the ones that most spells use.
    let entries =
        entries.sorted_by_key(|(name, ..)| (!name.starts_with("Spellcasting"), !name.contains("pellcasting")));
    for (name, text, action) in entries.filter(|(_, text, _)| text.contains("cast")) {
        let text = wording(text).replace("spell casting", "spellcasting").replace("spell-casting", "spellcasting");
        action.into_iter().for_each(|action| cast_by(build, action, &text));
        if action.is_some() || name.contains("pellcasting") || !text.contains("while within") {
            figures(build, &text);
        }
    }
    if build.spells.is_empty() {
        *build = Build::default();
    }
    build.spell_attack = build.spell_attack.or(build.spell_dc.map(|dc| dc - 8));
}

/// `fireball (level 4)`. The first mention of a spell stands.
pub fn learn(build: &mut Build, name: &str, how: KnownSpell) {
    let level = pattern!(r"\(level ([1-9])").captures(name).and_then(|found| found[1].parse().ok());
    let spell = KnownSpell { id: feature_id(name), level: level.or(how.level), ..how };
    let is_new = !spell.id.as_str().is_empty() && build.spells.iter().all(|known| known.id != spell.id);
    if is_new && build.spells.len() < limits::ENTRIES {
        build.spells.push(spell);
    }
}

fn listed(build: &mut Build, list: &SpellList) {
    let heading = list.heading.to_lowercase();
    let figure = |pattern: &regex::Regex| pattern.captures(&heading).and_then(|found| found[1].parse::<u8>().ok());
    let how = KnownSpell {
        at_will: pattern!(r"^(?:at.will|constant)").is_match(&heading),
        uses: figure(pattern!(r"^(\d+) ?/")),
        ..KnownSpell::new(Id::new(""))
    };
    list.spells.iter().for_each(|name| learn(build, name, how));
    // A warlock's are `1st-5th level (3 5th-level slots)`.
    let level = figure(pattern!(r"([1-9])\w\w[ -]level slot")).or(figure(pattern!(r"^(?:level )?([1-9])")));
    if let (Some(level), Some(count)) = (level, figure(pattern!(r"\((\d{1,2}) [^()]*slots?\)"))) {
        let slots = build.slots.get_or_insert_default();
        slots.resize(slots.len().max(level.into()), 0);
        slots[usize::from(level) - 1] = count;
    }
}

/// `The priest casts Bless or Sanctuary`: each spends a use of that action, if those are limited.
fn cast_by(build: &mut Build, action: &Action, text: &str) {
    let spends = action.most_uses().map(|_| Id::new(&action.name));
    let how = KnownSpell { at_will: spends.is_none(), spends, ..KnownSpell::new(Id::new("")) };
    cast_in(text).for_each(|name| learn(build, name, how));
}

/// The spells that an action's wording names.
pub fn cast_in(text: &str) -> impl Iterator<Item = &str> {
    let casts = pattern!(
        r"(?:\bcasts|\bto cast|\breplace one [\w ]+ with) (?:the )?([\w\d'/(), -]+?)",
        r"(?: spell\b| twice| on (?:it|th|her|him)| in response|,? requiring|,? (?:and )?using|, and |\.|$)"
    );
    let vague = pattern!(r"^(?:an?|one|any|it|its|the|this|that|spells?|two)\b");
    let lists = casts.captures_iter(text).filter_map(|found| Some(found.get(1)?.as_str()));
    let names = lists.filter(|list| !vague.is_match(list)).take(4).flat_map(|list| pattern!(r",? or |, ").split(list));
    names.filter(|name| name.len() <= limits::NAME)
}

fn figures(build: &mut Build, text: &str) {
    let first = |pattern: &regex::Regex| {
        pattern.captures(text).and_then(|found| Some(found.iter().skip(1).flatten().next()?.as_str()))
    };
    let bonus = |words: Option<&str>| words.and_then(number).filter(|it| it.abs() <= limits::BONUS);
    let ability = first(pattern!(r"spellcasting ability is (\w{3})|using (\w{3})\w* as (?:the |its )?spellcasting"));
    build.spell_ability = build.spell_ability.or(ability.and_then(|it| it.parse().ok()));
    build.spell_dc = build.spell_dc.or(bonus(first(pattern!(r"spell save dc:? ?(\d+)"))));
    build.spell_attack = build.spell_attack.or(bonus(first(pattern!(r"([+-] ?\d+) to hit with spell attacks"))));
    let level = first(pattern!(r"\b(\d\d?)\w\w[ -]level spellcaster|\blevel (\d\d?) spellcaster"));
    build.caster_level = build.caster_level.or(level.and_then(|it| it.parse().ok()));
}
