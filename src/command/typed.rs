//! The commands that change the table.

use serde::{Deserialize, Serialize};

use super::key::Key;
use super::verb::Verb;
use crate::creature::{Action, ActionSave, Armor, Hands, Limb, Weapon};
use crate::dice::{Amount, CreatureId, Damage, Notation};
use crate::feature::Told;
use crate::pack::Effect;
use crate::rules::{Aim, DamageContext, Deed, Mover, Origin, Place, Rest, Target, Test, Wanted};
use crate::word::{Id, is_default, words};

/// These are stored in the log, so a field that is added needs a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[rustfmt::skip]
pub enum Command {
    Add(Add),
    Set { who: Vec<CreatureId>, keys: Vec<Key> },
    /// It takes the place of the action called `was`, or else of its namesake.
    Action { who: Vec<CreatureId>, action: Box<Action>, was: Option<String> },
    RenameAction { who: Vec<CreatureId>, was: String, name: String },
    DeleteAction { who: Vec<CreatureId>, name: String },
    Hide { who: Vec<CreatureId> },
    Reveal { who: Vec<CreatureId> },
    Remove { who: Vec<CreatureId> },
    Clear { all: bool },

    Fight(Opening),
    Next,
    /// Plays turns until one of these begins its own.
    NextUntil { who: Vec<CreatureId> },
    End,
    Initiative { who: Vec<CreatureId>, place: Place },
    /// `routine` is the whole name of an action or a multiattack.
    Attack { who: CreatureId, targets: Vec<Target>, routine: String, times: u8, aim: Aim },
    Mob(Mob),
    Use(Use),
    /// `form` is the whole name of a monster in the bestiary. With none it takes its own shape again.
    Shape { who: CreatureId, form: Option<String>, by: Option<CreatureId> },
    Within { who: CreatureId, zone: Id, inside: Vec<CreatureId>, enters: bool },
    Escape { who: CreatureId },
    Recharge { who: CreatureId },
    Move { who: CreatureId, feet: i32, mover: Mover },
    Roll { who: Vec<CreatureId>, test: Test, hands: Option<Hands>, dc: Option<i32> },

