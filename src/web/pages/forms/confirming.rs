//! Asking first, where Undo could not take it back.

use maud::{Markup, html};
use serde_json::{Value, json};

use crate::web::pages::View;

pub fn campaign(view: &View) -> Markup {
    let file = view.param("file");
    html! {
        p { b { (view.param("name")) } " (" code { (file) } ") leaves the list." }
        p.dim {
            "Nothing is erased: it moves, with its backups, to the folder “deleted” "
            @if crate::web::host::IN_BROWSER { "among this browser’s files." } @else { "in your data folder." }
        }
        (choice("Delete the campaign", "POST", "/api/campaigns", &json!({ "delete": file })))
    }
}

pub fn monster(view: &View) -> Markup {
    let Some(sheet) = view.bestiary.own().iter().find(|sheet| sheet.name == view.param("name")) else {
        return html! { p { "That monster is gone." } };
    };
    html! {
        p { b { (sheet.name) } " leaves your bestiary, in every campaign. “Undo the last change” brings it back." }
        p.dim { "Those at a table stay there, but a prepared encounter that has it can no longer be brought in." }
        (choice("Remove the monster", "DELETE", "/api/monsters", &json!({ "name": sheet.name })))
    }
}

/// The link of the character in `on`, or else the shared one.
pub fn link(view: &View) -> Markup {
    let own = view.links.characters(view.table).find(|(it, _)| it.id.0.to_string() == view.param("on"));
    let (whose, path) = match own {
        Some((character, path)) => (format!("{}’s link", character.name), path),
        None if view.param("on").is_empty() => ("The shared view’s link".into(), view.links.shared()),
        None => return html! { p { "That character is gone." } },
    };
    html! {
        p { b { (whose) } " stops working for good. Whoever uses it will need the new one." }
        (choice("Replace the link", "POST", "/api/players", &json!({ "renew": path })))
    }
}

/// The focus is on the way out, so that a stray Enter does no harm.
fn choice(label: &str, method: &str, url: &str, body: &Value) -> Markup {
    html! {
        div.row.submit {
            button type="button" data-close autofocus { "Keep it" }
            button.danger type="button" data-post=(url) data-method=(method) data-body=(body) { (label) }
        }
    }
}
