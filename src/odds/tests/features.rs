//! Features and spells: each case against its brute-force twin, and some against values worked out on paper.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use super::brute::Brute;
use super::twins::agree;
use super::{ask, played};
use crate::bestiary::Bestiary;
use crate::execute::{self, Trial};
use crate::odds::{LeftOut, Odds, Threat, of_spell};
use crate::pack::{BUILT_IN, Pack};
use crate::rules::{Fight, Play, Table, Usage};
use crate::syntax::odds_question;
use crate::word::Id;

/// Words of the vocabulary that the odds must tell apart, with dice so small that brute force can walk them.
static HOUSE: LazyLock<Arc<Pack>> = LazyLock::new(|| {
    let more = r#"
        [features]
        slayer = { name = "Slayer", triggers = [{ when = "hits", if = [{ other = "hurt" }], steps = [{ damage = "1d2+2" }] }] }
        reaper = { name = "Reaper", triggers = [{ when = "hits", if = [{ other = { hp-at-most = 17 } }], steps = [{ damage = "5 cold" }] }] }
        feeble = { name = "Feeble", triggers = [{ when = "hits", steps = [{ damage = "-1d3" }] }] }
        heavy = { name = "Heavy", triggers = [{ when = "hits", steps = [{ dice = { reroll-up-to = 1 } }] }] }
        savage = { name = "Savage", triggers = [{ when = "hits", once-a-turn = true, steps = [{ dice = "twice" }] }] }
        fluke = { name = "Fluke", triggers = [{ when = "rolled", if = [{ natural-at-most = 3 }], steps = [{ at-least = 12 }] }] }
        tough-hide = { name = "Tough Hide", triggers = [{ when = "takes-damage", if = [{ damage-at-most = 5 }], steps = ["cancel"] }] }
        deflect = { name = "Deflect", triggers = [{ when = "takes-damage", takes = "reaction", steps = [{ reduce = "1d3" }] }] }
        drinker = { name = "Drinker", triggers = [{ when = "takes-damage", if = [{ damage-type = ["fire"] }], steps = ["absorb"] }] }
        scab = { name = "Scab", triggers = [{ when = "damaged", to = "own", steps = [{ temporary = "damage/2" }] }] }
        thorns = { name = "Thorns", triggers = [{ when = "was-hit", steps = [{ damage = "1 piercing" }] }] }
        ward = { name = "Ward", triggers = [{ when = "is-attacked", whose = "ally", takes = "reaction", steps = ["disadvantage"] }] }
        [spells]
        darts = { name = "Darts", spell = { level = 1 }, triggers = [{ times = "2+above", steps = [{ damage = "1d2+3 force" }] }] }
        rays = { name = "Rays", spell = { level = 1 }, triggers = [{ times = 2, roll = "ranged-attack", steps = [{ damage = "1d2+3 fire" }] }] }
        blast = { name = "Blast", spell = { level = 1 }, triggers = [{ roll = { save = "dex" }, half = true, steps = [{ damage = "(2+above)d3+4 fire" }] }] }
        [spells.shard]
        name = "Shard"
        spell = { level = 1 }
        [[spells.shard.triggers]]
        roll = "ranged-attack"
        steps = [{ damage = "1d2+2 piercing" }]
        then = [{ separate = true, roll = { save = "dex" }, steps = [{ damage = "1d2+3 cold" }] }]
        [spells.stun]
        name = "Stun"
        spell = { level = 1 }
        [[spells.stun.triggers]]
        roll = { save = "con" }
        steps = [{ damage = "1d2+3 thunder" }]
        then = [{ if = [{ failed-by = 5 }], steps = ["drop"] }]
    "#;
    let mut pack: Pack = toml::from_str(BUILT_IN).unwrap();
    let mut more: BTreeMap<String, crate::pack::Defs<_>> = toml::from_str(more).unwrap();
    pack.features.extend(more.remove("features").unwrap());
    pack.spells.extend(more.remove("spells").unwrap());
    Arc::new(pack)
});

/// Ada's threshold is 7.
fn table(lines: &str) -> Table {
    let both = "add Ada level=1 con=6 hp=20 ac=12; add Foe level=3 con=30 hp=90 spell-dc=13; action Foe poke +5 1d3+3 slashing";
    let all = both.split("; ").chain(lines.split_terminator("; "));
    let table = Table { pack: HOUSE.clone(), ..Table::default() };
    all.fold(table, |table, line| played(&table, line).unwrap_or_else(|refusal| panic!("{line}: {refusal}")))
}

