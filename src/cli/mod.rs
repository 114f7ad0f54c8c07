//! The terminal: a file for each subcommand. No rule lives here.

mod asking;
mod backup;
mod export;
mod held;
mod import;
mod keyboard;
mod monsters;
mod play;
mod print;
mod rules;
mod run;
mod script;
mod serve;
mod shell;
mod simulate;
mod sitting;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};

use crate::dice::Random;
use crate::refusal::Refusal;
use crate::store::{Campaign, default_campaign};

/// A fifth-edition combat tracker and rules engine with Critical Injuries.
#[derive(Debug, Parser)]
#[command(name = "woundbook", version, max_term_width = 100, args_conflicts_with_subcommands = true)]
struct Program {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Serve,
}

#[derive(Debug, Subcommand)]
enum Command {
    Serve(serve::Serve),
    Play(play::Play),
    Demo(play::Demo),
    Run(run::Run),
    Rules(rules::Rules),
    Import(import::Import),
    Export(export::Export),
    Monsters(monsters::Monsters),
    Simulate(simulate::Simulate),
    Backup(backup::Backup),
    Restore(backup::Restore),
    Completions(shell::Completions),
    Man(shell::Man),
}

impl Command {
    fn run(self) -> Exit {
        match self {
            Self::Serve(it) => it.run(),
            Self::Play(it) => it.run(),
            Self::Demo(it) => it.run(),
            Self::Run(it) => it.run(),
            Self::Rules(it) => it.run(),
            Self::Import(it) => it.run(),
            Self::Export(it) => it.run(),
            Self::Monsters(it) => it.run(),
            Self::Backup(it) => it.run(),
            Self::Restore(it) => it.run(),
            Self::Completions(it) => it.run(),
            Self::Man(it) => it.run(),
            Self::Simulate(it) => it.run(),
        }
    }
}

/// Why a subcommand ends with status 1.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("The output cannot be written: {0}.")]
    Output(#[from] std::io::Error),
    /// The user has been told already.
    #[error("Something was refused.")]
    Reported,
}

type Exit = Result<(), Failure>;

/// The `--campaign` of a subcommand that otherwise works on the default campaign.
#[derive(Debug, Default, Args)]
struct CampaignFile {
    /// The campaign's file [default: the one used last, in your data folder]
    #[arg(long, value_name = "FILE")]
    campaign: Option<PathBuf>,
}

impl CampaignFile {
    fn path(&self) -> Result<PathBuf, Refusal> {
        self.campaign.clone().map_or_else(default_campaign, Ok)
    }

    /// Makes the file if there is none.
    fn open(&self) -> Result<Campaign, Refusal> {
        Campaign::open(&self.path()?).map(with_own_monsters)
    }

    /// Makes nothing: absent if there is no such file yet. It may be read-only.
    fn open_existing(&self) -> Result<Option<Campaign>, Refusal> {
        let path = self.campaign.clone().map_or_else(crate::store::default_campaign_path, Ok)?;
        path.exists().then(|| Campaign::open_even_read_only(&path).map(with_own_monsters)).transpose()
    }
}

// The `--seed` of a subcommand that rolls at a table. Clap would show a doc comment as help.
#[derive(Clone, Copy, Debug, Default, Args)]
struct Seed {
    /// Roll the same dice each time
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Seed {
    fn apply(self, campaign: &mut Campaign) {
        if let Some(seed) = self.seed {
            *campaign.random() = Random::seeded(seed);
        }
    }
}

/// Lets `add` find the monsters that the user has imported. A fault in their file does not stop the game.
fn with_own_monsters(mut campaign: Campaign) -> Campaign {
    if let Some(warning) = campaign.warning.take() {
        _ = print::Printer::stderr().error(&warning);
    }
    if let Ok(Err(refusal)) = crate::store::home().map(|home| campaign.use_own_monsters(&home)) {
        _ = print::Printer::stderr().error(&format!("Your own monsters are left out. {refusal}"));
    }
    campaign
}

/// Runs the program with the process's arguments.
pub fn main() -> ExitCode {
    let Program { command, serve } = Program::parse();
    match command.unwrap_or(Command::Serve(serve)).run() {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Reported) => {}
        // Whoever was reading, such as `head`, has had enough.
        Err(Failure::Output(error)) if error.kind() == std::io::ErrorKind::BrokenPipe => {}
        Err(failure) => _ = print::Printer::stderr().error(&failure.to_string()),
    }
    ExitCode::FAILURE
}
