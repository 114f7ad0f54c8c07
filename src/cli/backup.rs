//! `woundbook backup` and `woundbook restore`.

use std::path::PathBuf;

use clap::Args;

use super::print::Printer;
use super::{CampaignFile, Exit};
use crate::narrate::Block;
use crate::refusal::refuse;
use crate::store::{Campaign, CheckedBackup, list_backups};
use crate::word::counted;

/// Copy the campaign to a backup, even while it is being played
#[derive(Debug, Args)]
pub struct Backup {
    #[command(flatten)]
    campaign: CampaignFile,
    /// A new file for the copy [default: one in the folder of backups beside the campaign]
    file: Option<PathBuf>,
}

/// List the campaign's backups, or go back to one
///
/// The campaign as it was is kept as another backup. Open browsers and terminals follow.
#[derive(Debug, Args)]
pub struct Restore {
    #[command(flatten)]
    campaign: CampaignFile,
    /// Its number in the list, or its file [default: only list them]
    backup: Option<PathBuf>,
}

impl Backup {
    pub fn run(self) -> Exit {
        let path = self.campaign.path()?;
        if !path.exists() {
            refuse!("There is no campaign at {}. Name one with --campaign FILE.", path.display());
        }
        let campaign = Campaign::open_even_read_only(&path)?;
        campaign.warning.iter().for_each(|warning| _ = Printer::stderr().error(warning));
        let copy = campaign.back_up(self.file.as_deref())?;
        let commands = counted(campaign.head(), "command");
        Ok(Printer::stdout().text(&format!("Backed up {commands} to {}", copy.display()))?)
    }
}

impl Restore {
    pub fn run(self) -> Exit {
        let (path, mut out) = (self.campaign.path()?, Printer::stdout());
        let backups = list_backups(&path);
        let Some(wanted) = self.backup else {
            if backups.is_empty() {
                return Ok(
                    out.text(&format!("{} has no backups yet. Make one with: woundbook backup", path.display()))?
                );
            }
            let rows = backups.iter().zip(1..).map(|(backup, number): (_, u32)| {
                vec![
                    number.to_string(),
                    backup.made.strftime("%Y-%m-%d %H:%M").to_string(),
                    backup.reason.replace('-', " "),
                ]
            });
            let how = Block::Text("To go back to one, give the same command with its number.".into());
            return Ok(out.blocks(&[Block::table(&["No.", "Made", "Why"], rows), how])?);
        };
        let number = wanted.to_str().and_then(|number| number.parse::<usize>().ok()?.checked_sub(1));
        let file = number.and_then(|number| backups.get(number)).map_or(&wanted, |backup| &backup.path);
        if !file.is_file() {
            refuse!("There is no backup {}. Give its file, or its number from: woundbook restore", wanted.display());
        }
        let source = CheckedBackup::read(file)?;
        let old = source.restore(&path)?;
        out.text(&format!("Restored {} to {}", counted(source.commands, "command"), path.display()))?;
        Ok(old.iter().try_for_each(|old| out.text(&format!("What was there is kept as {}", old.display())))?)
    }
}
