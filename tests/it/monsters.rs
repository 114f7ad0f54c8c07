//! Every built-in monster plays all that it has.

use serde_json::Value;
use woundbook::Game;

fn names<'a>(list: &'a Value, key: &'a str) -> impl Iterator<Item = &'a str> {
    list.as_array().into_iter().flatten().filter_map(move |item| item[key].as_str())
}

/// The commands that try a row of the bestiary, which is on the table as M.
fn script(stats: &Value) -> Vec<String> {
    let mut lines = vec!["fight M=20 Ada=10".to_owned()];
    for granted in stats["derived"]["features"].as_array().into_iter().flatten() {
        if granted["feature"]["zone"].is_string() {
            lines.push(format!("within M {} Ada", granted["id"]));
        }
    }
    for action in names(&stats["actions"], "name") {
        lines.push(format!("attack M Ada \"{action}\" charged ally-near bonus=20"));
        lines.push("revive Ada".into());
    }
    lines.extend(["attack Ada M sword", "next", "next", "kill M", "next"].map(String::from));
    lines
}

fn play(edition: &str, file: &str) {
    for (seed, row) in (0..).zip(file.lines().skip(1)) {
        let (name, stats) = (row.split(['|', '\t']).next().unwrap(), row.rsplit('\t').next().unwrap());
        let (mut game, stats) = (Game::new(seed), serde_json::from_str::<Value>(stats).unwrap());
        let opening = [
            &format!("option edition {edition}"),
            "add Ada cr=30 con=30 hp=9000 ac=1",
            "action Ada sword +30 1 slashing",
            &format!("add \"{name}\" name=M hp=900"),
        ];
        for line in opening.map(String::from).into_iter().chain(script(&stats)) {
            // Some have only names for actions, and few can kill her.
            let is_usual = |why: String| line.starts_with("revive") || why.contains("has no action");
            if let Some(refusal) = game.run(&line).err().filter(|it| !is_usual(it.to_string())) {
                panic!("{name}: {line}: {refusal}");
            }
        }
        for spell in names(&stats["build"]["spells"], "id") {
            let refusal = game.run(&format!("set Ada spells={spell}")).err();
            assert!(refusal.is_none(), "{name} has the unknown spell {spell}");
        }
    }
}

#[test]
fn those_of_2014() {
    play("2014", include_str!("../../src/bestiary/srd-5.1.tsv"));
}

#[test]
fn those_of_2024() {
    play("2024", include_str!("../../src/bestiary/srd-5.2.tsv"));
}
