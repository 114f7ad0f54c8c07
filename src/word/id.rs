//! Ids from the rule pack.

use std::borrow::Cow;
use std::fmt;
use std::hash::BuildHasher;

use internment::Intern;
use rustc_hash::FxBuildHasher;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};

use super::escaping::plain;
use super::matching::slug;

/// A word that a pack defines, such as `broken-ribs`. Stored as text, compared as a pointer.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Id(Intern<String>);

impl Id {
    /// `Broken Ribs`, `broken_ribs` and `broken-ribs` are one id.
    pub fn new(text: &str) -> Self {
        Self(Intern::new(slug(&plain(text))))
    }

    pub fn as_str(self) -> &'static str {
        self.0.as_ref()
    }

    /// For a set in which two ids may share a bit, so that only its absence is certain.
    #[inline]
    pub fn bit(self) -> u64 {
        1 << (FxBuildHasher.hash_one(self) % u64::from(u64::BITS))
    }

    /// For a sentence: `black fire`.
    pub fn spoken(self) -> String {
        self.as_str().replace('-', " ")
    }
}

impl From<String> for Id {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl From<Id> for String {
    fn from(id: Id) -> Self {
        id.as_str().to_owned()
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl JsonSchema for Id {
    fn schema_name() -> Cow<'static, str> {
        "Id".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        schemars::json_schema!({ "title": "Id", "type": "string" })
    }
}
