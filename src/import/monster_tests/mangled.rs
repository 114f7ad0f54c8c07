//! Whatever is done to a file, reading it ends without a panic, in sheets that can be stored.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::json::{copy_of, srd_row, tools_row};
use super::layouts::{HTML, MARKDOWN, NEWER, PDF, PLAIN};
use super::read;
use crate::creature::Sheet;

const PIECES: &[&str] = &[
    "",
    "\n",
    " ",
    "(",
    ")",
    ".",
    ",",
    ":",
    "é",
    "🐉",
    "İ",
    "−",
    "**",
    "<",
    "|",
    "# ",
    "{@hit ",
    "}",
    " or ",
    " and ",
    "99999999999999999999",
    "255",
    "-2147483648",
    "999999d999999",
    "0d0",
    "\u{1b}[31m",
    "\nAC 1\n",
    "\nActions\n",
    "STR ",
    " replace ",
    " if ",
    " plus 1 fire damage",
    " DC 1 Con save ",
    "Hit: ",
    " for 255 days",
];

fn mangle(text: &str, edits: &[(Index, usize, &str)]) -> String {
    let mut letters: Vec<char> = text.chars().collect();
    for (place, length, piece) in edits {
        let start = place.index(letters.len() + 1);
        letters.splice(start..letters.len().min(start + length), piece.chars());
    }
    letters.into_iter().collect()
}

fn leaves(value: &Value, path: String, found: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(at, item)| leaves(item, format!("{path}/{at}"), found))
        }
        Value::Object(map) => map.iter().for_each(|(key, item)| leaves(item, format!("{path}/{key}"), found)),
        _ => {}
    }
    found.push(path);
}

fn check(text: &str) {
    for found in read(text).found {
        let stored = serde_json::to_string(&found.sheet).unwrap();
        assert_eq!(serde_json::from_str::<Sheet>(&stored).unwrap().checked().unwrap().name, found.sheet.name);
        assert!(found.sheet.multiattack.iter().flatten().all(|strike| found.sheet.action(&strike.action).is_some()));
        assert!(!stored.contains("\\u001b"));
    }
}

fn edits() -> impl Strategy<Value = Vec<(Index, usize, &'static str)>> {
    prop::collection::vec((any::<Index>(), 0..12_usize, select(PIECES)), 1..12)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_mangled_paste_is_read_or_skipped(text in select(&[PLAIN, PDF, NEWER, MARKDOWN, HTML][..]), edits in edits()) {
        check(&mangle(text, &edits));
    }

    #[test]
    fn mangled_json_is_read_or_skipped(srd: bool, places in prop::collection::vec(any::<(Index, Index)>(), 1..8), edits in edits()) {
        let changes = json!({
            "action": [{"mode": "insertArr", "index": 1, "items": []}, {"mode": "replaceTxt", "replace": "a", "with": "b"}],
            "_": {"mode": "setProp", "prop": "hp.average", "value": 3}
        });
        let copies = [tools_row(), copy_of("Salt Captain", changes.clone()), copy_of("Ogre", changes)];
        let mut file = if srd { json!([srd_row(), srd_row()]) } else { json!({"monster": copies}) };
        for (place, choice) in places {
            let mut paths = Vec::new();
            leaves(&file, String::new(), &mut paths);
            let value = file.pointer_mut(&paths[place.index(paths.len())]).unwrap();
            let text = json!(mangle(value.as_str().unwrap_or_default(), &edits[..1]));
            *value = choice.get(&[text.clone(), text, json!(null), json!(1e300), json!(-1), json!([[]]), json!({}), json!(true)]).clone();
        }
        check(&file.to_string());
    }
}

/// Time that grew with the square of a run would show here as a test that never ends.
#[test]
fn long_runs_of_one_piece_are_read_to_the_end() {
    for piece in [
        "(",
        "[[",
        "<a ",
        "<!--<style></style>",
        " Saves",
        "**",
        "AC 1 ",
        "\nAC 1",
        "\nSTR",
        "\nBite. x.",
        "\nx",
        ". if ",
        " or two",
        " 1 fire damage plus",
        "\n1/day: a",
    ] {
        let run = piece.repeat(100_000 / piece.len());
        for place in ["shield)", "Languages", "pole attacks", "bludgeoning damage"] {
            let text = PLAIN.replacen(place, &format!("{run} {place}"), 1) + &PLAIN.replace("Bog", "Last");
            assert_eq!(read(&text).found.pop().unwrap().sheet.name, "Last Warden", "{piece:?} before {place}");
        }
    }
}
