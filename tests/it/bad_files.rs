//! A file that cannot be used gets a clear message, and is left as it was.

use std::path::PathBuf;

use rusqlite::Connection;
use tempfile::{TempDir, tempdir};

use crate::common::{Talk, feed, listing, replies, text, woundbook};

const FILE: [&str; 2] = ["--campaign", "c.woundbook"];
const SERVE: &[&str] = &["serve", "--no-open", "--port", "0", "--token", "t"];

fn campaign() -> (TempDir, PathBuf) {
    let home = tempdir().unwrap();
    replies(home.path(), &FILE, "add Ada level=5 hp=60\nadd goblin x9");
    let path = home.path().join(FILE[1]);
    (home, path)
}

#[track_caller]
fn assert_refused(home: &TempDir, cause: &str) {
    assert_refused_by(home, cause, &[&["run", "-"], &["play"], &["backup"], SERVE]);
}

#[track_caller]
fn assert_refused_by(home: &TempDir, cause: &str, commands: &[&[&str]]) {
    let state = || (listing(home.path()), std::fs::read(home.path().join(FILE[1])).ok());
    let before = state();
    for &args in commands {
        let output = feed(home.path(), &[args, &FILE].concat(), "hit Ada 5\n");
        let told = text(&output.stderr);
        assert!(told.starts_with(FILE[1]) && told.contains(cause), "{args:?}: {told}");
        assert_eq!(output.status.code(), Some(1));
        assert!(state() == before, "{args:?} changed the folder: {:?}", listing(home.path()));
    }
}

#[test]
fn a_file_that_is_no_campaign() {
    let (home, path) = campaign();
    for bytes in ["x".into(), "Dear diary".into(), "add Ada level=5\n".repeat(1_000)] {
        std::fs::write(&path, bytes).unwrap();
        assert_refused(&home, "is not a Woundbook campaign");
    }
    for mode in ["delete", "wal"] {
        std::fs::remove_file(&path).unwrap();
        Connection::open(&path)
            .unwrap()
            .execute_batch(&format!("PRAGMA journal_mode = {mode}; CREATE TABLE cakes (x)"))
            .unwrap();
        assert_refused(&home, "is not a Woundbook campaign");
    }
    std::fs::remove_file(&path).unwrap();
    std::fs::create_dir(&path).unwrap();
    assert_refused(&home, "cannot be opened");
}

#[test]
fn another_programs_journal_is_not_folded_into_its_file() {
    let home = tempdir().unwrap();
    let other = Connection::open(home.path().join(FILE[1])).unwrap();
    other.set_db_config(rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).unwrap();
    other.execute_batch("PRAGMA journal_mode = wal; CREATE TABLE cakes (x)").unwrap();
    drop(other);
    assert_refused(&home, "is not a Woundbook campaign");
}

#[test]
fn a_campaign_from_a_newer_release() {
    let (home, path) = campaign();
    Connection::open(path).unwrap().pragma_update(None, "user_version", 99).unwrap();
    assert_refused(&home, "is from a newer Woundbook (format 99");
}

#[test]
fn a_campaign_that_is_cut_short() {
    let (home, path) = campaign();
    let whole = std::fs::read(&path).unwrap();
    for length in [50, 100, 1_000, 4_096, whole.len() / 2, whole.len() - 4_096, whole.len() - 1] {
        std::fs::write(&path, &whole[..length]).unwrap();
        assert_refused(&home, "is damaged");
    }
}

#[test]
fn a_campaign_whose_state_is_not_as_it_was_saved() {
    for edit in [
        "UPDATE parts SET json = replace(json, '60', '-2147483648') WHERE key = 'creature/1'",
        "DELETE FROM parts WHERE key = 'sheet/2'",
        "DELETE FROM parts WHERE key = 'creature/2'",
        "DELETE FROM parts WHERE key = 'pack'",
        "UPDATE head SET entry = 9223372036854775807",
        "DELETE FROM log",
        "DROP TABLE head",
    ] {
        let (home, path) = campaign();
        Connection::open(path).unwrap().execute_batch(edit).unwrap();
        assert_refused(&home, "is damaged");
    }
}

