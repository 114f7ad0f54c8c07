//! The requests that change nothing.

use itertools::Itertools;

use super::difficulty::staged;
use super::reply::{CreatureReply, FightReply, Reply};
use super::settings::{now, whose_dice};
use crate::bestiary::{Bestiary, Query};
use crate::command::Look;
use crate::creature::{Creature, Sheet};
use crate::dice::CreatureId;
use crate::downtime::Forecast;
use crate::narrate::{
    Block, creature_report, difficulty_report, experience_report, forecast_report, odds_report, roster, stat_block,
};
use crate::odds::{Effort, Rating};
use crate::pack::{OPTIONS, OptionInfo};
use crate::refusal::{Refusal, refuse};
use crate::rules::{Event, Table};
use crate::syntax::{COMMANDS, Spec};
use crate::word::fold;

pub fn look(look: &Look, table: &Table, bestiary: &Bestiary) -> Result<Reply, Refusal> {
    Ok(match look {
        Look::Show(Some(who)) if table.get(*who).is_none() => refuse!("That creature is no longer at the table."),
        Look::Show(who) => show(table, *who),
        Look::Help(verb) => Reply::of_blocks(verb.map(Spec::of).map_or_else(commands, explanation)),
        Look::Encounters => Reply::of_blocks(vec![encounters(table)]),
        Look::Options(name) => Reply::of_blocks(vec![options(table, name.as_deref())]),
        Look::Dice => Reply::of_lines(vec![whose_dice(table.own_dice)]),
        Look::Clock => Reply { clock: Some(table.scene.clock), ..Reply::of_lines(vec![now(table)]) },
        Look::Downtime => {
            let forecast = Forecast::of(table)?;
            Reply { blocks: forecast_report(table, &forecast), recovery: Some(forecast), ..Reply::default() }
        }
        Look::Difficulty(encounter) => {
            let staged = encounter.as_ref().map(|name| staged(table, name, bestiary)).transpose()?;
            let table = staged.as_ref().unwrap_or(table);
            let rating = Rating::of(table, &Effort::full())?;
            Reply { blocks: difficulty_report(table, &rating), difficulty: Some(rating), ..Reply::default() }
        }
        Look::Xp => Reply::of_blocks(vec![experience_report(table)]),
        Look::Bestiary(query) => Reply::of_blocks(monsters(table, bestiary, query)),
        Look::Spells(query) => Reply::of_blocks(crate::narrate::spells_report(table, query)),
        Look::Odds(question) => {
            let odds = question.answer(table, &Effort::full())?;
            Reply { blocks: odds_report(table, question, &odds), odds: Some(odds), ..Reply::default() }
        }
    })
}

fn show(table: &Table, who: Option<CreatureId>) -> Reply {
    let reply = Reply { clock: Some(table.scene.clock), ..Reply::default() };
    let describe = |creature| CreatureReply::new(table.stats_of(creature));
    if let Some(creature) = who.map(|who| &table[who]) {
        let mut blocks = creature_report(table, creature);
        blocks.splice(1..1, creature.note.iter().map(|note| Block::Text(format!("Note: {note}"))));
        return Reply { creature: Some(describe(creature)), blocks, ..reply };
    }
    let turn = table.current().and_then(|who| table.get(who)).map(|creature| creature.name.to_string());
    let fight = table.scene.fight.as_ref().map(|fight| FightReply { round: fight.round, turn });
    let everyone =
        table.order().map(|(_, creature)| creature).chain(&table.creatures).unique_by(|creature| creature.id);
    Reply { creatures: Some(everyone.map(describe).collect()), fight, blocks: roster(table), ..reply }
}

fn commands() -> Vec<Block> {
    let rows = COMMANDS.iter().map(|spec| (spec.example.to_owned(), spec.about.to_owned()));
    let more = "Any name or word can be cut short while it stays unique. Dice rolled at the table follow @. \
            For one command's flags and keys: help hit";
    vec![Block::Pairs(rows.collect()), Block::Text(more.into())]
}

fn explanation(spec: &Spec) -> Vec<Block> {
    let keys = spec.all_keys().iter().map(|key| format!("{key}=")).join(" ");
    let rows = [
        ("Does", spec.about.into()),
        ("Example", spec.example.into()),
        ("Flags", spec.all_flags().join(" ")),
        ("Keys", keys),
    ];
    vec![Block::Heading(format!("{} {}", spec.verb, spec.usage)), Block::pairs(rows)]
}

fn encounters(table: &Table) -> Block {
    if table.encounters.is_empty() {
        return Block::Text("No encounter is prepared. Try: prepare Ambush goblin x4".into());
    }
    Block::Pairs(
        table.encounters.iter().map(|encounter| (encounter.name.clone(), encounter.lines.join("; "))).collect(),
    )
}

fn options(table: &Table, only: Option<&str>) -> Block {
    let row = |option: &OptionInfo| {
        let value = (option.get)(&table.options);
        let others = (option.values)().into_iter().filter(|other| *other != value).join(", ");
        vec![option.name.into(), value, others, option.about.into()]
    };
    let shown = OPTIONS.iter().filter(|option| only.is_none_or(|name| name == option.name));
    Block::table(&["Option", "Now", "Or", "What it changes"], shown.map(row))
}

fn monsters(table: &Table, bestiary: &Bestiary, query: &Query) -> Vec<Block> {
    let found = bestiary.search(query, table.options.edition);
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
    match exact {
        Some(sheet) => {
            let others = found.iter().map(|other| &other.name).filter(|name| **name != sheet.name).join(", ");
            stat_block(table, sheet)
                .into_iter()
                .chain((found.len() > 1).then(|| Block::Text(format!("See also: {others}."))))
                .collect()
        }
        None if found.is_empty() => vec![Block::Text("No monster matches. Try fewer words, or a wider cr=.".into())],
        None => vec![Block::table(&["Name", "CR", "Type", "HP", "AC", "Thr."], found.iter().map(row))],
    }
}
