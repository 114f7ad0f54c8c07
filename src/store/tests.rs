//! Faults that can only be brought about from inside. The rest are in `tests/it`.

use std::path::PathBuf;

use tempfile::TempDir;

use super::formats::Migration;
use super::*;
use crate::dice::{DiceMode, Random};
use crate::tracker::Step;
use jiff::Timestamp;

fn played(lines: &str) -> (TempDir, PathBuf, Campaign) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("c.woundbook");
    let mut campaign = Campaign::open(&path).unwrap();
    lines.split(';').for_each(|line| drop(campaign.run(line, DiceMode::Auto).unwrap()));
    (folder, path, campaign)
}

#[test]
fn a_full_disk_refuses_the_command_and_play_goes_on_once_there_is_room() {
    let (_folder, path, mut campaign) = played("add Ada level=5 hp=60");
    // SQLite answers this ceiling just as it answers a full disk.
    campaign.connection().pragma_update(None, "max_page_count", 1).unwrap();
    let before = campaign.table().clone();
    let refusal = campaign.run("add goblin x200", DiceMode::Auto).unwrap_err();
    assert!(refusal.message.contains("the disk is full"), "{refusal}");
    assert_eq!((campaign.table(), Campaign::open(&path).unwrap().table()), (&before, &before));
    campaign.connection().pragma_update(None, "max_page_count", 1 << 20).unwrap();
    campaign.run("add goblin x200", DiceMode::Auto).unwrap();
    assert_eq!(Campaign::open(&path).unwrap().table().creatures.len(), 201);
}

fn and_then(later: Migration) -> Vec<Migration> {
    [file::FORMATS, &[later]].concat()
}

#[test]
fn a_migration_is_backed_up_first_and_stops_older_programs() {
    let (_folder, path, mut old) = played("add Ada level=5 hp=60");
    let formats = and_then(|file| Ok(file.execute_batch("CREATE TABLE later (x)")?));
    for _ in 0..2 {
        file::open(&path, &formats).unwrap();
    }
    let [backup] = &list_backups(&path)[..] else { panic!("one backup") };
    assert_eq!(backup.reason, format!("before-format-{}", formats.len()));
    assert_eq!(Campaign::open(&backup.path).unwrap().table(), old.table());
    assert!(old.run("hit Ada 1", DiceMode::Auto).unwrap_err().message.contains("newer Woundbook"));
}

#[test]
fn a_migration_that_fails_or_cannot_be_backed_up_changes_nothing() {
    let (_folder, path, campaign) = played("add Ada level=5 hp=60");
    std::fs::write(backups::folder(&path), "in the way").unwrap();
    assert!(file::open(&path, &and_then(|file| Ok(file.execute_batch("DELETE FROM parts")?))).is_err());
    std::fs::remove_file(backups::folder(&path)).unwrap();
    assert!(file::open(&path, &and_then(|file| Ok(file.execute_batch("DELETE FROM parts; nonsense")?))).is_err());
    assert_eq!(Campaign::open(&path).unwrap().table(), campaign.table());
}

#[test]
fn a_program_left_running_backs_up_on_the_next_day() {
    let (_folder, path, mut campaign) = played("add Ada level=5 hp=60");
    campaign.connection().execute("UPDATE log SET played_at = played_at - 172800", []).unwrap();
    campaign.run("hit Ada 1", DiceMode::Auto).unwrap();
    assert_eq!(list_backups(&path), []);
    campaign.next_backup = Timestamp::now();
    campaign.run("hit Ada 1", DiceMode::Auto).unwrap();
    assert_eq!(CheckedBackup::read(&list_backups(&path)[0].path).unwrap().commands, 2);
}

#[test]
fn restoring_copies_every_table() {
    let campaign = Campaign::in_memory().unwrap();
    let sql = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY rowid";
    let mut tables = campaign.connection().prepare(sql).unwrap();
    let names: Vec<String> = tables.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect();
    assert_eq!(names, file::TABLES);
}

#[test]
fn a_waiting_amendment_never_changes_a_later_command() {
    let (_folder, _, mut campaign) = played("add Ada level=5 hp=60;hit Ada 20 slashing");
    let Ok(Step::Asks(pending)) = campaign.run("amend crit", DiceMode::Ask) else { panic!("it asks for the injury") };
    campaign.run("undo", DiceMode::Auto).unwrap();
    campaign.run("temp Ada 5", DiceMode::Auto).unwrap();
    assert!(campaign.roll_the_rest(pending.id).is_err());
    assert_eq!(campaign.log(1).unwrap()[0].line, "temp Ada 5");
}

#[test]
fn what_is_saved_at_the_limits_can_be_read_back() {
    let lines = "add Ada level=5 hp=1000000;add Bo level=1;action Ada maul +1000 1000d1000+1000000 slashing;attack Ada Bo maul crit";
    let (_folder, path, campaign) = played(lines);
    let reopened = Campaign::open(&path).unwrap();
    assert_eq!((reopened.table(), reopened.whole_log().unwrap().len()), (campaign.table(), 4));
}

#[test]
fn no_damaged_byte_gives_a_wrong_table_or_a_panic() {
    let (folder, path, mut campaign) = played("");
    campaign.play_demo().unwrap();
    let sound = campaign.table().clone();
    drop(campaign);
    let (bytes, copy) = (std::fs::read(&path).unwrap(), folder.path().join("damaged"));
    let (mut random, mut refused) = (Random::seeded(1), 0);
    for _ in 0..300 {
        let mut damaged = bytes.clone();
        damaged[random.roll(bytes.len() as u32) as usize - 1] ^= 1 << (random.roll(8) - 1);
        std::fs::write(&copy, &damaged).unwrap();
        match Campaign::open(&copy) {
            Ok(mut campaign) => {
                assert_eq!(campaign.table(), &sound);
                campaign.connection().pragma_update(None, "synchronous", "off").unwrap();
                ["log 100", "undo", "next", "show"].iter().for_each(|line| _ = campaign.run(line, DiceMode::Auto));
            }
            Err(_) => {
                assert!(std::fs::read(&copy).unwrap() == damaged);
                refused += 1;
            }
        }
    }
    assert!(refused > 20, "{refused}");
}