    Hit { who: Vec<CreatureId>, damage: Damage, blow: Blow },
    Save { targets: Vec<Target>, save: ActionSave, blow: Blow },
    Fall { who: Vec<CreatureId>, feet: i32, damage: Option<i32>, any_landing: bool },
    Injure { who: CreatureId, injury: Id, limb: Option<Limb>, damage: Option<i32> },
    /// A `level` of 0 is none given.
    Condition { who: Vec<CreatureId>, changes: Vec<ConditionChange>, lasts: Lasts, level: u8, effects: Vec<Effect>,
        #[serde(default, skip_serializing_if = "is_default")] by: Option<CreatureId> },
    DeathSave { who: CreatureId },
    Down { who: CreatureId },
    Kill { who: Vec<CreatureId> },

    Heal { who: Vec<CreatureId>, amount: Amount, mundane: bool },
    Temp { who: Vec<CreatureId>, amount: Amount },
    Stabilize { who: CreatureId },
    Revive { who: CreatureId, hp: i32 },
    Cure { who: CreatureId, injury: Wanted },
    /// With no `by`, here and in a repair, the creature does it itself.
    Fix { who: CreatureId, injury: Wanted, by: Option<CreatureId>, healer: bool, hands: Option<Hands> },
    Repair { who: CreatureId, by: Option<CreatureId>, mending: bool, hands: Option<Hands> },
    Surgery { who: CreatureId, injury: Wanted, by: CreatureId, medicine: bool, hands: Option<Hands> },
    CancelSurgery { who: CreatureId, injury: Wanted },
    /// With nobody named, the party rests.
    Rest { rest: Rest, who: Vec<CreatureId>, hit_dice: Vec<(CreatureId, u32)> },
    Spend { who: CreatureId, count: u32 },
    Wait { seconds: u64 },
    /// With `real`, the party's dice are asked for.
    Downtime { days: u32, real: bool },
    /// With no `amount`, they are monsters whose worth is shared out.
    Xp { who: Vec<CreatureId>, amount: Option<u32> },
    RollDice { notation: Notation, times: u8 },

    Hold { who: CreatureId, hands: Hands, item: Option<String> },
    Armor { who: CreatureId, change: ArmorChange, kind: Option<Armor>, ac: Option<i32>, magic: bool },

    /// `words` are what follows `add`, which is how an encounter keeps them.
    Prepare { encounter: String, words: String },
    Deploy { encounter: String, hidden: bool },
    /// `line` counts from 1.
    Forget { encounter: String, line: Option<usize> },

    Option { name: String, value: String },
    /// Whether each side rolls real dice. One that is absent stays as it is.
    Dice { characters: Option<bool>, monsters: Option<bool> },
    /// `time` is in seconds from midnight.
    Clock { time: Option<i32>, day: Option<i32> },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Add {
    /// A new creature's, if a key gives its rank. Otherwise the whole name of a monster in the bestiary.
    pub name: String,
    pub count: Option<usize>,
    pub hidden: bool,
    pub ally: bool,
    /// They share one initiative roll.
    pub group: bool,
    pub keys: Vec<Key>,
    /// They last as long as this one's concentration.
    #[serde(skip_serializing_if = "is_default")]
    pub by: Option<CreatureId>,
}

/// A feature is used, or a spell cast.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Use {
    pub who: CreatureId,
    pub id: Id,
    pub is_spell: bool,
    pub targets: Vec<Target>,
    pub aim: Aim,
    /// Of the slot.
    pub level: Option<u8>,
    pub amount: Option<i32>,
    /// The whole name of the monster whose shape it gives, or that it summons.
    pub form: Option<String>,
    /// How many it summons.
    pub count: Option<usize>,
}

impl Use {
    pub fn new(who: CreatureId, id: Id, is_spell: bool) -> Self {
        Self {
            who,
            id,
            is_spell,
            targets: Vec::new(),
            aim: Aim::default(),
            level: None,
            amount: None,
            form: None,
            count: None,
        }
    }
}

/// Attacks that are shared out among their targets: those of several creatures, or of one that splits its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Mob {
    pub who: Vec<CreatureId>,
    /// Taken in turn. One may be here more than once.
    pub targets: Vec<Target>,
    /// Absent: each one's first action.
    pub routine: Option<String>,
    pub times: u8,
    pub aim: Aim,
    /// Each attack takes the next target, and not only each attacker.
    pub split: bool,
    /// Each attacks in its own turn, which then ends.
    pub turns: bool,
}

/// How a fight begins.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Opening {
    pub totals: Vec<(CreatureId, i32)>,
    pub surprised: Vec<CreatureId>,
    /// Monsters of one kind share a roll.
    pub grouped: bool,
}

/// What is said of typed damage beside its amount.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Blow {
    #[serde(skip_serializing_if = "is_default")]
    pub crit: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub halve: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub weapon: Weapon,
    #[serde(skip_serializing_if = "is_default")]
    pub reduce: i32,
    /// The size of extra dice, for a typed number.
    #[serde(skip_serializing_if = "is_default")]
    pub die: Option<u32>,
    /// A hit is from further than 5 feet.
    #[serde(skip_serializing_if = "is_default")]
    pub ranged: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub told: Told,
    /// The attacker, whose own bonuses are in the damage already.
    #[serde(skip_serializing_if = "is_default")]
    pub by: Option<CreatureId>,
}

