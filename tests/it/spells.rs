//! Every spell of both editions, the search for them, and what an injury's card says of them.

use itertools::Itertools;
use serde_json::Value;
use woundbook::Game;

use crate::common::{feed, text};

const TABLE: [&str; 7] = [
    "add Mira level=20 class=wizard int=20 con=14 hp=900 ac=12 spells=shield slots=9,9,9,9,9,9,9,9,9",
    "add Ada level=9 con=14 hp=200 ac=14",
    "add Brute cr=5 type=humanoid con=12 hp=140 ac=11",
    "add Beast cr=0 type=beast con=12 hp=25 ac=11",
    "action Brute club +7 2d6+4 bludgeoning",
    "hit Ada 30 fire",
    "fight Mira=20 Brute=15 Beast=10 Ada=5",
];

fn game(seed: u64, lines: &[&str]) -> Game {
    let mut game = Game::new(seed);
    lines.iter().for_each(|line| _ = game.run(line).unwrap_or_else(|why| panic!("{line}: {why}")));
    game
}

fn json(game: &mut Game, line: &str) -> Value {
    serde_json::from_str(&game.run(line).unwrap_or_else(|why| panic!("{line}: {why}")).json()).unwrap()
}

/// Each spell's id and data, with those of SRD 5.2 on top for 2024.
fn library(edition: &str) -> toml::Table {
    let files = [
        include_str!("../../src/pack/library/spells-5.1.toml"),
        include_str!("../../src/pack/library/spells-5.2.toml"),
    ];
    let spells = |text: &&str| text.parse::<toml::Table>().unwrap()["spells"].as_table().unwrap().clone();
    files.iter().take(if edition == "2024" { 2 } else { 1 }).flat_map(spells).collect()
}

/// Casts it, and at its lowest and highest level plays a round with what it leaves and then ends it.
fn cast(mut game: Game, id: &str, spell: &toml::Value, level: i64) {
    let (data, least) = (spell.to_string(), spell["spell"]["level"].as_integer().unwrap());
    let takes_form = data.contains("shape =") || (data.contains("\"summon\"") && !data.contains("blocks"));
    let targets =
        if data.contains("shape =") { "Ada" } else { ["Brute,Ada", "Beast,Brute", "Ada,Beast"][level as usize % 3] };
    let line = format!("cast Mira {id} {targets} level={level}{}", if takes_form { " form=wolf" } else { "" });
    let reply = game.run(&line).unwrap_or_else(|why| panic!("{line}: {why}"));
    assert!(reply.sentences().any(|it| it.starts_with("Mira casts ")), "{line}");
    let mira = json(&mut game, "show Mira");
    // One who has changed shape has the form's slots.
    if mira["creature"]["slots"][0].is_number() {
        assert_eq!(mira["creature"]["slots"], Value::from_iter((1..=9).map(|it| 9 - i64::from(it == level))), "{line}");
    }
    if level != least || spell.get("lasting").is_none() && !takes_form && !data.contains("blocks") {
        return;
    }
    // A spell may grant nothing to use, or have killed the one named, so these may be refused. They may not panic.
    for line in
        [format!("use Mira {id} Brute"), format!("within Mira {id} Brute,Beast enters"), "attack Brute Ada club".into()]
    {
        _ = game.run(&line);
    }
    for after in ["next", "next", "next", "next", "kill Mira"] {
        game.run(after).unwrap_or_else(|why| panic!("{line}, then {after}: {why}"));
    }
    if spell["spell"].get("concentration").is_some() {
        let all = json(&mut game, "show");
        let left = all["creatures"].as_array().unwrap().iter().flat_map(|it| it["conditions"].as_array().unwrap());
        assert!(!left.into_iter().contains(&Value::from(id)), "{line} outlasts its caster");
    }
}

fn cast_all(edition: &str, count: usize) {
    let (spells, option) = (library(edition), format!("option edition {edition}"));
    assert_eq!(spells.len(), count);
    let tables = [1, 2, 3, 4, 5].map(|seed| game(seed, &[&[&option[..]], &TABLE[..]].concat()));
    for (place, (id, spell)) in spells.iter().enumerate() {
        let least = spell["spell"]["level"].as_integer().unwrap();
        for level in least..=if least == 0 { 0 } else { 9 } {
            cast(tables[(place + level as usize) % tables.len()].clone(), id, spell, level);
        }
    }
}

#[test]
fn every_spell_of_2014_is_cast_at_every_level() {
    cast_all("2014", 319);
}

#[test]
fn every_spell_of_2024_is_cast_at_every_level() {
    // Two of SRD 5.1's are there beside its own 339.
    cast_all("2024", 341);
}

fn printed(script: &str) -> String {
    let home = tempfile::tempdir().unwrap();
    let output = feed(home.path(), &["run", "--seed", "1", "-"], script);
    assert!(output.status.success(), "{}", text(&output.stderr));
    text(&output.stdout).split_whitespace().join(" ")
}

#[test]
fn spells_are_found_by_name_class_level_and_what_they_do() {
    let fireball = printed("spells fireball");
    assert!(fireball.contains("8d6 fire") && fireball.contains("See also: Delayed Blast Fireball."), "{fireball}");
    let list = printed("spells class=paladin level=4");
    assert!(list.contains("Death Ward 4 abjuration") && !list.contains("Bless") && !list.contains("Blight"), "{list}");
    assert!(printed("spells paralyzed").contains("Hold Person"));
    assert!(printed("spells xyzzy").contains("No spell matches."));
    assert!(!printed("spells class=warlock level=1").contains("Hex"));
    assert!(printed("option edition 2024\nspells class=warlock level=1").contains("Hex"));
}

#[test]
fn an_injurys_card_has_the_chance_of_each_spell() {
    let card = |more: &str| {
        let party = "add Ada level=5 hp=90\nset Ada hp=10\nadd Oda level=3 class=cleric wis=16 spells=cure-wounds";
        printed(&format!("{party}\n{more}\nshow Ada"))
    };
    // 1d8+3 is 10 or more on 2 faces of 8, and 2d8+3 on 49 of 64.
    let ribs = "injure Ada broken-ribs damage=10";
    assert!(card(ribs).contains("With one spell: Oda's Cure Wounds at level 1 (25%) or 2 (77%)."), "{}", card(ribs));
    assert!(card(&format!("{ribs}\nset Oda slots=4")).contains("at level 1 (25%)."));
    // The older injury is paid first: 2d8+3 is 18 or more on 3 of 64.
    assert!(card(&format!("{ribs}\ninjure Ada collapsed-lung damage=8")).contains("at level 2 (4.7%)."));
    assert!(
        card(&format!("{ribs}\nset Oda level=5 spells=cure-wounds\ncast Oda beacon-of-hope Ada"))
            .contains("level 1 (100%).")
    );
    assert!(card("injure Ada broken-ribs damage=40").contains("No one spell at hand heals that much."));
    assert!(
        card("injure Ada poisoned damage=40\nset Oda spells=lesser-restoration")
            .contains("Restoration at level 2 (100%).")
    );
    assert!(!card(&format!("{ribs}\nkill Oda")).contains("one spell"));
}
