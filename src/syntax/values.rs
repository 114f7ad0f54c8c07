//! Reads one item as a number, a duration, a keyword or the dice after `@`.

use std::ops::RangeInclusive;
use std::str::FromStr;

use strum::VariantArray;
use winnow::ascii::{alpha1, digit1, space0};
use winnow::combinator::{repeat, terminated};
use winnow::prelude::*;

use super::tokens::{Item, Word};
use super::{features, names};
use crate::command::Lasts;
use crate::dice::{Amount, CreatureId, Damage, Given, GivenFace, Label};
use crate::limits;
use crate::pack::Pack;
use crate::refusal::Refusal;
use crate::rules::Table;
use crate::word::{Id, Miss, choose, listed, plain, variants};

pub const SIGNS: [char; 3] = ['+', '-', '−'];

impl Item {
    pub fn number(&self, what: &str, range: RangeInclusive<i32>) -> Result<i32, Refusal> {
        let (text, (least, most)) = (plain(&self.text).replace('−', "-"), (range.start(), range.end()));
        match text.parse::<i32>() {
            Ok(_) if *least >= 0 && text.starts_with('+') => {
                Err(self.refusal(format!("{what} is the whole value, not a change or a bonus. Give it with no +.")))
            }
            Ok(number) if range.contains(&number) => Ok(number),
            Ok(..0) if *least >= 0 => Err(self.refusal(format!("{what} cannot be negative. Give {least} to {most}."))),
            _ => Err(self.refusal(format!("{what} must be a whole number from {least} to {most}, not \"{text}\"."))),
        }
    }

    pub fn amount(&self, what: &str) -> Result<i32, Refusal> {
        self.number(what, 0..=limits::AMOUNT)
    }

    pub fn experience(&self, what: &str) -> Result<u32, Refusal> {
        Ok(self.amount(what)?.unsigned_abs())
    }

    pub fn bonus(&self, what: &str) -> Result<i32, Refusal> {
        self.number(what, -limits::BONUS..=limits::BONUS)
    }

    pub fn small(&self, what: &str, least: u8, most: u8) -> Result<u8, Refusal> {
        Ok(self.number(what, least.into()..=most.into())? as u8)
    }

    pub fn positive(&self, what: &str) -> Result<i32, Refusal> {
        self.number(what, 1..=limits::AMOUNT)
    }

    /// What a whole roll came to.
    pub fn total(&self, what: &str) -> Result<i32, Refusal> {
        self.number(what, -limits::AMOUNT..=limits::AMOUNT)
    }

    /// An AC or a DC.
    pub fn target_number(&self, what: &str) -> Result<i32, Refusal> {
        self.number(what, 0..=limits::BONUS)
    }

    /// Of attacks, uses, targets or levels.
    pub fn count(&self, what: &str) -> Result<u8, Refusal> {
        self.small(what, 1, 100)
    }

    pub fn headcount(&self, what: &str) -> Result<usize, Refusal> {
        Ok(self.number(what, 1..=limits::CREATURES as i32)? as usize)
    }

    pub fn dice_count(&self, what: &str, least: i32) -> Result<u32, Refusal> {
        Ok(self.number(what, least..=limits::DICE as i32)? as u32)
    }

    pub fn turns(&self, what: &str) -> Result<u32, Refusal> {
        Ok(self.number(what, 1..=10_000)? as u32)
    }

    pub fn day(&self, what: &str) -> Result<i32, Refusal> {
        self.number(what, 1..=1_000_000)
    }

    /// The least face of the d6, from `5` or `5-6`.
    pub fn recharge(&self, what: &str) -> Result<u8, Refusal> {
        Self { text: self.text.trim_end_matches("-6").into(), ..self.clone() }.small(what, 1, 6)
    }

    /// The moment of that creature's turn until which a condition lasts.
    pub fn moment(&self, whose: Option<CreatureId>) -> Result<Lasts, Refusal> {
        let moments = [Lasts::UntilTurnStart(whose), Lasts::UntilTurnEnd(whose), Lasts::ThisTurn(whose)];
        self.choose("moment", ["start", "end", "this-turn"].into_iter().zip(moments))
    }

