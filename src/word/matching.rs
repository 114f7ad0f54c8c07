//! Matching what was typed against known words.

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::escaping::plain;
use super::grammar::listed;

/// Lower case, with hyphens between the words.
pub fn slug(text: &str) -> String {
    text.to_lowercase().split(is_gap).filter(|part| !part.is_empty()).join("-")
}

/// The form in which words are compared: no case and no gaps, so `goblin1` is `Goblin 1`. A hyphen between digits
/// stays, so `guard1-3` is not `Guard 13`.
pub fn fold(text: &str) -> String {
    if text.bytes().all(|it| it.is_ascii_lowercase()) {
        return text.to_owned();
    }
    let (mut folded, mut start) = (String::with_capacity(text.len()), 0);
    for (at, _) in text.match_indices('-') {
        let is_digit = |c: char| c.is_ascii_digit();
        if text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit) {
            fold_into(&mut folded, &text[start..at]);
            folded.push('-');
            start = at;
        }
    }
    fold_into(&mut folded, &text[start..]);
    folded
}

/// Whether two names have one [`fold`]. Most that do not are told by their first letter.
pub fn folds_alike(one: &str, other: &str) -> bool {
    let first = |text: &str| {
        text.bytes().next().filter(|it| it.is_ascii_alphabetic() && text.is_ascii()).map(|it| it.to_ascii_lowercase())
    };
    first(one).zip(first(other)).is_none_or(|(one, other)| one == other) && fold(one) == fold(other)
}

fn fold_into(folded: &mut String, text: &str) {
    if text.is_ascii() {
        return folded.extend(text.chars().filter(|&c| !is_gap(c)).map(|c| c.to_ascii_lowercase()));
    }
    // Phones type a curly apostrophe, and macOS may keep an accent apart from its letter.
    let letters = text.nfc().filter(|&c| !is_gap(c)).map(|c| if c == '’' { '\'' } else { c });
    folded.extend(letters.flat_map(char::to_lowercase));
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || c == '-' || c == '_'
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
}
