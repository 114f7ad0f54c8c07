//! `_copy`: a monster written as another one, with some fields given again and others changed by `_mod`.

use std::borrow::Cow;
use std::sync::Arc;

use itertools::Itertools;
use regex::{Regex, RegexBuilder};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::{DEFENCES, SECTIONS};
use crate::bestiary;
use crate::creature::Sheet;
use crate::import::monster::{figure, items, text};
use crate::import::prose::pattern;
use crate::limits;
use crate::pack::Edition;
use crate::refusal::{Refusal, refuse};

/// Marks an item that stands for the built-in monster's own, which has figures but no wording.
pub const INHERITED: &str = "_inherited";

pub struct Resolved<'a> {
    pub row: Cow<'a, Value>,
    /// The built-in monster that has the fields that `row` lacks.
    pub base: Option<Arc<Sheet>>,
    pub notes: Vec<String>,
}

pub struct Copier<'a> {
    rows: FxHashMap<(String, String), &'a Value>,
    /// Bytes that may still be written, so that a small file cannot ask for a huge result.
    budget: usize,
}

fn key(row: &Value) -> (String, String) {
    (text(&row["name"]).to_lowercase(), text(&row["source"]).to_lowercase())
}

impl<'a> Copier<'a> {
    pub fn new(rows: &'a [Value]) -> Self {
        Self {
            rows: rows.iter().filter(|row| row.is_object()).map(|row| (key(row), row)).collect(),
            budget: limits::COPIED,
        }
    }

