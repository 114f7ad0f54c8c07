//! The keys of `add` and `set` that change a sheet.

use std::sync::LazyLock;

use itertools::Itertools;
use strum::VariantArray;

use super::tokens::{Item, Word};
use crate::creature::{Ability, Creature, HitDice, Limb, LimbKind, Rank, Sheet, Skill};
use crate::dice::Amount;
use crate::limits;
use crate::pack::Pack;
use crate::refusal::Refusal;
use crate::word::{Id, Miss, choose, plain, variants};

/// Every key of `add` and `set`.
pub fn all() -> &'static [&'static str] {
    const PLAIN: &str = "name level cr hp max-hp temp ac speed fly swim climb burrow hover height size type pronoun \
        hit-dice initiative surgeon smith armor magic-armor shield feats resist immune vulnerable resist-nonmagical \
        immune-nonmagical unless evasion immune-conditions immune-injuries legs arms wings missing lacks spare-limbs \
        needs-wings legendary-actions legendary-resistance ally hidden group init mark successes failures \
        str-save dex-save con-save int-save wis-save cha-save";
    static KEYS: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let more = variants::<Ability>().map(|(word, _)| word).chain(variants::<Skill>().map(|(word, _)| word));
        PLAIN.split_whitespace().chain(more).collect()
    });
    &KEYS
}

/// A value, or `none`.
fn optional<T>(item: &Item, read: impl FnOnce(&Item) -> Result<T, Refusal>) -> Result<Option<T>, Refusal> {
    if item.is_none() { Ok(None) } else { read(item).map(Some) }
}

pub fn maximum(key: &str, item: &Item) -> Result<Option<i32>, Refusal> {
    optional(item, |item| item.number(key, 1..=limits::AMOUNT))
}

/// Applies one key, and ignores those that belong to the creature rather than its sheet.
pub fn apply(sheet: &mut Sheet, key: &str, word: &Word, pack: &Pack) -> Result<(), Refusal> {
    let kinds = || word.list(|item| item.id("damage type", pack.damage_types.keys()));
    let defences = &mut sheet.defences;
    match key {
        "feats" => sheet.feats = word.list(|item| feat(item, pack))?,
        "resist" => defences.resist = kinds()?,
        "immune" => defences.immune = kinds()?,
        "vulnerable" => defences.vulnerable = kinds()?,
        "resist-nonmagical" => defences.resist_nonmagical = kinds()?,
        "immune-nonmagical" => defences.immune_nonmagical = kinds()?,
        "unless" => {
            let metals = word.list(|item| item.choose("metal", [("silvered", true), ("adamantine", false)]))?;
            (defences.unless_silvered, defences.unless_adamantine) = (metals.contains(&true), metals.contains(&false));
        }
        "immune-conditions" => defences.conditions = word.list(|item| item.id("condition", pack.conditions.keys()))?,
        "immune-injuries" => defences.injuries = word.list(|item| item.id("injury", pack.injuries.keys()))?,
        "missing" => sheet.body.missing = word.list(limb)?,
        "lacks" => sheet.body.lacks = word.list(|item| item.id("body part", pack.parts().iter()))?,
        "hit-dice" => sheet.hit_dice = word.list(hit_dice)?.concat(),
        _ => apply_single(sheet, key, word.single()?)?,
    }
    Ok(())
}

