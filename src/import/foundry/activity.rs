//! The figures of one weapon or feature: in `activities` from version 4, and on the item itself before.

use std::sync::Arc;

use serde_json::{Value, json};

use super::actor::Actor;
use super::item::{has_property, sort, system};
use crate::creature::{Ability, Action, ActionSave, Granted, GrantedBy, Hands, Reach, Timing};
use crate::dice::{Amount, Damage, DamagePart};
use crate::import::Figure;
use crate::import::character::{WEAPON_PROPERTIES, weapon_properties};
use crate::import::loose::{Loose, narrow};
use crate::import::named::short;
use crate::import::prose::pattern;
use crate::limits;
use crate::word::Id;

pub fn activity<'a>(item: &'a Value, kind: &str) -> Option<&'a Value> {
    system(item)["activities"].each().find(|activity| activity["type"] == kind)
}

fn activation(item: &Value) -> &Value {
    let first = activity(item, "attack").or_else(|| system(item)["activities"].each().next());
    &first.unwrap_or(system(item))["activation"]
}

/// None for a trait.
pub fn timing(item: &Value) -> Option<Timing> {
    match activation(item)["type"].text() {
        _ if has_property(item, "trait") => None,
        "action" => Some(Timing::Action),
        "bonus" => Some(Timing::Bonus),
        "legendary" | "mythic" => Some(Timing::Legendary),
        "lair" => Some(Timing::Lair),
        kind if kind.starts_with("reaction") => Some(Timing::Reaction),
        _ => (item["type"] == "weapon").then_some(Timing::Action),
    }
}

pub fn read(actor: &mut Actor, item: &Value) -> Action {
    let data = system(item);
    let mut action =
        Action { name: item["name"].text().into(), timing: timing(item).unwrap_or_default(), ..limits_of(item) };
    let old_attack = matches!(data["actionType"].text(), "mwak" | "rwak" | "msak" | "rsak");
    if let Some(activity) = activity(item, "attack").or(old_attack.then_some(data)) {
        attack(actor, item, activity, &mut action);
    }
    let old_save = !data.at("save.ability").text().is_empty();
    if let Some(activity) = activity(item, "save").or(old_save.then_some(data)) {
        action.save = save(actor, item, activity, action.to_hit.is_none() || !old_save);
    }
    action
}

fn limits_of(item: &Value) -> Action {
    let small = |value: &Value| u8::try_from(value.whole()?).ok().filter(|&count| count > 0);
    let mut action = Action::default();
    for uses in system(item)["activities"].each().chain([system(item)]).map(|holder| &holder["uses"]) {
        match uses["recovery"].each().find(|recovery| recovery["period"] == "recharge") {
            Some(recharge) => action.recharge = small(&recharge["formula"]).or(Some(6)),
            None => action.uses = action.uses.or(small(&uses["max"])),
        }
    }
    action.recharge = action.recharge.or(small(system(item).at("recharge.value"))).filter(|&face| face <= 6);
    let cost = small(&activation(item)["value"]).or(small(&activation(item)["cost"]));
    action.cost = cost.filter(|&cost| cost > 1 && timing(item) == Some(Timing::Legendary));
    action
}

pub fn casting(actor: &Actor) -> Ability {
    actor.word("attributes.spellcasting").parse().unwrap_or(Ability::Int)
}

