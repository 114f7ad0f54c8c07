//! A die that the table has yet to roll, and reading what they answer.

use serde::{Deserialize, Serialize};

use super::{Amount, Ask, Choice, CreatureId, Edge, Label, Pool};
use crate::refusal::{Refusal, refuse};
#[cfg(feature = "app")]
use crate::word::plain;
use crate::word::{Id, is_default};

/// What is to be rolled.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Shape {
    /// One die that chooses something.
    Face(u32),
    /// Dice that are added up.
    Sum(#[serde(deserialize_with = "Amount::read_rolled")] Amount),
    /// A d20 with everything that is added to it.
    D20 { edge: Edge, bonus: i32 },
    /// No die, but one of these options.
    Choice(Choice),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    pub ask: Ask,
    pub shape: Shape,
}

/// A roll that is settled, kept for when its command runs again, and in the log.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Answer {
    pub label: Label,
    pub who: CreatureId,
    pub shape: Shape,
    /// The face, the natural d20 or the amount's total. Absent for "roll for me", and for a choice left unanswered.
    pub value: Option<i32>,
    /// What each die showed, if there were several and that is known.
    #[serde(default, skip_serializing_if = "is_default")]
    pub faces: Vec<u32>,
    /// The damage type, injury or group that it concerned.
    #[serde(default, skip_serializing_if = "is_default")]
    pub about: Option<Id>,
    /// Who was attacked, on the dice of an attack roll.
    #[serde(default, skip_serializing_if = "is_default")]
    pub target: Option<CreatureId>,
}

impl Answer {
    pub(super) fn new(ask: &Ask, shape: Shape, value: Option<i32>, mut faces: Vec<u32>) -> Self {
        if faces.len() < 2 {
            faces.clear();
        }
        Self { label: ask.label, who: ask.who, shape, value, faces, about: ask.about, target: ask.target }
    }

    /// Whether it was rolled for the same thing, whatever the dice are now.
    pub(super) fn is_for(&self, ask: &Ask) -> bool {
        let same_group = ask.label == Label::Initiative && ask.about.is_some() && self.about == ask.about;
        // An answer that is just given, or is of format 1, does not say at whom.
        let same_target = self.target.is_none() || self.target == ask.target;
        self.label == ask.label && same_target && (self.who == ask.who || ask.shared || same_group)
    }

    /// With its dice rolled now, if that was left to us.
    #[cfg(feature = "app")]
    pub fn rolled(self, random: &mut super::Random) -> Self {
        if self.value.is_some() || matches!(self.shape, Shape::Choice(_)) {
            return self;
        }
        let faces: Vec<_> = self.shape.each_die().iter().map(|die| random.roll(die.sides)).collect();
        let value = Some(self.shape.value_of(&faces));
        Self::new(&Ask::new(self.label, self.who), self.shape, value, faces)
    }

    /// What was chosen, if it is a choice that was answered.
    pub fn chosen(&self) -> Option<Id> {
        if let Shape::Choice(choice) = &self.shape { choice.option(self.value) } else { None }
    }

    /// The same roll, where creatures have other ids.
    pub fn map_creatures(&self, mut map: impl FnMut(CreatureId) -> Option<CreatureId>) -> Option<Self> {
        let target = self.target.map_or(Some(None), |target| map(target).map(Some))?;
        Some(Self { who: map(self.who)?, target, ..self.clone() })
    }
}

