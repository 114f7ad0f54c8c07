//! Corrections, beside the scenarios of `tests/scenarios/corrections.txt`.

use itertools::Itertools;
use proptest::prelude::*;

use super::random_lines::{CAST, FORMS, config, line_like};
use super::{DiceMode, Memory, Step, Tracker};
use crate::dice::{Answer, Random, Shape};
use crate::narrate::LineKind;
use crate::tracker::{Storage, Update};

const PARTY: &str = "add Ada level=5 con=14 hp=100;add Bo level=5 con=14 hp=100";

/// Those that mean the same whether they are read then or now: no crowd, and no list that may lose a member.
fn plain_line() -> impl Strategy<Value = String> {
    let unfit = ["all ", "surprised", "Ada=1", "show", "amend", "succeed", "retract", "correct", "insert"];
    line_like(FORMS.iter().copied().filter(|form| unfit.iter().all(|word| !form.contains(word))).collect())
}

fn with_dice(line: &str, dice: &[Answer]) -> String {
    let face = |die: &Answer| {
        let mark = if matches!(die.shape, Shape::D20 { .. }) { 'n' } else { 't' };
        format!("{}={mark}{}", die.label, die.value.unwrap())
    };
    format!("{line} @ {}", dice.iter().filter(|die| die.value.is_some()).map(face).join(" "))
}

fn sentences(tracker: &Tracker<Memory>) -> Vec<String> {
    let lines = tracker.log_until(i64::MAX, 1_000).unwrap().into_iter().flat_map(|entry| entry.events);
    lines
        .filter(|line| !matches!(line.kind, LineKind::Correction | LineKind::Corrected))
        .map(|line| line.text)
        .collect()
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn a_corrected_evening_is_the_evening_played_right(
        seed: u64,
        lines in prop::collection::vec(plain_line(), 50),
        corrections in prop::collection::vec((0..3, any::<prop::sample::Index>(), plain_line()), 1..5),
    ) {
        let mut tracker = Tracker::after(&CAST.replace("action all", "action Ada"));
        tracker.random = Random::seeded(seed);
        lines.iter().for_each(|line| _ = tracker.run(line, DiceMode::Auto));
        // The evening as it should have been typed: each line with the number that it is known by.
        let mut script = tracker.log_until(i64::MAX, 1_000).unwrap().into_iter().map(|it| (it.id, it.line)).collect_vec();
        let mut earlier = Vec::new();
        for (kind, place, line) in corrections {
            let (place, before) = (place.index(script.len()), (tracker.table().clone(), sentences(&tracker)));
            let (number, id) = (script[place].0, tracker.state.head + 1);
            let typed = [format!("correct {number} {line}"), format!("insert {number} {line}"), format!("retract {number}")];
            match tracker.run(&typed[kind as usize], DiceMode::Auto).map(|_| kind) {
                Ok(0) => script[place].1 = line,
                Ok(1) => script.insert(place, (id, line)),
                Ok(_) => _ = script.remove(place),
                Err(refusal) => {
                    prop_assert!(!refusal.message.contains("even unchanged"), "{refusal}");
                    prop_assert_eq!(tracker.table(), &before.0);
                    continue;
                }
            }
            earlier.push(before);
        }

        let mut right = Tracker::after("show");
        for (number, line) in &script {
            _ = right.run(&with_dice(line, &tracker.logged_order(*number).unwrap().dice), DiceMode::Given);
        }
        prop_assert_eq!(tracker.table(), right.table());
        prop_assert_eq!(sentences(&tracker), sentences(&right));

        let count = earlier.len();
        for before in earlier.into_iter().rev() {
            tracker.told("undo");
            prop_assert_eq!((tracker.table().clone(), sentences(&tracker)), before);
        }
        (0..count).for_each(|_| _ = tracker.told("redo"));
        prop_assert_eq!(tracker.table(), right.table());
    }

    #[test]
    fn a_correction_that_changes_nothing_needs_no_die(seed: u64, lines in prop::collection::vec(plain_line(), 50)) {
        let mut tracker = Tracker::after(CAST);
        tracker.random = Random::seeded(seed);
        lines.iter().for_each(|line| _ = tracker.run(line, DiceMode::Auto));
        let before = (tracker.table().clone(), sentences(&tracker));
        tracker.told("correct 3 add Vee level=4 con=8");
        prop_assert_eq!((tracker.table().clone(), sentences(&tracker)), before);
    }
}

