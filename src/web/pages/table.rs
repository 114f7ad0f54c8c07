//! The Table page.

use maud::{Markup, html};

use super::{View, blocks, layout};
use crate::narrate::roster;

pub fn whole(view: &View) -> Markup {
    layout::page(view, order(view))
}

pub fn live(view: &View) -> Markup {
    html! { (layout::live(view)) (order(view)) }
}

fn order(view: &View) -> Markup {
    html! { section #order { (blocks(&roster(view.table))) } }
}
