//! An actor's stored values, read through its active effects.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::effects::{self, EffectChange, Mode};
use super::formula::{Sum, work_out};
use super::item::{advancements, levels, system};
use crate::creature::Ability;
use crate::import::loose::Loose;
use crate::import::{Figure, Found};
use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::word::{listed, slug};

fn identifier(item: &Value) -> String {
    let given = system(item)["identifier"].text();
    if given.is_empty() { slug(item["name"].text()) } else { given.into() }
}

/// Where version 6 keeps what was at this path. Effects may use either.
fn moved(path: &str) -> Option<String> {
    Some(match path.split('.').collect::<Vec<_>>()[..] {
        ["bonuses", "abilities", roll] => format!("rolls.ability.{roll}.bonus"),
        ["bonuses", way, roll @ ("attack" | "damage")] => format!("rolls.{roll}.{way}.bonus"),
        ["abilities", ability, "bonuses", roll] => format!("abilities.{ability}.{roll}.roll.bonus"),
        [list @ ("skills" | "tools"), key, "bonuses", "check"] => format!("{list}.{key}.roll.bonus"),
        ["attributes", "init", "bonus"] => "attributes.init.roll.bonus".into(),
        ["attributes", "movement", way] => format!("attributes.movement.speeds.{way}"),
        _ => return None,
    })
}

pub struct Actor<'a> {
    pub json: &'a Value,
    pub data: &'a Value,
    pub found: Found,
    pub proficiency: i64,
    changes: Vec<EffectChange<'a>>,
    /// What `@` stands for in a formula, beyond the stored values.
    names: FxHashMap<String, String>,
}

impl<'a> Actor<'a> {
    pub fn new(json: &'a Value) -> Result<Self, Refusal> {
        let holders = json["items"].each().chain([json]);
        let effects = holders.clone().flat_map(|holder| holder["effects"].each());
        let parts = holders.count() + effects.map(|effect| 1 + effects::changes(effect).count()).sum::<usize>();
        if parts > limits::IMPORT_PARTS {
            refuse!("It has more than {} items and effects.", limits::IMPORT_PARTS);
        }
        let (data, (changes, passing), mut found) = (system(json), effects::in_force(json), Found::default());
        if !passing.is_empty() {
            found.note(Figure::Other, format!("Left out what will wear off: {}.", listed(passing, "and")));
        }
        Ok(Self { json, data, found, proficiency: 2, changes, names: FxHashMap::default() })
    }

    pub fn items(&self, kind: &'a str) -> impl Iterator<Item = &'a Value> + Clone + use<'a> {
        self.json["items"].each().filter(move |item| item["type"] == kind)
    }

    pub fn is_monster(&self) -> bool {
        self.json["type"] == "npc"
    }

    pub fn modifier(&self, ability: Ability) -> i64 {
        self.found.sheet.abilities.modifier(ability).into()
    }

    pub fn name(&mut self, name: impl Into<String>, value: impl ToString) {
        self.names.insert(name.into(), value.to_string());
    }

    /// Names each class's levels, and each value that scales with them.
    pub fn name_scales(&mut self, level: i64) {
        for class in self.items("class") {
            self.name(format!("classes.{}.levels", identifier(class)), levels(class));
        }
        for item in self.json["items"].each() {
            for step in advancements(item, "ScaleValue") {
                let class = system(item)["classIdentifier"].as_str().map_or_else(|| identifier(item), String::from);
                let reached = self.names.get(&format!("classes.{class}.levels")).and_then(|text| text.parse().ok());
                let scale = step.at("configuration.scale").as_object().into_iter().flatten();
                let scale = scale.filter_map(|(from, value)| Some((from.parse::<i64>().ok()?, value)));
                let now = scale.filter(|(from, _)| *from <= reached.unwrap_or(level)).max_by_key(|(from, _)| *from);
                let id = step.at("configuration.identifier").text();
                let id = if id.is_empty() { slug(step["title"].text()) } else { id.into() };
                let (path, now) = (format!("scale.{}.{id}", identifier(item)), now.map_or(&Value::Null, |now| now.1));
                let number = now["number"].whole().or(now["n"].whole()).unwrap_or(1);
                if let Some(faces) = now["faces"].whole().or(now["die"].whole()) {
                    self.name(format!("{path}.die"), format!("d{faces}"));
                    self.name(format!("{path}.faces"), faces);
                    self.name(format!("{path}.number"), number);
                    self.name(path, format!("{number}d{faces}"));
                } else {
                    let value = now["value"].number().unwrap_or(0.0);
                    self.name(format!("{path}.value"), value);
                    self.name(path, value);
                }
            }
        }
    }

    pub fn worked_out(&self, formula: &str) -> Option<Sum> {
        let stored = |name: &str| self.stored(name).number().map(|number| number.to_string());
        work_out(formula, &|name| self.names.get(name).cloned().or_else(|| stored(name)))
    }

