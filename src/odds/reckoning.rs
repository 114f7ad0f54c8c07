//! Carries the states of a table through one blow after another.
//!
//! Totals that the rules treat alike are taken together, and the real rules are played for one of them. When a trigger
//! turns out to tell them apart, the work starts again in more detail.

use super::distribution::{Distribution, stretches};
use super::effort::{Counted, Effort, TooMuch};
use super::seen::Seen;
use super::setting::{Setting, Step};
use super::states::{Bearing, SoFar, State, States};
use super::taken::{Case, Cases};
use super::tally::Tally;
use super::trial::{Ending, Path, Trial};
use crate::creature::{Creature, Status, after_losing};
use crate::rules::{Assumed, Incoming, Read, Stats, Taken};
use crate::word::Id;

/// What is told apart, beyond what the common rules need.
#[derive(Clone, Copy, Default, PartialEq)]
struct Detail {
    /// Damage dice are thrown like any others.
    dice: bool,
    /// Each total of damage.
    totals: bool,
    /// Each total that drops the creature.
    dropping_totals: bool,
    /// Being hurt, and being bloodied.
    wounds: bool,
    hit_points: bool,
    attack_rolls: bool,
    other_rolls: bool,
}

enum Halt {
    TooMuch,
    Finer,
}

impl From<TooMuch> for Halt {
    fn from(_: TooMuch) -> Self {
        Self::TooMuch
    }
}

type Reckoned<T = ()> = Result<T, Halt>;

/// A point in one step, which stands for all the losses of hit points that have come to it alike.
struct Point {
    path: Path,
    so_far: SoFar,
    /// The hit points and temporary ones that `lost` is to be taken off.
    from: (i32, i32),
    /// The rule is played for the least of them.
    lost: Distribution,
    shape: Option<Id>,
    /// The last damage brought it to 0 hit points.
    dropped: bool,
}

pub struct Reckoning<'a> {
    setting: &'a Setting<'a>,
    effort: &'a Effort,
    bearing: Bearing<'a>,
    detail: Detail,
    cases: Cases,
    pub trial: Trial,
    pub tally: Tally,
}

fn shape_of(creature: &Creature) -> Option<Id> {
    creature.shape.as_ref().map(|shape| shape.lasting)
}

impl<'a> Reckoning<'a> {
    pub fn new(setting: &'a Setting<'a>, effort: &'a Effort) -> Self {
        let (bearing, trial) = (setting.bearing(), setting.trial());
        let (detail, cases, tally) = Default::default();
        Self { setting, effort, bearing, detail, cases, trial, tally }
    }

    /// Does the work again until nothing in it asks for more detail.
    fn in_enough_detail<T>(&mut self, work: impl Fn(&mut Self) -> Reckoned<T>) -> Counted<T> {
        loop {
            let Detail { dice, attack_rolls, other_rolls, .. } = self.detail;
            (self.trial.faces.each_of_attacks, self.trial.faces.each_of_others) = (attack_rolls, other_rolls);
            (self.trial.target, self.tally) = (Some((self.setting.who(), !dice)), Tally::default());
            match work(self) {
                Ok(done) => return Ok(done),
                Err(Halt::TooMuch) => return Err(TooMuch),
                Err(Halt::Finer) => {}
            }
        }
    }

    fn needs(&mut self, detail: Detail) -> Reckoned {
        if std::mem::replace(&mut self.detail, detail) == detail { Ok(()) } else { Err(Halt::Finer) }
    }

    /// How things can stand after the last step.
    pub fn ends(&mut self) -> Counted<States> {
        self.in_enough_detail(|it| {
            let (steps, creatures) = (&it.setting.steps, it.setting.creatures.clone());
            let (mut states, start) = (States::new(steps.is_empty()), State { creatures, so_far: SoFar::default() });
            states.add(start, &Distribution::point(0, 1.0), &it.bearing, it.effort)?;
            for (place, step) in steps.iter().enumerate() {
                let mut next = States::new(place + 1 == steps.len());
                states.into_each().try_for_each(|(state, lost)| it.step(step, state, &lost, &mut next))?;
                states = next;
            }
            Ok(states)
        })
    }

    /// The ways that the first step can go, as far as its first damage.
    pub fn openings(&mut self) -> Counted<Vec<Ending<Seen>>> {
        let Some(step) = self.setting.steps.first() else { return Ok(Vec::new()) };
        self.in_enough_detail(|it| it.endings(step, &it.setting.creatures, &Path::default(), false))
    }

