//! `correct`, `insert` and `retract`: what the past is to become, and the entry that says so.

use itertools::Itertools;

use super::entry::{Entry, LoggedOrder, Record, Rewrite, Standing};
use super::parts;
use super::replay::{self, Replay, Replayed};
use super::state::Tracker;
use super::storage::{Storage, Update};
use super::waiting::{Attempt, Step};
use crate::command::{Command, Correction, Edit, Order, Request, Role};
use crate::creature::Creature;
use crate::dice::{Answer, DiceMode, DiceSupply, Given, Random};
use crate::execute::Reply;
use crate::limits;
use crate::narrate::{Line, LineKind, Prompt, Tone, differences};
use crate::refusal::{Refusal, refuse};
use crate::rules::Table;
use crate::syntax;
use crate::word::plain;

/// The order that a correction is aimed at.
struct Address {
    /// The entry that holds it.
    entry: i64,
    number: i64,
    /// If another correction is taken out, the order as it was before that.
    restored: Option<LoggedOrder>,
}

/// What something would tell up to its first real die, and that die.
#[cfg(feature = "app")]
pub type Foreseen = (Vec<Line>, Option<Prompt>);

/// A correction that is worked out and not yet saved.
struct Plan {
    aim: Address,
    line: String,
    /// What it tells first.
    heading: Line,
    result: Result<Replayed, (Prompt, Vec<Answer>)>,
}

impl<S: Storage> Tracker<S> {
    pub(super) fn correct(
        &mut self,
        correction: &Correction,
        attempt: Attempt,
        answered: Option<i64>,
    ) -> Result<Step, Refusal> {
        let mut random = self.random.clone();
        let Plan { aim, line, heading, result } =
            self.plan(correction, attempt.mode, attempt.kept.clone(), &mut random)?;
        self.random = random;
        let replayed = match result {
            Ok(replayed) => replayed,
            Err((prompt, kept)) => return self.ask(Attempt { lines: vec![line], kept, ..attempt }, prompt, answered),
        };
        let events = [heading].into_iter().chain(self.consequences(&replayed)).collect();
        let Replayed { table, renumbering, rewritten, replaced, retold, .. } = replayed;
        let changes = parts::changes(Some(self.table()), &table)?;
        let rewrite = Rewrite { entry: aim.entry, number: aim.number, changes, renumbering, records: replaced };
        let (id, corrects) = (self.state.head + 1, Some(correction.entry));
        let entry = Entry { id, line, events, corrects, orders: Some(Vec::new()), ..Entry::default() };
        let record = Record { entry, changes: Some(Vec::new()), rewrite: Some(parts::json(&rewrite)?) };
        let update =
            Update { changes: rewrite.changes, rewritten, renumbering: Some(rewrite.renumbering), ..Update::default() };
        let mut events = self.append(table, record, update, answered)?;
        // They are logged under the entry that they belong to.
        events.splice(1..1, retold);
        Ok(Step::Done(Box::new(Reply::of_lines(events))))
    }

    /// What a correction would tell, and the real die that it would first ask for. Nothing is changed.
    #[cfg(feature = "app")]
    pub fn foresee(&self, correction: &Correction, mode: DiceMode) -> Result<Foreseen, Refusal> {
        let Plan { heading, result, .. } = self.plan(correction, mode, Vec::new(), &mut self.random.clone())?;
        Ok(match result {
            Ok(replayed) => ([vec![heading], replayed.retold.clone(), self.consequences(&replayed)].concat(), None),
            Err((prompt, _)) => ([&[heading], &prompt.so_far[..]].concat(), Some(prompt)),
        })
    }

    fn consequences(&self, replayed: &Replayed) -> Vec<Line> {
        let differences = differences(self.table(), &replayed.table, |who| replayed.renumbering.get(who));
        replayed.notes.iter().cloned().chain(differences).collect()
    }

    /// The order that this number stands for, as it is now.
    pub fn logged_order(&self, number: i64) -> Result<LoggedOrder, Refusal> {
        let aim = self.aim(&Correction { entry: number, edit: Edit::Replace(Vec::new()) })?;
        let record = self.record(aim.entry)?.ok_or_else(|| parts::damaged("a corrected entry is missing"))?;
        let orders = replay::orders_of(&record.entry, aim.entry)?;
        orders
            .iter()
            .find(|logged| logged.number == aim.number)
            .cloned()
            .ok_or_else(|| parts::damaged("a corrected command is missing"))
    }

