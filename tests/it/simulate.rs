//! `woundbook simulate`.

use std::process::Output;

use serde_json::{Value, json};

use crate::common::{feed, replies, text};

const PARTY: &str = "add Ada level=5 con=14 hp=44 ac=16\nadd Bo level=5 con=12 hp=33 ac=14\n\
                     action Ada sword +7 2d6+4 slashing x2\naction Bo bow +7 1d8+4 piercing x2 ranged\n";

fn output(args: &str, script: &str) -> Output {
    let args: Vec<_> = ["simulate"].into_iter().chain(args.split_whitespace()).chain(["-"]).collect();
    feed(tempfile::tempdir().unwrap().path(), &args, script)
}

fn printed(args: &str, script: &str) -> String {
    let output = output(args, script);
    assert!(output.status.success(), "{}", text(&output.stderr));
    text(&output.stdout).to_owned()
}

fn report(args: &str, script: &str) -> Value {
    serde_json::from_str(&printed(&format!("--json --seed 7 {args}"), script)).unwrap()
}

fn refusal(args: &str, script: &str) -> String {
    let output = output(args, script);
    assert!(matches!(output.status.code(), Some(1 | 2)) && output.stdout.is_empty(), "{output:?}");
    text(&output.stderr).to_owned()
}

fn ogres() -> String {
    format!("{PARTY}add ogre x2\nfight\n")
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn the_json_has_the_fights_and_each_characters_chances() {
    let report = report("--runs 300", &ogres());
    assert_eq!(report["fights"], 300);
    let characters = report["characters"].as_array().unwrap();
    assert_eq!(characters.iter().map(|it| &it["name"]).collect::<Vec<_>>(), ["Ada", "Bo"]);
    for character in characters {
        let [injured, dropped, died] = ["injured", "dropped", "died"].map(|key| number(&character[key]));
        assert!(0.0 < injured && injured < 1.0 && 0.0 < died && died < dropped && dropped < 1.0, "{character}");
    }
    assert_eq!(report["baseline"]["party"]["injured"], 0.0);
    let gap = &report["difference"]["party"]["died"];
    let whole = number(&report["party"]["died"]) - number(&report["baseline"]["party"]["died"]);
    let parts = number(&gap["from_injuries"]["mean"]) + number(&gap["from_death_saves"]["mean"]);
    assert!((number(&gap["mean"]) - whole).abs() < 1e-12 && (parts - whole).abs() < 1e-12, "{gap}");
    assert!(number(&gap["low"]) < whole && whole < number(&gap["high"]), "{gap}");

    let alone = self::report("--runs 300 --no-baseline", &ogres());
    assert_eq!((alone.get("baseline"), alone.get("difference")), (None, None));
    assert_eq!(alone["characters"], report["characters"]);
}

#[test]
fn one_seed_gives_the_same_bytes_on_any_number_of_threads() {
    let day = format!("{}rest short\nadd goblin x3\nfight\n", ogres());
    let bytes = |seed, threads| printed(&format!("--json --runs 900 --seed {seed} --threads {threads}"), &day);
    let one = bytes(7, 1);
    assert_eq!([&one, &one], [&bytes(7, 2), &bytes(7, 5)]);
    let chances = |json: &str| serde_json::from_str::<Value>(json).unwrap()["characters"].clone();
    assert_ne!(chances(&one), chances(&bytes(8, 1)));
}

#[test]
fn simulated_frequencies_agree_with_the_exact_odds() {
    const RUNS: f64 = 10_000.0;
    let agree = |table: &str, question: &str, exact: &str, fight: &str, simulated: &str| {
        let answers = replies(tempfile::tempdir().unwrap().path(), &[], &format!("{table}{question}\n"));
        let exact = number(&answers.last().unwrap()["odds"][exact]);
        let report =
            report(&format!("--runs {RUNS} --no-baseline --round-limit 1 --aid none"), &format!("{table}{fight}\n"));
        let seen = number(&report["characters"][0][simulated]);
        let deviation = (exact * (1.0 - exact) / RUNS).sqrt();
        assert!(exact > 0.02 && (seen - exact).abs() < 4.0 * deviation, "{question}: {seen} against {exact}");
    };
    let duel = |action: &str| {
        let ada = "add Ada level=5 con=14 hp=90 ac=16\naction Ada poke +0 1 piercing";
        format!("{ada}\nadd Brute cr=5 hp=500\naction Brute blow {action}\n")
    };
    for blow in ["+6 2d8+4 slashing", "save dex 15 8d6 fire"] {
        let question = format!("odds Ada {}{blow}", if blow.starts_with('+') { "attack " } else { "" });
        agree(&duel(blow), &question, "injury", "fight Brute=20 Ada=1", "injured");
    }
    // Bo's one blow always ends the fight, and Ada is left to her death saves.
    let dying = "add Ada level=5 con=14 hp=44\nadd Bo level=5 hp=44\naction all zap save dex 30 50 force\n\
                 add rat\ndown Ada\n";
    agree(dying, "odds Ada death", "death", "fight Bo=20 Ada=10 Rat=1", "died");
}

#[test]
fn a_day_carries_injuries_from_fight_to_fight() {
    let day = |between: &str| {
        report("--runs 100", &format!("{PARTY}add rat\nfight\n{between}\nrest short\nadd rat x2\nfight\n"))
    };
    let (sound, hurt) = (day(""), day("injure Ada broken-leg"));
    assert_eq!(hurt["fights"], 200);
    assert!(number(&sound["encounters"][1]["injuries_carried"]) < 0.5);
    assert!(number(&hurt["encounters"][0]["injuries_carried"]) < 0.5);
    assert!(number(&hurt["encounters"][1]["injuries_carried"]) >= 1.0);
    assert_eq!(hurt["carried"]["characters"][0]["injured"], 1.0);
    assert_eq!(hurt["carried"]["injuries"][0]["name"], "Broken Leg");
}

#[test]
fn a_fight_that_cannot_end_stops_and_says_so() {
    let script =
        "add Ada level=5 hp=44 immune=fire\nadd Wisp cr=1 hp=9 immune=fire\naction all flame +5 1d6 fire\nfight\n";
    let report = report("--runs 20 --round-limit 8", script);
    assert_eq!((&report["unfinished"], &report["party"]["rounds"]), (&json!(20), &json!(8.0)));
    assert!(printed("--runs 20", script).contains("20 of the fights could not end, and stopped at the limit of 100"));
}

#[test]
fn what_cannot_be_fought_is_refused_with_its_cure() {
    let unarmed = refusal("", "add Ada level=5 hp=44\nadd ogre\nfight\n");
    assert!(unarmed.contains("action Ada"), "{unarmed}");
    assert!(refusal("", "add ogre\nfight\n").contains("no characters"));
    assert!(refusal("", &format!("{PARTY}fight\n")).contains("no living monsters"));
    assert!(refusal("", PARTY).contains("no fight to simulate"));
    assert!(refusal("--rules missing.toml", &ogres()).contains("missing.toml cannot be read"));
    assert!(refusal("--against massive-multiple=many", &ogres()).contains("massive-multiple cannot be"));
}

#[test]
fn a_replay_is_the_run_that_was_counted() {
    let report = report("--runs 300", &ogres());
    let first = report["examples"]["injury"].as_u64().unwrap();
    let injures = |run: u64, twin: &str| {
        let log = self::report(&format!("--replay {run} {twin}"), &ogres());
        let mut events = log["events"].as_array().unwrap().iter();
        events.any(|it| it["type"] == "injury" && (it["creature"] == "Ada" || it["creature"] == "Bo"))
    };
    assert_eq!((1..=first).find(|&run| injures(run, "")), Some(first));
    assert!(!injures(first, "--twin"));
    assert!(printed(&format!("--seed 7 --replay {first}"), &ogres()).contains("Ogre"));
}

#[test]
fn two_packs_are_compared_as_each_plays_alone() {
    let alone = |pack: &str| report(&format!("--runs 300 --no-baseline --rules {pack}"), &ogres());
    let (grim, gentle) = (alone("grim"), alone("gentle"));
    assert_ne!(grim["characters"], gentle["characters"]);
    let both = report("--runs 300 --rules grim --against-rules gentle", &ogres());
    assert_eq!((&both["rules"], &both["characters"]), (&grim["rules"], &grim["characters"]));
    assert_eq!(both["baseline"]["characters"], gentle["characters"]);
    let gap = number(&grim["party"]["injured"]) - number(&gentle["party"]["injured"]);
    assert!((number(&both["difference"]["party"]["injured"]["mean"]) - gap).abs() < 1e-12);

    let same = report("--runs 300 --rules grim --against-rules grim", &ogres());
    assert_eq!(same["baseline"]["party"], same["party"]);
}

#[test]
fn two_sets_of_options_are_compared_as_each_plays_alone() {
    // A fight's dice follow its place in the script, so both scripts have the line.
    let script = |switch: &str| format!("option crit-trigger {switch}\n{}", ogres());
    let both = report("--runs 300 --against crit-trigger=off", &script("on"));
    let alone = report("--runs 300 --no-baseline", &script("off"));
    assert!(number(&both["difference"]["party"]["injured"]["low"]) > 0.0);
    assert_eq!(both["baseline"]["party"], alone["party"]);
}
