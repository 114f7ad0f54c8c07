use serde_json::json;

use super::*;
use crate::creature::{Ability, Armor, Rank, Skill};

#[test]
fn a_characters_figures_are_derived_through_its_effects() {
    let found = one(FOUNDRY_CHARACTER);
    let sheet = &found.sheet;
    assert_eq!((sheet.rank, sheet.max_hp, found.hp), (Rank::Level(4), Some(8 + 5 + 2 + 5 + 4 + 8), Some(20)));
    // The ring's effect is on both the actor and the item, and 12 metres are 40 feet.
    assert_eq!((sheet.ac, sheet.speed.walk), (Some(16), 40));
    assert_eq!((sheet.save(Ability::Dex), sheet.skill(Skill::Acrobatics)), (5, 7));
    assert_eq!(attack(sheet, "Dagger"), (Some(5), "1d4+3 piercing".into()));
    assert!(words(&sheet.feats).contains(&"tough"));
    assert_eq!(found.notes, []);
}

#[test]
fn an_items_effects_need_it_equipped_and_attuned() {
    let edits = [("/items/5/system/attuned", json!(true)), ("/items/4/system/equipped", json!(false))];
    let sheet = edited(FOUNDRY_CHARACTER, &edits).sheet;
    assert_eq!((sheet.abilities[Ability::Con], sheet.max_hp, sheet.ac), (19, Some(44), Some(15)));
    assert_eq!(words(&sheet.defences.resist), ["cold"]);
}

#[test]
fn switching_off_the_actors_copy_switches_off_the_effect() {
    assert_eq!(edited(FOUNDRY_CHARACTER, &[("/effects/0/disabled", json!(true))]).sheet.ac, Some(15));
}

#[test]
fn armor_caps_dexterity() {
    let armor =
        json!({"equipped": true, "type": {"value": "medium"}, "armor": {"value": 14, "dex": 2, "magicalBonus": 1}});
    let edits = [("/items/5/system", armor), ("/system/attributes/ac/calc", json!("default"))];
    let sheet = edited(FOUNDRY_CHARACTER, &edits).sheet;
    assert_eq!((sheet.armor, sheet.ac), (Armor::Medium, Some(14 + 2 + 1 + 1)));
}

#[test]
fn a_formula_is_worked_out_or_reported_beside_its_figure() {
    let custom = |formula| {
        edited(FOUNDRY_CHARACTER, &[("/system/attributes/ac", json!({"calc": "custom", "formula": formula}))])
    };
    assert_eq!(custom("12 + min(@abilities.dex.mod, 2) + @prof").sheet.ac, Some(17));
    assert!(notes(&custom("12 + @flags.mystery"), Figure::Ac).contains("12 + @flags.mystery"));
}

#[test]
fn an_old_monster_keeps_its_poison_apart_from_its_bite() {
    let sheet = &all(FOUNDRY_MONSTERS).found[0].sheet;
    assert_eq!((sheet.rank.to_string(), sheet.ac, sheet.speed.swim), ("CR 1/2".into(), Some(13), 30));
    assert_eq!(attack(sheet, "Bite"), (Some(4), "1d6+2 piercing".into()));
    assert_eq!(sheet.actions[0].save.as_ref().unwrap().damage.to_string(), "2d4 poison");
    assert_eq!(words(&sheet.defences.resist_nonmagical), ["bludgeoning", "piercing", "slashing"]);
}

#[test]
fn a_new_monsters_actions_come_from_its_activities() {
    let sheet = &all(FOUNDRY_MONSTERS).found[1].sheet;
    assert_eq!(attack(sheet, "Rend"), (Some(7), "2d6+4 slashing".into()));
    assert_eq!((sheet.multiattack[0][0].action.as_str(), sheet.multiattack[0][0].times), ("Rend", 2));
    let (breath, save) = (&sheet.actions[1], sheet.actions[1].save.as_ref().unwrap());
    assert_eq!(
        (breath.recharge, save.dc, save.damage.to_string(), save.negates),
        (Some(5), 14, "6d6 fire".into(), false)
    );
    assert_eq!(sheet.body.wings, 2);
}

#[test]
fn the_buttons_of_a_description_give_the_figures_of_their_own_activities() {
    let mut drake = serde_json::from_str::<Value>(FOUNDRY_MONSTERS).unwrap()[1].take();
    let dice = |number: u8, kind: &str| json!({ "number": number, "denomination": 4, "types": [kind] });
    let rend = &mut drake["items"][1]["system"];
    rend["activities"]["a"]["damage"]["parts"] = json!([dice(1, "fire")]);
    rend["activities"]["b"] = json!({ "type": "save", "save": { "ability": [], "dc": { "calculation": "con" } } });
    rend["activities"]["c"] = json!({ "type": "damage", "damage": { "parts": [dice(3, "poison")] } });
    rend["description"]["value"] = json!(
        "[[/attack extended]]. [[/damage average extended]], and the target is grappled (escape DC \
         [[lookup @skills.ath.passive]]). It must succeed on a DC [[lookup @save.dc.value activity=b]] Constitution \
         saving throw or take [[/damage average activity=c]] damage."
    );
    let mends = json!({ "name": "Mending", "type": "feat", "system": {
        "description": { "value": "The drake regains [[lookup @healing.formula activity=h]] hit points at the start of its turn." },
        "activities": { "h": { "type": "heal", "healing": { "bonus": "10" } } },
    }});
    drake["items"].as_array_mut().unwrap().push(mends);
    let found = one(drake.to_string());
    let (rend, features) = (&found.sheet.actions[0], json!(found.sheet.derived.features).to_string());
    let save = rend.save.as_ref().unwrap();
    assert_eq!(attack(&found.sheet, "Rend"), (Some(7), "2d6+4 slashing + 1d4 fire".into()));
    assert_eq!((rend.escape, save.dc, save.damage.to_string()), (Some(14), 14, "3d4 poison".into()));
    assert!(features.contains(r#"{"heal":"10"}"#), "{features}");
    assert_eq!(found.notes, []);

    drake["items"][1]["system"]["activities"]["c"] = json!({ "type": "damage" });
    assert!(notes(&one(drake.to_string()), Figure::Actions).contains("could not be worked out"));
    drake["items"][1]["system"]["description"]["value"] = json!("Or [[/damage attackMode=twoHanded]] damage.");
    assert!(notes(&one(drake.to_string()), Figure::Actions).contains("could not be worked out"));
}

#[test]
fn a_vehicle_is_skipped_and_the_others_are_kept() {
    let reading = all(FOUNDRY_MONSTERS);
    assert_eq!((reading.found.len(), reading.skipped[0].name.as_str()), (2, "Raft"));
}
