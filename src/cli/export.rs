//! `woundbook export`: recaps, pages to print, spreadsheets and the whole campaign.

use std::io::{Read, Write};
use std::path::PathBuf;

use clap::Args;

use super::{CampaignFile, Exit};
use crate::export::{self, Choices};
use crate::refusal::refuse;
use crate::store::{Campaign, write_whole};

/// Write a recap, cards to print, a spreadsheet or the whole campaign
#[derive(Debug, Args)]
pub struct Export {
    #[arg(value_enum, ignore_case = true)]
    what: export::Export,
    #[command(flatten)]
    campaign: CampaignFile,
    /// Leave out monsters' numbers and hidden creatures
    #[arg(long)]
    players: bool,
    /// Recap the fight or evening so many before the last
    #[arg(long, value_name = "N", default_value_t = 0)]
    back: usize,
    /// The file to write [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Export {
    pub fn run(self) -> Exit {
        use export::Export::{Deck, Schema, Template};
        let campaign = match self.campaign.open_existing()? {
            Some(campaign) => campaign,
            None if matches!(self.what, Deck | Schema | Template) => Campaign::in_memory()?,
            None => refuse!("There is no campaign there yet. Name yours with --campaign FILE."),
        };
        let text = self.what.write(&campaign, Choices { for_players: self.players, back: self.back })?;
        let Some(path) = &self.output else { return Ok(std::io::stdout().write_all(text.as_bytes())?) };
        let mut start = [0; 6];
        if path.is_file() {
            _ = std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start));
        }
        if start == *b"SQLite" {
            refuse!(
                "{} is a campaign or another database, and is not written over. Name another file.",
                path.display()
            );
        }
        if let Err(error) = write_whole(path, text.as_bytes()) {
            refuse!("{} cannot be written: {error}. Nothing was changed.", path.display());
        }
        Ok(())
    }
}
