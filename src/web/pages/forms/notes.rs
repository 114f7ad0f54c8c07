//! A note on a creature, and dice for their own sake.

use maud::{Markup, html};

use crate::command::Command;
use crate::creature::Creature;
use crate::syntax::Item;
use crate::web::pages::View;
use crate::web::pages::controls::{Field, Form, about, submit};
use crate::web::pages::fields::{Fields, IT, Read};

pub fn note(_: &View, creature: &Creature) -> Markup {
    html! {
        form.stack data-form=(Form::Sheet) {
            (about(creature))
            div.row { (Field::text("Note", "note").maybe(creature.note.as_ref()).first()) }
            p.dim { "The players never see it. Empty it to erase it." }
            (submit("Keep the note"))
        }
    }
}

pub fn dice() -> Markup {
    html! {
        form.row data-form=(Form::Dice) {
            (Field::text("Or any dice", "dice").example("4d6kh3, d%, 2d6+3").required())
            (Field::number("Times", "times").example(1))
            button { "Roll the dice" }
        }
    }
}

pub fn read_dice(fields: Fields) -> Read<Command> {
    let times = fields.get("times", |it| it.count(IT))?.unwrap_or(1);
    Ok(Command::RollDice { notation: fields.need("dice", Item::parse)?, times })
}
