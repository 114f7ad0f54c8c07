//! Holds the JSON of an exported campaign to the limits, before it is read. It builds no tree, since a log may be long.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::limits;
use crate::word::plain;

/// Fields that hold a time.
const TIMES: [&str; 7] = ["clock", "began", "fixed_until", "stable_since", "wakes_at", "rested_at", "seconds"];
/// Fields that hold the sum of several amounts.
const SUMS: [&str; 3] = ["damage", "healing_left", "moved"];

/// The number under the key `woundbook`. What follows it is not read, so a file that is cut short has one too.
pub(super) fn format_of(json: &[u8]) -> Option<f64> {
    let mut format = None;
    _ = serde_json::Deserializer::from_slice(json).deserialize_map(FindFormat(&mut format));
    format
}

struct FindFormat<'a>(&'a mut Option<f64>);

impl<'de> Visitor<'de> for FindFormat<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a campaign")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(key) = fields.next_key::<String>()? {
            if key == "woundbook" {
                return fields.next_value().map(|format| *self.0 = Some(format));
            }
            fields.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}

/// No number can overflow a sum, no list is past its limit, and no text can command a terminal.
pub(super) fn check_values(json: &[u8]) -> serde_json::Result<()> {
    let mut reader = serde_json::Deserializer::from_slice(json);
    Check(None).deserialize(&mut reader)?;
    reader.end()
}

/// The field at fault. Tracking it while the campaign is read would take a second reader of every type.
pub(super) fn path_to(json: &str, error: &serde_json::Error) -> String {
    let line: usize = json.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    // Cut inside the value, so that a walk ends there.
    let mut before = &json.as_bytes()[..(line + error.column()).min(json.len()).saturating_sub(1)];
    while let [rest @ .., b'0'..=b'9' | b'.' | b'-'] = before {
        before = rest;
    }
    let (mut reader, mut track) = (serde_json::Deserializer::from_slice(before), serde_path_to_error::Track::new());
    _ = Check(None).deserialize(serde_path_to_error::Deserializer::new(&mut reader, &mut track));
    track.path().to_string().trim_end_matches(".?").into()
}

/// Checks the value that has this key, inside that other value. The whole file has neither.
#[derive(Clone, Copy)]
struct Check<'a>(Option<(&'a str, &'a Check<'a>)>);

impl Check<'_> {
    /// The innermost first.
    fn keys(&self) -> impl Iterator<Item = &str> {
        std::iter::successors(self.0, |(_, outer)| outer.0).map(|(key, _)| key)
    }

    fn key(&self) -> &str {
        self.keys().next().unwrap_or_default()
    }

    /// The rules never reckon with what is there.
    fn is_in_log(&self) -> bool {
        self.keys().last() == Some("log")
    }

    fn require<E: Error>(&self, holds: bool, fault: &str) -> Result<(), E> {
        if holds {
            return Ok(());
        }
        let mut path: Vec<_> = self.keys().collect();
        path.reverse();
        Err(E::custom(format!("{} {fault}", plain(&path.join(".")))))
    }

    fn count<E: Error>(&self, mut next: impl FnMut() -> Result<bool, E>) -> Result<(), E> {
        let most = match self.key() {
            _ if self.is_in_log() => usize::MAX,
            "numbering" | "seats" | "plans" => usize::MAX,
            "monsters" => limits::MONSTERS,
            _ => limits::CREATURES,
        };
        let mut count = 0;
        while next()? {
            count += 1;
            self.require(count <= most, "has too many entries")?;
        }
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Check<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Check<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_bool<E>(self, _: bool) -> Result<(), E> {
        Ok(())
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<(), E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<(), E> {
        self.visit_f64(number as f64)
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<(), E> {
        let most = match self.key() {
            key if self.is_in_log() || TIMES.contains(&key) => 1_000.0 * limits::SECONDS as f64,
            key if SUMS.contains(&key) => 100.0 * f64::from(limits::AMOUNT),
            _ => limits::AMOUNT.into(),
        };
        self.require(number.abs() <= most, "is too large")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        let text = text.replace(['\n', '\t'], " ");
        let obeyed = text.contains(char::is_control)
            || (!text.is_ascii() && plain(&text).matches('\u{fffd}').count() > text.matches('\u{fffd}').count());
        self.require(!obeyed, "has a control character")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        self.count(|| Ok(items.next_element_seed(self)?.is_some()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        self.count(|| match fields.next_key::<String>()? {
            Some(key) => fields.next_value_seed(Check(Some((&key, &self)))).map(|()| true),
            None => Ok(false),
        })
    }
}
