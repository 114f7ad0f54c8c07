//! Runs the program in a data folder of its own.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Output, Stdio};

use serde_json::Value;

/// So that no test passes or fails by luck.
pub const SEEDED: [&str; 2] = ["--seed", "1"];

/// The program, with `home` as its data folder and its working folder.
pub fn woundbook(home: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_woundbook"));
    command.env("WOUNDBOOK_HOME", home).env("NO_COLOR", "1").env_remove("COLUMNS").current_dir(home);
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
    let seed = if args.contains(&"--seed") { &[][..] } else { &SEEDED };
    let output = feed(home, &[&["run", "--json", "--keep-going"], seed, args, &["-"]].concat(), script);
    String::from_utf8(output.stdout).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A running program that is spoken to a line at a time. It is killed when dropped.
pub struct Talk {
    pub child: Child,
    output: BufReader<ChildStdout>,
}

impl Talk {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { output: BufReader::new(child.stdout.take().unwrap()), child }
    }

    pub fn say(&mut self, line: &str) {
        self.child.stdin.as_mut().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    /// Empty once the program has ended.
    pub fn line(&mut self) -> String {
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        line
    }

    /// Everything up to and including the line that holds `text`.
    pub fn until(&mut self, text: &str) -> String {
        let mut heard = String::new();
        while !heard.contains(text) {
            assert!(self.output.read_line(&mut heard).unwrap() > 0, "it ended before {text:?}:\n{heard}");
        }
        heard
    }

    /// For `run --json`.
    pub fn ask(&mut self, line: &str) -> Value {
        self.say(line);
        serde_json::from_str(&self.line()).unwrap()
    }
}

impl Drop for Talk {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

pub fn text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap()
}

/// The names in a folder, in order.
pub fn listing(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        folder.read_dir().unwrap().map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}
