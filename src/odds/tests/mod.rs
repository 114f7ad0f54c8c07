mod brute;
mod known;
mod twins;

use super::Odds;
use crate::bestiary::Bestiary;
use crate::command::{Context, Outcome, run};
use crate::dice::{DiceMode, Random};
use crate::refusal::Refusal;
use crate::rules::Table;

fn outcome(table: &Table, line: &str) -> Result<Outcome, Refusal> {
    let (bestiary, random) = (&Bestiary::default(), &mut Random::seeded(1));
    run(table, line, Context { bestiary, random, mode: DiceMode::Auto, kept: Vec::new() })
}

fn played(table: &Table, line: &str) -> Result<Table, Refusal> {
    let Outcome::Done(done) = outcome(table, line)? else { panic!("{line} changed nothing") };
    Ok(done.table)
}

fn ask(table: &Table, words: &str) -> Odds {
    let Ok(Outcome::Shown(reply)) = outcome(table, &format!("odds {words}")) else {
        panic!("odds {words} was refused")
    };
    reply.odds.unwrap()
}