#[test]
fn a_campaign_that_is_marked_read_only_is_left_alone_even_by_root() {
    let (home, path) = campaign();
    let writable = path.metadata().unwrap().permissions();
    let mut marked = writable.clone();
    marked.set_readonly(true);
    std::fs::set_permissions(&path, marked).unwrap();
    assert_refused_by(&home, "is read-only", &[&["play"], SERVE]);
    assert!(replies(home.path(), &FILE, "hit Ada 5")[0]["error"]["message"].as_str().unwrap().contains("is read-only"));
    std::fs::set_permissions(&path, writable).unwrap();
    assert_eq!(replies(home.path(), &FILE, "hit Ada 5")[0]["ok"], true);
}

#[cfg(unix)]
#[test]
fn a_campaign_in_a_folder_that_cannot_be_written() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    let (home, path) = campaign();
    let mode = |path: &std::path::Path, mode| std::fs::set_permissions(path, PermissionsExt::from_mode(mode)).unwrap();
    // Root may write anywhere, so it runs a copy of the program as nobody. `cp` keeps the copy out of our own forks.
    let program = home.path().join("woundbook");
    assert!(
        std::process::Command::new("cp").arg(env!("CARGO_BIN_EXE_woundbook")).arg(&program).status().unwrap().success()
    );
    let mut command = std::process::Command::new(program);
    if path.metadata().unwrap().uid() == 0 {
        command.uid(65_534).gid(65_534);
    }
    let before = std::fs::read(&path).unwrap();
    mode(&path, 0o666);
    mode(home.path(), 0o555);
    let output = command.current_dir(&home).env("WOUNDBOOK_HOME", home.path()).arg("play").args(FILE).output().unwrap();
    mode(home.path(), 0o755);
    assert!(text(&output.stderr).contains("is read-only, or its folder is"), "{}", text(&output.stderr));
    assert!(std::fs::read(&path).unwrap() == before);
}

#[test]
fn a_locked_campaign_refuses_the_command_and_takes_it_later() {
    let (home, path) = campaign();
    let mut talk = Talk::start(woundbook(home.path()).args(["run", "--json", "--keep-going", "-"]).args(FILE));
    let other = Connection::open(path).unwrap();
    assert_eq!(talk.ask("show")["ok"], true);
    other.execute_batch("BEGIN EXCLUSIVE").unwrap();
    assert!(talk.ask("hit Ada 5")["error"]["message"].as_str().unwrap().contains("is locked by another program"));
    drop(other);
    assert_eq!(talk.ask("hit Ada 1")["ok"], true);
    assert_eq!(talk.ask("show Ada")["creature"]["hp"], 59);
}

#[cfg(unix)]
#[test]
fn a_disk_that_takes_no_more_keeps_every_answered_command() {
    let (home, _) = campaign();
    // A limit on the size of files fails a write part of the way through, as a full disk does.
    let limited = "trap '' XFSZ; ulimit -f 256; exec \"$0\" run --json --keep-going --campaign c.woundbook -";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", limited, env!("CARGO_BIN_EXE_woundbook")]).current_dir(&home).env("WOUNDBOOK_HOME", home.path());
    let mut talk = Talk::start(&mut shell);
    // Each line is long, so that the file soon reaches the limit.
    let hit = format!("hit Ada 1 # {}", "x".repeat(1_500));
    let answers: Vec<_> = (0..50).map(|_| talk.ask(&hit)).collect();
    let saved = answers.iter().filter(|it| it["ok"] == true).count();
    assert!(saved > 0 && answers[49]["error"]["message"].as_str().unwrap().contains("full"), "{}", answers[49]);
    assert_eq!(talk.ask("show Ada")["creature"]["hp"], 60 - saved);
    drop(talk);
    assert_eq!(replies(home.path(), &FILE, "show Ada")[0]["creature"]["hp"], 60 - saved);
}

#[cfg(unix)]
#[test]
fn no_command_is_answered_into_a_file_that_has_been_deleted() {
    let (home, path) = campaign();
    let mut talk = Talk::start(woundbook(home.path()).args(["run", "--json", "-"]).args(FILE));
    assert_eq!(talk.ask("hit Ada 1")["ok"], true);
    std::fs::remove_file(path).unwrap();
    assert!(talk.ask("hit Ada 1")["error"]["message"].as_str().unwrap().contains("moved, replaced or deleted"));
}
