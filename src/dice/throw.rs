//! Rolling a [`Notation`], die by die.

use itertools::Itertools;

use super::notation::{Handful, Notation, Operator, Selection, is_among};
use super::{Ask, Dice, Played};
use crate::limits;
use crate::refusal::{Refusal, refuse};

/// One command's throws, which share a limit.
pub struct Thrower<'a> {
    dice: &'a mut dyn Dice,
    ask: Ask,
    thrown: u32,
}

pub struct Thrown {
    pub total: i32,
    /// The notation with the faces in the place of its dice: `[6, 4, 3, (1)] + 2`.
    pub working: String,
}

struct Die {
    face: u32,
    value: u32,
    counts: bool,
    exploded: bool,
}

impl<'a> Thrower<'a> {
    pub fn new(dice: &'a mut dyn Dice, ask: Ask) -> Self {
        Self { dice, ask, thrown: 0 }
    }

    pub fn throw(&mut self, notation: &Notation) -> Played<Thrown> {
        let (total, working) = match notation {
            Notation::Number(number) => (i32::try_from(*number).ok(), number.to_string()),
            Notation::Dice(handful) => return self.handful(handful),
            Notation::Brackets(inner) => self.throw(inner).map(|it| (Some(it.total), format!("({})", it.working)))?,
            Notation::Negated(inner) => {
                self.throw(inner).map(|it| (it.total.checked_neg(), format!("-{}", it.working)))?
            }
            Notation::Operation(left, operator, right) => {
                let (left, right) = (self.throw(left)?, self.throw(right)?);
                let total = match operator {
                    Operator::Plus => left.total.checked_add(right.total),
                    Operator::Minus => left.total.checked_sub(right.total),
                    Operator::Times => left.total.checked_mul(right.total),
                    Operator::Over if right.total == 0 => refuse!("That divides by 0."),
                    Operator::Over => Some((f64::from(left.total) / f64::from(right.total)).floor() as i32),
                };
                (total, format!("{} {operator} {}", left.working, right.working))
            }
        };
        let too_large = || Refusal::new(format!("That comes to too much: the limit is {}.", limits::ROLL_TOTAL));
        let total = total.filter(|total| total.unsigned_abs() <= limits::ROLL_TOTAL).ok_or_else(too_large)?;
        Ok(Thrown { total, working })
    }

    fn face(&mut self, sides: u32) -> Played<u32> {
        self.thrown += 1;
        if self.thrown > limits::THROWS {
            refuse!("That is too many dice, counting those that are rolled again: the limit is {}.", limits::THROWS);
        }
        self.dice.face(&self.ask, sides)
    }

    fn handful(&mut self, handful: &Handful) -> Played<Thrown> {
        const SHOWN: usize = 100;
        let (mut all, mut left, mut is_second) = (Vec::new(), handful.count, false);
        while left > 0 {
            let face = self.face(handful.sides)?;
            let again = is_among(face, &handful.rerolls) || (!is_second && is_among(face, &handful.rerolls_once));
            let exploded = !again && is_among(face, &handful.explodes);
            all.push(Die { face, value: face.max(handful.least.unwrap_or(0)), counts: !again, exploded });
            (left, is_second) = (left - u32::from(!again && !exploded), again);
        }
        for &Selection { keep, highest, count } in &handful.selections {
            let ranked = all.iter_mut().filter(|die| die.counts);
            let ranked = ranked.sorted_by_key(|die| if highest { -i64::from(die.value) } else { die.value.into() });
            ranked.zip(0..).for_each(|(die, place)| die.counts = (place < count) == keep);
        }
        let shown = |die: &Die| {
            let raised = if die.counts && die.value > die.face { format!(" as {}", die.value) } else { String::new() };
            let text = format!("{}{}{raised}", die.face, if die.exploded { "!" } else { "" });
            if die.counts { text } else { format!("({text})") }
        };
        let more = if all.len() > SHOWN { format!(" and {} more", all.len() - SHOWN) } else { String::new() };
        let total = all.iter().filter(|die| die.counts).map(|die| die.value as i32).sum();
        Ok(Thrown { total, working: format!("[{}{more}]", all.iter().take(SHOWN).map(shown).join(", ")) })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::dice::{CreatureId, Label, Random};

    fn total(notation: &Notation, random: &mut Random) -> Played<i32> {
        Thrower::new(random, Ask::new(Label::Roll, CreatureId(0))).throw(notation).map(|thrown| thrown.total)
    }

    #[test]
    fn the_means_are_those_of_the_arithmetic() {
        const THROWS: i32 = 20_000;
        let random = &mut Random::seeded(1);
        let means =
            [("4d6kh3", 15_869.0 / 1_296.0), ("2d20kl1", 7.175), ("2d6ro<3", 25.0 / 3.0), ("d6!", 4.2), ("d6r1", 4.0)];
        for (text, wanted) in means {
            let notation = text.parse().unwrap();
            let mean =
                f64::from((0..THROWS).map(|_| total(&notation, random).unwrap()).sum::<i32>()) / f64::from(THROWS);
            assert!((mean - wanted).abs() < 0.1, "{text}: {mean}");
        }
    }

    proptest! {
        #[test]
        fn what_is_read_prints_as_itself_and_is_thrown_with_no_panic(
            text in "(\\(?-?([0-9]{1,7}|[0-9]{0,2}d(%|[0-9]{1,2})((k|kl|d|dh|r|ro|!|min)([<>]=?)?[0-9]?){0,3})\\)?[-+*/ ]){0,2}d6"
        ) {
            if let Ok(notation) = text.parse::<Notation>() {
                _ = total(&notation, &mut Random::seeded(1));
                prop_assert_eq!(notation.to_string().parse(), Ok(notation));
            }
        }
    }
}
