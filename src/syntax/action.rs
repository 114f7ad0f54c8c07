//! `action`: an attack, a save action or healing, as it is typed.

use super::args::{Args, Extras};
use super::harm::{action_save, conditions, on_failure};
use super::tokens::Item;
use crate::command::Command;
use crate::creature::{Action, Reach, Timing};
use crate::dice::CreatureId;
use crate::pack::Pack;
use crate::refusal::Refusal;
use crate::rules::Table;
use crate::word::{Id, capital};

fn is(word: &'static str) -> impl Fn(&Item) -> bool {
    move |item| !item.quoted && item.text.eq_ignore_ascii_case(word)
}

pub fn action(args: &mut Args, table: &Table) -> Result<Command, Refusal> {
    let (who, first) = (args.creatures(table)?, args.item("the action's name")?);
    let times = args.anywhere(Item::times).map(|times| times.count("The number of attacks")).transpose()?;
    let begins_figures = |item: &Item| {
        !item.text.starts_with(char::is_alphabetic) || ["save", "heal", "none"].map(is).iter().any(|is| is(item))
    };
    let name = args.phrase(begins_figures).map_or(first.clone(), |more| first.joined(&more));
    if args.item_if(is("none")).is_some() {
        return Ok(Command::DeleteAction { name: known(&name, &who, table)?, who });
    }
    if args.len() == 1
        && times.is_none()
        && let Some(was) = args.keyed("was")
    {
        return Ok(Command::RenameAction {
            was: known(was.single()?, &who, table)?,
            name: capital(&name.name()?),
            who,
        });
    }
    let action = Box::new(Action { name: capital(&name.name()?), times, ..read(args, &table.pack)? });
    Ok(Command::Action { was: args.finish()?.get("was", |item| known(item, &who, table))?, who, action })
}

/// The whole name of an action that the first of them has.
fn known(name: &Item, owners: &[CreatureId], table: &Table) -> Result<String, Refusal> {
    let actions = owners.iter().take(1).flat_map(|&who| &table[who].sheet.actions);
    name.choose("action", actions.map(|action| (&action.name, action.name.clone())))
}

fn read(args: &mut Args, pack: &Pack) -> Result<Action, Refusal> {
    let mut action = Action::default();
    if args.item_if(is("heal")).is_some() {
        action.healing = Some(args.amount("the amount healed")?);
    } else if !args.peek().is_some_and(is("save")) {
        action.to_hit = Some(args.item("a bonus to hit, or save, or heal")?.bonus("The bonus to hit")?);
        action.damage = args.damage(pack, Some("save"))?;
    }
    let save = args.item_if(is("save")).map(|_| action_save(args, pack)).transpose()?;
    let extras = args.finish()?;
    match save {
        Some(save) => action.save = Some(on_failure(save, &extras, pack)?),
        None => {
            action.conditions = conditions(&extras, pack)?;
            (action.seconds, action.lowers_max) = (extras.get("for", Item::duration)?, extras.has("drains"));
        }
    }
    if action.to_hit.is_some() && action.damage.is_empty() && action.save.is_none() && action.conditions.is_empty() {
        return Err(args.missing("the damage"));
    }
    with_extras(action, &extras)
}

fn with_extras(action: Action, extras: &Extras) -> Result<Action, Refusal> {
    let count = |key: &str| extras.get(key, |item| item.count(key));
    let reaches = [("ranged", Reach::Ranged), ("thrown", Reach::Either)];
    let timings = [
        ("bonus", Timing::Bonus),
        ("reaction", Timing::Reaction),
        ("legendary", Timing::Legendary),
        ("lair", Timing::Lair),
    ];
    Ok(Action {
        reach: reaches.into_iter().find(|(flag, _)| extras.has(flag)).map(|it| it.1).unwrap_or_default(),
        timing: timings.into_iter().find(|(flag, _)| extras.has(flag)).map(|it| it.1).unwrap_or_default(),
        weapon: extras.weapon(),
        hands: extras.hands()?,
        targets: count("targets")?,
        uses: count("uses")?,
        cost: count("cost")?,
        ability: extras.get("ability", |item| item.word("ability"))?,
        properties: extras.word("properties").map_or(Ok(Vec::new()), |word| word.list(|it| it.name().map(Id::from)))?,
        mastery: extras.get("mastery", |item| item.name().map(Id::from))?,
        escape: extras.get("escape", |item| item.target_number("The DC to escape"))?,
        recharge: extras.get("recharge", |item| item.recharge("recharge"))?,
        ..action
    })
}
