//! What the odds are asked about.

use crate::creature::{Action, Creature, Hands};
use crate::rules::{Aim, HeldFeature, Modifiers, Stats, Target};

#[derive(Clone)]
pub enum Threat<'a> {
    Strikes(Strikes<'a>),
    Use(&'a Use),
    /// `total` is damage that was rolled elsewhere.
    Fall {
        feet: i32,
        total: Option<i32>,
        any_landing: bool,
    },
}

/// Actions that are used on one creature, one after another.
#[derive(Clone)]
pub struct Strikes<'a> {
    /// Absent for an unnamed foe, who has no conditions, injuries or features.
    pub user: Option<Stats<'a>>,
    pub actions: Vec<&'a Action>,
    pub aim: Aim,
    /// What is special about the creature's saves.
    pub target: Target,
    /// The size of extra dice, for a typed number.
    pub die: Option<u32>,
}

/// A spell or a feature that is used on one creature.
#[derive(Clone)]
pub struct Use {
    pub held: HeldFeature,
    /// Of the slot. Absent: the lowest.
    pub level: Option<u8>,
    pub times: u8,
    pub aim: Aim,
    pub target: Target,
}

impl<'a> Strikes<'a> {
    /// One of [`Sheet::routines`](crate::creature::Sheet::routines), with nothing special about it.
    pub fn routine(user: Stats<'a>, routine: &[(usize, u8)], target: &Creature) -> Self {
        let actions = user.sheet().strikes(routine).map(|(_, action)| action).collect();
        Self { user: Some(user), actions, aim: Aim::default(), target: Target::new(target.id), die: None }
    }

    /// Before the target's state, and any trigger, has its say.
    pub fn modifiers(&self, action: &Action, to_hit: i32) -> Modifiers {
        let Aim { advantage, disadvantage, .. } = self.aim;
        match self.user {
            Some(user) => {
                user.modifiers(&self.aim.test(to_hit, user.hands(self.aim.hands_for(action)).unwrap_or(Hands::None)))
            }
            None => Modifiers { bonus: to_hit + self.aim.bonus, advantage, disadvantage, ..Modifiers::default() },
        }
    }
}
