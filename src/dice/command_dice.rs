//! The dice of one command: faces given after `@`, answers from the table, and ours for the rest.

use super::{Amount, Answer, Ask, CreatureId, Dice, Edge, Label, Played, Question, Random, Shape, Stop};
use crate::refusal::{Refusal, RefusalKind};
use crate::word::words;

words! {
    /// What becomes of a die that was not given.
    pub enum DiceMode {
        /// It is rolled.
        Auto,
        /// It is asked for.
        Ask,
        /// The command is refused.
        Given,
        /// It is asked for or rolled, as the campaign has chosen for characters and for monsters.
        Table,
    }
}

/// One entry of a list after `@`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GivenFace {
    Face(u32),
    /// `t17`: the announced total of a whole roll.
    Total(i32),
    /// The d20 that counted, however many were rolled.
    Natural(i32),
    /// `?`: a whole roll left to us.
    Ours,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Given {
    pub label: Label,
    /// Set by `save:Ada=14`, which only that creature's roll takes.
    pub who: Option<CreatureId>,
    pub face: GivenFace,
    pub span: std::ops::Range<usize>,
}

pub struct CommandDice<'a> {
    random: &'a mut Random,
    mode: DiceMode,
    /// Whether the table rolls this die itself, under [`DiceMode::Table`].
    real: &'a dyn Fn(&Ask) -> bool,
    given: Vec<Given>,
    kept: Vec<Answer>,
    rolled: Vec<Answer>,
}

impl<'a> CommandDice<'a> {
    pub fn new(
        random: &'a mut Random,
        mode: DiceMode,
        real: &'a dyn Fn(&Ask) -> bool,
        given: Vec<Given>,
        kept: Vec<Answer>,
    ) -> Self {
        Self { random, mode, real, given, kept, rolled: Vec::new() }
    }

    /// The rolls of a finished command. A given face that no rule took refuses it.
    pub fn finish(self) -> Result<Vec<Answer>, Refusal> {
        match self.given.into_iter().find(|given| given.face != GivenFace::Ours) {
            None => Ok(self.rolled),
            Some(Given { label, span, .. }) => {
                let message = format!("This {label} die was not needed, so nothing was done. Leave it out.");
                Err(Refusal::new(message).at(span))
            }
        }
    }

    /// Every roll so far, for the next attempt at a command that had to ask.
    pub fn keep(mut self) -> Vec<Answer> {
        self.rolled.append(&mut self.kept);
        self.rolled
    }

    fn next_given(&self, ask: &Ask) -> Option<usize> {
        let held_by = |who| self.given.iter().position(|given| given.label == ask.label && given.who == who);
        held_by(Some(ask.who)).or_else(|| held_by(None))
    }

    fn take_kept(&mut self, ask: &Ask, shape: &Shape) -> Option<Answer> {
        let fits = |kept: &Answer| kept.label == ask.label && kept.who == ask.who && kept.shape.same_dice(shape);
        self.kept.iter().position(fits).map(|place| self.kept.remove(place))
    }

    fn settle(&mut self, ask: &Ask, shape: Shape) -> Played<i32> {
        let kept = self.take_kept(ask, &shape);
        let (mut faces, mut total, mut ours) = (Vec::new(), None, kept.is_some());
        let dice = sides_of(&shape);
        while faces.len() < dice.len() && total.is_none() {
            let Some(given) = self.next_given(ask).map(|place| self.given.remove(place)) else { break };
            let sides = dice[faces.len()];
            match given.face {
                GivenFace::Face(face) if (1..=sides).contains(&face) => faces.push(face),
                GivenFace::Face(face) => {
                    let message = format!("The {} die is a d{sides} here, which has no {face}.", ask.label);
                    return Err(Refusal::new(message).at(given.span).into());
                }
                GivenFace::Natural(face @ 1..=20) if matches!(shape, Shape::D20 { .. }) => total = Some(face),
                GivenFace::Natural(face) => {
                    let message =
                        format!("The {} roll is {} here, which has no natural {face}.", ask.label, shape.dice());
                    return Err(Refusal::new(message).at(given.span).into());
                }
                GivenFace::Total(all) => total = Some(shape.value_of_total(all).map_err(|why| why.at(given.span))?),
                GivenFace::Ours => {
                    ours = true;
                    break;
                }
            }
        }
        let settled = total.or(kept.and_then(|kept| kept.value).filter(|_| faces.len() < dice.len()));
        if settled.is_none() && faces.len() < dice.len() {
            match self.mode {
                _ if ours => {}
                DiceMode::Given => {
                    let (label, dice) = (ask.label, shape.dice());
                    let message = format!("The {label} die ({dice}) was not given. Add its face: @ {label}=N.");
                    return Err(Refusal::new(message).of_kind(RefusalKind::Dice).into());
                }
                DiceMode::Table if !(self.real)(ask) => {}
                DiceMode::Ask | DiceMode::Table => return Err(Stop::Asked(Box::new(Question { ask: *ask, shape }))),
                DiceMode::Auto => {}
            }
            faces.extend(dice[faces.len()..].iter().map(|&sides| self.random.roll(sides)));
        }
        let value = match settled {
            Some(value) => value,
            None => value_of(&shape, ask, faces)?,
        };
        self.rolled.push(Answer { label: ask.label, who: ask.who, shape, value: Some(value) });
        Ok(value)
    }
}

fn sides_of(shape: &Shape) -> Vec<u32> {
    match shape {
        Shape::Face(sides) => vec![*sides],
        Shape::Sum(amount) => amount.pools.iter().flat_map(|pool| (0..pool.count.abs()).map(|_| pool.sides)).collect(),
        Shape::D20 { edge: Edge::Plain, .. } => vec![20],
        Shape::D20 { .. } => vec![20, 20],
    }
}

/// Faces lying on the table, read by the same arithmetic as any other dice.
struct Lying(std::vec::IntoIter<u32>);

impl Dice for Lying {
    fn face(&mut self, _: &Ask, _: u32) -> Played<u32> {
        Ok(self.0.next().unwrap_or(1))
    }
}

fn value_of(shape: &Shape, ask: &Ask, faces: Vec<u32>) -> Played<i32> {
    let mut lying = Lying(faces.into_iter());
    match shape {
        Shape::Face(sides) => Ok(lying.face(ask, *sides)? as i32),
        Shape::Sum(amount) => lying.sum(ask, amount),
        Shape::D20 { edge, bonus } => Ok(lying.d20(ask, *edge, *bonus)? as i32),
    }
}

impl Dice for CommandDice<'_> {
    // Kept answers come from a file, so they are held to the die.
    fn face(&mut self, ask: &Ask, sides: u32) -> Played<u32> {
        Ok(self.settle(ask, Shape::Face(sides))?.unsigned_abs().clamp(1, sides.max(1)))
    }

    fn sum(&mut self, ask: &Ask, amount: &Amount) -> Played<i32> {
        if amount.pools.is_empty() {
            return Ok(amount.flat);
        }
        Ok(self.settle(ask, Shape::Sum(amount.clone()))?.clamp(amount.least(), amount.most()))
    }

    fn d20(&mut self, ask: &Ask, edge: Edge, bonus: i32) -> Played<u32> {
        Ok(self.settle(ask, Shape::D20 { edge, bonus })?.unsigned_abs().clamp(1, 20))
    }
}
