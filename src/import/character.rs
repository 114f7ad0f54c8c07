//! The base game's arithmetic, for formats that store a character's choices and not its figures.

use super::loose::narrow;
use super::{Found, Need};
use crate::creature::{Ability, Action, Rank, Reach, Sheet, Skill};
use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::word::Id;

/// For a level, or a challenge rating rounded down.
pub fn proficiency(level: i64) -> i64 {
    (level.max(1) + 7) / 4
}

/// The feats that a name may stand for: tools write `Origin Feat: Tough` and `Tough (Legacy)`.
pub fn feats(name: &str) -> impl Iterator<Item = Id> {
    let parts = name.split([':', '|']).take(3).filter_map(|part| part.split(['(', '[']).next());
    let parts = parts.map(|part| part.trim().to_lowercase()).filter(|part| (1..=limits::NAME).contains(&part.len()));
    parts.map(|part| Id::new(&part.trim_end_matches(" feat").replace("armour", "armor").replace("vigour", "vigor")))
}

/// Those that a feature may ask for.
pub const WEAPON_PROPERTIES: [&str; 7] = ["Finesse", "Heavy", "Light", "Reach", "Thrown", "Two-Handed", "Versatile"];

/// Never empty, since a weapon that names no property counts as having them all.
pub fn weapon_properties<'a>(name: &str, ranged: bool, held: impl Iterator<Item = &'a str>) -> Vec<Id> {
    let sort = match ranged {
        _ if name.to_lowercase().starts_with("unarmed") => "unarmed",
        true => "ranged",
        false => "melee",
    };
    std::iter::once(sort).chain(held).map(Id::new).collect()
}

pub fn include<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if list.len() < limits::ENTRIES && !list.contains(&item) {
        list.push(item);
    }
}

impl Found {
    /// With no level, or level 0, it is asked for.
    pub(super) fn set_level(&mut self, level: Option<i64>) -> Result<(), Refusal> {
        match level {
            None | Some(0) => include(&mut self.needs, Need::Rank),
            Some(level) if (1..=limits::SCORE.into()).contains(&level) => self.sheet.rank = Rank::Level(level as u8),
            Some(level) => refuse!("The level must be from 1 to {}, not {level}.", limits::SCORE),
        }
        Ok(())
    }
}

impl Reach {
    pub(super) fn of(ranged: bool, thrown: bool) -> Self {
        match (ranged, thrown) {
            (true, _) => Self::Ranged,
            (false, true) => Self::Either,
            (false, false) => Self::Melee,
        }
    }
}

impl Sheet {
    pub(super) fn set_save(&mut self, ability: Ability, bonus: i64) {
        if narrow(bonus) != self.save(ability) {
            self.saves.insert(ability, narrow(bonus));
        }
    }

    pub(super) fn set_skill(&mut self, skill: Skill, bonus: i64) {
        if narrow(bonus) != self.skill(skill) {
            self.skills.insert(skill, narrow(bonus));
        }
    }

    pub(super) fn set_initiative(&mut self, bonus: i64) {
        self.initiative = Some(narrow(bonus)).filter(|&bonus| bonus != self.abilities.modifier(Ability::Dex));
    }

    /// Two daggers are one attack.
    pub(super) fn add_action(&mut self, action: Action) {
        if self.actions.len() < limits::ENTRIES && self.action(&action.name).is_none() {
            self.actions.push(action);
        }
    }
}

/// The metric editions count 1.5 metres to 5 feet.
pub fn feet(distance: f64, metric: bool) -> i64 {
    (if metric { (distance / 0.3).round() } else { distance }) as i64
}
