//! Lays what a file says over what it extends, and keeps where each value was written.

use std::collections::HashMap;
use std::ops::Range;

use serde_json::{Map, Value, json};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::fault::{excerpt, subject, unknown, within};
use super::{Edition, Fault, Pack, Shape};
use crate::dice::{Amount, Damage};
use crate::feature::{DamageFormula, Formula};
use crate::limits;
use crate::refusal::Refusal;
use crate::word::{fold, listed, slug};

pub(super) type Node<'a> = Spanned<DeValue<'a>>;

#[derive(Default)]
pub(super) struct Merger {
    pub faults: Vec<Fault>,
    /// By place in the merged pack.
    pub spans: HashMap<String, Range<usize>>,
    /// The sections in which an entry starts as the library's of its id, and under which edition.
    pub library: Option<(Vec<&'static str>, Edition)>,
}

impl Merger {
    pub fn fault<T>(&mut self, place: &str, span: Range<usize>, message: impl Into<String>) -> Option<T> {
        self.faults.push(Fault::new(place, message).at(span));
        None
    }

    /// Past this, nothing more would be shown.
    fn is_full(&self) -> bool {
        self.faults.len() >= limits::FAULTS
    }

    /// Gives nothing after a fault.
    pub fn merge(&mut self, shape: &Shape, old: Option<Value>, node: &Node, place: &str) -> Option<Value> {
        if self.is_full() {
            return None;
        }
        self.spans.entry(place.to_owned()).or_insert(node.span());
        let is_dice = matches!(shape, Shape::Amount | Shape::Damage | Shape::Formula | Shape::DamageFormula);
        match (shape, node.get_ref()) {
            (Shape::Flag, DeValue::Boolean(flag)) => Some((*flag).into()),
            (Shape::Number(_), DeValue::Integer(number)) => {
                Some(i64::from_str_radix(number.as_str(), number.radix()).unwrap_or(i64::MAX).into())
            }
            (Shape::Number(_), DeValue::String(text)) if text.parse::<i64>().is_ok() => {
                text.parse::<i64>().ok().map(Value::from)
            }
            (Shape::Text(_), DeValue::String(text)) => {
                Some(text.split_whitespace().collect::<Vec<_>>().join(" ").into())
            }
            (Shape::Id(_), DeValue::String(text)) => Some(slug(text).into()),
            (Shape::Word(words), DeValue::String(text)) => self.word(words, text, node, place).map(Value::from),
            (_, DeValue::String(text)) if is_dice => self.dice(shape, text, node, place),
            (_, DeValue::Integer(it)) if is_dice => self.dice(shape, &it.to_string(), node, place),
            (Shape::List(item), _) => self.list(item, old, node, place),
            (Shape::Record(_) | Shape::Map(..), DeValue::Table(table)) => Some(self.keys(shape, old, table, place)),
            (Shape::Record(_), _) if shape.main_field().is_some() => {
                let (main, mut record) = (shape.main_field()?, old.unwrap_or_else(|| json!({})));
                record[&main.key] = self.merge(&main.shape, None, node, &within(place, &main.key))?;
                Some(record)
            }
            (Shape::Choice(_), DeValue::String(word)) => self.choice(shape, old, word, node.span(), None, place),
            (Shape::Choice(_), DeValue::Table(table)) if table.len() == 1 => {
                let (key, value) = table.iter().next()?;
                self.choice(shape, old, key.get_ref(), key.span(), Some(value), place)
            }
            _ => {
                self.faults.push(Fault::about(place, format!("must be {}.", expected(shape))).at(node.span()));
                None
            }
        }
    }

    pub fn word(&mut self, words: &[String], text: &str, node: &Node, place: &str) -> Option<String> {
        let found = words.iter().find(|word| fold(word) == fold(text)).cloned();
        if found.is_none() {
            let fault = Fault::new(place, unknown(text, "such word as", words)).in_form(place, "Choose one.");
            self.faults.push(fault.at(node.span()));
        }
        found
    }

    fn dice(&mut self, shape: &Shape, text: &str, node: &Node, place: &str) -> Option<Value> {
        let read = match shape {
            _ if text.len() > limits::REMINDER => Err(Refusal::new("That is too long for an amount.")),
            Shape::Amount => text.parse::<Amount>().map(|amount| amount.to_string()),
            Shape::Formula => text.parse::<Formula>().map(|formula| formula.to_string()),
            Shape::DamageFormula => text.parse::<DamageFormula>().map(|damage| damage.to_string()),
            _ => text.parse::<Damage>().map(|damage| damage.to_string()),
        };
        read.map_or_else(|refusal| self.fault(place, node.span(), refusal.message), |text| Some(text.into()))
    }

    fn built_in(&self, section: &str, id: &str) -> Option<Value> {
        let (_, edition) = self.library.as_ref().filter(|(sections, _)| sections.contains(&section))?;
        Pack::built_in().entry(section, id, *edition)
    }

