//! One fight, from its first turn until it is decided.

use std::sync::Arc;

use super::record::Record;
use super::repertoire::Repertoire;
use super::script::Ahead;
use super::stage::Stage;
use super::tactics::Tactics;
use super::usable::Purpose;
use crate::bestiary::Bestiary;
use crate::creature::Status;
use crate::dice::paired::TacticDice;
use crate::dice::{CreatureId, DiceSource, Played};
use crate::narrate::{Line, LineKind, Tone};
use crate::refusal::{Obstacle, Refusal, RefusalKind, refuse};
use crate::rules::{CachedTable, EventKind, FeatureEvent, KnownStats, Play, Resource, Stats, Table, Target};
use crate::word::Id;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Won,
    Lost,
    /// It reached the round limit.
    Unfinished,
}

#[derive(Clone, Copy)]
pub struct Fought {
    pub ending: Ending,
    pub rounds: u32,
    /// Injuries that the living party has when it is over.
    pub carried: u32,
    /// Characters and allies who are dead by then.
    pub dead: u32,
}

pub const PARTY: usize = 0;
pub const MONSTERS: usize = 1;

/// A condition that an action gave with no time for its end, such as a grapple.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Hold {
    /// The place of the action's user.
    pub by: usize,
    pub who: CreatureId,
    pub id: Id,
}

#[derive(Clone, Copy, Default)]
pub struct Fighter {
    pub side: usize,
    pub has_acted: bool,
    /// It can be attacked.
    pub exposed: bool,
    /// The slot levels that it keeps for later fights.
    pub keeps: u32,
    /// Something is yet to go off when it dies.
    pub bursts: bool,
}

/// What a fight keeps in mind. Creatures are named by their place at the table, and the room is reused.
#[derive(Default)]
pub struct Field {
    pub fighters: Vec<Fighter>,
    /// Everyone of each side.
    pub sides: [Vec<usize>; 2],
    /// Those of each side who can be attacked.
    pub exposed: [Vec<usize>; 2],
    /// The party's living members at 0 hit points.
    pub fallen: Vec<usize>,
    /// The monsters at 0 hit points that may yet rise.
    pub lingering: Vec<usize>,
    /// The damage types that keep any of them down.
    pub weaknesses: Vec<Id>,
    /// The foe that the creature whose turn it is has in mind.
    pub picked_foe: Option<usize>,
    /// How many targets each side has picked, for spreading its attacks.
    pub picked: [usize; 2],
    pub holds: Vec<Hold>,
    pub chosen: Vec<usize>,
    pub targets: Vec<Target>,
}

pub struct SimulatedFight<'a> {
    pub play: Play<'a>,
    pub dice: &'a mut TacticDice,
    pub record: &'a mut Record,
    pub field: &'a mut Field,
    /// One for each creature at the table.
    pub repertoires: &'a [Repertoire],
    pub tactics: &'a Tactics,
    /// What an injury is put down to when no action gave it.
    pub lingering: &'a Arc<str>,
    /// How it is decided, as of when stock was last taken.
    ending: Option<Ending>,
}

/// Brings the repertoires up to date with the table, and refuses a fight that cannot be fought.
pub fn muster(table: &Table, bestiary: &Bestiary, repertoires: &mut Vec<Repertoire>) -> Result<(), Refusal> {
    let mut standing = [false; 2];
    for (place, creature) in table.creatures.iter().enumerate() {
        let sheet = creature.own_sheet();
        match repertoires.get_mut(place) {
            Some(known) if known.who == creature.id && (Arc::ptr_eq(&known.sheet, sheet) || known.sheet == *sheet) => {}
            Some(stale) => *stale = Repertoire::of(table.stats_of(creature), bestiary),
            None => repertoires.push(Repertoire::of(table.stats_of(creature), bestiary)),
        }
        if creature.is_alive() {
            repertoires[place].check(creature)?;
            standing[usize::from(!creature.in_party())] |= creature.status == Status::Up;
        }
    }
    match standing {
        [false, _] if table.creatures.iter().any(|creature| creature.in_party()) => {
            Err(Refusal::new("None of the party is standing, so this fight is not fought.")
                .of_kind(RefusalKind::NobodyStanding))
        }
        [false, _] => refuse!(Obstacle::NoCharacters => "This fight has no characters."),
        [_, false] => refuse!(Obstacle::NoMonsters => "This fight has no living monsters."),
        _ => Ok(()),
    }
}

