//! One change to a pack, as the editor's forms make it. It passes the same checks as a file.

use serde_json::{Value, json};

use super::write::written;
use super::{Fault, LIBRARY, RuleFile};
use crate::word::{plain, slug};

/// A mistake in an edit, told without the words of a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct EditFault {
    /// Its place within the value that was given, such as `quick-fix.dc` or `effects.2.ac`. Empty for all of it.
    pub field: String,
    pub message: String,
    /// The definition that still needs what was removed, such as `damage-types.acid`.
    pub needed_by: Option<String>,
}

impl EditFault {
    fn new(field: &str, message: impl Into<String>) -> Self {
        Self { field: field.into(), message: message.into(), needed_by: None }
    }

    /// `at` is the place that was edited.
    fn of(fault: Fault, at: &str) -> Self {
        if fault.misses.as_deref() == Some(at) {
            return Self { needed_by: Some(fault.place), ..Self::new("", "Change that first.") };
        }
        let (place, message) = fault.in_form.map_or((fault.place, fault.message), |it| *it);
        let field = match (at, at.split_once('.')) {
            ("", _) => Some(place.as_str()),
            (_, Some((_, id))) if place == at || place.strip_prefix("table.") == Some(id) => {
                Some(if place == at { "" } else { "faces" })
            }
            _ => place.strip_prefix(at).and_then(|rest| rest.strip_prefix('.')),
        };
        Self::new(field.unwrap_or_default(), message)
    }
}

impl RuleFile {
    /// `at` is `injuries.singed`, a section, nothing for the top, or `injuries.` for a new entry with its `name`.
    /// Null removes a definition. The result sets no option.
    pub fn edited(&self, at: &str, mut value: Value) -> Result<Self, Vec<EditFault>> {
        let refused = |field, message: String| Err(vec![EditFault::new(field, message)]);
        let mut place = at.to_owned();
        let mut whole = json!(self.pack);
        let (section, id) = at.split_once('.').map_or((at, None), |(section, id)| (section, Some(id)));
        let is_section = whole[section].is_object() || LIBRARY.contains(&section);
        let edition = self.options_over(Default::default()).edition;
        match (id, &mut value) {
            (None, Value::Object(top)) if at.is_empty() => {
                whole["about"] = json!("");
                top.iter().for_each(|(key, value)| whole[key] = value.clone());
            }
            (None, Value::Object(_)) if is_section => whole[section] = value,
            (Some(""), Value::Object(fields)) if is_section => {
                let id = slug(&fields.get("name").and_then(Value::as_str).unwrap_or_default().replace(is_mark, ""));
                // An id begins with a letter, and a name need not.
                let id = if id.starts_with(char::is_numeric) { format!("the-{id}") } else { id };
                if id.is_empty() {
                    return refused("name", "Give it a name.".into());
                } else if whole[section].get(&id).is_some() || self.pack.entry(section, &id, edition).is_some() {
                    let taken = plain(&id.replace('-', " "));
                    return refused(
                        "name",
                        format!("There is a \"{taken}\" already. Edit that one, or choose another name."),
                    );
                } else if section == "damage-types" {
                    fields.shift_remove("name");
                }
                fields.shift_remove("faces").into_iter().for_each(|faces| whole["table"][&id] = faces);
                place += &id;
                whole[section][id] = value;
            }
            (Some(id), Value::Object(_)) if is_section => whole[section][id] = value,
            (Some(id), Value::Null) if LIBRARY.contains(&section) && whole[section].get(id).is_none() => {
                return refused("", "It is built in and unchanged, so there is nothing to remove.".into());
            }
            (Some(id), Value::Null) if is_section => {
                for section in [section].into_iter().chain((section == "injuries").then_some("table")) {
                    whole[section].as_object_mut().and_then(|entries| entries.shift_remove(id));
                }
            }
            _ => {
                return refused(
                    "",
                    "That is no change to a pack. Give a place such as injuries.singed, and its new value.".into(),
                );
            }
        }
        let mut edited = Self::read(&written(json!({}), whole, [].iter()))
            .map_err(|faults| faults.0.into_iter().map(|fault| EditFault::of(fault, &place)).collect::<Vec<_>>())?;
        // A built-in entry that is saved as it was stays the library's.
        if let Some(id) = id.filter(|id| LIBRARY.contains(&section) && json!(self.pack)[section].get(id).is_none())
            && edited.pack.entry(section, id, edition) == self.pack.entry(section, id, edition)
            && !id.is_empty()
        {
            edited.pack = self.pack.clone();
        }
        Ok(edited)
    }
}

/// What a name may have and an id may not, such as an apostrophe.
fn is_mark(letter: char) -> bool {
    !(letter.is_alphanumeric() || letter.is_whitespace() || letter == '-')
}
