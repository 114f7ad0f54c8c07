//! `woundbook monsters`: the monsters that the user has imported.

use clap::{Args, Subcommand};

use super::Exit;
use super::print::Printer;
use crate::creature::Sheet;
use crate::narrate::{Block, describe_body, heading};
use crate::store::{Campaign, home};
use crate::word::counted;

/// List, correct or remove the monsters that you have imported
#[derive(Debug, Args)]
pub struct Monsters {
    #[command(subcommand)]
    change: Option<MonstersCommand>,
}

#[derive(Debug, Subcommand)]
enum MonstersCommand {
    /// Correct a monster for every campaign, such as its guessed body
    Set {
        name: String,
        /// The keys of the set command, such as legs=4 arms=0 wings=2 lacks=fingers
        #[arg(required = true, value_name = "KEY=VALUE", value_parser = pair)]
        keys: Vec<(String, String)>,
    },
    /// Take monsters out of your bestiary; those at a table stay there
    Remove {
        #[arg(required_unless_present = "all", value_name = "NAME")]
        names: Vec<String>,
        /// Every one of them
        #[arg(long, conflicts_with = "names")]
        all: bool,
    },
    /// Take back the last import, correction or removal of your monsters
    Undo,
}

fn pair(typed: &str) -> Result<(String, String), &'static str> {
    typed.split_once('=').map(|(key, value)| (key.into(), value.into())).ok_or("write it like legs=4")
}

fn table<'a>(sheets: impl IntoIterator<Item = &'a Sheet>) -> Block {
    let row = |sheet: &Sheet| vec![sheet.name.clone(), heading(sheet), describe_body(&sheet.body)];
    Block::table(&["Name", "Kind", "Body"], sheets.into_iter().map(row))
}

impl Monsters {
    pub fn run(self) -> Exit {
        let mut campaign = Campaign::in_memory()?;
        campaign.use_own_monsters(&home()?)?;
        let own = campaign.bestiary().own();
        let shown = match self.change {
            None if own.is_empty() => Block::Text("You have none of your own yet. Try: woundbook import FILE".into()),
            None => table(own.iter().map(AsRef::as_ref)),
            Some(MonstersCommand::Set { name, keys }) => table([&*campaign.correct_own_monster(&name, keys)?]),
            Some(MonstersCommand::Undo) => Block::Text(campaign.undo_own_monsters()?),
            Some(MonstersCommand::Remove { names, all }) => {
                let names = if all { own.iter().map(|sheet| sheet.name.clone()).collect() } else { names };
                campaign.remove_own_monsters(&names)?;
                Block::Text(format!(
                    "Removed {}. To take that back: woundbook monsters undo",
                    counted(names.len() as i64, "monster")
                ))
            }
        };
        Ok(Printer::stdout().blocks(&[shown])?)
    }
}
