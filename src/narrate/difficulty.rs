//! An encounter's difficulty, and experience, in words.

use itertools::Itertools;

use super::{Block, percent};
use crate::creature::Creature;
use crate::odds::Rating;
use crate::pack::Edition;
use crate::rules::{Difficulty, Table};
use crate::word::{capital, counted, listed, thousands};

/// `1,350 XP`.
pub fn xp(amount: impl Into<u64>) -> String {
    format!("{} XP", thousands(amount.into()))
}

/// `Goblin x4 and Ogre`.
pub fn kinds<'a>(creatures: impl Iterator<Item = &'a Creature>) -> String {
    let numbered = |(count, name): (usize, &String)| if count > 1 { format!("{name} x{count}") } else { name.clone() };
    listed(creatures.map(|it| &it.sheet.name).sorted().dedup_with_count().map(numbered), "and")
}

/// What a character has and what it lacks, or what a monster is worth.
pub fn experience(creature: &Creature) -> String {
    let own = xp(creature.experience());
    match (creature.level_earned(), creature.next_level_at()) {
        (Some(level), _) => format!("{own}, enough for level {level}"),
        (None, Some(next)) => {
            format!("{own}, {} short of the next level", thousands((next - creature.experience()).into()))
        }
        (None, None) if creature.xp_given => format!("{own}, given already"),
        (None, None) => own,
    }
}

/// `650 XP × 2 = 1,300 XP`.
fn worth(difficulty: &Difficulty) -> String {
    match difficulty.multiplier {
        1.0 => xp(difficulty.xp),
        multiplier => format!("{} × {multiplier} = {}", xp(difficulty.xp), xp(difficulty.adjusted_xp)),
    }
}

/// `easy from 1,000, medium from 2,000` and so on.
fn scale(table: &Table, difficulty: &Difficulty) -> String {
    let bound = if table.options.edition == Edition::Y2014 { "from" } else { "up to" };
    difficulty.scale.iter().map(|&(grade, xp)| format!("{grade} {bound} {}", thousands(xp))).join(", ")
}

pub fn experience_report(table: &Table) -> Block {
    match table.characters().map(|it| (it.name.to_string(), experience(it))).collect_vec() {
        rows if rows.is_empty() => Block::Text("There is no character yet.".into()),
        rows => Block::Pairs(rows),
    }
}

pub fn difficulty_report(table: &Table, Rating { difficulty, injury }: &Rating) -> Vec<Block> {
    let (party, edition) = (table.characters().count() as u64, table.options.edition);
    let injury = match *injury {
        Some(chance) => format!("{} in a round, if each monster does its worst to someone at random", percent(chance)),
        None => "too much to work out; the simulator can".into(),
    };
    let rows = [
        ("Monsters", kinds(table.foes())),
        ("Worth", worth(difficulty)),
        ("The party", scale(table, difficulty)),
        ("Experience", format!("{} each", xp(difficulty.xp / party.max(1)))),
        ("An injury", injury),
    ];
    let title = format!("{} for {}, by the {edition} rule", difficulty.grade, counted(party as i64, "character"));
    vec![Block::Heading(capital(&title)), Block::pairs(rows)]
}
