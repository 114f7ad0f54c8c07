//! Capitals, lists and plurals.

use std::fmt;

use itertools::Itertools;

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

/// `a`, `a and b`, `a, b and c`, with `last` as the final joint.
pub fn listed(items: impl IntoIterator<Item = impl fmt::Display>, last: &str) -> String {
    let items = items.into_iter().map(|item| item.to_string()).collect_vec();
    match items.split_last() {
        Some((end, start)) if !start.is_empty() => format!("{} {last} {end}", start.join(", ")),
        _ => items.concat(),
    }
}

/// `1 turn`, `2 turns`, `2 injuries`, `2 Hit Dice`.
pub fn counted(count: impl Into<i64>, noun: &str) -> String {
    let count = count.into();
    match noun {
        _ if count == 1 => format!("1 {noun}"),
        "injury" => format!("{count} injuries"),
        "class" => format!("{count} classes"),
        "species" => format!("{count} species"),
        "Hit Die" => format!("{count} Hit Dice"),
        _ => format!("{count} {noun}s"),
    }
}

/// `10,000`.
pub fn thousands(number: u64) -> String {
    number.to_string().as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(",")
}
