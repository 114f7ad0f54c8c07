//! The initiative list.

use maud::{Markup, html};

use super::mob;
use crate::command::Command;
use crate::creature::Creature;
use crate::dice::CreatureId;
use crate::narrate::{FOLDS_AT, Summary, is_alike};
use crate::rules::{Mover, Stats, Table};
use crate::web::pages::View;
use crate::web::pages::controls::{button, sends};
use crate::web::pages::parts::{chip, figure, hit_points, state_chips};

/// The rows' keys. N and Z are taken by "next" and "undo".
const KEYS: &str = "abcdefghijklmopqrstuvwxy";

pub fn list(view: &View, selected: &Creature) -> Markup {
    let table = view.table;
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
                tbody { @for run in rows.chunk_by(|one, other| is_alike(one.1, other.1)) {
                    @let members: Vec<_> = run.iter().map(|row| row.1).collect();
                    @let mut fold = (run.len() >= FOLDS_AT).then(|| mob::fold_button(view, &members));
                    @if let Some(fold) = fold.take_if(|_| !mob::is_unfolded(view, &members)) {
                        (folded(table, &members, run[0].0, keys.next(), selected, fold))
                    } @else {
                        @for &(initiative, creature) in run {
                            (row(table, creature, initiative, keys.next(), creature.id == selected.id, fold.take()))
                        }
                    }
                } }
            }
        }
        (tools(table))
    }
}

/// What the row of one creature and that of a mob differ in.
struct Row<'a> {
    /// Whose figures it shows, and whom it selects.
    creature: &'a Creature,
    /// The script tells by this that the selection or the turn has moved.
    id: CreatureId,
    selected: bool,
    current: bool,
    name: Markup,
    health: Markup,
    state: Markup,
}

fn row(
    table: &Table,
    creature: &Creature,
    initiative: Option<i32>,
    key: Option<char>,
    selected: bool,
    fold: Option<Markup>,
) -> Markup {
    let (stats, id) = (table.stats_of(creature), creature.id);
    let state =
        html! { (fold.unwrap_or_default()) (state_chips(table, creature)) (legendary(table, creature)) (moved(stats)) };
    let (name, current) = (html! { (creature.name) }, table.current() == Some(id));
    Row { creature, id, selected, current, name, health: hit_points(stats), state }.draw(table, initiative, key)
}

fn folded(
    table: &Table,
    members: &[&Creature],
    initiative: Option<i32>,
    key: Option<char>,
    selected: &Creature,
    fold: Markup,
) -> Markup {
    let among = |who: Option<CreatureId>| members.iter().find(|it| Some(it.id) == who);
    let (creature, chosen, current) =
        (mob::stand_in(members, selected), among(Some(selected.id)), among(table.current()));
    let living = members.iter().filter(|it| it.is_alive()).count();
    let row = Row {
        creature,
        id: chosen.or(current).unwrap_or(&members[0]).id,
        selected: chosen.is_some(),
        current: current.is_some(),
        name: html! { (creature.sheet.name) " ×" (if living > 0 { living } else { members.len() }) },
        health: mob::hit_points(table, members),
        state: html! {
            (fold) (mob::state_chips(table, members))
            @if let Some(current) = current { (moved(table.stats_of(current))) }
        },
    };
    row.draw(table, initiative, key)
}

impl Row<'_> {
    fn draw(self, table: &Table, initiative: Option<i32>, key: Option<char>) -> Markup {
        let Self { creature, id, selected, current, name, health, state } = self;
        let summary = Summary::of(table.stats_of(creature));
        html! {
            tr.selected[selected].dead[!creature.is_alive()] id={ "row-" (id.0) } aria-current=[current.then_some("true")] {
                td.key { @if let Some(key) = key { kbd { (key.to_ascii_uppercase()) } } }
                td.init { @if let Some(initiative) = initiative { (initiative) } }
                th.name scope="row" {
                    button type="button" data-show={ "who=" (creature.id.0) } data-key=[key] aria-pressed=(selected) { (name) }
                }
                td.health { (health) }
                td.ac { (figure(&summary.ac)) }
                td.threshold { (figure(&summary.threshold)) }
                td.state { (state) }
            }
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
            span.end.for-keys {}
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
