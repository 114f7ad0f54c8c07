//! From a command to a line that reads as the same command at the same table.

use std::fmt::Display;

use itertools::Itertools;

use super::catalog::Spec;
use super::fighting::test_kinds;
use super::tokens::Item;
use crate::command::{Add, Blow, Command, ConditionChange, Key, Lasts, Order, Use};
use crate::creature::{Action, ActionSave, Hands, Reach, Timing, Weapon};
use crate::dice::{CreatureId, Given, GivenFace};
use crate::feature::Told;
use crate::pack::Effect;
use crate::rules::{Aim, Mover, Place, Table, Target, Test, Wanted};
use crate::word::{Id, fold, plain, quoted};

pub fn print(command: &Command, table: &Table) -> String {
    let spec = Spec::of(command.verb());
    let mut line = Printer { table, spec, words: vec![spec.name().into()] };
    line.command(command);
    line.words.into_iter().filter(|word| !word.is_empty()).join(" ")
}

/// A line for each command. The last has the dice.
pub fn lines(order: &Order, table: &Table) -> Vec<String> {
    let mut lines = order.commands.iter().map(|command| print(command, table)).collect_vec();
    lines.last_mut().into_iter().for_each(|last| last.push_str(&given(&order.dice, table)));
    lines
}

/// ` @ injury=5`, or nothing.
pub fn given(dice: &[Given], table: &Table) -> String {
    let die = |Given { label, who, face, .. }: &Given| {
        let who = who.and_then(|who| table.get(who)).map(|it| format!(":{}", quoted(&it.name))).unwrap_or_default();
        match face {
            GivenFace::Face(face) => format!("{label}{who}={face}"),
            GivenFace::Total(total) => format!("{label}{who}=t{total}"),
            GivenFace::Natural(face) => format!("{label}{who}=n{face}"),
            GivenFace::Ours => format!("{label}{who}=?"),
            GivenFace::Choice { of, answer } => format!("{}{who}={}", quoted(of.as_str()), quoted(answer.as_str())),
            GivenFace::IfAble { of, answer } => format!("{}{who}={answer}?", quoted(of.as_str())),
        }
    };
    if dice.is_empty() { String::new() } else { format!(" @ {}", dice.iter().map(die).join(" ")) }
}

fn in_quotes(name: &str) -> String {
    format!("\"{}\"", plain(name).replace('"', "”"))
}

/// In the largest unit that it is a whole number of.
fn duration(seconds: u64) -> String {
    let fits = |&(length, _): &(u64, _)| seconds > 0 && seconds.is_multiple_of(length);
    let (length, unit) = [(86_400, "d"), (3_600, "h"), (60, "m")].into_iter().find(fits).unwrap_or((1, "s"));
    format!("{}{unit}", seconds / length)
}

struct Printer<'a> {
    table: &'a Table,
    spec: &'static Spec,
    words: Vec<String>,
}

