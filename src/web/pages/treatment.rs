//! Offering to treat an injury: each helper with their chance, and the command that an offer comes to.

use std::fmt;

use maud::{Markup, html};

use super::controls::{Choices, Form, about, choices, encode, hidden};
use super::fields::{Fields, Read, outdated};
use crate::command::Command;
use crate::creature::{Creature, Hands, Injury};
use crate::dice::CreatureId;
use crate::narrate::percent;
pub use crate::odds::{Prospect, SURGERY, prospects};
use crate::rules::{Offer, Table, TestKind, Treatment, Wanted};

/// `Oda: DC 15, 65%`.
impl fmt::Display for Prospect {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Offer { helper, treatment, test, dc } = &self.offer;
        let by_medicine = matches!((treatment, test.kind), (Treatment::Surgery { .. }, TestKind::Skill(_)));
        write!(f, "{}: {}DC {dc}", helper.name, if by_medicine { "Medicine, " } else { "" })?;
        self.chance.map_or(Ok(()), |chance| write!(f, ", {}", percent(chance)))
    }
}

/// The choices for the field `by` of a [`form`].
pub fn helpers(prospects: &[Prospect]) -> Choices {
    choices(prospects.iter().map(|it| (encode(&(it.offer.helper.id, it.offer.treatment)), it)))
}

/// The same for Mending, which anyone may cast and which needs no roll.
pub fn menders(table: &Table, owner: &Creature) -> Choices {
    choices(table.helpers(owner, MENDING).map(|it| (encode(&(it.id, MENDING)), &it.name)))
}

pub const MENDING: Treatment = Treatment::Repair { mending: true };

/// `fields` has a choice called `by`, a button, and perhaps `hands`.
pub fn form(patient: &Creature, injury: &Injury, fields: Markup) -> Markup {
    html! { form.row data-form=(Form::Treat) { (fields) (about(patient)) (hidden("injury", injury.number)) } }
}

pub fn read(fields: Fields) -> Read<Command> {
    let (patient, (by, treatment)) = (fields.subject()?, fields.decoded("by")?);
    let injury = numbered(patient, fields.decoded("injury")?).ok_or_else(outdated)?;
    Ok(command(patient, injury, by, treatment, fields.word("hands")?))
}

/// It may be on armor that is taken off.
pub fn numbered(patient: &Creature, number: u32) -> Option<&Injury> {
    let stowed = patient.stowed.iter().flat_map(|stowed| &stowed.injuries);
    patient.injuries.iter().chain(stowed).find(|injury| injury.number == number)
}

pub fn wanted(injury: &Injury) -> Wanted {
    Wanted { id: injury.id, limb: injury.limb }
}

pub fn command(patient: &Creature, injury: &Injury, by: CreatureId, how: Treatment, hands: Option<Hands>) -> Command {
    let (who, injury) = (patient.id, wanted(injury));
    match how {
        Treatment::QuickFix { as_action } => Command::Fix { who, injury, by: Some(by), healer: as_action, hands },
        Treatment::Repair { mending } => Command::Repair { who, by: Some(by), mending, hands },
        Treatment::Surgery { medicine } => Command::Surgery { who, injury, by, medicine, hands },
    }
}
