//! The notation of `roll 4d6kh3+2`. Damage keeps to plain sums, whose odds can be worked out.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use super::Edge;
use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::word::{plain, stored_as_text};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notation {
    Number(u32),
    Dice(Handful),
    Brackets(Box<Self>),
    Negated(Box<Self>),
    Operation(Box<Self>, Operator, Box<Self>),
}

stored_as_text!(Notation, "dice, such as \"4d6kh3+2\"");

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Operator {
    #[strum(to_string = "+")]
    Plus,
    #[strum(to_string = "-")]
    Minus,
    #[strum(to_string = "*")]
    Times,
    #[strum(to_string = "/")]
    Over,
}

/// Dice of one size, with what is done to them, in the order in which it is done.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Handful {
    pub count: u32,
    pub sides: u32,
    /// Rolled again until they show something else.
    pub rerolls: Vec<Faces>,
    pub rerolls_once: Vec<Faces>,
    /// Each of these adds a die.
    pub explodes: Vec<Faces>,
    /// A lower face counts as this.
    pub least: Option<u32>,
    pub selections: Vec<Selection>,
}

/// The faces that compare so with a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Faces(Ordering, u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Selection {
    pub keep: bool,
    pub highest: bool,
    pub count: u32,
}

pub fn is_among(face: u32, all: &[Faces]) -> bool {
    all.iter().any(|&Faces(ordering, number)| face.cmp(&number) == ordering)
}

impl Notation {
    /// Whether a word starts as dice or a sum do, and so as no test does.
    pub fn begins(word: &str) -> bool {
        let word = word.trim_start_matches(['(', '+', '-', '−']);
        let after_d = word.strip_prefix(['d', 'D']);
        word.is_empty() || after_d.unwrap_or(word).starts_with(|c: char| c.is_ascii_digit() || c == '%')
    }

    /// Rolls its first plain d20 twice. Says whether it has one.
    pub fn give_edge(&mut self, edge: Edge) -> bool {
        match self {
            Self::Dice(dice) if *dice == (Handful { count: 1, sides: 20, ..Handful::default() }) => {
                if edge != Edge::Plain {
                    dice.count = 2;
                    dice.selections.push(Selection { keep: true, highest: edge == Edge::Advantage, count: 1 });
                }
                true
            }
            Self::Number(_) | Self::Dice(_) => false,
            Self::Brackets(inner) | Self::Negated(inner) => inner.give_edge(edge),
            Self::Operation(left, _, right) => left.give_edge(edge) || right.give_edge(edge),
        }
    }
}

impl FromStr for Notation {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let text = plain(text).to_lowercase().replace('−', "-").replace('×', "*");
        let mut reader = Reader { whole: &text, rest: &text, terms: 0, dice: 0 };
        let notation = reader.sum(0)?;
        if !reader.rest.trim().is_empty() {
            return Err(reader.stuck());
        } else if reader.dice == 0 {
            refuse!("\"{text}\" has no die in it. Write dice like d20 or 2d6+3.");
        }
        Ok(notation)
    }
}

struct Reader<'a> {
    whole: &'a str,
    rest: &'a str,
    terms: usize,
    dice: u32,
}

type Read<T> = Result<T, Refusal>;

