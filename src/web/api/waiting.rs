//! A waiting command, as the API shows it.

use schemars::JsonSchema;
use serde::Serialize;

use crate::narrate::Prompt;
use crate::tracker::Pending;

/// A die that a command waits for.
#[derive(Serialize, JsonSchema)]
pub struct Waiting {
    /// Each die has a new one, so that it is answered once.
    id: i64,
    /// The command that waits.
    line: String,
    #[serde(flatten)]
    prompt: Prompt,
}

impl Waiting {
    /// One for each die that these commands ask for now.
    pub fn all(pending: &[Pending]) -> Vec<Self> {
        pending
            .iter()
            .flat_map(|it| it.dice().map(|die| Self { id: die.id, line: it.line.clone(), prompt: die.prompt }))
            .collect()
    }
}

impl From<Pending> for Waiting {
    fn from(Pending { id, line, prompt, .. }: Pending) -> Self {
        Self { id, line, prompt }
    }
}
