//! The Table page: the order, whose turn it is, and the selected creature.

mod care;
mod creature;
mod features;
mod mob;
mod order;
pub mod strike;
pub mod turn;
mod welcome;

use maud::{Markup, html};

use super::{View, layout};
use crate::creature::Creature;

pub fn whole(view: &View) -> Markup {
    layout::page(view, board(view))
}

pub fn live(view: &View) -> Markup {
    html! { (layout::live(view)) (board(view)) }
}

/// The one in the address, or else the one whose turn it is, or else the first.
fn selected<'a>(view: &View<'a>) -> Option<&'a Creature> {
    let table = view.table;
    view.creature("who").or_else(|| table.get(table.current()?)).or(table.living().next()).or(table.creatures.first())
}

fn board(view: &View) -> Markup {
    html! { @match selected(view) {
        Some(selected) => div #board .board {
            div.field-of-battle { (order::list(view, selected)) (turn::panel(view, selected)) (super::rules::recent_offer(view)) }
            (creature::panel(view, selected))
        },
        None => div #board { (welcome::page(view)) },
    } }
}
