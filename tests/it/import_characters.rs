//! Whole characters, and imports that must destroy nothing.

use serde_json::{Value, json};

use crate::imported::{Imported, at, attacks, fixture};

#[test]
fn dnd_beyond_brings_the_whole_character_and_counts_nothing_twice() {
    let imported = Imported::of(fixture("beyond-paladin.json"));
    let ida = imported.creature("Ida");
    assert_eq!(
        ida["sheet"]["build"],
        json!({
            "classes": [{ "class": "paladin", "levels": 6 }, { "class": "barbarian", "levels": 1 }],
            "subclasses": ["devotion"], "species": "hill-dwarf", "features": ["great-weapon-fighting"],
            "spells": [{ "id": "bless" }, { "id": "hideous-laughter" }],
        })
    );
    assert_eq!(at(&ida, "sheet/saves sheet/defences sheet/traits"), json!([null, null, [{ "name": "Tidal Oath" }]]));
    assert_eq!(
        at(&ida, "spent/uses spent/slots/0 hit_dice_spent"),
        json!([{ "lay-on-hands": 12, "lucky-feat": 1 }, 3, { "10": 2 }])
    );
    imported.assert_noted("not prepared: 1 spell");
    imported.play("use Ida lucky-feat");
    assert_eq!(imported.creature("Ida")["spent"]["uses"]["lucky-feat"], 2);
    assert!(imported.preview(&fixture("beyond-paladin.json")).contains("1 character is unchanged"));
}

#[test]
fn foundry_brings_the_slots_of_a_subclass_that_the_rules_lack() {
    let eld = Imported::of(fixture("foundry-knight.json")).creature("Eld");
    assert_eq!(
        at(&eld["sheet"], "build/slots build/spell_ability build/species build/spells traits defences"),
        json!([[3], "int", "red-dragonborn", [{ "id": "shield" }], [{ "name": "Spellblade" }], null])
    );
    assert_eq!(at(&eld, "spent/uses spent/slots/0 temp_hp"), json!([{ "second-wind": 1 }, 2, 5]));
}

#[test]
fn a_party_sheet_names_classes_species_spells_and_attacks() {
    let imported = Imported::of(
        "Name,Class,Race,Con,Spells,Attacks,Feats\n\
         Ada,Fighter 3 (Champion) / Rogue 2,Half-Orc,14,,\"Longsword +1 +7 1d8+4 slashing, Bow: +4 to hit, 1d8+1 piercing\",Vigor of the Hill Giants\n\
         Bo,\"Cleric 5, Life Domain\",Tabaxi,12,\"Bless, Cure Wounds\",a big stick,",
    );
    let (ada, bo) = (imported.sheet("Ada"), imported.sheet("Bo"));
    assert_eq!(
        at(&ada, "build/classes build/subclasses build/species feats"),
        json!([[{ "class": "fighter", "levels": 3 }, { "class": "rogue", "levels": 2 }], ["champion"], "half-orc", ["vigor-of-the-hill-giant"]])
    );
    assert_eq!(attacks(&ada), json!([["Longsword +1", 7, "1d8+4 slashing"], ["Bow", 4, "1d8+1 piercing"]]));
    assert_eq!(
        at(&bo, "build/subclasses build/spells/1/id derived/slots traits/0/name"),
        json!([["life"], "cure-wounds", [4, 3, 2], "Tabaxi"])
    );
    imported.assert_noted("a big stick");
}

#[test]
fn a_level_up_changes_only_what_the_file_gives_and_lists_it() {
    let imported = Imported::after(
        "add Ada level=5 con=14 hp=38 stealth=7 dex-save=5 immune=poison resist=fire fly=30 swim=20 evasion=yes",
    );
    let (before, file) = (imported.sheet("Ada"), "Name,Level,Con,Init,Con Save,Resistances\nAda,6,14,3,5,cold");
    let told = imported.preview(file);
    let listed = "initiative +0 to +3, Constitution save +2 to +5; gains resistance to cold; loses resistance to fire";
    assert!(told.contains(listed), "{told}");
    let kept = "skills saves/dex defences/immune defences/evasion speed max_hp";
    assert!(at(&before, kept).as_array().unwrap().iter().all(|it| !it.is_null()), "{before}");
    assert_eq!(at(&imported.then(&[], file).sheet("Ada"), kept), at(&before, kept));
}

#[test]
fn a_typed_attack_outlasts_a_level_up_and_a_weapon_that_goes_is_listed() {
    let imported = Imported::of(fixture("beyond.json"));
    imported.play("action Korr Kick +5 1d4+2 bludgeoning");
    let later = fixture("beyond.json").replace("Ember Rapier", "Frost Rapier");
    assert!(imported.preview(&later).contains("Gains Frost Rapier; loses Ember Rapier"));
    let names = at(&imported.then(&[], later).sheet("Korr"), "actions/0/name actions/1/name actions/2");
    assert_eq!(names, json!(["Kick", "Frost Rapier", null]));
}

#[test]
fn the_partys_own_sheet_changes_nothing() {
    let imported = Imported::after("add Ada level=5 hp=30 class=rogue\nadd wolf ally");
    let exported = crate::common::feed(imported.home.path(), &["export", "party", "--campaign", "ours"], "").stdout;
    let told = imported.preview(crate::common::text(&exported));
    assert!(told.contains("2 characters are unchanged."), "{told}");
    assert_eq!(Imported::of(exported).monster("Wolf")["actions"][0]["name"], "Bite");
}

#[test]
fn replacing_a_built_in_monster_is_said_and_each_change_to_ones_own_is_undone() {
    let (wolf, imported) = (fixture("misread/challenge-cr.txt").replace("Marsh Lurker", "Wolf"), Imported::after(""));
    assert!(imported.preview(&wolf).contains("1 built-in monster is replaced"));
    let imported = imported.then(&[], &wolf).then(&[], wolf.replace("22 (", "30 ("));
    imported.said(&["monsters", "set", "wolf", "max-hp=40"], "");
    imported.said(&["monsters", "remove", "wolf"], "");
    let undone = |_| {
        imported.said(&["monsters", "undo"], "");
        crate::common::replies(imported.home.path(), &[], "add wolf\nshow wolf")[1]["creature"]["max_hp"].clone()
    };
    assert_eq!((0..4).map(undone).collect::<Value>(), json!([40, 30, 22, 11]));
    assert!(imported.said(&["monsters", "undo"], "").contains("no change"));
}
