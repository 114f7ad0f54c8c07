use serde_json::json;

use super::*;
use crate::creature::{Ability, Armor, Rank, Size, Skill};
use crate::import::Need;

#[test]
fn a_multiclass_characters_figures_are_derived() {
    let found = one(BEYOND);
    let sheet = &found.sheet;
    assert_eq!((sheet.rank, sheet.size, sheet.abilities[Ability::Con]), (Rank::Level(7), Size::Small, 16));
    // 52, 3 a level for Constitution, 2 a level for Tough, and 1 for each sorcerer level.
    assert_eq!((sheet.max_hp, found.hp), (Some(89), Some(79)));
    assert_eq!((sheet.ac, sheet.speed.walk), (Some(10 + 3 + 3 + 3), 35));
    assert_eq!((sheet.save(Ability::Con), sheet.save(Ability::Cha), sheet.skill(Skill::Athletics)), (6, 0, 5));
    assert_eq!(attack(sheet, "Ember Rapier"), (Some(7), "1d8+4 piercing + 1d6 fire".into()));
    assert_eq!(sheet.actions[0].times, Some(2));
}

#[test]
fn a_defence_that_holds_only_sometimes_is_noted_and_left_out() {
    let found = one(BEYOND);
    assert_eq!(words(&found.sheet.defences.resist), ["poison"]);
    assert!(notes(&found, Figure::Defences).contains("While raging"));
}

#[test]
fn an_item_counts_once_it_is_attuned() {
    let sheet = edited(BEYOND, &[("/data/inventory/0/isAttuned", json!(true))]).sheet;
    assert_eq!((sheet.abilities[Ability::Con], sheet.max_hp), (19, Some(96)));
}

#[test]
fn heavy_armor_replaces_unarmored_defense_and_fast_movement() {
    let sheet = edited(BEYOND, &[("/data/inventory/1/equipped", json!(true))]).sheet;
    assert_eq!((sheet.armor, sheet.ac, sheet.speed.walk), (Armor::Heavy, Some(21), 25));
}

#[test]
fn what_the_player_typed_over_the_sheet_wins() {
    let typed = json!([{"typeId": 1, "value": 23}, {"typeId": 39, "valueId": "3", "value": 2}]);
    let edits = [
        ("/data/overrideStats/0/value", json!(8)),
        ("/data/overrideHitPoints", json!(50)),
        ("/data/characterValues", typed),
        ("/data/customSpeeds", json!([{"movementId": 4, "distance": 50}])),
        ("/data/customDefenseAdjustments", json!([{"type": 2, "adjustmentId": 25}])),
    ];
    let sheet = edited(BEYOND, &edits).sheet;
    assert_eq!((sheet.abilities[Ability::Con], sheet.max_hp, sheet.ac), (8, Some(50), Some(23)));
    assert_eq!((sheet.save(Ability::Con), sheet.speed.fly, words(&sheet.defences.immune)), (4, 50, vec!["fire"]));
}

#[test]
fn a_backgrounds_scores_replace_the_species() {
    let edits = [
        ("/data/background", json!({"definition": {"grantedFeats": [{"name": "Ability Scores", "featIds": [9]}]}})),
        (
            "/data/modifiers/feat",
            json!([{"type": "bonus", "subType": "constitution-score", "value": 1, "componentId": 9}]),
        ),
    ];
    assert_eq!(edited(BEYOND, &edits).sheet.abilities[Ability::Con], 15);
}

#[test]
fn increases_stop_at_twenty() {
    assert_eq!(edited(BEYOND, &[("/data/stats/2/value", json!(19))]).sheet.abilities[Ability::Con], 20);
}

#[test]
fn an_unfinished_character_is_asked_about() {
    let found = edited(BEYOND, &[("/data/stats/2/value", json!(null)), ("/data/classes", json!([]))]);
    assert_eq!(found.needs, [Need::Rank, Need::Constitution]);
}

#[test]
fn every_envelope_gives_the_same_character() {
    let bare = &serde_json::from_str::<Value>(BEYOND).unwrap()["data"];
    for json in [bare.clone(), json!({"character": bare}), json!([bare])] {
        assert_eq!(one(json.to_string()), one(BEYOND));
    }
}
