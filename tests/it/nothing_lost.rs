//! Every answered command is there, and none is half there, however programs end or overlap.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::Value;
use tempfile::{TempDir, tempdir};

use crate::common::{Talk, listing, replies, woundbook};
use crate::http::{Client, Server};

const FILE: [&str; 2] = ["--campaign", "c.woundbook"];
const KILLS: usize = 200;
const PARTY: i64 = 12;
const HP: i64 = 1_000_000;
/// It changes every creature's row, so a part of it would show.
const BLOW: &str = "hit party 1";

fn party() -> TempDir {
    let home = tempdir().unwrap();
    replies(home.path(), &FILE, &(0..PARTY).map(|n| format!("add P{n} level=1 hp={HP}\n")).collect::<String>());
    home
}

/// With a given token, so that none is stored beside the campaign.
fn serve(home: &Path) -> Server {
    Server::start(home, &[FILE, ["--token", "t"]].concat())
}

fn run(home: &Path) -> Talk {
    Talk::start(woundbook(home).args(["run", "--json", "--keep-going", "-"]).args(FILE))
}

/// How many blows the table has taken, which must be the same for everyone.
fn blows(shown: &Value) -> i64 {
    let hp: Vec<_> = shown["creatures"]
        .as_array()
        .unwrap_or_else(|| panic!("{shown}"))
        .iter()
        .map(|it| it["hp"].as_i64().unwrap())
        .collect();
    assert_eq!(hp, [hp[0]; PARTY as usize]);
    HP - hp[0]
}

/// The log holds each blow once, and undoing them all gives the party back whole.
fn assert_log_agrees(home: &Path) {
    let taken = blows(&run(home).ask("show"));
    let undone = replies(home, &FILE, &("undo\n".repeat(taken as usize) + "show\nundo"));
    assert_eq!(blows(&undone[taken as usize]), 0);
    assert!(undone.last().unwrap()["events"][0]["text"].as_str().unwrap().starts_with("Undone: add"));
    let file = rusqlite::Connection::open(home.join(FILE[1])).unwrap();
    assert_eq!(file.query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0)).unwrap(), "ok");
}

/// `round` starts a program and says what it finds; then it has it write, kills it after the pause, and counts answers.
fn kill_again_and_again(round: impl Fn(&Path, Duration) -> (i64, i64)) {
    let (home, mut random, mut answered) = (party(), Xoshiro256PlusPlus::seed_from_u64(1), 0);
    for _ in 0..KILLS {
        let (found, more) = round(home.path(), Duration::from_micros(random.random_range(0..8_000)));
        assert!(found == answered || found == answered + 1, "{answered} were answered, and {found} are there");
        answered = found + more;
    }
    assert!(answered >= KILLS as i64);
    assert_log_agrees(home.path());
}

#[test]
fn a_terminal_that_is_killed_while_it_writes_loses_nothing() {
    kill_again_and_again(|home, pause| {
        let mut talk = run(home);
        let found = blows(&talk.ask("show"));
        assert_eq!(talk.ask(&format!("{BLOW}\n").repeat(200))["ok"], true);
        std::thread::sleep(pause);
        talk.child.kill().unwrap();
        let answers = std::iter::repeat_with(|| talk.line()).take_while(|line| !line.is_empty());
        (
            found,
            1 + answers.inspect(|line| assert!(line.starts_with("{\"ok\":true") || !line.ends_with('\n'))).count()
                as i64,
        )
    });
}

/// Nothing if no whole answer came.
fn post_command(port: u16, line: &str) -> Option<Value> {
    let (mut socket, body) =
        (std::net::TcpStream::connect(("127.0.0.1", port)).ok()?, serde_json::json!({ "line": line }).to_string());
    let head = format!("POST /api/commands HTTP/1.0\r\nHost: 127.0.0.1:{port}\r\nAuthorization: Bearer t");
    let request = format!("{head}\r\nContent-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}", body.len());
    socket.write_all(request.as_bytes()).ok()?;
    serde_json::from_str(std::io::read_to_string(socket).ok()?.split_once("\r\n\r\n")?.1).ok()
}

