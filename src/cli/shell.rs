//! `woundbook completions` and `woundbook man`: what a shell needs to know of the program.

use std::path::PathBuf;

use clap::{Args, CommandFactory};

use super::print::Printer;
use super::{Exit, Program};

/// Print the script that completes subcommands and flags in your shell
#[derive(Debug, Args)]
pub struct Completions {
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

/// Write the man pages
#[derive(Debug, Args)]
pub struct Man {
    /// The folder for them, such as ~/.local/share/man/man1
    folder: PathBuf,
}

impl Completions {
    pub fn run(self) -> Exit {
        // Gathered first, since the generator panics on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Program::command(), "woundbook", &mut script);
        Ok(Printer::stdout().raw(&String::from_utf8_lossy(&script))?)
    }
}

impl Man {
    pub fn run(self) -> Exit {
        std::fs::create_dir_all(&self.folder)?;
        clap_mangen::generate_to(Program::command(), &self.folder)?;
        Ok(Printer::stdout().text(&format!("The man pages are in {}", self.folder.display()))?)
    }
}
