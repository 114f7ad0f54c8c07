//! Each calculation against its brute-force twin, over many states, options and packs.

use std::sync::{Arc, LazyLock};

use itertools::Itertools;

use super::brute::Brute;
use super::{ask, played};
use crate::creature::{Ability, Status};
use crate::dice::{Amount, Label, Random};
use crate::odds::distribution::Distribution;
use crate::odds::{Effort, Odds, Outline, Threat, meets};
use crate::pack::{BUILT_IN, Pack};
use crate::rules::{Table, Test, TestKind};
use crate::syntax::odds_question;

/// A weighted table of injuries that change all that a later blow can look at.
static HOUSE: LazyLock<Arc<Pack>> = LazyLock::new(|| {
    let more = r#"
        [injuries]
        gutted = { name = "Gutted", stacks = true, effects = [{ max-hp = -3 }] }
        reeling = { name = "Reeling", escalates = { injury = "beheaded" }, effects = [{ threshold = { amount = -2 } }] }
        beheaded = { name = "Beheaded", effects = ["dies"] }
        winded = { name = "Winded", effects = [{ modifier = { rolls = ["save", "check"], amount = "-1d2" } }, "prone"] }
    "#;
    let mut pack: Pack = toml::from_str(BUILT_IN).unwrap();
    let mut more: std::collections::BTreeMap<String, crate::pack::Defs<_>> = toml::from_str(more).unwrap();
    pack.injuries.extend(more.remove("injuries").unwrap());
    pack.table = toml::from_str("gutted = 1\nreeling = 2\nwinded = 1\nbroken-arm = 1").unwrap();
    Arc::new(pack)
});

const CREATURES: &[&str] =
    &["level=1 con=3 hp=9", "level=1 con=2 hp=4", "level=2 con=3 hp=25", "cr=1 con=3 hp=12", "level=1 con=3"];

/// Lines that are refused for some creature are passed over.
const STATES: &[&str] = &[
    "set Ada hp=3",
    "temp Ada 3",
    "set Ada hp=0",
    "set Ada hp=0; set Ada failures=1; temp Ada 2",
    "set Ada hp=0; stabilize Ada",
    "set Ada size=huge",
    "set Ada size=huge mark=yes",
    "set Ada resist=slashing,necrotic",
    "set Ada vulnerable=fire,bludgeoning",
    "set Ada immune=poison,fire",
    "set Ada resist-nonmagical=slashing,piercing",
    "set Ada immune-injuries=singed,foreign-object lacks=lungs",
    "set Ada immune-conditions=poisoned,prone,stunned",
    "set Ada lacks=ribs,spine missing=left-leg",
    "set Ada legs=6",
    "set Ada legs=0 arms=0",
    "set Ada shield=left feats=shield-master",
    "set Ada fly=30 wings=2 height=10",
    "set Ada fly=10 wings=2 needs-wings=no height=10; option edition 2024",
    "set Ada evasion=yes",
    "set Ada dex-save=-4 con-save=-3",
    "set Ada armor=heavy",
    "injure Ada necrosis",
    "injure Ada necrosis; injure Ada necrosis",
    "injure Ada shocked",
    "injure Ada singed",
    "injure Ada broken-leg limb=left-leg; condition Ada -prone",
    "injure Ada broken-ribs; option repeat reroll",
    "injure Ada broken-ribs; rest short",
    "injure Foe singed",
    "condition Ada +prone",
    "condition Ada +paralyzed",
    "condition Ada +petrified",
    "condition Ada +exhaustion level=3",
    "condition Ada +concentrating",
    "condition Ada +concentrating ac=4",
    "condition Ada +warded save=1d2",
    "condition Foe +lucky attack=1d2",
    "option repeat reroll",
    "option save-trigger total",
    "option save-trigger natural",
    "option huge-counts crits; set Ada size=huge",
    "option massive-multiple 1",
    "option massive-multiple 1.5",
    "option crit-trigger no",
    "option monster-injuries no",
    "option death-save-bonus none",
];

const ACTIONS: &[&str] = &[
    "+5 1d3+2 slashing",
    "+5 1d2+7 bludgeoning",
    "+5 1d3-2 slashing + 1d2+3 fire",
    "+5 2 piercing + 1d2+4 cold spell",
    "+8 1d2+6 acid",
    "+8 1d2+6 lightning",
    "+8 1d2+3 necrotic",
    "+5 1d2 piercing save con 12 1d2+5 poison",
    "+5 3 necrotic save con 12 1d3 necrotic drains",
    "+5 1d2+1 slashing + 2 necrotic save con 14 drains",
    "+5 1d2+2 piercing save str 12 condition=prone",
    "+5 1d2+2 bludgeoning condition=restrained",
    "+5 1d2+2 bludgeoning condition=exhaustion",
    "+5 1d2+3 piercing save dex 12 1d2 fire negates ranged",
    "save dex 12 2d3+3 fire",
    "save dex 12 1d2+2 bludgeoning + 1d2+3 thunder negates",
    "save con 12 1d3+3 necrotic drains",
    "save wis 12 1d2+4 psychic condition=stunned",
    "+9 1d2+21 thunder",
];

