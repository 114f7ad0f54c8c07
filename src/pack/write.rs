//! A pack as a file to edit: whole, or as its differences from the built-in pack.

use std::fmt::Write;

use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::format::{BUILT_IN_ID, FORMAT, SECTIONS};
use super::{LIBRARY, Options, Pack, RuleFile, Shape};

/// Past this many characters, a list gets a line for each item.
const WIDTH: usize = 100;

impl RuleFile {
    /// Everything, so that no later release can change what it means.
    pub fn whole(&self) -> String {
        written(json!({ "format": FORMAT }), json!(self.pack), self.options.iter())
    }

    /// Only what differs from the built-in pack and the usual options.
    pub fn changes(&self) -> String {
        let (mut base, own) = (json!(Pack::built_in()), json!(self.pack));
        // Without these the file would be named "House rules".
        (base["name"], base["about"]) = (Value::Null, own.get("about").map_or(Value::Null, |_| json!("")));
        let replaced = SECTIONS.into_iter().filter(|section| !keeps_order(&base[section], &own[section])).collect_vec();
        let mut head = json!({ "format": FORMAT, "extends": BUILT_IN_ID });
        if !replaced.is_empty() {
            replaced.iter().for_each(|section| base[section] = json!({}));
            head["replace"] = json!(replaced);
        }
        let mut usual = Self::of(&self.pack, &Options::default()).options;
        let (built_in, edition) = (Pack::built_in(), self.options_over(Options::default()).edition);
        let mut pinned = Vec::new();
        for section in LIBRARY {
            for (id, entry) in entries(&own[section]) {
                let Some(was) = built_in.entry(section, id, edition) else { continue };
                // What it differs from is one edition's.
                usual.retain(|(name, _)| *name != "edition");
                pinned.extend((was == *entry).then_some((section, id)));
                base[section][id] = was;
            }
        }
        let mut changed = patch(Shape::of_pack(), &base, &own);
        pinned.into_iter().for_each(|(section, id)| changed[section][id] = json!({}));
        written(head, changed, self.options.iter().filter(|option| !usual.contains(option)))
    }
}

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// Whether removing some entries and adding others at the end gives the new order.
fn keeps_order(old: &Value, new: &Value) -> bool {
    let kept = entries(old).map(|(id, _)| id).filter(|id| new.get(id).is_some());
    kept.zip(entries(new)).all(|(was, (is, _))| was == is)
}

/// What turns `old` into `new` when it is laid over it.
fn patch(shape: &Shape, old: &Value, new: &Value) -> Value {
    match (shape, old, new) {
        (Shape::Record(_) | Shape::Map(..), Value::Object(_), _) => {
            let removed = entries(old).filter(|(key, was)| !was.is_null() && new.get(key).is_none());
            let changed = entries(new)
                .filter(|(key, is)| old[key] != **is)
                .filter_map(|(key, is)| Some((key.clone(), patch(shape.at(key)?, &old[key], is))));
            let gone = |key: &str| shape.field(key).map(|it| it.default.clone()).filter(Value::is_string);
            let removed = removed.map(|(key, _)| (key.clone(), gone(key).unwrap_or(false.into())));
            removed.chain(changed).collect::<Map<_, _>>().into()
        }
        (_, Value::Array(was), Value::Array(is)) if is.starts_with(was) => json!({ "add": is[was.len()..] }),
        _ => new.clone(),
    }
}

pub(super) fn written<'a>(
    head: Value,
    pack: Value,
    options: impl Iterator<Item = &'a (&'static str, String)>,
) -> String {
    let mut text = String::from("# A Woundbook rule pack. `woundbook rules check FILE` finds any mistake in it.\n");
    text.push_str(&lines(entries(&head).chain(entries(&pack).filter(|(_, value)| !value.is_object()))));
    let options: Map<_, _> = options.map(|(name, value)| ((*name).to_owned(), json!(value))).collect();
    let options = ("options".to_owned(), Value::from(options));
    for (name, section) in entries(&pack).filter(|(_, value)| value.is_object()).chain([(&options.0, &options.1)]) {
        let has_heading = |(_, value): &(&String, &Value)| value.is_object() && name != "damage-types";
        let short = lines(entries(section).filter(|entry| !has_heading(entry)));
        if !short.is_empty() {
            let unit = if name == "recovery" { "# Minutes.\n" } else { "" };
            _ = write!(text, "\n{unit}[{name}]\n{short}");
        }
        for (id, definition) in entries(section).filter(has_heading) {
            headed(&mut text, &format!("{name}.{}", key(id)), definition);
        }
    }
    text
}

/// A definition, with a heading for each of its lasting effects, subclasses and long triggers.
fn headed(text: &mut String, path: &str, definition: &Value) {
    let is_apart = |(name, value): &(&String, &Value)| match name.as_str() {
        "lasting" | "subclasses" => value.is_object() && entries(value).all(|it| it.1.is_object()),
        "triggers" => {
            value.as_array().is_some_and(|all| all.iter().all(Value::is_object) && inline(value).len() > WIDTH)
        }
        _ => false,
    };
    _ = write!(text, "\n[{path}]\n{}", lines(entries(definition).filter(|it| !is_apart(it))));
    for (name, value) in entries(definition).filter(is_apart) {
        for trigger in value.as_array().into_iter().flatten() {
            _ = write!(text, "\n[[{path}.{name}]]\n{}", lines(entries(trigger)));
        }
        entries(value).for_each(|(id, inner)| headed(text, &format!("{path}.{name}.{}", key(id)), inner));
    }
}

fn lines<'a>(pairs: impl Iterator<Item = (&'a String, &'a Value)>) -> String {
    let line = |(name, value): (&String, &Value)| {
        let added = value.get("add").filter(|added| added.is_array());
        let (name, value) = added.map_or((key(name), value), |added| (format!("{}.add", key(name)), added));
        match (inline(value), value.as_array()) {
            (long, Some(items)) if long.len() > WIDTH => {
                format!("{name} = [\n{}]\n", items.iter().map(|item| format!("    {},\n", inline(item))).join(""))
            }
            (short, _) => format!("{name} = {short}\n"),
        }
    };
    pairs.map(line).collect()
}

fn key(name: &str) -> String {
    let bare = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    if bare { name.to_owned() } else { json!(name).to_string() }
}

/// JSON's strings and numbers are TOML's too.
fn inline(value: &Value) -> String {
    let pair = |(name, value): (&String, &Value)| {
        let number = value.as_str().filter(|text| name == "amount" && text.parse::<i32>().is_ok());
        format!("{} = {}", key(name), number.map_or_else(|| inline(value), str::to_owned))
    };
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(inline).join(", ")),
        Value::Object(pairs) if !pairs.is_empty() => format!("{{ {} }}", pairs.iter().map(pair).join(", ")),
        _ => value.to_string(),
    }
}