    fn stored(&self, path: &str) -> &'a Value {
        moved(path).map(|path| self.data.at(&path)).filter(|value| !value.is_null()).unwrap_or(self.data.at(path))
    }

    /// The stored formula at `path`, and those that effects add to it.
    pub fn formulas(&self, path: &str) -> Vec<String> {
        let mut formulas = vec![crate::import::monster::text(self.stored(path))];
        for change in self.changes(path) {
            match change.mode {
                Mode::Override => formulas = vec![change.value],
                Mode::Subtract => formulas.push(format!("-({})", change.value)),
                _ => formulas.push(change.value),
            }
        }
        formulas
    }

    /// One that cannot be worked out is noted beside `figure`, as coming from `source`.
    pub fn formula(&mut self, formula: &str, source: &str, figure: Figure) -> Option<Sum> {
        let sum = self.worked_out(formula);
        if sum.is_none() {
            self.leave_out(formula, source, figure);
        }
        sum
    }

    pub fn leave_out(&mut self, formula: &str, source: &str, figure: Figure) {
        let formula: String = formula.chars().take(limits::NAME).collect();
        self.found.note(figure, format!("Left out \"{formula}\" of {source}, which could not be worked out."));
    }

    fn constant(&mut self, formula: &str, source: &str, figure: Figure) -> Option<f64> {
        let constant = self.formula(formula, source, figure)?.constant();
        if constant.is_none() {
            self.leave_out(formula, source, figure);
        }
        constant
    }

    /// A number, or a formula without dice. Absent when it is blank.
    pub fn value(&mut self, value: &Value, source: &str, figure: Figure) -> Option<f64> {
        let formula = Some(value.text()).filter(|formula| !formula.is_empty());
        value.number().or_else(|| self.constant(formula?, source, figure))
    }

    pub fn changes(&self, path: &str) -> Vec<EffectChange<'a>> {
        let moved = moved(path);
        self.changes
            .iter()
            .filter(|change| change.key == path || Some(change.key) == moved.as_deref())
            .cloned()
            .collect()
    }

    pub fn apply(&mut self, changes: Vec<EffectChange>, mut value: Option<f64>, figure: Figure) -> Option<f64> {
        for change in changes {
            let (mode, formula) = match (change.mode, change.value.strip_prefix('*')) {
                (Mode::Custom, Some(factor)) => (Mode::Multiply, factor),
                (Mode::Custom, _) if !change.value.starts_with(['+', '-']) && figure == Figure::Speed => {
                    (Mode::Override, change.value.as_str())
                }
                (mode, _) => (mode, change.value.as_str()),
            };
            let Some(by) = self.constant(formula, change.effect, figure) else { continue };
            let old = value.unwrap_or(0.0);
            let new = match mode {
                Mode::Add | Mode::Custom => old + by,
                Mode::Subtract => old - by,
                Mode::Multiply => old * by,
                Mode::Downgrade => old.min(by),
                Mode::Upgrade => old.max(by),
                Mode::Override => by,
            };
            value = Value::from(new).number();
        }
        value
    }

    /// `value` after the effects on `path`.
    pub fn changed(&mut self, path: &str, value: Option<f64>, figure: Figure) -> Option<f64> {
        self.apply(self.changes(path), value, figure)
    }

    /// The stored number at `path`, after the effects on it.
    pub fn number(&mut self, path: &str, figure: Figure) -> Option<f64> {
        let stored = self.value(self.stored(path), "the sheet", figure);
        self.changed(path, stored, figure)
    }

    pub fn bonus(&mut self, path: &str, figure: Figure) -> i64 {
        self.number(path, figure).unwrap_or(0.0).floor() as i64
    }

    /// The stored text at `path`, unless an effect replaces it.
    pub fn word(&self, path: &str) -> String {
        self.changes(path).pop().map_or_else(|| self.data.at(path).text().into(), |change| change.value)
    }

    /// The stored list at `path`, with what effects add and take away.
    pub fn list(&self, path: &str) -> Vec<String> {
        let mut list: Vec<String> = self.data.at(path).each().map(|word| word.text().into()).collect();
        for change in self.changes(path) {
            match change.value.strip_prefix('-') {
                Some(gone) => list.retain(|word| word != gone),
                None if change.mode == Mode::Subtract => list.retain(|word| *word != change.value),
                None => list.extend(change.value.split([',', ';']).map(|word| word.trim().into())),
            }
        }
        list
    }

    pub fn flag(&self, name: &str) -> bool {
        let set = self.changes(&format!("flags.dnd5e.{name}")).pop();
        set.map_or(self.json.at("flags.dnd5e")[name].is_true(), |change| Value::from(change.value).is_true())
    }

    /// An item's bonus at `path`, with its enchantments, if it is attuned where it needs to be.
    pub fn magic_bonus(&mut self, item: &Value, path: &str, figure: Figure) -> i64 {
        let stored = self.value(system(item).at(path), item["name"].text(), figure);
        let enchantments = effects::enchantments(item).filter(|change| change.key == path).collect();
        let bonus = self.apply(enchantments, stored, figure).filter(|_| !effects::unattuned(item));
        bonus.unwrap_or(0.0) as i64
    }
}