    pub fn cases(&mut self, source: &Incoming, target: Stats) -> Counted<std::rc::Rc<[Case]>> {
        let drains = self.detail.totals && source.context.lowers_by.is_some();
        self.cases.of(source, (self.setting.table, target), drains, self.effort)
    }

    fn step(&mut self, step: &Step, mut state: State, lost: &Distribution, into: &mut States) -> Reckoned {
        let place = self.setting.target;
        state.so_far.countered &= matches!(step, Step::Use(_, _, true));
        if !state.creatures[place].is_alive() || state.so_far.countered {
            return Ok(into.add(state, lost, &self.bearing, self.effort)?);
        }
        let target = &state.creatures[place];
        let (from, shape) = ((target.hp, target.temp_hp), shape_of(target));
        let alike: Vec<_> = stretches(lost.range(), |lost| self.wounds(target, lost)).collect();
        for lost in alike.into_iter().map(|range| lost.within(range)).filter(|lost| lost.chance() > 0.0) {
            let target = &mut state.creatures[place];
            (target.hp, target.temp_hp) = after_losing(from, lost.range().start);
            let point = Point { path: Path::default(), so_far: state.so_far, from, lost, shape, dropped: false };
            self.follow(step, &state.creatures, &point, into)?;
        }
        Ok(())
    }

    /// What triggers have been seen to ask about its hit points, after such a loss.
    fn wounds(&self, creature: &Creature, lost: i32) -> Option<(i32, bool)> {
        if self.detail.hit_points {
            return Some((lost.min(creature.hp + creature.temp_hp), false));
        }
        self.detail.wounds.then(|| {
            let mut hurt = creature.clone();
            hurt.counters().lose(lost);
            let stats = self.setting.table.stats_of(&hurt);
            ((stats.max_hp() > Some(hurt.hp)).into(), stats.is_bloodied())
        })
    }

    /// Those that stop at the same damage in the same state are one.
    fn endings(&mut self, step: &Step, start: &[Creature], path: &Path, dropped: bool) -> Reckoned<Vec<Ending<Seen>>> {
        const NEAR: usize = 64;
        let (setting, detail) = (self.setting, self.detail);
        let see = |_, events: &[_]| Seen::new(setting.who(), detail.other_rolls, events);
        let all = self.trial.endings((start, path), self.effort, |play| setting.play(step, play), see)?;
        let Read { damage, dice, wounds, hit_points, attack_roll, other_roll } = self.trial.read;
        let reads_total = !path.damage.is_empty() && (damage || all.iter().any(|it| it.seen.drained));
        let only_dropping = dropped && path.damage.len() == 1 && !all.iter().any(|it| it.seen.drained);
        self.needs(Detail {
            dice: detail.dice || dice,
            totals: detail.totals || (reads_total && !only_dropping),
            dropping_totals: detail.dropping_totals || reads_total,
            wounds: detail.wounds || wounds,
            hit_points: detail.hit_points || hit_points,
            attack_rolls: detail.attack_rolls || attack_roll,
            other_rolls: detail.other_rolls || other_roll,
        })?;
        let mut endings = Vec::<Ending<Seen>>::with_capacity(all.len());
        for mut ending in all {
            ending.stop.iter_mut().for_each(|stop| stop.0.context.die = setting.die);
            let is_alike = |it: &&mut Ending<Seen>| {
                it.stop.as_ref().zip(ending.stop.as_ref()).is_some_and(|(one, other)| one.0 == other.0)
                    && it.seen == ending.seen
                    && it.creatures == ending.creatures
            };
            match endings.iter_mut().rev().take(if ending.stop.is_some() { NEAR } else { 0 }).find(is_alike) {
                Some(alike) => alike.chance += ending.chance,
                None => endings.push(ending),
            }
        }
        Ok(endings)
    }

