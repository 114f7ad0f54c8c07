//! Giving a creature an injury: stacking, reopening, escalating, and the one-off effects.

use smallvec::SmallVec;

use super::{Ending, EventKind, Fate, Play, Spared, Test, TestKind, Trigger, Wanted};
use crate::creature::{Armor, Condition, Injury, Limb, LimbKind, Side, Size, Skill, Timer, Until};
use crate::dice::{CreatureId, Label, Played};
use crate::limits;
use crate::pack::{BASE, Effect, Escalation, InjuryDef};
use crate::refusal::{Obstacle, refuse};
use crate::word::{Id, listed};

fn is_at_onset(effect: &Effect) -> bool {
    effect.is_one_off() || matches!(effect, Effect::Condition(_) | Effect::LimbUseless)
}

impl Play<'_> {
    /// An injury by hand. It needs as much healing as the threshold, unless `damage` says.
    pub fn injure(&mut self, who: CreatureId, id: Id, limb: Option<Limb>, damage: Option<i32>) -> Played {
        self.must_live(who)?;
        let (creature, name) = (&self.table[who], self.pack.injury_name(id));
        let kinds = self.pack.injuries.get(&id).map_or(&[][..], |def| &def.limbs);
        match limb {
            Some(_) if kinds.is_empty() => refuse!(Obstacle::NoSuchLimb => "{name} is not on a limb."),
            Some(limb) if !creature.sheet.body.limbs(kinds).any(|known| known == limb) => {
                let limbs = listed(creature.sheet.body.limbs(kinds).take(12), "or");
                let cause = format!("{} cannot have {name} on a {}.", creature.name, limb.spoken());
                if limbs.is_empty() {
                    refuse!(Obstacle::NoSuchLimb => "{cause}");
                }
                refuse!("{cause} Choose {limbs}.");
            }
            _ => {}
        }
        let damage = damage.unwrap_or_else(|| self.stats(who).threshold());
        let fate = self.fate(who, id, limb.as_ref().map(std::slice::from_ref))?;
        self.meet_fate(who, id, fate, damage, None)?;
        self.settle(who)
    }

    /// Removes the oldest matching entry by hand.
    pub fn cure(&mut self, who: CreatureId, wanted: Wanted) -> Played {
        let number = self.stats(who).matching(wanted)?[0].number;
        self.end_injuries(who, Ending::ByHand, |injury| injury.number == number);
        Ok(())
    }

    pub(super) fn meet_fate(
        &mut self,
        who: CreatureId,
        id: Id,
        fate: Fate,
        damage: i32,
        trigger: Option<Trigger>,
    ) -> Played {
        match fate {
            Fate::Suffers(id, limb) => return self.inflict(who, id, limb, damage, trigger),
            Fate::Lacks(limb) if id != self.pack.missing_part_injury => {
                self.tell(who, EventKind::Replaced { id, limb });
                let instead = self.pack.missing_part_injury;
                let fate = self.fate(who, instead, None)?;
                return self.meet_fate(who, instead, fate, damage, trigger);
            }
            Fate::Lacks(_) => self.tell(who, EventKind::Spared { id, why: Spared::Immune }),
            Fate::Spared(why) => self.tell(who, EventKind::Spared { id, why }),
        }
        Ok(())
    }

    fn inflict(
        &mut self,
        who: CreatureId,
        id: Id,
        limb: Option<Limb>,
        damage: i32,
        trigger: Option<Trigger>,
    ) -> Played {
        let Some(def) = self.pack.injuries.get(&id) else { return Ok(()) };
        let repeated = self.stats(who).entry_to_reopen(id, limb);
        if let Some(place) = repeated
            && self.escalate(who, place, def, damage, trigger)?
        {
            return Ok(());
        }
        let creature = &mut self.table[who];
        let on_armor = def.repair.is_some() && creature.sheet.armor != Armor::None && !creature.sheet.magic_armor;
        let mut injury = Injury {
            number: creature.injuries_taken.saturating_add(1),
            id,
            limb,
            damage,
            healing_left: (!on_armor).then_some(damage),
            fixed_until: None,
            fixed_in: None,
            timer: def.turns.filter(|_| !on_armor).map(Timer::new),
        };
        if let Some(old) = repeated.map(|place| &mut creature.injuries[place]) {
            let healing_left = injury.healing_left.map(|new| new.max(old.healing_left.unwrap_or(0)));
            injury = Injury { number: old.number, damage: healing_left.unwrap_or(damage), healing_left, ..injury };
            *old = injury;
        } else if creature.injuries.len() < limits::ENTRIES {
            creature.injuries_taken = injury.number;
            creature.injuries.push(injury);
        } else {
            self.tell(who, EventKind::Spared { id, why: Spared::TooMany });
            return Ok(());
        }
        self.tell(who, EventKind::Injured { injury, reopened: repeated.is_some(), trigger });
        let condition = def.condition.map(Effect::Condition);
        self.onset(who, limb, def.effects_on(limb).chain(&condition))
    }

    /// Replaces a repeated injury by what it escalates to, unless the creature is immune to that.
    fn escalate(
        &mut self,
        who: CreatureId,
        place: usize,
        def: &InjuryDef,
        damage: i32,
        trigger: Option<Trigger>,
    ) -> Played<bool> {
        let old = self.table[who].injuries[place];
        let remove = |play: &mut Self| play.end_injuries(who, Ending::Escalated, |injury| injury.number == old.number);
        match def.escalates {
            Some(Escalation::Condition { id, turns }) if !self.stats(who).is_immune_to_condition(id) => {
                remove(self);
                self.gain(who, Condition::new(id, Until::TurnEnd(who, Timer::new(turns))))?;
            }
            // Each step removes an entry, so injuries that escalate in a circle come to an end.
            Some(Escalation::Injury(id)) if !self.stats(who).is_immune_to_injury(id) => {
                remove(self);
                let kinds = self.pack.injuries.get(&id).map_or(&[][..], |def| &def.limbs);
                let same_limb = old.limb.filter(|limb| kinds.contains(&limb.kind));
                let fate = self.fate(who, id, same_limb.as_ref().map(std::slice::from_ref))?;
                self.meet_fate(who, id, fate, damage.max(old.healing_left.unwrap_or(0)), trigger)?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Applies those of the effects that happen once, when an injury or a condition begins.
    pub(super) fn onset<'e>(
        &mut self,
        who: CreatureId,
        limb: Option<Limb>,
        effects: impl Iterator<Item = &'e Effect>,
    ) -> Played {
        if self.depth >= limits::CHAIN {
            return Ok(());
        }
        self.depth += 1;
        for effect in effects {
            if is_at_onset(effect) && self.table[who].is_alive() {
                self.happen_once(who, limb, effect)?;
            }
        }
        self.depth -= 1;
        if self.depth == 0 {
            self.begun.clear();
        }
        Ok(())
    }

    /// The one-off effects of a condition. Conditions that give one another each begin once.
    pub(super) fn begin(&mut self, who: CreatureId, id: Id, level: u8) -> Played {
        let mut effects = SmallVec::<[&Effect; 8]>::new();
        if let Some(def) = self.pack.conditions.get(&id) {
            def.each_list(self.table.options.edition, level, |list| {
                for effect in list.iter().filter(|it| is_at_onset(it)) {
                    effects.push(effect);
                }
            });
        }
        if effects.is_empty() || self.begun.contains(&(id, level)) {
            return Ok(());
        }
        self.begun.push((id, level));
        self.onset(who, None, effects.iter().copied())
    }

    fn happen_once(&mut self, who: CreatureId, limb: Option<Limb>, effect: &Effect) -> Played {
        match *effect {
            Effect::BriefCondition { condition, turns } => {
                self.gain(who, Condition::new(condition, Until::TurnEnd(who, Timer::new(turns))))?;
            }
            Effect::Condition(id) if !self.stats(who).is_immune_to_condition(id) => self.begin(who, id, 0)?,
            Effect::Stand { dc } => self.stay_standing(who, dc)?,
            Effect::Prone => self.knock_prone(who)?,
            Effect::DropsItems => [Side::Left, Side::Right].into_iter().for_each(|hand| self.let_go(who, hand)),
            Effect::LimbUseless => {
                if let Some(arm) = limb.filter(|limb| limb.kind == LimbKind::Arm && limb.pair() == 1) {
                    self.let_go(who, arm.side());
                }
            }
            Effect::Push { feet, up_to } => self.push(who, feet, up_to),
            Effect::Dies => self.die(who, false),
            _ => {}
        }
        Ok(())
    }

    fn push(&mut self, who: CreatureId, feet: i32, up_to: Size) {
        if self.table[who].sheet.size <= up_to {
            self.tell(who, EventKind::Pushed { feet });
        }
    }

    pub(super) fn stay_standing(&mut self, who: CreatureId, dc: i32) -> Played {
        let stats = self.stats(who);
        let cannot_fall = stats.is_immune_to_condition(BASE.prone);
        if stats.has(BASE.prone) || stats.creature.height > 0 || cannot_fall {
            return Ok(());
        }
        let [athletics, acrobatics] =
            [Skill::Athletics, Skill::Acrobatics].map(|skill| Test::new(TestKind::Skill(skill)));
        let test = stats.better(athletics, acrobatics);
        if !self.roll(who, Label::Stand, &test, Some(dc))?.meets(dc) {
            self.knock_prone(who)?;
        }
        Ok(())
    }

    /// Removes the entries that are `ended`, and any surgery planned for them.
    pub(super) fn end_injuries(&mut self, who: CreatureId, how: Ending, ended: impl Fn(&Injury) -> bool) {
        while let Some(place) = self.table[who].injuries.iter().position(&ended) {
            let injury = self.table[who].injuries.remove(place);
            self.tell(who, EventKind::InjuryEnded { injury, how });
            self.table.scene_mut().plans.retain(|plan| (plan.patient, plan.injury) != (who, injury.number));
            if !self.table[who].injuries[place..].iter().any(&ended) {
                self.cap_hit_points(who);
            }
        }
    }
}
