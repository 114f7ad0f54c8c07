//! What players send from their links, and what the game master lets through.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::http::Server;
use crate::players::{links, state, table};

const FIGHT: &str = "add Ada level=5 class=paladin str=18 cha=16 hp=60 ac=16 medicine=30 feats=healer
add Dru level=4 class=druid wis=18 hp=40 spells=cure-wounds,thunderwave,moonbeam
action Ada sword +40 1d8+4 slashing
add ogre hp=500
add Lurker cr=3 hp=77 hidden
fight Ada=20 Dru=15 Lurker=12 Ogre=10";

struct Evening {
    server: Server,
    ada: String,
    dru: String,
    home: TempDir,
}

impl Evening {
    fn new(permission: &str) -> Self {
        let (server, home) = table(FIGHT);
        assert_eq!(server.post("/api/permissions", json!({ "permission": permission }))["ok"], true);
        let [ada, dru, _] = links(&server);
        Self { server, ada, dru, home }
    }

    fn post(&self, link: &str, body: &Value) -> Value {
        self.server.send(&format!("POST {link}/intent"), &[], &body.to_string()).json()
    }

    /// With our dice. It must be taken.
    fn send(&self, link: &str, intent: Value) {
        let reply = self.post(link, &json!({ "intent": intent, "roll_for_me": true }));
        assert_eq!(reply, json!({ "ok": true }), "{intent}");
    }

    /// Why it is refused. It must change nothing.
    fn refusal(&self, link: &str, intent: Value) -> String {
        let before = (self.last(), self.requests());
        let reply = self.post(link, &json!({ "intent": intent }));
        assert_eq!((self.last(), self.requests()), before, "{intent}");
        reply["error"]["message"].as_str().unwrap_or_else(|| panic!("{intent} was taken")).into()
    }

    fn last(&self) -> Value {
        self.server.get("/api/log?count=1").json()["entries"][0].take()
    }

    fn requests(&self) -> Vec<Value> {
        self.server.get("/api/requests").json()["requests"].as_array().unwrap().clone()
    }

    fn decide(&self, method: &str, request: &Value) -> Value {
        self.server.send(&format!("{method} /api/requests/{}", request["id"]), &[&self.server.bearer()], "").json()
    }

    fn progress(&self, link: &str) -> Value {
        state(&self.server, link)["character"]["sent"]["progress"].take()
    }

    fn hp(&self, name: &str) -> i64 {
        self.server.creature(name)["hp"].as_i64().unwrap()
    }
}

fn sword(target: &str) -> Value {
    json!({ "type": "attack", "name": "sword", "targets": [target] })
}

fn damage(amount: i64) -> Value {
    json!({ "type": "damage", "targets": ["Ogre"], "amount": amount, "kind": "fire" })
}

#[test]
fn a_new_campaign_asks_first_and_one_of_format_1_only_watches() {
    let (server, home) = table("add Ada level=1");
    assert_eq!(server.get("/api/players").json()["permission"], "ask-first");
    let old = home.path().join("old.woundbook");
    std::fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1/served.woundbook"), &old).unwrap();
    let server = Server::start(home.path(), &["--campaign", old.to_str().unwrap()]);
    assert_eq!(server.get("/api/players").json()["permission"], "watch-only");
}

#[test]
fn one_players_permission_goes_before_the_tables() {
    let it = Evening::new("watch-only");
    assert!(it.refusal(&it.ada, damage(5)).contains("watch only"));
    it.server.post("/api/permissions", json!({ "player": "Ada", "permission": "trusted" }));
    it.send(&it.ada, damage(5));
    assert_eq!(it.hp("Ogre"), 495);
    assert!(it.refusal(&it.dru, damage(5)).contains("watch only"));
    it.server.post("/api/permissions", json!({ "player": "Ada" }));
    assert!(it.refusal(&it.ada, damage(5)).contains("watch only"));
    assert!(it.refusal(&links(&it.server)[2], damage(5)).contains("only shows"));
}

