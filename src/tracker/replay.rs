//! Plays the entries from a correction on again: as they were, to see that they still give what was stored, and
//! beside that as they are to be.

use rustc_hash::FxHashMap;

use super::entry::{Entry, LoggedOrder, Record, Standing};
use super::parts;
use super::playing::added;
use super::renumbering::Renumbering;
use crate::bestiary::Bestiary;
use crate::command::{Command, Order};
use crate::dice::{Answer, CreatureId, DiceMode, DiceSupply, Earlier, Given, Label, Random};
use crate::execute::{self, Outcome};
use crate::narrate::{Line, LineKind, Prompt, Tone};
use crate::refusal::{Refusal, RefusalKind, refuse};
use crate::rules::Table;
use crate::syntax;

/// Ids from here on are of creatures that a correction kept from ever coming. Later commands still hold them, so that
/// another correction can bring them back.
const NEVER_CAME: u32 = 1 << 31;

#[derive(Clone)]
pub struct Replay<'a> {
    bestiary: &'a Bestiary,
    records: Vec<Record>,
    /// The table so far in the past as it was, and as it is to be.
    old: Table,
    new: Table,
    /// From ids in the one to ids in the other, for those who came since the correction's entry.
    ids: FxHashMap<CreatureId, CreatureId>,
    next_never_came: u32,
}

#[derive(Default)]
pub struct Replayed {
    pub table: Table,
    pub renumbering: Renumbering,
    /// The records that differ, as they are to be and as they were.
    pub rewritten: Vec<Record>,
    pub replaced: Vec<Record>,
    /// What the corrected command itself now tells.
    pub retold: Vec<Line>,
    /// On the commands that are skipped now, or no longer.
    pub notes: Vec<Line>,
}

/// `from` is the entry that is to be corrected.
pub fn orders_of(entry: &Entry, from: i64) -> Result<&[LoggedOrder], Refusal> {
    let Entry { id, line, orders, .. } = entry;
    let cause = "came with an import, changed the rules, or is from an older Woundbook";
    match orders {
        Some(orders) => Ok(orders),
        None if *id == from => {
            refuse!("Entry {id} ({line}) cannot be corrected, since it {cause}. Use undo or set.")
        }
        None => {
            refuse!("A correction cannot reach back past entry {id} ({line}), since it {cause}. Use undo or set.")
        }
    }
}

fn as_it_was(table: &mut Table, logged: &LoggedOrder, bestiary: &Bestiary) -> Option<()> {
    let (random, earlier) = (&mut Random::seeded(0), Earlier { dice: logged.dice.clone(), replaced: Vec::new() });
    let supply = &mut DiceSupply::new(random, DiceMode::Given, Vec::new(), Vec::new());
    if logged.standing != Standing::Played {
        return Some(());
    }
    execute::play_silently(table, &logged.playable(table)?, bestiary, supply, earlier).ok()
}

fn differs(Entry { id, line, .. }: &Entry) -> Refusal {
    Refusal::new(format!(
        "Entry {id} ({line}) would not come out as it did, even unchanged, since a rule or one of your monsters is \
         not what it was. So nothing was corrected. Use undo or set."
    ))
}

fn note(kind: LineKind, text: String) -> Line {
    Line::new(kind, text).toned(Tone::Note)
}

impl<'a> Replay<'a> {
    /// `records` go from the entry that is to be corrected to the last.
    pub fn new(present: &Table, records: Vec<Record>, bestiary: &'a Bestiary) -> Result<Self, Refusal> {
        let from = records.first().ok_or_else(|| parts::damaged("a corrected entry is missing"))?.entry.id;
        let mut highest = NEVER_CAME;
        for record in records.iter().rev() {
            for logged in orders_of(&record.entry, from)? {
                let named = logged.commands.iter().flat_map(Command::creatures).map(|it| it.1);
                highest = named.chain(logged.added.iter().copied()).fold(highest, |highest, who| highest.max(who.0));
            }
        }
        let start = parts::rewound(present, records.iter().flat_map(|record| &record.changes).flatten())?;
        let next_never_came = highest.saturating_add(1);
        Ok(Self { bestiary, records, old: start.clone(), new: start, ids: FxHashMap::default(), next_never_came })
    }

    pub fn first_orders(&self) -> Vec<LoggedOrder> {
        self.records[0].entry.orders.clone().unwrap_or_default()
    }

    /// `orders` are the first few of the first entry.
    pub fn table_after(&self, orders: &[LoggedOrder]) -> Result<Table, Refusal> {
        let mut table = self.old.clone();
        let played = orders.iter().try_for_each(|logged| as_it_was(&mut table, logged, self.bestiary));
        played.map(|()| table).ok_or_else(|| differs(&self.records[0].entry))
    }

