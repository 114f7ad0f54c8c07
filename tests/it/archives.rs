//! A campaign that is exported can be imported, with the monsters that it uses.

use std::path::Path;

use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::common::{feed, replies, text};

const FILE: [&str; 2] = ["--campaign", "c.woundbook"];

/// All that it prints.
#[track_caller]
fn done(home: &Path, args: &[&str], input: &str) -> String {
    let output = feed(home, args, input);
    assert!(output.status.success(), "{}", text(&output.stderr));
    [text(&output.stdout), text(&output.stderr)].concat()
}

fn export(home: &Path, what: &str) -> String {
    done(home, &["export", what, FILE[0], FILE[1]], "")
}

fn import(home: &Path, json: &str) -> String {
    done(home, &["import", "-", FILE[0], FILE[1]], json)
}

fn with_own(monsters: &[(&str, u32)]) -> TempDir {
    let home = tempdir().unwrap();
    for (name, hp) in monsters {
        done(home.path(), &["import", "-"], &format!("Name,CR,Con,HP\n{name},2,14,{hp}\n"));
    }
    home
}

fn with_an_encounter() -> String {
    let home = with_own(&[("Bog Hag", 77), ("Unused Horror", 9)]);
    replies(home.path(), &FILE, "prepare Fen bog x2\nprepare Fen goblin\nprepare Fen Guide cr=1 hp=5");
    export(home.path(), "campaign")
}

fn deployed_hp(home: &Path) -> Value {
    replies(home, &FILE, "deploy Fen\nshow \"Bog Hag 1\"")[1]["creature"]["hp"].take()
}

#[test]
fn an_encounter_takes_its_own_monsters_along_and_no_others() {
    let (json, elsewhere) = (with_an_encounter(), tempdir().unwrap());
    assert!(import(elsewhere.path(), &json).contains("1 monster goes into your bestiary"));
    assert!(export(elsewhere.path(), "campaign") == json);
    assert_eq!(deployed_hp(elsewhere.path()), 77);
}

#[test]
fn a_campaign_never_replaces_a_monster_of_the_users_own() {
    let elsewhere = with_own(&[("Bog Hag", 12)]);
    assert!(import(elsewhere.path(), &with_an_encounter()).contains("Your bestiary has another of that name"));
    assert_eq!(deployed_hp(elsewhere.path()), 12);
}

#[test]
fn a_monster_that_the_file_lacks_is_named() {
    let mut json: Value = serde_json::from_str(&with_an_encounter()).unwrap();
    json["monsters"] = json!([]);
    let told = import(tempdir().unwrap().path(), &json.to_string());
    assert!(told.contains("a monster of Fen") && told.contains("bog"), "{told}");
}

#[test]
fn a_campaign_may_be_larger_than_other_files() {
    let (home, elsewhere) = (tempdir().unwrap(), tempdir().unwrap());
    replies(home.path(), &FILE, "add Ada level=5");
    let json = export(home.path(), "campaign");
    import(elsewhere.path(), &json.replace("\"log\"", &format!("{}\"log\"", " ".repeat(50 << 20))));
    assert!(export(elsewhere.path(), "campaign") == json);
}

#[test]
fn a_recap_does_not_read_what_came_long_before_it() {
    let home = tempdir().unwrap();
    let hits = |amount| format!("hit Ada {amount}\n").repeat(250);
    replies(home.path(), &FILE, &format!("add Ada level=5 hp=9000\n{}fight\n{}end\nhit Ada 5", hits(1), hits(2)));
    let file = rusqlite::Connection::open(home.path().join(FILE[1])).unwrap();
    let spoil = "UPDATE log SET events = 'unreadable' WHERE id = 1; UPDATE log SET played_at = 0 WHERE id <= 251";
    file.execute_batch(spoil).unwrap();
    assert!(export(home.path(), "fight").contains("**Damage taken:** Ada (500)"));
    assert!(export(home.path(), "evening").contains("**Damage taken:** Ada (505)"));
}
