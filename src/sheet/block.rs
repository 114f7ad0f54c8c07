//! A character sheet or stat block: the figures before any injury or condition.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Abilities, Ability, Action, Armor, Body, Build, Derived, Rank, Side, Size, Skill, Strike};
use crate::word::{Id, is_default, words};

words! {
    pub enum Pronoun { She, He, They, It }
}

/// Feet a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Speeds {
    pub walk: i32,
    #[serde(skip_serializing_if = "is_default")]
    pub fly: i32,
    #[serde(skip_serializing_if = "is_default")]
    pub swim: i32,
    #[serde(skip_serializing_if = "is_default")]
    pub climb: i32,
    #[serde(skip_serializing_if = "is_default")]
    pub burrow: i32,
    #[serde(skip_serializing_if = "is_default")]
    pub hover: bool,
}

impl Default for Speeds {
    fn default() -> Self {
        Self { walk: 30, fly: 0, swim: 0, climb: 0, burrow: 0, hover: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct HitDice {
    pub count: u32,
    pub sides: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Defences {
    #[serde(skip_serializing_if = "is_default")]
    pub resist: Vec<Id>,
    #[serde(skip_serializing_if = "is_default")]
    pub immune: Vec<Id>,
    #[serde(skip_serializing_if = "is_default")]
    pub vulnerable: Vec<Id>,
    #[serde(skip_serializing_if = "is_default")]
    pub resist_nonmagical: Vec<Id>,
    #[serde(skip_serializing_if = "is_default")]
    pub immune_nonmagical: Vec<Id>,
    /// Silvered weapons get past the two nonmagical lists.
    #[serde(skip_serializing_if = "is_default")]
    pub unless_silvered: bool,
    /// Adamantine weapons get past the two nonmagical lists.
    #[serde(skip_serializing_if = "is_default")]
    pub unless_adamantine: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub conditions: Vec<Id>,
    #[serde(skip_serializing_if = "is_default")]
    pub injuries: Vec<Id>,
    #[serde(skip_serializing_if = "is_default")]
    pub evasion: bool,
}

impl Defences {
    #[inline]
    pub fn bear_on_damage(&self) -> bool {
        let lists = [&self.resist, &self.immune, &self.vulnerable, &self.resist_nonmagical, &self.immune_nonmagical];
        lists.iter().any(|list| !list.is_empty())
    }
}

/// A trait. Built-in monsters have only its name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Trait {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub text: String,
}

impl Trait {
    /// `Legendary Resistance (3/Day)` is `legendary-resistance`.
    pub fn id(&self) -> Id {
        feature_id(&self.name)
    }
}

/// The id of the feature or spell that goes with a name in a stat block.
pub fn feature_id(name: &str) -> Id {
    Id::new(&name.split('(').next().unwrap_or_default().replace(['\'', '’'], "").replace('/', " "))
}

/// Spells that are cast alike, under a heading such as `At will` or `Level 3 (2 slots)`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct SpellList {
    pub heading: String,
    pub spells: Vec<String>,
}

/// Every source of creatures ends in this type: typed keys, the bestiary and each importer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Sheet {
    /// The stat block's own name, with no number.
    pub name: String,
    pub rank: Rank,
    /// The creature type, such as `undead`.
    #[serde(skip_serializing_if = "is_default")]
    pub kind: String,
    pub size: Size,
    #[serde(skip_serializing_if = "is_default")]
    pub pronoun: Option<Pronoun>,
    pub abilities: Abilities,
    /// Whole bonuses, where they are not the ability's modifier.
    #[serde(skip_serializing_if = "is_default")]
    pub saves: BTreeMap<Ability, i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub skills: BTreeMap<Skill, i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub initiative: Option<i32>,
    /// Absent when the table keeps hit points elsewhere.
    pub max_hp: Option<i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub hit_dice: Vec<HitDice>,
    /// Shield included. Absent: 10 + Dexterity, and the shield.
    pub ac: Option<i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub armor: Armor,
    #[serde(skip_serializing_if = "is_default")]
    pub magic_armor: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub shield: Option<Side>,
    pub speed: Speeds,
    /// The whole bonus with surgeon's tools. Absent: no tools.
    #[serde(skip_serializing_if = "is_default")]
    pub surgeon: Option<i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub smith: Option<i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub feats: Vec<Id>,
    #[serde(skip_serializing_if = "is_default")]
    pub defences: Defences,
    #[serde(skip_serializing_if = "is_default")]
    pub body: Body,
    #[serde(skip_serializing_if = "is_default")]
    pub actions: Vec<Action>,
    /// Each choice of multiattack, the usual one first.
    #[serde(skip_serializing_if = "is_default")]
    pub multiattack: Vec<Vec<Strike>>,
    /// Legendary actions a round.
    #[serde(skip_serializing_if = "is_default")]
    pub legendary_actions: u8,
    /// Uses of Legendary Resistance a day.
    #[serde(skip_serializing_if = "is_default")]
    pub legendary_resistance: u8,
    #[serde(skip_serializing_if = "is_default")]
    pub traits: Vec<Trait>,
    #[serde(skip_serializing_if = "is_default")]
    pub spells: Vec<SpellList>,
    #[serde(skip_serializing_if = "is_default")]
    pub build: Build,
    #[serde(skip_serializing_if = "is_default")]
    pub derived: Derived,
}

impl Sheet {
    /// What a shield adds to AC.
    pub const SHIELD: i32 = 2;

