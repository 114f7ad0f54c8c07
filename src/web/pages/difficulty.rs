//! An encounter's difficulty in one line, beside its chance of an injury.

use maud::{Markup, html};

use crate::narrate::{percent, xp};
use crate::odds::{Effort, Rating};
use crate::rules::Table;
use crate::word::capital;

/// For the monsters at this table. Nothing, unless it has both sides.
pub fn line(table: &Table, effort: &Effort) -> Markup {
    html! { @if let Ok(Rating { difficulty, injury }) = Rating::of(table, effort) {
        span.difficulty {
            b { (capital(difficulty.grade)) } " · " (xp(difficulty.xp))
            @if let Some(chance) = injury {
                " · " span title="If each monster does its worst to someone at random" { (percent(chance)) " to injure in a round" }
            }
        }
    } }
}
