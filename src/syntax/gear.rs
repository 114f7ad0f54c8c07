//! `hold` and `armor`.

use super::args::Args;
use super::tokens::Item;
use crate::command::{ArmorChange, Command};
use crate::creature::{Armor, Hands};
use crate::refusal::Refusal;
use crate::rules::Table;
use crate::word::fold;

pub fn hold(args: &mut Args, table: &Table) -> Result<Command, Refusal> {
    let (who, hands) = (args.creature(table)?, [("left", Hands::Left), ("right", Hands::Right), ("both", Hands::Both)]);
    let hands = args.item("a hand")?.choose("hand", hands)?;
    let item = args.phrase(|_| false).ok_or_else(|| args.missing("an item, or none"))?;
    Ok(Command::Hold { who, hands, item: item.optional(Item::name)? })
}

pub fn armor(args: &mut Args, table: &Table) -> Result<Command, Refusal> {
    let (who, change) = (args.creature(table)?, args.item("off, on or new")?.word("change of armor")?);
    let is_kind = |item: &Item| change == ArmorChange::New && item.word::<Armor>("").is_ok() && fold(&item.text) != "m";
    let (kind, extras) = (args.item_if(is_kind).map(|item| item.word("kind of armor")).transpose()?, args.finish()?);
    let ac = extras.get("ac", |item| item.target_number("AC"))?;
    Ok(Command::Armor { who, change, kind, ac, magic: extras.has("magic") })
}
