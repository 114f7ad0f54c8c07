//! Asking the table for real dice, one at a time, until a command has all that it needs.

use itertools::Itertools;

use super::print::{ASKING, PLAIN, Printer};
use crate::command::Reply;
use crate::dice::{Edge, Shape};
use crate::narrate::Line;
use crate::refusal::Refusal;
use crate::store::{Campaign, Pending, Step};

/// Rolls this die and all that follow.
const ALL: &str = "all";

pub struct Asking {
    pub pending: Pending,
    /// What the command has told so far, which is not told again.
    told: Vec<Line>,
}

pub enum Answered {
    Done(Box<Reply>),
    /// It needs another die.
    Again,
    Cancelled,
}

impl Asking {
    pub const CANCEL: &str = "cancel";

    pub fn new(pending: Pending) -> Self {
        Self { pending, told: Vec::new() }
    }

    /// The lines that were not told while dice were being asked for.
    pub fn news(&self, lines: &[Line]) -> Vec<Line> {
        let mut told = self.told.iter().map(|line| (&line.text, &line.why)).counts();
        let mut news = Vec::new();
        for line in lines {
            match told.get_mut(&(&line.text, &line.why)) {
                Some(left @ 1..) => *left -= 1,
                _ => news.push(line.clone()),
            }
        }
        news
    }

    pub fn show(&mut self, out: &mut Printer) -> std::io::Result<()> {
        let prompt = &self.pending.prompt;
        let news = self.news(&prompt.so_far);
        out.lines(&news)?;
        self.told.extend(news);
        out.styled(ASKING, 0, &format!("{}. Roll {}.", prompt.title, prompt.dice))?;
        if !prompt.faces.is_empty() {
            out.styled(PLAIN, 2, &faces(&prompt.faces))?;
        }
        prompt.hint.iter().try_for_each(|hint| out.styled(PLAIN, 2, hint))
    }

    /// What may be typed for this die.
    pub fn ways(&self) -> String {
        let given = match &self.pending.prompt.shape {
            Shape::Face(_) => "The face",
            Shape::D20 { edge: Edge::Plain, .. } => "The face, or =TOTAL",
            Shape::D20 { .. } => "The face that counts, or both, or =TOTAL",
            Shape::Sum(amount) if amount.dice_count() == 1 => "The face, or =TOTAL",
            Shape::Sum(amount) if amount.flat == 0 => "Their sum",
            Shape::Sum(_) => "The sum of the dice, or =TOTAL",
        };
        format!("{given}. Enter rolls it, \"{ALL}\" rolls the rest, \"{}\" gives up.", Self::CANCEL)
    }

    /// Whether this is an answer, and so not a command.
    pub fn understands(&self, typed: &str) -> bool {
        [ALL, Self::CANCEL].iter().any(|word| typed.trim().eq_ignore_ascii_case(word))
            || self.pending.prompt.answer(typed).is_ok()
    }

    /// A refusal leaves the same die waiting.
    pub fn answer(&mut self, campaign: &mut Campaign, typed: &str) -> Result<Answered, Refusal> {
        let step = match typed.trim().to_lowercase().as_str() {
            ALL => campaign.roll_the_rest(self.pending.id)?,
            Self::CANCEL => return campaign.dismiss(self.pending.id).map(|()| Answered::Cancelled),
            _ => campaign.answer(self.pending.id, typed)?,
        };
        Ok(match step {
            Step::Done(reply) => Answered::Done(reply),
            Step::Asks(pending) => {
                self.pending = *pending;
                Answered::Again
            }
            Step::Nothing => Answered::Cancelled,
        })
    }
}

/// `1 Broken Arm, 2-3 Concussion`.
fn faces(meanings: &[String]) -> String {
    let mut last = 0;
    let run = |(count, meaning): (usize, &String)| {
        last += count;
        if count == 1 { format!("{last} {meaning}") } else { format!("{}-{last} {meaning}", last + 1 - count) }
    };
    meanings.iter().dedup_with_count().map(run).join(", ")
}
