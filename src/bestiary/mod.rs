//! The monsters that `add` knows: the built-in ones and the user's own.

use std::sync::Arc;

use crate::creature::Sheet;
use crate::pack::Edition;
use crate::word::{Miss, choose};

#[derive(Clone, Debug, Default)]
pub struct Bestiary {
    own: Vec<Arc<Sheet>>,
}

/// What to look for. An empty field matches everything.
#[derive(Clone, Debug, Default)]
pub struct Query {
    /// Words of the name or the type.
    pub text: String,
    pub kind: String,
    pub cr: Option<std::ops::RangeInclusive<crate::creature::Challenge>>,
}

impl Bestiary {
    /// The user's own monsters take the place of built-in ones of the same name.
    pub fn with_own(own: Vec<Arc<Sheet>>) -> Self {
        Self { own }
    }

    /// Every name that `find` knows, for completion.
    pub fn names(&self, _edition: Edition) -> Vec<&str> {
        self.own.iter().map(|sheet| sheet.name.as_str()).collect()
    }

    pub fn find(&self, typed: &str, _edition: Edition) -> Result<Arc<Sheet>, Miss> {
        choose(typed, self.own.iter().map(|sheet| (&sheet.name, sheet))).cloned()
    }

    pub fn search(&self, query: &Query, _edition: Edition) -> Vec<Arc<Sheet>> {
        self.own.iter().filter(|sheet| sheet.name.contains(&query.text)).cloned().collect()
    }
}
