//! The shortcuts that counted runs take change no result.

use super::*;
use crate::pack::{Edition, RuleFile, SHIPPED};

const PARTY: &str = "add Ada level=9 con=14 hp=70 ac=17 armor=heavy shield=left resist=fire feats=tough
action Ada sword +9 2d6+5 slashing x2
add Bo level=9 con=10 hp=45 ac=14
action Bo bow +9 1d8+4 piercing + 2d6 lightning x2 ranged
condition Bo +bless for=12s";

fn counted_and_replayed(simulation: &Simulation) -> [Runner<'_>; 2] {
    [false, true].map(|logged| Runner::new(simulation, Rules::Campaign, logged).ok().unwrap())
}

#[test]
fn a_counted_run_ends_as_its_replay_does_against_every_monster_and_under_every_pack() {
    let bestiary = Bestiary::default();
    let packs: Vec<_> = SHIPPED.iter().map(|(_, text)| RuleFile::read(text).unwrap()).collect();
    let (mut fought, mut mishaps) = (0, 0);
    for (place, monster) in bestiary.names(Table::default().options.edition).into_iter().enumerate() {
        let mut table = Table::default();
        table.adopt(&packs[place % packs.len()]);
        let script = format!("{PARTY}\nadd \"{monster}\" x2\nfight\nrest short\nadd ogre\nfight");
        let tactics = Tactics { finish_off: place % 3 == 0, round_limit: 12, ..Tactics::default() };
        let setup = Setup { table, bestiary: bestiary.clone(), tactics, twin: Twin::None, runs: 1, seed: 7 };
        // A few, such as the frog, have nothing to fight with.
        let Ok(simulation) = Simulation::new(&script, setup) else { continue };
        let [mut counted, mut replayed] = counted_and_replayed(&simulation);
        for run in 1..=3 {
            counted.run(run, |_, _| {});
            replayed.run(run, |_, _| {});
            assert_eq!(counted.stage.table, replayed.stage.table, "{monster}, run {run}");
            assert_eq!(counted.stage.record.mishaps.len(), replayed.stage.record.mishaps.len(), "{monster}, run {run}");
            mishaps += counted.stage.record.mishaps.len();
        }
        fought += 1;
    }
    assert!(fought > 320 && mishaps > 1_000, "{fought} monsters, {mishaps} mishaps");
}

#[test]
fn stats_kept_from_earlier_runs_change_no_later_one() {
    let day = "rest short\noption edition 2024\nadd wight\nadd mage\nfight";
    let script = format!("{}{day}", include_str!("../../benches/trolls.txt"));
    let (table, bestiary, tactics) = (Table::default(), Bestiary::default(), Tactics::default());
    let simulation = Simulation::new(&script, Setup { table, bestiary, tactics, twin: Twin::None, runs: 1, seed: 7 });
    let simulation = simulation.unwrap_or_else(|fault| panic!("{fault:?}"));
    let [mut counted, mut replayed] = counted_and_replayed(&simulation);
    for run in 1..=40 {
        counted.run(run, |_, _| {});
        replayed.run(run, |_, _| {});
        assert_eq!(counted.stage.table, replayed.stage.table, "run {run}");
    }
}

