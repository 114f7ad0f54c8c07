//! The typed facts that the log keeps beside its sentences.

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::http::Server;

/// The lines that the script's last command stored. Ada is creature 1, and Bo is 2.
fn stored(script: &str) -> Value {
    let home = tempdir().unwrap();
    let server = Server::start(home.path(), &[]);
    server.play(&format!("add Ada level=5 con=14 hp=60 ac=16\nadd Bo level=5 hp=40\n{script}"));
    server.get("/api/log?count=1").json()["entries"][0]["events"].take()
}

#[test]
fn an_attack_holds_both_creatures() {
    let lines = stored("action Ada axe +5 3 slashing\nattack Ada Bo axe half @ attack=19");
    assert_eq!((&lines[0]["who"], &lines[0]["others"]), (&json!(1), &json!([2])));
    assert_eq!(lines[0]["fact"], json!({ "type": "attack", "target": 2, "landing": "hit" }));
    assert_eq!(lines[1]["fact"], json!({ "type": "damage", "amount": 1, "origin": "hit", "halved": true }));
}

#[test]
fn an_injury_keeps_the_fact_of_its_damage() {
    let line = &stored("hit Ada 24 bludgeoning crit @ injury=5 limb=2 stand=19")[0];
    assert_eq!(line["type"], "injury");
    assert_eq!(line["fact"], json!({ "type": "damage", "amount": 24, "origin": "hit", "crit": true }));
}

#[test]
fn a_save_holds_how_it_came_out_in_the_end() {
    for (script, passed) in [
        ("save Bo dex 15 @ save=15", true),
        ("save Bo dex 15 @ save=14", false),
        ("save Bo dex 15 pass @ save=2", true),
        ("condition Bo +stunned\nsave Bo dex 15", false),
        ("condition Bo +stunned\nsave Bo dex 15 pass", true),
    ] {
        let fact = &stored(script)[0]["fact"];
        assert_eq!((&fact["label"], &fact["passed"]), (&json!("save"), &json!(passed)), "{script}");
    }
}
