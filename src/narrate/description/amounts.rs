//! Formulas in words, with the owner's figures worked in where they are known.

use itertools::Itertools;

use super::voice::Voice;
use crate::dice::Amount;
use crate::feature::{Formula, Operator, Term, Variable};
use crate::narrate::span;
use crate::sheet::Challenge;

/// So many steps of growth are listed. Of more, only the last is.
const STEPS_LISTED: usize = 4;

/// The amount that is typed with `use`.
pub(super) const NAMED: &str = "the amount named";

type Known<'a> = &'a dyn Fn(Variable) -> Option<i32>;

fn noun(variable: Variable) -> &'static str {
    use Variable::*;
    match variable {
        Str => "its Strength modifier",
        Dex => "its Dexterity modifier",
        Con => "its Constitution modifier",
        Int => "its Intelligence modifier",
        Wis => "its Wisdom modifier",
        Cha => "its Charisma modifier",
        Mod => "its spellcasting modifier",
        Proficiency => "its proficiency bonus",
        Level => "its level",
        Cantrip => "its cantrip tier",
        Slot => "the slot's level",
        Above => "the slot's levels above the spell's",
        Dc => "the save DC",
        Damage => "the damage",
        Amount => NAMED,
        Used => "the uses spent",
        Weapon => "the weapon's die",
        Ability => "the attack's ability modifier",
        Form => "the form's hit points",
        Maximum => "the hit point maximum",
        Hp => "the hit points",
        Score => "that ability's score",
    }
}

fn worked_out(term: &Term, known: Known) -> Option<Amount> {
    let is_known = <Variable as strum::VariantArray>::VARIANTS.iter().all(|&it| !term.names(it) || known(it).is_some());
    is_known.then(|| term.amount(&|it| known(it).unwrap_or(0)))
}

fn words(term: &Term, known: Known) -> String {
    if let Some(amount) = worked_out(term, known) {
        return amount.to_string();
    }
    let (left, operator, right) = match term {
        Term::Number(number) => return number.to_string(),
        Term::Variable(variable) => return noun(*variable).into(),
        Term::Table(variable, rows) => {
            let rows = rows.iter().map(|(from, value)| format!("{value} from {from}"));
            return format!("a number by {} ({})", noun(*variable), rows.format(", "));
        }
        Term::Operation(left, operator, right) => (&**left, *operator, &**right),
    };
    let tight = |term: &Term| match (term, words(term, known)) {
        (Term::Operation(_, Operator::Plus | Operator::Minus, _), text) if text.contains(' ') => format!("({text})"),
        (_, text) => text,
    };
    let (first, second, is_plain) = (words(left, known), words(right, known), worked_out(left, known).is_some());
    match operator {
        Operator::Plus if first == "0" => second,
        Operator::Plus | Operator::Minus if second == "0" => first,
        Operator::Plus => format!("{first} + {second}"),
        Operator::Minus if first == "0" => format!("-{}", tight(right)),
        Operator::Minus => format!("{first} - {}", tight(right)),
        Operator::Times if first == "1" => second,
        Operator::Times => format!("{} times {}", tight(left), tight(right)),
        Operator::Over if second == "2" => format!("half {}", tight(left)),
        Operator::Over => format!("{} / {}", tight(left), tight(right)),
        Operator::Dice if *right == Term::Variable(Variable::Weapon) && first == "1" => "one weapon die".into(),
        Operator::Dice if *right == Term::Variable(Variable::Weapon) => format!("{} weapon dice", tight(left)),
        Operator::Dice if is_plain => format!("{first}d({second})"),
        Operator::Dice => format!("({first})d{}", tight(right)),
        Operator::Max if is_plain => format!("{second} (at least {first})"),
        Operator::Max => format!("{first} (at least {second})"),
        Operator::Min if is_plain => format!("{second} (at most {first})"),
        Operator::Min => format!("{first} (at most {second})"),
    }
}

/// Whether a level decides dice or a table's row, which reads badly as arithmetic.
fn steps_by_level(term: &Term) -> bool {
    match term {
        Term::Number(_) | Term::Variable(_) => false,
        Term::Table(variable, _) => *variable == Variable::Level,
        Term::Operation(_, Operator::Dice, _) => term.names(Variable::Level),
        Term::Operation(left, _, right) => steps_by_level(left) || steps_by_level(right),
    }
}

/// What each step adds to the last, if that is always the same.
fn even_growth(amounts: &[Amount]) -> Option<Amount> {
    let dice = |it: &Amount, sides| it.pools.iter().filter(|it| it.sides == sides).map(|it| it.count).sum::<i32>();
    let growth = |(from, to): (&Amount, &Amount)| {
        let mut more = Amount::flat(to.flat - from.flat);
        let sides = from.pools.iter().chain(&to.pools).map(|pool| pool.sides).unique();
        sides.for_each(|sides| more.add(&Amount::dice(dice(to, sides) - dice(from, sides), sides)));
        more
    };
    amounts.iter().tuple_windows().map(growth).all_equal_value().ok()
}

