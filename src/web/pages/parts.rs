//! Small pieces that pages share.

use itertools::Itertools;
use maud::{Markup, html};

use crate::creature::{Creature, Injury, Status};
pub use crate::narrate::percent;
use crate::narrate::{Block, Fact, Figure, Line, condition_label, injury_label};
use crate::rules::{Stats, Table};
use crate::word::Id;

/// What a looking command shows.
pub fn blocks(blocks: &[Block]) -> Markup {
    html! { @for block in blocks { @match block {
        Block::Heading(text) => h3 { (text) },
        Block::Text(text) => p { (text) },
        Block::Pairs(pairs) => dl.pairs { @for (label, value) in pairs { dt { (label) } dd { (value) } } },
        Block::Table { head, rows } => div.wide tabindex="0" { table {
            thead { tr { @for title in head { @if title.is_empty() { td {} } @else { th scope="col" { (title) } } } } }
            tbody { @for row in rows { tr { @for cell in row { td { (cell) } } } } }
        } },
    } } }
}

/// A bar that is `part / whole` full. `tone` is `good`, `warn` or `bad`. Put the figures beside it.
pub fn bar(part: i32, whole: i32, tone: &str) -> Markup {
    let percent = (i64::from(part) * 100 / i64::from(whole.max(1))).clamp(i64::from(part > 0), 100);
    html! { svg.bar.(tone) aria-hidden="true" { rect width={ (percent) "%" } height="100%" rx="2.5" {} } }
}

/// `31 / 38 +5` over its bar.
pub fn hit_points(stats: Stats) -> Markup {
    hit_points_bar(stats.creature.hp, stats.max_hp(), stats.creature.temp_hp, stats.is_bloodied())
}

pub fn hit_points_bar(hp: i32, max: Option<i32>, temp_hp: i32, bloodied: bool) -> Markup {
    html! {
        span.hp {
            @if let Some(max) = max {
                b { (hp) } span.dim { " / " (max) }
                @if temp_hp > 0 { span.temp title="Temporary hit points" { " +" (temp_hp) } }
                (bar(hp, max, if hp * 4 <= max { "bad" } else if bloodied { "warn" } else { "good" }))
            } @else {
                span.dim { "kept elsewhere" }
            }
        }
    }
}

/// The value, and the base struck out if it differs. The reason is its tooltip.
pub fn figure(figure: &Figure) -> Markup {
    html! {
        span.figure.worse[figure.value < figure.base].better[figure.value > figure.base] title=(figure.why) {
            b { (figure.to_string()) }
            @if figure.is_changed() { " " s { span.unseen { "was " } (figure.base_text()) } }
        }
    }
}

/// One entry of a `dl.stats`, with the reason written out when the figure has changed.
pub fn stat(label: &str, value: &Figure) -> Markup {
    html! { div { dt { (label) } dd { (figure(value)) @if value.is_changed() { small { (value.why) } } } } }
}

/// `tone` is `bad`, `good`, `note` or `plain`.
pub fn chip(tone: &str, text: &str) -> Markup {
    html! { span.chip.(tone) { (text) } " " }
}

/// An injury's name as a link to its entry in the rulebook, which is the game master's page.
pub fn rule_link(id: Id, text: &str) -> Markup {
    html! { a.rule href={ "/rules#" (id) } { (text) } }
}

/// A chip for each injury, with stacks counted.
fn injury_chips(table: &Table, creature: &Creature) -> Markup {
    let labelled = |injury: &Injury| (injury.id, injury.is_fixed(), injury_label(table, injury));
    let all = creature.injuries.iter().map(labelled).collect_vec();
    let counts = all.iter().counts();
    html! { @for entry @ (id, fixed, label) in all.iter().unique() {
        span.chip.good[*fixed].bad[!fixed] { (rule_link(*id, label)) @if counts[entry] > 1 { " ×" (counts[entry]) } } " "
    } }
}

/// All that is the matter with it. For the game master alone: a condition may name a hidden creature.
pub fn state_chips(table: &Table, creature: &Creature) -> Markup {
    html! {
        @match creature.status {
            Status::Up => {},
            Status::Dying => { span.chip.grave { "Dying " (death_saves(creature)) } " " },
            Status::Stable => (chip("good", "Stable")),
            Status::Dead => (chip("plain", "Dead")),
        }
        @if creature.is_alive() {
            (injury_chips(table, creature))
            @for condition in &creature.conditions {
                @let form = creature.shape.as_ref().filter(|it| it.lasting == condition.id);
                @let label = condition_label(table, condition);
                (chip("note", &form.map(|it| label.replacen(&condition.name(&table.pack), &it.form, 1)).unwrap_or(label)))
            }
            @if creature.turn.reacted && table.current().is_some() { (chip("plain", "Reaction spent")) }
            @if creature.marked { (chip("note", "Marked: the next one injures")) }
            @if creature.height > 0 { (chip("plain", &format!("{} feet up", creature.height))) }
        }
        @if creature.ally { (chip("plain", "Ally")) }
        @if creature.hidden { (chip("plain", "Hidden from players")) }
    }
}

/// `✓1 ✕2`.
pub fn death_saves(creature: &Creature) -> Markup {
    let Creature { successes, failures, .. } = creature;
    html! {
        span role="img" aria-label={ (successes) " saved, " (failures) " failed" } { "✓" (successes) " ✕" (failures) }
    }
}

/// What happened and why. For the game master alone.
pub fn log_line(line: &Line) -> Markup {
    // Its sentence says what to type, and here the entry has a button for that.
    if matches!(line.fact, Some(Fact::Unanswered { .. })) {
        return html! { @if !line.why.is_empty() { p.line.note { span { "Not used: " (line.why) "." } } } };
    }
    html! {
        p.line.(line.tone.to_string()) { span { (line.text) } @if !line.why.is_empty() { " " small { (line.why) } }
        @if let Some(id) = line.injury { " " small { a href={ "/rules#" (id) } aria-label={ "Rule: " (id.spoken()) } { "Rule" } } } }
    }
}

pub fn log_lines(lines: &[Line]) -> Markup {
    html! { @for line in lines { (log_line(line)) } }
}
