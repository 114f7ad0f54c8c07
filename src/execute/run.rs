//! Plays commands on a copy of the table, so that they happen whole or not at all.

use std::cell::Cell;

use super::dispatch::perform;
use super::executor::Executor;
use super::reply::Reply;
use crate::bestiary::Bestiary;
use crate::command::Command;
use crate::creature::Creature;
use crate::dice::{Answer, Ask, CommandDice, DiceSupply, Earlier, Stop};
use crate::narrate::{Prompt, narrate};
use crate::refusal::Refusal;
use crate::rules::{Play, Table};

#[derive(Debug)]
pub enum Outcome {
    Done(Box<Done>),
    /// Play it again with the dice that the supply kept, and one more answer.
    Asks(Box<Prompt>),
}

#[derive(Debug)]
pub struct Done {
    pub table: Table,
    pub reply: Reply,
    pub dice: Vec<Answer>,
}

pub fn play(
    table: &Table,
    commands: &[Command],
    bestiary: &Bestiary,
    supply: &mut DiceSupply,
    earlier: Earlier,
) -> Result<Outcome, Refusal> {
    let told = Cell::new(None);
    let real = |ask: &Ask| match told.get() {
        Some(true) if table.get(ask.who).is_some_and(Creature::in_party) => true,
        Some(false) => false,
        _ => table.rolls_own(ask),
    };
    let mut dice = CommandDice::new(supply, &real, earlier);
    let (mut played, mut reply) = (None::<Table>, Reply::default());
    for command in commands {
        told.set(command.real_dice());
        let before = played.as_ref().unwrap_or(table);
        let (mut after, mut events) = (before.clone(), Vec::new());
        let play = &mut Play::new(&mut after, &before.pack, &mut dice, &mut events);
        let mut executor = Executor { play, bestiary, said: Vec::new(), roll: None };
        let (result, Executor { said, roll, .. }) = (executor.command(command), executor);
        let question = match result {
            Ok(()) => None,
            Err(Stop::Asked(question)) => Some(*question),
            Err(Stop::Refused(refusal)) => return Err(*refusal),
        };
        reply.events.extend(narrate(before, &after, &events, said));
        if let Some(question) = question {
            return Ok(Outcome::Asks(Box::new(Prompt::new(&after, question, reply.events))));
        }
        (played, reply.roll) = (Some(after), roll);
    }
    Ok(Outcome::Done(Box::new(Done { table: played.unwrap_or_else(|| table.clone()), reply, dice: dice.rolled() })))
}

/// On the table itself and with no sentences, for whoever only wants to see what comes of them.
pub fn play_silently(
    table: &mut Table,
    commands: &[Command],
    bestiary: &Bestiary,
    supply: &mut DiceSupply,
    earlier: Earlier,
) -> Result<(), Refusal> {
    let (mut dice, pack) = (CommandDice::new(supply, &|_| false, earlier), table.pack.clone());
    let mut each = |command| perform(command, &mut Play::new(table, &pack, &mut dice, &mut Vec::new()), bestiary);
    commands.iter().try_for_each(|command| each(command).map(drop).map_err(Stop::into_refusal))
}
