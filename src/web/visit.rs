//! Turning a request away, in a form that whoever sent it can read.

use axum::extract::Request;
use axum::http::{Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use maud::{DOCTYPE, html};

use super::wire::rejected;

/// Whether a browser is opening a page, and no program is asking for data.
pub fn is_visit(request: &Request) -> bool {
    request.method() == Method::GET
        && request
            .headers()
            .get(header::ACCEPT)
            .and_then(|it| it.to_str().ok())
            .is_some_and(|it| it.contains("text/html"))
}

/// A page for a person, and JSON for a program.
pub fn turned_away(visit: bool, status: StatusCode, message: &str) -> Response {
    if !visit {
        return rejected(status, message);
    }
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "Woundbook" }
                link rel="icon" href="/assets/icon.svg";
                link rel="stylesheet" href="/assets/base.css";
            }
            body { main.turned-away { h1 { "Woundbook" } p { (message) } } }
        }
    };
    (status, page).into_response()
}
