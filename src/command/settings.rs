//! Options, whose dice are real, and the time of day.

use itertools::Itertools;

use super::args::Args;
use super::tokens::Item;
use super::{Order, Reply};
use crate::bestiary::Bestiary;
use crate::dice::Played;
use crate::narrate::{Block, Line, LineKind, date};
use crate::pack::{OPTIONS, OptionInfo};
use crate::refusal::Refusal;
use crate::rules::{OwnDice, Table};

fn named(args: &mut Args) -> Result<&'static OptionInfo, Refusal> {
    args.item("an option's name")?.choose("option", OPTIONS.iter().map(|option| (option.name, option)))
}

pub fn options(table: &Table, args: &mut Args, _: &Bestiary) -> Result<Reply, Refusal> {
    let shown = if args.peek().is_some() { std::slice::from_ref(named(args)?) } else { OPTIONS };
    args.finish()?;
    let row = |option: &OptionInfo| {
        let value = (option.get)(&table.options);
        let others = (option.values)().into_iter().filter(|other| *other != value).join(", ");
        vec![option.name.into(), value, others, option.about.into()]
    };
    Ok(Reply::of_blocks(vec![Block::table(&["Option", "Now", "Or", "What it changes"], shown.iter().map(row))]))
}

pub fn option(order: &mut Order) -> Played {
    let option = named(&mut order.args)?;
    let value = order.args.item("a value")?.choose("value", option.spellings())?;
    order.args.finish()?;
    (option.set)(&mut order.play.table.options, &value);
    order.say(Line::new(LineKind::Option, format!("{} is now {value}.", option.name)).because(option.about).shared());
    Ok(())
}

fn whose_dice(own: OwnDice) -> Line {
    let [characters, monsters] = [own.characters, own.monsters].map(|real| if real { "real dice" } else { "our dice" });
    Line::new(LineKind::Option, format!("Characters use {characters}, and monsters use {monsters}."))
}

pub fn show_dice(table: &Table, _: &mut Args, _: &Bestiary) -> Result<Reply, Refusal> {
    Ok(Reply::of_lines(vec![whose_dice(table.own_dice)]))
}

pub fn dice(order: &mut Order) -> Played {
    let sides = [("characters", (true, false)), ("monsters", (false, true)), ("all", (true, true))];
    let (characters, monsters) = order.args.item("characters, monsters or all")?.choose("side", sides)?;
    let (real, _) = (
        order.args.item("real or ours")?.choose("kind of dice", [("real", true), ("ours", false)])?,
        order.args.finish()?,
    );
    let own = &mut order.play.table.own_dice;
    (own.characters, own.monsters) =
        (if characters { real } else { own.characters }, if monsters { real } else { own.monsters });
    order.say(whose_dice(order.play.table.own_dice));
    Ok(())
}

fn now(table: &Table) -> Line {
    Line::new(LineKind::Time, format!("It is {}.", date(&table.scene, table.scene.clock))).shared()
}

pub fn show_clock(table: &Table, _: &mut Args, _: &Bestiary) -> Result<Reply, Refusal> {
    Ok(Reply { clock: Some(table.scene.clock), ..Reply::of_lines(vec![now(table)]) })
}

/// Renames the present moment. No time passes.
pub fn clock(order: &mut Order) -> Played {
    const DAY: i64 = 86_400;
    let read = |item: Item| {
        let (hour, minute) = item.halves();
        Ok::<_, Refusal>(
            hour.number("The hour", 0..=23)? * 3_600 + minute.map_or(Ok(0), |it| it.number("The minute", 0..=59))? * 60,
        )
    };
    let time = order.args.item_if(|_| true).map(read).transpose()?;
    let day = order.args.finish()?.get("day", |item| item.number("The day", 1..=1_000_000))?;
    let scene = &mut order.play.table.scene;
    let was = scene.began.saturating_add_unsigned(scene.clock);
    let is =
        day.map_or(was.div_euclid(DAY), |day| i64::from(day) - 1) * DAY + time.map_or(was.rem_euclid(DAY), i64::from);
    scene.began = is.saturating_sub_unsigned(scene.clock);
    order.say(now(order.play.table));
    Ok(())
}
