//! Whose turns are still to come in this round.

use crate::creature::Creature;
use crate::narrate::is_alike;
use crate::rules::Table;

/// The living whose turn is still to come in this round, from the one whose turn it is.
pub fn to_come(table: &Table) -> impl Iterator<Item = &Creature> {
    let later = table.order().filter(|(seat, it)| !seat.acted && !seat.late && it.is_alive()).map(|(_, it)| it);
    table.current().and_then(|who| table.get(who)).into_iter().chain(later)
}

/// The one whose turn it is, and those of its kind who follow with nobody between.
pub fn in_a_row(table: &Table) -> Vec<&Creature> {
    let first = to_come(table).next();
    to_come(table).take_while(|it| first.is_some_and(|first| is_alike(first, it))).filter(|it| it.is_alive()).collect()
}
