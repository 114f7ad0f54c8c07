//! What goes out of a campaign: recaps, printed pages, spreadsheets and the campaign itself.

mod print;
mod reader;
mod recap;
mod spreadsheet;
mod stretch;

use crate::refusal::Refusal;
use crate::store::{Archive, Campaign};
use crate::word::words;

words! {
    #[cfg_attr(not(target_family = "wasm"), derive(clap::ValueEnum))]
    pub enum Export {
        /// A recap of the last fight, as Markdown
        Fight,
        /// A recap of the last evening of play, as Markdown
        Evening,
        /// The party's present injuries, as Markdown
        Injuries,
        /// A card to print for each of the party's injuries, as HTML
        Cards,
        /// A blank card to print for every injury in the rules, as HTML
        Deck,
        /// The party's figures on a page to print, as HTML
        Sheet,
        /// The party's figures, as CSV that imports again
        Party,
        /// All that has happened, as CSV
        Log,
        /// The whole campaign, as JSON that imports again equal
        Campaign,
        /// The JSON Schema of that campaign
        Schema,
        /// A party sheet to fill in, as CSV
        Template,
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Choices {
    /// Leaves out monsters' numbers and hidden creatures.
    pub for_players: bool,
    /// How many fights or evenings before the last.
    pub back: usize,
}

impl Export {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Fight | Self::Evening | Self::Injuries => "md",
            Self::Cards | Self::Deck | Self::Sheet => "html",
            Self::Party | Self::Log | Self::Template => "csv",
            Self::Campaign | Self::Schema => "json",
        }
    }

    pub fn write(self, campaign: &Campaign, choices: Choices) -> Result<String, Refusal> {
        let table = campaign.table();
        Ok(match self {
            Self::Fight => recap::fight(campaign, choices)?,
            Self::Evening => recap::evening(campaign, choices)?,
            Self::Injuries => recap::injuries(table, choices),
            Self::Cards => print::cards(table, choices),
            Self::Deck => print::deck(table),
            Self::Sheet => print::sheet(table, choices),
            Self::Party => spreadsheet::party(table, choices)?,
            Self::Log => spreadsheet::log(table, &campaign.whole_log()?, choices)?,
            Self::Campaign if choices.for_players => {
                return Err(Refusal::new("A whole campaign holds its secrets. Give the players a recap or the log."));
            }
            Self::Campaign => campaign.archive()?.write()?,
            Self::Schema => format!("{:#}\n", schemars::schema_for!(Archive).as_value()),
            Self::Template => crate::import::TEMPLATE.into(),
        })
    }
}

impl Choices {
    fn party(self, table: &crate::rules::Table) -> impl Iterator<Item = &crate::creature::Creature> {
        table
            .creatures
            .iter()
            .filter(move |it| if self.for_players { it.sheet.is_character() && !it.hidden } else { it.in_party() })
    }
}

#[cfg(test)]
mod tests;
