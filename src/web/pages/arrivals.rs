//! The preview of an import: what was read, what was assumed, and what must be filled in.

use itertools::Itertools;
use maud::{Markup, html};

use super::parts::chip;
use crate::import::{Arrival, Batch, Fate, Preview};
use crate::refusal::Refusal;
use crate::rules::Table;

/// Rows of each list. A page of thousands would be slow, and nobody reads it.
const SHOWN: usize = 200;

/// A figure that a file lacks.
pub struct Ask {
    pub key: String,
    pub label: String,
    /// What is wrong with the answer that was given.
    pub fault: Option<Refusal>,
}

pub fn preview(batch: &Batch, done: &Preview, asks: &[Ask]) -> Markup {
    let (monsters, characters): (Vec<_>, Vec<_>) = done.arrivals.iter().partition(|it| it.is_for_bestiary());
    let skipped = batch.unread.iter().chain(&done.skipped);
    let nothing = done.arrivals.iter().all(|arrival| arrival.fate == Fate::Unchanged) && batch.archive.is_none();
    html! {
        div #arrivals .stack {
            fieldset #asks hidden[asks.is_empty()] {
                legend { "The threshold needs these, and the file does not say. One that is left empty is skipped." }
                div.row { @for (place, ask) in asks.iter().take(SHOWN).enumerate() {
                    label.field id={ "ask-" (place) } {
                        span { (ask.label) }
                        input name=(ask.key) autocomplete="off" aria-invalid=[ask.fault.as_ref().map(|_| "true")];
                        small.fault { @if let Some(fault) = &ask.fault { (fault) } }
                    }
                } }
            }
            div #arrival-lists .stack {
                (list(if batch.archive.is_some() { "A whole campaign" } else { "For the party" }, &characters, &done.table))
                (list("For your bestiary, each with a guessed body", &monsters, &done.table))
                @for remark in batch.remarks.iter().unique() { p.dim { (remark) } }
                @for it in skipped.take(SHOWN) { p.refusal { b { (it.name) " is skipped. " } (it.reason) } }
            }
            div #arrival-submit .row.submit {
                button.primary disabled[nothing && asks.is_empty()] { "Import" }
                button type="button" data-close { "Cancel" }
                span.dim role="status" { (done.summary()) }
            }
        }
    }
}

fn list(title: &str, arrivals: &[&Arrival], table: &Table) -> Markup {
    // If some must be left out, those with something to say come first.
    let long = arrivals.len() > SHOWN;
    let shown = arrivals.iter().sorted_by_key(|arrival| long && arrival.notes.is_empty()).take(SHOWN);
    html! { @if !arrivals.is_empty() {
        h3 { (title) }
        ul.arrivals { @for arrival in shown { li {
            div.who {
                b { (arrival.creature.name) } " "
                (chip(if matches!(arrival.fate, Fate::Updated(_) | Fate::Replaced) { "note" } else { "" }, arrival.fate.label()))
                small { (arrival.detail(table)) }
            }
            dl { @for (heading, (figure, cell)) in Arrival::HEADINGS.iter().zip(arrival.cells(table)) {
                div.noted[arrival.notes.iter().any(|note| note.figure == figure)] { dt { (heading) } dd { (cell) } }
            } }
            @for (label, text) in arrival.remarks() { p.remark { b { (crate::word::capital(&label)) ": " } (text) } }
        } } }
        @if long { p.dim { "And " (arrivals.len() - SHOWN) " more." } }
    } }
}
