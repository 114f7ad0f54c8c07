//! The time, and what wears off when.

use itertools::Itertools;
use maud::{Markup, html};

use crate::command::Command;
use crate::creature::{Creature, Until};
use crate::narrate::{date, injury_title, leveled, span, time_of_day};
use crate::rules::Table;
use crate::web::pages::controls::button;
use crate::word::capital;

/// The soonest are shown.
const SHOWN: usize = 12;

pub fn card(table: &Table) -> Markup {
    let (scene, now) = (&table.scene, table.scene.clock);
    let coming = table.living().flat_map(|creature| endings(table, creature)).sorted().dedup().collect_vec();
    html! {
        section #clock .card aria-labelledby="clock-title" {
            h2 #clock-title { (capital(&date(scene, now))) }
            div.row.small role="group" aria-label="Wait" {
                span.dim { "Wait" }
                @for (label, seconds) in [("1 minute", 60), ("10 minutes", 600), ("1 hour", 3_600)] {
                    (button(label, Command::Wait { seconds }))
                }
                button type="button" data-open="form=time" { "Other…" }
            }
            ul.rows { @for (at, what) in coming.iter().take(SHOWN) {
                li.small {
                    div { b { (time_of_day(scene, *at)) } " " (what) " " small { "in " (span(at.saturating_sub(now))) } }
                    @if *at > now {
                        (button(html! { "Wait for it" span.unseen { ": " (what) } }, Command::Wait { seconds: at - now }))
                    }
                }
            } }
            @if coming.len() > SHOWN { p.dim { "And " (coming.len() - SHOWN) " more after those." } }
            @if coming.is_empty() { p.dim { "Nothing is about to wear off." } }
        }
    }
}

fn endings(table: &Table, creature: &Creature) -> Vec<(u64, String)> {
    let (name, pack) = (&creature.name, &*table.pack);
    let fixes = creature.injuries.iter().filter_map(|injury| {
        Some((injury.fixed_until?, format!("The fix on {name}’s {} wears off", injury_title(pack, injury))))
    });
    let conditions = creature.conditions.iter().filter_map(|condition| match condition.until {
        Until::Clock(at) => Some((at, format!("{} ends for {name}", leveled(pack, condition.id, condition.level)))),
        _ => None,
    });
    fixes.chain(conditions).chain(creature.wakes_at.map(|at| (at, format!("{name} wakes")))).collect()
}
