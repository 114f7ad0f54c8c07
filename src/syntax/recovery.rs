//! Healing, fixes, surgery, rests and waiting.

use itertools::Itertools;

use super::args::{Args, Extras};
use super::tokens::Item;
use super::{keys, names};
use crate::command::{Command, Verb};
use crate::dice::CreatureId;
use crate::refusal::{Refusal, refuse};
use crate::rules::{Rest, Table, Wanted};
use crate::word::listed;

pub fn heal(args: &mut Args, table: &Table) -> Result<Command, Refusal> {
    let (who, amount) = (args.creatures(table)?, args.amount("the amount")?);
    Ok(Command::Heal { who, amount, mundane: args.finish()?.has("mundane") })
}

pub fn revive(args: &mut Args, table: &Table) -> Result<Command, Refusal> {
    let (who, extras) = (args.creature(table)?, args.finish()?);
    Ok(Command::Revive { who, hp: extras.get("hp", |item| item.positive("hp"))?.unwrap_or(1) })
}

/// `Ada broken-leg limb=left-leg`. With one injury, it need not be named.
fn patient(args: &mut Args, table: &Table) -> Result<(CreatureId, Wanted, Extras), Refusal> {
    let (who, pack) = (args.creature(table)?, &*table.pack);
    let spellings = pack.injury_spellings();
    args.glue(spellings.iter().map(|it| &it.0));
    let patient = &table[who];
    let suffered = patient.injuries.iter().map(|injury| injury.id).unique().collect_vec();
    let has = if suffered.is_empty() { "no injury".into() } else { listed(&suffered, "and") };
    let (item, extras) = (args.item_if(|_| true), args.finish()?);
    let id = match (item, &suffered[..]) {
        (Some(item), _) => names::injury(&item.text, &spellings).map_err(|miss| {
            item.refusal(format!("{} {} has {has}.", miss.explain(&item.text, "injury"), patient.name))
        })?,
        (None, &[only]) => only,
        (None, _) => refuse!("{} has {has}. Name the injury, as in: {}", patient.name, args.spec.example),
    };
    let limb = extras.get("limb", |item| keys::injured_limb(item, patient, pack, id))?;
    Ok((who, Wanted { id, limb }, extras))
}

/// `cure`, `fix` and `surgery`.
pub fn treat(args: &mut Args, table: &Table) -> Result<Command, Refusal> {
    let (who, injury, extras) = patient(args, table)?;
    let (by, hands) = (extras.creature("by", table)?, extras.hands()?);
    Ok(match args.spec.verb {
        Verb::Cure => Command::Cure { who, injury },
        Verb::Fix => Command::Fix { who, injury, by, healer: extras.has("healer"), hands },
        _ if extras.has("cancel") => Command::CancelSurgery { who, injury },
        _ => {
            let by = by.ok_or_else(|| args.missing("a surgeon, named with by="))?;
            Command::Surgery { who, injury, by, medicine: extras.has("medicine"), hands }
        }
    })
}

pub fn repair(args: &mut Args, table: &Table) -> Result<Command, Refusal> {
    let (who, extras) = (args.creature(table)?, args.finish()?);
    Ok(Command::Repair {
        who,
        by: extras.creature("by", table)?,
        mending: extras.has("mending"),
        hands: extras.hands()?,
    })
}

pub fn rest(args: &mut Args, table: &Table) -> Result<Command, Refusal> {
    let rest = args.item("its length, short or long")?.word::<Rest>("rest")?;
    let resters = if args.peek().is_some() { args.creatures(table)? } else { Vec::new() };
    let mut spending = Vec::new();
    for (name, count) in args.named_values() {
        let (spenders, count) = (names::several(table, &name, false)?, hit_dice(count.single()?, 0)?);
        for who in spenders {
            if rest == Rest::Long {
                refuse!("Hit Dice are spent on a short rest. A long one restores every hit point.");
            } else if !(resters.contains(&who) || (resters.is_empty() && table[who].in_party())) {
                return Err(name.refusal(format!("{} is not resting, and cannot spend Hit Dice.", table[who].name)));
            }
            spending.push((who, count));
        }
    }
    Ok(Command::Rest { rest, who: resters, hit_dice: spending })
}

fn hit_dice(item: &Item, least: i32) -> Result<u32, Refusal> {
    item.dice_count("The number of Hit Dice", least)
}

pub fn spend(args: &mut Args, table: &Table) -> Result<Command, Refusal> {
    let who = args.creature(table)?;
    Ok(Command::Spend { who, count: args.item_if(|_| true).map_or(Ok(1), |item| hit_dice(&item, 1))? })
}

pub fn wait(args: &mut Args) -> Result<Command, Refusal> {
    let length = args.phrase(|_| false).ok_or_else(|| args.missing("a length of time"))?;
    Ok(Command::Wait { seconds: length.duration()? })
}
