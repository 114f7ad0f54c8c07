//! A creature at the table: its sheet, and all that has happened to it.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::dice::CreatureId;
use crate::pack::{Effect, Topic};
pub use crate::sheet::*;
use crate::word::{Id, is_default, words};

words! {
    #[derive(Default)]
    pub enum Status { #[default] Up, Dying, Stable, Dead }
}

/// Counts a creature's own turns that start after it was set, and ends with the last of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Timer {
    pub turns: u32,
    /// Whether the present turn counts.
    pub running: bool,
}

impl Timer {
    pub fn new(turns: u32) -> Self {
        Self { turns, running: false }
    }

    /// Ends a turn, and says whether it was the last.
    pub fn end_turn(&mut self) -> bool {
        if std::mem::take(&mut self.running) {
            self.turns = self.turns.saturating_sub(1);
        }
        self.turns == 0
    }
}

/// One injury, or one stack of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Injury {
    /// Tells this entry from the creature's others, past and present.
    pub number: u32,
    pub id: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub limb: Option<Limb>,
    /// The healing that it needed at first.
    pub damage: i32,
    /// Absent when it belongs to the armor.
    pub healing_left: Option<i32>,
    /// The clock time at which its quick fix wears off.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fixed_until: Option<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub timer: Option<Timer>,
}

impl Injury {
    pub fn is_fixed(&self) -> bool {
        self.fixed_until.is_some()
    }

    pub fn on_armor(&self) -> bool {
        self.healing_left.is_none()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Until {
    #[default]
    Ended,
    /// The start of this creature's next turn.
    TurnStart(CreatureId),
    TurnEnd(CreatureId, Timer),
    Clock(u64),
}

impl Until {
    /// The creature whose turn it waits for.
    pub fn anchor(self) -> Option<CreatureId> {
        if let Self::TurnStart(who) | Self::TurnEnd(who, _) = self { Some(who) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Condition {
    /// A condition of the pack, or free text.
    pub id: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub until: Until,
    /// For one with levels, such as exhaustion.
    #[serde(default, skip_serializing_if = "is_default")]
    pub level: u8,
    /// Modifiers typed with it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub effects: Vec<Effect>,
}

impl Condition {
    pub fn new(id: Id, until: Until) -> Self {
        Self { id, until, level: 0, effects: Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Held {
    pub hand: Side,
    pub item: String,
}

/// Armor that has been taken off, with the injuries that belong to it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Stowed {
    pub armor: Armor,
    /// What it added to AC.
    pub ac: i32,
    pub injuries: Vec<Injury>,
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
}

/// What is known of a creature's figures without deriving them; see `rules::glance`. By default, nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Glance {
    /// A bit for each topic that no effect on it bears on.
    pub idle: u16,
    pub kept: Option<Kept>,
    pub calm: Calm,
    /// The first two as they would be if it lay at 0 hit points, with nothing else the matter.
    pub fallen: Option<(u16, Kept)>,
}

/// What it is known that nothing waits for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Calm {
    pub turns: bool,
    pub clock: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Kept {
    pub ac: i32,
    pub threshold: i32,
    pub max_hp: Option<i32>,
    /// Whether it can use the left, and the right.
    pub arms: [bool; 2],
    pub defenceless: bool,
}

impl Glance {
    #[inline(always)]
    pub fn is_idle(&self, topic: Topic) -> bool {
        self.idle & topic.bit() != 0
    }
}

/// It is no part of the creature's state.
impl PartialEq for Glance {
    fn eq(&self, _: &Self) -> bool {
        true
    }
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
    /// When its last long rest ended.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rested_at: Option<u64>,
    #[serde(skip)]
    pub glance: Glance,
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
            rested_at: None,
            glance: Glance::default(),
        }
    }

    /// Becomes a copy of `other`, in the room that it has.
    pub fn restore(&mut self, other: &Self) {
        macro_rules! copy {
            ($($shared:ident)*; $($listed:ident)*; $($field:ident)*) => {
                // A field that is left out does not compile.
                let Self { $($shared,)* $($listed,)* $($field,)* } = other;
                $(share(&mut self.$shared, $shared);)*
                $(if !(self.$listed.is_empty() && $listed.is_empty()) { self.$listed.clone_from($listed) })*
                $(self.$field.clone_from($field);)*
            };
        }
        copy!(name sheet; injuries conditions holding hit_dice_spent uses_spent;
            id ally hidden group hp temp_hp drained status successes failures stable_since wakes_at injuries_taken
            marked height stowed turn healer_spent resistance_spent rested_at glance);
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

    pub fn tracks_hp(&self) -> bool {
        self.sheet.max_hp.is_some()
    }

    /// Takes damage off temporary hit points and then real ones, and returns what the temporary ones absorbed.
    pub fn lose(&mut self, damage: i32) -> i32 {
        let absorbed = damage.min(self.temp_hp);
        self.temp_hp -= absorbed;
        self.hp = (self.hp - (damage - absorbed)).max(0);
        absorbed
    }

    /// Copies the sheet first if other creatures share it.
    pub fn sheet_mut(&mut self) -> &mut Sheet {
        Arc::make_mut(&mut self.sheet)
    }

    pub fn injury(&self, number: u32) -> Option<&Injury> {
        self.injuries.iter().find(|injury| injury.number == number)
    }

    /// Uses left of the action at this place in the sheet, if they are limited.
    pub fn uses_left(&self, action: usize) -> Option<u8> {
        let limited = self.sheet.actions.get(action)?;
        let uses = limited.uses.or(limited.recharge.map(|_| 1))?;
        Some(uses.saturating_sub(self.uses_spent.get(action).copied().unwrap_or(0)))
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
pub fn share<T: ?Sized>(own: &mut Arc<T>, other: &Arc<T>) {
    if !Arc::ptr_eq(own, other) {
        *own = other.clone();
    }
}