    /// Each key of the file changes the same key of `old`, and `false` removes it.
    pub fn keys(&mut self, shape: &Shape, old: Option<Value>, table: &DeTable, place: &str) -> Value {
        let mut merged = if let Some(Value::Object(old)) = old { old } else { Map::new() };
        let mut seen = std::collections::HashSet::new();
        for (written, node) in table {
            if self.is_full() {
                break;
            }
            let key = slug(written.get_ref());
            let here = within(place, excerpt(&key));
            let field = shape.field(&key);
            let inner = shape.at(&key);
            let removed = node.get_ref().as_bool() == Some(false) && inner != Some(&Shape::Flag);
            if matches!(shape, Shape::Map(..)) || node.get_ref().is_table() {
                self.spans.insert(here.clone(), written.span());
            }
            let complaint = match inner {
                _ if !seen.insert(key.clone()) => format!("{} is given twice. Keep one.", subject(&here)),
                None => misplaced(written.get_ref(), shape, place),
                Some(_) if removed && field.is_some_and(|field| field.required) => {
                    format!("{} cannot be removed. Give it another value, or leave the line out.", subject(&here))
                }
                Some(_) if removed && self.built_in(place, &key).is_some() => format!(
                    "\"{key}\" is built in, and cannot be removed. Nobody has it unless a class, a species or a sheet \
                     gives it, so take it out there."
                ),
                Some(_) if removed && field.is_none() && !merged.contains_key(&key) => {
                    unknown(&key, "such entry to remove as", merged.keys())
                }
                // Left out, it would come back as the usual number.
                Some(Shape::Number(_)) if removed && field.is_some_and(|field| field.default.is_number()) => {
                    merged.insert(key, 0.into());
                    continue;
                }
                Some(_) if removed => {
                    merged.shift_remove(&key);
                    continue;
                }
                Some(inner) => {
                    let old = merged.get(&key).cloned().or_else(|| self.built_in(place, &key));
                    let new = self.merge(inner, old, node, &here);
                    merged.extend(new.map(|new| (key, new)));
                    continue;
                }
            };
            self.fault::<()>(&here, written.span(), complaint);
        }
        merged.into()
    }

    /// A list replaces the old one, where `add`, `remove` and an item's number change it. One item needs no brackets.
    fn list(&mut self, item: &Shape, old: Option<Value>, node: &Node, place: &str) -> Option<Value> {
        let edit = |name: &str| {
            let mut entries = node.get_ref().as_table().into_iter().flatten();
            entries.find(|(key, _)| slug(key.get_ref()) == name).map(|(_, node)| node)
        };
        let (add, remove) = (edit("add"), edit("remove"));
        let mut list: Vec<Value> = Vec::new();
        if let Some(table) = node.get_ref().as_table() {
            list = old.and_then(|old| serde_json::from_value(old).ok()).unwrap_or_default();
            for (key, node) in table.iter().filter(|(key, _)| !["add", "remove"].contains(&key.get_ref().as_ref())) {
                let (name, count) = (subject(place), list.len());
                let problem = match key.get_ref().parse::<usize>() {
                    Ok(number) if (1..=count).contains(&number) => {
                        let old = Some(list[number - 1].clone());
                        list[number - 1] = self.merge(item, old, node, &within(place, number))?;
                        continue;
                    }
                    Ok(number) => format!("{name} has no item {number}: it has {count}. For a new one, use add."),
                    // Braces in place of a list would quietly replace all of it.
                    Err(_) if matches!(item, Shape::Record(_)) && item.field(&slug(key.get_ref())).is_some() => {
                        format!(
                            "{name} is a list. Give each item a heading in [[double brackets]], or write [{{ ... }}]."
                        )
                    }
                    Err(_) => {
                        let problem = unknown(key.get_ref(), "key", ["add", "remove"]);
                        format!("{problem} To replace {name}, write a list in [ ].")
                    }
                };
                return self.fault(place, key.span(), problem);
            }
        }
        for node in remove.into_iter().flat_map(items) {
            self.remove(item, &mut list, node, place);
        }
        for node in if node.get_ref().is_table() { add } else { Some(node) }.into_iter().flat_map(items) {
            let here = within(place, list.len() + 1);
            list.extend(self.merge(item, None, node, &here));
        }
        Some(list.into())
    }

