//! Gaining and ending conditions, concentration, and what follows from a creature's new state.

use super::{Ending, EventKind, Note, Play, Test, TestKind};
use crate::creature::{Condition, Until};
use crate::dice::{CreatureId, Label, Played};
use crate::limits;
use crate::pack::{BASE, Edition, Effect, Topic};
use crate::refusal::{Obstacle, refuse};
use crate::word::Id;

impl Play<'_> {
    /// A condition by hand. One with levels goes up by one, unless its level is given.
    pub fn add_condition(&mut self, who: CreatureId, condition: Condition) -> Played {
        self.must_live(who)?;
        if self.table[who].conditions.len() >= limits::ENTRIES {
            refuse!("A creature can have at most {} conditions. End some first.", limits::ENTRIES);
        }
        self.gain(who, condition)?;
        self.settle(who)
    }

    /// Ends a condition by hand, and any injury that is that condition. One with levels loses one.
    pub fn end_condition(&mut self, who: CreatureId, id: Id) -> Played {
        let (creature, name) = (&self.table[who], self.pack.condition_name(id));
        if id == BASE.unconscious && creature.is_down() {
            refuse!(Obstacle::AtZeroHitPoints => "{} is at 0 hit points.", creature.name);
        }
        if id == BASE.prone && creature.is_alive() && self.stats(who).has(id) && !self.stats(who).can_stand_up() {
            self.note(who, Note::CannotStand);
        }
        if !self.lose(who, id, Ending::ByHand) && self.stats(who).has(id) {
            refuse!("{} is {name} because of something else. End that instead.", self.table[who].name);
        }
        Ok(())
    }

    pub(super) fn gain(&mut self, who: CreatureId, mut condition: Condition) -> Played {
        let (id, edition) = (condition.id, self.table.options.edition);
        if self.stats(who).is_immune_to_condition(id) {
            self.tell(who, EventKind::Resisted { id });
            return Ok(());
        }
        let brief = |effect: &Effect| matches!(effect, Effect::EndsAtTurnStart);
        match condition.until {
            Until::Ended if self.table.current().is_some() && self.stats(who).would_give(&condition, brief) => {
                condition.until = Until::TurnStart(who);
            }
            Until::Clock(_) => condition.began_in = self.table.current(),
            _ => {}
        }
        let def = self.pack.conditions.get(&id);
        let levels = def.map_or(0, |def| def.levels(edition).len()).min(u8::MAX.into()) as u8;
        // Entries that end in different ways each keep their own end.
        let replaced = |old: &Condition| old.id == id && (levels > 0 || ends_alike(old, &condition));
        let creature = &mut self.table[who];
        let old = creature.conditions.iter().position(replaced).map(|place| creature.conditions.remove(place));
        if condition.level == 0 {
            condition.level = old.map_or(0, |old| old.level).saturating_add(1);
        }
        condition.level = condition.level.min(levels);
        let (until, level) = (condition.until, condition.level);
        // The last of a name counts, so a weaker casting waits behind a stronger.
        let stronger = creature.conditions.iter().position(|old| old.id == id && slot(old) > slot(&condition));
        match stronger.filter(|_| condition.applied.is_some()) {
            Some(place) => creature.conditions.insert(place, condition),
            None => creature.conditions.push(condition),
        }
        self.tell(who, EventKind::Gained { id, until, level });
        if def.is_some() { self.begin(who, id, level) } else { Ok(()) }
    }

    /// Says whether there was anything to lose.
    pub(super) fn lose(&mut self, who: CreatureId, id: Id, how: Ending) -> bool {
        let (pack, told) = (self.pack, self.events.len());
        self.end_injuries(who, how, |injury| {
            pack.injuries.get(&injury.id).is_some_and(|def| def.condition == Some(id))
        });
        match self.table[who].conditions.iter().position(|condition| condition.id == id) {
            Some(place) if self.table[who].conditions[place].level > 1 => {
                let condition = &mut self.table[who].conditions[place];
                condition.level -= 1;
                let (until, level) = (condition.until, condition.level);
                self.tell(who, EventKind::Gained { id, until, level });
            }
            Some(_) => self.end_conditions(who, |condition| condition.id == id),
            None => {}
        }
        // Whatever ends Paralyzed ends Hold Person.
        self.end_conditions(who, |it| it.applied.is_some() && it.effects.contains(&Effect::Condition(id)));
        self.events.len() > told
    }

    #[inline]
    pub fn end_conditions(&mut self, who: CreatureId, ended: impl Fn(&Condition) -> bool) {
        if self.table[who].conditions.iter().any(&ended) {
            self.end_each(who, &ended);
        }
    }

    fn end_each(&mut self, who: CreatureId, ended: &dyn Fn(&Condition) -> bool) {
        while let Some(place) = self.table[who].conditions.iter().position(ended) {
            let conditions = &mut self.table[who].conditions;
            let condition = conditions.remove(place);
            let id = condition.id;
            if conditions.iter().all(|other| other.id != id) {
                self.tell(who, EventKind::Lost { id });
            }
            if id == BASE.concentrating || condition.by.is_some() {
                self.untie(who, condition);
            }
            self.cap_hit_points(who);
            self.end_what_needed(who, id);
            self.update_ties(who);
        }
    }

    /// Ends the lasting effects that hold only while it has this condition, if it no longer does.
    fn end_what_needed(&mut self, who: CreatureId, id: Id) {
        let needs_it = |it: &Condition| it.lasting().is_some_and(|lasting| lasting.while_has == Some(id));
        let all = &self.table[who].conditions;
        if let Some(needy) = all.iter().find(|it| needs_it(it) && !self.stats(who).has(id)).map(|it| it.id) {
            self.end_lasting(who, needy);
        }
    }

    fn end_lasting(&mut self, who: CreatureId, id: Id) {
        self.end_conditions(who, |it| it.id == id && it.applied.is_some());
    }

    /// What has ended may have raised its maximum.
    pub(super) fn cap_hit_points(&mut self, who: CreatureId) {
        if let Some(max) = self.table.summary(who, |it| it.max_hp) {
            *self.table.counters(who).hp = self.table[who].hp.min(max.max(1));
        }
    }

    pub(super) fn knock_prone(&mut self, who: CreatureId) -> Played {
        let creature = &self.table[who];
        let prone = Condition::new(BASE.prone, Until::Ended);
        if !creature.is_alive() || creature.conditions.iter().any(|it| it.id == prone.id && *it == prone) {
            return Ok(());
        }
        self.gain(who, prone)
    }

    pub(super) fn keep_concentration(&mut self, who: CreatureId, taken: i32) -> Played {
        let stats = self.stats(who);
        if !stats.creature.is_concentrating() || stats.is_incapacitated() {
            return Ok(());
        }
        let dc = stats.concentration_dc(taken);
        if !self.roll(who, Label::Concentration, &Test::new(TestKind::Concentration), Some(dc))?.meets(dc) {
            self.lose(who, BASE.concentrating, Ending::Save);
        }
        Ok(())
    }

    /// Draws what follows from a creature's state: conditions that it cannot keep, a lower maximum, and falling.
    pub fn settle(&mut self, who: CreatureId) -> Played {
        self.settle_on_the_spot(who);
        if self.table[who].height > 0 && !self.stats(who).stays_aloft() {
            let feet = self.table[who].height;
            self.tell(who, EventKind::Falls { feet });
            self.table[who].height = 0;
            if self.table[who].is_alive() {
                self.fall(who, feet, None, false)?;
            }
        }
        Ok(())
    }

    pub(super) fn settle_on_the_spot(&mut self, who: CreatureId) {
        if self.table.summary(who, |it| it.is_unsettled) {
            self.end_what_it_cannot_keep(who);
        }
        self.update_ties(who);
        match self.table.summary(who, |it| it.max_hp) {
            Some(0) if self.table[who].is_alive() => self.die(who, false),
            Some(max) => {
                let hp = self.table.counters(who).hp;
                *hp = max.min(*hp);
            }
            None => {}
        }
    }

    #[cold]
    fn end_what_it_cannot_keep(&mut self, who: CreatureId) {
        if self.stats(who).is_distracted() {
            self.lose(who, BASE.concentrating, Ending::Save);
        }
        let stopped = self.stats(who).conditions_stopped();
        self.end_conditions(who, |condition| stopped.contains(&condition.id));
    }
}

