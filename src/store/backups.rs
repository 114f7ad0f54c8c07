//! Copies of a campaign, in a folder beside it. Each is a whole campaign in one file.

use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::Itertools;
use jiff::civil::DateTime;
use jiff::{Timestamp, ZonedDateTime};
use rusqlite::backup::{Backup as Copying, StepResult};
use rusqlite::{Connection, OptionalExtension};

use super::connection::beside;
use super::fault::Fault;
use super::whole_file::UNFINISHED;
use super::{Campaign, disk};
use crate::limits;
use crate::refusal::{Refusal, refuse};

const DAILY: &str = "daily";
/// These are never pruned.
const BY_HAND: &str = "by-hand";
/// With no colon, which Windows forbids in a name.
const TIME: &str = "%Y-%m-%d_%H-%M-%S";
const EXTENSION: &str = ".woundbook";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Backup {
    /// In local time.
    pub made: DateTime,
    /// `daily`, `by-hand`, `before-restore` or `before-format-N`.
    pub reason: String,
    pub path: PathBuf,
}

pub(super) fn folder(campaign: &Path) -> PathBuf {
    beside(campaign, ".backups")
}

fn files(campaign: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    disk::entries(&folder(campaign)).into_iter()
}

/// The newest first. A file that the user has put there or renamed is not ours to list or to prune.
pub fn list(campaign: &Path) -> Vec<Backup> {
    let read = |path: PathBuf| {
        let (time, reason) = path.file_name()?.to_str()?.strip_suffix(EXTENSION)?.rsplit_once('_')?;
        Some(Backup { made: DateTime::strptime(TIME, time).ok()?, reason: reason.to_owned(), path })
    };
    files(campaign).filter_map(read).sorted().rev().collect()
}

/// A name in the folder that is not taken yet.
pub(super) fn new_name(campaign: &Path, reason: &str) -> Result<PathBuf, Fault> {
    let folder = folder(campaign);
    disk::create_dir_all(&folder)?;
    // A second later than the last, if need be, so that the names keep their order.
    let now = ZonedDateTime::now().datetime();
    let next = list(campaign).first().map(|last| last.made.saturating_add(Duration::from_secs(1)));
    let made = next.filter(|next| next.date() == now.date()).map_or(now, |next| next.max(now));
    Ok(folder.join(format!("{}_{reason}{EXTENSION}", made.strftime(TIME))))
}

/// Copies the database as it is at one moment, whoever is writing to it.
pub(super) fn copy(from: &Connection, to: &mut Connection) -> Result<(), Fault> {
    if Copying::new(from, to)?.step(-1)? != StepResult::Done {
        return Err(Fault::Locked);
    }
    // A damaged copy must not pass for a backup, nor push a sound one out.
    let verdict: String = to.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    if verdict == "ok" { Ok(()) } else { Err(Fault::Damaged(verdict)) }
}

/// The file appears whole or not at all, and never in place of another.
fn write(from: &Connection, path: &Path) -> Result<(), Fault> {
    disk::new_database(path, |to| {
        copy(from, to)?;
        // A copy of format 1 can then be read where nothing can be written.
        Ok(to.pragma_update(None, "journal_mode", "delete")?)
    })
}

/// Puts a backup in the campaign's folder of them, and prunes it.
pub(super) fn keep(from: &Connection, campaign: &Path, reason: &str) -> Result<PathBuf, Fault> {
    let path = new_name(campaign, reason)?;
    match write(from, &path) {
        // Another program made the same one in the same second.
        Err(_) if disk::exists(&path) => {}
        written => written?,
    }
    let abandoned = |file: &PathBuf| {
        let age = file.metadata().and_then(|it| it.modified()).ok().and_then(|at| at.elapsed().ok());
        file.file_name().is_some_and(|name| name.to_string_lossy().starts_with(UNFINISHED))
            && age > Some(Duration::from_secs(86_400))
    };
    for old in surplus(&list(campaign)).into_iter().chain(files(campaign).filter(abandoned)).filter(|it| *it != path) {
        // One that cannot be deleted only takes up room.
        _ = disk::remove_file(old);
    }
    Ok(path)
}

