//! Days of recovery, told in short: what was tried each day, and how everyone comes out.

use indexmap::IndexMap;
use itertools::Itertools;

use super::executor::Executor;
use crate::dice::{CreatureId, Played};
use crate::downtime::{Downtime, is_whole};
use crate::narrate::{Line, LineKind, Tone, healing_line, recovery_line};
use crate::pack::BASE;
use crate::refusal::refuse;
use crate::rules::{DAY, Event, EventKind, FeatureEvent, Note, Table};
use crate::word::counted;

/// What every day brings, or what another line sums up.
fn is_routine(what: EventKind) -> bool {
    use EventKind::*;
    what == (Lost { id: BASE.prone })
        || matches!(
            what,
            TimePassed { .. }
                | Rested { .. }
                | Fixed { .. }
                | FixWoreOff { .. }
                | Planned { .. }
                | WillWake { .. }
                | Used { .. }
                | Healed { .. }
                | Paid { .. }
                | Feature(FeatureEvent::Used { .. } | FeatureEvent::Reminder { .. } | FeatureEvent::Assumed { .. })
                | Feature(FeatureEvent::Unanswered { .. } | FeatureEvent::Triggered { .. })
                | Note(self::Note::SecondLongRest)
        )
}

impl Executor<'_, '_> {
    pub fn downtime(&mut self, days: u32) -> Played {
        let mut downtime = Downtime::new(&self.play.table)?;
        let (nights, began) = (days / downtime.days_a_rest, self.play.table.scene.clock);
        if nights == 0 {
            refuse!(
                "Under these rules a long rest needs {}. Give at least that.",
                counted(downtime.days_a_rest, "day")
            );
        }
        let is_hurt = |table: &Table, who| table.get(who).is_some_and(|creature| !is_whole(table, creature));
        let party = self.play.table.living().filter(|it| it.in_party()).map(|it| it.id).collect_vec();
        // The last night that each began hurt.
        let mut mended = vec![None; party.len()];
        for night in 1..=nights {
            let hurt = mended.iter_mut().zip(&party).filter(|(_, who)| is_hurt(&self.play.table, **who));
            hurt.for_each(|(mended, _)| *mended = Some(night));
            // Also when it stops for a die, since the question shows what has happened so far.
            let (told, passed) = (self.play.events.len(), downtime.pass_day(self.play));
            self.shorten(told, format!("Night {night} of {nights}."));
            passed?;
        }
        let (told, seconds) = (self.play.events.len(), u64::from(days) * DAY);
        self.play.wait((began + seconds).saturating_sub(self.play.table.scene.clock))?;
        self.shorten(told, "Afterwards.".into());
        self.play.tell(Event::TABLE, EventKind::TimePassed { seconds: self.play.table.scene.clock - began });

        let table = &*self.play.table;
        let account = party.iter().zip(mended).filter_map(|(&who, night)| recovery_line(table, table.get(who)?, night));
        let mut account = account.collect_vec();
        if account.is_empty() {
            account.push(Line::new(LineKind::Rest, "Everyone is rested and whole.").shared());
        }
        account.into_iter().for_each(|line| self.say(line));
        Ok(())
    }

    /// Cuts the events from `told` on to those that are news, under a heading if there are any.
    fn shorten(&mut self, told: usize, heading: String) {
        let (events, table) = (self.play.events.split_off(told), &*self.play.table);
        let (mut healed, mut source) = (IndexMap::<CreatureId, (i32, Vec<String>)>::new(), None);
        for event in &events {
            let Some(creature) = table.get(event.who) else { continue };
            match event.what {
                EventKind::Used { action } => {
                    source = creature.sheet.actions.get(action).map(|it| format!("{}'s {}", creature.name, it.name));
                }
                EventKind::Feature(FeatureEvent::Used { name, slot, .. }) => {
                    let level = if slot > 0 { format!(" at level {slot}") } else { String::new() };
                    source = Some(format!("{}'s {name}{level}", creature.name));
                }
                EventKind::Healed { amount, .. } => {
                    let (sum, sources) = healed.entry(event.who).or_default();
                    *sum = sum.saturating_add(amount);
                    sources.extend(source.clone());
                }
                _ => {}
            }
        }
        let healed = healed.iter().map(|(&who, (sum, sources))| healing_line(&table[who], *sum, sources)).collect_vec();
        let news = events.into_iter().filter(|event| !is_routine(event.what)).collect_vec();
        if !(healed.is_empty() && news.is_empty()) {
            self.say(Line::new(LineKind::Time, heading).toned(Tone::Turn).shared());
        }
        healed.into_iter().for_each(|line| self.say(line));
        self.play.events.extend(news);
    }
}
