//! Actions, multiattacks and fields, a line of wording at a time.

use itertools::Itertools;

use crate::creature::{Action, Armor, Hands, Reach, Sheet, Size, Timing};
use crate::import::Found;
use crate::import::prose::{self, Defence, Entry};
use crate::word::Id;

fn action(text: &str) -> Action {
    prose::action("Test", text, Timing::Action)
}

/// The figures of an action, in a line.
fn read(text: &str) -> String {
    let action = action(text);
    let effects = |conditions: &[Id], seconds: Option<u64>, lowers_max: bool| {
        let conditions = conditions.iter().map(Id::to_string);
        conditions
            .chain(seconds.map(|seconds| format!("{seconds}s")))
            .chain(lowers_max.then(|| "drain".into()))
            .join(" ")
    };
    let mut parts = vec![action.damage.to_string(), effects(&action.conditions, action.seconds, action.lowers_max)];
    if let Some(save) = &action.save {
        let negates = if save.negates { "negates" } else { "" };
        parts.extend([format!("| {} {}", save.ability, save.dc), save.damage.to_string(), negates.into()]);
        parts.push(effects(&save.conditions, save.seconds, save.lowers_max));
    }
    parts.extend(action.healing.map(|healing| format!("heals {healing}")));
    parts.iter().filter(|part| !part.is_empty()).join(" ")
}

fn hit(text: &str) -> String {
    read(&format!("Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: {text}"))
}

#[test]
fn the_attack_roll_is_read_in_both_wordings() {
    for (text, to_hit, reach, spell) in [
        ("Melee Weapon Attack: +5 to hit, reach 5 ft., one target.", 5, Reach::Melee, false),
        ("Ranged Spell Attack: + 7 to hit, range 120 ft.", 7, Reach::Ranged, true),
        ("Melee or Ranged Attack Roll: −1, reach 5 ft. or range 20/60 ft.", -1, Reach::Either, false),
        ("Ranged Weapon Attack: +2 to hit, reach 30 ft.", 2, Reach::Ranged, false),
        ("+3 to hit, range 30 ft.", 3, Reach::Ranged, false),
    ] {
        let action = action(text);
        assert_eq!((action.to_hit, action.reach, action.weapon.spell), (Some(to_hit), reach, spell), "{text}");
    }
    assert_eq!(action("It casts a spell (+5 to hit with spell attacks).").to_hit, None);
}

#[test]
fn riders_count_and_alternatives_do_not() {
    for (text, damage) in [
        ("7 (1d8 + 3) slashing damage plus 3 (1d6) fire damage.", "1d8+3 slashing + 1d6 fire"),
        ("1 piercing damage.", "1 piercing"),
        ("2d6 − 1 Cold damage", "2d6-1 cold"),
        (
            "7 (1d8 + 3) slashing damage, or 8 (1d10 + 3) slashing damage in two hands, plus 2 (1d4) acid damage.",
            "1d8+3 slashing + 1d4 acid",
        ),
        ("3 (1d6) slashing damage, or 4 (1d8) slashing damage plus 2 (1d4) acid damage while enraged.", "1d6 slashing"),
        ("5 (1d6 + 2) Slashing damage, plus 2 (1d4) Slashing damage if it had Advantage.", "1d6+2 slashing"),
        ("3 (1d6) cold or fire damage.", "1d6 cold"),
        ("3 (1d6) black fire damage and 2 (1d4) glitter damage.", "1d6 black-fire + 1d4"),
        ("3 (1d6) fire damage. The target takes 3 (1d6) fire damage at the start of each turn.", "1d6 fire"),
        ("3 (999999d999999) fire damage.", ""),
    ] {
        assert_eq!(hit(text), damage);
    }
}

