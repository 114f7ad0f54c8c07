//! The sheets that slide over a player's page, to ask for the rest of an intent.

use std::collections::BTreeMap;

use itertools::Itertools;
use maud::{Markup, html};
use serde_json::json;

use super::means;
use super::menu::{Menu, intent_of, sends, target};
use crate::creature::Rank;
use crate::narrate::{describe_held, injury_title, percent};
use crate::odds::prospects;
use crate::rules::{HeldFeature, Stance, Table};
use crate::web::pages::controls::{Choices, check, choices, radios, select};
use crate::web::pages::usable::{self, at_level, level_name, pips, spell_level};
use crate::web::sight::Seen;
use crate::word::{capital, counted};

/// The one that the query asks for, if there is such a one. `table` serves only to find whom a quick fix could help.
pub fn open(menu: &Menu, table: &Table, query: &BTreeMap<String, String>) -> Markup {
    let param = |key: &str| query.get(key).map_or("", String::as_str);
    let sheet = match param("form") {
        "menu" if !menu.own.has_the_turn() && menu.sight.round.is_some() => {
            Some(("Act out of turn".into(), menu.draw()))
        }
        "attack" => attack(menu, param("name")),
        form @ ("cast" | "use") => means::held(menu.stats, param("name"), form == "cast")
            .map(|held| (held.name().to_string(), use_of(menu, &held, param("level").parse().ok()))),
        "spells" => Some(("All spells".into(), spells(menu))),
        "move" => Some(("Move".into(), travel(menu))),
        "damage" => Some(("Damage that you rolled".into(), damage(menu))),
        "heal" => Some(("Heal".into(), heal(menu))),
        "fix" => Some(("Quick fix".into(), fix(menu, table))),
        "spend" => Some(("Spend Hit Dice".into(), spend(menu))),
        _ => None,
    };
    html! { @if let Some((title, content)) = sheet {
        dialog aria-labelledby="dialog-title" {
            h2 #dialog-title tabindex="-1" autofocus { (title) }
            div.stack { (content) }
            button.close type="button" data-close aria-label="Close" { "×" }
        }
    } }
}

/// The living or else the dead, with foes first if it `is_hostile`.
fn offered<'a>(menu: &Menu<'a>, alive: bool, is_hostile: bool) -> Vec<&'a Seen> {
    menu.sight.creatures.iter().filter(|it| it.alive == alive).sorted_by_key(|it| it.party == is_hostile).collect()
}

/// A tap on one sends the form.
fn one_target(offered: &[&Seen]) -> Markup {
    html! {
        h3 { "On whom?" }
        div.targets.all { @for seen in offered { (target(seen)) } }
        @if offered.is_empty() { p.dim { "There is nobody that it could help." } }
    }
}

fn several_targets(offered: &[&Seen], legend: &str) -> Markup {
    html! { fieldset.pills {
        legend { (legend) }
        @for seen in offered { (check(&seen.name, "targets[]", &json!(seen.name).to_string(), false)) }
    } }
}

fn submit(label: &str) -> Markup {
    html! { div.row.submit { button.primary { (label) } } }
}

fn number(label: &str, name: &str, value: Option<u32>) -> Markup {
    html! { label.field { span { (label) } input type="number" inputmode="numeric" name=(name) min="1" value=[value] required; } }
}

/// Each value as JSON.
fn encoded(pairs: impl IntoIterator<Item = (impl serde::Serialize, String)>) -> Choices {
    choices(pairs.into_iter().map(|(value, label)| (json!(value), label)))
}

fn attack(menu: &Menu, name: &str) -> Option<(String, Markup)> {
    let (name, routine) = means::routines(menu.stats).into_iter().find(|it| it.0 == name)?;
    let actions = menu.stats.sheet().strikes(&routine).map(|(_, action)| action).collect_vec();
    let (rolls, is_hostile) =
        (actions.iter().any(|it| it.to_hit.is_some()), actions.iter().all(|it| it.healing.is_none()));
    let offered = offered(menu, true, is_hostile);
    let content = html! {
        form.stack data-acts data-intent=(json!({ "type": "attack", "name": name })) {
            p.summary { (menu.routine(&name, &routine)) }
            (menu.ticks(if rolls { &[Stance::Attacks] } else { &[] }))
            @if let Some(first) = actions.first().filter(|_| rolls) {
                @let is_melee = crate::rules::Aim::default().is_melee(first);
                div.row { (check(if is_melee { "From further than 5 feet" } else { "From within 5 feet" }, "ranged", &is_melee.to_string(), false)) }
            }
            @if rolls || actions.iter().all(|it| it.save.is_none() && it.targets.is_none()) { (one_target(&offered)) }
            @else { (several_targets(&offered, "On whom?")) (submit(&format!("Use {name}"))) }
        }
    };
    Some((name, content))
}

