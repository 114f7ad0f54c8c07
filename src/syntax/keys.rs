//! Reads the keys of `add` and `set`.

use itertools::Itertools;
use strum::VariantArray;

use super::features;
use super::tokens::{Item, Word};
use crate::command::{Count, IdList, Key};
use crate::creature::{Ability, Creature, HitDice, Limb, LimbKind};
use crate::dice::Amount;
use crate::limits;
use crate::pack::{MonsterHp, Pack};
use crate::refusal::Refusal;
use crate::rules::DeathSave;
use crate::word::{Id, Miss, choose, plain};

/// `name` is one of [`Key::names`], and `what` is what a refusal calls it.
pub fn key(name: &str, what: &str, word: &Word, pack: &Pack) -> Result<Key, Refusal> {
    Ok(match (name, name.parse()) {
        (_, Ok(list)) => Key::List(list, word.list(|item| listed_id(list, item, pack))?),
        ("unless", _) => {
            let metals = word.list(|item| item.choose("metal", [("silvered", true), ("adamantine", false)]))?;
            Key::Unless { silvered: metals.contains(&true), adamantine: metals.contains(&false) }
        }
        ("class", _) => Key::Class(word.list(|item| features::class(item, pack))?),
        ("species", _) => Key::Species(word.single()?.optional(|item| features::species(item, pack))?),
        ("slots", _) => Key::Slots(features::slots(word)?),
        ("slots-left", _) => Key::SlotsLeft(features::slots(word)?),
        ("uses-left", _) => Key::UsesLeft(word.list(features::uses_left)?),
        ("missing", _) => Key::Missing(word.list(limb)?),
        ("hit-dice", _) => Key::HitDice(word.list(hit_dice)?.concat()),
        _ => single(name, what, word.single()?)?,
    })
}

fn listed_id(list: IdList, item: &Item, pack: &Pack) -> Result<Id, Refusal> {
    match list {
        IdList::Feats => feat(item, pack),
        IdList::ImmuneConditions => item.id("condition", pack.conditions.keys()),
        IdList::ImmuneInjuries => item.id("injury", pack.injuries.keys()),
        IdList::Subclass => features::subclass(item, pack),
        IdList::Features => features::feature(item, pack),
        IdList::Spells => features::spell(item, pack),
        IdList::Always | IdList::Ask | IdList::Never => features::with_a_choice(item, pack),
        IdList::Lacks => item.id("body part", pack.parts().iter()),
        _ => item.id("damage type", pack.damage_types.keys()),
    }
}

fn single(name: &str, what: &str, item: &Item) -> Result<Key, Refusal> {
    Ok(match name {
        "name" => Key::Name(item.name()?),
        "cr" => Key::Cr(item.parse()?),
        "hp" if let Some(how) = hp_from_dice(item) => Key::HpFromDice(how),
        "note" => Key::Note(note(item)?),
        "xp" => Key::Xp(item.optional(|item| item.experience(what))?),
        "hp" => Key::Hp(item.optional(|item| item.amount(what))?),
        "max-hp" => Key::MaxHp(maximum(what, item)?),
        "temp" => Key::Temp(item.amount(what)?),
        "ac" => Key::Ac(item.target_number(what)?),
        "size" => Key::Size(item.word("size")?),
        "type" => Key::Type(plain(&item.text).replace('"', "”").to_lowercase()),
        "pronoun" => Key::Pronoun(item.optional(|item| item.word("pronoun"))?),
        "armor" => Key::Armor(item.word("kind of armor")?),
        "shield" => Key::Shield(item.optional(|item| item.word("shield arm"))?),
        "group" => Key::Group(item.optional(Item::name)?.map(Id::from)),
        "spell-ability" => Key::SpellAbility(item.optional(|item| item.word("ability"))?),
        "init" => Key::Init(item.bonus("Initiative")?),
        _ => return of_a_family(name, what, item),
    })
}

fn of_a_family(name: &str, what: &str, item: &Item) -> Result<Key, Refusal> {
    let bonus = || item.optional(|item| item.bonus(what));
    Ok(if let Ok(distance) = name.parse() {
        Key::Distance(distance, item.feet(what)?)
    } else if let Ok(switch) = name.parse() {
        Key::Switch(switch, item.yes()?)
    } else if let Ok(count) = name.parse() {
        let most = match count {
            Count::Level => limits::SCORE as u8,
            Count::Legs | Count::Arms | Count::Wings => limits::LIMBS,
            Count::LegendaryActions | Count::LegendaryResistance => 100,
            Count::Successes | Count::Failures => DeathSave::NEEDED - 1,
        };
        Key::Count(count, item.small(what, 0, most)?)
    } else if let Ok(which) = name.parse() {
        Key::Bonus(which, bonus()?)
    } else if let Ok(ability) = name.parse::<Ability>() {
        Key::Score(ability, item.number(ability.name(), 0..=limits::SCORE)?)
    } else if let Some(ability) = name.strip_suffix("-save").and_then(|ability| ability.parse().ok()) {
        Key::Save(ability, bonus()?)
    } else if let Ok(skill) = name.parse() {
        Key::Skill(skill, bonus()?)
    } else {
        return Err(item.refusal(Miss::Unknown(Vec::new()).explain(name, "key")));
    })
}

pub fn hp_from_dice(item: &Item) -> Option<MonsterHp> {
    item.word("way").ok()
}

pub fn note(item: &Item) -> Result<Option<String>, Refusal> {
    // A command cannot quote a double quote.
    let text = plain(&format!(" {}", item.text).replace(" \"", " “").replace('"', "”"));
    if text.chars().count() > limits::NOTE {
        return Err(item.refusal(format!("That note is too long: the limit is {} characters.", limits::NOTE)));
    }
    Ok(Some(text).filter(|text| !text.is_empty() && !text.eq_ignore_ascii_case("none")))
}

pub fn maximum(what: &str, item: &Item) -> Result<Option<i32>, Refusal> {
    item.optional(|item| item.positive(what))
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
