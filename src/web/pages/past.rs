//! What a page needs of the log beyond its latest entries. It is read only for the query that asks for it.

use std::collections::BTreeMap;

use crate::command::{Correction, Edit, QuickEdit};
use crate::dice::{CreatureId, DiceMode};
use crate::refusal::Refusal;
use crate::store::Campaign;
use crate::syntax;
use crate::tracker::{Entry, Foreseen, LoggedOrder};

/// Entries on one page of the whole log.
pub const LOG_PAGE: usize = 100;

#[derive(Default)]
pub struct Past {
    /// For the Log page, newest first. There is one more than a page if earlier ones match too.
    pub found: Option<Result<Vec<Entry>, Refusal>>,
    /// For the dialog that corrects an entry.
    pub proposal: Option<Result<Proposal, Refusal>>,
}

pub struct Proposal {
    pub entry: Entry,
    pub logged: LoggedOrder,
    /// Its lines without their dice, which it keeps anyway.
    pub lines: Vec<String>,
    /// Absent until the dialog says enough.
    pub correction: Option<Correction>,
    pub foreseen: Option<Result<Foreseen, Refusal>>,
}

type Query = BTreeMap<String, String>;

impl Past {
    pub fn is_wanted(path: &str, query: &Query) -> bool {
        path == "/log" || query.contains_key("entry")
    }

    pub fn read(campaign: &Campaign, path: &str, query: &Query) -> Self {
        let number = |key| query.get(key).and_then(|it| it.parse().ok());
        let (text, until) = (query.get("q").map_or("", String::as_str), number("until").unwrap_or(i64::MAX));
        Self {
            found: (path == "/log").then(|| campaign.search(text, until, LOG_PAGE + 1)),
            proposal: number("entry").map(|entry| propose(campaign, entry, query)),
        }
    }
}

fn propose(campaign: &Campaign, number: i64, query: &Query) -> Result<Proposal, Refusal> {
    let (logged, entry) = (campaign.logged_order(number)?, campaign.log_until(number, 1)?.pop().unwrap_or_default());
    let lines: Vec<_> = logged.lines.iter().map(|line| syntax::amended(line, "")).collect();
    let correction = edit(&logged, &lines, query).map(|edit| Correction { entry: number, edit });
    let foreseen = correction.as_ref().map(|correction| campaign.foresee(correction, DiceMode::Table));
    Ok(Proposal { entry, logged, lines, correction, foreseen })
}

fn edit(logged: &LoggedOrder, unchanged: &[String], query: &Query) -> Option<Edit> {
    let id = |text: &str| text.parse().ok().map(CreatureId);
    let lines = |key| {
        let lines = query.get(key)?.lines().map(str::trim).filter(|line| !line.is_empty()).map(str::to_owned);
        Some(lines.collect::<Vec<_>>()).filter(|lines| !lines.is_empty())
    };
    Some(match query.get("edit")?.as_str() {
        "line" => Edit::Replace(lines("line").filter(|lines| lines != unchanged)?),
        "insert" => Edit::Insert(lines("before")?),
        "out" => Edit::Retract(Vec::new()),
        "crit" => Edit::Quick(QuickEdit::Crit),
        "halve" => Edit::Quick(QuickEdit::Halve),
        "target" => {
            let from = query.get("from").and_then(|it| id(it)).or(logged.targets().first().copied())?;
            Edit::Quick(QuickEdit::Retarget { from, to: id(query.get("to")?)? })
        }
        other if let Some((place, answer)) = other.strip_prefix("choose-").and_then(|it| it.split_once('-')) => {
            Edit::Quick(QuickEdit::Choose { place: place.parse().ok()?, answer: crate::word::Id::new(answer) })
        }
        other => Edit::Quick(QuickEdit::Succeeds(id(other.strip_prefix("succeeds-")?)?)),
    })
}
