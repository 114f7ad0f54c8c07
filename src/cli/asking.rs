//! Asking the table for real dice, one at a time, until a command has all that it needs.

use itertools::Itertools;

use super::print::{ASKING, PLAIN, Printer};
use crate::dice::{Edge, Shape};
use crate::execute::Reply;
use crate::narrate::{Fact, Line};
use crate::refusal::Refusal;
use crate::store::Campaign;
use crate::tracker::{Pending, Step};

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
    pub const WAYS: &str = "Enter rolls it for you, \"all\" rolls the rest too, and \"cancel\" drops the command.";

    pub fn new(pending: Pending) -> Self {
        Self { pending, told: Vec::new() }
    }

    /// What was not told while dice were being asked for.
    pub fn news(&self, lines: &[Line]) -> Vec<Line> {
        let mut told = self.told.iter().into_group_map_by(|line| line.who);
        let untold = |line: &Line| {
            let earlier = told.entry(line.who).or_default();
            let Some(place) = earlier.iter().position(|old| is_same_event(old, line)) else {
                return Some(line.clone());
            };
            let old = earlier.remove(place);
            (old.kind != line.kind).then(|| injury_alone(old, line).unwrap_or_else(|| line.clone()))
        };
        lines.iter().filter_map(untold).collect()
    }

    pub fn show(&mut self, out: &mut Printer) -> std::io::Result<()> {
        let prompt = &self.pending.prompt;
        out.lines(&self.news(&prompt.so_far))?;
        self.told.clone_from(&prompt.so_far);
        out.styled(ASKING, 0, &format!("{}? {}", prompt.title, prompt.dice))?;
        out.columns(&faces(&prompt.faces))?;
        prompt.hint.iter().try_for_each(|hint| out.styled(PLAIN, 2, hint))
    }

    /// What may be typed for this die. It is the prompt, since a total given as a face would be misread.
    pub fn wanted(&self) -> &'static str {
        match &self.pending.prompt.shape {
            Shape::Face(_) | Shape::D20 { edge: Edge::Plain, bonus: 0 } => "face",
            Shape::D20 { edge: Edge::Plain, .. } => "face or =total",
            Shape::Choice(_) => "answer",
            Shape::D20 { .. } => "both faces or =total",
            Shape::Sum(amount) => match (amount.dice_count(), amount.flat) {
                (1, 0) => "face",
                (1, _) => "face or =total",
                (_, 0) => "sum",
                _ => "sum of dice or =total",
            },
        }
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

/// Whether two of a creature's lines, from two tries at one command, tell of the same thing.
fn is_same_event(old: &Line, new: &Line) -> bool {
    // A blow's line becomes an injury's once the injury is known.
    let is_blow = matches!(new.fact, Some(Fact::Damage { .. }));
    old.fact == new.fact && (is_blow || (old.kind, old.amount, old.injury) == (new.kind, new.amount, new.injury))
}

/// An injury's line without the words of its blow, which were printed already.
fn injury_alone(blow: &Line, injury: &Line) -> Option<Line> {
    let rest = injury.text.strip_prefix(blow.text.trim_end_matches('.'))?.strip_prefix(':')?;
    Some(Line { text: format!("{}:{rest}", injury.creature.as_ref()?), ..injury.clone() })
}

/// `1 Broken Arm`, `2-3 Concussion`.
fn faces(meanings: &[String]) -> Vec<String> {
    let mut last = 0;
    let run = |(count, meaning): (usize, &String)| {
        last += count;
        if count == 1 { format!("{last} {meaning}") } else { format!("{}-{last} {meaning}", last + 1 - count) }
    };
    meanings.iter().dedup_with_count().map(run).collect()
}
