//! Lines that depend only on who is at the table are worked out once, not in every run.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::script::Step;
use crate::command::Verb;
use crate::creature::Creature;
use crate::dice::CreatureId;
use crate::rules::Table;

/// Who is at the table, and who of them is alive: all that a name can depend on.
struct Roster {
    added: u32,
    numbering: Arc<BTreeMap<String, u32>>,
    creatures: Vec<(CreatureId, Arc<str>, bool)>,
}

impl Roster {
    fn of(table: &Table) -> Self {
        let creatures = table.creatures.iter().map(|it| (it.id, it.name.clone(), it.is_alive())).collect();
        Self { added: table.scene.added, numbering: table.numbering.clone(), creatures }
    }

    fn fits(&self, table: &Table) -> bool {
        let same = |((id, name, alive), it): (&(_, Arc<str>, _), &Creature)| {
            *id == it.id && *alive == it.is_alive() && (Arc::ptr_eq(name, &it.name) || *name == it.name)
        };
        (self.added, self.creatures.len()) == (table.scene.added, table.creatures.len())
            && self.creatures.iter().zip(&table.creatures).all(same)
            && self.numbering == table.numbering
    }
}

/// What one line came to, for the first few rosters that it met.
pub struct Memo<T>(Vec<(Roster, T)>);

impl<T> Memo<T> {
    const ROSTERS: usize = 32;

    pub fn new() -> Self {
        Self(Vec::new())
    }

    pub fn get(&self, table: &Table) -> Option<&T> {
        self.0.iter().find(|(roster, _)| roster.fits(table)).map(|(_, value)| value)
    }

    pub fn is_full(&self) -> bool {
        self.0.len() == Self::ROSTERS
    }

    pub fn keep(&mut self, table: &Table, value: T) {
        if !self.is_full() {
            self.0.push((Roster::of(table), value));
        }
    }
}

/// The newcomers that a stretch of lines brought.
pub struct Arrivals {
    creatures: Vec<Creature>,
    added: u32,
    numbering: Arc<BTreeMap<String, u32>>,
}

impl Arrivals {
    /// How many of these steps, from the first, bring creatures and arm them.
    pub fn stretch(steps: &[Step]) -> usize {
        let brings = |step: &Step| step.is(Verb::Add) || step.is(Verb::Deploy);
        if !steps.first().is_some_and(brings) {
            return 0;
        }
        steps.iter().take_while(|step| brings(step) || step.is(Verb::Action)).count()
    }

    /// Absent if the lines also changed someone who was there before.
    pub fn between(before: &Table, after: &Table) -> Option<Self> {
        let (old, new) = after.creatures.split_at_checked(before.creatures.len())?;
        let untouched = |(now, was): (&Creature, &Creature)| Arc::ptr_eq(&now.sheet, &was.sheet) && now == was;
        let arrivals =
            || Self { creatures: new.to_vec(), added: after.scene.added, numbering: after.numbering.clone() };
        old.iter().zip(&before.creatures).all(untouched).then(arrivals)
    }

    pub fn come_to(&self, table: &mut Table) {
        table.creatures.extend_from_slice(&self.creatures);
        (table.scene.added, table.numbering) = (self.added, self.numbering.clone());
    }
}
