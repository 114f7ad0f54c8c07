//! What hangs on another creature: on its concentration, its aura or its grip.

use super::event::FeatureEvent;
use super::held::HeldFeature;
use super::situation::Situation;
use super::waiting::{GRIPS, TIES};
use crate::creature::{Condition, Creature, Until};
use crate::dice::{CreatureId, Played};
use crate::feature::When;
use crate::pack::{BASE, Topic};
use crate::rules::Play;

impl Play<'_> {
    /// Ends what it was concentrating on, and begins again.
    pub(in crate::rules) fn concentrate_anew(&mut self, who: CreatureId) -> Played {
        self.end_conditions(who, |it| it.id == BASE.concentrating);
        self.gain(who, Condition::new(BASE.concentrating, Until::Ended))
    }

    /// For something that is tied to it by hand. Call [`Self::check_concentration`] once that is there.
    pub fn concentrate(&mut self, who: CreatureId) -> Played {
        self.must_live(who)?;
        if self.table[who].is_concentrating() { Ok(()) } else { self.concentrate_anew(who) }
    }

    /// From now on its concentration lasts only while something is tied to it.
    pub fn check_concentration(&mut self, who: CreatureId) {
        if !self.table[who].is_concentrating() {
            return;
        }
        if self.table.living().flat_map(|it| &it.conditions).any(|it| it.tied && it.by == Some(who)) {
            let own = self.table[who].conditions.iter_mut().filter(|it| it.id == BASE.concentrating);
            own.for_each(|it| it.tied = true);
            self.settle_on_the_spot(who);
        } else {
            self.end_conditions(who, |it| it.id == BASE.concentrating);
        }
    }

    /// The same after a spell that answered a moment, unless its steps still wait for the blow.
    pub(super) fn check_concentration_of(&mut self, held: &HeldFeature, now: &Situation) {
        if held.concentrates() && now.hand.later.iter().all(|it| it.held.of != held.of) {
            self.check_concentration(held.bearer);
        }
    }

    pub(super) fn end_everywhere(&mut self, ended: impl Fn(&Condition) -> bool + Copy) {
        for place in 0..self.table.creatures.len() {
            let creature = &self.table.creatures[place];
            if creature.conditions.iter().any(ended) {
                self.end_conditions(creature.id, ended);
            }
        }
    }

    /// What goes with a condition that has just ended.
    #[inline(never)]
    pub(in crate::rules) fn untie(&mut self, who: CreatureId, condition: Condition) {
        if condition.id == BASE.concentrating {
            if !self.table[who].is_concentrating() {
                self.end_everywhere(|it| it.tied && it.by == Some(who));
            }
            return;
        }
        // What came with a grapple goes with it.
        if condition.id == BASE.grappled && condition.escape.is_some() {
            let grip = (condition.by, condition.escape);
            self.end_conditions(who, |it| (it.by, it.escape) == grip && it.applied.is_none());
        }
        if condition.is_summons() && self.table.is_alive(who) {
            self.vanish(who);
        }
        if self.table[who].shape.as_ref().is_some_and(|shape| shape.lasting == condition.id) {
            self.revert(who);
        }
        let passive = condition.lasting().map(|lasting| &lasting.passive);
        if passive.is_some_and(|it| it.zone.is_some()) {
            let zone = condition.id;
            self.end_everywhere(|it| it.is_within(who, zone));
        }
        self.let_go_of(&condition);
        if passive.is_some_and(|it| it.triggers.iter().any(|trigger| trigger.when == When::Ends)) {
            self.backlog.ended.push((who, condition));
        }
    }

    /// The concentration that held it ends, if it holds nothing else.
    fn let_go_of(&mut self, condition: &Condition) {
        let holder = condition.by.filter(|_| condition.tied).and_then(|by| self.table.get(by));
        if let Some(holder) = holder.filter(|it| it.conditions.iter().any(|it| it.id == BASE.concentrating && it.tied))
        {
            self.check_concentration(holder.id);
        }
    }

    /// It leaves the table when the command ends.
    pub(in crate::rules) fn vanish(&mut self, who: CreatureId) {
        self.backlog.leaving.push(who);
        self.end_life(who);
        self.tell_feature(who, FeatureEvent::Vanished);
        self.cut_ties(who);
    }

    /// For one who has died or is leaving.
    pub(in crate::rules) fn cut_ties(&mut self, who: CreatureId) {
        self.end_conditions(who, |it| it.id == BASE.concentrating);
        if self.awaits(TIES) {
            // A zone that needs no concentration, such as a patch of grease, outlasts its caster.
            self.end_conditions(who, |it| {
                it.by.is_some() && (it.tied || it.lasting().is_none_or(|it| it.passive.zone.is_none()))
            });
            self.update_ties(who);
        }
    }

    /// For one who is taken off the table.
    pub(in crate::rules) fn cut_all_ties(&mut self, who: CreatureId) {
        if self.awaits(TIES) {
            self.end_conditions(who, |it| it.tied || it.applied.is_some());
            let needs_it =
                |it: &Condition| it.escape.is_some() || it.applied.as_ref().is_some_and(|it| it.zone.is_some());
            self.end_everywhere(|it| it.by == Some(who) && (it.tied || needs_it(it)));
        }
    }

    /// Its auras stop and start with its state, and its grip fails when it is incapacitated.
    #[inline]
    pub(in crate::rules) fn update_ties(&mut self, owner: CreatureId) {
        let (has_aura, topics) = self.table.summary(owner, |it| (it.has_aura, it.topics));
        if topics & Topic::Acting.bit() != 0 && self.awaits(GRIPS) && self.stats(owner).is_incapacitated() {
            self.end_everywhere(|it| it.by == Some(owner) && it.escape.is_some() && it.gives(BASE.grappled));
        }
        if has_aura {
            self.update_auras(owner);
        }
    }

    #[inline(never)]
    fn update_auras(&mut self, owner: CreatureId) {
        for aura in self.stats(owner).zones().iter().filter(|it| it.lasting.is_none()) {
            let stopped = !self.table[owner].is_alive() || self.stats(owner).is_stopped(aura.passive());
            let is_behind = |it: &Condition| it.is_within(owner, aura.of) && it.is_suspended() != stopped;
            for place in 0..self.table.creatures.len() {
                let Creature { id, ref conditions, .. } = self.table.creatures[place];
                if conditions.iter().any(is_behind) {
                    let within = self.table[id].conditions.iter_mut().filter(|it| it.is_within(owner, aura.of));
                    within.filter_map(|it| it.applied.as_mut()).for_each(|applied| applied.suspended = stopped);
                }
            }
        }
    }
}
