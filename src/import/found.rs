//! What every format ends in: sheets with what had to be assumed, and the creatures that were skipped.

use schemars::JsonSchema;
use serde::Serialize;

use super::named::{Named, Used};
use crate::creature::{Ability, HitDice, Sheet, Skill};
use crate::refusal::Refusal;
use crate::rules::Resource;
use crate::word::{plain, words};

words! {
    /// The part of a sheet that a note is about.
    pub enum Figure { Rank, Abilities, HitPoints, Ac, Speed, Size, Saves, Skills, Defences, Feats, Actions, Body, Other }
}

words! {
    /// A figure that the threshold rests on, and so is never guessed.
    pub enum Need { Constitution, Rank }
}

/// A part of the sheet that the file has no place for. A character who is imported again keeps its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unsaid {
    Score(Ability),
    Speed,
    Fly,
    OtherSpeeds,
    Size,
    Armor,
    MagicArmor,
    Shield,
    Feats,
    Save(Ability),
    Skill(Skill),
    Initiative,
    Resistances,
    Immunities,
    Vulnerabilities,
    ConditionImmunities,
    /// Defences against nonmagical attacks.
    Nonmagical,
    Evasion,
}

/// Something assumed or not worked out, beside the figure that it would change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Note {
    pub figure: Figure,
    /// A whole sentence.
    pub text: String,
}

/// One creature of a file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Found {
    pub sheet: Sheet,
    /// Present hit points, if the file has them.
    pub hp: Option<i32>,
    pub temp_hp: i32,
    pub hit_dice_spent: Vec<HitDice>,
    /// What it has spent of its features and slots.
    pub used: Vec<(Resource, Used)>,
    pub named: Named,
    /// It is a row of a party sheet, which is too little to take a whole stat block's place.
    pub is_row: bool,
    /// What the file does not say and must be asked for. Until then the sheet holds a placeholder,
    /// whose rank tells a character (a level) from a monster (a challenge rating).
    pub needs: Vec<Need>,
    /// Why what the file does give for one of those will not do, as a sentence.
    pub why_needed: Option<String>,
    pub notes: Vec<Note>,
    pub unsaid: Vec<Unsaid>,
}

impl Found {
    pub fn new(sheet: Sheet) -> Self {
        Self { sheet, ..Self::default() }
    }

    pub fn note(&mut self, figure: Figure, text: impl AsRef<str>) {
        let note = Note { figure, text: plain(text.as_ref()) };
        if self.notes.len() < crate::limits::ENTRIES && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Skipped {
    pub name: String,
    pub reason: String,
}

/// The creatures of one or more files, in order.
#[derive(Default)]
pub struct Reading<'a> {
    pub found: Vec<Found>,
    pub skipped: Vec<Skipped>,
    /// Sentences about a file as a whole.
    pub remarks: Vec<String>,
    /// A whole campaign, in place of creatures.
    pub archive: Option<crate::store::Archive>,
    expected: usize,
    progress: Option<&'a dyn Fn(usize, usize)>,
}

impl<'a> Reading<'a> {
    /// `progress` is told how many creatures have been read, and of how many.
    pub fn with_progress(progress: &'a dyn Fn(usize, usize)) -> Self {
        Self { progress: Some(progress), ..Self::default() }
    }

    /// Says that so many more creatures are about to be added.
    pub fn expect(&mut self, count: usize) {
        self.expected = self.count() + count;
    }

    pub fn count(&self) -> usize {
        self.found.len() + self.skipped.len()
    }

    /// Keeps a creature whose sheet is within the limits, and otherwise skips it by `name` with the reason.
    pub fn add(&mut self, name: &str, read: Result<Found, Refusal>) {
        // One past the limit is enough for the file to be refused.
        if self.count() > crate::limits::MONSTERS {
            return;
        }
        match read.and_then(|found| Ok(Found { sheet: found.sheet.checked()?, ..found })) {
            Ok(found) => self.found.push(found),
            Err(refusal) => {
                let name: String = plain(name).chars().take(crate::limits::NAME).collect();
                let name = if name.is_empty() { "(no name)".into() } else { name };
                self.skipped.push(Skipped { name, reason: plain(&refusal.message) });
            }
        }
        if let Some(progress) = self.progress {
            progress(self.count(), self.expected.max(self.count()));
        }
    }
}
