//! A creature's features and spells, in its turn and on its panel.

use itertools::Itertools;
use maud::{Markup, html};

use super::care::change;
use crate::command::{Command, ConditionChange};
use crate::creature::Creature;
use crate::narrate::feature_rows;
use crate::rules::{HeldFeature, Stance, Stats, Table};
use crate::web::pages::controls::{button, opener, sends};
use crate::web::pages::ticks;
use crate::web::pages::usable::{self, fits_a_turn, has_button, pips, spell_level};
use crate::word::{Id, counted, listed};

/// A button for each feature that it can use, each aura and zone, and each way out of a shape or a grip.
pub fn buttons(table: &Table, creature: &Creature, target: Option<&Creature>) -> Markup {
    let (stats, who) = (table.stats_of(creature), creature.id);
    html! {
        @for held in stats.usable_features().into_iter().filter(|it| !has_button(stats, it)) {
            // A second press must not spend a second use.
            @if stats.is_switched_on(&held) {
                (two_lines(&format!("End {}", held.name()), "it is on", change(creature, ConditionChange::End(held.of))))
            } @else {
                (usable::button(table, &held, target))
            }
        }
        @for zone in stats.held(|it| it.zone.is_some()).unique_by(HeldFeature::id) {
            @let inside = listed(table.within(&zone).map(|it| &it.name), "and");
            button.action.usable type="button" data-open={ "form=within&on=" (who.0) "&id=" (zone.id()) } {
                span { b { (zone.name()) } }
                small { @if inside.is_empty() { "Who is within it?" } @else { "Within: " (inside) } }
            }
        }
        @if let Some(shape) = &creature.shape {
            @let own = shape.hp.filter(|_| shape.own.max_hp.is_some()).map(|it| format!("back to {}", counted(it.0, "hit point")));
            (two_lines("Leave the shape", own.as_ref().unwrap_or(&shape.form), Command::Shape { who, form: None, by: None }))
        }
        @if let Some(dc) = creature.conditions.iter().filter_map(|it| it.escape).max() {
            (two_lines("Escape", &format!("DC {dc}"), Command::Escape { who }))
        }
    }
}

fn two_lines(name: &str, detail: &str, command: Command) -> Markup {
    html! {
        button.action.usable type="button" data-request=(sends(command)) {
            span { b { (name) } } small { (detail) }
        }
    }
}

pub fn is_caster(stats: Stats) -> bool {
    stats.sheet().highest_slot() > 0 || stats.sheet().spell_ids().next().is_some()
}

/// Those that it can pay for and that fit in a turn: those that deal damage first, and then by level.
pub fn spells(table: &Table, caster: &Creature, target: Option<&Creature>) -> Markup {
    let stats = table.stats_of(caster);
    if !is_caster(stats) {
        return html! {};
    }
    let ready = stats.known_spells().into_iter().filter(|it| fits_a_turn(it) && stats.can_pay_for(it));
    let ready = ready
        .sorted_by_cached_key(|it| (it.outline().damage.is_empty(), std::cmp::Reverse(spell_level(it))))
        .collect_vec();
    let reminders = table.casting_reminders(caster.id).join(" ");
    let buttons = html! { div.actions { @for held in &ready { (usable::button(table, held, target)) } } };
    let numbers = caster.sheet.numbers(None, None);
    html! {
        div.row.small.casting {
            h3 { "Spells" }
            span.dim { "DC " (numbers.dc) " · " (format!("{:+}", numbers.attack)) " to hit" }
            span.slots { (usable::slot_pips(stats)) }
            span.end {}
            @if caster.sheet.build.spells.is_empty() && caster.shape.is_none() { (opener("Choose spells…", "known", caster)) }
            button type="button" data-open={ "form=spells&on=" (caster.id.0) } data-key="." { "Find a spell… " kbd { "." } }
        }
        @if reminders.is_empty() { (buttons) } @else { details.more { summary { small { (reminders) } } (buttons) } }
    }
}

/// What is left of its uses, slots and reaction. It opens the form that corrects them.
pub fn pools(table: &Table, creature: &Creature) -> Markup {
    let (stats, fighting) = (table.stats_of(creature), table.current().is_some());
    let (pools, has_slots) = (usable::pools(stats), creature.sheet.highest_slot() > 0);
    let shows_reaction = fighting && (creature.turn.reacted || stats.can_use_a_reaction());
    html! { @if creature.is_alive() && (shows_reaction || has_slots || !pools.is_empty()) {
        button #pools type="button" data-open={ "form=uses&on=" (creature.id.0) } title="Correct what is left" {
            @for pool in pools { span.pool { (pool.name) " " (pips(pool.left, pool.most)) } " " }
            @if shows_reaction { span.pool { "Reaction " (pips(stats.can_react().into(), 1)) } " " }
            @if has_slots { span.slots { "Slots " (usable::slot_pips(stats)) } }
        }
    } }
}

/// In its own turn the buttons are in the turn's panel.
pub fn section(table: &Table, creature: &Creature) -> Markup {
    let stats = table.stats_of(creature);
    let all = feature_rows(stats);
    let is_unsaid = |id: &Id| creature.conditions.iter().all(|it| it.id != *id);
    // A turn's start has no flags, so there a condition of the same name says it.
    let lasting = stats.circumstances(Stance::TakesTurn).iter().map(|it| (Id::new(it.into()), ticks::label(it)));
    html! { @if creature.is_alive() {
        @if table.current() != Some(creature.id) { div.actions #own-features { (buttons(table, creature, None)) } }
        div.row.small {
            @if is_caster(stats) { (opener("Cast a spell…", "spells", creature)) }
            @if creature.in_party() { (opener("Potion…", "item", creature)) }
            @for (id, label) in lasting.filter(|it| is_unsaid(&it.0)) {
                (button(format!("{label}, from now on"), change(creature, ConditionChange::Add(id))))
            }
        }
        @if !all.is_empty() {
            details.more #features {
                summary { @if creature.own_sheet().is_character() { "Features" } @else { "Traits" } }
                @for (name, text) in &all { p { b { (name) ". " } span.dim { (text) } } }
            }
        }
    } }
}
