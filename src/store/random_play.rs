//! What must hold over any play at all, tried on seeded random commands.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{Campaign, Step};
use crate::command::{self, COMMANDS};
use crate::creature::{Ability, Creature, Hands, Skill, Status};
use crate::dice::{DiceMode, Random};
use crate::pack::{OPTIONS, Pack};
use crate::rules::{Stats, Table, Test, TestKind};

const CAST: &str =
    "add Ada level=5 con=14 hp=90 ac=18 armor=heavy shield=left hit-dice=5d10 smith=3 feats=shield-master
add Bo level=3 hp=60 wings=2 fly=30 height=30 surgeon=4 feats=healer missing=left-arm
add Vee level=4 con=8
add wight name=Wight
add adult red dragon name=Dragon
add Spider cr=1 hp=80 legs=8 arms=0 ally
action all claw +5 2d6+4 slashing + 1d6 acid x2";

const FORMS: &[&str] = &[
    "hit WHO AMOUNT KIND crit",
    "hit WHO AMOUNT KIND + AMOUNT KIND crit",
    "hit WHO AMOUNT",
    "save WHO dex 15 AMOUNT KIND",
    "save all con 12 AMOUNT KIND condition=STATE",
    "fall WHO NUMBER",
    "move WHO NUMBER",
    "heal WHO AMOUNT",
    "temp WHO AMOUNT",
    "injure WHO INJURY",
    "injure WHO INJURY",
    "cure WHO INJURY",
    "fix WHO INJURY by=WHO",
    "fix WHO INJURY by=Bo healer",
    "repair WHO by=Ada",
    "surgery WHO INJURY by=Bo",
    "condition WHO +STATE",
    "condition WHO +STATE until=end:WHO",
    "condition WHO +STATE for=1m",
    "condition WHO -STATE",
    "fight",
    "fight surprised=WHO",
    "next",
    "next",
    "next",
    "end",
    "attack WHO WHO",
    "attack WHO WHO multiattack",
    "rest short",
    "rest long",
    "rest short Ada=1",
    "wait NUMBERm",
    "wait NUMBERs",
    "set WHO hp=NUMBER",
    "set WHO max-hp=NUMBER",
    "set WHO armor=none",
    "set WHO fly=30 height=NUMBER",
    "set WHO legs=0",
    "armor WHO off",
    "armor WHO on",
    "hold WHO right axe",
    "deathsave WHO",
    "stabilize WHO",
    "revive WHO",
    "down WHO",
    "kill WHO",
    "remove WHO",
    "add goblin x2",
    "clear",
    "initiative WHO NUMBER",
    "hide WHO",
    "option SETTING",
    "roll WHO attack",
    "show WHO",
    "show",
    "amend crit",
    "succeed WHO",
];

fn fillings(slot: &str) -> Vec<String> {
    let pack = Pack::built_in();
    let words = |words: &str| words.split(' ').map(str::to_owned).collect();
    match slot {
        "WHO" => words("Ada Ada Bo Bo Vee Wight Dragon Spider"),
        "AMOUNT" => words("0 3 19 25 2d6+9 6d8"),
        "NUMBER" => words("0 1 5 12 30 90"),
        "KIND" => pack.damage_types.keys().map(ToString::to_string).collect(),
        "INJURY" => pack.injuries.keys().map(ToString::to_string).collect(),
        "STATE" => pack.conditions.keys().map(ToString::to_string).collect(),
        _ => OPTIONS
            .iter()
            .flat_map(|it| (it.values)().into_iter().map(|value| format!("{} {value}", it.name)))
            .collect(),
    }
}

pub(super) fn line() -> impl Strategy<Value = String> {
    (select(FORMS), any::<u64>()).prop_map(|(form, seed)| {
        let (mut line, mut random) = (form.to_owned(), Random::seeded(seed));
        for slot in ["WHO", "AMOUNT", "NUMBER", "KIND", "INJURY", "STATE", "SETTING"] {
            while line.contains(slot) {
                let words = fillings(slot);
                line = line.replacen(slot, &words[random.roll(words.len() as u32) as usize - 1], 1);
            }
        }
        line
    })
}

/// Lines that are nearly commands: each example with words and marks thrown in.
fn mangled() -> impl Strategy<Value = String> {
    let scraps = "\" = , @ # : + - x0 x99999999999 0 -1 2147483648 d 1d0 1000d1000 none é 🐉 \u{1b}[2J \u{a0} all t ? Ada hp= @save=t9";
    let example = select(COMMANDS.iter().map(|spec| spec.example).collect::<Vec<_>>());
    let edit = (
        any::<prop::sample::Index>(),
        select(scraps.split(' ').collect::<Vec<_>>()),
        select(vec!["", " "]),
        any::<bool>(),
    );
    (example, prop::collection::vec(edit, 1..4)).prop_map(|(example, edits)| {
        let mut words: Vec<String> = example.split(' ').map(|word| format!(" {word}")).collect();
        for (place, scrap, gap, replaces) in edits {
            let place = place.index(words.len());
            words.splice(place + usize::from(!replaces)..place + 1, [format!("{gap}{scrap}")]);
        }
        words.concat()
    })
}

pub(super) fn seated(mut campaign: Campaign, seed: u64) -> Campaign {
    campaign.random = Random::seeded(seed);
    CAST.lines().for_each(|line| drop(campaign.run(line, DiceMode::Auto).unwrap()));
    campaign
}

