//! `fight`, `initiative`, `attack`, `roll` and `move`.

use strum::VariantArray;

use super::args::{Args, Extras};
use super::catalog::LATER_FLAGS;
use super::harm::targets;
use super::names;
use super::tokens::Item;
use crate::command::{Command, Opening};
use crate::creature::{Ability, Creature, Skill};
use crate::dice::CreatureId;
use crate::refusal::{Refusal, refuse};
use crate::rules::{Aim, Mover, Place, Table, Test, TestKind, Tool};
use crate::word::{fold, quoted, variants};

pub fn fight(args: &mut Args, table: &Table) -> Result<Command, Refusal> {
    let mut totals = Vec::<(CreatureId, i32)>::new();
    for (name, total) in args.named_values() {
        let total = total.single()?.bonus("Initiative")?;
        for who in names::several(table, &name, false)? {
            if totals.iter().any(|&(given, _)| given == who) {
                return Err(name.refusal(format!("{} has two totals. Leave one out.", table[who].name)));
            }
            totals.push((who, total));
        }
    }
    let extras = args.finish()?;
    let surprised = extras.creatures("surprised", table)?;
    Ok(Command::Fight(Opening { totals, surprised, grouped: extras.has("grouped") }))
}

pub fn initiative(args: &mut Args, table: &Table) -> Result<Command, Refusal> {
    let who = args.creatures(table)?;
    let total = args.item_if(|_| true).map(|item| item.bonus("Initiative")).transpose()?;
    let extras = args.finish()?;
    let place = match (total, extras.creature("before", table)?, extras.creature("after", table)?) {
        (Some(total), None, None) => Place::Total(total),
        (None, Some(other), None) => Place::Before(other),
        (None, None, Some(other)) => Place::After(other),
        _ => return Err(args.missing("one of a total, before= or after=")),
    };
    Ok(Command::Initiative { who, place })
}

pub fn attack(args: &mut Args, table: &Table) -> Result<Command, Refusal> {
    let (who, aimed_at) = (args.creature(table)?, args.creatures(table)?);
    let times = args.anywhere(Item::times).map_or(Ok(1), |times| times.count("The number of attacks"))?;
    let ((routine, _), extras) = (routine(args, &table[who])?, args.finish()?);
    Ok(Command::Attack { who, routine, times, aim: aim(&extras)?, targets: targets(table, &aimed_at, &extras, false)? })
}

pub fn aim(extras: &Extras) -> Result<Aim, Refusal> {
    Ok(Aim {
        advantage: extras.has("adv"),
        disadvantage: extras.has("dis"),
        ranged: [("ranged", true), ("melee", false)].into_iter().find(|(flag, _)| extras.has(flag)).map(|it| it.1),
        hands: extras.hands()?,
        bonus: extras.get("bonus", |item| item.bonus("The bonus"))?.unwrap_or(0),
        crit: extras.has("crit"),
        weapon: extras.weapon(),
        reduce: extras.get("reduce", |item| item.amount("The reduction"))?.unwrap_or(0),
        halve: extras.has("half"),
        told: extras.told(),
    })
}

/// The name that was chosen and its actions, each by its place with how often it is used.
pub fn routine(args: &mut Args, user: &Creature) -> Result<(String, Vec<(usize, u8)>), Refusal> {
    let (name, choices) = (&user.name, user.sheet.routines());
    if let Some(item) =
        args.peek().filter(|it| args.spec.verb == crate::command::Verb::Attack && user.sheet.action(&it.text).is_none())
    {
        let is_named =
            |id: &crate::word::Id| fold(id.as_str()) == fold(&item.text) && user.sheet.action_with_id(*id).is_none();
        let granted = user.conditions.iter().filter(|it| it.lasting().is_some_and(|it| it.passive.on_use().is_some()));
        let granted = granted.map(|it| it.id).find(is_named).map(|id| ("use", id));
        if let Some((verb, id)) = granted.or_else(|| user.sheet.spell_ids().find(is_named).map(|id| ("cast", id))) {
            return Err(item.refusal(format!("That is no weapon. Type: {verb} {} {id} TARGET", quoted(name))));
        }
    }
    let Some(first) = choices.iter().find(|(_, routine)| routine.len() == 1 && routine[0].1 == 1).cloned() else {
        refuse!("{name} has no action to roll. Give one like this: action {} sword +5 1d8+3 slashing", quoted(name));
    };
    args.glue(choices.iter().map(|(name, _)| name));
    let (flags, choices) = (args.spec.all_flags(), user.sheet.usable());
    let is_action = |word: &str| LATER_FLAGS.contains(&word) && choices.iter().any(|it| fold(&it.0).starts_with(word));
    let is_flag = |word: &str| flags.contains(&word) && !is_action(word);
    let Some(item) = args.item_if(|item| item.quoted || !is_flag(&item.text.to_lowercase())) else {
        return Ok(first);
    };
    item.choose("action", choices.iter().map(|choice| (&choice.0, choice))).cloned()
}

/// Everything that `roll` can roll.
pub fn test_kinds() -> Vec<(String, TestKind)> {
    let plain = [
        ("attack", TestKind::Attack),
        ("initiative", TestKind::Initiative),
        ("surgeon", TestKind::Tool(Tool::Surgeon)),
        ("smith", TestKind::Tool(Tool::Smith)),
    ];
    let skills = variants::<Skill>().map(|(word, skill)| (word, TestKind::Skill(skill)));
    let of_ability = |&ability: &Ability| {
        let check = TestKind::Check(ability);
        [
            (ability.to_string(), check),
            (ability.name().to_lowercase(), check),
            (format!("{ability}-save"), TestKind::Save(ability)),
        ]
    };
    let named = plain.into_iter().chain(skills).map(|(word, kind)| (word.to_owned(), kind));
    named.chain(Ability::VARIANTS.iter().flat_map(of_ability)).collect()
}

pub fn roll(args: &mut Args, table: &Table) -> Result<Command, Refusal> {
    let (who, kinds) = (args.creatures(table)?, test_kinds());
    args.glue(kinds.iter().map(|(word, _)| word));
    let kind = args.item("what to roll, such as attack or athletics")?.choose("roll", kinds)?;
    let (signed, extras) = (args.item_if(Item::is_signed), args.finish()?);
    let [hearing, sight, advantage, disadvantage] = ["hearing", "sight", "adv", "dis"].map(|flag| extras.has(flag));
    let bonus = extras.get("bonus", |item| item.bonus("The bonus"))?.unwrap_or(0)
        + signed.map_or(Ok(0), |item| item.bonus("The bonus"))?;
    let test = Test { bonus, hearing, sight, advantage, disadvantage, told: extras.told(), ..Test::new(kind) };
    Ok(Command::Roll { who, test, hands: extras.hands()?, dc: extras.get("dc", |item| item.bonus("The DC"))? })
}

pub fn travel(args: &mut Args, table: &Table) -> Result<Command, Refusal> {
    let (who, feet, extras) = (args.creature(table)?, args.feet("The distance")?, args.finish()?);
    let mover = match () {
        () if extras.has("pushed") || extras.has("teleported") => Mover::Carried,
        () if extras.has("anyway") => Mover::Anyway,
        () => Mover::Itself,
    };
    Ok(Command::Move { who, feet, mover })
}