fn attack(actor: &mut Actor, item: &Value, activity: &Value, action: &mut Action) {
    let (data, roll, name) = (system(item), &activity["attack"], item["name"].text());
    let old = activity["actionType"].text();
    let ranged = match roll.at("type.value").text() {
        "" if old.is_empty() => sort(item).ends_with('R'),
        "" => old.starts_with('r'),
        way => way == "ranged",
    };
    let spell = roll.at("type.classification") == "spell" || old.ends_with("sak");
    let either = has_property(item, "fin") || (sort(item) == "natural" && old.is_empty() && !ranged);
    let nimble = actor.modifier(Ability::Dex) > actor.modifier(Ability::Str);
    let usual = if (either && nimble) || (!either && ranged) { Ability::Dex } else { Ability::Str };
    action.ability = match roll["ability"].as_str().unwrap_or(activity["ability"].text()) {
        "none" => None,
        "spellcasting" => Some(casting(actor)),
        named => Some(named.parse().unwrap_or(if spell { casting(actor) } else { usual })),
    };
    let modifier = action.ability.map_or(0, |ability| actor.modifier(ability));
    actor.name("mod", modifier);

    let magic = actor.magic_bonus(item, "magicalBonus", Figure::Actions);
    let bonuses = format!("bonuses.{}{}ak", if ranged { 'r' } else { 'm' }, if spell { 's' } else { 'w' });
    let own = if roll["bonus"].is_null() { &activity["attackBonus"] } else { &roll["bonus"] };
    let mut to_hit = actor.value(own, name, Figure::Actions).unwrap_or(0.0) as i64;
    if !roll["flat"].is_true() {
        to_hit += modifier + magic + actor.bonus(&format!("{bonuses}.attack"), Figure::Actions);
        to_hit += actor.bonus("rolls.attack.bonus", Figure::Actions);
        to_hit += if is_proficient(actor, item) { actor.proficiency } else { 0 };
    }

    let mut parts: Vec<_> = activity.at("damage.parts").each().map(part).collect();
    let base = data.at("damage.base");
    if base.is_object() && activity.at("damage.includeBase") != false {
        let (formula, kind) = part(base);
        // A weapon adds its modifier unasked, unless its damage is a plain number.
        let adds = !formula.contains("@mod") && pattern!(r"d[\d(]|@scale").is_match(&formula);
        parts.insert(0, (if adds { format!("{formula} + @mod") } else { formula }, kind));
    }
    action.damage = damage(actor, name, parts);
    if let Some(first) = action.damage.parts.first_mut() {
        first.amount.flat += narrow(magic);
        for formula in [actor.formulas(&format!("{bonuses}.damage")), actor.formulas("rolls.damage.bonus")].concat() {
            add_bonus(actor, name, &formula, &mut action.damage);
        }
    }
    storable(actor, name, &mut action.damage);

    action.to_hit = Some(narrow(to_hit));
    action.reach = Reach::of(ranged, has_property(item, "thr"));
    action.hands = has_property(item, "two").then_some(Hands::Both);
    let keys = ["fin", "hvy", "lgt", "rch", "thr", "two", "ver"];
    let held = WEAPON_PROPERTIES.into_iter().zip(keys).filter(|it| has_property(item, it.1)).map(|it| it.0);
    action.properties = weapon_properties(name, ranged, held);
    let mastered = actor.list("traits.weaponProf.mastery.value").iter().any(|base| data.at("type.baseItem") == base);
    action.mastery = Some(data["mastery"].text()).filter(|it| mastered && !it.is_empty()).map(Id::new);
    action.weapon.spell = spell;
    action.weapon.magical = has_property(item, "mgc") || magic > 0;
    action.weapon.silvered = has_property(item, "sil");
    action.weapon.adamantine = has_property(item, "ada");
}

/// `2 + 1d8[radiant]`: a term that names no damage type is of the weapon's own.
fn add_bonus(actor: &mut Actor, name: &str, formula: &str, damage: &mut Damage) {
    let mut rest = formula.to_owned();
    for term in pattern!(r"\+? *((?:\([^()]*\)|[^+\[\]()])+)\[(\w+)\]").captures_iter(formula).take(limits::TERMS) {
        let kind = Id::new(&term[2]);
        if crate::pack::Pack::built_in().damage_types.contains_key(&kind) {
            rest = rest.replacen(&term[0], "", 1);
            let amount = actor.formula(&term[1], name, Figure::Actions).map(|sum| sum.amount());
            damage.parts.extend(amount.map(|amount| DamagePart { amount, kind: Some(kind) }));
        }
    }
    if let Some((sum, first)) = actor.formula(&rest, name, Figure::Actions).zip(damage.parts.first_mut()) {
        first.amount.add(&sum.amount());
    }
}

/// Takes `min3` or `r<3` off the dice, and gives the weapon a feature that does the same.
fn without_die_rule(actor: &mut Actor, name: &str, formula: &str) -> String {
    let rule = pattern!(r"(d\d+)(min|ro?<=|ro?<|ro?=?)(\d\d?)");
    let Some(found) = rule.captures(formula) else { return formula.into() };
    let face = found[3].parse::<u8>().unwrap_or(1);
    let dice = match &found[2] {
        "min" => json!({ "at-least": face }),
        "r<" | "ro<" => json!({ "reroll-up-to": face.saturating_sub(1) }),
        way if way.ends_with("<=") || face == 1 => json!({ "reroll-up-to": face }),
        _ => return formula.into(),
    };
    let title = format!("{} Dice", short(name));
    let trigger = json!({ "when": "hits", "if": [{ "named": [Id::new(name)] }], "steps": [{ "dice": dice }] });
    let Ok(feature) = crate::word::from_value(&json!({ "name": title, "triggers": [trigger] })) else {
        return formula.into();
    };
    // That style is what the rule is there for, and the rules apply it themselves.
    let has_style = actor.items("feat").any(|feat| feat["name"].text().contains("Great Weapon Fighting"));
    let (id, features) = (Id::new(&title), &mut actor.found.sheet.derived.features);
    if !has_style && features.iter().all(|it| it.id != id) {
        features.push(Granted::new(id, GrantedBy::Wording, Arc::new(feature)));
    }
    rule.replace_all(formula, "$1").into_owned()
}

