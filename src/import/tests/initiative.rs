use super::*;
use crate::creature::{Ability, Armor, Rank, Size};

#[test]
fn a_players_challenge_is_its_level() {
    let found = &all(INITIATIVE).found[0];
    let sheet = &found.sheet;
    assert_eq!((sheet.rank, sheet.size, found.hp, sheet.initiative), (Rank::Level(3), Size::Small, Some(12), Some(3)));
    assert_eq!((sheet.armor, sheet.shield.is_some(), words(&sheet.feats)), (Armor::Heavy, true, vec!["shield-master"]));
    assert_eq!((sheet.save(Ability::Con), sheet.traits.len()), (4, 0));
    assert!(notes(found, Figure::Saves).contains("Will +9"));
}

#[test]
fn a_creature_inside_a_string_is_a_monster() {
    let sheet = &all(INITIATIVE).found[1].sheet;
    assert_eq!((sheet.rank.to_string(), attack(sheet, "Claw")), ("CR 1/2".into(), (Some(4), "1d4+2 slashing".into())));
    assert_eq!((words(&sheet.defences.resist), sheet.defences.resist_nonmagical.len()), (vec!["cold"], 3));
}

#[test]
fn a_broken_entry_is_reported_by_its_key() {
    assert_eq!(all(INITIATIVE).skipped[0].name, "Creatures.c");
}
