//! Automatic backups, `backup` and `restore`.

use std::path::Path;

use tempfile::{TempDir, tempdir};

use crate::common::{feed, listing, replies, text};
use crate::http::Server;

const FILE: &str = "campaign.woundbook";
const FOLDER: &str = "campaign.woundbook.backups";

fn campaign() -> TempDir {
    let home = tempdir().unwrap();
    replies(home.path(), &["--campaign", FILE], "add Ada level=5 hp=60\nhit Ada 10");
    home
}

fn hp(home: &Path, file: &str) -> serde_json::Value {
    replies(home, &["--campaign", file], "show Ada")[0]["creature"]["hp"].take()
}

#[track_caller]
fn done(home: &Path, args: &[&str]) -> String {
    let output = feed(home, args, "");
    assert!(output.status.success(), "{}", text(&output.stderr));
    text(&output.stdout).to_owned()
}

#[track_caller]
fn refused(home: &Path, args: &[&str], cause: &str) {
    let output = feed(home, args, "");
    assert!(output.status.code() == Some(1) && text(&output.stderr).contains(cause), "{}", text(&output.stderr));
}

fn as_if_played_last_week(home: &Path) {
    let file = rusqlite::Connection::open(home.join(FILE)).unwrap();
    file.execute("UPDATE log SET played_at = played_at - 7 * 86400", []).unwrap();
}

#[test]
fn the_first_opening_of_a_day_makes_a_backup_and_prunes_the_old() {
    let home = campaign();
    let (home, folder) = (home.path(), home.path().join(FOLDER));
    as_if_played_last_week(home);
    std::fs::create_dir(&folder).unwrap();
    let old = (10..30).map(|day| format!("2020-01-{day}_19-00-00_daily.woundbook"));
    old.chain(["mine.woundbook".into()]).for_each(|name| std::fs::write(folder.join(name), "").unwrap());
    for _ in 0..2 {
        replies(home, &["--campaign", FILE], "hit Ada 1");
    }
    let names = listing(&folder);
    let days: Vec<_> = names[..10].iter().map(|name| &name[8..10]).collect();
    assert_eq!(days, ["10", "21", "22", "23", "24", "25", "26", "27", "28", "29"]);
    assert_eq!(names[11..], ["mine.woundbook"]);
    assert_eq!(hp(&folder, &names[10]), 50);
}

#[test]
fn a_backup_that_cannot_be_made_is_told_and_stops_nothing() {
    let home = campaign();
    as_if_played_last_week(home.path());
    std::fs::write(home.path().join(FOLDER), "in the way").unwrap();
    let output = feed(home.path(), &["play"], "hit Ada 1");
    assert!(
        text(&output.stderr).starts_with("Today's backup was not made.") && text(&output.stdout).contains("49 of 60")
    );
}

#[test]
fn backup_and_restore_work_while_the_server_runs() {
    let home = campaign();
    let (home, server) = (home.path(), Server::start(home.path(), &[]));
    server.command("hit Ada 1");
    done(home, &["backup", "copy"]);
    server.command("hit Ada 2");
    assert!(done(home, &["restore", "copy"]).starts_with("Restored 3 commands"));
    assert_eq!(server.command("show Ada")["creature"]["hp"], 49);
    assert_eq!(server.command("undo")["events"][0]["text"], "Undone: hit Ada 1");
    assert!(done(home, &["restore"]).contains("before restore"));
    done(home, &["restore", "1"]);
    assert_eq!(server.command("show Ada")["creature"]["hp"], 47);
    assert_eq!(listing(home).iter().filter(|name| name.starts_with("copy")).count(), 1);
}

#[test]
fn a_damaged_emptied_or_deleted_campaign_is_restored_and_its_remains_are_kept() {
    let home = campaign();
    let (home, path) = (home.path(), home.path().join(FILE));
    done(home, &["backup"]);
    let (backup, whole) = (format!("{FOLDER}/{}", listing(&home.join(FOLDER))[0]), std::fs::read(&path).unwrap());
    for remains in [&whole[..5_000], &whole[100..], &[]] {
        std::fs::write(&path, remains).unwrap();
        refused(home, &["play"], FILE);
        let told = done(home, &["restore", &backup]);
        assert!(std::fs::read(told.trim_end().rsplit_once(" kept as ").unwrap().1).unwrap() == remains);
        assert_eq!(hp(home, FILE), 50);
    }
    std::fs::remove_file(&path).unwrap();
    assert!(text(&feed(home, &["play"], "").stderr).contains("It has backups"));
    done(home, &["restore", &backup]);
    assert_eq!(hp(home, FILE), 50);
}

#[test]
fn nothing_is_written_over_by_mistake() {
    let home = campaign();
    let home = home.path();
    let before = std::fs::read(home.join(FILE)).unwrap();
    std::fs::write(home.join("notes"), "Dear diary").unwrap();
    std::fs::write(home.join("empty"), "").unwrap();
    std::fs::write(home.join("cut"), &before[..8_192]).unwrap();
    refused(home, &["backup", "notes"], "is there already");
    refused(home, &["backup", "--campaign", "nothing"], "There is no campaign");
    refused(home, &["backup", "no/such/folder"], "cannot be opened");
    refused(home, &["restore", "notes"], "notes is not a Woundbook campaign");
    refused(home, &["restore", "empty"], "empty is not a Woundbook campaign");
    refused(home, &["restore", "cut"], "cut is damaged");
    refused(home, &["restore", "7"], "There is no backup 7");
    refused(home, &["restore", FILE, "--campaign", "notes"], "notes is not a Woundbook campaign");
    assert!(std::fs::read(home.join(FILE)).unwrap() == before);
    assert_eq!(std::fs::read_to_string(home.join("notes")).unwrap(), "Dear diary");
    assert_eq!(listing(home), [FILE, "cut", "empty", "notes"]);
}
