//! The switches on which tables really differ.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::word::words;

words! {
    pub enum MonsterLevel { Cr, HitDice }
}
words! {
    pub enum MonsterHp { Average, Rolled }
}
words! {
    pub enum SaveTrigger { Either, Total, Natural, Off }
}
words! {
    pub enum HugeCounts { Any, Crits }
}
words! {
    pub enum Repeat { Reopen, Reroll }
}
words! {
    pub enum MovementDamage { PerTurn, PerMove }
}
words! {
    pub enum StandingCheck { Once, EachTurn }
}
words! {
    pub enum DeathSaveBonus { Save, Modifier, None }
}
words! {
    pub enum FixRemoves { One, All }
}
words! {
    pub enum ShapeInjuries { Keep, Shed }
}
words! {
    pub enum Features { Applied, Named }
}
words! {
    pub enum Edition {
        #[serde(rename = "2014")]
        #[strum(serialize = "2014")]
        Y2014,
        #[serde(rename = "2024")]
        #[strum(serialize = "2024")]
        Y2024,
    }
}

/// A multiple of the threshold, in halves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Multiple(u8);

impl Multiple {
    /// The least damage that reaches this multiple of the threshold.
    pub fn of(self, threshold: i32) -> i32 {
        threshold * i32::from(self.0) / 2
    }
}

/// A type that an option can hold.
trait Setting: Copy + PartialEq {
    fn all() -> Vec<(String, Self)>;
}

impl Setting for bool {
    fn all() -> Vec<(String, Self)> {
        vec![("yes".into(), true), ("no".into(), false)]
    }
}

impl Setting for Multiple {
    fn all() -> Vec<(String, Self)> {
        [2, 3, 4, 5, 6, 8, 10].map(|halves| ((f64::from(halves) / 2.0).to_string(), Self(halves))).into()
    }
}

macro_rules! word_settings {
    ($($kind:ty),*) => {$(
        impl Setting for $kind {
            fn all() -> Vec<(String, Self)> {
                Self::VARIANTS.iter().map(|&value| (value.to_string(), value)).collect()
            }
        }
    )*};
}
word_settings!(
    MonsterLevel,
    MonsterHp,
    SaveTrigger,
    HugeCounts,
    Repeat,
    MovementDamage,
    StandingCheck,
    DeathSaveBonus,
    FixRemoves,
    Features,
    ShapeInjuries,
    Edition
);

/// One option, as the `option` command and the Rules page show it.
pub struct OptionInfo {
    pub name: &'static str,
    /// One sentence on what it changes.
    pub about: &'static str,
    pub values: fn() -> Vec<String>,
    pub get: fn(&Options) -> String,
    /// Takes one of `values`, and ignores anything else.
    pub set: fn(&mut Options, &str),
}

impl OptionInfo {
    /// Each word that may be typed, with the value that it stands for. A switch is also `on` or `off`.
    pub fn spellings(&self) -> Vec<(String, String)> {
        let values = (self.values)();
        let switch = [("on", "yes"), ("off", "no")].into_iter().filter(|_| values == ["yes", "no"]);
        let others = switch.map(|(word, value)| (word.into(), value.into()));
        values.iter().map(|value| (value.clone(), value.clone())).chain(others).collect()
    }
}

macro_rules! options {
    ($($field:ident $name:literal: $kind:ty = $default:expr, $about:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        #[serde(default)]
        pub struct Options {
            $(#[doc = $about] pub $field: $kind,)*
        }

        impl Default for Options {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        pub const OPTIONS: &[OptionInfo] = &[$(OptionInfo {
            name: $name,
            about: $about,
            values: || <$kind>::all().into_iter().map(|(word, _)| word).collect(),
            get: |options| {
                <$kind>::all().into_iter().find(|(_, value)| *value == options.$field).map(|(word, _)| word).unwrap_or_default()
            },
            set: |options, wanted| {
                if let Some((_, value)) = <$kind>::all().into_iter().find(|(word, _)| word == wanted) {
                    options.$field = value;
                }
            },
        },)*];
    };
}

options! {
    edition "edition": Edition = Edition::Y2014,
        "Which base game is played: it changes conditions, rests, concentration and the bestiary.";
    crit_trigger "crit-trigger": bool = true, "Whether a crit that reaches the threshold injures.";
    fall_trigger "fall-trigger": bool = true, "Whether a fall that reaches the threshold injures.";
    massive_trigger "massive-trigger": bool = true, "Whether any damage injures at a multiple of the threshold.";
    massive_multiple "massive-multiple": Multiple = Multiple(4), "How many times the threshold massive damage is.";
    save_trigger "save-trigger": SaveTrigger = SaveTrigger::Either,
        "Which save against damage injures: a natural 1, a total of 1 or less, either, or none.";
    monster_injuries "monster-injuries": bool = true, "Whether monsters get injuries at all; allies always do.";
    monster_level "monster-level": MonsterLevel = MonsterLevel::Cr,
        "What a monster adds to its threshold: its challenge rating or its number of Hit Dice.";
    monster_hp "monster-hp": MonsterHp = MonsterHp::Average,
        "Whether a monster from the bestiary comes with its average hit points, or rolls its Hit Dice.";
    xp "xp": bool = true, "Whether the end of a fight shares out the experience for the fallen monsters.";
    huge_counts "huge-counts": HugeCounts = HugeCounts::Any,
        "Which triggers only mark a Huge creature the first time: any, or crits alone.";
    repeat "repeat": Repeat = Repeat::Reopen,
        "Whether a physical injury that is already there is reopened, or the table is rolled again.";
    movement_damage "movement-damage": MovementDamage = MovementDamage::PerTurn,
        "Whether moving hurts once a turn, or on every move that is long enough.";
    standing_check "standing-check": StandingCheck = StandingCheck::Once,
        "Whether the check to stay standing is made once, or also at the start of each turn.";
    death_save_bonus "death-save-bonus": DeathSaveBonus = DeathSaveBonus::Save,
        "What death saves add: the Constitution save bonus, the bare modifier, or nothing.";
    fix_removes "fix-removes": FixRemoves = FixRemoves::One,
        "Whether a quick fix that removes an injury takes one stack or all of that kind.";
    fixed_injuries_count "fixed-injuries-count": bool = false,
        "Whether a quick-fixed injury keeps its general penalty to death saves.";
    rest_removes "rest-removes": bool = true,
        "Whether a rest removes the injuries that a quick fix removes, or only suspends them.";
    failed_surgery_fix "failed-surgery-fix": bool = false,
        "Whether a patient whose surgery fails still gets the long rest's quick fix.";
    overheal_counts "overheal-counts": bool = true,
        "Whether magical healing beyond full hit points still treats injuries.";
    features "features": Features = Features::Applied,
        "Whether what a stat block says is applied, such as a save that is repeated, or only named.";
    regeneration_treats "regeneration-treats": bool = false, "Whether Regeneration treats injuries as a spell does.";
    shape_injuries "shape-injuries": ShapeInjuries = ShapeInjuries::Keep,
        "Whether injuries that were suffered in a shape stay when it ends, or end with it.";
}
