//! What must hold over any play with features and spells, tried on seeded random commands.

use proptest::prelude::*;

use super::random_lines::{config, line_like};
use super::{DiceMode, Random, Step, Tracker};
use crate::creature::Status;
use crate::dice::Shape;
use crate::pack::BASE;
use crate::rules::Table;

const CAST: &str = "add Ada class=paladin:6,barbarian:2 species=half-orc con=14 cha=16 hp=60
add Bo level=9 class=druid wis=16 hp=50
add Vee class=rogue:5,wizard:7 int=16 hp=40 spells=shield,counterspell,fireball,haste,hold-person,polymorph
add troll name=Wight
add adult red dragon name=Dragon
add zombie name=Spider
action all claw +7 2d6+4 slashing x2";

const FORMS: &[&str] = &[
    "attack WHO WHO claw ally-near",
    "attack WHO WHO multiattack",
    "attack Ada WHO claw @ attack=20 divine-smite=1",
    "hit WHO AMOUNT KIND crit by=WHO",
    "hit WHO 40 KIND",
    "heal WHO AMOUNT",
    "use Ada rage",
    "use Ada lay-on-hands WHO NUMBER",
    "within Ada aura-of-protection WHO",
    "shape WHO brown bear",
    "shape WHO giant ape by=WHO",
    "shape WHO none",
    "cast WHO fireball WHO",
    "cast WHO haste WHO",
    "cast WHO bless WHO",
    "cast WHO hold-monster WHO",
    "cast WHO polymorph WHO form=wolf",
    "cast WHO spirit-guardians WHO @ spirit-guardians=radiant",
    "cast WHO conjure-animals form=wolf x2",
    "cast WHO fire-shield @ fire-shield=yes",
    "cast WHO dispel-magic WHO",
    "cast WHO revivify WHO",
    "condition WHO +STATE by=WHO",
    "condition WHO -concentrating",
    "add wolf ally by=WHO",
    "set WHO hp=NUMBER",
    "fight",
    "next",
    "next",
    "next",
    "end",
    "wait NUMBERm",
    "rest short",
    "kill WHO",
    "revive WHO",
    "remove Spider",
];

fn assert_sound(table: &Table, line: &str) {
    let all = || table.living().flat_map(|creature| &creature.conditions);
    for creature in table.living() {
        let (who, name) = (creature.id, &creature.name);
        let is_held = all().any(|it| it.tied && it.by == Some(who));
        assert!(!is_held || creature.is_concentrating(), "{line}: something hangs on {name}, who is not concentrating");
        let holds = creature.conditions.iter().any(|it| it.id == BASE.concentrating && it.tied);
        assert!(!holds || is_held, "{line}: {name} concentrates on nothing");
        let shaping = creature.conditions.iter().filter(|it| it.lasting().is_some_and(|it| it.shape.is_some()));
        assert_eq!(shaping.count(), usize::from(creature.shape.is_some()), "{line}: {name}'s shape");
        assert_eq!(creature.hp > 0, creature.status == Status::Up, "{line}: {name}'s hit points");
        assert!(Some(creature.hp) <= table.stats(who).max_hp(), "{line}: {name}'s hit points");
    }
    for condition in all().filter(|it| it.tied) {
        assert!(condition.by.is_none_or(|by| table.is_alive(by)), "{line}: {} hangs on nobody", condition.id);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..config(16) })]

    #[test]
    fn nothing_is_left_hanging_and_the_evening_plays_again_alike(seed: u64, lines in prop::collection::vec(line_like(FORMS.to_vec()), 60)) {
        let mut tracker = Tracker::after(CAST);
        tracker.random = Random::seeded(seed);
        for (line, count) in lines.iter().zip(0..) {
            let mut step = tracker.run(line, DiceMode::Ask);
            while let Ok(Step::Asks(pending)) = step {
                let agrees = matches!(pending.prompt.shape, Shape::Choice(_)) && count % 3 > 0;
                step = tracker.answer(pending.id, if agrees { "yes" } else { "" });
                _ = step.is_err().then(|| tracker.dismiss(pending.id));
            }
            assert_sound(tracker.table(), line);
        }
        let before = tracker.table().clone();
        prop_assert!(serde_json::from_value::<Table>(serde_json::json!(before)).unwrap() == before);
        tracker.told("correct 2 add Bo level=9 class=druid wis=16 hp=50");
        prop_assert!(*tracker.table() == before);
    }
}

#[test]
fn a_choice_is_asked_only_when_it_matters_and_says_what_is_at_stake() {
    let mut tracker = Tracker::after("add Vex level=7 class=rogue con=12 hp=90 pronoun=she");
    assert!(matches!(tracker.run("hit Vex 10 slashing", DiceMode::Ask), Ok(Step::Done(_))));
    let pending = tracker.asks("hit Vex 24 slashing crit");
    assert_eq!(pending.prompt.hint.as_deref(), Some("Uncanny Dodge makes this 12, under her threshold of 19."));
    assert!(tracker.answer(pending.id, "3").unwrap_err().message.contains("no or yes"));
    tracker.answer(pending.id, "y").unwrap();
    assert_eq!(tracker.creature("Vex").hp, 68);
}

#[test]
fn an_answer_finds_its_own_chance_and_a_correction_can_change_it() {
    let mut tracker = Tracker::after(
        "add Vex level=7 class=rogue con=12 hp=90;add Foe cr=1 hp=9;action Foe claw +9 1d4+18 slashing x2",
    );
    let pending = tracker.asks("attack Foe Vex multiattack @ attack=10,20 damage=2,1,1");
    tracker.answer(pending.id, "yes").unwrap();
    assert_eq!(tracker.creature("Vex").hp, 60);
    tracker.told("correct 4 attack Foe Vex multiattack @ uncanny-dodge=yes,yes");
    assert_eq!(tracker.creature("Vex").hp, 70);
}