/// A replay tests every choice, where a counted run passes over those that nobody would be asked.
#[test]
fn a_counted_run_ends_as_its_replay_does_for_every_class() {
    for &edition in <Edition as strum::VariantArray>::VARIANTS {
        let mut table = Table::default();
        table.options.edition = edition;
        for (place, (class, def)) in table.pack.classes(edition).iter().enumerate() {
            let subclass = def.subclasses.keys().next().unwrap();
            let policy = ["", "always=reckless-attack,divine-smite,uncanny-dodge,shield"][place % 2];
            let script = format!(
                "add Ada level=17 class={class} subclass={subclass} species=halfling cha=18 wis=16 hp=150 {policy}
                action Ada sword +11 2d6+5 slashing x2\nadd knight ally\nadd troll\nadd vampire\nadd mage\nfight"
            );
            let (bestiary, tactics) = (Bestiary::default(), Tactics { round_limit: 8, ..Tactics::default() });
            let setup = Setup { table: table.clone(), bestiary, tactics, twin: Twin::None, runs: 1, seed: 7 };
            let simulation = Simulation::new(&script, setup).unwrap_or_else(|fault| panic!("{fault:?}"));
            let [mut counted, mut replayed] = counted_and_replayed(&simulation);
            for run in 1..=6 {
                counted.run(run, |_, _| {});
                replayed.run(run, |_, _| {});
                assert_eq!(counted.stage.table, replayed.stage.table, "{class} of {edition}, run {run}");
                assert_eq!(counted.fights.len(), 1);
            }
        }
    }
}

#[test]
fn a_run_that_stands_for_another_ends_as_that_one_does() {
    let script = format!("{PARTY}\nadd hill giant\nadd ghoul\nfight\nrest short\nadd ogre\nfight");
    let (table, bestiary, tactics) = (Table::default(), Bestiary::default(), Tactics::default());
    let simulation =
        Simulation::new(&script, Setup { table, bestiary, tactics, twin: Twin::Standard, runs: 1, seed: 7 });
    let simulation = simulation.ok().unwrap();
    let runner = |rules| Runner::new(&simulation, rules, false).ok().unwrap();
    let runners = || simulation.twin.rule_sets().into_iter().map(runner).collect::<Vec<_>>();
    let (mut sparing, mut thorough, mut spared) = (runners(), runners(), [0; 2]);
    for run in 1..=200 {
        let played = simulation.play_run(run, &mut sparing);
        for (stand_in, runner) in played.iter().zip(&mut thorough) {
            runner.run(run, |_, _| {});
            assert_eq!(stand_in.stage.table.creatures, runner.stage.table.creatures, "run {run}");
            assert_eq!(stand_in.stage.table.scene, runner.stage.table.scene, "run {run}");
        }
        spared[0] += usize::from(std::ptr::eq(played[0], played[2]));
        spared[1] += usize::from(std::ptr::eq(played[1], played[2]));
    }
    assert!(spared.iter().all(|runs| (1..200).contains(runs)), "{spared:?}");
}

fn report(script: &str, runs: u64) -> Report {
    let (table, bestiary, tactics) =
        (Table::default(), Bestiary::default(), Tactics { round_limit: 20, ..Tactics::default() });
    let simulation = Simulation::new(script, Setup { table, bestiary, tactics, twin: Twin::None, runs, seed: 7 });
    let simulation = simulation.unwrap_or_else(|fault| panic!("{fault:?}"));
    let report = simulation.report(&simulation.work(&Progress::default()).unwrap());
    assert_eq!(report.skipped, []);
    report
}

/// Times a run, at any level.
fn used(report: &Report, name: &str) -> f64 {
    report.used.iter().filter(|it| it.name == name).map(|it| it.per_run).sum()
}

#[test]
fn a_party_uses_its_features_and_spells() {
    let report = report(include_str!("../../benches/trolls.txt"), 60);
    for name in ["Rage", "Divine Smite", "Lay on Hands", "Uncanny Dodge", "Shield", "Fireball", "Fire Bolt"] {
        assert!(used(&report, name) > 0.0, "{name}");
    }
    // A smite is only for a crit, and a wizard of level 7 has four slots that hold a fireball.
    assert!(used(&report, "Divine Smite") < 1.0 && used(&report, "Fireball") <= 4.0);
    assert!(report.encounters[0].won > 0.5 && report.assumptions.iter().any(|it| it.contains("ally-near")));
    assert!(report.ignored.iter().any(|it| it.features.contains(&"Reckless Attack".into())));
}

