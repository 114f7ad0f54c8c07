//! One entry of the log, with the ways to put it right.

use itertools::Itertools;
use maud::{Markup, html};

use super::controls::button;
use super::parts::log_line;
use super::ticks::answer_label;
use crate::command::{QuickEdit, Request};
use crate::creature::{Creature, GrantedBy};
use crate::dice::{Choice, Label, Shape, Stake};
use crate::narrate::{DamageOrigin, FOLDS_AT, Fact, Line, LineKind, Tone};
use crate::pack::BASE;
use crate::rules::Table;
use crate::tracker::{Entry, LoggedOrder, Standing};

/// A quick correction that would change how an entry came out.
pub struct Offer {
    edit: QuickEdit,
    pub label: String,
}

impl Offer {
    /// The dialog's `edit`.
    pub fn name(&self) -> String {
        match self.edit {
            QuickEdit::Succeeds(who) => format!("succeeds-{}", who.0),
            QuickEdit::Choose { place, answer } => format!("choose-{place}-{answer}"),
            _ => self.short_label().to_lowercase(),
        }
    }

    fn short_label(&self) -> &'static str {
        match self.edit {
            QuickEdit::Crit => "Crit",
            QuickEdit::Halve => "Halve",
            QuickEdit::Succeeds(_) => "Succeeds",
            QuickEdit::Retarget { .. } => "Target",
            QuickEdit::Choose { .. } => "Choice",
        }
    }
}

pub fn offers(table: &Table, logged: &LoggedOrder, events: &[Line]) -> Vec<Offer> {
    let facts = || events.iter().filter_map(|line| Some((line.who?, line.fact.as_ref()?)));
    let applies = |edit: QuickEdit| logged.commands.iter().any(|command| edit.applied(command).is_some());
    let struck = |only_plain: bool| {
        facts().any(
            |(_, fact)| matches!(*fact, Fact::Damage { origin: DamageOrigin::Hit, crit, .. } if !(only_plain && crit)),
        )
    };
    let succeeds = |creature: &Creature| {
        let (name, left) = (&creature.name, table.stats_of(creature).legendary_resistance_left());
        let label =
            format!("{name} succeeds instead{}", if left > 0 { format!(" ({left} left)") } else { String::new() });
        Offer { edit: QuickEdit::Succeeds(creature.id), label }
    };
    let failed = facts().filter(|(_, fact)| matches!(fact, Fact::Roll { label: Label::Save, passed: Some(false), .. }));
    let failed = failed.map(|it| it.0).unique().filter(|&who| applies(QuickEdit::Succeeds(who)));
    let blows = [
        (struck(true) && applies(QuickEdit::Crit))
            .then(|| Offer { edit: QuickEdit::Crit, label: "Make it a crit".into() }),
        (struck(false) && applies(QuickEdit::Halve))
            .then(|| Offer { edit: QuickEdit::Halve, label: "Halve it".into() }),
    ];
    other_answers(table, logged)
        .into_iter()
        .chain(blows.into_iter().flatten())
        .chain(failed.filter_map(|who| table.get(who)).map(succeeds))
        .collect()
}

/// So many chances of one choice are offered. A mob's attacks can give twenty.
const CHANCES: usize = 4;

/// Each answer that a choice did not get.
fn other_answers(table: &Table, logged: &LoggedOrder) -> Vec<Offer> {
    let chances = logged.dice.iter().enumerate().filter_map(|(place, it)| match &it.shape {
        // A failed save has its own button.
        Shape::Choice(choice) if choice.id != BASE.legendary_resistance => {
            Some((place, it, choice, table.get(it.who)?))
        }
        _ => None,
    });
    let (chances, mut all) = (chances.collect_vec(), Vec::new());
    for &(place, answer, choice, creature) in &chances {
        let alike =
            chances.iter().filter(|it| it.1.who == answer.who && it.2.id == choice.id).map(|it| it.0).collect_vec();
        let (number, given) = (alike.partition_point(|&it| it <= place), answer.chosen().unwrap_or(choice.options[0]));
        let is_unlisted =
            creature.sheet.derived.features.iter().any(|it| it.id == choice.id && it.by == GrantedBy::ClassList);
        let is_idle = table.stats_of(creature).has_settled(choice.id) || (is_unlisted && choice.stake == Stake::None);
        if number > CHANCES || (is_idle && answer.chosen().is_none()) {
            continue;
        }
        let (who, name) = (&creature.name, choice.name);
        let which = if alike.len() > 1 { format!(" ({number} of {})", alike.len()) } else { String::new() };
        all.extend(choice.options.iter().filter(|&&it| it != given).map(|&option| Offer {
            edit: QuickEdit::Choose { place, answer: option },
            label: match option {
                _ if option == Choice::no() => format!("{who}: no {name}{which}"),
                _ if option == Choice::yes() => format!("{who}: {name}{which}"),
                _ => format!("{who}: {name}, {}{which}", answer_label(option).to_lowercase()),
            },
        }));
    }
    all
}

