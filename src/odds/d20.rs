//! Every way that a d20 roll can come out.

use super::distribution::Distribution;
use super::effort::{Counted, Effort};
use crate::dice::Edge;
use crate::rules::{Modifiers, Roll, Stats, Test};

/// The chance that this is the face that counts.
pub(super) fn natural(face: u32, edge: Edge) -> f64 {
    let pairs = match edge {
        Edge::Plain => 20,
        Edge::Advantage => 2 * face - 1,
        Edge::Disadvantage => 41 - 2 * face,
    };
    f64::from(pairs) / 400.0
}

pub(super) fn each_roll(modifiers: &Modifiers, effort: &Effort, mut visit: impl FnMut(Roll, f64)) -> Counted {
    let (bonuses, edge) = (Distribution::of(&modifiers.dice, modifiers.bonus, effort)?, modifiers.edge());
    effort.spend(bonuses.range().len(), 20 * Effort::AMOUNT)?;
    for (bonus, chance) in bonuses.possible() {
        for face in 1..=20 {
            let roll = Roll { natural: face, total: face as i32 + bonus, edge, fails: modifiers.fails };
            visit(roll, chance * natural(face, edge));
        }
    }
    Ok(())
}

/// The chance that a check or save meets a DC. Absent when it adds too many dice to work out unasked.
pub fn meets(stats: Stats, test: &Test, dc: i32) -> Option<f64> {
    let (mut met, mut missed) = (0.0, 0.0);
    let count = |roll: Roll, chance| *(if roll.meets(dc) { &mut met } else { &mut missed }) += chance;
    each_roll(&stats.modifiers(test), &Effort::unasked(), count).ok()?;
    // So that a certainty is exactly 1.
    Some(met / (met + missed))
}
