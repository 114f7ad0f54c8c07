//! Whether a trigger that costs something is used, and whether that is worth asking.

use std::borrow::Cow;

use super::event::FeatureEvent;
use super::held::HeldFeature;
use super::situation::Situation;
use super::steps::guard_with;
use super::waiting::of_blow;
use crate::creature::{KnownSpell, Policy};
use crate::dice::{Choice, CreatureId, Played, Stake};
use crate::feature::{Figure, Step, Trigger, When, Whose};
use crate::pack::Effect;
use crate::rules::{DamageContext, Note, Play, Resource, Roll, Stats, Target, TestKind, Verdict};
use crate::word::Id;

impl HeldFeature {
    /// The lowest slot that using it takes, if it takes one.
    #[inline]
    pub fn least_slot(&self, trigger: &Trigger, stats: Stats) -> Option<u8> {
        let Some(spell) = self.feature.spell.as_ref().filter(|_| self.is_cast()) else {
            return trigger.slot.then_some(1);
        };
        let is_free = |it: &KnownSpell| it.id == self.of && (it.at_will || it.uses.is_some() || it.spends.is_some());
        Some(spell.level)
            .filter(|&level| level > 0 && !self.numbers.no_slot && !stats.sheet().build.spells.iter().any(is_free))
    }

    /// The pool that using it draws on, slots apart.
    pub fn pool(&self, trigger: &Trigger, stats: Stats) -> Option<Resource> {
        let known = if self.is_cast() { stats.sheet().build.spells.iter().find(|it| it.id == self.of) } else { None };
        let of_action = |id| Some(Resource::Action(stats.pool_of(stats.sheet().action_with_id(id)?)));
        let own = trigger.spends.or(known.and_then(|it| it.uses).map(|_| self.of));
        match own {
            // A stat block counts the uses of a reaction with its other actions.
            Some(id) if !stats.has_uses_of(id) => of_action(id).or(Some(Resource::Feature(id))),
            Some(id) => Some(Resource::Feature(id)),
            None => of_action(known?.spends?),
        }
    }

    #[inline]
    pub(super) fn has_cost(&self, trigger: &Trigger) -> bool {
        trigger.is_reaction() || trigger.spends.is_some() || trigger.slot || self.is_cast()
    }

    #[inline]
    pub fn is_choice(&self, trigger: &Trigger) -> bool {
        trigger.optional || (self.has_cost(trigger) && !matches!(trigger.when, When::WouldDrop | When::WouldDie))
    }

    /// The moments at which it may be used with no answer given beforehand. See [`Play::stake`].
    pub(super) fn moments_unprompted(&self, trigger: &Trigger) -> u64 {
        match (self.policy, trigger.when) {
            _ if !self.is_choice(trigger) => u64::MAX,
            (_, When::SpendsSlot) | (Some(Policy::Always | Policy::Ask), _) => u64::MAX,
            (None, When::Hits | When::DealsDamage) => of_blow(trigger.when.bit(), true),
            (None, When::Casts | When::TakesDamage | When::IsHit | When::Rolled | When::FailsSave) => u64::MAX,
            _ => 0,
        }
    }
}

impl Stats<'_> {
    /// The answers that it can pay for, `no` apart: slot levels, options or `yes`.
    pub fn answers(self, held: &HeldFeature, trigger: &Trigger) -> Vec<Id> {
        let cost = trigger.cost.as_ref().map_or(1, |cost| cost.number(&|it| held.numbers.value_of(it)).max(1)) as u32;
        if (trigger.is_reaction() && !self.can_react())
            || held.pool(trigger, self).is_some_and(|pool| self.left(pool).unwrap_or(0) < cost)
        {
            return Vec::new();
        }
        // With room for `no`.
        let mut answers = Vec::with_capacity(10);
        match held.least_slot(trigger, self) {
            Some(least) => {
                for level in (least..self.sheet().highest_slot() + 1).filter(|&level| self.slots_left(level) > 0) {
                    answers.push(Choice::level(level));
                }
            }
            None if trigger.options.is_empty() => answers.push(Choice::yes()),
            None => answers.extend(&trigger.options),
        }
        answers
    }

    /// What so much damage costs it: 2 for dropping, 1 for an injury or a mark.
    fn peril(self, damage: i32, context: &DamageContext) -> u8 {
        let injures = self.verdict(damage, context, self.threshold()) != Verdict::Unhurt;
        2 * u8::from(self.is_dropped_by(damage)) + u8::from(injures)
    }
}

