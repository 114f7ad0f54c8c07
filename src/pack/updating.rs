//! Bringing a campaign's copy of the built-in pack up to date, and leaving its house rules alone.

use std::sync::{Arc, LazyLock};

use super::{ConditionDef, Pack, RuleFile};
use crate::word::Id;

pub(super) static FORMAT_1: LazyLock<Arc<Pack>> =
    LazyLock::new(|| RuleFile::read(include_str!("format-1.toml")).expect("the old pack is tested").pack);

impl Pack {
    /// Today's form of each condition that it has as format 1 defined it, or that format 1 lacked.
    fn newer_conditions(&self) -> Vec<(Id, ConditionDef)> {
        let is_newer = |&(id, def): &(&Id, &ConditionDef)| {
            let own = self.conditions.get(id);
            own != Some(def) && own == FORMAT_1.conditions.get(id)
        };
        Self::built_in().conditions.iter().filter(is_newer).map(|(&id, def)| (id, def.clone())).collect()
    }

    pub fn is_outdated(&self) -> bool {
        !self.newer_conditions().is_empty()
    }

    /// A definition stays as it is if today's would name something that a house rule has removed.
    pub fn updated(&self) -> Self {
        self.newer_conditions().into_iter().fold(self.clone(), |pack, (id, def)| {
            let mut newer = pack.clone();
            newer.conditions.insert(id, def);
            if newer.checked().is_ok() { newer } else { pack }
        })
    }
}
