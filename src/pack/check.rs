//! Holds a whole pack to its shape: nothing missing, too large or dangling.

use serde_json::Value;

use super::fault::{excerpt, subject, unknown, within};
use super::merge::expected;
use super::shape::RETIRED;
use super::{Fault, LIBRARY, Pack, Shape};
#[cfg(feature = "app")]
use super::{Faults, sense};
use crate::dice::{Amount, Damage};
use crate::feature::{DamageFormula, Formula, Operator, Term, Variable};
use crate::limits;
use crate::word::{listed, nearest, plain};

impl Pack {
    /// Whether it is safe to play by. Every pack from outside goes through this: a file, or a stored campaign's.
    #[cfg(feature = "app")]
    pub fn checked(&self) -> Result<(), Faults> {
        let whole = serde_json::to_value(self).unwrap_or_default();
        Faults::unless_none(out_of_shape(&whole))?;
        Faults::unless_none(sense::faults(self))
    }
}

pub(super) fn out_of_shape(whole: &Value) -> Vec<Fault> {
    let mut checker = Checker { whole, faults: Vec::new(), retired: false, feature: None };
    checker.check(Shape::of_pack(), whole, "");
    checker.faults
}

struct Checker<'a> {
    whole: &'a Value,
    faults: Vec<Fault>,
    /// A retired definition may name what has gone since.
    retired: bool,
    /// The feature or spell that is being checked.
    feature: Option<&'a Value>,
}

impl<'a> Checker<'a> {
    fn fault(&mut self, place: &str, message: String) {
        self.faults.push(Fault::new(place, message));
    }

    fn check(&mut self, shape: &Shape, value: &'a Value, place: &str) {
        match (shape, value) {
            _ if self.faults.len() >= limits::FAULTS => {}
            (Shape::Number(range), _) if !value.as_i64().is_some_and(|number| range.contains(&number)) => {
                self.faults.push(Fault::about(place, format!("must be {}.", expected(shape))));
            }
            (Shape::Text(most), Value::String(text)) => self.text(text, *most, place),
            (Shape::Id(section), Value::String(id)) => self.id(section.as_deref(), id, place),
            (Shape::Amount, Value::String(text)) => self.amount(&text.parse().unwrap_or_default(), place),
            (Shape::Damage, Value::String(text)) => self.damage(&text.parse().unwrap_or_default(), place),
            (Shape::Formula, Value::String(text)) => text.parse().into_iter().for_each(|it| self.formula(&it, place)),
            (Shape::DamageFormula, Value::String(text)) => {
                if let Ok(DamageFormula { amount, kind }) = text.parse() {
                    self.formula(&amount, place);
                    kind.into_iter().for_each(|kind| self.id(Some("damage-types"), kind.as_str(), place));
                }
            }
            (Shape::List(_), Value::Array(items)) if items.len() > limits::LIST => {
                self.faults.push(Fault::about(place, format!("can have at most {} items.", limits::LIST)));
            }
            (Shape::List(item), Value::Array(items)) => {
                (1..).zip(items).for_each(|(number, value)| self.check(item, value, &within(place, number)));
            }
            (Shape::Map(..), Value::Object(entries)) if live(entries) > limits::DEFINITIONS => {
                self.faults.push(Fault::about(place, format!("can have at most {} entries.", limits::DEFINITIONS)));
            }
            (Shape::Map(section, inner), Value::Object(entries)) => {
                for (id, value) in entries {
                    let here = within(place, excerpt(id));
                    self.id(section.as_deref(), id, &here);
                    self.retired = value[RETIRED] == true;
                    if !place.contains('.') {
                        self.feature = (inner.name() == "Feature").then_some(value);
                    }
                    self.check(inner, value, &here);
                    self.retired = false;
                }
            }
            (Shape::Record(fields) | Shape::Choice(fields), Value::Object(entries)) => {
                let missing = fields.iter().filter(|field| field.required && !entries.contains_key(&field.key));
                self.missing(&missing.map(|field| field.key.as_str()).collect::<Vec<_>>(), place);
                for (field, value) in fields.iter().filter_map(|field| Some((field, entries.get(&field.key)?))) {
                    let here = within(place, &field.key);
                    if (field.required || matches!(shape, Shape::Choice(_))) && is_empty(value) {
                        self.faults.push(Fault::about(&here, "cannot be empty."));
                    } else if let Some(length) = field.length.filter(|&it| value.as_array().map(Vec::len) != Some(it)) {
                        self.faults.push(Fault::about(&here, format!("must have {length} items.")));
                    } else {
                        self.check(&field.shape, value, &here);
                    }
                }
            }
            _ => {}
        }
    }

    fn missing(&mut self, keys: &[&str], place: &str) {
        let Some(first) = keys.first().map(|key| within(place, key)) else { return };
        let (keys, path) = (listed(keys, "and"), place.split('.').collect::<Vec<_>>());
        let message = match path[..] {
            [""] => format!(
                "The pack lacks {keys}. To state only what differs, begin it with: extends = \"{}\"",
                super::format::BUILT_IN_ID
            ),
            [section, id] if section != "recovery" => {
                let built_in = if LIBRARY.contains(&section) { Pack::built_in().ids(section) } else { Vec::new() };
                let all = self.ids(section).map(String::as_str).chain(built_in.iter().map(|id| id.as_str()));
                let near = nearest(id, all.filter(|other| *other != id));
                let slip =
                    if near.is_empty() { String::new() } else { format!(" Or did you mean {}?", listed(near, "or")) };
                format!("\"{id}\" is new, so it needs a {keys}.{slip}")
            }
            _ => format!("{} also needs {keys}.", subject(place)),
        };
        self.faults.push(Fault::new(place, message).in_form(&first, "It is needed too."));
    }

