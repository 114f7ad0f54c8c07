//! `hit`, `save`, `fall` and the other ways to hurt a creature.

use super::args::{Args, Extras};
use super::{Order, keys};
use crate::creature::{ActionSave, Status};
use crate::dice::{CreatureId, Played};
use crate::limits;
use crate::pack::Pack;
use crate::refusal::{Refusal, refuse};
use crate::rules::{DamageContext, Origin, Table, Target};
use crate::word::Id;

/// The flags and keys that `hit` and `save` share.
pub fn context(extras: &Extras, origin: Origin) -> Result<DamageContext, Refusal> {
    let die = |item: &super::tokens::Item| {
        let sides = super::tokens::Item { text: item.text.trim_start_matches(['d', 'D']).into(), ..item.clone() };
        Ok(sides.number("The die", 1..=limits::SIDES as i32)? as u32)
    };
    Ok(DamageContext {
        crit: extras.has("crit"),
        weapon: extras.weapon(),
        reduce: extras.get("reduce", |item| item.amount("The reduction"))?.unwrap_or(0),
        halve: extras.has("half"),
        die: extras.get("die", die)?,
        ..DamageContext::new(origin)
    })
}

pub fn hit(order: &mut Order) -> Played {
    let (victims, damage) = (order.args.creatures(order.play.table)?, order.args.damage(order.play.pack, None)?);
    if damage.is_empty() {
        return Err(order.args.missing("the damage").into());
    }
    let context = context(&order.args.finish()?, Origin::Hit)?;
    victims.into_iter().try_for_each(|who| order.play.hit(who, &damage, &context))
}

/// `dex 15 8d6 fire`.
pub fn action_save(args: &mut Args, pack: &Pack) -> Result<ActionSave, Refusal> {
    let ability = args.ability()?;
    args.item_if(|item| item.text.eq_ignore_ascii_case("dc"));
    let dc = args.keyed("dc").map_or_else(|| args.word("the DC"), Ok)?.single()?.number("The DC", 0..=limits::BONUS)?;
    Ok(ActionSave { damage: args.damage(pack, None)?, ..ActionSave::new(ability, dc) })
}

/// Those named in `condition=`.
pub fn conditions(extras: &Extras, pack: &Pack) -> Result<Vec<Id>, Refusal> {
    extras.word("condition").map_or(Ok(Vec::new()), |word| word.list(|it| it.id("condition", pack.conditions.keys())))
}

/// What failing does beside damage.
pub fn on_failure(mut save: ActionSave, extras: &Extras, pack: &Pack) -> Result<ActionSave, Refusal> {
    (save.negates, save.lowers_max) = (extras.has("negates"), extras.has("drains"));
    save.conditions = conditions(extras, pack)?;
    save.seconds = extras.get("for", super::tokens::Item::duration)?;
    Ok(save)
}

/// `adv=Ada` and its like are for single targets. With `flags_too`, a bare `adv` is for all of them.
pub fn targets(table: &Table, named: &[CreatureId], extras: &Extras, flags_too: bool) -> Result<Vec<Target>, Refusal> {
    let mut targets: Vec<_> = named.iter().copied().map(Target::new).collect();
    for key in ["adv", "dis", "evasion", "pass"] {
        let singled_out = extras.creatures(key, table)?;
        if let Some(&stranger) = singled_out.iter().find(|who| !named.contains(who)) {
            refuse!("{} is named in {key}= but is not a target.", table[stranger].name);
        }
        for target in &mut targets {
            let applies = singled_out.contains(&target.who) || (flags_too && extras.has(key));
            *match key {
                "adv" => &mut target.advantage,
                "dis" => &mut target.disadvantage,
                "evasion" => &mut target.evasion,
                _ => &mut target.passes,
            } = applies;
        }
    }
    Ok(targets)
}

pub fn save(order: &mut Order) -> Played {
    let (table, pack) = (&*order.play.table, order.play.pack);
    let (named, save, extras) =
        (order.args.creatures(table)?, action_save(&mut order.args, pack)?, order.args.finish()?);
    let targets = targets(table, &named, &extras, true)?;
    order.play.area(None, &targets, &on_failure(save, &extras, pack)?, &context(&extras, Origin::Save)?)
}

pub fn any_landing(extras: &Extras) -> Result<bool, Refusal> {
    Ok(extras.get("landing", |item| item.choose("landing", [("any", true), ("legs", false)]))?.unwrap_or(false))
}

pub fn fall(order: &mut Order) -> Played {
    let fallers = order.args.creatures(order.play.table)?;
    let (feet, extras) = (order.args.feet("The height")?, order.args.finish()?);
    let (total, any_landing) = (extras.get("damage", |item| item.amount("The damage"))?, any_landing(&extras)?);
    fallers.into_iter().try_for_each(|who| order.play.fall(who, feet, total, any_landing))
}

pub fn injure(order: &mut Order) -> Played {
    let (who, pack) = (order.args.creature(order.play.table)?, order.play.pack);
    let current = pack.injuries.iter().filter(|(_, def)| !def.retired).map(|(id, _)| id);
    let (id, extras) = (order.args.id("injury", current)?, order.args.finish()?);
    let damage = extras.get("damage", |item| item.number("The damage", 1..=limits::AMOUNT))?;
    let limb = extras.get("limb", |item| keys::injured_limb(item, &order.play.table[who], pack, id))?;
    order.play.injure(who, id, limb, damage)
}

pub fn down(order: &mut Order) -> Played {
    let (who, _) = (order.args.creature(order.play.table)?, order.args.finish()?);
    let creature = &order.play.table[who];
    if creature.status != Status::Up {
        refuse!("{} is {} already.", creature.name, creature.status);
    }
    order.play.drop_to_zero(who)?;
    order.play.settle(who)
}

pub fn kill(order: &mut Order) -> Played {
    let (victims, _) = (order.args.creatures(order.play.table)?, order.args.finish()?);
    for who in victims {
        if !order.play.table.is_alive(who) {
            refuse!("{} is dead already.", order.play.table[who].name);
        }
        order.play.die(who, false);
        order.play.settle(who)?;
    }
    Ok(())
}

pub fn death_save(order: &mut Order) -> Played {
    let (who, _) = (order.args.creature(order.play.table)?, order.args.finish()?);
    order.play.death_save(who)
}
