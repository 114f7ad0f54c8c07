//! One fight, from its first turn until it is decided.

use std::sync::Arc;

use super::record::Record;
use super::repertoire::Repertoire;
use super::stage::Stage;
use super::tactics::Tactics;
use crate::creature::Status;
use crate::dice::paired::TacticDice;
use crate::dice::{CreatureId, DiceSource, Played};
use crate::narrate::{Line, LineKind, Tone};
use crate::refusal::{Obstacle, Refusal, RefusalKind, refuse};
use crate::rules::{CachedTable, KnownStats, Play, Table, Target};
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

#[derive(Clone, Copy)]
pub struct Fighter {
    pub side: usize,
    pub has_acted: bool,
    /// It can be attacked.
    pub exposed: bool,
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
pub fn muster(table: &Table, repertoires: &mut Vec<Repertoire>) -> Result<(), Refusal> {
    let mut standing = [false; 2];
    for (place, creature) in table.creatures.iter().enumerate() {
        match repertoires.get_mut(place) {
            Some(known) if Arc::ptr_eq(&known.sheet, &creature.sheet) || known.sheet == creature.sheet => {}
            Some(stale) => *stale = Repertoire::new(&creature.sheet),
            None => repertoires.push(Repertoire::new(&creature.sheet)),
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
        known: Option<&KnownStats>,
    ) -> Self {
        let Stage { table, pack, dice, tactic_dice, events, record } = stage;
        let table = match known {
            Some(known) => known.lend(table),
            None => CachedTable::new(table),
        };
        let mut play = Play::with(table, pack, DiceSource::Paired(dice), events);
        play.detailed = record.log.is_some();
        Self { play, dice: tactic_dice, record, field, repertoires, tactics, lingering, ending: None }
    }

    /// Any injury since stock was last taken is put down to `cause`.
    pub fn take_stock(&mut self, cause: &Arc<str>) {
        if !self.play.events.is_empty() {
            self.read_events(cause);
        }
    }

    #[cold]
    pub fn read_events(&mut self, cause: &Arc<str>) {
        self.record.take_stock(&self.play.table, self.play.events, cause, Vec::new);
        if !self.record.reranked.is_empty() {
            self.count_heads();
        }
    }

    /// Plays a fight that has just begun, and what follows it.
    pub fn fight(&mut self) -> Played<Fought> {
        let Field { fighters, sides, exposed, fallen, holds, picked, .. } = &mut *self.field;
        fighters.clear();
        sides.iter_mut().chain(&mut *exposed).chain([fallen, &mut self.record.reranked]).for_each(Vec::clear);
        for (place, creature) in self.play.table.creatures.iter().enumerate() {
            let (side, up) = (if creature.in_party() { PARTY } else { MONSTERS }, creature.status == Status::Up);
            fighters.push(Fighter { side, has_acted: false, exposed: up });
            sides[side].push(place);
            (if up { &mut exposed[side] } else { &mut self.record.reranked }).push(place);
        }
        holds.clear();
        *picked = [0; 2];
        self.count_heads();
        let has_legend = self.repertoires.iter().any(|it| !it.legendary.is_empty());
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
        let party = || self.play.table.creatures.iter().filter(|creature| creature.in_party());
        let carried = party().filter(|it| it.is_alive()).map(|it| it.injuries.len() as u32).sum();
        Ok(Fought { ending, rounds, carried, dead: party().filter(|it| !it.is_alive()).count() as u32 })
    }

    /// Looks again at those who have fallen or risen.
    fn count_heads(&mut self) {
        let (Field { fighters, exposed, fallen, .. }, finish_off) = (&mut *self.field, self.tactics.finish_off);
        let list = |list: &mut Vec<usize>, place: usize, belongs: bool| match list.iter().position(|&it| it == place) {
            Some(at) if !belongs => _ = list.remove(at),
            None if belongs => list.insert(list.partition_point(|&it| it < place), place),
            _ => {}
        };
        for place in self.record.reranked.drain(..) {
            let (creature, fighter) = (&self.play.table.creatures[place], &mut fighters[place]);
            fighter.exposed = creature.status == Status::Up || (creature.is_down() && finish_off);
            list(&mut exposed[fighter.side], place, fighter.exposed);
            list(fallen, place, creature.is_down() && fighter.side == PARTY);
        }
        // With no monster left to finish them, a party that is all down has not won.
        if exposed[MONSTERS].is_empty() && exposed[PARTY].len() <= fallen.len() && finish_off {
            exposed[PARTY].clear();
        }
        self.ending = match exposed {
            [party, _] if party.is_empty() => Some(Ending::Lost),
            [_, monsters] if monsters.is_empty() => Some(Ending::Won),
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
