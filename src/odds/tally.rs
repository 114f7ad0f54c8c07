//! Adds up what the rules told on the way, and how things ended.

use itertools::Itertools;

use super::Odds;
use super::distribution::Distribution;
use super::seen::Seen;
use super::states::{SoFar, States};
use crate::creature::{Creature, Status};
use crate::rules::{DamageContext, Origin, Spared, Stats, Trigger, Verdict};
use crate::word::{Id, Name};

/// The most damage taken from one source of each sort. Absent when there is no such source.
#[derive(Clone, Copy, Default)]
pub struct Largest {
    pub crit: Option<i32>,
    pub fall: Option<i32>,
    pub hit: Option<i32>,
    pub save: Option<i32>,
}

#[derive(Default)]
pub struct Tally {
    damage: f64,
    first: Vec<((Id, Trigger), f64)>,
    pub largest: Largest,
    /// Some total meets a trigger, whatever then comes of it.
    pub triggered: bool,
    pub spared: Vec<(Id, Spared)>,
    pub escalated: Vec<Id>,
    /// Each feature of which the first option was taken.
    pub assumed: Vec<(Name, Id)>,
}

impl Tally {
    pub fn threatened(&mut self, context: &DamageContext, totals: &Distribution, chance: f64) {
        self.damage += totals.mean() * chance;
        let largest = match context.origin {
            _ if context.crit => &mut self.largest.crit,
            Origin::Fall { .. } => &mut self.largest.fall,
            Origin::Save => &mut self.largest.save,
            _ => &mut self.largest.hit,
        };
        *largest = (*largest).max(Some(totals.range().end - 1));
    }

    pub fn judged(&mut self, verdict: Verdict) {
        self.triggered |= verdict != Verdict::Unhurt;
    }

    pub fn saw(&mut self, seen: &Seen, before: SoFar, chance: f64) {
        if let Some(injury) = seen.injury.filter(|_| !before.injured) {
            match self.first.iter_mut().find(|(known, _)| *known == injury) {
                Some((_, sum)) => *sum += chance,
                None => self.first.push((injury, chance)),
            }
        }
        self.spared.extend(seen.spared.filter(|spared| !self.spared.contains(spared)));
        self.escalated.extend(seen.escalated.filter(|id| !self.escalated.contains(id)));
        self.assumed.extend(seen.assumed.filter(|it| !self.assumed.contains(it)));
    }

    pub fn odds(&self, before: Stats, target: usize, ends: States) -> Odds {
        let ends = ends.into_each().map(|(state, lost)| (state, lost.chance())).collect_vec();
        // As a share of the whole, so that rounding leaves a certainty at exactly 1.
        let sum = |is: &dyn Fn(&Creature, SoFar) -> bool| {
            ends.iter().filter(|(it, _)| is(&it.creatures[target], it.so_far)).fold(0.0, |sum, end| sum + end.1)
        };
        let chance = |is: &dyn Fn(&Creature, SoFar) -> bool| sum(is) / sum(&|_, _| true);
        let mut odds = Odds {
            injury: chance(&|_, so_far| so_far.injured),
            mark: chance(&|_, so_far| so_far.was_marked),
            drop: chance(&|it, _| before.creature.status == Status::Up && it.status != Status::Up),
            death: chance(&|it, _| !it.is_alive()),
            reverts: before.creature.shape.is_some().then(|| chance(&|it, _| it.shape.is_none() || !it.is_alive())),
            damage: self.damage,
            ..Odds::default()
        };
        for &((id, trigger), chance) in &self.first {
            *odds.by_trigger.entry(trigger).or_default() += chance;
            *odds.by_injury.entry(id).or_default() += chance;
        }
        odds.by_injury.sort_by_cached_key(|id, _| before.pack.injuries.get_index_of(id));
        odds
    }
}
