//! A script, read once for all its runs.

use crate::command::{History, Reading, Scripted};
use crate::limits;
use crate::refusal::Refusal;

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
}

impl Step {
    pub fn is(&self, name: &str) -> bool {
        self.command.name() == name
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
            match Scripted::read(line).map_err(fault)? {
                Reading::Nothing | Reading::History(History::Log { .. }) => {}
                Reading::Act(_) if steps.len() == limits::SIMULATED_LINES => {
                    return Err(refuse(&format!("A simulated script has at most {} commands.", steps.len())));
                }
                Reading::Act(command) => {
                    steps.push(Step { number, command });
                    undone.clear();
                }
                Reading::History(History::Undo) => {
                    undone.push(steps.pop().ok_or_else(|| refuse("There is nothing to undo."))?);
                }
                Reading::History(History::Redo) => {
                    steps.push(undone.pop().ok_or_else(|| refuse("There is nothing to redo."))?);
                }
                Reading::History(_) => {
                    return Err(refuse("This corrects one throw of the dice. To simulate, change the line before it."));
                }
            }
        }
        let has_turns = steps.extract_if(.., |step| step.is("next") || step.is("end")).count() > 0;
        if !steps.iter().any(|step| step.is("fight")) {
            return Err(
                Refusal::new("The script has no fight to simulate. Add both sides, then the line: fight").into()
            );
        }
        Ok(Self { steps, has_turns })
    }
}
