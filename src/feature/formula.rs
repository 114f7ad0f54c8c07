//! Amounts that grow with their owner, such as `(8+above)d6` or `1d10+level`.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use winnow::ascii::{alpha1, dec_uint};
use winnow::combinator::{alt, delimited, opt, preceded, repeat, separated, separated_pair};
use winnow::prelude::*;
use winnow::token::one_of;

use crate::dice::Amount;
use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::word::{Id, listed, plain, stored_as_text, variants, words};

words! {
    /// A number that a formula can name.
    pub enum Variable {
        Str, Dex, Con, Int, Wis, Cha,
        /// The spellcasting modifier.
        Mod,
        Proficiency,
        /// In the class that gives it, or else in all.
        Level,
        /// 1 to 4, as cantrips grow.
        Cantrip,
        /// The level of the slot spent, or else of the spell in hand.
        Slot,
        /// How far that is above the spell's own level.
        Above,
        /// The spell save DC.
        Dc,
        /// The damage in hand, or that was just dealt.
        Damage,
        /// The number typed with `use` or `cast`.
        Amount,
        /// The uses of the feature that are spent.
        Used,
        /// The sides of the weapon's die.
        Weapon,
        /// The modifier of the ability that the attack uses.
        Ability,
        /// The hit points of the form that is taken.
        Form,
        /// The hit point maximum of the one whom it is done to.
        Maximum,
        /// The hit points of the one whom it is done to.
        Hp,
        /// The score of the ability that the roll or the attack uses.
        Score,
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Term {
    Number(i32),
    Variable(Variable),
    /// Each value holds from its threshold on.
    Table(Variable, Vec<(i32, i32)>),
    Operation(Box<Term>, Operator, Box<Term>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Plus,
    Minus,
    Times,
    Over,
    Dice,
    Max,
    Min,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Formula(Arc<(String, Term)>);

stored_as_text!(Formula, "a number or a formula, such as 2, \"1d10+level\" or \"(8+above)d6\"");

impl Formula {
    pub fn amount(&self, value_of: &dyn Fn(Variable) -> i32) -> Amount {
        self.0.1.amount(value_of)
    }

    /// Dice count as their average, for where nothing is rolled.
    pub fn number(&self, value_of: &dyn Fn(Variable) -> i32) -> i32 {
        self.0.1.number(value_of)
    }

    pub fn names(&self, variable: Variable) -> bool {
        self.0.1.names(variable)
    }

    pub fn term(&self) -> &Term {
        &self.0.1
    }
}

impl Term {
    pub fn names(&self, wanted: Variable) -> bool {
        match self {
            Self::Number(_) => false,
            Self::Variable(variable) | Self::Table(variable, _) => *variable == wanted,
            Self::Operation(left, _, right) => left.names(wanted) || right.names(wanted),
        }
    }

    pub fn amount(&self, value_of: &dyn Fn(Variable) -> i32) -> Amount {
        match self {
            Self::Operation(count, Operator::Dice, sides) => {
                let most = limits::PACK_DICE as i32;
                match sides.number(value_of) {
                    // Such as the die of a weapon that has none.
                    ..1 => Amount::default(),
                    sides => Amount::dice(count.number(value_of).clamp(0, most), sides.min(most) as u32),
                }
            }
            Self::Operation(left, operator @ (Operator::Plus | Operator::Minus), right) => {
                let (mut sum, mut more) = (left.amount(value_of), right.amount(value_of));
                if *operator == Operator::Minus {
                    more.pools.iter_mut().for_each(|pool| pool.count = -pool.count);
                    more.flat = -more.flat;
                }
                sum.add(&more);
                Amount { flat: sum.flat.clamp(-limits::AMOUNT, limits::AMOUNT), ..sum }
            }
            _ => Amount::flat(self.number(value_of)),
        }
    }

    #[inline]
    fn number(&self, value_of: &dyn Fn(Variable) -> i32) -> i32 {
        let number = match *self {
            Self::Number(number) => number,
            Self::Variable(variable) => value_of(variable),
            Self::Table(variable, ref rows) => row_reached(rows, value_of(variable)),
            Self::Operation(ref left, operator, ref right) => Self::operate(left, operator, right, value_of),
        };
        number.clamp(-limits::AMOUNT, limits::AMOUNT)
    }

    #[inline(never)]
    fn operate(left: &Self, operator: Operator, right: &Self, value_of: &dyn Fn(Variable) -> i32) -> i32 {
        let (left, right) = (left.number(value_of), right.number(value_of));
        match operator {
            Operator::Plus => left + right,
            Operator::Minus => left - right,
            Operator::Times => left.saturating_mul(right),
            Operator::Over => left.checked_div_euclid(right).unwrap_or(0),
            Operator::Dice => left.saturating_mul(right + 1) / 2,
            Operator::Max => left.max(right),
            Operator::Min => left.min(right),
        }
    }

    fn joined(self, (operator, right): (Operator, Self)) -> Self {
        Self::Operation(self.into(), operator, right.into())
    }
}

#[inline(never)]
fn row_reached(rows: &[(i32, i32)], value: i32) -> i32 {
    rows.iter().filter(|row| row.0 <= value).max().map_or(0, |row| row.1)
}

fn number(input: &mut &str) -> winnow::Result<i32> {
    dec_uint.try_map(|number: u32| i32::try_from(number)).parse_next(input)
}

fn factor(input: &mut &str) -> winnow::Result<Term> {
    let rows = || delimited('[', separated(1.., separated_pair(number, ':', number), ','), ']');
    let extreme = alt(("max".value(Operator::Max), "min".value(Operator::Min)));
    let named =
        |(variable, rows): (_, Option<_>)| rows.map_or(Term::Variable(variable), |it| Term::Table(variable, it));
    alt((
        number.map(Term::Number),
        delimited('(', sum, ')'),
        rows().map(|rows| Term::Table(Variable::Level, rows)),
        (extreme, delimited('(', separated_pair(sum, ',', sum), ')'))
            .map(|(operator, (left, right))| left.joined((operator, right))),
        (alpha1.parse_to::<Variable>(), opt(rows())).map(named),
    ))
    .parse_next(input)
}

fn product(input: &mut &str) -> winnow::Result<Term> {
    let operator = alt(('*'.value(Operator::Times), '/'.value(Operator::Over), 'd'.value(Operator::Dice)));
    let (first, more): (_, Vec<_>) = (factor, repeat(0.., (operator, factor))).parse_next(input)?;
    Ok(more.into_iter().fold(first, Term::joined))
}

fn sum(input: &mut &str) -> winnow::Result<Term> {
    let negative = preceded('-', product).map(|term| Term::Number(0).joined((Operator::Minus, term)));
    let operator = one_of(['+', '-']).map(|sign| if sign == '+' { Operator::Plus } else { Operator::Minus });
    let first = alt((negative, preceded(opt('+'), product))).parse_next(input)?;
    let more: Vec<_> = repeat(0.., (operator, product)).parse_next(input)?;
    Ok(more.into_iter().fold(first, Term::joined))
}

impl FromStr for Formula {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        // The length bounds the nesting too.
        if text.len() > limits::FEATURE_FORMULA {
            refuse!("That formula is too long: the limit is {} characters.", limits::FEATURE_FORMULA);
        }
        let mut tight: String = text.to_lowercase().replace('−', "-").split_whitespace().collect();
        if tight.strip_prefix('d').is_some_and(|sides| sides.starts_with(|it: char| it.is_ascii_digit())) {
            tight.insert(0, '1');
        }
        let Ok(term) = sum.parse(&tight) else {
            refuse!(
                "\"{}\" is not a formula. Write it like 2, 1d10+level, (8+above)d6 or [1:2,9:3]. It can name {}.",
                plain(text),
                listed(variants::<Variable>().map(|(word, _)| word), "and")
            );
        };
        Ok(Self(Arc::new((tight, term))))
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.0)
    }
}

/// With no type it is of the blow's own. The type `chosen` stands for the option that was chosen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DamageFormula {
    pub amount: Formula,
    pub kind: Option<Id>,
}

stored_as_text!(DamageFormula, "a formula and at most one damage type, such as \"(8+above)d6 fire\"");

impl FromStr for DamageFormula {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        text.parse().map(|amount| Self { amount, kind: None }).or_else(|refusal: Refusal| {
            let is_word = |kind: &str| kind.chars().all(|it| it.is_alphabetic() || it == '-');
            let (amount, kind) = text.trim().rsplit_once(' ').filter(|it| is_word(it.1)).ok_or(refusal)?;
            if amount.split_once('+').is_some_and(|(first, _)| first.parse::<Self>().is_ok_and(|it| it.kind.is_some()))
            {
                refuse!("Damage has one type here. Write a step for each type.");
            }
            Ok(Self { amount: amount.parse()?, kind: Some(Id::new(kind)) })
        })
    }
}

impl fmt::Display for DamageFormula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.amount.fmt(f)?;
        self.kind.map_or(Ok(()), |kind| write!(f, " {kind}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formula_comes_to_dice_and_a_number() {
        let value_of = |variable| if variable == Variable::Level { 9 } else { 2 };
        for (text, amount) in [
            ("(8 + above)d6", "10d6"),
            ("((level+1)/2)d6 + dex", "5d6+2"),
            ("[1:2, 9:3, 16:4]", "3"),
            ("1d[1:6,5:8,10:10]", "1d8"),
            ("slot[3:1]", "0"),
            ("max(1, cha-5)", "1"),
            ("-1d4", "-1d4"),
            ("D8+5*level/0", "1d8"),
        ] {
            assert_eq!(text.parse::<Formula>().unwrap().amount(&value_of).to_string(), amount, "{text}");
        }
    }

    #[test]
    fn a_type_is_told_from_a_variable() {
        assert_eq!("1d8 + mod".parse::<DamageFormula>().unwrap().kind, None);
        assert_eq!("1d8 + mod Fire".parse::<DamageFormula>().unwrap().to_string(), "1d8+mod fire");
        assert!("1d8 + luck".parse::<DamageFormula>().unwrap_err().message.contains("not a formula"));
    }
}