impl Play<'_> {
    /// Whether this choice would be neither asked, made nor told of, so that nothing need be tested.
    #[inline(never)]
    pub(super) fn passes_unseen(&self, held: &HeldFeature, trigger: &Trigger, now: &Situation) -> bool {
        let is_unasked =
            || held.policy.map_or_else(|| self.stake(held, trigger, now) == Stake::None, |it| it == Policy::Never);
        !self.detailed
            && self.dice.answers_only_when_asked()
            && trigger.when != When::SpendsSlot
            && ((trigger.is_reaction() && self.table[held.bearer].turn.reacted) || is_unasked())
    }

    /// Says whether it is used, and notes the slot and the option in `held`.
    #[inline]
    pub(super) fn decide(
        &mut self,
        held: &mut Cow<HeldFeature>,
        trigger: &Trigger,
        is_choice: bool,
        now: &Situation,
    ) -> Played<bool> {
        let is_only_way = trigger.when == When::SpendsSlot && !now.spends_slot && !trigger.optional;
        let is_free = !is_choice || is_only_way;
        if is_free && trigger.spends.is_none() && trigger.options.is_empty() {
            return Ok(held.policy != Some(Policy::Never));
        }
        self.weigh_answers(held, trigger, is_free, now)
    }

    #[inline(never)]
    fn weigh_answers(
        &mut self,
        held: &mut Cow<HeldFeature>,
        trigger: &Trigger,
        is_free: bool,
        now: &Situation,
    ) -> Played<bool> {
        let (stats, who, id, name) = (self.stats(held.bearer), held.bearer, held.id(), held.name());
        let (mut options, by_slot) = (stats.answers(held, trigger), held.least_slot(trigger, stats).is_some());
        let payer = self.payer(held).filter(|_| !trigger.is_reaction() || stats.can_react());
        if !trigger.options.is_empty() {
            options.retain(|&it| self.view(held, now).allows_option(trigger, it));
        }
        options.extend(payer);
        if options.is_empty() || (is_free && held.policy == Some(Policy::Never)) {
            return Ok(false);
        }
        let mut answer = options[0];
        if !is_free {
            let stake = self.stake(held, trigger, now);
            let asks = held.policy.map_or(stake != Stake::None, |policy| policy == Policy::Ask);
            let is_for_any_spell = trigger.when == When::SpendsSlot && trigger.optional;
            options.insert(0, Choice::no());
            answer = match self.dice.choose(who, &Choice { id, name, options, stake }, asks)? {
                Some(answer) => answer,
                None if held.policy == Some(Policy::Always) => answer,
                None => {
                    if held.policy != Some(Policy::Never)
                        && (asks || (trigger.whose == Whose::Own && !is_for_any_spell))
                    {
                        self.tell_unanswered(held, trigger, stake);
                    }
                    Choice::no()
                }
            };
        }
        if answer == Choice::no() {
            return Ok(false);
        }
        let held = held.to_mut();
        let level = if by_slot { answer.as_str().parse().ok() } else { None };
        if held.is_cast() || by_slot {
            held.set_level(&self.table[who].sheet, level);
        }
        if Some(answer) == payer {
            self.spare_slot(held, false)?;
        }
        match trigger.options.contains(&answer) && !is_free {
            true => held.numbers.chosen = Some(answer),
            // An ordinary hit asks nothing.
            false => self.choose_among(held, &trigger.options, held.policy == Some(Policy::Ask) || held.is_cast())?,
        }
        Ok(true)
    }

    fn tell_unanswered(&mut self, held: &HeldFeature, trigger: &Trigger, stake: Stake) {
        let (stats, who, id, name) = (self.stats(held.bearer), held.bearer, held.id(), held.name());
        // A failed save has a shorter cure than `amend`.
        match trigger.passes_a_failed_save().then(|| stats.left(held.pool(trigger, stats)?)).flatten() {
            Some(left) => self.note(who, Note::MaySucceed { name, left }),
            None => self.tell_feature(who, FeatureEvent::Unanswered { id, name, stake }),
        }
    }

    /// Unanswered, it is the first.
    pub(super) fn choose_option(&mut self, held: &mut HeldFeature, options: &[Id]) -> Played {
        self.choose_among(held, options, true)
    }

    /// The same, among the trigger's options that would do something to these creatures.
    pub(super) fn choose_for(&mut self, held: &mut HeldFeature, trigger: &Trigger, targets: &[Target]) -> Played {
        if trigger.options.is_empty() {
            return Ok(());
        }
        let fits = |&option: &Id| {
            let mut all = targets.iter().map(|it| it.who).chain(targets.is_empty().then_some(held.bearer));
            all.any(|who| {
                self.view(held, &Situation { other: Some(who), ..Situation::plain() }).allows_option(trigger, option)
            })
        };
        match trigger.options.iter().copied().filter(fits).collect::<Vec<_>>()[..] {
            [] => self.choose_among(held, &trigger.options, false),
            // It may still be named.
            [only] if trigger.options.len() > 1 => {
                let choice = Choice { id: held.id(), name: held.name(), options: vec![only], stake: Stake::None };
                held.numbers.chosen = Some(only);
                self.dice.choose(held.bearer, &choice, false).map(drop)
            }
            ref options => self.choose_option(held, options),
        }
    }

    fn choose_among(&mut self, held: &mut HeldFeature, options: &[Id], matters: bool) -> Played {
        let (id, name) = (held.id(), held.name());
        held.numbers.chosen = match *options {
            [] => return Ok(()),
            [only] => Some(only),
            [option, ..] => {
                let (choice, asks) = (Choice { id, name, options: options.to_vec(), stake: Stake::None }, held.policy);
                let answer =
                    self.dice.choose(held.bearer, &choice, matters && matches!(asks, None | Some(Policy::Ask)))?;
                if answer.is_none() {
                    self.tell_feature(held.bearer, FeatureEvent::Assumed { id, name, option });
                }
                answer.or(Some(option))
            }
        };
        Ok(())
    }

    /// What using it could change that is worth a question.
    fn stake(&self, held: &HeldFeature, trigger: &Trigger, now: &Situation) -> Stake {
        let whose = if trigger.whose == Whose::Own { Some(held.bearer) } else { now.other };
        let Some(stats) = whose.map(|who| self.stats(who)) else { return Stake::None };
        match trigger.when {
            When::Hits | When::DealsDamage
                if now.context.crit && trigger.has_step(|it| matches!(it, Step::Damage(_))) =>
            {
                Stake::Crit
            }
            When::Casts if trigger.whose == Whose::Foe && now.spends_slot => Stake::Spell,
            When::TakesDamage => {
                let peril = stats.peril(now.hand.guard.foresee(stats, now.portions, &now.context), &now.context);
                if peril == 0 {
                    return Stake::None;
                }
                let (view, mut guard) = (self.view(held, now), now.hand.guard.clone());
                for step in trigger.steps() {
                    guard_with((&mut guard, &now.kinds), step, trigger, held, |it| view.amount(it).most());
                }
                let to = guard.foresee(stats, now.portions, &now.context);
                match (peril, stats.peril(to, &now.context)) {
                    (before, after) if after >= before => Stake::None,
                    (2.., ..2) => Stake::Drop { to },
                    _ => Stake::Injury { to, threshold: stats.threshold() },
                }
            }
            When::FailsSave if stats.has_its_traits() && self.is_grave(stats.creature.id, now.context.fumbled, now) => {
                Stake::Save
            }
            When::IsHit | When::Rolled => self.stake_in_roll(held, trigger, now).unwrap_or(Stake::None),
            _ => Stake::None,
        }
    }

    fn stake_in_roll(&self, held: &HeldFeature, trigger: &Trigger, now: &Situation) -> Option<Stake> {
        let ((roller, roll), dc, view) = (now.roll?, now.dc?, self.view(held, now));
        let hinders =
            self.table[roller].in_party() != self.table[held.bearer].in_party() || trigger.when == When::IsHit;
        let (mut best, mut against) = (roll, dc);
        for step in trigger.steps() {
            match step {
                Step::Add(amount) if hinders => best.total += view.amount(amount).least(),
                Step::Add(amount) => best.total += view.amount(amount).most(),
                Step::Ac(amount) => against += view.amount(amount).most(),
                Step::Apply(id) => {
                    against += held.feature.lasting_effect(*id).map_or(0, |it| ac_of(&it.passive, &view))
                }
                Step::Total(total) => best.total = view.number(total),
                Step::Cancel => best.fails = true,
                Step::Reroll => best = roll.showing(if hinders { 1 } else { 20 }),
                Step::AtLeast(face) => best = best.showing(best.natural.max(view.number(face).clamp(1, 20) as u32)),
                Step::Succeed => best = Roll { total: dc, fails: false, ..best },
                _ => {}
            }
        }
        let (was, would) = (now.would_pass(roll, dc), now.would_pass(best, against));
        if now.is_attack_roll() {
            return (was && !would).then_some(Stake::Hit);
        }
        let is_grave =
            now.test?.kind == TestKind::Death || self.is_grave(roller, self.table.options.is_fumble(roll), now);
        (!hinders && !was && would && is_grave).then_some(Stake::Save)
    }

    /// Whether passing this save would spare it an injury, a drop or being incapacitated.
    fn is_grave(&self, who: CreatureId, fumbled: bool, now: &Situation) -> bool {
        let (stats, context) = (self.stats(who), DamageContext { fumbled, ..now.context });
        let damage = now.hand.guard.foresee(stats, now.portions, &context);
        now.against.iter().any(|&id| stats.is_incapacitating(id))
            || stats.peril(damage, &context) > stats.peril(damage / 2, &now.context)
    }
}

fn ac_of(passive: &crate::feature::Passive, view: &super::predicates::View) -> i32 {
    let fixed = passive.effects.iter().map(|it| if let Effect::Ac(more) = it { *more } else { 0 });
    fixed.chain(passive.figures.iter().map(|it| if let Figure::Ac(more) = it { view.number(more) } else { 0 })).sum()
}

impl Stats<'_> {
    fn is_incapacitating(self, condition: Id) -> bool {
        let directly = |id| self.condition_effects(id, None).any(|effect| *effect == Effect::Incapacitated);
        let gives = |effect: &Effect| matches!(*effect, Effect::Condition(id) if directly(id));
        directly(condition) || self.condition_effects(condition, None).any(gives)
    }
}
