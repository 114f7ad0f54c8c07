//! A player's phone page, and the shared view for a television.

use maud::{Markup, html};

use super::PlayerState;
use super::own::Own;
use crate::creature::Status;
use crate::web::audience::Audience;
use crate::web::pages::body::body_diagram;
use crate::web::pages::cards::{injury_card, question_card};
use crate::web::pages::layout::document;
use crate::web::pages::parts::{chip, death_saves, hit_points, hit_points_bar, stat};
use crate::web::sight::{HitPoints, News, Seen, Sight};
use crate::word::capital;

pub fn whole(state: &PlayerState, key: &str) -> Markup {
    let (name, class) =
        state.character.as_ref().map_or((&state.sight.campaign, "television"), |it| (&it.name, "phone"));
    document(Audience::Player, &format!("{name} · Woundbook"), &format!("/p/{key}/events"), class, live(state, key))
}

/// The page is one live region.
pub fn live(state: &PlayerState, key: &str) -> Markup {
    html! { main #player { @match &state.character {
        Some(own) => (phone(state.sight, own, key)),
        None => (television(state.sight)),
    } } }
}

pub fn closed(message: &str) -> Markup {
    html! { main #player { h1 { "Woundbook" } p { (message) } } }
}

fn phone(sight: &Sight, own: &Own, key: &str) -> Markup {
    let (rules, creature) = (&own.rules, &own.creature);
    html! {
        header #who {
            h1 { (own.name) }
            p #whose .yours[own.turns_until == Some(0)] role="status" { @match (&sight.turn, own.turns_until) {
                (None, _) => (sight.time),
                (_, Some(0)) => "Your turn",
                (Some(name), Some(1)) => { (name) "’s turn · " b { "you are next" } },
                (Some(name), Some(turns)) => { (name) "’s turn · you are in " (turns) },
                (Some(name), None) => { (name) "’s turn" },
            } }
            @if creature.tracks_hp() { (hit_points(rules.stats_of(creature))) }
        }
        h2 #questions-title .unseen { "Your dice" }
        section #questions .stack aria-labelledby="questions-title" aria-live="polite" {
            @if !own.so_far.is_empty() {
                div #so-far .card { h3 { "Rolled so far" } @for line in &own.so_far { (news_line(line)) } }
            }
            @for question in &own.questions {
                (question_card(&question.card, &format!("/p/{key}/questions/{}", question.card.id), true))
            }
        }
        @match creature.status {
            Status::Up => {},
            Status::Dying => p #plight { span.chip.grave { "Dying " (death_saves(creature)) } },
            Status::Stable => p #plight { (chip("good", "Stable, at 0 hit points")) },
            Status::Dead => p #plight { (chip("plain", "Dead")) },
        }
        div #figures {
            (body_diagram(rules, creature))
            dl.stats { @for it in &own.figures { (stat(it.name, &it.figure)) } }
        }
        section #injuries .stack aria-labelledby="injuries-title" {
            h2 #injuries-title .unseen { "Injuries and conditions" }
            @for injury in &creature.injuries { (injury_card(rules, creature, injury, false, html! {})) }
            @for condition in &own.conditions { p { (chip("note", &condition.label)) small { (condition.effects) } } }
            @if creature.injuries.is_empty() { p.dim { "No injuries. A crit that deals your threshold would give you one." } }
        }
        (news(sight))
        section #turns aria-labelledby="turns-title" {
            h2 #turns-title { @if sight.turn.is_some() { (sight.time) } @else { "The party" } }
            (order(sight))
        }
    }
}

fn television(sight: &Sight) -> Markup {
    html! {
        header #who {
            h1 { (sight.campaign) }
            p #whose role="status" { (sight.time) @if let Some(name) = &sight.turn { " · " b { (name) "’s turn" } } }
        }
        @if sight.turn.is_some() {
            section #turns aria-labelledby="turns-title" tabindex="0" { h2 #turns-title .unseen { "Turn order" } (order(sight)) }
        }
        div #beside .stack tabindex="0" {
            section #party aria-label="The party" { @for seen in sight.creatures.iter().filter(|it| it.party) {
                article.card {
                    @if let Some(body) = &seen.body { (body) }
                    div.stack { h2 { (seen.name) } (health(seen)) p { (states(seen)) } }
                }
            } }
            @if sight.creatures.is_empty() { p.dim { "Nobody is at the table yet." } }
            (news(sight))
        }
    }
}

fn order(sight: &Sight) -> Markup {
    html! { ol { @for seen in &sight.creatures {
        @let now = sight.turn.as_ref() == Some(&seen.name);
        li.dead[!seen.alive].ours[seen.party] aria-current=[now.then_some("true")] {
            b { (seen.name) } (health(seen)) @if !seen.states.is_empty() { p { (states(seen)) } }
        }
    } } }
}

fn health(seen: &Seen) -> Markup {
    match seen.hit_points.filter(|_| seen.alive) {
        Some(HitPoints { hp, max_hp, temp_hp, bloodied }) => hit_points_bar(hp, Some(max_hp), temp_hp, bloodied),
        None => html! { span.health { (capital(seen.health)) } },
    }
}

fn states(seen: &Seen) -> Markup {
    html! { @for state in &seen.states { (chip(state.tone, &state.label)) } }
}

fn news_line(line: &News) -> Markup {
    html! { p.line.(line.tone.to_string()) { span { (line.text) } } }
}

fn news(sight: &Sight) -> Markup {
    html! { @if !sight.news.is_empty() {
        section #news aria-labelledby="news-title" {
            h2 #news-title { "Lately" }
            @for line in &sight.news { (news_line(line)) }
        }
    } }
}
