//! Foundry's roll formulas, such as `1d8 + max(@abilities.str.mod, 1)`, worked out to dice and a constant.

use crate::dice::Amount;
use crate::limits;

/// Fractions are kept to the end, so that `floor(@prof / 2)` comes out right.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sum {
    dice: Amount,
    flat: f64,
}

impl Sum {
    fn of(flat: f64) -> Option<Self> {
        (flat.abs() <= limits::AMOUNT.into()).then(|| Self { dice: Amount::default(), flat })
    }

    /// Absent if it has dice.
    pub fn constant(&self) -> Option<f64> {
        self.dice.pools.is_empty().then_some(self.flat)
    }

    pub fn amount(mut self) -> Amount {
        self.dice.flat = self.flat.floor() as i32;
        self.dice
    }

    fn negated(mut self) -> Self {
        self.dice.pools.iter_mut().for_each(|pool| pool.count = -pool.count);
        Self { flat: -self.flat, ..self }
    }
}

/// Absent for a name that `lookup` lacks, or anything but arithmetic and plain dice. An empty formula is 0.
pub fn work_out(formula: &str, lookup: &dyn Fn(&str) -> Option<String>) -> Option<Sum> {
    if formula.trim().is_empty() {
        return Some(Sum::default());
    }
    let mut parser = Parser { rest: formula, lookup, depth: 0 };
    (formula.len() <= limits::FORMULA).then(|| parser.whole())?
}

struct Parser<'a> {
    rest: &'a str,
    lookup: &'a dyn Fn(&str) -> Option<String>,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn whole(&mut self) -> Option<Sum> {
        self.sum().filter(|_| self.rest.trim().is_empty())
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn sum(&mut self) -> Option<Sum> {
        let mut sum = self.product()?;
        while self.rest.trim_start().starts_with(['+', '-']) {
            let term = self.product()?;
            sum.dice.add(&term.dice);
            sum.flat = Sum::of(sum.flat + term.flat)?.flat;
        }
        (sum.dice.dice_count() <= limits::DICE).then_some(sum)
    }

    fn product(&mut self) -> Option<Sum> {
        let mut product = self.signed()?;
        loop {
            product = match () {
                () if self.eat("*") => Sum::of(product.constant()? * self.signed()?.constant()?)?,
                () if self.eat("/") => Sum::of(product.constant()? / self.signed()?.constant()?)?,
                () => return Some(product),
            };
        }
    }

    fn signed(&mut self) -> Option<Sum> {
        let signs = self.take(|c| c == '+' || c == '-' || c.is_whitespace());
        let term = self.dice()?;
        // A label, such as `[fire]`.
        if self.eat("[") {
            self.rest = self.rest.split_once(']')?.1;
        }
        Some(if signs.matches('-').count() % 2 == 1 { term.negated() } else { term })
    }

    fn dice(&mut self) -> Option<Sum> {
        let is_die = |rest: &str| {
            let sides = rest.strip_prefix(['d', 'D']);
            sides.is_some_and(|sides| sides.starts_with(|c: char| c.is_ascii_digit() || c == '(' || c == '@'))
        };
        let count = if is_die(self.rest) { Sum::of(1.0)? } else { self.atom()? };
        if !is_die(self.rest) {
            return Some(count);
        }
        self.rest = &self.rest[1..];
        let (count, sides) = (count.constant()? as i32, self.atom()?.constant()? as u32);
        (1..=limits::SIDES).contains(&sides).then(|| Sum { dice: Amount::dice(count, sides), flat: 0.0 })
    }

    fn atom(&mut self) -> Option<Sum> {
        if self.depth == limits::FORMULA_DEPTH {
            return None;
        }
        if self.eat("@") {
            // Names hold hyphens, so `@prof-1` is no subtraction in Foundry either.
            let name = self.take(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '_' | '-'));
            let value = (self.lookup)(name).filter(|value| value.len() <= limits::FORMULA)?;
            return Parser { rest: &value, lookup: &|_| None, depth: self.depth + 1 }.whole();
        }
        if self.rest.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            return Sum::of(self.take(|c| c.is_ascii_digit() || c == '.').parse().ok()?);
        }
        self.eat("Math.");
        let mut function = self.take(|c| c.is_ascii_alphabetic());
        let close = if self.eat("{") { "}" } else { self.eat("(").then_some(")")? };
        self.depth += 1;
        let mut values = vec![self.sum()?];
        while self.eat(",") {
            values.push(self.sum()?);
        }
        self.depth -= 1;
        self.eat(close).then_some(())?;
        if close == "}" {
            function = if self.eat("kh") { "max" } else { self.eat("kl").then_some("min")? };
        }
        if function.is_empty() {
            return values.pop().filter(|_| values.is_empty());
        }
        let values = values.iter().map(Sum::constant).collect::<Option<Vec<_>>>()?;
        Sum::of(match (function, values.as_slice()) {
            ("floor", [value]) => value.floor(),
            ("ceil", [value]) => value.ceil(),
            ("round", [value]) => value.round(),
            ("abs", [value]) => value.abs(),
            ("max", _) => values.into_iter().reduce(f64::max)?,
            ("min", _) => values.into_iter().reduce(f64::min)?,
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(formula: &str) -> Option<String> {
        let known = [("prof", "3"), ("mod", "-1"), ("scale.rogue.sneak-attack", "3d6")];
        let lookup = |name: &str| known.iter().find(|(key, _)| *key == name).map(|(_, value)| value.to_string());
        work_out(formula, &lookup).map(|sum| sum.amount().to_string())
    }

    #[test]
    fn arithmetic_dice_and_names_are_worked_out() {
        for (formula, amount) in [
            ("+ 1 + +2 * -@mod", "3"),
            ("10 + floor(@prof / 2) + max(@mod, 0)", "11"),
            ("(@prof)d8[fire] + @scale.rogue.sneak-attack - d4 + @mod", "3d8+3d6-1d4-1"),
            ("13 + {@prof, 2}kl", "15"),
        ] {
            assert_eq!(read(formula).as_deref(), Some(amount), "{formula}");
        }
    }

    #[test]
    fn anything_else_is_not_guessed() {
        for formula in ["@flags.secret", "1 / 0", "2d6r<3", "2 * 1d6", "1 +", "9999999d6", &"(".repeat(500)] {
            assert_eq!(read(formula), None, "{formula}");
        }
    }
}
