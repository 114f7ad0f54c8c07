//! `option`, `dice`, `clock` and `help`.

use super::args::Args;
use super::catalog::{COMMANDS, Spec};
use crate::command::{Command, Verb};
use crate::pack::{OPTIONS, OptionInfo};
use crate::refusal::Refusal;

pub fn named(args: &mut Args) -> Result<&'static OptionInfo, Refusal> {
    args.item("an option's name")?.choose("option", OPTIONS.iter().map(|option| (option.name, option)))
}

pub fn option(args: &mut Args) -> Result<Command, Refusal> {
    let option = named(args)?;
    Ok(Command::Option { name: option.name.into(), value: args.item("a value")?.choose("value", option.spellings())? })
}

pub fn dice(args: &mut Args) -> Result<Command, Refusal> {
    let sides = [("characters", (true, false)), ("monsters", (false, true)), ("all", (true, true))];
    let (characters, monsters) = args.item("characters, monsters or all")?.choose("side", sides)?;
    let real = args.item("real or ours")?.choose("kind of dice", [("real", true), ("ours", false)])?;
    Ok(Command::Dice { characters: characters.then_some(real), monsters: monsters.then_some(real) })
}

pub fn clock(args: &mut Args) -> Result<Command, Refusal> {
    let time = args.item_if(|_| true).map(|item| item.time_of_day()).transpose()?;
    Ok(Command::Clock { time, day: args.finish()?.get("day", |item| item.day("The day"))? })
}

pub fn topic(args: &mut Args) -> Result<Verb, Refusal> {
    let item = args.item("a command")?;
    let explained = |_| item.choose("command", COMMANDS.iter().map(|spec| (spec.name(), spec)));
    Ok(Spec::named(&item).or_else(explained)?.verb)
}
