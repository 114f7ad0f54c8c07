//! From an intent to the command that it stands for, if the character may do that.

use itertools::Itertools;

use super::intent::{Deed, Intent};
use super::means;
use crate::command::{Blow, Command, ConditionChange, Lasts, Order, Use};
use crate::creature::{Creature, Weapon};
use crate::dice::{Amount, CreatureId, Damage, Edge, Given, GivenFace, Label};
use crate::feature::Gate;
use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::rules::{Aim, HeldFeature, Mover, Stance, Stats, Table, Target, Treatment, Wanted};
use crate::web::pages::usable::{at_level, plain_use};
use crate::web::sight::{Seen, Sight};
use crate::word::{Id, counted, fold, plain};

pub struct Resolved {
    pub order: Order,
    /// It is out of turn, or reaches more creatures than is usual, so even a trusted player asks first.
    pub is_unusual: bool,
}

struct Resolver<'a> {
    table: &'a Table,
    stats: Stats<'a>,
    sight: &'a Sight,
    who: CreatureId,
    dice: Vec<Given>,
    is_unusual: bool,
}

/// Whether it can be paid for is checked as it is sent, and again for as long as it waits.
pub fn resolve(intent: Intent, table: &Table, character: &Creature, sight: &Sight) -> Result<Resolved, Refusal> {
    let is_unusual = sight.round.is_some() && sight.turn.as_deref() != Some(&character.name);
    let mut resolver =
        Resolver { table, stats: table.stats_of(character), sight, who: character.id, dice: Vec::new(), is_unusual };
    let commands = vec![resolver.command(intent)?];
    Ok(Resolved { order: Order { commands, dice: resolver.dice }, is_unusual: resolver.is_unusual })
}

fn within(what: &str, number: i64, most: i32) -> Result<i32, Refusal> {
    let fits = i32::try_from(number).ok().filter(|number| (1..=most).contains(number));
    fits.ok_or_else(|| Refusal::new(format!("{what} must be from 1 to {most}.")))
}

