//! Mistakes in a pack, each with its place.

use std::fmt;
use std::ops::Range;

use itertools::Itertools;

use crate::limits;
use crate::refusal::Refusal;
use crate::word::{Miss, listed, nearest, plain};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The cause and the cure.
    pub message: String,
    /// Such as `injuries.broken-leg.quick-fix.dc`. Empty for the file as a whole.
    pub place: String,
    /// The bytes of the file that are at fault, and their line, counted from 1.
    pub span: Option<Range<usize>>,
    pub line: Option<usize>,
    /// The definition that it misses, whose removal may be the real mistake.
    pub(super) misses: Option<String>,
    /// The field at fault and the message for the editor, where `message` speaks of a file's keys.
    pub(super) in_form: Option<Box<(String, String)>>,
}

impl Fault {
    pub(super) fn new(place: &str, message: impl Into<String>) -> Self {
        Self { message: message.into(), place: place.into(), span: None, line: None, misses: None, in_form: None }
    }

    /// `problem` follows the name of the place, as in `cannot be empty.`
    pub(super) fn about(place: &str, problem: impl fmt::Display) -> Self {
        Self::new(place, format!("{} {problem}", subject(place))).in_form(place, format!("It {problem}"))
    }

    pub(super) fn in_form(self, field: &str, message: impl Into<String>) -> Self {
        Self { in_form: Some(Box::new((field.into(), message.into()))), ..self }
    }

    pub(super) fn at(self, span: Range<usize>) -> Self {
        Self { span: Some(span), ..self }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "Line {line}: {}", self.message),
            None if self.place.is_empty() => f.write_str(&self.message),
            None => write!(f, "In {}: {}", self.place, self.message),
        }
    }
}

/// At least one, in the order of the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Faults(pub Vec<Fault>);

impl Faults {
    pub(super) fn unless_none(mut faults: Vec<Fault>) -> Result<(), Self> {
        faults.truncate(limits::FAULTS);
        if faults.is_empty() { Ok(()) } else { Err(Self(faults)) }
    }
}

impl fmt::Display for Faults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().join("\n"))
    }
}

impl From<Faults> for Refusal {
    fn from(faults: Faults) -> Self {
        Self::new(faults.to_string())
    }
}

/// The place of `key` within `place`.
pub(super) fn within(place: &str, key: impl fmt::Display) -> String {
    if place.is_empty() { key.to_string() } else { format!("{place}.{key}") }
}

/// The last key of a place, to begin a sentence.
pub(super) fn subject(place: &str) -> String {
    match place.rsplit('.').collect::<Vec<_>>()[..] {
        [last, list, ..] if last.parse::<u32>().is_ok() => format!("Item {last} of \"{list}\""),
        [last, ..] => format!("\"{last}\""),
        [] => String::new(),
    }
}

/// Users' text, short enough for a message.
pub(super) fn excerpt(text: &str) -> String {
    plain(&text.chars().take(limits::NAME).collect::<String>())
}

/// Names the nearest of the words, or else some of them.
pub(super) fn unknown(typed: &str, what: &str, words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const SHOWN: usize = 40;
    let words = words.into_iter().map(|word| word.as_ref().to_owned()).collect_vec();
    // Every short word is near every other.
    let near = if typed.len() > 1 { nearest(typed, &words) } else { Vec::new() };
    let choices = match words.len() {
        count if count == 0 || !near.is_empty() => String::new(),
        ..=SHOWN => format!(" Choose {}.", listed(&words, "or")),
        count => format!(" Choose {} or one of {} more.", words[..SHOWN].join(", "), count - SHOWN),
    };
    Miss::Unknown(near).explain(&excerpt(typed), what) + &choices
}
