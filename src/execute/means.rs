//! Whether a character has the means for what its player sends. Where the game master would get a note, a player is
//! refused.

use super::dispatch::perform;
use crate::bestiary::Bestiary;
use crate::command::{Command, Order};
use crate::dice::{CommandDice, CreatureId, DiceMode, DiceSupply, Earlier, Random};
use crate::refusal::{Refusal, refuse};
use crate::rules::{Event, EventKind, FeatureEvent, Note, Play, Table};

fn shortfall(what: EventKind) -> Option<String> {
    use FeatureEvent::{NoReaction, NoSlot, NotOnSheet, TooFewUses};
    Some(match what {
        EventKind::Feature(NoSlot { level }) => format!("has no slot of level {level} left"),
        EventKind::Feature(TooFewUses { name, left: 0 }) => format!("has no use of {name} left"),
        EventKind::Feature(TooFewUses { name, left }) => format!("has only {left} of {name} left"),
        EventKind::Feature(NoReaction) => "has no reaction left".into(),
        EventKind::Feature(NotOnSheet { name }) => format!("does not know {name}"),
        EventKind::Note(Note::NoUsesLeft { .. }) => "has no use of that left".into(),
        EventKind::Note(Note::CannotStand) => "has no speed to stand up with".into(),
        _ => return None,
    })
}

/// It is played on a copy, and only what comes before its first roll counts, so no monster's number bears on it.
pub fn check_means(table: &Table, order: &Order, player: CreatureId, bestiary: &Bestiary) -> Result<(), Refusal> {
    let Some(character) = table.get(player) else { refuse!("Its character is no longer at the table.") };
    let (name, stats) = (&character.name, table.stats_of(character));
    for command in order.commands.iter().filter(|command| **command != Command::Next) {
        if !character.is_alive() {
            refuse!("{name} is dead.");
        } else if !stats.can_act() && !matches!(command, Command::Spend { .. }) {
            refuse!(
                "{name} is {}, and cannot act.",
                if stats.is_incapacitated() { "incapacitated" } else { "surprised" }
            );
        }
        let (mut copy, mut random, mut events) = (table.clone(), Random::seeded(0), Vec::new());
        let mut supply = DiceSupply::new(&mut random, DiceMode::Auto, order.dice.clone(), Vec::new());
        let mut dice = CommandDice::new(&mut supply, &|_| false, Earlier::default());
        let played = perform(command, &mut Play::new(&mut copy, &table.pack, &mut dice, &mut events), bestiary);
        let is_roll = |it: &Event| matches!(it.what, EventKind::Attacked { .. } | EventKind::Rolled { .. });
        let own = events.iter().take_while(|it| !is_roll(it)).filter(|it| it.who == player);
        if let Some(lack) = own.clone().find_map(|it| shortfall(it.what)) {
            refuse!("{name} {lack}.");
        } else if own.count() == events.len() {
            played.map_err(|stop| stop.into_refusal())?;
        }
    }
    Ok(())
}
