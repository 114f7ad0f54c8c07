//! The moments of the other rules, as triggers see them. Each is reached only when someone waits for it.

use super::event::FeatureEvent;
use super::guard::Guard;
use super::run::Shared;
use super::situation::{Harm, Harms, InHand, Later, Situation, Threat, ids, kinds};
use super::waiting::{DAMAGED_BY_TYPE, of_blow, of_roll};
use crate::creature::{Action, ActionSave};
use crate::dice::{Amount, Ask, CreatureId, Damage, Label, Played};
use crate::feature::{Step, When, Whose};
use crate::pack::Topic;
use crate::rules::{
    Aim, DamageContext, Deed, EffectSource, EventKind, Landing, Modifiers, Note, Play, Portion, Portions, Rest, Roll,
    Saved, Share, StatChange, Taken, Target, Test, TestKind, ToLand,
};
use crate::word::Id;

pub const AROUND_A_ROLL: u64 = When::Rolls.bit() | When::Rolled.bit();
pub const ON_A_HIT: u64 = When::Hits.bit() | When::DealsDamage.bit();
pub const AFTER_DAMAGE: u64 = When::Damaged.bit() | DAMAGED_BY_TYPE | When::WasHit.bit() | When::DropsFoe.bit();

impl InHand {
    /// Adds what triggers have changed to a roll that is about to be made.
    pub fn add_to(&self, modifiers: &mut Modifiers, mut why: impl FnMut(EffectSource, StatChange)) {
        self.changes.iter().for_each(|&(source, change)| modifiers.take(source, change, &mut why));
        modifiers.advantage &= !self.no_advantage;
    }
}