impl<'a> SimulatedFight<'a> {
    pub fn new(
        stage: &'a mut Stage,
        field: &'a mut Field,
        repertoires: &'a [Repertoire],
        tactics: &'a Tactics,
        lingering: &'a Arc<str>,
        (known, is_unchanged): (&KnownStats, bool),
    ) -> Self {
        let Stage { table, pack, dice, tactic_dice, events, record } = stage;
        // A replay derives all afresh, and so checks the runs that are counted.
        let table = if record.log.is_some() { CachedTable::new(table) } else { known.lend(table, is_unchanged) };
        let mut play = Play::with(table, pack, DiceSource::Paired(dice), events);
        play.detailed = record.log.is_some();
        if !play.detailed {
            play.table.skip_the_unseen();
        }
        Self { play, dice: tactic_dice, record, field, repertoires, tactics, lingering, ending: None }
    }

    /// Any injury since stock was last taken is put down to `cause`.
    pub fn take_stock(&mut self, cause: &Arc<str>) {
        if !self.play.events.is_empty() {
            self.read_events(cause);
        }
    }

    #[inline(never)]
    pub fn read_events(&mut self, cause: &Arc<str>) {
        for event in &*self.play.events {
            if let EventKind::Feature(FeatureEvent::Used { name, slot, .. }) = event.what {
                self.record.used.push((event.who, name, slot));
            }
        }
        self.record.take_stock(&self.play.table, self.play.events, cause, Vec::new);
        if !self.record.reranked.is_empty() {
            self.count_heads();
        }
    }

