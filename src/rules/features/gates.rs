//! The roll that decides a part of a trigger: an attack, a save or a check.

use std::sync::LazyLock;

use super::dealing::add_harms;
use super::event::FeatureEvent;
use super::predicates::View;
use super::run::{Blow, Run, casting};
use super::situation::{Harm, Situation};
use crate::creature::{Ability, Action, ActionSave, Reach};
use crate::dice::{DamagePart, Edge, Label, Played};
use crate::feature::{Gate, Part, Step, When};
use crate::pack::Effect;
use crate::rules::{
    ActionName, Aim, DamageContext, Landing, Origin, Play, Portion, Portions, Saved, Share, StatChange, Target, Test,
    TestKind,
};
use crate::word::Id;

/// A part's attack, as the tests of other triggers see it.
fn attack_with(reach: Reach) -> &'static Action {
    static BOTH: LazyLock<[Action; 2]> =
        LazyLock::new(|| [Reach::Melee, Reach::Ranged].map(|reach| Action { reach, ..Action::default() }));
    &BOTH[usize::from(reach == Reach::Ranged)]
}

impl Play<'_> {
    /// Makes a part's roll, and returns the steps that follow. Its harms are those of the blow from `earlier` on.
    #[inline(never)]
    pub(super) fn roll_gate<'a>(
        &mut self,
        run: &mut Run,
        (part, gate, dc): (&'a Part, &Gate, i32),
        (blow, earlier): (&mut Blow, usize),
        now: &mut Situation,
    ) -> Played<&'a [Step]> {
        let (held, target, is_used) = (run.held, blow.target, run.trigger.when == When::Used);
        let (to, view) = (target.who, View { to: Some(target.who), ..self.view(held, now) });
        let [better, worse] = [Edge::Advantage, Edge::Disadvantage].map(|it| part.edge == it && view.edge(part) == it);
        let is_friend = is_used && to != held.bearer && self.are_allies(held.bearer, to);
        let half = part.half || (is_used && now.hand.half_anyway);
        let Blow { group, context, harms, attack, .. } = blow;
        let context = context.get_or_insert_with(|| self.context_of(run, *group, to));
        let (mut share, mut otherwise) = (Share::Full, &part.otherwise[..]);
        let landed = match *gate {
            Gate::Check => {
                let user = context.deed.by.unwrap_or(held.bearer);
                let sheet = &self.table[user].sheet;
                let test =
                    Test::new(TestKind::Check(sheet.ability_for(&held.feature).unwrap_or(sheet.spell_ability())));
                let landed = self.roll(user, Label::Roll, &test, Some(dc))?.meets(dc);
                harms.truncate(if landed { harms.len() } else { earlier });
                landed
            }
            Gate::Save(_) if is_friend && now.hand.spares_allies => {
                self.tell_feature(to, FeatureEvent::NoEffect { name: held.name() });
                (share, otherwise) = (Share::None, &[]);
                false
            }
            Gate::Save(ability) if is_friend && now.hand.succeeds => {
                self.tell_feature(to, FeatureEvent::PassedUnrolled(TestKind::Save(ability)));
                let save = ActionSave { negates: !half, ..ActionSave::new(ability, dc) };
                let saved = Saved { passed: true, fumbled: false, short_by: 0 };
                share = self.stats(to).after_save(&target, &save, saved, context);
                false
            }
            Gate::Save(ability) => {
                let hard =
                    casting(run, now).any(|it| it == StatChange::Disadvantage) && run.reached.first() == Some(&to);
                let (advantage, disadvantage) = (target.advantage || better, target.disadvantage || hard || worse);
                let target = Target { advantage, disadvantage, ..target };
                let made;
                (made, share) = self.save_for(run, part, (target, ability, dc, half), &harms[earlier..], context)?;
                // Later parts may ask by how much it failed.
                if now.test.is_none() || run.trigger.when == When::Casts {
                    now.saved = Some(made);
                }
                harms[earlier..].iter_mut().for_each(|harm| harm.doubles = false);
                !made.passed
            }
            Gate::MeleeAttack | Gate::RangedAttack => {
                let to_hit = part.bonus.as_ref().map_or(held.numbers.attack.into(), |bonus| view.number(bonus));
                let action = attack_with(if *gate == Gate::MeleeAttack { Reach::Melee } else { Reach::Ranged });
                let aim = Aim {
                    advantage: run.aim.advantage || better || casting(run, now).any(|it| it == StatChange::Advantage),
                    disadvantage: run.aim.disadvantage || worse,
                    weapon: context.weapon,
                    ..*run.aim
                };
                let used = (ActionName::Named(held.name()), action);
                let landing = self.any_attack_roll(held.bearer, used, to_hit, to, &aim, &mut context.deed)?;
                (context.origin, context.crit) = (Origin::Hit, landing == Landing::Crit);
                if landing == Landing::Miss {
                    self.after_miss(held.bearer, action, to, || *context)?;
                    (share, context.deed.melee) = (Share::Half, None);
                    harms.truncate(if half { harms.len() } else { earlier });
                }
                *attack = Some((action, landing != Landing::Miss));
                landing != Landing::Miss
            }
        };
        harms[earlier..].iter_mut().for_each(|harm| harm.share = share);
        now.landed = landed;
        match run.landed.iter().position(|&it| it == to) {
            Some(place) if !landed => _ = run.landed.swap_remove(place),
            None if landed => run.landed.push(to),
            _ => {}
        }
        if landed {
            return Ok(&part.steps);
        }
        add_harms(&View { to: Some(to), ..self.view(held, now) }, otherwise, part, harms);
        Ok(otherwise)
    }

    /// How the save came out, and the share of the damage that it lets through.
    fn save_for(
        &mut self,
        run: &Run,
        part: &Part,
        (target, ability, dc, half): (Target, Ability, i32, bool),
        harms: &[Harm],
        context: &mut DamageContext,
    ) -> Played<(Saved, Share)> {
        let given_by = |id: Id| {
            let effects = run.held.feature.lasting_effect(id).map_or(&[][..], |it| &it.passive.effects);
            effects.iter().filter_map(Effect::condition)
        };
        let (mut save, mut portions) = (ActionSave { negates: !half, ..ActionSave::new(ability, dc) }, Portions::new());
        for step in &part.steps {
            match *step {
                Step::Condition(id) => save.conditions.push(id),
                Step::Apply(id) => save.conditions.extend(given_by(id).chain([id])),
                _ => {}
            }
        }
        if let Some(id) = run.held.lasting.filter(|_| part.otherwise.contains(&Step::End)) {
            save.conditions.extend(given_by(id));
        }
        for &Harm { ref amount, kind, .. } in harms {
            save.damage.parts.push(DamagePart { amount: amount.clone(), kind });
            // The dice are rolled afterwards, so what is at stake is judged by their average.
            portions.push(Portion {
                kind,
                amount: (amount.least() + amount.most()) / 2,
                die: None,
                share: Share::Full,
            });
        }
        if run.trigger.when == When::Used && context.origin != Origin::Hit {
            context.origin = Origin::Save;
        }
        let fumbled = context.fumbled;
        let saved = self.save_against(&target, &save, None, &mut portions, context)?;
        context.fumbled |= fumbled;
        self.after_forced_save(target.who, (&save, saved, 0), None, context)?;
        Ok((saved, portions.first().map_or(Share::None, |it| it.share)))
    }
}
