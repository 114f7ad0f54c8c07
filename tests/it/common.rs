//! Runs the program in a data folder of its own.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use serde_json::Value;

/// The program, with `home` as its data folder and its working folder.
pub fn woundbook(home: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_woundbook"));
    command.env("WOUNDBOOK_HOME", home).env("NO_COLOR", "1").current_dir(home);
    command
}

/// Runs it to the end with this standard input.
pub fn feed(home: &Path, args: &[&str], input: impl AsRef<[u8]> + Send) -> Output {
    let mut child =
        woundbook(home).args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    std::thread::scope(|scope| {
        // The program may stop reading early, which is its right.
        scope.spawn(move || stdin.write_all(input.as_ref()));
        child.wait_with_output().unwrap()
    })
}

/// The JSON reply to each command of a script, refusals included.
pub fn replies(home: &Path, args: &[&str], script: &str) -> Vec<Value> {
    let output = feed(home, &[&["run", "--json", "--keep-going"], args, &["-"]].concat(), script);
    String::from_utf8(output.stdout).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
