//! A character's classes, species, features and spells as a file names them, before the rules in play are asked.

use crate::creature::{Ability, KnownSpell, feature_id};
use crate::feature::{Progression, When};
use crate::limits;
use crate::pack::{Edition, Pack};
use crate::word::plain;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Named {
    pub classes: Vec<NamedClass>,
    pub species: String,
    pub features: Vec<NamedFeature>,
    /// Limited uses, under the name of their feature or of its pool, such as `Ki Points`.
    pub uses: Vec<(String, Uses)>,
    /// Each with its name, and how it is cast.
    pub spells: Vec<(String, KnownSpell)>,
    /// By level, with pact slots as level 0.
    pub slots: Vec<(u8, Used)>,
    /// Slots that the player set by hand, by level.
    pub slots_set: Vec<(u8, u8)>,
    /// What items add to the DC of its spells, and to their attacks.
    pub spell_bonus: (i32, i32),
    pub edition: Option<Edition>,
    /// The file is a whole character sheet, and not a row of a table.
    pub is_whole: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NamedClass {
    pub name: String,
    pub levels: Option<u8>,
    pub subclass: String,
    /// These two count for a class or subclass that the rules do not know as a caster.
    pub slots: Option<Progression>,
    pub ability: Option<Ability>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct NamedFeature {
    /// A choice follows what it is a choice of: `Metamagic: Careful Spell`.
    pub name: String,
    pub is_feat: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Uses {
    pub most: u32,
    pub used: Used,
    pub short_rest: bool,
}

/// Some tools count down, and some up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Used {
    Spent(u32),
    Left(u32),
}

/// A name from a file, fit to show.
pub fn short(name: &str) -> String {
    plain(&name.chars().take(limits::NAME - 10).collect::<String>()).replace('’', "'")
}

pub fn count(number: Option<i64>) -> u32 {
    number.unwrap_or(0).clamp(0, limits::BONUS.into()) as u32
}

impl Named {
    pub fn feature(&mut self, name: &str, is_feat: bool) {
        // `Font of Life | Level 4`, and `4: Ability Score Improvement`.
        let name = super::prose::pattern!(r"^\d+: *| *\|.*").replace_all(name, "");
        let feature = NamedFeature { name: short(&name), is_feat };
        if feature.name.contains(char::is_alphabetic) {
            self.features.extend(
                (self.features.len() < limits::ENTRIES && !self.features.contains(&feature)).then_some(feature),
            );
        }
    }

    pub fn spell(&mut self, name: &str, at_will: bool, uses: u32) {
        let (name, uses) = (short(name), u8::try_from(uses).ok().filter(|&uses| uses > 0));
        if name.contains(char::is_alphabetic) && self.spells.len() < limits::ENTRIES {
            let how = KnownSpell { at_will: at_will && uses.is_none(), uses, ..KnownSpell::new(feature_id(&name)) };
            self.spells.push((name, how));
        }
    }
}

/// Whether the rules themselves add what this feature gives, so that a sheet's figures must not hold it too.
pub fn is_played(name: &str) -> bool {
    let (pack, id) = (Pack::built_in(), feature_id(&short(name)));
    [Edition::Y2014, Edition::Y2024].into_iter().filter_map(|edition| pack.features(edition).get(id)).any(|feature| {
        let adds = feature.passive.triggers.iter().any(|trigger| trigger.when == When::Hits);
        adds || !feature.passive.figures.is_empty() || !feature.lasting.is_empty()
    })
}
