//! What may stand at each place of a pack. It is read off the types, so that the loader, the checks, the
//! published schema and the editor's forms cannot disagree with them.

use std::collections::HashMap;
use std::ops::{Deref, RangeInclusive};
use std::sync::{Arc, LazyLock};

use serde_json::Value;

use super::{Pack, RollKind};
use crate::limits;

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// A choice that is just its name.
    Nothing,
    Flag,
    Number(RangeInclusive<i64>),
    /// At most so many characters.
    Text(usize),
    /// One of these.
    Word(Vec<String>),
    /// An id, and the section that must define it.
    Id(Option<String>),
    Amount,
    Damage,
    Formula,
    /// A formula and at most one damage type.
    DamageFormula,
    List(Box<Shape>),
    Record(Fields),
    /// Values by id, and the section that must define each id.
    Map(Option<String>, Box<Shape>),
    Choice(Fields),
}

/// Shared by every place that holds one type.
#[derive(Clone, Debug, PartialEq)]
pub struct Fields {
    /// Of that type, such as `Step`. Empty if it stands at one place only.
    name: Arc<str>,
    all: Arc<[Field]>,
}

impl Deref for Fields {
    type Target = [Field];

    fn deref(&self) -> &[Field] {
        &self.all
    }
}

/// A key of a record, or one of the choices.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub key: String,
    pub about: String,
    pub shape: Shape,
    pub required: bool,
    /// Null when leaving it out means "none".
    pub default: Value,
    /// Of a list that always has so many items.
    pub length: Option<usize>,
}

/// The program sets it, and no file can.
pub(super) const RETIRED: &str = "retired";

impl Shape {
    pub fn of_pack() -> &'static Self {
        static SHAPE: LazyLock<Shape> = LazyLock::new(|| {
            let schema = schemars::schema_for!(Pack).to_value();
            Reader { definitions: &schema["$defs"], known: HashMap::new() }.shape(&schema, "")
        });
        &SHAPE
    }

    /// The keys of a record, or the choices.
    pub fn fields(&self) -> &[Field] {
        if let Self::Record(fields) | Self::Choice(fields) = self { fields } else { &[] }
    }

    pub fn field(&self, key: &str) -> Option<&Field> {
        self.fields().iter().find(|field| field.key == key)
    }

    /// What stands under this key or id.
    pub fn at(&self, key: &str) -> Option<&Self> {
        if let Self::Map(_, inner) = self { Some(inner) } else { self.field(key).map(|field| &field.shape) }
    }

    /// What a list holds.
    #[cfg(test)]
    pub fn item(&self) -> Option<&Self> {
        if let Self::List(item) = self { Some(item) } else { None }
    }

    #[cfg(feature = "app")]
    pub fn is_effect(&self) -> bool {
        self.name() == "Effect"
    }

    /// The type behind a record or a choice, such as `Step`.
    pub fn name(&self) -> &str {
        if let Self::Record(fields) | Self::Choice(fields) = self { &fields.name } else { "" }
    }

    /// What one of these choices is called.
    pub fn noun(&self) -> &'static str {
        match self.name() {
            "Effect" => "effect",
            "Figure" => "figure",
            "Step" => "step",
            "Predicate" => "test",
            "State" => "state",
            "Gate" => "roll",
            _ => "choice",
        }
    }

    /// The one key that a record needs, whose value may be written alone: `speed = -10`.
    pub fn main_field(&self) -> Option<&Field> {
        let needed = self.fields().iter().filter(|field| field.required && matches!(self, Self::Record(_)));
        itertools::Itertools::exactly_one(needed).ok().filter(|field| field.key != "name")
    }
}

/// Reads each type of a JSON Schema once.
struct Reader<'a> {
    definitions: &'a Value,
    known: HashMap<&'a str, Shape>,
}

fn items<'a>(schema: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    schema[key].as_array().into_iter().flatten()
}

/// The name of the type that it refers to, when it is present.
fn referred(schema: &Value) -> Option<&str> {
    items(schema, "anyOf").next().unwrap_or(schema)["$ref"].as_str()?.rsplit('/').next()
}

