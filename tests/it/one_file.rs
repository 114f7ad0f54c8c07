//! Once a command is answered, the campaign's file alone holds it. A journal goes only into its own file.

use std::path::Path;

use rusqlite::Connection;
use rusqlite::config::DbConfig;
use serde_json::Value;
use tempfile::{TempDir, tempdir};

use crate::common::{feed, listing, replies, text};
use crate::http::Server;

const FILE: &str = "a.woundbook";

fn play(home: &Path, file: &str, script: &str) -> Vec<Value> {
    replies(home, &["--campaign", file], script)
}

fn hp(home: &Path, file: &str) -> Value {
    play(home, file, "show Ada")[0]["creature"]["hp"].take()
}

/// A server whose Ada has 1,000 hit points less so many hits.
fn served(hits: usize) -> (TempDir, Server) {
    let home = tempdir().unwrap();
    let server = Server::start(home.path(), &["--campaign", FILE]);
    server.play(&format!("add Ada level=5 hp=1000{}", "\nhit Ada 1".repeat(hits)));
    (home, server)
}

fn copy(home: &Path, from: &str, to: &str) {
    std::fs::copy(home.join(from), home.join(to)).unwrap();
}

#[test]
fn a_copy_of_an_open_campaign_has_every_answered_command() {
    let (home, _server) = served(50);
    copy(home.path(), FILE, "copy");
    assert_eq!(hp(home.path(), "copy"), 950);
}

#[cfg(unix)]
#[test]
fn a_campaign_that_is_renamed_while_it_is_open_takes_its_commands_along() {
    let (home, server) = served(50);
    let home = home.path();
    std::fs::rename(home.join(FILE), home.join("b")).unwrap();
    assert!(server.command("hit Ada 1")["error"]["message"].as_str().unwrap().contains("was moved"));
    // The server must not take the journal of the name's new owner for its own.
    play(home, FILE, "add Ada level=1 hp=7");
    let writer = cut_short(&home.join(FILE));
    server.get("/api/state");
    server.get("/api/log");
    assert!(home.join(format!("{FILE}-journal")).exists());
    drop((writer, server));
    assert_eq!((hp(home, "b"), hp(home, FILE)), (Value::from(950), Value::from(7)));
}

#[test]
fn a_newer_copy_can_replace_the_campaign_of_a_server_that_was_killed() {
    let (home, server) = served(30);
    let home = home.path();
    drop(server);
    copy(home, FILE, "newer");
    play(home, "newer", "hit Ada 70");
    copy(home, "newer", FILE);
    assert_eq!(hp(home, FILE), 900);
}

/// A program in the middle of a save, which has changed the file and not yet deleted its journal.
fn cut_short(path: &Path) -> Connection {
    let writer = Connection::open(path).unwrap();
    writer.execute_batch("BEGIN; DELETE FROM parts; CREATE TABLE half (x)").unwrap();
    writer.cache_flush().unwrap();
    writer
}

/// Ada has 60 hit points in `crashed`, once its journal is played back, and 57 in `newer`.
fn crashed_while_saving() -> TempDir {
    let folder = tempdir().unwrap();
    let home = folder.path();
    play(home, "newer", "add Ada level=5 hp=60");
    let writer = cut_short(&home.join("newer"));
    copy(home, "newer", "crashed");
    copy(home, "newer-journal", "crashed-journal");
    drop(writer);
    play(home, "newer", &"hit Ada 1\n".repeat(3));
    folder
}

#[test]
fn a_save_that_was_cut_short_is_taken_back() {
    let home = crashed_while_saving();
    assert_eq!(hp(home.path(), "crashed"), 60);
    assert_eq!(listing(home.path()), ["crashed", "newer"]);
}

#[test]
fn its_journal_is_not_played_into_a_newer_copy() {
    let home = crashed_while_saving();
    copy(home.path(), "newer", "crashed");
    assert_eq!(hp(home.path(), "crashed"), 57);
    assert_eq!(listing(home.path()), ["crashed", "crashed-journal.kept-1", "newer"]);
}

#[test]
fn its_journal_is_kept_when_the_file_has_been_renamed() {
    let home = crashed_while_saving();
    let home = home.path();
    std::fs::rename(home.join("crashed"), home.join("b")).unwrap();
    let told = feed(home, &["play", "--campaign", "crashed"], "");
    assert!(text(&told.stderr).contains("crashed-journal.kept-1"), "{}", text(&told.stderr));
    copy(home, "crashed-journal.kept-1", "b-journal");
    assert_eq!(hp(home, "b"), 60);
}

/// Saves a name as format 1 saved a command, so many times, and ends as a program that is killed does.
fn name_in_format_1(path: &Path, name: &str, times: usize, then: &str) {
    let file = Connection::open(path).unwrap();
    file.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).unwrap();
    let save = format!(
        "BEGIN; REPLACE INTO settings VALUES ('name', '{name}'); UPDATE head SET revision = revision + 1; END;"
    );
    file.execute_batch(&format!("PRAGMA journal_mode = wal; {} {then}", save.repeat(times))).unwrap();
}

fn format_1(home: &Path, file: &str) -> std::path::PathBuf {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1/campaign.woundbook");
    std::fs::copy(fixture, home.join(file)).unwrap();
    home.join(file)
}

fn name(home: &Path, file: &str) -> Value {
    Server::start(home, &["--campaign", file]).get("/api/campaigns").json()["campaigns"][0]["name"].take()
}

fn journals(home: &Path) -> Vec<String> {
    listing(home).into_iter().filter(|name| name.starts_with(&format!("{FILE}-"))).collect()
}

