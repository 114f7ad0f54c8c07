//! Whose turn it seems to be. While a hidden creature acts, the last turn that the players saw seems to go on.

use rustc_hash::FxHashSet;

use crate::creature::Creature;
use crate::dice::CreatureId;
use crate::narrate::LineKind;
use crate::rules::Table;
use crate::tracker::Entry;

pub struct ApparentTurn<'a> {
    pub round: u32,
    /// Absent once that creature has hidden or left.
    pub whose: Option<&'a Creature>,
}

/// Absent outside a fight, and if the log does not reach back far enough to tell. `viewer` is a hidden character whose
/// player is asking.
pub fn apparent_turn<'a>(table: &'a Table, log: &[Entry], viewer: Option<CreatureId>) -> Option<ApparentTurn<'a>> {
    let (fight, is_known) = (table.scene.fight.as_ref()?, |it: &&Creature| !it.hidden || Some(it.id) == viewer);
    if let Some(current) = table.get(fight.current).filter(is_known) {
        return Some(ApparentTurn { round: fight.round, whose: Some(current) });
    }
    // Those who were seen during the turn that is being read, from its end.
    let (mut round, mut noticed) = (fight.round, FxHashSet::from_iter(viewer));
    for line in log.iter().flat_map(|entry| &entry.events).rev() {
        noticed.extend(line.who.filter(|_| line.public.is_some()));
        match line.kind {
            LineKind::Turn if line.public.is_some() || line.who.is_some_and(|who| noticed.contains(&who)) => {
                return Some(ApparentTurn { round, whose: line.subject(table).filter(is_known) });
            }
            LineKind::Turn => noticed = FxHashSet::from_iter(viewer),
            LineKind::Round => round = round.saturating_sub(1).max(1),
            LineKind::FightBegan => {
                let first = table.order().map(|(_, creature)| creature).filter(is_known).find(|it| it.is_alive());
                return Some(ApparentTurn { round, whose: first });
            }
            _ => {}
        }
    }
    None
}