#[test]
fn a_hit_gives_only_the_conditions_that_are_certain() {
    for (text, figures) in [
        (
            "1 acid damage, and the target is grappled (escape DC 12). Until this grapple ends, the target is restrained.",
            "grappled restrained",
        ),
        ("1 acid damage. If the target is a Large or smaller creature, it has the Prone condition.", "prone"),
        ("1 acid damage, and the target has the Poisoned condition until the end of its next turn.", "poisoned 6s"),
        (
            "1 acid damage. If the target is a creature, its Hit Point maximum decreases by an amount equal to the damage taken.",
            "drain",
        ),
        (
            "1 acid damage. If the target is Large or smaller and the yak ran 20 feet, the target has the Prone condition.",
            "",
        ),
        ("1 acid damage. A creature brought to 0 hit points by this is poisoned for 1 hour.", ""),
        ("1 acid damage, or 2 acid damage if the target is prone.", ""),
    ] {
        assert_eq!(hit(text), format!("1 acid {figures}").trim());
    }
}

#[test]
fn a_save_attached_to_a_hit_says_what_failure_does() {
    for (text, figures) in [
        (
            ", and the target must make a DC 11 Constitution saving throw, taking 9 (2d8) poison damage on a failed save, or half as much damage on a successful one.",
            "con 11 2d8 poison",
        ),
        (
            ", and the target must succeed on a DC 9 Con save or take 2 (1d4) poison damage and be poisoned for 1 hour.",
            "con 9 1d4 poison negates poisoned 3600s",
        ),
        (
            ". If the target is a creature, it must succeed on a DC 13 Strength saving throw or be knocked prone.",
            "str 13 prone",
        ),
        (
            ". The target must succeed on a DC 13 Constitution saving throw or its hit point maximum is reduced by an amount equal to the damage taken.",
            "con 13 drain",
        ),
        (
            ". If the target is a non-Undead creature, it is subjected to the following effect. Constitution Saving Throw: DC 10. Failure: The target has the Paralyzed condition until the end of its next turn.",
            "con 10 paralyzed 6s",
        ),
        (
            ". It must succeed on a DC 12 Wisdom saving throw or be charmed for 1 day. If it fails by 5 or more, it is also stunned.",
            "wis 12 charmed 86400s",
        ),
    ] {
        assert_eq!(hit(&format!("1 acid damage{text}")), format!("1 acid | {figures}"));
    }
}

#[test]
fn save_actions_and_healing_are_read() {
    for (text, figures) in [
        (
            "Dexterity Saving Throw: DC 14, each creature in a 30-foot Cone. Failure: 14 (4d6) Fire damage. Success: Half damage.",
            "| dex 14 4d6 fire",
        ),
        (
            "Each creature must make a DC 15 Strength saving throw. On a failure, a target takes 7 (2d6) thunder damage and is knocked prone.",
            "| str 15 2d6 thunder negates prone",
        ),
        (
            "Each creature makes a Wisdom saving throw (DC 12). A creature takes 7 (2d6) psychic damage on a failed save, or half as much on a success.",
            "| wis 12 2d6 psychic",
        ),
        (
            "Wisdom Saving Throw: DC 10, one creature. Failure: The target has the Frightened condition and repeats the save each turn. After 1 minute, it succeeds automatically.",
            "| wis 10 frightened 60s",
        ),
        (
            "Wisdom Saving Throw: DC 10, one creature. Failure: If the target has 5 Hit Points or fewer, it dies. Otherwise, the target takes 9 (2d8) Psychic damage.",
            "| wis 10 2d8 psychic negates",
        ),
        (
            "If the eel takes 10 damage or more from inside, it must succeed on a DC 12 Constitution saving throw or cough.",
            "",
        ),
        ("The monk touches a friend, who regains 11 (2d8 + 2) hit points.", "heals 2d8+2"),
    ] {
        assert_eq!(read(text), figures);
    }
}

