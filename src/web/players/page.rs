//! The documents behind a link, and their live regions.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::menu::Menu;
use super::state::PlayerState;
use super::{phone, sheets, television};
use crate::rules::Table;
use crate::web::audience::Audience;
use crate::web::pages::layout::document;
use crate::web::pages::rules::handout;

pub fn whole(state: &PlayerState) -> Markup {
    let (name, class) =
        state.character.as_ref().map_or((&state.sight.campaign, "television"), |it| (&it.name, "phone"));
    let body = html! { (main(state)) div #dialog {} };
    document(Audience::Player, &format!("{name} · Woundbook"), &format!("{}/events", state.link), class, body)
}

/// The page is one live region, and the sheet that the query opens another.
pub fn live(state: &PlayerState, table: &Table, query: &BTreeMap<String, String>) -> Markup {
    // A sheet would cover a die that is asked for.
    let free = state.character.as_ref().filter(|own| own.is_free() && own.questions.is_empty());
    let menu = free.map(|own| Menu::new(&state.sight, own));
    html! { (main(state)) div #dialog { @if let Some(menu) = menu { (sheets::open(&menu, table, query)) } } }
}

fn main(state: &PlayerState) -> Markup {
    html! { main #player { @match &state.character {
        Some(own) => (phone::page(&state.sight, own, &state.link)),
        None => (television::page(&state.sight)),
    } } }
}

pub fn closed(message: &str) -> Markup {
    html! { main #player { h1 { "Woundbook" } p { (message) } } div #dialog {} }
}

pub fn rulebook(state: &PlayerState) -> Markup {
    let name = state.character.as_ref().map_or(&state.sight.campaign, |it| &it.name);
    let body = html! {
        nav.back { a.button href=(state.link) { "← Back to " (name) } }
        main.page.rules { h1.unseen { "The rulebook" } (handout(&state.sight.rules)) }
    };
    document(Audience::Player, "The rulebook · Woundbook", "", "rulebook", body)
}
