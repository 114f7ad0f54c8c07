//! Carries a creature's states through one blow after another.
//!
//! Totals that the rules treat alike are taken together, and the real rules are played for one of them.

use std::collections::BTreeMap;
use std::ops::Range;

use super::distribution::{Distribution, stretches};
use super::effort::{Counted, Effort};
use super::states::{Bearing, State, States};
use super::taken::{Case, Cases};
use super::tally::{Seen, Tally};
use super::threat::{Blow, Strikes, Threat};
use super::trial::{Ending, Trial};
use super::{Odds, why};
use crate::creature::{Action, Creature, Rider, Status};
use crate::dice::Played;
use crate::pack::BASE;
use crate::rules::{DamageContext, Play, Table, Taken};

struct Reckoning<'a> {
    table: &'a Table,
    effort: &'a Effort,
    bearing: Bearing<'a>,
    trial: Trial,
    tally: Tally,
    /// States in which a fall has begun.
    falling: States,
}

/// What a threat can do to a creature as it is now.
pub fn reckon(table: &Table, creature: &Creature, threat: &Threat, effort: &Effort) -> Counted<Odds> {
    let actions = if let Threat::Strikes(strikes) = threat { &strikes.actions[..] } else { &[] };
    let bearing = Bearing::new(table, actions.iter().filter_map(|action| Some(action.save.as_ref()?.ability)));
    let (trial, tally, falling) = (Trial::new(table), Tally::default(), States::default());
    let mut reckoning = Reckoning { table, effort, bearing, trial, tally, falling };
    let (start, certain) = (start(table, creature), Distribution::point(0, 1.0));
    let mut states = States::new(actions.is_empty());
    match *threat {
        Threat::Strikes(ref strikes) => {
            states.add(start, &certain, 1.0, &reckoning.bearing, effort)?;
            for (place, action) in actions.iter().enumerate() {
                states = reckoning.strike(states, strikes, action, place + 1 == actions.len())?;
            }
        }
        Threat::Fall { feet, total, any_landing } => {
            reckoning.play(&start, &certain, &mut states, |play| play.fall(creature.id, feet, total, any_landing))?;
            reckoning.land_falls(any_landing, &mut states)?;
        }
    }
    let mut odds = reckoning.tally.odds(table.stats_of(creature), states);
    if odds.injury == 0.0 {
        odds.why_none = why::no_injury(table.stats_of(creature), &reckoning.tally, &odds);
    }
    Ok(odds)
}

fn start(table: &Table, creature: &Creature) -> State {
    let (stats, mut creature) = (table.stats_of(creature), creature.clone());
    // Each total has its own DC to keep concentration, which is not worth following unless losing it does something.
    creature
        .conditions
        .retain(|it| it.id != BASE.concentrating || stats.condition_effects(it.id, Some(it)).count() > 0);
    State { creature, injured: false, was_marked: false, falls: None }
}