    /// Plays on from a point to the end of its step.
    fn follow(&mut self, step: &Step, start: &[Creature], point: &Point, into: &mut States) -> Reckoned {
        let (place, table) = (self.setting.target, self.setting.table);
        let expected = after_losing(point.from, point.lost.range().start);
        for Ending { chance, mut creatures, stop, seen } in self.endings(step, start, &point.path, point.dropped)? {
            let mut lost = point.lost.scaled(chance);
            self.tally.saw(&seen, point.so_far, lost.chance());
            let so_far = SoFar {
                injured: point.so_far.injured || seen.injury.is_some(),
                was_marked: point.so_far.was_marked || seen.marked,
                countered: seen.countered,
            };
            let target = &mut creatures[place];
            let max = |creature| table.stats_of(creature).max_hp();
            let by_damage_alone = (target.hp, target.temp_hp) == expected
                && !seen.healed
                && shape_of(target) == point.shape
                && (!self.detail.wounds || max(target) == max(&start[place]));
            let (is_certain, is_up) = (lost.range().len() == 1, target.status == Status::Up);
            if !target.is_alive() || (into.are_last() && stop.is_none() && !seen.healed) {
                lost = Distribution::point(0, lost.chance());
            } else if by_damage_alone && (is_up || !is_certain) {
                (target.hp, target.temp_hp) = point.from;
            } else if is_certain {
                // As a loss from its maximum, so that states which differ in nothing else are one.
                let full = max(target).filter(|_| is_up && target.temp_hp == 0).unwrap_or(0).max(target.hp);
                lost = Distribution::point(full - std::mem::replace(&mut target.hp, full), lost.chance());
            } else {
                self.needs(Detail { hit_points: true, ..self.detail })?;
            }
            let Some((source, path)) = stop.map(|stop| *stop) else {
                into.add(State { creatures, so_far }, &lost, &self.bearing, self.effort)?;
                continue;
            };
            let target = &creatures[place];
            let (from, shape) = ((target.hp, target.temp_hp), shape_of(target));
            let before = Point { path, so_far, from, lost, shape, dropped: false };
            for case in self.cases(&source, table.stats_of(target))?.iter() {
                for point in self.suffer(table.stats_of(target), &before, &source, case)? {
                    self.follow(step, start, &point, into)?;
                }
            }
        }
        Ok(())
    }

    /// Sorts the totals of one case, with the losses before them, by what the rules make of them.
    fn suffer(&mut self, stats: Stats, before: &Point, source: &Incoming, case: &Case) -> Counted<Vec<Point>> {
        let (creature, context, threshold, lost) = (stats.creature, &source.context, stats.threshold(), &before.lost);
        let verdict = |total| stats.verdict(total, context, threshold);
        let dc = |total| creature.is_concentrating().then(|| stats.concentration_dc(total));
        self.tally.threatened(context, &case.totals, lost.chance());
        let mut points = Vec::new();
        for stretch in stretches(case.totals.range(), |total| (total > 0, verdict(total), dc(total))) {
            let totals = case.totals.within(stretch.clone());
            let sums = lost.plus(&totals, self.effort)?;
            if sums.chance() > 0.0 {
                self.tally.judged(verdict(stretch.start));
            }
            let fate = |sum| {
                let is_dropped = stats.is_dropped_by(sum);
                // What is left when a form's hit points are gone comes off its own.
                let shape = creature
                    .shape
                    .as_ref()
                    .map(|it| (sum >= creature.temp_hp, (is_dropped && it.hp.is_some()).then_some(sum)));
                (is_dropped, stats.is_killed_outright_by(sum), shape, self.wounds(creature, sum))
            };
            for alike in stretches(sums.range(), fate) {
                let dropped = stats.is_dropped_by(alike.start);
                let mut keep = |total: i32, after: Distribution| {
                    let (hp, temp_hp) = after_losing(before.from, after.range().start - total);
                    let draining =
                        if context.lowers_by.is_some() && self.detail.totals { case.draining } else { total };
                    let taken =
                        Taken { total, draining: draining.min(crate::limits::AMOUNT), kinds: case.kinds.clone() };
                    let (mut path, lost) = (before.path.clone(), after.clamped(0, creature.hp + creature.temp_hp));
                    path.damage.push(Assumed { hp, temp_hp, taken });
                    points.extend((lost.chance() > 0.0).then_some(Point { path, lost, dropped, ..*before }));
                };
                if self.detail.totals || (self.detail.dropping_totals && dropped) {
                    let reaching = totals.within(alike.start - (lost.range().end - 1)..alike.end - lost.range().start);
                    self.effort.spend(reaching.range().len(), lost.range().len().min(alike.len()) * Effort::KEPT)?;
                    for (total, chance) in reaching.possible() {
                        keep(total, lost.within(alike.start - total..alike.end - total).shifted(total).scaled(chance));
                    }
                } else {
                    keep(stretch.start.max(alike.start - (lost.range().end - 1)), sums.within(alike));
                }
            }
        }
        Ok(points)
    }
}
