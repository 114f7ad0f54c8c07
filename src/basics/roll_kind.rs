//! The kinds of d20 roll that an effect can touch.

use std::fmt;
use std::str::FromStr;

use strum::VariantArray;

use super::ability::{Ability, Skill};
use crate::refusal::Refusal;
use crate::word::{Miss, nearest, slug, stored_as_text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RollKind {
    /// Every d20 roll.
    D20,
    Attack,
    Check,
    /// Death saves and concentration included.
    Save,
    DeathSave,
    Concentration,
    Initiative,
    /// A check that needs hearing.
    Hearing,
    PerceptionByHearing,
    /// A check that needs sight.
    Sight,
    AbilitySave(Ability),
    AbilityCheck(Ability),
    Skill(Skill),
}

stored_as_text!(RollKind, "a kind of roll, such as \"d20\", \"attack\", \"check\", \"dex-save\" or \"stealth\"");

impl RollKind {
    pub fn all() -> impl Iterator<Item = Self> {
        use RollKind::*;
        let plain =
            [D20, Attack, Check, Save, DeathSave, Concentration, Initiative, Hearing, PerceptionByHearing, Sight];
        let abilities = Ability::VARIANTS.iter().flat_map(|&ability| [AbilitySave(ability), AbilityCheck(ability)]);
        plain.into_iter().chain(abilities).chain(super::ability::Skill::VARIANTS.iter().copied().map(Skill))
    }

    /// For a sentence: `Dexterity saves`.
    pub fn spoken(self) -> String {
        match self {
            Self::D20 => "d20 rolls".into(),
            Self::Attack => "attacks".into(),
            Self::Check => "ability checks".into(),
            Self::Save => "saves".into(),
            Self::DeathSave => "death saves".into(),
            Self::Concentration => "concentration saves".into(),
            Self::Initiative => "initiative".into(),
            Self::Hearing => "checks by hearing".into(),
            Self::PerceptionByHearing => "Perception by hearing".into(),
            Self::Sight => "checks by sight".into(),
            Self::AbilitySave(ability) => format!("{} saves", ability.name()),
            Self::AbilityCheck(ability) => format!("{} checks", ability.name()),
            Self::Skill(skill) => skill.name().into(),
        }
    }
}

impl fmt::Display for RollKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::D20 => "d20",
            Self::Attack => "attack",
            Self::Check => "check",
            Self::Save => "save",
            Self::DeathSave => "death-save",
            Self::Concentration => "concentration",
            Self::Initiative => "initiative",
            Self::Hearing => "hearing",
            Self::PerceptionByHearing => "perception-by-hearing",
            Self::Sight => "sight",
            Self::AbilitySave(ability) => return write!(f, "{ability}-save"),
            Self::AbilityCheck(ability) => return write!(f, "{ability}-check"),
            Self::Skill(skill) => (*skill).into(),
        })
    }
}

impl FromStr for RollKind {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let wanted = slug(text);
        Self::all().find(|kind| kind.to_string() == wanted).ok_or_else(|| {
            let near = nearest(text, Self::all().map(|kind| kind.to_string()));
            Refusal::new(Miss::Unknown(near).explain(text, "kind of roll"))
        })
    }
}
