//! A monster's hit points from its Hit Dice.

use super::Play;
use crate::creature::{Ability, Sheet, Status};
use crate::dice::{Amount, Ask, CreatureId, Label, Played};
use crate::limits;
use crate::pack::MonsterHp;
use crate::refusal::{Obstacle, refuse};

impl Sheet {
    /// Its Hit Dice, with its Constitution modifier for each.
    pub fn hit_point_dice(&self) -> Option<Amount> {
        let count = i32::try_from(self.hit_dice_count()).ok().filter(|&count| count > 0)?;
        let mut amount = Amount::flat(count.saturating_mul(self.abilities.modifier(Ability::Con)));
        self.hit_dice.iter().for_each(|dice| amount.add(&Amount::dice(dice.count as i32, dice.sides)));
        Some(amount)
    }

    /// Whether its maximum is only the average of its dice, and no figure that someone chose.
    pub fn has_average_hit_points(&self) -> bool {
        self.hit_point_dice().is_some_and(|dice| self.max_hp == Some(average(&dice)))
    }
}

fn average(dice: &Amount) -> i32 {
    dice.least().midpoint(dice.most()).max(1)
}

impl Play<'_> {
    /// Gives it a new maximum. The damage that it has taken stays, but does not drop it.
    pub fn take_hit_points(&mut self, who: CreatureId, how: MonsterHp) -> Played {
        let Some(dice) = self.table[who].sheet.hit_point_dice() else {
            let name = self.table[who].name.clone();
            refuse!(Obstacle::HitDiceUnknown(name.clone()) => "{name}'s Hit Dice are not known.");
        };
        if dice.dice_count() > limits::DICE {
            refuse!("That is too many Hit Dice: the limit is {}.", limits::DICE);
        }
        let max = match how {
            MonsterHp::Average => average(&dice),
            MonsterHp::Rolled => self.dice.sum(&Ask::new(Label::HitDice, who), &dice)?,
        };
        let (creature, max) = (&mut self.table[who], max.clamp(1, limits::AMOUNT));
        let was = creature.sheet_mut().max_hp.replace(max).unwrap_or(0);
        if creature.status == Status::Up {
            creature.hp = (creature.hp + max - was).max(1);
        }
        Ok(())
    }
}
