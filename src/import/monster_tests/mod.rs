//! The formats of monsters, tried on small stat blocks written for the purpose.

mod features;
mod json;
mod layouts;
mod mangled;
mod wording;

use super::{Figure, Found, Reading};

fn read(text: &str) -> Reading<'static> {
    let mut reading = Reading::default();
    // A file that is refused whole leaves the reading empty.
    super::read(text.as_bytes(), &mut reading).ok();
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