impl Printer<'_> {
    fn word(&mut self, word: impl Display) -> &mut Self {
        self.words.push(word.to_string());
        self
    }

    fn maybe(&mut self, word: Option<impl Display>) -> &mut Self {
        self.words.extend(word.map(|word| word.to_string()));
        self
    }

    fn flag(&mut self, flag: &str, on: bool) -> &mut Self {
        self.maybe(on.then_some(flag))
    }

    /// Nothing, if there is no value.
    fn key(&mut self, key: impl Display, values: impl IntoIterator<Item = impl Display>) -> &mut Self {
        let values = values.into_iter().join(",");
        self.maybe((!values.is_empty()).then(|| format!("{key}={values}")))
    }

    /// In quotes if it could be taken for a keyword, or run on into another of these names.
    fn one_of<'n>(&self, name: &str, all: impl IntoIterator<Item = &'n str>) -> String {
        let (bare, folded) = (quoted(name), fold(name));
        let is_keyword = self.spec.all_flags().iter().chain(self.spec.keys).any(|word| fold(word) == folded);
        let is_count = folded.strip_prefix('x').is_some_and(|rest| rest.bytes().all(|byte| byte.is_ascii_digit()));
        let runs_on = |other: &str| other != name && fold(other).starts_with(&folded);
        if bare.starts_with('"') || !(is_keyword || is_count || all.into_iter().any(runs_on)) {
            bare
        } else {
            in_quotes(name)
        }
    }

    fn name(&self, who: CreatureId) -> String {
        let name = self.table.get(who).map_or("someone who has left", |creature| &creature.name);
        self.one_of(name, self.table.creatures.iter().map(|creature| &*creature.name))
    }

    fn who(&mut self, all: &[CreatureId]) -> &mut Self {
        let names = all.iter().map(|&who| self.name(who)).join(",");
        self.word(names)
    }

    /// `guard1-20` where that reads as these, so that a mob's line stays short.
    fn range(&mut self, all: &[CreatureId]) -> &mut Self {
        match super::names::as_range(self.table, all) {
            Some(range) => self.word(range),
            None => self.who(all),
        }
    }

    fn named(&mut self, key: &str, all: impl IntoIterator<Item = CreatureId>) -> &mut Self {
        let names = all.into_iter().map(|who| self.name(who)).collect_vec();
        self.key(key, names)
    }

    fn totals(&mut self, all: &[(CreatureId, impl Display)]) -> &mut Self {
        all.iter().fold(self, |line, (who, total)| line.key(line.name(*who), [total]))
    }

    fn keys(&mut self, keys: &[Key]) -> &mut Self {
        keys.iter()
            .map(Key::written)
            .fold(self, |line, (name, values)| line.key(name, values.iter().map(|it| quoted(it))))
    }

    fn ids(&mut self, key: &str, ids: &[Id]) -> &mut Self {
        self.key(key, ids.iter().map(|id| quoted(id.as_str())))
    }

    fn hands(&mut self, hands: Option<Hands>) -> &mut Self {
        self.key("hands", hands)
    }

    fn injury(&mut self, who: CreatureId, Wanted { id, limb }: Wanted) -> &mut Self {
        let id = self.one_of(id.as_str(), self.table.pack.injuries.keys().map(|id| id.as_str()));
        self.who(&[who]).word(id).key("limb", limb)
    }

    fn encounter(&mut self, name: &str) -> &mut Self {
        let name = self.one_of(name, self.table.encounters.iter().map(|it| &*it.name));
        self.word(name)
    }

    fn weapon(&mut self, Weapon { spell, magical, silvered, adamantine }: Weapon) -> &mut Self {
        self.flag("spell", spell).flag("magical", magical).flag("silvered", silvered).flag("adamantine", adamantine)
    }

    fn told(&mut self, told: Told) -> &mut Self {
        told.iter().fold(self, |line, circumstance| line.word(circumstance))
    }

    fn blow(&mut self, Blow { crit, halve, weapon, reduce, die, ranged, told, by }: Blow) -> &mut Self {
        self.flag("crit", crit).flag("half", halve).weapon(weapon).flag("ranged", ranged).told(told);
        self.key("reduce", (reduce != 0).then_some(reduce)).key("die", die).named("by", by)
    }

    /// In quotes if the next word could be taken for more of it.
    fn feature(&mut self, id: Id, next: Option<CreatureId>) -> &mut Self {
        let (pack, edition) = (&self.table.pack, self.table.options.edition);
        let longer = next
            .and_then(|who| self.table.get(who))
            .map(|next| fold(id.as_str()) + &fold(next.name.split(' ').next().unwrap_or_default()));
        let mut all = pack.spells(edition).iter().chain(pack.features(edition).iter());
        let runs_on = longer.is_some_and(|longer| all.any(|it| fold(it.0.as_str()).starts_with(&longer)));
        self.word(if runs_on { in_quotes(id.as_str()) } else { quoted(id.as_str()) })
    }

    /// As `who`, where a bare number or `none` would mean something else.
    fn whom(&mut self, all: &[CreatureId]) -> &mut Self {
        let is_odd = |name: &str| {
            name.eq_ignore_ascii_case("none") || name.parse::<i64>().is_ok() || Item::of(name).shortened().text != name
        };
        let names = all
            .iter()
            .map(|&who| self.name(who))
            .map(|name| if is_odd(&name) { in_quotes(&name) } else { name })
            .join(",");
        self.word(names)
    }

    fn used(&mut self, Use { who, id, targets, aim, level, amount, form, count, .. }: &Use) -> &mut Self {
        let named = targets.iter().map(|target| target.who).collect_vec();
        self.who(&[*who]).feature(*id, named.first().copied()).whom(&named).maybe(*amount).key("level", level);
        self.key("form", form.as_deref().map(quoted)).maybe(count.map(|count| format!("x{count}")));
        self.aim(aim).singled_out(targets)
    }

    fn targets(&mut self, targets: &[Target]) -> &mut Self {
        self.who(&targets.iter().map(|target| target.who).collect_vec())
    }

    /// What is special about each target's save.
    fn singled_out(&mut self, targets: &[Target]) -> &mut Self {
        let those = |is: fn(&Target) -> bool| targets.iter().filter(move |it| is(it)).map(|it| it.who).unique();
        self.named("adv", those(|it| it.advantage)).named("dis", those(|it| it.disadvantage));
        self.named("evasion", those(|it| it.evasion)).named("pass", those(|it| it.passes))
    }

    fn save(&mut self, save: &ActionSave) -> &mut Self {
        self.word(save.ability).word(save.dc).word(&save.damage).flag("negates", save.negates);
        self.afflicts(&save.conditions, save.seconds, save.lowers_max)
    }

    fn afflicts(&mut self, conditions: &[Id], seconds: Option<u64>, drains: bool) -> &mut Self {
        self.flag("drains", drains).ids("condition", conditions).key("for", seconds.map(duration))
    }

    fn add(&mut self, Add { name, count, hidden, ally, group, keys, by }: &Add) -> &mut Self {
        self.word(quoted(name)).maybe(count.map(|count| format!("x{count}")));
        self.flag("hidden", *hidden).flag("ally", *ally).flag("group", *group).keys(keys).named("by", *by)
    }

    fn action(&mut self, action: &Action) -> &mut Self {
        self.word(quoted(&action.name));
        match &action.healing {
            Some(amount) => self.word("heal").word(amount),
            None => self.maybe(action.to_hit.map(|bonus| format!("{bonus:+}"))).word(&action.damage),
        };
        match &action.save {
            Some(save) => self.word("save").save(save),
            None => self.afflicts(&action.conditions, action.seconds, action.lowers_max),
        };
        self.maybe(action.times.map(|times| format!("x{times}"))).weapon(action.weapon).hands(action.hands);
        self.flag("ranged", action.reach == Reach::Ranged).flag("thrown", action.reach == Reach::Either);
        self.maybe((action.timing != Timing::Action).then_some(action.timing));
        self.key("targets", action.targets)
            .key("uses", action.uses)
            .key("cost", action.cost)
            .key("recharge", action.recharge)
            .key("ability", action.ability)
            .ids("properties", &action.properties)
            .ids("mastery", action.mastery.as_slice())
            .key("escape", action.escape)
    }

    fn attack(&mut self, who: CreatureId, routine: Option<&str>, times: u8, aim: &Aim) -> &mut Self {
        let choices = self.table.get(who).map(|it| it.sheet.usable()).unwrap_or_default();
        let routine = routine.map(|routine| self.one_of(routine, choices.iter().map(|choice| &*choice.0)));
        self.maybe(routine).maybe((times != 1).then(|| format!("x{times}"))).aim(aim)
    }

    fn aim(&mut self, aim: &Aim) -> &mut Self {
        self.flag("adv", aim.advantage).flag("dis", aim.disadvantage);
        self.maybe(aim.ranged.map(|ranged| if ranged { "ranged" } else { "melee" }));
        self.blow(Blow {
            crit: aim.crit,
            halve: aim.halve,
            weapon: aim.weapon,
            reduce: aim.reduce,
            told: aim.told,
            ..Blow::default()
        });
        self.hands(aim.hands).key("bonus", (aim.bonus != 0).then_some(aim.bonus))
    }

    fn test(&mut self, test: &Test) -> &mut Self {
        self.maybe(test_kinds().into_iter().find(|(_, kind)| *kind == test.kind).map(|(word, _)| word));
        self.flag("hearing", test.hearing).flag("sight", test.sight).told(test.told);
        self.flag("adv", test.advantage).flag("dis", test.disadvantage);
        self.key("bonus", (test.bonus != 0).then_some(test.bonus))
    }

    fn condition(&mut self, change: ConditionChange) -> &mut Self {
        let (sign, id) = match change {
            ConditionChange::Add(id) => ('+', id),
            ConditionChange::End(id) => ('-', id),
        };
        let known = self.table.pack.conditions.contains_key(&id);
        self.word(format!("{sign}{}", if known { quoted(id.as_str()) } else { in_quotes(id.as_str()) }))
    }

    fn lasts(&mut self, lasts: Lasts) -> &mut Self {
        let (moment, whose) = match lasts {
            Lasts::UntilEnded => return self,
            Lasts::Seconds(seconds) => return self.key("for", [duration(seconds)]),
            Lasts::Turns(turns) => return self.key("turns", [turns]),
            Lasts::UntilTurnStart(whose) => ("start", whose),
            Lasts::UntilTurnEnd(whose) => ("end", whose),
            Lasts::ThisTurn(whose) => ("this-turn", whose),
        };
        let whose = whose.map(|whose| format!(":{}", self.name(whose))).unwrap_or_default();
        self.key("until", [format!("{moment}{whose}")])
    }

    fn modifier(&mut self, effect: &Effect) -> &mut Self {
        let value = match effect {
            Effect::Ac(change) => return self.key("ac", [format!("{change:+}")]),
            Effect::MaxHp(change) => return self.key("max-hp", [format!("{change:+}")]),
            Effect::Speed { feet, .. } => return self.key("speed", [format!("{feet:+}")]),
            Effect::HalfSpeed => return self.key("speed", ["half"]),
            Effect::NoSpeed => return self.key("speed", [0]),
            Effect::Damage { amount, .. } => return self.key("damage", [in_quotes(&amount.to_string())]),
            Effect::SaveEnds { ability, dc, .. } => return self.key("save-ends", [format!("\"{ability} {dc}\"")]),
            Effect::Resist(kinds) => return self.ids("resist", kinds),
            Effect::Vulnerable(kinds) => return self.ids("vulnerable", kinds),
            Effect::Immune(kind) => return self.ids("immune", &[*kind]),
            Effect::Advantage(_) => "adv".into(),
            Effect::Disadvantage(_) => "dis".into(),
            Effect::Modifier { amount, .. } => amount.signed(),
            _ => return self,
        };
        effect.rolls().iter().fold(self, |line, roll| line.key(roll, [&value]))
    }

    fn command(&mut self, command: &Command) -> &mut Self {
        use Command::*;
        match command {
            Add(add) => self.add(add),
            Set { who, keys } if let [Key::Note(note)] = &keys[..] => {
                self.who(who).word(note.as_deref().map_or("none".into(), in_quotes))
            }
            Set { who, keys } => self.who(who).keys(keys),
            Action { who, action, was } => self.who(who).action(action).key("was", was.as_deref().map(quoted)),
            RenameAction { who, was, name } => self.who(who).word(quoted(name)).key("was", [quoted(was)]),
            DeleteAction { who, name } => self.who(who).word(quoted(name)).word("none"),
            Hide { who } | Reveal { who } | Remove { who } | Kill { who } => self.who(who),
            Recharge { who } | Escape { who } | DeathSave { who } | Down { who } | Stabilize { who } => {
                self.who(&[*who])
            }
            Clear { all } => self.flag("all", *all),
            Fight(opening) => self
                .totals(&opening.totals)
                .flag("grouped", opening.grouped)
                .named("surprised", opening.surprised.clone()),
            Next | End => self,
            NextUntil { who } => self.who(who),
            Mob(mob) => {
                let (first, routine) = (mob.who.first().copied().unwrap_or(CreatureId(0)), mob.routine.as_deref());
                self.range(&mob.who).targets(&mob.targets).attack(first, routine, mob.times, &mob.aim);
                self.flag("split", mob.split).flag("turns", mob.turns).singled_out(&mob.targets)
            }
            Initiative { who, place: Place::Total(total) } => self.who(who).word(total),
            Initiative { who, place: Place::Before(other) } => self.who(who).named("before", [*other]),
            Initiative { who, place: Place::After(other) } => self.who(who).named("after", [*other]),
            Attack { who, targets, routine, times, aim } => {
                self.who(&[*who]).targets(targets).attack(*who, Some(routine), *times, aim).singled_out(targets)
            }
            Use(used) => self.used(used),
            Shape { who, form, by } => {
                self.who(&[*who]).word(form.as_deref().map_or("none".into(), quoted)).named("by", *by)
            }
            Within { who, zone, inside, enters } => self
                .who(&[*who])
                .feature(*zone, inside.first().copied())
                .whom(inside)
                .flag("none", inside.is_empty())
                .flag("enters", *enters),
            Move { who, feet, mover } => self
                .who(&[*who])
                .word(feet)
                .flag("pushed", *mover == Mover::Carried)
                .flag("anyway", *mover == Mover::Anyway),
            Roll { who, test, hands, dc } => self.who(who).test(test).hands(*hands).key("dc", dc),
            Hit { who, damage, blow } => self.who(who).word(damage).blow(*blow),
            Save { targets, save, blow } => self.targets(targets).save(save).blow(*blow).singled_out(targets),
            Fall { who, feet, damage, any_landing } => {
                self.who(who).word(feet).key("damage", damage).flag("landing=any", *any_landing)
            }
            Injure { who, injury, limb, damage } => {
                self.injury(*who, Wanted { id: *injury, limb: *limb }).key("damage", damage)
            }
            Condition { who, changes, lasts, level, effects, by } => {
                let line = changes.iter().copied().fold(self.who(who), Self::condition);
                effects
                    .iter()
                    .fold(line.lasts(*lasts).key("level", (*level > 0).then_some(level)), Self::modifier)
                    .named("by", *by)
            }
            Heal { who, amount, mundane } => self.who(who).word(amount).flag("mundane", *mundane),
            Temp { who, amount } => self.who(who).word(amount),
            Revive { who, hp } => self.who(&[*who]).key("hp", [hp]),
            Cure { who, injury } => self.injury(*who, *injury),
            Fix { who, injury, by, healer, hands } => {
                self.injury(*who, *injury).named("by", *by).flag("healer", *healer).hands(*hands)
            }
            Repair { who, by, mending, hands } => {
                self.who(&[*who]).named("by", *by).flag("mending", *mending).hands(*hands)
            }
            Surgery { who, injury, by, medicine, hands } => {
                self.injury(*who, *injury).named("by", [*by]).flag("medicine", *medicine).hands(*hands)
            }
            CancelSurgery { who, injury } => self.injury(*who, *injury).word("cancel"),
            Rest { rest, who, hit_dice } => self.word(rest).who(who).totals(hit_dice),
            Spend { who, count } => self.who(&[*who]).word(count),
            Wait { seconds } => self.word(duration(*seconds)),
            Downtime { days, real } => self.word(format!("{days}d")).flag("real", *real),
            Xp { who, amount } => self.who(who).maybe(*amount),
            RollDice { notation, times } => self.word(notation).maybe((*times != 1).then(|| format!("x{times}"))),
            Hold { who, hands, item } => {
                self.who(&[*who]).word(hands).word(item.as_deref().map_or("none".into(), quoted))
            }
            Armor { who, change, kind, ac, magic } => {
                self.who(&[*who]).word(change).maybe(*kind).flag("magic", *magic).key("ac", ac)
            }
            Prepare { encounter, words } => self.word(quoted(encounter)).word(words),
            Deploy { encounter, hidden } => self.encounter(encounter).flag("hidden", *hidden),
            Forget { encounter, line } => self.encounter(encounter).key("line", line),
            Option { name, value } => self.word(name).word(value),
            Dice { characters, monsters } => {
                let side = if monsters.is_none() {
                    "characters"
                } else if characters.is_none() {
                    "monsters"
                } else {
                    "all"
                };
                self.word(side).maybe(characters.or(*monsters).map(|real| if real { "real" } else { "ours" }))
            }
            Clock { time, day } => {
                self.maybe(time.map(|it| format!("{}:{:02}", it / 3_600, it / 60 % 60))).key("day", day)
            }
        }
    }
}