    pub fn is_character(&self) -> bool {
        matches!(self.rank, Rank::Level(_))
    }

    /// A character with no type is a humanoid. A trait's name counts too, as Shapechanger does.
    pub fn is_of_type(&self, kind: Id) -> bool {
        let own = if self.kind.is_empty() && self.is_character() { "humanoid" } else { &self.kind };
        own.split(|letter: char| !letter.is_alphabetic()).any(|word| word.eq_ignore_ascii_case(kind.as_str()))
            || self.traits.iter().any(|it| it.name.eq_ignore_ascii_case(kind.as_str()))
    }

    /// A high elf is an elf, and a half-elf is not.
    pub fn is_of_species(&self, kind: Id) -> bool {
        let own = self.build.species.map_or("", Id::as_str);
        own == kind.as_str() || (!own.starts_with("half-") && own.rsplit('-').next() == Some(kind.as_str()))
    }

    pub fn action_with_id(&self, id: Id) -> Option<usize> {
        self.actions.iter().position(|action| Id::new(&action.name) == id)
    }

    pub fn save(&self, ability: Ability) -> i32 {
        self.saves.get(&ability).copied().unwrap_or_else(|| self.abilities.modifier(ability))
    }

    pub fn skill(&self, skill: Skill) -> i32 {
        self.skills.get(&skill).copied().unwrap_or_else(|| self.abilities.modifier(skill.ability()))
    }

    pub fn initiative_bonus(&self) -> i32 {
        self.initiative.unwrap_or_else(|| self.abilities.modifier(Ability::Dex))
    }

    pub fn armor_class(&self) -> i32 {
        self.ac.unwrap_or_else(|| self.unarmored_ac())
    }

    pub fn unarmored_ac(&self) -> i32 {
        10 + self.abilities.modifier(Ability::Dex) + self.shield.map_or(0, |_| Self::SHIELD)
    }

    pub fn hit_dice_count(&self) -> u32 {
        self.hit_dice.iter().map(|dice| dice.count).sum()
    }

    /// `her`, `his`, `their` or `its`.
    pub fn possessive(&self) -> &'static str {
        let usual = if self.is_character() { Pronoun::They } else { Pronoun::It };
        ["her", "his", "their", "its"][self.pronoun.unwrap_or(usual) as usize]
    }

    /// All that it can roll, by name: each action by its place with how often it is used. Multiattacks come last.
    pub fn routines(&self) -> Vec<(String, Vec<(usize, u8)>)> {
        let playable = || self.actions.iter().enumerate().filter(|(_, action)| action.is_playable());
        let repeated = playable().filter_map(|(place, action)| Some(vec![(place, action.times.filter(|&it| it > 1)?)]));
        let strikes =
            |choice: &Vec<Strike>| choice.iter().filter_map(|it| Some((self.action(&it.action)?, it.times))).collect();
        let multiattacks =
            repeated.chain(self.multiattack.iter().map(strikes)).filter(|routine: &Vec<_>| !routine.is_empty());
        let name = |number| if number == 1 { "Multiattack".to_owned() } else { format!("Multiattack {number}") };
        let single = playable().map(|(place, action)| (action.name.clone(), vec![(place, 1)]));
        single.chain((1..).map(name).zip(multiattacks)).collect()
    }

    /// The routines of more than one attack.
    pub fn multiattacks(&self) -> impl Iterator<Item = (String, Vec<(usize, u8)>)> {
        self.routines().into_iter().filter(|(_, routine)| self.strikes(routine).count() > 1)
    }

    /// The routines, and then each action that is only a name, which may still spend a use.
    pub fn usable(&self) -> Vec<(String, Vec<(usize, u8)>)> {
        let is_named_only = |action: &Action| !action.is_playable() && crate::word::fold(&action.name) != "multiattack";
        let named_only = self.actions.iter().enumerate().filter(|(_, action)| is_named_only(action));
        self.routines().into_iter().chain(named_only.map(|(place, it)| (it.name.clone(), vec![(place, 1)]))).collect()
    }

    /// Each use of an action in one of its routines, in order, with the action's place.
    pub fn strikes<'a>(&'a self, routine: &[(usize, u8)]) -> impl Iterator<Item = (usize, &'a Action)> {
        let places = routine.iter().flat_map(|&(place, times)| std::iter::repeat_n(place, times.into()));
        places.filter_map(|place| Some((place, self.actions.get(place)?)))
    }

    pub fn action(&self, name: &str) -> Option<usize> {
        self.actions.iter().position(|action| action.name.eq_ignore_ascii_case(name))
    }
}
