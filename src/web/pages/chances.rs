//! The chances that stand beside buttons. Each is absent when it is too much work to do unasked.

use std::fmt;

use itertools::Itertools;

use super::controls::{Choices, choices, named};
use crate::creature::{Action, Creature, Injury};
use crate::narrate::percent;
use crate::odds::{self, Effort, Strikes};
use crate::rules::{Offer, Table, TestKind, Treatment};

/// `55% to hit · 4.4% to injure`, for one of the user's routines.
pub fn attack(table: &Table, user: &Creature, routine: &[(usize, u8)], target: &Creature) -> Option<String> {
    let strikes = Strikes::routine(table.stats_of(user), routine, target);
    let to_hit = |action: &Action| Some(strikes.rolls(table, target, action, &Effort::unasked()).ok()?.hit);
    let hit = if let [(place, 1)] = routine { to_hit(&user.sheet.actions[*place]) } else { None };
    let injury = odds::of_routine(table, user, routine, target)?.injury;
    Some(format!(
        "{}{} to injure",
        hit.map(|hit| format!("{} to hit · ", percent(hit))).unwrap_or_default(),
        percent(injury)
    ))
}

/// A helper's roll, and its chance.
pub struct Prospect {
    pub offer: Offer,
    pub chance: Option<f64>,
}

impl Prospect {
    pub fn of(table: &Table, offer: Offer) -> Self {
        Self { chance: odds::meets(table.stats_of(&offer.helper), &offer.test, offer.dc), offer }
    }
}

/// `Oda: DC 15, 65%`.
impl fmt::Display for Prospect {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Offer { helper, treatment, test, dc } = &self.offer;
        let by_medicine = matches!((treatment, test.kind), (Treatment::Surgery { .. }, TestKind::Skill(_)));
        write!(f, "{}: {}DC {dc}", helper.name, if by_medicine { "Medicine, " } else { "" })?;
        self.chance.map_or(Ok(()), |chance| write!(f, ", {}", percent(chance)))
    }
}

/// Both routes of surgery.
pub const SURGERY: [Treatment; 2] = [Treatment::Surgery { medicine: false }, Treatment::Surgery { medicine: true }];

/// Each helper's best of these treatments, the likeliest first.
pub fn prospects(table: &Table, patient: &Creature, injury: &Injury, treatments: &[Treatment]) -> Vec<Prospect> {
    let offers = treatments.iter().flat_map(|&treatment| table.offers(patient, injury, treatment));
    let likelier = |one: &Prospect, other: &Prospect| other.chance.unwrap_or(0.0).total_cmp(&one.chance.unwrap_or(0.0));
    offers.map(|offer| Prospect::of(table, offer)).sorted_by(likelier).unique_by(|it| it.offer.helper.id).collect()
}

/// The choice of a helper, as what follows `by=`.
pub fn helpers(prospects: &[Prospect]) -> Choices {
    let medicine = |it: &Prospect| if it.offer.treatment == SURGERY[1] { " medicine" } else { "" };
    choices(prospects.iter().map(|it| (named(&it.offer.helper.name) + medicine(it), it)))
}
