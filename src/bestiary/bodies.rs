//! A body for a monster whose stat block says nothing of limbs.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::creature::{Body, Sheet};
use crate::word::Id;

/// The most words in one of the table's names.
const LONGEST: usize = 2;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Plan {
    legs: u8,
    arms: u8,
    wings: u8,
    lacks: Vec<Id>,
    kinds: Vec<String>,
    words: String,
}

static PLANS: LazyLock<BTreeMap<String, Plan>> =
    LazyLock::new(|| crate::word::built_in_toml(include_str!("bodies.toml")));

static BY_WORDS: LazyLock<FxHashMap<&str, &Plan>> = LazyLock::new(|| {
    PLANS.values().flat_map(|plan| plan.words.split(',').map(move |words| (words.trim(), plan))).collect()
});

/// By its name where the table knows a word of it, and otherwise by its type and speeds.
pub fn guess_body(sheet: &Sheet) -> Body {
    let plan = by_name(sheet).or_else(|| by_kind(sheet)).unwrap_or(&PLANS["humanoid"]);
    let flies = sheet.speed.fly > 0;
    // What hovers is held up by something other than wings, unless its name says that it has them.
    let wings = if flies && (!sheet.speed.hover || by_name(sheet).is_some()) { plan.wings } else { 0 };
    let needs_wings = !(flies && (wings == 0 || sheet.speed.hover));
    Body { legs: plan.legs, arms: plan.arms, wings, lacks: plan.lacks.clone(), needs_wings, ..Body::default() }
}

fn by_name(sheet: &Sheet) -> Option<&'static Plan> {
    let name = sheet.name.to_lowercase();
    let words = name.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty());
    let words = words.take(crate::limits::NAME).collect_vec();
    let kind = sheet.kind.to_lowercase();
    if words.contains(&"swarm") || kind.contains("swarm") {
        return Some(&PLANS["formless"]);
    }
    // A Wolf Rider and a Dragon Cultist are people, whatever they are named after.
    if kind.contains("humanoid") && !words.contains(&"form") {
        let listed = words
            .iter()
            .rev()
            .find_map(|word| BY_WORDS.get(word).filter(|plan| plan.arms == 2 && plan.lacks.is_empty()));
        let usual = &PLANS[if sheet.speed.fly > 0 && !sheet.speed.hover { "winged-humanoid" } else { "humanoid" }];
        return Some(listed.filter(|plan| plan.legs != 2).copied().unwrap_or(usual));
    }
    let runs = (1..=LONGEST).rev().flat_map(|length| words.windows(length).rev());
    runs.into_iter().find_map(|run| BY_WORDS.get(run.join(" ").as_str()).copied())
}

fn by_kind(sheet: &Sheet) -> Option<&'static Plan> {
    let (kind, speed) = (sheet.kind.to_lowercase(), sheet.speed);
    if sheet.traits.iter().any(|feature| feature.name.starts_with("Incorporeal") || feature.name == "Amorphous") {
        return Some(&PLANS["formless"]);
    }
    if kind.contains("beast") && (speed.fly > 0 || speed.walk == 0) {
        return Some(&PLANS[if speed.fly > 0 { "bird" } else { "fish" }]);
    }
    PLANS.values().find(|plan| plan.kinds.iter().any(|listed| kind.contains(listed)))
}
