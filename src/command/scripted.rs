//! A line that is read once and carried out many times, on the table itself and with no narration.

use super::args::Args;
use super::catalog::{Act, Run, Spec};
use super::fighting::Opening;
use super::tokens::Tokens;
use super::{History, Order, values};
use crate::bestiary::Bestiary;
use crate::dice::{CommandDice, DiceMode, Played, Random, Stop};
use crate::narrate::Line;
use crate::refusal::Refusal;
use crate::rules::{Event, Play, Table};

pub enum Reading {
    /// A blank line, a comment, or a command that only looks.
    Nothing,
    Act(Scripted),
    History(History),
}

pub struct Scripted {
    line: String,
    tokens: Tokens,
    spec: &'static Spec,
    act: Act,
}

/// A command's own lines, each with the number of events that came before it.
pub type Said = Vec<(usize, Line)>;

impl Scripted {
    pub fn read(line: &str) -> Result<Reading, Refusal> {
        let tokens = Tokens::read(line)?;
        let Some(mut args) = Args::new(line, tokens.words.clone())? else { return Ok(Reading::Nothing) };
        let act = match args.spec.run {
            Run::Act(act) => act,
            Run::Either { act, looks_with, .. } if args.len() > looks_with => act,
            Run::History(read) => return read(&mut args).map(Reading::History),
            _ => return Ok(Reading::Nothing),
        };
        Ok(Reading::Act(Self { line: line.into(), tokens, spec: args.spec, act }))
    }

    pub fn line(&self) -> &str {
        &self.line
    }

    pub fn name(&self) -> &'static str {
        self.spec.name
    }

    /// It has no word but its name.
    pub fn is_bare(&self) -> bool {
        self.tokens.words.len() == 1
    }

    pub fn gives_dice(&self) -> bool {
        !self.tokens.dice.is_empty()
    }

    fn args(&self) -> Args<'_> {
        Args::of(self.spec, &self.line, self.tokens.words.clone())
    }

    /// A refusal leaves the table half changed. A given face that was not needed is no refusal, but is told as one.
    pub fn play(
        &self,
        table: &mut Table,
        events: &mut Vec<Event>,
        bestiary: &Bestiary,
        random: &mut Random,
    ) -> Result<(Said, Option<Refusal>), Refusal> {
        let played = self.with_given(table, events, random, |play| {
            let play = Play::new(play.table, play.pack, play.dice, play.events);
            let mut order = Order { play, args: self.args(), bestiary, said: Vec::new(), roll: None };
            (self.act)(&mut order).map(|()| order.said)
        });
        played.map_err(Stop::into_refusal)
    }

    /// What a `fight` line says, less the totals of those who have died.
    pub fn opening(&self, table: &Table) -> Result<Opening, Refusal> {
        Ok(Opening::read(&mut self.args(), table)?.of_the_living(table))
    }

    /// Begins that fight with the dice after `@`.
    pub fn begin(&self, opening: &Opening, table: &mut Table, events: &mut Vec<Event>, random: &mut Random) -> Played {
        self.with_given(table, events, random, |mut play| opening.begin(&mut play)).map(drop)
    }

    fn with_given<T>(
        &self,
        table: &mut Table,
        events: &mut Vec<Event>,
        random: &mut Random,
        work: impl FnOnce(Play) -> Played<T>,
    ) -> Played<(T, Option<Refusal>)> {
        let (given, pack) = (values::given(table, &self.tokens.dice)?, table.pack.clone());
        let mut cup = CommandDice::new(random, DiceMode::Auto, &|_| false, given, Vec::new());
        let done = work(Play::new(table, &pack, &mut cup, events))?;
        Ok((done, cup.finish().err()))
    }
}
