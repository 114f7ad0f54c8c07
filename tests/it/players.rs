//! What a player's link shows, what it hides, and what it may do.

use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::common::feed;
use crate::http::Server;

const PARTY: &str = "add Ada level=5 con=14 hp=60 ac=16\nadd Bo level=5 hp=40";

pub fn table(script: &str) -> (Server, TempDir) {
    let home = tempdir().unwrap();
    let server = Server::start(home.path(), &[]);
    server.play(script);
    (server, home)
}

/// Ada's, Bo's, and the shared view's.
pub fn links(server: &Server) -> [String; 3] {
    let links = server.get("/api/players").json();
    [&links["players"][0]["path"], &links["players"][1]["path"], &links["shared"]].map(|it| it.as_str().unwrap().into())
}

/// Every byte that the three links give, but for their keys.
fn all_they_see(server: &Server) -> String {
    let seen = links(server).map(|link| {
        let [page, state] = ["", "/state"].map(|more| server.send(&format!("GET {link}{more}"), &[], "").body);
        [page, state, server.follow(&format!("{link}/events"), &[]).next().unwrap()].join("\n").replace(&link, "")
    });
    seen.join("\n")
}

pub fn state(server: &Server, link: &str) -> Value {
    server.send(&format!("GET {link}/state"), &[], "").json()
}

#[test]
fn a_fight_with_a_hidden_creature_looks_exactly_like_one_without() {
    for place in [30, 15, 1] {
        let (plain, _one) = table(&format!("{PARTY}\nadd ogre"));
        let (haunted, _other) = table(&format!("add Lurker cr=3 hp=77\nhide Lurker\n{PARTY}\nadd ogre"));
        plain.play("fight Ada=20 Ogre=10 Bo=5");
        haunted.play(&format!("fight Ada=20 Ogre=10 Bo=5 Lurker={place}"));
        for line in
            ["injure Ada broken-ribs", "next", "hit Ogre 9", "next", "next", "hit Bo 3", "next", "next", "next", "end"]
        {
            if haunted.get("/api/state").json()["fight"]["turn"] == "Lurker" {
                haunted.play("hit Lurker 5 fire\ncondition Lurker +prone");
                assert_eq!(all_they_see(&haunted), all_they_see(&plain), "on its turn, at {place}");
                haunted.play("next");
            }
            plain.play(line);
            haunted.play(line);
            if haunted.get("/api/state").json()["fight"]["turn"] != "Lurker" {
                assert_eq!(all_they_see(&haunted), all_they_see(&plain), "after {line}, at {place}");
            } else {
                // Its turn shows as the turn before it, so the plain table is taken back to that.
                plain.play("undo");
                assert_eq!(all_they_see(&haunted), all_they_see(&plain), "into its turn, at {place}");
                plain.play("redo");
                haunted.play("next");
            }
        }
    }
}

#[test]
fn what_a_hidden_creature_does_to_a_character_does_not_name_it() {
    let (server, _home) = table(&format!("{PARTY}\nadd Lurker cr=3 hp=77\naction Lurker claw +40 3 slashing"));
    server.play("fight Lurker=20 Ada=10 Bo=5\nattack Lurker Bo @ attack=10");
    assert!(all_they_see(&server).contains("Lurker's Claw hits Bo"));
    server.play("hide Lurker\nattack Lurker Ada @ attack=10\ncondition Ada +frightened until=end:Lurker");
    server.ask("save Lurker,Ada dex 27 8 fire");
    let seen = all_they_see(&server);
    assert!(seen.contains("Frightened") && seen.contains("Ada takes 3") && seen.contains("Dexterity sav"), "{seen}");
    assert!(!seen.contains("Lurker") && !seen.contains("Claw") && !seen.contains("DC 27"), "{seen}");
}

#[test]
fn news_goes_by_the_creature_and_not_by_its_name() {
    let (server, _home) = table(&format!("{PARTY}\nadd wolf hidden\nadd \"dire wolf\"\nadd goblin"));
    server.play("hit \"Dire Wolf\" 3\naction Ada axe +40 1 slashing\nattack Ada Goblin axe @ attack=10");
    assert!(all_they_see(&server).contains("Ada's Axe hits Goblin"));
    for line in ["hide Goblin", "set Goblin name=Sneak", "remove Sneak"] {
        server.play(line);
        let seen = all_they_see(&server) + &server.get("/api/export/log?players=true").body;
        assert!(seen.contains("Dire Wolf takes damage") && !seen.contains("Goblin"), "after {line}: {seen}");
    }
}