#[test]
fn a_request_waits_through_a_restart_and_is_decided_once() {
    let mut it = Evening::new("ask-first");
    it.send(&it.ada, damage(5));
    assert!(it.refusal(&it.ada, damage(6)).contains("not over yet"));
    it.server = Server::start(it.home.path(), &[]);
    let request = it.requests().remove(0);
    assert_eq!((&request["player"], &request["text"]), (&json!("Ada"), &json!("5 fire damage to Ogre")));
    assert_eq!((it.hp("Ogre"), it.progress(&it.ada)), (500, json!("asked")));
    assert_eq!(
        ["POST", "POST", "DELETE"].map(|method| it.decide(method, &request)["ok"] == true),
        [true, false, false]
    );
    assert_eq!((it.hp("Ogre"), it.progress(&it.ada)), (495, Value::Null));

    it.send(&it.ada, damage(7));
    it.decide("DELETE", &it.requests()[0]);
    assert_eq!((it.hp("Ogre"), it.progress(&it.ada)), (495, json!("declined")));
    it.send(&it.ada, damage(8));
    assert_eq!(it.server.send(&format!("DELETE {}/intent", it.ada), &[], "").json()["ok"], true);
    assert_eq!((it.requests().len(), it.progress(&it.ada)), (0, Value::Null));
}

#[test]
fn a_request_is_dropped_when_its_target_hides_or_its_slot_is_spent() {
    let it = Evening::new("ask-first");
    it.send(&it.ada, sword("Ogre"));
    it.send(&it.dru, json!({ "type": "cast", "name": "cure-wounds", "targets": ["Ada"], "level": 2 }));
    it.server.play("hide Ogre");
    assert_eq!((it.requests().len(), it.progress(&it.ada)), (1, json!("declined")));
    assert!(!state(&it.server, &it.ada).to_string().contains("Ogre"));
    it.server.play(&"cast Dru cure-wounds Dru level=2\n".repeat(3));
    assert_eq!((it.requests().len(), it.progress(&it.dru)), (0, json!("declined")));
}

#[test]
fn each_kind_of_intent_is_the_command_that_the_game_master_would_give() {
    let it = Evening::new("trusted");
    it.server.play("injure Dru broken-ribs\ncondition Ada +prone\nhit Ada,Dru 15");
    let each = |link: &str, all: &[(Value, &str)]| {
        for (intent, line) in all {
            it.send(link, intent.clone());
            assert!(it.last()["line"].as_str().unwrap().starts_with(line), "{intent}: {}", it.last()["line"]);
        }
    };
    each(
        &it.ada,
        &[
            (json!({ "type": "end", "condition": "prone" }), "condition Ada -prone"),
            (json!({ "type": "move", "feet": 15 }), "move Ada 15"),
            (sword("ogre"), "attack Ada Ogre Sword"),
            (damage(5), "hit Ogre 5 fire by=Ada"),
            (json!({ "type": "fix", "patient": "Dru", "injury": "broken-ribs" }), "fix Dru broken-ribs by=Ada"),
            (json!({ "type": "use", "name": "lay-on-hands", "targets": ["Dru"], "amount": 3 }), "use Ada lay-on-hands"),
            (json!({ "type": "heal", "targets": ["Dru"], "amount": 2 }), "heal Dru 2"),
            (json!({ "type": "end-turn" }), "next"),
        ],
    );
    each(
        &it.dru,
        &[
            (json!({ "type": "cast", "name": "thunderwave", "targets": ["Ogre"] }), "cast Dru thunderwave Ogre"),
            (json!({ "type": "shape", "form": "wolf" }), "shape Dru Wolf"),
            (json!({ "type": "shape" }), "shape Dru"),
        ],
    );
    it.server.play("end\nrest short");
    each(&it.ada, &[(json!({ "type": "spend", "count": 1 }), "spend Ada")]);
}

