//! `condition`.

use itertools::Itertools;

use super::args::{Args, Extras};
use super::catalog::modifier_keys;
use super::names;
use super::tokens::Item;
use super::values::SIGNS;
use crate::command::{Command, ConditionChange, Lasts};
use crate::creature::Ability;
use crate::dice::{Amount, CreatureId};
use crate::limits;
use crate::pack::{Effect, Moment, Pack, Travel};
use crate::refusal::{Refusal, refuse};
use crate::rules::Table;
use crate::word::{Id, Miss, choose, fold, plain, quoted};

pub fn condition(args: &mut Args, table: &Table) -> Result<Command, Refusal> {
    let (who, typed, extras) = (args.creatures(table)?, typed(args, &table.pack)?, args.finish()?);
    let modifiers = extras.keys.iter().filter(|(key, _)| modifier_keys().contains(key));
    let mut effects: Vec<_> = modifiers.map(|(key, word)| modifier(key, word.single()?)).try_collect()?;
    effects.extend(harm_and_defences(&extras, &table.pack)?);
    let mut own = who.iter().flat_map(|&who| &table[who].conditions).map(|it| it.id).unique().collect_vec();
    let mut changes = Vec::new();
    for change in &typed {
        let id = named(table, who[0], &own, change, !effects.is_empty())?;
        own.push(id);
        changes.push(if change.ends { ConditionChange::End(id) } else { ConditionChange::Add(id) });
    }
    let level = extras.get("level", |item| item.count("The level"))?.unwrap_or(0);
    Ok(Command::Condition {
        who,
        changes,
        lasts: lasts(table, &extras)?,
        level,
        effects,
        by: extras.creature("by", table)?,
    })
}

fn harm_and_defences(extras: &Extras, pack: &Pack) -> Result<Vec<Effect>, Refusal> {
    let kinds =
        |key| extras.word(key).map(|word| word.list(|it| it.id("damage type", pack.damage_types.keys()))).transpose();
    let kinds = |key| kinds(key).map(|kinds| kinds.filter(|it| !it.is_empty()));
    let damage =
        |item: &Item| item.damage(pack).map(|amount| Effect::Damage { amount, when: Moment::TurnStart, injures: true });
    let all = [extras.get("damage", damage)?, extras.get("save-ends", save_ends)?];
    let all =
        all.into_iter().chain([kinds("resist")?.map(Effect::Resist), kinds("vulnerable")?.map(Effect::Vulnerable)]);
    Ok(all.flatten().chain(kinds("immune")?.into_iter().flatten().map(Effect::Immune)).collect())
}

/// `dex 12`, `DC 12 Dex` or `dex:12`.
pub fn save_ends(item: &Item) -> Result<Effect, Refusal> {
    let part = |is: fn(&char) -> bool| {
        let text = item.text.to_lowercase().replace("dc", "").replace("save", "");
        Item { text: text.chars().filter(is).collect(), ..item.clone() }
    };
    let (ability, dc) = (part(|it| it.is_alphabetic()), part(char::is_ascii_digit));
    if ability.text.is_empty() || dc.text.is_empty() {
        return Err(item.refusal("Give an ability and a DC, as in save-ends=\"dex 12\"."));
    }
    let names = <Ability as strum::VariantArray>::VARIANTS.iter().map(|&it| (it.name().to_lowercase(), it));
    Ok(Effect::SaveEnds {
        ability: ability.choose("ability", names)?,
        dc: dc.target_number("The DC")?,
        when: Moment::TurnEnd,
    })
}

struct Typed {
    item: Item,
    ends: bool,
    /// It has no sign and is one word of several, like the `off` in `prone off`, so it cannot be a new condition.
    stray: bool,
}

fn typed(args: &mut Args, pack: &Pack) -> Result<Vec<Typed>, Refusal> {
    let known = pack.conditions.keys().map(|id| id.as_str());
    let spellings: Vec<_> = known.flat_map(|id| [id.to_owned(), format!("+{id}"), format!("−{id}")]).collect();
    let mut changes = Vec::new();
    while args.peek().is_some() {
        let mut sign = args.item_if(|item| item.text.trim_matches(SIGNS).is_empty() && !item.quoted).map(|it| it.text);
        args.glue(&spellings);
        let items = args.word("a condition")?.items;
        let alone = changes.is_empty() && args.peek().is_none();
        for item in items {
            // In `-prone,poisoned` the sign holds for both.
            sign = item.is_signed().then(|| item.text.clone()).or(sign);
            let ends = sign.as_ref().is_some_and(|sign| !sign.starts_with('+'));
            let item = Item { text: item.text.trim_start_matches(SIGNS).into(), ..item };
            changes.push(Typed { stray: sign.is_none() && !alone && !item.quoted, item, ends });
        }
    }
    if changes.is_empty() {
        return Err(args.missing("a condition, with + to add it or - to end it"));
    }
    Ok(changes)
}

/// A known condition, or free text. A near miss is free text only in quotes or with a modifier.
fn named(table: &Table, who: CreatureId, own: &[Id], change: &Typed, has_modifier: bool) -> Result<Id, Refusal> {
    let (item, may_be_new) = (&change.item, !change.ends);
    let known = table.pack.conditions.keys().chain(own).copied().unique();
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
    item.name().map(Id::from)
}

/// `key` is a kind of roll, `ac`, `speed` or `max-hp`.
pub fn modifier(key: &str, item: &Item) -> Result<Effect, Refusal> {
    Ok(match (key, &fold(&item.text)[..]) {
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
    })
}

fn lasts(table: &Table, extras: &Extras) -> Result<Lasts, Refusal> {
    let turn = |item: &Item| {
        let (moment, name) = item.halves();
        moment.moment(name.map(|name| names::creature(table, &name)).transpose()?)
    };
    let time = |item: &Item| item.duration().map(Lasts::Seconds);
    let turns = |item: &Item| item.turns("The number of turns").map(Lasts::Turns);
    let given = [extras.get("until", turn)?, extras.get("for", time)?, extras.get("turns", turns)?];
    match given.into_iter().flatten().at_most_one() {
        Ok(lasts) => Ok(lasts.unwrap_or_default()),
        Err(_) => refuse!("Give only one of until=, for= and turns=."),
    }
}
