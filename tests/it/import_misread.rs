//! Files that were once misread, each with what is right.

use serde_json::{Value, json};

use crate::imported::{Imported, at, attacks, fixture};

fn import(name: &str) -> Imported {
    Imported::of(fixture(&format!("misread/{name}")))
}

fn lurker(name: &str) -> Value {
    import(name).monster("Marsh Lurker")
}

fn with_actions(actions: &str) -> Imported {
    Imported::of(format!("{}Actions\n{actions}", fixture("misread/challenge-cr.txt").split("Actions").next().unwrap()))
}

#[test]
fn a_block_is_found_however_its_lines_run() {
    assert_eq!(import("challenge-cr.txt").report["creatures"][0]["cr"], "1");
    assert_eq!(import("duplicate-loses-both.txt").report["creatures"][0]["cr"], "1");
    assert_eq!(
        at(&import("glued-lines.txt").report["creatures"][0], "name ac max_hp con cr"),
        json!(["Rime King", 16, 95, 18, "5"])
    );
    assert_eq!(at(&lurker("size-in-sentence.txt"), "size kind"), json!(["gargantuan", "aberration"]));
    for name in ["text-after-block.md", "other-actions-heading.txt"] {
        assert_eq!(attacks(&lurker(name)), json!([["Bite", 4, "1d6+2 piercing"]]), "{name}");
    }
}

#[test]
fn loose_wording_gives_its_figures() {
    let strike = |action, times| json!({ "action": action, "times": times });
    assert_eq!(
        lurker("multiattack-replaced.txt")["multiattack"],
        json!([[strike("Bite", 2)], [strike("Bite", 1), strike("Spit", 1)]])
    );
    assert_eq!(
        lurker("save-after-damage.txt")["actions"][1]["save"],
        json!({ "ability": "dex", "dc": 14, "damage": "6d6 slashing" })
    );
    assert_eq!(
        attacks(&lurker("damage-without-type.txt")),
        json!([["Bite", 4, "1d6 poison + 3d6+8"], ["Claw", 4, "1d4+2 piercing"], ["Spit", 4, "2d6+2 acid"]])
    );
    let scanned = with_actions(
        "Bite. Melee Weapon Attack: +4 to hit. Hit: 42 (1 2d6) piercing damage.\n\
         Claw. Melee Weapon Attack: +4 to hit. Hit: 15 (2dl0 + 4) slashing damage.",
    );
    assert_eq!(
        attacks(&scanned.monster("Marsh Lurker")),
        json!([["Bite", 4, "12d6 piercing"], ["Claw", 4, "2d10+4 slashing"]])
    );
}

#[test]
fn what_became_no_figure_is_said() {
    let imported = with_actions(
        "Bite. Melee Weapon Attack: +4 to hit. Hit: 25 (1d6 + 2) piercing damage.\n\
         Mire. Crossing the mud is a DC 13 Athletics check, and takes 1d4 rounds.",
    );
    imported.assert_noted("Mire has DC 13 and 1d4 in its wording");
    imported.assert_noted("\"25 (1d6 + 2)\" disagree");
    assert_eq!(import("multiattack-replaced.txt").notes(), "");
}

#[test]
fn the_preview_shows_attacks_beside_their_wording_and_one_can_be_put_right() {
    let (file, imported) = (fixture("misread/challenge-cr.txt"), Imported::after(""));
    assert!(imported.preview(&file).contains("Bite: +4 to hit, 1d6+2 piercing Melee Weapon Attack: +4"));
    let imported = imported.then(&["--correct", "marsh lurker: bite: lots"], &file);
    assert_eq!(at(&imported.report, "ok creatures"), json!([false, []]));
    let imported = imported.then(&["--correct", "marsh lurker: bite: +6 to hit, 2d6+3 cold"], &file);
    assert_eq!(attacks(&imported.monster("Marsh Lurker")), json!([["Bite", 6, "2d6+3 cold"]]));
}

#[test]
fn a_5etools_version_is_a_monster_too() {
    assert_eq!(import("5etools-versions.json").monster("Reed Drake (Frost)")["defences"]["resist"], json!(["cold"]));
}

#[test]
fn dnd_beyond_figures() {
    assert_eq!(import("ddb-temp-hp.json").report["creatures"][0]["temp_hp"], 10);
    let defences = &import("ddb-hand-added-defences.json").sheet("Ida")["defences"];
    assert_eq!(defences["resist_nonmagical"], json!(["slashing", "piercing", "bludgeoning"]));
    assert_eq!(import("ddb-bracers-with-shield.json").report["creatures"][0]["ac"], 15);
    let monk = import("ddb-monk.json");
    assert_eq!(at(&monk.sheet("Mo"), "actions/0/damage max_hp skills/insight"), json!(["1d8+4 piercing", 109, 4]));
    monk.assert_noted("exhaustion 2");
}

#[test]
fn foundry_figures() {
    let grappled = import("foundry-grappled.json");
    assert_eq!(grappled.sheet("Ida")["speed"]["walk"], 30);
    grappled.assert_noted("Grappled");
    assert_eq!(
        import("foundry-flavoured-bonus.json").sheet("Ida")["actions"][0]["damage"],
        "1d8+3 slashing + 1d8 radiant"
    );
    import("foundry-weapon-no-dice.json").assert_noted("Bright Sword has no damage");
    import("foundry-monster-modifier-twice.json").assert_noted("Sword's fields and its text differ");
}

#[test]
fn an_aura_is_added_once() {
    let imported = import("foundry-own-aura-twice.json");
    let told = imported.said(&["run", "--campaign", "ours", "--dice", "given", "-"], "save Ida con 30 @ save=10");
    assert!(told.contains("15"), "{told}");
}

#[test]
fn a_rule_on_a_weapons_dice_is_played() {
    let imported = import("foundry-die-modifier.json");
    imported.play("add Post cr=1 hp=100 ac=1 con=30\nattack Gwen Post greatsword @ attack=10 damage=1,2");
    assert_eq!(imported.creature("Post")["hp"], 100 - (3 + 3 + 3));
}

#[test]
fn foundrys_later_damage_is_not_dealt_with_the_hit() {
    let mut worm: Value = serde_json::from_str(&fixture("misread/foundry-monster-modifier-twice.json")).unwrap();
    let bite = &mut worm["items"][0]["system"];
    bite["description"]["value"] = json!(
        "Melee Weapon Attack: +5 to hit. Hit: 7 (1d8 + 3) slashing damage. It then takes 21 (6d6) acid damage at the start of each turn."
    );
    bite["damage"]["base"]["bonus"] = json!("");
    bite["activities"]["a"]["damage"]["parts"] = json!([{ "number": 6, "denomination": 6, "types": ["acid"] }]);
    assert_eq!(Imported::of(worm.to_string()).monster("Marsh Shade")["actions"][0]["damage"], "1d8+3 slashing");
}

#[test]
fn foundry_6_is_read_and_a_newer_version_is_noted() {
    let imported = import("foundry-6.json");
    let all = imported.report["creatures"].as_array().unwrap();
    assert_eq!(all.iter().map(|it| it["ac"].clone()).collect::<Value>(), json!([13, 19, 18, 18, 11, 17]));
    assert_eq!(at(&imported.sheet("Ringed"), "speed/walk saves/con"), json!([40, 3]));
    assert!(!imported.notes().contains("dnd5e"));
    Imported::of(fixture("misread/foundry-6.json").replace("6.0.5", "7.1.0")).assert_noted("dnd5e 7");
}
