//! The preview of an import: what was read, what was assumed, and what must be filled in.

use itertools::Itertools;
use maud::{Markup, html};
use rustc_hash::FxHashMap;

use super::parts::chip;
use crate::creature::Sheet;
use crate::import::{Arrival, Batch, Fate, Preview};
use crate::refusal::Refusal;
use crate::rules::Table;
use crate::word::{counted, fold};

/// Rows of each list. A page of thousands would be slow, and nobody reads it.
const SHOWN: usize = 200;

/// With no more creatures than this, their actions are shown unasked.
const UNFOLDED: usize = 3;

/// A figure that a file lacks.
pub struct Ask {
    pub key: String,
    pub label: String,
    /// What is wrong with the answer that was given.
    pub fault: Option<Refusal>,
}

/// The name of the box in which an action is put right.
pub fn action_key(creature: &str, action: &str) -> String {
    format!("action {creature}: {action}")
}

/// `faults` are the corrections to actions that could not be taken.
pub fn preview(batch: &Batch, done: &Preview, asks: &[Ask], faults: &[Ask]) -> Markup {
    let (monsters, characters): (Vec<_>, Vec<_>) = done.arrivals.iter().partition(|it| it.is_for_bestiary());
    let skipped = batch.unread.iter().chain(&done.skipped);
    let nothing = done.arrivals.iter().all(|arrival| arrival.fate == Fate::Unchanged) && batch.archive.is_none();
    let read = batch.found.iter().map(|found| (fold(&found.sheet.name), &found.sheet)).collect();
    let editing = Editing { read, faults, open: done.arrivals.len() <= UNFOLDED };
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
                (list(if batch.archive.is_some() { "A whole campaign" } else { "For the party" }, &characters, &done.table, &editing))
                (list("For your bestiary, each with a guessed body", &monsters, &done.table, &editing))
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

struct Editing<'a> {
    /// The sheets as the files give them, by name. Only their actions can be put right here.
    read: FxHashMap<String, &'a Sheet>,
    faults: &'a [Ask],
    open: bool,
}

fn actions(arrival: &Arrival, editing: &Editing) -> Markup {
    let read =
        editing.read.get(&fold(&arrival.creature.sheet.name)).or(editing.read.get(&fold(&arrival.creature.name)));
    let count = arrival.actions().count();
    html! { @if count > 0 {
        details.actions-read open[editing.open] {
            summary { (counted(count as i64, "action")) ", as read" }
            @for (action, figures) in arrival.actions() { div {
                p { b { (action.name) ": " } (figures) }
                p.dim { (action.text) }
                @if let Some(sheet) = read.filter(|sheet| sheet.action(&action.name).is_some()) {
                    @let key = action_key(&sheet.name, &action.name);
                    @let fault = editing.faults.iter().find(|it| it.key == key).and_then(|it| it.fault.as_ref());
                    div {
                        input name=(key) autocomplete="off" aria-invalid=[fault.map(|_| "true")]
                            aria-label={ "Other figures for " (sheet.name) "'s " (action.name) }
                            placeholder=(if action.save.is_some() && action.to_hit.is_none() { "Put right: save dex 14 6d6 fire" } else { "Put right: +5 1d8+3 slashing" });
                        small.fault { @if let Some(fault) = fault { (fault) } }
                    }
                }
            } }
        }
    } }
}

fn list(title: &str, arrivals: &[&Arrival], table: &Table, editing: &Editing) -> Markup {
    // If some must be left out, those with something to say come first.
    let long = arrivals.len() > SHOWN;
    let shown = arrivals.iter().sorted_by_key(|arrival| long && arrival.notes.is_empty()).take(SHOWN);
    html! { @if !arrivals.is_empty() {
        h3 { (title) }
        ul.arrivals { @for arrival in shown { li {
            div.who {
                b { (arrival.creature.name) } " "
                (chip(if matches!(arrival.fate, Fate::Updated(_) | Fate::Replaced | Fate::Overrides) { "note" } else { "" }, arrival.fate.label()))
                small { (arrival.detail(table)) }
                small { (arrival.build()) }
            }
            dl { @for (heading, (figure, cell)) in Arrival::HEADINGS.iter().zip(arrival.cells(table)) {
                div.noted[arrival.notes.iter().any(|note| note.figure == figure)] { dt { (heading) } dd { (cell) } }
            } }
            (actions(arrival, editing))
            @for (label, text) in arrival.remarks() { p.remark { b { (crate::word::capital(&label)) ": " } (text) } }
        } } }
        @if long { p.dim { "And " (arrivals.len() - SHOWN) " more." } }
    } }
}
