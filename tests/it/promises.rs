//! What every later release must keep: campaigns that were saved, and the fields of the JSON.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::common::{feed, listing, replies, text};
use crate::http::Server;

const FILE: [&str; 2] = ["--campaign", "campaign.woundbook"];

fn fixture(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

/// A data folder as the first release left it.
fn format_1() -> TempDir {
    let home = tempdir().unwrap();
    for file in [FILE[1], "bestiary.sqlite"] {
        std::fs::write(home.path().join(file), std::fs::read(fixture("format-1").join(file)).unwrap()).unwrap();
    }
    home
}

fn json(home: &Path, args: &[&str], input: &str) -> Value {
    let output = feed(home, args, input);
    assert_eq!(text(&output.stderr), "");
    serde_json::from_slice(&output.stdout).unwrap()
}

fn exported(home: &Path) -> Value {
    json(home, &["export", "campaign"], "")
}

fn exported_then() -> Value {
    let mut then: Value = serde_json::from_slice(&std::fs::read(fixture("format-1/exported.json")).unwrap()).unwrap();
    then["woundbook"] = 2.into();
    then
}

/// Everything in `then` is in `now`, which may have more fields.
#[track_caller]
fn assert_kept(then: &Value, now: &Value, path: &str) {
    match (then, now) {
        (Value::Object(fields), Value::Object(_)) => {
            fields.iter().for_each(|(key, value)| assert_kept(value, &now[key], &format!("{path}.{key}")));
        }
        (Value::Array(then), Value::Array(now)) if then.len() == now.len() => {
            then.iter().zip(now).for_each(|(then, now)| assert_kept(then, now, &format!("{path}[]")));
        }
        _ => assert_eq!(then, now, "{path}"),
    }
}

#[test]
fn a_campaign_of_format_1_opens_whole() {
    let (home, then) = (format_1(), exported_then());
    assert_kept(&then, &exported(home.path()), "");
    let commands = then["log"].as_array().unwrap().len();
    let travel = |line: &str| replies(home.path(), &FILE, &line.repeat(commands)).iter().all(|it| it["ok"] == true);
    assert!(travel("undo\n"));
    assert_eq!(exported(home.path())["table"]["creatures"], Value::Array(Vec::new()));
    assert!(travel("redo\n"));
    assert_kept(&then, &exported(home.path()), "");
}

#[test]
fn a_campaign_of_format_1_is_played_on() {
    let home = format_1();
    let told = feed(home.path(), &["play"], "redo\nanswer\n2\nexit\n");
    for news in ["Redone: hit Bran 3", "Broken Ribs"] {
        assert!(text(&told.stdout).split_once("> redo").unwrap().1.contains(news), "{}", text(&told.stdout));
    }
    let own = text(&feed(home.path(), &["monsters"], "").stdout)
        .lines()
        .nth(1)
        .unwrap()
        .split("  ")
        .next()
        .unwrap()
        .to_owned();
    let script = format!("add \"{own}\"\ndeploy Barrow\n{}end\nrest long", "next\n".repeat(30));
    assert!(replies(home.path(), &FILE, &script).iter().all(|it| it["ok"] == true));
}

#[test]
fn a_campaign_of_format_1_is_brought_up_to_date_in_one_step() {
    let home = format_1();
    let rules = |args: &[&str]| text(&feed(home.path(), &[&["rules", "update"], args].concat(), "").stdout).to_owned();
    let is_offered = || text(&feed(home.path(), &["play"], "").stdout).contains("woundbook rules update");
    let changes = "action wolf bite +9 1d4 fire\naction goblin1 shortbow none\nset Mage ac=19";
    assert!(replies(home.path(), &FILE, changes).iter().all(|it| it["ok"] == true) && is_offered());
    let before = exported(home.path());
    let preview = rules(&["--dry-run"]);
    for wanted in ["Dodging (condition)", "Option features", "Pack Tactics", "spells to cast", "Nothing was changed"] {
        assert!(preview.contains(wanted), "{wanted}\n{preview}");
    }
    assert_eq!(exported(home.path()), before);

    assert!(rules(&[]).contains("is up to date") && rules(&[]).contains("No differences") && !is_offered());
    let after = exported(home.path());
    assert_eq!(after["table"]["options"]["features"], "applied");
    for path in ["/table/options/save_trigger", "/table/pack/conditions/scarlet-rot", "/table/scene"] {
        assert_eq!(after.pointer(path).unwrap(), before.pointer(path).unwrap(), "{path}");
    }
    let [were, are] = [&before, &after].map(|it| it["table"]["creatures"].as_array().unwrap());
    for (was, is) in were.iter().zip(are) {
        for path in ["/hp", "/injuries", "/conditions", "/uses_spent", "/sheet/max_hp", "/sheet/ac"] {
            assert_eq!(is.pointer(path), was.pointer(path), "{} {path}", was["name"]);
        }
        // A character, and a typed monster that has the name of a built-in one.
        if was["sheet"]["rank"]["level"].is_number() || was["name"] == "Spider" {
            assert_eq!(is, was);
        }
    }
    let actions = |name: &str| &are.iter().find(|it| it["name"] == name).unwrap()["sheet"]["actions"];
    assert_eq!(actions("Wolf")[0]["to_hit"], 9);
    assert!(
        !actions("Goblin 1").to_string().contains("Shortbow") && actions("Goblin 3").to_string().contains("Shortbow")
    );
    let [_, mage] = &replies(home.path(), &FILE, "cast Mage fireball Wolf\nshow Mage")[..] else { panic!() };
    assert_eq!(mage["creature"]["slots"], json!([4, 3, 2, 3, 1]));

    replies(home.path(), &FILE, "undo\nundo");
    assert_eq!(exported(home.path()), before);
}

#[test]
fn an_export_of_format_1_is_imported_whole() {
    let home = tempdir().unwrap();
    json(home.path(), &["import", "--json", fixture("format-1/exported.json").to_str().unwrap()], "");
    assert_kept(&exported_then(), &exported(home.path()), "");
}

/// Each field with its type. Wording and figures may change, so they are left out.
fn fields(json: &Value, path: &str, found: &mut BTreeSet<String>) {
    let kind = match json {
        Value::Object(all) => return all.iter().for_each(|(key, it)| fields(it, &format!("{path}.{key}"), found)),
        Value::Array(all) => return all.iter().for_each(|it| fields(it, &format!("{path}[]"), found)),
        Value::String(kind) if path.ends_with("events[].type") => &format!("\"{kind}\""),
        Value::String(_) => "string",
        Value::Number(_) => "number",
        Value::Bool(_) => "boolean",
        Value::Null => "null",
    };
    found.insert(format!("{path}: {kind}\n"));
}

#[test]
fn the_json_keeps_its_fields() {
    let (home, mut found) = (tempdir().unwrap(), BTreeSet::new());
    let played = std::fs::read_to_string(fixture("format-1/played.txt")).unwrap();
    let looks = "redo\nshow\nshow Bran\nroll Bran athletics\nlog 1\nnonsense\n\
        odds Bran attack +6 2d8+4 slashing\nodds Bran save dex 15 8d6 fire\nodds Bran fall 50\nodds Pip death";
    for reply in replies(home.path(), &["--seed", "1"], &(played + looks)) {
        fields(&reply, "run ", &mut found);
    }
    let party = "Name,Level,Con,HP\nAda,5,14,60\nBo,none,1,1\n";
    fields(&json(home.path(), &["import", "--json", "--dry-run", "-"], party), "import ", &mut found);
    let fight = "add Ada level=5 con=14 hp=30\naction Ada axe +7 1d12+4 slashing\nadd ogre\nfight";
    fields(
        &json(home.path(), &["simulate", "--json", "--runs", "300", "--seed", "1", "-"], fight),
        "simulate ",
        &mut found,
    );
    let heading = "# The JSON that programs may rely on. Lines may be added; taking one away breaks a promise.\n";
    let promised = snapbox::Data::read_from(&fixture("../promised/json.txt"), None).raw();
    let blessed = std::env::var_os("WOUNDBOOK_BLESS").is_some();
    let action = if blessed { snapbox::assert::Action::Overwrite } else { snapbox::assert::Action::Verify };
    snapbox::Assert::new().action(action).eq(heading.to_owned() + &String::from_iter(found), promised);
}

/// Format 1's server was stopped in a fight, with `amend crit` and `hit Bo 2d6` waiting after `hit Ada 20 slashing`.
fn served_in_format_1() -> (Server, TempDir) {
    let home = tempdir().unwrap();
    std::fs::write(home.path().join(FILE[1]), std::fs::read(fixture("format-1/served.woundbook")).unwrap()).unwrap();
    (Server::start(home.path(), &[]), home)
}

#[test]
fn format_1_keeps_its_links_and_its_waiting_commands_after_a_backup() {
    let (server, home) = served_in_format_1();
    let links = serde_json::from_slice(&std::fs::read(fixture("format-1/served-links.json")).unwrap()).unwrap();
    assert_kept(&links, &server.get("/api/players").json(), "");
    let backups = listing(&home.path().join("campaign.woundbook.backups"));
    assert_eq!(backups.iter().filter(|name| name.ends_with("_before-format-2.woundbook")).count(), 1, "{backups:?}");

    server.post("/api/questions/1", json!({ "answer": "2" }));
    let ada = server.creature("Ada");
    assert_eq!((&ada["hp"], &ada["injuries"][0]["id"]), (&json!(40), &json!("broken-ribs")));
    server.play("set Bo name=Cy\nadd Bo level=1 hp=9");
    server.post("/api/questions/2", json!({ "answer": "7" }));
    assert_eq!((&server.creature("Cy")["hp"], &server.creature("Bo")["hp"]), (&json!(53), &json!(9)));
}

#[test]
fn format_1_plays_its_monsters_as_it_did_and_is_corrected_from_now_on() {
    let (server, home) = served_in_format_1();
    server.play("hit Bo 5\nnext\ncorrect 8 hit Bo 6");
    assert_eq!(server.creature("Bo")["hp"], 54);
    assert!(server.command("retract 7")["error"]["message"].as_str().unwrap().contains("older Woundbook"));
    for _ in 0..10 {
        assert_eq!(exported(home.path())["table"]["options"]["features"], "named");
        server.play("undo");
    }
    assert_eq!(server.get("/api/state").json()["creatures"], json!([]));
}
