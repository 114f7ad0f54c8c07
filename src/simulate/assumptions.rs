//! What the simulator takes for granted, and what it leaves out, in words.

use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;

use super::Simulation;
use super::repertoire::Repertoire;
use super::tactics::{Aid, Healing, Tactics, Targeting};
use super::twin::Twin;
use crate::creature::Sheet;
use crate::word::fold;

/// What one sheet has that no run uses.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Ignored {
    pub creature: String,
    pub traits: Vec<String>,
    pub spells: Vec<String>,
    pub actions: Vec<String>,
}

pub fn ignored(sheet: &Arc<Sheet>) -> Option<Ignored> {
    let repertoire = Repertoire::new(sheet);
    let played = |name: &str| sheet.action(name).is_some_and(|place| repertoire.uses(place));
    let counts = |name: &str| {
        (sheet.legendary_resistance > 0 && fold(name).starts_with("legendaryresistance"))
            || (sheet.defences.evasion && fold(name) == "evasion")
            || (!sheet.multiattack.is_empty() && fold(name) == "multiattack")
    };
    let left_out = |names: Vec<&String>| -> Vec<String> {
        names.into_iter().filter(|name| !played(name) && !counts(name)).unique().cloned().collect()
    };
    let ignored = Ignored {
        creature: sheet.name.clone(),
        traits: left_out(sheet.traits.iter().map(|it| &it.name).collect()),
        spells: left_out(sheet.spells.iter().flat_map(|list| &list.spells).collect()),
        actions: left_out(sheet.actions.iter().map(|it| &it.name).collect()),
    };
    (ignored.traits.len() + ignored.spells.len() + ignored.actions.len() > 0).then_some(ignored)
}

fn targets(targeting: Targeting) -> &'static str {
    match targeting {
        Targeting::Focus => "the foe with the fewest hit points",
        Targeting::Spread => "each foe in turn",
        Targeting::Random => "a foe at random",
    }
}

pub fn assumptions(simulation: &Simulation) -> Vec<String> {
    let Tactics { party_targeting, monster_targeting, finish_off, healing, aid, moves, round_limit } =
        simulation.tactics;
    let (party, monsters, feet) = (targets(party_targeting), targets(monster_targeting), Tactics::FEET);
    let fallen = if finish_off { "go on attacking the fallen" } else { "leave the fallen alone" };
    let healing = match healing {
        Healing::Never => "Nobody uses healing.",
        Healing::Fallen => "Healing is kept for the fallen; a monster uses it at half its hit points.",
        Healing::Bloodied => "Healing goes to anyone at half their hit points or fewer.",
    };
    let aid = match aid {
        Aid::None => "After a fight nobody helps the dying.",
        Aid::Stabilize => "After a win, those standing heal the fallen or try DC 10 Medicine on the dying.",
        Aid::Full => "After a win, those standing heal or stabilize the fallen, then try one quick fix on each injury.",
    };
    let mut all = vec![
        format!(
            "There is no map: everyone can reach everyone, and an area catches its number of foes and no friend. \
             A creature moves {feet} feet in {moves}% of its turns, whether or not that hurts, and stands up when it can."
        ),
        "An attack uses the hands that it names, or else any good one; without them the next best action is taken. \
         A dropped weapon is picked up for free."
            .into(),
        "Each creature takes the action and bonus action that should deal the most damage, limited uses first if they \
         are better. Legendary actions and resistance are used; reactions are not, and nobody flees."
            .into(),
        format!("The party attacks {party}. Monsters attack {monsters}, and {fallen}."),
        "Nobody tries to escape a grapple. A condition from an action that gives it no length ends when the action's \
         user falls or the fight is over. An action that deals no damage is used only in a creature's first turn."
            .into(),
        format!("{healing} {aid}"),
        format!(
            "A fight is lost when none of the party stands; the dying then roll their saves unaided. \
             One that is undecided after round {round_limit} is stopped."
        ),
    ];
    if simulation.script.has_turns {
        all.push("Each fight is fought to its end at its own line, so next and end are passed over.".into());
    }
    if matches!(simulation.twin, Twin::Standard) {
        all.push("Standard play has no injuries, not even earlier ones, and adds nothing to death saves.".into());
    }
    all
}