fn apply_single(sheet: &mut Sheet, key: &str, item: &Item) -> Result<(), Refusal> {
    let bonus = || optional(item, |item| item.bonus(key));
    let limbs = || item.small(key, 0, limits::LIMBS);
    match key {
        "level" => sheet.rank = Rank::Level(item.small(key, 0, limits::SCORE as u8)?),
        "cr" => sheet.rank = Rank::Cr(item.parse()?),
        "max-hp" => sheet.max_hp = maximum(key, item)?,
        "ac" => sheet.ac = Some(item.number(key, 0..=limits::BONUS)?),
        "speed" => sheet.speed.walk = item.feet(key)?,
        "fly" => sheet.speed.fly = item.feet(key)?,
        "swim" => sheet.speed.swim = item.feet(key)?,
        "climb" => sheet.speed.climb = item.feet(key)?,
        "burrow" => sheet.speed.burrow = item.feet(key)?,
        "hover" => sheet.speed.hover = item.yes()?,
        "size" => sheet.size = item.word("size")?,
        "type" => sheet.kind = plain(&item.text).to_lowercase(),
        "pronoun" => sheet.pronoun = optional(item, |item| item.word("pronoun"))?,
        "initiative" => sheet.initiative = bonus()?,
        "surgeon" => sheet.surgeon = bonus()?,
        "smith" => sheet.smith = bonus()?,
        "armor" => sheet.armor = item.word("kind of armor")?,
        "magic-armor" => sheet.magic_armor = item.yes()?,
        "shield" => sheet.shield = optional(item, |item| item.word("shield arm"))?,
        "evasion" => sheet.defences.evasion = item.yes()?,
        "legs" => sheet.body.legs = limbs()?,
        "arms" => sheet.body.arms = limbs()?,
        "wings" => sheet.body.wings = limbs()?,
        "spare-limbs" => sheet.body.spare_limbs = Some(item.yes()?),
        "needs-wings" => sheet.body.needs_wings = item.yes()?,
        "legendary-actions" => sheet.legendary_actions = item.small(key, 0, 100)?,
        "legendary-resistance" => sheet.legendary_resistance = item.small(key, 0, 100)?,
        _ => {
            if let Ok(ability) = key.parse::<Ability>() {
                sheet.abilities[ability] = item.number(ability.name(), 0..=limits::SCORE)?;
            } else if let Some(ability) = key.strip_suffix("-save").and_then(|ability| ability.parse().ok()) {
                sheet.saves.remove(&ability);
                sheet.saves.extend(bonus()?.map(|bonus| (ability, bonus)));
            } else if let Ok(skill) = key.parse::<Skill>() {
                sheet.skills.remove(&skill);
                sheet.skills.extend(bonus()?.map(|bonus| (skill, bonus)));
            }
        }
    }
    Ok(())
}

fn feat(item: &Item, pack: &Pack) -> Result<Id, Refusal> {
    // The rule set writes "Vigor of the Hill Giants".
    let singular = Item { text: item.text.trim_end_matches(['s', 'S']).to_owned(), ..item.clone() };
    item.id("feat", pack.feats.keys())
        .or_else(|refusal| pack.feats.keys().copied().find(|&id| id == Id::new(&singular.text)).ok_or(refusal))
}

/// A limb in full, or a prefix of one of the first pairs.
fn limb(item: &Item) -> Result<Limb, Refusal> {
    item.parse().or_else(|refusal| {
        let limbs = LimbKind::VARIANTS.iter().cartesian_product(0..2).map(|(&kind, index)| Limb { kind, index });
        choose(&item.text, limbs.map(|limb| (limb.to_string(), limb))).map_err(|miss| match miss {
            Miss::Unknown(near) if near.is_empty() => refusal,
            miss => item.refusal(miss.explain(&item.text, "limb")),
        })
    })
}

/// For a broken leg, `left` is enough.
pub fn injured_limb(item: &Item, creature: &Creature, pack: &Pack, injury: Id) -> Result<Limb, Refusal> {
    let kinds = pack.injuries.get(&injury).map_or(&[][..], |def| &def.limbs);
    let possible = creature.sheet.body.limbs(kinds).map(|limb| (limb.to_string(), limb));
    choose(&item.text, possible).or_else(|_| limb(item))
}

fn hit_dice(item: &Item) -> Result<Vec<HitDice>, Refusal> {
    let amount: Amount = item.parse()?;
    if amount.pools.is_empty() || amount.pools.iter().any(|pool| pool.count < 0) {
        return Err(item.refusal("Write Hit Dice like 5d10, or 3d10+2d8 for two classes."));
    }
    Ok(amount.pools.iter().map(|pool| HitDice { count: pool.count.unsigned_abs(), sides: pool.sides }).collect())
}
