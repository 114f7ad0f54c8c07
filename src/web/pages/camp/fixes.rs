//! Quick fixes and repairs, each with the helper who is likeliest to manage it.

use itertools::Itertools;
use maud::{Markup, html};

use super::{case, helper_list, minutes, party};
use crate::creature::{Creature, Injury};
use crate::narrate::injury_title;
use crate::pack::FixResult;
use crate::rules::{Table, Treatment};
use crate::web::pages::controls::button;
use crate::web::pages::treatment::{self, MENDING, prospects};

pub fn card(table: &Table) -> Markup {
    let rows = party(table).flat_map(|patient| {
        let stowed = patient.stowed.iter().flat_map(|stowed| &stowed.injuries);
        let open = patient.injuries.iter().chain(stowed).filter(|injury| !injury.is_fixed());
        open.unique_by(|injury| (injury.id, injury.limb)).filter_map(move |injury| row(table, patient, injury))
    });
    let rows = rows.collect_vec();
    html! {
        section #fixes .card aria-labelledby="fixes-title" {
            h2 #fixes-title { "Quick fixes" }
            @if rows.is_empty() {
                p.dim { "Nobody needs one." }
            } @else {
                p.dim { "A try takes " (minutes(table.pack.recovery.fix_takes)) ". The likeliest helper is chosen." }
                ul.rows { @for row in rows { (row) } }
            }
        }
    }
}

fn row(table: &Table, patient: &Creature, injury: &Injury) -> Option<Markup> {
    let def = table.pack.injuries.get(&injury.id)?;
    let title = format!("{}: {}", patient.name, injury_title(&table.pack, injury));
    let id = format!("fix-{}-{}", patient.id.0, injury.number);
    let (result, form) = match injury.on_armor() {
        true => repair(table, patient, injury, &title, &id),
        false => {
            let fix = def.quick_fix?;
            let offers = prospects(table, patient, injury, &[Treatment::QuickFix { as_action: false }]);
            let result = match fix.result {
                FixResult::Removes => "Success removes it.".into(),
                FixResult::Suspends => format!("Success suspends it for {}.", minutes(table.pack.recovery.fix_lasts)),
            };
            let form = html! {
                @if offers.is_empty() { span.dim { "Nobody is able to help." } } @else {
                    (treatment::form(patient, injury, html! {
                        (helper_list(&format!("Helper for {title}"), &id, &offers))
                        button { "Fix" span.unseen { " " (title) } }
                    }))
                }
            };
            (result, form)
        }
    };
    Some(html! { li.small id=(id) { div { (case(table, patient, injury)) br; small { (result) } } (form) } })
}

fn repair(table: &Table, owner: &Creature, injury: &Injury, title: &str, id: &str) -> (String, Markup) {
    let smiths = prospects(table, owner, injury, &[Treatment::Repair { mending: false }]);
    let fields = html! {
        @if !smiths.is_empty() {
            (helper_list(&format!("Smith for {title}"), id, &smiths)) button { "Repair" span.unseen { " " (title) } }
        }
        @if let Some(caster) = table.helpers(owner, MENDING).next() {
            (button("Mending", treatment::command(owner, injury, caster.id, MENDING, None)))
        }
    };
    let form = treatment::form(owner, injury, fields);
    (format!("A repair takes {}.", minutes(table.pack.recovery.repair_takes)), form)
}
