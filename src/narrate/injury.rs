//! Injuries and conditions as a creature has them: their names, what they do and how they end.

use itertools::Itertools;

use super::description::describe_lasting;
use super::{Summary, describe_effects, span, time_of_day};
use crate::creature::{Condition, Creature, Injury, LimbKind, Status, Until};
use crate::feature::{Trigger, When, Whose};
use crate::pack::{BASE, Effect, FixResult, InjuryDef, Pack};
use crate::rules::{Stats, Table};
use crate::word::{Id, capital, counted, listed};

/// `Broken Leg (right)`, `Torn Muscle (left arm)`.
pub fn injury_title(pack: &Pack, injury: &Injury) -> String {
    let name = pack.injury_name(injury.id);
    let Some(limb) = injury.limb else { return name };
    let kinds = pack.injuries.get(&injury.id).map_or(&[][..], |def| &def.limbs);
    let obvious = kinds == [LimbKind::Arm] || name.to_lowercase().ends_with(&limb.kind.to_string());
    if obvious && limb.pair() == 1 {
        format!("{name} ({})", limb.side())
    } else {
        format!("{name} ({})", limb.spoken())
    }
}

/// The title with its state: `Shocked, 1 turn`, `Broken Ribs, fixed for 20 minutes`.
pub fn injury_label(table: &Table, injury: &Injury) -> String {
    let title = injury_title(&table.pack, injury);
    match (injury.fixed_until, injury.timer) {
        (Some(until), _) => format!("{title}, fixed for {}", time_left(table, until)),
        (None, Some(timer)) => format!("{title}, {}", counted(timer.turns, "turn")),
        (None, None) => title,
    }
}

/// To the minute, once it is more than one.
fn time_left(table: &Table, until: u64) -> String {
    let left = until.saturating_sub(table.scene.clock);
    // It waits for the turn in which it began.
    if left == 0 { "part of this round".into() } else { span(if left > 60 { left / 60 * 60 } else { left }) }
}

/// ` until the end of Bo's next turn`, or nothing.
pub(super) fn lasting(table: &Table, until: Until) -> String {
    let whose = |who| table.get(who).map_or("a departed creature's".into(), |it: &Creature| format!("{}'s", it.name));
    match until {
        Until::Ended => String::new(),
        Until::TurnStart(who) => format!(" until the start of {} next turn", whose(who)),
        Until::TurnEnd(who, timer) if timer.turns > 1 => format!(" for {} of {} turns", timer.turns, whose(who)),
        Until::TurnEnd(who, timer) if timer.running => format!(" until the end of {} turn", whose(who)),
        Until::TurnEnd(who, _) => format!(" until the end of {} next turn", whose(who)),
        Until::Clock(at) => format!(" for {}", time_left(table, at)),
    }
}

/// `Exhaustion 2`, with no word of how long it lasts.
pub fn leveled(pack: &Pack, id: Id, level: u8) -> String {
    if level > 0 { format!("{} {level}", pack.condition_name(id)) } else { pack.condition_name(id) }
}

/// `Exhaustion 2`, `Bless for 1 minute`. It may name a hidden creature, so it is not for the players.
pub fn condition_label(table: &Table, condition: &Condition) -> String {
    // With no DC, since a character's player reads this too.
    let save = condition.save.map(|save| format!(" (a {} ends it)", save.ability.save_name())).unwrap_or_default();
    let name = if condition.level > 0 {
        leveled(&table.pack, condition.id, condition.level)
    } else {
        condition.name(&table.pack)
    };
    let state = match condition.is_suspended() {
        true => " (stopped for now)",
        false => {
            if condition.escape.is_some() {
                " (can try to escape)"
            } else {
                ""
            }
        }
    };
    format!("{name}{}{save}{state}", lasting(table, condition.until))
}

/// Everything that is the matter with it, in few words. Stacks are counted.
pub fn state_labels(table: &Table, creature: &Creature) -> Vec<String> {
    let status = match creature.status {
        Status::Up => None,
        Status::Dying => Some(format!("dying ({} saved, {} failed)", creature.successes, creature.failures)),
        Status::Stable if table.stats_of(creature).defers_death() => Some("down, and not dead yet".into()),
        Status::Stable => Some("stable".into()),
        Status::Dead => return vec!["dead".into()],
    };
    let labels = creature.injuries.iter().map(|injury| injury_label(table, injury)).collect_vec();
    let counts = labels.iter().counts();
    let stacked =
        |label: &String| if counts[label] > 1 { format!("{label} x{}", counts[label]) } else { label.clone() };
    let conditions = creature.conditions.iter().map(|condition| condition_label(table, condition));
    let others = [
        creature.shape.as_ref().map(|shape| format!("as a {}", shape.form)),
        creature.marked.then(|| "marked: the next trigger injures".into()),
        (creature.height > 0).then(|| format!("{} feet up", creature.height)),
    ];
    status
        .into_iter()
        .chain(labels.iter().unique().map(stacked))
        .chain(conditions)
        .chain(others.into_iter().flatten())
        .collect()
}