    /// Takes out every item with this name, such as each `modifier`. A trigger's name is its moment.
    fn remove(&mut self, item: &Shape, list: &mut Vec<Value>, node: &Node, place: &str) -> Option<()> {
        let name = |value: &Value| match item {
            Shape::Record(_) => item.field("when").map(|_| value["when"].as_str().unwrap_or("used").to_owned()),
            _ => value.as_str().or_else(|| Some(value.as_object()?.keys().next()?)).map(str::to_owned),
        };
        let Some(wanted) = node.get_ref().as_str().filter(|_| !matches!(item, Shape::List(_))) else {
            return self.fault(place, node.span(), "Name what to remove in quotes, such as \"speed\".");
        };
        let names: Vec<String> = list.iter().filter_map(name).collect();
        if !names.contains(&slug(wanted)) {
            return self.fault(place, node.span(), unknown(wanted, "such item to remove as", names));
        }
        list.retain(|item| name(item) != Some(slug(wanted)));
        Some(())
    }

    fn choice(
        &mut self,
        shape: &Shape,
        old: Option<Value>,
        word: &str,
        span: Range<usize>,
        value: Option<&Node>,
        place: &str,
    ) -> Option<Value> {
        let Some(choice) = shape.field(&slug(word)) else {
            return self.fault(place, span, unknown(word, shape.noun(), shape.fields().iter().map(|it| &it.key)));
        };
        let key = &choice.key;
        match (&choice.shape, value) {
            (Shape::Nothing, _) if value.is_none_or(|it| it.get_ref().as_bool() == Some(true)) => Some(json!(key)),
            (Shape::Nothing, _) => self.fault(place, span, format!("{key} takes no value. Write just \"{key}\".")),
            (inner, None) => {
                self.fault(place, span, format!("Write it as {{ {key} = ... }}, with {}.", expected(inner)))
            }
            (inner, Some(value)) => {
                let old = old.and_then(|old| old.get(key).cloned());
                Some(json!({ key: self.merge(inner, old, value, &within(place, key))? }))
            }
        }
    }
}

pub(super) fn items<'n, 'a>(node: &'n Node<'a>) -> &'n [Node<'a>] {
    node.get_ref().as_array().map_or(std::slice::from_ref(node), |array| array)
}

/// A key that belongs at the top but was written below a heading is a slip that TOML invites.
fn misplaced(key: &str, shape: &Shape, place: &str) -> String {
    let inner = ["triggers", "spell"].into_iter().find(|list| {
        shape
            .at(list)
            .map(|it| if let Shape::List(item) = it { item } else { it })
            .is_some_and(|it| it.field(key).is_some())
    });
    let feature = Shape::of_pack().at("features").and_then(|all| all.at(""));
    if let Some(inner) = inner {
        return format!("\"{key}\" belongs in \"{inner}\". Move it there.");
    } else if shape.name() == "Trigger" && feature.is_some_and(|it| it.field(key).is_some()) {
        return format!("\"{key}\" is no key of a trigger. Move it above the first [[heading]] of a trigger.");
    }
    let is_top = super::format::OWN_KEYS.contains(&key) || Shape::of_pack().field(key).is_some();
    if is_top && !place.is_empty() {
        return format!("\"{key}\" belongs at the top of the file, above the first [heading].");
    }
    let own = super::format::OWN_KEYS.into_iter().filter(|_| place.is_empty());
    unknown(key, "key", shape.fields().iter().map(|field| field.key.as_str()).chain(own))
}

pub(super) fn expected(shape: &Shape) -> String {
    let keys = || shape.fields().iter().map(|field| &field.key);
    match shape {
        Shape::Nothing => "nothing".into(),
        Shape::Flag => "true or false, without quotes".into(),
        Shape::Number(range) => format!("a whole number from {} to {}", range.start(), range.end()),
        Shape::Text(_) => "text in quotes".into(),
        Shape::Word(words) => format!("a word in quotes, such as \"{}\"", words.first().map_or("", |it| it)),
        Shape::Id(_) => "an id in quotes, such as \"broken-leg\"".into(),
        Shape::Amount => "a number or dice, such as -2 or \"1d4\"".into(),
        Shape::Damage => "damage, such as \"1d6 necrotic\"".into(),
        Shape::Formula => "a number or a formula, such as 2 or \"1d10+level\"".into(),
        Shape::DamageFormula => "a formula and a damage type, such as \"(8+above)d6 fire\"".into(),
        Shape::List(item) => format!("a list, each item {}", expected(item)),
        Shape::Record(_) => format!("keys in braces or under a heading: {}", listed(keys(), "and")),
        Shape::Map(..) => "a [heading] with a line for each entry".into(),
        Shape::Choice(_) => {
            let example = match shape.noun() {
                "step" => "\"halve\" or { damage = \"1d6 fire\" }",
                "test" => "\"melee\" or { own = \"bloodied\" }",
                "state" => "\"hurt\" or { type = \"undead\" }",
                "roll" => "\"ranged-attack\" or { save = \"dex\" }",
                "figure" => "{ ac = \"proficiency\" }",
                _ => "\"half-speed\" or { ac = -2 }",
            };
            format!("a word in quotes or one key in braces, such as {example}")
        }
    }
}
