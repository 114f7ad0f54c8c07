//! Initiative, rounds and the order of turns.

use std::cmp::Reverse;

use super::stat_cache::Awaited;
use super::{Ending, Event, EventKind, Fight, Note, Play, ROUND, Seat, Test, TestKind};
use crate::creature::{Condition, Creature, Timer, Timing, Turn, Until};
use crate::dice::{Ask, CreatureId, Label, Played, Stop};
use crate::feature::When;
use crate::pack::{BASE, Edition};
use crate::refusal::{Obstacle, Refusal, RefusalKind, refuse};

/// The initiative count of lair actions, which lose ties.
const LAIR_COUNT: i32 = 20;

/// Where a creature goes in the order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Place {
    Total(i32),
    Before(CreatureId),
    After(CreatureId),
}

/// Higher totals first, and ties in the order added.
fn rank(seat: &Seat) -> (Reverse<i32>, CreatureId) {
    (Reverse(seat.initiative), seat.who)
}

#[cold]
fn no_fight() -> Stop {
    Refusal::new("There is no fight.").of_kind(RefusalKind::Rule(Obstacle::NoFight)).into()
}

impl Fight {
    fn seat_of(&self, who: CreatureId) -> Option<usize> {
        self.seats.iter().position(|seat| seat.who == who)
    }

    fn place_for(&self, seat: &Seat) -> usize {
        self.seats.iter().position(|other| rank(other) > rank(seat)).unwrap_or(self.seats.len())
    }
}

