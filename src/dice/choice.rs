//! A choice, such as whether to use a reaction. It is a labelled request, like a die.

use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::refusal::{Refusal, refuse};
use crate::word::{Id, Name, choose, fold, listed, plain};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Choice {
    /// Of the feature, as it is written after `@`.
    pub id: Id,
    pub name: Name,
    /// `no` first if it can be declined, and then `yes`, slot levels or the feature's own options.
    pub options: Vec<Id>,
    pub stake: Stake,
}

/// What using it could change that is worth a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Stake {
    None,
    /// It adds dice to a crit.
    Crit,
    /// It could stop a spell that spends a slot.
    Spell,
    /// It could turn a hit into a miss.
    Hit,
    /// It could pass a save on which much depends.
    Save,
    /// It brings the damage down to this, which does not drop.
    Drop {
        to: i32,
    },
    /// It brings the damage down to this, which does not injure.
    Injury {
        to: i32,
        threshold: i32,
    },
}

impl Choice {
    pub fn no() -> Id {
        static NO: LazyLock<Id> = LazyLock::new(|| Id::new("no"));
        *NO
    }

    pub fn yes() -> Id {
        static YES: LazyLock<Id> = LazyLock::new(|| Id::new("yes"));
        *YES
    }

    pub fn level(level: u8) -> Id {
        static LEVELS: LazyLock<[Id; 10]> = LazyLock::new(|| std::array::from_fn(|it| Id::new(&it.to_string())));
        LEVELS[usize::from(level.min(9))]
    }

    /// The cheapest way to use it.
    pub fn first_use(&self) -> Option<Id> {
        self.options.iter().copied().find(|&option| option != Self::no())
    }

    /// Each way to use it, with the number that answers its question: a slot's level, or else its place.
    #[cfg(feature = "app")]
    pub fn numbered(&self) -> impl Iterator<Item = (String, Id)> {
        let ways = self.options.iter().copied().filter(|&option| option != Self::no());
        (1_u8..).zip(ways).map(|(place, option)| (option.as_str().parse().unwrap_or(place).to_string(), option))
    }

    /// The option that an answer's value stands for. They count from 1, as faces do.
    pub fn option(&self, value: Option<i32>) -> Option<Id> {
        self.options.get(usize::try_from(value?).ok()?.checked_sub(1)?).copied()
    }

    pub(super) fn value_of(&self, option: Id) -> Option<i32> {
        self.options.iter().position(|&it| it == option).map(|place| place as i32 + 1)
    }

    /// `yes` stands for the cheapest way to use it.
    pub(super) fn read(&self, typed: &str) -> Result<Id, Refusal> {
        let found = choose(typed, self.options.iter().map(|&option| (option.as_str(), option))).ok();
        let agrees = !typed.is_empty() && "yes".starts_with(&fold(typed));
        let Some(option) = found.or(self.first_use().filter(|_| agrees)) else {
            refuse!("For {} the answer here is {}, not \"{}\".", self.name, listed(&self.options, "or"), plain(typed));
        };
        Ok(option)
    }
}
