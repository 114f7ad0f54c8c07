use itertools::Itertools;
use serde_json::json;
use strum::VariantArray;

use super::*;

const TOTEMS: &str = include_str!("../../packs/totems.toml");

fn extending(changes: &str, edition: Edition) -> RuleFile {
    RuleFile::read_under(&format!("extends = \"critical-injuries\"\n{changes}"), edition).unwrap()
}

/// The library as packs of a size that a user's may have.
fn library(edition: Edition) -> Vec<RuleFile> {
    let pack = Pack::built_in();
    let part = |(section, ids): (&str, Vec<Id>)| {
        let mut whole = json!(pack);
        ids.iter().for_each(|id| whole[section][id.as_str()] = pack.entry(section, id.as_str(), edition).unwrap());
        RuleFile::of(&serde_json::from_value(whole).unwrap(), &Options { edition, ..Options::default() })
    };
    let parts =
        |section| pack.ids(section).chunks(crate::limits::DEFINITIONS).map(|ids| (section, ids.to_vec())).collect_vec();
    LIBRARY.into_iter().flat_map(parts).map(part).collect()
}

#[test]
fn the_library_passes_the_checks_of_a_pack_and_is_read_back_as_it_is_written() {
    let mut mistakes = Vec::new();
    for rules in Edition::VARIANTS.iter().flat_map(|&edition| library(edition)) {
        match RuleFile::read(&rules.whole()) {
            Ok(read) => assert!(read == rules && RuleFile::read(&rules.changes()).unwrap().pack == rules.pack),
            Err(faults) => mistakes.extend(faults.0.iter().map(|it| format!("{}: {}", it.place, it.message))),
        }
    }
    assert!(mistakes.is_empty(), "{}", mistakes.iter().unique().join("\n"));
}

#[test]
fn an_entry_with_a_built_in_id_states_only_what_differs() {
    for &edition in Edition::VARIANTS {
        let mut wanted = Pack::built_in().entry("spells", "cure-wounds", edition).unwrap();
        wanted["spell"]["level"] = json!(2);
        let change = "spells.cure-wounds.spell.level = 2";
        assert_eq!(json!(extending(change, edition).pack)["spells"], json!({ "cure-wounds": wanted }));
        let stated = extending(&format!("{change}\noptions.edition = {edition}"), Edition::Y2014);
        assert_eq!(json!(stated.pack)["spells"], json!({ "cure-wounds": wanted }));
    }
}

#[test]
fn a_trigger_is_changed_by_its_number_and_removed_by_its_moment() {
    let triggers =
        |change: &str| json!(extending(change, Edition::Y2014).pack)["spells"]["fireball"]["triggers"].clone();
    let cold = triggers("spells.fireball.triggers.1.steps = [{ damage = \"6d6 Cold\" }]");
    assert_eq!((&cold[0]["steps"], &cold[0]["roll"]), (&json!([{ "damage": "6d6 cold" }]), &json!({ "save": "dex" })));
    assert_eq!(triggers("spells.fireball.triggers.remove = \"used\""), json!(null));
}

#[test]
fn a_replaced_section_starts_its_entries_empty() {
    let pack = extending("replace = \"features\"\nfeatures.rage.name = \"Calm\"", Edition::Y2014).pack;
    assert_eq!(json!(pack)["features"], json!({ "rage": { "name": "Calm" } }));
}

#[test]
fn own_entries_are_exported_whole_or_as_changes() {
    let rules = RuleFile::of(&RuleFile::read(TOTEMS).unwrap().pack, &Options::default());
    let changes = rules.changes();
    assert!(changes.contains("[classes.barbarian.subclasses.bear-totem]") && !changes.contains("hit-die"), "{changes}");
    for text in [rules.whole(), changes] {
        assert_eq!(RuleFile::read_under(&text, Edition::Y2024).unwrap().pack, rules.pack, "{text}");
    }
}

#[test]
fn the_editor_adds_changes_and_gives_back() {
    let rules = RuleFile::of(&Pack::built_in(), &Options::default());
    let mut rage = rules.pack.entry("features", "rage", Edition::Y2014).unwrap();
    assert_eq!(rules.edited("features.rage", rage.clone()).unwrap().pack, rules.pack);
    rage["uses"] = json!("9");
    let changed = rules.edited("features.rage", rage).unwrap();
    assert_eq!(json!(changed.pack)["features"]["rage"]["uses"], "9");
    assert_eq!(changed.edited("features.rage", json!(null)).unwrap().pack, rules.pack);
    assert!(rules.edited("features.", json!({ "name": "Rage" })).unwrap_err()[0].message.contains("already"));
    let slip = json!({ "name": "Hide", "triggers": [{ "when": "hits", "steps": ["resist"] }] });
    assert_eq!(rules.edited("features.", slip).unwrap_err()[0].field, "triggers.1.steps.1");
}
