//! A creature at the table: its sheet, and all that has happened to it.

mod condition;
mod duration;
mod gear;
mod injury;
mod shape;
mod spent;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use condition::{Applied, Condition, RepeatedSave};
pub use duration::{Timer, Until};
pub use gear::{Held, Stowed};
pub use injury::Injury;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use shape::Shaped;
pub use spent::Spent;

use crate::dice::CreatureId;
pub use crate::sheet::*;
use crate::word::{Id, is_default, words};

words! {
    #[derive(Default)]
    pub enum Status { #[default] Up, Dying, Stable, Dead }
}

/// What a creature has done in its present turn, and what that costs it in the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Turn {
    pub moved: i32,
    /// Moving has hurt already.
    pub hurt: bool,
    /// Last turn's long move stops it in this one.
    pub halted: bool,
    pub halted_next: bool,
    pub legendary_spent: u8,
    /// It has made a death save since its turn last began.
    #[serde(skip_serializing_if = "is_default")]
    pub death_saved: bool,
    /// It has spent its reaction since then.
    #[serde(skip_serializing_if = "is_default")]
    pub reacted: bool,
}

/// What changes from blow to blow and from turn to turn. No cached stat depends on any of it.
pub struct Counters<'a> {
    pub hp: &'a mut i32,
    pub temp_hp: &'a mut i32,
    pub successes: &'a mut u8,
    pub failures: &'a mut u8,
    pub turn: &'a mut Turn,
    pub uses_spent: &'a mut Vec<u8>,
    pub resistance_spent: &'a mut u8,
    pub spent: &'a mut Spent,
}

impl Counters<'_> {
    /// Takes damage off temporary hit points and then real ones, and returns what the temporary ones absorbed,
    /// and the hit points left.
    #[inline(always)]
    pub fn lose(self, damage: i32) -> (i32, i32) {
        let had = *self.temp_hp;
        (*self.hp, *self.temp_hp) = after_losing((*self.hp, had), damage);
        (had - *self.temp_hp, *self.hp)
    }
}