fn is_proficient(actor: &Actor, item: &Value) -> bool {
    let stated = &system(item)["proficient"];
    if !stated.is_null() {
        return stated.is_true();
    }
    let trained = actor.list("traits.weaponProf.value");
    let knows = |word: &str| trained.iter().any(|trained| trained == word);
    let category = sort(item).get(..3).unwrap_or_default();
    let innate = actor.is_monster() || item["type"] != "weapon" || sort(item) == "natural";
    innate || knows(category) || knows(system(item).at("type.baseItem").text())
}

/// Of an activity's `save` or `check`.
pub fn dc(actor: &mut Actor, name: &str, test: &Value) -> Option<i64> {
    match calculation(test) {
        "" | "flat" if test["dc"].is_object() => {
            Some(actor.value(test.at("dc.formula"), name, Figure::Actions)? as i64)
        }
        "" | "flat" => test["dc"].whole(),
        by => Some(8 + actor.proficiency + actor.modifier(by.parse().unwrap_or(casting(actor)))),
    }
}

fn calculation(test: &Value) -> &str {
    test.at("dc.calculation").as_str().unwrap_or(test["scaling"].text())
}

pub fn save(actor: &mut Actor, item: &Value, activity: &Value, with_damage: bool) -> Option<ActionSave> {
    let (save, name) = (&activity["save"], item["name"].text());
    let ability = save["ability"].each().next().unwrap_or(&save["ability"]).text().parse().ok()?;
    let dc = dc(actor, name, save)?;
    if with_damage && !matches!(calculation(save), "" | "flat") {
        actor.name("mod", dc - 8 - actor.proficiency);
    }
    let mut save = ActionSave::new(ability, narrow(dc));
    if with_damage {
        save.damage = own_damage(actor, name, activity);
        save.negates = activity.at("damage.onSave") == "none";
    }
    Some(save)
}

/// Without the item's base damage.
pub fn own_damage(actor: &mut Actor, name: &str, activity: &Value) -> Damage {
    let mut damage = damage(actor, name, activity.at("damage.parts").each().map(part).collect());
    storable(actor, name, &mut damage);
    damage
}

pub fn healing(actor: &Actor, activity: &Value) -> Option<Amount> {
    Some(actor.worked_out(&part(activity.get("healing")?).0)?.amount())
}

/// A formula and its damage type.
fn part(json: &Value) -> (String, &str) {
    let written = |value: &Value| value.whole().map_or_else(|| value.text().into(), |number| number.to_string());
    if json.is_array() {
        return (written(&json[0]), json[1].text());
    }
    let dice = json["denomination"]
        .whole()
        .filter(|&sides| sides > 0)
        .map(|sides| format!("{}d{sides}", json["number"].whole().unwrap_or(1)));
    let terms = dice.into_iter().chain([written(&json["bonus"])]).filter(|term| !term.is_empty());
    let formula = match json.at("custom.enabled").is_true() {
        true => written(json.at("custom.formula")),
        false => terms.collect::<Vec<_>>().join(" + "),
    };
    (formula, json["types"].each().next().map_or("", Loose::text))
}

fn damage(actor: &mut Actor, name: &str, parts: Vec<(String, &str)>) -> Damage {
    let mut damage = Damage::default();
    for (formula, kind) in parts.iter().filter(|(formula, _)| !formula.is_empty()).take(limits::TERMS) {
        let label = pattern!(r"\[(\w+)\]").captures(formula).and_then(|found| found.get(1));
        let kind = if kind.is_empty() { label.map_or("", |label| label.as_str()) } else { kind };
        let formula = without_die_rule(actor, name, formula);
        if let Some(sum) =
            actor.formula(&formula, name, Figure::Actions).filter(|_| !["healing", "temphp"].contains(&kind))
        {
            damage.parts.push(DamagePart { amount: sum.amount(), kind: (!kind.is_empty()).then(|| Id::new(kind)) });
        }
    }
    damage
}

/// Damage is stored as text, so it must be such as could be typed.
fn storable(actor: &mut Actor, name: &str, damage: &mut Damage) {
    damage.parts.retain(|part| part.amount.most() > 0);
    // In text, dice with no type would take that of the next.
    damage.parts.sort_by_key(|part| part.kind.is_none());
    let written = damage.to_string();
    *damage = written.parse().unwrap_or_else(|_| {
        actor.leave_out(&written, name, Figure::Actions);
        Damage::default()
    });
}
