//! Why the chance of an injury is zero.

use super::Odds;
use super::tally::{Largest, Tally};
use crate::pack::SaveTrigger;
use crate::rules::{Spared, Stats};
use crate::word::listed;

/// A clause that can follow "No injury is possible: ".
pub fn no_injury(target: Stats, tally: &Tally, odds: &Odds) -> Option<String> {
    let (name, largest) = (&target.creature.name, tally.largest);
    let most = [largest.crit, largest.fall, largest.hit, largest.save].into_iter().flatten().max();
    Some(match most {
        _ if !target.creature.is_alive() => format!("{name} is dead, and the dead are not injured"),
        _ if !target.gets_injuries() => "monsters get no injuries at this table (option monster-injuries)".into(),
        None | Some(0) => format!("{name} takes no damage from it"),
        Some(_) if tally.triggered => averted(target, tally, odds),
        Some(most) => too_small(target, largest, most),
    })
}

/// A trigger can be met, and nothing comes of it.
fn averted(target: Stats, tally: &Tally, odds: &Odds) -> String {
    let (name, mut reasons) = (&target.creature.name, Vec::new());
    let injuries = |ids: Vec<_>| listed(ids.into_iter().map(|id| target.pack.injury_name(id)), "and");
    if odds.mark > 0.0 {
        reasons.push(format!("{name} is {} and only takes a mark", crate::word::capital(target.sheet().size.into())));
    }
    let immune: Vec<_> = tally.spared.iter().filter(|(_, why)| *why == Spared::Immune).map(|&(id, _)| id).collect();
    if !immune.is_empty() {
        reasons.push(format!("{name} is immune to {}", injuries(immune)));
    }
    if tally.spared.iter().any(|(_, why)| matches!(why, Spared::SpareLimb(_))) {
        reasons.push(format!("{name} has limbs to spare"));
    }
    if tally.spared.iter().any(|(_, why)| *why == Spared::TooMany) {
        reasons.push(format!("{name} has as many injuries as can be kept"));
    }
    if !tally.escalated.is_empty() {
        reasons.push(format!("{} again becomes a condition, which is no injury", injuries(tally.escalated.clone())));
    }
    match reasons.is_empty() {
        true if odds.death > 0.0 => format!("any damage that would injure {name} kills, and the dead are not injured"),
        true => "the rules have no injury for this damage".into(),
        false => reasons.join("; "),
    }
}

fn too_small(target: Stats, largest: Largest, most: i32) -> String {
    let (options, threshold, mut reasons) = (target.options, target.threshold(), Vec::new());
    for (sort, largest, injures) in
        [("crit", largest.crit, options.crit_trigger), ("fall", largest.fall, options.fall_trigger)]
    {
        reasons.extend(largest.map(|largest| match () {
            () if !injures => format!("a {sort} does not injure at this table (option {sort}-trigger)"),
            () if sort == "fall" => format!("the fall deals at most {largest}, and the threshold is {threshold}"),
            () => format!("the largest crit is {largest}, and the threshold is {threshold}"),
        }));
    }
    let settled = (largest.crit.is_some() && options.crit_trigger) || (largest.fall.is_some() && options.fall_trigger);
    if !options.massive_trigger && !settled {
        reasons.push("massive damage does not injure at this table (option massive-trigger)".into());
    } else if !settled {
        let massive = options.massive_multiple.of(threshold);
        reasons.push(format!("it deals at most {most}, and massive damage starts at {massive}"));
    }
    if largest.save.is_some() {
        reasons.push(match options.save_trigger {
            SaveTrigger::Off => "no save injures at this table (option save-trigger)".into(),
            _ => "no save that is rolled against this damage can be bad enough to injure".into(),
        });
    }
    reasons.join("; ")
}
