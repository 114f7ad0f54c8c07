//! The terminal: a file for each subcommand. No rule lives here.

mod asking;
mod held;
mod keyboard;
mod play;
mod print;
mod run;
mod script;
mod sitting;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};

use crate::refusal::Refusal;
use crate::store::{Campaign, default_campaign};

/// A fifth-edition combat tracker and rules engine with Critical Injuries.
#[derive(Debug, Parser)]
#[command(name = "woundbook", version, max_term_width = 100)]
struct Program {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    Play(play::Play),
    Demo(play::Demo),
    Run(run::Run),
}

impl Command {
    fn run(self) -> Exit {
        match self {
            Self::Play(it) => it.run(),
            Self::Demo(it) => it.run(),
            Self::Run(it) => it.run(),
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
    /// The campaign's file [default: campaign.woundbook in your data folder]
    #[arg(long, value_name = "FILE")]
    campaign: Option<PathBuf>,
}

impl CampaignFile {
    fn path(&self) -> Result<PathBuf, Refusal> {
        self.campaign.clone().map_or_else(default_campaign, Ok)
    }

    /// Makes the file if there is none.
    fn open(&self) -> Result<Campaign, Refusal> {
        Campaign::open(&self.path()?)
    }
}

/// Runs the program with the process's arguments.
pub fn main() -> ExitCode {
    match Program::parse().command.run() {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Reported) => {}
        // Whoever was reading, such as `head`, has had enough.
        Err(Failure::Output(error)) if error.kind() == std::io::ErrorKind::BrokenPipe => {}
        Err(failure) => _ = print::Printer::stderr().error(&failure.to_string()),
    }
    ExitCode::FAILURE
}
