//! What a creature's features put between it and one source of damage.

use crate::rules::{Adjustment, DamageContext, Defence, Portion, Stats};
use crate::word::Id;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Guard {
    pub(super) halves: bool,
    /// Each with its damage types, which are all if there are none.
    pub(super) by_type: Vec<(Vec<Id>, Protection)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Protection {
    Reduces(i32),
    Resists,
    Cancels,
    Absorbs,
}

fn covers(kinds: &[Id], kind: Option<Id>) -> bool {
    kinds.is_empty() || kind.is_some_and(|kind| kinds.contains(&kind))
}

impl Protection {
    fn reduction(&mut self) -> Option<&mut i32> {
        if let Self::Reduces(by) = self { Some(by) } else { None }
    }
}

impl Guard {
    /// What is left of each of its reductions.
    pub fn reductions(&mut self) -> impl Iterator<Item = &mut i32> {
        self.by_type.iter_mut().filter_map(|it| it.1.reduction())
    }

    pub(super) fn absorbs(&self, kind: Option<Id>) -> bool {
        self.by_type.iter().any(|(kinds, how)| *how == Protection::Absorbs && covers(kinds, kind))
    }

    /// As [`Defence::lets_through`], with its own part in each step. It uses up its reductions.
    #[inline]
    pub fn lets_through(
        &mut self,
        (mut defence, kind): (Defence, Option<Id>),
        (by_share, extra): ([i32; 3], i32),
        context: &DamageContext,
        typed: &mut i32,
        tell: impl FnMut(Adjustment, i32, i32),
    ) -> i32 {
        let mut all = *typed;
        for (_, how) in self.by_type.iter().filter(|(kinds, _)| covers(kinds, kind)) {
            match how {
                Protection::Reduces(by) => all += by,
                Protection::Resists => defence.resists = true,
                Protection::Cancels | Protection::Absorbs => defence.immune = true,
            }
        }
        defence.resists &= kind.is_none() || kind != context.unresisted;
        let mut left = all;
        let taken = defence.lets_through(by_share, extra, context.halve || self.halves, &mut left, tell);
        let mut used = all - left;
        let own = self.by_type.iter_mut().filter(|(kinds, _)| covers(kinds, kind));
        for reduction in own.filter_map(|it| it.1.reduction()) {
            let part = used.min(*reduction);
            (*reduction, used) = (*reduction - part, used - part);
        }
        *typed -= used.min(*typed);
        taken
    }

    /// The damage that it would take, leaving out dice that injuries add.
    pub(super) fn foresee(&self, stats: Stats, portions: &[Portion], context: &DamageContext) -> i32 {
        let mut guard = self.clone();
        let (mut typed, mut taken) = (context.reduce, 0_i32);
        for kind in Portion::kinds(portions) {
            let (defence, amounts) = ((stats.defence(kind, context), kind), (Portion::by_share(portions, kind).0, 0));
            taken = taken.saturating_add(guard.lets_through(defence, amounts, context, &mut typed, |_, _, _| {}));
        }
        taken
    }
}
