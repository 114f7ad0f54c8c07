//! The damage taken from one source, drawn against the threshold and massive damage.

use itertools::Itertools;
use maud::{Markup, html};

use super::deals_damage;
use crate::creature::{Action, Creature};
use crate::narrate::percent;
use crate::odds::{Effort, Outline, Strikes, Threat};
use crate::rules::{Stats, Table};

const MOST_CHARTS: usize = 4;
const MOST_BARS: i32 = 90;
/// Pixels from the top to the tallest bar's top and to the axis.
const TOP: f64 = 34.0;
const AXIS: f64 = 132.0;

/// One for each different action, since each hit is judged alone.
pub fn charts(table: &Table, creature: &Creature, threat: &Threat) -> Markup {
    let sources = match threat {
        Threat::Strikes(strikes) => {
            let alone = |&action: &&'_ Action| action.name.clone();
            let actions = strikes.actions.iter().copied().filter(|action| deals_damage(action)).unique_by(alone);
            let one = |action| Threat::Strikes(Strikes { actions: vec![action], ..strikes.clone() });
            actions.take(MOST_CHARTS).map(|action| (&action.name[..], one(action))).collect()
        }
        Threat::Use(_) | Threat::Fall { .. } => vec![("", threat.clone())],
    };
    let effort = Effort::full();
    html! { div.charts { @for (name, source) in sources {
        @if let Ok(outline) = Outline::new(table, creature, &source, &effort) { (chart(name, table.stats_of(creature), &outline)) }
    } } }
}

fn chart(name: &str, stats: Stats, outline: &Outline) -> Markup {
    let Outline { harmless, triggering } = outline;
    let (threshold, options) = (stats.threshold(), stats.options);
    let massive = options.massive_trigger.then(|| options.massive_multiple.of(threshold));
    // A tail too thin to see would only squeeze the rest.
    let seen = harmless.iter().chain(triggering.iter()).filter(|&(_, chance)| chance > 1e-6);
    let most = seen.map(|(total, _)| total).chain(massive).fold(threshold, i32::max);
    let each = most / MOST_BARS + 1;
    let count = most / each + 2;
    let bars = (0..count).map(|bar| bar * each..(bar + 1) * each);
    let bars =
        bars.map(|range| (range.start, harmless.chance_in(range.clone()), triggering.chance_in(range))).collect_vec();
    let tallest = bars.iter().map(|bar| bar.1 + bar.2).fold(f64::MIN_POSITIVE, f64::max);
    let share = |total: f64| total / f64::from(count * each) * 100.0;
    let across = |total: f64| format!("{:.2}%", share(total));
    let height = |chance: f64| if chance > 0.0 { (chance / tallest * (AXIS - TOP)).max(1.0) } else { 0.0 };
    let steps = (0..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10i32.pow(power)));
    let step = steps.into_iter().find(|step| most / step < 8).unwrap_or(most);
    let marks = [Some(("threshold", threshold, 12)), massive.map(|massive| ("massive", massive, 27))];
    let summary = format!(
        "Damage taken, against a threshold of {threshold}. The chance that it meets a trigger is {}.",
        percent(triggering.chance())
    );
    html! { figure.chart {
        svg role="img" aria-label=(summary) {
            @for &(start, safe, hurt) in bars.iter().filter(|bar| bar.1 + bar.2 > 0.0) { g {
                @let (x, width) = (across(f64::from(start) + 0.08 * f64::from(each)), across(0.84 * f64::from(each)));
                title {
                    (start) @if each > 1 { " to " (start + each - 1) } " damage: " (percent(safe + hurt))
                    @if hurt > 0.0 { ", of which " (percent(hurt)) " meets a trigger" }
                }
                @for (class, tall, below) in [("hurt", height(hurt), 0.0), ("safe", height(safe), height(hurt))] {
                    @if tall > 0.0 {
                        rect class=(class) x=(x) width=(width) y=(format!("{:.1}", AXIS - below - tall)) height=(format!("{tall:.1}")) {}
                    }
                }
            } }
            line.axis x1="0" x2="100%" y1=(AXIS) y2=(AXIS) {}
            @for total in (0..=most).step_by(step as usize) {
                text.tick x=(across(f64::from(total) + 0.5)) y=(AXIS + 15.0) text-anchor="middle" { (total) }
            }
            @for (label, total, y) in marks.into_iter().flatten() {
                @let (x, leftward) = (across(total.into()), share(total.into()) > 60.0);
                line.mark x1=(x) x2=(x) y1=(y - 10) y2=(AXIS) {}
                text.mark x=(x) y=(y) dx=(if leftward { -5 } else { 5 }) text-anchor=(if leftward { "end" } else { "start" }) {
                    (label) " " (total)
                }
            }
        }
        figcaption {
            b { @if name.is_empty() { "Damage taken" } @else { (name) } }
            span.key.safe { "no trigger " (percent(harmless.chance())) }
            span.key.hurt { "meets a trigger " (percent(triggering.chance())) }
            @let miss = 1.0 - harmless.chance() - triggering.chance();
            @if miss > 1e-9 { span { "misses " (percent(miss)) } }
        }
    } }
}
