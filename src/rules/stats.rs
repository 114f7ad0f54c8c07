//! Threshold, AC, speed and the rest, derived when asked for. Each can give its reasons.

use smallvec::SmallVec;

use super::stat_cache::CacheSlot;
use super::{Cause, EffectSource, StatChange};
use crate::creature::{Ability, Armor, Creature, Limb, Rank, Sheet, Status};
use crate::pack::{BASE, Edition, Effect, Gear, MonsterLevel, Options, Pack, Topic, Travel};

/// One creature as it is now, under one table's rules.
#[derive(Clone, Copy)]
pub struct Stats<'a> {
    pub pack: &'a Pack,
    pub options: &'a Options,
    pub creature: &'a Creature,
    /// Present while a rule is being played.
    pub(super) cache: Option<&'a CacheSlot>,
}

/// Is told each part of a figure, in order.
pub trait Why: FnMut(EffectSource, StatChange) {}
impl<F: FnMut(EffectSource, StatChange)> Why for F {}

/// For when only the figure is wanted.
pub fn unexplained(_: EffectSource, _: StatChange) {}

impl<'a> Stats<'a> {
    /// Another creature under the same rules.
    pub fn of(self, creature: &'a Creature) -> Self {
        Self { creature, cache: None, ..self }
    }

    pub fn sheet(self) -> &'a Sheet {
        &self.creature.sheet
    }

    #[inline(always)]
    pub fn threshold(self) -> i32 {
        self.cached(|cache| &cache.threshold, |it| it.threshold_why(unexplained))
    }

    pub fn threshold_why(self, mut why: impl Why) -> i32 {
        let sheet = self.sheet();
        let (name, level) = match sheet.rank {
            Rank::Level(level) => ("level", level.into()),
            Rank::Cr(_) if self.options.monster_level == MonsterLevel::HitDice && !sheet.hit_dice.is_empty() => {
                ("Hit Dice", sheet.hit_dice_count() as i32)
            }
            Rank::Cr(challenge) => ("challenge", challenge.whole()),
        };
        let mut total = sheet.abilities[Ability::Con];
        why(EffectSource::Base("Constitution"), StatChange::Base(total));
        why(EffectSource::Base(name), StatChange::Base(level));
        self.each_effect(Topic::Threshold, |cause, effect| {
            if let &Effect::Threshold { amount, with } = effect {
                let applies = match with {
                    None => true,
                    Some(Gear::HeavyArmor) => sheet.armor == Armor::Heavy,
                    Some(Gear::Shield) => sheet.shield.is_some() && self.shield_lost_to().is_none(),
                };
                if applies {
                    total += amount;
                    why(cause.source, StatChange::Add(amount));
                }
            }
        });
        (total + level).clamp(0, crate::limits::AMOUNT)
    }

    #[inline(always)]
    pub fn ac(self) -> i32 {
        self.cached(|cache| &cache.ac, |it| it.ac_why(unexplained))
    }

    pub fn ac_why(self, mut why: impl Why) -> i32 {
        let mut ac = self.sheet().armor_class();
        why(EffectSource::Base("base"), StatChange::Base(ac));
        if let Some(source) = self.shield_lost_to() {
            ac -= Sheet::SHIELD;
            why(source, StatChange::Add(-Sheet::SHIELD));
        }
        self.each_effect(Topic::Ac, |cause, effect| {
            let least = match *effect {
                Effect::AcAtLeast(least) => least,
                Effect::UnarmoredAc(base) if self.sheet().armor == Armor::None => {
                    self.sheet().unarmored_ac() - 10 + base - self.shield_lost_to().map_or(0, |_| Sheet::SHIELD)
                }
                _ => return,
            };
            if least > ac {
                why(cause.source, StatChange::Add(least - ac));
                ac = least;
            }
        });
        self.each_effect(Topic::Ac, |cause, effect| {
            if let &Effect::Ac(change) = effect {
                ac += change;
                why(cause.source, StatChange::Add(change));
            }
        });
        ac.max(0)
    }

    /// What keeps it from using the shield that it has.
    pub fn shield_lost_to(self) -> Option<EffectSource> {
        let arm = Limb::arm(self.sheet().shield?);
        if self.sheet().body.missing.contains(&arm) {
            Some(EffectSource::Base("missing arm"))
        } else {
            self.disabled_by(arm)
        }
    }

    fn disabled_by(self, limb: Limb) -> Option<EffectSource> {
        self.creature.injuries.iter().find(|injury| injury.limb == Some(limb))?;
        let mut found = None;
        self.each_effect(Topic::Limbs, |cause, effect| {
            if *effect == Effect::LimbUseless && cause.limb == Some(limb) {
                found = Some(cause.source);
            }
        });
        found
    }

    pub fn can_use(self, limb: Limb) -> bool {
        self.sheet().body.has(limb) && self.disabled_by(limb).is_none()
    }

    /// Absent when the table keeps its hit points elsewhere.
    #[inline]
    pub fn max_hp(self) -> Option<i32> {
        self.cached(|cache| &cache.max_hp, |it| it.max_hp_why(unexplained))
    }

    pub fn max_hp_why(self, mut why: impl Why) -> Option<i32> {
        let (mut max, mut halved) = (self.sheet().max_hp?, None);
        why(EffectSource::Base("base"), StatChange::Base(max));
        if self.creature.drained > 0 {
            max -= self.creature.drained;
            why(EffectSource::Base("drained"), StatChange::Add(-self.creature.drained));
        }
        self.each_effect(Topic::MaxHp, |cause, effect| match *effect {
            Effect::MaxHp(change) => {
                max = max.saturating_add(change);
                why(cause.source, StatChange::Add(change));
            }
            Effect::HalfMaxHp => halved = Some(cause.source),
            _ => {}
        });
        if let Some(source) = halved {
            max = (max / 2).max(max.min(1));
            why(source, StatChange::Half);
        }
        Some(max.clamp(0, crate::limits::AMOUNT))
    }

    pub fn walk_speed(self) -> i32 {
        self.speed_why(self.sheet().speed.walk, Travel::Ground, unexplained)
    }

    pub fn fly_speed(self) -> i32 {
        self.speed_why(self.base_fly_speed(), Travel::Flight, unexplained)
    }

    /// Its sheet's, or what a spell or feature gives it.
    pub fn base_fly_speed(self) -> i32 {
        let mut base = self.sheet().speed.fly;
        self.each_effect(Topic::Speed, |_, effect| {
            if let &Effect::Flies(feet) = effect {
                base = base.max(feet);
            }
        });
        base
    }

    /// The least face on which its attacks with weapons crit.
    pub fn crits_on(self) -> u32 {
        let mut least = 20;
        self.each_effect(Topic::Crits, |_, effect| {
            if let &Effect::CritsOn(face) = effect {
                least = least.min(face.max(2));
            }
        });
        least
    }

    /// The best of its speeds.
    #[inline]
    pub fn top_speed(self) -> i32 {
        if self.creature.turn.halted {
            self.find_top_speed()
        } else {
            self.cached(|cache| &cache.top_speed, Self::find_top_speed)
        }
    }

    fn find_top_speed(self) -> i32 {
        let speed = self.sheet().speed;
        let ground = speed.walk.max(speed.swim).max(speed.climb).max(speed.burrow);
        self.speed_why(ground, Travel::Ground, unexplained).max(self.fly_speed())
    }

    /// What is left of a base speed on the ground or in flight.
    pub fn speed_why(self, base: i32, travel: Travel, mut why: impl Why) -> i32 {
        why(EffectSource::Base("base"), StatChange::Base(base));
        if base == 0 || (self.creature.is_alive() && !self.is_affected_in(Topic::Speed)) {
            return base;
        }
        let mut steps = SmallVec::<[(i32, i32, EffectSource); 4]>::new();
        let mut halves = SmallVec::<[EffectSource; 2]>::new();
        let mut doubled = None;
        let mut stopped = (!self.creature.is_alive()).then_some(EffectSource::Base("dead"));
        self.each_effect(Topic::Speed, |Cause { source, .. }, effect| match *effect {
            Effect::Speed { feet, minimum, of } if of == travel || of == Travel::All => {
                steps.push((minimum, feet, source));
            }
            Effect::Grounded { .. }
                if travel == Travel::Flight && self.sheet().body.needs_wings && base == self.sheet().speed.fly =>
            {
                stopped = Some(source);
            }
            Effect::Grounded { feet, minimum } if travel == Travel::Flight => steps.push((minimum, feet, source)),
            Effect::HalfSpeed => halves.push(source),
            Effect::DoubleSpeed => doubled = Some(source),
            Effect::NoSpeed => stopped = Some(source),
            Effect::LongMoveHalts(_) if self.creature.turn.halted => stopped = Some(source),
            _ => {}
        });
        if let Some(source) = stopped {
            why(source, StatChange::Zero);
            return 0;
        }
        steps.sort_by_key(|&(minimum, feet, _)| (feet < 0, minimum));
        let mut speed = base;
        for (minimum, feet, source) in steps {
            // A speed that is already below the minimum stays.
            let slowed = speed.saturating_add(feet).max(minimum.clamp(0, speed));
            why(source, StatChange::Add(slowed - speed));
            speed = slowed;
        }
        if let Some(source) = doubled {
            why(source, StatChange::Add(speed));
            speed = speed.saturating_mul(2);
        }
        for source in halves {
            speed /= 2;
            why(source, StatChange::Half);
        }
        speed
    }

    #[inline]
    pub fn is_incapacitated(self) -> bool {
        self.creature.status != Status::Up || self.any(Topic::Acting, |effect| matches!(effect, Effect::Incapacitated))
    }

    /// In 2024 surprise only hinders initiative.
    pub fn is_surprised(self) -> bool {
        let mut own = self.creature.conditions.iter();
        own.any(|condition| condition.id == BASE.surprised) && self.options.edition == Edition::Y2014
    }

    /// Whether it can take actions of any kind.
    #[inline]
    pub fn can_act(self) -> bool {
        !(self.is_affected_in(Topic::Acting) && self.is_kept_from_acting())
    }

    #[inline(never)]
    fn is_kept_from_acting(self) -> bool {
        self.is_incapacitated() || self.is_surprised()
    }

    /// What is left of this round's legendary actions, whether or not it is able to take them.
    pub fn legendary_actions_unspent(self) -> u8 {
        self.sheet().legendary_actions.saturating_sub(self.creature.turn.legendary_spent)
    }

    /// The legendary actions that it can take now.
    pub fn legendary_actions_left(self) -> u8 {
        if self.can_act() { self.legendary_actions_unspent() } else { 0 }
    }

    /// Alive, at half its hit points or fewer.
    pub fn is_bloodied(self) -> bool {
        self.creature.is_alive() && self.max_hp().is_some_and(|max| self.creature.hp * 2 <= max)
    }

    pub fn can_stand_up(self) -> bool {
        self.top_speed() > 0
    }

    pub fn can_react(self) -> bool {
        !self.creature.turn.reacted && self.has_reactions()
    }

    /// Whether it could react, if it had not yet.
    pub fn has_reactions(self) -> bool {
        !self.is_incapacitated() && !self.any(Topic::Acting, |effect| matches!(effect, Effect::NoReactions))
    }

    /// At 0 hit points it is neither dying nor dead, until its turn starts.
    pub fn defers_death(self) -> bool {
        self.is_affected_in(Topic::Lingering)
    }

    pub fn moving_hurts(self) -> bool {
        self.any(Topic::Pain, |effect| matches!(effect, Effect::Pain { .. }))
    }

    pub fn is_healer(self) -> bool {
        self.any(Topic::Other, |effect| *effect == Effect::FixAsAction)
    }
}
