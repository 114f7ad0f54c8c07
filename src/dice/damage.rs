//! Typed damage, such as `2d6+4 slashing + 1d6 fire`, and the grammar that amounts share with it.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;
use smallvec::SmallVec;
use winnow::ascii::{digit0, digit1, space0};
use winnow::combinator::{alt, opt, preceded, repeat, terminated};
use winnow::prelude::*;
use winnow::token::{one_of, take_while};

use super::Amount;
use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::word::{Id, plain, stored_as_text};

/// Damage of one type. With no type it counts as physical.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DamagePart {
    pub amount: Amount,
    pub kind: Option<Id>,
}

/// Its types are read as written; the command that takes it checks them against the pack.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Damage {
    pub parts: SmallVec<[DamagePart; 2]>,
}

stored_as_text!(Damage, "damage, such as \"2d6+4 slashing + 1d6 fire\"");

impl Damage {
    pub fn of(amount: Amount, kind: Option<Id>) -> Self {
        Self { parts: [DamagePart { amount, kind }].into_iter().collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    #[cfg(feature = "app")]
    pub fn average(&self) -> f64 {
        self.parts.iter().map(|part| part.amount.average()).sum()
    }
}

impl FromStr for Damage {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let (mut damage, mut waiting, mut whole) = (Self::default(), None::<Amount>, Amount::default());
        if text.trim().is_empty() {
            return Ok(damage);
        }
        for (amount, kind) in terms(text)? {
            whole.add(&amount);
            // A term with no type takes the next type named.
            waiting.get_or_insert_default().add(&amount);
            if let Some(kind) = kind {
                damage.parts.extend(waiting.take().map(|amount| DamagePart { amount, kind: Some(Id::new(kind)) }));
            }
        }
        whole.check_size()?;
        match (waiting, damage.parts.last_mut()) {
            (Some(amount), Some(last)) if amount.most() < 0 => last.amount.add(&amount),
            (Some(amount), _) => damage.parts.push(DamagePart { amount, kind: None }),
            (None, _) => {}
        }
        for part in &damage.parts {
            part.amount.check_size()?;
            if part.amount.most() < 0 {
                refuse!("Damage cannot be negative. To give hit points back, use heal or undo.");
            }
        }
        Ok(damage)
    }
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = |part: &DamagePart| match part.kind {
            Some(kind) => format!("{} {kind}", part.amount),
            None => part.amount.to_string(),
        };
        f.write_str(&self.parts.iter().map(part).join(" + "))
    }
}

struct Term<'a> {
    minus: bool,
    count: &'a str,
    sides: Option<&'a str>,
    kind: Option<&'a str>,
}

fn term<'a>(input: &mut &'a str) -> winnow::Result<Term<'a>> {
    let signs = repeat(0..3, terminated(one_of(['+', '-', '−']), space0));
    let minus = preceded(space0, signs).map(|signs: Vec<char>| signs.iter().any(|&sign| sign != '+'));
    let dice = (digit0, preceded(one_of(['d', 'D']), digit1).map(Some));
    let number = alt((dice, digit1.map(|count| (count, None))));
    let letters = || take_while(1.., char::is_alphabetic);
    let words = (letters(), repeat(0.., (one_of(['-', ' ', '_']), letters())).map(|()| ())).take();
    (minus, terminated(number, space0), terminated(opt(words), space0))
        .map(|(minus, (count, sides), kind)| Term { minus, count, sides, kind })
        .parse_next(input)
}

/// Each signed term of an expression, with the type written straight after it.
pub(super) fn terms(text: &str) -> Result<Vec<(Amount, Option<&str>)>, Refusal> {
    let (mut rest, mut found) = (text.trim(), Vec::<(Amount, Option<&str>)>::new());
    while !rest.is_empty() || found.is_empty() {
        // `2d6 4` is a slip, where `8 slashing 3 fire` is plain.
        let joined = rest.starts_with(['+', '-', '−']) || found.last().is_none_or(|(_, kind)| kind.is_some());
        let Some(term) = term.parse_next(&mut rest).ok().filter(|_| joined) else {
            refuse!("\"{}\" is not a number or dice. Write it like 12, 2d6+4 or 8 slashing + 1d6 fire.", plain(text));
        };
        if found.len() == limits::TERMS {
            refuse!("That is too many terms: the limit is {}.", limits::TERMS);
        }
        found.push((term.amount()?, term.kind));
    }
    Ok(found)
}

impl Term<'_> {
    fn amount(&self) -> Result<Amount, Refusal> {
        let count = if self.count.is_empty() { 1 } else { self.count.parse().unwrap_or(i32::MAX) };
        let count = if self.minus { -count } else { count };
        let amount = match self.sides.map(str::parse) {
            None => Amount::flat(count),
            Some(sides) => {
                Amount::dice(count, 1).check_size()?;
                let Some(sides) = sides.ok().filter(|sides| (1..=limits::SIDES).contains(sides)) else {
                    refuse!("A die has from 1 to {} sides.", limits::SIDES);
                };
                Amount::dice(count, sides)
            }
        };
        amount.check_size()?;
        Ok(amount)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<String, String> {
        text.parse::<Damage>().map(|damage| damage.to_string()).map_err(|refusal| refusal.message)
    }

    #[test]
    fn a_term_with_no_type_takes_the_next_one() {
        assert_eq!(read("2D6 + 4 Slashing+d6 black fire").unwrap(), "2d6+4 slashing + 1d6 black-fire");
    }

    #[test]
    fn a_trailing_penalty_belongs_to_the_last_type() {
        assert_eq!(read("1d4 piercing − 1").unwrap(), "1d4-1 piercing");
    }

    #[test]
    fn nonsense_names_its_cause() {
        for (text, cause) in
            [("999999d999999", "too many dice"), ("1d0", "sides"), ("-5", "negative"), ("2d6 4", "not a number")]
        {
            assert!(read(text).unwrap_err().contains(cause), "{text}");
        }
    }
}
