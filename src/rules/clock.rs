//! Time passing, and what wears off as it does.

use super::{Event, EventKind, Play, ROUND};
use crate::creature::{Creature, Status, Until};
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

    /// The next time at which something of its own wears off or comes due.
    pub(super) fn next_deadline(&self) -> Option<u64> {
        let fixes = self.injuries.iter().filter_map(|injury| injury.fixed_until);
        let conditions =
            self.conditions.iter().filter_map(|it| if let Until::Clock(at) = it.until { Some(at) } else { None });
        fixes.chain(conditions).chain(self.stirs_at()).min()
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
                let deadline = self.table.creatures.iter().filter_map(Creature::next_deadline).min();
                deadline.map_or(end, |deadline| deadline.clamp(now + 1, end))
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
                    self.pass_over(who);
                }
            }
            self.move_clock(next)?;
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
                || self.table.stats_of(creature).any(Topic::Turns, recurs)
        };
        busy.extend(self.table.living().filter(has_business).map(|creature| creature.id));
        busy.sort_unstable();
        busy.dedup();
        busy
    }

    pub(super) fn move_clock(&mut self, to: u64) -> Played {
        self.table.scene.clock = to;
        if self.is_calm().clock {
            return Ok(());
        }
        let (mut place, due) = (0, |it: &Creature| it.next_deadline().is_some_and(|at| at <= to));
        while let Some(further) = self.table.creatures[place..].iter().position(due) {
            place += further + 1;
            self.come_due(self.table.creatures[place - 1].id, to)?;
        }
        Ok(())
    }

    fn come_due(&mut self, who: CreatureId, now: u64) -> Played {
        self.change(who);
        for injury in &mut self.table[who].injuries {
            if let Some(at) = injury.fixed_until.take_if(|until| *until <= now) {
                self.events.push(Event { who, what: EventKind::FixWoreOff { injury: *injury, at } });
            }
        }
        self.end_conditions(who, |condition| matches!(condition.until, Until::Clock(at) if at <= now));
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