const FLAGS: &[&str] = &["", "", "", "adv", "dis", "crit", "magical", "half", "reduce=2", "pass", "evasion", "dis=Ada"];

fn pick<'a>(random: &mut Random, from: &[&'a str]) -> &'a str {
    from[random.roll(from.len() as u32) as usize - 1]
}

/// A table with Ada and a foe, and the lines that made it.
fn situation(random: &mut Random) -> (Table, String) {
    let mut table = Table::default();
    let mut lines = vec![format!("add Ada ac=12 {}", pick(random, CREATURES)), "add Foe cr=1 hp=9".into()];
    let house = random.roll(3) == 1;
    if house {
        table.pack = HOUSE.clone();
    }
    lines.extend(["first", "second"].map(|name| format!("action Foe {name} {}", pick(random, ACTIONS))));
    for _ in 0..random.roll(4) {
        lines.extend(pick(random, STATES).split("; ").map(String::from));
    }
    let table = lines.iter().fold(table, |table, line| played(&table, line).unwrap_or(table));
    (table, format!("{}{}", if house { "with the house pack: " } else { "" }, lines.join("; ")))
}

pub fn agree(exact: &Odds, brute: &Brute, case: &str) {
    let (slow, within) = (brute.odds(), 1e-10 + brute.cut_off);
    assert!(within < 1e-4, "{case}");
    let named = |odds: &Odds| {
        let parts = [("injury", odds.injury), ("death", odds.death), ("drop", odds.drop), ("mark", odds.mark)];
        let parts =
            parts.into_iter().chain([("damage", odds.damage / 200.0), ("reverts", odds.reverts.unwrap_or(0.0))]);
        let triggers = odds.by_trigger.iter().map(|(&trigger, &chance)| (trigger.into(), chance));
        parts.chain(triggers).chain(odds.by_injury.iter().map(|(id, &chance)| (id.as_str(), chance))).collect_vec()
    };
    let (exact_parts, slow_parts) = (named(exact), named(&slow));
    for (name, _) in exact_parts.iter().chain(&slow_parts) {
        let [a, b] = [&exact_parts, &slow_parts].map(|all| all.iter().find(|it| it.0 == *name).map_or(0.0, |it| it.1));
        assert!((a - b).abs() <= within, "{name} is {a}, and by brute force {b}\n{case}");
    }
    assert_eq!(exact.why_none.is_some(), exact.injury == 0.0, "{case}");
}

/// Checks `wanted` cases, passing over those that brute force cannot finish. `TWINS=20` checks 20 times as many.
fn check(seed: u64, wanted: usize, case: impl Fn(&mut Random, &Table, &str) -> bool) {
    let wanted = wanted * std::env::var("TWINS").map_or(1, |times| times.parse().unwrap());
    let (mut random, mut checked) = (Random::seeded(seed), 0);
    for _ in 0..wanted * 4 {
        let (table, lines) = situation(&mut random);
        checked += usize::from(case(&mut random, &table, &lines));
        if checked == wanted {
            return;
        }
    }
    panic!("only {checked} cases were small enough");
}

fn strikes_agree(table: &Table, words: &str, also: &[usize], coarse: bool, lines: &str) -> bool {
    let question = odds_question(table, words).unwrap();
    let Some(Threat::Strikes(mut strikes)) = question.threat(table) else { panic!("{words}") };
    let (ada, foe) = (&table.creatures[0], &table.creatures[1]);
    strikes.actions.extend(also.iter().map(|&place| &foe.sheet.actions[place]));
    let mut brute = Brute::new(table, ada.id);
    let walked = strikes
        .actions
        .iter()
        .all(|action| brute.then(coarse, 5_000, |play| play.act(foe.id, 0, action, &[strikes.target], &strikes.aim)));
    if walked {
        let exact = crate::odds::reckon(table, ada, &Threat::Strikes(strikes), &Effort::full()).unwrap();
        agree(&exact, &brute, &format!("{lines}; odds {words}, then actions {also:?}"));
    }
    walked
}