impl Shape {
    /// Whether these are the same dice. A d20 stays on the table when only its bonus changes.
    pub fn same_dice(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::D20 { edge, .. }, Self::D20 { edge: other, .. }) => edge == other,
            (Self::Choice(one), Self::Choice(other)) => one.id == other.id,
            _ => self == other,
        }
    }

    /// Each die, as a pool of 1, or of -1 if it is subtracted.
    pub(super) fn each_die(&self) -> Vec<Pool> {
        let die = |sides| Pool { count: 1, sides };
        let split = |pool: &Pool| {
            std::iter::repeat_n(Pool { count: pool.count.signum(), ..*pool }, pool.count.unsigned_abs() as usize)
        };
        match self {
            Self::Face(sides) => vec![die(*sides)],
            Self::Sum(amount) => amount.pools.iter().flat_map(split).collect(),
            Self::D20 { edge: Edge::Plain, .. } => vec![die(20)],
            Self::D20 { .. } => vec![die(20); 2],
            Self::Choice(choice) => vec![die(choice.options.len() as u32)],
        }
    }

    /// The value that an announced total stands for.
    pub(super) fn value_of_total(&self, total: i32) -> Result<i32, Refusal> {
        let (least, most, bonus) = match self {
            Self::Face(sides) => (1, *sides as i32, 0),
            Self::Sum(amount) => (amount.least(), amount.most(), 0),
            Self::D20 { bonus, .. } => (1 + bonus, 20 + bonus, *bonus),
            Self::Choice(choice) => (1, choice.options.len() as i32, 0),
        };
        if !(least..=most).contains(&total) {
            refuse!("A total of {total} cannot come from {}: it gives {least} to {most}.", self.dice());
        }
        Ok(total - bonus)
    }

    /// What these faces come to, one for each die.
    pub(super) fn value_of(&self, faces: &[u32]) -> i32 {
        let face = |place: usize| faces.get(place).copied().unwrap_or(1);
        match self {
            Self::Face(_) | Self::Choice(_) => face(0) as i32,
            Self::D20 { edge, .. } => edge.pick(face(0), face(1)) as i32,
            Self::Sum(amount) => self
                .each_die()
                .iter()
                .zip(faces)
                .fold(amount.flat, |sum, (die, &face)| sum.saturating_add(die.count * face as i32)),
        }
    }

    /// The dice as they are written: `d8`, `2d6+4`, `d20+3`.
    pub fn dice(&self) -> String {
        match self {
            Self::Face(sides) => format!("d{sides}"),
            Self::Sum(amount) => amount.to_string(),
            Self::D20 { bonus: 0, .. } => "d20".into(),
            Self::D20 { bonus, .. } => format!("d20{bonus:+}"),
            Self::Choice(choice) => crate::word::listed(&choice.options, "or"),
        }
    }

    #[cfg(feature = "app")]
    fn value_of_faces(&self, faces: &[i32]) -> Result<i32, Refusal> {
        let on = |face: i32, sides: u32| match u32::try_from(face) {
            Ok(face) if (1..=sides).contains(&face) => Ok(face),
            _ => Err(Refusal::new(format!("A d{sides} has no {face}. Give a face from 1 to {sides}."))),
        };
        match (self, faces) {
            (Self::Face(sides), &[face]) => Ok(on(face, *sides)? as i32),
            (Self::D20 { bonus, .. }, &[total]) if total > 20 && total <= 20 + bonus => {
                refuse!("A d20 has no {total}. If that is the total, type ={total}.")
            }
            (Self::D20 { .. }, &[face]) => Ok(on(face, 20)? as i32),
            (Self::D20 { edge, .. }, &[first, second]) if *edge != Edge::Plain => {
                Ok(edge.pick(on(first, 20)?, on(second, 20)?) as i32)
            }
            (Self::Sum(amount), &[sum]) => {
                let dice = Self::Sum(Amount { flat: 0, ..amount.clone() });
                // A lone -1d4 is answered with its face.
                let sum = if amount.pools.iter().all(|pool| pool.count < 0) { -sum.saturating_abs() } else { sum };
                Ok(dice.value_of_total(sum)? + amount.flat)
            }
            (Self::Sum(amount), _) if faces.len() == amount.dice_count() as usize => {
                let signed = |(die, &face): (Pool, _)| Ok(on(face, die.sides)? as i32 * die.count);
                Ok(self.each_die().into_iter().zip(faces).map(signed).sum::<Result<i32, Refusal>>()? + amount.flat)
            }
            _ => refuse!("{} numbers do not fit {}. Give one number, or one for each die.", faces.len(), self.dice()),
        }
    }
}

impl Question {
    /// Reads faces (`14`, `3 5`), the sum of the dice, a total (`=17`, `t17`), or nothing for "roll for me".
    #[cfg(feature = "app")]
    pub fn answer(&self, typed: &str) -> Result<Answer, Refusal> {
        let typed = typed.trim().to_lowercase();
        let number = |text: &str| {
            text.trim().parse::<i32>().map_err(|_| {
                let cure = "Give what the dice show, = and a total, or nothing to have it rolled.";
                Refusal::new(format!("\"{}\" is not a number. {cure}", plain(&typed)))
            })
        };
        let mut faces = Vec::new();
        let value = if typed.is_empty() {
            None
        } else if let Shape::Choice(choice) = &self.shape {
            choice.value_of(
                choice
                    .read(&typed)
                    .or_else(|why| choice.numbered().find(|it| it.0 == typed).map(|it| it.1).ok_or(why))?,
            )
        } else if let Some(total) = ["=", "total", "t"].iter().find_map(|mark| typed.strip_prefix(mark)) {
            Some(self.shape.value_of_total(number(total)?)?)
        } else {
            faces =
                typed.split([' ', ',', '+']).filter(|face| !face.is_empty()).map(number).collect::<Result<_, _>>()?;
            Some(self.shape.value_of_faces(&faces)?)
        };
        Ok(Answer::new(&self.ask, self.shape.clone(), value, faces.into_iter().map(i32::unsigned_abs).collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(shape: Shape, typed: &str) -> Result<Option<i32>, Refusal> {
        Question { ask: Ask::new(Label::Roll, CreatureId(1)), shape }.answer(typed).map(|answer| answer.value)
    }

    #[test]
    fn damage_takes_faces_their_sum_or_the_total() {
        let dice = || Shape::Sum("2d6+4".parse().unwrap());
        for typed in ["3 5", "3,5", "8", "=12", "t12"] {
            assert_eq!(value(dice(), typed), Ok(Some(12)), "{typed}");
        }
        assert!(value(dice(), "13").is_err());
        assert!(value(dice(), "7 1").is_err());
        assert_eq!(value(dice(), ""), Ok(None));
    }

    #[test]
    fn a_d20_total_gives_the_natural_roll() {
        let d20 = || Shape::D20 { edge: Edge::Disadvantage, bonus: 3 };
        assert_eq!(value(d20(), "=4"), Ok(Some(1)));
        assert_eq!(value(d20(), "17 6"), Ok(Some(6)));
        assert!(value(d20(), "=24").is_err());
        assert!(value(d20(), "22").unwrap_err().message.contains("=22"));
    }
}
