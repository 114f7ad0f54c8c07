//! The shortcuts that counted runs take change no result.

use super::*;
use crate::pack::{RuleFile, SHIPPED};

const PARTY: &str = "add Ada level=9 con=14 hp=70 ac=17 armor=heavy shield=left resist=fire feats=tough
action Ada sword +9 2d6+5 slashing x2
add Bo level=9 con=10 hp=45 ac=14
action Bo bow +9 1d8+4 piercing + 2d6 lightning x2 ranged
condition Bo +bless for=12s";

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
        let [mut counted, mut replayed] =
            [false, true].map(|logged| Runner::new(&simulation, Rules::Campaign, logged).ok().unwrap());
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
