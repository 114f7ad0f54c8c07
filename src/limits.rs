//! Every limit on input, each well above real use. Past one, the input is refused at once.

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
/// Runs of one simulation.
pub const RUNS: u64 = 1_000_000_000;
/// Rounds after which a simulated fight is stopped, at the most.
pub const SIMULATED_ROUNDS: u32 = 1_000;
/// Commands in a simulated script, and its bytes.
pub const SIMULATED_LINES: usize = 2_000;
pub const SIMULATED_BYTES: usize = 4 << 20;
/// Threads of one simulation.
pub const THREADS: usize = 1_024;
/// One-off effects that follow from one another, such as a condition that gives another.
pub const CHAIN: u8 = 8;
/// Steps of work, each about one addition, for one question about odds.
pub const ODDS_STEPS: u64 = 200_000_000;
/// The same for a chance that a page shows unasked.
pub const ODDS_STEPS_UNASKED: u64 = 10_000_000;
/// Bytes in the body of one request by the game master, a file to import apart, and by a player.
pub const BODY: usize = 1 << 20;
pub const PLAYER_BODY: usize = 4_096;
/// Bytes in the headers of one request.
pub const HEADERS: usize = 64 << 10;
/// How long a request's headers may take to arrive, and then its body.
pub const REQUEST_TIME: std::time::Duration = std::time::Duration::from_secs(30);
/// Connections from the server's own machine, and again from all others together.
pub const CONNECTIONS: usize = 256;
/// Connections from one other device.
pub const DEVICE_CONNECTIONS: usize = 32;
/// Requests that the server works on at one time; the rest wait.
pub const WORKERS: usize = 8;
/// Commands in one request.
pub const REQUEST_LINES: usize = 200;
/// Bytes in a token or a `once` key.
pub const TOKEN: usize = 256;
/// The latest `once` keys that are remembered.
pub const ONCE_KEYS: usize = 256;
/// Words that one preview offers.
pub const COMPLETIONS: usize = 100;
/// Log entries in one request.
pub const LOG_PAGE: usize = 1_000;
/// Bytes that the `_copy` and `_mod` entries of one 5etools file may write in all.
pub const COPIED: usize = 64 << 20;
/// Monsters that are each a `_copy` of the next.
pub const COPY_DEPTH: usize = 16;
/// Bytes in one file to import.
pub const IMPORT: usize = 50 << 20;
/// Bytes in a whole campaign as JSON, which is read with no tree of values.
pub const ARCHIVE: usize = 500 << 20;
/// Values in one JSON file, which take far more memory than their text. A list counts as two, and an object as four.
pub const JSON_VALUES: usize = 3_000_000;
/// Lines in one pasted text or party sheet.
pub const IMPORT_LINES: usize = 1_000_000;
/// Creatures in one import, and monsters in the user's own bestiary.
pub const MONSTERS: usize = 20_000;
/// Items, features, modifiers or effects of one imported character.
pub const IMPORT_PARTS: usize = 3_000;
/// Bytes in one imported formula, and how deep its brackets go.
pub const FORMULA: usize = 1_000;
pub const FORMULA_DEPTH: usize = 16;
/// Bytes that an xlsx workbook unpacks to.
pub const UNPACKED: u64 = 50 << 20;
/// Sheets in a workbook.
pub const WORKSHEETS: usize = 200;
/// Cells in a party sheet, and the characters that are read of each.
pub const CELLS: usize = 1_000_000;
pub const CELL: usize = 500;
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
/// How long a command waits for another program to let go of the campaign.
pub const LOCK_WAIT: std::time::Duration = std::time::Duration::from_secs(4);
/// Automatic backups of each kind that are kept, and further months of play that each keep their first.
pub const BACKUPS: usize = 10;
pub const BACKUP_MONTHS: usize = 12;
