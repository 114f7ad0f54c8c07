//! What a creature's features put between it and one source of damage.

use crate::rules::{Adjustment, DamageContext, Defence, Portion, Stats};
use crate::word::Id;

/// Each list of damage types stands for all types when it is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Guard {
    pub(super) reduces: Vec<(Vec<Id>, i32)>,
    pub(super) halves: bool,
    pub(super) resists: Vec<Vec<Id>>,
    pub(super) cancels: Vec<Vec<Id>>,
    pub(super) absorbs: Vec<Vec<Id>>,
}

pub(super) fn covers(kinds: &[Id], kind: Option<Id>) -> bool {
    kinds.is_empty() || kind.is_some_and(|kind| kinds.contains(&kind))
}

impl Guard {
    /// What is left of each of its reductions.
    pub fn reductions(&mut self) -> impl Iterator<Item = &mut i32> {
        self.reduces.iter_mut().map(|it| &mut it.1)
    }

    /// As [`Defence::lets_through`], with its own part in each step. It uses up its reductions.
    pub fn lets_through(
        &mut self,
        (mut defence, kind): (Defence, Option<Id>),
        (by_share, extra): ([i32; 3], i32),
        context: &DamageContext,
        typed: &mut i32,
        tell: impl FnMut(Adjustment, i32, i32),
    ) -> i32 {
        defence.resists |= self.resists.iter().any(|kinds| covers(kinds, kind));
        defence.resists &= kind.is_none() || kind != context.unresisted;
        defence.immune |= self.cancels.iter().chain(&self.absorbs).any(|kinds| covers(kinds, kind));
        let own = self.reduces.iter_mut().filter(|(kinds, _)| covers(kinds, kind)).map(|it| &mut it.1);
        let mut reductions: smallvec::SmallVec<[&mut i32; 2]> = own.chain([typed]).collect();
        let all: i32 = reductions.iter().map(|it| **it).sum();
        let (mut left, context) = (all, DamageContext { halve: context.halve || self.halves, ..*context });
        let taken = defence.lets_through(by_share, extra, &context, &mut left, tell);
        let mut used = all - left;
        for reduction in &mut reductions {
            let part = used.min(**reduction);
            (**reduction, used) = (**reduction - part, used - part);
        }
        taken
    }

    /// The damage that it would take, leaving out dice that injuries add.
    pub(super) fn foresee(mut self, stats: Stats, portions: &[Portion], context: &DamageContext) -> i32 {
        let mut typed = context.reduce;
        let kinds = itertools::Itertools::unique(portions.iter().map(|it| it.kind));
        let taken = |kind| {
            let amounts = (Portion::by_share(portions, kind).0, 0);
            self.lets_through((stats.defence(kind, context), kind), amounts, context, &mut typed, |_, _, _| {})
        };
        kinds.map(taken).fold(0, i32::saturating_add)
    }
}
