//! A command prints as a line that reads as the same command.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;

use super::random_lines::{CAST, FORMS, config, line_like};
use super::{DiceMode, Memory, Tracker};
use crate::command::{Order, Request, Verb};
use crate::syntax::{self, COMMANDS};

/// Every flag and key that the usual random lines lack.
const RARE: &[&str] = &[
    "add \"x2\" level=NUMBER x2 hidden ally group hit-dice=3d10+2d8,1d4 pronoun=she type=\"big cat\" unless=silvered",
    "add gob name=\"#1, @=\" hp=NUMBER max-hp=90 init=-3 missing=left-arm,right-leg-2 feats=tough,healer",
    "add Odd cr=1/4 size=huge con-save=-1 stealth=none surgeon=+3 hover=on resist=KIND,KIND lacks=ribs group=\"red team\"",
    "set WHO,WHO shield=none resist=none hp=none temp=NUMBER unless=none immune-injuries=INJURY successes=1",
    "action WHO \"save me\" -2 AMOUNT KIND + 3 save con 11 AMOUNT KIND condition=STATE for=90m drains x2 thrown bonus",
    "action WHO big breath save dex 15 AMOUNT KIND negates recharge=5 uses=2 cost=2 targets=3 legendary spell",
    "action WHO mend heal AMOUNT hands=both reaction",
    "action WHO grab +3 condition=STATE for=NUMBERs drains ranged was=claw",
    "action WHO claw none",
    "attack WHO WHO,WHO claw x2 adv dis melee crit half silvered bonus=-1 reduce=3 hands=left",
    "attack WHO WHO claw ranged adv=Ada",
    "attack WHO,WHO Ada,WHO,Ada claw x2 dis turns pass=Ada",
    "attack WHO WHO,WHO split",
    "next WHO,WHO",
    "save WHO,WHO wis 12 negates evasion pass dis die=d8 reduce=2 magical",
    "hit WHO 2 KIND + 1d4-1 half adamantine die=6 @ damage=t2,? injury:WHO=3 stand=n4",
    "hit WHO 2",
    "fall WHO NUMBER damage=7 landing=any",
    "move WHO 2 pushed",
    "move WHO NUMBER anyway",
    "roll WHO,WHO sleight of hand +2 adv hearing sight dc=12 hands=right",
    "roll WHO dex save",
    "heal WHO,WHO AMOUNT mundane",
    "condition WHO +\"war paint\" -STATE ac=+1 speed=-10 stealth=dis attack=-1d4 max-hp=5 until=start:WHO",
    "condition WHO +STATE level=2 turns=3 speed=half save=adv",
    "condition WHO +hexed until=this-turn speed=0",
    "fight WHO=15 WHO=-1 grouped surprised=WHO",
    "initiative WHO before=WHO",
    "initiative WHO,WHO after=WHO",
    "initiative WHO 2",
    "revive WHO hp=NUMBER",
    "injure WHO broken-leg limb=left damage=NUMBER",
    "surgery WHO INJURY cancel limb=right-arm",
    "surgery WHO INJURY by=WHO medicine hands=left",
    "repair WHO mending",
    "rest short WHO WHO=2",
    "spend WHO 2",
    "wait 1h30m",
    "downtime 1 week real",
    "xp WHO,WHO 250",
    "xp WHO",
    "note WHO,WHO 2 keys, one @ the inn #4",
    "note WHO none",
    "roll (4d6r<=2!>4min3kh3dl1 - d%) * 2 / 3 x6",
    "roll d20+5 adv",
    "set WHO note=\"key #2, @ the inn\" xp=300 hp=rolled",
    "hold WHO both \"great axe\"",
    "hold WHO left none",
    "armor WHO new heavy magic ac=18",
    "prepare \"The Pit\" goblin x2 name=\"Pit rat\"",
    "deploy the hidden",
    "forget the line=1",
    "dice monsters real",
    "dice all ours",
    "clock 7:05 day=3",
    "clock day=2",
    "clear all",
    "reveal WHO",
    "recharge WHO",
    "add Multi class=fighter:3,wizard:2 subclass=champion species=half-orc spells=shield,fireball slots=4,4 by=WHO",
    "set WHO features=evasion always=shield never=rage spell-dc=15 spell-attack=7 slots-left=1,1 uses-left=rage:2",
    "action WHO grab +3 AMOUNT KIND condition=STATE escape=12 ability=dex properties=finesse,light mastery=vex",
    "hit WHO AMOUNT KIND ranged sunlight by=WHO @ uncanny-dodge=no,yes shield:WHO=2",
    "attack WHO WHO claw ally-near charged",
    "condition WHO +\"on fire\" damage=\"1d10 fire\" save-ends=\"dex 12\" resist=KIND immune=cold,acid vulnerable=KIND by=WHO",
    "use WHO potion of healing WHO",
    "cast WHO fireball WHO,WHO level=4 dis half",
    "cast WHO shield WHO",
    "cast WHO scorching ray WHO adv crit",
    "cast WHO conjure animals form=wolf x4",
    "shape WHO brown bear by=WHO",
    "shape WHO none",
    "within Vee aura WHO,WHO enters",
    "within Vee aura none",
    "escape WHO",
];