#[test]
fn one_action() {
    check(1, 70, |random, table, lines| {
        strikes_agree(table, &format!("Ada vs Foe first {}", pick(random, FLAGS)), &[], random.roll(2) == 1, lines)
    });
}

#[test]
fn a_multiattack() {
    check(2, 40, |random, table, lines| {
        let also: [&[usize]; 4] = [&[0], &[1], &[1, 0], &[0, 0]];
        let words = format!("Ada vs Foe first {}", pick(random, FLAGS));
        strikes_agree(table, &words, also[random.roll(4) as usize - 1], true, lines)
    });
}

#[test]
fn a_fall() {
    check(3, 40, |random, table, lines| {
        let words =
            format!("Ada fall {}", pick(random, &["5", "10", "20", "20 landing=any", "10 landing=any", "90 damage=8"]));
        let question = odds_question(table, &words).unwrap();
        let Some(Threat::Fall { feet, total, any_landing }) = question.threat(table) else { panic!("{words}") };
        let mut brute = Brute::new(table, question.who);
        let walked = brute.then(false, 5_000, |play| play.fall(question.who, feet, total, any_landing));
        if walked {
            agree(&ask(table, &words), &brute, &format!("{lines}; odds {words}"));
        }
        walked
    });
}

#[test]
fn death_saves() {
    check(4, 20, |random, table, lines| {
        let count = format!("set Ada successes={} failures={}", random.roll(3) - 1, random.roll(3) - 1);
        let Ok(table) = played(table, "down Ada").and_then(|table| played(&table, &count)) else { return false };
        let who = table.creatures[0].id;
        let mut brute = Brute::new(&table, who);
        for _ in 0..5 {
            brute.then(false, usize::MAX, |play| {
                if play.table[who].status == Status::Dying { play.death_save(who) } else { Ok(()) }
            });
        }
        let exact = ask(&table, "Ada death");
        for (chance, status) in
            [(exact.death, Status::Dead), (exact.stable.unwrap(), Status::Stable), (exact.wakes.unwrap(), Status::Up)]
        {
            assert!((chance - brute.chance_of(status)).abs() < 1e-12, "{status}: {lines}; down Ada; {count}");
        }
        true
    });
}

#[test]
fn a_d20_against_a_dc() {
    check(5, 60, |random, table, lines| {
        let (who, dc) = (table.creatures[0].id, random.roll(26) as i32 - 3);
        let [advantage, disadvantage] = [(); 2].map(|()| random.roll(3) == 1);
        let test = Test { advantage, disadvantage, ..Test::new(TestKind::Save(Ability::Dex)) };
        let mut brute = Brute::new(table, who);
        brute.then(false, usize::MAX, |play| {
            let met = play.roll(who, Label::Roll, &test, Some(dc))?.meets(dc);
            play.table[who].status = if met { Status::Up } else { Status::Dead };
            Ok(())
        });
        assert!((meets(table.stats(who), &test, dc).unwrap() - brute.chance_of(Status::Up)).abs() < 1e-12, "{lines}");
        true
    });
}

#[test]
fn the_drawn_damage_has_the_same_average_and_triggers() {
    check(6, 60, |_, table, lines| {
        let (question, ada) = (odds_question(table, "Ada vs Foe first").unwrap(), &table.creatures[0]);
        if ada.height > 0 || !ada.is_alive() {
            return false;
        }
        let outline = Outline::new(table, ada, &question.threat(table).unwrap(), &Effort::full()).unwrap();
        let odds = ask(table, "Ada vs Foe first");
        assert!((outline.harmless.mean() + outline.triggering.mean() - odds.damage).abs() < 1e-9, "{lines}");
        assert!(outline.triggering.chance() >= odds.injury + odds.mark - 1e-9, "{lines}");
        true
    });
}

#[test]
fn a_total_of_dice() {
    for text in ["3d6", "1d1", "2d4-1d6+3", "1d2+1d7+2d3-9", "-2d5", "7"] {
        let amount: Amount = text.parse().unwrap();
        let dice = amount.pools.iter().flat_map(|pool| {
            std::iter::repeat_n(
                (1..=pool.sides as i32).map(|face| face * pool.count.signum()),
                pool.count.unsigned_abs() as usize,
            )
        });
        let totals = dice.multi_cartesian_product().map(|faces| faces.iter().sum::<i32>() + amount.flat).counts();
        let spread = Distribution::of(&amount.pools, amount.flat, &Effort::full()).unwrap();
        assert_eq!(spread.range(), amount.least()..amount.most() + 1);
        let ways = totals.values().sum::<usize>() as f64;
        assert!(spread.iter().all(|(total, chance)| (chance - totals[&total] as f64 / ways).abs() < 1e-15), "{text}");
    }
}
