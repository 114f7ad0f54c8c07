//! The JSON Schema of a pack's file, for editors. It is of the file, where nearly every key may be left out.

use serde_json::{Map, Value, json};

use super::format::{BUILT_IN_ID, FORMAT, SECTIONS};
use super::{Field, OPTIONS, Pack, RuleFile, Shape};
use crate::limits;

impl RuleFile {
    pub fn schema() -> String {
        let mut shared = Map::new();
        let Value::Object(mut root) = of(Shape::of_pack(), &mut shared) else { return String::new() };
        let properties = &mut root["properties"];
        properties["format"] = json!({ "description": "The version of the format.", "enum": [FORMAT] });
        properties["extends"] = json!({ "description": "Start from the built-in pack, and state only what differs.", "enum": [BUILT_IN_ID] });
        properties["replace"] = json!({
            "description": "The sections that start empty, rather than as the built-in pack has them.",
            "anyOf": [{ "type": "array", "items": { "enum": SECTIONS } }, { "enum": SECTIONS }],
        });
        properties["options"] = json!({
            "description": "The options that using this pack sets. The others stay as they are.",
            "type": "object", "properties": options(), "additionalProperties": false,
        });
        let mut schema =
            json!({ "$schema": "http://json-schema.org/draft-07/schema#", "title": "Woundbook rule pack" });
        root.into_iter().for_each(|(key, value)| schema[key] = value);
        schema["definitions"] = shared.into();
        format!("{schema:#}\n")
    }
}

fn options() -> Map<String, Value> {
    let spellings = |word: String| {
        let bare = match word.as_str() {
            "yes" | "no" => Some(json!(word == "yes")),
            other => other.parse::<serde_json::Number>().ok().map(Value::from),
        };
        [json!(word)].into_iter().chain(bare)
    };
    let option = |option: &super::OptionInfo| {
        let values: Vec<_> = (option.values)().into_iter().flat_map(spellings).collect();
        (option.name.to_owned(), json!({ "description": option.about, "enum": values }))
    };
    OPTIONS.iter().map(option).collect()
}

fn removable(schema: Value) -> Value {
    json!({ "anyOf": [schema, { "const": false, "description": "Remove it." }] })
}

fn described(field: &Field, mut schema: Value) -> Value {
    if !field.about.is_empty() {
        schema["description"] = json!(field.about);
    }
    schema
}

/// `shared` collects what would be written many times.
fn of(shape: &Shape, shared: &mut Map<String, Value>) -> Value {
    const SHARED: [&str; 12] = [
        "Effect",
        "Feature",
        "Figure",
        "Trigger",
        "Part",
        "Gate",
        "Step",
        "Predicate",
        "State",
        "Grants",
        "SummonedBlock",
        "SummonedAction",
    ];
    let name = match shape {
        Shape::Choice(_) | Shape::Record(_) if SHARED.contains(&shape.name()) => shape.name().to_lowercase(),
        Shape::List(item) if SHARED.contains(&item.name()) => item.name().to_lowercase() + "s",
        Shape::Word(words) if words.iter().any(|word| word == "d20") => "roll".into(),
        _ => return spelled_out(shape, shared),
    };
    if !shared.contains_key(&name) {
        let schema = spelled_out(shape, shared);
        shared.insert(name.clone(), schema);
    }
    json!({ "$ref": format!("#/definitions/{name}") })
}

fn spelled_out(shape: &Shape, shared: &mut Map<String, Value>) -> Value {
    let object =
        |properties: Value| json!({ "type": "object", "properties": properties, "additionalProperties": false });
    match shape {
        Shape::Nothing => json!({ "const": true }),
        Shape::Flag => json!({ "type": "boolean" }),
        Shape::Number(range) => json!({ "type": "integer", "minimum": range.start(), "maximum": range.end() }),
        Shape::Text(most) => json!({ "type": "string", "maxLength": most }),
        Shape::Word(words) => json!({ "enum": words }),
        Shape::Id(None) => json!({ "type": "string" }),
        Shape::Id(Some(section)) => {
            let built_in = json!(Pack::built_in());
            let ids: Vec<_> = built_in[section].as_object().into_iter().flat_map(Map::keys).collect();
            shared.insert(section.clone(), json!({ "type": "string", "examples": ids }));
            json!({ "$ref": format!("#/definitions/{section}") })
        }
        Shape::Amount => json!({ "type": ["string", "integer"], "examples": [-2, "1d4"] }),
        Shape::Damage => json!({ "type": ["string", "integer"], "examples": ["1d6 necrotic"] }),
        Shape::Formula => json!({ "type": ["string", "integer"], "examples": [2, "1d10+level"] }),
        Shape::DamageFormula => json!({ "type": ["string", "integer"], "examples": ["(8+above)d6 fire"] }),
        Shape::List(item) => {
            let item = of(item, shared);
            let list = json!({ "type": "array", "items": item, "maxItems": limits::LIST });
            let names = json!({ "type": ["array", "string"], "items": { "type": "string" } });
            let mut edits = object(json!({ "add": { "anyOf": [list, item] }, "remove": names }));
            edits["patternProperties"] = json!({ "^[0-9]+$": item });
            json!({ "anyOf": [list, edits, { "allOf": [{ "type": "string" }, item] }] })
        }
        Shape::Map(_, inner) => json!({ "type": "object", "additionalProperties": removable(of(inner, shared)) }),
        Shape::Record(fields) => {
            let property = |field: &Field| {
                let schema = of(&field.shape, shared);
                let stays = field.required || field.shape == Shape::Flag;
                (field.key.clone(), described(field, if stays { schema } else { removable(schema) }))
            };
            let record = object(fields.iter().map(property).collect::<Map<_, _>>().into());
            match shape.main_field() {
                Some(main) => json!({ "anyOf": [record, of(&main.shape, shared)] }),
                None => record,
            }
        }
        Shape::Choice(choices) => {
            let words = choices.iter().filter(|choice| choice.shape == Shape::Nothing);
            let words = words.map(|choice| described(choice, json!({ "const": choice.key })));
            let keyed = choices.iter().map(|choice| (choice.key.clone(), described(choice, of(&choice.shape, shared))));
            let mut keyed = object(keyed.collect::<Map<_, _>>().into());
            (keyed["minProperties"], keyed["maxProperties"]) = (1.into(), 1.into());
            json!({ "anyOf": words.chain([keyed]).collect::<Vec<_>>() })
        }
    }
}
