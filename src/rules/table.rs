//! The whole state of a campaign.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Stats;
#[cfg(feature = "app")]
use crate::creature::share;
use crate::creature::{Creature, Hands};
use crate::dice::{Ask, CreatureId, Roller};
use crate::pack::{Options, Pack};
use crate::word::is_default;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Table {
    pub pack: Arc<Pack>,
    pub options: Options,
    pub own_dice: OwnDice,
    pub scene: Scene,
    /// In the order added, which is the order of their ids.
    pub creatures: Vec<Creature>,
    pub encounters: Arc<Vec<Encounter>>,
    /// The last number given to each stat block's name.
    pub numbering: Arc<BTreeMap<String, u32>>,
}

/// What changes from one command to the next, apart from the creatures.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Scene {
    /// Seconds since the campaign began.
    pub clock: u64,
    /// The date and time of day at which it began, in seconds from the first midnight.
    #[serde(skip_serializing_if = "is_default")]
    pub began: i64,
    #[serde(skip_serializing_if = "is_default")]
    pub fight: Option<Fight>,
    /// Surgeries for the next long rest, in the order planned.
    #[serde(skip_serializing_if = "is_default")]
    pub plans: Vec<Plan>,
    /// The worth of the fallen who have been cleared from this fight.
    #[serde(skip_serializing_if = "is_default")]
    pub xp_due: u32,
    /// How many creatures have ever been added.
    pub added: u32,
}

/// Who rolls real dice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct OwnDice {
    pub characters: bool,
    pub monsters: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Fight {
    pub round: u32,
    pub current: CreatureId,
    /// A removed creature's seat stays until the round ends, since conditions may last until its turn.
    pub seats: Vec<Seat>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Seat {
    pub who: CreatureId,
    pub initiative: i32,
    /// Its turn in this round has begun. Nobody gets two, however the order changes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub acted: bool,
    /// It joined after its place in this round had gone by.
    #[serde(default, skip_serializing_if = "is_default")]
    pub late: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Plan {
    pub patient: CreatureId,
    /// The number of the patient's entry.
    pub injury: u32,
    pub surgeon: CreatureId,
    pub medicine: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hands: Option<Hands>,
}

/// Monsters prepared ahead: what follows `add`, a line each.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Encounter {
    pub name: String,
    pub lines: Vec<String>,
}

impl Default for Table {
    fn default() -> Self {
        Self {
            pack: Pack::built_in(),
            options: Options::default(),
            own_dice: OwnDice { characters: true, monsters: false },
            scene: Scene { began: 8 * 3_600, ..Scene::default() },
            creatures: Vec::new(),
            encounters: Arc::default(),
            numbering: Arc::default(),
        }
    }
}

impl Table {
    /// Becomes a copy of `other`, in the room that it has.
    #[cfg(feature = "app")]
    pub fn restore(&mut self, other: &Self) {
        let Self { pack, options, own_dice, scene, creatures, encounters, numbering } = other;
        (self.options, self.own_dice) = (*options, *own_dice);
        self.scene.clone_from(scene);
        self.creatures.truncate(creatures.len());
        let (known, new) = creatures.split_at(self.creatures.len());
        self.creatures.iter_mut().zip(known).for_each(|(own, other)| own.restore(other));
        self.creatures.extend_from_slice(new);
        share(&mut self.pack, pack);
        share(&mut self.encounters, encounters);
        share(&mut self.numbering, numbering);
    }

    /// Its place among the creatures.
    #[inline(always)]
    pub fn place(&self, who: CreatureId) -> Option<usize> {
        self.find(who).map(|(place, _)| place)
    }

    /// Absent once it has been removed.
    #[inline(always)]
    pub fn get(&self, who: CreatureId) -> Option<&Creature> {
        self.find(who).map(|(_, creature)| creature)
    }

    #[inline(always)]
    fn find(&self, who: CreatureId) -> Option<(usize, &Creature)> {
        let place = usual_place(who);
        if self.is_at(place, who) { Some((place, &self.creatures[place])) } else { self.search(who) }
    }

    /// As `find`, for one who is known to be there.
    #[inline(always)]
    pub(super) fn locate(&self, who: CreatureId) -> (usize, &Creature) {
        let place = usual_place(who);
        if self.is_at(place, who) { (place, &self.creatures[place]) } else { self.search_present(who) }
    }

    #[cold]
    #[inline(never)]
    fn search_present(&self, who: CreatureId) -> (usize, &Creature) {
        self.search(who).expect(PRESENT)
    }

    #[inline(always)]
    fn is_at(&self, place: usize, who: CreatureId) -> bool {
        place < self.creatures.len() && self.creatures[place].id == who
    }

    #[cold]
    #[inline(never)]
    fn search(&self, who: CreatureId) -> Option<(usize, &Creature)> {
        let place = self.creatures.binary_search_by_key(&who, |creature| creature.id).ok()?;
        Some((place, &self.creatures[place]))
    }

    #[inline(always)]
    pub fn is_alive(&self, who: CreatureId) -> bool {
        self.get(who).is_some_and(Creature::is_alive)
    }

    pub fn living(&self) -> impl Iterator<Item = &Creature> {
        self.creatures.iter().filter(|creature| creature.is_alive())
    }

    pub fn stats(&self, who: CreatureId) -> Stats<'_> {
        self.stats_of(&self[who])
    }

    /// The figures of any creature under this table's rules, whether or not it is at the table.
    #[inline(always)]
    pub fn stats_of<'a>(&'a self, creature: &'a Creature) -> Stats<'a> {
        Stats { pack: &self.pack, options: &self.options, creature, cache: None }
    }

    /// Whose turn it is.
    pub fn current(&self) -> Option<CreatureId> {
        self.scene.fight.as_ref().map(|fight| fight.current)
    }

    /// The initiative order, the dead included. Empty outside a fight.
    pub fn order(&self) -> impl Iterator<Item = (&Seat, &Creature)> {
        let seats = self.scene.fight.iter().flat_map(|fight| &fight.seats);
        seats.filter_map(|seat| Some((seat, self.get(seat.who)?)))
    }

    /// Whether this die is one that the table rolls itself.
    pub fn rolls_own(&self, ask: &Ask) -> bool {
        let about_character = self.get(ask.who).is_some_and(|creature| creature.sheet.is_character());
        let characters_die = match ask.roller {
            Roller::Own => about_character,
            Roller::Foe | Roller::Area => !self.get(ask.who).is_some_and(Creature::in_party),
        };
        if characters_die { self.own_dice.characters } else { self.own_dice.monsters }
    }
}

const PRESENT: &str = "ids come from the table's own creatures";

/// Until someone is removed, an id is its place.
pub(super) fn usual_place(who: CreatureId) -> usize {
    who.0.wrapping_sub(1) as usize
}

impl Index<CreatureId> for Table {
    type Output = Creature;

    #[inline(always)]
    fn index(&self, who: CreatureId) -> &Creature {
        self.locate(who).1
    }
}

impl IndexMut<CreatureId> for Table {
    #[inline(always)]
    fn index_mut(&mut self, who: CreatureId) -> &mut Creature {
        if self.is_at(usual_place(who), who) {
            return &mut self.creatures[usual_place(who)];
        }
        let (place, _) = self.search_present(who);
        &mut self.creatures[place]
    }
}
