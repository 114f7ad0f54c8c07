//! A sheet in words.

use itertools::Itertools;
use strum::VariantArray;

use super::repertoire::{feature_rows, spell_rows};
use super::{Block, span};
use crate::creature::{Ability, Action, ActionSave, Armor, Body, Creature, Defences, Lapse, Reach, Sheet, Timing};
use crate::rules::{Event, Table};
use crate::sheet::feature_id;
use crate::word::{Id, capital, counted, listed};

/// `Large giant, CR 2`.
pub fn heading(sheet: &Sheet) -> String {
    format!("{}, {}", format!("{} {}", capital(&sheet.size.to_string()), sheet.kind).trim_end(), sheet.rank)
}

fn ids(ids: &[Id]) -> String {
    ids.iter().map(|id| id.spoken()).join(", ")
}

fn lasting(lapse: Option<Lapse>, seconds: Option<u64>) -> String {
    match lapse {
        Some(Lapse::TargetStart) => " until the target's next turn starts".into(),
        Some(Lapse::TargetEnd) => " until the target's next turn ends".into(),
        Some(Lapse::UserStart) => " until its own next turn starts".into(),
        Some(Lapse::UserEnd) => " until its own next turn ends".into(),
        None => seconds.map(|seconds| format!(" for {}", span(seconds))).unwrap_or_default(),
    }
}

fn describe_save(save: &ActionSave) -> String {
    let results = [
        (!save.damage.is_empty())
            .then(|| format!("{}{}", save.damage, if save.negates { "" } else { " (half on a success)" })),
        (!save.conditions.is_empty()).then(|| ids(&save.conditions) + &lasting(save.lapse, save.seconds)),
        save.lowers_max.then(|| "a lower hit point maximum".into()),
    ];
    let results = listed(results.into_iter().flatten(), "and");
    let repeated = if save.repeats { ", repeated each turn" } else { "" };
    format!(
        "DC {} {}{}{results}{repeated}",
        save.dc,
        save.ability.save_name(),
        if results.is_empty() { "" } else { " or " }
    )
}

/// Its figures without its name. `to_hit` replaces the sheet's bonus, for a creature that is hurt.
pub fn describe_action(action: &Action, to_hit: Option<String>) -> String {
    let reach = match action.reach {
        Reach::Melee => "",
        Reach::Ranged => " at range",
        Reach::Either => " in melee or at range",
    };
    let parts = [
        action.to_hit.map(|bonus| format!("{} to hit{reach}", to_hit.unwrap_or(format!("{bonus:+}")))),
        (!action.damage.is_empty()).then(|| action.damage.to_string()),
        (!action.conditions.is_empty()).then(|| ids(&action.conditions) + &lasting(action.lapse, action.seconds)),
        action.lowers_max.then(|| "a lower hit point maximum".into()),
        action.save.as_ref().map(describe_save),
        action.up_to.map(|size| format!("if {size} or smaller")),
        action.escape.map(|dc| format!("escape DC {dc}")),
        action.healing.as_ref().map(|amount| format!("heals {amount}")),
        action.times.filter(|&times| times > 1).map(|times| format!("x{times}")),
        action.recharge.map(|least| if least < 6 { format!("recharge {least}-6") } else { "recharge 6".into() }),
        action.uses.map(|uses| format!("{uses} {}", if action.short_rest { "between rests" } else { "a day" })),
        action.shares.map(|id| format!("shared with {}", id.spoken())),
        match action.timing {
            Timing::Action => None,
            Timing::Lair => Some("lair action".into()),
            Timing::Bonus => Some("bonus action".into()),
            Timing::Reaction => Some("reaction".into()),
            Timing::Legendary => Some(counted(action.cost.unwrap_or(1), "legendary action")),
        },
    ];
    parts.into_iter().flatten().join(", ")
}

pub fn describe_multiattack(sheet: &Sheet) -> String {
    let strike = |it: &crate::creature::Strike| {
        if it.times > 1 { format!("{} x{}", it.action, it.times) } else { it.action.clone() }
    };
    sheet.multiattack.iter().map(|choice| choice.iter().map(strike).join(" + ")).join(", or ")
}

pub fn describe_defences(defences: &Defences) -> String {
    let metals = [(defences.unless_silvered, "silvered"), (defences.unless_adamantine, "adamantine")];
    let metals = listed(metals.iter().filter(|metal| metal.0).map(|metal| metal.1), "or");
    let mundane = format!(" from nonmagical attacks{}{metals}", if metals.is_empty() { "" } else { " that are not " });
    let lists = [
        ("resists", &defences.resist, ""),
        ("resists", &defences.resist_nonmagical, &mundane[..]),
        ("immune to", &defences.immune, ""),
        ("immune to", &defences.immune_nonmagical, &mundane[..]),
        ("vulnerable to", &defences.vulnerable, ""),
        ("never", &defences.conditions, ""),
        ("never gets", &defences.injuries, ""),
    ];
    let told = lists
        .iter()
        .filter(|(_, list, _)| !list.is_empty())
        .map(|(verb, list, when)| format!("{verb} {}{when}", ids(list)));
    told.chain(defences.evasion.then(|| "Evasion".into())).join("; ")
}

