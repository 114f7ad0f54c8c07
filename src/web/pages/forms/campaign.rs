//! The campaign's name and dice, its clock, and the list of keys.

use maud::{Markup, html};

use crate::narrate::date;
use crate::web::pages::View;
use crate::web::pages::controls::{Field, button};
use crate::word::capital;

pub fn settings(view: &View) -> Markup {
    let own = view.table.own_dice;
    html! {
        form.row data-post="/api/campaigns" data-reloads {
            (Field::text("This campaign’s name", "rename").value(view.campaign).required()) button { "Rename" }
        }
        @for (side, real) in [("characters", own.characters), ("monsters", own.monsters)] {
            div.row.toggle role="group" aria-label={ "Dice of the " (side) } data-stays {
                span { (capital(side)) " roll" }
                @for (word, label, on) in [("real", "Real dice", real), ("ours", "Woundbook’s dice", !real)] {
                    button type="button" data-command={ "dice " (side) " " (word) } aria-pressed=(on) { (label) }
                }
            }
        }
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
        form.row data-command="wait {time:raw}" {
            (Field::text("Let time pass", "time").example("20m, 2h, 3 days").required().first())
            button.primary { "Wait" }
        }
        div.row.small { @for time in ["1 minute", "10 minutes", "1 hour", "1 day"] {
            (button(time, &format!("wait {time}")))
        } }
        hr;
        form.row data-command="clock {time} day={day}" {
            (Field::text("Set the clock, with no time passing", "time").example("14:20"))
            (Field::number("Day", "day")) button { "Set" }
        }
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
        ("17 Enter", "Answer the card that waits, with =17 for a total. Enter alone has it rolled."),
        ("/", "Type a command. Tab completes it, and ↑ brings back earlier ones."),
        ("Esc", "Close a form, or leave a box."),
    ];
    html! {
        dl.pairs.keys { @for (key, does) in keys { dt { kbd { (key) } } dd { (does) } } }
        div.row { (button("List the commands", "help")) }
    }
}