#[test]
fn monsters_that_differ_only_in_their_numbers_look_the_same() {
    let seen = |numbers, hit, total| {
        let (server, _home) = table(&format!("{PARTY}\nadd Brute {numbers}\nfight Ada=20 Brute={total} Bo=1"));
        server.play(&format!(
            "hit Brute {hit} slashing\nheal Brute {}\ntemp Brute {hit}\nnext\ninjure Brute broken-ribs",
            hit / 9
        ));
        all_they_see(&server)
    };
    let first = seen("cr=9 hp=100 ac=12 con=20 speed=30", 18, 10);
    assert!(first.contains(r#""health":"hurt""#));
    assert_eq!(first, seen("cr=14 hp=130 ac=19 con=16 speed=50", 27, 12));
}

#[test]
fn a_hidden_creature_sends_no_event_at_all() {
    let (server, _home) = table(&format!("{PARTY}\nadd Lurker cr=3 hp=77 hidden"));
    let mut events = server.follow(&format!("{}/events", links(&server)[0]), &[]);
    assert!(!events.next().unwrap().contains("\nid:"));
    server.play("hit Lurker 5\nhit Lurker 6\nhit Ada 7");
    assert!(events.next().unwrap().contains("Ada takes 7"));
}

#[test]
fn a_player_answers_their_own_dice_once_and_no_others() {
    let (server, _home) = table(PARTY);
    let ([ada, bo, shared], id) = (links(&server), server.ask("roll Ada athletics"));
    assert_eq!(state(&server, &ada)["character"]["questions"][0]["id"], id);
    assert_eq!(state(&server, &bo)["character"]["questions"], json!([]));
    let answer = |link: &str, body: &str| server.send(&format!("POST {link}/questions/{id}"), &[], body).json();
    for (link, body) in
        [(&bo, r#"{"answer":"3"}"#), (&shared, "{}"), (&ada, r#"{"rest":true}"#), (&ada, r#"{"answer":"0"}"#)]
    {
        assert_eq!(answer(link, body)["ok"], false, "{body}");
    }
    assert_eq!(server.send(&format!("DELETE {ada}/questions/{id}"), &[], "").status, 405);
    assert_eq!(answer(&ada, r#"{"answer":"17"}"#), json!({ "ok": true }));
    assert_eq!(server.post(&format!("/api/questions/{id}"), json!({ "answer": "2" }))["ok"], false);
    assert_eq!(server.get("/api/log?count=1").json()["entries"][0]["dice"][0]["value"], 17);
}

#[test]
fn a_link_lasts_until_it_is_replaced() {
    let (server, home) = table(PARTY);
    let before = links(&server);
    drop(server);
    let server = Server::start(home.path(), &[]);
    server.play("set Ada name=Adela");
    assert_eq!(state(&server, &before[0])["character"]["name"], "Adela");
    let mut open = server.follow(&format!("{}/events", before[0]), &[]);
    open.next();
    server.post("/api/players", json!({ "renew": before[0] }));
    assert!(open.next().unwrap().contains("Ask your game master"));
    assert_eq!(server.send(&format!("GET {}", before[0]), &[], "").status, 404);
    assert_eq!(links(&server)[1..], before[1..]);
}

#[test]
fn a_replaced_link_stays_dead_after_a_restore() {
    let (server, home) = table(PARTY);
    let (old, backup) = (links(&server), home.path().join("kept.woundbook"));
    let run = |args: &[&str]| assert!(feed(home.path(), args, "").status.success(), "{args:?}");
    run(&["backup", backup.to_str().unwrap()]);
    server.post("/api/players", json!({ "renew": old[0] }));
    server.post("/api/players", json!({ "renew": links(&server)[0] }));
    let new = links(&server);
    server.play("hit Ada 7");
    run(&["restore", backup.to_str().unwrap()]);
    assert_eq!(links(&server), new);
    assert_eq!(state(&server, &old[0])["ok"], false);
    assert_eq!(state(&server, &new[0])["character"]["hit_points"]["hp"], 60);
}

#[test]
fn the_players_page_is_safe_to_show() {
    let (server, _home) = table(&format!("{PARTY}\nadd assassin hidden\nadd Spy level=3 hidden\nfight"));
    server.ask("save Assassin,Ada dex 27 8 fire");
    let live = server.follow("/events?page=/players", &[&server.bearer()]).next().unwrap();
    let shown = server.get("/players").body + &live;
    assert!(shown.contains("Ada") && ["Assassin", "Spy", "DC 27"].iter().all(|it| !shown.contains(it)), "{shown}");
    assert!(server.get("/players?secrets=shown").body.contains("Spy"));
}

#[test]
fn an_ally_that_is_a_monster_shows_no_number() {
    let (server, _home) = table(&format!("{PARTY}\nadd veteran ally hp=7319\nhit Veteran 417"));
    let seen = all_they_see(&server) + &server.get("/api/export/log?players=true").body;
    assert!(seen.contains("Veteran takes damage"), "{seen}");
    assert!(["7319", "6902", "417"].iter().all(|number| !seen.contains(number)), "{seen}");
}

#[test]
fn your_turn_is_right_when_someone_hides_in_their_own() {
    let (server, _home) = table(&format!("{PARTY}\nadd ogre\nfight Ada=20 Ogre=10 Bo=5"));
    let [ada, bo, _] = links(&server);
    let has_the_turn = || [&ada, &bo].map(|link| state(&server, link)["character"]["turns_until"] == 0);
    for (lines, wanted) in [
        ("next\nhide Ogre", [false, false]),
        ("next", [false, true]),
        ("hide Bo", [false, true]),
        ("next", [true, false]),
        ("reveal Ogre\nnext\nnext", [false, true]),
    ] {
        server.play(lines);
        assert_eq!(has_the_turn(), wanted, "after {lines}");
    }
    assert_eq!(state(&server, &ada)["turn"], "Ogre");
}

#[test]
fn initiative_and_an_area_save_are_asked_of_all_at_once_and_answered_in_any_order() {
    let (server, _home) = table(&format!("{PARTY}\nadd ogre"));
    let [ada, bo, _] = links(&server);
    let own = |link: &str| state(&server, link)["character"].take();
    let answer = |link: &str, typed: &str| {
        let (id, body) = (own(link)["questions"][0]["id"].take(), json!({ "answer": typed }).to_string());
        assert_eq!(server.send(&format!("POST {link}/questions/{id}"), &[], &body).json()["ok"], true);
    };
    for (line, label) in [("fight", "initiative"), ("save Ada,Ogre,Bo dex 30 8 fire", "save")] {
        server.ask(line);
        assert!(server.get("/").body.contains("Waiting for <b>Ada and Bo</b>"), "{line}");
        answer(&bo, "");
        let rolled = own(&bo)["so_far"]["dice"][0].take();
        assert_eq!((&rolled["label"], &own(&bo)["questions"]), (&json!(label), &json!([])));
        answer(&ada, "7");
        assert_eq!(server.get("/api/questions").json()["questions"], json!([]));
        assert_eq!(own(&bo)["latest"]["dice"][0], rolled);
        assert_eq!(own(&ada)["latest"]["dice"][0]["natural"], 7);
    }
    assert!(all_they_see(&server).contains("Ada's Dexterity save: 7, failure."));
}

#[test]
fn whoever_is_added_after_an_undo_does_not_inherit_a_link() {
    let (server, _home) = table(PARTY);
    let bo = &links(&server)[1];
    server.play("undo\nadd Spy level=9 hidden");
    assert_eq!(state(&server, bo)["ok"], false);
}

#[test]
fn a_link_stays_with_its_character_through_a_correction() {
    let (server, _home) = table(&format!("add ogre\n{PARTY}"));
    let before = links(&server);
    for line in ["retract 1", "insert 2 add goblin x3", "undo", "undo", "redo"] {
        server.play(line);
        assert_eq!(links(&server), before, "{line}");
        assert_eq!(state(&server, &before[1])["character"]["name"], "Bo", "{line}");
    }
}
