//! Saying who is within an aura or a zone.

use itertools::Itertools;
use maud::{Markup, html};

use crate::command::Command;
use crate::creature::Creature;
use crate::narrate::describe_held;
use crate::web::pages::View;
use crate::web::pages::controls::{Form, about, checks, creatures, hidden, submit, switch};
use crate::web::pages::fields::{Fields, Read};
use crate::word::Id;

pub fn within(view: &View, owner: &Creature) -> Markup {
    let (table, id) = (view.table, Id::new(view.param("id")));
    let Some(zone) = table.stats_of(owner).held(|it| it.zone.is_some()).find(|it| it.id() == id) else {
        return html! { p { (owner.name) " has no such aura or zone now." } };
    };
    // A feature's aura is its owner's already.
    let offered = table.living().filter(|it| it.id != owner.id || zone.lasting.is_some());
    html! {
        form.stack data-form=(Form::Within) {
            (about(owner)) (hidden("zone", id))
            p { b { (zone.name()) ". " } span.dim { (describe_held(&table.pack, &zone)) } }
            (checks("Within it now", "who", &creatures(offered), &table.within(&zone).map(|it| it.id.0).collect_vec()))
            @if zone.minds_entering() { div.row { (switch("The newcomers have entered it, and suffer what that does", "enters", true)) } }
            (submit("These are within it"))
        }
    }
}

pub fn read(fields: Fields) -> Read<Command> {
    let (who, zone) = (fields.subject()?.id, fields.need("zone", |it| it.name().map(Id::from))?);
    Ok(Command::Within { who, zone, inside: fields.creatures("who")?, enters: fields.has("enters") })
}
