//! Healing, fixes, surgery, rests and waiting.

use itertools::Itertools;

use super::args::Extras;
use super::{Order, keys, names};
use crate::dice::{CreatureId, Played};
use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::rules::{Rest, Wanted};
use crate::word::{choose, listed};

pub fn heal(order: &mut Order) -> Played {
    let (targets, amount) = (order.args.creatures(order.play.table)?, order.args.amount("the amount")?);
    let magical = !order.args.finish()?.has("mundane");
    order.play.heal_by_dice(&targets, &amount, magical)
}

pub fn temp(order: &mut Order) -> Played {
    let (targets, amount, _) =
        (order.args.creatures(order.play.table)?, order.args.amount("the amount")?, order.args.finish()?);
    targets.into_iter().try_for_each(|who| order.play.grant_temporary(who, &amount))
}

pub fn stabilize(order: &mut Order) -> Played {
    let (who, _) = (order.args.creature(order.play.table)?, order.args.finish()?);
    order.play.stabilize(who)
}

pub fn revive(order: &mut Order) -> Played {
    let (who, extras) = (order.args.creature(order.play.table)?, order.args.finish()?);
    let hp = extras.get("hp", |item| item.number("hp", 1..=limits::AMOUNT))?;
    order.play.revive(who, hp.unwrap_or(1))
}

/// `Ada broken-leg limb=left-leg`. With one injury, it need not be named.
fn patient(order: &mut Order) -> Result<(CreatureId, Wanted, Extras), Refusal> {
    let (who, pack) = (order.args.creature(order.play.table)?, order.play.pack);
    order.args.glue(pack.injuries.keys().map(|id| id.as_str()));
    let patient = &order.play.table[who];
    let suffered = patient.injuries.iter().map(|injury| injury.id).unique().collect_vec();
    let has = if suffered.is_empty() { "no injury".into() } else { listed(&suffered, "and") };
    let (item, extras) = (order.args.item_if(|_| true), order.args.finish()?);
    let id = match (item, &suffered[..]) {
        (Some(item), _) => choose(&item.text, pack.injuries.keys().map(|&id| (id.as_str(), id))).map_err(|miss| {
            item.refusal(format!("{} {} has {has}.", miss.explain(&item.text, "injury"), patient.name))
        })?,
        (None, &[only]) => only,
        (None, _) => refuse!("{} has {has}. Name the injury, as in: {}", patient.name, order.args.spec.example),
    };
    let limb = extras.get("limb", |item| keys::injured_limb(item, patient, pack, id))?;
    Ok((who, Wanted { id, limb }, extras))
}

pub fn cure(order: &mut Order) -> Played {
    let (who, wanted, _) = patient(order)?;
    order.play.cure(who, wanted)
}

pub fn fix(order: &mut Order) -> Played {
    let (who, wanted, extras) = patient(order)?;
    let helper = extras.creature("by", order.play.table)?.unwrap_or(who);
    order.play.quick_fix(who, wanted, helper, extras.has("healer"), extras.hands()?)
}

pub fn repair(order: &mut Order) -> Played {
    let (who, extras) = (order.args.creature(order.play.table)?, order.args.finish()?);
    let helper = extras.creature("by", order.play.table)?.unwrap_or(who);
    order.play.repair(who, helper, extras.has("mending"), extras.hands()?)
}

pub fn surgery(order: &mut Order) -> Played {
    let (who, wanted, extras) = patient(order)?;
    if extras.has("cancel") {
        return order.play.cancel_surgery(who, wanted);
    }
    let surgeon =
        extras.creature("by", order.play.table)?.ok_or_else(|| order.args.missing("a surgeon, named with by="))?;
    order.play.plan_surgery(who, wanted, surgeon, extras.has("medicine"), extras.hands()?)
}

pub fn rest(order: &mut Order) -> Played {
    let (rest, table) = (order.args.item("its length, short or long")?.word::<Rest>("rest")?, &*order.play.table);
    let resters = if order.args.peek().is_some() { order.args.creatures(table)? } else { Vec::new() };
    let mut spending = Vec::new();
    for (name, count) in order.args.named_values() {
        let (who, count) = (names::creature(table, &name)?, hit_dice(count.single()?, 0)?);
        if rest == Rest::Long {
            refuse!("Hit Dice are spent on a short rest. A long one restores every hit point.");
        } else if !(resters.contains(&who) || (resters.is_empty() && table[who].in_party())) {
            return Err(name.refusal(format!("{} is not resting, and cannot spend Hit Dice.", table[who].name)).into());
        }
        spending.push((who, count));
    }
    order.args.finish()?;
    order.play.rest(rest, &resters)?;
    spending.retain(|&(who, count)| count > 0 && order.play.table.is_alive(who));
    spending.into_iter().try_for_each(|(who, count)| order.play.spend_hit_dice(who, count))
}

fn hit_dice(item: &super::tokens::Item, least: i32) -> Result<u32, Refusal> {
    Ok(item.number("The number of Hit Dice", least..=limits::DICE as i32)? as u32)
}

pub fn spend(order: &mut Order) -> Played {
    let who = order.args.creature(order.play.table)?;
    let (count, _) = (order.args.item_if(|_| true).map_or(Ok(1), |item| hit_dice(&item, 1))?, order.args.finish()?);
    order.play.spend_hit_dice(who, count)
}

pub fn wait(order: &mut Order) -> Played {
    let length = order.args.phrase(|_| false).ok_or_else(|| order.args.missing("a length of time"))?;
    let (seconds, _) = (length.duration()?, order.args.finish()?);
    order.play.wait(seconds)
}
