//! Monsters of one kind who stand together, and are told of as one.

use itertools::Itertools;

use crate::creature::Creature;

/// From so many on they fold into one row, and attack together unless told otherwise.
pub const FOLDS_AT: usize = 5;

pub fn is_alike(one: &Creature, other: &Creature) -> bool {
    !one.in_party() && !other.in_party() && one.sheet.name == other.sheet.name
}

/// `Ada (18), Guard x20 (12)`
pub fn seats(seats: &[(&Creature, i32)]) -> String {
    let runs = seats.chunk_by(|one, other| one.1 == other.1 && is_alike(one.0, other.0));
    let mut told = runs.map(|run| match run {
        [(first, total), ..] if run.len() >= FOLDS_AT => format!("{} x{} ({total})", first.sheet.name, run.len()),
        _ => run.iter().map(|(creature, total)| format!("{} ({total})", creature.name)).join(", "),
    });
    told.join(", ")
}