/// Checks the answer against brute force, and returns it. With `each_d20`, no face of a d20 stands for another.
fn twinned(lines: &str, words: &str, each_d20: bool) -> Odds {
    let mut table = table(lines);
    let (question, foe) = (odds_question(&table, words).unwrap(), table.creatures[1].id);
    let exact = ask(&table, words);
    table.scene.fight = Some(Fight { round: 2, current: foe, seats: Vec::new() });
    let mut brute = Brute::new(&table, question.who);
    brute.each_d20 = each_d20;
    let mut then = |rule: &dyn Fn(&mut Play) -> _| assert!(brute.then(true, 60_000, rule), "{lines}; odds {words}");
    match question.threat(&table).unwrap() {
        Threat::Strikes(it) => {
            it.actions.iter().for_each(|action| then(&|play| play.act(foe, 0, action, &[it.target], &it.aim)));
        }
        Threat::Use(it) => {
            let usage = Usage { targets: &[it.target], aim: it.aim, level: it.level, ..Usage::default() };
            (0..it.times).for_each(|_| then(&|play| play.use_feature(&it.held, usage)));
        }
        Threat::Fall { feet, total, any_landing } => then(&|play| play.fall(question.who, feet, total, any_landing)),
    }
    agree(&exact, &brute, &format!("{lines}; odds {words}"));
    exact
}

/// Each of them must also change the answer.
fn all_twinned(cases: &[(&str, &str)], each_d20: bool) {
    for (lines, words) in cases {
        let (plain, with) = lines.rsplit_once(" | ").unwrap_or(("", lines));
        let odds = twinned(lines.replace(" | ", "; ").as_str(), &format!("Ada {words}"), each_d20);
        let without = ask(&table(plain), &format!("Ada {words}"));
        let figures = |it: &Odds| [it.injury, it.drop, it.death, it.damage];
        let gaps = std::iter::zip(figures(&odds), figures(&without)).map(|(one, other)| (one - other).abs());
        assert!(gaps.sum::<f64>() > 1e-6, "{with} changes nothing of {words}");
    }
}

#[track_caller]
fn near(found: f64, wanted: f64) {
    assert!((found - wanted).abs() <= 1e-12, "{found} is not {wanted}");
}

fn said(table: &Table, words: &str) -> String {
    let Ok(Trial::Shown(reply)) = execute::preview(table, &format!("odds {words}"), &Bestiary::default()) else {
        panic!("odds {words} was refused")
    };
    format!("{:?}", reply.blocks)
}

#[test]
fn what_the_target_has() {
    all_twinned(
        &[
            ("set Ada class=barbarian; use Ada rage", "vs Foe poke x2"),
            ("set Ada features=uncanny-dodge always=uncanny-dodge", "vs Foe poke x2"),
            ("set Ada armor=heavy features=heavy-armor-master", "vs Foe poke x2"),
            (
                "action Foe mix +5 1d2 slashing + 1d3+4 piercing + 2 fire | set Ada armor=heavy features=heavy-armor-master",
                "vs Foe mix",
            ),
            ("set Ada features=magic-resistance", "vs Foe blast"),
            ("set Ada features=evasion", "vs Foe blast level=2"),
            ("set Ada hp=6 | set Ada species=half-orc", "vs Foe poke x2"),
            ("set Ada hp=4 | set Ada features=regeneration", "vs Foe poke x3"),
            ("set Ada features=tough-hide", "vs Foe poke x2"),
            ("set Ada features=deflect always=deflect", "vs Foe poke x2"),
            ("set Ada hp=9 | set Ada features=drinker", "vs Foe rays"),
            ("set Ada hp=9 | set Ada features=scab", "vs Foe poke x2"),
            ("cast Ada shield-of-faith Ada", "vs Foe poke x2"),
            ("add Bo level=1 hp=9 features=ward always=ward; set Foe cr=1", "vs Foe poke x2"),
        ],
        false,
    );
}

#[test]
fn what_the_attacker_has() {
    all_twinned(
        &[
            ("set Foe level=1 class=rogue", "vs Foe poke x2 ally-near"),
            ("set Foe class=paladin always=divine-smite", "vs Foe poke"),
            ("set Foe features=slayer", "vs Foe poke x2"),
            ("set Foe features=reaper", "vs Foe poke x2"),
            ("set Foe features=feeble", "vs Foe poke x2"),
            ("set Foe features=heavy", "vs Foe poke"),
            ("set Foe features=savage", "vs Foe poke x2"),
            ("set Foe features=savage,heavy", "vs Foe poke"),
        ],
        false,
    );
}

#[test]
fn what_tells_the_faces_of_a_d20_apart() {
    all_twinned(
        &[
            ("set Foe class=fighter subclass=champion", "vs Foe poke"),
            ("set Ada hp=6 | set Ada features=undead-fortitude", "vs Foe poke x2"),
            ("set Ada spells=shield slots=1 always=shield", "vs Foe poke x2"),
            ("set Foe features=fluke", "vs Foe poke"),
            ("set Ada features=fluke", "vs Foe stun"),
        ],
        true,
    );
}