impl Play<'_> {
    fn fight(&mut self) -> Played<&mut Fight> {
        self.table.scene_mut().fight.as_mut().ok_or_else(no_fight)
    }

    pub(super) fn must_be_at_peace(&self, what: &str) -> Played {
        if self.table.scene.fight.is_some() {
            refuse!(Obstacle::TooLongForAFight => "{what} takes too long for a fight.");
        }
        Ok(())
    }

    /// Starts the first turn. The living who have no total here roll for one.
    pub fn start_fight(&mut self, totals: &[(CreatureId, i32)], surprised: &[CreatureId]) -> Played {
        if self.table.scene.fight.is_some() {
            refuse!(Obstacle::FightIsOn => "A fight is already on.");
        }
        if self.table.living().next().is_none() {
            refuse!(Obstacle::NobodyToFight => "There is nobody to fight.");
        }
        self.tell(Event::TABLE, EventKind::FightBegan);
        for &who in surprised {
            self.gain(who, Condition::new(BASE.surprised, Until::TurnEnd(who, Timer::new(1))))?;
        }
        let mut seats = Vec::with_capacity(self.table.creatures.len());
        for &(who, initiative) in totals {
            self.must_live(who)?;
            seats.push(Seat { who, initiative, acted: false, late: false });
        }
        for place in 0..self.table.creatures.len() {
            let who = self.table.creatures[place].id;
            if self.table[who].is_alive() && totals.iter().all(|&(given, _)| given != who) {
                let initiative = self.initiative(who, &seats)?;
                seats.push(Seat { who, initiative, acted: false, late: false });
            }
        }
        if self.table.options.edition == Edition::Y2024 {
            surprised.iter().for_each(|&who| _ = self.lose(who, BASE.surprised, Ending::Timer));
        }
        seats.sort_unstable_by_key(rank);
        seats.iter().for_each(|seat| self.tell(seat.who, EventKind::Seated { initiative: seat.initiative }));
        self.table.scene_mut().fight = Some(Fight { round: 1, current: Event::TABLE, seats });
        if self.awaits(When::Initiative.bit()) {
            let all: Vec<_> = self.table.living().map(|creature| creature.id).collect();
            all.into_iter().try_for_each(|who| self.moment(When::Initiative, who))?;
        }
        self.tell(Event::TABLE, EventKind::RoundBegan { round: 1 });
        self.begin_next_turn()
    }

    /// Its group's total if one of them has a seat, or else a roll.
    fn initiative(&mut self, who: CreatureId, seats: &[Seat]) -> Played<i32> {
        let group = self.table[who].group;
        let fellow =
            |group| seats.iter().find(|seat| self.table.get(seat.who).is_some_and(|it| it.group == Some(group)));
        match group.and_then(fellow) {
            Some(seat) => Ok(seat.initiative),
            None => Ok(self
                .roll_for(Ask::new(Label::Initiative, who).about(group), &Test::new(TestKind::Initiative))?
                .total),
        }
    }

    /// Seats a newcomer, if there is a fight. The current turn goes on.
    pub fn join(&mut self, who: CreatureId, total: Option<i32>) -> Played {
        let Some(mut fight) = self.table.scene_mut().fight.take_if(|fight| fight.seat_of(who).is_none()) else {
            return Ok(());
        };
        let initiative = total.map_or_else(|| self.initiative(who, &fight.seats), Ok)?;
        let mut seat = Seat { who, initiative, acted: false, late: false };
        let place = fight.place_for(&seat);
        seat.late = Some(place) <= fight.seat_of(fight.current);
        fight.seats.insert(place, seat);
        self.table.scene_mut().fight = Some(fight);
        self.tell(who, EventKind::Seated { initiative });
        self.moment(When::Initiative, who)
    }

    /// Moves a creature in the order. Nobody gains or loses a turn by it, so no timer is disturbed.
    pub fn reorder(&mut self, who: CreatureId, to: Place) -> Played {
        let fight = self.fight()?;
        let unseated = || Refusal::new("Both must be in the fight, and they must be two different creatures.");
        let mut seat = fight.seats.remove(fight.seat_of(who).ok_or_else(unseated)?);
        let place = match to {
            Place::Total(total) => {
                seat.initiative = total;
                fight.place_for(&seat)
            }
            Place::Before(other) | Place::After(other) => {
                let beside = fight.seat_of(other).ok_or_else(unseated)?;
                seat.initiative = fight.seats[beside].initiative;
                beside + usize::from(to == Place::After(other))
            }
        };
        seat.late &= Some(place) <= fight.seat_of(fight.current);
        fight.seats.insert(place, seat);
        self.tell(who, EventKind::Seated { initiative: seat.initiative });
        Ok(())
    }

    #[inline(never)]
    pub fn next_turn(&mut self) -> Played {
        self.end_turn(self.table.current().ok_or_else(no_fight)?)?;
        self.begin_next_turn()
    }

    #[inline(always)]
    fn begin_next_turn(&mut self) -> Played {
        loop {
            let next = self.table.take_next_seat();
            if self.detailed {
                self.remind_of_lairs(next.map(|it| it.0));
            }
            match next {
                Some((who, true)) => {
                    self.tell(who, EventKind::TurnBegan);
                    return self.start_turn(who);
                }
                Some((who, false)) => self.pass_over(who)?,
                None if self.has_living_seat() => self.begin_round()?,
                None => return self.close_fight(),
            }
        }
    }

    fn has_living_seat(&self) -> bool {
        let Some(fight) = &self.table.scene.fight else { return false };
        self.table.is_alive(fight.current) || fight.seats.iter().any(|it| self.table.is_alive(it.who))
    }

    /// Lairs act before the first seat that is below their count, or else as the round ends.
    #[cold]
    fn remind_of_lairs(&mut self, next: Option<CreatureId>) {
        let seats = self.table.scene.fight.iter().flat_map(|fight| &fight.seats);
        let mut below = seats.filter(|seat| seat.acted && seat.initiative < LAIR_COUNT);
        if below.next().map(|seat| seat.who) != next || below.next().is_some() {
            return;
        }
        let has_lair = |it: &Creature| it.sheet.actions.iter().any(|action| action.timing == Timing::Lair);
        let owners = self.table.order().map(|it| it.1).filter(|it| has_lair(it) && self.table.stats_of(it).can_act());
        for who in owners.map(|creature| creature.id).collect::<Vec<_>>() {
            self.note(who, Note::LairActions);
        }
    }

    #[cold]
    fn begin_round(&mut self) -> Played {
        // What began with initiative waits for a turn that is nobody's.
        let is_all_seated = self.fight()?.seats.len() == self.table.scene.added as usize;
        let unseated = if is_all_seated { Awaited::turn_of(Event::TABLE) } else { u64::MAX };
        if self.table.awaited().turns & unseated != 0 {
            for anchor in self.anchors() {
                if self.fight()?.seat_of(anchor).is_none() {
                    self.pass_over(anchor)?;
                }
            }
        }
        let mut seats = std::mem::take(&mut self.fight()?.seats);
        // Ids are handed out in order, so the counts differ only once someone has been removed.
        if self.table.scene.added as usize != self.table.creatures.len() {
            seats.retain(|seat| self.table.place(seat.who).is_some());
        }
        seats.iter_mut().for_each(|seat| (seat.acted, seat.late) = (false, false));
        let fight = self.fight()?;
        (fight.seats, fight.round) = (seats, fight.round.saturating_add(1));
        let round = fight.round;
        self.tell(Event::TABLE, EventKind::RoundBegan { round });
        self.move_clock(self.table.scene.clock + ROUND)
    }

    pub fn end_fight(&mut self) -> Played {
        let current = self.fight()?.current;
        self.end_turn(current)?;
        self.close_fight()
    }

    #[cold]
    fn close_fight(&mut self) -> Played {
        let rounds = self.fight()?.round;
        self.forget_turns();
        self.move_clock(self.table.scene.clock + ROUND)?;
        self.table.scene_mut().fight = None;
        self.table.scene_mut().xp_due = 0;
        for place in 0..self.table.creatures.len() {
            let (who, is_surprise) = (self.table.creatures[place].id, |it: &Condition| it.id == BASE.surprised);
            if self.table.creatures[place].conditions.iter().any(is_surprise) {
                self.table[who].conditions.retain(|it| !is_surprise(it));
            }
            for action in 0..self.table.creatures[place].uses_spent.len() {
                if self.table[who].sheet.actions.get(action).is_some_and(|it| it.recharge.is_some()) {
                    self.table.counters(who).uses_spent[action] = 0;
                }
            }
            let counters = self.table.counters(who);
            *counters.turn = Turn::default();
            if counters.spent.turn.take().is_some() {
                counters.spent.this_turn.clear();
            }
        }
        self.tell(Event::TABLE, EventKind::FightEnded { rounds });
        Ok(())
    }

    /// What the game master might forget between two turns.
    pub fn remind(&mut self, ended: Option<CreatureId>) {
        let Some(current) = self.table.current() else { return };
        let mut notes = Vec::new();
        for (_, creature) in self.table.order() {
            let left = self.table.stats_of(creature).legendary_actions_left();
            let between_others = ended.is_some_and(|ended| ended != creature.id) && current != creature.id;
            if left > 0 && between_others {
                notes.push((creature.id, Note::LegendaryActions { left }));
            }
        }
        notes
            .extend(self.table[current].awaiting_recharge().map(|(action, _)| (current, Note::MayRecharge { action })));
        notes.into_iter().for_each(|(who, note)| self.note(who, note));
    }
}
