//! One change to a pack, as the editor's forms make it. It passes the same checks as a file.

use itertools::Itertools;
use serde_json::{Value, json};

use super::RuleFile;
use super::write::written;
use crate::refusal::{Refusal, refuse};
use crate::word::{plain, slug};

impl RuleFile {
    /// `at` is `injuries.singed`, a section, nothing for the top, or `injuries.` for a new entry with its `name`.
    /// Null removes a definition. The result sets no option.
    pub fn edited(&self, at: &str, mut value: Value) -> Result<Self, Refusal> {
        let mut whole = json!(self.pack);
        let (section, id) = at.split_once('.').map_or((at, None), |(section, id)| (section, Some(id)));
        let is_section = whole[section].is_object();
        match (id, &mut value) {
            (None, Value::Object(top)) if at.is_empty() => {
                whole["about"] = json!("");
                top.iter().for_each(|(key, value)| whole[key] = value.clone());
            }
            (None, Value::Object(_)) if is_section => whole[section] = value,
            (Some(""), Value::Object(fields)) if is_section => {
                let id = slug(&fields.get("name").and_then(Value::as_str).unwrap_or_default().replace(is_mark, ""));
                if id.is_empty() {
                    refuse!("Give it a name.");
                } else if whole[section].get(&id).is_some() {
                    refuse!("There is a \"{}\" already. Edit that one, or choose another name.", plain(&id));
                } else if section == "damage-types" {
                    fields.shift_remove("name");
                }
                fields.shift_remove("faces").into_iter().for_each(|faces| whole["table"][&id] = faces);
                whole[section][id] = value;
            }
            (Some(id), Value::Object(_)) if is_section => whole[section][id] = value,
            (Some(id), Value::Null) if is_section => {
                for section in [section].into_iter().chain((section == "injuries").then_some("table")) {
                    whole[section].as_object_mut().and_then(|entries| entries.shift_remove(id));
                }
            }
            _ => refuse!("That is no change to a pack. Give a place such as injuries.singed, and its new value."),
        }
        Self::read(&written(json!({}), whole, [].iter())).map_err(|faults| {
            let told = faults.0.iter().map(|fault| match fault.misses {
                Some(ref missed) if missed == at => {
                    format!("It is still needed by {}. Change that first.", fault.place)
                }
                _ => fault.message.clone(),
            });
            Refusal::new(told.unique().join("\n"))
        })
    }
}

/// What a name may have and an id may not, such as an apostrophe.
fn is_mark(letter: char) -> bool {
    !(letter.is_alphanumeric() || letter.is_whitespace() || letter == '-')
}
