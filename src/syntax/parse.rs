//! From a line to a request. Nothing is rolled or changed.

use super::args::Args;
use super::catalog::Spec;
use super::tokens::Tokens;
use super::{
    action, between, conditions, fighting, gear, harm, history, mobs, odds, print, recovery, roster, settings, using,
    values,
};
use crate::bestiary::Bestiary;
use crate::command::{Command, Look, Order, Request, Verb};
use crate::dice::Label;
use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::rules::Table;

/// A line that is split into words, and whose names are yet to be looked up.
#[derive(Clone)]
pub struct ParsedLine {
    pub text: String,
    pub verb: Verb,
    tokens: Tokens,
}

impl ParsedLine {
    /// Absent for a blank line or a comment.
    pub fn new(line: &str) -> Result<Option<Self>, Refusal> {
        let tokens = Tokens::read(line)?;
        match (Args::new(line, tokens.words.clone())?, tokens.dice.first()) {
            (Some(args), _) => Ok(Some(Self { text: line.to_owned(), verb: args.spec.verb, tokens })),
            (None, Some(word)) => Err(Refusal::new("Dice after @ need a command before them.").at(word.span.clone())),
            (None, None) => Ok(None),
        }
    }

    /// It has no word but its name, and no dice.
    #[cfg(feature = "app")]
    pub fn is_bare(&self) -> bool {
        self.tokens.words.len() == 1 && self.tokens.dice.is_empty()
    }

    /// The rest that it takes, whoever is at the table.
    #[cfg(feature = "app")]
    pub fn rest(&self) -> Option<crate::rules::Rest> {
        match self.verb {
            Verb::Rest => self.tokens.words.get(1)?.items[0].word("rest").ok(),
            Verb::Downtime => Some(crate::rules::Rest::Long),
            _ => None,
        }
    }

    /// Whether it changes nothing, whoever is at the table.
    pub fn only_looks(&self) -> bool {
        let words = self.tokens.words.len() - 1;
        match self.verb {
            Verb::Show | Verb::Odds | Verb::Bestiary | Verb::Help | Verb::Log | Verb::Difficulty => true,
            Verb::Spells => true,
            Verb::Clock | Verb::Prepare | Verb::Dice | Verb::Downtime | Verb::Xp => words == 0,
            Verb::Option => words <= 1,
            _ => false,
        }
    }

    pub fn request(&self, table: &Table, bestiary: &Bestiary) -> Result<Request, Refusal> {
        let args = &mut Args::of(Spec::of(self.verb), &self.text, self.tokens.words.clone());
        let dice = || values::given(table, &self.tokens.dice);
        // A choice that was left unanswered can be made afterwards, with the dice that it needs.
        if self.verb == Verb::Amend && dice().is_ok_and(|dice| dice.iter().any(|it| it.label == Label::Choice)) {
            return Ok(Request::Amend { words: args.remainder() + &print::given(&dice()?, table) });
        } else if (self.only_looks() || self.verb.is_about_the_last()) && !self.tokens.dice.is_empty() {
            refuse!("{} rolls no dice. Leave out what follows @.", self.verb);
        }
        let request = match self.verb {
            Verb::Undo => Request::Undo,
            Verb::Redo => Request::Redo,
            Verb::Log => history::log(args)?,
            Verb::Amend => history::amend(args)?,
            Verb::Succeed => history::succeed(args)?,
            Verb::Correct | Verb::Insert => return history::correct(args),
            Verb::Retract => history::retract(args, dice()?)?,
            Verb::Note => between::note(args, table)?.into(),
            _ if self.only_looks() => Request::Look(look(args, table)?),
            _ => {
                let dice = dice()?;
                Request::Play(Order { commands: vec![command(args, table, bestiary)?], dice })
            }
        };
        args.finish().map(|_| request)
    }
}

pub fn parse(line: &str, table: &Table, bestiary: &Bestiary) -> Result<Request, Refusal> {
    ParsedLine::new(line)?.map_or(Ok(Request::Nothing), |line| line.request(table, bestiary))
}

/// The lines of an order that was not typed. Reading them back holds it to every limit, each of which is stated once.
pub fn checked_lines(order: &Order, table: &Table, bestiary: &Bestiary) -> Result<Vec<String>, Refusal> {
    if order.commands.len() > limits::REQUEST_LINES {
        refuse!("That is too many commands at once: the limit is {}.", limits::REQUEST_LINES);
    }
    let lines = print::lines(order, table);
    for (command, line) in order.commands.iter().zip(&lines) {
        if command.creatures().iter().any(|&(_, who)| table.get(who).is_none()) {
            refuse!("Someone whom it names is no longer at the table.");
        }
        parse(line, table, bestiary).map_err(Refusal::unpointed)?;
    }
    Ok(lines)
}

