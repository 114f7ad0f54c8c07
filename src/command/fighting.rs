//! Initiative, turns, attacks, rolls and movement.

use strum::VariantArray;

use super::args::{Args, Extras};
use super::harm::targets;
use super::tokens::Item;
use super::{Order, RollReply, names};
use crate::creature::{Ability, Creature, Skill};
use crate::dice::{CreatureId, Played};
use crate::refusal::{Refusal, refuse};
use crate::rules::{Aim, Mover, Place, Play, Table, Test, TestKind, Tool};
use crate::word::{Id, quoted, variants};

/// What the words of `fight` say.
#[derive(Clone, Debug, Default)]
pub struct Opening {
    totals: Vec<(CreatureId, i32)>,
    surprised: Vec<CreatureId>,
    grouped: bool,
}

impl Opening {
    pub(super) fn read(args: &mut Args, table: &Table) -> Result<Self, Refusal> {
        let mut totals = Vec::<(CreatureId, i32)>::new();
        for (name, total) in args.named_values() {
            let total = total.single()?.bonus("Initiative")?;
            for who in names::several(table, &name)? {
                if totals.iter().any(|&(given, _)| given == who) {
                    return Err(name.refusal(format!("{} has two totals. Leave one out.", table[who].name)));
                }
                totals.push((who, total));
            }
        }
        let extras = args.finish()?;
        Ok(Self { totals, surprised: extras.creatures("surprised", table)?, grouped: extras.has("grouped") })
    }

    pub(super) fn of_the_living(mut self, table: &Table) -> Self {
        self.totals.retain(|&(who, _)| table.is_alive(who));
        self.surprised.retain(|&who| table.is_alive(who));
        self
    }

    pub fn begin(&self, play: &mut Play) -> Played {
        if self.grouped {
            for creature in play.table.creatures.iter_mut().filter(|it| !it.in_party() && it.group.is_none()) {
                creature.group = Some(Id::new(&format!("{} group", creature.sheet.name)));
            }
        }
        play.start_fight(&self.totals, &self.surprised)
    }
}

pub fn fight(order: &mut Order) -> Played {
    Opening::read(&mut order.args, order.play.table)?.begin(&mut order.play)
}

pub fn next(order: &mut Order) -> Played {
    order.args.finish()?;
    let ended = order.play.table.current();
    order.play.next_turn()?;
    order.play.remind(ended);
    Ok(())
}

pub fn end(order: &mut Order) -> Played {
    order.args.finish()?;
    order.play.end_fight()
}

pub fn initiative(order: &mut Order) -> Played {
    let table = &*order.play.table;
    let movers = order.args.creatures(table)?;
    let total = order.args.item_if(|_| true).map(|item| item.bonus("Initiative")).transpose()?;
    let extras = order.args.finish()?;
    let place = match (total, extras.creature("before", table)?, extras.creature("after", table)?) {
        (Some(total), None, None) => Place::Total(total),
        (None, Some(other), None) => Place::Before(other),
        (None, None, Some(other)) => Place::After(other),
        _ => return Err(order.args.missing("one of a total, before= or after=").into()),
    };
    movers.into_iter().try_for_each(|who| order.play.reorder(who, place))
}

pub fn attack(order: &mut Order) -> Played {
    let table = &*order.play.table;
    let (who, aimed_at) = (order.args.creature(table)?, order.args.creatures(table)?);
    let (sheet, times) = (table[who].sheet.clone(), order.args.anywhere(Item::times));
    let times = times.map_or(Ok(1), |times| times.small("The number of attacks", 1, 100))?;
    let (_, routine) = routine(&mut order.args, &table[who])?;
    let extras = order.args.finish()?;
    let aim = aim(&extras)?;
    let targets = targets(order.play.table, &aimed_at, &extras, false)?;
    let strikes =
        routine.iter().flat_map(|&(place, count)| std::iter::repeat_n(place, usize::from(count) * usize::from(times)));
    for (done, place) in strikes.enumerate() {
        if done > 0 && targets.iter().all(|target| !order.play.table.is_alive(target.who)) {
            break;
        } else if order.play.events.len() > crate::limits::STEPS {
            refuse!("That is too many attacks for one command. Make fewer at a time.");
        }
        order.play.act(who, place, &sheet.actions[place], &targets, &aim)?;
    }
    Ok(())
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
    })
}

/// The name that was chosen and its actions, each by its place with how often it is used.
pub fn routine(args: &mut Args, user: &Creature) -> Result<(String, Vec<(usize, u8)>), Refusal> {
    let (name, sheet) = (&user.name, &user.sheet);
    let mut choices = sheet.routines();
    let Some(first) = choices.iter().find(|(_, routine)| routine.len() == 1 && routine[0].1 == 1).cloned() else {
        refuse!("{name} has no action to roll. Give one like this: action {} sword +5 1d8+3 slashing", quoted(name));
    };
    args.glue(choices.iter().map(|(name, _)| name));
    let flags = args.spec.flags;
    let Some(item) = args.item_if(|item| item.quoted || !flags.contains(&&item.text.to_lowercase()[..])) else {
        return Ok(first);
    };
    let unplayable =
        sheet.actions.iter().filter(|action| !action.is_playable() && crate::word::fold(&action.name) != "multiattack");
    choices.extend(
        unplayable
            .map(|action| (action.name.clone(), sheet.action(&action.name).map(|it| (it, 1)).into_iter().collect())),
    );
    item.choose("action", choices.iter().map(|choice| (&choice.0, choice))).cloned()
}

pub fn recharge(order: &mut Order) -> Played {
    let (who, _) = (order.args.creature(order.play.table)?, order.args.finish()?);
    order.play.recharge(who)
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

pub fn roll(order: &mut Order) -> Played {
    let (rollers, kinds) = (order.args.creatures(order.play.table)?, test_kinds());
    order.args.glue(kinds.iter().map(|(word, _)| word));
    let kind = order.args.item("what to roll, such as attack or athletics")?.choose("roll", kinds)?;
    let (signed, extras) = (order.args.item_if(Item::is_signed), order.args.finish()?);
    let [hearing, sight, advantage, disadvantage] = ["hearing", "sight", "adv", "dis"].map(|flag| extras.has(flag));
    let bonus = extras.get("bonus", |item| item.bonus("The bonus"))?.unwrap_or(0)
        + signed.map_or(Ok(0), |item| item.bonus("The bonus"))?;
    let test = Test { bonus, hearing, sight, advantage, disadvantage, ..Test::new(kind) };
    for who in rollers {
        let roll =
            order.play.called_roll(who, test, extras.hands()?, extras.get("dc", |item| item.bonus("The DC"))?)?;
        order.roll = Some(RollReply { natural: roll.natural, total: roll.total });
    }
    Ok(())
}

pub fn travel(order: &mut Order) -> Played {
    let who = order.args.creature(order.play.table)?;
    let (feet, extras) = (order.args.feet("The distance")?, order.args.finish()?);
    let mover = match () {
        () if extras.has("pushed") || extras.has("teleported") => Mover::Carried,
        () if extras.has("anyway") => Mover::Anyway,
        () => Mover::Itself,
    };
    order.play.travel(who, feet, mover)
}
