//! What is kept in mind while one trigger is played.

use std::sync::Arc;

use smallvec::SmallVec;

use super::held::HeldFeature;
use super::situation::{Harms, InHand, Situation};
use crate::creature::{Action, Sheet};
use crate::dice::CreatureId;
use crate::feature::{Part, Step, Trigger, When};
use crate::rules::{Aim, DamageContext, StatChange, Target};

pub(super) type Form<'a> = Option<(&'a Arc<Sheet>, usize)>;

/// What the targets of an area share: each roll, by its key.
pub(super) type Shared = SmallVec<[(usize, i32); 4]>;

/// One trigger as it is being played.
pub(super) struct Run<'a> {
    pub held: &'a HeldFeature,
    pub trigger: &'a Trigger,
    pub aim: &'a Aim,
    pub form: Form<'a>,
    pub shared: Shared,
    /// Whom its rolls have gone against.
    pub landed: SmallVec<[CreatureId; 4]>,
    /// Whom a part has reached.
    pub reached: SmallVec<[CreatureId; 4]>,
    /// What was added to an area's damage, once that has been asked.
    pub for_area: Option<Box<InHand>>,
}

/// Parts that follow one another to the same creatures, and deal their damage as one source.
#[derive(Clone, Copy)]
pub(super) struct Group<'a> {
    pub first: &'a Part,
    pub more: &'a [Part],
}

impl<'a> Group<'a> {
    #[inline(always)]
    fn get(self, place: usize) -> Option<&'a Part> {
        if place == 0 { Some(self.first) } else { self.more.get(place - 1) }
    }

    #[inline(always)]
    pub fn parts(self) -> impl Iterator<Item = &'a Part> {
        (0..).map_while(move |place| self.get(place))
    }
}

/// What some parts do to one creature.
pub(super) struct Blow<'a> {
    pub target: Target,
    pub group: Group<'a>,
    /// Made when it is first needed.
    pub context: Option<DamageContext>,
    pub harms: Harms,
    /// The steps that wait for its damage, each with the DC of its part.
    pub later: SmallVec<[(&'a Step, i32); 2]>,
    /// The attack that it comes from, and whether that hit.
    pub attack: Option<(&'static Action, bool)>,
}

impl<'a> Run<'a> {
    #[inline(always)]
    pub fn new(held: &'a HeldFeature, trigger: &'a Trigger, aim: &'a Aim, form: Form<'a>) -> Self {
        Self {
            held,
            trigger,
            aim,
            form,
            shared: Shared::new(),
            landed: SmallVec::new(),
            reached: SmallVec::new(),
            for_area: None,
        }
    }
}

/// What was changed as it was cast, which is in hand only for a spell that the table casts.
#[inline(always)]
pub(super) fn casting<'s>(run: &Run, now: &'s Situation) -> impl Iterator<Item = StatChange> + use<'s> {
    (if run.trigger.when == When::Used { &now.hand.changes[..] } else { &[] }).iter().map(|it| it.1)
}
