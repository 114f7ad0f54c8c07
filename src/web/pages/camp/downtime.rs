//! Days of recovery, and the chances of it.

use maud::{Markup, html};

use crate::command::Command;
use crate::downtime::Forecast;
use crate::narrate::forecast_report;
use crate::rules::Table;
use crate::syntax::Item;
use crate::web::pages::controls::{Field, Form, flag};
use crate::web::pages::fields::{Fields, Read};
use crate::web::pages::parts::blocks;

pub fn card() -> Markup {
    html! {
        section #downtime .card aria-labelledby="downtime-title" {
            h2 #downtime-title { "Downtime" }
            p.dim { "Each day spare slots go to healing, and each night is a long rest in which the best surgeon operates." }
            // The chances take many runs, so `assets/forecast.js` fetches them apart, and no command waits for them.
            div #forecast {}
            form.row data-form=(Form::Downtime) {
                (Field::number("Days", "days").value(7).required())
                (flag("Ask for real dice", "real"))
                button.primary { "Let the days pass" }
            }
        }
    }
}

pub fn forecast(table: &Table) -> Markup {
    match Forecast::of(table) {
        Ok(forecast) => blocks(&forecast_report(table, &forecast)),
        Err(refusal) => html! { p { (refusal.message) } },
    }
}

pub fn read(fields: Fields) -> Read<Command> {
    Ok(Command::Downtime { days: fields.need("days", Item::days)?, real: fields.has("real") })
}