    /// `amend` after a correction adds its words to the command that was corrected.
    pub(super) fn amended_correction(&self, entry: i64, words: &str) -> Result<Correction, Refusal> {
        match self.logged_order(entry)? {
            LoggedOrder { lines, standing: Standing::Played, .. } if lines.len() == 1 => {
                Ok(Correction { entry, edit: Edit::Replace(vec![syntax::amended(&lines[0], words)]) })
            }
            _ => refuse!("There is no last command to change."),
        }
    }

    fn aim(&self, &Correction { entry, ref edit }: &Correction) -> Result<Address, Refusal> {
        let head = self.state.head;
        let Some(record) = self.record(entry)?.filter(|_| entry <= head) else {
            refuse!("There is no entry {entry}: the log has {head}. To read it, type: log");
        };
        let aim = match (record.read_rewrite()?, edit) {
            (Some(rewrite), _) if rewrite.number == entry => {
                Address { entry: rewrite.entry, number: entry, restored: None }
            }
            (None, _) | (_, Edit::Insert(_)) => Address { entry, number: entry, restored: None },
            (Some(rewrite), _) => {
                let mut orders = rewrite.records.into_iter().flat_map(|record| record.entry.orders).flatten();
                let restored =
                    orders.find(|logged| logged.number == rewrite.number).filter(|_| matches!(edit, Edit::Retract(_)));
                Address { entry: rewrite.entry, number: rewrite.number, restored }
            }
        };
        if head - aim.entry >= limits::CORRECTION_REACH {
            refuse!(
                "A correction reaches at most {} entries back. Put it right with set instead.",
                limits::CORRECTION_REACH
            );
        }
        Ok(aim)
    }

    fn plan(
        &self,
        correction: &Correction,
        mode: DiceMode,
        kept: Vec<Answer>,
        random: &mut Random,
    ) -> Result<Plan, Refusal> {
        let (mut aim, id) = (self.aim(correction)?, self.state.head + 1);
        let replay = Replay::new(self.table(), self.storage.records(aim.entry..=self.state.head)?, &self.bestiary)?;
        let mut orders = replay.first_orders();
        let place = orders.iter().position(|logged| logged.number == aim.number).unwrap_or(orders.len());
        let (then, old) = (replay.table_after(&orders[..place])?, orders.get(place).cloned().unwrap_or_default());
        let replaced = |lines, order: Order, was: &LoggedOrder| {
            let dice = handed_over(was, &order.commands);
            let corrected = Some((id, old.line()));
            (
                LoggedOrder {
                    lines,
                    commands: order.commands,
                    dice,
                    standing: Standing::Played,
                    corrected,
                    ..old.clone()
                },
                order.dice,
            )
        };
        let (logged, given) = match (&correction.edit, aim.restored.take()) {
            (Edit::Insert(lines), _) => {
                let (lines, Order { commands, dice }) = self.read_then(lines, &then)?;
                (LoggedOrder { number: id, lines, commands, ..LoggedOrder::default() }, dice)
            }
            (Edit::Replace(lines), _) => {
                self.read_then(lines, &then).map(|(lines, order)| replaced(lines, order, &old))?
            }
            (Edit::Quick(edit), _) => {
                let order = old.quickly_edited(*edit, &then)?;
                replaced(syntax::checked_lines(&order, &then, &self.bestiary)?, order, &old)
            }
            (Edit::Retract(dice), Some(was)) if was.standing != Standing::Retracted => {
                let (lines, order) = self.read_then(&was.lines, &then).map_err(Refusal::unpointed)?;
                replaced(lines, Order { dice: dice.clone(), ..order }, &was)
            }
            (Edit::Retract(_), _) if old.standing == Standing::Retracted => {
                refuse!("Entry {} is taken out already.", old.number)
            }
            (Edit::Retract(dice), _) => (
                LoggedOrder { standing: Standing::Retracted, corrected: Some((id, old.line())), ..old.clone() },
                dice.clone(),
            ),
        };
        let (line, heading) = told(correction, &old, &logged, &given, self.table());
        let inserts = matches!(correction.edit, Edit::Insert(_));
        aim.number = logged.number;
        orders.splice(place..(place + usize::from(!inserts)).min(orders.len()), [logged]);
        let replaced = replay.labels_to_replace(&orders, aim.number, (&given, &kept), random);
        let mut supply = DiceSupply::new(random, mode, given, kept);
        let result = match replay.play(orders, (aim.number, &replaced), &mut supply)? {
            Ok(replayed) => Ok(supply.finish().map(|()| replayed)?),
            Err(prompt) => Err((prompt, supply.keep())),
        };
        Ok(Plan { aim, line, heading, result })
    }

