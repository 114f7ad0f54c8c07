//! Holds a sheet from a file to the same limits as one that is typed.

use strum::VariantArray;

use super::{Ability, Rank, Sheet};
use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::word::{fold, plain};

/// A name that can be shown anywhere and typed again.
pub fn clean_name(name: &str) -> Result<String, Refusal> {
    // A command cannot quote a double quote.
    let name = plain(name).replace('"', "”");
    if fold(&name).is_empty() {
        refuse!("A name cannot be empty.");
    }
    if name.chars().count() > limits::NAME {
        refuse!("That name is too long: the limit is {} characters.", limits::NAME);
    }
    Ok(name)
}

fn within(what: &str, value: impl Into<i64>, least: i32, most: i32) -> Result<(), Refusal> {
    let value = value.into();
    if !(least.into()..=most.into()).contains(&value) {
        refuse!("{what} must be from {least} to {most}, not {value}.");
    }
    Ok(())
}

impl Sheet {
    /// Makes its names safe to show, and refuses a figure that is past its limit.
    pub fn checked(mut self) -> Result<Self, Refusal> {
        let bonus = |what: &str, value: i32| within(what, value, -limits::BONUS, limits::BONUS);
        self.name = clean_name(&self.name)?;
        self.kind = plain(&self.kind);
        if let Rank::Level(level) = self.rank {
            within("The level", level, 0, limits::SCORE)?;
        }
        for &ability in Ability::VARIANTS {
            within(ability.name(), self.abilities[ability], 0, limits::SCORE)?;
        }
        let tools = [self.initiative, self.surgeon, self.smith];
        for &value in self.saves.values().chain(self.skills.values()).chain(tools.iter().flatten()) {
            bonus("A bonus", value)?;
        }
        within("The hit point maximum", self.max_hp.unwrap_or(1), 1, limits::AMOUNT)?;
        within("AC", self.armor_class(), 0, limits::BONUS)?;
        for feet in [self.speed.walk, self.speed.fly, self.speed.swim, self.speed.climb, self.speed.burrow] {
            within("A speed", feet, 0, limits::FEET)?;
        }
        for count in [self.body.legs, self.body.arms, self.body.wings] {
            within("A number of limbs", count, 0, limits::LIMBS.into())?;
        }
        for dice in &self.hit_dice {
            within("The number of Hit Dice", dice.count, 0, limits::DICE as i32)?;
            within("The size of a Hit Die", dice.sides, 1, limits::SIDES as i32)?;
        }
        let lists = [self.actions.len(), self.traits.len(), self.feats.len(), self.hit_dice.len(), self.spells.len()];
        let build = &self.build;
        let lists = lists.into_iter().chain([build.features.len(), build.spells.len(), self.derived.features.len()]);
        if build.slots.as_ref().is_some_and(|slots| slots.len() > 9) {
            refuse!("Spell slots go up to level 9.");
        }
        [build.spell_dc, build.spell_attack]
            .into_iter()
            .flatten()
            .try_for_each(|it| bonus("A figure for spells", it))?;
        if lists.chain(self.multiattack.iter().map(Vec::len)).any(|length| length > limits::ENTRIES) {
            refuse!("A creature can have at most {} actions, traits, feats or spells.", limits::ENTRIES);
        }
        for action in &mut self.actions {
            action.name = clean_name(&action.name)?;
            action.text = plain(&action.text);
            bonus("An attack bonus", action.to_hit.unwrap_or(0))?;
            bonus("A DC", action.save.as_ref().map_or(0, |save| save.dc))?;
            if action.seconds.max(action.save.as_ref().and_then(|save| save.seconds)) > Some(limits::SECONDS) {
                refuse!("A condition can last at most a hundred years.");
            }
        }
        for strike in self.multiattack.iter_mut().flatten() {
            strike.action = clean_name(&strike.action)?;
        }
        for feature in &mut self.traits {
            (feature.name, feature.text) = (plain(&feature.name), plain(&feature.text));
        }
        for list in &mut self.spells {
            list.heading = plain(&list.heading);
            list.spells.iter_mut().for_each(|spell| *spell = plain(spell));
        }
        Ok(self)
    }
}
