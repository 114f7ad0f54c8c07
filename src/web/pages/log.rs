//! The latest entries, newest first, beside every page.

use maud::{Markup, html};

use super::View;
use super::entries::entry;

/// Lines of one command that are shown. A long wait or a large fight can write thousands.
const LINES: usize = 60;

pub fn region(view: &View) -> Markup {
    html! {
        section #log aria-labelledby="log-title" tabindex="0" {
            h2 #log-title .unseen { "Log" }
            @for (age, it) in view.log.iter().rev().enumerate() { (entry(view.table, it, "entry", Some(LINES), age == 0)) }
            @if view.log.is_empty() { p.dim { "Each result appears here, with the reason for it." } }
            @else { p { a.dim href="/log" { "Read the full log" } } }
        }
    }
}
