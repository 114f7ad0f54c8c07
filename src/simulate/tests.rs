//! A replay tells the very run that was counted.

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
