//! A waiting command keeps its creatures, and goes when its reason does.

use super::{DiceMode, Step, Tracker};
use crate::command::{Add, Command, Key, Order, Request};

const PARTY: &str = "add Ada level=5 con=14 hp=100;add Bo level=5 con=14 hp=100";

#[test]
fn it_follows_a_creature_that_is_renamed() {
    let mut tracker = Tracker::after(PARTY);
    let waiting = tracker.asks("hit Bo 2d6");
    tracker.told("set Bo name=Cy;add Bo level=1 hp=50");
    assert_eq!(tracker.pending()[0].line, "hit Cy 2d6");
    tracker.answer(waiting.id, "7").unwrap();
    assert_eq!((tracker.creature("Cy").hp, tracker.creature("Bo").hp), (93, 50));
}

#[test]
fn it_is_dropped_when_its_target_goes() {
    let mut tracker = Tracker::after("add goblin x10;add ogre");
    let waiting = tracker.asks("attack Ogre goblin1");
    let told = tracker.told("remove goblin1");
    assert!(told.contains("attack Ogre goblin1. Goblin 1 is no longer at the table."), "{told}");
    assert!(tracker.answer(waiting.id, "19").is_err());
    assert_eq!(tracker.creature("Goblin 10").hp, 7);
}

#[test]
fn it_goes_on_with_the_targets_that_are_left() {
    let mut tracker = Tracker::after(PARTY);
    tracker.asks("save Ada,Bo dex 15 10 fire");
    tracker.told("remove Ada");
    let [next] = &tracker.pending()[..] else { panic!("one question") };
    tracker.answer(next.id, "2").unwrap();
    assert_eq!(tracker.creature("Bo").hp, 90);
}

#[test]
fn an_undone_creature_leaves_no_command_to_its_successor() {
    let mut tracker = Tracker::after(PARTY);
    tracker.asks("hit Bo 2d6");
    assert!(tracker.told("undo").contains("Bo is no longer at the table"));
    assert_eq!(tracker.pending(), []);
}

#[test]
fn a_death_save_goes_with_its_reason() {
    for relief in ["heal Bo 5", "stabilize Bo", "undo"] {
        for line in ["next", "deathsave Bo"] {
            let mut tracker = Tracker::after(&format!("{PARTY};fight Ada=20 Bo=10;down Bo"));
            tracker.asks(line);
            let told = tracker.told(relief);
            assert!(told.contains(&format!("(Bo: death save): {line}.")), "{relief}: {told}");
            assert_eq!((tracker.pending(), tracker.table().current()), (vec![], Some(tracker.creature("Ada").id)));
        }
    }
}

#[test]
fn a_rest_that_time_overtakes_says_so() {
    let mut tracker = Tracker::after(&format!("{PARTY};set Ada hp=5 hit-dice=5d8"));
    tracker.asks("rest short Ada=2");
    assert!(tracker.told("wait 1m").contains("rest short Ada=2. The game has moved on."));
}

#[test]
fn a_blow_that_needs_no_more_dice_lands() {
    let mut tracker = Tracker::after(PARTY);
    tracker.asks("hit Ada 20 slashing crit");
    assert!(tracker.told("set Ada resist=slashing").contains("Ada takes 10"));
    assert_eq!((tracker.pending(), tracker.creature("Ada").hp), (vec![], 90));
    tracker.told("undo");
    assert_eq!((tracker.creature("Ada").hp, tracker.state.head), (100, 3));
}

#[test]
fn a_waiting_command_is_amended_and_not_the_one_before() {
    let mut tracker = Tracker::after(&format!("{PARTY};hit Bo 10"));
    let waiting = tracker.asks("hit Ada 20 slashing crit");
    assert!(matches!(tracker.amend_waiting(waiting.id, "half"), Ok(Step::Done(_))));
    assert_eq!((tracker.creature("Ada").hp, tracker.creature("Bo").hp, tracker.pending()), (90, 90, vec![]));
}

fn party_form(names: [&str; 2], hp: i32) -> Request {
    let keys = vec![Key::Cr(Default::default()), Key::Hp(Some(hp))];
    let add = |name: &str| Command::Add(Add { name: name.into(), keys: keys.clone(), ..Add::default() });
    Request::Play(Order { commands: names.map(add).into(), dice: Vec::new() })
}

#[test]
fn a_form_happens_whole_or_not_at_all_as_one_undo() {
    let mut tracker = Tracker::after("add ogre");
    assert!(
        tracker.submit(party_form(["Imp", "Ogre"], 5), DiceMode::Auto).unwrap_err().message.contains("called Ogre")
    );
    assert!(tracker.submit(party_form(["Imp", "Rat"], i32::MAX), DiceMode::Auto).is_err());
    assert_eq!(tracker.table().creatures.len(), 1);
    tracker.submit(party_form(["Imp", "Rat"], 5), DiceMode::Auto).unwrap();
    assert_eq!((tracker.table().creatures.len(), tracker.state.head), (3, 2));
    tracker.told("undo");
    assert_eq!(tracker.table().creatures.len(), 1);
}