    /// A creature is known by the name that it had then, or else by the one that it has now.
    fn read_then(&self, lines: &[String], then: &Table) -> Result<(Vec<String>, Order), Refusal> {
        if !(1..=limits::REQUEST_LINES).contains(&lines.len()) {
            refuse!("Give from 1 to {} commands.", limits::REQUEST_LINES);
        }
        let renamed = || {
            let now =
                |was: &Creature| Creature { name: self.table().get(was.id).unwrap_or(was).name.clone(), ..was.clone() };
            Table { creatures: then.creatures.iter().map(now).collect(), ..then.clone() }
        };
        let (mut written, mut whole) = (Vec::new(), Order::default());
        for line in lines {
            let read = syntax::parse(line, then, &self.bestiary);
            let as_typed = read.is_ok();
            let Request::Play(order) =
                read.or_else(|why| syntax::parse(line, &renamed(), &self.bestiary).map_err(|_| why))?
            else {
                refuse!("Only a command that changes the table can go into the past, such as hit, set or heal.");
            };
            written.extend(if as_typed { vec![plain(line)] } else { syntax::lines(&order, then) });
            whole.commands.extend(order.commands);
            whole.dice.extend(order.dice);
        }
        Ok((written, whole))
    }
}

/// An order's dice, where each new target or attacker has those of the one whose place it takes.
fn handed_over(old: &LoggedOrder, commands: &[Command]) -> Vec<Answer> {
    let in_role = |commands: &[Command], role| {
        commands.iter().flat_map(Command::creatures).filter(|it| it.0 == role).map(|it| it.1).unique().collect_vec()
    };
    let heirs = [Role::Target, Role::Actor].into_iter().flat_map(|role| {
        let (was, is) = (in_role(&old.commands, role), in_role(commands, role));
        was.iter()
            .copied()
            .filter(|who| !is.contains(who))
            .zip(is.iter().copied().filter(|who| !was.contains(who)))
            .collect_vec()
    });
    let heirs = heirs.collect_vec();
    let heir = |who| heirs.iter().find(|pair| pair.0 == who).map_or(who, |pair| pair.1);
    old.dice.iter().filter_map(|die| die.map_creatures(|who| Some(heir(who)))).collect()
}

/// The correction as a line, and as a sentence.
fn told(
    &Correction { entry, ref edit }: &Correction,
    old: &LoggedOrder,
    new: &LoggedOrder,
    given: &[Given],
    table: &Table,
) -> (String, Line) {
    let (was, is) = (old.line(), new.line());
    let line = match edit {
        Edit::Insert(_) => format!("insert {entry} {is}"),
        Edit::Retract(_) => format!("retract {entry}{}", syntax::given(given, table)),
        Edit::Replace(_) | Edit::Quick(_) => format!("correct {entry} {is}"),
    };
    let (text, why) = match (edit, new.standing) {
        (Edit::Insert(_), _) => (format!("Put in before entry {entry}: {is}"), String::new()),
        (_, Standing::Retracted) => (format!("Entry {} is taken out: {was}", old.number), String::new()),
        _ if old.standing == Standing::Retracted => (format!("Entry {} is put back: {is}", old.number), String::new()),
        _ => (format!("Entry {} is now: {is}", old.number), format!("it was: {was}")),
    };
    (line, Line::new(LineKind::Correction, text).because(why).toned(Tone::Note))
}
