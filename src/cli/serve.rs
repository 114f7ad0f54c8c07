//! `woundbook serve`, which is also what `woundbook` alone does.

use std::io::Write;

use clap::Args;

use super::{CampaignFile, Exit};
use crate::web::{Server, Settings};
use crate::word::plain;

/// Open the table in the browser (what `woundbook` alone does)
#[derive(Debug, Args)]
pub struct Serve {
    #[command(flatten)]
    campaign: CampaignFile,
    /// The port to listen on; 0 takes any free one [default: the first free one from 7420]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// The game master's secret [default: a random one, kept in your data folder]
    #[arg(long, value_name = "T")]
    token: Option<String>,
    /// Let phones on your network connect
    #[arg(long)]
    lan: bool,
    /// Do not open the browser
    #[arg(long)]
    no_open: bool,
}

impl Serve {
    pub fn run(self) -> Exit {
        let file = self.campaign.path()?;
        let server =
            Server::bind(self.campaign.open()?, Settings { port: self.port, token: self.token, lan: self.lan })?;
        let address = server.address();
        let greeting = format!(
            "Woundbook is at {address}\nThe campaign is saved as you play, in {}\nPress Ctrl-C to stop.",
            plain(&file.display().to_string())
        );
        Ok(server.run(|| {
            // The table goes on even if nobody reads this.
            let _ = writeln!(std::io::stdout(), "{greeting}");
            if !self.no_open {
                std::thread::spawn(move || webbrowser::open(&address));
            }
        })?)
    }
}
