//! A tracker whose every change is saved to a file that other programs may have open too.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use rusqlite::Connection;

use super::fault::Fault;
use super::monster_file::MonsterFile;
use super::rows::{self, CampaignFile};
use super::{connection, file, formats, settings};
use crate::bestiary::Bestiary;
use crate::command::{Correction, Order, Request};
use crate::creature::Sheet;
use crate::dice::{CreatureId, DiceMode, Random};
use crate::execute::Reply;
use crate::narrate::Line;
use crate::refusal::Refusal;
use crate::rules::Table;
use crate::tracker::{Entry, Foreseen, LoggedOrder, Pending, PlayerRequest, Sender, Step, Storage, Tracker, parts};

/// A long log is read in pieces.
const RECORDS_AT_ONCE: i64 = 500;

pub struct Campaign {
    pub(super) tracker: Tracker<CampaignFile>,
    /// Of the file's contents that the tracker has. It goes up with every write, by any program.
    revision: i64,
    /// Of the file at its path when it was opened.
    pub(super) identity: Option<u64>,
    /// The connection is then to a copy, which refuses every change.
    pub(super) read_only: bool,
    pub(super) next_backup: Timestamp,
    /// Something amiss that does not stop the game.
    pub warning: Option<String>,
    pub(super) monster_file: Option<MonsterFile>,
}

fn revision(file: &Connection) -> Result<i64, Fault> {
    formats::known_format(file, file::FORMATS.len())?;
    Ok(rows::position(file)?.0)
}

impl Campaign {
    pub fn in_memory() -> Result<Self, Refusal> {
        Self::over(file::in_memory().map_err(|fault| fault.refusal(None))?, None)
    }

    pub(super) fn over(mut connection: Connection, path: Option<PathBuf>) -> Result<Self, Refusal> {
        let seed =
            getrandom::u64().map_err(|error| Refusal::new(format!("The system gives no random numbers: {error}.")))?;
        let loaded =
            connection.transaction().map_err(Fault::from).and_then(|file| Ok((revision(&file)?, rows::load(&file)?)));
        let (revision, state) = loaded.map_err(|fault| fault.refusal(path.as_deref()))?;
        Ok(Self {
            revision,
            identity: path.as_deref().and_then(connection::identity),
            read_only: false,
            next_backup: Timestamp::UNIX_EPOCH,
            warning: None,
            monster_file: None,
            tracker: Tracker::new(state, CampaignFile { connection, path }, Random::seeded(seed)),
        })
    }

    #[cfg(test)]
    pub fn copy_in_memory(&self) -> Self {
        let mut copy = Connection::open_in_memory().unwrap();
        assert!(super::backups::copy(self.connection(), &mut copy).is_ok());
        Self::over(copy, None).unwrap()
    }

    pub(super) fn connection(&self) -> &Connection {
        &self.tracker.storage.connection
    }

    pub fn path(&self) -> Option<&Path> {
        self.tracker.storage.path.as_deref()
    }

    /// As of the last command or [`Self::refresh`].
    pub fn table(&self) -> &Table {
        self.tracker.table()
    }

    pub fn bestiary(&self) -> &Bestiary {
        &self.tracker.bestiary
    }

    pub fn random(&mut self) -> &mut Random {
        &mut self.tracker.random
    }

    pub fn revision(&self) -> i64 {
        self.revision
    }

    /// How many commands have been carried out and not undone.
    pub fn head(&self) -> i64 {
        self.tracker.state.head
    }

    /// Catches up with other programs that have the file open, and says whether there was news.
    pub fn refresh(&mut self) -> Result<bool, Refusal> {
        self.refresh_own_monsters();
        let known = self.revision;
        if self.check_unmoved().is_ok() {
            self.transaction("BEGIN", |_| Ok(()))?;
        }
        Ok(self.revision != known)
    }

    /// Catches up, and works on what the file then holds. The tracker keeps what comes of it only if that is committed.
    fn transaction<T>(
        &mut self,
        begin: &str,
        work: impl FnOnce(&mut Tracker<CampaignFile>) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let mut committed = self.tracker.state.clone();
        let attempt = || -> Result<T, Fault> {
            self.connection().prepare_cached(begin)?.execute([])?;
            let found = revision(self.connection())?;
            if found != self.revision {
                committed = Arc::new(rows::load(self.connection())?);
                (self.tracker.state, self.revision) = (committed.clone(), found);
            }
            let result = work(&mut self.tracker)?;
            let (reached, _) = rows::position(self.connection())?;
            self.connection().prepare_cached("COMMIT")?.execute([])?;
            self.revision = reached;
            Ok(result)
        };
        attempt().map_err(|fault| {
            // SQLite may have rolled back already.
            _ = self.connection().execute_batch("ROLLBACK");
            self.tracker.state = committed;
            fault.refusal(self.path())
        })
    }

    /// Holds the file's write lock from reading the state to saving what comes of it.
    pub(super) fn write<T>(
        &mut self,
        work: impl FnOnce(&mut Tracker<CampaignFile>) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        self.refresh_own_monsters();
        self.check_unmoved()?;
        self.back_up_daily();
        self.tracker.now = Timestamp::now().as_second();
        self.transaction(if self.read_only { "BEGIN" } else { "BEGIN IMMEDIATE" }, work)
    }

    pub(super) fn read<T>(
        &self,
        read: impl FnOnce(&Tracker<CampaignFile>) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        self.check_unmoved()?;
        read(&self.tracker).map_err(|refusal| Fault::from(refusal).refusal(self.path()))
    }