#[test]
fn a_shape_that_ends_leaves_the_rest_to_its_own_body() {
    for (edition, form) in [("2014", "cat"), ("2014", "wolf"), ("2024", "wolf")] {
        let lines = format!("option edition {edition}; set Ada level=2 class=druid hp=5; shape Ada {form}");
        let odds = twinned(&lines, "Ada vs Foe poke x2", false);
        assert!(odds.reverts > Some(0.0), "{lines}");
    }
    near(ask(&table("set Ada level=2 class=druid; shape Ada cat"), "Ada hit 21").drop, 0.0);
    near(ask(&table("set Ada level=2 class=druid; shape Ada cat"), "Ada hit 22").drop, 1.0);
}

#[test]
fn spells() {
    for words in ["darts", "darts level=2", "rays", "rays adv", "blast x2", "blast dis", "shard", "fire-bolt"] {
        let odds = twinned("set Ada hp=9", &format!("Ada vs Foe {words}"), false);
        assert!(odds.damage > 0.0, "{words}");
    }
    twinned("", "Ada vs Foe stun", true);
}

#[test]
fn a_fireball_is_the_save_that_it_forces() {
    let table = table("set Ada level=5 con=14 max-hp=60 hp=60");
    let (spell, typed) = (ask(&table, "Ada vs Foe fireball level=4"), ask(&table, "Ada save dex 13 9d6 fire"));
    near(spell.injury, typed.injury);
    near(spell.damage, typed.damage);
    let held = table.stats(table.creatures[1].id).holding_by_id(Id::new("fireball"), true).unwrap();
    near(of_spell(&table, &held, Some(4), &table.creatures[0]).unwrap().injury, typed.injury);
    assert!(said(&table, "Ada vs Foe fireball level=4").contains("Foe's Fireball at level 4"));
    // Ten rays, each a source of its own.
    near(
        ask(&table, "Ada vs Foe scorching ray level=9").injury,
        ask(&table, "Ada attack +5 2d6 fire spell ranged x10").injury,
    );
}

#[test]
fn a_choice_is_answered_both_ways() {
    let asked = |lines: &str| ask(&table(&format!("set Ada features=uncanny-dodge {lines}")), "Ada hit 14 slashing");
    let (unused, always) = (asked(""), asked("always=uncanny-dodge"));
    assert_eq!((unused.injury, unused.damage, always.injury, always.damage), (1.0, 14.0, 0.0, 7.0));
    let other = |odds: &Odds| odds.choices.iter().map(|it| (it.with, it.injury, it.damage)).collect::<Vec<_>>();
    assert_eq!((other(&unused), other(&always)), (vec![(true, 0.0, 7.0)], vec![(false, 1.0, 14.0)]));
    assert!(asked("never=uncanny-dodge").choices.is_empty());
    let paladin = table("set Foe class=paladin; set Ada max-hp=90 hp=90");
    let smite = ask(&paladin, "Ada vs Foe poke");
    near(smite.choices[0].damage - smite.damage, 0.65 * 9.0 + 0.05 * 18.0);
    assert!(said(&paladin, "Ada vs Foe poke").contains("With Foe's Divine Smite"));
}

#[test]
fn a_troll_drops_and_a_zombie_may_not() {
    let table = table("add troll; add zombie; set Troll hp=5; set Zombie hp=1");
    let troll = ask(&table, "Troll hit 200 slashing");
    assert_eq!((troll.drop, troll.death, troll.injury), (1.0, 0.0, 1.0));
    // A save at +3 against DC 5 + 6.
    near(ask(&table, "Zombie hit 6 slashing").death, 7.0 / 20.0);
    near(ask(&table, "Zombie hit 6 radiant").death, 1.0);
}

#[test]
fn what_is_left_out_is_named() {
    let left_out = |lines: &str, words: &str| ask(&table(lines), words).left_out;
    assert!(matches!(left_out("set Ada features=thorns", "Ada vs Foe poke x2")[..], [LeftOut::DamageBack { .. }]));
    assert_eq!(left_out("set Ada features=thorns", "Ada vs Foe poke"), []);
    assert!(matches!(left_out("set Foe class=rogue", "Ada vs Foe poke")[..], [LeftOut::Unsaid { .. }]));
    assert!(left_out("", "Ada vs Foe spirit-guardians").iter().any(|it| matches!(it, LeftOut::Later { .. })));
}

#[test]
fn a_spell_that_cannot_be_asked_about_is_refused() {
    for (words, cause) in [
        ("fireball level=2", "cannot be cast lower"),
        ("poke level=2", "is for a spell"),
        ("fireball negates", "no bearing on Fireball"),
        ("polymorph", "no odds to work out"),
        ("xyzzy", "action"),
    ] {
        let refusal = execute::preview(&table(""), &format!("odds Ada vs Foe {words}"), &Bestiary::default());
        let message = refusal.unwrap_err().message;
        assert!(message.contains(cause), "{words}: {message}");
    }
}
