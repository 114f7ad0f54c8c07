//! The built-in monsters: a line each, whose figures are read only when that monster is asked for.
//!
//! A line holds, between tabs: names (the first is shown, `|` between them), type, challenge rating, and the rest of
//! the sheet as JSON. `scripts/bestiary/build.py` writes the files.

use std::sync::{Arc, LazyLock, OnceLock};

use itertools::Itertools;

use crate::creature::{Challenge, Rank, Sheet};
use crate::pack::Edition;

pub struct Row {
    names: &'static str,
    pub kind: &'static str,
    pub challenge: Challenge,
    stats: &'static str,
    sheet: OnceLock<Arc<Sheet>>,
}

const TESTED: &str = "every built-in monster is read by a test";

pub fn rows(edition: Edition) -> &'static [Row] {
    static SRD_5_1: LazyLock<Vec<Row>> = LazyLock::new(|| split(include_str!("srd-5.1.tsv")));
    static SRD_5_2: LazyLock<Vec<Row>> = LazyLock::new(|| split(include_str!("srd-5.2.tsv")));
    match edition {
        Edition::Y2014 => &SRD_5_1,
        Edition::Y2024 => &SRD_5_2,
    }
}

fn split(file: &'static str) -> Vec<Row> {
    let row = |line: &'static str| {
        let (names, kind, challenge, stats) = line.splitn(4, '\t').collect_tuple().expect(TESTED);
        Row { names, kind, challenge: challenge.parse().expect(TESTED), stats, sheet: OnceLock::new() }
    };
    file.lines().filter(|line| !line.starts_with('#')).map(row).collect()
}

impl Row {
    pub fn name(&self) -> &'static str {
        self.names().next().unwrap_or_default()
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.names.split('|')
    }

    pub fn sheet(&self) -> Arc<Sheet> {
        let read = || {
            let stats = serde_json::from_str(self.stats).expect(TESTED);
            Arc::new(Sheet {
                name: self.name().into(),
                kind: self.kind.into(),
                rank: Rank::Cr(self.challenge),
                ..stats
            })
        };
        self.sheet.get_or_init(read).clone()
    }
}