    pub fn resolve(&mut self, row: &'a Value) -> Result<Resolved<'a>, Refusal> {
        self.follow(row, 0)
    }

    fn spend(&mut self, bytes: usize) -> Result<(), Refusal> {
        self.budget = self.budget.saturating_sub(bytes);
        if self.budget == 0 {
            refuse!("The copies in this file come to more than {} MB. Split the file.", limits::COPIED >> 20);
        }
        Ok(())
    }

    fn follow(&mut self, row: &'a Value, depth: usize) -> Result<Resolved<'a>, Refusal> {
        let Some(copy) = row.get("_copy") else {
            return Ok(Resolved { row: Cow::Borrowed(row), base: None, notes: Vec::new() });
        };
        if depth == limits::COPY_DEPTH {
            refuse!("It is a copy of a copy more than {depth} times over, or of itself.");
        }
        self.spend(1)?;
        let mut resolved = match self.rows.get(&key(copy)).copied().filter(|&base| !std::ptr::eq(base, row)) {
            Some(base) => self.follow(base, depth + 1)?,
            None => built_in(copy)?,
        };
        self.spend(resolved.row.to_string().len() + row.to_string().len())?;
        let merged = resolved.row.to_mut();
        for (field, value) in row.as_object().into_iter().flatten().filter(|(field, _)| *field != "_copy") {
            merged[field] = value.clone();
        }
        for (field, changes) in copy["_mod"].as_object().into_iter().flatten() {
            let all = SECTIONS.iter().map(|&(key, _)| key).chain(["spellcasting"]);
            let fields = if field == "*" { all.collect() } else { vec![field.as_str()] };
            for change in items(changes) {
                if !self.change(merged, &fields, change)? {
                    let mode = text(change.get("mode").unwrap_or(change));
                    resolved.notes.push(format!("Its change \"{mode}\" to \"{field}\" could not be made."));
                }
            }
        }
        for template in items(&copy["_templates"]).iter().chain(items(&copy["_trait"])) {
            resolved.notes.push(format!(
                "The template \"{}\" is not in the file, so it is not applied.",
                text(&template["name"])
            ));
        }
        Ok(resolved)
    }

    /// Whether the change was made, or is to something that no sheet holds.
    fn change(&mut self, row: &mut Value, fields: &[&str], change: &Value) -> Result<bool, Refusal> {
        let mode = text(change.get("mode").unwrap_or(change));
        if mode == "replaceTxt" || mode == "replaceName" {
            let ignore_case = text(&change["flags"]).contains('i');
            // Compiling costs about as much as writing this many bytes.
            self.spend(4_096)?;
            let old =
                RegexBuilder::new(&text(&change["replace"])).case_insensitive(ignore_case).size_limit(1 << 18).build();
            let Ok(old) = old else { return Ok(false) };
            let new = pattern!(r"\$(\d)").replace_all(&text(&change["with"]), "$${$1}").into_owned();
            for &field in fields {
                if let Some(value) = row.get_mut(field) {
                    self.reword(value, &old, &new, mode == "replaceName", false)?;
                }
            }
            return Ok(true);
        }
        if matches!(mode.as_str(), "addSenses" | "scalarMultXp") {
            return Ok(true);
        }
        let [field] = *fields else { return Ok(false) };
        if mode == "setProp" {
            let prop = text(&change["prop"]);
            let path = [field]
                .into_iter()
                .filter(|&field| field != "_")
                .chain(prop.split('.'))
                .filter(|step| !step.is_empty());
            let path = path.take(limits::COPY_DEPTH).collect_vec();
            let Some((last, steps)) = path.split_last() else { return Ok(false) };
            let parent = steps.iter().try_fold(row, |value, step| value.get_mut(step)).and_then(Value::as_object_mut);
            return Ok(parent.map(|parent| parent.insert((*last).into(), change["value"].clone())).is_some());
        }
        let mut list = items(&row[field]).to_vec();
        self.spend(row[field].to_string().len())?;
        let new = items(&change["items"]).iter().cloned();
        let is = |item: &Value, name: &Value| text(item.get("name").unwrap_or(item)).eq_ignore_ascii_case(&text(name));
        let index = |value: &Value| figure(&value["index"]).and_then(|index| usize::try_from(index).ok());
        match mode.as_str() {
            "remove" => list.clear(),
            "appendArr" => list.extend(new),
            "appendIfNotExistsArr" => {
                list.extend(new.take(limits::ENTRIES).filter(|item| !items(&row[field]).contains(item)))
            }
            "prependArr" => drop(list.splice(..0, new)),
            "insertArr" => {
                let at = index(change).map_or(list.len(), |at| at.min(list.len()));
                list.splice(at..at, new);
            }
            "replaceArr" | "replaceOrAppendArr" => {
                let old = &change["replace"];
                // A built-in action's name has lost its "(Recharge 5-6)".
                let bare = Value::from(text(old).split(['(', '{']).next().unwrap_or_default().trim());
                match list
                    .iter()
                    .position(|item| is(item, old) || is(item, &bare))
                    .or(index(old).filter(|&at| at < list.len()))
                {
                    Some(at) => drop(list.splice(at..=at, new)),
                    None if mode == "replaceArr" && old.is_object() => return Ok(false),
                    None => list.extend(new),
                }
            }
            "renameArr" => {
                for rename in items(&change["renames"]).iter().take(limits::ENTRIES) {
                    let named =
                        list.iter_mut().find(|item| is(item, &rename["rename"]) && item.get(INHERITED).is_none());
                    let Some(name) = named.and_then(|item| item.get_mut("name")) else { return Ok(false) };
                    *name = rename["with"].clone();
                }
            }
            "removeArr" => {
                let (names, before) = (items(change.get("names").unwrap_or(&change["items"])), list.len());
                list.retain(|item| !names.iter().take(limits::ENTRIES).any(|name| is(item, name)));
                if list.len() == before {
                    return Ok(false);
                }
            }
            _ => return Ok(false),
        }
        row[field] = list.into();
        Ok(true)
    }

    /// Replaces words in entries' names, or else in their wording.
    fn reword(&mut self, value: &mut Value, old: &Regex, new: &str, names: bool, is_name: bool) -> Result<(), Refusal> {
        self.spend(1)?;
        match value {
            Value::String(words) if names == is_name => {
                let groups = new.matches('$').count();
                self.spend(
                    (words.len() * (1 + groups)).saturating_add(old.find_iter(words).count().saturating_mul(new.len())),
                )?;
                *words = old.replace_all(words, new).into_owned();
            }
            Value::Array(list) => list.iter_mut().try_for_each(|item| self.reword(item, old, new, names, false))?,
            Value::Object(map) if !map.contains_key(INHERITED) => {
                map.iter_mut().try_for_each(|(key, item)| self.reword(item, old, new, names, key == "name"))?;
            }
            _ => {}
        }
        Ok(())
    }
}

/// A base that is not in the file. Books of the 2024 rules have sources such as `XMM`.
fn built_in<'a>(copy: &Value) -> Result<Resolved<'a>, Refusal> {
    let (name, source) = (text(&copy["name"]), text(&copy["source"]));
    let edition =
        if matches!(source.to_uppercase().as_str(), "XMM" | "XPHB" | "XDMG") { Edition::Y2024 } else { Edition::Y2014 };
    let Some(base) = bestiary::built_in(&name, edition) else {
        let name: String = name.chars().take(limits::NAME).collect();
        refuse!(
            "It is a copy of \"{name}\", which is neither in this file nor built in. Add that monster to the file."
        );
    };
    let item = |name: &str| json!({ "name": name, INHERITED: true });
    let mut row = json!({ "spellcasting": [item("Spellcasting")] });
    for (key, _) in DEFENCES {
        row[key] = json!([item("")]);
    }
    for (key, timing) in SECTIONS.into_iter().filter(|&(key, _)| key != "mythic") {
        let traits = base.traits.iter().filter(|_| timing.is_none()).map(|feature| feature.name.as_str());
        let actions =
            base.actions.iter().filter(|action| Some(action.timing) == timing).map(|action| action.name.as_str());
        let multiattack = (key == "action" && !base.multiattack.is_empty()).then_some("Multiattack");
        row[key] = traits.chain(multiattack).chain(actions).map(item).collect();
    }
    let note = format!("What it does not give itself is taken from the built-in {} of {edition}.", base.name);
    Ok(Resolved { row: Cow::Owned(row), base: Some(base), notes: vec![note] })
}
