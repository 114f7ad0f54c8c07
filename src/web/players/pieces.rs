//! What a phone and the shared view both show.

use maud::{Markup, html};

use crate::web::pages::parts::{chip, hit_points_bar};
use crate::web::sight::{HitPoints, News, Seen, Sight};
use crate::word::capital;

pub fn order(sight: &Sight) -> Markup {
    html! { ol { @for seen in &sight.creatures {
        @let now = sight.turn.as_ref() == Some(&seen.name);
        li.dead[!seen.alive].ours[seen.party] aria-current=[now.then_some("true")] {
            b { (seen.name) } (health(seen)) @if !seen.states.is_empty() { p { (states(seen)) } }
        }
    } } }
}

pub fn health(seen: &Seen) -> Markup {
    match seen.hit_points.filter(|_| seen.alive) {
        Some(HitPoints { hp, max_hp, temp_hp, bloodied }) => hit_points_bar(hp, Some(max_hp), temp_hp, bloodied),
        None => html! { span.health { (capital(seen.health)) } },
    }
}

pub fn states(seen: &Seen) -> Markup {
    html! { @for state in &seen.states { (chip(state.tone, &state.label)) } }
}

/// With the path of a `rulebook`, an injury links to its rule.
pub fn news_line(line: &News, rulebook: Option<&str>) -> Markup {
    html! { p.line.(line.tone.to_string()) {
        span { (line.text) }
        @if let Some(why) = &line.why { " " small { (why) } }
        @if let Some((id, path)) = line.injury.zip(rulebook) {
            " " small { a href={ (path) "#" (id) } aria-label={ "Rule: " (id.spoken()) } { "Rule" } }
        }
    } }
}

pub fn news(sight: &Sight, rulebook: Option<&str>) -> Markup {
    html! { @if !sight.news.is_empty() {
        section #news aria-labelledby="news-title" {
            h2 #news-title { "Lately" }
            @for line in &sight.news { (news_line(line, rulebook)) }
        }
    } }
}