pub fn describe_body(body: &Body) -> String {
    let limbs = [(body.legs, "leg"), (body.arms, "arm"), (body.wings, "wing")];
    let limbs = listed(limbs.iter().filter(|limb| limb.0 > 0).map(|&(count, noun)| counted(count, noun)), "and");
    let parts = [
        Some(if limbs.is_empty() { "no limbs".into() } else { limbs }),
        (!body.missing.is_empty())
            .then(|| format!("missing the {}", listed(body.missing.iter().map(|limb| limb.spoken()), "and"))),
        (!body.lacks.is_empty()).then(|| format!("no {}", listed(body.lacks.iter().map(|part| part.spoken()), "or"))),
    ];
    parts.into_iter().flatten().join("; ")
}

pub(super) fn describe_armor(sheet: &Sheet) -> String {
    let magic = if sheet.magic_armor { "magic " } else { "" };
    let armor = (sheet.armor != Armor::None).then(|| format!("{magic}{} armor", sheet.armor));
    armor.into_iter().chain(sheet.shield.map(|side| format!("shield on the {side} arm"))).join(", ")
}

/// The rows that no injury changes.
pub(super) fn fixed_rows(sheet: &Sheet) -> Vec<(&'static str, String)> {
    let scores = Ability::VARIANTS
        .iter()
        .map(|&ability| format!("{} {}", capital(&ability.to_string()), sheet.abilities[ability]));
    let tools = [("surgeon's tools", sheet.surgeon), ("smith's tools", sheet.smith)];
    let tools = tools.into_iter().filter_map(|(name, bonus)| Some(format!("{name} {:+}", bonus?)));
    let skills = sheet.skills.iter().map(|(skill, bonus)| format!("{} {bonus:+}", skill.name()));
    let unusual = sheet.body != Body::default();
    vec![
        ("Abilities", scores.collect_vec().join(", ")),
        ("Skills", skills.chain(tools).join(", ")),
        ("Defences", describe_defences(&sheet.defences)),
        ("Body", if unusual { describe_body(&sheet.body) } else { String::new() }),
        ("Traits", sheet.traits.iter().map(|feature| &feature.name).join(", ")),
        ("Spells", sheet.spells.iter().map(|list| format!("{}: {}", list.heading, list.spells.join(", "))).join("; ")),
        ("Multiattack", describe_multiattack(sheet)),
    ]
}

/// A stat block that is not at the table.
pub fn stat_block(table: &Table, sheet: &Sheet) -> Vec<Block> {
    let mut derived = sheet.clone();
    derived.derive(&table.pack, table.options.edition, false);
    let creature = Creature::new(Event::TABLE, "", derived.into());
    let stats = table.stats_of(&creature);
    let speed = sheet.speed;
    let others = [("fly", speed.fly), ("swim", speed.swim), ("climb", speed.climb), ("burrow", speed.burrow)];
    let others = others.into_iter().filter(|way| way.1 > 0).map(|(way, feet)| format!("{way} {feet}"));
    let aside = |text: String| if text.is_empty() { text } else { format!(" ({text})") };
    let hit_dice = sheet.hit_dice.iter().map(|dice| format!("{}d{}", dice.count, dice.sides)).join(" + ");
    let rows = [
        ("Hit points", sheet.max_hp.map(|max| format!("{max}{}", aside(hit_dice))).unwrap_or_default()),
        ("AC", format!("{}{}", sheet.armor_class(), aside(describe_armor(sheet)))),
        ("Threshold", stats.threshold().to_string()),
        (
            "Speed",
            [speed.walk.to_string()].into_iter().chain(others).chain(speed.hover.then(|| "hovers".into())).join(", "),
        ),
        (
            "Saves",
            sheet
                .saves
                .iter()
                .map(|(ability, bonus)| format!("{} {bonus:+}", capital(&ability.to_string())))
                .join(", "),
        ),
    ];
    // What a feature adds to an action is told with it.
    let (added, features): (Vec<_>, Vec<_>) = feature_rows(stats)
        .into_iter()
        .partition(|(name, _)| sheet.actions.iter().any(|action| feature_id(&action.name) == feature_id(name)));
    let actions = sheet.actions.iter().map(|action| {
        let more = added.iter().find(|(name, _)| feature_id(name) == feature_id(&action.name)).map(|it| it.1.clone());
        let told = [describe_action(action, None)].into_iter().chain(more).filter(|it| !it.is_empty()).join(". ");
        (action.name.clone(), with_text(told, action))
    });
    vec![
        Block::Heading(format!("{}: {}", sheet.name, heading(sheet))),
        Block::pairs(rows.into_iter().chain(fixed_rows(sheet))),
        Block::Pairs(features.into_iter().chain(actions).chain(spell_rows(stats)).collect()),
    ]
}

fn with_text(stats: String, action: &Action) -> String {
    if action.text.is_empty() { stats } else { action.text.clone() }
}
