//! Days of recovery, and the chances of it.

use maud::{Markup, html};

use crate::command::Command;
use crate::downtime::Forecast;
use crate::narrate::{Line, LineKind, forecast_report};
use crate::rules::Table;
use crate::syntax::Item;
use crate::tracker::Entry;
use crate::web::pages::View;
use crate::web::pages::controls::{Field, Form, flag};
use crate::web::pages::fields::{Fields, Read};
use crate::web::pages::parts::{blocks, log_lines};

pub fn card(view: &View) -> Markup {
    html! {
        section #downtime .card aria-labelledby="downtime-title" {
            h2 #downtime-title { "Downtime" }
            p.dim { "Each day spare slots go to healing, and each night is a long rest in which the best surgeon operates." }
            form.row data-form=(Form::Downtime) {
                (Field::number("Days", "days").value(7).required())
                (flag("Ask for real dice", "real"))
                button.primary { "Let the days pass" }
            }
            div #account { (log_lines(account(view))) }
            // The chances take many runs, so `assets/forecast.js` fetches them apart, and no command waits for them.
            div #forecast {}
        }
    }
}

/// How everyone came out, if the last command was a downtime. In the log that comes after all its nights.
fn account<'a>(view: &View<'a>) -> &'a [Line] {
    let is_downtime =
        |entry: &&Entry| entry.own_order().is_some_and(|it| matches!(it.commands[..], [Command::Downtime { .. }]));
    let lines = view.log.last().filter(is_downtime).map_or(&[][..], |entry| &entry.events);
    &lines[lines.iter().rposition(|line| line.kind == LineKind::Time).unwrap_or(0)..]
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
