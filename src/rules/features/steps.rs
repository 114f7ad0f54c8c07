//! What each step does.

use super::event::FeatureEvent;
use super::guard::{Guard, Protection};
use super::held::HeldFeature;
use super::predicates::View;
use super::run::{Run, Shared};
use super::situation::{Later, Situation};
use crate::creature::{Condition, Status, Until};
use crate::dice::{Amount, Ask, CreatureId, Edge, Label, Played};
use crate::feature::{DiceRule, Formula, Predicate, Step, Tally, Treats, Trigger, TurnEdge, When};
use crate::rules::{Aim, DamageContext, Ending, EventKind, Play, Resource, Roll, StatChange, Test, TestKind};
use crate::word::{Id, Name};

/// Adds a step that bears on damage taken. It covers the damage types that its trigger tests for, or those of the
/// blow that it does not leave out.
pub(super) fn guard_with(
    (guard, dealt): (&mut Guard, &[Id]),
    step: &Step,
    trigger: &Trigger,
    held: &HeldFeature,
    amount: impl FnOnce(&Formula) -> i32,
) {
    if *step == Step::Halve {
        return guard.halves = true;
    }
    let tested = |tests: &[Predicate]| -> Vec<Id> {
        let kinds =
            tests.iter().filter_map(|it| if let Predicate::DamageType(kinds) = it { Some(kinds) } else { None });
        kinds.flatten().map(|&kind| held.numbers.or_chosen(kind)).collect()
    };
    let (mut kinds, left_out) = (tested(&trigger.first.all), tested(&trigger.first.unless));
    if kinds.is_empty() && dealt.iter().any(|kind| left_out.contains(kind)) {
        kinds.extend(dealt.iter().filter(|kind| !left_out.contains(kind)));
    }
    match step {
        Step::Reduce(by) => guard.by_type.push((kinds, Protection::Reduces(amount(by).max(0)))),
        Step::Resist => guard.by_type.push((kinds, Protection::Resists)),
        Step::Cancel => guard.by_type.push((kinds, Protection::Cancels)),
        Step::Absorb => guard.by_type.push((kinds, Protection::Absorbs)),
        _ => {}
    }
}