#[test]
fn the_log_that_format_1_left_is_folded_in() {
    for then in ["", "PRAGMA wal_checkpoint"] {
        let home = tempdir().unwrap();
        name_in_format_1(&format_1(home.path(), FILE), "Tomb", 30, then);
        assert_eq!(journals(home.path()).len(), 2);
        assert_eq!(name(home.path(), FILE), "Tomb");
        assert_eq!(journals(home.path()), [""; 0]);
    }
}

#[test]
fn programs_that_open_a_format_1_campaign_at_once_all_play_on_it() {
    let home = tempdir().unwrap();
    name_in_format_1(&format_1(home.path(), FILE), "Tomb", 30, "");
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(play(home.path(), FILE, "temp Bran 1")[0]["ok"], true));
        }
    });
    assert_eq!(name(home.path(), FILE), "Tomb");
}

#[test]
fn the_log_that_format_1_left_is_not_folded_into_another_copy() {
    for (commands, upgraded) in [(5, false), (30, false), (40, false), (40, true)] {
        let (home, elsewhere) = (tempdir().unwrap(), tempdir().unwrap());
        name_in_format_1(&format_1(home.path(), FILE), "Tomb", 30, "");
        let newer = format_1(elsewhere.path(), FILE);
        name_in_format_1(&newer, "Keep", commands, "PRAGMA wal_checkpoint(truncate)");
        if upgraded {
            play(elsewhere.path(), FILE, "show");
        }
        std::fs::copy(newer, home.path().join(FILE)).unwrap();
        assert_eq!(name(home.path(), FILE), "Keep", "{commands}");
        assert_eq!(journals(home.path()), [format!("{FILE}-wal.kept-1")]);
    }
}

#[test]
fn the_log_of_a_renamed_format_1_campaign_is_kept() {
    let (home, elsewhere) = (tempdir().unwrap(), tempdir().unwrap());
    name_in_format_1(&format_1(home.path(), FILE), "Tomb", 30, "");
    std::fs::rename(home.path().join(FILE), elsewhere.path().join("b")).unwrap();
    play(home.path(), FILE, "add Ada level=1");
    std::fs::rename(home.path().join(format!("{FILE}-wal.kept-1")), elsewhere.path().join("b-wal")).unwrap();
    assert_eq!(name(elsewhere.path(), "b"), "Tomb");
}

#[test]
fn a_read_only_campaign_is_shown_exported_backed_up_and_restored_from() {
    let [present, old, logged] = [(); 3].map(|()| tempdir().unwrap());
    [&present, &old, &logged].iter().for_each(|home| drop(format_1(home.path(), FILE)));
    play(present.path(), FILE, "show");
    name_in_format_1(&logged.path().join(FILE), "Tomb", 3, "");
    for home in [&present, &old, &logged] {
        let (home, elsewhere) = (home.path(), tempdir().unwrap());
        let mut marked = home.join(FILE).metadata().unwrap().permissions();
        marked.set_readonly(true);
        std::fs::set_permissions(home.join(FILE), marked).unwrap();
        let state = || (listing(home), std::fs::read(home.join(FILE)).unwrap());
        let (before, told) = (state(), play(home, FILE, "show Bran\nlog 1\nhit Bran 1\nshow Bran"));
        assert!(told[0]["ok"] == true && told[1]["ok"] == true && told[0] == told[3], "{told:?}");
        assert!(told[2]["error"]["message"].as_str().unwrap().contains("is read-only"), "{}", told[2]);
        let [backup, restored] = ["backup", "restored"].map(|name| elsewhere.path().join(name).display().to_string());
        for args in [
            &["export", "campaign", "--campaign", FILE][..],
            &["backup", &backup, "--campaign", FILE],
            &["restore", FILE, "--campaign", &restored],
        ] {
            let output = feed(home, args, "");
            assert!(output.status.success(), "{args:?}: {}", text(&output.stderr));
        }
        for copy in ["backup", "restored"] {
            assert_eq!(play(elsewhere.path(), copy, "show Bran")[0], told[0]);
            assert_eq!(name(elsewhere.path(), copy) == "Tomb", home == logged.path());
        }
        assert!(state() == before, "{:?}", listing(home));
    }
}

#[cfg(unix)]
#[test]
fn an_export_that_fills_the_disk_leaves_the_earlier_one() {
    let home = tempdir().unwrap();
    play(home.path(), FILE, "add goblin x30");
    std::fs::write(home.path().join("out.json"), "earlier").unwrap();
    // A limit on the size of files fails a write part of the way through, as a full disk does.
    let limited = format!("trap '' XFSZ; ulimit -f 8; exec \"$0\" export campaign --campaign {FILE} -o out.json");
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &limited, env!("CARGO_BIN_EXE_woundbook")]);
    let output = shell.current_dir(&home).env("WOUNDBOOK_HOME", home.path()).output().unwrap();
    assert!(text(&output.stderr).contains("out.json cannot be written"), "{}", text(&output.stderr));
    assert_eq!(std::fs::read_to_string(home.path().join("out.json")).unwrap(), "earlier");
    assert_eq!(listing(home.path()), [FILE, "out.json"]);
}

#[cfg(unix)]
#[test]
fn an_export_goes_through_a_link_and_into_a_pipe() {
    let home = tempdir().unwrap();
    let export = |to| feed(home.path(), &["export", "template", "-o", to], "").stdout;
    std::fs::write(home.path().join("real"), "earlier").unwrap();
    std::os::unix::fs::symlink("real", home.path().join("link")).unwrap();
    export("link");
    assert_eq!(std::fs::read(home.path().join("real")).unwrap(), export("/dev/stdout"));
}
