//! Holds the JSON of an exported campaign to the limits, before it is read.

use serde_json::Value;

use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::word::plain;

/// Fields that hold a time, or a count that grows for as long as a campaign is played.
const GROWING: [&str; 11] = [
    "clock",
    "began",
    "played_at",
    "fixed_until",
    "stable_since",
    "wakes_at",
    "rested_at",
    "seconds",
    "id",
    "amount",
    "value",
];

/// No number can overflow a sum, no list is past its limit, and no text can command a terminal.
pub(super) fn check_values(json: &Value) -> Result<(), Refusal> {
    fn walk<'a>(json: &'a Value, path: &mut Vec<&'a str>) -> Result<(), Refusal> {
        let (key, in_log) = (path.last().copied().unwrap_or_default(), path.first() == Some(&"log"));
        let grows = GROWING.contains(&key) && (in_log || !["id", "amount", "value"].contains(&key));
        let most = if grows { 1_000.0 * limits::SECONDS as f64 } else { limits::AMOUNT.into() };
        let longest = if in_log || ["numbering", "creatures", "seats", "plans"].contains(&key) {
            usize::MAX
        } else {
            limits::CREATURES
        };
        let obeyed = |text: &str| {
            text.contains(|c: char| c.is_control())
                || plain(text).matches('\u{fffd}').count() > text.matches('\u{fffd}').count()
        };
        let fault = match json {
            Value::Number(number) if number.as_f64().is_none_or(|number| number.abs() > most) => "is too large",
            Value::String(text) if obeyed(&text.replace(['\n', '\t'], " ")) => "has a control character",
            Value::Array(items) if items.len() > longest => "has too many entries",
            Value::Object(fields) if fields.len() > longest => "has too many entries",
            Value::Array(items) => return items.iter().try_for_each(|item| walk(item, path)),
            Value::Object(fields) => {
                for (key, value) in fields {
                    path.push(key);
                    walk(value, path)?;
                    path.pop();
                }
                return Ok(());
            }
            _ => return Ok(()),
        };
        refuse!("{} {fault}.", plain(&path.join(".")))
    }
    walk(json, &mut Vec::new())
}
