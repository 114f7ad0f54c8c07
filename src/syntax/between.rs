//! What is done between fights: `downtime`, `difficulty`, `xp`, `note`, and dice for their own sake.

use itertools::Itertools;

use super::args::Args;
use super::tokens::Item;
use super::{fighting, keys};
use crate::command::{Command, Key, Look};
use crate::dice::{Edge, Notation};
use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::rules::{DAY, Table};

impl Item {
    /// `7d`, `1 week`, `3 nights`, or a bare number of days.
    pub fn days(&self) -> Result<u32, Refusal> {
        let count = self.text.trim_end_matches("nights").trim_end_matches("night").trim().parse::<u64>();
        let seconds = count.map(|days| days.saturating_mul(DAY)).or_else(|_| self.duration()).unwrap_or(0);
        match u32::try_from(seconds / DAY) {
            Ok(days @ 1..=limits::DOWNTIME) if seconds.is_multiple_of(DAY) => Ok(days),
            _ => Err(self.refusal(format!("Downtime is from 1 to {} whole days, such as 7d.", limits::DOWNTIME))),
        }
    }
}

pub fn downtime(args: &mut Args) -> Result<Command, Refusal> {
    let real = args.anywhere(|item| item.text.eq_ignore_ascii_case("real").then_some(())).is_some();
    let days = args.phrase(|_| false).ok_or_else(|| args.missing("a number of days"))?.days()?;
    Ok(Command::Downtime { days, real })
}

pub fn difficulty(args: &mut Args, table: &Table) -> Result<Look, Refusal> {
    let names = table.encounters.iter().map(|encounter| (&encounter.name, &encounter.name));
    Ok(Look::Difficulty(args.phrase(|_| false).map(|name| name.choose("encounter", names).cloned()).transpose()?))
}

pub fn xp(args: &mut Args, table: &Table) -> Result<Command, Refusal> {
    if args.len() == 1
        && args.peek().is_some_and(|it| it.text.parse::<u64>().is_ok() && table.named(&it.text).is_none())
    {
        return Err(args.missing("to be told who gains it"));
    }
    let who = args.creatures(table)?;
    // In `1,000` the comma parts thousands, and not a list.
    let amount = args.word("").ok().map(|word| {
        let text = word.items.iter().map(|item| &item.text).join("").to_lowercase();
        Item { text: text.trim_start_matches('+').trim_end_matches("xp").into(), span: word.span, quoted: false }
    });
    Ok(Command::Xp { who, amount: amount.map(|item| item.experience("The experience")).transpose()? })
}

/// Its text is the rest of the line as it stands, marks and all.
pub fn note(args: &mut Args, table: &Table) -> Result<Command, Refusal> {
    let who = args.creatures(table)?;
    let text = args.rest_of_line().ok_or_else(|| args.missing("its text, or none to erase it"))?;
    Ok(Command::Set { who, keys: vec![Key::Note(keys::note(&text)?)] })
}

/// A creature's test where the words are one, so `roll D4 stealth` keeps its meaning.
pub fn roll(args: &mut Args, table: &Table) -> Result<Command, Refusal> {
    if args.len() == 0 {
        return Err(args.missing("dice, such as 4d6+2, or a creature and its test"));
    }
    let mut as_dice = args.clone();
    let test = fighting::roll(args, table);
    let text = as_dice.clone().rest_of_line().map(|rest| rest.text).unwrap_or_default();
    let first = text.split_whitespace().next();
    if test.is_ok() || !first.is_some_and(Notation::begins) {
        return test;
    }
    let command = dice(&mut as_dice);
    *args = as_dice;
    command
}

fn dice(args: &mut Args) -> Result<Command, Refusal> {
    let times = args.anywhere(|item| item.times().filter(|_| !item.text.starts_with('×')));
    let [advantage, disadvantage] = ["adv", "dis"]
        .map(|flag| args.anywhere(|item| item.shortened().text.eq_ignore_ascii_case(flag).then_some(())).is_some());
    let mut notation: Notation = args.remainder().parse()?;
    if (advantage || disadvantage) && !notation.give_edge(Edge::of(advantage, disadvantage)) {
        refuse!("Advantage and disadvantage need a plain d20, as in: roll d20+5 adv");
    }
    Ok(Command::RollDice { notation, times: times.map_or(Ok(1), |times| times.count("The number of rolls"))? })
}
