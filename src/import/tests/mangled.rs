//! No file, however mangled, makes an importer panic or gives a sheet that could not be stored.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::party::{CELLS, workbook};
use super::*;
use crate::import::TEMPLATE;

const JSON: [&str; 4] = [BEYOND, FOUNDRY_CHARACTER, FOUNDRY_MONSTERS, INITIATIVE];

fn survives(bytes: &[u8]) {
    let mut reading = Reading::default();
    if read(bytes, &mut reading).is_ok() {
        for Found { sheet, .. } in reading.found {
            assert_eq!(serde_json::from_value::<Sheet>(json!(sheet)).unwrap(), sheet);
        }
    }
}

fn odd_values() -> Vec<Value> {
    let odd = json!([null, true, 0, -1, 0.5, 255, 1e300, -1e300, i64::MAX, i64::MIN, i32::MAX, "", "é", "-0", "max"]);
    let formulas = json!(["999d999 * 2", "@", "((1)", "1d0", "-1000000d6", "d4294967296", "[[/damage]]", [], {}, [[]]]);
    [odd, formulas].iter().flat_map(|list| list.as_array().unwrap().clone()).collect()
}

fn pointers(json: &Value, at: String, found: &mut Vec<String>) {
    let items = json.as_array().into_iter().flatten().enumerate().map(|(place, item)| (place.to_string(), item));
    let fields = json.as_object().into_iter().flatten().map(|(key, value)| (key.clone(), value));
    items.chain(fields).for_each(|(key, value)| pointers(value, format!("{at}/{key}"), found));
    found.push(at);
}

fn splice(mut bytes: Vec<u8>, cuts: Vec<(Index, usize, &str)>) -> Vec<u8> {
    for (place, length, patch) in cuts {
        let start = place.index(bytes.len() + 1);
        bytes.splice(start..bytes.len().min(start + length), patch.bytes());
    }
    bytes
}

fn cuts() -> impl Strategy<Value = Vec<(Index, usize, &'static str)>> {
    let patches =
        vec!["", ",", "\"", "\n", "-", "/", "(", "é", "\0", "99999999999999999999", "999999999", "0", "d", "<"];
    prop::collection::vec((any::<Index>(), 0..6_usize, select(patches)), 1..6)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn odd_values_anywhere(
        fixture in select(&JSON[..]),
        edits in prop::collection::vec((any::<Index>(), select(odd_values())), 1..8),
    ) {
        let (mut json, mut places) = (serde_json::from_str(fixture).unwrap(), Vec::new());
        pointers(&json, String::new(), &mut places);
        for (place, value) in edits {
            if let Some(old) = json.pointer_mut(&places[place.index(places.len())]) {
                *old = value;
            }
        }
        survives(json.to_string().as_bytes());
    }

    #[test]
    fn cut_and_patched_text(fixture in select([&JSON[..], &[TEMPLATE; 4]].concat()), cuts in cuts()) {
        survives(&splice(fixture.into(), cuts));
    }

    #[test]
    fn cut_and_patched_workbooks(inside in any::<bool>(), cuts in cuts()) {
        let file = match inside {
            true => workbook(&String::from_utf8_lossy(&splice(CELLS.into(), cuts))),
            false => splice(workbook(CELLS), cuts),
        };
        survives(&file);
    }
}