/// With a `most` it is told in brief, and in no more lines. The last entry's quick corrections are made at once, since
/// nothing follows.
pub fn entry(table: &Table, entry: &Entry, prefix: &str, most: Option<usize>, is_last: bool) -> Markup {
    let brief = in_brief(&entry.events);
    let happened = entry.own_order().is_none_or(|logged| logged.standing == Standing::Played);
    html! {
        div.entry.last[is_last] id={ (prefix) "-" (entry.id) } tabindex="-1" {
            span.number title=(entry.line) { (entry.id) }
            p.given.void[!happened].needed[!happened || entry.events.is_empty()] { (entry.line) }
            @let all = entry.events.iter().collect_vec();
            @if all.len() - brief.len() >= FOLDS_AT && most.is_some() {
                (lines(&brief, most))
                details.more { summary { small { "All " (all.len()) " lines" } } (lines(&all, most)) }
            } @else {
                (lines(&all, most))
            }
            (tools(table, entry, is_last))
        }
    }
}

/// Without the turns that have gone by, and the ordinary blows that a total stands for.
fn in_brief(events: &[Line]) -> Vec<&Line> {
    let totalled = events.iter().filter(|line| line.kind == LineKind::Total).filter_map(|line| line.who).collect_vec();
    let last_turn = events.iter().rposition(|line| line.kind == LineKind::Turn);
    let is_routine = |place, line: &Line| match (line.kind, &line.fact) {
        _ if line.tone == Tone::Bad => false,
        (LineKind::Turn, _) => Some(place) != last_turn,
        (LineKind::Attack, Some(Fact::Attack { target, .. })) => totalled.contains(target),
        (LineKind::Damage, Some(Fact::Damage { origin: DamageOrigin::Hit, .. })) => {
            line.who.is_some_and(|who| totalled.contains(&who))
        }
        _ => false,
    };
    events.iter().enumerate().filter(|&(place, line)| !is_routine(place, line)).map(|(_, line)| line).collect()
}

fn lines(lines: &[&Line], most: Option<usize>) -> Markup {
    let left_out = most.map_or(0, |most| lines.len().saturating_sub(most));
    html! {
        @if left_out > 0 { p.line.dim { (left_out) " earlier lines are on the " a href="/log" { "Log page" } "." } }
        @for line in &lines[left_out..] { (log_line(line)) }
    }
}

fn tools(table: &Table, entry: &Entry, is_last: bool) -> Markup {
    if entry.orders.is_none() {
        return html! {};
    }
    let open = |label: &str, edit: &str| {
        html! { button type="button" data-open={ "form=correct&entry=" (entry.id) "&edit=" (edit) } { (label) } }
    };
    let logged = entry.own_order().filter(|logged| logged.standing != Standing::Retracted);
    let offers = logged.map(|logged| offers(table, logged, &entry.events)).unwrap_or_default();
    html! {
        div.row.small.entry-tools role="group" aria-label={ "Entry " (entry.id) } {
            @if is_last {
                @for offer in offers { (button(offer.label, Request::AmendQuickly(offer.edit))) }
            } @else {
                @for offer in offers.iter().unique_by(|offer| offer.short_label()) { (open(offer.short_label(), &offer.name())) }
            }
            @if logged.is_some_and(|logged| !logged.targets().is_empty()) { (open("Target…", "target")) }
            (open("Change…", "line"))
            @if logged.is_some() || entry.corrects.is_some() { (open("Take out", "out")) }
        }
    }
}
