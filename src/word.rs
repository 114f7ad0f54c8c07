//! The table's words: ids from the rule pack, and matching what was typed against them.

use std::borrow::Cow;
use std::fmt;

use internment::Intern;
use itertools::Itertools;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

/// A word that a pack defines, such as `broken-ribs`. Stored as text, compared as a pointer.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Id(Intern<String>);

impl Id {
    /// `Broken Ribs`, `broken_ribs` and `broken-ribs` are one id.
    pub fn new(text: &str) -> Self {
        Self(Intern::new(slug(&plain(text))))
    }

    pub fn as_str(self) -> &'static str {
        self.0.as_ref()
    }

    /// For a sentence: `black fire`.
    pub fn spoken(self) -> String {
        self.as_str().replace('-', " ")
    }
}

impl From<String> for Id {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl From<Id> for String {
    fn from(id: Id) -> Self {
        id.as_str().to_owned()
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl JsonSchema for Id {
    fn schema_name() -> Cow<'static, str> {
        "Id".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        schemars::json_schema!({ "title": "Id", "type": "string" })
    }
}

/// Declares a closed set of words, spelled in kebab case in commands and files alike.
macro_rules! words {
    ($(#[$meta:meta])* $vis:vis enum $name:ident { $($body:tt)* }) => {
        #[derive(
            Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord,
            serde::Serialize, serde::Deserialize, schemars::JsonSchema,
            strum::Display, strum::EnumString, strum::IntoStaticStr, strum::VariantArray,
        )]
        #[serde(rename_all = "kebab-case")]
        #[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
        $(#[$meta])*
        $vis enum $name { $($body)* }
    };
}
pub(crate) use words;

/// Stores a type as the text that `Display` writes and `FromStr` reads.
macro_rules! stored_as_text {
    ($name:ident, $description:literal) => {
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_any($crate::word::TextVisitor($description, std::marker::PhantomData))
            }
        }

        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!({ "title": stringify!($name), "type": ["string", "integer"], "description": $description })
            }
        }
    };
}
pub(crate) use stored_as_text;

/// Reads a value from text, or from a bare number, since people write `amount = -2`.
pub struct TextVisitor<T>(pub &'static str, pub std::marker::PhantomData<T>);

impl<T: std::str::FromStr<Err: fmt::Display>> serde::de::Visitor<'_> for TextVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }

    fn visit_str<E: serde::de::Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_i64<E: serde::de::Error>(self, number: i64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_u64<E: serde::de::Error>(self, number: u64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }
}

/// Keeps default values out of stored files.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Lower case, with hyphens between the words.
pub fn slug(text: &str) -> String {
    text.to_lowercase().split(is_gap).filter(|part| !part.is_empty()).join("-")
}

/// The form in which words are compared: no case and no gaps, so `goblin1` is `Goblin 1`.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.chars().filter(|&c| !is_gap(c)).map(|c| c.to_ascii_lowercase()).collect();
    }
    // Phones type a curly apostrophe, and macOS may keep an accent apart from its letter.
    text.nfc().filter(|&c| !is_gap(c)).map(|c| if c == '’' { '\'' } else { c }).flat_map(char::to_lowercase).collect()
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || c == '-' || c == '_'
}

/// The text with a capital first letter.
pub fn capital(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map(|first| first.to_uppercase().chain(letters).collect()).unwrap_or_default()
}

/// The text with a small first letter, unless it starts with an abbreviation such as `AC`.
pub fn uncapital(text: &str) -> String {
    let mut letters = text.chars();
    match (letters.next(), letters.clone().next()) {
        (Some(first), Some(second)) if !second.is_uppercase() => first.to_lowercase().chain(letters).collect(),
        _ => text.to_owned(),
    }
}

/// A name as it must be typed in a command.
pub fn quoted(name: &str) -> String {
    let bare = name.chars().all(|c| c.is_alphanumeric() || c == '\'' || c == '-');
    if bare && !name.is_empty() { name.to_owned() } else { format!("\"{}\"", plain(name).replace('"', "”")) }
}

/// `a`, `a and b`, `a, b and c`, with `last` as the final joint.
pub fn listed(items: impl IntoIterator<Item = impl fmt::Display>, last: &str) -> String {
    let items = items.into_iter().map(|item| item.to_string()).collect_vec();
    match items.split_last() {
        Some((end, start)) if !start.is_empty() => format!("{} {last} {end}", start.join(", ")),
        _ => items.concat(),
    }
}

