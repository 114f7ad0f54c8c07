//! 5e-bits and 5etools files.

use serde_json::{Value, json};

use super::{is_noted, one, read};
use crate::creature::{Ability, Armor, Sheet, Size, Skill, Timing};
use crate::import::{Figure, Need};
use crate::word::Id;

pub fn srd_row() -> Value {
    json!({
        "name": "Reed Knight", "size": "Small", "type": "plant", "challenge_rating": 0.5,
        "armor_class": [{"type": "natural", "value": 13}, {"type": "armor", "value": 15, "armor": [{"name": "Shield"}]}],
        "hit_points": 18, "hit_dice": "4d6", "speed": {"walk": "20 ft.", "fly": "10 ft.", "hover": true},
        "strength": 12, "dexterity": 14, "constitution": 13, "intelligence": 6, "wisdom": 10, "charisma": 5,
        "proficiencies": [
            {"value": 3, "proficiency": {"name": "Saving Throw: CON"}},
            {"value": 4, "proficiency": {"name": "Skill: Sleight of Hand"}}
        ],
        "damage_vulnerabilities": ["fire"], "condition_immunities": [{"name": "Blinded"}],
        "actions": [{
            "name": "Pollen", "usage": {"type": "recharge on roll", "min_value": 6},
            "desc": "One creature must succeed on a DC 11 Constitution saving throw or be blinded for 1 minute."
        }]
    })
}

pub fn tools_row() -> Value {
    json!({
        "name": "Salt Captain", "source": "Own", "size": ["S", "M"], "type": {"type": "humanoid", "tags": ["elf"]},
        "ac": [{"ac": 16, "from": ["{@item chain shirt|phb}", "{@item shield|phb}"]}, {"ac": 18, "condition": "at sea"}],
        "hp": {"average": 39, "formula": "6d8 + 12"}, "cr": {"cr": "5", "lair": "6"}, "initiative": {"proficiency": 1},
        "speed": {"walk": 30, "fly": {"number": 20, "condition": "(hover)"}},
        "str": 14, "dex": 13, "con": 15, "int": 10, "wis": 11, "cha": 12, "save": {"con": "+5"},
        "resist": ["cold", {"resist": ["bludgeoning", "slashing"], "note": "from nonmagical attacks"}],
        "spellcasting": [{"name": "Spellcasting", "displayAs": "action", "daily": {"1e": ["{@spell fog cloud|XPHB}"]}}],
        "action": [
            {"name": "Multiattack", "entries": ["The captain makes two Cutlass attacks."]},
            {"name": "Cutlass", "entries": ["{@atk mw} {@hit 5} to hit. {@h}5 ({@damage 1d6 + 2}) slashing damage."]},
            {"name": "Brine {@recharge 5}", "entries": [
                "{@actSave con} {@dc 13}, each creature in a 30-foot {@variantrule Cone [Area of Effect]|XPHB|Cone}. \
                 {@actSaveFail} 7 ({@damage 2d6}) Acid damage. {@actSaveSuccess} Half damage."
            ]}
        ]
    })
}

pub fn copy_of(name: &str, changes: Value) -> Value {
    json!({"name": "Copy", "source": "Own", "_copy": {"name": name, "source": "Own", "_mod": changes}})
}

fn names(sheet: &Sheet) -> Vec<&str> {
    sheet.actions.iter().map(|action| &*action.name).collect()
}

#[test]
fn an_srd_row_is_read_alone_or_in_a_list() {
    let sheet = one(&srd_row().to_string()).sheet;
    assert_eq!(one(&json!([srd_row()]).to_string()).sheet, sheet);
    assert_eq!((sheet.ac, sheet.shield.is_some(), sheet.armor), (Some(15), true, Armor::None));
    assert_eq!((sheet.rank.to_string(), sheet.max_hp, sheet.speed.hover), ("CR 1/2".into(), Some(18), true));
    assert_eq!((sheet.save(Ability::Con), sheet.skill(Skill::SleightOfHand)), (3, 4));
    assert_eq!((sheet.actions[0].recharge, sheet.actions[0].save.as_ref().map(|save| save.dc)), (Some(6), Some(11)));
    assert_eq!(sheet.defences.vulnerable, [Id::new("fire")]);
    assert!(sheet.body.lacks.contains(&Id::new("lungs")));
}

