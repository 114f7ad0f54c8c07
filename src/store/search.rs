//! Finding entries of the log for a reader.

use itertools::Itertools;

use super::campaign::Campaign;
use super::rows::{ENTRY, entry};
use crate::refusal::Refusal;
use crate::tracker::Entry;

impl Campaign {
    /// The last `count` entries up to `last` that have every word of `text`, or its number, newest first.
    pub fn search(&self, text: &str, last: i64, count: usize) -> Result<Vec<Entry>, Refusal> {
        let words = text.replace('’', "'").to_lowercase().split_whitespace().map(str::to_owned).collect_vec();
        let number = text.trim().parse::<i64>().ok();
        let matches = |entry: &Entry| {
            let told = entry.events.iter().flat_map(|line| [&line.text, &line.why]);
            let all = told.chain([&entry.line]).join(" ").replace('’', "'").to_lowercase();
            Some(entry.id) == number || words.iter().all(|word| all.contains(word))
        };
        // SQLite sifts by the part that it can compare in any case, so that few rows are read whole.
        let part = text.split(|c: char| !c.is_ascii_alphanumeric()).max_by_key(|part| part.len()).unwrap_or("");
        let sql = format!(
            "SELECT {ENTRY} FROM log WHERE id <= ?1 AND (line LIKE ?2 OR events LIKE ?2 OR id = ?3) ORDER BY id DESC"
        );
        self.read(|tracker| {
            tracker.storage.read(|file| {
                let mut statement = file.prepare_cached(&sql)?;
                let rows = statement.query_and_then((last.min(self.head()), format!("%{part}%"), number), entry)?;
                rows.filter_ok(matches).take(count).collect()
            })
        })
    }
}