#[test]
fn a_server_that_is_killed_while_it_writes_loses_nothing() {
    kill_again_and_again(|home, pause| {
        let Server { mut talk, client: Client { port }, .. } = serve(home);
        let found = blows(&post_command(port, "show").unwrap());
        assert_eq!(post_command(port, BLOW).unwrap()["ok"], true);
        let stopped = std::sync::atomic::AtomicBool::new(false);
        std::thread::scope(|scope| {
            // Once the server is gone its port may be another test's, so nothing more is sent.
            let post = || (!stopped.load(std::sync::atomic::Ordering::SeqCst)).then(|| post_command(port, BLOW))?;
            let browser =
                scope.spawn(move || std::iter::from_fn(post).inspect(|it| assert_eq!(it["ok"], true)).count());
            std::thread::sleep(pause);
            stopped.store(true, std::sync::atomic::Ordering::SeqCst);
            talk.child.kill().unwrap();
            (found, 1 + browser.join().unwrap() as i64)
        })
    });
}

#[test]
fn a_campaign_whose_making_is_cut_short_opens() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    for _ in 0..40 {
        let home = tempdir().unwrap();
        let mut talk = run(home.path());
        while !home.path().join(FILE[1]).exists() {
            assert_eq!(talk.child.try_wait().unwrap(), None);
            std::thread::sleep(Duration::from_micros(200));
        }
        std::thread::sleep(Duration::from_micros(random.random_range(0..20_000)));
        drop(talk);
        let added = run(home.path()).ask("add Ada level=1");
        assert_eq!(added["ok"], true, "{added}");
    }
}

#[test]
fn two_terminals_and_the_server_write_at_once() {
    let (home, each) = (party(), 100);
    let server = serve(home.path());
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                let answers = replies(home.path(), &FILE, &format!("{BLOW}\n").repeat(each));
                assert_eq!(answers.iter().filter(|it| it["ok"] == true).count(), each);
            });
        }
        (0..each).for_each(|_| assert_eq!(server.command(BLOW)["ok"], true));
    });
    assert_eq!(blows(&server.command("show")), 3 * each as i64);
    assert_log_agrees(home.path());
}

#[test]
fn programs_that_make_one_new_file_at_once_all_write_to_it() {
    for _ in 0..10 {
        let home = tempdir().unwrap();
        let mut talks: Vec<_> = (0..6).map(|_| run(home.path())).collect();
        for (number, talk) in talks.iter_mut().enumerate() {
            let added = talk.ask(&format!("add P{number} level=1"));
            assert_eq!(added["ok"], true, "{added}");
        }
        assert_eq!(talks[0].ask("show")["creatures"].as_array().unwrap().len(), 6);
    }
}

#[test]
fn after_a_clean_exit_the_campaign_is_one_file_that_can_be_copied() {
    let (home, elsewhere) = (party(), tempdir().unwrap());
    assert_eq!(listing(home.path()), [FILE[1]]);
    let mut play = Talk::start(woundbook(home.path()).arg("play").args(FILE));
    play.child.stdin.take().unwrap().write_all(BLOW.as_bytes()).unwrap();
    assert!(play.child.wait().unwrap().success());
    assert_eq!(listing(home.path()), [FILE[1]]);
    std::fs::copy(home.path().join(FILE[1]), elsewhere.path().join(FILE[1])).unwrap();
    assert_eq!(blows(&run(elsewhere.path()).ask("show")), 1);
}

#[cfg(unix)]
#[test]
fn ctrl_c_and_a_closed_window_leave_one_file() {
    let home = party();
    let stop = |mut talk: Talk, signal: &str| {
        assert_eq!(listing(home.path()), [FILE[1]], "an open campaign is one file too");
        let kill = format!("kill -s {signal} {}", talk.child.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        // Waiting would close its input, which also ends it.
        let _input = talk.child.stdin.take();
        talk.child.wait().unwrap();
        assert_eq!(listing(home.path()), [FILE[1]], "{signal}");
    };
    for signal in ["INT", "TERM", "HUP"] {
        for args in [&["run", "-"][..], &["play"]] {
            let mut talk = Talk::start(woundbook(home.path()).args(args).args(FILE));
            talk.say(BLOW);
            talk.until("takes 1");
            stop(talk, signal);
        }
    }
    for signal in ["INT", "TERM"] {
        let server = serve(home.path());
        server.command(BLOW);
        stop(server.talk, signal);
    }
    assert_eq!(blows(&run(home.path()).ask("show")), 8);
}

#[cfg(unix)]
#[test]
fn ctrl_c_waits_for_the_save_in_hand() {
    let home = party();
    for _ in 0..10 {
        let mut talk = run(home.path());
        talk.ask(&format!("{BLOW}\n").repeat(200));
        let kill = format!("kill -s INT {}", talk.child.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        while !talk.line().is_empty() {}
        assert_eq!(listing(home.path()), [FILE[1]]);
    }
}
