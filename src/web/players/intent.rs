//! What a player may ask for. No intent says who acts: that is always the character behind the link.
//!
//! Creatures go by the names that the player sees, since a gap in the ids would give a hidden one away. Other words stay
//! text until they are found on the sheet, so that none of a stranger's becomes an id.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::dice::Edge;
use crate::feature::Circumstance;

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Intent {
    /// Uses an action or a multiattack of the sheet, by its whole name.
    Attack(Deed),
    /// Casts a spell, by its id.
    Cast(Deed),
    /// Uses a feature or an item, by its id.
    Use(Deed),
    /// Takes the shape of a built-in monster with the character's own feature. With no `form` it leaves that shape.
    Shape {
        form: Option<String>,
    },
    /// Magical healing that the player has rolled.
    Heal {
        targets: Vec<String>,
        amount: i32,
    },
    /// Damage that the player has rolled, with their own bonuses in it.
    Damage {
        targets: Vec<String>,
        amount: i32,
        /// A damage type.
        kind: Option<String>,
        #[serde(default)]
        crit: bool,
        #[serde(default)]
        magical: bool,
        /// From further than 5 feet.
        #[serde(default)]
        ranged: bool,
    },
    Move {
        feet: i32,
    },
    /// Tries a quick fix, which in a fight takes the Healer feat.
    Fix {
        patient: String,
        /// The injury's id.
        injury: String,
        /// Such as `left-arm`.
        limb: Option<String>,
    },
    /// Spends Hit Dice.
    Spend {
        count: u32,
    },
    /// Stands up from `prone`, or ends `concentrating` or a feature of the character's own such as `rage`.
    End {
        condition: String,
    },
    /// Tries to escape from a grip.
    Escape {},
    EndTurn {},
}

/// An action, a spell or a feature, and how it is aimed.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Deed {
    pub name: String,
    pub targets: Vec<String>,
    pub edge: Edge,
    /// From further than 5 feet, or from within them. Absent: as its reach suggests.
    pub ranged: Option<bool>,
    pub told: Vec<Circumstance>,
    /// Features to use with it if there is a chance, such as Divine Smite.
    pub choices: Vec<Ticked>,
    /// Of the slot. Absent: the lowest that is left.
    pub level: Option<u8>,
    /// One of the spell's own options.
    pub option: Option<String>,
    pub amount: Option<i32>,
    /// The built-in monster whose shape it gives, or that it summons.
    pub form: Option<String>,
    /// How many it summons.
    pub count: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Ticked {
    pub feature: String,
    /// `yes`, a slot's level, or one of its options.
    pub answer: String,
}
