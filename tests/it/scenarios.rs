//! Plays the files of `tests/scenarios`, which are written in the table's own notation.
//!
//! `## title` starts a scenario on an empty table, and the lines above the first title open each of them.
//! Every die is given on its line. Besides commands there are:
//!
//! ```text
//! ? Ada hp=41 injuries=broken-leg:left-leg[19]*   what `show Ada` must say (`*` is quick-fixed)
//! = total=9                                       what the last `roll` must say
//! ! fix Ada shocked                               a command that must be refused
//! ~ has no quick fix                              words in the last answer or refusal
//! ~~ Goblin                                       words that the players must not get from it
//! ```

use std::path::Path;

use itertools::Itertools;
use serde_json::Value;

use crate::common::replies;

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn figure(reply: &Value, key: &str) -> String {
    let (creature, yes) = (&reply["creature"], |value: &Value| if value == true { "yes" } else { "no" }.to_owned());
    let saves = &creature["death_saves"];
    let injury = |it: &Value| {
        let limb = it["limb"].as_str().map(|limb| format!(":{limb}")).unwrap_or_default();
        let left = it["healing_left"].as_i64().map_or("-".into(), |left| left.to_string());
        format!("{}{limb}[{left}]{}", text(&it["id"]), if it["fixed"] == true { "*" } else { "" })
    };
    match key {
        "hp" | "status" | "threshold" | "ac" | "xp" | "note" => text(&creature[key]),
        "max" | "temp" => text(&creature[format!("{key}_hp")]),
        "walk" | "fly" => text(&creature["speed"][key]),
        "death" => text(&saves["modifier"]),
        "saves" => format!("{}/{}", saves["successes"], saves["failures"]),
        "injuries" if creature[key][0].is_null() => "none".into(),
        "injuries" => creature[key].as_array().unwrap().iter().map(injury).join(","),
        "conditions" if creature[key][0].is_null() => "none".into(),
        "conditions" => creature[key].as_array().unwrap().iter().map(text).join(","),
        "mark" => yes(&creature["huge_mark"]),
        "react" => yes(&creature["can_react"]),
        "clock" => text(&reply[key]),
        "grade" | "adjusted_xp" => text(&reply["difficulty"][key]),
        "total" | "natural" => text(&reply["roll"][key]),
        "slots" => creature[key].as_array().unwrap().iter().join(","),
        _ if let Some(id) = key.strip_prefix("uses.") => text(&creature["uses"][id]),
        _ => panic!("a scenario cannot ask for {key}"),
    }
}

fn differences(reply: &Value, wanted: &[String]) -> Vec<String> {
    let differs = |pair: &String| {
        let (key, value) = pair.split_once('=').unwrap();
        if key == "has" || key == "not" {
            let conditions = reply["creature"]["conditions"].as_array().unwrap();
            let holds = value.split(',').all(|name| conditions.contains(&name.into()) == (key == "has"));
            return (!holds).then(|| format!("wanted {pair}, found {}", reply["creature"]["conditions"]));
        }
        (figure(reply, key) != value).then(|| format!("wanted {pair}, found {}", figure(reply, key)))
    };
    wanted.iter().filter_map(differs).collect()
}

fn words(reply: &Value, fields: &[&str]) -> String {
    let events = reply["events"].as_array().into_iter().flatten().chain([&reply["error"]]);
    events.flat_map(|event| fields.iter().filter_map(|&field| event[field].as_str())).join(" ")
}

fn command(line: &str) -> Option<String> {
    match line.split_once(' ') {
        Some(("=" | "~" | "~~", _)) => None,
        Some(("?", rest)) => Some(format!("show \"{}\"", shlex::split(rest).unwrap()[0])),
        Some(("!", rest)) => Some(rest.into()),
        _ => Some(line.into()),
    }
}

/// The first thing that goes wrong, if any.
fn play(lines: &[&str], args: &[&str]) -> Option<String> {
    let (home, script) = (tempfile::tempdir().unwrap(), lines.iter().filter_map(|line| command(line)).join("\n"));
    let (mut answers, mut reply) =
        (replies(home.path(), &[&["--dice", "given"], args].concat(), &script).into_iter(), Value::Null);
    for line in lines {
        if command(line).is_some() {
            reply = answers.next().unwrap_or(Value::Null);
            if reply["ok"] != !line.starts_with('!') {
                return Some(format!("{line}\n    answered {reply}"));
            }
        }
        let (said, public) = (words(&reply, &["text", "why", "message"]), words(&reply, &["public"]));
        let wrong = match line.split_once(' ') {
            Some(("?", rest)) => differences(&reply, &shlex::split(rest).unwrap()[1..]),
            Some(("=", rest)) => differences(&reply, &shlex::split(rest).unwrap()),
            Some(("~", wanted)) if !said.contains(wanted) => vec![format!("it said: {said}")],
            Some(("~~", secret)) if public.contains(secret) || !said.contains(secret) => {
                vec![format!("the game master got: {said}"), format!("the players got: {public}")]
            }
            _ => Vec::new(),
        };
        if !wrong.is_empty() {
            return Some(format!("{line}\n    {}", wrong.join("; ")));
        }
    }
    None
}

/// Plays every scenario of one file. `args` go to `woundbook run`.
pub fn check(file: &str, args: &[&str]) {
    with_scenarios(file, |scenarios| {
        let fault = |(title, lines): &Scenario| Some(format!("{title}\n  {}", play(lines, args)?));
        scenarios.iter().filter_map(fault).join("\n")
    });
}

/// The same in one run, up to the first fault, for many scenarios under a pack that is slow to check.
pub fn check_in_one_run(file: &str, args: &[&str]) {
    with_scenarios(file, |scenarios| {
        let lines = scenarios.iter().flat_map(|it| it.1.iter().copied().chain(["remove all", "clear"]));
        play(&lines.collect_vec(), args).unwrap_or_default()
    });
}

/// A title and its lines.
type Scenario<'a> = (&'a str, Vec<&'a str>);

fn with_scenarios(file: &str, faults_of: impl Fn(&[Scenario]) -> String) {
    let source =
        std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/scenarios").join(file)).unwrap();
    let (mut opening, mut scenarios) = (Vec::new(), Vec::<Scenario>::new());
    for line in source.lines().map(str::trim) {
        if let Some(title) = line.strip_prefix("## ") {
            scenarios.push((title, opening.clone()));
        } else if !line.is_empty() && !line.starts_with('#') {
            scenarios.last_mut().map_or(&mut opening, |(_, lines)| lines).push(line);
        }
    }
    assert!(!scenarios.is_empty(), "{file} has no scenario");
    let faults = faults_of(&scenarios);
    assert!(faults.is_empty(), "{file}:\n{faults}");
}

macro_rules! files {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            check(concat!(stringify!($name), ".txt"), &[]);
        }
    )*};
}

files!(triggers, choosing, effects, dying, recovery, options, edges, tracker, attacks, conditions, language, sentences);
files!(corrections, ranges, mobs);
files!(downtime, experience, notation);
files!(classes, features, spells, monsters);
files!(casting, summons, treating);

#[test]
fn classes_2024() {
    check("classes-2024.txt", &[]);
}

#[test]
fn base_rules() {
    check("base-rules.txt", &[]);
}

#[test]
fn a_wrong_claim_is_caught() {
    for claim in ["? Ada hp=8", "? Ada has=prone", "! show Ada", "~ dragon", "~~ Ada", "hit Bo 1"] {
        assert!(play(&["add Ada level=1 hp=9", claim], &[]).is_some(), "{claim}");
    }
}
