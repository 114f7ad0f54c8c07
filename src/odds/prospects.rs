//! Who is likeliest to treat an injury.

use itertools::Itertools;

use super::d20::meets;
use crate::creature::{Creature, Injury};
use crate::rules::{Offer, Table, Treatment};

/// A helper's roll, and its chance.
pub struct Prospect {
    pub offer: Offer,
    pub chance: Option<f64>,
}

impl Prospect {
    pub fn of(table: &Table, offer: Offer) -> Self {
        Self { chance: meets(table.stats_of(&offer.helper), &offer.test, offer.dc), offer }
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