    fn ids(&self, section: &str) -> impl Iterator<Item = &String> {
        self.whole[section].as_object().into_iter().flat_map(|entries| entries.keys())
    }

    fn text(&mut self, text: &str, most: usize, place: &str) {
        if text.chars().count() > most {
            self.faults.push(Fault::about(place, format!("is too long: the limit is {most} characters.")));
        } else if plain(text) != text {
            self.faults.push(Fault::about(place, "has a control character in it. Use plain text."));
        }
    }

    /// An id is typed in commands, so it has nothing that they read in another way.
    fn id(&mut self, section: Option<&str>, id: &str, place: &str) {
        let typable = id.starts_with(char::is_alphabetic) && id.chars().all(|c| c.is_alphanumeric() || c == '-');
        let in_damage = place.starts_with("damage-types.") && section.is_none();
        match section {
            Some("damage-types") if id == "chosen" && self.feature.is_some() => {
                let is_type =
                    |option: &Value| option.as_str().is_some_and(|it| self.whole["damage-types"].get(it).is_some());
                let offers_one =
                    |trigger: &Value| trigger["options"].as_array().is_some_and(|it| it.iter().any(is_type));
                if !self.any_trigger(offers_one) {
                    let cure = "List some in a trigger, as in options = [\"fire\", \"cold\"]";
                    self.fault(
                        place,
                        format!("The type \"chosen\" is an option, and no option is a damage type. {cure}."),
                    );
                }
            }
            Some(section) if self.whole[section].get(id).is_none() && !self.retired => {
                let what = match section {
                    "injuries" => "injury",
                    "conditions" => "condition",
                    _ => "damage type",
                };
                let fault = Fault::new(place, unknown(id, what, self.ids(section)));
                self.faults.push(Fault { misses: Some(within(section, id)), ..fault });
            }
            Some(_) => {}
            None if !typable || id.chars().count() > limits::NAME || (in_damage && id.contains(char::is_numeric)) => {
                let digits = if in_damage { "" } else { ", digits" };
                let rule = format!("Begin with a letter, and use up to {} letters{digits} and hyphens", limits::NAME);
                let fault = Fault::new(place, format!("\"{}\" cannot be an id. {rule}.", excerpt(id)));
                self.faults.push(fault.in_form(place, format!("{rule}.")));
            }
            None => {}
        }
    }

    /// Whether this holds of a trigger of the feature, or of one of its lasting effects.
    fn any_trigger(&self, holds: impl Fn(&Value) -> bool) -> bool {
        let lasting = self.feature.and_then(|it| it["lasting"].as_object()).into_iter().flat_map(|it| it.values());
        self.feature.into_iter().chain(lasting).filter_map(|it| it["triggers"].as_array()).flatten().any(holds)
    }

    fn formula(&mut self, formula: &Formula, place: &str) {
        // At a moment, the slot may be that of the spell in hand.
        let may_have_slot =
            |trigger: &Value| trigger["slot"] == true || trigger["when"].as_str().is_some_and(|it| it != "used");
        let has_slot = || self.feature.is_some_and(|it| it["spell"].is_object()) || self.any_trigger(may_have_slot);
        if let Some(problem) = unsound(formula.term()) {
            self.fault(place, format!("{formula} {problem}"));
        } else if [Variable::Slot, Variable::Above].into_iter().any(|it| formula.names(it)) && !has_slot() {
            self.fault(place, format!("{formula} names a slot, and none is spent. Give the trigger slot = true."));
        }
    }

    fn amount(&mut self, amount: &Amount, place: &str) {
        let (dice, flat) = (limits::PACK_DICE, limits::BONUS);
        if amount.dice_count().max(amount.largest_die().unwrap_or(0)) > dice || amount.flat.abs() > flat {
            self.fault(place, format!("{amount} is too large: in a pack the limit is {dice}d{dice}+{flat}."));
        }
    }

    fn damage(&mut self, damage: &Damage, place: &str) {
        let mut whole = Amount::default();
        for part in &damage.parts {
            whole.add(&part.amount);
            part.kind.into_iter().for_each(|kind| self.id(Some("damage-types"), kind.as_str(), place));
        }
        self.amount(&whole, place);
    }
}

/// What would be cut down or come to 0 without a word.
fn unsound(term: &Term) -> Option<String> {
    let (dice, most) = (limits::PACK_DICE as i32, limits::AMOUNT);
    let Term::Operation(left, operator, right) = term else {
        return matches!(term, Term::Number(it) if *it > most).then(|| format!("is too large: the limit is {most}."));
    };
    match (&**left, operator, &**right) {
        (Term::Number(it), Operator::Dice, _) | (_, Operator::Dice, Term::Number(it)) if *it > dice => {
            Some(format!("is too large: in a pack the limit is {dice}d{dice}."))
        }
        (_, Operator::Dice, Term::Number(0)) => Some("has dice with no sides. Give them some, as in 2d6.".into()),
        (_, Operator::Over, Term::Number(0)) => Some("divides by 0. Divide by another number.".into()),
        _ => unsound(left).or_else(|| unsound(right)),
    }
}

fn live(entries: &serde_json::Map<String, Value>) -> usize {
    entries.values().filter(|entry| entry[RETIRED] != true).count()
}

fn is_empty(value: &Value) -> bool {
    value == "" || value.as_array().is_some_and(Vec::is_empty)
}
