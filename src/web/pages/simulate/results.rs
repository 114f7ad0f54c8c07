//! A simulation's report, and the log of one run.

use maud::{Markup, html};

use crate::narrate::Block;
use crate::simulate::{Chart, Report};
use crate::web::pages::controls::{self, Field};
use crate::web::pages::parts::{blocks, rule_link};

pub fn report(report: &Report) -> Markup {
    let (broad, narrow): (Vec<_>, Vec<_>) =
        report.charts().into_iter().partition(|chart| chart.head.len() > 3 || is_paired(chart));
    html! {
        section.card aria-labelledby="verdict" {
            h2 #verdict tabindex="-1" { (report.headline()) }
            p.dim { (report.extent()) }
            p #outdated .warning hidden { "The table has changed since these runs." }
            @for warning in report.warnings() { p.warning { (warning) } }
            (gaps(report))
        }
        @for it in &broad { (chart(it, report)) }
        div.columns { @for it in &narrow { (chart(it, report)) } }
        section.card {
            h3 { "Assumed" }
            ul { @for assumption in &report.assumptions { li { (assumption) } } }
            @if !report.ignored.is_empty() { (blocks(&[Block::Heading("Ignored".into()), Block::Pairs(report.left_out())])) }
        }
        (replay(report))
    }
}

fn is_paired(chart: &Chart) -> bool {
    chart.rows.iter().any(|row| row.bars.len() > 1)
}

fn percent(share: f64) -> String {
    format!("{:.2}%", share * 100.0)
}

/// The difference in the chance of a death and its parts, each as a bar from zero with its interval.
fn gaps(report: &Report) -> Markup {
    let Some(died) = report.difference.as_ref().map(|it| it.party.died) else { return html! {} };
    let parts = [
        ("In all", Some(died.whole)),
        ("From injuries", died.from_injuries),
        ("From Con saves", died.from_death_saves),
    ];
    let parts: Vec<_> = parts.into_iter().filter_map(|(label, part)| Some((label, part?))).collect();
    let reach = parts.iter().map(|(_, it)| it.high.max(-it.low)).fold(f64::MIN_POSITIVE, f64::max);
    let at = |value: f64| percent(0.5 + value / reach / 2.0);
    html! {
        figure.gaps {
            figcaption.dim { "The chance of a death, in points: safer to the left, deadlier to the right. The line is the 95% interval." }
            @for (label, it) in &parts {
                span { (label) }
                svg aria-hidden="true" {
                    rect.safer[it.mean < 0.0] x=(at(it.mean.min(0.0))) y="3" width=(percent(it.mean.abs() / reach / 2.0)) height="14" {}
                    line x1=(at(it.low)) x2=(at(it.high)) y1="10" y2="10" {}
                    line.zero x1="50%" x2="50%" y1="0" y2="20" {}
                }
                b.number { (it.in_points()) }
            }
        }
    }
}

fn chart(chart: &Chart, report: &Report) -> Markup {
    let barred = chart.rows.iter().any(|row| !row.bars.is_empty());
    html! {
        section.card.tally {
            h3 { (chart.title) }
            div.wide tabindex="0" { table.shares {
                thead { tr {
                    @for (place, title) in chart.head.iter().enumerate() { th.number[place > 0] scope="col" { (title) } }
                    @if barred { td.bars { @if is_paired(chart) {
                        small.key { "These rules" } " " small.key.twin { (report.baseline_name().unwrap_or_default()) }
                    } } }
                } }
                tbody { @for (number, row) in chart.rows.iter().enumerate() { tr {
                    @for (place, cell) in row.cells.iter().enumerate() {
                        @if place > 0 { td.number { (cell) } }
                        @else if let Some(&id) = chart.injuries.get(number) { th scope="row" { (rule_link(id, cell)) } }
                        @else { th scope="row" { (cell) } }
                    }
                    @if barred { td.bars { @for (place, &share) in row.bars.iter().enumerate() {
                        svg.bar.twin[place > 0] aria-hidden="true" { rect width=(percent(share)) height="100%" {} }
                    } } }
                } } }
            } }
            @if !chart.note.is_empty() { p.dim { (chart.note) } }
        }
    }
}

fn replay(report: &Report) -> Markup {
    html! {
        form #rerun .card aria-labelledby="rerun-title" {
            h3 #rerun-title { "Read one run" }
            div.row.submit {
                (Field::number("Run number", "run").value(1).required())
                button { "Read this run" }
                @for (sort, run) in report.runs_to_replay() { button data-run=(run) { "The first with " (sort) } }
                @if let Some(name) = report.baseline_name() {
                    (controls::check(format!("Under the {} rules", name.to_lowercase()), "twin", "true", false))
                }
            }
            div #replayed {}
        }
    }
}
