//! The one reader of stat-block wording, in the 2014 and 2024 styles, for every format that carries it.

mod action;
mod casting;
mod defences;
mod entries;
mod features;
mod fields;
mod heading;
mod holds;
mod lair;
mod multiattack;
mod outcome;
mod spells;

pub use action::action;
pub use casting::learn;
pub use defences::{Defence, defences};
pub use entries::{Entry, fill};
pub use features::read as features;
pub use fields::{armor, challenge, hit_points, is_formula, kind, number, saves, size, skills, speeds};
pub use multiattack::multiattack;
pub use spells::HEADING as SPELL_HEADING;

use itertools::Itertools;
use regex::Regex;

/// A regular expression that is compiled on first use. Its `\b`, `\d` and `\w` are ASCII, which is much faster.
macro_rules! pattern {
    ($($source:expr),+ $(,)?) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| $crate::import::prose::compile(&[$($source),+].concat()));
        &*PATTERN
    }};
}
pub(crate) use pattern;

pub fn compile(source: &str) -> Regex {
    let source = source.replace(r"\b", r"(?-u:\b)").replace(r"\d", "[0-9]").replace(r"\w", "[A-Za-z]");
    Regex::new(&source).expect("patterns are constants, and tested")
}

/// One line with a typewriter's dashes and quotes, and no emphasis marks.
pub fn tidy(text: &str) -> String {
    let mut typed = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '*' | '_' | '\u{ad}' | '\u{200b}' | '\u{feff}' => {}
            // A PDF gives one hyphen as several characters.
            '\u{2010}' | '\u{2011}' if typed.ends_with('-') => {}
            '\u{2010}'..='\u{2013}' | '−' => typed.push('-'),
            '‘' | '’' => typed.push('\''),
            'ﬁ' => typed.push_str("fi"),
            'ﬂ' => typed.push_str("fl"),
            'ﬀ' => typed.push_str("ff"),
            _ => typed.push(letter),
        }
    }
    typed.split_whitespace().join(" ")
}

/// The form that patterns are matched against: tidy, in lower case, and with a full stop only where a sentence ends.
fn wording(text: &str) -> String {
    let text = tidy(text);
    // Not the end of a word, as in "shift."
    let text = pattern!(r"(^|[^A-Za-z])ft\. ([A-Z])").replace_all(&text, "${1}feet. $2");
    pattern!(r"(^|[^A-Za-z])ft\.").replace_all(&text, "${1}feet").to_ascii_lowercase()
}

/// A small count, in words or figures.
fn count(word: &str) -> Option<u8> {
    const WORDS: [&str; 10] = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    (1..).zip(WORDS).find_map(|(count, known)| (known == word).then_some(count)).or_else(|| word.parse().ok())
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    fn sources(folder: &Path) -> String {
        let read = |path: &Path| if path.is_dir() { sources(path) } else { std::fs::read_to_string(path).unwrap() };
        folder.read_dir().unwrap().map(|entry| read(&entry.unwrap().path())).collect()
    }

    /// A pattern is compiled on first use, so a wrong one would otherwise wait for the file that reaches it.
    #[test]
    fn every_pattern_in_the_source_compiles() {
        let source = sources(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src/import")));
        let literal = r##"r#"((?s:.)*?)"#|r?"([^"]*)""##;
        let call = super::compile(&format!(r"pattern!\(((?:\s*(?:{literal}),?)+)\s*\)"));
        let (literal, mut count) = (super::compile(literal), 0);
        for call in call.captures_iter(&source) {
            let parts = literal.captures_iter(&call[1]).filter_map(|part| part.get(1).or(part.get(2)));
            super::compile(&parts.map(|part| part.as_str()).collect::<String>());
            count += 1;
        }
        assert!(count > 100, "{count}");
    }
}
