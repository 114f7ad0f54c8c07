//! The damage taken from one source, by convolution over its types.

use std::collections::BTreeMap;
use std::rc::Rc;

use smallvec::SmallVec;

use super::distribution::Distribution;
use super::effort::{Counted, Effort, TooMuch};
use super::trial::{Path, Trial};
use crate::dice::{Amount, Ask, Label};
use crate::feature::DiceRule;
use crate::limits;
use crate::rules::{Defence, Event, Incoming, Play, Stats, Table, Unrolled};
use crate::word::Id;

type Kinds = SmallVec<[Option<Id>; 3]>;
type Defences = SmallVec<[(Option<Id>, Defence); 3]>;
/// What is left of the typed reduction, and then of each feature's.
type Reductions = SmallVec<[i32; 2]>;

/// The totals that have the same types in them and drain alike.
pub struct Case {
    /// The types that dealt at least 1.
    pub kinds: Kinds,
    pub draining: i32,
    pub totals: Distribution,
}

/// What tells cases apart while the types are being added up.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct SoFar {
    /// A bit for each type that dealt at least 1.
    dealt: u128,
    reductions: Reductions,
    draining: i32,
}

/// The cases of the latest sources, kept because most states of a creature take them alike.
#[derive(Default)]
pub struct Cases(Vec<(Incoming, Defences, bool, Rc<[Case]>)>);

impl Cases {
    const KEPT: usize = 64;

    /// Unless `drains`, totals are not told apart by how much of them can lower the hit point maximum.
    pub fn of(
        &mut self,
        source: &Incoming,
        (table, target): (&Table, Stats),
        drains: bool,
        effort: &Effort,
    ) -> Counted<Rc<[Case]>> {
        let mut defences = Defences::new();
        for portion in &source.portions {
            if defences.iter().all(|&(kind, _)| kind != portion.kind) {
                defences.push((portion.kind, target.defence(portion.kind, &source.context)));
            }
        }
        if let Some((.., cases)) = self.0.iter().find(|it| (&it.0, &it.1, it.2) == (source, &defences, drains)) {
            return Ok(cases.clone());
        }
        let cases: Rc<[Case]> = add_up(table, source, &defences, drains, effort)?.into();
        if self.0.len() == Self::KEPT {
            self.0.remove(0);
        }
        self.0.push((source.clone(), defences, drains, cases.clone()));
        Ok(cases)
    }
}

fn add_up(table: &Table, source: &Incoming, defences: &Defences, drains: bool, effort: &Effort) -> Counted<Vec<Case>> {
    const { assert!(2 * limits::TERMS <= u128::BITS as usize) };
    let mut reductions = Reductions::from_slice(&[source.context.reduce]);
    reductions.extend(source.guard.clone().reductions().map(|it| *it));
    let mut sums = BTreeMap::from([(SoFar { dealt: 0, reductions, draining: 0 }, Distribution::point(0, 1.0))]);
    for (place, &(kind, defence)) in defences.iter().enumerate() {
        let rolled = Rolled::new(table, source, kind, defence, effort)?;
        let (bit, drains) = (1u128.unbounded_shl(place as u32), drains && source.context.can_drain(kind));
        for (before, sum) in std::mem::take(&mut sums) {
            let after = |amount: i32, reductions| SoFar {
                dealt: before.dealt | if amount > 0 { bit } else { 0 },
                reductions,
                draining: (before.draining + if drains { amount } else { 0 }).min(limits::AMOUNT),
            };
            for (so_far, amounts) in rolled.taken(source, &before.reductions, after, effort)? {
                effort.spend(1, Effort::PLAY)?;
                sums.entry(so_far).or_default().absorb(&sum.plus(&amounts, effort)?, 1.0, effort)?;
            }
        }
    }
    let kinds = |dealt: u128| {
        let all = (0..).zip(defences);
        all.filter(|&(place, _)| dealt.unbounded_shr(place) & 1 == 1).map(|(_, &(kind, _))| kind).collect()
    };
    Ok(sums.into_iter().map(|(it, totals)| Case { kinds: kinds(it.dealt), draining: it.draining, totals }).collect())
}