#[test]
fn a_larger_area_catches_more() {
    let targets = |aim: &str| action(&format!("Dexterity Saving Throw: DC 12, {aim}. Failure: 1 fire damage.")).targets;
    assert_eq!(targets("one creature within 60 feet (it can hold up to four creatures)"), None);
    assert_eq!(targets("up to three creatures"), Some(3));
    assert_eq!(targets("each creature in a 15-foot Cone"), Some(2));
    assert_eq!(targets("each creature in a 90-foot-long, 5-foot-wide Line"), Some(3));
    assert_eq!(targets("each creature in a 20-foot-radius Sphere within 150 feet"), Some(4));
    assert_eq!(targets("each creature within 500 ft. of it"), Some(6));
}

#[test]
fn limits_leave_the_name_and_other_remarks_stay() {
    for (heading, name, recharge, uses, cost) in [
        ("Breath (Recharge 5–6).", "Breath", Some(5), None, None),
        ("Howl (Recharges after a Short or Long Rest)", "Howl", None, Some(1), None),
        ("Hex (2/Day; Requires a Doll)", "Hex (Requires a Doll)", None, Some(2), None),
        ("Sweep (Costs 2 Actions)", "Sweep", None, None, Some(2)),
    ] {
        let action = prose::action(heading, "", Timing::Action);
        assert_eq!((&*action.name, action.recharge, action.uses, action.cost), (name, recharge, uses, cost));
    }
}

#[test]
fn a_weapons_name_says_which_hands_it_takes() {
    let hands = |name| prose::action(name, "Melee Attack Roll: +1", Timing::Action).hands;
    assert_eq!(["Bite", "Longbow", "Club"].map(hands), [Some(Hands::None), Some(Hands::Both), None]);
}

#[test]
fn a_multiattack_lists_each_choice() {
    let attack = |name, reach, damage| {
        prose::action(name, &format!("{reach} Attack Roll: +1. Hit: {damage} acid damage."), Timing::Action)
    };
    let roar = prose::action("Dread Roar", "", Timing::Action);
    let actions = [attack("Bite", "Melee", 9), attack("Claws", "Melee", 3), attack("Longbow", "Ranged", 5), roar];
    for (text, choices) in [
        ("three attacks: one with its bite and two with its claws.", "1 Bite, 2 Claws"),
        ("two Claw attacks and uses Dread Roar.", "2 Claws, 1 Dread Roar"),
        ("two melee attacks or three ranged attacks.", "2 Bite / 2 Claws / 3 Longbow"),
        ("two attacks, using Claws or Longbow in any combination.", "2 Claws / 2 Longbow"),
        ("two attacks: one with its bite and one with its claws or bow.", "1 Bite, 1 Claws / 1 Bite, 1 Longbow"),
        ("three claw attacks. It can replace two attacks with a use of Dread Roar.", "3 Claws / 1 Claws, 1 Dread Roar"),
        ("two claw attacks. It can use its roar in place of one claw attack.", "2 Claws / 1 Claws, 1 Dread Roar"),
        ("two melee attacks, only one of which can be a bite.", "2 Claws / 1 Claws, 1 Bite"),
        ("two claw attacks. Alternatively, it can use its longbow twice.", "2 Claws / 2 Longbow"),
        ("two attacks: a bite and a claw.", "1 Bite, 1 Claws"),
        ("two trident attacks.", ""),
    ] {
        let read = prose::multiattack(&format!("The beast makes {text}"), &actions);
        let mut read = read
            .iter()
            .map(|choice| choice.iter().map(|strike| format!("{} {}", strike.times, strike.action)).join(", "));
        assert_eq!(read.join(" / "), choices, "{text}");
    }
}