/// `1 turn`, `2 turns`.
pub fn counted(count: impl Into<i64>, noun: &str) -> String {
    let count = count.into();
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// One line of users' text, with nothing in it that a terminal would obey or that would reorder its neighbours.
pub fn plain(text: &str) -> String {
    harmless(&text.split_whitespace().join(" "))
}

/// The same, with its spacing kept.
pub fn harmless(text: &str) -> String {
    let obeyed = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace('\t', " ").replace(obeyed, "\u{fffd}")
}

/// Users' text in Markdown: no formatting, link or mention.
pub fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for letter in plain(text).chars() {
        match letter {
            '\\' | '*' | '_' | '~' | '`' | '|' | '[' | ']' | '<' | '>' | '#' | '&' => safe.extend(['\\', letter]),
            '-' | '+' if safe.is_empty() => safe.extend(['\\', letter]),
            '@' => safe.push_str("@\u{200b}"),
            _ => safe.push(letter),
        }
    }
    safe
}

/// Why a typed word matched nothing.
#[derive(Clone, Debug, PartialEq)]
pub enum Miss {
    /// It starts all of these.
    Ambiguous(Vec<String>),
    /// It starts none; these are the nearest, if any is near.
    Unknown(Vec<String>),
}

impl Miss {
    /// A sentence that names the cause and the cure. `what` is a noun such as `damage type`.
    pub fn explain(&self, typed: &str, what: &str) -> String {
        const SHOWN: usize = 8;
        let typed = plain(typed);
        match self {
            Self::Ambiguous(words) if words.len() > SHOWN => {
                let (first, more) = (words[..SHOWN].join(", "), words.len() - SHOWN);
                format!("\"{typed}\" is ambiguous: it could be {first} or {more} more. Type more of it.")
            }
            Self::Ambiguous(words) => {
                format!("\"{typed}\" is ambiguous: it could be {}. Type more of it.", listed(words, "or"))
            }
            Self::Unknown(near) if near.is_empty() => format!("There is no {what} \"{typed}\"."),
            Self::Unknown(near) => format!("There is no {what} \"{typed}\". Did you mean {}?", listed(near, "or")),
        }
    }
}

/// Finds the choice that `typed` spells exactly, or else the only one that it starts.
pub fn choose<S: AsRef<str>, T>(typed: &str, choices: impl IntoIterator<Item = (S, T)>) -> Result<T, Miss> {
    let wanted = fold(typed);
    let (mut started, mut others) = (Vec::new(), Vec::new());
    for (word, value) in choices {
        let folded = fold(word.as_ref());
        if folded == wanted {
            return Ok(value);
        } else if !wanted.is_empty() && folded.starts_with(&wanted) {
            started.push((word, value));
        } else {
            others.push(word);
        }
    }
    if started.len() > 1 {
        return Err(Miss::Ambiguous(started.iter().map(|(word, _)| word.as_ref().to_owned()).collect()));
    }
    started.pop().map(|(_, value)| value).ok_or_else(|| Miss::Unknown(nearest(typed, others)))
}

/// Up to three words that `typed` could be a slip for, the nearest first.
pub fn nearest(typed: &str, words: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    let wanted = fold(typed);
    let length = wanted.chars().count();
    if length > crate::limits::NAME {
        return Vec::new();
    }
    let distance = |word: &str| {
        let word = fold(word);
        let slips = strsim::osa_distance(&wanted, &word);
        let near = slips <= (length / 3).clamp(1, 3);
        (near || (length >= 4 && word.contains(&wanted))).then_some(slips)
    };
    let near = words.into_iter().filter_map(|word| Some((distance(word.as_ref())?, word.as_ref().to_owned())));
    near.sorted().map(|(_, word)| word).dedup().take(3).collect()
}

/// Each word of a closed set with its value, ready for [`choose`].
pub fn variants<T: strum::VariantArray + Copy + Into<&'static str>>() -> impl Iterator<Item = (&'static str, T)> + Clone
{
    T::VARIANTS.iter().map(|&variant| (variant.into(), variant))
}

#[cfg(test)]
mod tests {
    use super::*;

    const GOBLINS: [(&str, u8); 3] = [("Goblin 10", 10), ("Goblin 1", 1), ("Ogre", 0)];

    #[test]
    fn an_exact_match_wins_over_a_longer_word() {
        assert_eq!(choose("GOBLIN1", GOBLINS), Ok(1));
    }

    #[test]
    fn a_prefix_must_be_unique() {
        assert_eq!(choose("o", GOBLINS), Ok(0));
        assert_eq!(choose("gob", GOBLINS), Err(Miss::Ambiguous(vec!["Goblin 10".into(), "Goblin 1".into()])));
    }

    #[test]
    fn a_near_miss_is_suggested_and_not_taken() {
        assert_eq!(choose("orge", GOBLINS), Err(Miss::Unknown(vec!["Ogre".into()])));
    }

    #[test]
    fn plain_text_has_no_escape_codes() {
        assert_eq!(plain("a\u{1b}[31m\nb 🐉"), "a\u{fffd}[31m b 🐉");
    }
}
