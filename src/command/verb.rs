//! The first word of a line.

use crate::word::words;

words! {
    pub enum Verb {
        Add, Set, Action, Show, Odds, Fight, Next, End, Initiative, Hit, Attack, Save, Fall, Move, Roll, Heal, Temp,
        Condition, Deathsave, Stabilize, Down, Kill, Revive, Recharge, Fix, Repair, Surgery, Rest, Spend, Wait, Clock,
        Injure, Cure, Hold, Armor, Hide, Reveal, Remove, Clear, Bestiary, Prepare, Deploy, Forget, Option, Dice,
        Use, Cast, Shape, Within, Escape, Spells, Downtime, Difficulty, Xp, Note,
        Undo, Redo, Amend, Succeed, Correct, Insert, Retract, Log, Help,
    }
}

impl Verb {
    /// It moves the game on, so while it waits for a die it goes stale if the game moves on without it.
    pub fn moves_on(self) -> bool {
        matches!(self, Self::Fight | Self::Next | Self::End | Self::Rest | Self::Wait | Self::Downtime)
    }

    /// It acts on whatever the last command was.
    pub fn is_about_the_last(self) -> bool {
        matches!(self, Self::Undo | Self::Redo | Self::Amend | Self::Succeed)
    }
}
