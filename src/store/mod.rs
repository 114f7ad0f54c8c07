//! The campaign file: one SQLite database with the present state and a log of what changed.
//!
//! Outcomes are stored and commands are never replayed, so a later fix to a rule cannot rewrite the past.

mod archive;
mod backups;
mod connection;
mod demo;
mod fault;
mod file;
mod folder;
mod history;
mod home;
mod journal;
mod opening;
mod own_monsters;
mod parts;
mod questions;
#[cfg(test)]
mod random_packs;
#[cfg(test)]
mod random_play;
mod restoring;
mod snapshot;
mod soundness;
#[cfg(test)]
mod tests;
mod whole_file;

use std::path::{Path, PathBuf};

use jiff::Timestamp;

pub use archive::Archive;
pub use backups::list as list_backups;
pub use folder::CampaignFolder;
pub use history::Entry;
pub use home::{default_campaign, default_campaign_path, home};
pub use questions::Pending;
pub use restoring::CheckedBackup;
use rusqlite::{Connection, OptionalExtension, TransactionBehavior};
pub use whole_file::write_whole;

use self::fault::Fault;
use self::questions::Attempt;
use crate::bestiary::Bestiary;
use crate::command::{self, Context, Done, History, Outcome, Reply};
use crate::dice::{DiceMode, Random};
use crate::narrate::Line;
use crate::refusal::Refusal;
use crate::rules::Table;

pub struct Campaign {
    connection: Connection,
    path: Option<PathBuf>,
    /// Of the file at that path when it was opened.
    identity: Option<u64>,
    /// The connection is then to a copy, which refuses every change.
    read_only: bool,
    next_backup: Timestamp,
    /// Something amiss that does not stop the game.
    pub warning: Option<String>,
    state: State,
    pub bestiary: Bestiary,
    monster_file: Option<own_monsters::MonsterFile>,
    pub random: Random,
}

/// The file's contents, as of one revision.
#[derive(Clone, Debug)]
struct State {
    table: Table,
    /// Goes up with every write, by any program.
    revision: i64,
    /// The last log entry that is not undone, or 0.
    head: i64,
}

/// What came of a line or an answer.
#[derive(Debug)]
pub enum Step {
    /// A blank line or a comment.
    Nothing,
    /// It is saved, if it changed anything.
    Done(Box<Reply>),
    /// It waits for a real die, and blocks nothing.
    Asks(Box<Pending>),
}

/// One write transaction. The state that it holds becomes the campaign's only if it commits.
struct Writing<'a> {
    file: &'a Connection,
    state: &'a State,
    next: Option<State>,
    bestiary: &'a Bestiary,
    random: &'a mut Random,
}

impl Campaign {
    pub fn in_memory() -> Result<Self, Refusal> {
        Self::over(file::in_memory().map_err(|fault| fault.refusal(None))?, None)
    }

