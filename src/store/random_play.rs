//! What must hold over any play at all, tried on seeded random commands.

use proptest::prelude::*;
use proptest::sample::select;

use super::Campaign;
use crate::command::Request;
use crate::creature::{Ability, Creature, Hands, Skill, Status};
use crate::dice::{DiceMode, Random};
use crate::execute::{self, Outcome};
use crate::rules::{Stats, Table, Test, TestKind};
use crate::syntax::{self, COMMANDS};
use crate::tracker::Step;
use crate::tracker::tests::random_lines::{CAST, config, line};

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
    *campaign.random() = Random::seeded(seed);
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

proptest! {
    #![proptest_config(config(48))]

    #[test]
    fn an_injury_never_raises_a_figure_and_a_refusal_changes_nothing(seed: u64, lines in prop::collection::vec(line(), 150)) {
        let mut campaign = seated(Campaign::in_memory().unwrap(), seed);
        for line in lines {
            let before = (campaign.table().clone(), campaign.revision());
            if let Ok(Request::Play(order)) = syntax::parse(&line, campaign.table(), campaign.bestiary())
                && let Ok(Outcome::Done(done)) = execute::try_out(campaign.table(), &order, campaign.bestiary(), DiceMode::Auto)
            {
                prop_assert_eq!(done.table.check_references(), Ok(()), "{}", line);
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
                *real.random() = ours.random().clone();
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
            let start = syntax::complete(campaign.table(), campaign.bestiary(), &line).start;
            prop_assert!(line.is_char_boundary(start));
            if let Err(refusal) = execute::preview(campaign.table(), &line, campaign.bestiary()) {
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
        let more = match spec.name() {
            "next" | "end" | "initiative" => "fight",
            "deathsave" | "stabilize" => "down Ada",
            "revive" => "kill Ada",
            "redo" => "undo",
            "within" => "set Ada level=6 class=paladin",
            "escape" => "action Ogre grab +99 condition=grappled escape=12;attack Ogre Ada grab @ attack=10",
            "amend" => "hit Ada 3",
            "succeed" => "save Dragon dex 30",
            _ => "",
        };
        let mut campaign = Campaign::in_memory().unwrap();
        for line in setup.split(';').chain(more.split(';')).chain([spec.example]) {
            assert!(campaign.run(line, DiceMode::Auto).is_ok(), "{line} (for {})", spec.name());
        }
    }
}