    /// Carries out one line. It is durable before this returns, as is every change here.
    pub fn run(&mut self, line: &str, mode: DiceMode) -> Result<Step, Refusal> {
        self.write(|tracker| tracker.run(line, mode))
    }

    pub fn submit(&mut self, request: Request, mode: DiceMode) -> Result<Step, Refusal> {
        self.write(|tracker| tracker.submit(request, mode))
    }

    /// Makes a change that is no command, such as an import, as one entry that can be undone.
    pub fn change(
        &mut self,
        title: &str,
        change: impl FnOnce(&mut Table) -> Result<Vec<Line>, Refusal>,
    ) -> Result<Reply, Refusal> {
        self.write(|tracker| tracker.change(title, change))
    }

    /// The sheet with which each creature came to the table. A log that was imported does not tell.
    pub fn first_sheets(&self) -> Result<BTreeMap<CreatureId, Sheet>, Refusal> {
        self.read(|tracker| {
            let (mut first, mut last) = (BTreeMap::new(), tracker.state.head);
            while last > 0 && first.len() < tracker.table().creatures.len() {
                let records = tracker.storage.records((last - RECORDS_AT_ONCE + 1).max(1)..=last)?;
                // A whole campaign that was imported arrives with what had been changed before.
                let played = records
                    .iter()
                    .rev()
                    .filter(|it| tracker.storage.undone_with(it.entry.id).is_ok_and(|ids| ids.start() == ids.end()));
                let arrivals = played.flat_map(|it| it.changes.iter().flatten()).filter_map(parts::arrival);
                for (who, sheet) in arrivals.filter(|it| tracker.table().get(it.0).is_some()) {
                    first.entry(who).or_insert(sheet);
                }
                last -= RECORDS_AT_ONCE;
            }
            Ok(first)
        })
    }

    pub fn pending(&self) -> Vec<Pending> {
        self.tracker.pending()
    }

    pub fn answer(&mut self, question: i64, typed: &str) -> Result<Step, Refusal> {
        self.write(|tracker| tracker.answer(question, typed))
    }

    pub fn roll_the_rest(&mut self, question: i64) -> Result<Step, Refusal> {
        self.write(|tracker| tracker.roll_the_rest(question))
    }

    pub fn amend_waiting(&mut self, question: i64, words: &str) -> Result<Step, Refusal> {
        self.write(|tracker| tracker.amend_waiting(question, words))
    }

    pub fn dismiss(&mut self, question: i64) -> Result<(), Refusal> {
        self.write(|tracker| tracker.dismiss(question))
    }

    /// All that players have sent and is still kept.
    pub fn requests(&self) -> &[PlayerRequest] {
        &self.tracker.state.requests
    }

    pub fn open_requests(&self) -> Vec<PlayerRequest> {
        self.tracker.open_requests()
    }

    pub fn send(&mut self, by: Sender, order: Order, trusted: bool, round: u32) -> Result<Step, Refusal> {
        self.write_for_player(|tracker| tracker.send(by, order, trusted, round))
    }

    pub fn withdraw(&mut self, player: CreatureId) -> Result<(), Refusal> {
        self.write_for_player(|tracker| tracker.withdraw(player))
    }

    /// A fault in the file names its path, and is the game master's to hear of.
    fn write_for_player<T>(
        &mut self,
        work: impl FnOnce(&mut Tracker<CampaignFile>) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let mut refused = None;
        let written = self.write(|tracker| work(tracker).inspect_err(|refusal| refused = Some(refusal.clone())));
        written.map_err(|_| refused.unwrap_or_else(|| Refusal::new("That could not be saved. Tell your game master.")))
    }

    pub fn accept(&mut self, request: i64) -> Result<Step, Refusal> {
        self.write(|tracker| tracker.accept(request))
    }

    pub fn decline(&mut self, request: i64) -> Result<(), Refusal> {
        self.write(|tracker| tracker.decline(request))
    }

    pub fn foresee(&self, correction: &Correction, mode: DiceMode) -> Result<Foreseen, Refusal> {
        self.read(|tracker| tracker.foresee(correction, mode))
    }

    pub fn logged_order(&self, number: i64) -> Result<LoggedOrder, Refusal> {
        self.read(|tracker| tracker.logged_order(number))
    }

    /// The last `count` commands that are not undone, oldest first.
    pub fn log(&self, count: usize) -> Result<Vec<Entry>, Refusal> {
        self.log_until(self.head(), count)
    }

    pub fn whole_log(&self) -> Result<Vec<Entry>, Refusal> {
        self.read(|tracker| tracker.storage.entries(1..=self.head()))
    }

    /// The last `count` commands up to the entry `last`.
    pub fn log_until(&self, last: i64, count: usize) -> Result<Vec<Entry>, Refusal> {
        self.read(|tracker| tracker.log_until(last, count))
    }

    /// What `redo` would do again.
    pub fn undone(&self) -> Result<Option<Entry>, Refusal> {
        self.read(|tracker| Ok(tracker.storage.entries(self.head() + 1..=self.head() + 1)?.pop()))
    }

    pub fn setting(&self, key: &str) -> Result<Option<String>, Refusal> {
        self.read(|tracker| tracker.storage.read(|file| settings::get(file, key)))
    }

    pub fn set_setting(&mut self, key: &str, value: &str) -> Result<(), Refusal> {
        self.write(|tracker| tracker.storage.read(|file| settings::set(file, key, value)))
    }
}
