mod batch;
mod beyond;
mod foundry;
mod initiative;
mod mangled;
mod party;

use serde_json::Value;

use super::{Figure, Found, Reading, read};
use crate::creature::Sheet;
use crate::word::Id;

const BEYOND: &str = include_str!("../../../tests/fixtures/import/beyond.json");
const FOUNDRY_CHARACTER: &str = include_str!("../../../tests/fixtures/import/foundry-character.json");
const FOUNDRY_MONSTERS: &str = include_str!("../../../tests/fixtures/import/foundry-monsters.json");
const INITIATIVE: &str = include_str!("../../../tests/fixtures/import/improved-initiative.json");

fn all(bytes: impl AsRef<[u8]>) -> Reading<'static> {
    let mut reading = Reading::default();
    read(bytes.as_ref(), &mut reading).unwrap();
    reading
}

fn one(bytes: impl AsRef<[u8]>) -> Found {
    let mut reading = all(bytes);
    assert_eq!((reading.found.len(), &reading.skipped), (1, &vec![]));
    reading.found.remove(0)
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    read(bytes.as_ref(), &mut Reading::default()).unwrap_err().message
}

/// The fixture with the values at these pointers put in.
fn edited(fixture: &str, edits: &[(&str, Value)]) -> Found {
    let mut json: Value = serde_json::from_str(fixture).unwrap();
    for (pointer, value) in edits {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        json.pointer_mut(parent).unwrap()[key] = value.clone();
    }
    one(json.to_string())
}

fn notes(found: &Found, figure: Figure) -> String {
    found.notes.iter().filter(|note| note.figure == figure).map(|note| note.text.as_str()).collect()
}

fn words(ids: &[Id]) -> Vec<&str> {
    ids.iter().map(|id| id.as_str()).collect()
}

fn attack(sheet: &Sheet, name: &str) -> (Option<i32>, String) {
    let action = &sheet.actions[sheet.action(name).unwrap()];
    (action.to_hit, action.damage.to_string())
}

#[test]
fn an_unknown_file_gets_the_list_of_formats() {
    for file in ["Dear diary, today we fought.", "{\"level\": 3}", "", "\u{89}PNG\0\0\0\0\0\0\0\0\0\0"] {
        assert!(refusal(file).contains("Improved Initiative backups"), "{file}");
    }
}

#[test]
fn json_in_a_code_fence_is_read() {
    assert_eq!(one(format!("```json\n{BEYOND}```\n")), one(BEYOND));
}

#[test]
fn json_that_is_cut_short_says_so() {
    assert!(refusal(&BEYOND[..300]).contains("cut short"));
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    assert!(refusal(vec![b' '; crate::limits::IMPORT + 1]).contains("larger than 50 MB"));
}

#[test]
fn a_small_file_that_would_fill_the_memory_is_refused_unread() {
    assert!(refusal("{\"a\":0}\n".repeat(crate::limits::JSON_VALUES / 4 + 1)).contains("more values"));
    assert!(refusal("a\n".repeat(crate::limits::IMPORT_LINES + 1)).contains("lines"));
    assert!(refusal(format!("Name,Level,Con\nAda{}", ",".repeat(crate::limits::CELLS))).contains("cells"));
}
