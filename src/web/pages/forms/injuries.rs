//! Giving an injury by hand, and every way to treat one.

use maud::{Markup, html};

use crate::command::Command;
use crate::creature::{Creature, Injury};
use crate::narrate::InjuryCard;
use crate::pack::InjuryDef;
use crate::rules::{Table, Treatment};
use crate::syntax::Item;
use crate::web::pages::View;
use crate::web::pages::controls::{Choices, Field, Form, about, button, choices, hands, or_else, select, submit};
use crate::web::pages::fields::{Fields, IT, Read};
use crate::web::pages::treatment::{self, SURGERY, helpers, menders, prospects, wanted};
use crate::word::capital;

pub fn give(view: &View, creature: &Creature) -> Markup {
    let (table, body) = (view.table, &creature.sheet.body);
    let current = || table.pack.injuries.iter().filter(|(_, def)| !def.retired);
    let chosen = current().find(|(id, _)| id.as_str() == view.param("injury")).or(current().next());
    let limbs = chosen.into_iter().flat_map(|(_, def)| body.limbs(&def.limbs)).filter(|&limb| body.has(limb));
    let limbs = choices(limbs.map(|limb| (limb, capital(&limb.spoken()))));
    html! {
        form.stack data-form=(Form::Injure) {
            (about(creature))
            div.row {
                div.field data-query {
                    (select("Injury", "injury", &choices(current().map(|(id, def)| (id, &def.name))), ""))
                }
                (Field::number("Healing owed", "damage").example(table.stats_of(creature).threshold()))
                @if !limbs.is_empty() { (select("Limb", "limb", &or_else("Rolled", limbs), "")) }
            }
            (submit("Injure"))
        }
    }
}

pub fn read_give(fields: Fields) -> Read<Command> {
    let current = fields.table.pack.injuries.iter().filter(|(_, def)| !def.retired).map(|(id, _)| id);
    Ok(Command::Injure {
        who: fields.subject()?.id,
        injury: fields.need("injury", |it| it.id("injury", current.clone()))?,
        limb: fields.get("limb", Item::parse)?,
        damage: fields.get("damage", |it| it.positive(IT))?,
    })
}

pub fn treat(view: &View, patient: &Creature) -> Markup {
    let table = view.table;
    let found = view.param("injury").parse().ok().and_then(|number| treatment::numbered(patient, number));
    let Some((injury, def)) = found.and_then(|injury| Some((injury, table.pack.injuries.get(&injury.id)?))) else {
        return html! { p { "That injury is gone." } };
    };
    let (card, case) = (InjuryCard::new(table, patient, injury), Case { table, patient, injury, def });
    html! {
        p { b { (card.title) ". " } span.dim { (card.cure) } }
        @if injury.on_armor() { (case.repairs()) } @else { (case.quick_fixes()) (case.surgery()) }
        hr;
        div.row {
            (button("End it by hand", Command::Cure { who: patient.id, injury: wanted(injury) }))
            a href={ "/rules#" (injury.id) } { "Read the rule" }
        }
    }
}

struct Case<'a> {
    table: &'a Table,
    patient: &'a Creature,
    injury: &'a Injury,
    def: &'a InjuryDef,
}

impl Case<'_> {
    fn offered(&self, treatments: &[Treatment]) -> Choices {
        helpers(&prospects(self.table, self.patient, self.injury, treatments))
    }

    /// A form with these helpers, or else the reason that there is none.
    fn form(&self, label: &str, helpers: &Choices, verb: &str, nobody: &str) -> Markup {
        if helpers.is_empty() {
            return html! { @if !nobody.is_empty() { p.dim { (nobody) } } };
        }
        let fields = html! { (select(label, "by", helpers, "")) (hands(None)) button { (verb) } };
        treatment::form(self.patient, self.injury, fields)
    }

    fn repairs(&self) -> Markup {
        let smiths = self.offered(&[Treatment::Repair { mending: false }]);
        html! {
            (self.form("Repaired by", &smiths, "Repair", "Nobody here has smith’s tools on their sheet."))
            (self.form("With Mending, by", &menders(self.table, self.patient), "Mend", ""))
        }
    }

    fn quick_fixes(&self) -> Markup {
        let (usual, as_action) = (self.table.quick_fix_at_hand(), Treatment::QuickFix { as_action: true });
        let healer =
            |verb, nobody| self.form("Quick fix as a Healer’s action, by", &self.offered(&[as_action]), verb, nobody);
        html! { @if self.def.quick_fix.is_some() {
            @if usual == as_action {
                (healer("Try the fix", "In a fight only a Healer has time for a quick fix, and none is ready."))
            } @else {
                (self.form("Quick fix by", &self.offered(&[usual]), "Try the fix", "Nobody is able to try a quick fix."))
                (healer("Use Healer", ""))
            }
        } }
    }

    fn surgery(&self) -> Markup {
        let planned = self.table.plan_for(self.patient.id, self.injury);
        let nobody = "Nobody here can operate on it. A surgeon needs surgeon’s tools on their sheet.";
        html! { @if self.def.surgery.is_some() {
            hr;
            @if let Some(surgeon) = planned.and_then(|plan| self.table.get(plan.surgeon)) {
                div.row {
                    span { (surgeon.name) " operates in the next long rest." }
                    (button("Cancel the surgery", Command::CancelSurgery { who: self.patient.id, injury: wanted(self.injury) }))
                }
            } @else {
                (self.form("Surgery in the next long rest, by", &self.offered(&SURGERY), "Plan it", nobody))
            }
        } }
    }
}
