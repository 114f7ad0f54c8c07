//! A creature's features and spells, each with what it does in that creature's hands.

use itertools::Itertools;

use super::description::describe_held;
use crate::rules::{HeldFeature, Resource, Stats, UNLIMITED};
use crate::word::Id;

fn row(stats: Stats, held: &HeldFeature) -> (String, String) {
    let pool = Resource::Feature(held.of);
    let left = stats.left(pool).zip(stats.most(pool)).filter(|it| it.1 != UNLIMITED);
    let left = left.map(|(left, most)| format!(" ({left} of {most} left)")).unwrap_or_default();
    (format!("{}{left}", held.name()), describe_held(stats.pack, held))
}

/// Its features, and then those traits that are only their wording.
pub fn feature_rows(stats: Stats) -> Vec<(String, String)> {
    let own = stats.held(|_| true).filter(|it| it.lasting.is_none() && it.feature.spell.is_none()).collect_vec();
    let worded =
        stats.sheet().traits.iter().filter(|it| !it.text.is_empty() && own.iter().all(|own| own.of != it.id()));
    own.iter().map(|held| row(stats, held)).chain(worded.map(|it| (it.name.clone(), it.text.clone()))).collect()
}

/// The spells on its sheet, from the lowest level up.
pub fn spell_rows(stats: Stats) -> Vec<(String, String)> {
    let hold = |id: Id| {
        let mut held = stats.holding_by_id(id, true)?;
        let (own, known) =
            (held.feature.spell.as_ref()?.level, stats.sheet().build.spells.iter().find(|it| it.id == id));
        // One that spends no slot cannot be cast higher.
        if let Some(known) = known.filter(|it| it.at_will || it.uses.is_some() || it.spends.is_some()) {
            held.numbers.slot = known.level.unwrap_or(own).max(own);
            held.numbers.above = held.numbers.slot - own;
        }
        Some((own, held))
    };
    stats.sheet().spell_ids().filter_map(hold).sorted_by_key(|it| it.0).map(|(_, held)| row(stats, &held)).collect()
}
