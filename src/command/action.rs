//! `action`: giving a creature an attack, a save action or healing.

use super::Order;
use super::args::Extras;
use super::harm::{action_save, conditions, on_failure};
use super::tokens::Item;
use crate::creature::{Action, Reach, Timing, clean_name};
use crate::dice::{CreatureId, Played};
use crate::limits;
use crate::narrate::{Line, LineKind, describe_action};
use crate::refusal::{Refusal, refuse};
use crate::word::{capital, fold};

fn is(word: &'static str) -> impl Fn(&Item) -> bool {
    move |item| !item.quoted && item.text.eq_ignore_ascii_case(word)
}

pub fn action(order: &mut Order) -> Played {
    let (owners, first) = (order.args.creatures(order.play.table)?, order.args.item("the action's name")?);
    let times =
        order.args.anywhere(Item::times).map(|times| times.small("The number of attacks", 1, 100)).transpose()?;
    let begins_figures = |item: &Item| {
        !item.text.starts_with(char::is_alphabetic) || ["save", "heal", "none"].map(is).iter().any(|is| is(item))
    };
    let name = order.args.phrase(begins_figures).map_or(first.clone(), |more| first.joined(&more));
    if order.args.item_if(is("none")).is_some() {
        order.args.finish()?;
        return owners.into_iter().try_for_each(|who| forget(order, who, &name));
    }
    let action = Action { name: capital(&clean_name(&name.text)?), times, ..read(order)? };
    owners.into_iter().try_for_each(|who| give(order, who, action.clone()))
}

fn read(order: &mut Order) -> Result<Action, Refusal> {
    let (args, pack, mut action) = (&mut order.args, order.play.pack, Action::default());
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
    let count = |key: &str, most| extras.get(key, |item| item.small(key, 1, most));
    let least_face =
        |item: &Item| Item { text: item.text.trim_end_matches("-6").into(), ..item.clone() }.small("recharge", 1, 6);
    let reaches = [("ranged", Reach::Ranged), ("thrown", Reach::Either)];
    let timings = [("bonus", Timing::Bonus), ("reaction", Timing::Reaction), ("legendary", Timing::Legendary)];
    Ok(Action {
        reach: reaches.into_iter().find(|(flag, _)| extras.has(flag)).map(|it| it.1).unwrap_or_default(),
        timing: timings.into_iter().find(|(flag, _)| extras.has(flag)).map(|it| it.1).unwrap_or_default(),
        weapon: extras.weapon(),
        hands: extras.hands()?,
        targets: count("targets", 100)?,
        uses: count("uses", 100)?,
        cost: count("cost", 100)?,
        recharge: extras.get("recharge", least_face)?,
        ..action
    })
}

/// One of the same name is replaced.
fn give(order: &mut Order, who: CreatureId, action: Action) -> Played {
    let text = format!("{} has {}: {}.", order.play.table[who].name, action.name, describe_action(&action, None));
    let actions = &mut order.play.table[who].sheet_mut().actions;
    match actions.iter().position(|old| fold(&old.name) == fold(&action.name)) {
        Some(place) => actions[place] = Action { name: actions[place].name.clone(), ..action },
        None if actions.len() < limits::ENTRIES => actions.push(action),
        None => refuse!("A creature can have at most {} actions.", limits::ENTRIES),
    }
    order.say(Line::about(&order.play.table[who], LineKind::Action, text));
    Ok(())
}

fn forget(order: &mut Order, who: CreatureId, name: &Item) -> Played {
    let creature = &mut order.play.table[who];
    let place = name.choose("action", creature.sheet.actions.iter().map(|action| &action.name).zip(0..))?;
    if place < creature.uses_spent.len() {
        creature.uses_spent.remove(place);
    }
    let sheet = creature.sheet_mut();
    let gone = sheet.actions.remove(place).name;
    sheet.multiattack.retain(|choice| choice.iter().all(|strike| !strike.action.eq_ignore_ascii_case(&gone)));
    let line = Line::about(creature, LineKind::Action, format!("{} no longer has {gone}.", creature.name));
    order.say(line);
    Ok(())
}