/// What it suffers now, for the start of its turn. Empty when nothing is the matter.
pub fn suffering(table: &Table, creature: &Creature) -> String {
    let (stats, pack) = (table.stats_of(creature), &*table.pack);
    if creature.status != Status::Up {
        return capital(&state_labels(table, creature).join("; "));
    }
    // What bears on its own turn; the rest is applied when it comes up.
    let on_its_turn = |effect: &&Effect| {
        use Effect::*;
        let in_figures =
            matches!(effect, Speed { .. } | HalfSpeed | NoSpeed | Grounded { .. } | Ac(_) | Threshold { .. });
        let elsewhere = matches!(effect, Attacked { .. } | MeleeHitsCrit | Falls | Fails(_) | ExtraDie(_))
            || matches!(effect, Modifier { rolls, .. } if rolls[..] == [crate::pack::RollKind::DeathSave]);
        !(effect.is_one_off() || in_figures || elsewhere)
    };
    let with = |label: String, effects: String| if effects.is_empty() { label } else { format!("{label}: {effects}") };
    let injuries = stats.active_injuries().map(|(injury, def)| {
        let effects = def.effects_on(injury.limb).chain(given_condition(stats, def)).filter(on_its_turn);
        (injury_label(table, injury), describe_effects(pack, effects))
    });
    let injuries = injuries.collect_vec();
    let counts = injuries.iter().counts();
    let injuries = injuries.iter().unique().map(|entry @ (label, effects)| match counts[entry] {
        1 => with(label.clone(), effects.clone()),
        count => with(
            format!("{label} x{count}"),
            if effects.is_empty() { String::new() } else { format!("each {effects}") },
        ),
    });
    let conditions = creature.conditions.iter().map(|condition| {
        let effects = stats.condition_effects(condition.id, Some(condition)).filter(on_its_turn);
        let is_of_turn = |it: &Trigger| matches!(it.when, When::Used | When::TurnEnd) && it.whose == Whose::Own;
        let parts = [describe_effects(pack, effects), describe_lasting(pack, creature, condition, is_of_turn)];
        with(condition_label(table, condition), parts.iter().filter(|part| !part.is_empty()).join("; "))
    });
    let summary = Summary::of(stats);
    let changed = [("Speed", Some(summary.walk)), ("Fly speed", summary.fly), ("AC", Some(summary.ac))];
    let changed =
        changed.into_iter().filter_map(|(name, it)| it.filter(|it| it.is_changed()).map(|it| format!("{name} {it}")));
    injuries.chain(conditions).chain(changed).join(". ")
}

fn given_condition<'a>(stats: Stats<'a>, def: &InjuryDef) -> impl Iterator<Item = &'a Effect> + use<'a> {
    def.condition.into_iter().flat_map(move |id| stats.condition_effects(id, None))
}

/// One entry in plain words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InjuryCard {
    pub title: String,
    /// Such as `fixed until 14:40` or `2 turns left`. Empty when it is simply active.
    pub state: String,
    /// What it does while it is active.
    pub effects: String,
    /// Every way to be rid of it, in sentences.
    pub cure: String,
    /// Magical healing that treats it, counting the older entries that must be paid first.
    pub healing_in_all: Option<i32>,
}

impl InjuryCard {
    pub fn new(table: &Table, creature: &Creature, injury: &Injury) -> Self {
        let (pack, stats) = (&*table.pack, table.stats_of(creature));
        let healing_in_all = creature.healing_owed(injury);
        let state = match (injury.fixed_until, injury.timer) {
            (Some(until), _) => format!("fixed until {}", time_of_day(&table.scene, until)),
            (None, Some(timer)) => format!("{} left", counted(timer.turns, "turn")),
            (None, None) if injury.on_armor() => "on the armor".into(),
            (None, None) => String::new(),
        };
        let (effects, cure) = pack.injuries.get(&injury.id).map_or_else(Default::default, |def| {
            let in_all = if healing_in_all == injury.healing_left { "" } else { " in all" };
            let magic = healing_in_all.map(|healing| format!("{healing} magical healing{in_all}"));
            (lasting_effects(stats, injury, def), cure(injury, def, magic))
        });
        Self { title: injury_title(pack, injury), state, effects, cure, healing_in_all }
    }

    /// The cure of an injury whose damage is not known yet.
    #[cfg(feature = "app")]
    pub fn blank_cure(injury: &Injury, def: &InjuryDef) -> String {
        cure(injury, def, Some("magical healing equal to the damage".into()))
    }
}

fn lasting_effects(stats: Stats, injury: &Injury, def: &InjuryDef) -> String {
    use crate::pack::RollKind::DeathSave;
    let (mut death_saves, mut effects) = (def.death_saves, Vec::new());
    for effect in def.effects_on(injury.limb).chain(given_condition(stats, def)) {
        match effect {
            Effect::Modifier { rolls, amount, .. } if rolls[..] == [DeathSave] && amount.pools.is_empty() => {
                death_saves += amount.flat;
            }
            _ if effect.is_one_off() => {}
            _ => effects.push(super::describe_effect(stats.pack, effect)),
        }
    }
    if death_saves != 0 && stats.creature.in_party() {
        effects.push(format!("{death_saves:+} to death saves"));
    }
    let named = def.condition.filter(|&id| effects.is_empty() && id != BASE.unconscious);
    capital(&named.map_or_else(|| effects.join("; "), |id| format!("the {} condition", stats.pack.condition_name(id))))
}

fn cure(injury: &Injury, def: &InjuryDef, magic: Option<String>) -> String {
    if let Some(dc) = def.repair.filter(|_| injury.on_armor()) {
        return format!("Smith's tools (DC {dc}) or Mending repair it.");
    }
    let fix = def.quick_fix.map(|fix| match fix.result {
        FixResult::Suspends => format!("A quick fix (DC {}) or a rest suspends it.", fix.dc),
        FixResult::Removes => format!("A quick fix (DC {}) removes it.", fix.dc),
    });
    let surgery = def.surgery.map(|surgery| match surgery.medicine {
        Some(medicine) => format!("surgery (DC {}, or Medicine DC {medicine})", surgery.tools),
        None => format!("surgery (DC {})", surgery.tools),
    });
    let treatment = format!("{} treats it.", capital(&listed(surgery.into_iter().chain(magic), "or")));
    fix.into_iter().chain([treatment]).join(" ")
}
