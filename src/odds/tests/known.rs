//! Values worked out on paper, and what the command says.

use super::{ask, played};
use crate::bestiary::Bestiary;
use crate::narrate::percent;
use crate::odds::{of_death, of_routine};
use crate::rules::{Table, Trigger};
use crate::syntax::complete;
use crate::word::Id;

/// Ada's threshold is 19.
fn table(lines: &str) -> Table {
    let all = ["add Ada level=5 con=14 hp=60 ac=16"].into_iter().chain(lines.split_terminator("; "));
    all.fold(Table::default(), |table, line| played(&table, line).unwrap())
}

#[track_caller]
fn near(found: f64, wanted: f64) {
    assert!((found - wanted).abs() <= wanted * 1e-12, "{found} is not {wanted}");
}

#[test]
fn an_ogres_club_injures_631_times_in_16384() {
    let table = table("add ogre");
    let odds = ask(&table, "Ada attack +6 2d8+4 slashing");
    near(odds.injury, 631.0 / 16384.0);
    near(odds.by_trigger[&Trigger::Crit], odds.injury);
    near(odds.by_injury[&Id::new("broken-leg")], odds.injury / 8.0);
    near(odds.damage, 0.5 * 13.0 + 0.05 * 22.0);
    assert_eq!(ask(&table, "Ada vs Ogre greatclub"), odds);
    assert_eq!(of_routine(&table, &table.creatures[1], &[(0, 1)], &table.creatures[0]), Some(odds));
}

#[test]
fn dying_from_nothing_at_plus_0_and_plus_2() {
    near(ask(&table("set Ada con=10 hp=0"), "Ada death").death, 0.404875);
    near(ask(&table("set Ada hp=0"), "Ada death").death, 0.26284);
    let up = table("");
    near(of_death(&up, &up.creatures[0]).unwrap(), 0.26284);
}

#[test]
fn one_save_from_either_end() {
    let table = table("set Ada con=10 hp=0; set Ada successes=2 failures=2");
    near(ask(&table, "Ada death").death, 0.45);
    near(ask(&table, "Ada death adv").death, 0.45 * 0.45);
    assert_eq!(ask(&played(&table, "stabilize Ada").unwrap(), "Ada death").death, 0.0);
}

#[test]
fn the_hits_after_a_drop_are_crits_with_advantage() {
    // The first hit drops her, and two crits are four failures.
    let odds = ask(&table("set Ada hp=1"), "Ada attack +5 1 slashing x3");
    near(odds.death, 0.5 * 0.75 * 0.75);
    near(odds.drop, 1.0 - 0.125);
}

#[test]
fn a_huge_creature_needs_two_triggers() {
    let odds = ask(&table("set Ada size=huge hp=500 max-hp=500"), "Ada attack +5 19 slashing x2");
    near(odds.injury, 0.05 * 0.05);
    near(odds.mark, 1.0 - 0.95 * 0.95);
}

#[test]
fn adv_is_for_the_save_unless_there_is_an_attack_roll() {
    near(ask(&table(""), "Ada save dex 15 4 fire adv").injury, 1.0 / 400.0);
    near(ask(&table(""), "Ada attack +5 1 save dex 15 4 fire adv").injury, 0.75 / 20.0);
    near(ask(&table(""), "Ada attack +5 1 save dex 15 4 fire adv=Ada").injury, 0.5 / 400.0);
}

#[test]
fn a_typed_number_takes_the_necrosis_die_that_is_named() {
    let table = table("injure Ada necrosis");
    near(ask(&table, "Ada hit 15 necrotic crit").injury, 5.0 / 8.0);
    near(ask(&table, "Ada hit 15 necrotic crit die=4").injury, 1.0 / 4.0);
}

#[test]
fn a_faint_chance_keeps_its_precision() {
    near(ask(&table("set Ada con=100 level=20 max-hp=500 hp=500"), "Ada fall 200").injury, 6f64.powi(-20));
}

#[test]
fn a_zero_says_why() {
    for (lines, words, why) in [
        ("", "attack +6 1d8+2", "the largest crit is 18, and the threshold is 19"),
        ("", "fall 30", "the fall deals at most 18, and the threshold is 19"),
        ("", "hit 37", "it deals at most 37, and massive damage starts at 38"),
        ("", "hit 120", "the dead are not injured"),
        ("", "save wis 15", "no damage"),
        ("kill Ada", "fall 90", "Ada is dead"),
        ("set Ada immune=fire", "save dex 15 8d6 fire", "Ada takes no damage"),
        ("set Ada immune-injuries=singed", "save dex 15 8d6 fire", "immune to Singed"),
        ("set Ada size=huge", "fall 90", "only takes a mark"),
        ("set Ada legs=8", "fall 90", "limbs to spare"),
        ("injure Ada shocked", "hit 40 lightning", "Shocked again becomes a condition"),
        ("condition Ada +stunned", "save dex 15 2d6 fire", "no save that is rolled"),
        ("option crit-trigger no", "attack +6 2d8+4", "option crit-trigger"),
    ] {
        let odds = ask(&table(lines), &format!("Ada {words}"));
        assert_eq!(odds.injury, 0.0);
        assert!(odds.why_none.as_ref().unwrap().contains(why), "{words}: {:?}", odds.why_none);
    }
}

#[test]
fn what_cannot_be_answered_names_its_cause() {
    let table = table("add ogre; injure Ogre broken-arm limb=left-arm");
    for (words, cause) in [
        ("Ada", "one of attack"),
        ("Ada attack +6", "the damage"),
        ("Ada attack +6 1000d1000", "too many outcomes"),
        ("Ada fall 20 crit", "no bearing on a fall"),
        ("Ada save dex 15 8d6 crit", "cannot be a crit"),
        ("Ada hit 5 landing=any", "for a fall"),
        ("Ogre vs Ogre", "is the target"),
        ("Ogre vs Ada", "no action"),
        ("Ada vs Ogre hands=both", "cannot use the left arm"),
    ] {
        let message =
            crate::execute::preview(&table, &format!("odds {words}"), &Default::default()).unwrap_err().message;
        assert!(message.contains(cause), "{words}: {message}");
    }
}

#[test]
fn completion_follows_each_form() {
    let table = table("add ogre");
    for (line, word) in [
        ("odds Ada d", "death"),
        ("odds Ada save d", "dex"),
        ("odds Ada attack +6 2d8 sla", "slashing"),
        ("odds Ada vs O", "Ogre"),
        ("odds Ada vs Ogre g", "Greatclub"),
    ] {
        assert_eq!(complete(&table, &Bestiary::default(), line).words, [word], "{line}");
    }
}

#[test]
fn only_certainties_are_shown_as_0_or_100_percent() {
    let shown = [0.0, 1e-30, 0.0004, 0.0385, 0.404875, 0.9949, 0.99999, 1.0].map(percent);
    assert_eq!(shown, ["0%", "<0.01%", "0.04%", "3.9%", "40%", "99.5%", ">99.9%", "100%"]);
}
