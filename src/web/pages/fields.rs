//! What was put in a form's fields, read with the command language's own readers of values, so that each limit is
//! stated once. A refusal names its field, and the page puts that field's label before it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::bestiary::Bestiary;
use crate::command::Key;
use crate::creature::{Creature, Weapon};
use crate::dice::{CreatureId, Damage};
use crate::refusal::{Refusal, RefusalKind};
use crate::rules::Table;
use crate::syntax::{self, Item, Word};
use crate::word::Id;

/// What a reader calls the value, since the label comes first: "Level: It must be a whole number."
pub const IT: &str = "It";

pub type Read<T> = Result<T, Refusal>;

/// A form's fields as they are posted.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Posted {
    /// By name. A group of boxes has a value for each tick.
    pub values: BTreeMap<String, Vec<String>>,
    /// The names of those that are no longer as they were drawn.
    pub changed: BTreeSet<String>,
}

impl Posted {
    /// A die that is given carries its field's place where a typed one has its bytes in the line.
    pub fn span_of(&self, name: &str) -> Option<Range<usize>> {
        self.values.keys().position(|it| it == name).map(|place| place..place + 1)
    }

    /// Turns the span of a refused die back into its field.
    pub fn blame(&self, refusal: Refusal) -> Refusal {
        match refusal.span.as_ref().and_then(|span| self.values.keys().nth(span.start)) {
            Some(name) => in_field(name, refusal),
            None => refusal,
        }
    }
}

fn in_field(name: &str, refusal: Refusal) -> Refusal {
    refusal.unpointed().of_kind(RefusalKind::Field(name.into()))
}

pub fn fault(name: &str, message: impl Into<String>) -> Refusal {
    in_field(name, Refusal::new(message))
}

/// The page was drawn from a table that has changed since.
pub fn outdated() -> Refusal {
    Refusal::new("What this form is about has gone. Close it, and look again.")
}

#[derive(Clone, Copy)]
pub struct Fields<'a> {
    pub table: &'a Table,
    pub bestiary: &'a Bestiary,
    pub posted: &'a Posted,
}

impl<'a> Fields<'a> {
    fn texts(self, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.posted.values.get(name).into_iter().flatten().map(|text| text.trim()).filter(|text| !text.is_empty())
    }

    /// Whether it is ticked or filled in.
    pub fn has(self, name: &str) -> bool {
        self.texts(name).next().is_some()
    }

    /// Whether this is what was chosen, or among it.
    pub fn holds(self, name: &str, value: &str) -> bool {
        self.texts(name).any(|text| text == value)
    }

    pub fn all<T>(self, name: &str, read: impl Fn(&Item) -> Read<T>) -> Read<Vec<T>> {
        self.texts(name).map(|text| read(&Item::of(text)).map_err(|refusal| in_field(name, refusal))).collect()
    }

    /// Absent when it is left empty.
    pub fn get<T>(self, name: &str, read: impl Fn(&Item) -> Read<T>) -> Read<Option<T>> {
        Ok(self.all(name, read)?.pop())
    }

    pub fn need<T>(self, name: &str, read: impl Fn(&Item) -> Read<T>) -> Read<T> {
        self.get(name, read)?.ok_or_else(|| fault(name, "Fill this in."))
    }

