//! Finding the triggers that wait for a moment, and setting them off in order.

use std::borrow::Cow;

use super::event::FeatureEvent;
use super::held::HeldFeature;
use super::predicates::View;
use super::situation::Situation;
use super::waiting::{DAMAGED_BY_TYPE, of_blow, of_roll};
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
    #[inline(always)]
    pub(in crate::rules) fn tell_feature(&mut self, who: CreatureId, what: FeatureEvent) {
        self.tell(who, EventKind::Feature(what));
    }

    #[inline(always)]
    pub(super) fn view<'v>(&'v self, held: &'v HeldFeature, now: &'v Situation<'v>) -> View<'v> {
        View { table: &self.table, held, now, to: None }
    }

    /// Whether anyone at the table waits for one of these moments.
    #[inline(always)]
    pub(in crate::rules) fn awaits(&self, moments: u64) -> bool {
        self.table.awaited().moments.own & moments != 0
    }

    /// Whether anyone waits for one of these moments of this creature's.
    #[inline(always)]
    pub(in crate::rules) fn awaits_for(&self, who: CreatureId, moments: u64) -> bool {
        self.awaits(moments) && self.is_awaited(who, moments)
    }

    #[inline(always)]
    pub(super) fn is_awaited(&self, who: CreatureId, moments: u64) -> bool {
        (self.table.awaited().moments.watched | self.table.moments_of(who)) & moments != 0
    }

    /// The moment has come for `who`: first for its own triggers, then for those of others who watch it.
    #[inline(always)]
    pub(super) fn fire(&mut self, when: When, who: CreatureId, now: &mut Situation) -> Played {
        let moment = match (when, now.test) {
            (When::Rolls | When::Rolled, Some(test)) => of_roll(when.bit(), test.kind),
            (When::Hits | When::DealsDamage, _) => of_blow(when.bit(), now.context.crit),
            (When::Damaged, _) => when.bit() | DAMAGED_BY_TYPE,
            _ => when.bit(),
        };
        if self.awaits(moment) { self.fire_awaited(moment, who, now) } else { Ok(()) }
    }

    fn fire_awaited(&mut self, moment: u64, who: CreatureId, now: &mut Situation) -> Played {
        if self.table.moments_of(who) & moment != 0 {
            self.fire_for(who, (moment, Whose::Own), now)?;
        }
        if self.table.awaited().moments.watched & moment != 0 {
            self.fire_for_watchers(moment, who, now)
        } else {
            Ok(())
        }
    }

    #[inline(never)]
    fn fire_for_watchers(&mut self, moment: u64, who: CreatureId, now: &mut Situation) -> Played {
        let (side, other) = (self.table[who].in_party(), now.other.replace(who));
        for place in 0..self.table.creatures.len() {
            let it = &self.table.creatures[place];
            if it.id != who && self.table.watched_by(place) & moment != 0 {
                let (watcher, whose) = (it.id, if it.in_party() == side { Whose::Ally } else { Whose::Foe });
                for whose in [whose, Whose::Source] {
                    self.fire_for(watcher, (moment, whose), now)?;
                }
            }
        }
        now.other = other;
        Ok(())
    }

    #[inline(always)]
    fn fire_for(&mut self, who: CreatureId, (moment, whose): (u64, Whose), now: &mut Situation) -> Played {
        for it in self.stats(who).waiting().iter() {
            if self.table.moments_of_trigger(it) & moment != 0 && it.whose == whose {
                self.fire_trigger(&it.held, it.trigger(), now)?;
            }
        }
        Ok(())
    }

    /// A moment of this lasting effect alone.
    pub(super) fn fire_held(&mut self, held: &HeldFeature, when: When) -> Played {
        let mut waiting = held.passive().triggers.iter().filter(|it| (it.when, it.whose) == (when, Whose::Own));
        let mut now = Situation::plain();
        waiting.try_for_each(|trigger| self.fire_trigger(held, trigger, &mut now))
    }

    #[inline(never)]
    fn fire_trigger(&mut self, held: &HeldFeature, trigger: &Trigger, now: &mut Situation) -> Played {
        let is_choice = held.is_choice(trigger);
        if is_choice && self.passes_unseen(held, trigger, now) {
            return Ok(());
        }
        let mut held = Cow::Borrowed(held);
        if trigger.when == When::Casts {
            held.to_mut().numbers.amount = now.context.deed.spell.unwrap_or(0).into();
        }
        if !self.is_due(&held, trigger, now) {
            return Ok(());
        } else if self.backlog.depth >= limits::TRIGGER_CHAIN {
            self.tell_feature(held.bearer, FeatureEvent::ChainTooLong);
            return Ok(());
        } else if self.events.len() > limits::STEPS {
            refuse!("So many features set off one another that it is too long to play out. Take one away.");
        }
        self.backlog.depth += 1;
        if self.decide(&mut held, trigger, is_choice, now)? && self.begin_trigger(&held, trigger, now)? {
            now.hand.with.push((held.id(), held.name()));
            if now.roll.is_some() {
                self.table.note_read(|read| read.note_roll(now.is_attack_roll()));
            }
            let target = now.other.filter(|&it| self.table.get(it).is_some()).unwrap_or(held.bearer);
            self.run(&held, trigger, (&[Target::new(target)], &Aim::PLAIN, None), now)?;
        }
        self.backlog.depth -= 1;
        Ok(())
    }

    pub(super) fn is_due(&self, held: &HeldFeature, trigger: &Trigger, now: &Situation) -> bool {
        let (bearer, when) = (&self.table[held.bearer], trigger.when);
        let is_barred = now.hand.no_slot.is_some()
            || now.hand.stays_at.is_some()
            || (when == When::FailsSave && now.hand.succeeds)
            || (!bearer.is_alive() && !matches!(when, When::Dies | When::WasHit))
            || (held.lasting.is_some() && when != When::Ends && !bearer.conditions.iter().any(|it| held.is(it)))
            || (matches!(when, When::WasHit | When::Damaged | When::TakesDamage) && !may_answer(held, trigger, now))
            || (trigger.once_a_turn && self.was_used_this_turn(held))
            || (trigger.first.to == Recipient::Within && trigger.then.is_empty() && self.table.is_empty_zone(held))
            || (trigger.whose == Whose::Source && now.other != Some(held.source))
            || (trigger.once_a_spell
                && now.context.deed.feature.is_some()
                && self.backlog.this_spell.contains(&(held.bearer, held.id())));
        !is_barred
            && self.view(held, now).allows(&trigger.first)
            && (held.lasting.is_some() || !self.stats(held.bearer).is_stopped(held.passive()))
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
                self.fire_held(&held, When::Ends)?;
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

/// Whether it has someone to answer a blow to, and the game master has not typed what it does.
fn may_answer(held: &HeldFeature, trigger: &Trigger, now: &Situation) -> bool {
    let (is_aimed, context) = (trigger.first.to == Recipient::Target, &now.context);
    let is_barred = |step: &Step| match step {
        Step::Damage(_) => is_aimed && (context.deed.dealt_back || now.other.is_none_or(|it| it == held.bearer)),
        Step::Apply(_) => is_aimed && trigger.when == When::WasHit && now.other.is_none(),
        Step::Reduce(_) => trigger.when == When::TakesDamage && context.reduce != 0 && !trigger.is_reaction(),
        Step::Halve => trigger.when == When::TakesDamage && context.halve,
        _ => false,
    };
    !trigger.first.steps.iter().any(is_barred)
}
