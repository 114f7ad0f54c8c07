//! `import`, `export` and `monsters`, as they are typed.

use std::path::Path;

use serde_json::{Value, json};

use crate::common::{feed, replies};

const PARTY: &str = "Name,Level,Con,HP,Feats\nAda,5,14,38,Tough\nBo,5,,27,\n";
const MONSTERS: &str = include_str!("../fixtures/import/foundry-monsters.json");

fn import(home: &Path, flags: &[&str], file: &str) -> (bool, Value) {
    let output = feed(home, &[&["import", "--json"], flags, &["-"]].concat(), file);
    (output.status.success(), serde_json::from_slice(&output.stdout).unwrap())
}

fn said(home: &Path, args: &[&str], input: &str) -> String {
    let output = feed(home, args, input);
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn a_dry_run_reports_and_writes_nothing() {
    let home = tempfile::tempdir().unwrap();
    let (ok, report) = import(home.path(), &["--dry-run"], PARTY);
    let ada = &report["creatures"][0];
    assert_eq!(
        json!([ok, ada["threshold"], ada["con"], ada["level"], ada["size"]]),
        json!([true, 23, 14, 5, "medium"])
    );
    assert_eq!(
        report["skipped"],
        json!([{"name": "Bo", "reason": "It has no Constitution score, which its threshold needs."}])
    );
    assert_eq!(import(home.path(), &["--dry-run", "--campaign", "new"], MONSTERS).1["creatures"][0]["cr"], "1/2");
    assert_eq!(home.path().read_dir().unwrap().count(), 0);
}

#[test]
fn characters_join_the_campaign_until_one_undo() {
    let home = tempfile::tempdir().unwrap();
    import(home.path(), &["--campaign", "ours"], PARTY);
    let replies = replies(home.path(), &["--campaign", "ours"], "show Ada\nundo\nshow Ada");
    assert_eq!((&replies[0]["creature"]["max_hp"], &replies[2]["ok"]), (&json!(38), &json!(false)));
}

#[test]
fn monsters_can_be_added_anywhere_corrected_and_removed() {
    let home = tempfile::tempdir().unwrap();
    let home = home.path();
    assert!(said(home, &["import", "-"], MONSTERS).contains("4 legs and 2 wings"));
    assert!(said(home, &["monsters", "set", "cinder", "legs=2", "ac=19"], "").contains("2 legs and 2 wings"));
    assert_eq!(replies(home, &[], "add cinder\nshow cinder")[1]["creature"]["ac"], 19);
    assert!(said(home, &["monsters", "remove", "cinder"], "").contains("whole name"));
    said(home, &["monsters", "remove", "Cinder Drake"], "");
    assert_eq!(
        replies(home, &[], "add cinder\nadd bog").iter().map(|reply| &reply["ok"]).collect::<Vec<_>>(),
        [false, true]
    );
}

#[test]
fn an_unknown_file_fails_with_the_list_of_formats() {
    let (ok, report) = import(tempfile::tempdir().unwrap().path(), &[], "Dear diary");
    assert!(!ok && report["error"]["message"].as_str().unwrap().contains("D&D Beyond"));
}

#[test]
fn an_export_imports_again_equal_and_never_overwrites_a_campaign() {
    let home = tempfile::tempdir().unwrap();
    let home = home.path();
    replies(home, &["--campaign", "ours"], "add Ada level=5 hp=30\nadd goblin x2\nfight\ninjure Ada broken-ribs");
    assert!(said(home, &["export", "log", "--campaign", "ours", "-o", "ours"], "").contains("not written over"));
    let exported = said(home, &["export", "campaign", "--campaign", "ours"], "");
    assert!(import(home, &["--campaign", "copy"], &exported).0);
    assert_eq!(said(home, &["export", "campaign", "--campaign", "copy"], ""), exported);
}