    /// `30` or `30ft`.
    pub fn feet(&self, what: &str) -> Result<i32, Refusal> {
        let text = self.text.to_lowercase().trim_end_matches('.').trim_end_matches("ft").to_owned();
        Self { text, ..self.clone() }.number(what, 0..=limits::FEET)
    }

    /// The number in `x4`.
    pub fn times(&self) -> Option<Self> {
        let digits = self.text.strip_prefix(['x', 'X', '×']).filter(|_| !self.quoted)?;
        let counts = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        counts.then(|| Self { text: digits.to_owned(), ..self.clone() })
    }

    pub fn parse<T: FromStr<Err = Refusal>>(&self) -> Result<T, Refusal> {
        self.text.parse().map_err(|refusal: Refusal| refusal.at(self.span.clone()))
    }

    /// Its types may be cut short.
    pub fn damage(&self, pack: &Pack) -> Result<Damage, Refusal> {
        let mut damage: Damage = self.parse()?;
        for kind in damage.parts.iter_mut().filter_map(|part| part.kind.as_mut()) {
            *kind = Self { text: kind.to_string(), ..self.clone() }.id("damage type", pack.damage_types.keys())?;
        }
        Ok(damage)
    }

    /// A number or dice that cannot be negative.
    pub fn healing(&self) -> Result<Amount, Refusal> {
        let amount: Amount = self.parse()?;
        if amount.most() < 0 {
            return Err(self.refusal("The amount cannot be negative. To take hit points away, hit it or set them."));
        }
        Ok(amount)
    }

    /// `8` or `d8`.
    pub fn die(&self) -> Result<u32, Refusal> {
        let sides = Self { text: self.text.trim_start_matches(['d', 'D']).into(), ..self.clone() };
        Ok(sides.number("The die", 1..=limits::SIDES as i32)? as u32)
    }

    /// `14:20` or `14`, in seconds from midnight.
    pub fn time_of_day(&self) -> Result<i32, Refusal> {
        let (hour, minute) = self.halves();
        Ok(hour.number("The hour", 0..=23)? * 3_600 + minute.map_or(Ok(0), |it| it.number("The minute", 0..=59))? * 60)
    }

    pub fn name(&self) -> Result<String, Refusal> {
        crate::creature::clean_name(&self.text).map_err(|refusal| refusal.at(self.span.clone()))
    }

    /// A value, or `none`.
    pub fn optional<T>(&self, read: impl FnOnce(&Self) -> Result<T, Refusal>) -> Result<Option<T>, Refusal> {
        if self.is_none() { Ok(None) } else { read(self).map(Some) }
    }

    pub fn is_signed(&self) -> bool {
        self.text.starts_with(SIGNS)
    }

    /// The flag that a longer word stands for.
    pub fn shortened(&self) -> Self {
        let flag = match &self.text.to_lowercase()[..] {
            "critical" => "crit",
            "advantage" => "adv",
            "disadvantage" | "disadv" => "dis",
            _ => &self.text,
        };
        Self { text: flag.to_owned(), ..self.clone() }
    }

    pub fn is_none(&self) -> bool {
        self.text.eq_ignore_ascii_case("none")
    }

    /// A short list is spelled out when nothing in it is near.
    pub fn choose<S: AsRef<str>, T>(
        &self,
        what: &str,
        choices: impl IntoIterator<Item = (S, T), IntoIter: Clone>,
    ) -> Result<T, Refusal> {
        const SPELLED_OUT: usize = 20;
        let choices = choices.into_iter();
        choose(&self.text, choices.clone()).map_err(|miss| {
            let mut message = miss.explain(&self.text, what);
            let words: Vec<_> = choices.take(SPELLED_OUT + 1).map(|(word, _)| word.as_ref().to_owned()).collect();
            if miss == Miss::Unknown(Vec::new()) && (1..=SPELLED_OUT).contains(&words.len()) {
                message += &format!(" Choose {}.", listed(words, "or"));
            }
            self.refusal(message)
        })
    }