impl Play<'_> {
    fn roll_formula(&mut self, held: &HeldFeature, formula: &Formula, label: Label, now: &Situation) -> Played<i32> {
        let amount = self.view(held, now).amount(formula);
        self.dice.sum(&Ask::new(label, held.bearer), &amount)
    }

    pub(super) fn change_in_hand(
        &mut self,
        held: &HeldFeature,
        trigger: &Trigger,
        step: &Step,
        now: &mut Situation,
    ) -> Played {
        let source = held.effect_source();
        if trigger.when == When::TakesDamage {
            let rolled = if let Step::Reduce(by) = step { self.roll_formula(held, by, Label::Bonus, now)? } else { 0 };
            guard_with((&mut now.hand.guard, &now.kinds), step, trigger, held, |_| rolled);
            self.tell_feature(held.bearer, FeatureEvent::Applied { name: held.name() });
            return Ok(());
        }
        if let Some((roller, roll)) = now.roll {
            now.roll = Some((roller, self.revised(held, (trigger, step), (roller, roll), now)?));
            return Ok(());
        }
        match step {
            Step::Advantage => now.hand.changes.push((source, StatChange::Advantage)),
            Step::Disadvantage => now.hand.changes.push((source, StatChange::Disadvantage)),
            Step::NoAdvantage => now.hand.no_advantage = true,
            Step::Add(more) => {
                let Amount { pools, flat } = self.view(held, now).amount(more);
                let flat = (flat != 0).then_some(StatChange::Add(flat));
                now.hand.changes.extend(pools.into_iter().map(StatChange::Dice).chain(flat).map(|it| (source, it)));
            }
            Step::Ac(more) => now.hand.ac += self.roll_formula(held, more, Label::Bonus, now)?,
            Step::Succeed => now.hand.succeeds = true,
            Step::Cancel => now.hand.cancelled = true,
            Step::Crit => now.hand.crit = true,
            Step::Halve => now.hand.guard.halves = true,
            Step::StayAt(hp) => now.hand.stays_at = Some(self.roll_formula(held, hp, Label::Healing, now)?.max(1)),
            Step::Dice(rule) => now.hand.dice.push(*rule),
            Step::Instead(damage) => {
                let kind = damage.kind.map(|kind| held.numbers.or_chosen(kind));
                now.hand.instead = Some((self.view(held, now).amount(&damage.amount), kind));
            }
            Step::RerollLowest(count) => {
                let count = self.view(held, now).number(count).clamp(0, u8::MAX.into());
                now.hand.dice.push(DiceRule::Lowest(count as u8));
            }
            Step::Forgo { dice, of } => {
                let name = now.hand.with.iter().find(|it| it.0 == *of).map(|it| it.1);
                let rider = now.hand.riders.iter_mut().find(|it| it.rider == name);
                if let Some(Amount { pools, .. }) = rider.map(|it| &mut it.amount) {
                    pools.iter_mut().take(1).for_each(|pool| pool.count -= i32::from(*dice));
                    pools.retain(|pool| pool.count > 0);
                }
                now.hand.riders.retain(|it| it.amount != Amount::default());
            }
            Step::IgnoreResistance => now.hand.ignores_resistance = true,
            Step::NoSlot(level) => now.hand.no_slot = Some(*level),
            Step::Magical => now.hand.magical = true,
            Step::DamageType(kind) => now.hand.kind = Some(held.numbers.or_chosen(*kind)),
            Step::HalfAnyway => now.hand.half_anyway = true,
            Step::SpareAllies => now.hand.spares_allies = true,
            _ => {}
        }
        if matches!(step, Step::Dice(_) | Step::Halve | Step::Instead(_))
            && matches!(trigger.when, When::Hits | When::DealsDamage)
        {
            self.tell_feature(held.bearer, FeatureEvent::Applied { name: held.name() });
        }
        Ok(())
    }

    /// What a step makes of a d20 that is on the table.
    fn revised(
        &mut self,
        held: &HeldFeature,
        (trigger, step): (&Trigger, &Step),
        (roller, roll): (CreatureId, Roll),
        now: &mut Situation,
    ) -> Played<Roll> {
        Ok(match step {
            Step::Add(more) => Roll { total: roll.total + self.roll_formula(held, more, Label::Bonus, now)?, ..roll },
            Step::Ac(more) => {
                let more = self.roll_formula(held, more, Label::Bonus, now)?;
                now.dc = now.dc.map(|dc| dc + more);
                roll
            }
            Step::Reroll => {
                let ask = Ask {
                    dc: now.dc,
                    test: now.test.map_or("", |it| it.kind.name()),
                    ..now.ask.unwrap_or(Ask::new(Label::Roll, roller))
                };
                let edge = Edge::of(trigger.has_step(|it| *it == Step::Advantage), false);
                roll.showing(self.dice.d20(&ask, edge, roll.total - roll.natural as i32)?)
            }
            Step::AtLeast(face) => {
                roll.showing(roll.natural.max(self.view(held, now).number(face).clamp(1, 20) as u32))
            }
            Step::Succeed => {
                let roll = if now.is_attack_roll() { roll.showing(roll.natural.max(2)) } else { roll };
                Roll { total: roll.total.max(now.dc.unwrap_or(0)), fails: false, ..roll }
            }
            Step::Total(total) => Roll { total: self.view(held, now).number(total), ..roll },
            Step::Cancel => Roll { fails: true, ..roll },
            Step::Crit => {
                now.hand.crit = true;
                roll
            }
            _ => roll,
        })
    }

    /// The steps that waited for a blow's damage.
    #[inline(never)]
    pub(in crate::rules) fn play_later(&mut self, later: &[Later], damage: i32, context: &DamageContext) -> Played {
        let trigger = Trigger { when: When::Hits, ..Trigger::default() };
        for Later { held, step, to, dc } in later {
            let mut now = Situation { damage, ..Situation::new(*context, Some(*to)) };
            self.step(&mut Run::new(held, &trigger, &Aim::PLAIN, None), step, (*to, *dc), &mut now)?;
        }
        later.iter().filter(|it| it.held.is_cast()).for_each(|it| self.check_concentration(it.held.bearer));
        Ok(())
    }

    /// `dc` is that of the part that it belongs to.
    pub(super) fn step(
        &mut self,
        run: &mut Run,
        step: &Step,
        (to, dc): (CreatureId, i32),
        now: &mut Situation,
    ) -> Played {
        let (held, name, alive) = (run.held, run.held.name(), self.table.is_alive(to));
        let view = View { to: Some(to), ..self.view(held, now) };
        match step {
            Step::Remind(text) if self.detailed => {
                let (text, id, passive) = (Name::new(text), held.id(), held.passive());
                let said = match run.trigger.when {
                    When::Initiative if passive.zone.is_some() => FeatureEvent::Cue { name, text, id, zone: true },
                    When::Dies if passive.on_use().is_some() => FeatureEvent::Cue { name, text, id, zone: false },
                    _ => FeatureEvent::Reminder { name, text },
                };
                self.tell_feature(held.bearer, said);
            }
            Step::End => self.end_conditions(held.bearer, |it| held.is(it)),
            Step::Revive(hp) if !alive => self.revive(to, view.number(hp).max(1))?,
            Step::Revive(_) => self.tell_feature(to, FeatureEvent::NoEffect { name }),
            _ if !alive => {}
            Step::Heal(amount) => {
                let magical = match held.feature.treats {
                    Treats::No => held.feature.spell.is_some(),
                    Treats::Yes => true,
                    Treats::AsRegeneration => self.table.options.regeneration_treats,
                };
                let (amount, by) = (view.amount(amount), self.actor(run, to));
                // What a lasting effect gives each turn is no longer its caster's doing.
                let healer = by.filter(|_| held.lasting.is_none() || run.trigger.when == When::Used);
                let mut healing = Situation::new(held.context(healer, &Aim::PLAIN), Some(to));
                if run.trigger.when == When::Used && !now.hand.dice.is_empty() {
                    healing.hand.dice.extend_from_slice(&now.hand.dice);
                }
                let rolled = self.roll_healing(
                    Ask::new(Label::Healing, by.unwrap_or(to)),
                    &amount,
                    to,
                    &mut run.shared,
                    &mut healing,
                )?;
                self.heal(to, rolled, magical)?;
            }
            Step::Temporary(amount) => {
                let (amount, by) = (view.amount(amount), self.actor(run, to).unwrap_or(to));
                let rules = if run.trigger.when == When::Used { &now.hand.dice[..] } else { &[] };
                let rolled = self.roll_shared(&Ask::new(Label::Healing, by), &amount, rules, &mut run.shared, 1)?;
                self.grant_temporary(to, &Amount::flat(rolled))?;
            }
            Step::Drain(amount) => {
                let by = self.dice.sum(&Ask::new(Label::Damage, held.bearer), &view.amount(amount))?;
                self.drain(to, by);
                self.settle(to)?;
            }
            Step::Undrain => self.table[to].drained = 0,
            Step::Apply(id) => {
                let is_brief =
                    || held.feature.lasting_effect(*id).is_some_and(|it| it.until == Some(TurnEdge::ThisTurn));
                if self.table.current().is_none() && run.trigger.when != When::Used && is_brief() {
                    self.backlog.brief.push((to, *id));
                }
                self.apply(held, *id, to, dc, run.form.map(|it| it.0))?;
            }
            Step::Condition(id) => {
                self.gain(to, Condition::new(*id, Until::Ended))?;
                self.settle(to)?;
            }
            Step::Remove(ids) => ids.iter().for_each(|&id| _ = self.lose(to, id, Ending::Magic)),
            Step::RemoveOne(ids) => {
                let (stats, mut held) = (self.stats(to), held.clone());
                let options: Vec<Id> = ids.iter().copied().filter(|&id| stats.has(id)).collect();
                held.numbers.chosen = None;
                self.choose_option(&mut held, &options)?;
                match held.numbers.chosen {
                    Some(id) => _ = self.lose(to, id, Ending::Magic),
                    None => self.tell_feature(to, FeatureEvent::NoEffect { name }),
                }
            }
            Step::Dispel(level) => self.dispel(held, to, view.number(level))?,
            Step::Count(tally) => {
                let own = self.table[held.bearer].conditions.iter_mut().filter(|it| held.is(it));
                for applied in own.filter_map(|it| it.applied.as_mut()) {
                    let count = if *tally == Tally::Failure { &mut applied.failures } else { &mut applied.successes };
                    *count = count.saturating_add(1);
                }
            }
            Step::Stabilize if self.table[to].status == Status::Dying => self.stabilize(to)?,
            Step::Stabilize => self.tell_feature(to, FeatureEvent::NoEffect { name }),
            Step::Drop | Step::Kill => {
                let (kills, context) = (*step == Step::Kill, held.context(Some(held.bearer), &Aim::default()));
                if (kills || !self.table[to].is_down()) && !self.stays_up(to, kills, &Default::default(), &context)? {
                    if kills { self.die(to, false) } else { self.drop_to_zero(to)? }
                }
                self.settle(to)?;
            }
            Step::Repair => match self.table[to].damaged_armor() {
                Some(entry) => self.mend_armor(to, entry),
                None => self.tell_feature(to, FeatureEvent::NoEffect { name }),
            },
            Step::Push(feet) => self.tell(to, EventKind::Pushed { feet: view.number(feet) }),
            Step::Restore { pool, uses } | Step::RestoreTo { pool, uses } => {
                let uses = self.dice.sum(&Ask::new(Label::Bonus, held.bearer), &view.amount(uses))?;
                let left =
                    self.stats(to).left(Resource::Feature(*pool)).filter(|_| matches!(step, Step::RestoreTo { .. }));
                let uses = (uses.max(0) as u32).saturating_sub(left.unwrap_or(0));
                let uses = self.restore(to, Resource::Feature(*pool), uses);
                let name = self.stats(to).granted().find(|it| it.id == *pool).map_or(name, |it| it.feature.name);
                if uses > 0 {
                    self.tell_feature(to, FeatureEvent::Restored { name, uses });
                }
            }
            Step::RestoreSlot(level) => {
                let level = view.number(level).clamp(1, 9) as u8;
                if self.restore_slot(to, level) {
                    self.tell_feature(to, FeatureEvent::SlotRestored { level });
                } else {
                    self.tell_feature(to, FeatureEvent::NoEffect { name });
                }
            }
            Step::RestoreReaction => self.table.counters(to).turn.reacted = false,
            Step::ExtraAction => self.tell_feature(to, FeatureEvent::ExtraAction),
            Step::Summon => match run.form {
                Some((form, count)) => self.summon(held, form, count)?,
                None => self.tell_feature(held.bearer, FeatureEvent::NobodySummoned { name }),
            },
            _ => {}
        }
        Ok(())
    }

    /// `key` tells the roll from the others that the same targets share.
    fn roll_shared(
        &mut self,
        ask: &Ask,
        amount: &Amount,
        rules: &[DiceRule],
        shared: &mut Shared,
        key: usize,
    ) -> Played<i32> {
        if amount.pools.is_empty() || rules.contains(&DiceRule::Maximum) {
            return Ok(amount.most());
        } else if let Some(&(_, dice)) = shared.iter().find(|it| it.0 == key) {
            return Ok(dice + amount.flat);
        }
        let rolled = self.roll_by(ask, amount, rules)?;
        shared.push((key, rolled - amount.flat));
        Ok(rolled)
    }

    /// Healing for one of its targets, with all that the healer and that target add.
    pub(super) fn roll_healing(
        &mut self,
        ask: Ask,
        amount: &Amount,
        to: CreatureId,
        shared: &mut Shared,
        now: &mut Situation,
    ) -> Played<i32> {
        if let Some(healer) = now.context.deed.by {
            self.fire(When::Heals, healer, now)?;
        }
        now.other = now.context.deed.by;
        self.fire(When::IsHealed, to, now)?;
        let mut total = self.roll_shared(&ask, amount, &now.hand.dice, shared, 0)?;
        for &(_, change) in &now.hand.changes {
            total += match change {
                StatChange::Add(more) => more,
                StatChange::Dice(pool) => self.dice.sum(&ask, &Amount::dice(pool.count, pool.sides))?,
                _ => 0,
            };
        }
        Ok(total)
    }

    fn dispel(&mut self, held: &HeldFeature, to: CreatureId, level: i32) -> Played {
        let spell = |it: &Condition| {
            let applied = it.applied.as_ref().filter(|it| it.zone.is_none())?;
            // What an instantaneous spell has made for good is no longer magic.
            applied.feature.spell.as_ref().filter(|spell| spell.minutes.is_some() || it.until != Until::Ended)?;
            Some((applied.of, it.by, i32::from(applied.numbers.slot)))
        };
        let spells: Vec<_> = itertools::Itertools::unique(self.table[to].conditions.iter().filter_map(spell)).collect();
        if spells.is_empty() {
            self.tell_feature(to, FeatureEvent::NoEffect { name: held.name() });
        }
        let sheet = &self.table[held.bearer].sheet;
        let test = Test::new(TestKind::Check(sheet.ability_for(&held.feature).unwrap_or(sheet.spell_ability())));
        for found @ (_, _, cast_at) in spells {
            let dc = 10 + cast_at;
            if cast_at <= level || self.roll(held.bearer, Label::Roll, &test, Some(dc))?.meets(dc) {
                self.end_conditions(to, |it| spell(it) == Some(found));
            }
        }
        self.settle(to)
    }
}
