//! The name of a feature or a spell, as it is shown.

use std::borrow::Cow;
use std::fmt;

use internment::Intern;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};

use super::escaping::plain;

/// Small enough for an event to carry, so the log can name what has ended or left since.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Name(Intern<String>);

impl Name {
    pub fn new(text: &str) -> Self {
        Self(Intern::new(plain(text)))
    }

    pub fn as_str(self) -> &'static str {
        self.0.as_ref()
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl From<Name> for String {
    fn from(name: Name) -> Self {
        name.as_str().to_owned()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl JsonSchema for Name {
    fn schema_name() -> Cow<'static, str> {
        "Name".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        schemars::json_schema!({ "type": "string", "maxLength": crate::limits::NAME })
    }
}
