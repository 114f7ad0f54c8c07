//! Each moment, test and step of the vocabulary has a scenario.
//!
//! For the step `heal`, `tests/scenarios/words.toml` has a feature `step-heal` that uses it, and `words.txt` gives that
//! feature to someone in a scenario whose title begins with `step-heal:`.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::feature::{Feature, Predicate, State, Step, When};
use crate::pack::{Edition, RuleFile};
use crate::word::{Id, variants};

/// The words by which a pack writes the variants of this type.
fn words_of<T: schemars::JsonSchema>() -> Vec<String> {
    let schema = json!(schemars::schema_for!(T));
    let words = |variant: &Value| {
        let named = [&variant["const"], &variant["required"][0]].map(Value::clone);
        named.into_iter().chain(variant["enum"].as_array().cloned().unwrap_or_default())
    };
    schema["oneOf"].as_array().unwrap().iter().flat_map(words).filter_map(|it| Some(it.as_str()?.to_owned())).collect()
}

/// Each word that it uses, after its kind.
fn used_by(feature: &Feature) -> Vec<String> {
    let word = |kind: &str, it: Value| {
        format!("{kind}-{}", it.as_str().unwrap_or_else(|| it.as_object().unwrap().keys().next().unwrap()))
    };
    let mut all = Vec::new();
    for trigger in feature.passives().flat_map(|it| &it.triggers) {
        all.push(word("when", json!(trigger.when)));
        all.extend(trigger.steps().map(|it| word("step", json!(it))));
        for test in trigger.parts().flat_map(|it| it.all.iter().chain(&it.any).chain(&it.unless)) {
            all.push(word("if", json!(test)));
            if let Predicate::Own(state) | Predicate::Other(state) = test {
                all.push(word("is", json!(state)));
            }
        }
    }
    all
}

#[test]
fn each_word_has_a_scenario() {
    let read =
        |file| std::fs::read_to_string(format!("{}/tests/scenarios/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let (rules, scenarios) = (RuleFile::read_under(&read("words.toml"), Edition::Y2014).unwrap(), read("words.txt"));
    let kinds = [
        ("when", variants::<When>().map(|it| it.0.to_owned()).collect()),
        ("if", words_of::<Predicate>()),
        ("is", words_of::<State>()),
        ("step", words_of::<Step>()),
    ];
    assert!(kinds.iter().all(|it| it.1.len() > 10), "the schema no longer lists the words: {kinds:?}");
    let is_played = |word: &String| {
        let scenario = scenarios.split("\n## ").find(|it| it.starts_with(&format!("{word}:"))).unwrap_or_default();
        rules.pack.features.get(&Id::new(word)).is_some_and(|it| used_by(it).contains(word))
            && scenario.contains(&format!("features={word}"))
            && scenario.lines().any(|line| line.starts_with(['?', '=', '~']))
    };
    let all = kinds.iter().flat_map(|(kind, words)| words.iter().map(move |word| format!("{kind}-{word}")));
    let lacking = all.filter(|word| !is_played(word)).join(", ");
    assert!(lacking.is_empty(), "give these a feature in words.toml and a scenario in words.txt: {lacking}");
}