    /// Faces that are given with a correction serve where a die is newly needed. If some are then left over, those of
    /// that label are meant to replace the corrected command's own.
    pub fn labels_to_replace(
        &self,
        first: &[LoggedOrder],
        aim: i64,
        (given, kept): (&[Given], &[Answer]),
        random: &Random,
    ) -> Vec<Label> {
        let own = first.iter().filter(|logged| logged.number == aim).flat_map(|logged| &logged.dice);
        let mut labels =
            own.map(|die| die.label).filter(|&label| given.iter().any(|it| it.label == label)).collect::<Vec<_>>();
        if !labels.is_empty() {
            let mut random = random.clone();
            let mut probe = DiceSupply::new(&mut random, DiceMode::Auto, given.to_vec(), kept.to_vec());
            // A face that fits no new die may yet fit one of its own.
            if self.clone().play(first.to_vec(), (aim, &[]), &mut probe).is_ok() {
                labels.retain(|&label| probe.unused().any(|it| it.label == label));
            }
        }
        labels
    }

    /// `first` takes the place of the first entry's orders, among which the one numbered `aim` is corrected, and has its
    /// dice of the `replaced` labels given anew. The inner error is a real die that is needed.
    pub fn play(
        mut self,
        first: Vec<LoggedOrder>,
        (aim, replaced): (i64, &[Label]),
        supply: &mut DiceSupply,
    ) -> Result<Result<Replayed, Prompt>, Refusal> {
        let (mut replayed, mut first, unchanged) = (Replayed::default(), Some(first), self.old.scene.added);
        for mut old in std::mem::take(&mut self.records) {
            let old_before = self.check(&old)?;
            let (before, mut events) = (self.new.clone(), Vec::new());
            let mut orders = first.take().or_else(|| old.entry.orders.clone()).unwrap_or_default();
            for logged in &mut orders {
                let (standing, is_aim) = (logged.standing, logged.number == aim);
                let told = match self.play_order(logged, &old_before, is_aim.then_some(replaced), supply)? {
                    Ok(told) => told,
                    Err(prompt) => {
                        return Ok(Err(Prompt {
                            title: format!("{} (entry {})", prompt.title, old.entry.id),
                            ..prompt
                        }));
                    }
                };
                events.extend(history_of(logged, old.entry.id));
                replayed.notes.extend(news_of(logged, standing, &told));
                if is_aim {
                    replayed.retold.clone_from(&told);
                }
                events.extend(told);
            }
            let entry = self.entry(&old.entry, orders, events);
            let changes = Some(parts::changes(Some(&before), &self.new)?);
            if entry != old.entry || changes != old.changes {
                replayed.rewritten.push(Record { entry, changes, rewrite: old.rewrite.take() });
                replayed.replaced.push(old);
            }
        }
        let came = self.ids.iter().map(|(old, new)| (old.0, new.0)).filter(|&(old, new)| old.max(new) < NEVER_CAME);
        Ok(Ok(Replayed { table: self.new, renumbering: Renumbering { unchanged, ids: came.collect() }, ..replayed }))
    }

    /// Plays an entry as it was, and returns the table from before it.
    fn check(&mut self, record: &Record) -> Result<Table, Refusal> {
        let before = self.old.clone();
        let played =
            record.entry.orders.iter().flatten().try_for_each(|logged| as_it_was(&mut self.old, logged, self.bestiary));
        let is_same = played.is_some() && record.changes == Some(parts::changes(Some(&before), &self.old)?);
        if is_same { Ok(before) } else { Err(differs(&record.entry)) }
    }

    fn id(&self, who: CreatureId) -> CreatureId {
        self.ids.get(&who).copied().unwrap_or(who)
    }

