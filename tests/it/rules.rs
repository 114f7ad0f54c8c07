//! `woundbook rules`, and play under other packs.

use std::path::Path;

use crate::common::{feed, replies};
use crate::scenarios::{check, check_in_one_run};

fn under(file: &str, pack: &str) {
    check(file, &["--rules", &format!("{}/{pack}", env!("CARGO_MANIFEST_DIR"))]);
}

#[test]
fn each_effect_does_what_it_says() {
    under("vocabulary.txt", "tests/scenarios/vocabulary.toml");
}

#[test]
fn each_word_of_a_feature_does_what_it_says() {
    check_in_one_run("words.txt", &["--rules", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scenarios/words.toml")]);
}

#[test]
fn the_example_packs_play_as_they_say() {
    for name in ["scarlet-rot", "gentle", "grim", "totems"] {
        under(&format!("{name}.txt"), &format!("packs/{name}.toml"));
    }
}

/// What it prints, on standard error if it fails.
fn rules(home: &Path, args: &[&str], input: impl AsRef<[u8]> + Send) -> Result<String, String> {
    let output = feed(home, &[&["rules"], args].concat(), input);
    let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    if output.status.success() { Ok(out) } else { Err(errors) }
}

#[test]
fn an_export_is_edited_compared_and_used() {
    let home = tempfile::tempdir().unwrap();
    let rules = |args: &[&str], input: &str| rules(home.path(), args, input).unwrap();
    let whole = rules(&["export"], "");
    assert!(rules(&["diff", "-"], &whole).contains("No differences"));
    let edited = whole.replacen("dc = 17", "dc = 11", 1);
    assert!(rules(&["diff", "-"], &edited).contains("DC 11 suspends"));
    assert_eq!(home.path().read_dir().unwrap().count(), 0, "looking makes no campaign");
    rules(&["use", "-"], &edited);
    assert_eq!(rules(&["export"], ""), edited);
    assert!(rules(&["export", "--changes"], "").ends_with("[injuries.collapsed-lung]\nquick-fix = { dc = 11 }\n"));
    assert!(rules(&["book"], "").contains("DC 11 suspends"));
}

#[test]
fn a_mistake_is_shown_at_its_line_however_windows_saved_the_file() {
    let home = tempfile::tempdir().unwrap();
    let text = "\u{feff}extends = \"critical-injuries\"\r\nname = \"Zoë\"\r\n[injuries.singed]\r\nstaks = false\r\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        let said = rules(home.path(), &["use", "-"], bytes).unwrap_err();
        assert!(said.contains("line 4: There is no key \"staks\". Did you mean stacks?"), "{said}");
    }
    assert_eq!(home.path().read_dir().unwrap().count(), 0);
}

#[test]
fn adopting_keeps_what_was_removed_and_is_undone_in_one_step() {
    let home = tempfile::tempdir().unwrap();
    let play = |script: &str| replies(home.path(), &["--campaign", "ours"], script);
    let adopt = |pack: &str, text: &str| rules(home.path(), &["use", pack, "--campaign", "ours"], text).unwrap();
    let before = play(
        "add Ada level=5 hp=60 ac=15 feats=tough\ninjure Ada broken-leg @ limb=1 stand=20\ncondition Ada +shield\n\
         injure Ada scarlet-rot\nwait 18s\nshow Ada",
    );
    let pack = "extends = \"critical-injuries\"\nfall-injury = \"singed\"\ninjuries.broken-leg = false\n\
        injuries.scarlet-rot.turns = 5\nfeats.tough = false\nconditions.shield = false";
    assert!(adopt("-", pack).contains("Keeps Broken Leg, Shield and Tough"));
    let after = play(
        "show Ada\ninjure Ada broken-leg\nundo\nshow Ada\nredo\nwait 12s\nfix Ada broken-leg @ check=15\nshow Ada",
    );
    assert_eq!((&after[0]["creature"], &after[3]["creature"]), (&before[5]["creature"], &before[5]["creature"]));
    assert_eq!((&after[1]["ok"], &after[6]["ok"]), (&false.into(), &true.into()));
    assert!(after[5].to_string().contains("Scarlet Rot"), "three of its five turns were served");
    assert!(!rules(home.path(), &["export", "--campaign", "ours"], "").unwrap().contains("broken-leg"));
    adopt("critical-injuries", "");
    assert_eq!(play("injure Ada broken-leg @ limb=2 stand=20")[0]["ok"], true);
}
