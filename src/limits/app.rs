//! The limits of the simulator, the server, imports and the campaign file.

/// Runs of one simulation.
pub const RUNS: u64 = 1_000_000_000;
/// Rounds after which a simulated fight is stopped, at the most.
pub const SIMULATED_ROUNDS: u32 = 1_000;
/// Commands in a simulated script, and its bytes.
pub const SIMULATED_LINES: usize = 2_000;
pub const SIMULATED_BYTES: usize = 4 << 20;
/// Threads of one simulation.
pub const THREADS: usize = 1_024;
/// Bytes in the body of one request by the game master, a file to import apart, and by a player.
pub const BODY: usize = 1 << 20;
pub const PLAYER_BODY: usize = 4_096;
/// Bytes in the headers of one request.
pub const HEADERS: usize = 64 << 10;
/// How long a request's headers may take to arrive, and then its body.
pub const REQUEST_TIME: std::time::Duration = std::time::Duration::from_secs(30);
/// Connections from the server's own machine, again from all others together, and again from a proxy.
pub const CONNECTIONS: usize = 256;
/// Connections from one other device.
pub const DEVICE_CONNECTIONS: usize = 32;
/// Requests by one player's link in a second, and how many it may send at once after a pause.
pub const LINK_RATE: u32 = 20;
pub const LINK_BURST: u32 = 200;
/// Pages that follow one character's link through a proxy, and the shared view's. A further one ends the oldest.
pub const LINK_STREAMS: usize = 6;
pub const SHARED_STREAMS: usize = 32;
/// Entries that are searched for the latest that the players may be told.
pub const NEWS_REACH: usize = 640;
/// Requests that the server works on at one time; the rest wait.
pub const WORKERS: usize = 8;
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
/// Values in one JSON, YAML or XML file, which take far more memory than their text. A list counts as two, and an object as four.
pub const JSON_VALUES: usize = 3_000_000;
/// Values in one stat block in YAML.
pub const YAML_VALUES: usize = 100_000;
/// Lists or elements within one another in YAML and XML.
pub const NESTING: usize = 32;
/// Files and folders that are looked at in one folder of notes.
pub const NOTES: usize = 200_000;
/// Changes to the user's own monsters that can be undone.
pub const MONSTER_UNDOS: i64 = 20;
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
/// How long a command waits for another program to let go of the campaign.
pub const LOCK_WAIT: std::time::Duration = std::time::Duration::from_secs(4);
/// Automatic backups of each kind that are kept, and further months of play that each keep their first.
pub const BACKUPS: usize = 10;
pub const BACKUP_MONTHS: usize = 12;
