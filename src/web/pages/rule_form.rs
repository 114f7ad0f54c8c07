//! The editor's form for any place of a pack, drawn from its shape. `assets/rules.js` reads it back by `data-shape`.

use itertools::Itertools;
use maud::{Markup, html};
use serde_json::{Value, json};

use crate::pack::{EditFault, Field, RuleFile, Shape};
use crate::refusal::{Refusal, RefusalKind};
use crate::word::capital;

/// An injury's keys that most changes need. The others are folded away.
const USUAL: [&str; 7] = ["name", "effects", "quick-fix", "surgery", "turns", "death-saves", "stacks"];

/// Its title and its fields, if the pack has this place.
pub fn rule_form(rules: &RuleFile, at: &str) -> Option<(String, Markup)> {
    let (pack, root) = (json!(rules.pack), Shape::of_pack());
    let form = Form { pack: &pack };
    let Some((section, id)) = at.split_once('.') else {
        return Some(match at {
            "" => {
                let own = root.fields().iter().filter(|it| matches!(it.shape, Shape::Text(_) | Shape::Id(_)));
                ("This pack".into(), html! { div.row data-shape="record" { (form.fields(own, &pack, false)) } })
            }
            "table" => ("Rows and weights".into(), form.table()),
            "recovery" => ("Durations, in minutes".into(), form.value(root.at(at)?, &pack[at], "", "", false)),
            _ => return None,
        });
    };
    let Shape::Map(None, shape) = root.at(section)? else { return None };
    let value = if id.is_empty() { &Value::Null } else { pack[section].get(id)? };
    let noun =
        if section == "injuries" { "injury".into() } else { spoken(section.trim_end_matches('s')).to_lowercase() };
    let title =
        if id.is_empty() { format!("New {noun}") } else { value["name"].as_str().map_or(spoken(id), Into::into) };
    let is_usual = |it: &&Field| {
        USUAL.contains(&it.key.as_str()) || it.key == "injury" || !value[&it.key].is_null() && it.key != "region"
    };
    let mut ordered: Vec<_> = shape.fields().iter().collect();
    ordered.sort_by_key(|it| match &it.shape {
        Shape::Text(_) => 0,
        Shape::List(item) if item.is_effect() => 2,
        Shape::Record(_) | Shape::Choice(_) => 3,
        _ => 1,
    });
    let (usual, rest): (Vec<_>, Vec<_>) = ordered.into_iter().partition(is_usual);
    let fields = html! {
        div.row data-shape="record" {
            @if id.is_empty() && shape.field("name").is_none() { (form.keyed("name", &Shape::Text(0), &Value::Null, "Name", "")) }
            (form.fields(usual, value, false))
            @if id.is_empty() && section == "injuries" {
                (form.keyed("faces", &Shape::Number(0..=1), &json!(1), "Faces on the table", "Leave it empty for no row."))
            }
            @if !rest.is_empty() { details.more { summary { "More" } div.row { (form.fields(rest, value, false)) } } }
        }
        @for effect in root.at("feats")?.at("")?.at("effects")?.item()?.fields() {
            template data-template=(effect.key) { (form.effect(effect, &Value::Null)) }
        }
    };
    Some((title, fields))
}

/// Each fault under the label of its field. The first field is to be marked.
pub fn refused_edit(rules: &RuleFile, faults: &[EditFault]) -> Refusal {
    let pack = json!(rules.pack);
    let form = Form { pack: &pack };
    let label = |key: &str| if key.parse::<u32>().is_ok() { format!("item {key}") } else { form.name("injuries", key) };
    let told = faults.iter().map(|EditFault { field, message, needed_by }| match needed_by {
        Some(place) => {
            let (section, id) = place.split('.').next_tuple().unwrap_or_default();
            let user = if id.is_empty() { "“Falls and missing parts”".into() } else { form.name(section, id) };
            format!("It is still needed by {user}. {message}")
        }
        None if field.is_empty() => message.clone(),
        None => format!("{}: {message}", field.split('.').map(label).join(" › ")),
    });
    let marked = faults.iter().find(|fault| !fault.field.is_empty());
    let kind = marked.map(|fault| RefusalKind::Field(fault.field.clone())).unwrap_or_default();
    Refusal::new(told.unique().join("\n")).of_kind(kind)
}

fn spoken(key: &str) -> String {
    match key {
        "dc" | "ac" => key.to_uppercase(),
        "tools" => "Tools DC".into(),
        "medicine" => "Medicine DC".into(),
        "repair" => "Repair DC".into(),
        "max-hp" => "Maximum hit points".into(),
        "half-max-hp" => "Half maximum hit points".into(),
        "id" => "Which".into(),
        "spared" => "Not on spare limbs".into(),
        "needs" => "Needs this body part".into(),
        "turns" => "Lasts (turns)".into(),
        "injures" => "Can injure".into(),
        "past" => "Past (feet)".into(),
        "of" => "Which speed".into(),
        _ => capital(&key.replace('-', " ")),
    }
}

struct Form<'a> {
    pack: &'a Value,
}

