//! Hit points coming back, and magic paying for injuries.

use super::{Ending, EventKind, FeatureEvent, Note, Play, Stats};
use crate::creature::{Ability, Creature, Injury, Status};
use crate::dice::{Amount, Ask, CreatureId, Label, Played};
use crate::limits;
use crate::pack::{Edition, Effect, Topic};
use crate::refusal::{Obstacle, refuse};
use crate::word::counted;

/// What some healing comes to for one creature.
pub struct Healing {
    /// After what halves or stops it.
    pub amount: i32,
    /// The hit points that it gains.
    pub gained: i32,
    /// What it pays towards injuries, if it is magical.
    pub treats: i32,
}

impl Stats<'_> {
    pub fn healed_by(self, offered: i32) -> Healing {
        let mut amount = i64::from(offered.max(0));
        self.each_effect(Topic::Other, |_, effect| {
            if let Effect::Healing { percent } = *effect {
                amount = (amount * i64::from(percent) / 100).min(limits::AMOUNT.into());
            }
        });
        let amount = amount as i32;
        let gained = self.max_hp().map_or(amount, |max| amount.min(max - self.creature.hp).max(0));
        Healing { amount, gained, treats: if self.options.overheal_counts { amount } else { gained } }
    }
}

impl Creature {
    /// The magical healing that treats this injury, with that of the older ones, which are paid first.
    pub fn healing_owed(&self, injury: &Injury) -> Option<i32> {
        let older = self.injuries.iter().take_while(|other| other.number != injury.number);
        Some(older.filter_map(|other| other.healing_left).fold(injury.healing_left?, i32::saturating_add))
    }
}

impl Play<'_> {
    pub fn heal_by_dice(&mut self, targets: &[CreatureId], amount: &Amount, magical: bool) -> Played {
        targets.iter().try_for_each(|&who| self.must_live(who))?;
        let Some(&first) = targets.first() else { return Ok(()) };
        self.heal_each(
            Ask { shared: true, ..Ask::new(Label::Healing, first) },
            amount,
            targets.iter().copied(),
            magical,
        )
    }

    pub fn heal(&mut self, who: CreatureId, offered: i32, magical: bool) -> Played {
        self.must_live(who)?;
        let Healing { amount, gained, treats } = self.stats(who).healed_by(offered);
        *self.table.counters(who).hp += if self.table[who].tracks_hp() { gained } else { 0 };
        let creature = &self.table[who];
        let (hp, wakes) = (creature.hp, creature.is_down() && gained > 0);
        self.tell(who, EventKind::Healed { offered, amount, gained, hp });
        if wakes {
            self.wake(who, hp);
        }
        if magical && !self.table[who].injuries.is_empty() {
            self.pay_injuries(who, treats);
        }
        Ok(())
    }

    /// Oldest first. What is left over goes to the next entry, and is never banked.
    fn pay_injuries(&mut self, who: CreatureId, mut healing: i32) {
        let (mut treated, mut partly) = (Vec::new(), None);
        for injury in &mut self.table[who].injuries {
            let Some(left) = injury.healing_left.as_mut().filter(|_| healing > 0) else { continue };
            let paid = healing.min(*left);
            (*left, healing) = (*left - paid, healing - paid);
            if *left == 0 { treated.push(injury.number) } else { partly = Some(*injury) }
        }
        self.end_injuries(who, Ending::Magic, |injury| treated.contains(&injury.number));
        if let Some(injury) = partly {
            self.tell(who, EventKind::Paid { injury });
        }
    }

    /// The larger amount holds.
    pub fn grant_temporary(&mut self, who: CreatureId, amount: &Amount) -> Played {
        self.must_live(who)?;
        let offered = self.dice.sum(&Ask::new(Label::Healing, who), amount)?.clamp(0, limits::AMOUNT);
        if self.stats(who).any(Topic::Other, |effect| *effect == Effect::NoTemporary) {
            self.tell_feature(who, FeatureEvent::NoTemporary);
            return Ok(());
        }
        let held = self.table[who].temp_hp.max(offered);
        self.table[who].temp_hp = held;
        self.tell(who, EventKind::Temporary { offered, held });
        Ok(())
    }

    /// Spends the largest Hit Dice first. They pay nothing towards injuries.
    pub fn spend_hit_dice(&mut self, who: CreatureId, count: u32) -> Played {
        self.must_be_at_peace("Spending Hit Dice")?;
        self.must_live(who)?;
        let in_2024 = self.table.options.edition == Edition::Y2024;
        let creature = &mut self.table[who];
        let (name, left) = (creature.name.clone(), creature.hit_dice_left());
        let in_all: u32 = left.iter().map(|dice| dice.count).sum();
        if left.is_empty() {
            refuse!(Obstacle::HitDiceUnknown(name.clone()) => "{name}'s Hit Dice are not known.");
        } else if count > in_all {
            refuse!("{name} has {} left, not {count}.", counted(in_all, "Hit Die"));
        } else if in_2024 && creature.is_down() {
            refuse!("{name} is at 0 hit points, and cannot rest or spend Hit Dice.");
        }
        let (bonus, floor) = (creature.sheet.abilities.modifier(Ability::Con), i32::from(in_2024));
        let mut rolls = Vec::new();
        for dice in left {
            let spent = dice.count.min(count - rolls.len() as u32);
            if spent > 0 {
                *creature.hit_dice_spent.entry(dice.sides).or_default() += spent;
                rolls.extend((0..spent).map(|_| Amount { flat: bonus, ..Amount::dice(1, dice.sides) }));
            }
        }
        // Each die has its own floor. Where none can fall below it, one roll does for them all.
        if 1 + bonus >= floor && count > 0 {
            let mut all = Amount::default();
            rolls.iter().for_each(|roll| all.add(roll));
            rolls = vec![all];
        }
        self.tell(who, EventKind::SpentHitDice { count });
        let mut healed = 0;
        for roll in &rolls {
            healed += self.dice.sum(&Ask::new(Label::HitDice, who), roll)?.max(floor);
        }
        if count > 0 {
            healed += self.added_to_hit_dice(who)?;
        }
        self.heal(who, healed, false)
    }

    /// A correction, which is neither damage nor healing: 0 drops the creature, and more raises it.
    pub fn correct_hit_points(&mut self, who: CreatureId, hp: i32) -> Played {
        let capped = self.stats(who).max_hp().map_or(hp, |max| hp.min(max));
        match self.table[who].status {
            Status::Up if hp == 0 => self.drop_to_zero(who)?,
            _ if hp == 0 => {}
            Status::Dead => self.return_to_life(who, hp)?,
            _ => self.set_status(who, Status::Up, capped),
        }
        Ok(())
    }

    /// What follows from a correction. It falls only if the correction is what brought it down.
    pub fn settle_correction(&mut self, who: CreatureId, was_aloft: bool) -> Played {
        if was_aloft {
            return self.settle(who);
        }
        self.settle_on_the_spot(who);
        if self.table[who].height > 0 && !self.stats(who).stays_aloft() {
            self.note(who, Note::CannotFly);
        }
        Ok(())
    }
}