#[test]
fn entries_refer_to_each_other() {
    let (action, legendary) = (Some(Timing::Action), Some(Timing::Legendary));
    let breaths = "It uses one of the following.\nHot Breath. Each creature must make a DC 12 Dexterity saving throw or \
        take 3 (1d6) fire damage.\nSour Breath. Each creature must make a DC 12 Constitution saving throw or be poisoned.";
    let mut found = Found::default();
    prose::fill(
        &mut found,
        [
            Entry::new(None, "Legendary Resistance (2/Day)", "It can succeed instead."),
            Entry::new(None, "Evasion", ""),
            Entry::new(None, "Cruel Edge", "Its weapon attacks are magical."),
            Entry::new(
                None,
                "Spellcasting",
                "It knows these:\nAt will: light, mage armor (self only)\n1/day each: fly*, Sleep",
            ),
            Entry::new(action, "Tail", "Melee Weapon Attack: +6 to hit. Hit: 4 (1d8) piercing damage."),
            Entry::new(action, "Breath Weapons (Recharge 5-6)", breaths),
            Entry::new(legendary, "", "It can take two legendary actions."),
            Entry::new(legendary, "Tail (Costs 2 Actions)", "The wyrm makes a tail attack."),
        ],
    );
    let sheet = found.sheet;
    let names = sheet.actions.iter().map(|action| (&*action.name, action.recharge)).collect_vec();
    assert_eq!(names, [("Tail", None), ("Hot Breath", Some(5)), ("Sour Breath", Some(5)), ("Tail (legendary)", None)]);
    let swipe = &sheet.actions[3];
    assert_eq!((swipe.to_hit, swipe.cost, swipe.weapon.magical), (Some(6), Some(2), true));
    assert_eq!((sheet.legendary_actions, sheet.legendary_resistance, sheet.defences.evasion), (2, 2, true));
    let spells = sheet.spells.iter().map(|list| format!("{}: {}", list.heading, list.spells.join(", "))).collect_vec();
    assert_eq!(spells, ["At will: light, mage armor", "1/day each: fly, sleep"]);
}

#[test]
fn nonmagical_is_understood_however_it_is_worded() {
    for text in [
        "cold; bludgeoning, piercing, and slashing from nonmagical attacks that aren’t silvered",
        "Cold, and non-magical bludgeoning, piercing and slashing (except silver)",
        "cold, bludgeoning, piercing, and slashing damage from weapons that aren't magical or silvered",
        "cold; nonmagical weapons not made of silver",
    ] {
        let mut found = Found::default();
        prose::defences(&mut found, Defence::Resist, text);
        let defences = found.sheet.defences;
        assert_eq!((defences.resist, defences.resist_nonmagical.len()), (vec![Id::new("cold")], 3), "{text}");
        assert!(defences.unless_silvered && !defences.unless_adamantine && found.notes.is_empty(), "{text}");
    }
}

#[test]
fn a_defence_that_holds_only_at_times_is_left_to_the_table() {
    let mut found = Found::default();
    prose::defences(&mut found, Defence::Immune, "Poison; slashing while in darkness; Poisoned, Prone");
    assert_eq!(found.sheet.defences.immune, [Id::new("poison")]);
    assert_eq!(found.sheet.defences.conditions, ["poisoned", "prone"].map(Id::new));
    assert!(found.notes[0].text.contains("slashing while in darkness"));
}

#[test]
fn speeds_armor_and_size_are_read() {
    let speeds = prose::speeds("0 ft., Fly 40 ft. (hover), swim 20 ft. (60 ft. in eel form)").unwrap();
    assert_eq!((speeds.walk, speeds.fly, speeds.swim, speeds.hover), (0, 40, 20, true));
    assert_eq!(prose::size("Medium swarm of Tiny beasts"), Some(Size::Medium));
    for (text, armor, shield) in [
        ("17 (natural armor, shield)", Armor::None, true),
        ("12 (15 with mage armor)", Armor::None, false),
        ("Half Plate Armor, Longbow", Armor::Medium, false),
        ("18 (chain mail, shield)", Armor::Heavy, true),
        ("studded leather", Armor::Light, false),
    ] {
        let mut sheet = Sheet::default();
        prose::armor(&mut sheet, text);
        assert_eq!((sheet.armor, sheet.shield.is_some()), (armor, shield), "{text}");
    }
}
