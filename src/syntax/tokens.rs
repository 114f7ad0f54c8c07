//! Splits a line into words: `name`, `a,b`, `key=a,b`, with double quotes, `#` and `@`.

use std::ops::Range;

use winnow::ascii::multispace0;
use winnow::combinator::{alt, delimited, not, opt, peek, repeat};
use winnow::prelude::*;
use winnow::stream::{LocatingSlice, Location};
use winnow::token::{take_till, take_while};

use crate::limits;
use crate::refusal::{Refusal, refuse};

/// One name, number or keyword, with its quotes taken off.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    pub text: String,
    pub span: Range<usize>,
    pub quoted: bool,
}

impl Item {
    /// A value that is in no line, such as a form's field.
    pub fn of(text: &str) -> Self {
        Self { text: text.trim().to_owned(), span: 0..0, quoted: true }
    }

    pub fn refusal(&self, message: impl Into<String>) -> Refusal {
        Refusal::new(message).at(self.span.clone())
    }

    /// This and the next, as one name of two words.
    pub fn joined(&self, next: &Self) -> Self {
        let (text, quoted) = (format!("{} {}", self.text, next.text), self.quoted || next.quoted);
        Self { text, span: self.span.start..next.span.end, quoted }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    pub key: Option<Item>,
    /// Never empty.
    pub items: Vec<Item>,
    pub span: Range<usize>,
}

impl Word {
    /// Values that are in no line. With none, it is `none`.
    #[cfg(feature = "app")]
    pub fn of<'a>(values: impl IntoIterator<Item = &'a str>) -> Self {
        let items = itertools::Itertools::pad_using(values.into_iter(), 1, |_| "none").map(Item::of);
        Self { key: None, items: items.collect(), span: 0..0 }
    }

    /// Its item, when it has no key and no comma.
    pub fn bare(&self) -> Option<&Item> {
        self.items.first().filter(|_| self.key.is_none() && self.items.len() == 1)
    }

    pub fn single(&self) -> Result<&Item, Refusal> {
        match &self.items[..] {
            [only] => Ok(only),
            _ => Err(Refusal::new("This takes one value, not several.").at(self.span.clone())),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tokens {
    pub words: Vec<Word>,
    /// What follows `@`.
    pub dice: Vec<Word>,
}

type Input<'a> = LocatingSlice<&'a str>;

fn gap(input: &mut Input) -> winnow::Result<()> {
    (multispace0, take_while(0.., |c: char| c.is_whitespace() || c == '\u{feff}')).void().parse_next(input)
}

fn item(input: &mut Input) -> winnow::Result<Item> {
    let quoted = delimited('"', take_till(0.., '"'), '"').map(|text| (text, true));
    let bare = take_till(1.., |c: char| c.is_whitespace() || "\"#@,=".contains(c)).map(|text| (text, false));
    let pieces = repeat(1.., alt((quoted, bare))).with_span();
    let join = |(pieces, span): (Vec<(&str, bool)>, _)| Item {
        text: pieces.iter().map(|piece| piece.0).collect(),
        quoted: pieces.iter().any(|piece| piece.1),
        span,
    };
    pieces.map(join).parse_next(input)
}

/// Spaces may stand around `=` and `,`.
fn word(input: &mut Input) -> winnow::Result<Word> {
    let first = item(input)?;
    let mut word = Word { key: None, span: first.span.clone(), items: vec![first] };
    if let Some((_, _, _, value)) = opt((gap, '=', gap, item)).parse_next(input)? {
        word.key = word.items.pop();
        word.items.push(value);
    }
    while let Some((_, _, _, more, ())) = opt((gap, ',', gap, item, not((gap, '=')))).parse_next(input)? {
        word.items.push(more);
    }
    word.span.end = input.current_token_start();
    // In `Ada=15, Bo=9` the comma parts two words.
    opt((gap, ',', peek((gap, item, gap, '=')))).parse_next(input)?;
    Ok(word)
}

impl Tokens {
    pub fn read(line: &str) -> Result<Self, Refusal> {
        if line.len() > limits::LINE {
            refuse!("That line is too long: the limit is {} bytes.", limits::LINE);
        }
        let (mut input, mut tokens, mut after_at) = (Input::new(line), Self::default(), false);
        loop {
            _ = gap(&mut input);
            let at = input.current_token_start();
            let fault = match input.chars().next() {
                None | Some('#') => return Ok(tokens),
                Some('@') => {
                    after_at = opt::<_, _, winnow::error::ContextError, _>('@').parse_next(&mut input).is_ok();
                    continue;
                }
                Some(next) => match (word(&mut input), next) {
                    (Ok(word), _) => {
                        if after_at { &mut tokens.dice } else { &mut tokens.words }.push(word);
                        continue;
                    }
                    (_, '"') => "This quote is never closed. Add another \".",
                    (_, ',') => "This comma needs a value on each side.",
                    _ => "This = needs a key before it and a value after it, as in hp=20.",
                },
            };
            return Err(Refusal::new(fault).at(at..at + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> Vec<String> {
        let tokens = Tokens::read(line).unwrap();
        let word = |word: &Word| {
            let items: Vec<_> = word.items.iter().map(|item| item.text.as_str()).collect();
            format!("{}:{}", word.key.as_ref().map_or("", |key| &key.text), items.join("|"))
        };
        tokens.words.iter().map(word).chain(tokens.dice.iter().map(|die| format!("@{}", word(die)))).collect()
    }

    #[test]
    fn quotes_make_marks_literal_even_mid_word() {
        let words = read(r#"fix Ka'ra by="Old #1, @=" "Goblin 1"=15 a, b@save=1,14 # why"#);
        assert_eq!(words, [":fix", ":Ka'ra", "by:Old #1, @=", "Goblin 1:15", ":a|b", "@save:1|14"]);
    }

    #[test]
    fn a_stray_mark_is_pointed_at() {
        for (line, at) in [("show \"Ada", 5), ("set Ada hp=", 10), ("save Ada,", 8)] {
            assert_eq!(Tokens::read(line).unwrap_err().span, Some(at..at + 1), "{line}");
        }
    }
}
