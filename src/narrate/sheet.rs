//! One creature as it is now, each figure with its parts.

use itertools::Itertools;
use strum::VariantArray;

use super::description::describe_lasting;
use super::repertoire::{feature_rows, spell_rows};
use super::statblock::{describe_armor, fixed_rows};
use super::{Block, Figure, InjuryCard, Summary, condition_label, describe_action, describe_effects, heading};
use super::{hit_points, time_of_day};
use crate::creature::{Ability, Condition, Creature, Status};
use crate::pack::Travel;
use crate::rules::{Aim, Stats, Table, Test, TestKind};
use crate::word::{Id, capital};

/// It is printed for the players too, and so leaves out the note.
pub fn creature_report(table: &Table, creature: &Creature) -> Vec<Block> {
    let (stats, sheet) = (table.stats_of(creature), &creature.sheet);
    let summary = Summary::of(stats);
    let max = summary.max_hp.filter(Figure::is_changed).map(|max| format!(" ({})", max.why));
    let hit_dice = creature.hit_dice_left().iter().map(|dice| format!("{}d{}", dice.count, dice.sides)).join(" + ");
    let held = creature.holding.iter().map(|held| format!("{} in the {} hand", held.item, held.hand));
    let stowed = creature.stowed.iter().map(|stowed| format!("{} armor put aside", stowed.armor));
    let gear = [describe_armor(sheet)].into_iter().chain(stowed).chain(held).filter(|part| !part.is_empty()).join(", ");
    let feats = sheet.feats.iter().map(|&feat| table.pack.feat_name(feat));
    let rows = [
        ("Status", status(table, creature)),
        (
            "Hit points",
            if creature.tracks_hp() { hit_points(stats) + &max.unwrap_or_default() } else { "kept elsewhere".into() },
        ),
        ("Threshold", summary.threshold.explained()),
        ("AC", summary.ac.explained()),
        ("Speed", speeds(stats)),
        ("Death saves", if creature.in_party() { summary.death_saves.explained() } else { String::new() }),
        ("Saves", saves(stats)),
        (
            "Reactions",
            if stats.is_incapacitated() || stats.can_react() {
                ""
            } else if stats.has_reactions() {
                "spent"
            } else {
                "none"
            }
            .into(),
        ),
        (
            "Hit Dice",
            if creature.in_party() && !hit_dice.is_empty() { format!("{hit_dice} left") } else { String::new() },
        ),
        ("Shape", creature.shape.as_ref().map(|shape| shape.form.clone()).unwrap_or_default()),
        ("Spell slots", slots(stats)),
        ("Gear", gear),
        ("Experience", if creature.xp.is_some() { super::experience(creature) } else { String::new() }),
        ("Feats", feats.chain(creature.healer_spent.then(|| "(Healer is spent)".into())).join(", ")),
    ];
    let mut blocks = vec![
        Block::Heading(format!("{}: {}", creature.name, heading(sheet))),
        Block::pairs(rows.into_iter().chain(fixed_rows(sheet))),
    ];
    let sections = [
        ("Actions", actions(stats)),
        ("Features", feature_rows(stats)),
        ("Spells", spell_rows(stats)),
        ("Conditions", conditions(table, stats)),
        ("Injuries", injuries(table, creature)),
    ];
    for (title, rows) in sections.into_iter().filter(|(_, rows)| !rows.is_empty()) {
        blocks.extend([Block::Heading(title.into()), Block::Pairs(rows)]);
    }
    blocks
}

fn status(table: &Table, creature: &Creature) -> String {
    let status = match (creature.status, creature.wakes_at) {
        (Status::Up, _) => None,
        (Status::Dying, _) => Some(format!("dying: {} saved, {} failed", creature.successes, creature.failures)),
        (Status::Stable, Some(at)) => Some(format!("stable, wakes at {}", time_of_day(&table.scene, at))),
        (status, _) => Some(status.to_string()),
    };
    let flags = [
        (creature.ally, "ally"),
        (creature.hidden, "hidden from the players"),
        (creature.marked, "marked: the next trigger injures"),
    ];
    let flags = flags.into_iter().filter(|flag| flag.0).map(|flag| flag.1.to_owned());
    status
        .into_iter()
        .chain(flags)
        .chain((creature.height > 0).then(|| format!("{} feet up", creature.height)))
        .join("; ")
}