fn use_of(menu: &Menu, plain: &HeldFeature, level: Option<u8>) -> Markup {
    let stats = menu.stats;
    if means::changes_own_shape(plain) {
        return html! { div.deeds { @for form in means::forms(stats, plain) {
            (sends(html! { b { (form.name) } small { (rank(form.rank)) } }, &json!({ "type": "shape", "form": form.name })))
        } } };
    }
    let slots =
        stats.slot_for(plain).map(|least| usable::slots(stats).filter(|it| it.0 >= least && it.1 > 0).collect_vec());
    let held = at_level(stats, plain, level.filter(|&level| slots.iter().flatten().any(|it| it.0 == level)));
    let (outline, summons) = (held.outline(), held.lasting.is_none() && held.feature.summons.is_some());
    let takes_form = held.lasting.is_none() && held.feature.takes_form() && !held.feature.has_blocks();
    let offered = offered(menu, !outline.revives, outline.is_hostile());
    let concentrates = held.is_cast() && held.feature.spell.as_ref().is_some_and(|it| it.concentration);
    let verb = format!("{} {}", if held.is_cast() { "Cast" } else { "Use" }, held.name());
    html! {
        form.stack data-acts data-intent=(intent_of(&held)) {
            @if held.source == held.bearer { p.dim { (describe_held(stats.pack, &held)) } }
            @if concentrates && stats.creature.is_concentrating() { p.line.note { span { "It ends what you are concentrating on." } } }
            @if let Some(slots) = &slots {
                fieldset.pills data-query {
                    legend { "Slot" }
                    @for &(level, left, most) in slots { label.pill {
                        input type="radio" name="level" value=(level) checked[level == held.numbers.slot];
                        "Level " (level) " " (pips(left, most))
                    } }
                }
            }
            @if let [first, _, ..] = outline.options[..] {
                (radios("Which", "option", &encoded(outline.options.iter().map(|it| (it, capital(&it.spoken())))), json!(first)))
            }
            @if held.takes_amount() {
                @let left = stats.pool_for(&held).and_then(|it| stats.left(it));
                (number(&left.map_or("Amount".into(), |left| format!("Amount, of {left} left")), "amount", None))
            }
            @if takes_form {
                @let forms = means::forms(stats, &held);
                (select("Which creature", "form", &encoded(forms.iter().map(|it| (&it.name, format!("{} ({})", it.name, rank(it.rank))))), ""))
            }
            @if summons && held.summons_several() { (number("How many", "count", Some(1))) }
            (menu.ticks(means::stances(&held)))
            @match outline.targets.max(if outline.targets > 0 { outline.times } else { 0 }) {
                0 => (submit(&verb)),
                1 if outline.at_once || !outline.is_hostile() => (one_target(&offered)),
                _ if outline.times > 1 => { (several_targets(&offered, &format!("On whom, sharing out {}?", outline.times))) (submit(&verb)) },
                _ => { (several_targets(&offered, "On whom?")) (submit(&verb)) },
            }
        }
    }
}

fn rank(rank: Rank) -> String {
    match rank {
        Rank::Cr(challenge) => format!("CR {challenge}"),
        Rank::Level(level) => format!("level {level}"),
    }
}

fn spells(menu: &Menu) -> Markup {
    let all = means::spells(menu.stats).into_iter().filter(|it| menu.fits_now(it));
    let all = all.sorted_by_key(|it| (spell_level(it), it.name().as_str())).collect_vec();
    html! {
        @for run in all.chunk_by(|one, other| spell_level(one) == spell_level(other)) {
            h3 { (level_name(spell_level(&run[0]))) }
            div.deeds { @for held in run { (menu.opener(held)) } }
        }
        @if all.is_empty() { p.dim { "None of your spells can be cast like this. Your game master can add some to your sheet." } }
    }
}