/// What damage leaves of hit points and temporary ones.
#[inline]
pub fn after_losing((hp, temp_hp): (i32, i32), damage: i32) -> (i32, i32) {
    let absorbed = damage.min(temp_hp);
    ((hp - (damage - absorbed)).max(0), temp_hp - absorbed)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Creature {
    pub id: CreatureId,
    pub name: Arc<str>,
    pub sheet: Arc<Sheet>,
    /// A monster on the party's side, which makes death saves.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ally: bool,
    /// The players do not know of it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
    /// Those of one group share an initiative roll.
    #[serde(default, skip_serializing_if = "is_default")]
    pub group: Option<Id>,
    /// For the game master alone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: Option<Arc<str>>,
    /// What a character has, or a monster is worth. Absent: that of its level or challenge rating.
    #[serde(default, skip_serializing_if = "is_default")]
    pub xp: Option<u32>,
    /// The party has had a monster's worth.
    #[serde(default, skip_serializing_if = "is_default")]
    pub xp_given: bool,
    /// Always 0 when the sheet has no maximum.
    pub hp: i32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub temp_hp: i32,
    /// Taken off the maximum until a long rest.
    #[serde(default, skip_serializing_if = "is_default")]
    pub drained: i32,
    pub status: Status,
    #[serde(default, skip_serializing_if = "is_default")]
    pub successes: u8,
    #[serde(default, skip_serializing_if = "is_default")]
    pub failures: u8,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stable_since: Option<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub wakes_at: Option<u64>,
    /// Oldest first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub injuries: Vec<Injury>,
    /// How many entries it has ever had.
    #[serde(default, skip_serializing_if = "is_default")]
    pub injuries_taken: u32,
    /// A Huge creature's mark.
    #[serde(default, skip_serializing_if = "is_default")]
    pub marked: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub conditions: Vec<Condition>,
    /// Feet above the ground.
    #[serde(default, skip_serializing_if = "is_default")]
    pub height: i32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub holding: Vec<Held>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stowed: Option<Stowed>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub turn: Turn,
    #[serde(default, skip_serializing_if = "is_default")]
    pub healer_spent: bool,
    /// By the number of sides.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hit_dice_spent: BTreeMap<u32, u32>,
    /// Uses spent of each action, in the sheet's order. It may be shorter than that list.
    #[serde(default, skip_serializing_if = "is_default")]
    pub uses_spent: Vec<u8>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub resistance_spent: u8,
    #[serde(default, skip_serializing_if = "is_default")]
    pub spent: Spent,
    /// Present while `sheet` is that of a form that it has taken.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shape: Option<Box<Shaped>>,
    /// When its last long rest ended.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rested_at: Option<u64>,
}

impl Creature {
    pub fn new(id: CreatureId, name: &str, sheet: Arc<Sheet>) -> Self {
        Self {
            id,
            name: name.into(),
            hp: sheet.max_hp.unwrap_or(0),
            sheet,
            ally: false,
            hidden: false,
            group: None,
            note: None,
            xp: None,
            xp_given: false,
            temp_hp: 0,
            drained: 0,
            status: Status::Up,
            successes: 0,
            failures: 0,
            stable_since: None,
            wakes_at: None,
            injuries: Vec::new(),
            injuries_taken: 0,
            marked: false,
            conditions: Vec::new(),
            height: 0,
            holding: Vec::new(),
            stowed: None,
            turn: Turn::default(),
            healer_spent: false,
            hit_dice_spent: BTreeMap::new(),
            uses_spent: Vec::new(),
            resistance_spent: 0,
            spent: Spent::default(),
            shape: None,
            rested_at: None,
        }
    }

    /// Becomes a copy of `other`, in the room that it has.
    #[cfg(feature = "app")]
    pub fn restore(&mut self, other: &Self) {
        macro_rules! copy {
            ($($shared:ident)*; $($listed:ident)*; $($seldom:ident)*; $($field:ident)*) => {
                // A field that is left out does not compile.
                let Self { $($shared,)* $($listed,)* $($seldom,)* $($field,)* } = other;
                $(share(&mut self.$shared, $shared);)*
                $(if !(self.$listed.is_empty() && $listed.is_empty()) { self.$listed.clone_from($listed) })*
                $(if self.$seldom.is_some() || $seldom.is_some() { self.$seldom.clone_from($seldom) })*
                $(self.$field.clone_from($field);)*
            };
        }
        copy!(name sheet; injuries conditions holding hit_dice_spent uses_spent spent; note stowed shape;
            id ally hidden group xp xp_given hp temp_hp drained status successes failures stable_since wakes_at injuries_taken
            marked height turn healer_spent resistance_spent rested_at);
    }

    /// A character or an ally: it rests with the party and makes death saves.
    pub fn in_party(&self) -> bool {
        self.ally || self.sheet.is_character()
    }

    pub fn is_alive(&self) -> bool {
        self.status != Status::Dead
    }

    /// At 0 hit points and alive.
    pub fn is_down(&self) -> bool {
        matches!(self.status, Status::Dying | Status::Stable)
    }

    pub fn is_concentrating(&self) -> bool {
        self.conditions.iter().any(|condition| condition.id == crate::pack::BASE.concentrating)
    }

    /// Its own, whatever shape it has.
    pub fn own_sheet(&self) -> &Arc<Sheet> {
        self.shape.as_ref().map_or(&self.sheet, |shape| &shape.own)
    }

    /// The first injury that belongs to its armor, worn or put aside.
    pub fn damaged_armor(&self) -> Option<Injury> {
        let stowed = self.stowed.iter().flat_map(|stowed| &stowed.injuries);
        self.injuries.iter().chain(stowed).copied().find(Injury::on_armor)
    }

    pub fn tracks_hp(&self) -> bool {
        self.sheet.max_hp.is_some()
    }

    #[inline(always)]
    pub fn counters(&mut self) -> Counters<'_> {
        let Self { hp, temp_hp, successes, failures, turn, uses_spent, resistance_spent, spent, .. } = self;
        Counters { hp, temp_hp, successes, failures, turn, uses_spent, resistance_spent, spent }
    }

    /// Copies the sheet first if other creatures share it.
    pub fn sheet_mut(&mut self) -> &mut Sheet {
        Arc::make_mut(&mut self.sheet)
    }

    pub fn injury(&self, number: u32) -> Option<&Injury> {
        self.injuries.iter().find(|injury| injury.number == number)
    }

    /// The place of each spent action that recharges, with the least face that does it.
    pub fn awaiting_recharge(&self) -> impl Iterator<Item = (usize, u8)> {
        let spent = self.uses_spent.iter().zip(&self.sheet.actions).enumerate().filter(|(_, (spent, _))| **spent > 0);
        spent.filter_map(|(place, (_, action))| Some((place, action.recharge?)))
    }

    /// Hit Dice that are left, the largest first.
    pub fn hit_dice_left(&self) -> Vec<HitDice> {
        let mut left = BTreeMap::<u32, u32>::new();
        self.sheet.hit_dice.iter().for_each(|dice| *left.entry(dice.sides).or_default() += dice.count);
        let spent = |sides| self.hit_dice_spent.get(&sides).copied().unwrap_or(0);
        let dice = |(sides, count): (u32, u32)| HitDice { count: count.saturating_sub(spent(sides)), sides };
        left.into_iter().rev().map(dice).collect()
    }
}

/// Leaves the count of references alone when it can.
#[cfg(feature = "app")]
pub fn share<T: ?Sized>(own: &mut Arc<T>, other: &Arc<T>) {
    if !Arc::ptr_eq(own, other) {
        *own = other.clone();
    }
}
