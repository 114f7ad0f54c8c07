//! The campaign's name and dice, its clock, and the list of keys.

use maud::{Markup, html};

use crate::command::{Command, Look, Request};
use crate::narrate::date;
use crate::syntax::Item;
use crate::web::pages::View;
use crate::web::pages::controls::{Field, Form, button, sends};
use crate::web::pages::fields::{Fields, IT, Read, fault};
use crate::word::capital;

pub fn settings(view: &View) -> Markup {
    let own = view.table.own_dice;
    let choose = |monsters: bool, real| Command::Dice {
        characters: (!monsters).then_some(real),
        monsters: monsters.then_some(real),
    };
    html! {
        form.row data-post="/api/campaigns" data-reloads {
            (Field::text("This campaign’s name", "rename").value(view.campaign).required()) button { "Rename" }
        }
        @for (side, now, monsters) in [("characters", own.characters, false), ("monsters", own.monsters, true)] {
            div.row.toggle role="group" aria-label={ "Dice of the " (side) } data-stays {
                span { (capital(side)) " roll" }
                @for (label, real) in [("Real dice", true), ("Woundbook’s dice", false)] {
                    button type="button" data-request=(sends(choose(monsters, real))) aria-pressed=(real == now) { (label) }
                }
            }
        }
        @if crate::web::host::IN_BROWSER { hr; (crate::web::pages::storage::summary(view)) }
        hr;
        h3 { "Other campaigns" }
        div #campaigns {}
        form.row data-post="/api/campaigns" data-reloads {
            (Field::text("A new campaign", "create").example("The Sunken Barrow").required()) button { "Create" }
        }
    }
}

pub fn time(view: &View) -> Markup {
    let scene = &view.table.scene;
    html! {
        p { "It is " b { (date(scene, scene.clock)) } ". Rests are on the " a href="/camp" { "Camp page" } "." }
        form.row data-form=(Form::Wait) {
            (Field::text("Let time pass", "time").example("20m, 2h, 3 days").required().first())
            button.primary { "Wait" }
        }
        div.row.small { @for (label, seconds) in [("1 minute", 60), ("10 minutes", 600), ("1 hour", 3_600), ("1 day", 86_400)] {
            (button(label, Command::Wait { seconds }))
        } }
        hr;
        form.row data-form=(Form::Clock) {
            (Field::text("Set the clock, with no time passing", "time").example("14:20"))
            (Field::number("Day", "day")) button { "Set" }
        }
    }
}

pub fn read_wait(fields: Fields) -> Read<Command> {
    Ok(Command::Wait { seconds: fields.need("time", Item::duration)? })
}

pub fn read_clock(fields: Fields) -> Read<Command> {
    match (fields.get("time", Item::time_of_day)?, fields.get("day", |it| it.day(IT))?) {
        (None, None) => Err(fault("time", "Give a time of day, a day, or both.")),
        (time, day) => Ok(Command::Clock { time, day }),
    }
}

pub fn keys(_: &View) -> Markup {
    let keys = [
        ("A to Y", "Select the creature in that row. ↑ and ↓ do too."),
        ("14s Enter", "Deal it 14 slashing. The letter after the number is the type; dice such as 2d6f work too."),
        ("14s! Enter", "The same, as a crit."),
        ("9h", "Heal it for 9."),
        ("N", "Next turn, or start a fight."),
        ("Z", "Undo, or take back the command whose card waits. Shift+Z redoes."),
        ("+", "Add monsters: a name, Tab, how many, Enter."),
        ("*", "One save for many creatures."),
        (".", "Find a spell for the caster whose turn it is."),
        ("Y or N", "Answer the card of a choice, such as a reaction."),
        ("Y", "Accept a player’s request."),
        ("17 Enter", "Answer the card that waits, with =17 for a total. Enter alone has it rolled."),
        ("/", "Type a command. Tab completes it, and ↑ brings back earlier ones."),
        ("Esc", "Close a form, or leave a box."),
    ];
    html! {
        dl.pairs.keys { @for (key, does) in keys { dt { kbd { (key) } } dd { (does) } } }
        div.row { (button("List the commands", Request::Look(Look::Help(None)))) }
    }
}
