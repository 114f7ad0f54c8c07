//! The game master's HTTP API.

use std::path::Path;

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::common::replies;
use crate::http::Server;

const ADA: &str = "add Ada level=5 con=14 hp=60 ac=16";

fn message(reply: &Value) -> &str {
    reply["error"]["message"].as_str().unwrap_or_else(|| panic!("not refused: {reply}"))
}

#[test]
fn a_command_is_answered_as_run_answers_it() {
    let home = tempdir().unwrap();
    let script =
        format!("{ADA}\nhit Ada 22 bludgeoning crit @ injury=5 limb=2 stand=12\nshow Ada\nundo\nodds Ada fall 50");
    let server = Server::start(home.path(), &[]);
    let served: Vec<_> = script.lines().map(|line| server.post("/api/commands", json!({ "line": line }))).collect();
    assert_eq!(served, replies(home.path(), &[], &script));
    assert!(message(&server.post("/api/commands", json!({ "line": "hit Bo 3" }))).contains("Bo"));
}

#[test]
fn a_form_that_is_sent_twice_acts_once() {
    let home = tempdir().unwrap();
    let server = Server::start(home.path(), &[]);
    let hit = |key| server.post("/api/commands", json!({ "line": "hit Ada 5", "once": key }));
    assert_eq!(hit("a")["ok"], false);
    server.play(ADA);
    assert_eq!(hit("a"), hit("a"));
    hit("b");
    assert_eq!(server.creature("Ada")["hp"], 50);
}

#[test]
fn a_form_with_a_bad_row_changes_nothing() {
    let home = tempdir().unwrap();
    let server = Server::start(home.path(), &[]);
    let reply = server.post("/api/commands", json!({ "lines": [ADA, "add Bo level=x"] }));
    assert_eq!(reply["error"]["line"], 1);
    let reply = server.post("/api/commands", json!({ "lines": [ADA, "add Bo level=1"] }));
    assert_eq!(reply["events"].as_array().unwrap().len(), 2, "{reply}");
}

#[test]
fn a_question_blocks_nothing_outlives_a_restart_and_resolves_once() {
    let home = tempdir().unwrap();
    let server = Server::start(home.path(), &[]);
    server.play(ADA);
    let (id, other) = (server.ask("roll Ada athletics"), server.ask("roll Ada stealth"));
    server.play("hit Ada 5");
    drop(server);
    let server = Server::start(home.path(), &[]);
    assert_eq!(server.send(&format!("DELETE /api/questions/{other}"), &[&server.bearer()], "").json()["ok"], true);
    assert_eq!(server.get("/api/questions").json()["questions"].as_array().unwrap().len(), 1);
    let answer = |typed| server.post(&format!("/api/questions/{id}"), json!({ "answer": typed }));
    assert!(message(&answer("21")).contains("no 21"));
    assert_eq!(answer("14")["roll"]["natural"], 14);
    assert!(message(&answer("14")).contains("already"));
}

#[test]
fn the_rest_of_the_dice_can_be_left_to_us() {
    let home = tempdir().unwrap();
    let server = Server::start(home.path(), &[]);
    server.play(&format!("{ADA}\nadd Bo level=1 hp=60"));
    let id = server.ask("save Ada,Bo dex 40 6 fire negates");
    let reply = server.post(&format!("/api/questions/{id}"), json!({ "rest": true }));
    assert_eq!((&reply["question"], &server.creature("Bo")["hp"]), (&Value::Null, &json!(54)));
}

#[test]
fn a_preview_completes_and_foretells_and_changes_nothing() {
    let home = tempdir().unwrap();
    let server = Server::start(home.path(), &[]);
    server.play("add Zoë level=5 hp=60");
    let preview = |line| server.post("/api/preview", json!({ "line": line }));
    let reply = preview("hit Zoë 14 sl");
    assert_eq!(reply["completion"], json!({ "start": 12, "stem": "hit Zoë 14 ", "words": ["slashing"] }));
    assert_eq!(reply["events"][0]["amount"], 14);
    assert_eq!(preview("hit Zoë 2d6")["question"]["dice"], "2d6");
    assert_eq!(preview("hit Nobody 3")["error"]["span"], json!({ "start": 4, "end": 10 }));
    assert_eq!(server.get("/api/log").json()["entries"].as_array().unwrap().len(), 1);
}

