//! The start of a trigger or a spell: telling it, and paying for it.

use super::event::FeatureEvent;
use super::held::HeldFeature;
use super::situation::{Situation, ids};
use crate::creature::Hands;
use crate::dice::Played;
use crate::feature::{Gate, Part, Step, Trigger, When};
use crate::rules::{Aim, Note, Play, Test, TestKind};
use crate::word::Id;

impl Play<'_> {
    /// Tells it and pays for it. Says whether it goes ahead, since a spell may be countered.
    #[inline]
    pub(super) fn begin_trigger(&mut self, held: &HeldFeature, trigger: &Trigger, now: &mut Situation) -> Played<bool> {
        let who = held.bearer;
        if trigger.once_a_turn {
            self.mark_used_this_turn(held);
        }
        if trigger.once_a_spell {
            self.backlog.this_spell.push((who, held.id()));
        }
        if trigger.when == When::Used || trigger.optional || held.has_cost(trigger) {
            if !self.pay(held, trigger, now)? {
                return Ok(false);
            }
        } else if self.detailed {
            self.tell_of_trigger(held, trigger);
        }
        let ties = |step: &Step| matches!(*step, Step::Apply(id) if held.feature.lasting_effect(id).is_some_and(|it| it.concentration));
        let may_tie = held.lasting.is_none() && held.feature.lasting.values().any(|it| it.concentration);
        if held.concentrates() || (may_tie && trigger.has_step(ties)) {
            self.concentrate_anew(who)?;
        }
        Ok(true)
    }

    /// For one that happens by itself.
    #[inline(never)]
    fn tell_of_trigger(&mut self, held: &HeldFeature, trigger: &Trigger) {
        let (name, is_anothers_spell) = (held.name(), held.source != held.bearer && held.feature.spell.is_some());
        if is_worth_a_line(trigger) {
            let what = if is_anothers_spell { FeatureEvent::Acts { name } } else { FeatureEvent::Triggered { name } };
            self.tell_feature(held.bearer, what);
        }
    }

    /// Says whether it goes ahead.
    #[inline(never)]
    fn pay(&mut self, held: &HeldFeature, trigger: &Trigger, now: &mut Situation) -> Played<bool> {
        let (who, name, stats) = (held.bearer, held.name(), self.stats(held.bearer));
        let (slot, pool) = (held.least_slot(trigger, stats).map(|_| held.numbers.slot), held.pool(trigger, stats));
        let cost = trigger.cost.as_ref().map_or(1, |cost| self.view(held, now).number(cost).max(0)) as u32;
        if trigger.when == When::Used || pool.is_some() || held.is_choice(trigger) {
            let paid = if held.is_cast() || slot.is_some() { held.numbers.slot } else { 0 };
            let chosen = held.numbers.chosen.filter(|_| !trigger.options.is_empty());
            self.tell_feature(
                who,
                FeatureEvent::Used { id: held.id(), name, spell: held.is_cast(), slot: paid, chosen },
            );
        } else {
            self.tell_of_trigger(held, trigger);
        }
        if trigger.is_reaction() {
            self.spend_reaction(who);
        }
        slot.into_iter().for_each(|level| self.spend_slot(who, level));
        if let Some(left) = pool.and_then(|pool| self.spend(who, pool, cost).err()) {
            let name =
                self.stats(who).granted().find(|it| Some(it.id) == trigger.spends).map_or(name, |it| it.feature.name);
            self.tell_feature(who, FeatureEvent::TooFewUses { name, left });
        }
        Ok(!held.is_cast() || self.begin_spell(held, trigger, slot.is_some(), now)?)
    }

    fn begin_spell(
        &mut self,
        held: &HeldFeature,
        trigger: &Trigger,
        spends_slot: bool,
        now: &mut Situation,
    ) -> Played<bool> {
        let (who, stats) = (held.bearer, self.stats(held.bearer));
        let needs_hand = held.feature.spell.as_ref().is_some_and(|spell| !spell.handless);
        let is_handless = needs_hand && stats.sheet().body.arms > 0 && stats.usual_hand() == Hands::None;
        if !stats.knows(held.of, &held.feature) {
            self.tell_feature(who, FeatureEvent::NotOnSheet { name: held.name() });
        }
        if is_handless {
            self.note(who, Note::NoHand);
        }
        if !self.awaits_for(who, When::Casts.bit()) && self.table.is_alive(who) {
            return Ok(true);
        }
        let mut casting = Situation { spends_slot, ..Situation::new(held.context(Some(who), &Aim::default()), None) };
        casting.context.deed.told = now.context.deed.told;
        let damage = trigger.steps().filter_map(|step| if let Step::Damage(it) = step { it.kind } else { None });
        casting.kinds = ids(damage.map(|kind| held.numbers.or_chosen(kind)));
        let save = |part: &Part| if let Some(Gate::Save(ability)) = part.roll { Some(ability) } else { None };
        casting.test = trigger.parts().find_map(save).map(|ability| Test::new(TestKind::Save(ability)));
        self.fire(When::Casts, who, &mut casting)?;
        let countered = casting.hand.cancelled || !self.table.is_alive(who);
        if countered {
            self.tell_feature(who, FeatureEvent::Countered { name: held.name() });
        } else if trigger.when == When::Used {
            now.hand = casting.hand;
        }
        Ok(!countered)
    }

    /// The moment before a slot is spent on this spell, if one would be.
    fn before_slot(&self, held: &HeldFeature, has_slot: bool) -> Option<Situation<'static>> {
        if !held.is_cast() || !self.awaits(When::SpendsSlot.bit()) {
            return None;
        }
        let mut context = held.context(Some(held.bearer), &Aim::default());
        context.deed.spell = Some(held.least_slot(&Trigger::default(), self.stats(held.bearer))?);
        Some(Situation { spends_slot: has_slot, ..Situation::new(context, None) })
    }

    /// A feature that could pay for this spell in place of a slot.
    pub(super) fn payer(&self, spell: &HeldFeature) -> Option<Id> {
        let (now, stats) = (self.before_slot(spell, false)?, self.stats(spell.bearer));
        let waits = |it: &Trigger| it.when == When::SpendsSlot && !it.optional;
        let pays = |held: &HeldFeature| {
            let mut all = held.passive().triggers.iter().filter(|it| waits(it));
            all.any(|it| self.is_due(held, it, &now) && !stats.answers(held, it).is_empty())
        };
        stats.held(|passive| passive.triggers.iter().any(waits)).find(pays).map(|it| it.id())
    }

    /// Lets a feature pay for this spell in place of a slot.
    pub(super) fn spare_slot(&mut self, held: &mut HeldFeature, has_slot: bool) -> Played {
        let Some(mut now) = self.before_slot(held, has_slot) else { return Ok(()) };
        self.fire(When::SpendsSlot, held.bearer, &mut now)?;
        if let Some((level, own)) = now.hand.no_slot.zip(now.context.deed.spell) {
            let numbers = &mut held.numbers;
            (numbers.no_slot, numbers.slot, numbers.above) = (true, level.clamp(own, 9), level.clamp(own, 9) - own);
        }
        Ok(())
    }
}

/// Riders and changes to a roll are told with the blow or the roll, and a lasting effect tells of itself.
fn is_worth_a_line(trigger: &Trigger) -> bool {
    let is_rider = matches!(trigger.when, When::Hits | When::DealsDamage);
    let speaks = |step: &Step| match step {
        Step::Apply(_) | Step::End | Step::Count(_) | Step::Remind(_) | Step::Damage(_) => false,
        Step::RestoreReaction => false,
        Step::NoSlot(_) | Step::StayAt(_) | Step::Reroll | Step::AtLeast(_) => true,
        step => !step.is_in_hand() || matches!(trigger.when, When::Rolled | When::IsHit),
    };
    let rolls = trigger.has_part(|part| part.roll.is_some());
    rolls || (!is_rider && trigger.has_step(speaks))
}