/// Every figure that an injury may lower.
fn lowerable(stats: Stats) -> Vec<i32> {
    let kinds = [TestKind::Attack, TestKind::Death, TestKind::Save(Ability::Dex), TestKind::Skill(Skill::Perception)];
    let bonus = |kind| stats.modifiers(&Test { hands: Hands::Both, hearing: true, ..Test::new(kind) }).bonus;
    [stats.walk_speed(), stats.fly_speed(), stats.ac(), stats.threshold()].into_iter().chain(kinds.map(bonus)).collect()
}

fn assert_sound(table: &Table) {
    for creature in &table.creatures {
        let stats = table.stats_of(creature);
        if let Some(max) = stats.max_hp() {
            assert!((0..=max).contains(&creature.hp), "{creature:?}");
            assert_eq!(creature.hp > 0, creature.status == Status::Up, "{creature:?}");
        }
        for place in 0..creature.injuries.len() {
            let mut spared = Creature::clone(creature);
            spared.injuries.remove(place);
            let without = lowerable(table.stats_of(&spared));
            assert!(lowerable(stats).iter().zip(&without).all(|(hurt, spared)| hurt <= spared), "{creature:?}");
        }
    }
}

pub(super) fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config(48))]

    #[test]
    fn an_injury_never_raises_a_figure_and_a_refusal_changes_nothing(seed: u64, lines in prop::collection::vec(line(), 150)) {
        let mut campaign = seated(Campaign::in_memory().unwrap(), seed);
        for line in lines {
            let before = (campaign.table().clone(), campaign.revision());
            if let Ok(command::Outcome::Done(done)) = command::run(campaign.table(), &line, command::Context {
                bestiary: &campaign.bestiary,
                random: &mut campaign.random.clone(),
                mode: DiceMode::Auto,
                kept: Vec::new(),
            }) {
                prop_assert_eq!(super::soundness::check_references(&done.table), Ok(()), "{}", line);
            }
            if campaign.run(&line, DiceMode::Auto).is_err() {
                prop_assert!(!campaign.refresh().unwrap());
                prop_assert_eq!((campaign.table(), campaign.revision()), (&before.0, before.1));
            }
            assert_sound(campaign.table());
        }
    }

    #[test]
    fn real_dice_reach_the_same_end_as_ours(seed: u64, lines in prop::collection::vec(line(), 25)) {
        let [mut ours, mut real] = [(); 2].map(|()| seated(Campaign::in_memory().unwrap(), seed));
        for line in lines {
            if ours.run(&line, DiceMode::Auto).is_err() {
                real.random = ours.random.clone();
                continue;
            }
            let mut step = real.run(&line, DiceMode::Ask).unwrap();
            while let Step::Asks(pending) = step {
                step = real.answer(pending.id, "").unwrap();
            }
            prop_assert_eq!(real.table(), ours.table());
        }
    }
}

proptest! {
    #![proptest_config(config(10))]

    #[test]
    fn a_campaign_reopens_equal_and_undo_restores_each_state(seed: u64, lines in prop::collection::vec(line(), 60)) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("played.woundbook");
        let mut campaign = seated(Campaign::open(&path).unwrap(), seed);
        let mut states = vec![campaign.table().clone()];
        for line in lines {
            _ = campaign.run(&line, DiceMode::Auto);
            // An amendment replaces the last state, and a look adds none.
            states.truncate(campaign.log(1).unwrap()[0].id as usize - CAST.lines().count());
            states.push(campaign.table().clone());
        }
        drop(campaign);
        let mut campaign = Campaign::open(&path).unwrap();
        prop_assert_eq!(Some(campaign.table()), states.last());
        for (line, states) in [("undo", states.iter().rev().collect::<Vec<_>>()), ("redo", states.iter().collect())] {
            for state in &states[1..] {
                campaign.run(line, DiceMode::Given).unwrap();
                prop_assert_eq!(campaign.table(), *state);
            }
        }
    }
}

proptest! {
    #![proptest_config(config(12))]

    #[test]
    fn a_mangled_line_is_carried_out_or_explained(lines in prop::collection::vec(mangled(), 300)) {
        let campaign = seated(Campaign::in_memory().unwrap(), 0);
        for line in lines {
            let start = command::complete(campaign.table(), &campaign.bestiary, &line).start;
            prop_assert!(line.is_char_boundary(start));
            if let Err(refusal) = command::preview(campaign.table(), &line, &campaign.bestiary) {
                prop_assert!(refusal.span.is_none_or(|span| line.get(span).is_some()), "{line}");
                prop_assert!(!refusal.message.contains(char::is_control), "{line}");
            }
        }
    }
}

#[test]
fn every_example_in_help_is_carried_out() {
    let setup = "add Ada level=5 hp=60 armor=heavy hit-dice=5d10;add Bo level=5 hp=40 surgeon=2;add ogre;add goblin x2;\
        add young red dragon name=Dragon;attack Dragon Ogre fire breath half;set Ogre hp=50;prepare Ambush wolf;injure Ada melted;\
        injure Ada broken-leg limb=left-leg";
    for spec in COMMANDS {
        let more = match spec.name {
            "next" | "end" | "initiative" => "fight",
            "deathsave" | "stabilize" => "down Ada",
            "revive" => "kill Ada",
            "redo" => "undo",
            "amend" => "hit Ada 3",
            "succeed" => "save Dragon dex 30",
            _ => "",
        };
        let mut campaign = Campaign::in_memory().unwrap();
        for line in setup.split(';').chain([more, spec.example]) {
            assert!(campaign.run(line, DiceMode::Auto).is_ok(), "{line} (for {})", spec.name);
        }
    }
}
