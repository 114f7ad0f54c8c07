//! The stat block of the creature whose turn it is, aimed at the selected creature.

use itertools::Itertools;
use maud::{Markup, html};

use super::{care, features, mob};
use crate::command::{Command, Mob, Order};
use crate::creature::{Action, Creature, Timing};
use crate::dice::{CreatureId, Damage, Edge};
use crate::feature::{Circumstance, Told};
use crate::narrate::{Figure, Summary, describe_action, describe_held, feature_rows, suffering};
use crate::rules::{Aim, Stance, Table, Target};
use crate::web::pages::controls::{Form, button, check, encode, opener, sends};
use crate::web::pages::fields::{Fields, Read};
use crate::web::pages::forms::fighting::read_aim;
use crate::web::pages::parts::figure;
use crate::web::pages::{View, chances, ticks};

pub fn panel(view: &View, selected: &Creature) -> Markup {
    let table = view.table;
    let Some(actor) = table.current().and_then(|who| table.get(who)) else { return html! {} };
    let target = |actor: &Creature| Some(selected).filter(|it| it.id != actor.id && it.is_alive());
    let (summary, troubles) = (Summary::of(table.stats_of(actor)), suffering(table, actor));
    let attacks = actor.sheet.actions.iter().any(|action| action.to_hit.is_some());
    let (stats, has_spells) = (table.stats_of(actor), features::is_caster(table.stats_of(actor)));
    let attacks =
        attacks || stats.known_spells().iter().chain(&stats.usable_features()).any(|it| it.feature.makes_attacks());
    // Nobody makes an opportunity attack in its own turn.
    let own: Told =
        stats.circumstances(Stance::Attacks).iter().filter(|&it| attacks && it != Circumstance::Opportunity).collect();
    let against = target(actor).map_or(Told::NOTHING, |it| table.stats_of(it).circumstances(Stance::IsAttacked));
    let against = against.iter().filter(|&it| !own.has(it) && it != Circumstance::Opportunity);
    html! {
        form #turn .card tabindex="0" aria-labelledby="turn-title" {
            div.row.heading {
                h2 #turn-title { (actor.name) "’s turn" }
                span.dim {
                    @if let Some(target) = target(actor) { "On " b.aimed { (target.name) } " · " }
                    @else if attacks { "Select a target · " }
                    "Speed " (figure(&summary.walk))
                    @if let Some(fly) = &summary.fly { ", fly " (figure(fly)) }
                }
                @if attacks && target(actor).is_some() {
                    span.end.row.small role="group" aria-label="The next attack's roll" {
                        span.told data-query { (ticks::circumstances(view, actor, against)) }
                        (check("Adv.", "edge", "adv", false)) (check("Disadv.", "edge", "dis", false))
                    }
                }
            }
            @if !troubles.is_empty() { p.troubles { (troubles) "." } }
            (care::dying(table, actor))
            @if attacks { div.row.small.ticks id={ "ticks-" (actor.id.0) } {
                span.told data-query { (ticks::circumstances(view, actor, own.iter())) }
                (ticks::choices(stats, &[Stance::Attacks]))
            } }
            div.actions {
                (actions(view, actor, target(actor), |action| !is_off_turn(action)))
                (features::buttons(table, actor, target(actor)))
                @if actor.awaiting_recharge().next().is_some() {
                    (button("Roll to recharge", Command::Recharge { who: actor.id }))
                }
                @if !actor.sheet.actions.iter().any(Action::is_playable) && !has_spells {
                    (opener("Add an attack or a spell…", "action", actor))
                }
            }
            (features::spells(table, actor, target(actor)))
            (mob::controls(table, actor, selected))
            (reminders(table, actor))
            @for legend in table.living().filter(|it| it.id != actor.id && it.sheet.legendary_actions > 0) {
                @let stats = table.stats_of(legend);
                h3 {
                    (legend.name)
                    span.dim { @if stats.can_act() {
                        " · " (stats.legendary_actions_left()) " of " (legend.sheet.legendary_actions) " legendary actions left"
                    } @else {
                        " · cannot take legendary actions now"
                    } }
                }
                @if stats.can_act() {
                    div.actions { (actions(view, legend, target(legend), |action| action.timing == Timing::Legendary)) }
                }
            }
            @for owner in table.living().filter(|it| it.sheet.actions.iter().any(|action| action.timing == Timing::Lair)) {
                h3 { (owner.name) span.dim { " · lair actions, at initiative 20" } }
                div.actions { (actions(view, owner, target(owner), |action| action.timing == Timing::Lair)) }
            }
        }
    }
}

fn is_off_turn(action: &Action) -> bool {
    matches!(action.timing, Timing::Legendary | Timing::Lair)
}

