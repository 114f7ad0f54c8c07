//! Every limit on input, each well above real use. Past one, the input is refused at once.

#[cfg(feature = "app")]
mod app;

#[cfg(feature = "app")]
pub use app::*;

/// Bytes in one command line.
pub const LINE: usize = 16_384;
/// Characters in the name of a creature, action, condition, item or encounter.
pub const NAME: usize = 100;
/// Dice in one damage expression, before a crit doubles them.
pub const DICE: u32 = 1_000;
/// Sides of one die.
pub const SIDES: u32 = 1_000;
/// Terms in one damage expression.
pub const TERMS: usize = 32;
/// Brackets within brackets in what `roll` rolls, and rerolls, keeps and the like on one of its terms.
pub const BRACKETS: usize = 8;
pub const DICE_MODIFIERS: usize = 8;
/// Dice that one `roll` throws, with its repeats and those that are rolled again or explode.
pub const THROWS: u32 = 5_000;
/// What it comes to, either side of zero.
pub const ROLL_TOTAL: u32 = 1_000_000_000;
/// Characters in a note on a creature.
pub const NOTE: usize = 2_000;
/// Days in one `downtime`.
pub const DOWNTIME: u32 = 365;
/// Steps of work, each about one event, in one `downtime` or one forecast of it.
pub const DOWNTIME_STEPS: usize = 5_000_000;
/// Any amount of damage, healing or hit points.
pub const AMOUNT: i32 = 1_000_000;
/// Any bonus, DC or AC, either side of zero.
pub const BONUS: i32 = 1_000;
/// An ability score, level or challenge rating.
pub const SCORE: i32 = 100;
/// A speed, height or distance.
pub const FEET: i32 = 100_000;
/// Creatures in a campaign at one time.
pub const CREATURES: usize = 1_000;
/// Legs, arms or wings of one creature.
pub const LIMBS: u8 = 100;
/// Injuries, conditions or actions of one creature, and lines of one encounter.
pub const ENTRIES: usize = 500;
/// Commands that wait for a real die at one time.
pub const QUESTIONS: usize = 200;
/// Entries that a correction reaches back.
pub const CORRECTION_REACH: i64 = 10_000;
/// Seconds in one `wait` or duration: a hundred years.
pub const SECONDS: u64 = 100 * 365 * 86_400;
/// Seconds on a campaign's clock: ten thousand years.
pub const CLOCK: u64 = 100 * SECONDS;
/// Turns played and events caused by one command.
pub const STEPS: usize = 100_000;
/// One-off effects that follow from one another, such as a condition that gives another.
pub const CHAIN: u8 = 8;
/// Steps of work, each about one addition, for one question about odds.
pub const ODDS_STEPS: u64 = 200_000_000;
/// The same for a chance that a page shows unasked.
pub const ODDS_STEPS_UNASKED: u64 = 10_000_000;
/// Characters in a formula of a feature.
pub const FEATURE_FORMULA: usize = 120;
/// Triggers that set off one another.
pub const TRIGGER_CHAIN: u8 = 8;
/// Commands in one request.
pub const REQUEST_LINES: usize = 200;
/// Effects that come every turn in one command, each counted once for every injury that the creature has.
pub const RECURRING: usize = 500_000;
/// Bytes in a rule pack.
pub const PACK: usize = 1 << 20;
/// Injuries, conditions, feats or damage types in a pack, of each.
pub const DEFINITIONS: usize = 300;
/// Items in one list of a pack, such as an injury's effects.
pub const LIST: usize = 32;
/// Characters in a pack's reminder or description.
pub const REMINDER: usize = 500;
/// Dice in one amount of a pack, and the sides of each. Its constant is at most [`BONUS`].
pub const PACK_DICE: u32 = 100;
/// Turns and minutes in a pack's durations: a day, and a year.
pub const TURNS: u32 = 14_400;
pub const MINUTES: u32 = 365 * 24 * 60;
/// Mistakes in a pack that are shown at once.
pub const FAULTS: usize = 20;