/// The command that a line starts with, if it starts with one.
pub fn spec_of(line: &str) -> Option<&'static Spec> {
    Some(Args::new(line, Tokens::read(line).ok()?.words).ok()??.spec)
}

fn look(args: &mut Args, table: &Table) -> Result<Look, Refusal> {
    let more = args.peek().is_some();
    Ok(match args.spec.verb {
        Verb::Odds => Look::Odds(Box::new(odds::read(table, args)?)),
        Verb::Bestiary => Look::Bestiary(roster::search(args)?),
        Verb::Spells => Look::Spells(using::spell_search(args, table)?),
        Verb::Help => Look::Help(more.then(|| settings::topic(args)).transpose()?),
        Verb::Option => Look::Options(more.then(|| settings::named(args)).transpose()?.map(|it| it.name.into())),
        Verb::Prepare => Look::Encounters,
        Verb::Dice => Look::Dice,
        Verb::Clock => Look::Clock,
        Verb::Downtime => Look::Downtime,
        Verb::Difficulty => between::difficulty(args, table)?,
        Verb::Xp => Look::Xp,
        _ => Look::Show(more.then(|| args.creature(table)).transpose()?),
    })
}

fn command(args: &mut Args, table: &Table, bestiary: &Bestiary) -> Result<Command, Refusal> {
    Ok(match args.spec.verb {
        Verb::Add => Command::Add(roster::add(args, table, bestiary)?),
        Verb::Set => roster::set(args, table)?,
        Verb::Action => action::action(args, table)?,
        Verb::Hide => Command::Hide { who: args.creatures(table)? },
        Verb::Reveal => Command::Reveal { who: args.creatures(table)? },
        Verb::Remove => Command::Remove { who: args.creatures(table)? },
        Verb::Clear => Command::Clear { all: args.finish()?.has("all") },
        Verb::Prepare => roster::prepare(args)?,
        Verb::Deploy | Verb::Forget => roster::encounter(args, table)?,
        Verb::Fight => fighting::fight(args, table)?,
        Verb::Next => mobs::next(args, table)?,
        Verb::End => Command::End,
        Verb::Initiative => fighting::initiative(args, table)?,
        Verb::Attack => mobs::attack(args, table)?.map_or_else(|| fighting::attack(args, table), Ok)?,
        Verb::Use | Verb::Cast => using::use_or_cast(args, table, bestiary)?,
        Verb::Shape => using::shape(args, table, bestiary)?,
        Verb::Within => using::within(args, table)?,
        Verb::Escape => Command::Escape { who: args.creature(table)? },
        Verb::Recharge => Command::Recharge { who: args.creature(table)? },
        Verb::Move => fighting::travel(args, table)?,
        Verb::Roll => between::roll(args, table)?,
        Verb::Hit => harm::hit(args, table)?,
        Verb::Save => harm::save(args, table)?,
        Verb::Fall => harm::fall(args, table)?,
        Verb::Injure => harm::injure(args, table)?,
        Verb::Condition => conditions::condition(args, table)?,
        Verb::Deathsave => Command::DeathSave { who: args.creature(table)? },
        Verb::Down => Command::Down { who: args.creature(table)? },
        Verb::Kill => Command::Kill { who: args.creatures(table)? },
        Verb::Heal => recovery::heal(args, table)?,
        Verb::Temp => Command::Temp { who: args.creatures(table)?, amount: args.amount("the amount")? },
        Verb::Stabilize => Command::Stabilize { who: args.creature(table)? },
        Verb::Revive => recovery::revive(args, table)?,
        Verb::Cure | Verb::Fix | Verb::Surgery => recovery::treat(args, table)?,
        Verb::Repair => recovery::repair(args, table)?,
        Verb::Rest => recovery::rest(args, table)?,
        Verb::Spend => recovery::spend(args, table)?,
        Verb::Wait => recovery::wait(args)?,
        Verb::Downtime => between::downtime(args)?,
        Verb::Xp => between::xp(args, table)?,
        Verb::Hold => gear::hold(args, table)?,
        Verb::Armor => gear::armor(args, table)?,
        Verb::Option => settings::option(args)?,
        Verb::Dice => settings::dice(args)?,
        Verb::Clock => settings::clock(args)?,
        other => refuse!("{other} changes nothing at the table."),
    })
}