#[test]
fn a_5etools_monster_is_read_through_its_tags() {
    let found = one(&json!({"monster": [tools_row()]}).to_string());
    let sheet = &found.sheet;
    assert_eq!((sheet.size, sheet.ac, sheet.armor, sheet.initiative), (Size::Medium, Some(16), Armor::Medium, Some(4)));
    assert_eq!((sheet.rank.to_string(), sheet.speed.fly, sheet.speed.hover), ("CR 5".into(), 20, true));
    assert_eq!((sheet.defences.resist.len(), sheet.defences.resist_nonmagical.len()), (1, 2));
    assert_eq!(names(sheet), ["Cutlass", "Brine", "Spellcasting"]);
    assert_eq!(sheet.actions[0].text, "Melee Weapon Attack: +5 to hit. Hit: 5 (1d6 + 2) slashing damage.");
    assert_eq!((sheet.actions[1].recharge, sheet.actions[1].targets, sheet.multiattack.len()), (Some(5), Some(3), 1));
    assert_eq!((&*sheet.spells[0].heading, &*sheet.spells[0].spells[0]), ("1/day each", "fog cloud"));
    assert!(is_noted(&found, Figure::Ac, "18 at sea"));
}

#[test]
fn special_figures_are_reported_and_a_missing_rating_is_asked_for() {
    let mut row = tools_row();
    (row["ac"], row["hp"], row["cr"]) =
        (json!([{"special": "13 + PB"}]), json!({"special": "half its owner's"}), Value::Null);
    let found = one(&row.to_string());
    assert_eq!((found.sheet.ac, found.sheet.max_hp, &found.needs[..]), (Some(13), None, &[Need::Rank][..]));
    assert!(is_noted(&found, Figure::Ac, "13 + PB") && is_noted(&found, Figure::HitPoints, "No hit points"));
}

#[test]
fn a_copy_takes_its_base_from_the_file_and_changes_it() {
    let hook = json!({"name": "Hook", "entries": ["{@atkr m} {@hit +4}. {@h}3 ({@damage 1d6}) Piercing damage."]});
    let mut copy = copy_of(
        "salt captain",
        json!({
            "*": {"mode": "replaceTxt", "replace": "the CAPTAIN", "with": "The mate", "flags": "i"},
            "action": [{"mode": "removeArr", "names": "Brine {@recharge 5}"}, {"mode": "appendArr", "items": hook}],
            "_": {"mode": "scalarAddHit", "scalar": 1}
        }),
    );
    copy["con"] = json!(18);
    let found = read(&json!({"monster": [copy, tools_row()]}).to_string()).found.remove(0);
    assert_eq!((&*found.sheet.name, found.sheet.abilities[Ability::Con], found.sheet.max_hp), ("Copy", 18, Some(39)));
    assert_eq!(names(&found.sheet), ["Cutlass", "Hook", "Spellcasting"]);
    assert!(found.sheet.traits[0].text.starts_with("The mate makes"));
    assert!(is_noted(&found, Figure::Other, "scalarAddHit"));
}

#[test]
fn a_copy_takes_a_base_that_is_not_in_the_file_from_the_bestiary() {
    let kick = json!({"name": "Kick", "entries": ["{@atk mw} {@hit 4} to hit. {@h}2 bludgeoning damage."]});
    let mut copy = copy_of(
        "Wight",
        json!({
            "action": {"mode": "replaceArr", "replace": "Longbow", "items": kick},
            "resist": {"mode": "appendArr", "items": "fire"}
        }),
    );
    (copy["hp"], copy["immune"]) = (json!({"average": 60}), Value::Null);
    let sheet = one(&json!({"monster": [copy]}).to_string()).sheet;
    assert_eq!((sheet.max_hp, sheet.ac, sheet.rank.to_string()), (Some(60), Some(14), "CR 3".into()));
    assert_eq!(names(&sheet), ["Life Drain", "Longsword", "Kick"]);
    assert_eq!((sheet.defences.resist, sheet.defences.immune), (vec![Id::new("necrotic"), Id::new("fire")], vec![]));
    assert!(sheet.multiattack.len() == 2 && sheet.actions.iter().all(|action| action.timing == Timing::Action));
}

#[test]
fn a_copy_of_nothing_or_of_itself_is_skipped_with_the_reason() {
    let link = |name: &str, base: &str| json!({"name": name, "_copy": {"name": base}});
    let reading =
        read(&json!({"monster": [link("A", "B"), link("B", "A"), link("C", "Nobody"), 7, tools_row()]}).to_string());
    let reasons: Vec<_> = reading.skipped.iter().map(|skipped| &skipped.reason[..24]).collect();
    assert_eq!(reasons[1..], ["It is a copy of a copy m", "It is a copy of \"Nobody\"", "This entry is not a mons"]);
    assert_eq!(reading.found.len(), 1);
}

#[test]
fn changes_that_grow_without_end_are_refused() {
    let grow = json!({"mode": "replaceTxt", "replace": ".+", "with": "$0".repeat(1_000)});
    let reading = read(
        &json!({"monster": [tools_row(), copy_of("Salt Captain", json!({"action": vec![grow; 50]}))]}).to_string(),
    );
    assert!(reading.skipped[0].reason.contains("Split the file"));
}
