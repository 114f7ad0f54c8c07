//! The vocabulary of features, traits and spells: typed data, with no scripting. `docs/features.md` teaches it.

mod class;
mod definition;
mod formula;
mod numbers;
mod predicate;
mod step;
mod summons;
mod told;
mod trigger;

pub use class::{ClassDef, Grants, Progression};
pub use definition::{Feature, Figure, Lasting, Passive, Refill, ShapeRule, Treats, TurnEdge};
pub use formula::{DamageFormula, Formula, Operator, Term, Variable};
pub use numbers::{Numbers, cantrip_tier};
pub use predicate::{Predicate, State};
pub use step::{DiceRule, Step, Tally};
pub use summons::{SummonedAction, SummonedBlock};
pub use told::{Circumstance, Told};
pub use trigger::{Gate, Part, Recipient, Trigger, When, Whose};