#[test]
fn a_sheets_policy_holds() {
    let smites = |policy: &str| {
        let pala = format!("add Pala level=5 class=paladin hp=400 spells=light {policy}");
        used(
            &report(&format!("{pala}\naction Pala sword +30 1 slashing x2\nadd hill giant\nfight"), 10),
            "Divine Smite",
        )
    };
    assert_eq!([smites("always=divine-smite"), smites("never=divine-smite")], [6.0, 0.0]);
}

#[test]
fn a_troll_is_beaten_only_by_what_stops_its_regeneration() {
    let won = |more: &str| {
        let script =
            format!("add Ada level=20 hp=900 ac=30\naction Ada sword +30 50 slashing x2\n{more}\nadd troll\nfight");
        report(&script, 5).encounters[0].won
    };
    let torchbearer = "add Bo level=20 hp=900 ac=30\naction Bo club +30 5\naction Bo torch +30 1 fire";
    assert_eq!([won(""), won(torchbearer)], [0.0, 1.0]);
}

#[test]
fn a_caster_shares_its_slots_among_the_fights_before_a_long_rest() {
    let missiles = |later: &str| {
        let mira = "add Mira level=9 hp=900 ac=30 spells=magic-missile slots=4\naction Mira poke +30 2";
        used(
            &report(&format!("{mira}\nadd Post cr=1 hp=45\naction Post wobble +0 0\nfight\n{later}"), 5),
            "Magic Missile",
        )
    };
    let rat = "add rat\nfight";
    assert_eq!(missiles(rat), 2.0);
    assert!(missiles("") > 3.0 && missiles(&format!("rest long\n{rat}")) > 3.0);
}

#[test]
fn a_monster_casts_and_a_fighter_takes_a_second_wind() {
    let ada = "add Ada level=9 class=fighter hp=120 ac=18\naction Ada sword +2 1d8 slashing";
    let report = report(&format!("{ada}\nadd mage\nfight"), 10);
    assert!(report.used.iter().any(|it| it.creature == "Mage" && it.level >= 3), "{:?}", report.used);
    assert!(used(&report, "Second Wind") > 0.0);
}

#[test]
fn an_action_surge_is_one_more_round_of_attacks_once_a_turn_and_only_while_a_foe_stands() {
    // Each of her actions deals 2, and the foe cannot harm her.
    let fights = |edition: u16, sheet: &str, hp: u16| {
        let ada = format!(
            "option edition {edition}\nadd Ada class=fighter hp=90 {sheet}\naction Ada glare save wis 30 2 force"
        );
        let report = report(&format!("{ada}\nadd Post cr=1 hp={hp}\naction Post wobble +0 0\nfight Ada=20 Post=1"), 3);
        (report.encounters[0].rounds, used(&report, "Action Surge"))
    };
    for edition in [2014, 2024] {
        assert_eq!(fights(edition, "level=1", 8), (4.0, 0.0));
        assert_eq!(fights(edition, "level=2", 8), (3.0, 1.0));
        assert_eq!(fights(edition, "level=2", 2), (1.0, 0.0));
        assert_eq!(fights(edition, "level=17", 6), (2.0, 1.0));
        assert_eq!(fights(edition, "level=17", 8), (2.0, 2.0));
        assert_eq!(fights(edition, "level=2 never=action-surge", 8), (4.0, 0.0));
    }
}

#[test]
fn shapes_and_summons_come_and_go() {
    let dru = "add Dru level=8 class=druid wis=16 hp=50 spells=produce-flame";
    assert!(used(&report(&format!("{dru}\nadd ogre x2\nfight"), 10), "Wild Shape") > 0.0);
    let day = "cast Dru conjure-animals form=wolf x4\nshape Dru brown bear\nadd ogre x3\nfight\nadd goblin\nfight";
    let report = report(&format!("{dru}\nadd Ada level=20 hp=900\naction Ada sword +9 2d6\n{day}"), 20);
    assert_eq!(report.characters.iter().map(|it| &it.name).collect::<Vec<_>>(), ["Dru", "Ada"]);
    assert_eq!(report.fights, 40);
}
