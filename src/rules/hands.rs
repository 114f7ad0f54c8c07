//! Which hands a creature can use, and which it does.

use super::{Event, EventKind, Note, Play, Stats};
use crate::creature::{Hands, Limb, Side};
use crate::dice::{CreatureId, Played};
use crate::refusal::Refusal;

impl Stats<'_> {
    /// Whether it can use its left arm, and its right.
    #[inline(always)]
    pub(super) fn good_arms(self) -> [bool; 2] {
        self.cached(
            |cache| &cache.good_arms,
            |it| [it.can_use(Limb::arm(Side::Left)), it.can_use(Limb::arm(Side::Right))],
        )
    }

    /// The right hand, or the left if the right is broken or missing, or neither.
    #[inline(always)]
    pub fn usual_hand(self) -> Hands {
        match self.good_arms() {
            [_, true] => Hands::Right,
            [true, false] => Hands::Left,
            [false, false] => Hands::None,
        }
    }

    /// An arm that these hands need, and that it cannot use.
    #[inline(always)]
    pub fn arm_wanting(self, hands: Hands) -> Option<Side> {
        match (hands, self.good_arms()) {
            (_, [true, true]) => None,
            (Hands::Left | Hands::Both, [false, _]) => Some(Side::Left),
            (Hands::Right | Hands::Both, [_, false]) => Some(Side::Right),
            _ => None,
        }
    }

    /// The hands that were named, which must be usable, or else the usual one.
    #[inline(always)]
    pub fn hands(self, named: Option<Hands>) -> Result<Hands, Refusal> {
        let Some(hands) = named else { return Ok(self.usual_hand()) };
        match self.arm_wanting(hands) {
            Some(side) => Err(arm_refusal(&self.creature.name, hands, side)),
            None => Ok(hands),
        }
    }

    /// As [`Self::hands`], with a note when it has arms and can use neither.
    #[inline(always)]
    pub(super) fn hands_noted(self, named: Option<Hands>, events: &mut Vec<Event>) -> Played<Hands> {
        let hands = self.hands(named)?;
        if hands == Hands::None && named.is_none() && self.sheet().body.arms > 0 {
            events.push(Event { who: self.creature.id, what: EventKind::Note(Note::NoHand) });
        }
        Ok(hands)
    }
}

#[cold]
fn arm_refusal(name: &str, hands: Hands, side: Side) -> Refusal {
    let cause = format!("{name} cannot use the {side} arm");
    Refusal::new(match hands {
        Hands::Both => format!("{cause}, and this takes both hands. Do it with one, or not at all."),
        _ => format!("{cause}. Name the other hand."),
    })
}

impl Play<'_> {
    #[inline(never)]
    pub fn hands(&mut self, who: CreatureId, named: Option<Hands>) -> Played<Hands> {
        self.table.stats(who).hands_noted(named, self.events)
    }
}
