//! What each character has earned, and giving more.

use itertools::Itertools;
use maud::{Markup, html};

use crate::command::Command;
use crate::narrate::{experience, kinds, xp};
use crate::rules::Table;
use crate::web::pages::controls::{Field, Form, button, check, opener};
use crate::web::pages::fields::{Fields, IT, Read};

pub fn card(table: &Table) -> Markup {
    let owing = table.creatures.iter().filter(|it| !it.in_party() && !it.hidden && !it.xp_given && it.experience() > 0);
    let owing = owing.collect_vec();
    html! { @if table.options.xp && table.characters().next().is_some() {
        section #experience .card aria-labelledby="experience-title" {
            h2 #experience-title { "Experience" }
            form.stack data-form=(Form::Xp) {
                ul.rows { @for character in table.characters() {
                    li.small id={ "earner-" (character.id.0) } {
                        div { (check(&*character.name, "who", &character.id.0.to_string(), true)) }
                        span.dim[character.level_earned().is_none()] { (experience(character)) }
                        @if character.level_earned().is_some() { (opener("Level up…", "level-up", character)) }
                    }
                } }
                div.row { (Field::number("XP each", "amount").required()) button { "Give" } }
            }
            @if !owing.is_empty() {
                @let worth: u64 = owing.iter().map(|it| u64::from(it.experience())).sum();
                div.row.small {
                    span.dim { "Fled or gave up? " (kinds(owing.iter().copied())) }
                    (button(format!("Share {}", xp(worth)), Command::Xp { who: owing.iter().map(|it| it.id).collect(), amount: None }))
                }
            }
        }
    } }
}

pub fn read(fields: Fields) -> Read<Command> {
    Ok(Command::Xp { who: fields.who()?, amount: Some(fields.need("amount", |it| it.experience(IT))?) })
}
