//! Dropping to 0 hit points, death saves, death and revival.

use super::{Ending, EventKind, FeatureEvent, Note, Play, Roll, Stats, Test, TestKind};
#[cfg(feature = "app")]
use crate::creature::Skill;
use crate::creature::{Condition, Status};
use crate::dice::{CreatureId, Label, Played};
use crate::feature::When;
use crate::pack::{BASE, Edition, Effect, Topic};
use crate::refusal::{Obstacle, refuse};
use crate::word::Id;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeathSave {
    Wakes,
    Success,
    Failure,
    TwoFailures,
}

impl DeathSave {
    pub const DC: i32 = 10;
    /// Successes that make it stable, and failures that kill.
    pub const NEEDED: u8 = 3;

    pub fn of(roll: Roll) -> Self {
        match roll {
            Roll { natural: 20, .. } => Self::Wakes,
            Roll { natural: 1, .. } | Roll { total: ..1, .. } => Self::TwoFailures,
            _ if roll.meets(Self::DC) => Self::Success,
            _ => Self::Failure,
        }
    }
}

impl Stats<'_> {
    /// Everything that is added to its death saves, dice apart.
    pub fn death_modifier(self) -> i32 {
        self.modifiers(&Test::new(TestKind::Death)).bonus
    }

    /// The penalty that each injury gives for being one. A kind that stacks counts once.
    pub(super) fn each_death_penalty(self, mut visit: impl FnMut(Id, i32)) {
        let injuries = &self.creature.injuries;
        let counts = |it: &&crate::creature::Injury| {
            (!it.is_fixed() || self.options.fixed_injuries_count) && !self.is_dormant(it)
        };
        let counted = || injuries.iter().filter(counts);
        for (place, injury) in counted().enumerate() {
            let Some(def) = self.pack.injuries.get(&injury.id) else { continue };
            let again = def.stacks && counted().take(place).any(|earlier| earlier.id == injury.id);
            if def.death_saves != 0 && !again {
                visit(injury.id, def.death_saves);
            }
        }
    }
}

