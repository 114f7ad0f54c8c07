//! Dialogs. A button with `data-open="form=NAME&on=ID"` opens one on any page.

use maud::{Markup, html};

use super::View;

pub fn region(_view: &View) -> Markup {
    html! { div #dialog {} }
}