/// What has nothing to roll.
fn reminders(table: &Table, actor: &Creature) -> Markup {
    let sheet = &actor.sheet;
    let plain = sheet.actions.iter().filter(|it| !it.is_playable() && !it.name.eq_ignore_ascii_case("multiattack"));
    let features = feature_rows(table.stats_of(actor));
    let is_told = |name: &str| features.iter().any(|(told, _)| told.split(" (").next() == name.split(" (").next());
    let plain = plain.filter(|it| !is_off_turn(it) && !is_told(&it.name)).map(|it| (&it.name, &it.text));
    let traits = sheet.traits.iter().filter(|it| !is_told(&it.name)).map(|it| (&it.name, &it.text));
    let stats = table.stats_of(actor);
    let with_buttons = stats.usable_features().into_iter().chain(stats.held(|it| it.zone.is_some()));
    let with_buttons = with_buttons.chain(stats.held(|_| true).filter(|it| stats.is_part_of_action(it))).collect_vec();
    let lacks_button =
        |row: &&(String, String)| with_buttons.iter().all(|it| row.0.split(" (").next() != Some(it.name().as_str()));
    let rows = features.iter().filter(lacks_button).collect_vec();
    // A player knows their own features, and there are many.
    let (named, spelled_out) =
        if actor.own_sheet().is_character() { (&rows[..], &[][..]) } else { (&[][..], &rows[..]) };
    let names = plain.chain(traits).chain(named.iter().map(|it| (&it.0, &it.1))).collect_vec();
    html! {
        @if !names.is_empty() { p.dim { small { @for (place, (name, text)) in names.into_iter().enumerate() {
            @if place > 0 { " · " }
            span title=[Some(text).filter(|text| !text.is_empty())] { (name) }
        } } } }
        @for (name, text) in spelled_out { p.dim { small { b { (name) } ": " (text) } } }
        @for list in sheet.spells.iter().filter(|_| sheet.build.spells.is_empty()) { p.dim { small { b { (list.heading) } ": " (list.spells.join(", ")) } } }
    }
}

/// A button for each thing that it can roll. An attack on `target` is made at once; the rest ask for targets.
pub fn actions(view: &View, actor: &Creature, target: Option<&Creature>, wanted: fn(&Action) -> bool) -> Markup {
    let (table, sheet) = (view.table, &actor.sheet);
    let spent_by_name = sheet.actions.iter().filter(|it| is_off_turn(it) && !it.is_playable() && wanted(it));
    let routines = sheet.routines();
    // What it does on most turns comes first.
    let routines = routines.iter().enumerate().sorted_by_key(|(_, (_, routine))| matches!(routine[..], [(_, 1)]));
    html! {
        @for (number, (name, routine)) in routines {
            @let parts = || routine.iter().map(|&(place, times)| (&sheet.actions[place], times));
            @if parts().all(|(action, _)| wanted(action)) {
                @let target = target.filter(|_| parts().all(|(action, _)| action.to_hit.is_some()));
                @let label = match routine[..] {
                    [(place, 1)] if sheet.actions[place].name == *name => single(table, actor, place),
                    _ => html! { span { b { (name) } } small { (parts().map(strike).join(" + ")) } },
                };
                @if let Some(target) = target {
                    button.action data-form=(Form::Attack) name="attack" value=(encode(&(actor.id, target.id, name))) {
                        (label)
                        @if let Some(chance) = chances::attack(table, actor, routine, ticks::remembered(view, actor), target) { small.plain-roll { (chance) } }
                    }
                } @else {
                    button.action type="button" data-open={ "form=use&on=" (actor.id.0) "&routine=" (number) } {
                        (label)
                    }
                }
            }
        }
        @for action in spent_by_name {
            button.action type="button" title=(action.text)
                data-request=(sends(attack((actor.id, target.unwrap_or(actor).id, action.name.clone()), Aim::default()))) {
                span { b { (action.name) } } small { (describe_action(action, None)) }
            }
        }
    }
}

fn attack((who, target, routine): (CreatureId, CreatureId, String), aim: Aim) -> Command {
    Command::Attack { who, targets: vec![Target::new(target)], routine, times: 1, aim }
}

/// The button says who attacks whom with what, and the boxes above it say how.
pub fn read_attack(fields: Fields) -> Read<Order> {
    let chosen: (CreatureId, CreatureId, String) = fields.decoded("attack")?;
    let aim = read_aim(fields, chosen.0)?;
    let mob: Vec<CreatureId> = if fields.has("mob") { fields.decoded("mob")? } else { Vec::new() };
    let command = match chosen {
        // A legendary action is another creature's, and one of the mob may be the target.
        (who, target, routine) if mob.contains(&who) && !mob.contains(&target) => {
            let (targets, routine) = (vec![Target::new(target)], Some(routine));
            Command::Mob(Mob { who: mob, targets, routine, times: 1, aim, split: false, turns: true })
        }
        chosen => attack(chosen, aim),
    };
    Ok(Order { commands: vec![command], dice: ticks::read_choices(fields)? })
}

fn strike((action, times): (&Action, u8)) -> String {
    if times > 1 { format!("{} ×{times}", action.name) } else { action.name.clone() }
}

fn single(table: &Table, actor: &Creature, place: usize) -> Markup {
    let (stats, action) = (table.stats_of(actor), &actor.sheet.actions[place]);
    let test = action.to_hit.map(|bonus| Aim::default().test(bonus, action.hands.unwrap_or(stats.usual_hand())));
    // The bonus and damage of an attack stand beside its name, and so do the uses that are left.
    let damage = if test.is_some() { Damage::default() } else { action.damage.clone() };
    let rest = describe_action(&Action { to_hit: None, damage, times: None, uses: None, ..action.clone() }, None);
    let riders = stats.held(|_| true).filter(|it| it.lasting.is_none() && stats.action_behind(it.of) == Some(place));
    let text = if action.text.is_empty() {
        riders.map(|it| describe_held(&table.pack, &it)).join(" ")
    } else {
        action.text.clone()
    };
    html! {
        span title=[Some(text).filter(|text| !text.is_empty())] {
            b { (action.name) }
            @if let Some(test) = &test {
                " " (figure(&Figure::of_test(stats, test)))
                @let edge = stats.modifiers(test).edge();
                @if edge != Edge::Plain { span.dim { " " (edge) } }
                " " (action.damage)
            }
            @match stats.uses_left(place) {
                Some(0) => { " " span.chip.bad { "spent" } },
                Some(left) if action.uses.is_some() => { " " span.chip { (left) " left" } },
                _ => {},
            }
        }
        @if !rest.is_empty() { small { (rest) } }
    }
}
