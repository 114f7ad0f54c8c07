//! What may stand at each place of a pack. It is read off the types, so that the loader, the checks, the
//! published schema and the editor's forms cannot disagree with them.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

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
    List(Box<Shape>),
    Record(Vec<Field>),
    /// Values by id, and the section that must define each id.
    Map(Option<String>, Box<Shape>),
    Choice(Vec<Field>),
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
}

/// The program sets it, and no file can.
pub(super) const RETIRED: &str = "retired";

impl Shape {
    pub fn of_pack() -> &'static Self {
        static SHAPE: LazyLock<Shape> = LazyLock::new(|| {
            let settings = schemars::generate::SchemaSettings::default().with(|it| it.inline_subschemas = true);
            Shape::from_schema(settings.into_generator().into_root_schema_for::<Pack>().as_value())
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
    #[cfg(feature = "app")]
    pub fn item(&self) -> Option<&Self> {
        if let Self::List(item) = self { Some(item) } else { None }
    }

    pub fn is_effect(&self) -> bool {
        self.field("reminder").is_some()
    }

    /// The one key that a record needs, whose value may be written alone: `speed = -10`.
    pub fn main_field(&self) -> Option<&Field> {
        let needed = self.fields().iter().filter(|field| field.required && matches!(self, Self::Record(_)));
        itertools::Itertools::exactly_one(needed).ok().filter(|field| field.key != "name")
    }

    fn from_schema(schema: &Value) -> Self {
        let names = schema["x-names"].as_str().map(str::to_owned);
        let items = |key: &str| schema[key].as_array().into_iter().flatten();
        if let Some(present) = items("anyOf").next() {
            return Self::from_schema(present);
        }
        if schema["oneOf"].is_array() || schema["enum"].is_array() {
            let choices = choices(schema);
            let bare = choices.iter().all(|choice| choice.shape == Self::Nothing);
            return if bare {
                Self::Word(choices.into_iter().map(|it| it.key).collect())
            } else {
                Self::Choice(choices)
            };
        }
        let bound = |key: &str, usual: i32| schema[key].as_i64().unwrap_or(usual.into());
        match (schema["title"].as_str(), items("type").next().unwrap_or(&schema["type"]).as_str()) {
            (Some("Amount"), _) => Self::Amount,
            (Some("Damage"), _) => Self::Damage,
            (Some("RollKind"), _) => Self::Word(RollKind::all().map(|kind| kind.to_string()).collect()),
            (Some("Id"), _) => Self::Id(names),
            (_, Some("boolean")) => Self::Flag,
            (_, Some("integer")) => Self::Number(bound("minimum", -limits::BONUS)..=bound("maximum", limits::BONUS)),
            (_, Some("array")) => Self::List(Self::from_schema(&schema["items"]).into()),
            (_, Some("object")) if schema["properties"].is_object() => Self::Record(fields(schema)),
            (_, Some("object")) => Self::Map(names, Self::from_schema(&schema["additionalProperties"]).into()),
            _ => Self::Text(schema["maxLength"].as_u64().map_or(limits::REMINDER, |most| most as usize)),
        }
    }
}

fn about(schema: &Value) -> String {
    schema["description"].as_str().unwrap_or_default().replace('\n', " ")
}

fn fields(schema: &Value) -> Vec<Field> {
    let properties = schema["properties"].as_object().into_iter().flatten().filter(|(key, _)| *key != RETIRED);
    let field = |(key, property): (&String, &Value)| Field {
        key: key.clone(),
        about: about(property),
        shape: Shape::from_schema(property),
        required: schema["required"].as_array().is_some_and(|required| required.iter().any(|it| it == key)),
        default: property["default"].clone(),
    };
    properties.map(field).collect()
}

fn choices(schema: &Value) -> Vec<Field> {
    let items = |key: &str| schema[key].as_array().into_iter().flatten();
    let bare = items("enum").chain([&schema["const"]]).filter_map(Value::as_str).map(|word| Field {
        key: word.to_owned(),
        about: String::new(),
        shape: Shape::Nothing,
        required: false,
        default: Value::Null,
    });
    let own = bare.chain(fields(schema)).map(|choice| Field { about: about(schema), required: false, ..choice });
    own.chain(items("oneOf").flat_map(choices)).collect()
}
