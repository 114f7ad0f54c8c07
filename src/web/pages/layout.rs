//! What surrounds every page of the game master's.

use maud::{DOCTYPE, Markup, html};

use super::View;

/// The whole document around a page's `content`.
pub fn page(view: &View, content: Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                title { (view.campaign) " · Woundbook" }
                link rel="stylesheet" href="/assets/base.css";
                script type="module" src="/assets/screen.js" {}
            }
            body { (live(view)) main { (content) } }
        }
    }
}

/// The live regions that every page has. A page's `live` starts with these.
pub fn live(view: &View) -> Markup {
    html! { div #status { (view.campaign) } }
}
