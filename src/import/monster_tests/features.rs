//! Traits, riders, lairs and spells of a monster that no book has.

use itertools::Itertools;
use serde_json::{Value, json};

use super::{is_noted, one};
use crate::import::{Figure, Found};
use crate::sheet::Timing;

fn newt(entries: &str) -> Found {
    one(&format!(
        "Cinder Newt\nMedium elemental, neutral\nArmor Class 13\nHit Points 39 (6d8 + 12)\nSpeed 30 ft.\n\
         STR DEX CON INT WIS CHA\n14 (+2) 12 (+1) 14 (+2) 8 (-1) 10 (+0) 12 (+1)\nChallenge 2 (450 XP)\n{entries}"
    ))
}

fn feature(found: &Found, id: &str) -> Value {
    let granted = found.sheet.derived.features.iter().find(|it| it.id.as_str() == id);
    json!(granted.map(|it| &it.feature))
}

#[test]
fn a_trait_has_its_own_figures_whatever_it_is_called() {
    let found = newt(
        "Embers. The newt regains 7 hit points at the start of its turn. If the newt takes cold or thunder damage, \
         this trait doesn't function at the start of the newt's next turn.",
    );
    let embers = feature(&found, "embers");
    assert_eq!(embers["triggers"][0]["steps"], json!([{ "heal": "7" }]));
    assert_eq!(embers["triggers"][1]["if"], json!([{ "damage-type": ["cold", "thunder"] }]));
    assert_eq!((&embers["effects"], found.notes.len()), (&Value::Null, 0));
}

#[test]
fn a_usual_name_with_other_wording_is_not_played_as_usual() {
    let found = newt("Regeneration. The newt mends a little whenever it sleeps in a hearth.");
    assert_eq!(feature(&found, "regeneration")["triggers"], Value::Null);
    assert!(is_noted(&found, Figure::Other, "Regeneration is not worded as usual"));
}

#[test]
fn a_trait_is_its_owners_whatever_it_calls_its_owner() {
    let tactics = |subject: &str, whose: &str| {
        let found = newt(&format!(
            "Gang Up. {subject} has advantage on an attack roll against a creature if at least one of {whose} allies is \
             within 5 feet of the creature and the ally isn't incapacitated."
        ));
        json!(found.sheet.derived.features.iter().map(|it| &it.feature.passive.triggers).collect_vec())
    };
    let usual = tactics("The newt", "the newt's");
    assert!(usual.to_string().contains("advantage"), "{usual}");
    for (subject, whose) in [("Cinder", "Cinder's"), ("The wolf", "the wolf's"), ("A newt", "the newt's")] {
        assert_eq!(tactics(subject, whose), usual, "{subject}");
    }
    assert_ne!(tactics("The target", "the target's"), usual);
}

#[test]
fn a_rule_that_was_not_read_is_reported() {
    let found = newt("Embers. The newt regains 7 hit points at the start of its turn. It does so only near 3 fires.");
    assert!(is_noted(&found, Figure::Other, "Only a part of Embers is applied"));
}

#[test]
fn a_hit_keeps_its_grip_and_its_damage_each_turn() {
    let found = newt(
        "Actions\nCoil. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 5 (1d6 + 2) fire damage. If the \
         target is Small or smaller, it is grappled (escape DC 9). Until this grapple ends, the target takes 2 (1d4) \
         fire damage at the start of each of the newt's turns.",
    );
    let (coil, mark) = (&found.sheet.actions[0], &feature(&found, "coil")["lasting"]["cinder-newt-coil"]);
    assert_eq!(json!([coil.escape, coil.up_to, mark["while"]]), json!([9, "small", "grappled"]));
    assert_eq!(mark["triggers"][0]["whose"], "source");
}

#[test]
fn nothing_hangs_on_a_grapple_that_was_not_read() {
    let found = newt(
        "Actions\nCoil. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 5 (1d6 + 2) fire damage. If the \
         moon is full, it is grappled. Until this grapple ends, it takes 2 fire damage at the start of each of its turns.",
    );
    assert_eq!(feature(&found, "coil"), Value::Null);
}

#[test]
fn a_lair_gives_actions() {
    let found = newt(
        "Lair Actions\nOn initiative count 20, the newt takes a lair action to cause one of the following:\n\
         • Ash rains on one creature, which must succeed on a DC 12 Dexterity saving throw or take 7 (2d6) fire damage.\n\
         • The coals dim.",
    );
    let actions = found.sheet.actions.iter().map(|it| (&*it.name, it.timing, it.is_playable())).collect_vec();
    assert_eq!(actions, [("Lair Action 1", Timing::Lair, true), ("Lair Action 2", Timing::Lair, false)]);
}

#[test]
fn spells_come_with_their_slots_or_uses() {
    let found = newt(
        "Spellcasting. The newt is a 5th-level spellcaster. Its spellcasting ability is Charisma (spell save DC 12).\n\
         Cantrips (at will): fire bolt\n1st level (3 slots): burning hands\n2/day: heat metal",
    );
    let build = &found.sheet.build;
    assert_eq!(json!([build.slots, build.spell_dc, build.spell_attack, build.caster_level]), json!([[3], 12, 4, 5]));
    let spells = build.spells.iter().map(|it| (it.id.as_str(), it.uses)).collect_vec();
    assert_eq!(spells, [("fire-bolt", None), ("burning-hands", None), ("heat-metal", Some(2))]);
}
