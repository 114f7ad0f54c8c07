//! The short lines at the top of a stat block.

use std::collections::BTreeMap;

use strum::VariantArray;

use super::{pattern, tidy, wording};
use crate::creature::{Ability, Armor, Challenge, HitDice, Sheet, Side, Size, Skill, Speeds};
use crate::import::character::feet;
use crate::word::fold;

/// The first whole number, with its sign: `+ 5`, `−1`, `1,200`. One too large is the largest there is.
pub fn number(text: &str) -> Option<i32> {
    let found = pattern!(r"([-−–] ?)?(\d+(?:,\d\d\d\b)*)").captures(text)?;
    let value = found[2].replace(',', "").parse().unwrap_or(i32::MAX);
    Some(if found.get(1).is_some() { -value } else { value })
}

/// The first size named, so `Medium or Small` is Medium and a `Medium swarm of Tiny beasts` is too.
pub fn size(text: &str) -> Option<Size> {
    text.split(|letter: char| !letter.is_alphabetic()).find_map(|word| word.parse().ok())
}

/// The creature type out of a line such as `Medium humanoid (goblinoid), chaotic evil`.
pub fn kind(text: &str) -> String {
    let text = wording(text);
    let text = text.split([',', '(']).next().unwrap_or_default().trim();
    let sizes = pattern!(r"^(?:(?:tiny|small|medium|large|huge|gargantuan)(?:-sized?)?(?: or | to |/| |$))+");
    sizes.replace(text, "").chars().take(crate::limits::NAME).collect()
}

/// `30 ft., fly 60 ft. (hover)`. A speed in brackets, for another form, counts only if it is the first of its kind.
pub fn speeds(text: &str) -> Option<Speeds> {
    let text = wording(text);
    let other_unit = pattern!(r"\b(\d{1,4}(?:[.,]\d)?) ?(?:(m|met(?:er|re)s?)|sq|squares?)\b\.?");
    let text = other_unit.replace_all(&text, |found: &regex::Captures| {
        let distance: f64 = found[1].replace(',', ".").parse().unwrap_or_default();
        format!("{} feet", if found.get(2).is_some() { feet(distance, true) } else { feet(distance * 5.0, false) })
    });
    let speed = pattern!(
        r"(?:\b(walk|fly|swim|climb|burrow)\w*(?: or \w+)?(?: speed)?:? ?)?(\d+)(?: ?(?:feet|ft|')? ?\(?(fly|swim|climb|burrow)\w*\)?(?:$|,))?"
    );
    let mut speeds = BTreeMap::new();
    for found in speed.captures_iter(&text) {
        let mode = found.get(1).or(found.get(3)).map_or("walk", |mode| mode.as_str());
        speeds.entry(mode).or_insert(number(&found[2])?);
    }
    let of = |mode| speeds.get(mode).copied().unwrap_or(0);
    let (walk, fly, swim, climb, burrow) = (of("walk"), of("fly"), of("swim"), of("climb"), of("burrow"));
    (!speeds.is_empty()).then_some(Speeds { walk, fly, swim, climb, burrow, hover: text.contains("hover") })
}

/// Puts on the armor and shield named in an AC's remark or a line of gear.
pub fn armor(sheet: &mut Sheet, text: &str) {
    let text = wording(text);
    let text = pattern!(r"(?:natural|mage) armou?r|shield of faith|shield spell|(?:thick|tough|natural) hide", r"|\b(?:no|without|w/o) (?:an? )?(?:shield|armou?r)(?: or (?:shield|armou?r))?|[(,/;] ?\d+ (?:with|w/) ?(?:an? )?shield")
        .replace_all(&text, "");
    let worn = if pattern!(r"breast ?plate|half[- ]?plate|chain shirt|\bscale\b|\bhide\b|elven chain|medium armo")
        .is_match(&text)
    {
        Armor::Medium
    } else if pattern!(r"\bplate|\bsplint|chain ?mail|ring ?mail|heavy armo").is_match(&text) {
        Armor::Heavy
    } else if pattern!(r"leather|padded|studded|armou?r\b|barding").is_match(&text) {
        Armor::Light
    } else {
        Armor::None
    };
    if worn != Armor::None {
        sheet.armor = worn;
        sheet.magic_armor = pattern!(r"\+[1-3] (?:\w+ )?(?:plate|mail|armo|leather|splint|breast|chain|hide)|(?:plate|mail|armou?r|leather),? \(?\+[1-3]|elven chain|dwarven plate|glamoured|\bmagic").is_match(&text);
    }
    if pattern!(r"\bshield\b").is_match(&text) {
        sheet.shield = Some(Side::Left);
    }
}

/// `45 (6d8 + 18)` gives the maximum and the Hit Dice. With dice alone the maximum is their average.
pub fn hit_points(text: &str) -> (Option<i32>, Vec<HitDice>) {
    let text = tidy(text);
    let dice = pattern!(r"\b(\d{1,3}) ?[dD](4|6|8|10|12|20)\b").captures_iter(&text).take(crate::limits::TERMS);
    let dice = dice.filter_map(|found| Some(HitDice { count: found[1].parse().ok()?, sides: found[2].parse().ok()? }));
    let average =
        || text.trim_matches(['(', ')']).parse::<crate::dice::Amount>().ok().map(|dice| dice.average() as i32);
    let stated = pattern!(r"^\d[\d,]*(?:$|[^\dd,])").is_match(&text).then(|| number(&text)).flatten();
    (stated.or_else(average), dice.collect())
}

/// The rating that starts `1/4 (50 XP)`.
pub fn challenge(text: &str) -> Option<Challenge> {
    let text = tidy(text).replace('⁄', "/");
    let text = pattern!(r"^(?i-u:challenge|rating|cr|[ :(])+").replace(&text, "");
    pattern!(r"^(?:1 ?/ ?\d+|0?[.,]\d+|\d+|[⅛¼½])").find(&text)?.as_str().replace(' ', "").parse().ok()
}

fn bonuses(text: &str) -> Vec<(String, i32)> {
    let text = wording(text);
    let each = pattern!(r"(\w[\w ]*)[.:]? ?([+-] ?\d+|\d+)").captures_iter(&text);
    each.filter_map(|found| Some((fold(&found[1]), number(&found[2])?))).collect()
}

/// `Dex +5, Constitution +10`.
pub fn saves(text: &str) -> BTreeMap<Ability, i32> {
    let ability =
        |name: &str| Ability::VARIANTS.iter().copied().find(|ability| name.starts_with(<&str>::from(ability)));
    bonuses(text).into_iter().filter_map(|(name, bonus)| Some((ability(&name)?, bonus))).collect()
}

/// `Sleight of Hand +4, Stealth +6`.
pub fn skills(text: &str) -> BTreeMap<Skill, i32> {
    let skill = |name: &str| Skill::VARIANTS.iter().copied().find(|skill| name.ends_with(&fold(skill.into())));
    bonuses(text).into_iter().filter_map(|(name, bonus)| Some((skill(&name)?, bonus))).collect()
}

/// Whether a figure goes on past its first number: `11 + the level of the spell`.
pub fn is_formula(text: &str) -> bool {
    pattern!(r"^[^(\d]*\d+ ?(?:\+|plus\b|times\b|[x×] |per\b)|^\w[^(]*\d").is_match(text.trim())
}
