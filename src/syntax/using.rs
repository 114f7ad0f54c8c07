//! `use`, `cast`, `shape` and `within`.

use itertools::Itertools;

use super::args::Args;
use super::tokens::Item;
use super::{features, fighting, harm, names, roster};
use crate::bestiary::Bestiary;
use crate::command::{Command, Use, Verb};
use crate::dice::CreatureId;
use crate::narrate::SpellQuery;
use crate::refusal::{Refusal, refuse};
use crate::rules::{HeldFeature, Table};
use crate::word::{Id, choose, fold, listed, plain, quoted};

/// All that `use` can name for this creature: what it has, and then the items that anyone can use.
pub fn usable(table: &Table, who: CreatureId) -> Vec<Id> {
    let (stats, all) = (table.stats(who), table.pack.features(table.options.edition));
    let held = stats.held(|_| true).filter(|it| it.lasting.is_none() || it.passive().on_use().is_some());
    let held = held.filter(|it| !stats.is_part_of_action(it));
    let items = all.iter().filter(|it| it.1.item).map(|it| it.0);
    held.flat_map(|it| [it.id(), it.of]).chain(items).unique().collect()
}

fn feature(args: &mut Args, table: &Table, who: CreatureId) -> Result<Id, Refusal> {
    let all = usable(table, who);
    args.glue(all.iter().map(|id| id.as_str()));
    let (item, name) = (args.item("a feature")?.as_id(), &table[who].name);
    item.id("feature", all.iter()).map_err(|unknown| {
        let is_exact = |id: &Id| fold(id.as_str()) == fold(&item.text);
        match (
            features::spell(&item, &table.pack).ok().filter(is_exact),
            features::feature(&item, &table.pack).ok().filter(is_exact),
        ) {
            (_, Some(id)) => item.refusal(format!(
                "{name} does not have {id}. Give a class with class=, or: set {} features={id}",
                quoted(name)
            )),
            (Some(id), _) => item.refusal(format!("That is a spell. Type: cast {} {id}", quoted(name))),
            _ if table[who].sheet.action_with_id(Id::new(&item.text)).is_some() => {
                item.refusal("That is an action. Use attack.")
            }
            _ => unknown,
        }
    })
}

/// A short form means one on its sheet before any other.
fn spell(args: &mut Args, table: &Table, who: CreatureId) -> Result<Id, Refusal> {
    let all = table.pack.spells(table.options.edition);
    args.glue(all.iter().flat_map(|(id, def)| [id.as_str(), def.name.as_str()]));
    let item = args.item("a spell")?.as_id();
    let own = choose(&item.text, table[who].sheet.spell_ids().map(|id| (id.as_str(), id))).ok();
    let is_whole = all.get(Id::new(&item.text)).is_some();
    own.filter(|&id| !is_whole && all.get(id).is_some()).map_or_else(|| features::spell(&item, &table.pack), Ok)
}

