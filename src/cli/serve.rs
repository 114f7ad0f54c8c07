//! `woundbook serve`, which is also what `woundbook` alone does.

use std::io::Write;

use anstyle::{AnsiColor, Style};
use clap::Args;
use qrcode::render::unicode::Dense1x2;
use qrcode::{EcLevel, QrCode};

use super::{CampaignFile, Exit, Seed};
use crate::web::{Proxy, PublicUrl, Server, Settings};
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
    /// The address at which a tunnel or a reverse proxy brings players in, such as https://table.example
    #[arg(long, value_name = "URL", requires = "players_port")]
    public_url: Option<PublicUrl>,
    /// The port on 127.0.0.1 for that proxy. Only the players' pages are behind it
    #[arg(long, value_name = "N", requires = "public_url")]
    players_port: Option<u16>,
    /// Do not open the browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    seed: Seed,
}

impl Serve {
    pub fn run(self) -> Exit {
        let file = self.campaign.path()?;
        let mut campaign = self.campaign.open()?;
        self.seed.apply(&mut campaign);
        let proxy = self.public_url.zip(self.players_port).map(|(url, port)| Proxy { url, port });
        let server = Server::bind(campaign, Settings { port: self.port, token: self.token, lan: self.lan, proxy })?;
        let address = server.address();
        let mut greeting = format!("Woundbook is at {address}\n");
        if let Some((url, listener)) = server.proxy() {
            greeting += &format!("Have the proxy for {url} pass everything to http://{listener}\n");
            if !url.is_secure {
                greeting += "That address has no TLS, so whoever can watch the connection can read a player's link.\n";
            }
        }
        if self.lan || server.proxy().is_some() {
            greeting += &for_phones(&server.invitations());
        }
        greeting += &format!(
            "Everything is saved as you play, in {}\nPress Ctrl-C to stop.",
            plain(&file.display().to_string())
        );
        Ok(server.run(|| {
            // The table goes on even if nobody reads this.
            let _ = writeln!(anstream::stdout(), "{greeting}");
            if !self.no_open {
                std::thread::spawn(move || webbrowser::open(&address));
            }
        })?)
    }
}

/// The links, and a QR code of the last, which is the shared view.
fn for_phones(invitations: &[(String, String)]) -> String {
    let Some((_, shared)) = invitations.last() else {
        return "This computer is on no network, so no phone can connect. Join one, and start again.\n".into();
    };
    let code = QrCode::with_error_correction_level(shared, EcLevel::L);
    let code = code.map(|code| code.render::<Dense1x2>().build()).unwrap_or_default();
    // Dark on light whatever the terminal's own colours, since not every camera reads the reverse.
    let ink = Style::new().fg_color(Some(AnsiColor::Black.into())).bg_color(Some(AnsiColor::BrightWhite.into()));
    let links = invitations.iter().map(|(name, address)| format!("  {address}  {name}\n"));
    let rows = code.lines().map(|row| format!("  {ink}{row}{ink:#}\n"));
    let (links, rows) = (links.collect::<String>(), rows.collect::<String>());
    format!(
        "\nFor the players' phones:\n{links}\n{rows}\n\
         That code opens the shared view. Each player's own code is on the Players page.\n"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn phones_get_their_links_and_a_code_or_the_reason_why_not() {
        let links = [("Ada", "http://192.168.1.20:7420/p/a"), ("Shared view", "http://192.168.1.20:7420/p/s")];
        let text = for_phones(&links.map(|(name, address)| (name.into(), address.into())));
        assert!(text.contains("/p/a  Ada") && text.contains("█▀▀▀▀▀█"), "{text}");
        assert!(for_phones(&[]).contains("no network"));
    }
}