#[test]
fn the_terminal_and_the_open_page_see_each_other() {
    let home = tempdir().unwrap();
    let server = Server::start(home.path(), &["--campaign", "table.woundbook"]);
    let mut page = server.follow("/events?page=/camp", &[&server.bearer()]);
    assert!(page.next().unwrap().contains("Nobody is in camp"));
    replies(home.path(), &["--campaign", "table.woundbook"], ADA);
    assert!(page.next().unwrap().contains("Ada"));
    server.play("hit Ada 7");
    assert_eq!(replies(home.path(), &["--campaign", "table.woundbook"], "show Ada")[0]["creature"]["hp"], 53);
}

#[test]
fn the_campaign_used_last_is_opened_next_time() {
    let home = tempdir().unwrap();
    let server = Server::start(home.path(), &[]);
    let change = |change| server.post("/api/campaigns", change);
    change(json!({ "rename": "The Barrow" }));
    server.play(ADA);
    let listed = change(json!({ "create": "../Öde: Land" }));
    assert_eq!(
        listed["campaigns"],
        json!([
            { "name": "../Öde: Land", "file": "campaign-de-land.woundbook", "current": true },
            { "name": "The Barrow", "file": "campaign.woundbook", "current": false },
        ])
    );
    assert!(message(&change(json!({ "create": "the barrow" }))).contains("already"));
    assert!(message(&change(json!({ "create": " " }))).contains("name"));
    assert!(message(&change(json!({ "switch": "../other.woundbook" }))).contains("no such campaign"));
    assert_eq!(server.post("/api/demo", json!({}))["ok"], true);
    drop(server);
    let server = Server::start(home.path(), &[]);
    assert_eq!(server.get("/api/state").json()["campaign"], "../Öde: Land");
    server.post("/api/campaigns", json!({ "switch": "campaign.woundbook" }));
    assert_eq!(server.creature("Ada")["hp"], 60);
}

#[test]
fn a_deleted_campaign_is_moved_aside_whole() {
    let home = tempdir().unwrap();
    let server = Server::start(home.path(), &[]);
    let change = |change| server.post("/api/campaigns", change);
    let (file, backups) = ("campaign-tomb.woundbook", "campaign-tomb.woundbook.backups");
    for round in 1..=2 {
        change(json!({ "create": "Tomb" }));
        server.play(ADA);
        std::fs::create_dir(home.path().join(backups)).unwrap();
        assert!(message(&change(json!({ "delete": file }))).contains("is open"));
        change(json!({ "switch": "campaign.woundbook" }));
        assert_eq!(change(json!({ "delete": file }))["campaigns"].as_array().unwrap().len(), 1);
        let aside = home.path().join(format!("deleted/campaign-tomb-{round}"));
        assert!(aside.join(backups).is_dir());
        let kept = Server::start(home.path(), &["--campaign", aside.join(file).to_str().unwrap()]);
        assert_eq!(kept.creature("Ada")["hp"], 60);
    }
    assert!(message(&change(json!({ "delete": "../token" }))).contains("no such campaign"));
}

#[test]
fn a_request_of_the_wrong_shape_is_told_why() {
    let home = tempdir().unwrap();
    let server = Server::start(home.path(), &[]);
    for body in ["", "{", "[]", "{}", r#"{"line":3}"#, r#"{"line":"next","lines":[]}"#, r#"{"line":"next","dice":"x"}"#]
    {
        let response = server.send("POST /api/commands", &[&server.bearer()], body);
        assert_eq!((response.status, &response.json()["ok"]), (400, &json!(false)), "{body}");
    }
    assert_eq!([server.get("/nothing").status, server.get("/api/commands").status], [404, 405]);
    assert!(message(&server.get("/api/log?count=-1").json()).contains("whole numbers"));
}

/// Within a release's schema, fields and routes may be added and never taken away. Read the diff with that in mind.
#[test]
fn the_published_description_is_the_one_that_the_types_give() {
    let home = tempdir().unwrap();
    let served = Server::start(home.path(), &[]).get("/api/openapi.json").json();
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/openapi.json");
    if std::env::var_os("WOUNDBOOK_BLESS").is_some() {
        std::fs::write(&file, format!("{served:#}\n")).unwrap();
    }
    let published: Value = serde_json::from_str(&std::fs::read_to_string(&file).unwrap()).unwrap();
    assert!(published == served, "docs/openapi.json is stale. Run: WOUNDBOOK_BLESS=1 cargo test --test it published");
    let manual = std::fs::read_to_string(file.with_file_name("api.md")).unwrap();
    for (path, methods) in served["paths"].as_object().unwrap() {
        for method in methods.as_object().unwrap().keys() {
            let route = format!("`{} {path}`", method.to_uppercase());
            assert!(manual.contains(&route), "docs/api.md does not list {route}");
        }
    }
}
