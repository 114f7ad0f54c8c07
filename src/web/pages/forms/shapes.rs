//! Choosing a monster, to take its shape or to summon it.

use std::cmp::Reverse;
use std::sync::Arc;

use itertools::Itertools;
use maud::{Markup, html};

use crate::bestiary::Query;
use crate::command::Command;
use crate::creature::{Creature, Rank, Sheet};
use crate::narrate::heading;
use crate::pack::BASE;
use crate::rules::HeldFeature;
use crate::web::pages::View;
use crate::web::pages::controls::{Field, sends};
use crate::word::{Id, fold, slug};

const BUTTONS: usize = 24;
const MATCHES: usize = 6;

/// Those that fit the query's `q`, with whether each is within the limits. With nothing typed, the strongest that are.
fn forms(view: &View, held: &HeldFeature, bearer: &Creature) -> impl Iterator<Item = (Arc<Sheet>, bool)> + use<> {
    let (text, rule) = (view.param("q").trim(), held.feature.lasting.values().find_map(|it| it.shape.as_ref()));
    let summoned = held.feature.summons.as_ref().and_then(|it| it.kinds.first().copied());
    let kind = rule.and_then(|it| it.kind).or(summoned).filter(|_| text.is_empty()).map_or("", Id::as_str);
    let query = Query { text: text.into(), kind: kind.into(), cr: None };
    let found = if text.is_empty() && kind.is_empty() {
        Vec::new()
    } else {
        view.bestiary.search(&query, view.table.options.edition)
    };
    let judged = found.into_iter().map(|form| {
        let allowed = rule.is_none_or(|it| it.limits_passed(bearer.own_sheet(), &form, &held.numbers).is_empty());
        let allowed = allowed && held.could_summon(&form, 1);
        (form, allowed)
    });
    judged.filter(|it| it.1 || !text.is_empty()).sorted_by_cached_key(|(form, allowed)| {
        let strength = if let Rank::Cr(it) = form.rank { it.eighths() } else { 0 };
        let (name, typed) = (fold(&form.name), fold(text));
        (name != typed, !allowed, !name.starts_with(&typed), Reverse((strength, form.max_hp)))
    })
}

fn figures(form: &Sheet, allowed: bool) -> Markup {
    html! { small {
        (heading(form)) " · " (form.max_hp.unwrap_or(0)) " HP · AC " (form.armor_class())
        @if !allowed { " · past the limit" }
    } }
}

/// Its own way to change shape if it has one, and else Polymorph's effect.
pub fn take(view: &View, creature: &Creature) -> Markup {
    let stats = view.table.stats_of(creature);
    let own = stats.usable_features().into_iter().find(|it| it.lasting.is_none() && it.feature.gives_shape());
    let Some(held) = own.or_else(|| stats.holding_by_id(BASE.polymorph, true)) else {
        return html! { p { "These rules give no shape." } };
    };
    let found = forms(view, &held, creature).take(BUTTONS).collect_vec();
    html! {
        form.stack data-picks {
            div.row data-query { (Field::text(format!("{}: which form?", held.name()), "q").example("bear").first()) }
            div.found.forms { @for (form, allowed) in &found {
                @let command = Command::Shape { who: creature.id, form: Some(form.name.clone()), by: None };
                button.action type="button" data-request=(sends(command)) data-pick[!view.param("q").is_empty()] {
                    b { (form.name) } (figures(form, *allowed))
                }
            } }
            @if found.is_empty() { p.dim { "No monster fits that." } }
        }
    }
}

/// The fields `monster` and, for a summons, `count`.
pub fn picker(view: &View, held: &HeldFeature, bearer: &Creature) -> Markup {
    let is_shape = held.feature.gives_shape();
    html! {
        div.row {
            div.field data-query { (Field::text(if is_shape { "Form" } else { "What it summons" }, "q").example("wolf").first()) }
            @if !is_shape { (Field::number("How many", "count").example(1)) }
        }
        div.matches role="radiogroup" aria-label="Matches" {
            @for (place, (form, allowed)) in forms(view, held, bearer).take(MATCHES).enumerate() {
                label.pill id={ "match-" (slug(&form.name)) } {
                    input type="radio" name="monster" value=(form.name) checked[place == 0];
                    b { (form.name) } (figures(&form, allowed))
                }
            }
        }
    }
}
