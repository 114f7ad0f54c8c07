//! The keys of `add` and `set`, each with its value.

use std::fmt::Display;
use std::sync::LazyLock;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::creature::{Ability, Armor, Challenge, ClassLevel, HitDice, Limb, Pronoun, Side, Size, Skill};
use crate::pack::MonsterHp;
use crate::word::{Id, variants, words};

words! {
    pub enum Distance { Speed, Fly, Swim, Climb, Burrow, Height }
}

words! {
    pub enum Switch { Hover, MagicArmor, Evasion, SpareLimbs, NeedsWings, Ally, Hidden, Mark }
}

words! {
    pub enum Count { Level, Legs, Arms, Wings, LegendaryActions, LegendaryResistance, Successes, Failures }
}

words! {
    pub enum Bonus { Initiative, Surgeon, Smith, SpellDc, SpellAttack }
}

words! {
    pub enum IdList {
        Feats, Resist, Immune, Vulnerable, ResistNonmagical, ImmuneNonmagical, ImmuneConditions, ImmuneInjuries, Lacks,
        Subclass, Features, Spells, Always, Ask, Never,
    }
}

/// An absent value is written `none`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Key {
    Name(String),
    Cr(Challenge),
    Hp(Option<i32>),
    MaxHp(Option<i32>),
    Temp(i32),
    /// A maximum from its Hit Dice.
    HpFromDice(MonsterHp),
    Note(Option<String>),
    Xp(Option<u32>),
    Ac(i32),
    Size(Size),
    Type(String),
    Pronoun(Option<Pronoun>),
    HitDice(Vec<HitDice>),
    Armor(Armor),
    Shield(Option<Side>),
    Unless {
        silvered: bool,
        adamantine: bool,
    },
    Missing(Vec<Limb>),
    Class(Vec<ClassLevel>),
    Species(Option<Id>),
    /// From level 1 up. With none they are those of its class.
    Slots(Vec<u8>),
    SlotsLeft(Vec<u8>),
    /// What is left of each of these.
    UsesLeft(Vec<(Id, u32)>),
    SpellAbility(Option<Ability>),
    Group(Option<Id>),
    /// The total with which it joins a fight.
    Init(i32),
    Score(Ability, i32),
    Save(Ability, Option<i32>),
    Skill(Skill, Option<i32>),
    Bonus(Bonus, Option<i32>),
    Distance(Distance, i32),
    Switch(Switch, bool),
    Count(Count, u8),
    List(IdList, Vec<Id>),
}

impl Key {
    /// Every key, in the order that help gives them.
    pub fn names() -> &'static [&'static str] {
        const PLAIN: &str = "name level cr hp max-hp temp ac speed fly swim climb burrow hover height size type pronoun \
            hit-dice initiative surgeon smith armor magic-armor shield feats resist immune vulnerable resist-nonmagical \
            immune-nonmagical unless evasion immune-conditions immune-injuries legs arms wings missing lacks spare-limbs \
            needs-wings legendary-actions legendary-resistance ally hidden group init mark successes failures note xp \
            class subclass species features spells slots spell-ability spell-dc spell-attack always ask never \
            slots-left uses-left \
            str-save dex-save con-save int-save wis-save cha-save";
        static NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| {
            let more = variants::<Ability>().map(|(word, _)| word).chain(variants::<Skill>().map(|(word, _)| word));
            PLAIN.split_whitespace().chain(more).collect()
        });
        &NAMES
    }

    /// Its name, and its values of which there is at least one.
    pub fn written(&self) -> (String, Vec<String>) {
        fn pair(name: impl Display, values: impl IntoIterator<Item = impl Display>) -> (String, Vec<String>) {
            let values = values.into_iter().map(|value| value.to_string()).pad_using(1, |_| "none".into());
            (name.to_string(), values.collect())
        }
        match self {
            Self::Name(name) => pair("name", [name]),
            Self::Cr(challenge) => pair("cr", [challenge]),
            Self::Hp(hp) => pair("hp", hp),
            Self::MaxHp(hp) => pair("max-hp", hp),
            Self::Temp(hp) => pair("temp", [hp]),
            Self::HpFromDice(how) => pair("hp", [how]),
            Self::Note(note) => pair("note", note),
            Self::Xp(xp) => pair("xp", xp),
            Self::Ac(ac) => pair("ac", [ac]),
            Self::Size(size) => pair("size", [size]),
            Self::Type(kind) => pair("type", [kind]),
            Self::Pronoun(pronoun) => pair("pronoun", pronoun),
            Self::HitDice(all) => pair("hit-dice", all.iter().map(|dice| format!("{}d{}", dice.count, dice.sides))),
            Self::Armor(armor) => pair("armor", [armor]),
            Self::Shield(side) => pair("shield", side),
            Self::Unless { silvered, adamantine } => {
                pair("unless", silvered.then_some("silvered").into_iter().chain(adamantine.then_some("adamantine")))
            }
            Self::Missing(limbs) => pair("missing", limbs),
            Self::Class(all) => pair(
                "class",
                all.iter().map(|it| it.levels.map_or(it.class.to_string(), |levels| format!("{}:{levels}", it.class))),
            ),
            Self::Species(species) => pair("species", species),
            Self::Slots(slots) => pair("slots", slots),
            Self::SlotsLeft(slots) => pair("slots-left", slots),
            Self::UsesLeft(all) => pair("uses-left", all.iter().map(|(id, left)| format!("{id}:{left}"))),
            Self::SpellAbility(ability) => pair("spell-ability", ability),
            Self::Group(group) => pair("group", group),
            Self::Init(total) => pair("init", [total]),
            Self::Score(ability, score) => pair(ability, [score]),
            Self::Save(ability, bonus) => pair(format!("{ability}-save"), bonus),
            Self::Skill(skill, bonus) => pair(skill, bonus),
            Self::Bonus(name, bonus) => pair(name, bonus),
            Self::Distance(name, feet) => pair(name, [feet]),
            Self::Switch(name, on) => pair(name, [if *on { "yes" } else { "no" }]),
            Self::Count(name, count) => pair(name, [count]),
            Self::List(name, ids) => pair(name, ids),
        }
    }

    /// It holds in whatever shape the creature has.
    pub fn outlasts_a_shape(&self) -> bool {
        use IdList::*;
        matches!(
            self,
            Self::Count(Count::Level, _) | Self::Pronoun(_) | Self::HitDice(_) | Self::Class(_) | Self::Species(_)
        ) || matches!(
            self,
            Self::Slots(_) | Self::SpellAbility(_) | Self::Bonus(Bonus::SpellDc | Bonus::SpellAttack, _)
        ) || matches!(self, Self::List(Feats | Subclass | Features | Spells | Always | Ask | Never, _))
    }

    /// It gives a level or a challenge rating.
    pub fn is_rank(&self) -> bool {
        matches!(self, Self::Cr(_) | Self::Count(Count::Level, _))
    }
}
