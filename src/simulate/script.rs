//! A script, read once for all its runs.

use super::scripted::Scripted;
use crate::command::Verb;
use crate::limits;
use crate::refusal::Refusal;
use crate::rules::Rest;
use crate::syntax::ParsedLine;

/// Why a script cannot be simulated.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The number and text of the line at fault, if one is.
    pub line: Option<(usize, String)>,
    pub refusal: Refusal,
}

impl From<Refusal> for Fault {
    fn from(refusal: Refusal) -> Self {
        Self { line: None, refusal }
    }
}

pub struct Step {
    /// Counted from 1, blank lines included.
    pub number: usize,
    pub command: Scripted,
    pub ahead: Ahead,
}

/// How many fights there are from one step on, its own included.
#[derive(Clone, Copy, Default)]
pub struct Ahead {
    pub before_a_rest: u32,
    pub before_a_long_rest: u32,
}

impl Step {
    pub fn is(&self, verb: Verb) -> bool {
        self.command.0.verb == verb
    }

    pub fn fault(&self, refusal: Refusal) -> Fault {
        Fault { line: Some((self.number, self.command.line().to_owned())), refusal }
    }
}

pub struct Script {
    /// The lines that change the table.
    pub steps: Vec<Step>,
    /// Whether it has `next` or `end`, which have nothing left to do.
    pub has_turns: bool,
}

impl Script {
    pub fn read(text: &str) -> Result<Self, Fault> {
        let (mut steps, mut undone) = (Vec::new(), Vec::new());
        for (number, line) in (1..).zip(text.lines()) {
            let fault = |refusal| Fault { line: Some((number, line.to_owned())), refusal };
            let refuse = |message: &str| fault(Refusal::new(message));
            let Some(parsed) = ParsedLine::new(line).map_err(fault)?.filter(|it| !it.only_looks()) else { continue };
            match parsed.verb {
                Verb::Undo => {
                    undone.push(steps.pop().ok_or_else(|| refuse("There is nothing to undo."))?);
                }
                Verb::Redo => {
                    steps.push(undone.pop().ok_or_else(|| refuse("There is nothing to redo."))?);
                }
                Verb::Amend | Verb::Succeed | Verb::Correct | Verb::Insert | Verb::Retract => {
                    return Err(refuse("This corrects one throw of the dice. To simulate, change the line before it."));
                }
                _ if steps.len() == limits::SIMULATED_LINES => {
                    return Err(refuse(&format!("A simulated script has at most {} commands.", steps.len())));
                }
                _ => {
                    steps.push(Step { number, command: Scripted(parsed), ahead: Ahead::default() });
                    undone.clear();
                }
            }
        }
        let has_turns = steps.extract_if(.., |step| step.is(Verb::Next) || step.is(Verb::End)).count() > 0;
        if !steps.iter().any(|step| step.is(Verb::Fight)) {
            return Err(
                Refusal::new("The script has no fight to simulate. Add both sides, then the line: fight").into()
            );
        }
        let mut ahead = Ahead::default();
        for step in steps.iter_mut().rev() {
            match step.command.0.rest() {
                Some(Rest::Long) => ahead = Ahead::default(),
                Some(Rest::Short) => ahead.before_a_rest = 0,
                None => {
                    let fights = u32::from(step.is(Verb::Fight));
                    (ahead.before_a_rest, ahead.before_a_long_rest) =
                        (ahead.before_a_rest + fights, ahead.before_a_long_rest + fights);
                }
            }
            step.ahead = ahead;
        }
        Ok(Self { steps, has_turns })
    }
}
