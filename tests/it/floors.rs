//! A module uses only its own floor and those below, with no cycles; see docs/architecture.md.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// From the ground up. Each may use only those before it.
const ORDER: &[&str] = &[
    "limits", "word", "refusal", "dice", "sheet", "pack", "creature", "rules", "bestiary", "odds", "narrate",
    "rulebook", "command", "simulate", "game", "text", "store", "import", "export", "web", "cli",
];

fn sources(path: PathBuf) -> Vec<String> {
    match path.read_dir() {
        // Tests may use anything.
        _ if path.file_stem().is_some_and(|name| name.to_string_lossy().ends_with("tests")) => Vec::new(),
        Ok(entries) => entries.flat_map(|entry| sources(entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|it| it == "rs") => std::fs::read_to_string(path).into_iter().collect(),
        Err(_) => Vec::new(),
    }
}

#[test]
fn no_module_reaches_upwards() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut faults = BTreeSet::new();
    for (floor, module) in ORDER.iter().enumerate() {
        let files = [src.join(module), src.join(format!("{module}.rs"))].into_iter().flat_map(sources);
        for file in files.filter(|file| !file.contains("proptest")) {
            let source = file.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let above = ORDER[floor + 1..].iter().filter(|other| source.contains(&format!("crate::{other}::")));
            faults.extend(above.map(|other| format!("{module} uses {other}")));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
