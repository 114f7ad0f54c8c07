//! `woundbook play` and `woundbook demo`: the table in a terminal.

use std::io::IsTerminal;

use clap::Args;

use super::held::Held;
use super::keyboard::{Keyboard, Typed};
use super::print::{DIM, Printer};
use super::script::Script;
use super::sitting::{Flow, Sitting};
use super::{CampaignFile, Exit, Seed};
use crate::store::Campaign;
use crate::word::{counted, harmless};

/// Run the table in this terminal
#[derive(Debug, Args)]
pub struct Play {
    #[command(flatten)]
    file: CampaignFile,
    #[command(flatten)]
    seed: Seed,
}

/// Try a ready party in the middle of a fight; nothing is saved
#[derive(Debug, Args)]
pub struct Demo {
    #[command(flatten)]
    seed: Seed,
}

impl Play {
    pub fn run(self) -> Exit {
        let path = self.file.path()?;
        let campaign = Campaign::open(&path).map(super::with_own_monsters)?;
        let saved = match campaign.head() {
            0 => "Each command is saved as you give it.".into(),
            count => format!("{} so far.", counted(count, "command")),
        };
        let offer = "This campaign plays as an earlier release did. To see what bringing it up to date would change: \
            woundbook rules update --dry-run";
        let offer = campaign.table().is_outdated().then_some(offer);
        sit(campaign, self.seed, &format!("Campaign: {}. {saved}", path.display()), offer)
    }
}

impl Demo {
    pub fn run(self) -> Exit {
        let mut campaign = Campaign::in_memory().map(super::with_own_monsters)?;
        campaign.play_demo()?;
        let advice = "Try these: attack Ogre Bran | hit Tam 24 slashing crit | show Mira | next | undo";
        sit(
            campaign,
            self.seed,
            "This is a demo, so nothing is saved. For your own table: woundbook play",
            Some(advice),
        )
    }
}

fn sit(mut campaign: Campaign, seed: Seed, greeting: &str, advice: Option<&str>) -> Exit {
    seed.apply(&mut campaign);
    let mut out = Printer::stdout();
    let sitting = Held::new(Sitting::new(campaign)?);
    out.styled(DIM, 0, greeting)?;
    out.styled(DIM, 0, "Type help for the commands, Tab to complete a word, and quit to leave.")?;
    sitting.lock().open(&mut out)?;
    advice.iter().try_for_each(|advice| out.text(advice))?;
    if std::io::stdin().is_terminal() && std::io::stdout().is_terminal() {
        at_the_keyboard(&sitting, &mut out)
    } else {
        from_a_pipe(&sitting, &mut out)
    }
}

fn at_the_keyboard(sitting: &Held<Sitting>, out: &mut Printer) -> Exit {
    let mut keyboard = Keyboard::new(sitting)?;
    loop {
        let prompt = sitting.lock().prompt();
        match keyboard.read(&prompt)? {
            Typed::Lines(text) => {
                // A paste may hold several.
                for line in text.trim_end_matches(['\r', '\n']).split(['\r', '\n']) {
                    if sitting.lock().take(line, out)? == Flow::Quit {
                        return Ok(());
                    }
                }
            }
            Typed::Interrupt => sitting.lock().interrupt(out)?,
            Typed::End => return sitting.lock().leave(out),
        }
    }
}

/// Prints each line after its prompt, so that the output reads as the terminal would.
fn from_a_pipe(sitting: &Held<Sitting>, out: &mut Printer) -> Exit {
    let mut script = Script::stdin();
    while let Some(line) = script.next_line()? {
        let mut sitting = sitting.lock();
        out.raw(&format!("{}\n", (sitting.prompt() + &harmless(&line)).trim_end()))?;
        if sitting.take(&line, out)? == Flow::Quit {
            return Ok(());
        }
    }
    sitting.lock().leave(out)
}
