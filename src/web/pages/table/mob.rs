//! Monsters of one kind who stand together in the order: their one row, and their turns taken as one.

use itertools::Itertools;
use maud::{Markup, html};

use crate::command::Command;
use crate::creature::{Creature, Status};
use crate::dice::CreatureId;
use crate::narrate::{FOLDS_AT, is_alike, state_labels};
use crate::rules::Table;
use crate::web::pages::View;
use crate::web::pages::controls::{button, check, encode, opener};
use crate::web::pages::parts::{chip, hit_points_bar};
use crate::web::pages::turns::{in_a_row, to_come};

fn ids(creatures: &[&Creature]) -> Vec<CreatureId> {
    creatures.iter().map(|creature| creature.id).collect()
}

/// Whether these are shown one by one. The query's `unfold` has a member of each mob that is.
pub fn is_unfolded(view: &View, members: &[&Creature]) -> bool {
    view.param("unfold").split(',').any(|id| has(members, id))
}

fn has(members: &[&Creature], id: &str) -> bool {
    members.iter().any(|it| id.parse() == Ok(it.id.0))
}

pub fn fold_button(view: &View, members: &[&Creature]) -> Markup {
    let (unfolded, own) = (is_unfolded(view, members), members[0].id.0.to_string());
    let others = view.param("unfold").split(',').filter(|id| !id.is_empty() && !has(members, id));
    let unfold = others.chain((!unfolded).then_some(&*own)).join(",");
    html! {
        button.small.fold type="button" data-show={ "unfold=" (unfold) } aria-expanded=(unfolded) {
            span { @if unfolded { "Fold all " (members.len()) } @else { "Unfold" } }
        } " "
    }
}

/// The one whom their row selects: the selected one while it lives, then the first that does.
pub fn stand_in<'a>(members: &[&'a Creature], selected: &Creature) -> &'a Creature {
    let living = || members.iter().filter(|it| it.is_alive());
    living().find(|it| it.id == selected.id).or(living().next()).unwrap_or(&members[0])
}

pub fn hit_points(table: &Table, members: &[&Creature]) -> Markup {
    let sum = |of: fn(&Creature) -> i32| members.iter().map(|it| of(it)).fold(0, i32::saturating_add);
    let max = members.iter().filter_map(|it| table.stats_of(it).max_hp()).reduce(i32::saturating_add);
    let hp = sum(|it| if it.is_alive() { it.hp } else { 0 });
    hit_points_bar(hp, max, sum(|it| it.temp_hp), max.is_some_and(|max| hp <= max / 2))
}

/// Each state once, with how many are in it.
pub fn state_chips(table: &Table, members: &[&Creature]) -> Markup {
    let living = || members.iter().filter(|it| it.is_alive());
    let labels = living().flat_map(|it| state_labels(table, it).into_iter().unique()).collect_vec();
    let (counts, dead) = (labels.iter().counts(), members.iter().filter(|it| it.status == Status::Dead).count());
    let hidden = living().filter(|it| it.hidden).count();
    html! {
        @if dead > 0 { (chip("plain", &format!("{dead} dead"))) }
        @for label in labels.iter().unique() { (chip("note", &format!("{label} ×{}", counts[label]))) }
        @if hidden > 0 { (chip("plain", &format!("{hidden} hidden from players"))) }
    }
}

/// The ways to do more than one turn's or one target's worth at once. They are part of the turn's form.
pub fn controls(table: &Table, actor: &Creature, selected: &Creature) -> Markup {
    let mob = in_a_row(table);
    let after = to_come(table).find(|it| !is_alike(actor, it));
    let after = after.or_else(|| table.order().map(|(_, it)| it).find(|it| it.is_alive()));
    let can_split = actor.sheet.multiattacks().next().is_some();
    let is_waiting =
        selected.id != actor.id && selected.is_alive() && table.order().any(|(_, it)| it.id == selected.id);
    html! {
        div.row.small.together {
            @if mob.len() > 1 {
                (check(format!("All {} attack", mob.len()), "mob", &encode(&ids(&mob)), mob.len() >= FOLDS_AT))
                (opener("Share out…", "mob", actor))
                @if let Some(after) = after.filter(|after| !ids(&mob).contains(&after.id)) {
                    (button("End their turns", Command::NextUntil { who: vec![after.id] }))
                }
            }
            @if can_split { (opener("Split attacks…", "split", actor)) }
            @if is_waiting {
                (button(format!("Play up to {}", selected.name), Command::NextUntil { who: vec![selected.id] }))
            }
        }
    }
}