    fn entry(&self, old: &Entry, orders: Vec<LoggedOrder>, mut events: Vec<Line>) -> Entry {
        let own = |kinds: &'static [LineKind]| {
            let lines = old.events.iter().filter(move |line| kinds.contains(&line.kind));
            lines.map(|line| Line { who: line.who.map(|who| self.id(who)), ..line.clone() })
        };
        events.splice(..0, own(&[LineKind::Player]));
        events.extend(own(&[LineKind::Cancelled, LineKind::Correction]));
        let line =
            orders.last().filter(|logged| logged.number == old.id).map_or_else(|| old.line.clone(), LoggedOrder::line);
        let dice = orders
            .iter()
            .filter(|logged| logged.standing == Standing::Played)
            .flat_map(|logged| logged.dice.clone())
            .collect();
        let (id, played_at, corrects) = (old.id, old.played_at, old.corrects);
        Entry { id, line, clock: self.new.scene.clock, played_at, dice, events, corrects, orders: Some(orders) }
    }

    /// Brings the order up to date, and returns what it now tells. `replaced` is absent but for the corrected order.
    fn play_order(
        &mut self,
        logged: &mut LoggedOrder,
        old: &Table,
        replaced: Option<&[Label]>,
        supply: &mut DiceSupply,
    ) -> Result<Result<Vec<Line>, Prompt>, Refusal> {
        let renamed = self.renumber(logged, old);
        let commands = logged.playable(&self.new).filter(|_| logged.standing != Standing::Retracted);
        let played = commands.as_deref().map(|commands| {
            let earlier = Earlier { dice: logged.dice.clone(), replaced: replaced.unwrap_or_default().to_vec() };
            execute::play(&self.new, commands, self.bestiary, supply, earlier)
        });
        let why = match played {
            Some(Ok(Outcome::Asks(prompt))) => return Ok(Err(*prompt)),
            Some(Ok(Outcome::Done(done))) => {
                if let Some(commands) = commands.filter(|_| renamed) {
                    logged.lines = syntax::lines(&Order { commands, dice: Vec::new() }, &self.new);
                }
                let came = added(&self.new, &done.table);
                (self.new, logged.dice, logged.standing) = (done.table, done.dice, Standing::Played);
                self.pair(logged, came);
                return Ok(Ok(done.reply.events));
            }
            Some(Err(refusal)) if replaced.is_some() => return Err(refusal),
            Some(Err(refusal)) if refusal.kind == RefusalKind::Dice => {
                return Err(Refusal {
                    message: format!("Entry {} ({}) now goes otherwise. {refusal}", logged.number, logged.line()),
                    ..refusal
                });
            }
            Some(Err(refusal)) => refusal.message,
            None => "Someone whom it names is not at the table.".into(),
        };
        self.pair(logged, Vec::new());
        if logged.standing == Standing::Retracted {
            return Ok(Ok(Vec::new()));
        }
        logged.standing = Standing::Skipped;
        Ok(Ok(vec![note(LineKind::Corrected, "Skipped, since it can no longer happen.".into()).because(why)]))
    }

    /// Gives the order the ids of the new past, and says whether its line would now name others.
    fn renumber(&self, logged: &mut LoggedOrder, old: &Table) -> bool {
        let mut renamed = false;
        for command in &mut logged.commands {
            let mapped = command.map_creatures(|_, who| {
                renamed |= old.get(who).map(|it| &it.name) != self.new.get(self.id(who)).map(|it| &it.name);
                Some(self.id(who))
            });
            mapped.into_iter().for_each(|mapped| *command = mapped);
        }
        let id = |who| {
            // Its own newcomers roll initiative.
            let newcomer = logged.added.iter().position(|&it| it == who);
            Some(newcomer.map_or(self.id(who), |place| CreatureId(self.new.scene.added + 1 + place as u32)))
        };
        logged.dice = logged.dice.iter().filter_map(|die| die.map_creatures(id)).collect();
        renamed
    }

    /// Tells which of those that the order now brings is which of those that it brought: alike ones first, in order.
    fn pair(&mut self, logged: &mut LoggedOrder, came: Vec<CreatureId>) {
        let kind = |table: &Table, who| table.get(who).map(|creature| creature.sheet.name.clone());
        let (mut free, mut unpaired) = (came.clone(), Vec::new());
        for was in std::mem::replace(&mut logged.added, came) {
            match free.iter().position(|&is| kind(&self.new, is) == kind(&self.old, was)) {
                Some(place) => _ = self.ids.insert(was, free.remove(place)),
                None => unpaired.push(was),
            }
        }
        let mut free = free.into_iter();
        for was in unpaired {
            let is = free.next().unwrap_or_else(|| {
                self.next_never_came = self.next_never_came.saturating_add(1);
                logged.added.push(CreatureId(self.next_never_came));
                CreatureId(self.next_never_came)
            });
            self.ids.insert(was, is);
        }
    }
}

/// How the log shows that an order of this entry is not as it was first given.
fn history_of(logged: &LoggedOrder, entry: i64) -> Option<Line> {
    let (number, line) = (logged.number, logged.line());
    let text = match (&logged.corrected, logged.standing, number == entry) {
        (None, _, true) => return None,
        (Some((by, _)), Standing::Retracted, true) => format!("Taken out by entry {by}."),
        (Some((by, _)), Standing::Retracted, false) => {
            format!("Put in by entry {number}, and taken out by entry {by}: {line}")
        }
        (Some((by, was)), _, true) if *was == line => format!("Put back by entry {by}."),
        (Some((by, was)), _, true) => format!("Corrected by entry {by}. It was: {was}"),
        (_, _, false) => format!("Put in first by entry {number}: {line}"),
    };
    Some(note(LineKind::Corrected, text))
}

/// For the correction's own entry. `told` is what the order now tells.
fn news_of(logged: &LoggedOrder, was: Standing, told: &[Line]) -> Option<Line> {
    let (news, why) = match (was, logged.standing) {
        (Standing::Played, Standing::Skipped) => ("can no longer happen, and is skipped", &told.first()?.why[..]),
        (Standing::Skipped, Standing::Played) => ("happens after all", ""),
        _ => return None,
    };
    Some(note(LineKind::Correction, format!("Entry {} {news}: {}", logged.number, logged.line())).because(why))
}
