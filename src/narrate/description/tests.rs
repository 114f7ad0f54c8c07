use strum::VariantArray;

use super::describe_feature;
use crate::feature::Numbers;
use crate::pack::{Edition, Pack};
use crate::word::Id;

#[test]
fn every_built_in_feature_and_spell_says_something() {
    let pack = Pack::built_in();
    for &edition in Edition::VARIANTS {
        for (id, feature) in pack.features(edition).iter().chain(pack.spells(edition).iter()) {
            let text = describe_feature(&pack, id, feature, None);
            assert!(text.ends_with(['.', '!', '?']) && !text.contains("  ") && !text.contains(": ."), "{id}: {text}");
        }
    }
}

fn told(game: &mut crate::Game, script: &str) -> String {
    let shown = script.lines().map(|line| game.run(line).unwrap()).last().unwrap();
    format!("{shown:?}")
}

fn own(toml: &str, numbers: Option<Numbers>) -> String {
    describe_feature(
        &Pack::built_in(),
        Id::new("own"),
        &toml::from_str(&format!("name = 'Own'\n{toml}")).unwrap(),
        numbers,
    )
}

#[test]
fn an_owners_figures_are_worked_in_and_growth_is_told_without_them() {
    let rider = "triggers = [{ when = 'hits', if = ['melee', 'weapon'], steps = [{ damage = '((level+1)/2)d6' }] }]";
    let level_7 = Some(Numbers { level: 7, caster_level: 7, casting: 4, dc: 15, ..Numbers::default() });
    assert_eq!(own(rider, level_7), "When it hits with a melee weapon attack: +4d6 damage.");
    assert_eq!(own(rider, None), "When it hits with a melee weapon attack: +1d6 damage (rising to +10d6 at level 19).");
    let spell = "spell.level = 2\ntext = 'Loud.'\n\
        triggers = [{ roll = { save = 'con' }, half = true, steps = [{ damage = '(slot)d8+mod thunder' }] }]";
    assert_eq!(
        own(spell, level_7),
        "Level 2 spell. The target makes a Constitution save (DC 15), and on a failure takes 2d8+4 thunder damage \
         (+1d8 per higher slot level); half damage on a success. Loud."
    );
    assert!(own(spell, None).contains("thunder damage equal to 2d8 + its spellcasting modifier (+1d8 per"));
    assert_eq!(own("uses = '[1:2,9:3]'\nrefill = 'short-rest'", None), "2 uses per short rest (3 from level 9).");
}

#[test]
fn tests_that_say_what_kind_of_deed_it_is_are_told_as_part_of_the_moment() {
    let told = |trigger: &str| own(&format!("triggers = [{{ {trigger} }}]\nlasting.own = {{}}"), None);
    for (trigger, text) in [
        (
            "when = 'hits', if = ['weapon', { ability = 'str' }, 'crit', 'own-turn'], steps = [{ damage = 2 }]",
            "When it crits with a Strength weapon attack in its own turn: +2 damage.",
        ),
        (
            "when = 'takes-damage', takes = 'reaction', if = [{ named = ['magic-missile'] }], to = 'own', \
             unless = [{ own = { has = ['own'] } }], steps = [{ apply = 'own' }]",
            "When it takes damage from Magic Missile (reaction): it gains Own.",
        ),
        (
            "when = 'turn-start', to = 'own', unless = [{ own = { has = ['own'] } }], steps = [{ apply = 'own' }]",
            "At the start of its turn, unless it has Own: it gains Own.",
        ),
        (
            "if = ['in-a-fight'], steps = [{ heal = 1 }], then = [{ unless = ['in-a-fight'], steps = [{ heal = 5 }] }]",
            "If a fight is on, the target regains 1 hit point; otherwise, the target regains 5 hit points.",
        ),
        (
            "spends = 'own', cost = 'min(amount,5)', to = 'own', steps = [{ restore-slot = 'min(amount,5)' }]",
            "Any number of uses (at most 5): it gets back a slot whose level is that number.",
        ),
    ] {
        assert_eq!(told(trigger), text);
    }
}

#[test]
fn sheets_stat_blocks_and_turns_describe_what_a_creature_has() {
    let mut game = crate::Game::new(1);
    let vex = told(&mut game, "add Vex level=7 class=rogue hp=90 spells=fireball spell-dc=17\nshow Vex");
    assert!(vex.contains("+4d6 damage") && vex.contains("(DC 17), and on a failure takes 8d6 fire"), "{vex}");
    let troll = told(&mut game, "bestiary troll");
    assert!(troll.contains("regains 10 hit points"), "{troll}");
    let lich = told(&mut crate::Game::new(1), "add lich legendary-resistance=4\nsave Lich dex 40 pass\nshow Lich");
    assert!(lich.contains("Legendary Resistance (3 of 4 left)") && lich.contains("4 uses per long rest"), "{lich}");
    let cast = "add Oda level=5 class=cleric wis=18 hp=30\nadd ogre\ncast Oda spiritual-weapon\nfight Ogre=20 Oda=15 Vex=1\nnext";
    let turn = told(&mut game, cast);
    assert!(turn.contains("(+7 to hit), and on a hit the target takes 1d8+4 force damage"), "{turn}");
}

#[test]
fn a_lasting_effect_does_not_tell_its_bearer_a_foes_dc() {
    let mut game = crate::Game::new(1);
    let cast = "add Ada level=5 hp=90\nadd Foe cr=5 spell-dc=23\ncast Foe spirit-guardians Ada\nshow Ada";
    let shown = told(&mut game, cast);
    assert!(shown.contains("makes a Wisdom save, and") && !shown.contains("DC 23"), "{shown}");
}

#[test]
fn those_within_an_aura_are_told_what_it_does_and_not_how_to_fill_it() {
    let mut game = crate::Game::new(1);
    let party = "add Pala level=7 class=paladin cha=16\nadd Ada level=5\nwithin Pala aura-of-protection Ada";
    let turn = told(&mut game, &format!("{party}\nfight Pala=2 Ada=1\nnext"));
    assert!(turn.contains("Aura of Protection: +3 to saves.") && !turn.contains("who is within"), "{turn}");
}
