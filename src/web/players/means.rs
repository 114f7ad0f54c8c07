//! What a character has to act with. A player's page offers these, and an intent can name no other.

use std::sync::Arc;

use itertools::Itertools;

use crate::bestiary::{Bestiary, Query};
use crate::creature::{Condition, Sheet, Timing};
use crate::feature::{Circumstance, Told};
use crate::pack::BASE;
use crate::rules::{FormLimit, HeldFeature, Stance, Stats};
use crate::web::pages::usable::has_button;
use crate::word::Id;

/// Its actions and multiattacks: each name, with the places of its actions and how often each is used.
pub fn routines(stats: Stats) -> Vec<(String, Vec<(usize, u8)>)> {
    let is_its_own =
        |&(place, _): &(usize, u8)| !matches!(stats.sheet().actions[place].timing, Timing::Legendary | Timing::Lair);
    stats.sheet().routines().into_iter().filter(|(_, routine)| routine.iter().all(is_its_own)).collect()
}

pub fn has_uses_for(stats: Stats, routine: &[(usize, u8)]) -> bool {
    routine.iter().all(|&(place, times)| stats.uses_left(place).is_none_or(|left| left >= times))
}

/// Those on its sheet, and its class's whole list if none were chosen.
pub fn spells(stats: Stats) -> Vec<HeldFeature> {
    let listed = stats.pack.spells(stats.options.edition).iter().filter(|&(id, def)| stats.knows(id, def));
    let listed = listed.filter_map(|(id, _)| stats.holding_by_id(id, true));
    stats.known_spells().into_iter().chain(listed).unique_by(HeldFeature::id).collect()
}

pub fn features(stats: Stats) -> Vec<HeldFeature> {
    stats.usable_features().into_iter().filter(|it| !has_button(stats, it)).collect()
}

/// Potions, and whatever else anyone can use.
pub fn items(stats: Stats) -> Vec<HeldFeature> {
    let all = stats.pack.features(stats.options.edition).iter();
    all.filter(|(_, def)| def.item).map(|(id, def)| stats.holding(id, def)).collect()
}

/// The spell, or else the feature or item, of this id.
pub fn held(stats: Stats, id: &str, is_spell: bool) -> Option<HeldFeature> {
    let all = if is_spell { spells(stats) } else { [features(stats), items(stats)].concat() };
    all.into_iter().find(|it| it.id().as_str() == id)
}

pub fn changes_own_shape(held: &HeldFeature) -> bool {
    held.lasting.is_none() && !held.is_cast() && held.feature.gives_shape()
}

/// A shape that another creature gave it is not its own to leave.
pub fn may_leave_shape(stats: Stats) -> bool {
    let creature = stats.creature;
    let is_own_doing = |id| creature.conditions.iter().any(|it| it.id == id && it.by == Some(creature.id));
    creature.shape.as_ref().is_some_and(|shape| is_own_doing(shape.lasting))
}

/// The conditions that it can end by choosing to.
pub fn endable<'a>(stats: Stats<'a>) -> Vec<&'a Condition> {
    let switched_on = features(stats).into_iter().filter(|it| stats.is_switched_on(it)).map(|it| it.of).collect_vec();
    let is_free = |id: Id| id == BASE.prone || id == BASE.concentrating || switched_on.contains(&id);
    stats.creature.conditions.iter().filter(|it| is_free(it.id)).unique_by(|it| it.id).collect()
}

/// Whether `held` could make one of these, for a `bearer` whose sheet the player knows. How strong a monster is, they
/// must not learn from this.
pub fn allows_form(held: &HeldFeature, form: &Sheet, bearer: Option<&Sheet>) -> bool {
    let rule = held.feature.lasting.values().find_map(|it| it.shape.as_ref());
    let passed = rule.map(|rule| rule.limits_passed(bearer.unwrap_or(form), form, &held.numbers)).unwrap_or_default();
    held.could_summon(form, 1) && passed.iter().all(|limit| bearer.is_none() && *limit == FormLimit::Challenge)
}

/// Of the built-in monsters alone, since the game master's own are secrets. The strongest first.
pub fn forms(stats: Stats, held: &HeldFeature) -> Vec<Arc<Sheet>> {
    let rule = held.feature.lasting.values().find_map(|it| it.shape.as_ref());
    let kinds =
        rule.and_then(|it| it.kind).into_iter().chain(held.feature.summons.iter().flat_map(|it| it.kinds.clone()));
    let kind = kinds.exactly_one().map_or_else(|_| String::new(), |kind| kind.to_string());
    let all = Bestiary::default().search(&Query { text: String::new(), kind, cr: None }, stats.options.edition);
    let bearer = changes_own_shape(held).then(|| &**stats.creature.own_sheet());
    let strength = |form: &Arc<Sheet>| if let crate::creature::Rank::Cr(it) = form.rank { it.eighths() } else { 0 };
    all.into_iter()
        .filter(|form| allows_form(held, form, bearer))
        .sorted_by_key(|it| std::cmp::Reverse(strength(it)))
        .collect()
}

/// What its own features would want to be told. Those of its target are secrets.
pub fn circumstances(stats: Stats, stances: &[Stance], in_its_turn: bool) -> Told {
    let all = stances.iter().flat_map(|&stance| stats.circumstances(stance).iter());
    all.filter(|&it| !(in_its_turn && it == Circumstance::Opportunity)).collect()
}

/// The choices that it can make before its roll, each with the answers that it can pay for.
pub fn choices(stats: Stats, stances: &[Stance]) -> Vec<(HeldFeature, Vec<Id>)> {
    stances.iter().flat_map(|&stance| stats.choices_ahead(stance)).unique_by(|it| it.0.id()).collect()
}

pub fn stances(held: &HeldFeature) -> &'static [Stance] {
    &[Stance::Casts, Stance::Attacks][usize::from(!held.is_cast())..1 + usize::from(held.feature.makes_attacks())]
}
