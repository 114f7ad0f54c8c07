//! What a creature keeps of itself while it has another's form.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::sheet::Sheet;
use crate::word::{Id, is_default};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Shaped {
    /// The name of the form's stat block.
    pub form: String,
    /// The lasting effect that gives it.
    pub lasting: Id,
    pub own: Arc<Sheet>,
    /// Its own hit points and what was drained of them, while it has the form's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hp: Option<(i32, i32)>,
    /// Of its own actions.
    #[serde(default, skip_serializing_if = "is_default")]
    pub uses_spent: Vec<u8>,
    /// Entries with a higher number were suffered in this shape.
    #[serde(default, skip_serializing_if = "is_default")]
    pub injuries_before: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub ends_with_temporary: bool,
}