    pub fn word<T: VariantArray + Copy + Into<&'static str>>(&self, what: &str) -> Result<T, Refusal> {
        self.choose(what, variants::<T>())
    }

    pub fn id<'a>(&self, what: &str, ids: impl Iterator<Item = &'a Id> + Clone) -> Result<Id, Refusal> {
        self.choose(what, ids.map(|&id| (id.as_str(), id)))
    }

    pub fn yes(&self) -> Result<bool, Refusal> {
        self.choose(
            "answer",
            [("yes", true), ("no", false), ("true", true), ("false", false), ("on", true), ("off", false)],
        )
    }

    /// `30s`, `10m`, `1h30m`, `2 days`, `3 rounds`, in seconds.
    pub fn duration(&self) -> Result<u64, Refusal> {
        let piece = (terminated(digit1::<_, winnow::error::ContextError>, space0), terminated(alpha1, space0));
        let Ok::<Vec<(&str, &str)>, _>(pieces) = repeat(1.., piece).parse(self.text.trim()) else {
            let text = plain(&self.text);
            return Err(self.refusal(format!("\"{text}\" is not a length of time. Write it like 30s, 10m, 2h or 3d.")));
        };
        let units = [
            ("seconds", 1),
            ("rounds", crate::rules::ROUND),
            ("minutes", 60),
            ("hours", 3_600),
            ("days", 86_400),
            ("weeks", 604_800),
        ];
        let mut seconds = 0_u64;
        for (count, unit) in pieces {
            let unit = match &unit.to_lowercase()[..] {
                "secs" => 1,
                "mins" => 60,
                "hr" | "hrs" => 3_600,
                unit => Self { text: unit.into(), ..self.clone() }.choose("unit of time", units)?,
            };
            seconds = seconds.saturating_add(count.parse().unwrap_or(u64::MAX).saturating_mul(unit));
        }
        if seconds > limits::SECONDS {
            return Err(self.refusal("That is too long: the limit is a hundred years."));
        }
        Ok(seconds)
    }

    /// The two sides of `start:Ada`. The second is absent with no colon.
    pub fn halves(&self) -> (Self, Option<Self>) {
        let half = |text: &str| Self { text: text.to_owned(), ..self.clone() };
        self.text.split_once(':').map_or((self.clone(), None), |(first, second)| (half(first), Some(half(second))))
    }
}

impl Word {
    /// `none` is the empty list.
    pub fn list<T: PartialEq>(&self, read: impl Fn(&Item) -> Result<T, Refusal>) -> Result<Vec<T>, Refusal> {
        let mut list = Vec::new();
        for item in self.items.iter().filter(|item| !(item.is_none() && self.items.len() == 1)) {
            let value = read(item)?;
            if !list.contains(&value) {
                list.push(value);
            }
        }
        Ok(list)
    }
}

/// `injury=5`, `save=1,14`, `save:Ada=t17`, `save=n14`, `save=?,14`, `uncanny-dodge=no,yes`, `divine-smite=2?`.
pub fn given(table: &Table, words: &[Word]) -> Result<Vec<Given>, Refusal> {
    let mut all = Vec::new();
    for word in words {
        let Some((label, name)) = word.key.as_ref().map(Item::halves) else {
            return Err(Refusal::new("After @, name each die and its face, as in: @ injury=5").at(word.span.clone()));
        };
        let who = name.map(|name| names::creature(table, &name)).transpose()?;
        let label = match label.choose("die", Label::of_dice()) {
            Ok(label) => label,
            Err(unknown) => {
                let of = features::chosen(&label, table).ok_or(unknown)?;
                for item in &word.items {
                    let face = match item.text.strip_suffix('?') {
                        Some(text) => GivenFace::IfAble {
                            of,
                            answer: Id::new(&Item { text: text.into(), ..item.clone() }.name()?),
                        },
                        None => GivenFace::Choice { of, answer: Id::new(&item.name()?) },
                    };
                    all.push(Given { label: Label::Choice, who, face, span: Some(item.span.clone()) });
                }
                continue;
            }
        };
        for item in &word.items {
            let face = match item.text.strip_prefix(['t', 'T']) {
                _ if item.text == "?" => GivenFace::Ours,
                None if item.text.starts_with(['n', 'N']) => {
                    GivenFace::Natural(Item { text: item.text[1..].into(), ..item.clone() }.amount("A d20")?)
                }
                Some(total) => {
                    let total = Item { text: total.into(), ..item.clone() };
                    GivenFace::Total(total.total("A total")?)
                }
                None => GivenFace::Face(item.amount("A face")? as u32),
            };
            all.push(Given { label, who, face, span: Some(item.span.clone()) });
        }
    }
    Ok(all)
}
