//! An injury in plain words, and a question for real dice.

use maud::{Markup, html};

use super::controls::encode;
use super::pad::{TOTAL, pad};
use super::parts::{bar, log_line};
use super::ticks::answer_label;
use crate::creature::{Creature, Injury};
use crate::dice::{Choice, Edge, Shape};
use crate::narrate::{InjuryCard, Line, Prompt, spells_that_treat};
use crate::rules::Table;
use crate::word::listed;

/// `actions` are the buttons under it. Its title links to its rule on the page at the path `rulebook`.
pub fn injury_card(table: &Table, creature: &Creature, injury: &Injury, rulebook: &str, actions: Markup) -> Markup {
    let (card, spells) = (InjuryCard::new(table, creature, injury), spells_that_treat(table, creature, injury));
    html! {
        article.card.injury.fixed[injury.is_fixed()] id={ "injury-" (creature.id.0) "-" (injury.number) } {
            h3 {
                a.rule href={ (rulebook) "#" (injury.id) } { (card.title) }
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

/// The most numbers that get a button each.
const FACES: i32 = 25;

/// A question for real dice, or a choice.
pub struct QuestionCard<'a> {
    pub id: i64,
    pub prompt: &'a Prompt,
    /// Where answers are posted.
    pub url: String,
    /// Absent from a player's card, which tells nothing of the command and cannot be closed.
    pub command: Option<WaitingCommand<'a>>,
}

pub struct WaitingCommand<'a> {
    pub line: &'a str,
    pub so_far: &'a [Line],
    /// The names of the characters whose players it asks now.
    pub awaited: Vec<&'a str>,
}

impl QuestionCard<'_> {
    pub fn draw(&self) -> Markup {
        let (id, choice) =
            (format!("question-{}", self.id), if let Shape::Choice(it) = &self.prompt.shape { Some(it) } else { None });
        html! {
            article.card.question.choice[choice.is_some()] id=(id) data-line=[self.command.as_ref().map(|it| it.line)]
                aria-labelledby={ (id) "-title" } {
                h3 id={ (id) "-title" } { (self.prompt.title) }
                @if let Some(WaitingCommand { line, so_far, .. }) = self.command {
                    button.close type="button" data-post=(self.url) data-method="DELETE" aria-label="Close, and do nothing"
                        title="Close: the command counts as nothing" { "×" }
                    @for line in &so_far[so_far.len().saturating_sub(3)..] { (log_line(line)) }
                    @if choice.is_some() && so_far.is_empty() { p.line.dim { (line) } }
                }
                @match choice { Some(choice) => (self.choice(choice)), None => (self.die()) }
                @if let Some(command) = self.command.as_ref().filter(|it| it.awaited.len() > usize::from(self.prompt.player.is_some())) {
                    p.awaited { "Waiting for " b { (listed(&command.awaited, "and")) } "." }
                }
            }
        }
    }

    /// The answers that get a button each. The game master has keys, and a player has one tap.
    fn faces(&self) -> Vec<i32> {
        let (least, most) = match &self.prompt.shape {
            Shape::Face(sides) => (1, *sides as i32),
            _ if self.command.is_some() => return Vec::new(),
            Shape::D20 { .. } => (1, 20),
            Shape::Sum(amount) if amount.pools.iter().all(|pool| pool.count > 0) => {
                (amount.least() - amount.flat, amount.most() - amount.flat)
            }
            Shape::Sum(_) | Shape::Choice(_) => return Vec::new(),
        };
        if most - least < FACES { (least..=most).collect() } else { Vec::new() }
    }

    fn die(&self) -> Markup {
        let (Self { prompt, url, .. }, for_player, faces) = (self, self.command.is_none(), self.faces());
        let (wanted, what) = match &prompt.shape {
            Shape::Face(_) | Shape::Choice(_) => ("Face", ""),
            Shape::D20 { edge: Edge::Advantage, .. } => ("d20", "the higher die"),
            Shape::D20 { edge: Edge::Disadvantage, .. } => ("d20", "the lower die"),
            Shape::Sum(amount) if amount.dice_count() > 1 => ("Dice", "the sum of the dice"),
            Shape::D20 { .. } => ("d20", "what the die shows"),
            Shape::Sum(_) => ("Dice", "what the die shows"),
        };
        html! {
            p { "Roll " b { (if for_player { &prompt.public_dice } else { &prompt.dice }) } "."
                @if !what.is_empty() { " " small {
                    @if !for_player { "Type what you rolled, with nothing added, or = and the total." }
                    @else { @if faces.is_empty() { "Type " } @else { "Tap " } (what) ", with nothing added." }
                } }
            }
            @if let Some(hint) = &prompt.hint { p.dim { (hint) } }
            @if !faces.is_empty() {
                div.faces.worded[!prompt.faces.is_empty()] { @for face in &faces {
                    button type="button" data-post=(url) data-body={ r#"{"answer":""# (face) r#""}"# } {
                        b { (face) } @if let Some(meaning) = prompt.faces.get(*face as usize - 1) { " " (meaning) }
                    }
                } }
            }
            form.row data-post=(url) {
                // A phone's keypad of digits has no such key.
                @if for_player && !what.is_empty() { button type="button" data-total aria-label="= for a total" { "=" } }
                input name="answer" placeholder=(wanted) aria-label={ (prompt.title) ": " (wanted) }
                    inputmode=[for_player.then_some("numeric")] autocomplete="off" data-passes-keys;
                button { "Enter" }
                button.primary type="button" data-post=(url) data-body=r#"{"answer":""}"# { "Roll for me" }
                @if faces.is_empty() && !for_player { (pad(&[TOTAL])) }
            }
            @if !for_player {
                button.link type="button" data-post=(url) data-body=r#"{"rest":true}"# { "Roll this and all that follow" }
            }
        }
    }

    /// `Y` takes the cheapest way to use it, `N` declines, and a number and Enter takes any other.
    fn choice(&self, choice: &Choice) -> Markup {
        let (Self { prompt, url, .. }, has_keys) = (self, self.command.is_some());
        let ways = choice.numbered().collect::<Vec<_>>();
        let body = |answer: crate::word::Id| encode(&serde_json::json!({ "answer": answer }));
        html! {
            @if let Some(hint) = &prompt.hint { p.stake { (hint) } }
            div.row.ways {
                @for (place, (number, option)) in ways.iter().enumerate() {
                    button.primary[place == 0] type="button" data-post=(url) data-body=(body(*option))
                        data-answer-key=[(place == 0).then_some("y")] {
                        @if *option == Choice::yes() { "Use it" } @else { (answer_label(*option)) }
                        @if has_keys { " " kbd { @if place == 0 { "Y" } @else { (number) "↵" } } }
                    }
                }
                @if choice.options.contains(&Choice::no()) {
                    button type="button" data-post=(url) data-body=(body(Choice::no())) data-answer-key="n" {
                        "No" @if has_keys { " " kbd { "N" } }
                    }
                }
            }
            @if has_keys {
                form.row data-post=(url) hidden[ways.len() == 1] {
                    input name="answer" placeholder="Or its number" aria-label={ (prompt.title) ": Answer" }
                        autocomplete="off" data-passes-keys;
                    button { "Enter" }
                }
            }
        }
    }
}