fn slot(condition: &Condition) -> u8 {
    condition.applied.as_ref().map_or(0, |it| it.numbers.slot)
}

fn ends_alike(old: &Condition, new: &Condition) -> bool {
    match (old.until, new.until) {
        _ if (old.by, old.applied.is_some()) != (new.by, new.applied.is_some()) => false,
        _ if new.applied.is_some() => slot(old) <= slot(new),
        _ if old.save != new.save => false,
        (Until::TurnEnd(old, was), Until::TurnEnd(new, is)) => old == new && was.turns <= is.turns,
        (Until::Clock(old), Until::Clock(new)) => old <= new,
        (old, new) => old == new,
    }
}

impl super::Stats<'_> {
    pub fn concentration_dc(self, taken: i32) -> i32 {
        (taken / 2).clamp(10, if self.options.edition == Edition::Y2024 { 30 } else { i32::MAX })
    }

    fn is_distracted(self) -> bool {
        self.creature.is_concentrating() && self.is_incapacitated()
    }

    /// Whether its state may end one of its conditions.
    pub(super) fn is_unsettled(self) -> bool {
        !self.creature.conditions.is_empty()
            && (self.is_distracted() || self.is_affected_in(Topic::Conditions) || !self.conditions_stopped().is_empty())
    }

    /// Those that need it to act and move, if it cannot, and the lasting effects that another condition stops.
    fn conditions_stopped(self) -> Vec<Id> {
        let mut stopped = Vec::new();
        self.each_effect(Topic::Conditions, |cause, effect| {
            if let (Some(id), Effect::EndsIfStopped) = (cause.source.condition(), effect) {
                stopped.push(id);
            }
        });
        stopped.retain(|_| self.is_incapacitated() || self.top_speed() == 0);
        let has = |id| self.has(id);
        for (condition, lasting) in self.creature.conditions.iter().filter_map(|it| Some((it, it.lasting()?))) {
            if lasting.passive.stopped_by.is_some_and(has) || lasting.while_has.is_some_and(|id| !has(id)) {
                stopped.push(condition.id);
            }
        }
        stopped
    }

    pub fn stays_aloft(self) -> bool {
        self.sheet().speed.hover || (self.fly_speed() > 0 && !self.any(Topic::Other, |effect| *effect == Effect::Falls))
    }
}
