//! The damage taken from one blow, by convolution over its types.

use std::collections::BTreeMap;
use std::rc::Rc;

use smallvec::SmallVec;

use super::distribution::Distribution;
use super::effort::{Counted, Effort};
use super::threat::Blow;
use crate::dice::DamagePart;
use crate::limits;
use crate::rules::{DamageContext, Defence, Share, Stats};
use crate::word::Id;

type Kinds = SmallVec<[Option<Id>; 3]>;
type Defences = SmallVec<[(Option<Id>, Defence); 3]>;

/// The totals that have the same types in them and drain alike.
pub struct Case {
    /// The types that dealt at least 1.
    pub kinds: Kinds,
    pub draining: i32,
    pub totals: Distribution,
}

/// What tells cases apart while the types are being added up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SoFar {
    /// A bit for each type that dealt at least 1.
    dealt: u128,
    /// What is left of the reduction.
    reduce: i32,
    draining: i32,
}

/// The cases of the blows of one action, kept because most states of a creature take them alike.
#[derive(Default)]
pub struct Cases(Vec<(Known, Rc<[Case]>)>);

#[derive(PartialEq)]
struct Known {
    crit: bool,
    share: Option<Share>,
    defences: Defences,
    drains: bool,
}

impl Cases {
    /// Unless `drains`, totals are not told apart by how much of them can lower the hit point maximum.
    pub fn of(&mut self, blow: &Blow, target: Stats, drains: bool, effort: &Effort) -> Counted<Rc<[Case]>> {
        let mut defences = Defences::new();
        for (part, ..) in parts(blow) {
            if defences.iter().all(|&(kind, _)| kind != part.kind) {
                defences.push((part.kind, target.defence(part.kind, &blow.context)));
            }
        }
        let wanted = Known { crit: blow.context.crit, share: blow.on_save.map(|(_, share)| share), defences, drains };
        if let Some((_, cases)) = self.0.iter().find(|(known, _)| *known == wanted) {
            return Ok(cases.clone());
        }
        let cases: Rc<[Case]> = add_up(blow, &wanted, effort)?.into();
        self.0.push((wanted, cases.clone()));
        Ok(cases)
    }
}

/// Each part with its share, and whether its dice are doubled.
fn parts<'a>(blow: &Blow<'a>) -> impl Iterator<Item = (&'a DamagePart, Share, bool)> {
    let crit = blow.context.crit;
    let own = blow.damage.into_iter().flat_map(|damage| &damage.parts).map(move |part| (part, Share::Full, crit));
    let on_save =
        blow.on_save.into_iter().flat_map(|(damage, share)| damage.parts.iter().map(move |it| (it, share, false)));
    own.chain(on_save)
}

fn add_up(blow: &Blow, known: &Known, effort: &Effort) -> Counted<Vec<Case>> {
    const { assert!(2 * limits::TERMS <= u128::BITS as usize) };
    let mut sums =
        BTreeMap::from([(SoFar { dealt: 0, reduce: blow.context.reduce, draining: 0 }, Distribution::point(0, 1.0))]);
    for (place, &(kind, defence)) in known.defences.iter().enumerate() {
        let rolled = Rolled::new(blow, kind, defence, effort)?;
        let (bit, drains) = (1u128.unbounded_shl(place as u32), known.drains && blow.context.can_drain(kind));
        for (before, sum) in std::mem::take(&mut sums) {
            let after = |amount: i32, reduce| SoFar {
                dealt: before.dealt | if amount > 0 { bit } else { 0 },
                reduce,
                draining: (before.draining + if drains { amount } else { 0 }).min(limits::AMOUNT),
            };
            for (so_far, amounts) in rolled.taken(&blow.context, before.reduce, after, effort)? {
                effort.spend(1, Effort::PLAY)?;
                sums.entry(so_far).or_default().absorb(&sum.plus(&amounts, effort)?, 1.0, effort)?;
            }
        }
    }
    let kinds = |dealt: u128| {
        let all = (0..).zip(&known.defences);
        all.filter(|&(place, _)| dealt.unbounded_shr(place) & 1 == 1).map(|(_, &(kind, _))| kind).collect()
    };
    Ok(sums.into_iter().map(|(it, totals)| Case { kinds: kinds(it.dealt), draining: it.draining, totals }).collect())
}

/// The dice of one damage type.
struct Rolled {
    defence: Defence,
    full: Distribution,
    halved: Distribution,
    die: Option<u32>,
}

impl Rolled {
    fn new(blow: &Blow, kind: Option<Id>, defence: Defence, effort: &Effort) -> Counted<Self> {
        let (mut by_share, mut die) = ([None::<Distribution>, None], None);
        for (part, share, doubled) in parts(blow).filter(|(part, ..)| part.kind == kind) {
            die = die.max(part.amount.largest_die());
            let Some(sum) = by_share.get_mut(share as usize).filter(|_| !defence.immune) else { continue };
            let amount = if doubled { &part.amount.doubled() } else { &part.amount };
            let totals = Distribution::of(&amount.pools, amount.flat, effort)?.clamped(0, i32::MAX);
            *sum = Some(match sum.take() {
                Some(sum) => sum.plus(&totals, effort)?,
                None => totals,
            });
        }
        let [full, halved] = by_share.map(|sum| sum.unwrap_or_else(|| Distribution::point(0, 1.0)));
        Ok(Self { defence, full, halved, die })
    }

    /// What gets past the defence, sorted by `case`, which is given the amount and what is left of `reduce`.
    fn taken(
        &self,
        context: &DamageContext,
        reduce: i32,
        case: impl Fn(i32, i32) -> SoFar,
        effort: &Effort,
    ) -> Counted<Vec<(SoFar, Distribution)>> {
        let (mut cases, none, mut extra) = (Vec::<(SoFar, Distribution)>::new(), Distribution::point(0, 1.0), None);
        if let Some(dice) = self.defence.extra([1, 0, 0], self.die, context) {
            extra = Some(Distribution::of(&dice.pools, dice.flat, effort)?);
        }
        let pairs = self.full.range().len().saturating_mul(self.halved.range().len());
        effort.spend(pairs, extra.as_ref().unwrap_or(&none).range().len() * Effort::AMOUNT)?;
        for (halved, of_halved) in self.halved.possible() {
            for (full, of_full) in self.full.possible() {
                let by_share = [full, halved, 0];
                let extra = extra.as_ref().filter(|_| self.defence.extra(by_share, self.die, context).is_some());
                for (extra, of_extra) in extra.unwrap_or(&none).possible() {
                    let mut left = reduce;
                    let amount = self.defence.lets_through(by_share, extra, context, &mut left, |_, _, _| {});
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