/// Where the rules read each die by itself, they are played for one of each size.
fn totals(table: &Table, Unrolled { amount, rules, .. }: &Unrolled, effort: &Effort) -> Counted<Distribution> {
    let read = |amount: &Amount, rules: &[DiceRule]| {
        let (ask, mut totals) = (Ask::new(Label::Damage, Event::TABLE), Distribution::default());
        let roll = |play: &mut Play| play.roll_by(&ask, amount, rules);
        for ending in Trial::new(table).endings((&[], &Path::default()), effort, roll, |total, _| total)? {
            totals.add(ending.seen.unwrap_or(0), ending.chance, effort)?;
        }
        Ok(totals)
    };
    let by_face: Vec<_> = rules.iter().copied().filter(|rule| *rule != DiceRule::Twice).collect();
    let compares_dice = |rule: &DiceRule| match rule {
        DiceRule::RerollUpTo(_) | DiceRule::AtLeast(_) | DiceRule::Maximum | DiceRule::Twice => false,
        DiceRule::Lowest(_) => true,
    };
    let total = if by_face.is_empty() || amount.pools.iter().any(|pool| pool.count < 0) {
        Distribution::of(&amount.pools, amount.flat, effort)?
    } else if rules.iter().any(compares_dice) {
        // Given up at once, so that the work is left for other choices.
        let ways = amount.pools.iter().map(|it| f64::from(it.sides).powi(it.count)).product::<f64>();
        if ways > 2_000.0 { Err(TooMuch) } else { read(amount, &by_face) }?
    } else {
        amount.pools.iter().try_fold(Distribution::point(amount.flat, 1.0), |total, pool| {
            let one = read(&Amount::dice(1, pool.sides), &by_face)?;
            (0..pool.count).try_fold(total, |total, _| total.plus(&one, effort))
        })?
    };
    Ok(if rules.contains(&DiceRule::Twice) { total.better_of_two() } else { total })
}

/// The dice of one damage type.
struct Rolled {
    kind: Option<Id>,
    defence: Defence,
    full: Distribution,
    halved: Distribution,
    die: Option<u32>,
}

impl Rolled {
    fn new(table: &Table, source: &Incoming, kind: Option<Id>, defence: Defence, effort: &Effort) -> Counted<Self> {
        let (mut by_share, mut die) = ([None::<Distribution>, None], None);
        for portion in source.portions.iter().filter(|portion| portion.kind == kind) {
            die = die.max(portion.die);
            let Some(sum) = by_share.get_mut(portion.share as usize).filter(|_| !defence.immune) else { continue };
            let totals = totals(table, portion, effort)?.clamped(0, i32::MAX);
            *sum = Some(match sum.take() {
                Some(sum) => sum.plus(&totals, effort)?,
                None => totals,
            });
        }
        let [full, halved] = by_share.map(|sum| sum.unwrap_or_else(|| Distribution::point(0, 1.0)));
        Ok(Self { kind, defence, full, halved, die })
    }

    /// What gets past the defence, sorted by `case`, which is given the amount and what is left of the reductions.
    fn taken(
        &self,
        Incoming { context, guard, .. }: &Incoming,
        reductions: &Reductions,
        case: impl Fn(i32, Reductions) -> SoFar,
        effort: &Effort,
    ) -> Counted<Vec<(SoFar, Distribution)>> {
        let (mut cases, none, mut extra) = (Vec::<(SoFar, Distribution)>::new(), Distribution::point(0, 1.0), None);
        if let Some(dice) = self.defence.extra([1, 0, 0], self.die, context) {
            extra = Some(Distribution::of(&dice.pools, dice.flat, effort)?);
        }
        let (pairs, mut guard) = (self.full.range().len().saturating_mul(self.halved.range().len()), guard.clone());
        effort.spend(pairs, extra.as_ref().unwrap_or(&none).range().len() * Effort::AMOUNT)?;
        for (halved, of_halved) in self.halved.possible() {
            for (full, of_full) in self.full.possible() {
                let by_share = [full, halved, 0];
                let extra = extra.as_ref().filter(|_| self.defence.extra(by_share, self.die, context).is_some());
                for (extra, of_extra) in extra.unwrap_or(&none).possible() {
                    let (mut left, defence) = (Reductions::from_slice(reductions), (self.defence, self.kind));
                    guard.reductions().zip(&left[1..]).for_each(|(own, left)| *own = *left);
                    let amount = guard.lets_through(defence, (by_share, extra), context, &mut left[0], |_, _, _| {});
                    guard.reductions().zip(&mut left[1..]).for_each(|(own, left)| *left = *own);
                    let so_far = case(amount, left);
                    // Amounts mostly rise, so the case is mostly the latest.
                    let place = cases.iter().rev().take(64).position(|(known, _)| *known == so_far);
                    let place = place.map_or(cases.len(), |back| cases.len() - 1 - back);
                    if place == cases.len() {
                        effort.spend(1, Effort::PLAY)?;
                        cases.push((so_far, Distribution::default()));
                    }
                    cases[place].1.add(amount, of_halved * of_full * of_extra, effort)?;
                }
            }
        }
        Ok(cases)
    }
}
