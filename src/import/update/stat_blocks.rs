//! A monster's sheet with what its stat block gives today, and with all that the game master has changed.

use itertools::Itertools;
use serde_json::{Value, json};
use strum::VariantArray;

use crate::bestiary::{Bestiary, Query, built_in};
use crate::creature::{Action, Build, GrantedBy, Sheet, Timing};
use crate::import::Found;
use crate::import::prose::{self, Entry};
use crate::pack::Edition;

/// `first` is the sheet as it came to the table, if that is known. Absent: there is nothing to change.
pub(super) fn renewed(own: &Sheet, first: Option<&Sheet>, edition: Edition) -> Option<Sheet> {
    if own.is_character() {
        return None;
    }
    let origin = first.unwrap_or(own);
    let is_imported =
        origin.actions.iter().any(|it| !it.text.is_empty()) || origin.traits.iter().any(|it| !it.text.is_empty());
    let fresh = if is_imported { read_again(origin) } else { from_bestiary(origin, edition)? };
    // Only then is every difference from today's stat block known to be a correction of ours.
    let is_ours = |action: &Action| !is_imported && first.is_some_and(|first| first.actions.contains(action));
    let is_changed = |action: &Action| !origin.actions.contains(action);
    let kept = own.actions.iter().filter_map(|action| match fresh.action(&action.name).map(|it| &fresh.actions[it]) {
        newer if is_ours(action) => newer.cloned(),
        Some(newer) if !is_changed(action) => Some(completed(action, newer).unwrap_or_else(|| action.clone())),
        _ => Some(action.clone()),
    });
    let is_new = |it: &&Action| {
        [own, origin].iter().all(|sheet| sheet.action(&it.name).is_none())
            && (!is_imported || it.timing == Timing::Lair)
    };
    let mut sheet = own.clone();
    sheet.actions = kept.chain(fresh.actions.iter().filter(is_new).cloned()).collect();
    if !is_imported {
        (sheet.traits, sheet.spells) = (fresh.traits.clone(), fresh.spells.clone());
        let is_whole = fresh.multiattack.iter().flatten().all(|it| sheet.action(&it.action).is_some());
        if is_whole && first.is_some_and(|first| first.multiattack == own.multiattack) {
            sheet.multiattack.clone_from(&fresh.multiattack);
        }
    }
    if own.build.spells.is_empty() {
        let Build { spells, slots, spell_ability, spell_dc, spell_attack, caster_level, .. } = fresh.build;
        let build = &mut sheet.build;
        (build.spells, build.slots) = (spells, build.slots.take().or(slots));
        (build.spell_ability, build.caster_level) =
            (build.spell_ability.or(spell_ability), build.caster_level.or(caster_level));
        (build.spell_dc, build.spell_attack) = (build.spell_dc.or(spell_dc), build.spell_attack.or(spell_attack));
    }
    if own.derived.features.iter().all(|it| it.by != GrantedBy::Wording) {
        sheet.derived.features.extend(fresh.derived.features.into_iter().filter(|it| it.by == GrantedBy::Wording));
    }
    sheet.checked().ok().filter(|sheet| sheet != own)
}

/// With the keys that only `newer` has, if the two agree on all the others.
fn completed(own: &Action, newer: &Action) -> Option<Action> {
    fn complete(own: &mut Value, newer: &Value) -> bool {
        let (Value::Object(keys), Value::Object(more)) = (&mut *own, newer) else { return own == newer };
        more.iter().all(|(key, value)| complete(keys.entry(key).or_insert_with(|| value.clone()), value))
    }
    let mut whole = json!(own);
    complete(&mut whole, &json!(Action { text: own.text.clone(), ..newer.clone() }))
        .then(|| crate::word::from_value(&whole).ok())?
}

/// A typed monster may share a name with a built-in one, and a built-in one may have been given another.
fn from_bestiary(origin: &Sheet, edition: Edition) -> Option<Sheet> {
    let agreeing = |sheet: &Sheet| {
        let agrees =
            |own: &&Action| sheet.action(&own.name).is_some_and(|it| completed(own, &sheet.actions[it]).is_some());
        let traits = origin.traits.iter().filter(|own| sheet.traits.iter().any(|it| it.name == own.name));
        origin.actions.iter().filter(agrees).count() + traits.count()
    };
    let others = Edition::VARIANTS.iter().copied().filter(|&it| it != edition);
    let editions = others.chain([edition]).collect_vec();
    let named = editions.iter().filter_map(|&edition| built_in(&origin.name, edition));
    let is_twin =
        |sheet: &Sheet| sheet.abilities == origin.abilities && (sheet.size, &sheet.kind) == (origin.size, &origin.kind);
    let twins = || {
        let all = editions.iter().flat_map(|&edition| Bestiary::default().search(&Query::default(), edition));
        all.filter(|it| is_twin(it) && agreeing(it) > 0).max_by_key(|it| agreeing(it))
    };
    let is_blank = origin.actions.is_empty() && origin.traits.is_empty();
    let best = named.filter(|it| agreeing(it) > 0 || is_twin(it)).max_by_key(|it| (agreeing(it), is_twin(it)));
    best.or_else(|| if is_blank { None } else { twins() }).map(|it| Sheet::clone(&it))
}

/// As the importer reads that wording today.
fn read_again(origin: &Sheet) -> Sheet {
    let blank = Sheet { actions: Vec::new(), traits: Vec::new(), multiattack: Vec::new(), ..origin.clone() };
    let mut found = Found::new(Sheet { build: Build::default(), derived: Default::default(), ..blank });
    let traits = origin.traits.iter().map(|it| Entry::new(None, &it.name, &it.text));
    let actions = origin.actions.iter().map(|it| {
        let limit =
            it.recharge.map(|least| format!(" (Recharge {least}-6)")).or(it.uses.map(|uses| format!(" ({uses}/Day)")));
        Entry::new(Some(it.timing), format!("{}{}", it.name, limit.unwrap_or_default()), &it.text)
    });
    prose::fill(&mut found, traits.chain(actions));
    found.sheet
}
