//! The terminal. No rule lives here.

use std::process::ExitCode;

use crate::command::Reply;
use crate::dice::DiceMode;
use crate::store::{Campaign, Step};

/// Runs the program with the process's arguments.
pub fn main() -> ExitCode {
    let json = std::env::args().any(|word| word == "--json");
    let Ok(mut campaign) = Campaign::in_memory() else { return ExitCode::FAILURE };
    for line in std::io::stdin().lines().map_while(Result::ok) {
        match campaign.run(&line, if json { DiceMode::Given } else { DiceMode::Auto }) {
            Ok(Step::Done(reply)) if json => println!("{}", Reply::json(Ok(&reply))),
            Ok(Step::Done(reply)) => reply.events.iter().for_each(|line| println!("{}  [{}]", line.text, line.why)),
            Ok(_) => {}
            Err(refusal) => println!("{}", Reply::json(Err(&refusal))),
        }
    }
    ExitCode::SUCCESS
}