impl Reader<'_> {
    fn stuck(&self) -> Refusal {
        let fault = match self.rest.trim() {
            "" => format!("\"{}\" stops too soon.", self.whole),
            rest if rest == self.whole => format!("\"{rest}\" is not dice."),
            rest => format!("In \"{}\", \"{rest}\" is not understood.", self.whole),
        };
        Refusal::new(format!("{fault} Write dice like 2d6+3, d%, 4d6kh3, 4d6dl1, 2d6ro<3, 4d6r1, 3d6! or (2d4+1)*10."))
    }

    fn take(&mut self, mark: &str) -> bool {
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    /// Spaces may stand before an operator or a bracket, but not inside dice: `2d6 4` is a slip.
    fn take_spaced(&mut self, mark: &str) -> bool {
        self.rest.trim_start().strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn number(&mut self) -> Option<u32> {
        let (digits, rest) = self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_digit).count());
        self.rest = rest;
        (!digits.is_empty()).then(|| digits.parse().unwrap_or(u32::MAX))
    }

    fn chain(&mut self, operators: [Operator; 2], operand: impl Fn(&mut Self) -> Read<Notation>) -> Read<Notation> {
        let mut left = operand(self)?;
        while let Some(operator) = operators.into_iter().find(|it| self.take_spaced(&it.to_string())) {
            left = Notation::Operation(left.into(), operator, operand(self)?.into());
        }
        Ok(left)
    }

    fn sum(&mut self, depth: usize) -> Read<Notation> {
        if depth > limits::BRACKETS {
            refuse!("That is too many brackets within brackets: the limit is {}.", limits::BRACKETS);
        }
        let product = |this: &mut Self| this.chain([Operator::Times, Operator::Over], |this| this.signed(depth));
        self.chain([Operator::Plus, Operator::Minus], product)
    }

    fn signed(&mut self, depth: usize) -> Read<Notation> {
        let negated = !self.take_spaced("+") && self.take_spaced("-");
        let term = if self.take_spaced("(") {
            let inner = self.sum(depth + 1)?;
            self.take_spaced(")").then(|| Notation::Brackets(inner.into())).ok_or_else(|| self.stuck())?
        } else {
            self.term()?
        };
        Ok(if negated { Notation::Negated(term.into()) } else { term })
    }

    fn term(&mut self) -> Read<Notation> {
        (self.rest, self.terms) = (self.rest.trim_start(), self.terms + 1);
        if self.terms > limits::TERMS {
            refuse!("That is too many terms: the limit is {}.", limits::TERMS);
        }
        match (self.number(), self.take("d")) {
            (count, true) => self.handful(count.unwrap_or(1)).map(Notation::Dice),
            (Some(number), _) if number <= limits::AMOUNT.unsigned_abs() => Ok(Notation::Number(number)),
            (Some(_), _) => refuse!("That number is too large: the limit is {}.", limits::AMOUNT),
            (None, _) => Err(self.stuck()),
        }
    }

    fn handful(&mut self, count: u32) -> Read<Handful> {
        let sides = if self.take("%") { 100 } else { self.number().ok_or_else(|| self.stuck())? };
        self.dice = self.dice.saturating_add(count);
        if self.dice > limits::DICE {
            refuse!("That is too many dice: the limit is {}.", limits::DICE);
        } else if !(1..=limits::SIDES).contains(&sides) {
            refuse!("A die has from 1 to {} sides.", limits::SIDES);
        }
        let (mut dice, mut modifiers) = (Handful { count, sides, ..Handful::default() }, 0);
        while self.modifier(&mut dice)? {
            modifiers += 1;
            if modifiers > limits::DICE_MODIFIERS {
                refuse!("That is too much to do to one term's dice: the limit is {}.", limits::DICE_MODIFIERS);
            }
        }
        let mut standing = (1..=sides).filter(|&face| !is_among(face, &dice.rerolls));
        if standing.all(|face| is_among(face, &dice.explodes)) {
            refuse!("{dice} would never stop, since every face is rolled again or explodes. Leave one that is not.");
        }
        Ok(dice)
    }

    /// Says whether there was one.
    fn modifier(&mut self, dice: &mut Handful) -> Read<bool> {
        const SELECTIONS: [(&str, bool, bool); 6] = [
            ("kh", true, true),
            ("kl", true, false),
            ("k", true, true),
            ("dh", false, true),
            ("dl", false, false),
            ("d", false, false),
        ];
        if self.take("ro") {
            dice.rerolls_once.push(self.faces(1, dice.sides)?);
        } else if self.take("rr") || self.take("r") {
            dice.rerolls.push(self.faces(1, dice.sides)?);
        } else if !self.rest.starts_with("!!") && self.take("!") {
            dice.explodes.push(self.faces(dice.sides, dice.sides)?);
        } else if self.take("min") || self.take("mi") {
            let least = self.number().ok_or_else(|| self.stuck())?;
            if least > dice.sides {
                refuse!("A d{} has no {least} to be its minimum.", dice.sides);
            }
            dice.least = Some(least);
        } else if let Some((_, keep, highest)) = SELECTIONS.into_iter().find(|it| self.take(it.0)) {
            let count = self.number().unwrap_or(1);
            if count > dice.count && dice.explodes.is_empty() {
                refuse!("{dice} has fewer dice than the {count} to {}.", if keep { "keep" } else { "drop" });
            }
            dice.selections.push(Selection { keep, highest, count });
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn faces(&mut self, usual: u32, sides: u32) -> Read<Faces> {
        let sign = ["<=", ">=", "<", ">", "="].into_iter().find(|sign| self.take(sign));
        let number = self.number().or(sign.is_none().then_some(usual)).ok_or_else(|| self.stuck())?;
        let faces = match sign {
            Some("<") => Faces(Ordering::Less, number),
            Some("<=") => Faces(Ordering::Less, number.saturating_add(1)),
            Some(">") => Faces(Ordering::Greater, number),
            Some(">=") => Faces(Ordering::Greater, number.saturating_sub(1)),
            _ => Faces(Ordering::Equal, number),
        };
        if !(1..=sides).any(|face| is_among(face, &[faces])) {
            refuse!(
                "No face of a d{sides} is {}{number}. To take in the number itself, use <= or >=.",
                sign.unwrap_or("")
            );
        }
        Ok(faces)
    }
}

impl fmt::Display for Notation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Dice(dice) => write!(f, "{dice}"),
            Self::Brackets(inner) => write!(f, "({inner})"),
            Self::Negated(inner) => write!(f, "-{inner}"),
            Self::Operation(left, operator, right) => write!(f, "{left}{operator}{right}"),
        }
    }
}

impl fmt::Display for Handful {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}d{}", self.count, self.sides)?;
        for (mark, all) in [("r", &self.rerolls), ("ro", &self.rerolls_once), ("!", &self.explodes)] {
            for &Faces(ordering, number) in all {
                match ordering {
                    Ordering::Equal if mark == "!" && number == self.sides => f.write_str(mark),
                    Ordering::Equal => write!(f, "{mark}{number}"),
                    Ordering::Less => write!(f, "{mark}<{number}"),
                    Ordering::Greater => write!(f, "{mark}>{number}"),
                }?;
            }
        }
        self.least.map_or(Ok(()), |least| write!(f, "min{least}"))?;
        self.selections.iter().try_for_each(|Selection { keep, highest, count }| {
            write!(f, "{}{}{count}", if *keep { 'k' } else { 'd' }, if *highest { 'h' } else { 'l' })
        })
    }
}
