//! `condition`, and what a creature holds and wears.

use std::sync::LazyLock;

use super::args::Extras;
use super::tokens::Item;
use super::values::SIGNS;
use super::{Order, names};
use crate::creature::{Armor, Condition, Hands, Timer, Until, clean_name};
use crate::dice::{Amount, CreatureId, Played};
use crate::limits;
use crate::narrate::{Line, LineKind};
use crate::pack::{Effect, Moment, RollKind, Travel};
use crate::refusal::{Refusal, refuse};
use crate::rules::Table;
use crate::word::{Id, Miss, choose, fold, plain, quoted};

/// The keys with which a condition carries a modifier.
pub fn modifier_keys() -> &'static [&'static str] {
    static ROLLS: LazyLock<Vec<String>> = LazyLock::new(|| RollKind::all().map(|kind| kind.to_string()).collect());
    static KEYS: LazyLock<Vec<&str>> =
        LazyLock::new(|| ROLLS.iter().map(String::as_str).chain(["ac", "speed", "max-hp"]).collect());
    &KEYS
}

pub fn condition(order: &mut Order) -> Played {
    let (targets, changes) = (order.args.creatures(order.play.table)?, changes(order)?);
    let extras = order.args.finish()?;
    let effects = modifiers(&extras)?;
    for (who, change) in itertools::iproduct!(targets, &changes) {
        let id = named(order.play.table, who, change, !effects.is_empty())?;
        if change.ends {
            end(order, who, id)?;
            continue;
        }
        let level = extras.get("level", |item| item.small("The level", 1, 100))?.unwrap_or(0);
        let until = until(order.play.table, who, &extras)?;
        order.play.add_condition(who, Condition { id, until, level, effects: effects.clone() })?;
    }
    Ok(())
}

struct ConditionChange {
    item: Item,
    ends: bool,
    /// It has no sign and is one word of several, like the `off` in `prone off`, so it cannot be a new condition.
    stray: bool,
}

fn changes(order: &mut Order) -> Result<Vec<ConditionChange>, Refusal> {
    let known = order.play.pack.conditions.keys().map(|id| id.as_str());
    let spellings: Vec<_> = known.flat_map(|id| [id.to_owned(), format!("+{id}"), format!("−{id}")]).collect();
    let mut changes = Vec::new();
    while order.args.peek().is_some() {
        let mut sign =
            order.args.item_if(|item| item.text.trim_matches(SIGNS).is_empty() && !item.quoted).map(|it| it.text);
        order.args.glue(&spellings);
        let items = order.args.word("a condition")?.items;
        let alone = changes.is_empty() && order.args.peek().is_none();
        for item in items {
            // In `-prone,poisoned` the sign holds for both.
            sign = item.is_signed().then(|| item.text.clone()).or(sign);
            let ends = sign.as_ref().is_some_and(|sign| !sign.starts_with('+'));
            let item = Item { text: item.text.trim_start_matches(SIGNS).into(), ..item };
            changes.push(ConditionChange { stray: sign.is_none() && !alone && !item.quoted, item, ends });
        }
    }
    if changes.is_empty() {
        return Err(order.args.missing("a condition, with + to add it or - to end it"));
    }
    Ok(changes)
}

fn end(order: &mut Order, who: CreatureId, id: Id) -> Played {
    let told = order.play.events.len();
    order.play.end_condition(who, id)?;
    if order.play.events.len() == told {
        let (creature, name) = (&order.play.table[who], order.play.pack.condition_name(id));
        order.say(Line::about(creature, LineKind::Note, format!("{} did not have {name}.", creature.name)));
    }
    order.play.settle(who)
}

/// A known condition, or free text. A near miss is free text only in quotes or with a modifier.
fn named(table: &Table, who: CreatureId, change: &ConditionChange, has_modifier: bool) -> Result<Id, Refusal> {
    let (item, may_be_new) = (&change.item, !change.ends);
    let own =
        table[who].conditions.iter().map(|condition| condition.id).filter(|id| !table.pack.conditions.contains_key(id));
    let known = table.pack.conditions.keys().copied().chain(itertools::Itertools::unique(own));
    let meant = may_be_new && (item.quoted || has_modifier);
    match choose(&item.text, known.map(|id| (id.as_str(), id))) {
        Ok(id) if !(meant && item.quoted) || fold(id.as_str()) == fold(&item.text) => return Ok(id),
        Err(miss) if !may_be_new => return Err(item.refusal(miss.explain(&item.text, "condition"))),
        Err(Miss::Unknown(_)) if change.stray => {
            return Err(item.refusal(format!(
                "\"{}\" is no condition. Write +name to add one and -name to end it, level= or for= for how much and \
                 how long, and quotes around a name of several words.",
                plain(&item.text)
            )));
        }
        Err(_) if !meant && table.pack.injuries.contains_key(&Id::new(&item.text)) => {
            let (name, injury) = (quoted(&table[who].name), Id::new(&item.text));
            return Err(item.refusal(format!("That is an injury. To give it, type: injure {name} {injury}")));
        }
        Err(miss) if !meant && miss != Miss::Unknown(Vec::new()) => {
            return Err(item.refusal(miss.explain(&item.text, "condition") + " For one of your own, put it in quotes."));
        }
        _ => {}
    }
    clean_name(&item.text).map(|name| Id::new(&name)).map_err(|why| why.at(item.span.clone()))
}

