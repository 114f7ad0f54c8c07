//! The headings that people give a party sheet's columns.

use strum::VariantArray;

use crate::creature::{Ability, Skill};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Column {
    /// With several, the lowest number holds the name: "Character" before "Name" before "Player".
    Name(u8),
    Level,
    Class,
    Subclass,
    Species,
    Features,
    Spells,
    Attacks,
    Cr,
    Score(Ability),
    Save(Ability),
    Skill(Skill),
    /// The maximum, unless another column has that.
    Hp,
    MaxHp,
    CurrentHp,
    HitDice,
    Ac,
    Initiative,
    Speed,
    Fly,
    Size,
    Armor,
    MagicArmor,
    Shield,
    Feats,
    Surgeon,
    Smith,
    Resist,
    Immune,
    Vulnerable,
    ConditionImmune,
}

/// Letters and digits alone, in lower case and American spelling.
pub fn bare(text: &str) -> String {
    text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "").replace("armour", "armor")
}

impl Column {
    /// `HP (max)` is read whole, and `Speed (ft.)` without its brackets.
    pub fn of(heading: &str) -> Option<Self> {
        if heading.len() > crate::limits::NAME || bare(heading).contains("passive") {
            return None;
        }
        let (outside, inside) = heading.split_once(['(', '[']).unwrap_or((heading, ""));
        // A modifier is not the score.
        let modifier = ["mod", "modifier", "bonus"].contains(&bare(inside).as_str());
        let short = || Self::spelled(&bare(outside)).filter(|column| !(modifier && matches!(column, Self::Score(_))));
        Self::spelled(&bare(heading)).or_else(short)
    }

    fn spelled(word: &str) -> Option<Self> {
        use Column::*;
        let word = word.replace("hitpoints", "hp").replace("hitpoint", "hp").replace("maximum", "max");
        Some(match word.as_str() {
            "character" | "charactername" | "charname" | "char" | "pc" | "pcname" | "playercharacter" => Name(0),
            "name" | "names" | "hero" | "adventurer" | "creature" | "monster" | "combatant" | "who" => Name(1),
            "player" | "playername" => Name(2),
            "level" | "levels" | "lvl" | "lv" | "lev" | "characterlevel" | "charlevel" | "totallevel" => Level,
            "class" | "classes" | "classlevel" | "classlevels" | "classandlevel" | "levelclass" | "classlvl" => Class,
            "subclass" | "archetype" => Subclass,
            "species" | "race" | "ancestry" | "lineage" => Species,
            "features" | "classfeatures" | "fightingstyle" | "invocations" | "metamagic" => Features,
            "spells" | "spellsknown" | "preparedspells" | "spellsprepared" | "cantrips" => Spells,
            "attacks" | "attack" | "weapons" | "weapon" | "actions" => Attacks,
            "cr" | "challenge" | "challengerating" => Cr,
            "hp" | "hps" | "health" | "hits" | "hpcurrentmax" | "hpcurmax" | "currentmaxhp" => Hp,
            "maxhp" | "hpmax" | "totalhp" | "hptotal" | "maxhealth" | "mhp" | "max" => MaxHp,
            "currenthp" | "hpcurrent" | "curhp" | "currhp" | "hpcur" | "hpnow" | "hpleft" | "remaininghp" => CurrentHp,
            "hitdice" | "hitdie" | "hd" => HitDice,
            "ac" | "armorclass" => Ac,
            "initiative" | "init" | "initiativebonus" | "initbonus" | "initiativemod" | "initmod" => Initiative,
            "speed" | "spd" | "walk" | "walkspeed" | "walkingspeed" | "movement" | "move" | "speedft" => Speed,
            "fly" | "flyspeed" | "flyingspeed" => Fly,
            "size" => Size,
            "armor" | "armortype" | "armorworn" | "wornarmor" | "armorcategory" => Armor,
            "magicarmor" | "magicalarmor" => MagicArmor,
            "shield" | "hasshield" | "shields" => Shield,
            "feats" | "feat" | "talents" => Feats,
            "surgeon" | "surgeonstools" | "surgeontools" => Surgeon,
            "smith" | "smithstools" | "smithtools" => Smith,
            "resist" | "resists" | "resistance" | "resistances" | "damageresistances" => Resist,
            "immune" | "immunity" | "immunities" | "damageimmunities" => Immune,
            "vulnerable" | "vulnerability" | "vulnerabilities" | "damagevulnerabilities" => Vulnerable,
            "immuneconditions" | "conditionimmunities" => ConditionImmune,
            word => return Self::of_ability(word).or_else(|| Self::of_skill(word)),
        })
    }

    fn of_ability(word: &str) -> Option<Self> {
        Ability::VARIANTS.iter().find_map(|&ability| {
            let (long, short) = (bare(ability.name()), ability.to_string());
            match word.strip_prefix(&long).or(word.strip_prefix(&short))? {
                "" | "score" | "stat" | "st" => Some(Self::Score(ability)),
                "save" | "sv" | "savingthrow" | "savebonus" | "savemod" => Some(Self::Save(ability)),
                _ => None,
            }
        })
    }

    fn of_skill(word: &str) -> Option<Self> {
        let word = word.trim_end_matches("bonus").trim_end_matches("mod");
        Skill::VARIANTS.iter().find(|skill| bare(&skill.to_string()) == word).map(|&skill| Self::Skill(skill))
    }
}
