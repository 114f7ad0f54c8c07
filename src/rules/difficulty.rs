//! How hard the monsters at a table are for its characters, by the edition's rule.

use super::Table;
use super::experience::row;
use crate::creature::{Creature, Rank};
use crate::pack::Edition;

/// 2014: the least adjusted experience for each grade, for one character of each level.
#[rustfmt::skip]
const THRESHOLDS: [[u32; 4]; 20] = [
    [25, 50, 75, 100], [50, 100, 150, 200], [75, 150, 225, 400], [125, 250, 375, 500],
    [250, 500, 750, 1_100], [300, 600, 900, 1_400], [350, 750, 1_100, 1_700], [450, 900, 1_400, 2_100],
    [550, 1_100, 1_600, 2_400], [600, 1_200, 1_900, 2_800], [800, 1_600, 2_400, 3_600], [1_000, 2_000, 3_000, 4_500],
    [1_100, 2_200, 3_400, 5_100], [1_250, 2_500, 3_800, 5_700], [1_400, 2_800, 4_300, 6_400], [1_600, 3_200, 4_800, 7_200],
    [2_000, 3_900, 5_900, 8_800], [2_100, 4_200, 6_300, 9_500], [2_400, 4_900, 7_300, 10_900], [2_800, 5_700, 8_500, 12_700],
];

/// 2024: the most experience for each grade, for one character of each level.
#[rustfmt::skip]
const BUDGETS: [[u32; 3]; 20] = [
    [50, 75, 100], [100, 150, 200], [150, 225, 400], [250, 375, 500],
    [500, 750, 1_100], [600, 1_000, 1_400], [750, 1_300, 1_700], [1_000, 1_700, 2_100],
    [1_300, 2_000, 2_600], [1_600, 2_300, 3_100], [1_900, 2_900, 4_100], [2_200, 3_700, 4_700],
    [2_600, 4_200, 5_400], [2_900, 4_900, 6_200], [3_300, 5_400, 7_800], [3_800, 6_100, 9_800],
    [4_500, 7_200, 11_700], [5_000, 8_700, 14_200], [5_500, 10_700, 17_200], [6_400, 13_200, 22_000],
];

/// 2014: the multipliers in halves. The first and the last are only for a large and a small party.
const MULTIPLIERS: [u64; 8] = [1, 2, 3, 4, 5, 6, 8, 10];
/// The numbers of monsters at which the multiplier goes up a step.
const CROWDS: [usize; 6] = [1, 2, 3, 7, 11, 15];

#[derive(Clone, Debug, PartialEq, serde::Serialize, schemars::JsonSchema)]
pub struct Difficulty {
    /// 2014: `trivial`, `easy`, `medium`, `hard` or `deadly`. 2024: `low`, `moderate`, `high` or `beyond high`.
    pub grade: &'static str,
    /// What the monsters are worth.
    pub xp: u64,
    /// The same after 2014's multiplier, which is what is graded.
    pub adjusted_xp: u64,
    pub multiplier: f64,
    /// The party's figure for each grade: where it starts in 2014, and where it ends in 2024.
    #[serde(skip)]
    pub scale: Vec<(&'static str, u64)>,
}

impl Table {
    pub fn foes(&self) -> impl Iterator<Item = &Creature> {
        self.living().filter(|creature| !creature.in_party())
    }

    /// Absent unless there are both characters and foes.
    pub fn difficulty(&self) -> Option<Difficulty> {
        self.characters().next().and(self.foes().next())?;
        let xp = self.foes().map(|foe| u64::from(foe.experience())).sum();
        let (halves, scale) = match self.options.edition {
            Edition::Y2014 => (self.multiplier(), self.scale(["easy", "medium", "hard", "deadly"], &THRESHOLDS)),
            Edition::Y2024 => (2, self.scale(["low", "moderate", "high"], &BUDGETS)),
        };
        let adjusted_xp = xp * halves / 2;
        let grade = match self.options.edition {
            Edition::Y2014 => scale.iter().rfind(|(_, least)| adjusted_xp >= *least).map_or("trivial", |it| it.0),
            Edition::Y2024 => scale.iter().find(|(_, most)| adjusted_xp <= *most).map_or("beyond high", |it| it.0),
        };
        Some(Difficulty { grade, xp, adjusted_xp, multiplier: halves as f64 / 2.0, scale })
    }

    fn scale<const N: usize>(&self, grades: [&'static str; N], table: &[[u32; N]]) -> Vec<(&'static str, u64)> {
        let level = |it: &Creature| if let Rank::Level(level) = it.sheet.rank { level.into() } else { 1 };
        let sum = |place: usize| self.characters().map(|it| u64::from(row(table, level(it))[place])).sum();
        grades.into_iter().zip((0..N).map(sum)).collect()
    }

    /// In halves. A harmless creature does not add to the crowd.
    fn multiplier(&self) -> u64 {
        let crowd = self.foes().filter(|foe| foe.experience() > 0).count().max(1);
        let step = CROWDS.partition_point(|&least| least <= crowd);
        MULTIPLIERS[match self.characters().count() {
            ..3 => step + 1,
            3..6 => step,
            _ => step - 1,
        }]
    }
}
