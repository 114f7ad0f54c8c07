//! The six abilities and the skills that rest on them.

use std::ops::{Index, IndexMut};
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::word::{capital, variants, words};

words! {
    pub enum Ability { Str, Dex, Con, Int, Wis, Cha }
}

impl Ability {
    pub fn name(self) -> &'static str {
        ["Strength", "Dexterity", "Constitution", "Intelligence", "Wisdom", "Charisma"][self as usize]
    }

    pub fn save_name(self) -> &'static str {
        ["Strength save", "Dexterity save", "Constitution save", "Intelligence save", "Wisdom save", "Charisma save"]
            [self as usize]
    }
}

words! {
    pub enum Skill {
        Acrobatics, AnimalHandling, Arcana, Athletics, Deception, History, Insight, Intimidation, Investigation,
        Medicine, Nature, Perception, Performance, Persuasion, Religion, SleightOfHand, Stealth, Survival,
    }
}

impl Skill {
    pub fn ability(self) -> Ability {
        use Skill::*;
        match self {
            Athletics => Ability::Str,
            Acrobatics | SleightOfHand | Stealth => Ability::Dex,
            Arcana | History | Investigation | Nature | Religion => Ability::Int,
            AnimalHandling | Insight | Medicine | Perception | Survival => Ability::Wis,
            Deception | Intimidation | Performance | Persuasion => Ability::Cha,
        }
    }

    pub fn name(self) -> &'static str {
        static NAMES: LazyLock<Vec<String>> =
            LazyLock::new(|| variants::<Skill>().map(|(word, _)| capital(&word.replace('-', " "))).collect());
        &NAMES[self as usize]
    }
}

/// Scores in the usual order, Strength first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Abilities(pub [i32; 6]);

impl Abilities {
    pub fn modifier(&self, ability: Ability) -> i32 {
        modifier(self[ability])
    }
}

pub fn modifier(score: i32) -> i32 {
    score.div_euclid(2) - 5
}

impl Default for Abilities {
    fn default() -> Self {
        Self([10; 6])
    }
}

impl Index<Ability> for Abilities {
    type Output = i32;

    fn index(&self, ability: Ability) -> &i32 {
        &self.0[ability as usize]
    }
}

impl IndexMut<Ability> for Abilities {
    fn index_mut(&mut self, ability: Ability) -> &mut i32 {
        &mut self.0[ability as usize]
    }
}