impl Play<'_> {
    pub(super) fn must_live(&self, who: CreatureId) -> Played {
        let creature = &self.table[who];
        if !creature.is_alive() {
            refuse!(Obstacle::Dead => "{} is dead.", creature.name);
        }
        Ok(())
    }

    /// A monster dies. A character or an ally falls unconscious and is dying.
    pub fn drop_to_zero(&mut self, who: CreatureId) -> Played {
        let stats = self.stats(who);
        if stats.creature.conditions.iter().any(Condition::is_summons)
            || !(stats.creature.in_party() || stats.defers_death())
        {
            self.die(who, false);
            return Ok(());
        } else if stats.defers_death() {
            self.set_status(who, Status::Stable, 0);
            self.tell_feature(who, FeatureEvent::Lingers);
        } else {
            self.set_status(who, Status::Dying, 0);
            self.tell(who, EventKind::Dropped);
        }
        self.leave_shape(who);
        self.begin(who, BASE.unconscious, 0)
    }

    pub fn die(&mut self, who: CreatureId, outright: bool) {
        if self.table[who].conditions.iter().any(Condition::is_summons) {
            return self.vanish(who);
        }
        self.end_life(who);
        self.tell(who, EventKind::Died { outright });
        self.cut_ties(who);
        if self.awaits(When::Dies.bit()) {
            self.backlog.died.push(who);
        }
    }

    pub(super) fn end_life(&mut self, who: CreatureId) {
        let creature = &mut self.table[who];
        (creature.status, creature.hp, creature.temp_hp) = (Status::Dead, 0, 0);
        (creature.stable_since, creature.wakes_at) = (None, None);
    }

    /// Any change of status starts the death saves afresh.
    pub(super) fn set_status(&mut self, who: CreatureId, status: Status, hp: i32) {
        let clock = self.table.scene.clock;
        let creature = &mut self.table[who];
        (creature.status, creature.successes, creature.failures) = (status, 0, 0);
        creature.hp = if creature.tracks_hp() { hp } else { 0 };
        (creature.stable_since, creature.wakes_at) = ((status == Status::Stable).then_some(clock), None);
    }

    pub(super) fn wake(&mut self, who: CreatureId, hp: i32) {
        self.set_status(who, Status::Up, hp);
        self.tell(who, EventKind::Woke { hp });
        self.update_ties(who);
    }

    pub(super) fn fail_by_damage(&mut self, who: CreatureId, crit: bool) {
        if self.table[who].status == Status::Stable {
            self.set_status(who, Status::Dying, 0);
        }
        let count = 1 + u8::from(crit);
        let failures = self.add_failures(who, count);
        self.tell(who, EventKind::FailedByDamage { count, failures });
        if failures == DeathSave::NEEDED {
            self.die(who, false);
        }
    }

    fn add_failures(&mut self, who: CreatureId, count: u8) -> u8 {
        let failures = self.table.counters(who).failures;
        *failures = failures.saturating_add(count).min(DeathSave::NEEDED);
        *failures
    }

    /// Only the game master knows when a creature with no hit points here has dropped, so this tells us.
    fn must_be_dying(&mut self, who: CreatureId) -> Played {
        let creature = &self.table[who];
        match creature.status {
            Status::Dying => Ok(()),
            Status::Up if !creature.tracks_hp() && creature.in_party() => {
                self.drop_to_zero(who)?;
                self.settle(who)
            }
            status => refuse!("{} is not dying, but {status}.", creature.name),
        }
    }

    pub fn death_save(&mut self, who: CreatureId) -> Played {
        self.must_be_dying(who)?;
        if self.table.current().is_some() && std::mem::replace(&mut self.table.counters(who).turn.death_saved, true) {
            self.note(who, Note::SecondDeathSave);
        }
        let roll = self.roll(who, Label::Death, &Test::new(TestKind::Death), Some(DeathSave::DC))?;
        let result = DeathSave::of(roll);
        match result {
            DeathSave::Wakes => {}
            DeathSave::Success => *self.table.counters(who).successes = self.table[who].successes.saturating_add(1),
            DeathSave::Failure => _ = self.add_failures(who, 1),
            DeathSave::TwoFailures => _ = self.add_failures(who, 2),
        }
        let (successes, failures) = (self.table[who].successes, self.table[who].failures);
        self.tell(who, EventKind::DeathSaved { result, successes, failures });
        match result {
            DeathSave::Wakes => self.wake(who, 1),
            _ if failures >= DeathSave::NEEDED => self.die(who, false),
            _ if successes >= DeathSave::NEEDED => self.stabilize(who)?,
            _ => {}
        }
        Ok(())
    }

    pub fn stabilize(&mut self, who: CreatureId) -> Played {
        self.must_be_dying(who)?;
        self.set_status(who, Status::Stable, 0);
        self.tell(who, EventKind::Stabilized);
        Ok(())
    }

    /// The base game's way to stabilize another: a DC 10 Medicine check.
    #[cfg(feature = "app")]
    pub fn first_aid(&mut self, helper: CreatureId, patient: CreatureId) -> Played {
        const DC: i32 = 10;
        let test = Test { hands: self.hands(helper, None)?, ..Test::new(TestKind::Skill(Skill::Medicine)) };
        if self.roll(helper, Label::Check, &test, Some(DC))?.meets(DC) { self.stabilize(patient) } else { Ok(()) }
    }

    /// Back to life, prone, with its injuries as they were.
    pub fn revive(&mut self, who: CreatureId, hp: i32) -> Played {
        let creature = &self.table[who];
        if creature.is_alive() {
            refuse!(Obstacle::NotDead => "{} is not dead.", creature.name);
        }
        if self.table.options.edition == Edition::Y2024 {
            self.lose(who, BASE.exhaustion, Ending::ByHand);
        }
        self.return_to_life(who, hp)?;
        self.tell(who, EventKind::Revived { hp: self.table[who].hp });
        self.knock_prone(who)
    }

    pub(super) fn return_to_life(&mut self, who: CreatureId, hp: i32) -> Played {
        // What killed it must not kill it again at once.
        if self.stats(who).any(Topic::Other, |effect| *effect == Effect::Dies) {
            self.lose(who, BASE.exhaustion, Ending::ByHand);
        }
        if self.stats(who).max_hp() == Some(0) {
            self.table[who].drained = 0;
        }
        let max = self.stats(who).max_hp().unwrap_or(hp);
        self.set_status(who, Status::Up, hp.min(max));
        self.update_ties(who);
        self.join(who, None)
    }
}
