//! The one command language of the terminal, the browser, scripts and the HTTP API.

mod action;
mod args;
mod catalog;
mod complete;
mod conditions;
mod encounters;
mod fighting;
mod harm;
mod keys;
mod looking;
mod names;
mod odds;
mod recovery;
mod reply;
mod roster;
mod scripted;
mod settings;
mod tokens;
mod values;

pub use catalog::{COMMANDS, Spec};
pub use complete::{Completion, complete};
pub use fighting::Opening;
pub use odds::odds_question;
pub use reply::{CreatureReply, Reply, RollReply};
pub use scripted::{Reading, Scripted};

use self::args::Args;
use self::catalog::Run;
use self::tokens::Tokens;
use crate::bestiary::Bestiary;
use crate::dice::{Answer, CommandDice, DiceMode, Played, Random, Stop};
use crate::narrate::{Line, Prompt, narrate};
use crate::refusal::{Refusal, refuse};
use crate::rules::{Event, Play, Table};

/// What a command needs beside the table.
pub struct Context<'a> {
    pub bestiary: &'a Bestiary,
    pub random: &'a mut Random,
    pub mode: DiceMode,
    /// Rolls from an earlier attempt at the same line.
    pub kept: Vec<Answer>,
}

#[derive(Debug)]
pub enum Outcome {
    /// A blank line or a comment.
    Nothing,
    /// It changed nothing, and is not undone.
    Shown(Box<Reply>),
    Done(Box<Done>),
    /// Run it again with `kept` and one more answer.
    Asks {
        prompt: Box<Prompt>,
        kept: Vec<Answer>,
    },
    /// For whoever keeps the log.
    History(History),
}

#[derive(Debug)]
pub struct Done {
    pub table: Table,
    pub reply: Reply,
    pub dice: Vec<Answer>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum History {
    Undo,
    Redo,
    Log {
        count: usize,
    },
    /// Do the last command again with these further words, keeping its dice.
    Amend {
        words: String,
    },
}

/// One command that is being carried out.
struct Order<'a> {
    play: Play<'a>,
    args: Args<'a>,
    bestiary: &'a Bestiary,
    said: Vec<(usize, Line)>,
    roll: Option<RollReply>,
}

impl Order<'_> {
    fn say(&mut self, line: Line) {
        self.said.push((self.play.events.len(), line));
    }
}

/// Carries out one line on a copy of the table, so that it happens whole or not at all.
pub fn run(table: &Table, line: &str, context: Context) -> Result<Outcome, Refusal> {
    let tokens = Tokens::read(line)?;
    let Some(mut args) = Args::new(line, tokens.words)? else {
        if let Some(word) = tokens.dice.first() {
            return Err(Refusal::new("Dice after @ need a command before them.").at(word.span.clone()));
        }
        return Ok(Outcome::Nothing);
    };
    let act = match args.spec.run {
        Run::Act(act) => act,
        Run::Either { act, looks_with, .. } if args.len() > looks_with => act,
        _ if !tokens.dice.is_empty() => refuse!("{} rolls no dice. Leave out what follows @.", args.spec.name),
        Run::Look(look) | Run::Either { look, .. } => {
            return Ok(Outcome::Shown(Box::new(look(table, &mut args, context.bestiary)?)));
        }
        Run::History(read) => return read(&mut args).map(Outcome::History),
    };
    let real = |ask: &_| table.rolls_own(ask);
    let mut cup =
        CommandDice::new(context.random, context.mode, &real, values::given(table, &tokens.dice)?, context.kept);
    let (mut after, mut events) = (table.clone(), Vec::<Event>::new());
    let play = Play::new(&mut after, &table.pack, &mut cup, &mut events);
    let mut order = Order { play, args, bestiary: context.bestiary, said: Vec::new(), roll: None };
    let played: Played = act(&mut order);
    let (said, roll) = (order.said, order.roll);
    match played {
        Ok(()) => {
            let dice = cup.finish()?;
            let reply = Reply { events: narrate(table, &after, &events, said), roll, ..Reply::default() };
            Ok(Outcome::Done(Box::new(Done { table: after, reply, dice })))
        }
        Err(Stop::Asked(question)) => {
            let prompt = Prompt::new(&after, *question, narrate(table, &after, &events, said));
            Ok(Outcome::Asks { prompt: Box::new(prompt), kept: cup.keep() })
        }
        Err(Stop::Refused(refusal)) => Err(*refusal),
    }
}

/// What a line would do, as far as that is known with no die rolled.
pub fn preview(table: &Table, line: &str, bestiary: &Bestiary) -> Result<Outcome, Refusal> {
    run(table, line, Context { bestiary, random: &mut Random::seeded(0), mode: DiceMode::Ask, kept: Vec::new() })
}

/// The command that a line starts with, if it starts with one.
pub fn spec_of(line: &str) -> Option<&'static Spec> {
    Some(Args::new(line, Tokens::read(line).ok()?.words).ok()??.spec)
}

/// The line without its dice and its comment, and with further words.
pub fn amended(line: &str, words: &str) -> String {
    let end = Tokens::read(line).ok().and_then(|tokens| Some(tokens.words.last()?.span.end));
    format!("{} {words}", &line[..end.unwrap_or(0)])
}
