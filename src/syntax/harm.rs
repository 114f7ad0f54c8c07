//! `hit`, `save`, `fall` and `injure`.

use super::args::{Args, Extras};
use super::keys;
use super::names;
use super::tokens::Item;
use crate::command::{Blow, Command};
use crate::creature::ActionSave;
use crate::dice::CreatureId;
use crate::pack::Pack;
use crate::refusal::{Refusal, refuse};
use crate::rules::{Table, Target};
use crate::word::Id;

/// The flags and keys that `hit` and `save` share.
pub fn blow(extras: &Extras) -> Result<Blow, Refusal> {
    Ok(Blow {
        crit: extras.has("crit"),
        halve: extras.has("half"),
        weapon: extras.weapon(),
        reduce: extras.get("reduce", |item| item.amount("The reduction"))?.unwrap_or(0),
        die: extras.get("die", Item::die)?,
        ranged: extras.has("ranged"),
        told: extras.told(),
        by: None,
    })
}

pub fn hit(args: &mut Args, table: &Table) -> Result<Command, Refusal> {
    let (who, damage) = (args.creatures(table)?, args.damage(&table.pack, None)?);
    if damage.is_empty() {
        return Err(args.missing("the damage"));
    }
    let extras = args.finish()?;
    Ok(Command::Hit { who, damage, blow: Blow { by: extras.creature("by", table)?, ..blow(&extras)? } })
}

/// `dex 15 8d6 fire`.
pub fn action_save(args: &mut Args, pack: &Pack) -> Result<ActionSave, Refusal> {
    let ability = args.ability()?;
    args.item_if(|item| item.text.eq_ignore_ascii_case("dc"));
    let dc = args.keyed("dc").map_or_else(|| args.word("the DC"), Ok)?.single()?.target_number("The DC")?;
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
    save.seconds = extras.get("for", Item::duration)?;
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

pub fn save(args: &mut Args, table: &Table) -> Result<Command, Refusal> {
    let (named, save, extras) = (args.creatures(table)?, action_save(args, &table.pack)?, args.finish()?);
    let targets = targets(table, &named, &extras, true)?;
    Ok(Command::Save { targets, save: on_failure(save, &extras, &table.pack)?, blow: blow(&extras)? })
}

pub fn any_landing(extras: &Extras) -> Result<bool, Refusal> {
    Ok(extras.get("landing", |item| item.choose("landing", [("any", true), ("legs", false)]))?.unwrap_or(false))
}

pub fn fall(args: &mut Args, table: &Table) -> Result<Command, Refusal> {
    let (who, feet, extras) = (args.creatures(table)?, args.feet("The height")?, args.finish()?);
    let damage = extras.get("damage", |item| item.amount("The damage"))?;
    Ok(Command::Fall { who, feet, damage, any_landing: any_landing(&extras)? })
}

pub fn injure(args: &mut Args, table: &Table) -> Result<Command, Refusal> {
    let (who, pack) = (args.creature(table)?, &table.pack);
    let mut current = pack.injury_spellings();
    current.retain(|(_, id)| !pack.injuries[id].retired);
    args.glue(current.iter().map(|it| &it.0));
    let item = args.item("the injury")?;
    let injury = names::injury(&item.text, &current).or_else(|_| item.choose("injury", current))?;
    let extras = args.finish()?;
    let damage = extras.get("damage", |item| item.positive("The damage"))?;
    let limb = extras.get("limb", |item| keys::injured_limb(item, &table[who], pack, injury))?;
    Ok(Command::Injure { who, injury, limb, damage })
}
