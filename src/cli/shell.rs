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

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    /// A line for each argument of the command and of its subcommands.
    fn arguments(command: &clap::Command, name: &str) -> Vec<String> {
        let line = |arg: &clap::Arg| {
            let names = arg
                .get_short()
                .map(|it| format!("-{it}"))
                .into_iter()
                .chain(arg.get_long().map(|it| format!("--{it}")));
            let value = arg.get_action().takes_values().then(|| match &arg.get_possible_values()[..] {
                [] => arg.get_value_names().into_iter().flatten().join(" "),
                values => values.iter().map(|value| value.get_name()).join("|"),
            });
            let default = arg.get_default_values().iter().map(|it| format!("(default {})", it.display()));
            let required = arg.is_required_set().then(|| "(required)".to_owned());
            format!("{name} {}\n", names.chain(value).chain(default).chain(required).join(" "))
        };
        let subcommands = command.get_subcommands().sorted_by_key(|it| it.get_name());
        let inner = subcommands.flat_map(|it| arguments(it, &format!("{name} {}", it.get_name())));
        [format!("{name}\n")].into_iter().chain(command.get_arguments().map(line)).chain(inner).collect()
    }

    #[test]
    fn every_subcommand_keeps_its_flags() {
        Program::command().debug_assert();
        let heading = "# The subcommands and their flags. Lines may be added; taking one away breaks a promise.\n";
        let lines = arguments(&Program::command(), "woundbook").concat();
        crate::generated::keep_current("tests/promised/flags.txt", &format!("{heading}{lines}"));
    }
}
