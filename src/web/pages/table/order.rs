//! The initiative list.

use maud::{Markup, html};

use crate::command::Command;
use crate::creature::Creature;
use crate::narrate::Summary;
use crate::rules::{Mover, Stats, Table};
use crate::web::pages::controls::{button, sends};
use crate::web::pages::parts::{chip, figure, hit_points, state_chips};

/// The rows' keys. N and Z are taken by "next" and "undo".
const KEYS: &str = "abcdefghijklmopqrstuvwxy";

pub fn list(table: &Table, selected: &Creature) -> Markup {
    let fighting = table.scene.fight.is_some();
    let mut rows: Vec<_> = table.order().map(|(seat, creature)| (Some(seat.initiative), creature)).collect();
    // Those who were dead before the fight have no seat, and the party's dead can still be revived.
    let seated: rustc_hash::FxHashSet<_> = rows.iter().map(|(_, creature)| creature.id).collect();
    let others = table.creatures.iter().filter(|it| !seated.contains(&it.id) && (!fighting || it.in_party()));
    rows.extend(others.map(|creature| (None, creature)));
    if !fighting {
        rows.sort_by_key(|(_, creature)| (!creature.in_party(), !creature.is_alive()));
    }
    let mut keys = KEYS.chars();
    html! {
        section #order aria-labelledby="order-title" {
            h2 #order-title .unseen { @if fighting { "Initiative order" } @else { "At the table" } }
            table.fighting[fighting] {
                thead { tr {
                    th.key scope="col" { span.unseen { "Key" } }
                    th.init scope="col" { "Init" }
                    th.name scope="col" { "Name" }
                    th.health scope="col" { "Hit points" }
                    th.ac scope="col" { "AC" }
                    th.threshold scope="col" { abbr title="Critical Injury Threshold" { "Thr." } }
                    th.state scope="col" { "State" }
                } }
                tbody { @for (initiative, creature) in rows {
                    (row(table, creature, initiative, keys.next(), creature.id == selected.id))
                } }
            }
        }
        (tools(table))
    }
}

fn row(table: &Table, creature: &Creature, initiative: Option<i32>, key: Option<char>, selected: bool) -> Markup {
    let (stats, current) = (table.stats_of(creature), table.current() == Some(creature.id));
    let summary = Summary::of(stats);
    html! {
        tr.selected[selected].dead[!creature.is_alive()] id={ "row-" (creature.id.0) }
            aria-current=[current.then_some("true")] {
            td.key { @if let Some(key) = key { kbd { (key.to_ascii_uppercase()) } } }
            td.init { @if let Some(initiative) = initiative { (initiative) } }
            th.name scope="row" {
                button type="button" data-show={ "who=" (creature.id.0) } data-key=[key] aria-pressed=(selected) {
                    (creature.name)
                }
            }
            td.health { (hit_points(stats)) }
            td.ac { (figure(&summary.ac)) }
            td.threshold { (figure(&summary.threshold)) }
            td.state { (state_chips(table, creature)) (legendary(table, creature)) (moved(stats)) }
        }
    }
}

/// Legendary actions are easily forgotten, since they come in others' turns.
fn legendary(table: &Table, creature: &Creature) -> Markup {
    let left = table.stats_of(creature).legendary_actions_left();
    let waiting = left > 0 && table.current().is_some_and(|who| who != creature.id);
    html! { @if waiting { (chip("plain", &format!("{left} legendary"))) } }
}

/// Moves it just far enough for all that hurts it to do so.
fn moved(stats: Stats) -> Markup {
    html! { @if let Some(painless) = stats.hurts_past() {
        @let feet = painless.saturating_add(5);
        button.small.moved type="button" data-request=(sends(Command::Move { who: stats.creature.id, feet, mover: Mover::Itself }))
            title={ "Moving more than " (painless) " feet in its turn hurts" } { "Moved " (feet) " ft" }
    } }
}

fn tools(table: &Table) -> Markup {
    let monsters = || table.creatures.iter().filter(|creature| !creature.in_party());
    html! {
        div.tools.row.small {
            button type="button" data-open="form=add" data-key="+" { "Add monsters " kbd { "+" } }
            button type="button" data-open="form=party" { "Add characters" }
            button type="button" data-open="form=area" data-key="*" { "Area save " kbd { "*" } }
            span.end {}
            @if monsters().any(|monster| !monster.is_alive()) {
                button.quiet type="button" data-request=(sends(Command::Clear { all: false })) { "Clear the dead" }
            }
            @if table.scene.fight.is_some() {
                (button("End the fight", Command::End))
            } @else if monsters().any(Creature::is_alive) {
                button.quiet type="button" data-request=(sends(Command::Clear { all: true })) { "Clear all monsters" }
            }
        }
    }
}
