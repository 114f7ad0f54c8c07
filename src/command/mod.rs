//! What can be asked of the table, as typed data that holds creatures by id.
//!
//! `syntax` reads it from text and prints it back, forms build it, and `execute` plays it.

mod creatures;
mod key;
mod request;
mod typed;
mod verb;

pub use creatures::Role;
pub use key::{Bonus, Count, Distance, IdList, Key, Switch};
pub use request::{Correction, Edit, Look, Order, QuickEdit, Request};
pub use typed::{Add, ArmorChange, Blow, Command, ConditionChange, Lasts, Mob, Opening, Use};
pub use verb::Verb;
