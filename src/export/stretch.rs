//! Finding one fight or evening from the end of the log, without reading what came before it.

use itertools::Itertools;

use crate::narrate::{Fact, Line, LineKind};
use crate::refusal::{Refusal, refuse};
use crate::store::Campaign;
use crate::tracker::Entry;
use crate::word::counted;

/// Real seconds with no command, after which it is another evening.
const BREAK: i64 = 6 * 3_600;
/// Entries that are read at a time.
const PAGE: usize = 200;

#[derive(Default)]
pub struct Stretch {
    /// Oldest first, once it is found.
    pub entries: Vec<Entry>,
    /// The lines after it that withdraw a creature from the players.
    later: Vec<Line>,
}

pub fn has(entry: &Entry, kind: LineKind) -> bool {
    entry.events.iter().any(|line| line.kind == kind)
}

fn newest_first(campaign: &Campaign) -> impl Iterator<Item = Result<Entry, Refusal>> {
    let pages = (1..=campaign.head()).rev().step_by(PAGE).map(|last| campaign.log_until(last, PAGE));
    pages.map_ok(|page| page.into_iter().rev()).flatten_ok()
}

impl Stretch {
    /// The fight so many before the last.
    pub fn fight(campaign: &Campaign, back: usize) -> Result<Self, Refusal> {
        let (mut stretch, mut passed) = (Self::default(), 0);
        for entry in newest_first(campaign) {
            let entry = entry?;
            let began = has(&entry, LineKind::FightBegan);
            if has(&entry, LineKind::FightEnded) {
                stretch.pass_over();
            }
            stretch.entries.push(entry);
            if began && passed == back {
                return Ok(stretch.found());
            }
            passed += usize::from(began);
        }
        refuse!("There is no such fight to recap: the log has {}.", counted(passed as i64, "fight"))
    }

    /// The evening so many before the last.
    pub fn evening(campaign: &Campaign, back: usize) -> Result<Self, Refusal> {
        let (mut stretch, mut passed) = (Self::default(), 0);
        for entry in newest_first(campaign) {
            let entry = entry?;
            if stretch.entries.last().is_some_and(|later| later.played_at - entry.played_at >= BREAK) {
                if passed == back {
                    break;
                }
                passed += 1;
                stretch.pass_over();
            }
            stretch.entries.push(entry);
        }
        if passed < back || stretch.entries.is_empty() {
            let evenings = passed + usize::from(!stretch.entries.is_empty());
            refuse!("There is no such evening to recap: the log has {}.", counted(evenings as i64, "evening"));
        }
        Ok(stretch.found())
    }

    /// Its own lines and the later ones that bear on them.
    pub fn lines_since(&self) -> impl Iterator<Item = &Line> {
        self.entries.iter().flat_map(|entry| &entry.events).chain(&self.later)
    }

    /// What has been gathered turns out to come after the stretch.
    fn pass_over(&mut self) {
        let lines = self.entries.drain(..).flat_map(|entry| entry.events);
        self.later.extend(lines.filter(|line| matches!(line.fact, Some(Fact::LeftHidden { .. }))));
    }

    fn found(mut self) -> Self {
        self.entries.reverse();
        self
    }
}
