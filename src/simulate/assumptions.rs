//! What the simulator takes for granted, and what it leaves out, in words.

use itertools::Itertools;
use serde::Serialize;

use super::Simulation;
use super::repertoire::Repertoire;
use super::tactics::{Aid, Healing, Tactics, Targeting};
use super::twin::Twin;
use crate::bestiary::Bestiary;
use crate::creature::{Creature, GrantedBy, feature_id};
use crate::feature::{Passive, Step, Trigger, When};
use crate::rules::{HeldFeature, Stats};
use crate::word::{Name, fold};

/// What one sheet has that no run uses.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Ignored {
    pub creature: String,
    pub traits: Vec<String>,
    pub features: Vec<String>,
    pub spells: Vec<String>,
    pub actions: Vec<String>,
}

impl Ignored {
    /// What does nothing by itself, so that it is ignored unless some run uses it.
    pub fn unless_used(stats: Stats, bestiary: &Bestiary) -> Self {
        let repertoire = Repertoire::of(stats, bestiary);
        let (sheet, own) = (&repertoire.sheet, Creature::new(stats.creature.id, "", repertoire.sheet.clone()));
        let (applied, idle): (Vec<_>, Vec<_>) = stats.of(&own).held(|_| true).partition(acts_by_itself);
        let is_played = |name: &str| sheet.action(name).is_some_and(|place| repertoire.uses(place));
        let has_spells = repertoire.usables.iter().any(|it| it.held.is_cast());
        let counts = |name: &str| {
            (sheet.legendary_resistance > 0 && fold(name).starts_with("legendaryresistance"))
                || (sheet.defences.evasion && fold(name) == "evasion")
                || (!sheet.multiattack.is_empty() && fold(name) == "multiattack")
                || (has_spells && fold(name).contains("spellcasting"))
                || applied.iter().any(|it| it.of == feature_id(name))
        };
        let left_out = |names: Vec<&str>| -> Vec<String> {
            names
                .into_iter()
                .filter(|name| !is_played(name) && !counts(name))
                .unique_by(|it| fold(it))
                .map(String::from)
                .collect()
        };
        let is_own =
            |it: &&HeldFeature| stats.of(&own).granted().any(|own| own.id == it.of && own.by == GrantedBy::Build);
        let known = sheet.spell_ids().filter_map(|id| stats.pack.spells(stats.options.edition).get(id));
        let listed = sheet.spells.iter().flat_map(|list| &list.spells).filter(|_| !has_spells).map(String::as_str);
        Self {
            creature: sheet.name.clone(),
            traits: left_out(sheet.traits.iter().map(|it| it.name.as_str()).collect()),
            features: left_out(idle.iter().filter(is_own).map(|it| it.name().as_str()).collect()),
            spells: left_out(listed.chain(known.map(|it| it.name.as_str())).collect()),
            actions: left_out(sheet.actions.iter().map(|it| it.name.as_str()).collect()),
        }
    }

    /// Absent if nothing is left.
    pub fn less(&self, used: impl Iterator<Item = Name>) -> Option<Self> {
        let (mut left, used) = (self.clone(), used.map(|name| feature_id(name.as_str())).collect_vec());
        let mut lists = [&mut left.traits, &mut left.features, &mut left.spells, &mut left.actions];
        lists.iter_mut().for_each(|names| names.retain(|name| !used.contains(&feature_id(name))));
        lists.iter().any(|names| !names.is_empty()).then_some(left)
    }
}

fn acts_by_itself(held: &HeldFeature) -> bool {
    let Passive { effects, figures, triggers, zone, .. } = held.passive();
    let acts = |it: &Trigger| {
        it.when != When::Used && !held.is_choice(it) && it.has_step(|step| !matches!(step, Step::Remind(_)))
    };
    !effects.is_empty() || !figures.is_empty() || zone.is_some() || triggers.iter().any(acts)
}

fn targets(targeting: Targeting) -> &'static str {
    match targeting {
        Targeting::Focus => "the foe with the fewest hit points",
        Targeting::Spread => "each foe in turn",
        Targeting::Random => "a foe at random",
    }
}

const WITH_FEATURES: [&str; 6] = [
    "An attacker has an ally near its target (ally-near) while anyone else on its side stands. Nobody has charged, \
     is unseen, or is in sunlight, bright light or water, unless a condition of that name says so.",
    "A helpful aura holds its owner's whole side. A harmful aura or zone holds its number of foes, or else two, and \
     takes in others when those are dead. Nobody leaves one. A death burst catches as many foes, and no friend.",
    "A choice is made when the table would be asked: to turn a hit into a miss, to prevent an injury, a drop or being \
     incapacitated, to add to a crit, or to counter a slot. It takes the lowest slot. A sheet's always= and never= hold.",
    "A caster casts what should gain most in damage dealt or prevented, with one slot a turn, and keeps its \
     concentration. In each fight a character spends up to an even share of the slot levels that it has left for the \
     fights before they come back; healing and choices may take more. A monster holds nothing back. A character \
     whose sheet names no spells has its class's whole list. Nobody summons, polymorphs or raises the dead.",
    "A feature such as Rage is used as soon as it should gain anything, and one such as Second Wind at half hit points. \
     Action Surge is used for attacks, in the first turn whose own leave a foe standing. \
     A druid takes the shape of the hardest-hitting beast that it may, at half hit points or with no slot to spend.",
    "A monster that regenerates from 0 hit points is not beaten until it dies. Whoever has damage that stops it uses \
     that once it is down to a quarter of its hit points; nobody has a torch unless an action gives one.",
];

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
         are better. Legendary actions and resistance are used. Nobody makes an opportunity attack or a lair action, \
         and nobody flees."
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
    if simulation.cast.has_features {
        all.extend(WITH_FEATURES.map(String::from));
    }
    if simulation.script.has_turns {
        all.push("Each fight is fought to its end at its own line, so next and end are passed over.".into());
    }
    if matches!(simulation.twin, Twin::Standard) {
        all.push("Standard play has no injuries, not even earlier ones, and adds nothing to death saves.".into());
    }
    all
}
