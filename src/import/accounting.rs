//! Holds each entry's figures against its wording, and says what became no figure.

use itertools::Itertools;

use super::prose::pattern;
use super::{Figure, Found};
use crate::creature::{Action, Sheet, feature_id};
use crate::dice::Amount;
use crate::word::listed;

pub fn check(found: &mut Found) {
    let (sheet, mut notes) = (&found.sheet, Vec::new());
    // Those two are played as the actions that they name or hold.
    let traits = sheet.traits.iter().filter(|it| !matches!(it.name.as_str(), "Multiattack" | "Lair Actions"));
    let traits = traits.map(|it| (&it.name, &it.text, None));
    for (name, text, action) in traits.chain(sheet.actions.iter().map(|it| (&it.name, &it.text, Some(it)))) {
        let (unused, figure) = (unused(sheet, name, text, action), action.map_or(Figure::Other, |_| Figure::Actions));
        if !unused.is_empty() {
            notes.push((figure, format!("{name} has {} in its wording, left to the table.", listed(unused, "and"))));
        }
        if let Some(slip) = slip(text) {
            notes.push((figure, format!("In {name}, the average and the dice of \"{slip}\" disagree. Check them.")));
        }
    }
    notes.into_iter().for_each(|(figure, text)| found.note(figure, text));
}

/// The dice, DCs and bonuses to hit that neither the action nor a feature read from it holds.
fn unused(sheet: &Sheet, name: &str, text: &str, action: Option<&Action>) -> Vec<String> {
    let figures = pattern!(
        r"(?i-u)\b(?<dice>\d*d\d+)\b|\bDC:? ?(?<dc>\d+)|(?<hit>[+-] ?\d+) to hit|attack roll: ?(?<roll>[+-] ?\d+)",
        r"|\((?<garbled>\d+ ?d ?[a-z][a-z0-9]?)[ +)-]"
    );
    let mut features = None;
    let mut in_feature = |words: &[String]| {
        let written = features.get_or_insert_with(|| written_features(sheet, name, action));
        let mut held = written.split(|letter: char| !letter.is_ascii_alphanumeric());
        held.any(|word| words.iter().any(|it| it == word))
    };
    let mut unused = Vec::new();
    for found in figures.captures_iter(text).take(crate::limits::TERMS) {
        let number = ["dc", "hit", "roll"].iter().find_map(|&key| super::prose::number(found.name(key)?.as_str()));
        let (is_held, shown) = if let Some(dice) = found.name("dice") {
            let (dice, pool) = (dice.as_str().to_lowercase(), dice.as_str().parse::<Amount>().ok());
            let is_rolled = |amount: &Amount| pool.iter().flat_map(|it| &it.pools).all(|it| amount.pools.contains(it));
            let held = pool.is_some() && action.is_some_and(|action| amounts(action).any(is_rolled));
            (held || in_feature(&[dice.clone(), format!("1{dice}")]), dice)
        } else if let (Some(dc), Some(_)) = (number, found.name("dc")) {
            let own = action.into_iter().flat_map(|it| [it.save.as_ref().map(|save| save.dc), it.escape]);
            (own.chain([sheet.build.spell_dc]).contains(&Some(dc)) || in_feature(&[dc.to_string()]), format!("DC {dc}"))
        } else if let Some(bonus) = number {
            let own = [action.and_then(|it| it.to_hit), sheet.build.spell_attack];
            (own.contains(&Some(bonus)) || in_feature(&[bonus.to_string()]), format!("{bonus:+} to hit"))
        } else {
            (false, format!("\"{}\"", &found["garbled"]))
        };
        unused.extend((!is_held && !unused.contains(&shown)).then_some(shown));
    }
    unused
}

fn amounts(action: &Action) -> impl Iterator<Item = &Amount> {
    let parts = action.damage.parts.iter().chain(action.save.iter().flat_map(|save| &save.damage.parts));
    parts.map(|part| &part.amount).chain(&action.healing)
}

/// A feature's figures are in many places, so they are looked for in its written form.
fn written_features(sheet: &Sheet, name: &str, action: Option<&Action>) -> String {
    let own = sheet.derived.features.iter().find(|it| it.id == feature_id(name)).map(|it| it.feature.clone());
    let pack = crate::pack::Pack::built_in();
    let usual = || pack.traits(crate::pack::Edition::Y2014).get(feature_id(name)).filter(|_| action.is_none()).cloned();
    let figures = own.or_else(usual).map(|it| crate::feature::Feature { text: String::new(), ..(*it).clone() });
    figures.and_then(|it| serde_json::to_string(&it).ok()).unwrap_or_default()
}

/// The first `7 (4d6)` whose average is not that of its dice.
fn slip(text: &str) -> Option<&str> {
    let mut rolls =
        pattern!(r"\b(\d{1,4}) ?\((\d+d\d+(?: ?[+-] ?\d+)?)\)").captures_iter(text).take(crate::limits::TERMS);
    let is_off = |found: &regex::Captures| {
        let both = found[1].parse::<f64>().ok().zip(found[2].parse::<Amount>().ok());
        both.is_some_and(|(stated, dice)| (stated - dice.average()).abs() > 1.5)
    };
    rolls.find(is_off).map(|found| found.get_match().as_str())
}
