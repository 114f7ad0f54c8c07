//! What an import does or would do, in the words that the terminal and the page both show.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Fate, Figure, Note, Skipped};
use crate::creature::{Ability, Action, Body, Creature};
use crate::execute::CreatureReply;
use crate::narrate::{Line, Summary, describe_action, describe_body, hit_points};
use crate::rules::Table;
use crate::word::{counted, listed};

const OVERRIDES: &str =
    "Yours is used in place of the built-in monster of that name, in every campaign, until you remove it.";

#[derive(Default)]
pub struct Preview {
    /// The campaign afterwards.
    pub table: Table,
    pub arrivals: Vec<Arrival>,
    pub skipped: Vec<Skipped>,
    pub(super) lines: Vec<Line>,
}

pub struct Arrival {
    pub creature: Creature,
    pub fate: Fate,
    pub notes: Vec<Note>,
}

/// These JSON fields are promised to other programs.
#[derive(Default, Serialize, JsonSchema)]
pub struct Report {
    creatures: Vec<ImportedCreature>,
    /// Creatures that were left out, and files that could not be read.
    skipped: Vec<Skipped>,
}

#[derive(Serialize, JsonSchema)]
struct ImportedCreature {
    #[serde(flatten)]
    creature: CreatureReply,
    body: Body,
    /// What was assumed or could not be worked out.
    notes: Vec<Note>,
}

impl Figure {
    pub fn label(self) -> String {
        match self {
            Self::Ac => "AC".into(),
            Self::Rank => "level".into(),
            Self::Other => "note".into(),
            other => other.to_string().replace('-', " "),
        }
    }
}

impl Arrival {
    pub const HEADINGS: [&str; 6] = ["Rank", "Con", "HP", "AC", "Speed", "Threshold"];

    /// Under [`Self::HEADINGS`], each with the figure that a note on it would name.
    pub fn cells(&self, table: &Table) -> [(Figure, String); 6] {
        let (figures, sheet) = (table.stats_of(&self.creature), &self.creature.sheet);
        let whole = figures.max_hp().filter(|&max| max == self.creature.hp);
        let flying = if figures.fly_speed() > 0 { format!(", fly {}", figures.fly_speed()) } else { String::new() };
        [
            (Figure::Rank, sheet.rank.to_string()),
            (Figure::Abilities, sheet.abilities[Ability::Con].to_string()),
            (Figure::HitPoints, whole.map_or_else(|| hit_points(figures), |max| max.to_string())),
            (Figure::Ac, figures.ac().to_string()),
            (Figure::Speed, format!("{}{flying}", figures.walk_speed())),
            (Figure::Feats, figures.threshold().to_string()),
        ]
    }

    pub fn is_for_bestiary(&self) -> bool {
        matches!(self.fate, Fate::Listed | Fate::Replaced | Fate::Overrides)
    }

    /// A monster's guessed body, or the parts of a character's threshold.
    pub fn detail(&self, table: &Table) -> String {
        match self.is_for_bestiary() {
            true => describe_body(&self.creature.sheet.body),
            false => Summary::of(table.stats_of(&self.creature)).threshold.why,
        }
    }

    /// What changed and what was assumed, each after its label.
    pub fn remarks(&self) -> impl Iterator<Item = (String, String)> {
        let changed = match &self.fate {
            Fate::Updated(changes) => Some(("updated".into(), crate::word::capital(&format!("{changes}.")))),
            Fate::Overrides => Some(("built-in".into(), OVERRIDES.into())),
            _ => None,
        };
        let notes = self.notes.iter().map(|note| (note.figure.label(), note.text.clone()));
        changed.into_iter().chain(notes)
    }

    /// Each action that has figures or speaks of some, with those figures in words.
    pub fn actions(&self) -> impl Iterator<Item = (&Action, String)> {
        let has_figures =
            |it: &&Action| it.is_playable() || super::prose::pattern!(r"\dd\d|DC ?\d|to hit").is_match(&it.text);
        let read = |it: &Action| if it.is_playable() { describe_action(it, None) } else { "nothing to roll".into() };
        self.creature.sheet.actions.iter().filter(has_figures).map(move |action| (action, read(action)))
    }

    /// `Paladin 6, devotion, hill dwarf, 12 features, 4 spells`. Empty if it has none of those.
    pub fn build(&self) -> String {
        let sheet = &self.creature.sheet;
        let classes = sheet.class_levels().map(|(id, level)| format!("{} {level}", crate::word::capital(&id.spoken())));
        let kinds = sheet.build.subclasses.iter().chain(&sheet.build.species).map(|id| id.spoken());
        let features = sheet.derived.features.iter().filter(|it| it.feature.spell.is_none()).count();
        let counts = [(features, "feature"), (sheet.spell_ids().count(), "spell")].into_iter().filter(|it| it.0 > 0);
        let parts = classes.chain(kinds).chain(counts.map(|(count, noun)| counted(count as i64, noun)));
        parts.filter(|_| sheet.is_character()).collect::<Vec<_>>().join(", ")
    }
}

impl Preview {
    pub fn report(&self, unread: &[Skipped]) -> Report {
        let creature = |Arrival { creature, notes, .. }: &Arrival| ImportedCreature {
            creature: CreatureReply::new(self.table.stats_of(creature)),
            body: creature.sheet.body.clone(),
            notes: notes.clone(),
        };
        Report { creatures: self.arrivals.iter().map(creature).collect(), skipped: [&self.skipped, unread].concat() }
    }

    /// `2 characters join the party and 1 monster goes into your bestiary.` Empty if nothing does.
    pub fn summary(&self) -> String {
        let count =
            |wanted: fn(&Fate) -> bool| self.arrivals.iter().filter(|arrival| wanted(&arrival.fate)).count() as i64;
        let parts = [
            (count(|fate| *fate == Fate::Joined), "character", "joins the party", "join the party"),
            (count(|fate| matches!(fate, Fate::Updated(_))), "character", "is updated", "are updated"),
            (count(|fate| *fate == Fate::Unchanged), "character", "is unchanged", "are unchanged"),
            (
                count(|fate| matches!(fate, Fate::Listed | Fate::Replaced | Fate::Overrides)),
                "monster",
                "goes into your bestiary",
                "go into your bestiary",
            ),
            (count(|fate| *fate == Fate::Overrides), "built-in monster", "is replaced", "are replaced"),
            (count(|fate| *fate == Fate::Restored), "creature", "comes with the campaign", "come with the campaign"),
            (self.skipped.len() as i64, "creature", "is skipped", "are skipped"),
        ];
        let parts = parts.into_iter().filter(|part| part.0 > 0);
        let told = listed(
            parts.map(|(count, noun, one, many)| {
                format!("{} {}", counted(count, noun), if count == 1 { one } else { many })
            }),
            "and",
        );
        if told.is_empty() { told } else { told + "." }
    }
}
