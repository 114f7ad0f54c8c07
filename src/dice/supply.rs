//! Where a die that is newly needed comes from: faces given after `@`, answers from the table, and ours for the rest.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Answer, Ask, Choice, CreatureId, Label, Played, Question, Random, Roller, Shape, Stake, Stop};
use crate::refusal::{Refusal, RefusalKind};
use crate::word::{Id, words};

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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum GivenFace {
    Face(u32),
    /// `t17`: the announced total of a whole roll.
    Total(i32),
    /// The d20 that counted, however many were rolled.
    Natural(i32),
    /// `?`: a whole roll left to us.
    Ours,
    /// `uncanny-dodge=yes`: the answer to a choice of this feature.
    Choice {
        of: Id,
        answer: Id,
    },
    /// `divine-smite=2?`: the same, dropped if there is no chance to use it so.
    IfAble {
        of: Id,
        answer: Id,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Given {
    pub label: Label,
    /// Set by `save:Ada=14`, which only that creature's roll takes.
    pub who: Option<CreatureId>,
    pub face: GivenFace,
    /// Where it was typed, if it was.
    #[serde(skip)]
    pub span: Option<Range<usize>>,
}

impl PartialEq for Given {
    fn eq(&self, other: &Self) -> bool {
        (self.label, self.who, self.face) == (other.label, other.who, other.face)
    }
}

impl Given {
    fn refusal(&self, message: String) -> Refusal {
        Refusal { span: self.span.clone(), ..Refusal::new(message).of_kind(RefusalKind::Dice) }
    }
}

/// The new dice of one attempt, which may span many commands.
pub struct DiceSupply<'a> {
    random: &'a mut Random,
    mode: DiceMode,
    given: Vec<Given>,
    /// From the attempt before, with the table's latest answer.
    kept: Vec<Answer>,
    rolled: Vec<Answer>,
    /// The character whose player leaves their own dice to us.
    rolled_for: Option<CreatureId>,
    /// Present while looking ahead: what would have been asked, and was rolled instead.
    passed: Option<Vec<Question>>,
}

impl<'a> DiceSupply<'a> {
    pub fn new(random: &'a mut Random, mode: DiceMode, given: Vec<Given>, kept: Vec<Answer>) -> Self {
        Self { random, mode, given, kept, rolled: Vec::new(), rolled_for: None, passed: None }
    }

    pub fn rolling_for(self, rolled_for: Option<CreatureId>) -> Self {
        Self { rolled_for, ..self }
    }

    /// It goes on past each question, and stops only where what follows may never happen: at an attack roll, or at a
    /// chance to stop a spell.
    pub fn looking_ahead(self) -> Self {
        Self { passed: Some(Vec::new()), ..self }
    }

    /// The questions that it went past, in order.
    pub fn passed(self) -> Vec<Question> {
        self.passed.unwrap_or_default()
    }

    fn put_to_the_table(&mut self, ask: &Ask, shape: &Shape) -> Played {
        let question = Question { ask: *ask, shape: shape.clone() };
        match &mut self.passed {
            Some(passed) if !matches!(shape, Shape::Choice(Choice { stake: Stake::Spell, .. })) => {
                passed.push(question)
            }
            _ => return Err(Stop::Asked(Box::new(question))),
        }
        Ok(())
    }

    /// The given faces that no rule has taken.
    pub fn unused(&self) -> impl Iterator<Item = &Given> {
        self.given.iter().filter(|given| !matches!(given.face, GivenFace::Ours | GivenFace::IfAble { .. }))
    }

    /// For an attempt that came to its end. A given face that no rule took refuses it.
    pub fn finish(&self) -> Result<(), Refusal> {
        self.unused().next().map_or(Ok(()), |given| {
            let cause = match given.face {
                GivenFace::Choice { of, .. } => format!("There was no chance to use {of} here"),
                _ => format!("This {} die was not needed", given.label),
            };
            Err(given.refusal(format!("{cause}, so nothing was done. Leave it out.")))
        })
    }

    /// Every roll so far, for the next attempt after one that had to ask.
    pub fn keep(mut self) -> Vec<Answer> {
        self.rolled.append(&mut self.kept);
        self.rolled
    }

    /// The places of the given faces that this roll would take, in order.
    fn given_for(&self, ask: &Ask) -> impl Iterator<Item = usize> {
        let (label, about, given) = (ask.label, ask.about, &self.given);
        let fits = move |it: &Given| match it.face {
            GivenFace::Choice { of, .. } | GivenFace::IfAble { of, .. } => label == Label::Choice && about == Some(of),
            _ => it.label == label,
        };
        let held_by = move |who| (0..given.len()).filter(move |&at| given[at].who == who && fits(&given[at]));
        held_by(Some(ask.who)).chain(held_by(None))
    }

    /// Whether what is given settles the whole of this roll.
    pub(super) fn gives_whole(&self, ask: &Ask, shape: &Shape) -> bool {
        let mut given = self.given_for(ask).map(|place| self.given[place].face).peekable();
        match given.peek() {
            None | Some(GivenFace::Ours) => false,
            Some(GivenFace::Total(_) | GivenFace::Natural(_) | GivenFace::Choice { .. }) => true,
            Some(&GivenFace::IfAble { answer, .. }) => {
                matches!(shape, Shape::Choice(it) if it.read(answer.as_str()).is_ok())
            }
            Some(GivenFace::Face(_)) => given.count() >= shape.each_die().len(),
        }
    }

    fn take_kept(&mut self, ask: &Ask, shape: &Shape) -> Option<Answer> {
        let fits = |kept: &Answer| kept.is_for(ask) && kept.shape.same_dice(shape);
        self.kept.iter().position(fits).map(|place| self.kept.remove(place))
    }

    /// Whether an earlier attempt has this roll.
    pub(super) fn has_kept(&self, ask: &Ask, shape: &Shape) -> bool {
        self.kept.iter().any(|kept| kept.is_for(ask) && kept.shape.same_dice(shape))
    }

    /// One that is left unanswered is kept too, so that a later answer finds its own chance.
    pub(super) fn choose(&mut self, ask: &Ask, choice: &Choice, matters: bool) -> Played<Answer> {
        let shape = Shape::Choice(choice.clone());
        let (kept, place) = (self.take_kept(ask, &shape), self.given_for(ask).next());
        let chosen = match (place.map(|place| self.given.remove(place)), kept) {
            (Some(given @ Given { face: GivenFace::Choice { answer, .. }, .. }), _) => {
                Some(choice.read(answer.as_str()).map_err(|why| given.refusal(why.message))?)
            }
            (Some(Given { face: GivenFace::IfAble { answer, .. }, .. }), _)
                if let Ok(option) = choice.read(answer.as_str()) =>
            {
                Some(option)
            }
            (_, Some(kept)) => kept.chosen(),
            _ if matters && matches!(self.mode, DiceMode::Ask | DiceMode::Table) => {
                self.put_to_the_table(ask, &shape).map(|()| None)?
            }
            _ => None,
        };
        let answer = Answer::new(ask, shape, chosen.and_then(|option| choice.value_of(option)), Vec::new());
        self.rolled.push(answer.clone());
        Ok(answer)
    }

    /// `real` is whether the table rolls this die itself, under [`DiceMode::Table`].
    pub(super) fn roll(&mut self, ask: &Ask, shape: Shape, real: bool) -> Played<Answer> {
        let (kept, dice, label) = (self.take_kept(ask, &shape), shape.each_die(), ask.label);
        let (mut faces, mut total, mut ours) = (Vec::new(), None, kept.is_some());
        while faces.len() < dice.len() && total.is_none() {
            let Some(place) = self.given_for(ask).next() else { break };
            let (given, sides) = (self.given.remove(place), dice[faces.len()].sides);
            match given.face {
                GivenFace::Face(face) if (1..=sides).contains(&face) => faces.push(face),
                GivenFace::Face(face) => {
                    return Err(given
                        .refusal(format!("The {label} die is a d{sides} here, which has no {face}."))
                        .into());
                }
                GivenFace::Natural(face @ 1..=20) if matches!(shape, Shape::D20 { .. }) => total = Some(face),
                GivenFace::Natural(face) => {
                    let message = format!("The {label} roll is {} here, which has no natural {face}.", shape.dice());
                    return Err(given.refusal(message).into());
                }
                GivenFace::Total(all) => {
                    total = Some(shape.value_of_total(all).map_err(|why| given.refusal(why.message))?)
                }
                GivenFace::Ours | GivenFace::Choice { .. } | GivenFace::IfAble { .. } => {
                    ours = true;
                    break;
                }
            }
        }
        let answer = match (total, kept) {
            (Some(_), _) => Answer::new(ask, shape, total, Vec::new()),
            (_, Some(kept)) if kept.value.is_some() && faces.len() < dice.len() => {
                Answer::new(ask, shape, kept.value, kept.faces)
            }
            _ => {
                match self.mode {
                    _ if faces.len() == dice.len() => {}
                    _ if label == Label::Attack && self.passed.is_some() => {
                        return Err(Stop::Asked(Box::new(Question { ask: *ask, shape })));
                    }
                    _ if ours || (self.rolled_for == Some(ask.who) && ask.roller == Roller::Own) => {}
                    DiceMode::Given => {
                        let message =
                            format!("The {label} die ({}) was not given. Add its face: @ {label}=N.", shape.dice());
                        return Err(Refusal::new(message).of_kind(RefusalKind::Dice).into());
                    }
                    DiceMode::Table if !real => {}
                    DiceMode::Ask | DiceMode::Table => self.put_to_the_table(ask, &shape)?,
                    DiceMode::Auto => {}
                }
                faces.extend(dice[faces.len()..].iter().map(|die| self.random.roll(die.sides)));
                let value = shape.value_of(&faces);
                Answer::new(ask, shape, Some(value), faces)
            }
        };
        self.rolled.push(answer.clone());
        Ok(answer)
    }
}
