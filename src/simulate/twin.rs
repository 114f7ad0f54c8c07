//! The rules that the campaign's are compared with.

use std::sync::Arc;

use crate::pack::{DeathSaveBonus, OPTIONS, OptionInfo, Options, Pack, RuleFile, SaveTrigger};
use crate::refusal::{Refusal, refuse};
use crate::rules::Table;
use crate::word::{choose, listed, plain};

#[derive(Clone, Default)]
pub enum Twin {
    None,
    /// Fifth edition with no injuries and plain death saves.
    #[default]
    Standard,
    Other(Changes),
}

/// What another set of rules has in place of the campaign's.
#[derive(Clone, Default)]
pub struct Changes {
    /// Another pack, and the options that hold wherever it sets none.
    pub pack: Option<(RuleFile, Options)>,
    options: Vec<(&'static OptionInfo, String)>,
}

impl Changes {
    /// Takes a setting such as `massive-multiple=3`.
    pub fn set(&mut self, setting: &str) -> Result<(), Refusal> {
        let Some((name, value)) = setting.trim().split_once(['=', ' ']) else {
            refuse!("\"{}\" has no value. Write an option like this: massive-multiple=3", plain(setting));
        };
        let option = choose(name, OPTIONS.iter().map(|option| (option.name, option)))
            .map_err(|miss| Refusal::new(miss.explain(name, "option")))?;
        let Ok(chosen) = choose(value, option.spellings()) else {
            refuse!("{} cannot be \"{}\". Choose {}.", option.name, plain(value), listed((option.values)(), "or"));
        };
        self.options.push((option, chosen));
        Ok(())
    }

    fn describe(&self) -> String {
        let pack = self.pack.iter().map(|(rules, _)| format!("the pack \"{}\"", plain(&rules.pack.name)));
        listed(pack.chain(self.options.iter().map(|(option, value)| format!("{} {value}", option.name))), "and")
    }
}

/// One way of playing each run.
#[derive(Clone, Copy)]
pub enum Rules<'a> {
    Campaign,
    Standard,
    /// Between the two: injuries, with standard death saves.
    InjuriesOnly,
    Other(&'a Changes),
}

impl Twin {
    /// The campaign's rules, then the twin's, then any that lie between them.
    pub fn rule_sets(&self) -> Vec<Rules<'_>> {
        match self {
            Self::None => vec![Rules::Campaign],
            Self::Standard => vec![Rules::Campaign, Rules::Standard, Rules::InjuriesOnly],
            Self::Other(changes) => vec![Rules::Campaign, Rules::Other(changes)],
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Self::None => String::new(),
            Self::Standard => "standard fifth edition".into(),
            Self::Other(changes) => format!("the same with {}", changes.describe()),
        }
    }
}

impl Rules<'_> {
    /// A table under these rules that shares no reference count with another thread's.
    pub fn table(self, start: &Table) -> Table {
        let mut table = start.clone();
        if let Self::Other(Changes { pack: Some((rules, options)), .. }) = self {
            table.options = *options;
            table.adopt(rules);
        }
        table.pack = Arc::new(Pack::clone(&table.pack));
        (table.encounters, table.numbering) =
            (Arc::new((*start.encounters).clone()), Arc::new((*start.numbering).clone()));
        for creature in &mut table.creatures {
            (creature.name, creature.sheet) = (Arc::from(&*creature.name), Arc::new((*creature.sheet).clone()));
            if !self.has_injuries() {
                creature.injuries.clear();
            }
        }
        self.impose(&mut table);
        table
    }

    pub fn has_injuries(self) -> bool {
        !matches!(self, Self::Standard)
    }

    /// Their options hold, whatever a script's `option` lines say.
    pub fn impose(self, table: &mut Table) {
        let options = &mut table.options;
        match self {
            Self::Campaign => {}
            Self::InjuriesOnly => options.death_save_bonus = DeathSaveBonus::None,
            Self::Standard => {
                (options.crit_trigger, options.fall_trigger, options.massive_trigger) = (false, false, false);
                (options.save_trigger, options.death_save_bonus) = (SaveTrigger::Off, DeathSaveBonus::None);
            }
            Self::Other(changes) => changes.options.iter().for_each(|(option, value)| (option.set)(options, value)),
        }
    }
}