fn travel(menu: &Menu) -> Markup {
    let (speed, moved) = (menu.stats.top_speed(), menu.own.creature.turn.moved);
    let steps =
        (1..=12).map(|step| step * 5).take_while(|&feet| feet < 2 * speed).chain([speed, 2 * speed]).unique().sorted();
    html! {
        p { "Your speed is " b { (speed) } " feet" @if moved > 0 { ", and you have moved " b { (moved) } " this turn" } "." }
        @if let Some(past) = menu.stats.hurts_past() {
            p.line.bad { span { @if past == 0 { "Moving hurts you." } @else { "Moving more than " (past) " feet hurts you." } } }
        }
        div.faces { @for feet in steps {
            button.far[moved + feet > speed] type="button" data-intent=(json!({ "type": "move", "feet": feet })) { b { (feet) } " ft" }
        } }
    }
}

fn damage(menu: &Menu) -> Markup {
    let kinds = menu.stats.pack.damage_types.keys().map(|kind| (Some(kind), capital(&kind.spoken())));
    let usual = menu.stats.sheet().actions.iter().find_map(|action| action.damage.parts.first()?.kind);
    html! { form.stack data-acts data-intent=(json!({ "type": "damage" })) {
        div.row {
            (number("With your bonuses", "amount", None))
            (select("Type", "kind", &encoded(kinds.chain([(None, "No type".into())])), json!(usual)))
        }
        div.row.ticks { @for (name, label) in [("crit", "Crit"), ("magical", "Magical"), ("ranged", "At range")] { (check(label, name, "true", false)) } }
        (one_target(&offered(menu, true, true)))
    } }
}

fn heal(menu: &Menu) -> Markup {
    html! {
        div.deeds { @for item in means::items(menu.stats).iter().filter(|it| it.heals()) { (menu.opener(item)) } }
        form.stack data-acts data-intent=(json!({ "type": "heal" })) {
            (number("Or magical healing that you rolled", "amount", None))
            (one_target(&offered(menu, true, false)))
        }
        @let others = means::items(menu.stats).into_iter().filter(|it| !it.heals()).collect_vec();
        @if !others.is_empty() { h3 { "Other items" } div.deeds { @for item in &others { (menu.opener(item)) } } }
    }
}

fn fix(menu: &Menu, table: &Table) -> Markup {
    let patients = menu.sight.creatures.iter().filter(|it| it.needs_fix).filter_map(|it| table.get(it.id));
    let injuries =
        patients.flat_map(|it| it.injuries.iter().filter(|it| !it.is_fixed()).map(move |injury| (it, injury)));
    html! {
        div.row.ticks { (menu.dice_switch()) }
        div.deeds { @for (patient, injury) in injuries.unique_by(|(patient, injury)| (patient.id, injury.id, injury.limb)) {
            @let all = prospects(table, patient, injury, &[table.quick_fix_at_hand()]);
            @if let Some(own) = all.iter().find(|it| *it.offer.helper.name == menu.own.name) {
                @let label = html! {
                    b { (patient.name) "’s " (injury_title(&table.pack, injury)) }
                    small { "DC " (own.offer.dc) @if let Some(chance) = own.chance { " · " (percent(chance)) } }
                };
                @let limb = injury.limb.map(|limb| limb.to_string());
                (sends(label, &json!({ "type": "fix", "patient": patient.name, "injury": injury.id, "limb": limb })))
            }
        } }
    }
}

fn spend(menu: &Menu) -> Markup {
    let left = menu.own.creature.hit_dice_left().into_iter().filter(|dice| dice.count > 0).collect_vec();
    let count: u32 = left.iter().map(|dice| dice.count).sum();
    html! {
        p { "You have " b { (left.iter().map(|dice| format!("{}d{}", dice.count, dice.sides)).join(" and ")) } " left. How many?" }
        div.row.ticks { (menu.dice_switch()) }
        div.faces { @for count in 1..=count.min(20) {
            button type="button" data-intent=(json!({ "type": "spend", "count": count })) aria-label=(counted(count, "Hit Die")) { b { (count) } }
        } }
    }
}
