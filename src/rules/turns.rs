//! The start and end of one creature's turn, in a fight or out of one.

use smallvec::SmallVec;

use super::{Cause, DamageContext, EffectSource, Ending, EventKind, Note, Origin, Play, Target};
use crate::creature::{Condition, Status, Timer, Turn, Until};
use crate::dice::{Ask, CreatureId, Label, Played};
use crate::limits;
use crate::pack::{Effect, Moment, StandingCheck, Topic};
use crate::refusal::refuse;

impl Play<'_> {
    #[inline(always)]
    pub(super) fn start_turn(&mut self, who: CreatureId) -> Played {
        let unanchored = self.is_calm().turns;
        let creature = &mut self.table[who];
        creature.turn = Turn { halted: creature.turn.halted_next, ..Turn::default() };
        let untroubled = creature.injuries.is_empty() && creature.status != Status::Dying && creature.height == 0;
        if untroubled && unanchored && creature.glance.is_idle(Topic::Turns) {
            Ok(())
        } else {
            self.troubled_start(who)
        }
    }

    #[inline(never)]
    fn troubled_start(&mut self, who: CreatureId) -> Played {
        let timers = self.table[who].injuries.iter_mut().filter_map(|injury| injury.timer.as_mut());
        timers.for_each(|timer| timer.running = true);
        self.tick_conditions(who, Moment::TurnStart);
        let (creature, fighting) = (&self.table[who], self.table.scene.fight.is_some());
        match creature.status {
            Status::Dying if creature.tracks_hp() => self.death_save(who)?,
            // It may have been healed where its hit points are kept, so we do not roll unasked.
            Status::Dying if fighting => self.note(who, Note::DeathSaveDue),
            _ => {}
        }
        let eventful = self.has_turn_effects(who);
        if eventful {
            self.recurring(who, Moment::TurnStart)?;
        }
        if fighting && self.table[who].is_alive() && (eventful || self.table[who].height > 0) {
            self.settle(who)?;
            self.stumble(who)?;
        }
        Ok(())
    }

    /// One look that spares most turns several.
    #[inline(always)]
    fn has_turn_effects(&self, who: CreatureId) -> bool {
        self.stats(who).any(Topic::Turns, |_| true)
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
        if let Some(creature) = self.table.get_mut(who).filter(|creature| creature.is_alive()) {
            let Turn { moved, legendary_spent, .. } = creature.turn;
            creature.turn = Turn { legendary_spent, ..Turn::default() };
            if moved > 0 || !creature.injuries.is_empty() || !creature.glance.is_idle(Topic::Turns) {
                self.troubled_end(who, moved)?;
            }
        }
        self.tick_conditions(who, Moment::TurnEnd);
        Ok(())
    }

    #[inline(never)]
    fn troubled_end(&mut self, who: CreatureId, moved: i32) -> Played {
        let halts = |effect: &Effect| matches!(*effect, Effect::LongMoveHalts(feet) if moved > feet);
        self.table[who].turn.halted_next = moved > 0 && self.stats(who).any(Topic::Speed, halts);
        if self.has_turn_effects(who) {
            self.recurring(who, Moment::TurnEnd)?;
        }
        let timers = self.table[who].injuries.iter_mut().filter_map(|injury| injury.timer.as_mut());
        if timers.map(Timer::end_turn).fold(false, |any, last| any | last) {
            self.end_injuries(who, Ending::Timer, |injury| injury.timer.is_some_and(|timer| timer.turns == 0));
        }
        if self.table[who].turn.halted_next {
            self.tell(who, EventKind::Halted);
        }
        Ok(())
    }

    /// The place of a dead or removed creature still ends what lasts until its turn.
    #[inline(always)]
    pub(super) fn pass_over(&mut self, who: CreatureId) {
        self.tick_conditions(who, Moment::TurnStart);
        self.tick_conditions(who, Moment::TurnEnd);
    }

    /// Every creature whose turn some condition waits for.
    pub(super) fn anchors(&self) -> Vec<CreatureId> {
        let conditions = self.table.creatures.iter().flat_map(|creature| &creature.conditions);
        let mut anchors: Vec<_> = conditions.filter_map(|condition| condition.until.anchor()).collect();
        anchors.sort_unstable();
        anchors.dedup();
        anchors
    }

    #[inline(always)]
    fn tick_conditions(&mut self, whose: CreatureId, moment: Moment) {
        if !self.is_calm().turns {
            self.end_what_waits_for(whose, moment);
        }
    }

    #[inline(never)]
    fn end_what_waits_for(&mut self, whose: CreatureId, moment: Moment) {
        let waits = |it: &Condition| it.until.anchor() == Some(whose);
        let mut place = 0;
        while let Some(further) = self.table.creatures[place..].iter().position(|it| it.conditions.iter().any(waits)) {
            place += further + 1;
            self.end_conditions(self.table.creatures[place - 1].id, |condition| match (&mut condition.until, moment) {
                (Until::TurnStart(anchor), Moment::TurnStart) => *anchor == whose,
                (Until::TurnEnd(anchor, timer), Moment::TurnStart) => {
                    timer.running |= *anchor == whose;
                    false
                }
                (Until::TurnEnd(anchor, timer), Moment::TurnEnd) => *anchor == whose && timer.end_turn(),
                _ => false,
            });
        }
    }

    /// Whether a save could end it: it is still there, and nothing else keeps it up.
    fn can_end(&self, who: CreatureId, source: EffectSource, number: u32) -> bool {
        let EffectSource::Condition(id) = source else { return self.table[who].injury(number).is_some() };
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
                    let portions = self.roll_damage(&Ask::new(Label::Damage, who), &amount, false)?;
                    self.suffer(who, &portions, &DamageContext::new(Origin::Ongoing { source, injures }))?;
                }
                Effect::SaveEnds { .. } if !self.can_end(who, source, number) => {}
                Effect::SaveEnds { ability, dc, .. } if self.saving_throw(&Target::new(who), ability, dc)?.passed => {
                    match source {
                        EffectSource::Condition(id) => _ = self.lose(who, id, Ending::Save),
                        _ => self.end_injuries(who, Ending::Save, |injury| injury.number == number),
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}
