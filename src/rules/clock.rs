//! Time passing, and what wears off as it does.

use super::{Event, EventKind, Play, ROUND};
use crate::creature::{Condition, Creature, Status};
use crate::dice::{Ask, CreatureId, Label, Played};
use crate::limits;
use crate::pack::{Effect, Topic};
use crate::refusal::refuse;

const HOUR: u64 = 3_600;

impl Creature {
    /// When it next rolls to wake, or wakes.
    fn stirs_at(&self) -> Option<u64> {
        self.wakes_at.or(self.stable_since.map(|since| since + HOUR))
    }

    /// The next time on the clock at which something of its own wears off or comes due, whoever's turn it is. With
    /// none it is the last that there is.
    #[inline]
    pub(super) fn next_deadline(&self) -> u64 {
        let mut soonest = self.stirs_at().unwrap_or(u64::MAX);
        for injury in self.injuries.iter().filter(|it| it.fixed_in.is_none()) {
            soonest = soonest.min(injury.fixed_until.unwrap_or(u64::MAX));
        }
        for condition in self.conditions.iter().filter(|it| it.began_in.is_none()) {
            soonest = soonest.min(condition.until.clock().unwrap_or(u64::MAX));
        }
        soonest
    }

    /// The creatures whose turns something of its own waits for.
    pub(super) fn anchors(&self) -> impl Iterator<Item = CreatureId> {
        let fixes = self.injuries.iter().filter_map(|injury| injury.fixed_in);
        self.conditions.iter().filter_map(Condition::anchor).chain(fixes)
    }
}

impl Play<'_> {
    pub fn wait(&mut self, seconds: u64) -> Played {
        self.must_be_at_peace("Waiting")?;
        self.pass_time(seconds)?;
        self.tell(Event::TABLE, EventKind::TimePassed { seconds });
        Ok(())
    }

    /// Outside a fight: turns in 6-second steps while anything depends on them, and leaps otherwise.
    pub(super) fn pass_time(&mut self, seconds: u64) -> Played {
        let end = self.table.scene.clock + seconds;
        if end > limits::CLOCK {
            refuse!("That would take the clock past its limit of ten thousand years.");
        }
        let mut turns = 0;
        while self.table.scene.clock < end {
            let (now, busy) = (self.table.scene.clock, self.busy());
            let next = if busy.is_empty() {
                self.table.awaited().deadline.clamp(now + 1, end)
            } else {
                end.min((now / ROUND + 1) * ROUND)
            };
            turns += busy.len();
            if turns.max(self.events.len()) > limits::STEPS {
                refuse!("Something happens every turn, and that is too long to play out. End it, or wait less.");
            }
            for who in busy.into_iter().filter(|_| next.is_multiple_of(ROUND)) {
                if self.table.is_alive(who) {
                    self.start_turn(who)?;
                    self.end_turn(who)?;
                } else {
                    self.pass_over(who)?;
                }
            }
            self.move_clock(next)?;
            self.catch_up()?;
        }
        Ok(())
    }

    /// Those in whose turn something can happen, in the order added.
    fn busy(&self) -> Vec<CreatureId> {
        let mut busy = self.anchors();
        let recurs = |effect: &Effect| matches!(effect, Effect::Damage { .. } | Effect::SaveEnds { .. });
        let has_business = |creature: &&Creature| {
            (creature.status == Status::Dying && creature.tracks_hp())
                || creature.injuries.iter().any(|injury| injury.timer.is_some())
                || creature.conditions.iter().any(|condition| condition.save.is_some())
                || self.stats(creature.id).any(Topic::Turns, recurs)
                || (creature.is_down() && self.stats(creature.id).defers_death())
                || self.has_turn_triggers(creature.id)
        };
        busy.extend(self.table.living().filter(has_business).map(|creature| creature.id));
        busy.sort_unstable();
        busy.dedup();
        busy
    }

    pub(super) fn move_clock(&mut self, to: u64) -> Played {
        self.table.scene_mut().clock = to;
        if self.table.awaited().deadline > to {
            return Ok(());
        }
        let (mut place, due) = (0, |it: &Creature| it.next_deadline() <= to);
        while let Some(further) = self.table.creatures[place..].iter().position(due) {
            place += further + 1;
            self.come_due(self.table.creatures[place - 1].id, to)?;
        }
        Ok(())
    }

    /// Ends the fixes and conditions whose time is up, of those that began in this creature's turn, or in nobody's.
    /// Says whether there were any.
    pub(super) fn wear_off(&mut self, who: CreatureId, began_in: Option<CreatureId>) -> bool {
        let (now, told) = (self.table.scene.clock, self.events.len());
        let is_fixed = self.table[who].injuries.iter().any(|injury| injury.is_fixed());
        let injuries = if is_fixed { &mut self.table[who].injuries[..] } else { &mut [] };
        for injury in injuries.iter_mut().filter(|injury| injury.fixed_in == began_in) {
            if let Some(at) = injury.fixed_until.take_if(|until| *until <= now) {
                injury.fixed_in = None;
                self.events.push(Event { who, what: EventKind::FixWoreOff { injury: *injury, at } });
            }
        }
        self.end_conditions(who, |it| it.began_in == began_in && it.until.clock().is_some_and(|at| at <= now));
        self.events.len() > told
    }

    /// With a fight's order gone, lengths of time run by the clock alone.
    pub(super) fn forget_turns(&mut self) {
        if self.table.awaited().turns == 0 {
            return;
        }
        for place in 0..self.table.creatures.len() {
            if self.table.awaited_at(place).turns != 0 {
                let who = self.table.creatures[place].id;
                self.table[who].conditions.iter_mut().for_each(|condition| condition.began_in = None);
                self.table[who].injuries.iter_mut().for_each(|injury| injury.fixed_in = None);
            }
        }
    }

    #[cold]
    fn come_due(&mut self, who: CreatureId, now: u64) -> Played {
        self.wear_off(who, None);
        let creature = &self.table[who];
        if let (Some(since), None, None) = (creature.stable_since, creature.wakes_at, self.table.current())
            && since + HOUR <= now
        {
            let at = since + HOUR * u64::from(self.dice.face(&Ask::new(Label::Wake, who), 4)?);
            self.table[who].wakes_at = Some(at);
            self.tell(who, EventKind::WillWake { at });
        }
        if self.table[who].wakes_at.is_some_and(|at| at <= now) {
            self.wake(who, 1);
        }
        self.settle(who)
    }
}
