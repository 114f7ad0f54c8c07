//! A known creature's new sheet: what the file gives, and all else as it was.

use itertools::Itertools;
use strum::VariantArray;

use super::character::include;
use super::{Found, Unsaid};
use crate::creature::{Ability, Action, Build, Derived, GrantedBy, Sheet, Skill};

pub fn merged(old: &Sheet, found: &Found) -> Sheet {
    let mut new = found.sheet.clone();
    found.unsaid.iter().for_each(|&part| keep(part, old, &mut new));
    (new.body, new.pronoun) = (old.body.clone(), old.pronoun);
    new.defences.injuries = old.defences.injuries.clone();
    new.shield = new.shield.map(|side| old.shield.unwrap_or(side));
    (new.max_hp, new.ac) = (new.max_hp.or(old.max_hp), new.ac.or(old.ac));
    (new.surgeon, new.smith) = (new.surgeon.or(old.surgeon), new.smith.or(old.smith));
    (new.legendary_actions, new.legendary_resistance) = (old.legendary_actions, old.legendary_resistance);
    (new.kind, new.spells) = (old.kind.clone(), old.spells.clone());
    if !old.is_character() {
        new.name.clone_from(&old.name);
    }
    // A figure that is only written another way has not changed.
    if old.ac.is_none() && new.ac == Some(new.unarmored_ac()) {
        new.ac = None;
    }
    if new.abilities == old.abilities {
        if Ability::VARIANTS.iter().all(|&it| new.save(it) == old.save(it)) {
            new.saves = old.saves.clone();
        }
        if Skill::VARIANTS.iter().all(|&it| new.skill(it) == old.skill(it)) {
            new.skills = old.skills.clone();
        }
        if new.initiative_bonus() == old.initiative_bonus() {
            new.initiative = old.initiative;
        }
    }
    let is_whole = found.named.is_whole;
    new.build = build(&old.build, &found.sheet.build, is_whole);
    let counted = old.derived.features.iter().filter(|it| !(is_whole && it.by == GrantedBy::Wording));
    let features = found.sheet.derived.features.iter().chain(counted).unique_by(|it| it.id).cloned().collect();
    new.derived = Derived {
        hit_dice: old.derived.hit_dice && (new.hit_dice.is_empty() || new.hit_dice == old.hit_dice),
        features,
        ..old.derived.clone()
    };
    if new.hit_dice.is_empty() {
        new.hit_dice = old.hit_dice.clone();
    }
    if !is_whole {
        new.traits = old.traits.clone();
        found.sheet.traits.iter().for_each(|it| include(&mut new.traits, it.clone()));
    }
    actions(old, &mut new, is_whole);
    new
}

fn keep(part: Unsaid, old: &Sheet, new: &mut Sheet) {
    let (was, now) = (&old.defences, &mut new.defences);
    match part {
        Unsaid::Score(ability) => new.abilities[ability] = old.abilities[ability],
        Unsaid::Speed => new.speed.walk = old.speed.walk,
        Unsaid::Fly => new.speed.fly = old.speed.fly,
        Unsaid::OtherSpeeds => {
            let [swim, climb, burrow] = [
                (new.speed.swim, old.speed.swim),
                (new.speed.climb, old.speed.climb),
                (new.speed.burrow, old.speed.burrow),
            ]
            .map(|(new, old)| if new > 0 { new } else { old });
            (new.speed.swim, new.speed.climb, new.speed.burrow) = (swim, climb, burrow);
            new.speed.hover |= old.speed.hover;
        }
        Unsaid::Size => new.size = old.size,
        Unsaid::Armor => new.armor = old.armor,
        Unsaid::MagicArmor => new.magic_armor = old.magic_armor && new.armor == old.armor,
        Unsaid::Shield => new.shield = old.shield,
        Unsaid::Feats => new.feats = old.feats.clone(),
        Unsaid::Save(ability) => new.saves.extend(old.saves.get(&ability).map(|&bonus| (ability, bonus))),
        Unsaid::Skill(skill) => new.skills.extend(old.skills.get(&skill).map(|&bonus| (skill, bonus))),
        Unsaid::Initiative => new.initiative = old.initiative,
        Unsaid::Resistances => now.resist = was.resist.clone(),
        Unsaid::Immunities => now.immune = was.immune.clone(),
        Unsaid::Vulnerabilities => now.vulnerable = was.vulnerable.clone(),
        Unsaid::ConditionImmunities => was.conditions.iter().for_each(|&id| include(&mut now.conditions, id)),
        Unsaid::Nonmagical => {
            (now.resist_nonmagical, now.immune_nonmagical) =
                (was.resist_nonmagical.clone(), was.immune_nonmagical.clone());
            (now.unless_silvered, now.unless_adamantine) = (was.unless_silvered, was.unless_adamantine);
        }
        Unsaid::Evasion => now.evasion = was.evasion,
    }
}

/// Features are only added to, since one that was typed at the table cannot be told from one that was imported.
fn build(old: &Build, new: &Build, is_whole: bool) -> Build {
    fn given<T: Clone>(new: &[T], old: &[T]) -> Vec<T> {
        if new.is_empty() { old } else { new }.to_vec()
    }
    let casting = if is_whole && !new.classes.is_empty() { new } else { old };
    Build {
        classes: given(&new.classes, &old.classes),
        subclasses: given(&new.subclasses, &old.subclasses),
        species: new.species.or(old.species),
        features: old.features.iter().chain(&new.features).copied().unique().collect(),
        spells: given(&new.spells, &old.spells),
        slots: new.slots.clone().or(casting.slots.clone()),
        spell_ability: new.spell_ability.or(old.spell_ability),
        spell_dc: new.spell_dc.or(casting.spell_dc),
        spell_attack: new.spell_attack.or(casting.spell_attack),
        ..old.clone()
    }
}

/// What was typed stays. A weapon that an earlier import brought, which says what sort it is, goes with the file.
fn actions(old: &Sheet, new: &mut Sheet, is_whole: bool) {
    let armed = is_whole && !new.actions.is_empty();
    let was_imported = |action: &Action| {
        action.ability.is_some()
            && action.properties.iter().any(|it| matches!(it.as_str(), "melee" | "ranged" | "unarmed"))
    };
    let mut given = std::mem::take(&mut new.actions);
    for action in &old.actions {
        match given.iter().position(|it| it.name.eq_ignore_ascii_case(&action.name)).map(|place| given.remove(place)) {
            Some(given) if is_whole => new.add_action(Action { mastery: given.mastery.or(action.mastery), ..given }),
            Some(Action { to_hit, damage, save, healing, times, .. }) => {
                let (save, times) = (save.or(action.save.clone()), times.or(action.times));
                new.add_action(Action { to_hit, damage, save, healing, times, ..action.clone() });
            }
            None if armed && was_imported(action) => {}
            None => new.add_action(action.clone()),
        }
    }
    given.into_iter().for_each(|action| new.add_action(action));
    if new.multiattack.is_empty() {
        let whole = old.multiattack.iter().filter(|choice| choice.iter().all(|it| new.action(&it.action).is_some()));
        new.multiattack = whole.cloned().collect();
    }
}
