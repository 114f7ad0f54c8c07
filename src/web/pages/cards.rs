//! An injury in plain words, and a question for real dice.

use maud::{Markup, html};

use super::controls::encode;
use super::pad::{TOTAL, pad};
use super::parts::{bar, log_line, rule_link};
use super::ticks::answer_label;
use crate::creature::{Creature, Injury};
use crate::dice::{Choice, Shape};
use crate::narrate::{InjuryCard, spells_that_treat};
use crate::rules::Table;
use crate::tracker::Pending;

/// `actions` are the buttons under it. `linked` makes its title a link to the rule, which players cannot open.
pub fn injury_card(table: &Table, creature: &Creature, injury: &Injury, linked: bool, actions: Markup) -> Markup {
    let (card, spells) = (InjuryCard::new(table, creature, injury), spells_that_treat(table, creature, injury));
    html! {
        article.card.injury.fixed[injury.is_fixed()] id={ "injury-" (creature.id.0) "-" (injury.number) } {
            h3 {
                @if linked { (rule_link(injury.id, &card.title)) } @else { (card.title) }
                @if !card.state.is_empty() { span.dim { " · " (card.state) } }
            }
            @if !card.effects.is_empty() {
                @if injury.is_fixed() { p.dim { "Afterwards: " (crate::word::uncapital(&card.effects)) "." } }
                @else { p { (card.effects) "." } }
            }
            @if let Some(left) = injury.healing_left.filter(|&left| left < injury.damage) {
                (bar(injury.damage - left, injury.damage, "good"))
            }
            p.dim { (card.cure) }
            @if !spells.is_empty() { p.dim { (spells) } }
            (actions)
        }
    }
}

/// The most faces that get a button each.
const FACES: u32 = 20;

/// Answers are posted to `url`. A player's card leaves out what the command has done so far, and cannot be closed.
pub fn question_card(pending: &Pending, url: &str, for_player: bool) -> Markup {
    let (prompt, id) = (&pending.prompt, format!("question-{}", pending.id));
    if let Shape::Choice(choice) = &prompt.shape {
        return choice_card(pending, choice, url, for_player);
    }
    let faces = match prompt.shape {
        Shape::Face(sides @ ..=FACES) => sides,
        _ => 0,
    };
    let wanted = match prompt.shape {
        Shape::Face(_) | Shape::Choice(_) => "Face",
        Shape::D20 { .. } => "d20",
        Shape::Sum(_) => "Dice",
    };
    html! {
        article.card.question id=(id) data-line=(pending.line) aria-labelledby={ (id) "-title" } {
            (heading(pending, url, for_player))
            p { "Roll " b { (if for_player { &prompt.public_dice } else { &prompt.dice }) } "."
                @if !matches!(prompt.shape, Shape::Face(_)) {
                    " " small { "Type what you rolled, with nothing added" @if !for_player { ", or = and the total" } "." }
                }
            }
            @if let Some(hint) = &prompt.hint { p.dim { (hint) } }
            @if faces > 0 {
                div.faces.worded[!prompt.faces.is_empty()] { @for face in 1..=faces {
                    button type="button" data-post=(url) data-body={ r#"{"answer":""# (face) r#""}"# } {
                        b { (face) } @if let Some(meaning) = prompt.faces.get(face as usize - 1) { " " (meaning) }
                    }
                } }
            }
            form.row data-post=(url) {
                input name="answer" placeholder=(wanted) aria-label={ (prompt.title) ": " (wanted) }
                    inputmode=[for_player.then_some("numeric")] autocomplete="off" data-passes-keys;
                button { "Enter" }
                button.primary type="button" data-post=(url) data-body=r#"{"answer":""}"# { "Roll for me" }
                @if faces == 0 && !for_player { (pad(&[TOTAL])) }
            }
            @if !for_player {
                button.link type="button" data-post=(url) data-body=r#"{"rest":true}"# {
                    "Roll this and all that follow"
                }
            }
        }
    }
}

fn heading(Pending { id, prompt, .. }: &Pending, url: &str, for_player: bool) -> Markup {
    html! {
        h3 id={ "question-" (id) "-title" } { (prompt.title) }
        @if !for_player {
            button.close type="button" data-post=(url) data-method="DELETE" aria-label="Close, and do nothing"
                title="Close: the command counts as nothing" { "×" }
            @for line in &prompt.so_far[prompt.so_far.len().saturating_sub(3)..] { (log_line(line)) }
        }
    }
}

/// `Y` takes the cheapest way to use it, `N` declines, and a number and Enter takes any other.
fn choice_card(pending: &Pending, choice: &Choice, url: &str, for_player: bool) -> Markup {
    let (id, ways) = (format!("question-{}", pending.id), choice.numbered().collect::<Vec<_>>());
    let body = |answer: crate::word::Id| encode(&serde_json::json!({ "answer": answer }));
    html! {
        article.card.question.choice id=(id) data-line=(pending.line) aria-labelledby={ (id) "-title" } {
            (heading(pending, url, for_player))
            @if !for_player && pending.prompt.so_far.is_empty() { p.line.dim { (pending.line) } }
            @if let Some(hint) = &pending.prompt.hint { p.stake { (hint) } }
            div.row.ways {
                @for (place, (number, option)) in ways.iter().enumerate() {
                    button.primary[place == 0] type="button" data-post=(url) data-body=(body(*option))
                        data-answer-key=[(place == 0).then_some("y")] {
                        @if *option == Choice::yes() { "Use it" } @else { (answer_label(*option)) }
                        @if !for_player { " " kbd { @if place == 0 { "Y" } @else { (number) "↵" } } }
                    }
                }
                @if choice.options.contains(&Choice::no()) {
                    button type="button" data-post=(url) data-body=(body(Choice::no())) data-answer-key="n" {
                        "No" @if !for_player { " " kbd { "N" } }
                    }
                }
            }
            @if !for_player {
                form.row data-post=(url) hidden[ways.len() == 1] {
                    input name="answer" placeholder="Or its number" aria-label={ (pending.prompt.title) ": Answer" }
                        autocomplete="off" data-passes-keys;
                    button { "Enter" }
                }
            }
        }
    }
}
