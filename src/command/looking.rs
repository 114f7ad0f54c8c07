//! The commands that change nothing, and those about the log.

use itertools::Itertools;

use super::args::Args;
use super::reply::FightReply;
use super::tokens::Item;
use super::{COMMANDS, CreatureReply, History, Reply};
use crate::bestiary::{Bestiary, Query};
use crate::creature::{Creature, Sheet};
use crate::narrate::{Block, creature_report, roster, stat_block};
use crate::refusal::Refusal;
use crate::rules::{Event, Table};
use crate::word::{fold, plain, quoted};

pub fn show(table: &Table, args: &mut Args, _: &Bestiary) -> Result<Reply, Refusal> {
    let who = if args.peek().is_some() { Some(args.creature(table)?) } else { None };
    args.finish()?;
    let reply = Reply { clock: Some(table.scene.clock), ..Reply::default() };
    let describe = |creature| CreatureReply::new(table.stats_of(creature));
    if let Some(creature) = who.map(|who| &table[who]) {
        return Ok(Reply { creature: Some(describe(creature)), blocks: creature_report(table, creature), ..reply });
    }
    let turn = table.current().and_then(|who| table.get(who)).map(|creature| creature.name.to_string());
    let fight = table.scene.fight.as_ref().map(|fight| FightReply { round: fight.round, turn });
    let everyone =
        table.order().map(|(_, creature)| creature).chain(&table.creatures).unique_by(|creature| creature.id);
    Ok(Reply { creatures: Some(everyone.map(describe).collect()), fight, blocks: roster(table), ..reply })
}

pub fn help(_: &Table, args: &mut Args, _: &Bestiary) -> Result<Reply, Refusal> {
    let topic =
        args.item_if(|_| true).map(|item| item.choose("command", COMMANDS.iter().map(|spec| (spec.name, spec))));
    args.finish()?;
    let Some(spec) = topic.transpose()? else {
        let rows = COMMANDS.iter().map(|spec| (spec.example.to_owned(), spec.about.to_owned()));
        let more = "Any name or word can be cut short while it stays unique. Dice rolled at the table follow @. \
            For one command's flags and keys: help hit";
        return Ok(Reply::of_blocks(vec![Block::Pairs(rows.collect()), Block::Text(more.into())]));
    };
    let keys = spec.all_keys().iter().map(|key| format!("{key}=")).join(" ");
    let rows = [
        ("Does", spec.about.into()),
        ("Example", spec.example.into()),
        ("Flags", spec.flags.join(" ")),
        ("Keys", keys),
    ];
    Ok(Reply::of_blocks(vec![Block::Heading(format!("{} {}", spec.name, spec.usage)), Block::pairs(rows)]))
}

pub fn bestiary(table: &Table, args: &mut Args, bestiary: &Bestiary) -> Result<Reply, Refusal> {
    let (text, extras) = (args.phrase(|_| false).map(|item| plain(&item.text)).unwrap_or_default(), args.finish()?);
    let range = |item: &Item| {
        let (least, most) =
            item.text.split_once("..").or(item.text.split_once('-')).unwrap_or((&item.text, &item.text));
        Ok(Item { text: least.into(), ..item.clone() }.parse()?..=Item { text: most.into(), ..item.clone() }.parse()?)
    };
    let kind = extras.get("type", |item| Ok(plain(&item.text)))?.unwrap_or_default();
    let query = Query { text, kind, cr: extras.get("cr", range)? };
    let found = bestiary.search(&query, table.options.edition);
    let threshold =
        |sheet: &std::sync::Arc<Sheet>| table.stats_of(&Creature::new(Event::TABLE, "", sheet.clone())).threshold();
    let exact = found.iter().find(|sheet| found.len() == 1 || fold(&sheet.name) == fold(&query.text));
    let row = |sheet: &std::sync::Arc<Sheet>| {
        let rank = sheet.rank.to_string().replace("CR ", "");
        let hp = sheet.max_hp.map(|max| max.to_string()).unwrap_or_default();
        vec![
            sheet.name.clone(),
            rank,
            format!("{} {}", sheet.size, sheet.kind),
            hp,
            sheet.armor_class().to_string(),
            threshold(sheet).to_string(),
        ]
    };
    Ok(Reply::of_blocks(match exact {
        Some(sheet) => {
            let others = found.iter().map(|other| &other.name).filter(|name| **name != sheet.name).join(", ");
            stat_block(sheet, threshold(sheet))
                .into_iter()
                .chain((found.len() > 1).then(|| Block::Text(format!("See also: {others}."))))
                .collect()
        }
        None if found.is_empty() => vec![Block::Text("No monster matches. Try fewer words, or a wider cr=.".into())],
        None => vec![Block::table(&["Name", "CR", "Type", "HP", "AC", "Thr."], found.iter().map(row))],
    }))
}

pub fn undo(args: &mut Args) -> Result<History, Refusal> {
    args.finish().map(|_| History::Undo)
}

pub fn redo(args: &mut Args) -> Result<History, Refusal> {
    args.finish().map(|_| History::Redo)
}

pub fn log(args: &mut Args) -> Result<History, Refusal> {
    let count = args.item_if(|_| true).map_or(Ok(10), |item| item.number("The number of commands", 1..=100_000))?;
    args.finish().map(|_| History::Log { count: count as usize })
}

pub fn amend(args: &mut Args) -> Result<History, Refusal> {
    let words = args.remainder();
    if words.is_empty() {
        Err(args.missing("the words to add to the last command"))
    } else {
        Ok(History::Amend { words })
    }
}

pub fn succeed(args: &mut Args) -> Result<History, Refusal> {
    let name = args.phrase(|_| false).ok_or_else(|| args.missing("a creature's name"))?;
    args.finish().map(|_| History::Amend { words: format!("pass={}", quoted(&name.text)) })
}
