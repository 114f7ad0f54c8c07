//! What the hands hold, and armor going on and off.

use maud::{Markup, html};

use crate::command::{ArmorChange, Command};
use crate::creature::{Armor, Creature, Hands, Side};
use crate::syntax::Item;
use crate::web::pages::View;
use crate::web::pages::controls::{Field, Form, about, button, choices, flag, hidden, radios, select, words};
use crate::web::pages::fields::{Fields, IT, Read};

pub fn dialog(_: &View, creature: &Creature) -> Markup {
    let (who, sheet) = (creature.id, &creature.sheet);
    let hands =
        choices([(Hands::Right, "The right hand"), (Hands::Left, "The left hand"), (Hands::Both, "Both hands")]);
    html! {
        @for held in &creature.holding { div.row.small {
            @let hands = if held.hand == Side::Left { Hands::Left } else { Hands::Right };
            span { "The " (held.hand) " hand holds the " (held.item) "." }
            (button("Let go", Command::Hold { who, hands, item: None }))
        } }
        form.row data-form=(Form::Hold) {
            (about(creature))
            (Field::text("Takes up", "item").example("longsword").required())
            (select("In", "hands", &hands, Hands::Right))
            button { "Hold" }
        }
        hr;
        @if sheet.armor != Armor::None {
            form.row data-form=(Form::Armor) {
                (about(creature)) (hidden("change", ArmorChange::Off))
                (Field::number("AC without", "ac").example(sheet.unarmored_ac()))
                button { "Take off the " (sheet.armor) " armor" }
            }
        } @else if let Some(stowed) = &creature.stowed {
            @let put_on = Command::Armor { who, change: ArmorChange::On, kind: None, ac: None, magic: false };
            div.row { (button(format!("Put the {} armor back on", stowed.armor), put_on)) }
        }
        form.stack data-form=(Form::Armor) {
            (about(creature)) (hidden("change", ArmorChange::New))
            (radios("A new suit, with no damage", "kind", &words::<Armor>().split_off(1), sheet.armor.max(Armor::Light)))
            div.row {
                (Field::number("AC in it", "ac").example(sheet.armor_class())) (flag("Magic", "magic"))
                button { "Put on new armor" }
            }
        }
    }
}

pub fn read_hold(fields: Fields) -> Read<Command> {
    let (hands, item) =
        (fields.word("hands")?.unwrap_or(Hands::Right), fields.need("item", |it| it.optional(Item::name))?);
    Ok(Command::Hold { who: fields.subject()?.id, hands, item })
}

pub fn read_armor(fields: Fields) -> Read<Command> {
    Ok(Command::Armor {
        who: fields.subject()?.id,
        change: fields.need("change", |it| it.word("change of armor"))?,
        kind: fields.word("kind")?,
        ac: fields.get("ac", |it| it.target_number(IT))?,
        magic: fields.has("magic"),
    })
}
