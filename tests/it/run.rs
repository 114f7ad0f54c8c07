//! `woundbook run`.

use std::process::Stdio;

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::common::{Talk, feed, replies, text, woundbook};
use crate::http::Server;

const ADA: &str = "add Ada level=5 con=14 hp=60 ac=16\n";

fn oks(replies: &[Value]) -> Vec<bool> {
    replies.iter().map(|reply| reply["ok"] == true).collect()
}

#[test]
fn it_stops_at_the_first_refusal_and_names_its_line() {
    let home = tempdir().unwrap();
    std::fs::write(home.path().join("party.txt"), format!("# the party\n\n{ADA}hit Adda 5\nhit Ada 7\n")).unwrap();
    let output = feed(home.path(), &["run", "party.txt"], "");
    assert_eq!(output.status.code(), Some(1));
    assert!(!text(&output.stdout).contains("takes 7"));
    let error = text(&output.stderr);
    assert!(error.starts_with("party.txt, line 4: ") && error.ends_with("  hit Adda 5\n      ^^^^\n"), "{error}");
}

#[test]
fn keep_going_answers_every_command_and_fails_at_the_end() {
    let (home, script) = (tempdir().unwrap(), format!("{ADA}\n# note\nnonsense\nshow Ada"));
    let replies = replies(home.path(), &[], &script);
    assert_eq!(oks(&replies), [true, false, true]);
    assert_eq!(replies[1]["error"]["line"], 4);
    assert_eq!(feed(home.path(), &["run", "--keep-going", "-"], script).status.code(), Some(1));
    assert_eq!(feed(home.path(), &["run", "--keep-going", "-"], ADA).status.code(), Some(0));
}

#[test]
fn without_a_campaign_nothing_is_written() {
    let home = tempdir().unwrap();
    assert_eq!(oks(&replies(home.path(), &[], ADA)), [true]);
    assert_eq!(home.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_program_can_converse_with_it() {
    let home = tempdir().unwrap();
    let mut talk = Talk::start(woundbook(home.path()).args(["run", "--json", "-"]));
    assert_eq!(talk.ask(ADA)["ok"], true);
    assert_eq!(talk.ask("hit Ada 7")["ok"], true);
    assert_eq!(talk.ask("show Ada")["creature"]["hp"], 53);
}

#[test]
fn a_seed_fixes_the_dice() {
    let (home, script) = (tempdir().unwrap(), ADA.to_owned() + &"roll Ada athletics\n".repeat(20));
    let [first, again, other] = ["1", "1", "2"].map(|seed| replies(home.path(), &["--seed", seed], &script));
    assert_eq!(first, again);
    assert_ne!(first, other);
    let served = Server::start(home.path(), &[]);
    let rolls: Vec<_> = script.lines().map(|line| served.command(line)["roll"].clone()).collect();
    assert_eq!(rolls, first.iter().map(|reply| reply["roll"].clone()).collect::<Vec<_>>());
    let unseeded = || feed(home.path(), &["run", "-"], &script).stdout;
    assert_ne!(unseeded(), unseeded());
}

#[test]
fn a_script_is_the_same_however_it_was_saved() {
    let (home, script) = (tempdir().unwrap(), "add \"Zoë d’Arc\" level=3 hp=20\r\nhit Zoë 3\r\nshow Zoë");
    let marked = format!("\u{feff}{script}");
    let wide = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect::<Vec<_>>();
    let clean = feed(home.path(), &["run", "--json", "-"], script.replace('\r', ""));
    assert!(clean.status.success() && text(&clean.stdout).contains("Zoë d’Arc"));
    for bytes in [
        marked.as_bytes(),
        script.replace('\n', "").as_bytes(),
        &wide(u16::to_le_bytes),
        &wide(u16::to_be_bytes),
        &encoding_rs::WINDOWS_1252.encode(script).0,
    ] {
        std::fs::write(home.path().join("saved.txt"), bytes).unwrap();
        assert_eq!(feed(home.path(), &["run", "--json", "saved.txt"], "").stdout, clean.stdout);
        assert_eq!(feed(home.path(), &["run", "--json", "-"], bytes).stdout, clean.stdout);
    }
}

#[test]
fn an_overlong_line_is_refused_once_and_no_part_of_it_is_obeyed() {
    let script = format!("{ADA}hit Ada 5{}hit Ada 9\nshow Ada", " ".repeat(2_000_000));
    let replies = replies(tempdir().unwrap().path(), &[], &script);
    assert_eq!(oks(&replies), [true, false, true]);
    assert!(replies[1]["error"]["message"].as_str().unwrap().contains("too long"));
    assert_eq!(replies[2]["creature"]["hp"], 60);
}

#[test]
fn a_closed_output_ends_it_quietly() {
    let home = tempdir().unwrap();
    std::fs::write(home.path().join("help.txt"), "help\n").unwrap();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output =
        woundbook(home.path()).args(["run", "help.txt"]).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!(text(&output.stderr), "");
}

#[test]
fn a_missing_script_makes_no_campaign() {
    let home = tempdir().unwrap();
    let output = feed(home.path(), &["run", "--campaign", "new.woundbook", "nowhere.txt"], "");
    assert!(text(&output.stderr).starts_with("The script nowhere.txt cannot be read"));
    assert_eq!((output.status.code(), home.path().read_dir().unwrap().count()), (Some(1), 0));
}

#[test]
fn ask_takes_answers_from_standard_input() {
    let (home, roll) = (tempdir().unwrap(), format!("{ADA}roll Ada attack bonus=5\n"));
    let rolled = json!({ "natural": 12, "total": 17 });
    assert_eq!(replies(home.path(), &["--dice", "ask"], &format!("{roll}=17\n"))[1]["roll"], rolled);
    std::fs::write(home.path().join("roll.txt"), roll).unwrap();
    let output = feed(home.path(), &["run", "--json", "--dice", "ask", "roll.txt"], "12\n");
    assert!(text(&output.stdout).contains(&rolled.to_string()) && text(&output.stderr).contains("d20+5"));
}

#[test]
fn a_missing_or_bad_answer_refuses_the_command_and_leaves_nothing_waiting() {
    let home = tempdir().unwrap();
    let script = format!("{ADA}hit Ada 2d6\nshow Ada\nhit Ada 2d6\n13\nhit Ada 2d6");
    let replies = replies(home.path(), &["--dice", "ask", "--campaign", "c"], &script);
    assert_eq!(oks(&replies), [true, false, true, false, false]);
    assert!(replies[4]["error"]["message"].as_str().unwrap().contains("damage die (2d6)"));
    let later = feed(home.path(), &["play", "--campaign", "c"], "answer\n");
    assert!(text(&later.stdout).contains("No command is waiting") && text(&later.stdout).contains("60/60"));
}

#[test]
fn colour_is_for_terminals_unless_forced() {
    let home = tempdir().unwrap();
    std::fs::write(home.path().join("ada.txt"), ADA).unwrap();
    let coloured = |variables: &[&str]| {
        let mut command = woundbook(home.path());
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE").envs(variables.iter().map(|name| (name, "1")));
        command.args(["run", "ada.txt"]).output().unwrap().stdout.contains(&0x1b)
    };
    assert!(!coloured(&[]) && coloured(&["CLICOLOR_FORCE"]) && !coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}