    /// What it can do in the shape that it has.
    #[inline(always)]
    pub fn repertoire(&self, place: usize) -> &'a Repertoire {
        let own = &self.repertoires[place];
        if self.play.table.creatures[place].shape.is_none() { own } else { own.in_shape(self.stats(place)) }
    }

    /// Casters share out their slots, and auras take in those whom they reach.
    #[inline(never)]
    fn get_set(&mut self, place: usize, ahead: Ahead) -> Played {
        let (stats, side) = (self.stats(place), self.field.fighters[place].side);
        let fights =
            if stats.sheet().derived.slots.is_empty() { ahead.before_a_rest } else { ahead.before_a_long_rest };
        let levels = slot_levels(stats);
        self.field.fighters[place].keeps = if side == PARTY { levels - levels.div_ceil(fights.max(1)) } else { 0 };
        let bursts = self.repertoires[place].usables.iter().any(|it| it.purpose == Purpose::Burst);
        self.field.fighters[place].bursts = bursts && self.play.table.creatures[place].is_alive();
        if self.repertoire(place).may_have_zones { self.fill_zones(place) } else { Ok(()) }
    }

    /// Plays a fight that has just begun, and what follows it.
    pub fn fight(&mut self, ahead: Ahead) -> Played<Fought> {
        let Field { fighters, sides, exposed, fallen, lingering, weaknesses, holds, picked, .. } = &mut *self.field;
        fighters.clear();
        sides
            .iter_mut()
            .chain(&mut *exposed)
            .chain([fallen, lingering, &mut self.record.reranked])
            .for_each(Vec::clear);
        for (place, creature) in self.play.table.creatures.iter().enumerate() {
            let (side, up) = (if creature.in_party() { PARTY } else { MONSTERS }, creature.status == Status::Up);
            fighters.push(Fighter { side, exposed: up, ..Fighter::default() });
            sides[side].push(place);
            (if up { &mut exposed[side] } else { &mut self.record.reranked }).push(place);
        }
        holds.clear();
        weaknesses.clear();
        *picked = [0; 2];
        self.count_heads();
        let (mut has_legend, mut has_burst) = (false, false);
        for (place, repertoire) in self.repertoires.iter().enumerate().take(self.field.fighters.len()) {
            has_legend |= repertoire.sheet.legendary_actions > 0;
            if repertoire.is_full {
                self.get_set(place, ahead)?;
                has_burst |= self.field.fighters[place].bursts;
            }
            if let Some((_, kinds)) =
                repertoire.weakness.as_ref().filter(|_| self.field.fighters[place].side == MONSTERS)
            {
                for kind in kinds {
                    if !self.field.weaknesses.contains(kind) {
                        self.field.weaknesses.push(*kind);
                    }
                }
            }
        }
        let mut rounds = 1;
        let ending = loop {
            self.take_stock(self.lingering);
            let turn = self.play.table.scene.fight.as_ref().map(|fight| (fight.round, fight.current));
            let (Some((round, who)), None) = (turn, self.ending) else { break self.ending.unwrap_or(Ending::Lost) };
            if round > self.tactics.round_limit {
                break Ending::Unfinished;
            }
            rounds = round;
            self.take_turn(who)?;
            if has_burst {
                self.set_off_bursts()?;
            }
            if has_legend {
                self.legendary_actions(who)?;
            }
            if let Some(ending) = self.ending {
                break ending;
            }
            if !self.field.holds.is_empty() {
                self.release_holds(false);
            }
            self.play.next_turn()?;
        };
        self.record.say(|| announce(ending, rounds));
        self.aftermath(ending)?;
        // Places hold for the whole fight, so the summoned who are done for leave only now.
        self.play.finish()?;
        if !self.play.events.is_empty() {
            self.record.take_stock(&self.play.table, self.play.events, self.lingering, Vec::new);
        }
        let party = || self.play.table.creatures.iter().filter(|creature| creature.in_party());
        let carried = party().filter(|it| it.is_alive()).map(|it| it.injuries.len() as u32).sum();
        Ok(Fought { ending, rounds, carried, dead: party().filter(|it| !it.is_alive()).count() as u32 })
    }

    /// Looks again at those who have fallen or risen.
    fn count_heads(&mut self) {
        let (Field { fighters, exposed, fallen, lingering, .. }, finish_off) =
            (&mut *self.field, self.tactics.finish_off);
        let list = |list: &mut Vec<usize>, place: usize, belongs: bool| match list.iter().position(|&it| it == place) {
            Some(at) if !belongs => _ = list.remove(at),
            None if belongs => list.insert(list.partition_point(|&it| it < place), place),
            _ => {}
        };
        for place in self.record.reranked.drain(..) {
            let (creature, fighter) = (&self.play.table.creatures[place], &mut fighters[place]);
            fighter.exposed =
                creature.status == Status::Up || (creature.is_down() && finish_off && fighter.side == PARTY);
            list(&mut exposed[fighter.side], place, fighter.exposed);
            list(fallen, place, creature.is_down() && fighter.side == PARTY);
            if fighter.side == MONSTERS && (creature.is_down() || !lingering.is_empty()) {
                list(lingering, place, creature.is_down() && self.play.table.stats_at(place).defers_death());
            }
        }
        // With no monster left to finish them, a party that is all down has not won.
        if exposed[MONSTERS].is_empty() && lingering.is_empty() && exposed[PARTY].len() <= fallen.len() && finish_off {
            exposed[PARTY].clear();
        }
        self.ending = match exposed {
            [party, _] if party.is_empty() => Some(Ending::Lost),
            [_, monsters] if monsters.is_empty() && lingering.is_empty() => Some(Ending::Won),
            _ => None,
        };
    }
}

fn announce(ending: Ending, round: u32) -> Line {
    let (tone, text) = match ending {
        Ending::Won => (Tone::Good, format!("The party wins in round {round}.")),
        Ending::Lost => (Tone::Bad, format!("The party is beaten in round {round}.")),
        Ending::Unfinished => (Tone::Note, format!("The fight is stopped, undecided, after round {round}.")),
    };
    Line::new(LineKind::Outcome, text).toned(tone)
}

/// The sum of the levels of the slots that it has left.
pub fn slot_levels(stats: Stats) -> u32 {
    let (derived, mut levels) = (&stats.sheet().derived, 0);
    if let Some((_, level)) = derived.pact {
        levels += u32::from(level) * stats.left(Resource::PactSlot).unwrap_or(0);
    }
    for level in 1..derived.slots.len() as u8 + 1 {
        levels += u32::from(level) * stats.left(Resource::Slot(level)).unwrap_or(0);
    }
    levels
}