impl Blow {
    pub fn context(self, origin: Origin) -> DamageContext {
        let Self { crit, halve, weapon, reduce, die, ranged, told, by } = self;
        let deed =
            Deed { by, told, melee: (origin == Origin::Hit).then_some(!ranged && !weapon.spell), ..Deed::default() };
        DamageContext { crit, halve, weapon, reduce, die, deed, ..DamageContext::new(origin) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ConditionChange {
    Add(Id),
    End(Id),
}

/// How long a condition lasts. With no creature named, the turn is that of the one who has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Lasts {
    #[default]
    UntilEnded,
    UntilTurnStart(Option<CreatureId>),
    UntilTurnEnd(Option<CreatureId>),
    /// Outside a fight, until the end of that creature's next.
    ThisTurn(Option<CreatureId>),
    Seconds(u64),
    Turns(u32),
}

words! {
    pub enum ArmorChange { Off, On, New }
}

impl Command {
    /// Whether the table rolls its dice, if the command itself says so, whatever the campaign has chosen.
    pub fn real_dice(&self) -> Option<bool> {
        match *self {
            Self::Downtime { real, .. } => Some(real),
            Self::RollDice { .. } => Some(false),
            _ => None,
        }
    }

    pub fn verb(&self) -> Verb {
        match self {
            Self::Add(_) => Verb::Add,
            Self::Set { keys, .. } if matches!(keys[..], [Key::Note(_)]) => Verb::Note,
            Self::Set { .. } => Verb::Set,
            Self::Action { .. } | Self::RenameAction { .. } | Self::DeleteAction { .. } => Verb::Action,
            Self::Hide { .. } => Verb::Hide,
            Self::Reveal { .. } => Verb::Reveal,
            Self::Remove { .. } => Verb::Remove,
            Self::Clear { .. } => Verb::Clear,
            Self::Fight(_) => Verb::Fight,
            Self::Next | Self::NextUntil { .. } => Verb::Next,
            Self::End => Verb::End,
            Self::Initiative { .. } => Verb::Initiative,
            Self::Attack { .. } | Self::Mob(_) => Verb::Attack,
            Self::Use(Use { is_spell: true, .. }) => Verb::Cast,
            Self::Use(_) => Verb::Use,
            Self::Shape { .. } => Verb::Shape,
            Self::Within { .. } => Verb::Within,
            Self::Escape { .. } => Verb::Escape,
            Self::Recharge { .. } => Verb::Recharge,
            Self::Move { .. } => Verb::Move,
            Self::Roll { .. } => Verb::Roll,
            Self::Hit { .. } => Verb::Hit,
            Self::Save { .. } => Verb::Save,
            Self::Fall { .. } => Verb::Fall,
            Self::Injure { .. } => Verb::Injure,
            Self::Condition { .. } => Verb::Condition,
            Self::DeathSave { .. } => Verb::Deathsave,
            Self::Down { .. } => Verb::Down,
            Self::Kill { .. } => Verb::Kill,
            Self::Heal { .. } => Verb::Heal,
            Self::Temp { .. } => Verb::Temp,
            Self::Stabilize { .. } => Verb::Stabilize,
            Self::Revive { .. } => Verb::Revive,
            Self::Cure { .. } => Verb::Cure,
            Self::Fix { .. } => Verb::Fix,
            Self::Repair { .. } => Verb::Repair,
            Self::Surgery { .. } | Self::CancelSurgery { .. } => Verb::Surgery,
            Self::Rest { .. } => Verb::Rest,
            Self::Spend { .. } => Verb::Spend,
            Self::Wait { .. } => Verb::Wait,
            Self::Downtime { .. } => Verb::Downtime,
            Self::Xp { .. } => Verb::Xp,
            Self::RollDice { .. } => Verb::Roll,
            Self::Hold { .. } => Verb::Hold,
            Self::Armor { .. } => Verb::Armor,
            Self::Prepare { .. } => Verb::Prepare,
            Self::Deploy { .. } => Verb::Deploy,
            Self::Forget { .. } => Verb::Forget,
            Self::Option { .. } => Verb::Option,
            Self::Dice { .. } => Verb::Dice,
            Self::Clock { .. } => Verb::Clock,
        }
    }
}