/// All but the latest of each kind, and the first daily one of each of the latest months of play.
fn surplus(newest_first: &[Backup]) -> Vec<PathBuf> {
    let daily = newest_first.iter().filter(|it| it.reason == DAILY);
    let months = daily.chunk_by(|it| it.made.date().first_of_month());
    let monthly = months.into_iter().filter_map(|(_, month)| month.last()).take(limits::BACKUP_MONTHS).collect_vec();
    let pruned = newest_first.iter().filter(|it| [DAILY, "before-restore"].contains(&it.reason.as_str()));
    let older =
        pruned.into_group_map_by(|it| &it.reason).into_values().flat_map(|all| all.into_iter().skip(limits::BACKUPS));
    older.filter(|it| !monthly.contains(it)).map(|it| it.path.clone()).collect()
}

impl Campaign {
    /// Writes a backup to this new file, or else to the folder beside the campaign.
    pub fn back_up(&self, to: Option<&Path>) -> Result<PathBuf, Refusal> {
        match (to, self.path()) {
            (Some(to), _) if to.exists() => refuse!("{} is there already. Name a new file.", to.display()),
            (Some(to), _) => write(self.connection(), to).map(|()| to.to_owned()).map_err(|it| self.blame(it, to)),
            (None, Some(path)) => keep(self.connection(), path, BY_HAND).map_err(|it| self.blame(it, &folder(path))),
            (None, None) => refuse!("This campaign has no file to keep backups beside."),
        }
    }

    /// Damage is the campaign's, and any other fault the copy's.
    fn blame(&self, fault: Fault, copy: &Path) -> Refusal {
        let path = if matches!(fault, Fault::Damaged(_)) { self.path() } else { Some(copy) };
        fault.refusal(path)
    }

    /// Once a day, even in a program that is left running. A failure must not stop the game, so it is only noted.
    pub(super) fn back_up_daily(&mut self) {
        let Some(path) = self.path().map(Path::to_owned).filter(|_| Timestamp::now() >= self.next_backup) else {
            return;
        };
        let now = ZonedDateTime::now();
        let Ok((today, tomorrow)) = now.start_of_day().and_then(|today| Ok((today.timestamp(), today.tomorrow()?)))
        else {
            return;
        };
        self.next_backup = tomorrow.timestamp();
        let attempt = || {
            let first = self.connection().query_row("SELECT played_at FROM log WHERE id = 1", [], |row| row.get(0));
            let has_a_past = first.optional()?.is_some_and(|at: i64| at < today.as_second());
            if has_a_past && !list(&path).iter().any(|it| it.reason == DAILY && it.made.date() == now.date()) {
                keep(self.connection(), &path, DAILY)?;
            }
            Ok(())
        };
        if let Err(fault) = attempt() {
            self.warning = Some(format!("Today's backup was not made. {}", self.blame(fault, &folder(&path))));
        }
    }
}

#[cfg(test)]
mod tests {
    use jiff::ToSpan;

    use super::*;

    #[test]
    fn pruning_keeps_the_latest_the_months_and_those_made_by_hand() {
        let backup = |made: DateTime, reason: &str| Backup {
            made,
            reason: reason.into(),
            path: format!("{}_{reason}", made.date()).into(),
        };
        let weekly = jiff::civil::date(2024, 1, 5).at(19, 0, 0, 0).series(1.week()).take(104);
        let all = weekly.flat_map(|at| [DAILY, BY_HAND].map(|reason| backup(at, reason))).sorted().rev().collect_vec();
        let gone = surplus(&all);
        let kept = |reason| all.iter().filter(|it| it.reason == reason && !gone.contains(&it.path)).collect_vec();
        assert_eq!(kept(BY_HAND).len(), 104);
        let days = kept(DAILY).iter().map(|it| it.made.strftime("%y%m%d").to_string()).join(" ");
        assert_eq!(
            days,
            "251226 251219 251212 251205 251128 251121 251114 251107 251031 251024 \
             251003 250905 250801 250704 250606 250502 250404 250307 250207 250103"
        );
    }
}