#[test]
fn a_player_acts_for_no_other_and_with_nothing_that_the_character_lacks() {
    let it = Evening::new("trusted");
    let cast = |name: &str, level: u8| json!({ "type": "cast", "name": name, "targets": ["Ada"], "level": level });
    for (link, intent, why) in [
        (&it.ada, json!({ "type": "move", "feet": 5, "who": "Dru" }), "who"),
        (&it.ada, json!("kill Ogre"), "kill Ogre"),
        (&it.dru, sword("Ogre"), "no action called sword"),
        (&it.dru, json!({ "type": "end-turn" }), "not your turn"),
        (&it.dru, cast("fireball", 3), "knows no spell"),
        (&it.dru, cast("cure-wounds", 3), "no slot of level 3"),
        (&it.dru, cast("moonbeam", 1), "at that level"),
        (&it.dru, json!({ "type": "shape", "form": "mammoth" }), "beyond what Wild Shape"),
        (&it.ada, json!({ "type": "use", "name": "lay-on-hands", "targets": ["Ada"], "amount": 26 }), "only 25"),
        (&it.ada, json!({ "type": "end", "condition": "poisoned" }), "ended at will"),
        (&it.ada, json!({ "type": "spend", "count": 1 }), "fight"),
        (&it.ada, damage(0), "from 1 to"),
    ] {
        let refusal = it.refusal(link, intent);
        assert!(refusal.contains(why), "{refusal}");
    }
    assert_eq!(it.refusal(&it.ada, sword("Lurker")), it.refusal(&it.ada, sword("Nobody")));
    it.server.play("condition Ada +stunned");
    assert!(it.refusal(&it.ada, sword("Ogre")).contains("cannot act"));
    it.server.play("end");
    assert_eq!(
        it.refusal(&it.dru, damage(5)),
        it.refusal(&it.dru, json!({ "type": "heal", "targets": ["Nobody"], "amount": 1 }))
    );
}

#[test]
fn out_of_turn_even_a_trusted_player_asks() {
    let it = Evening::new("trusted");
    it.send(&it.dru, damage(5));
    assert_eq!((it.hp("Ogre"), it.requests().len()), (500, 1));
}

#[test]
fn a_turn_that_seems_to_go_on_through_a_hidden_one_does_not_end_that() {
    let it = Evening::new("trusted");
    it.server.play("next");
    it.send(&it.dru, json!({ "type": "end-turn" }));
    assert_eq!((it.progress(&it.dru), it.requests().len()), (json!("ending"), 0));
    it.server.send(&format!("DELETE {}/intent", it.dru), &[], "");
    it.send(&it.dru, json!({ "type": "end-turn" }));
    it.server.send(&format!("DELETE {}/intent", it.dru), &[], "");
    it.send(&it.dru, damage(5));
    assert_eq!(it.server.get("/api/state").json()["fight"]["turn"], "Lurker");
    // To be asked to wait would tell that the turn is another's.
    assert_eq!((it.hp("Ogre"), it.requests().len()), (495, 0));
}

#[test]
fn an_intent_that_is_sent_twice_under_one_key_happens_once() {
    let it = Evening::new("trusted");
    for _ in 0..2 {
        assert_eq!(it.post(&it.ada, &json!({ "intent": damage(5), "once": "k" }))["ok"], true);
    }
    assert_eq!(it.hp("Ogre"), 495);
}

#[test]
fn a_player_cannot_take_back_an_attack_whose_die_has_been_rolled() {
    let it = Evening::new("trusted");
    let id = it.post(&it.ada, &json!({ "intent": sword("Ogre") }))["question"]["id"].take();
    let next = it.server.send(&format!("POST {}/questions/{id}", it.ada), &[], r#"{"answer":"9"}"#).json();
    assert_eq!(next["question"]["dice"], "1d8+4");
    assert_eq!(it.server.send(&format!("DELETE {}/intent", it.ada), &[], "").json()["ok"], false);
    assert_eq!(it.progress(&it.ada), "rolling");
}

#[test]
fn the_log_says_who_did_it_through_undo_amendments_and_corrections() {
    let it = Evening::new("trusted");
    it.send(&it.ada, damage(5));
    let id = it.last()["id"].as_i64().unwrap();
    for (line, hp) in [
        ("undo\nredo".into(), 495),
        ("amend crit".into(), 495),
        (format!("next\ncorrect {id} hit Ogre 9 fire"), 491),
        ("insert 1 add goblin".into(), 491),
    ] {
        it.server.play(&line);
        let entry = it.server.get("/api/log?count=99").json()["entries"][id as usize - 1].take();
        assert_eq!((&entry["events"][0]["text"], it.hp("Ogre")), (&json!("From Ada's player."), hp), "{line}");
    }
    it.server.play(&format!("retract {id}"));
    assert_eq!(it.hp("Ogre"), 500);
}
