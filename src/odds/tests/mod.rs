mod brute;
mod features;
mod known;
mod twins;

use super::Odds;
use crate::bestiary::Bestiary;
use crate::command::Request;
use crate::dice::DiceMode;
use crate::execute::{self, Outcome, Trial};
use crate::refusal::Refusal;
use crate::rules::Table;

fn played(table: &Table, line: &str) -> Result<Table, Refusal> {
    let bestiary = &Bestiary::default();
    let Request::Play(order) = crate::syntax::parse(line, table, bestiary)? else { panic!("{line} changes nothing") };
    let Outcome::Done(done) = execute::try_out(table, &order, bestiary, DiceMode::Auto)? else {
        panic!("{line} changed nothing")
    };
    Ok(done.table)
}

fn ask(table: &Table, words: &str) -> Odds {
    let Ok(Trial::Shown(reply)) = execute::preview(table, &format!("odds {words}"), &Bestiary::default()) else {
        panic!("odds {words} was refused")
    };
    reply.odds.unwrap()
}
