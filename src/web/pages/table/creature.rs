//! The selected creature: its body, its figures and all that can be done to it.

use itertools::Itertools;
use maud::{Markup, html};
use strum::VariantArray;

use super::{care, features, strike, turn};
use crate::command::Command;
use crate::creature::{Ability, Action, Creature, Status};
use crate::narrate::{Figure, Summary, describe_defences, heading};
use crate::rules::{Table, Test, TestKind};
use crate::web::pages::View;
use crate::web::pages::body::body_diagram;
use crate::web::pages::controls::{button, opener};
use crate::web::pages::parts::{figure, hit_points, stat};
use crate::word::capital;

pub fn panel(view: &View, creature: &Creature) -> Markup {
    let table = view.table;
    let (stats, sheet) = (table.stats_of(creature), &creature.sheet);
    let (summary, defences) = (Summary::of(stats), describe_defences(&sheet.defences));
    html! {
        section #creature aria-labelledby="creature-title" {
            header {
                div { h2 #creature-title { (creature.name) } p.dim { (what_it_is(table, creature)) } }
                (hit_points(stats))
            }
            (strike::form(view, creature))
            div.verbs.small {
                (opener("Save", "area", creature))
                (opener("Condition", "condition", creature))
                (opener("Move", "move", creature))
                (opener("Roll", "roll", creature))
                (opener("More…", "more", creature))
            }
            @if let Some(note) = &creature.note { div.creature-note.small { p { (note) } (opener("Edit note", "note", creature)) } }
            (care::dying(table, creature))
            (features::pools(table, creature))
            div.anatomy {
                (body_diagram(table, creature))
                dl.stats {
                    div.across {
                        dt { "Threshold" } dd { (figure(&summary.threshold)) small { (summary.threshold.why) } }
                    }
                    (stat("Speed", &summary.walk))
                    (stat("AC", &summary.ac))
                    @if let Some(fly) = &summary.fly { (stat("Fly speed", fly)) }
                    @if let Some(max) = summary.max_hp.as_ref().filter(|max| max.is_changed()) {
                        (stat("Maximum", max))
                    }
                    @if creature.in_party() { div.across { dt { "Death saves" } dd {
                        (figure(&summary.death_saves))
                        @if summary.death_saves.is_changed() { small { (summary.death_saves.why) } }
                    } } }
                }
            }
            @if !defences.is_empty() { p.dim { (capital(&defences)) "." } }
            (care::injuries(table, creature))
            (care::conditions(table, creature))
            (saves(table, creature))
            (features::section(table, creature))
            @if sheet.actions.iter().any(Action::is_playable) && creature.status != Status::Dead {
                details.more #own-actions {
                    summary { "Actions and reactions" } div.actions { (turn::actions(view, creature, None, |_| true)) }
                }
            }
        }
    }
}

/// `Level 7 Half-Orc Paladin`, for a character that has a class or another shape.
fn what_it_is(table: &Table, creature: &Creature) -> String {
    let (sheet, edition) = (&creature.sheet, table.options.edition);
    let species = sheet.build.species.and_then(|id| table.pack.species(edition).get(id));
    let classes =
        sheet.class_levels().filter_map(|it| table.pack.classes(edition).get(it.0)).map(|it| it.grants.name).join("/");
    match &creature.shape {
        Some(shape) => format!("{} {}", capital(&sheet.size.to_string()), shape.form),
        None if classes.is_empty() || !sheet.is_character() => heading(sheet),
        None => format!(
            "Level {} {}{classes}",
            sheet.level(),
            species.map(|it| format!("{} ", it.name)).unwrap_or_default()
        ),
    }
}

fn saves(table: &Table, creature: &Creature) -> Markup {
    let save = |&ability: &Ability| {
        let test = Test::new(TestKind::Save(ability));
        let bonus = Figure::of_test(table.stats_of(creature), &test);
        let label = html! { small { (capital(&ability.to_string())) span.unseen { " save" } } (figure(&bonus)) };
        button(label, Command::Roll { who: vec![creature.id], test, hands: None, dc: None })
    };
    html! {
        div.saves.small role="group" aria-label="Roll a saving throw" {
            small { "Saves" }
            @for ability in Ability::VARIANTS { (save(ability)) }
        }
    }
}