fn speeds(stats: Stats) -> String {
    let speed = stats.sheet().speed;
    let others = [
        ("fly", stats.base_fly_speed(), Travel::Flight),
        ("swim", speed.swim, Travel::Ground),
        ("climb", speed.climb, Travel::Ground),
        ("burrow", speed.burrow, Travel::Ground),
    ];
    let other = |(way, base, travel)| format!("{way} {}", Figure::of_speed(stats, base, travel).explained());
    let walk = Figure::of_speed(stats, speed.walk, Travel::Ground).explained();
    [walk].into_iter().chain(others.into_iter().filter(|way| way.1 > 0).map(other)).join("; ")
}

fn saves(stats: Stats) -> String {
    let save = |&ability: &Ability| {
        let modifiers = stats.modifiers(&Test::new(TestKind::Save(ability)));
        let edge = match modifiers.edge() {
            _ if modifiers.fails => " (fails)".into(),
            crate::dice::Edge::Plain => String::new(),
            edge => format!(" ({edge})"),
        };
        format!("{} {:+}{edge}", capital(&ability.to_string()), modifiers.bonus)
    };
    Ability::VARIANTS.iter().map(save).join(", ")
}

fn actions(stats: Stats) -> Vec<(String, String)> {
    let row = |(place, action): (usize, &crate::creature::Action)| {
        let test = |bonus| Aim::default().test(bonus, action.hands.unwrap_or(stats.usual_hand()));
        let to_hit = action.to_hit.map(|bonus| Figure::of_test(stats, &test(bonus)).explained());
        let left = stats.uses_left(place).map(|left| format!(" ({left} left)")).unwrap_or_default();
        (action.name.clone(), describe_action(action, to_hit) + &left)
    };
    stats.sheet().actions.iter().enumerate().map(row).collect()
}

/// `level 1: 4 of 4, level 2: 1 of 3`.
fn slots(stats: Stats) -> String {
    let levels = (1..).zip(stats.slots()).filter(|(_, (_, most))| *most > 0);
    levels.map(|(level, (left, most))| format!("level {level}: {left} of {most}")).join(", ")
}

/// All that it does. `own` is absent for one that another condition brings.
pub fn describe_condition(stats: Stats, id: Id, own: Option<&Condition>) -> String {
    let effects = stats.condition_effects(id, own).filter(|effect| !effect.is_one_off());
    let triggers = own.map(|own| describe_lasting(stats.pack, stats.creature, own, |_| true));
    [describe_effects(stats.pack, effects)].into_iter().chain(triggers).filter(|part| !part.is_empty()).join("; ")
}

fn conditions(table: &Table, stats: Stats) -> Vec<(String, String)> {
    let row = |id| {
        let own = stats.creature.conditions.iter().rfind(|condition| condition.id == id);
        let label = own.map_or_else(|| table.pack.condition_name(id), |own| condition_label(table, own));
        (label, describe_condition(stats, id, own))
    };
    stats.conditions().into_iter().map(row).collect()
}

fn injuries(table: &Table, creature: &Creature) -> Vec<(String, String)> {
    let row = |injury| {
        let InjuryCard { title, state, effects, cure, .. } = InjuryCard::new(table, creature, injury);
        let sentences = [capital(&state), effects].into_iter().filter(|part| !part.is_empty()).map(|part| part + ". ");
        let all =
            format!("{}{cure} {}", sentences.collect::<String>(), super::spells_that_treat(table, creature, injury));
        (title, all.trim_end().to_owned())
    };
    creature.injuries.iter().map(row).collect()
}
