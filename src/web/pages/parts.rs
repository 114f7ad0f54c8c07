//! Pieces that pages share.

use maud::{Markup, html};

use crate::narrate::Block;

/// What a looking command shows.
pub fn blocks(blocks: &[Block]) -> Markup {
    html! { @for block in blocks { @match block {
        Block::Heading(text) => h3 { (text) },
        Block::Text(text) => p { (text) },
        Block::Pairs(pairs) => dl.pairs { @for (label, value) in pairs { dt { (label) } dd { (value) } } },
        Block::Table { head, rows } => table {
            thead { tr { @for title in head { th { (title) } } } }
            tbody { @for row in rows { tr { @for cell in row { td { (cell) } } } } }
        },
    } } }
}
