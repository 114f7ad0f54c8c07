//! Giving a lasting effect, and saying who is within a zone.

use std::sync::{Arc, LazyLock};

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::granting::worked_out;
use super::held::HeldFeature;
use crate::creature::{Applied, Condition, RepeatedSave, Sheet, Skill, Timer, Until};
use crate::dice::{Ask, CreatureId, Label, Played};
use crate::feature::{Figure, Lasting, Numbers, TurnEdge, When};
use crate::limits;
use crate::pack::{Effect, RollKind};
use crate::refusal::refuse;
use crate::rules::{EventKind, Play, Target, Test, TestKind};
use crate::word::Id;

impl crate::rules::Table {
    /// Those who are said to be within this zone.
    pub fn within(&self, zone: &HeldFeature) -> impl Iterator<Item = &crate::creature::Creature> {
        let shared = zone.passive().shares_zone.filter(|_| zone.passive().zone.is_none());
        let (owner, id) = (zone.bearer, shared.unwrap_or(zone.id()));
        self.living().filter(move |it| it.conditions.iter().any(|it| it.is_within(owner, id)))
    }

    pub fn is_empty_zone(&self, zone: &HeldFeature) -> bool {
        self.within(zone).next().is_none()
    }
}

impl Play<'_> {
    /// Gives `to` one of the lasting effects of `held`. An id that it lacks is a mere name with the spell's duration.
    pub(super) fn apply(
        &mut self,
        held: &HeldFeature,
        id: Id,
        to: CreatureId,
        dc: i32,
        form: Option<&Arc<Sheet>>,
    ) -> Played {
        static PLAIN: LazyLock<Lasting> = LazyLock::new(Lasting::default);
        let lasting = held.feature.lasting_effect(id).unwrap_or_else(|| &PLAIN);
        let stats = self.stats(to);
        let mut given = lasting.passive.effects.iter().filter_map(Effect::condition);
        if lasting.while_has.is_some_and(|needed| !stats.has(needed) && given.clone().all(|it| it != needed)) {
            return Ok(());
        }
        if let Some(id) = given.next().filter(|&id| stats.is_immune_to_condition(id)) {
            self.tell(to, EventKind::Resisted { id });
            return Ok(());
        } else if !stats.creature.is_alive() || stats.creature.conditions.len() >= limits::ENTRIES {
            return Ok(());
        }
        let mut condition = self.condition_of(held, id, lasting, to, dc);
        let was = stats.max_hp();
        if let Some((rule, form)) = lasting.shape.as_ref().zip(form) {
            // The shape that it leaves may be the last thing that its caster concentrates on.
            self.leave_shape(to);
            condition = self.condition_of(held, id, lasting, to, dc);
            self.take_shape(to, id, (rule, form), &held.numbers)?;
        }
        self.roll_maximum(held, lasting, &mut condition)?;
        self.gain(to, condition)?;
        for place in 0..if lasting.single { self.table.creatures.len() } else { 0 } {
            let who = self.table.creatures[place].id;
            self.end_conditions(who, |it| who != to && it.id == id && it.by == Some(held.source));
        }
        self.onset(to, None, lasting.passive.effects.iter())?;
        if !self.table.is_alive(to) {
            return Ok(());
        }
        // A higher maximum brings its hit points with it.
        let raised = self.table.summary(to, |it| it.max_hp).zip(was).map_or(0, |(is, was)| is - was);
        if raised > 0 && lasting.shape.is_none() {
            self.heal(to, raised, false)?;
        }
        self.settle(to)
    }

    /// Dice that add to a hit point maximum are rolled once, as it is gained.
    fn roll_maximum(&mut self, held: &HeldFeature, lasting: &Lasting, condition: &mut Condition) -> Played {
        let figures = lasting.passive.figures.iter().zip(&mut condition.effects[lasting.passive.effects.len()..]);
        for (figure, effect) in figures {
            let Figure::MaxHp(more) = figure else { continue };
            let more = more.amount(&|it| held.numbers.value_of(it));
            if !more.pools.is_empty() {
                *effect = Effect::MaxHp(
                    self.dice.sum(&Ask::new(Label::Healing, held.bearer), &more)?.clamp(-limits::BONUS, limits::BONUS),
                );
            }
        }
        Ok(())
    }

    pub(super) fn condition_of(
        &self,
        held: &HeldFeature,
        id: Id,
        lasting: &Lasting,
        to: CreatureId,
        dc: i32,
    ) -> Condition {
        let value_of = |variable| held.numbers.value_of(variable);
        let dc = lasting.dc.as_ref().map_or(dc, |own| own.number(&value_of));
        let numbers = Numbers { dc: dc.clamp(0, limits::BONUS) as i16, ..held.numbers };
        let spell = held.feature.spell.as_ref().filter(|_| !lasting.outlasts);
        let minutes = lasting.minutes.as_ref().or(spell.and_then(|it| it.minutes.as_ref()));
        let until = match (lasting.until, self.table.current()) {
            (Some(TurnEdge::ThisTurn), Some(current)) => Until::TurnEnd(current, Timer { turns: 1, running: true }),
            (Some(TurnEdge::BearerStart), _) => Until::TurnStart(to),
            (Some(TurnEdge::BearerEnd | TurnEdge::ThisTurn), _) => Until::TurnEnd(to, Timer::new(1)),
            (Some(TurnEdge::SourceStart), _) => Until::TurnStart(held.source),
            (Some(TurnEdge::SourceEnd), _) => Until::TurnEnd(held.source, Timer::new(1)),
            (None, _) => match minutes.map(|it| it.number(&value_of)) {
                Some(minutes @ 1..) => Until::Clock(self.table.scene.clock + 60 * minutes as u64),
                _ => Until::Ended,
            },
        };
        let concentrates = || self.table.get(held.source).is_some_and(|it| it.is_concentrating());
        let chosen = |effect: &Effect| match effect {
            Effect::Resist(kinds) => Effect::Resist(kinds.iter().map(|&it| numbers.or_chosen(it)).collect()),
            Effect::Vulnerable(kinds) => Effect::Vulnerable(kinds.iter().map(|&it| numbers.or_chosen(it)).collect()),
            Effect::Immune(kind) => Effect::Immune(numbers.or_chosen(*kind)),
            other => other.clone(),
        };
        let mut effects = Vec::with_capacity(lasting.passive.effects.len() + lasting.passive.figures.len());
        for effect in &lasting.passive.effects {
            effects.push(chosen(effect));
        }
        for figure in &lasting.passive.figures {
            effects.push(worked_out(figure, &value_of));
        }
        let applied = Applied::new(held.of, held.feature.clone(), numbers);
        Condition {
            by: Some(held.source),
            tied: (lasting.concentration || spell.is_some_and(|it| it.concentrates_at(numbers.slot))) && concentrates(),
            save: lasting.save_ends.map(|ability| RepeatedSave { ability, dc }),
            escape: (!lasting.escape.is_empty()).then_some(dc),
            effects,
            applied: Some(applied.into()),
            ..Condition::new(id, until)
        }
    }

    /// Those who are said to be within its zone.
    pub fn within(&self, zone: &HeldFeature) -> Vec<CreatureId> {
        self.table.within(zone).map(|creature| creature.id).collect()
    }

    /// Those named are within the zone that `held` has just made. Says whether it has made one.
    pub(super) fn open_zone(&mut self, held: &HeldFeature, named: &[Target]) -> Played<bool> {
        let is_own = |it: &&HeldFeature| it.of == held.of && it.lasting.is_some() && it.source == held.bearer;
        let zones = self.stats(held.bearer).zones();
        let Some(zone) = zones.iter().find(is_own) else { return Ok(false) };
        let inside: Vec<_> = named.iter().map(|it| it.who).filter(|&who| self.table.is_alive(who)).collect();
        self.fill_zone(zone, &inside, false).map(|()| true)
    }

    /// From now on these are within it, and nobody else. With `enters`, the newcomers suffer what entering does.
    pub fn fill_zone(&mut self, zone: &HeldFeature, inside: &[CreatureId], enters: bool) -> Played {
        let sharing: Vec<_> = self.stats(zone.bearer).held(|it| it.shares_zone == Some(zone.id())).collect();
        [zone].into_iter().chain(&sharing).try_for_each(|zone| self.fill_one_zone(zone, inside, enters))
    }

    fn fill_one_zone(&mut self, zone: &HeldFeature, inside: &[CreatureId], enters: bool) -> Played {
        let (owner, were) = (zone.bearer, self.within(zone));
        let Some(id) = zone.passive().zone else { return Ok(()) };
        let always = zone.feature.lasting.get(&id).filter(|it| it.includes_source).map(|_| owner);
        let mut met = FxHashSet::with_capacity_and_hasher(inside.len() + 1, FxBuildHasher);
        let inside: Vec<_> = always.into_iter().chain(inside.iter().copied()).filter(|&who| met.insert(who)).collect();
        for &who in were.iter().filter(|who| !inside.contains(who)) {
            self.end_conditions(who, |it| it.is_within(owner, zone.id()));
        }
        // A feature's aura is its owner's already.
        for &who in inside.iter().filter(|&&who| !were.contains(&who) && (who != owner || zone.lasting.is_some())) {
            let Some(lasting) = zone.feature.lasting.get(&id).filter(|_| !self.is_dead_already(who)) else { continue };
            let from = HeldFeature { source: owner, ..zone.clone() };
            let mut condition = self.condition_of(&from, id, lasting, who, zone.numbers.dc.into());
            (condition.until, condition.tied) = (Until::Ended, false);
            condition.applied.iter_mut().for_each(|applied| applied.zone = Some(zone.id()));
            let held = enters.then(|| HeldFeature::of_condition(who, &condition)).flatten();
            self.gain(who, condition)?;
            self.update_ties(owner);
            self.settle(who)?;
            if let Some(held) = held {
                self.fire_held(&held, When::Enters)?;
            }
        }
        Ok(())
    }

    /// One check against what holds it hardest.
    pub fn escape(&mut self, who: CreatureId) -> Played {
        self.must_live(who)?;
        let stats = self.stats(who);
        let Some(hold) = stats.creature.conditions.iter().filter(|it| it.escape.is_some()).max_by_key(|it| it.escape)
        else {
            refuse!("Nothing with a DC to escape holds {}. To free it, end the condition.", stats.creature.name);
        };
        let usual = [RollKind::Skill(Skill::Athletics), RollKind::Skill(Skill::Acrobatics)];
        let kinds =
            hold.lasting().map_or(&usual[..], |lasting| &lasting.escape).iter().filter_map(|kind| match *kind {
                RollKind::Skill(skill) => Some(TestKind::Skill(skill)),
                RollKind::AbilityCheck(ability) => Some(TestKind::Check(ability)),
                RollKind::AbilitySave(ability) => Some(TestKind::Save(ability)),
                _ => None,
            });
        // An edge is worth about 4, and a grip may hinder one of the checks alone.
        let worth = |test: &Test| {
            let all = stats.modifiers(test);
            all.bonus + 4 * (i32::from(all.advantage) - i32::from(all.disadvantage))
        };
        let test = kinds.map(Test::new).reduce(|best, next| if worth(&next) > worth(&best) { next } else { best });
        let (test, dc, by) = (test.unwrap_or(Test::new(TestKind::Skill(Skill::Athletics))), hold.escape, hold.by);
        if self.roll(who, Label::Roll, &test, dc)?.meets(dc.unwrap_or(0)) {
            self.end_conditions(who, |it| (it.escape, it.by) == (dc, by));
        }
        Ok(())
    }
}