impl<'a> Reader<'a> {
    fn shape(&mut self, schema: &'a Value, name: &str) -> Shape {
        let shape = match (referred(schema), items(schema, "anyOf").next()) {
            (Some(name), _) if self.known.contains_key(name) => self.known[name].clone(),
            (Some(name), _) => {
                let shape = self.shape(&self.definitions[name], name);
                self.known.entry(name).or_insert(shape).clone()
            }
            (None, Some(present)) => self.shape(present, name),
            (None, None) => self.spelled_out(schema, name),
        };
        match (shape, schema["x-names"].as_str().map(str::to_owned)) {
            (Shape::Id(_), names @ Some(_)) => Shape::Id(names),
            (Shape::List(item), names @ Some(_)) if matches!(*item, Shape::Id(_)) => {
                Shape::List(Shape::Id(names).into())
            }
            (Shape::Map(_, inner), names @ Some(_)) => Shape::Map(names, inner),
            (shape, _) => shape,
        }
    }

    fn spelled_out(&mut self, schema: &'a Value, name: &str) -> Shape {
        let shared = |all: Vec<Field>| Fields { name: name.into(), all: all.into() };
        if schema["oneOf"].is_array() || schema["enum"].is_array() {
            let choices = self.choices(schema);
            return match choices.iter().all(|choice| choice.shape == Shape::Nothing) {
                true => Shape::Word(choices.into_iter().map(|it| it.key).collect()),
                false => Shape::Choice(shared(choices)),
            };
        }
        let bound = |key: &str, usual: i32| schema[key].as_i64().unwrap_or(usual.into());
        match (schema["title"].as_str(), items(schema, "type").next().unwrap_or(&schema["type"]).as_str()) {
            (Some("Amount"), _) => Shape::Amount,
            (Some("Damage"), _) => Shape::Damage,
            (Some("Formula"), _) => Shape::Formula,
            (Some("DamageFormula"), _) => Shape::DamageFormula,
            (Some("RollKind"), _) => Shape::Word(RollKind::all().map(|kind| kind.to_string()).collect()),
            (Some("Id"), _) => Shape::Id(None),
            (_, Some("boolean")) => Shape::Flag,
            (_, Some("integer")) => Shape::Number(bound("minimum", -limits::BONUS)..=bound("maximum", limits::BONUS)),
            (_, Some("array")) => Shape::List(self.shape(&schema["items"], "").into()),
            (_, Some("object")) if schema["properties"].is_object() => Shape::Record(shared(self.fields(schema))),
            (_, Some("object")) => Shape::Map(None, self.shape(&schema["additionalProperties"], "").into()),
            _ => Shape::Text(schema["maxLength"].as_u64().map_or(limits::REMINDER, |most| most as usize)),
        }
    }

    fn about(&self, schema: &Value) -> String {
        let of_type = || self.definitions[referred(schema)?]["description"].as_str();
        schema["description"].as_str().or_else(of_type).unwrap_or_default().replace('\n', " ")
    }

    fn fields(&mut self, schema: &'a Value) -> Vec<Field> {
        let properties = schema["properties"].as_object().into_iter().flatten().filter(|(key, _)| *key != RETIRED);
        let field = |(key, property): (&String, &'a Value)| Field {
            key: key.clone(),
            about: self.about(property),
            shape: self.shape(property, ""),
            required: items(schema, "required").any(|it| it == key),
            default: property["default"].clone(),
            length: property["minItems"].as_u64().map(|length| length as usize),
        };
        properties.map(field).collect()
    }

    fn choices(&mut self, schema: &'a Value) -> Vec<Field> {
        let bare = items(schema, "enum").chain([&schema["const"]]).filter_map(Value::as_str).map(|word| Field {
            key: word.to_owned(),
            about: String::new(),
            shape: Shape::Nothing,
            required: false,
            default: Value::Null,
            length: None,
        });
        let about = self.about(schema);
        let own = bare.chain(self.fields(schema)).map(|it| Field { about: about.clone(), required: false, ..it });
        own.chain(items(schema, "oneOf").flat_map(|choice| self.choices(choice))).collect()
    }
}