impl Reckoning<'_> {
    fn strike<'t>(&mut self, states: States, strikes: &Strikes<'t>, action: &'t Action, last: bool) -> Counted<States> {
        let (mut next, mut cases) = (States::new(last), Cases::default());
        // Those that something more will happen to, by whether they failed the save and by how much can drain.
        let mut hit = BTreeMap::<(bool, i32), States>::new();
        for (state, lost) in states.into_each() {
            if !state.creature.is_alive() {
                next.add(state, &lost, 1.0, &self.bearing, self.effort)?;
                continue;
            }
            let stats = self.table.stats_of(&state.creature);
            let landings = strikes.landings(action, stats, &mut self.trial, self.effort)?;
            for (blow, chance) in landings.blows {
                let drains = action.riders(blow.failed_save).any(|rider| rider.lowers_max);
                let afflicts = action.riders(blow.failed_save).any(|rider| !rider.conditions.is_empty());
                let drains = drains && (!last || self.may_die_of_drain(&state, &blow, &mut cases)?);
                for case in cases.of(&blow, stats, drains, self.effort)?.iter() {
                    let further = (drains || afflicts).then_some((blow.failed_save, case.draining));
                    let into = further.map_or(&mut next, |further| hit.entry(further).or_default());
                    self.suffer(&state, &lost, &blow.context, case, chance, into)?;
                    if further.is_some() {
                        self.land_falls(false, into)?;
                    }
                }
                self.land_falls(false, &mut next)?;
            }
            if landings.miss > 0.0 {
                next.add(state, &lost, landings.miss, &self.bearing, self.effort)?;
            }
        }
        for ((failed_save, draining), mut states) in hit {
            let mut riders = action.riders(failed_save).peekable();
            while let Some(rider) = riders.next() {
                let before = std::mem::take(&mut states);
                self.apply(&rider, draining, before, if riders.peek().is_some() { &mut states } else { &mut next })?;
            }
        }
        Ok(next)
    }

    /// Whether a lower maximum could matter with no blow left to follow. If in doubt, it could.
    fn may_die_of_drain(&self, state: &State, blow: &Blow, cases: &mut Cases) -> Counted<bool> {
        let stats = self.table.stats_of(&state.creature);
        let most = cases.of(blow, stats, false, self.effort)?.iter().map(|case| case.totals.range().end).max();
        let pack = &self.table.pack;
        let injuries = pack.injuries.values().flat_map(|def| [&def.effects, &def.on_arm, &def.on_leg, &def.on_wing]);
        let conditions = pack.conditions.values().flat_map(|def| {
            [&def.effects, &def.in_2014, &def.in_2024].into_iter().chain(&def.levels_2014).chain(&def.levels_2024)
        });
        let shifts = injuries.chain(conditions).flatten().any(|effect| matches!(effect, crate::pack::Effect::MaxHp(_)));
        // The hit and its save may each drain.
        let reaches = stats.max_hp().is_some_and(|max| 2 * most.unwrap_or(0) >= max);
        Ok(reaches || shifts || state.creature.height > 0)
    }

    fn apply(&mut self, rider: &Rider, draining: i32, states: States, into: &mut States) -> Counted {
        for (state, lost) in states.into_each() {
            let who = state.creature.id;
            self.play(&state, &lost, into, |play| play.apply_rider(None, who, rider, draining))?;
        }
        self.land_falls(false, into)
    }

    fn land_falls(&mut self, any_landing: bool, into: &mut States) -> Counted {
        let mut cases = Cases::default();
        // A creature is at one height, so all its falls roll the same dice.
        for (mut state, lost) in std::mem::take(&mut self.falling).into_each() {
            let damage = state.falls.take().unwrap_or_default();
            let blow = Blow::fall(&damage, any_landing);
            for case in cases.of(&blow, self.table.stats_of(&state.creature), false, self.effort)?.iter() {
                self.suffer(&state, &lost, &blow.context, case, 1.0, into)?;
            }
        }
        Ok(())
    }

    /// One case of one blow, which comes about with the chance `scale`.
    fn suffer(
        &mut self,
        state: &State,
        lost: &Distribution,
        context: &DamageContext,
        case: &Case,
        scale: f64,
        into: &mut States,
    ) -> Counted {
        let (stats, who) = (self.table.stats_of(&state.creature), state.creature.id);
        let threshold = stats.threshold();
        let verdict = |total| (total > 0, stats.verdict(total, context, threshold));
        let fate = |total| (stats.is_dropped_by(total), stats.is_killed_outright_by(total));
        let take = |total| {
            let taken = Taken { total, draining: case.draining, kinds: case.kinds.clone() };
            move |play: &mut Play| play.take(who, &taken, context)
        };
        self.tally.threatened(context, &case.totals, lost.chance() * scale);
        for stretch in stretches(case.totals.range(), verdict) {
            let (totals, triggers) = (case.totals.within(stretch.clone()), verdict(stretch.start).1);
            let sums = lost.plus(&totals, self.effort)?;
            for alike in stretches(sums.range(), fate) {
                let after = sums.within(alike.clone());
                if after.chance() == 0.0 {
                    continue;
                }
                self.tally.judged(triggers);
                let total = stretch.start.max(alike.start - (lost.range().end - 1));
                let endings = self.endings(state, alike.start - total, take(total))?;
                if !self.hit_points_matter(state, &endings) {
                    self.keep(state, endings, Some(&after), scale, into)?;
                    continue;
                }
                for (before, chance) in lost.possible() {
                    let Range { start, end } = alike;
                    for (total, of_total) in totals.within(start - before..end - before).possible() {
                        let endings = self.endings(state, before, take(total))?;
                        self.keep(state, endings, None, scale * chance * of_total, into)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// A rule that deals no damage itself.
    fn play(
        &mut self,
        state: &State,
        lost: &Distribution,
        into: &mut States,
        rule: impl Fn(&mut Play) -> Played,
    ) -> Counted {
        let endings = self.endings(state, lost.range().start, &rule)?;
        let ends_here = into.are_last() && endings.iter().all(|ending| ending.falls.is_none());
        if ends_here || !self.hit_points_matter(state, &endings) {
            return self.keep(state, endings, Some(lost), 1.0, into);
        }
        for (before, chance) in lost.possible() {
            let endings = self.endings(state, before, &rule)?;
            self.keep(state, endings, None, chance, into)?;
        }
        Ok(())
    }

    fn endings(&mut self, state: &State, lost: i32, rule: impl Fn(&mut Play) -> Played) -> Counted<Vec<Ending<Seen>>> {
        let mut creature = state.creature.clone();
        creature.counters().lose(lost);
        self.trial.endings(&creature, self.effort, rule, |_, events| Seen::new(events))
    }

    /// Whether one total cannot stand for its like, since it set a DC or the maximum may now cap the hit points.
    fn hit_points_matter(&self, state: &State, endings: &[Ending<Seen>]) -> bool {
        let max = |creature| self.table.stats_of(creature).max_hp();
        let before = max(&state.creature);
        let capped = |creature| max(creature) != before && Creature::is_alive(creature);
        endings.iter().any(|ending| ending.seen.tested_concentration || capped(&ending.creature))
    }

    /// With `lost`, the endings stand for all those losses from the hit points of `state`. Without, they are exact.
    fn keep(
        &mut self,
        state: &State,
        endings: Vec<Ending<Seen>>,
        lost: Option<&Distribution>,
        scale: f64,
        into: &mut States,
    ) -> Counted {
        let was = &state.creature;
        let lost = lost.map(|lost| lost.clone().clamped(0, was.hp + was.temp_hp));
        let whole = Distribution::point(0, lost.as_ref().map_or(1.0, Distribution::chance));
        for Ending { chance, mut creature, falls, seen } in endings {
            self.tally.saw(&seen, state, whole.chance() * scale * chance);
            let emptied = !creature.is_alive() || (was.status == Status::Up && creature.is_down());
            let ends_here = into.are_last() && falls.is_none();
            let lost = match &lost {
                Some(lost) if !emptied && !ends_here => {
                    (creature.hp, creature.temp_hp) = (was.hp, was.temp_hp);
                    lost
                }
                _ => &whole,
            };
            let into = if falls.is_some() { &mut self.falling } else { &mut *into };
            let (injured, was_marked) = (state.injured || seen.injury.is_some(), state.was_marked || seen.marked);
            into.add(State { creature, injured, was_marked, falls }, lost, scale * chance, &self.bearing, self.effort)?;
        }
        Ok(())
    }
}
