//! `woundbook play` and `woundbook demo`, through pipes.

use std::path::Path;

use tempfile::tempdir;

use crate::common::{SEEDED, Talk, feed, replies, text, woundbook};

const ADA: &str = "add Ada level=5 con=14 hp=60 ac=16\n";

fn play(home: &Path, typed: &str) -> String {
    let output = feed(home, &[&["play"][..], &SEEDED].concat(), typed);
    assert!(output.status.success(), "{}", text(&output.stderr));
    text(&output.stdout).to_owned()
}

fn elsewhere(home: &Path, script: &str) -> serde_json::Value {
    replies(home, &["--campaign", "campaign.woundbook"], script).pop().unwrap()
}

#[test]
fn a_crit_asks_for_each_die_and_tells_each_thing_once() {
    let home = tempdir().unwrap();
    let told = play(home.path(), &format!("{ADA}hit Ada 22 bludgeoning crit\n9\n5\n2\n=3\n"));
    for once in ["Ada takes 22", "A d8 has no 9", "5 Broken Leg", "2 right leg", "Broken Leg (right)", "Enter rolls"] {
        assert_eq!(told.matches(once).count(), 1, "{once} in\n{told}");
    }
    assert_eq!(elsewhere(home.path(), "show Ada")["creature"]["conditions"][0], "prone");
}

#[test]
fn an_ordinary_hit_and_a_monsters_dice_ask_nothing() {
    let told =
        play(tempdir().unwrap().path(), &format!("{ADA}add ogre\nhit Ada 9\nattack ogre Ada\nsave ogre dex 9\n"));
    assert!(told.contains("Ogre's Dexterity save") && !told.contains("face"), "{told}");
}

#[test]
fn enter_rolls_one_die_and_all_rolls_the_rest() {
    let party = "add A level=1\nadd B level=1\nadd C level=1\n";
    let told = play(tempdir().unwrap().path(), &format!("{party}fight\n\nall\nshow\n"));
    assert_eq!(told.matches(": initiative?").count(), 2, "{told}");
    assert!(told.contains("\nRound 1, "), "{told}");
}

#[test]
fn cancel_and_undo_drop_only_the_command_in_hand() {
    let home = tempdir().unwrap();
    let told =
        play(home.path(), &format!("{ADA}dice all real\nhit Ada 1\nhit Ada 2d6\ncancel\nhit Ada 3d6\nundo\nanswer\n"));
    assert!(told.contains("Cancelled: hit Ada 3d6") && told.contains("No command is waiting"), "{told}");
    assert_eq!(elsewhere(home.path(), "show Ada")["creature"]["hp"], 59);
}

#[test]
fn a_question_blocks_no_other_command_and_waits_for_the_next_evening() {
    let home = tempdir().unwrap();
    assert!(
        play(home.path(), &format!("{ADA}dice all real\nhit Ada 2d6\nhit Ada 1\nquit\nhit Ada 30\n"))
            .contains("still waits")
    );
    assert!(play(home.path(), "answer\n7\n").contains("Waiting for dice"));
    assert_eq!(elsewhere(home.path(), "show Ada")["creature"]["hp"], 52);
}

#[test]
fn news_from_elsewhere_is_told_and_holds_back_an_undo() {
    let home = tempdir().unwrap();
    let mut talk = Talk::start(woundbook(home.path()).arg("play").args(SEEDED));
    talk.say(ADA.trim());
    talk.until("Added Ada");
    elsewhere(home.path(), "hit Ada 9");
    talk.say("undo");
    assert!(talk.until("was not used").contains("Elsewhere: hit Ada 9\nAda takes 9"));
    assert_eq!(elsewhere(home.path(), "show Ada")["creature"]["hp"], 51);
    elsewhere(home.path(), "undo");
    talk.say("hit Ada 1");
    assert!(talk.until("59 of 60").contains("something was undone"));
}

#[test]
fn an_answer_never_lands_on_a_die_that_was_not_shown() {
    let home = tempdir().unwrap();
    let mut talk = Talk::start(woundbook(home.path()).arg("play").args(SEEDED));
    talk.say(&format!("{ADA}hit Ada 22 bludgeoning crit"));
    talk.until("Enter rolls");
    play(home.path(), "answer\n3\n");
    talk.say("1");
    assert!(talk.until("was not used").contains("which limb for Broken Arm"));
    talk.say("2");
    talk.until("Broken Arm (right)");
}

#[test]
fn the_demo_opens_in_a_fight_and_writes_nothing() {
    let home = tempdir().unwrap();
    let opened = feed(home.path(), &["demo"], "");
    let advice = text(&opened.stdout).lines().last().unwrap().strip_prefix("Try these: ").unwrap();
    for line in advice.split(" | ") {
        let tried = feed(home.path(), &[&["demo"][..], &SEEDED].concat(), line);
        assert!(text(&tried.stdout).contains(&format!("Round 2, Ogre> {line}\n")));
        assert!(!text(&tried.stdout).contains('^'), "{line} is refused");
    }
    assert_eq!(home.path().read_dir().unwrap().count(), 0);
}

#[test]
fn the_only_injury_need_not_be_named_and_a_slip_lists_the_patients_own() {
    let script = format!("{ADA}injure Ada broken-ribs\ncure Ada rib\ncure Ada\ncure Ada");
    let replies = replies(tempdir().unwrap().path(), &[], &script);
    assert!(replies[2]["error"]["message"].as_str().unwrap().ends_with("Ada has broken-ribs."));
    assert_eq!((&replies[3]["ok"], &replies[4]["ok"]), (&true.into(), &false.into()));
}

#[test]
fn an_amendment_at_a_prompt_is_for_the_command_that_waits() {
    let home = tempdir().unwrap();
    let told = play(home.path(), &format!("{ADA}hit Ada 10\nhit Ada 22 bludgeoning crit\namend half\n"));
    assert!(told.contains("Ada takes 11 from a crit"), "{told}");
    assert_eq!(elsewhere(home.path(), "show Ada")["creature"]["hp"], 39);
}