impl Voice<'_> {
    fn known(&self, variable: Variable) -> Option<i32> {
        use Variable::*;
        let numbers = self.numbers?;
        let is_known = match variable {
            Str | Dex | Con | Int | Wis | Cha | Mod | Proficiency | Level | Cantrip => true,
            Slot | Above => numbers.slot > 0,
            Dc => self.tells_dc,
            Amount => numbers.amount != 0,
            Damage | Used | Weapon | Ability | Form | Maximum | Hp | Score => false,
        };
        is_known.then(|| numbers.value_of(variable))
    }

    /// Whether it is the amount that will be typed, perhaps within bounds.
    pub(super) fn is_named(&self, term: &Term) -> bool {
        match term {
            Term::Variable(Variable::Amount) => self.known(Variable::Amount).is_none(),
            Term::Operation(left, Operator::Min | Operator::Max, right) => {
                self.is_named(if worked_out(left, &|it| self.known(it)).is_some() { right } else { left })
            }
            _ => false,
        }
    }

    /// The formula within `phrase`, and then how it grows: `8d6 fire damage (+1d6 per higher slot level)`.
    pub(super) fn within(&self, formula: &Formula, phrase: impl Fn(&str) -> String) -> String {
        self.shown_as(formula, str::to_owned, phrase)
    }

    pub(super) fn amount(&self, formula: &Formula) -> String {
        self.within(formula, str::to_owned)
    }

    pub(super) fn signed(&self, formula: &Formula) -> String {
        self.shown_as(formula, signed, str::to_owned)
    }

    /// `1 use`, `3 uses`, `uses equal to its level`.
    pub(super) fn count(&self, formula: &Formula, one: &str, many: &str) -> String {
        self.within(formula, |count| match count {
            "1" => format!("1 {one}"),
            _ if count.contains(' ') => format!("{many} equal to {count}"),
            _ => format!("{count} {many}"),
        })
    }

    pub(super) fn minutes(&self, formula: &Formula) -> String {
        let spoken = |text: &str| {
            text.parse().map_or_else(
                |_| format!("{text} minutes"),
                |it: u64| if it == 0 { "until it is ended".into() } else { span(60 * it) },
            )
        };
        self.shown_as(formula, spoken, str::to_owned)
    }

    /// The formula counts eighths.
    pub(super) fn challenge(&self, formula: &Formula) -> String {
        let spoken = |text: &str| match text.parse::<u16>() {
            Ok(eighths) => Challenge::at_most(eighths).to_string(),
            Err(_) => format!("{text} eighths"),
        };
        self.shown_as(formula, spoken, str::to_owned)
    }

    pub(super) fn shown_as(
        &self,
        formula: &Formula,
        value: impl Fn(&str) -> String,
        phrase: impl Fn(&str) -> String,
    ) -> String {
        use Variable::*;
        let (term, is_open) = (formula.term(), |it| formula.names(it) && self.known(it).is_none());
        let least = self.feature.spell.as_ref().map_or(1, |spell| i32::from(spell.level));
        let (by_slot, by_level) = (is_open(Slot) || is_open(Above), is_open(Level));
        // A unit such as minutes reads as arithmetic only while it is a bare number.
        let by_level = by_level && (steps_by_level(term) || value("1").len() > 2);
        let range = match () {
            () if by_slot => least..=9,
            () if by_level || is_open(Cantrip) => 1..=20,
            () => return phrase(&value(&words(term, &|it| self.known(it)))),
        };
        let known_at = |at: i32| {
            move |variable| match variable {
                Slot if by_slot => Some(at),
                Above if by_slot => Some(at - least),
                Level if !by_slot && by_level => Some(at),
                Cantrip if !by_slot => Some(crate::feature::cantrip_tier(at as u8)),
                _ => self.known(variable),
            }
        };
        let all = range.clone().map(|at| (at, words(term, &known_at(at))));
        let mut steps = all.dedup_by(|one, next| one.1 == next.1).collect_vec();
        // A table's first row is where the feature begins.
        if !by_slot && steps.len() > 1 && steps[0].1 == "0" {
            steps.remove(0);
        }
        let first = phrase(&value(&steps[0].1));
        let amounts = range.map(|at| term.amount(&|it| known_at(at)(it).unwrap_or(1))).collect_vec();
        let is_linear = by_slot && value("1").len() <= 2 && !term.names(Level);
        let level = if by_slot { "slot level" } else { "level" };
        let growth = match (&steps[1..], even_growth(&amounts).filter(|_| is_linear)) {
            ([], _) => return first,
            (_, Some(more)) => format!("{} per higher slot level", more.signed()),
            ([.., (at, last)], _) if steps.len() > 1 + STEPS_LISTED => {
                format!("rising to {} at {level} {at}", value(last))
            }
            ([(at, second), rest @ ..], _) => {
                let rest = rest.iter().map(|(at, text)| format!(", {} from {at}", value(text)));
                format!("{} from {level} {at}{}", value(second), rest.format(""))
            }
        };
        format!("{first} ({growth})")
    }
}

pub(super) fn signed(text: &str) -> String {
    match text.chars().next() {
        Some('-') => text.to_owned(),
        Some('0'..='9') => format!("+{text}"),
        _ => format!("+ {text}"),
    }
}
