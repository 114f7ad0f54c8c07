//! The formats of monsters, tried on small stat blocks written for the purpose.

mod json;
mod layouts;
mod mangled;
mod wording;

use super::{Figure, Found, Reading, pasted, srd, tools};

fn read(text: &str) -> Reading<'static> {
    let mut reading = Reading::default();
    match serde_json::from_str(text) {
        Ok(json) if srd::recognises(&json) => srd::read(&json, &mut reading),
        Ok(json) if tools::recognises(&json) => tools::read(&json, &mut reading),
        _ if pasted::recognises(text) => pasted::read(text, &mut reading),
        _ => {}
    }
    reading
}

fn one(text: &str) -> Found {
    let mut reading = read(text);
    assert_eq!((reading.found.len(), &reading.skipped[..]), (1, &[][..]), "{text}");
    reading.found.remove(0)
}

fn is_noted(found: &Found, figure: Figure, words: &str) -> bool {
    found.notes.iter().any(|note| note.figure == figure && note.text.contains(words))
}

/// The step of `scripts/bestiary/build.py` that turns wording into figures.
#[test]
#[ignore = "run by scripts/bestiary/build.py, which names the files"]
fn a_file_for_the_built_in_bestiary_is_read_whole() {
    let path = |name| std::env::var(name).unwrap();
    let reading = read(&std::fs::read_to_string(path("BESTIARY_FILE")).unwrap());
    let sheets: Vec<_> = reading.found.iter().map(|found| (&found.sheet, &found.notes)).collect();
    std::fs::write(path("BESTIARY_SHEETS"), serde_json::to_vec(&sheets).unwrap()).unwrap();
    assert_eq!(reading.skipped, []);
    assert!(!sheets.is_empty() && reading.found.iter().all(|found| found.needs.is_empty()));
}