fn modifiers(extras: &Extras) -> Result<Vec<Effect>, Refusal> {
    let mut effects = Vec::new();
    for (key, word) in extras.keys.iter().filter(|(key, _)| modifier_keys().contains(key)) {
        let item = word.single()?;
        effects.push(match (*key, &fold(&item.text)[..]) {
            ("ac", _) => Effect::Ac(item.bonus("AC")?),
            ("max-hp", _) => Effect::MaxHp(item.bonus("The change")?),
            ("speed", "half") => Effect::HalfSpeed,
            ("speed", "0") => Effect::NoSpeed,
            ("speed", _) => Effect::Speed { feet: item.bonus("The change of speed")?, minimum: 0, of: Travel::All },
            (_, "adv" | "advantage") => Effect::Advantage(vec![key.parse()?]),
            (_, "dis" | "disadvantage") => Effect::Disadvantage(vec![key.parse()?]),
            _ => {
                let amount: Amount = item.parse()?;
                if amount.least() < -limits::BONUS || amount.most() > limits::BONUS {
                    return Err(item.refusal(format!("A modifier can be at most {} either way.", limits::BONUS)));
                }
                Effect::Modifier { rolls: vec![key.parse()?], amount, with_limb: false }
            }
        });
    }
    Ok(effects)
}

fn until(table: &Table, who: CreatureId, extras: &Extras) -> Result<Until, Refusal> {
    let turn = |item: &Item| {
        let (moment, name) = item.halves();
        let moment = moment.choose(
            "moment",
            [("start", Some(Moment::TurnStart)), ("end", Some(Moment::TurnEnd)), ("this-turn", None)],
        )?;
        let whose = name.map_or(Ok(who), |name| names::creature(table, &name))?;
        Ok(match (moment, table.current()) {
            (Some(Moment::TurnStart), _) => Until::TurnStart(whose),
            (None, Some(current)) => Until::TurnEnd(current, Timer { turns: 1, running: true }),
            _ => Until::TurnEnd(whose, Timer::new(1)),
        })
    };
    let time = |item: &Item| Ok(Until::Clock(table.scene.clock + item.duration()?));
    let turns =
        |item: &Item| Ok(Until::TurnEnd(who, Timer::new(item.number("The number of turns", 1..=10_000)? as u32)));
    match [extras.get("until", turn)?, extras.get("for", time)?, extras.get("turns", turns)?]
        .map(|it| it.into_iter())
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()[..]
    {
        [] => Ok(Until::Ended),
        [until] => Ok(until),
        _ => refuse!("Give only one of until=, for= and turns=."),
    }
}

pub fn hold(order: &mut Order) -> Played {
    let who = order.args.creature(order.play.table)?;
    let hands = order
        .args
        .item("a hand")?
        .choose("hand", [("left", Hands::Left), ("right", Hands::Right), ("both", Hands::Both)])?;
    let (item, _) =
        (order.args.phrase(|_| false).ok_or_else(|| order.args.missing("an item, or none"))?, order.args.finish()?);
    let item = if item.is_none() { None } else { Some(clean_name(&item.text)?) };
    order.play.hold(who, hands, item.as_deref())?;
    let creature = &order.play.table[who];
    let hands = if hands == Hands::Both { "both hands".into() } else { format!("the {hands} hand") };
    let text =
        format!("{} holds {} in {hands}.", creature.name, item.map_or("nothing".into(), |item| format!("the {item}")));
    order.say(Line::about(creature, LineKind::Gear, text).seen(creature));
    Ok(())
}

pub fn armor(order: &mut Order) -> Played {
    let who = order.args.creature(order.play.table)?;
    let verb =
        order.args.item("off, on or new")?.choose("change of armor", ["off", "on", "new"].map(|verb| (verb, verb)))?;
    let kind = order.args.item_if(|item| verb == "new" && item.word::<Armor>("").is_ok() && fold(&item.text) != "m");
    let (kind, extras) = (kind.map(|item| item.word("kind of armor")).transpose()?, order.args.finish()?);
    let ac = extras.get("ac", |item| item.number("AC", 0..=limits::BONUS))?;
    let done = match verb {
        "off" => order.play.take_off_armor(who, ac).map(|()| "takes off the armor"),
        "on" => order.play.put_on_armor(who).map(|()| "puts the armor back on"),
        _ => order.play.replace_armor(who, kind, ac, extras.has("magic")).map(|()| "has new armor"),
    }?;
    if ac.is_some() {
        order.play.table[who].sheet_mut().ac = ac;
    }
    let (creature, stats) = (&order.play.table[who], order.play.table.stats(who));
    let text = format!("{} {done}: AC {}, threshold {}.", creature.name, stats.ac(), stats.threshold());
    order.say(Line::about(creature, LineKind::Gear, text).shared_about(creature, None));
    Ok(())
}
