//! What scenarios cannot say of the days between fights: chances, questions and limits.

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::common::replies;
use crate::http::Server;

const PARTY: &str = "add Ada level=5 con=14 hp=50 ac=15\nadd Oda level=5 hp=40 ac=18 surgeon=5\n";

fn last(lines: &str) -> Value {
    replies(tempdir().unwrap().path(), &["--seed", "1"], &format!("{PARTY}{lines}")).pop().unwrap()
}

#[track_caller]
fn assert_whole(lines: &str, wanted: [f64; 3], within: f64) {
    let reply = last(&format!("{lines}\ndowntime"));
    let found = &reply["recovery"]["characters"][0]["whole"];
    assert!((0..3).all(|night| (found[night].as_f64().unwrap() - wanted[night]).abs() <= within), "{reply}");
}

#[test]
fn the_chances_of_recovery_are_those_of_the_arithmetic() {
    let by = |chance: f64| [1, 3, 7].map(|nights| 1.0 - (1.0 - chance).powi(nights));
    assert_whole("hit Ada 9", [1.0; 3], 0.0);
    assert_whole("injure Ada broken-ribs damage=20", by(0.55), 0.02);
    assert_whole(
        "injure Ada broken-ribs damage=20\ninjure Ada collapsed-lung damage=20",
        by(0.55).map(|it| it * it),
        0.02,
    );
    assert_whole("injure Ada collapsed-lung damage=20\nset Oda surgeon=none", [0.0; 3], 0.0);
    // Two faces of the d8 are enough on the first day, and any three days are.
    let healed = "set Oda surgeon=none\naction Oda cure heal 1d8+3 uses=1\ninjure Ada collapsed-lung damage=10";
    assert_whole(healed, [0.25, 1.0, 1.0], 0.0);
}

#[test]
fn a_round_of_an_encounter_is_made_of_each_monsters_odds() {
    let odds = |who| last(&format!("add ogre\nodds {who} vs Ogre greatclub"))["odds"]["injury"].as_f64().unwrap();
    let one = f64::midpoint(odds("Ada"), odds("Oda"));
    let round = last("add ogre x3\ndifficulty")["difficulty"]["injury"].as_f64().unwrap();
    assert!(one > 0.0 && (round - (1.0 - (1.0 - one).powi(3))).abs() < 1e-12, "{round} from {one}");
}

#[test]
fn real_dice_are_asked_for_only_when_told() {
    let home = tempdir().unwrap();
    let server = Server::start(home.path(), &[]);
    server.play(&format!("{PARTY}injure Ada broken-ribs damage=20\ndice all real"));
    let at_the_table = |line| server.post("/api/commands", json!({ "line": line, "dice": "table" }));
    for line in ["downtime 7d", "undo", "roll 4d6", "dice all ours"] {
        let reply = at_the_table(line);
        assert!(reply["ok"] == true && reply["question"].is_null(), "{line}: {reply}");
    }
    assert_eq!(at_the_table("downtime 7d real")["question"]["title"], "Oda: surgery on Ada's Broken Ribs");
}

#[test]
fn too_much_work_is_refused() {
    for (lines, words) in [
        ("roll 1000d6 x6", "too many dice"),
        ("roll 100d1000r<1000", "too many dice"),
        (&format!("note Ada {}", "a".repeat(2_001)), "too long"),
    ] {
        let reply = last(lines);
        assert!(reply["error"]["message"].as_str().unwrap().contains(words), "{reply}");
    }
}
