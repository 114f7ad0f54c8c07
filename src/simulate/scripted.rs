//! A line that is split once and carried out many times, on the table itself and with no narration.

use crate::bestiary::Bestiary;
use crate::command::{Command, Opening, Order, Request};
use crate::dice::{CommandDice, DiceMode, DiceSupply, Earlier, Given, Played, Random, Stop};
use crate::execute::{Said, perform};
use crate::refusal::{Refusal, refuse};
use crate::rules::{Event, Play, Table};
use crate::syntax::ParsedLine;

pub struct Scripted(pub ParsedLine);

impl Scripted {
    pub fn line(&self) -> &str {
        &self.0.text
    }

    /// Whom its names mean may differ from run to run.
    fn order(&self, table: &Table, bestiary: &Bestiary) -> Result<Order, Refusal> {
        match self.0.request(table, bestiary)? {
            Request::Play(order) => Ok(order),
            _ => refuse!("{} changes nothing at the table.", self.0.verb),
        }
    }

    /// A refusal leaves the table half changed. A given face that was not needed is no refusal, but is told as one.
    pub fn play(
        &self,
        table: &mut Table,
        events: &mut Vec<Event>,
        bestiary: &Bestiary,
        random: &mut Random,
    ) -> Result<(Said, Option<Refusal>), Refusal> {
        let Order { commands, dice } = self.order(table, bestiary)?;
        let each = |play: &mut Play| commands.iter().try_fold(Said::new(), |_, it| perform(it, play, bestiary));
        with_given(dice, table, events, random, each).map_err(Stop::into_refusal)
    }

    /// What a `fight` line says, less the totals of those who have died, and its dice.
    pub fn opening(&self, table: &Table, bestiary: &Bestiary) -> Result<(Opening, Vec<Given>), Refusal> {
        let Order { commands, dice } = self.order(table, bestiary)?;
        match commands.first().and_then(|it| it.map_creatures(|_, who| table.is_alive(who).then_some(who))) {
            Some(Command::Fight(opening)) => Ok((opening, dice)),
            _ => refuse!("{} begins no fight.", self.0.verb),
        }
    }
}

pub fn with_given<T>(
    given: Vec<Given>,
    table: &mut Table,
    events: &mut Vec<Event>,
    random: &mut Random,
    work: impl FnOnce(&mut Play) -> Played<T>,
) -> Played<(T, Option<Refusal>)> {
    let (mut supply, pack) = (DiceSupply::new(random, DiceMode::Auto, given, Vec::new()), table.pack.clone());
    let done =
        work(&mut Play::new(table, &pack, &mut CommandDice::new(&mut supply, &|_| false, Earlier::default()), events))?;
    Ok((done, supply.finish().err()))
}
