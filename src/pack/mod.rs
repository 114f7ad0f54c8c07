//! The rule pack: injuries, tables, damage types, feats and conditions as data.

mod check;
mod definition;
#[cfg(feature = "app")]
mod edit;
mod fault;
mod feature_sense;
#[cfg(test)]
mod feature_tests;
mod file;
mod format;
mod library;
mod merge;
mod options;
#[cfg(feature = "app")]
mod schema;
mod sense;
mod shape;
#[cfg(test)]
mod tests;
#[cfg(feature = "app")]
mod updating;
#[cfg(feature = "app")]
mod write;

use std::sync::{Arc, LazyLock};

pub use definition::{ConditionDef, Defs, Escalation, FixResult, InjuryDef, Pack};
#[cfg(feature = "app")]
pub use definition::{FeatDef, Region, Surgery};
#[cfg(feature = "app")]
pub use edit::EditFault;
pub use fault::{Fault, Faults};
pub use file::RuleFile;
pub use library::{Catalog, LIBRARY};
pub use options::*;
#[cfg(feature = "app")]
pub use shape::Field;
pub use shape::Shape;

pub use crate::basics::{Effect, Gear, Moment, RollKind, Topic, Travel};
use crate::word::Id;

/// The text of the built-in pack.
pub const BUILT_IN: &str = include_str!("critical-injuries.toml");

/// The packs that come with the program, by the name that stands for their file.
#[cfg(feature = "app")]
pub const SHIPPED: [(&str, &str); 5] = [
    (format::BUILT_IN_ID, BUILT_IN),
    ("scarlet-rot", include_str!("../../packs/scarlet-rot.toml")),
    ("gentle", include_str!("../../packs/gentle.toml")),
    ("grim", include_str!("../../packs/grim.toml")),
    ("totems", include_str!("../../packs/totems.toml")),
];

impl RuleFile {
    /// The text of one of [`SHIPPED`].
    #[cfg(feature = "app")]
    pub fn shipped(name: &str) -> Option<&'static str> {
        SHIPPED.into_iter().find(|(ours, _)| *ours == name).map(|(_, text)| text)
    }
}

impl Pack {
    pub fn built_in() -> Arc<Self> {
        static PACK: LazyLock<Arc<Pack>> = LazyLock::new(|| Arc::new(crate::word::built_in_toml(BUILT_IN)));
        PACK.clone()
    }
}

/// The few words of the base game that its rules ask for by name. No injury is among them.
pub struct BaseWords {
    pub prone: Id,
    pub unconscious: Id,
    pub grappled: Id,
    pub concentrating: Id,
    pub exhaustion: Id,
    pub surprised: Id,
    pub bludgeoning: Id,
    pub summoned: Id,
    pub legendary_resistance: Id,
    /// The spell whose effect `shape` gives to one who has no shape of its own.
    pub polymorph: Id,
}

pub static BASE: LazyLock<BaseWords> = LazyLock::new(|| BaseWords {
    prone: Id::new("prone"),
    unconscious: Id::new("unconscious"),
    grappled: Id::new("grappled"),
    concentrating: Id::new("concentrating"),
    exhaustion: Id::new("exhaustion"),
    surprised: Id::new("surprised"),
    bludgeoning: Id::new("bludgeoning"),
    summoned: Id::new("summoned"),
    legendary_resistance: Id::new("legendary-resistance"),
    polymorph: Id::new("polymorph"),
});