impl Play<'_> {
    /// Whether it is played for neither a reader nor exact odds.
    #[inline(always)]
    pub(in crate::rules) fn is_unread(&self) -> bool {
        !self.detailed && self.deferred.is_none()
    }

    #[inline(always)]
    pub(in crate::rules) fn awaits_before_attack(&self, who: CreatureId, target: CreatureId) -> bool {
        self.awaits_for(who, of_roll(When::Rolls.bit(), TestKind::Attack))
            || self.awaits_for(target, When::IsAttacked.bit())
    }

    /// Whether no effect bears on an attack roll, and no trigger short of the target's answer to a hit.
    #[inline(always)]
    pub(in crate::rules) fn is_quiet_roll(&self, who: CreatureId, target: CreatureId) -> bool {
        const OWN: u64 = of_roll(AROUND_A_ROLL, TestKind::Attack);
        self.table.topics_of(who) & (Topic::Attacks.bit() | Topic::Crits.bit()) == 0
            && !self.table.is_affected_in(target, Topic::Exposure)
            && !(self.awaits(OWN | When::IsAttacked.bit())
                && (self.awaits_for(who, OWN) || self.awaits_for(target, When::IsAttacked.bit())))
    }

    /// Whether a hit has one part to its damage and no save, and sets off no trigger short of one for dropping.
    #[inline(always)]
    pub(in crate::rules) fn is_quiet_hit(
        &self,
        who: CreatureId,
        action: &Action,
        target: CreatureId,
        crit: bool,
    ) -> bool {
        const OF_TARGET: u64 = When::TakesDamage.bit() | When::Damaged.bit() | When::WasHit.bit();
        let ([part], None) = (&action.damage.parts[..], &action.save) else { return false };
        let own = of_blow(ON_A_HIT, crit) | When::DropsFoe.bit();
        !self.awaits(own | OF_TARGET | DAMAGED_BY_TYPE)
            || !(self.is_awaited(who, own) || self.is_awaited(target, OF_TARGET) || self.minds(target, &[part.kind]))
    }

    #[inline(always)]
    fn minds(&self, who: CreatureId, kinds: &[Option<Id>]) -> bool {
        let minded = self.table.summary(who, |it| it.minded);
        minded != 0 && kinds.iter().flatten().any(|kind| minded & kind.bit() != 0) && self.stats(who).minds(kinds)
    }

    /// A moment that has no blow and no other creature in it.
    #[inline(always)]
    pub(in crate::rules) fn moment(&mut self, when: When, who: CreatureId) -> Played {
        if self.awaits_for(who, when.bit()) { self.plain_moment(when, who) } else { Ok(()) }
    }

    #[inline(never)]
    fn plain_moment(&mut self, when: When, who: CreatureId) -> Played {
        self.fire(when, who, &mut Situation::plain())
    }

    pub(in crate::rules) fn after_rest(&mut self, who: CreatureId, rest: Rest) -> Played {
        self.fire(When::Rests, who, &mut Situation { rest: Some(rest), ..Situation::plain() })
    }

    /// What features add to the healing of its Hit Dice.
    pub(in crate::rules) fn added_to_hit_dice(&mut self, who: CreatureId) -> Played<i32> {
        let mut now = Situation { rest: Some(Rest::Short), ..Situation::plain() };
        self.roll_healing(Ask::new(Label::Healing, who), &Amount::default(), who, &mut Shared::new(), &mut now)
    }

    /// Whether a turn outside a fight would do anything for it.
    pub(in crate::rules) fn has_turn_triggers(&self, who: CreatureId) -> bool {
        if self.table.moments_of(who) & (When::TurnStart.bit() | When::TurnEnd.bit()) == 0 {
            return false;
        }
        let is_of_turn = |it: &&crate::feature::Trigger| {
            matches!(it.when, When::TurnStart | When::TurnEnd)
                && it.whose == Whose::Own
                && it.has_step(|step| !matches!(step, Step::Remind(_)))
        };
        let mut all = self.stats(who).held(|passive| passive.triggers.iter().any(|it| is_of_turn(&it)));
        all.any(|held| {
            // A feature that merely renews something each turn would keep the clock from ever leaping.
            let matters = |it: &&crate::feature::Trigger| {
                !held.is_choice(it)
                    && (held.lasting.is_some() || it.has_step(|step| matches!(step, Step::Heal(_) | Step::Damage(_))))
            };
            held.passive()
                .triggers
                .iter()
                .filter(is_of_turn)
                .filter(matters)
                .any(|it| self.is_due(&held, it, &Situation::plain()))
        })
    }

    #[inline(never)]
    pub(in crate::rules) fn before_roll(&mut self, ask: Ask, test: &Test, now: &mut Situation) -> Played {
        (now.test, now.dc, now.ask) = (Some(*test), ask.dc, Some(ask));
        if test.kind == TestKind::Attack {
            now.context.deed.melee.get_or_insert(true);
        }
        now.context.deed.told = now.context.deed.told.and(test.told);
        let forces = now.other.filter(|&by| by != ask.who && self.table.get(by).is_some());
        if let Some(by) = forces.filter(|_| matches!(test.kind, TestKind::Save(_))) {
            now.other = Some(ask.who);
            self.fire(When::ForcesSave, by, now)?;
            now.other = Some(by);
        }
        self.fire(When::Rolls, ask.who, now)
    }

    #[inline(never)]
    pub(in crate::rules) fn after_roll(&mut self, who: CreatureId, roll: Roll, now: &mut Situation) -> Played<Roll> {
        now.roll = Some((who, roll));
        self.fire(When::Rolled, who, now)?;
        let revised = now.roll.map_or(roll, |it| it.1);
        if let Some(Test { kind, .. }) = now.test.filter(|_| revised != roll) {
            self.tell_feature(who, FeatureEvent::Revised { kind, roll: revised, dc: now.dc, landing: None });
        }
        Ok(revised)
    }

    #[inline(never)]
    pub(in crate::rules) fn before_attack(
        &mut self,
        (who, target): (CreatureId, CreatureId),
        now: &mut Situation,
    ) -> Played {
        self.fire(When::Rolls, who, now)?;
        now.other = Some(who);
        self.fire(When::IsAttacked, target, now)
    }

    /// As [`Self::after_attack_roll`], where nothing waited for the moments before it.
    #[cold]
    #[inline(never)]
    pub(in crate::rules) fn answer_attack_roll(
        &mut self,
        both: (CreatureId, CreatureId),
        (action, aim, deed): (&Action, &Aim, &Deed),
        rolled: (ToLand, Roll),
    ) -> Played<Landing> {
        self.after_attack_roll(both, rolled, &mut Situation::of_attack(both, action, aim, *deed))
    }

    /// How the attack lands once both sides have had their say.
    #[inline(never)]
    pub(in crate::rules) fn after_attack_roll(
        &mut self,
        (who, target): (CreatureId, CreatureId),
        (mut attack, roll): (ToLand, Roll),
        now: &mut Situation,
    ) -> Played<Landing> {
        let (was, own_ac) = ((roll, attack.ac, attack.landing(roll)), self.table.summary(target, |it| it.ac));
        (now.roll, now.dc, now.crits_on, now.other) =
            (Some((who, roll)), Some(attack.ac), attack.crits_on, Some(target));
        self.fire(When::Rolled, who, now)?;
        if now.passes() == Some(true) {
            (now.other, now.context.crit) = (Some(who), was.2 == Landing::Crit);
            self.fire(When::IsHit, target, now)?;
        }
        attack.ac = now.dc.unwrap_or(attack.ac) + self.table.summary(target, |it| it.ac) - own_ac;
        attack.crits |= now.hand.crit;
        let roll = now.roll.map_or(roll, |it| it.1);
        let landing = attack.landing(roll);
        if (roll, attack.ac, landing) != was {
            let (kind, dc) = (TestKind::Attack, Some(attack.ac));
            self.tell_feature(who, FeatureEvent::Revised { kind, roll, dc, landing: Some(landing) });
        }
        Ok(landing)
    }

    #[inline(always)]
    pub(in crate::rules) fn after_miss(
        &mut self,
        who: CreatureId,
        action: &Action,
        target: CreatureId,
        context: impl FnOnce() -> DamageContext,
    ) -> Played {
        if self.awaits_for(who, When::Misses.bit()) {
            self.answer_miss(who, action, target, &context())
        } else {
            Ok(())
        }
    }

    #[cold]
    fn answer_miss(&mut self, who: CreatureId, action: &Action, target: CreatureId, context: &DamageContext) -> Played {
        let mut now =
            Situation { action: Some(action), kinds: kinds(&action.damage), ..Situation::new(*context, Some(target)) };
        self.fire(When::Misses, who, &mut now)
    }

    /// Whether it succeeds after all.
    #[inline(never)]
    pub(in crate::rules) fn after_failed_save(
        &mut self,
        target: &Target,
        (test, saved): (Test, Saved),
        threat: Threat,
    ) -> Played<bool> {
        let mut now = Situation { test: Some(test), saved: Some(saved), ..Situation::of(threat) };
        now.context.fumbled = saved.fumbled;
        if target.passes {
            self.tell(target.who, EventKind::Passed);
            self.pay_to_pass(target.who, &now);
            return Ok(true);
        }
        self.fire(When::FailsSave, target.who, &mut now)?;
        if now.hand.succeeds {
            self.tell(target.who, EventKind::Passed);
        }
        Ok(now.hand.succeeds)
    }

    /// The game master has said that it succeeds, which spends a use of whatever lets it, if anything does.
    fn pay_to_pass(&mut self, who: CreatureId, now: &Situation) {
        let (stats, mut ways) = (self.stats(who), Vec::new());
        for it in stats.waiting().iter().filter(|it| it.trigger().passes_a_failed_save()) {
            if self.is_due(&it.held, it.trigger(), now) {
                ways.extend(it.held.pool(it.trigger(), stats).map(|pool| (it.held.name(), pool)));
            }
        }
        let is_paid = ways.iter().any(|&(_, pool)| self.spend(who, pool, 1).is_ok());
        if !is_paid && let Some(&(name, _)) = ways.first() {
            self.note(who, Note::NothingToSucceedWith(name));
        }
    }

    pub(in crate::rules) fn after_forced_save(
        &mut self,
        who: CreatureId,
        (save, saved, damage): (&ActionSave, Saved, i32),
        action: Option<&Action>,
        context: &DamageContext,
    ) -> Played {
        if !self.awaits(When::ForcedSave.bit()) {
            return Ok(());
        }
        let threat = Threat { context: Some(context), action, conditions: &save.conditions, portions: &[] };
        let (test, kinds) = (Some(Test::new(TestKind::Save(save.ability))), kinds(&save.damage));
        let mut now = Situation { test, kinds, damage, saved: Some(saved), ..Situation::of(threat) };
        let by = now.other.replace(who).filter(|&by| by != who && self.table.get(by).is_some());
        by.map_or(Ok(()), |by| self.fire(When::ForcedSave, by, &mut now))
    }

    /// What its user adds to a hit, or else to damage that is from no attack, is left in hand.
    #[inline]
    pub(super) fn add_to_blow(
        &mut self,
        who: CreatureId,
        is_hit: bool,
        now: &mut Situation,
        context: &mut DamageContext,
    ) -> Played {
        if is_hit {
            self.fire(When::Hits, who, now)?;
        }
        self.fire(When::DealsDamage, who, now)?;
        context.crit |= now.hand.crit && context.deed.melee.is_some();
        context.weapon.magical |= now.hand.magical;
        context.unresisted = now.kinds.first().copied().filter(|_| now.hand.ignores_resistance);
        context.halve |= now.hand.guard.halves;
        Ok(())
    }

    /// Rolls the damage of an action from a sheet with all that its user adds, and returns what waits for the blow.
    #[inline(never)]
    pub(in crate::rules) fn roll_with_riders(
        &mut self,
        (who, action, damage): (CreatureId, &Action, &Damage),
        target: CreatureId,
        context: &mut DamageContext,
        into: &mut Portions,
    ) -> Played<Vec<Later>> {
        let mut now = Situation::new(*context, Some(target));
        (now.action, now.kinds) = (Some(action), kinds(damage));
        self.add_to_blow(who, context.deed.melee.is_some(), &mut now, context)?;
        let mut own = Harms::new();
        for (key, part) in damage.parts.iter().enumerate() {
            let (amount, kind) = (part.amount.clone(), part.kind);
            own.push(Harm { amount, kind, doubles: true, share: Share::Full, key, rider: None });
        }
        self.roll_harms(&Ask::new(Label::Damage, who), &own, &now.hand, (target, context.crit), None, into)?;
        Ok(std::mem::take(&mut now.hand.later))
    }

    /// What it puts in the way of damage. What it absorbs has healed it by then.
    #[inline(always)]
    pub(in crate::rules) fn before_damage(
        &mut self,
        who: CreatureId,
        portions: &[Portion],
        context: &DamageContext,
    ) -> Played<Guard> {
        match self.awaits_for(who, When::TakesDamage.bit()) {
            true => self.guard_against(who, portions, context),
            false => Ok(Guard::default()),
        }
    }

    #[inline(never)]
    fn guard_against(&mut self, who: CreatureId, portions: &[Portion], context: &DamageContext) -> Played<Guard> {
        let mut now = Situation::of(Threat { context: Some(context), portions, ..Threat::default() });
        if now.damage > 0 && context.origin != crate::rules::Origin::Pain {
            self.fire(When::TakesDamage, who, &mut now)?;
        }
        let guard = std::mem::take(&mut now.hand.guard);
        let absorbed = portions.iter().filter(|it| guard.absorbs(it.kind));
        match absorbed.map(|it| it.share.of(it.amount)).sum() {
            amount @ 1.. if self.table.is_alive(who) => {
                self.table.note_read(|read| read.note_damage(amount));
                self.heal(who, amount, false)?;
            }
            _ => {}
        }
        Ok(guard)
    }

    #[inline(never)]
    fn after<'s>(taken: &Taken, context: &DamageContext) -> Situation<'s> {
        let kinds = ids(taken.kinds.iter().filter_map(|&kind| kind));
        Situation { kinds, damage: taken.total, ..Situation::new(*context, context.deed.by) }
    }

    /// Whether something keeps it from dropping, or from dying outright.
    pub(in crate::rules) fn stays_up(
        &mut self,
        who: CreatureId,
        outright: bool,
        taken: &Taken,
        context: &DamageContext,
    ) -> Played<bool> {
        let when = if outright { When::WouldDie } else { When::WouldDrop };
        let is_spared = context.deed.leaves_one && !self.table[who].is_down();
        if !is_spared && !self.awaits_for(who, when.bit()) {
            return Ok(false);
        }
        let mut now = Self::after(taken, context);
        now.hand.stays_at = is_spared.then_some(1);
        self.fire(when, who, &mut now)?;
        let Some(hp) = now.hand.stays_at.filter(|_| self.table.is_alive(who)) else { return Ok(false) };
        // What negates a killing spell leaves the hit points that it had.
        let hp = self.stats(who).max_hp().map_or(0, |max| hp.min(max).max(self.table[who].hp));
        self.set_status(who, crate::creature::Status::Up, hp);
        self.tell_feature(who, FeatureEvent::StaysUp { hp });
        Ok(true)
    }

    #[inline(always)]
    pub(in crate::rules) fn after_damage(
        &mut self,
        (who, was_up): (CreatureId, bool),
        taken: &Taken,
        context: &DamageContext,
    ) -> Played {
        if taken.total > 0 && (self.awaits_for(who, When::Damaged.bit()) || self.minds(who, &taken.kinds)) {
            self.fire(When::Damaged, who, &mut Self::after(taken, context))?;
        }
        if context.deed.melee.is_some() && self.awaits_for(who, When::WasHit.bit()) {
            self.fire(When::WasHit, who, &mut Self::after(taken, context))?;
        }
        let has_dropped =
            was_up && self.awaits(When::DropsFoe.bit()) && self.table[who].status != crate::creature::Status::Up;
        match context.deed.by.filter(|&by| has_dropped && self.table.get(by).is_some() && !self.are_allies(by, who)) {
            Some(by) => {
                self.fire(When::DropsFoe, by, &mut Situation { other: Some(who), ..Self::after(taken, context) })
            }
            None => Ok(()),
        }
    }

    /// Healing that was typed or is on a sheet, rolled once for all its targets.
    pub(in crate::rules) fn heal_each(
        &mut self,
        ask: Ask,
        amount: &Amount,
        targets: impl Iterator<Item = CreatureId>,
        magical: bool,
    ) -> Played {
        let mut shared = Shared::new();
        for who in targets {
            let rolled = self.roll_healing(ask, amount, who, &mut shared, &mut Situation::plain())?;
            self.heal(who, rolled, magical)?;
        }
        Ok(())
    }
}