#[test]
fn it_tells_the_difference_and_the_log_shows_what_was_corrected() {
    let mut tracker = Tracker::after(&format!(
        "{PARTY};hit Ada 26 slashing crit @ injury=3 limb=1;fix Ada broken-arm by=Bo @ check=3"
    ));
    let told = tracker.told("insert 3 set Ada resist=slashing");
    assert!(told.contains("Ada: Broken Arm (left) gone, 13 more hit points."), "{told}");
    assert!(told.contains("Entry 4 can no longer happen, and is skipped: fix Ada broken-arm by=Bo"), "{told}");
    let log = tracker.told("log");
    assert!(log.contains("3 > hit Ada 26 slashing crit @ injury=3 limb=1\nPut in first by entry 5: set Ada"), "{log}");
    assert!(log.contains("4 > fix Ada broken-arm by=Bo @ check=3\nSkipped"), "{log}");
    tracker.refused("retract 5");
    assert!(tracker.told("retract 5 @ injury=3 limb=2").contains("Entry 4 happens after all"));
}

#[test]
fn a_correction_is_itself_corrected_or_taken_out() {
    let mut tracker = Tracker::after(&format!(
        "{PARTY};hit Ada 2d6 @ damage=3,4;correct 3 hit Ada 10;correct 4 hit Ada 11;amend half"
    ));
    assert_eq!(tracker.creature("Ada").hp, 95);
    tracker.told("retract 4");
    assert_eq!(tracker.creature("Ada").hp, 93);
    tracker.told("retract 3");
    assert!(tracker.refused("retract 3").contains("taken out already"));
    assert!(tracker.told("retract 8").contains("Entry 3 is put back"));
    assert_eq!(tracker.creature("Ada").hp, 93);
}

#[test]
fn commands_follow_their_creatures_when_others_come_or_go() {
    let mut tracker =
        Tracker::after("add goblin x2;add Ada level=5 hp=50;add goblin x2;hit goblin3 2;hit goblin1 1;hit Ada 9");
    let waiting = tracker.asks("hit Ada 1d4");
    tracker.told("retract 1");
    assert_eq!(
        tracker.table().creatures.iter().map(|it| (&*it.name, it.hp)).collect_vec(),
        [("Ada", 41), ("Goblin 1", 5), ("Goblin 2", 7)]
    );
    assert!(tracker.told("log").contains("4 > hit \"Goblin 1\" 2\n"));
    tracker.told("correct 1 add wolf x3");
    assert_eq!(tracker.table().creatures.iter().map(|it| it.hp).collect_vec(), [10, 11, 11, 41, 5, 7]);
    tracker.told("undo");
    tracker.answer(waiting.id, "4").unwrap();
    assert_eq!(tracker.creature("Ada").hp, 37);
}

#[test]
fn a_roll_that_grows_or_shrinks_keeps_the_dice_that_it_had() {
    let mut tracker =
        Tracker::after(&format!("{PARTY};action Ada axe +5 2d6+1 slashing;attack Ada Bo axe @ attack=15 damage=2,5"));
    tracker.told("correct 4 attack Ada Bo axe crit @ damage=1,1");
    assert_eq!(tracker.creature("Bo").hp, 90);
    tracker.told("correct 4 attack Ada Bo axe");
    assert_eq!(tracker.creature("Bo").hp, 92);
    assert!(tracker.refused("insert 4 condition Ada +poisoned").contains("Entry 4"));
    tracker.told("insert 4 condition Ada +poisoned @ attack=2");
    assert_eq!(tracker.creature("Bo").hp, 100);
}

