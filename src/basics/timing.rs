//! What doing something takes.

use crate::word::words;

words! {
    #[derive(Default)]
    pub enum Timing {
        #[default]
        Action,
        Bonus,
        Reaction,
        Legendary,
        /// On initiative count 20.
        Lair,
    }
}
