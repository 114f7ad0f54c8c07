//! A feature or a spell as a button, and what is left of its uses.

use itertools::Itertools;
use maud::{Markup, html};

use super::chances;
use super::controls::{Form, encode, sends};
use crate::command::{Command, Use};
use crate::creature::{Creature, Timing};
use crate::feature::Gate;
use crate::narrate::describe_held;
use crate::rules::{HeldFeature, Outline, Resource, Stats, Table, Target, UNLIMITED};
use crate::word::{Id, capital};

pub fn spell_level(held: &HeldFeature) -> u8 {
    held.feature.spell.as_ref().map_or(0, |spell| spell.level)
}

pub fn level_name(level: u8) -> String {
    if level == 0 { "Cantrips".into() } else { format!("Level {level}") }
}

/// With the cheapest slot that is left, unless one is named.
pub fn at_level(stats: Stats, held: &HeldFeature, level: Option<u8>) -> HeldFeature {
    let mut held = held.clone();
    if held.is_cast() || stats.slot_for(&held).is_some() {
        let level = level.or_else(|| stats.cheapest_slot(&held));
        held.set_level(stats.sheet(), level);
    }
    held
}

/// `DC 15 Dex · 8d6 fire`.
pub fn figures(outline: &Outline) -> String {
    let roll = outline.roll.as_ref().map(|(gate, figure)| match gate {
        Gate::Save(ability) => format!("DC {figure} {}", capital(&ability.to_string())),
        Gate::MeleeAttack | Gate::RangedAttack => format!("{figure:+}"),
        Gate::Check => format!("check, DC {figure}"),
    });
    let times = if outline.times > 1 { format!(" ×{}", outline.times) } else { String::new() };
    let damage = (!outline.damage.is_empty()).then(|| format!("{}{times}", outline.damage));
    let timing = match outline.timing {
        Some(Timing::Bonus) => Some("bonus action".into()),
        Some(Timing::Action) | None => None,
        Some(other) => Some(other.to_string()),
    };
    [roll, damage, outline.healing.as_ref().map(|it| format!("heals {it}")), timing].into_iter().flatten().join(" · ")
}

/// Whether it is among the actions of a stat block, which have their own buttons.
pub fn has_button(stats: Stats, held: &HeldFeature) -> bool {
    let action =
        stats.action_behind(held.of).filter(|_| held.lasting.is_none()).map(|place| &stats.sheet().actions[place]);
    action.is_some_and(|it| it.is_playable() || matches!(it.timing, Timing::Legendary | Timing::Lair))
}

/// Whether it is a spell that is cast with an action, and neither takes minutes nor waits for a moment.
pub fn fits_a_turn(held: &HeldFeature) -> bool {
    held.feature.spell.as_ref().is_some_and(|spell| !spell.slow)
        && (held.passive().on_use().is_some() || held.passive().triggers.is_empty())
}

pub fn plain_use(held: &HeldFeature) -> Use {
    Use::new(held.bearer, held.id(), held.is_cast())
}

/// The query of the dialog that asks for the rest.
pub fn dialog(held: &HeldFeature) -> String {
    let form = if held.is_cast() {
        "cast"
    } else if held.lasting.is_none() && held.feature.gives_shape() && held.outline().targets == 0 {
        "shape"
    } else {
        "feature"
    };
    form_urlencoded::Serializer::new(format!("form={form}&on={}", held.bearer.0))
        .append_pair("id", held.id().as_str())
        .finish()
}

/// One press uses what needs nothing more. A `target` is given only inside the turn's form, whose ticks then count.
pub fn button(table: &Table, held: &HeldFeature, target: Option<&Creature>) -> Markup {
    let stats = table.stats(held.bearer);
    let outline = at_level(stats, held, None).outline();
    let target = target.filter(|_| outline.is_hostile() && outline.targets > 0);
    let needs_more =
        stats.slot_for(held).is_some() || held.takes_amount() || (held.lasting.is_none() && held.feature.takes_form());
    let (figures, title) = (figures(&outline), Some(describe_held(&table.pack, held)).filter(|it| !it.is_empty()));
    let label = html! {
        span {
            b { (held.name()) }
            @if let Some(level) = stats.cheapest_slot(held) { " " span.chip { "slot " (level) } }
            @if let Some(pool) = stats.pool_for(held) { " " (left(stats, pool)) }
        }
        @if !figures.is_empty() { small { (figures) } }
        @if let Some(chance) = target.filter(|_| outline.at_once && !outline.damage.is_empty()).and_then(|it| chances::spell(table, held, stats.cheapest_slot(held), it)) {
            small.plain-roll { (chance) }
        }
    };
    html! { @match target.filter(|_| !needs_more && outline.targets == 1) {
        Some(target) => {
            @let used = Use { targets: vec![Target::new(target.id)], ..plain_use(held) };
            button.action.usable data-form=(Form::Cast) name="use" value=(encode(&used)) title=[title] { (label) }
        },
        None if !needs_more && outline.targets == 0 => {
            button.action.usable type="button" data-request=(sends(Command::Use(plain_use(held)))) title=[title] { (label) }
        },
        None => button.action.usable type="button" data-open=(dialog(held)) title=[title] { (label) },
    } }
}

pub fn left(stats: Stats, pool: Resource) -> Markup {
    html! { @match stats.left(pool).filter(|_| stats.most(pool) != Some(UNLIMITED)) {
        Some(0) => span.chip.bad { "spent" },
        Some(left) => span.chip { (left) " left" },
        None => {},
    } }
}

/// `●●○`, or `12 of 35` where that would be long.
pub fn pips(left: u32, most: u32) -> Markup {
    html! { @if most <= 6 {
        span.pips role="img" aria-label={ (left) " of " (most) } { ("●".repeat(left as usize)) ("○".repeat(most.saturating_sub(left) as usize)) }
    } @else {
        b { (left) } " of " (most)
    } }
}

/// A pool that has a limit.
pub struct Pool {
    pub id: Id,
    pub name: String,
    pub left: u32,
    pub most: u32,
}

pub fn pools(stats: Stats) -> Vec<Pool> {
    let pool = |(id, resource): (Id, Resource)| {
        let held = || stats.usable(id).filter(|it| it.lasting.is_none()).or_else(|| stats.holding_by_id(id, true));
        let name = match resource {
            Resource::Action(place) => stats.sheet().actions[place].name.clone(),
            _ => held().map_or_else(|| capital(&id.spoken()), |it| it.feature.name.to_string()),
        };
        Some(Pool {
            id,
            name,
            left: stats.left(resource)?,
            most: stats.most(resource).filter(|&it| it > 0 && it != UNLIMITED)?,
        })
    };
    stats.pools().into_iter().filter_map(pool).collect()
}

/// Each level that it has slots of, with what is left and the most.
pub fn slots(stats: Stats) -> impl Iterator<Item = (u8, u32, u32)> {
    (1..).zip(stats.slots()).filter(|(_, (_, most))| *most > 0).map(|(level, (left, most))| (level, left, most))
}

pub fn slot_pips(stats: Stats) -> Markup {
    html! { @for (level, left, most) in slots(stats) {
        span.pool { span.unseen { "Slots of level " } span.dim { (level) } " " (pips(left, most)) } " "
    } }
}
