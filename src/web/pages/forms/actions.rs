//! Giving a creature an attack, a save action or healing, and changing those that it has.

use maud::{Markup, html};

use super::saves::abilities;
use super::{WEAPON, hands, keyed, submit, weapon};
use crate::creature::{Ability, Action, ActionSave, Creature, Reach, Timing};
use crate::narrate::describe_action;
use crate::web::pages::View;
use crate::web::pages::controls::{
    Field, button, check, checks, choices, ids, more, named, or_else, radios, select, words,
};

pub fn edit(view: &View, creature: &Creature) -> Markup {
    let (name, actions) = (named(&creature.name), &creature.sheet.actions);
    let old = view.param("action").parse().ok().and_then(|place: usize| actions.get(place));
    html! {
        @if old.is_none() && !actions.is_empty() {
            table.small data-stays { tbody { @for (place, action) in actions.iter().enumerate() { tr {
                th scope="row" { (action.name) }
                td.dim { (describe_action(action, None)) }
                td.number { span.row.buttons {
                    button type="button" data-open={ "form=action&on=" (creature.id.0) "&action=" (place) } { "Change" }
                    (button("Delete", &format!("action {name} {} none", named(&action.name))))
                } }
            } } } }
            h3 { "A new action" }
        }
        (form(view, &name, old.unwrap_or(&Action::default())))
    }
}

fn form(view: &View, owner: &str, old: &Action) -> Markup {
    let was = if old.healing.is_some() {
        "heal"
    } else if old.save.is_some() && old.to_hit.is_none() {
        "save"
    } else {
        "attack"
    };
    let kind = Some(view.param("kind")).filter(|kind| !kind.is_empty()).unwrap_or(was);
    let figures = match kind {
        "heal" => "heal {healing:raw}",
        "save" => "save {ability} {dc} {failure:raw}",
        _ => "{bonus} {damage:raw} {rider:raw} {dc} {failure:raw}",
    };
    let keys = keyed(["targets", "uses", "recharge", "cost", "hands", "condition", "for"]);
    let save = old.save.as_ref();
    let timings = or_else("Action", words::<Timing>().split_off(1));
    let reach = match old.reach {
        Reach::Melee => "",
        Reach::Ranged => "ranged",
        Reach::Either => "thrown",
    };
    html! {
        form.stack
            data-command={
                "action " (owner) " {name:quoted} " (figures) " x{times} {reach} {timing} {negates} {drains} " (WEAPON)
                (keys)
            } {
            div data-query {
                (radios(
                    "Kind",
                    "kind",
                    &choices([("attack", "Attack"), ("save", "Saving throw"), ("heal", "Healing")]),
                    was,
                ))
            }
            div.row {
                (Field::text("Name", "name").value(&old.name).example("Longsword").required().first())
                @match kind {
                    "heal" => (Field::text("Heals", "healing").maybe(old.healing.as_ref()).example("1d8+4").required()),
                    "save" => {
                        (select("Save", "ability", &abilities(), save.map_or(Ability::Dex, |save| save.ability)))
                        (failure(save))
                    },
                    _ => {
                        (Field::number("To hit", "bonus")
                            .maybe(old.to_hit.map(|bonus| format!("{bonus:+}")))
                            .example("+5")
                            .required())
                        (Field::text("Damage", "damage").value(&old.damage).example("1d8+3 slashing"))
                        (Field::number("Times a turn", "times").maybe(old.times).example(1))
                        (select(
                            "Reach",
                            "reach",
                            &choices([("", "Melee"), ("ranged", "Ranged"), ("thrown", "Thrown")]),
                            reach,
                        ))
                    },
                }
            }
            (more("Uses, conditions and special cases", html! {
                div.row {
                    (select("Takes", "timing", &timings, old.timing)) (hands(old.hands))
                    (Field::number("Uses a day", "uses").maybe(old.uses))
                    (Field::number("Recharge on", "recharge").maybe(old.recharge).example("never"))
                    (Field::number("Targets", "targets").maybe(old.targets))
                    (Field::text("Legendary actions spent", "cost").maybe(old.cost))
                }
                div.row { (weapon(old.weapon)) }
                @if kind == "attack" { div.row {
                    @let riders = abilities().into_iter().map(|(word, name)| (format!("save {word}"), name)).collect();
                    (select(
                        "A hit also forces a save",
                        "rider",
                        &or_else("No", riders),
                        save.map(|save| format!("save {}", save.ability)).unwrap_or_default(),
                    ))
                    (failure(save))
                } }
                @if kind != "heal" {
                    (checks(
                        "It gives",
                        "condition",
                        &ids(view.table.pack.conditions.keys()),
                        save.map_or(&old.conditions, |save| &save.conditions),
                        None,
                    ))
                    div.row {
                        (Field::text("For", "for")
                            .maybe(save.map_or(old.seconds, |save| save.seconds).map(|seconds| format!("{seconds}s")))
                            .example("1m, 8h, 3 rounds"))
                        (check(
                            "Lowers the hit point maximum",
                            "drains",
                            "drains",
                            save.map_or(old.lowers_max, |save| save.lowers_max),
                        ))
                    }
                }
            }))
            @if !old.name.is_empty() { p.dim { small { "The action is replaced by what this form says." } } }
            (submit("Save the action"))
        }
    }
}

fn failure(save: Option<&ActionSave>) -> Markup {
    html! {
        (Field::number("DC", "dc").maybe(save.map(|save| save.dc)))
        (Field::text("Damage on a failure", "failure")
            .maybe(save.map(|save| &save.damage))
            .example("8d6 fire"))
        (check("A success takes none", "negates", "negates", save.is_some_and(|save| save.negates)))
    }
}
