//! What monsters are worth, and what characters have earned.

use super::{Play, Table};
use crate::creature::{Creature, Rank, Status};
use crate::dice::CreatureId;

/// For challenge ratings 1 to 30.
const WORTH: [u32; 30] = [
    200, 450, 700, 1_100, 1_800, 2_300, 2_900, 3_900, 5_000, 5_900, 7_200, 8_400, 10_000, 11_500, 13_000, 15_000,
    18_000, 20_000, 22_000, 25_000, 33_000, 41_000, 50_000, 62_000, 75_000, 90_000, 105_000, 120_000, 135_000, 155_000,
];

/// What levels 1 to 20 take.
const LEVELS: [u32; 20] = [
    0, 300, 900, 2_700, 6_500, 14_000, 23_000, 34_000, 48_000, 64_000, 85_000, 100_000, 120_000, 140_000, 165_000,
    195_000, 225_000, 265_000, 305_000, 355_000,
];

/// The row for a level or a rating, counted from 1. One beyond the table has the nearest.
pub(super) fn row<T: Copy>(table: &[T], number: usize) -> T {
    table[number.clamp(1, table.len()) - 1]
}

impl Creature {
    /// What a character has, or what a monster is worth.
    pub fn experience(&self) -> u32 {
        self.xp.unwrap_or_else(|| match self.sheet.rank {
            Rank::Level(level) => row(&LEVELS, level.into()),
            Rank::Cr(challenge) => match challenge.eighths() {
                0 if self.sheet.actions.iter().any(|action| !action.damage.is_empty()) => 10,
                0 => 0,
                eighths @ 1..8 => 25 * u32::from(eighths),
                eighths => row(&WORTH, (eighths / 8).into()),
            },
        })
    }

    /// The level that a character's experience is enough for, if that is above its own.
    pub fn level_earned(&self) -> Option<u8> {
        let Rank::Level(level) = self.sheet.rank else { return None };
        Some(LEVELS.partition_point(|&needed| needed <= self.experience()) as u8).filter(|&earned| earned > level)
    }

    /// What a character's next level takes in all.
    pub fn next_level_at(&self) -> Option<u32> {
        let Rank::Level(level) = self.sheet.rank else { return None };
        LEVELS.get(usize::from(level)).copied()
    }

    /// A foe that is dead or down, whose experience has not been given.
    fn is_spoils(&self) -> bool {
        !self.in_party() && self.status != Status::Up && !self.xp_given
    }
}

/// Experience that was shared out.
pub struct Award {
    pub total: u32,
    pub each: u32,
    pub earners: Vec<CreatureId>,
}

impl Table {
    /// The living characters. Allies take no share, and do not make a fight easier by the book.
    pub fn characters(&self) -> impl Iterator<Item = &Creature> {
        self.living().filter(|creature| creature.sheet.is_character())
    }

    /// Those who have fallen in this fight, and still have experience to give.
    pub fn fallen_foes(&self) -> impl Iterator<Item = &Creature> {
        self.order().map(|(_, creature)| creature).filter(|creature| creature.is_spoils())
    }

    /// The fallen who are cleared away in the middle of a fight still count at its end.
    pub(super) fn keep_worth_of(&mut self, is_leaving: impl Fn(CreatureId) -> bool) {
        let leaving = self.fallen_foes().filter(|foe| is_leaving(foe.id)).map(Creature::experience);
        self.scene.xp_due = leaving.fold(self.scene.xp_due, u32::saturating_add);
    }
}

impl Play<'_> {
    pub fn earn(&mut self, who: CreatureId, amount: u32) {
        self.table[who].xp = Some(self.table[who].experience().saturating_add(amount));
    }

    /// Shares what these foes are worth, and `more`, among the characters. Absent if nobody gains by it.
    pub fn share_experience(&mut self, foes: &[CreatureId], more: u32) -> Option<Award> {
        let earners: Vec<_> = self.table.characters().map(|character| character.id).collect();
        let total = foes.iter().map(|&foe| self.table[foe].experience()).fold(more, u32::saturating_add);
        let each = total.checked_div(earners.len() as u32).filter(|_| total > 0)?;
        foes.iter().for_each(|&foe| self.table[foe].xp_given = true);
        earners.iter().for_each(|&who| self.earn(who, each));
        Some(Award { total, each, earners })
    }
}
