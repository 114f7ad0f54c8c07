//! Obsidian, Open5e and Fight Club, and formats that are named but not read.

use serde_json::json;

use crate::imported::{Imported, at, attacks, fixture};

#[test]
fn each_format_gives_the_same_monster_however_it_is_saved() {
    for name in ["obsidian.md", "fight-club.xml", "open5e-1.json", "open5e-2.json"] {
        let file = fixture(name);
        let windows = format!("\u{feff}{}", file.replace('\n', "\r\n"));
        for bytes in [file.into_bytes(), windows.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
            let sheet = Imported::of(bytes).monster("Fen Witch");
            assert_eq!(
                at(&sheet, "size kind ac armor max_hp speed saves skills defences build/slots build/spells/1/id"),
                json!(["small", "fey", 15, "light", 52, { "walk": 25, "swim": 30 }, { "con": 5 }, { "stealth": 5 },
                    { "resist": ["cold"], "conditions": ["charmed"] }, [4], "shield"]),
                "{name}"
            );
            assert_eq!(attacks(&sheet), json!([["Claw", 5, "1d6+3 slashing"], ["Hiss", null, null]]), "{name}");
            assert_eq!(
                at(&sheet, "multiattack/0/0/times actions/1/timing actions/1/recharge actions/1/save/dc"),
                json!([2, "bonus", 5, 14]),
                "{name}"
            );
        }
    }
}

#[test]
fn a_save_in_a_note_is_not_its_score() {
    let imported = Imported::of(fixture("misread/obsidian-save-as-score.md"));
    assert_eq!(at(&imported.report["creatures"][0], "name con threshold"), json!(["Marsh Lurker", 18, 23]));
}

#[test]
fn a_note_is_read_as_people_type_it() {
    let note = "```statblock\nname: Newt\nsize: _Tiny_\nhp: 3\nstats: [2, 12, 9, 1, 8, 3]\nlanguages: -\ncr: 0\n\
        spells:\n  - It casts with Charisma (spell save DC 9).\n  - _3/Day._ sleep\n\
        actions:\n  - name: Nip\n  - desc: \"Melee Weapon Attack: +1 to hit. Hit: 2 (1d4) piercing damage.\"\n```";
    let sheet = Imported::of(note).monster("Newt");
    assert_eq!(at(&sheet, "size build/spells/0/id build/spells/0/uses"), json!(["tiny", "sleep", 3]));
    assert_eq!(attacks(&sheet), json!([["Nip", 1, "1d4 piercing"]]));
}

#[test]
fn a_note_can_build_on_a_built_in_monster() {
    let sheet = Imported::of(fixture("obsidian.md")).monster("Fen Wolf");
    assert_eq!(at(&sheet, "max_hp ac actions/0/name actions/1/save/dc"), json!([20, 13, "Bite", 11]));
    assert_eq!(Imported::of("```statblock\nmonster: Wolf\n```").report["creatures"], json!([]));
}

#[test]
fn a_folder_gives_its_notes_but_not_those_in_its_trash() {
    let imported = Imported::after("");
    let front_matter = "---\nstatblock: true\nname: Newt\nstats: [2, 12, 9, 1, 8, 3]\ncr: 0\n---\nIt is small.";
    for (name, text) in
        [("a/b/newt.md", front_matter), ("diary.md", "Dear diary"), (".trash/old.md", &fixture("obsidian.md"))]
    {
        let path = imported.home.path().join("vault").join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let told = imported.said(&["import", "vault"], "");
    assert!(told.contains("Newt") && told.contains("1 monster goes") && told.contains("1 file"), "{told}");
}

#[test]
fn a_file_that_is_not_read_is_named_as_what_it_is() {
    let deep = format!("<compendium>{}", "<a>".repeat(100));
    let nested = format!("```statblock\nname: Deep\nhp: {}{}\n```", "[".repeat(100), "]".repeat(100));
    for (file, words) in [
        ("<?xml version='1.0'?><pc version='5'><name>Ada, Level, Con</name></pc>", "a Fight Club character"),
        ("<root><npc>Armor Class 12</npc></root>", "Fantasy Grounds"),
        ("{\"name\": \"Newt\", \"strPoints\": 3}", "Tetra-cube"),
        ("name: Newt\narmor_class: 12\nhit_points: 3\nspeed: 30", "It is YAML"),
        ("{\\rtf1 Name,Level,Con}", "RTF"),
        ("<compendium><monster><name>Newt</name>", "cut short"),
        ("<compendium>\n<monster></name></compendium>", "not valid XML at line 2"),
        ("```statblock\nname: Newt\nstats: [1, 2\n```", "not YAML"),
        (&deep, "deep"),
        (&nested, "not YAML"),
    ] {
        let report = Imported::of(file).report;
        assert!(report["error"]["message"].as_str().is_some_and(|it| it.contains(words)), "{report}");
    }
}
