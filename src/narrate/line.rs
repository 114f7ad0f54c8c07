//! One line of the log.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Fact;
use crate::creature::Creature;
use crate::dice::CreatureId;
#[cfg(feature = "app")]
use crate::rules::Table;
use crate::word::{Id, is_default, words};

words! {
    /// How a line should stand out.
    #[derive(Default)]
    pub enum Tone {
        #[default]
        Plain,
        /// An injury, a fall to 0 or a death.
        Bad,
        Good,
        /// A new turn, round or fight.
        Turn,
        /// A reminder, or a limit that was passed.
        Note,
    }
}

words! {
    /// What a line tells of. More kinds may be added.
    #[derive(Default)]
    pub enum LineKind {
        #[default]
        Note,
        Action, Added, Attack, Command, Condition, Damage, DeathSave, Died, Drained, Drop, Dropped, Encounter, Fall, FightBegan, FightEnded, FixEnded, Fixed, Gear, Healing, Hidden, Import, Initiative, Injury, InjuryEnded, Move, Option, Outcome, Recharge, Redo, Removed, Rest, Revived, Roll, Round, Rules, Set, Spared, Stable, Surgery, Time, Turn, Undo, Woke,
        Experience,
        /// What a mob's attacks on one creature came to.
        Total,
        /// A waiting command was dropped.
        Cancelled,
        /// What a correction did, in its own entry.
        Correction,
        /// What a correction did to this entry.
        Corrected,
        /// Whose player sent this entry's command.
        Player,
    }
}

/// Something that happened, in words.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Line {
    /// Such as `damage`, `injury`, `roll` or `turn`. More may be added.
    #[serde(rename = "type")]
    #[schemars(with = "String")]
    pub kind: LineKind,
    /// The name of the creature that it is about.
    #[serde(default, skip_serializing_if = "is_default")]
    pub creature: Option<String>,
    /// That creature's id. Absent from lines that format 1 stored.
    #[serde(default, skip_serializing_if = "is_default")]
    pub who: Option<CreatureId>,
    /// Every other creature that the public text names.
    #[serde(default, skip_serializing_if = "is_default")]
    pub others: Vec<CreatureId>,
    pub text: String,
    /// The working behind it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub why: String,
    /// What the players may be told: no hidden creature and no monster's numbers. Absent: nothing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub public: Option<String>,
    /// What would have been public, had its character not been hidden. It is for that player alone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub own: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tone: Tone,
    /// Damage taken or hit points healed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub amount: Option<i32>,
    /// The injury that it concerns.
    #[serde(default, skip_serializing_if = "is_default")]
    pub injury: Option<Id>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub fact: Option<Fact>,
}

impl Line {
    /// For the game master alone.
    pub fn new(kind: LineKind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into(), ..Self::default() }
    }

    /// About one creature, for the game master alone.
    pub fn about(creature: &Creature, kind: LineKind, text: impl Into<String>) -> Self {
        Self { creature: Some(creature.name.to_string()), who: Some(creature.id), ..Self::new(kind, text) }
    }

    /// Records the creatures that its public text names.
    pub fn naming(mut self, creatures: impl IntoIterator<Item = CreatureId>) -> Self {
        self.others.extend(creatures.into_iter().filter(|&other| Some(other) != self.who));
        self
    }

    pub fn stating(self, fact: Fact) -> Self {
        Self { fact: Some(fact), ..self }
    }

    /// Whether it is from format 1, which stored a creature's name alone.
    #[cfg(feature = "app")]
    pub fn lacks_ids(&self) -> bool {
        self.who.is_none() && self.creature.is_some()
    }

    /// The creature that it is about, if that is still at the table.
    #[cfg(feature = "app")]
    pub fn subject<'a>(&self, table: &'a Table) -> Option<&'a Creature> {
        match self.who {
            Some(who) => table.get(who),
            None => table.named(self.creature.as_deref()?),
        }
    }

    /// Tells the players the same.
    pub fn shared(self) -> Self {
        Self { public: Some(self.text.clone()), ..self }
    }

    pub fn toned(self, tone: Tone) -> Self {
        Self { tone, ..self }
    }

    pub fn because(self, why: impl Into<String>) -> Self {
        Self { why: why.into(), ..self }
    }

    /// Tells the players this, unless the creature is hidden. A hidden character's own player is still told.
    pub fn telling(self, creature: &Creature, told: Option<String>) -> Self {
        match creature.hidden {
            false => Self { public: told, ..self },
            true => Self { own: told.filter(|_| creature.sheet.is_character()), ..self },
        }
    }

    pub(super) fn told_mut(&mut self) -> Option<&mut String> {
        self.public.as_mut().or(self.own.as_mut())
    }

    /// Tells the same about a character, and `vague` about a monster, even one on their side.
    pub fn shared_about(self, creature: &Creature, vague: Option<String>) -> Self {
        let told = if creature.sheet.is_character() { Some(self.text.clone()) } else { vague };
        self.telling(creature, told)
    }

    /// Tells the players the same, unless the creature is hidden.
    pub fn seen(self, creature: &Creature) -> Self {
        let text = self.text.clone();
        self.shared_about(creature, Some(text))
    }
}