impl Form<'_> {
    /// In a record that is `optional`, every field can be left empty.
    fn fields<'f>(&self, fields: impl IntoIterator<Item = &'f Field>, record: &Value, optional: bool) -> Markup {
        html! { @for field in fields {
            @let value = record.get(&field.key).unwrap_or(&field.default);
            // Left out, a number would come back as the usual one.
            div.keyed data-field=(field.key) data-empty=[field.default.is_number().then_some(0)] {
                (self.value(&field.shape, value, &spoken(&field.key), &field.about, optional || !field.required))
            }
        } }
    }

    fn keyed(&self, key: &str, shape: &Shape, value: &Value, label: &str, about: &str) -> Markup {
        html! { div.keyed data-field=(key) { (self.value(shape, value, label, about, true)) } }
    }

    fn table(&self) -> Markup {
        let ids = |section: &str| self.pack[section].as_object().into_iter().flat_map(|entries| entries.keys());
        html! {
            p.dim { "Give each injury its number of faces. With none it has no row. The die grows or shrinks to fit." }
            div.weights data-shape="record" { @for id in ids("table").chain(ids("injuries")).unique() {
                (self.keyed(id, &Shape::Number(0..=1), &self.pack["table"][id], &self.name("injuries", id), ""))
            } }
        }
    }

    fn name(&self, section: &str, id: &str) -> String {
        self.pack[section][id]["name"].as_str().map_or_else(|| spoken(id), Into::into)
    }

    fn value(&self, shape: &Shape, value: &Value, label: &str, about: &str, optional: bool) -> Markup {
        let text =
            value.as_str().map_or_else(|| if value.is_null() { String::new() } else { value.to_string() }, Into::into);
        let hint = (!about.is_empty()).then_some(about);
        let select = |choices: Vec<(&String, String)>| {
            html! {
                label.field title=[hint] { span { (label) } select data-shape="text" {
                    @if optional || text.is_empty() { option value="" { "—" } }
                    @for (word, name) in choices { option value=(word) selected[*word == text] { (name) } }
                } }
            }
        };
        match shape {
            Shape::Nothing => html! {},
            Shape::Flag => html! {
                label.pill title=[hint] { input type="checkbox" data-shape="flag" checked[value == true]; (label) }
            },
            Shape::Word(words) => select(words.iter().map(|word| (word, spoken(word))).collect()),
            Shape::Id(Some(section)) => {
                let ids = self.pack[section].as_object().into_iter().flat_map(|entries| entries.keys());
                select(ids.map(|id| (id, self.name(section, id))).collect())
            }
            Shape::List(item) => self.list(item, value, label),
            Shape::Record(fields) | Shape::Choice(fields) => html! {
                fieldset.row.boxed[!label.is_empty()] data-shape="record" title=[hint] {
                    @if !label.is_empty() { legend { (label) } }
                    (self.fields(fields, value, optional))
                }
            },
            _ => html! {
                label.field.short[matches!(shape, Shape::Number(_))] title=[hint] {
                    span { (label) }
                    input data-shape="text" value=(text) autocomplete="off" placeholder=[match shape {
                        Shape::Damage => Some("1d6 necrotic"),
                        Shape::Amount => Some("-2 or 1d4"),
                        _ => None,
                    }];
                }
            },
        }
    }

    fn list(&self, item: &Shape, value: &Value, label: &str) -> Markup {
        let values = value.as_array().map_or(&[][..], |values| values);
        let drawn = |value: &Value| {
            html! {
                div.item data-shape="item" { (self.value(item, value, if let Shape::List(_) = item { "Level" } else { "Which" }, "", false)) (remove(label)) }
            }
        };
        html! {
            fieldset.list.effects[!matches!(item, Shape::Word(_))] data-shape="list" {
                legend { (label) }
                @if item.is_effect() {
                    @for value in values {
                        @let key = value.as_str().or_else(|| Some(value.as_object()?.keys().next()?)).unwrap_or_default();
                        @if let Some(effect) = item.field(key) { (self.effect(effect, &value[key])) }
                    }
                    select.adder data-adds aria-label={ "Add an effect: " (label) } {
                        option value="" { "Add an effect…" }
                        @for effect in item.fields().iter().sorted_by_key(|it| spoken(&it.key)) {
                            option value=(effect.key) { (spoken(&effect.key)) }
                        }
                    }
                } @else {
                    @for value in values { (drawn(value)) }
                    @if values.is_empty() && matches!(item, Shape::Word(_)) { (drawn(&Value::Null)) }
                    button.small.adder type="button" data-adds aria-label={ "Add to " (label) } { "+" }
                    template { (drawn(&Value::Null)) }
                }
            }
        }
    }

    fn effect(&self, effect: &Field, value: &Value) -> Markup {
        let label = match effect.shape {
            Shape::Record(_) => "",
            Shape::List(_) => "Rolls",
            Shape::Text(_) => "Words",
            Shape::Id(_) => "Which",
            _ => "Amount",
        };
        html! {
            div.item.effect data-shape="effect" data-effect=(effect.key) {
                p { b { (spoken(&effect.key)) } " " small { (effect.about.replace('`', "")) } }
                (self.value(&effect.shape, value, label, "", false))
                (remove(&spoken(&effect.key)))
            }
        }
    }
}

fn remove(what: &str) -> Markup {
    html! { button.quiet.small type="button" data-removes aria-label={ "Remove: " (what) } { "×" } }
}
