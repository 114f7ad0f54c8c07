//! Adds up what the rules told on the way, and how things ended.

use itertools::Itertools;

use super::Odds;
use super::distribution::Distribution;
use super::states::{State, States};
use crate::creature::Status;
use crate::dice::Label;
use crate::rules::{DamageContext, Ending, Event, EventKind, Origin, Spared, Stats, Trigger, Verdict};
use crate::word::Id;

/// What matters of the events of one play.
#[derive(Default)]
pub struct Seen {
    pub injury: Option<(Id, Trigger)>,
    pub marked: bool,
    pub tested_concentration: bool,
    spared: Option<(Id, Spared)>,
    escalated: Option<Id>,
}

impl Seen {
    pub fn new(events: &[Event]) -> Self {
        let mut seen = Self::default();
        for event in events {
            match event.what {
                EventKind::Injured { injury, trigger: Some(trigger), .. } => seen.injury = Some((injury.id, trigger)),
                EventKind::Judged { verdict: Verdict::Marked(_), .. } => seen.marked = true,
                EventKind::Rolled { label: Label::Concentration, .. } => seen.tested_concentration = true,
                EventKind::Spared { id, why } => seen.spared = Some((id, why)),
                EventKind::InjuryEnded { injury, how: Ending::Escalated } => seen.escalated = Some(injury.id),
                _ => {}
            }
        }
        seen
    }
}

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

    pub fn saw(&mut self, seen: &Seen, before: &State, chance: f64) {
        if let Some(injury) = seen.injury.filter(|_| !before.injured) {
            match self.first.iter_mut().find(|(known, _)| *known == injury) {
                Some((_, sum)) => *sum += chance,
                None => self.first.push((injury, chance)),
            }
        }
        self.spared.extend(seen.spared.filter(|spared| !self.spared.contains(spared)));
        self.escalated.extend(seen.escalated.filter(|id| !self.escalated.contains(id)));
    }

    pub fn odds(&self, before: Stats, ends: States) -> Odds {
        let ends = ends.into_each().map(|(state, lost)| (state, lost.chance())).collect_vec();
        // As a share of the whole, so that rounding leaves a certainty at exactly 1.
        let sum = |is: &dyn Fn(&State) -> bool| ends.iter().filter(|end| is(&end.0)).fold(0.0, |sum, end| sum + end.1);
        let chance = |is: &dyn Fn(&State) -> bool| sum(is) / sum(&|_| true);
        let mut odds = Odds {
            injury: chance(&|state| state.injured),
            mark: chance(&|state| state.was_marked),
            drop: chance(&|state| before.creature.status == Status::Up && state.creature.status != Status::Up),
            death: chance(&|state| !state.creature.is_alive()),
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
