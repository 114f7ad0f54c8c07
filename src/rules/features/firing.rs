//! Finding the triggers that wait for a moment, and setting them off in order.

use std::borrow::Cow;

use super::event::FeatureEvent;
use super::held::HeldFeature;
use super::predicates::View;
use super::situation::Situation;
use crate::creature::Condition;
use crate::dice::{CreatureId, Played};
use crate::feature::{Recipient, Step, Trigger, When, Whose};
use crate::limits;
use crate::refusal::refuse;
use crate::rules::{Aim, EventKind, Play, Target};
use crate::word::Id;

/// What has to wait, since it came up where no die can be asked for or no creature can leave.
#[derive(Default)]
pub struct Backlog {
    pub(super) ended: Vec<(CreatureId, Condition)>,
    pub(in crate::rules) died: Vec<CreatureId>,
    pub(super) leaving: Vec<CreatureId>,
    /// What has been used in this command, outside a fight, and when.
    pub(super) once: Vec<(CreatureId, Id, u64)>,
    /// What has been used for the spell that is being cast.
    pub(super) this_spell: Vec<(CreatureId, Id)>,
    /// Lasting effects for this turn, which outside a fight is this command.
    pub(super) brief: Vec<(CreatureId, Id)>,
    /// How many triggers have set off one another.
    depth: u8,
}

