//! Seeded random commands.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::dice::Random;
use crate::pack::{OPTIONS, Pack};

pub const CAST: &str =
    "add Ada level=5 con=14 hp=90 ac=18 armor=heavy shield=left hit-dice=5d10 smith=3 feats=shield-master
add Bo level=3 hp=60 wings=2 fly=30 height=30 surgeon=4 feats=healer missing=left-arm
add Vee level=4 con=8
add wight name=Wight
add adult red dragon name=Dragon
add Spider cr=1 hp=80 legs=8 arms=0 ally
action all claw +5 2d6+4 slashing + 1d6 acid x2";

pub const FORMS: &[&str] = &[
    "hit WHO AMOUNT KIND crit",
    "hit WHO AMOUNT KIND + AMOUNT KIND crit",
    "hit WHO AMOUNT",
    "save WHO dex 15 AMOUNT KIND",
    "save all con 12 AMOUNT KIND condition=STATE",
    "fall WHO NUMBER",
    "move WHO NUMBER",
    "heal WHO AMOUNT",
    "temp WHO AMOUNT",
    "injure WHO INJURY",
    "injure WHO INJURY",
    "cure WHO INJURY",
    "fix WHO INJURY by=WHO",
    "fix WHO INJURY by=Bo healer",
    "repair WHO by=Ada",
    "surgery WHO INJURY by=Bo",
    "condition WHO +STATE",
    "condition WHO +STATE until=end:WHO",
    "condition WHO +STATE for=1m",
    "condition WHO -STATE",
    "fight",
    "fight surprised=WHO",
    "next",
    "next",
    "next",
    "end",
    "attack WHO WHO",
    "attack WHO WHO multiattack",
    "rest short",
    "rest long",
    "rest short Ada=1",
    "wait NUMBERm",
    "wait NUMBERs",
    "set WHO hp=NUMBER",
    "set WHO max-hp=NUMBER",
    "set WHO armor=none",
    "set WHO fly=30 height=NUMBER",
    "set WHO legs=0",
    "armor WHO off",
    "armor WHO on",
    "hold WHO right axe",
    "deathsave WHO",
    "stabilize WHO",
    "revive WHO",
    "down WHO",
    "kill WHO",
    "remove WHO",
    "add goblin x2",
    "clear",
    "initiative WHO NUMBER",
    "hide WHO",
    "option SETTING",
    "roll WHO attack",
    "show WHO",
    "show",
    "amend crit",
    "succeed WHO",
    "retract NUMBER",
    "correct NUMBER hit WHO AMOUNT KIND crit",
    "insert NUMBER add wolf",
];

fn fillings(slot: &str) -> Vec<String> {
    let pack = Pack::built_in();
    let words = |words: &str| words.split(' ').map(str::to_owned).collect();
    match slot {
        "WHO" => words("Ada Ada Bo Bo Vee Wight Dragon Spider"),
        "AMOUNT" => words("0 3 19 25 2d6+9 6d8"),
        "NUMBER" => words("0 1 5 12 30 90"),
        "KIND" => pack.damage_types.keys().map(ToString::to_string).collect(),
        "INJURY" => pack.injuries.keys().map(ToString::to_string).collect(),
        "STATE" => pack.conditions.keys().map(ToString::to_string).collect(),
        _ => OPTIONS
            .iter()
            .flat_map(|it| (it.values)().into_iter().map(|value| format!("{} {value}", it.name)))
            .collect(),
    }
}

pub fn line() -> impl Strategy<Value = String> {
    line_like(FORMS.to_vec())
}

pub fn line_like(forms: Vec<&'static str>) -> impl Strategy<Value = String> {
    (select(forms), any::<u64>()).prop_map(|(form, seed)| {
        let (mut line, mut random) = (form.to_owned(), Random::seeded(seed));
        for slot in ["WHO", "AMOUNT", "NUMBER", "KIND", "INJURY", "STATE", "SETTING"] {
            while line.contains(slot) {
                let words = fillings(slot);
                line = line.replacen(slot, &words[random.roll(words.len() as u32) as usize - 1], 1);
            }
        }
        line
    })
}

pub fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() }
}
