//! Keeps users' text as text, in a command, a terminal or Markdown.

use itertools::Itertools;

/// A name as it must be typed in a command.
pub fn quoted(name: &str) -> String {
    let bare = name.chars().all(|c| c.is_alphanumeric() || c == '\'' || c == '-');
    if bare && !name.is_empty() { name.to_owned() } else { format!("\"{}\"", plain(name).replace('"', "”")) }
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
#[cfg(feature = "app")]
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_text_has_no_escape_codes() {
        assert_eq!(plain("a\u{1b}[31m\nb 🐉"), "a\u{fffd}[31m b 🐉");
    }
}
