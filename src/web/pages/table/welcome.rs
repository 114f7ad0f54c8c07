//! What an empty campaign shows.

use maud::{Markup, html};

use crate::web::pages::{View, forms};

pub fn page(view: &View) -> Markup {
    html! {
        div.page.welcome {
            div.stack {
                h2 { "Who is at your table?" }
                p.dim {
                    "Woundbook keeps initiative, hit points and critical injuries. An ordinary hit asks nothing, "
                    "each result says why, and each mistake can be undone."
                }
                (crate::web::pages::storage::risk())
            }
            section.card aria-label="The party" { (forms::adding::party(view)) }
            section.card.demo {
                div {
                    h3 { "Or look around first" }
                    p.dim { "A party of four, in the middle of a fight that is going badly." }
                }
                button type="button" data-post="/api/demo" data-body="{}" { "Play the demo" }
            }
            div.row.small {
                a href="/files" { "Import characters from a file" }
                button.quiet type="button" data-open="form=add" data-key="+" { "Start with monsters " kbd { "+" } }
                button.quiet type="button" data-open="form=campaign" { "Name this campaign, or open another" }
            }
        }
    }
}