    fn over(mut connection: Connection, path: Option<PathBuf>) -> Result<Self, Refusal> {
        let seed =
            getrandom::u64().map_err(|error| Refusal::new(format!("The system gives no random numbers: {error}.")))?;
        let state = connection.transaction().map_err(Fault::from).and_then(|file| State::load(&file));
        Ok(Self {
            state: state.map_err(|fault| fault.refusal(path.as_deref()))?,
            identity: path.as_deref().and_then(connection::identity),
            read_only: false,
            next_backup: Timestamp::UNIX_EPOCH,
            warning: None,
            bestiary: Bestiary::default(),
            monster_file: None,
            random: Random::seeded(seed),
            connection,
            path,
        })
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// As of the last command or [`Self::refresh`].
    pub fn table(&self) -> &Table {
        &self.state.table
    }

    pub fn revision(&self) -> i64 {
        self.state.revision
    }

    /// How many commands have been carried out and not undone.
    pub fn head(&self) -> i64 {
        self.state.head
    }

    /// Catches up with other programs that have the file open, and says whether there was news.
    pub fn refresh(&mut self) -> Result<bool, Refusal> {
        self.refresh_own_monsters();
        if self.check_unmoved().is_err() {
            return Ok(false);
        }
        let Self { connection, state, .. } = self;
        let read = connection.transaction().map_err(Fault::from).and_then(|file| catch_up(&file, state));
        read.map_err(|fault| fault.refusal(self.path.as_deref()))
    }

    fn read<T>(&self, read: impl FnOnce(&Connection) -> Result<T, Fault>) -> Result<T, Refusal> {
        self.check_unmoved()?;
        read(&self.connection).map_err(|fault| fault.refusal(self.path()))
    }

    /// Holds the file's write lock from reading the state to saving what comes of it.
    fn write<T>(&mut self, work: impl FnOnce(&mut Writing) -> Result<T, Fault>) -> Result<T, Refusal> {
        self.refresh_own_monsters();
        self.check_unmoved()?;
        self.back_up_daily();
        let behavior = if self.read_only { TransactionBehavior::Deferred } else { TransactionBehavior::Immediate };
        let Self { connection, state, bestiary, random, path, .. } = self;
        let attempt = || {
            let file = connection.transaction_with_behavior(behavior)?;
            catch_up(&file, state)?;
            let mut writing = Writing { file: &file, state, next: None, bestiary, random };
            let (result, next) = (work(&mut writing)?, writing.next);
            if let Some(next) = &next {
                file.prepare_cached("UPDATE head SET revision = ?1, entry = ?2")?
                    .execute((next.revision, next.head))?;
            }
            file.commit()?;
            next.into_iter().for_each(|next| *state = next);
            Ok(result)
        };
        attempt().map_err(|fault: Fault| fault.refusal(path.as_deref()))
    }

    /// Carries out one line. It is durable before this returns.
    pub fn run(&mut self, line: &str, mode: DiceMode) -> Result<Step, Refusal> {
        self.write(|writing| writing.attempt(Attempt::new(line, mode), None))
    }

    /// Makes a change that is no command, such as an import, as one entry that can be undone.
    pub fn change(
        &mut self,
        title: &str,
        change: impl FnOnce(&mut Table) -> Result<Vec<Line>, Refusal>,
    ) -> Result<Reply, Refusal> {
        self.write(|writing| {
            let mut table = writing.state.table.clone();
            let reply = Reply::of_lines(change(&mut table)?);
            writing.record(title, Done { table, reply, dice: Vec::new() }, None)
        })
    }

    /// Something kept with the campaign that undo leaves alone, such as its name.
    pub fn setting(&self, key: &str) -> Result<Option<String>, Refusal> {
        self.read(|file| {
            Ok(file.query_row("SELECT value FROM settings WHERE key = ?1", [key], |row| row.get(0)).optional()?)
        })
    }

    pub fn set_setting(&mut self, key: &str, value: &str) -> Result<(), Refusal> {
        self.write(|writing| {
            writing.file.execute("REPLACE INTO settings VALUES (?1, ?2)", (key, value))?;
            writing.touch();
            Ok(())
        })
    }
}

impl State {
    /// `file` must be in a transaction, or have no other writer.
    fn load(file: &Connection) -> Result<Self, Fault> {
        let (revision, head) = position(file)?;
        let sql = "SELECT ?1 = 0 OR EXISTS (SELECT 1 FROM log WHERE id = ?1)";
        if !file.query_row(sql, [head], |row| row.get::<_, bool>(0))? {
            return Err(Fault::Damaged("its log ends too soon".into()));
        }
        Ok(Self { table: parts::load(file)?, revision, head })
    }
}

/// The file's revision and head.
fn position(file: &Connection) -> Result<(i64, i64), Fault> {
    file::known_format(file, file::FORMATS.len())?;
    let mut statement = file.prepare_cached("SELECT revision, entry FROM head")?;
    // Read narrow, so that no sum with them can overflow.
    let (revision, head): (u32, u32) = statement.query_row([], |row| row.try_into())?;
    Ok((revision.into(), head.into()))
}

fn catch_up(file: &Connection, state: &mut State) -> Result<bool, Fault> {
    let stale = position(file)?.0 != state.revision;
    if stale {
        *state = State::load(file)?;
    }
    Ok(stale)
}

impl Writing<'_> {
    fn advance(&mut self, table: Table, head: i64) {
        self.next = Some(State { table, revision: self.state.revision + 1, head });
    }

    /// Lets other programs know of a change that is not to the table.
    fn touch(&mut self) {
        if self.next.is_none() {
            self.advance(self.state.table.clone(), self.state.head);
        }
    }

    /// `question` is the one that this attempt answers.
    fn attempt(&mut self, attempt: Attempt, question: Option<i64>) -> Result<Step, Fault> {
        let earlier = attempt.amends.map(|entry| self.table_before(entry)).transpose()?;
        let context =
            Context { bestiary: self.bestiary, random: self.random, mode: attempt.mode, kept: attempt.kept.clone() };
        let reply = match command::run(earlier.as_ref().unwrap_or(&self.state.table), &attempt.line, context)? {
            Outcome::Nothing => return Ok(Step::Nothing),
            Outcome::Asks { prompt, kept } => return self.ask(Attempt { kept, ..attempt }, *prompt, question),
            Outcome::Shown(reply) => *reply,
            Outcome::Done(done) => self.record(&attempt.line, *done, earlier.as_ref())?,
            Outcome::History(History::Undo) => self.undo()?,
            Outcome::History(History::Redo) => self.redo()?,
            Outcome::History(History::Log { count }) => history::read_back(self.file, self.state, count)?,
            Outcome::History(History::Amend { words }) => {
                // Its refusal would point into a line that the user did not type.
                return self.attempt(self.amendment(&words, attempt.mode)?, None).map_err(Fault::unpointed);
            }
        };
        Ok(Step::Done(Box::new(reply)))
    }
}