    /// A choice from a closed set, such as the sizes.
    pub fn word<T: strum::VariantArray + Copy + Into<&'static str>>(self, name: &str) -> Read<Option<T>> {
        self.get(name, |it| it.word("such choice as"))
    }

    /// A value that the page wrote with `controls::encode`.
    pub fn decoded<T: DeserializeOwned>(self, name: &str) -> Read<T> {
        self.need(name, |it| serde_json::from_str(&it.text).map_err(|_| outdated()))
    }

    fn by_id(self, id: &str) -> Read<&'a Creature> {
        id.parse().ok().and_then(|id| self.table.get(CreatureId(id))).ok_or_else(outdated)
    }

    pub fn creature(self, name: &str) -> Read<&'a Creature> {
        self.by_id(self.texts(name).next().unwrap_or_default())
    }

    /// Absent when none is chosen.
    pub fn maybe_creature(self, name: &str) -> Read<Option<CreatureId>> {
        Ok(self.in_order(name)?.pop())
    }

    /// The circumstances that are ticked.
    pub fn told(self, name: &str) -> Read<crate::feature::Told> {
        Ok(self.all(name, |it| it.word::<crate::feature::Circumstance>("such choice as"))?.into_iter().collect())
    }

    /// The creature that the form is about; see `controls::about`.
    pub fn subject(self) -> Read<&'a Creature> {
        self.creature("on")
    }

    pub fn creatures(self, name: &str) -> Read<Vec<CreatureId>> {
        let all: Read<BTreeSet<_>> = self.texts(name).map(|id| Ok(self.by_id(id)?.id)).collect();
        all.map(Vec::from_iter)
    }

    /// As the fields of this name have them, each as often as it comes.
    pub fn in_order(self, name: &str) -> Read<Vec<CreatureId>> {
        self.texts(name).map(|id| Ok(self.by_id(id)?.id)).collect()
    }

    /// Those who are ticked under `who`, of whom there is at least one.
    pub fn who(self) -> Read<Vec<CreatureId>> {
        let none = || Refusal::new("Tick at least one creature.");
        Some(self.creatures("who")?).filter(|all| !all.is_empty()).ok_or_else(none)
    }

    /// A key of `add` or `set`, from the field of this name. Absent when it is left empty.
    pub fn key(self, key: &str, name: &str) -> Read<Option<Key>> {
        self.has(name).then(|| self.key_or(key, name, "")).transpose()
    }

    /// The same, with what an empty field stands for.
    pub fn key_or(self, key: &str, name: &str, blank: &'a str) -> Read<Key> {
        // A command has commas between the slots of each level, and so has the field.
        let texts = self
            .texts(name)
            .flat_map(|text| text.split(move |it| key == "slots" && ", /".contains(it)))
            .filter(|it| !it.is_empty());
        let word = Word::of(itertools::Itertools::pad_using(texts, 1, |_| blank));
        syntax::key(key, IT, &word, &self.table.pack).map_err(|refusal| in_field(name, refusal))
    }

    /// Empty when it is left empty.
    pub fn damage(self, name: &str) -> Read<Damage> {
        Ok(self.get(name, |it| it.damage(&self.table.pack))?.unwrap_or_default())
    }

    /// The same, and what has no type of its own takes the one chosen in the field `kind`.
    pub fn damage_of_type(self, name: &str, kind: &str) -> Read<Damage> {
        self.with_type(self.damage(name)?, name, kind)
    }

    pub fn with_type(self, mut damage: Damage, name: &str, kind: &str) -> Read<Damage> {
        let chosen = self.get(kind, |it| it.id("damage type", self.table.pack.damage_types.keys()))?;
        // Only the last part can be without a type.
        if let (Some(chosen), Some(last)) = (chosen, damage.parts.last_mut())
            && *last.kind.get_or_insert(chosen) != chosen
        {
            return Err(fault(name, format!("It has a type already, and so cannot be {}.", chosen.spoken())));
        }
        Ok(damage)
    }

    pub fn conditions(self, name: &str) -> Read<Vec<Id>> {
        self.all(name, |it| it.id("condition", self.table.pack.conditions.keys()))
    }

    /// What a hit is made of.
    pub fn weapon(self) -> Weapon {
        let [spell, magical, silvered, adamantine] =
            ["spell", "magical", "silvered", "adamantine"].map(|it| self.has(it));
        Weapon { spell, magical, silvered, adamantine }
    }

    /// Advantage and disadvantage.
    pub fn edge(self) -> (bool, bool) {
        (self.holds("edge", "adv"), self.holds("edge", "dis"))
    }
}