pub fn use_or_cast(args: &mut Args, table: &Table, bestiary: &Bestiary) -> Result<Command, Refusal> {
    let (who, is_spell) = (args.creature(table)?, args.spec.verb == Verb::Cast);
    let id = if is_spell { spell(args, table, who)? } else { feature(args, table, who)? };
    let held = table.stats(who).holding_by_id(id, is_spell);
    args.amount_follows = held.as_ref().is_some_and(HeldFeature::takes_amount);
    let count = args.anywhere(Item::times).map(|it| it.headcount("The number")).transpose()?;
    let flags = args.spec.all_flags();
    let is_number = |item: &Item| !item.quoted && item.text.parse::<i64>().is_ok();
    let is_flag = |item: &Item| !item.quoted && flags.contains(&&item.shortened().text.to_lowercase()[..]);
    let named = match args.peek().is_some_and(|it| !is_number(it) && !is_flag(it)) {
        true if held.as_ref().is_some_and(HeldFeature::has_rays) => {
            let word = args.names(table)?;
            word.items.iter().map(|it| names::several(table, it, false)).flatten_ok().try_collect()?
        }
        true => args.creatures(table)?,
        false => Vec::new(),
    };
    let amount = args.item_if(is_number);
    if let Some(item) = amount.as_ref().filter(|_| !args.amount_follows) {
        return Err(item.refusal(format!("{id} takes no amount. For a higher slot, write level={}.", item.text)));
    }
    let (amount, extras) = (amount.map(|item| item.amount("The amount")).transpose()?, args.finish()?);
    let form = extras.get("form", |item| roster::monster(item, table, bestiary))?;
    let has_own = held.as_ref().is_some_and(|it| it.feature.has_blocks());
    if count.is_some() && form.is_none() && !has_own {
        refuse!("The number is of creatures that are summoned. Name them with form=, or leave it out.");
    }
    // A bare `adv` is for its attacks if it makes any, and else for its targets' saves.
    let attacks = held.as_ref().is_some_and(|it| it.feature.makes_attacks());
    let (mut aim, mut targets) = (fighting::aim(&extras)?, harm::targets(table, &named, &extras, !attacks)?);
    (aim.advantage, aim.disadvantage) = (aim.advantage && attacks, aim.disadvantage && attacks);
    targets.iter_mut().for_each(|it| {
        (it.evasion, it.passes) = (it.evasion || extras.has("evasion"), it.passes || extras.has("pass"))
    });
    let level = extras.get("level", |item| item.small("The level", 0, 9))?;
    Ok(Command::Use(Use { targets, aim, level, amount, form, count, ..Use::new(who, id, is_spell) }))
}

pub fn spell_search(args: &mut Args, table: &Table) -> Result<SpellQuery, Refusal> {
    let (text, extras) = (args.phrase(|_| false).map(|item| plain(&item.text)).unwrap_or_default(), args.finish()?);
    let all = table.pack.spells(table.options.edition);
    let spells = || all.iter().filter_map(|it| it.1.spell.as_ref());
    let levels = |item: &Item| {
        let (least, most) = item.text.split_once('-').unwrap_or((&item.text, &item.text));
        let level = |text: &str| Item { text: text.replace("cantrip", "0"), ..item.clone() }.small("The level", 0, 9);
        Ok(level(least)?..=level(most)?)
    };
    let classes = spells().flat_map(|it| &it.classes).unique().collect_vec();
    let schools = spells().flat_map(|it| &it.school).unique().collect_vec();
    Ok(SpellQuery {
        text,
        class: extras.get("class", |item| item.id("class with spells", classes.iter().copied()))?,
        school: extras.get("school", |item| item.id("school", schools.iter().copied()))?,
        levels: extras.get("level", levels)?,
    })
}

pub fn shape(args: &mut Args, table: &Table, bestiary: &Bestiary) -> Result<Command, Refusal> {
    let who = args.creature(table)?;
    let typed = args.phrase(|_| false).ok_or_else(|| args.missing("a monster, or none"))?;
    let form = typed.optional(|item| roster::monster(item, table, bestiary))?;
    Ok(Command::Shape { who, form, by: args.finish()?.creature("by", table)? })
}

pub fn zones(table: &Table, who: CreatureId) -> Vec<Id> {
    table.stats(who).held(|passive| passive.zone.is_some()).map(|it| it.id()).unique().collect()
}

pub fn within(args: &mut Args, table: &Table) -> Result<Command, Refusal> {
    let who = args.creature(table)?;
    let all = zones(table, who);
    args.glue(all.iter().map(|id| id.as_str()));
    let item = args.item("an aura or a zone")?.as_id();
    let zone = item.id("aura or zone", all.iter()).map_err(|_| match listed(&all, "or") {
        known if known.is_empty() => {
            item.refusal(format!("{} has no aura or zone now. Cast or give it first.", table[who].name))
        }
        known => item.refusal(format!("{}'s aura or zone is {known}.", table[who].name)),
    })?;
    let inside = match args.item_if(|item| item.is_none() && !item.quoted) {
        Some(_) => Vec::new(),
        None => names::list(table, &args.names(table)?, false)?,
    };
    Ok(Command::Within { who, zone, inside, enters: args.finish()?.has("enters") })
}