impl Resolver<'_> {
    fn command(&mut self, intent: Intent) -> Result<Command, Refusal> {
        let (who, stats, name) = (self.who, self.stats, &self.stats.creature.name);
        Ok(match intent {
            Intent::Attack(deed) => self.attack(&deed)?,
            Intent::Cast(deed) => self.use_of(&deed, true)?,
            Intent::Use(deed) => self.use_of(&deed, false)?,
            Intent::Shape { form: None } if means::may_leave_shape(stats) => {
                Command::Shape { who, form: None, by: None }
            }
            Intent::Shape { form: None } => refuse!("{name} has taken no shape that can be left at will."),
            Intent::Shape { form: Some(form) } => {
                let Some(held) = means::features(stats).into_iter().find(means::changes_own_shape) else {
                    refuse!("{name} has no feature that takes a shape.");
                };
                Command::Shape { who, form: Some(self.form(&held, &form, &[], 1)?), by: None }
            }
            Intent::Heal { targets, amount } => {
                let amount = Amount::flat(within("Healing", amount.into(), limits::AMOUNT)?);
                Command::Heal { who: self.some_of(&targets)?, amount, mundane: false }
            }
            Intent::Damage { targets, amount, kind, crit, magical, ranged } => {
                let kind = kind
                    .map(|kind| among(self.table.pack.damage_types.keys().copied(), &kind, "damage type"))
                    .transpose()?;
                let damage = Damage::of(Amount::flat(within("Damage", amount.into(), limits::AMOUNT)?), kind);
                let blow = Blow {
                    crit,
                    ranged,
                    weapon: Weapon { magical, ..Weapon::default() },
                    by: Some(who),
                    ..Blow::default()
                };
                Command::Hit { who: self.some_of(&targets)?, damage, blow }
            }
            Intent::Move { feet } => {
                Command::Move { who, feet: within("The distance", feet.into(), limits::FEET)?, mover: Mover::Itself }
            }
            Intent::Fix { patient, injury, limb } => self.fix(&patient, &injury, limb.as_deref())?,
            Intent::Spend { count } => {
                within("The number of Hit Dice", count.into(), limits::SCORE)?;
                Command::Spend { who, count }
            }
            Intent::End { condition } => {
                let Some(condition) = means::endable(stats).into_iter().find(|it| it.id.as_str() == condition) else {
                    refuse!("{name} has no such thing that can be ended at will.");
                };
                let changes = vec![ConditionChange::End(condition.id)];
                Command::Condition {
                    who: vec![who],
                    changes,
                    lasts: Lasts::default(),
                    level: 0,
                    effects: Vec::new(),
                    by: None,
                }
            }
            Intent::Escape {} => Command::Escape { who },
            Intent::EndTurn {} if self.sight.round.is_none() || self.is_unusual => refuse!("It is not your turn."),
            Intent::EndTurn {} => Command::Next,
        })
    }

    /// One who is hidden, out of sight or not there at all is refused in the same words.
    fn seen(&self, name: &str) -> Result<&Seen, Refusal> {
        let found = self.sight.creatures.iter().find(|it| fold(&it.name) == fold(name));
        found.ok_or_else(|| Refusal::new("You see nobody of that name. Choose one from your page."))
    }

    /// The living, or else the dead.
    fn targets(&self, names: &[String], alive: bool) -> Result<Vec<CreatureId>, Refusal> {
        let target = |name: &String| match self.seen(name)? {
            seen if seen.alive == alive => Ok(seen.id),
            seen => refuse!("{} is {}.", seen.name, if alive { "dead" } else { "not dead" }),
        };
        names.iter().map(target).collect()
    }

    /// At least one, and each once.
    fn some_of(&self, names: &[String]) -> Result<Vec<CreatureId>, Refusal> {
        if names.is_empty() {
            refuse!("Choose a target.");
        }
        Ok(self.targets(names, true)?.into_iter().unique().collect())
    }

    fn aim(&mut self, deed: &Deed, stances: &[Stance]) -> Result<Aim, Refusal> {
        for ticked in deed.choices.iter().unique_by(|it| &it.feature) {
            let offered =
                means::choices(self.stats, stances).into_iter().find(|it| it.0.id().as_str() == ticked.feature);
            let chosen = offered.and_then(|(held, answers)| {
                Some((held.id(), *answers.iter().find(|it| it.as_str() == ticked.answer)?))
            });
            let Some((of, answer)) = chosen else {
                refuse!("One of the ticks cannot be used or paid for now. Take it off.")
            };
            self.choose(of, answer);
        }
        let asked = means::circumstances(self.stats, stances, false);
        let edge = if stances.contains(&Stance::Attacks) { deed.edge } else { Edge::Plain };
        Ok(Aim {
            advantage: edge == Edge::Advantage,
            disadvantage: edge == Edge::Disadvantage,
            ranged: deed.ranged,
            told: deed.told.iter().copied().filter(|&it| asked.has(it)).collect(),
            ..Aim::default()
        })
    }

    fn choose(&mut self, of: Id, answer: Id) {
        self.dice.push(Given {
            label: Label::Choice,
            who: Some(self.who),
            face: GivenFace::IfAble { of, answer },
            span: None,
        });
    }

    fn attack(&mut self, deed: &Deed) -> Result<Command, Refusal> {
        let (stats, name) = (self.stats, &self.stats.creature.name);
        let Some((routine, actions)) = means::routines(stats).into_iter().find(|it| fold(&it.0) == fold(&deed.name))
        else {
            refuse!("{name} has no action called {}.", plain(&deed.name));
        };
        let targets = self.some_of(&deed.targets)?;
        let strikes = || stats.sheet().strikes(&actions).map(|(_, action)| action);
        if !means::has_uses_for(stats, &actions) {
            refuse!("{name} has no use of {routine} left.");
        } else if targets.len() > 1 && strikes().any(|action| action.to_hit.is_some()) {
            refuse!("{routine} takes one target.");
        }
        self.is_unusual |= strikes().any(|action| targets.len() > action.targets.unwrap_or(1).into());
        let (aim, targets) = (self.aim(deed, &[Stance::Attacks])?, targets.into_iter().map(Target::new).collect());
        Ok(Command::Attack { who: self.who, targets, routine, times: 1, aim })
    }

    fn use_of(&mut self, deed: &Deed, is_spell: bool) -> Result<Command, Refusal> {
        let (stats, name) = (self.stats, &self.stats.creature.name);
        let Some(mut usual) = means::held(stats, &deed.name, is_spell) else {
            refuse!("{name} {} {}.", if is_spell { "knows no spell" } else { "has no feature" }, plain(&deed.name));
        };
        let least = stats.slot_for(&usual);
        if deed.level.is_some_and(|level| least.is_none_or(|least| !(least..=9).contains(&level))) {
            refuse!("{} cannot be used at that level.", usual.name());
        }
        let held = at_level(stats, &usual, deed.level);
        usual.set_level(stats.sheet(), None);
        let (outline, level) =
            (held.outline(), least.map(|_| held.numbers.slot).filter(|&it| it != usual.numbers.slot));
        let mut targets = self.targets(&deed.targets, !outline.revives)?;
        if !held.has_rays() {
            targets = targets.into_iter().unique().collect();
        }
        let is_aimed = held.has_rays() || matches!(outline.roll, Some((Gate::MeleeAttack | Gate::RangedAttack, _)));
        let most = outline.targets.max(outline.times) as usize;
        if is_aimed && targets.len() > most {
            refuse!("{} takes at most {}.", held.name(), counted(most as i64, "target"));
        }
        self.is_unusual |= targets.len() > most;
        if let Some(option) = &deed.option {
            self.choose(held.id(), among(outline.options.iter().copied(), option, "option")?);
        }
        let count = deed
            .count
            .map(|it| within("The number", it.try_into().unwrap_or(0), limits::SCORE).map(|_| it))
            .transpose()?;
        let own_block = held.summoned_sheet().filter(|_| deed.form.is_none());
        if own_block.as_ref().is_some_and(|block| !held.could_summon(block, count.unwrap_or(1))) {
            refuse!("{} cannot bring so many at this level.", held.name());
        }
        Ok(Command::Use(Use {
            level,
            aim: self.aim(deed, means::stances(&held))?,
            amount: deed
                .amount
                .filter(|_| held.takes_amount())
                .map(|it| within("The amount", it.into(), limits::AMOUNT))
                .transpose()?,
            form: deed.form.as_ref().map(|form| self.form(&held, form, &targets, count.unwrap_or(1))).transpose()?,
            count: count.filter(|_| deed.form.is_some() || own_block.is_some()),
            targets: targets.into_iter().map(Target::new).collect(),
            ..plain_use(&held)
        }))
    }

    /// The whole name of a monster that `held` can make of these targets, or of its user.
    fn form(&self, held: &HeldFeature, name: &str, targets: &[CreatureId], count: usize) -> Result<String, Refusal> {
        let bearers = if targets.is_empty() { &[self.who] } else { targets };
        let known = || bearers.iter().map(|&who| &**self.table[who].own_sheet()).filter(|sheet| sheet.is_character());
        let found = means::forms(self.stats, held).into_iter().find(|form| fold(&form.name) == fold(name));
        let fits = found.filter(|form| {
            held.could_summon(form, count) && known().all(|it| means::allows_form(held, form, Some(it)))
        });
        fits.map(|form| form.name.clone())
            .ok_or_else(|| Refusal::new(format!("That is beyond what {} can do. Choose less.", held.name())))
    }

    fn fix(&self, patient: &str, injury: &str, limb: Option<&str>) -> Result<Command, Refusal> {
        let patient = &self.table[self.seen(patient)?.id];
        let is_meant = |it: &&crate::creature::Injury| {
            it.id.as_str() == injury && limb.is_none_or(|limb| it.limb.is_some_and(|it| it.to_string() == limb))
        };
        let Some(injury) = patient.injuries.iter().find(is_meant) else {
            refuse!("{} has no such injury.", patient.name)
        };
        let healer = self.table.quick_fix_at_hand() == Treatment::QuickFix { as_action: true };
        let injury = Wanted { id: injury.id, limb: limb.and(injury.limb) };
        Ok(Command::Fix { who: patient.id, injury, by: Some(self.who), healer, hands: None })
    }
}

fn among(mut ids: impl Iterator<Item = Id>, text: &str, what: &str) -> Result<Id, Refusal> {
    ids.find(|id| id.as_str() == text)
        .ok_or_else(|| Refusal::new(format!("There is no {what} \"{}\" here.", plain(text))))
}
