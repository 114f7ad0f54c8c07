//! The Log page: every entry of the campaign, to read, search and correct.

use itertools::Itertools;
use maud::{Markup, html};

use super::entries::entry;
use super::past::LOG_PAGE;
use super::{View, layout};
use crate::narrate::date;
use crate::tracker::Entry;
use crate::word::capital;

pub fn whole(view: &View) -> Markup {
    layout::page(view, content(view))
}

pub fn live(view: &View) -> Markup {
    html! { (layout::live(view)) (content(view)) }
}

fn content(view: &View) -> Markup {
    html! {
        section #whole-log .page aria-label="The whole log" {
            form.row role="search" data-query {
                label.field {
                    span { "Search the whole log" }
                    input type="search" name="q" value=(view.param("q")) data-key="f" autocomplete="off"
                        placeholder="A name, an injury, any words, or an entry’s number";
                }
            }
            div #found { @match &view.past.found {
                Some(Ok(found)) => (list(view, found)),
                Some(Err(refusal)) => p.refusal { (refusal.message) },
                None => {},
            } }
        }
    }
}

fn list(view: &View, found: &[Entry]) -> Markup {
    let (shown, earlier) = found.split_at(found.len().min(LOG_PAGE));
    let dated = shown.iter().chunk_by(|it| date(&view.table.scene, it.clock));
    html! {
        @if !view.param("until").is_empty() {
            p { button.link type="button" data-show="until=" { "Later entries are left out. Start from the newest" } }
        }
        @for (time, entries) in &dated {
            h2 { (capital(&time)) }
            @for it in entries { (entry(view.table, it, "found", None, false)) }
        }
        @if shown.is_empty() {
            p.dim role="status" { @if view.log.is_empty() { "Nothing has happened yet." } @else { "No entry matches. Try fewer words." } }
        }
        @if let Some(next) = earlier.first() {
            p { button type="button" data-show={ "until=" (next.id) } data-reveals="whole-log" { "Earlier entries" } }
        }
    }
}
