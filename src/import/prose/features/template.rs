//! A piece of a feature with gaps, as the tables give it. The top of `traits.toml` explains them.

use std::collections::BTreeMap;

use itertools::Itertools;
use regex::Captures;
use serde_json::{Map, Value};

use crate::import::prose::pattern;

/// Each is one value or several.
pub type Figures = BTreeMap<String, Vec<String>>;

const GATES: [&str; 2] = ["only", "without"];

/// None if nothing is left of it.
pub fn fill(template: &Value, figures: &Figures) -> Option<Value> {
    match template {
        Value::String(text) => {
            let filled = words(text, figures)?;
            let plain = serde_json::from_str(&filled).ok().filter(|it: &Value| it.is_i64() || it.is_boolean());
            Some(plain.unwrap_or(filled.into()))
        }
        Value::Array(items) => {
            let filled: Vec<_> = items.iter().flat_map(|item| each(item, figures)).collect();
            (!filled.is_empty()).then_some(filled.into())
        }
        Value::Object(keys) => {
            let given = |key: &str| keys.get(key).map(|value| fill(value, figures).is_some());
            if given("only") == Some(false) || given("without") == Some(true) {
                return None;
            }
            if let Some(bare) = keys.get("is") {
                return fill(bare, figures);
            }
            let kept = keys.iter().filter(|(key, _)| !GATES.contains(&key.as_str()));
            let filled: Map<_, _> =
                kept.filter_map(|(key, value)| Some((words(key, figures)?, fill(value, figures)?))).collect();
            (!filled.is_empty()).then_some(filled.into())
        }
        other => Some(other.clone()),
    }
}

fn words(text: &str, figures: &Figures) -> Option<String> {
    let mut whole = true;
    let filled = pattern!(r"\$(\w+)").replace_all(text, |gap: &Captures| {
        whole &= figures.contains_key(&gap[1]);
        figures.get(&gap[1]).map(|values| values.join(" or ")).unwrap_or_default()
    });
    whole.then(|| filled.into_owned())
}

/// A list's item, once for each value of a figure that has several.
fn each(item: &Value, figures: &Figures) -> Vec<Value> {
    let keys = item.as_object().into_iter().flatten().filter(|(key, _)| !GATES.contains(&key.as_str()));
    let lone = keys.exactly_one().ok().filter(|(key, _)| !key.starts_with("remind")).map_or(item, |it| it.1);
    let name = pattern!(r"\$(\w+)").captures(lone.as_str().unwrap_or_default());
    let Some((name, values)) = name.and_then(|gap| figures.get_key_value(&gap[1])).filter(|it| it.1.len() > 1) else {
        return fill(item, figures).into_iter().collect();
    };
    let with = |value: &String| figures.clone().into_iter().chain([(name.clone(), vec![value.clone()])]).collect();
    values.iter().filter_map(|value| fill(item, &with(value))).collect()
}

/// Lists and texts are joined, and of two other values the first stays.
pub fn merge(into: &mut Value, more: Value) {
    match (into, more) {
        (Value::Object(keys), Value::Object(more)) => {
            for (key, value) in more {
                match keys.get_mut(&key) {
                    Some(Value::String(text)) if key == "text" => {
                        *text += &format!(" {}", value.as_str().unwrap_or(""))
                    }
                    Some(known) => merge(known, value),
                    None => _ = keys.insert(key, value),
                }
            }
        }
        (Value::Array(items), Value::Array(more)) => {
            let new: Vec<_> = more.into_iter().filter(|item| !items.contains(item)).collect();
            items.extend(new);
        }
        _ => {}
    }
}
