//! A player's own page.

use itertools::Itertools;
use maud::{Markup, html};
use serde_json::json;

use super::menu::Menu;
use super::own::{Own, OwnIntent, Progress};
use super::pieces::{news, news_line, order};
use super::rolls::{OwnDie, Rolls};
use crate::creature::Status;
use crate::web::pages::body::body_diagram;
use crate::web::pages::cards::{QuestionCard, injury_card};
use crate::web::pages::parts::{chip, death_saves, hit_points, stat};
use crate::web::sight::Sight;

/// The latest dice that are shown, of a command that has many.
const DICE: usize = 8;

pub fn page(sight: &Sight, own: &Own, link: &str) -> Markup {
    let (rules, creature, rulebook) = (&sight.rules, &own.creature, &format!("{link}/rules"));
    let is_out_of_turn = sight.round.is_some() && !own.has_the_turn();
    html! {
        (header(sight, own))
        h2 #questions-title .unseen { "Your dice" }
        section #questions .stack aria-labelledby="questions-title" aria-live="polite" {
            @if let Some(sent) = &own.sent { (waiting(sent, own.questions.is_empty(), link)) }
            @if !own.so_far.is_empty() { div #so-far .card.rolls { h3.unseen { "Rolled so far" } (rolls(&own.so_far, rulebook)) } }
            @for it in &own.questions {
                (QuestionCard { id: it.id, prompt: &it.prompt, url: format!("{link}/questions/{}", it.id), command: None }.draw())
            }
        }
        @if let Some(latest) = own.latest.as_ref().filter(|_| own.so_far.is_empty() && own.questions.is_empty()) {
            section #latest .card.rolls aria-label="What you last did" { (rolls(latest, rulebook)) }
        }
        @if own.is_free() && own.questions.is_empty() && creature.is_alive() {
            @if !is_out_of_turn {
                section #menu .stack aria-label="What you can do" { (Menu::new(sight, own).draw()) }
            } @else if rules.stats_of(creature).can_act() {
                button #out-of-turn type="button" data-open="form=menu" { "Act out of turn…" }
            }
        }
        div #figures {
            (body_diagram(rules, creature))
            dl.stats { @for it in &own.figures { (stat(it.name, &it.figure)) } }
        }
        section #injuries .stack aria-labelledby="injuries-title" {
            h2 #injuries-title .unseen { "Injuries and conditions" }
            @for injury in &creature.injuries { (injury_card(rules, creature, injury, rulebook, html! {})) }
            @for condition in &own.conditions { p { (chip("note", &condition.label)) small { (condition.effects) } } }
            @if creature.injuries.is_empty() { p.dim { "No injuries. A crit that deals your threshold would give you one." } }
        }
        (news(sight, Some(rulebook)))
        section #turns aria-labelledby="turns-title" {
            h2 #turns-title { @if sight.round.is_some() { (sight.time) } @else { "The party" } }
            (order(sight))
        }
        p #rulebook { a.button href=(rulebook) { "Read the rulebook" } }
        @if own.is_free() && own.has_the_turn() && own.questions.is_empty() {
            div #end-turn { button.primary type="button" data-intent=(json!({ "type": "end-turn" })) { "End turn" } }
        }
    }
}

fn header(sight: &Sight, own: &Own) -> Markup {
    let creature = &own.creature;
    html! {
        header #who {
            h1 { (own.name) @if let Some(shape) = &creature.shape { " " small { "as a " (shape.form) } } }
            label.pill.sound { input type="checkbox" data-kept="sound"; "Sound" }
            @if creature.tracks_hp() { (hit_points(sight.rules.stats_of(creature))) }
            p #whose .yours[own.has_the_turn()] role="status" { @match (&sight.turn, own.turns_until) {
                (None, _) => (sight.time),
                (_, Some(0)) => "Your turn",
                (Some(name), Some(1)) => { (name) "’s turn · " b { "you are next" } },
                (Some(name), Some(turns)) => { (name) "’s turn · you are in " (turns) },
                (Some(name), None) => { (name) "’s turn" },
            } }
            @match creature.status {
                Status::Up => {},
                Status::Dying => p #plight { span.chip.grave { "Dying " (death_saves(creature)) } },
                Status::Stable => p #plight { (chip("good", "Stable, at 0 hit points")) },
                Status::Dead => p #plight { (chip("plain", "Dead")) },
            }
        }
    }
}

/// `is_idle` when no die is asked of this player.
fn waiting(OwnIntent { progress, text, revocable }: &OwnIntent, is_idle: bool, link: &str) -> Markup {
    let text = text.as_deref().unwrap_or_default();
    html! {
        div #sent .card.(progress.to_string()) {
            p { @match progress {
                Progress::Asked => { b { (text) } small { "Waiting for the game master…" } },
                Progress::Rolling => { b { (text) } @if is_idle { small { "Waiting for other dice…" } } },
                Progress::Ending => b { "Ending your turn…" },
                Progress::Declined => { b { "That did not go ahead." } small { "Ask your game master, or try something else." } },
            } }
            @if *revocable || *progress == Progress::Declined {
                button type="button" data-post={ (link) "/intent" } data-method="DELETE" { @if *revocable { "Take back" } @else { "OK" } }
            }
        }
    }
}

fn rolls(Rolls { dice, lines }: &Rolls, rulebook: &str) -> Markup {
    html! {
        @if !dice.is_empty() { ul.dice { @for it in &dice[dice.len().saturating_sub(DICE)..] { (die(it)) } } }
        @for line in lines { (news_line(line, Some(rulebook))) }
    }
}

fn die(die: &OwnDie) -> Markup {
    html! {
        li.good[die.natural == Some(20)].bad[die.natural == Some(1)] {
            b { (die.total) }
            span { (die.title()) small { (die.dice) ", rolled " (die.faces.iter().join(" ")) } }
        }
    }
}
