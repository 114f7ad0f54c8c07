//! The start and end of one creature's turn, in a fight or out of one.

use smallvec::SmallVec;

use super::stat_cache::Awaited;
use super::{Cause, DamageContext, EffectSource, Ending, EventKind, Note, Origin, Play, Target};
use crate::creature::{Creature, Status, Timer, Turn, Until};
use crate::dice::{Ask, CreatureId, Label, Played};
use crate::feature::When;
use crate::limits;
use crate::pack::{Effect, Moment, StandingCheck, Topic};
use crate::refusal::refuse;

impl Play<'_> {
    #[inline(always)]
    pub(super) fn start_turn(&mut self, who: CreatureId) -> Played {
        let turn = self.table.counters(who).turn;
        *turn = Turn { halted: turn.halted_next, ..Turn::default() };
        self.reach(who, Moment::TurnStart)?;
        self.moment(When::TurnStart, who)?;
        if self.table.is_affected_in(who, Topic::OwnTurn) { self.start_eventful_turn(who) } else { Ok(()) }
    }

    #[inline(never)]
    fn start_eventful_turn(&mut self, who: CreatureId) -> Played {
        if self.has_timers(who) {
            self.timers(who).for_each(|timer| timer.running = true);
        }
        let (creature, fighting) = (&self.table[who], self.table.scene.fight.is_some());
        match creature.status {
            Status::Stable if self.stats(who).defers_death() => self.die(who, false),
            Status::Dying if creature.tracks_hp() => self.death_save(who)?,
            // It may have been healed where its hit points are kept, so we do not roll unasked.
            Status::Dying if fighting => self.note(who, Note::DeathSaveDue),
            _ => {}
        }
        let eventful = self.stats(who).is_affected_in(Topic::Turns);
        if eventful {
            self.recurring(who, Moment::TurnStart)?;
        }
        if fighting && self.table[who].is_alive() && (eventful || self.table[who].height > 0) {
            self.settle(who)?;
            self.stumble(who)?;
        }
        Ok(())
    }

    fn has_timers(&self, who: CreatureId) -> bool {
        self.table[who].injuries.iter().any(|injury| injury.timer.is_some())
    }

    fn timers(&mut self, who: CreatureId) -> impl Iterator<Item = &mut Timer> {
        self.table[who].injuries.iter_mut().filter_map(|injury| injury.timer.as_mut())
    }

    /// The check to stay standing, then wandering.
    fn stumble(&mut self, who: CreatureId) -> Played {
        let (mut stand, mut wander) = (None, None);
        self.stats(who).each_effect(Topic::Turns, |_, effect| match *effect {
            Effect::Stand { dc } => stand = stand.max(Some(dc)),
            Effect::Wanders(feet) => wander = wander.max(Some(feet)),
            _ => {}
        });
        let each_turn = self.table.options.standing_check == StandingCheck::EachTurn;
        if let Some(dc) = stand.filter(|_| each_turn && self.table[who].is_alive()) {
            self.stay_standing(who, dc)?;
        }
        wander.map_or(Ok(()), |feet| self.wander(who, feet))
    }

    #[inline(always)]
    pub(super) fn end_turn(&mut self, who: CreatureId) -> Played {
        if self.table.is_alive(who) {
            let turn = self.table.counters(who).turn;
            let Turn { moved, legendary_spent, death_saved, reacted, .. } = *turn;
            *turn = Turn { legendary_spent, death_saved, reacted, ..Turn::default() };
            self.moment(When::TurnEnd, who)?;
            if moved > 0 || self.table.is_affected_in(who, Topic::OwnTurn) {
                self.end_eventful_turn(who, moved)?;
            }
        }
        self.reach(who, Moment::TurnEnd)?;
        self.catch_up()
    }

    #[inline(never)]
    fn end_eventful_turn(&mut self, who: CreatureId, moved: i32) -> Played {
        let halts = |effect: &Effect| matches!(*effect, Effect::LongMoveHalts(feet) if moved > feet);
        let halted = moved > 0 && self.stats(who).any(Topic::Speed, halts);
        self.table.counters(who).turn.halted_next = halted;
        if self.stats(who).is_affected_in(Topic::Turns) {
            self.recurring(who, Moment::TurnEnd)?;
        }
        if self.table[who].conditions.iter().any(|condition| condition.save.is_some()) {
            self.repeat_saves(who)?;
        }
        if self.has_timers(who) && self.timers(who).map(Timer::end_turn).fold(false, |any, last| any | last) {
            self.end_injuries(who, Ending::Timer, |injury| injury.timer.is_some_and(|timer| timer.turns == 0));
        }
        if halted {
            self.tell(who, EventKind::Halted);
        }
        Ok(())
    }

    /// The place of a dead or removed creature still ends what lasts until its turn.
    #[inline]
    pub(super) fn pass_over(&mut self, who: CreatureId) -> Played {
        if self.table.awaited().turns == 0 {
            return Ok(());
        }
        self.reach(who, Moment::TurnStart)?;
        self.reach(who, Moment::TurnEnd)
    }

    /// Every creature whose turn something waits for.
    pub(super) fn anchors(&self) -> Vec<CreatureId> {
        let mut anchors: Vec<_> = self.table.creatures.iter().flat_map(Creature::anchors).collect();
        anchors.sort_unstable();
        anchors.dedup();
        anchors
    }

    /// Ends whatever anyone has that waits for this moment of this creature's turn.
    #[inline(always)]
    fn reach(&mut self, whose: CreatureId, moment: Moment) -> Played {
        let (awaited, bit) = (self.table.awaited(), Awaited::turn_of(whose));
        let is_awaited =
            awaited.turns & bit != 0 && (awaited.timed & bit != 0 || awaited.wears_off <= self.table.scene.clock);
        if is_awaited { self.tick_all(whose, moment) } else { Ok(()) }
    }

    #[inline(never)]
    fn tick_all(&mut self, whose: CreatureId, moment: Moment) -> Played {
        let mut waiting = SmallVec::<[_; 4]>::new();
        for (place, it) in self.table.creatures.iter().enumerate() {
            if self.table.awaited_at(place).turns & Awaited::turn_of(whose) != 0
                && it.anchors().any(|anchor| anchor == whose)
            {
                waiting.push(it.id);
            }
        }
        waiting.iter().try_for_each(|&who| self.tick(who, whose, moment))
    }

    fn tick(&mut self, who: CreatureId, whose: CreatureId, moment: Moment) -> Played {
        for timer in self.table.timers_for(who, whose) {
            match moment {
                Moment::TurnStart => timer.running = true,
                Moment::TurnEnd => _ = timer.end_turn(),
            }
        }
        self.end_conditions(who, |condition| match (condition.until, moment) {
            (Until::TurnStart(anchor), Moment::TurnStart) => anchor == whose,
            (Until::TurnEnd(anchor, timer), Moment::TurnEnd) => anchor == whose && timer.turns == 0,
            _ => false,
        });
        let may_wear_off = moment == Moment::TurnStart && self.table.awaited().wears_off <= self.table.scene.clock;
        if may_wear_off && self.wear_off(who, Some(whose)) { self.settle(who) } else { Ok(()) }
    }

    /// Whether a save could end it: it is still there, and nothing else keeps it up.
    fn can_end(&self, who: CreatureId, source: EffectSource, number: u32) -> bool {
        let Some(id) = source.condition() else { return self.table[who].injury(number).is_some() };
        self.table[who].conditions.iter().any(|condition| condition.id == id)
            || self.stats(who).active_injuries().any(|(_, def)| def.condition == Some(id))
    }

    /// Damage that is dealt each turn, then saves that can end its cause.
    fn recurring(&mut self, who: CreatureId, moment: Moment) -> Played {
        let mut due = SmallVec::<[(Cause, Effect); 1]>::new();
        self.stats(who).each_effect(Topic::Turns, |cause, effect| match effect {
            Effect::Damage { when, .. } | Effect::SaveEnds { when, .. } if *when == moment => {
                due.push((cause, effect.clone()));
            }
            _ => {}
        });
        // Each of them looks through all the injuries, which may multiply every turn.
        self.recurred += due.len() * self.table[who].injuries.len();
        if self.recurred > limits::RECURRING {
            let name = &self.table[who].name;
            refuse!("So much happens to {name} every turn that it is too long to play out. Cure some, or wait less.");
        }
        due.sort_by_key(|(_, effect)| matches!(effect, Effect::SaveEnds { .. }));
        for (Cause { source, number, .. }, effect) in due {
            match effect {
                _ if !self.table[who].is_alive() => break,
                Effect::Damage { amount, injures, .. } => {
                    let context = DamageContext::new(Origin::Ongoing { source, injures });
                    self.deal(&Ask::new(Label::Damage, who), &amount, &context)?;
                }
                Effect::SaveEnds { .. } if !self.can_end(who, source, number) => {}
                Effect::SaveEnds { ability, dc, .. } if self.saving_throw(&Target::new(who), ability, dc)?.passed => {
                    match source.condition() {
                        Some(id) => _ = self.lose(who, id, Ending::Save),
                        _ => self.end_injuries(who, Ending::Save, |injury| injury.number == number),
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}
