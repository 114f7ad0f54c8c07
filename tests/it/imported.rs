//! An import into a data folder of its own, and what it left there.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::{feed, replies, text};

const CAMPAIGN: [&str; 2] = ["--campaign", "ours"];

pub fn fixture(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/fixtures/import/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub struct Imported {
    pub home: TempDir,
    /// What `--json` said of the last import.
    pub report: Value,
}

impl Imported {
    pub fn after(script: &str) -> Self {
        let imported = Self { home: tempfile::tempdir().unwrap(), report: Value::Null };
        imported.play(script);
        imported
    }

    pub fn of(file: impl AsRef<[u8]> + Send) -> Self {
        Self { home: tempfile::tempdir().unwrap(), report: Value::Null }.then(&[], file)
    }

    pub fn then(mut self, flags: &[&str], file: impl AsRef<[u8]> + Send) -> Self {
        let output = feed(self.home.path(), &[&["import", "--json", "-"], flags, &CAMPAIGN].concat(), file);
        self.report = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{}", text(&output.stderr)));
        self
    }

    pub fn play(&self, script: &str) {
        replies(self.home.path(), &CAMPAIGN, script).iter().for_each(|reply| assert_eq!(reply["ok"], true, "{reply}"));
    }

    /// On one line, however it was wrapped.
    pub fn said(&self, args: &[&str], input: &str) -> String {
        let output = feed(self.home.path(), args, input);
        [text(&output.stdout), text(&output.stderr)].concat().split_whitespace().collect::<Vec<_>>().join(" ")
    }

    pub fn preview(&self, file: &str) -> String {
        self.said(&[&["import", "--dry-run", "-"][..], &CAMPAIGN].concat(), file)
    }

    /// As the campaign stores it.
    pub fn creature(&self, name: &str) -> Value {
        let exported = feed(self.home.path(), &[&["export", "campaign"][..], &CAMPAIGN].concat(), "");
        let campaign: Value = serde_json::from_slice(&exported.stdout).unwrap();
        let found = campaign["table"]["creatures"].as_array().into_iter().flatten().find(|it| it["name"] == name);
        found.unwrap_or_else(|| panic!("no {name} after {}", self.report)).clone()
    }

    pub fn sheet(&self, name: &str) -> Value {
        self.creature(name)["sheet"].take()
    }

    /// The sheet of a monster, once it is brought to the table.
    pub fn monster(&self, name: &str) -> Value {
        self.play(&format!("add \"{name}\""));
        self.sheet(name)
    }

    pub fn notes(&self) -> String {
        let notes = self.report["creatures"].as_array().into_iter().flatten().flat_map(|it| it["notes"].as_array());
        notes.flatten().map(|note| note["text"].as_str().unwrap()).collect::<Vec<_>>().join("\n")
    }

    #[track_caller]
    pub fn assert_noted(&self, words: &str) {
        assert!(self.notes().contains(words), "{}", self.report);
    }
}

/// The values at these JSON pointers, which have spaces between them.
pub fn at(value: &Value, pointers: &str) -> Value {
    pointers.split(' ').map(|pointer| value.pointer(&format!("/{pointer}")).cloned().unwrap_or_default()).collect()
}

/// Each action's name, bonus to hit and damage.
pub fn attacks(sheet: &Value) -> Value {
    sheet["actions"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|it| json!([it["name"], it["to_hit"], it["damage"]]))
        .collect()
}