#[test]
fn given_faces_serve_a_newcomer_or_replace_all() {
    let mut tracker = Tracker::after(&format!("{PARTY};save Ada dex 15 10 fire @ save=18"));
    let hp = |tracker: &Tracker<Memory>| ["Ada", "Bo"].map(|name| tracker.creature(name).hp);
    tracker.told("correct 3 save Ada,Bo dex 15 10 fire @ save=3");
    assert_eq!(hp(&tracker), [95, 90]);
    tracker.told("correct 3 save Ada,Bo dex 15 10 fire @ save=4,19");
    assert_eq!(hp(&tracker), [90, 95]);
    assert!(tracker.refused("correct 3 save Ada,Bo dex 15 10 fire @ limb=1").contains("not needed"));
}

#[test]
fn it_asks_for_a_real_die_and_happens_only_then() {
    let mut tracker = Tracker::after(&format!("{PARTY};hit Ada 20 slashing;hit Bo 1"));
    let injury = tracker.asks("correct 3 hit Ada 20 slashing crit");
    let Ok(Step::Asks(limb)) = tracker.answer(injury.id, "3") else { panic!("it asks for the limb") };
    assert_eq!((&*limb.prompt.title, tracker.state.head), ("Ada: which limb for Broken Arm (entry 3)", 4));
    tracker.answer(limb.id, "2").unwrap();
    assert_eq!(tracker.creature("Ada").injuries[0].limb.unwrap().to_string(), "right-arm");
    tracker.asks("correct 4 hit Bo 20 slashing crit");
    assert!(tracker.told("hit Bo 1").contains("The log has changed since."));
}

#[test]
fn it_does_not_reach_across_an_import() {
    let mut tracker = Tracker::after(PARTY);
    tracker.change("import party.csv", |_| Ok(Vec::new())).unwrap();
    tracker.told("hit Ada 5");
    assert!(tracker.refused("retract 2").contains("past entry 3 (import party.csv)"));
    assert!(tracker.refused("retract 3").contains("cannot be corrected"));
    tracker.told("retract 4");
}

#[test]
fn it_is_refused_if_an_entry_no_longer_gives_what_was_stored() {
    let mut tracker = Tracker::after(&format!("{PARTY};hit Bo 3;hit Ada 20 slashing crit @ injury=2;cure Ada"));
    // As if the table of injuries had been another when this was played.
    let mut record = tracker.storage.records(4..=4).unwrap().remove(0);
    record.entry.orders.as_mut().unwrap()[0].dice[0].value = Some(4);
    tracker.storage.save(&Update { rewritten: vec![record], ..Update::default() }).unwrap();
    assert!(
        tracker
            .refused("retract 3")
            .contains("Entry 4 (hit Ada 20 slashing crit @ injury=2) would not come out as it did")
    );
}

#[test]
fn a_turn_stores_the_same_however_many_fight() {
    let largest = |count: usize| {
        let tracker = Tracker::after(&format!("add goblin x{count};fight all=10;{}next", "next;".repeat(count)));
        let turns = tracker.storage.records(3..=i64::MAX).unwrap();

        turns.iter().map(|record| serde_json::json!(record.changes).to_string().len()).max().unwrap()
    };
    // Its few numbers have a digit more.
    assert!(largest(300) < largest(30) + 20, "{} and {}", largest(300), largest(30));
}

#[test]
fn a_group_keeps_its_initiative_without_the_one_who_rolled_it() {
    let mut tracker = Tracker::after("add Ada level=5;add goblin x3;fight grouped @ initiative=10,12");
    let told = tracker.told("insert 3 remove goblin1");
    assert!(!told.contains("initiative"), "{told}");
    assert_eq!(tracker.table().scene.fight.as_ref().unwrap().seats[0].initiative, 14);
}

#[test]
fn the_difference_tells_of_a_fix_a_maximum_and_hiding() {
    let mut tracker = Tracker::after(&format!(
        "{PARTY};injure Ada broken-ribs;fix Ada broken-ribs by=Bo @ check=19;hide Bo;set Bo max-hp=120"
    ));
    assert!(tracker.told("correct 4 fix Ada broken-ribs by=Bo @ check=2").contains("Ada: Broken Ribs not fixed."));
    assert!(tracker.told("retract 5").contains("Bo: not hidden."));
    assert!(tracker.told("retract 6").contains("a maximum of 100"));
}