/// Names that could be taken for a keyword, a number or one another.
const AWKWARD: [&str; 14] = [
    "Goblin",
    "Goblin 2",
    "Ada Claw",
    "all",
    "surprised",
    "x2",
    "crit",
    "2",
    "-1",
    "a:b",
    "#1, @=",
    "Zoë 🐉",
    "1-3",
    "none",
];

fn order(tracker: &Tracker<Memory>, line: &str) -> Option<Order> {
    if let Ok(Request::Play(order)) = syntax::parse(line, tracker.table(), &tracker.bestiary) {
        Some(order)
    } else {
        None
    }
}

#[track_caller]
fn assert_round_trip(tracker: &Tracker<Memory>, typed: &Order) {
    let line = syntax::lines(typed, tracker.table()).concat();
    assert_eq!(order(tracker, &line).as_ref(), Some(typed), "{line}");
    assert_eq!(&serde_json::from_value::<Order>(serde_json::json!(typed)).unwrap(), typed);
}

proptest! {
    #![proptest_config(config(24))]

    #[test]
    fn whatever_the_creatures_are_called(
        names in prop::collection::vec(select(&AWKWARD[..]), 6),
        lines in prop::collection::vec(line_like([FORMS, RARE].concat()), 120),
    ) {
        let usual = Tracker::after(&format!("{CAST};set Vee features=aura-of-protection;prepare \"The Pit\" wolf"));
        let mut awkward = usual.clone();
        for (creature, name) in usual.table().creatures.iter().zip(names) {
            _ = awkward.run(&format!("set {} name=\"{name}\"", creature.name), DiceMode::Given);
        }
        for typed in lines.iter().filter_map(|line| order(&usual, line)) {
            assert_round_trip(&usual, &typed);
            assert_round_trip(&awkward, &typed);
        }
    }
}

#[test]
fn the_random_lines_leave_out_no_command() {
    let tracker = Tracker::after(&format!("{CAST};set Vee features=aura-of-protection;prepare \"The Pit\" wolf"));
    let mut unseen: Vec<_> = COMMANDS.iter().map(|spec| spec.verb).collect();
    let mut runner = proptest::test_runner::TestRunner::new(config(1));
    for form in [FORMS, RARE].concat() {
        let mut tries = (0..50).map(|_| line_like(vec![form]).new_tree(&mut runner).unwrap().current());
        let read = tries.find_map(|line| order(&tracker, &line));
        assert!(read.is_some() || !RARE.contains(&form), "{form}");
        unseen.retain(|&verb| read.iter().all(|it| it.commands[0].verb() != verb));
    }
    use Verb::*;
    assert_eq!(
        unseen,
        [Show, Odds, Bestiary, Spells, Difficulty, Undo, Redo, Amend, Succeed, Correct, Insert, Retract, Log, Help]
    );
}

#[test]
fn a_short_form_keeps_the_command_that_it_had_in_format_1() {
    let first = "add set action show odds fight next end initiative hit attack save fall move roll heal temp condition \
        deathsave stabilize down kill revive recharge fix repair surgery rest spend wait clock injure cure hold armor hide \
        reveal remove clear bestiary prepare deploy forget option dice undo redo amend succeed log help";
    for name in first.split_whitespace() {
        let is_unique = |start: &&str| first.split_whitespace().filter(|other| other.starts_with(start)).count() == 1;
        for start in (1..=name.len()).map(|length| &name[..length]).filter(is_unique) {
            assert_eq!(syntax::spec_of(start).map(|spec| spec.name()), Some(name), "{start}");
        }
    }
    assert_eq!(syntax::spec_of("cor").map(|spec| spec.verb), Some(Verb::Correct));
}