impl Play<'_> {
    pub(in crate::rules) fn tell_feature(&mut self, who: CreatureId, what: FeatureEvent) {
        self.tell(who, EventKind::Feature(what));
    }

    pub(super) fn view<'v>(&'v self, held: &'v HeldFeature, now: &'v Situation<'v>) -> View<'v> {
        View { table: &self.table, held, now, to: None }
    }

    /// Whether anyone at the table waits for one of these moments.
    #[inline(always)]
    pub(in crate::rules) fn awaits(&self, moments: u32) -> bool {
        self.table.awaited().moments.own & moments != 0
    }

    /// Whether anyone waits for one of these moments of this creature's.
    #[inline(always)]
    pub(in crate::rules) fn awaits_for(&self, who: CreatureId, moments: u32) -> bool {
        self.awaits(moments) && self.is_awaited(who, moments)
    }

    #[inline]
    fn is_awaited(&self, who: CreatureId, moments: u32) -> bool {
        (self.table.awaited().moments.watched | self.table.moments_of(who)) & moments != 0
    }

    /// The moment has come for `who`: first for its own triggers, then for those of others who watch it.
    #[inline]
    pub(super) fn fire(&mut self, when: When, who: CreatureId, now: &mut Situation) -> Played {
        if self.awaits(when.bit()) { self.fire_awaited(when, who, now) } else { Ok(()) }
    }

    fn fire_awaited(&mut self, when: When, who: CreatureId, now: &mut Situation) -> Played {
        if self.table.moments_of(who) & when.bit() != 0 {
            self.fire_for(who, (when, Whose::Own), now)?;
        }
        if self.table.awaited().moments.watched & when.bit() != 0 {
            let (side, other) = (self.table[who].in_party(), now.other.replace(who));
            for place in 0..self.table.creatures.len() {
                let it = &self.table.creatures[place];
                if it.id != who && self.table.watched_by(it.id) & when.bit() != 0 {
                    let (watcher, whose) = (it.id, if it.in_party() == side { Whose::Ally } else { Whose::Foe });
                    self.fire_for(watcher, (when, whose), now)?;
                    self.fire_for(watcher, (when, Whose::Source), now)?;
                }
            }
            now.other = other;
        }
        Ok(())
    }

    fn fire_for(&mut self, who: CreatureId, moment: (When, Whose), now: &mut Situation) -> Played {
        let all = self.stats(who).waiting();
        let mut waiting = all.iter().filter(|(moments, _)| moments & moment.0.bit() != 0);
        waiting.try_for_each(|(_, held)| self.fire_held(held, moment, now))
    }

    pub(super) fn fire_held(&mut self, held: &HeldFeature, moment: (When, Whose), now: &mut Situation) -> Played {
        for trigger in held.passive().triggers.iter().filter(|it| (it.when, it.whose) == moment) {
            if self.passes_unseen(held, trigger, now) {
                continue;
            }
            let mut held = Cow::Borrowed(held);
            if trigger.when == When::Casts {
                held.to_mut().numbers.amount = now.context.deed.spell.unwrap_or(0).into();
            }
            if !self.is_due(&held, trigger, now) {
                continue;
            } else if self.backlog.depth >= limits::TRIGGER_CHAIN {
                self.tell_feature(held.bearer, FeatureEvent::ChainTooLong);
                return Ok(());
            } else if self.events.len() > limits::STEPS {
                refuse!("So many features set off one another that it is too long to play out. Take one away.");
            }
            self.backlog.depth += 1;
            if self.decide(&mut held, trigger, now)? && self.begin_trigger(&held, trigger, now)? {
                now.hand.with.push((held.id(), held.name()));
                if now.roll.is_some() {
                    self.table.note_read(|read| read.note_roll(now.is_attack_roll()));
                }
                let target = now.other.filter(|&it| self.table.get(it).is_some()).unwrap_or(held.bearer);
                self.run(&held, trigger, (&[Target::new(target)], &Aim::default(), None), now)?;
            }
            self.backlog.depth -= 1;
        }
        Ok(())
    }

    pub(super) fn is_due(&self, held: &HeldFeature, trigger: &Trigger, now: &Situation) -> bool {
        let stats = self.stats(held.bearer);
        let has_ended = held.lasting.is_some() && !stats.creature.conditions.iter().any(|it| held.is(it));
        let any_step = |is: fn(&Step) -> bool| trigger.first.steps.iter().any(is);
        let deals_back = matches!(trigger.when, When::WasHit | When::Damaged | When::TakesDamage)
            && trigger.first.to == Recipient::Target
            && any_step(|it| matches!(it, Step::Damage(_)));
        let marks_attacker = trigger.when == When::WasHit
            && trigger.first.to == Recipient::Target
            && any_step(|it| matches!(it, Step::Apply(_)));
        // What the game master typed stands in for the feature.
        let is_typed = trigger.when == When::TakesDamage
            && (now.context.reduce != 0 && any_step(|it| matches!(it, Step::Reduce(_))) && !trigger.is_reaction()
                || now.context.halve && any_step(|it| *it == Step::Halve));
        let is_barred = (has_ended && trigger.when != When::Ends)
            || (!stats.creature.is_alive() && !matches!(trigger.when, When::Dies | When::WasHit))
            || (deals_back && (now.context.deed.dealt_back || now.other.is_none_or(|it| it == held.bearer)))
            || (trigger.once_a_turn && self.was_used_this_turn(held))
            || (trigger.first.to == Recipient::Within
                && trigger.then.is_empty()
                && self.table.within(held).next().is_none())
            || (trigger.whose == Whose::Source && now.other != Some(held.source))
            || (trigger.once_a_spell
                && now.context.deed.feature.is_some()
                && self.backlog.this_spell.contains(&(held.bearer, held.id())))
            || (marks_attacker && now.other.is_none())
            || now.hand.no_slot.is_some()
            || is_typed
            || now.hand.stays_at.is_some();
        !is_barred
            && self.view(held, now).allows(&trigger.first)
            && (held.lasting.is_some() || !stats.is_stopped(held.passive()))
    }

    fn was_used_this_turn(&self, held: &HeldFeature) -> bool {
        let (clock, spent) = (self.table.scene.clock, &self.table[held.bearer].spent);
        match self.table.current() {
            Some(current) => spent.turn == Some((clock, current)) && spent.this_turn.contains(&held.id()),
            None => self.backlog.once.contains(&(held.bearer, held.id(), clock)),
        }
    }

    pub(super) fn mark_used_this_turn(&mut self, held: &HeldFeature) {
        let clock = self.table.scene.clock;
        let Some(current) = self.table.current() else {
            return self.backlog.once.push((held.bearer, held.id(), clock));
        };
        let spent = self.table.counters(held.bearer).spent;
        if spent.turn.replace((clock, current)) != Some((clock, current)) {
            spent.this_turn.clear();
        }
        spent.this_turn.push(held.id());
    }

    /// Plays what follows from the deaths and endings so far.
    #[inline(always)]
    pub fn catch_up(&mut self) -> Played {
        if self.backlog.ended.is_empty() && self.backlog.died.is_empty() { Ok(()) } else { self.work_off() }
    }

    #[cold]
    fn work_off(&mut self) -> Played {
        for who in std::mem::take(&mut self.backlog.died) {
            self.fire(When::Dies, who, &mut Situation::plain())?;
        }
        for (who, condition) in std::mem::take(&mut self.backlog.ended) {
            if let Some(held) = HeldFeature::of_condition(who, &condition).filter(|_| self.table.is_alive(who)) {
                self.fire_held(&held, (When::Ends, Whose::Own), &mut Situation::plain())?;
            }
        }
        Ok(())
    }

    /// The end of a command: the summoned who are done for leave the table.
    pub fn finish(&mut self) -> Played {
        for (who, id) in std::mem::take(&mut self.backlog.brief) {
            if self.table.get(who).is_some() {
                self.end_conditions(who, |it| it.id == id && it.applied.is_some());
            }
        }
        for _ in 0..limits::TRIGGER_CHAIN {
            self.catch_up()?;
            if self.backlog.leaving.is_empty() && self.backlog.ended.is_empty() && self.backlog.died.is_empty() {
                break;
            }
            let mut leaving = std::mem::take(&mut self.backlog.leaving);
            leaving.retain(|&who| self.table.get(who).is_some());
            if !leaving.is_empty() {
                self.remove(&leaving)?;
            }
        }
        Ok(())
    }
}
