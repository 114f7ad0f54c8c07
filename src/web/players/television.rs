//! The shared view.

use maud::{Markup, html};

use super::pieces::{health, news, order, states};
use crate::web::sight::Sight;

/// From so many creatures on, the order has two columns.
const CROWD: usize = 15;

pub fn page(sight: &Sight) -> Markup {
    html! {
        header #who {
            h1 { (sight.campaign) }
            p #whose role="status" { (sight.time) @if let Some(name) = &sight.turn { " · " b { (name) "’s turn" } } }
        }
        @if sight.round.is_some() {
            section #turns .crowd[sight.creatures.len() >= CROWD] aria-labelledby="turns-title" tabindex="0" {
                h2 #turns-title .unseen { "Turn order" }
                (order(sight))
            }
        }
        div #beside .stack tabindex="0" {
            section #party aria-label="The party" { @for seen in sight.creatures.iter().filter(|it| it.party) {
                article.card {
                    @if let Some(body) = &seen.body { (body) }
                    div.stack { h2 { (seen.name) } (health(seen)) p { (states(seen)) } }
                }
            } }
            @if sight.creatures.is_empty() { p.dim { "Nobody is at the table yet." } }
            (news(sight, None))
        }
    }
}
