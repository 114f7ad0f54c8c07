//! The editor's form for any place of a pack, drawn from its shape. `assets/rules.js` reads it back by `data-shape`.

use itertools::Itertools;
use maud::{Markup, html};
use serde_json::{Value, json};

use crate::pack::{EditFault, Field, LIBRARY, Options, RuleFile, Shape};
use crate::refusal::{Refusal, RefusalKind};
use crate::word::capital;

/// An injury's keys that most changes need. The others are folded away.
const USUAL: [&str; 7] = ["name", "effects", "quick-fix", "surgery", "turns", "death-saves", "stacks"];

/// The same for the types of features and classes, in the order shown.
fn usual_keys(shape: &Shape, section: &str) -> Option<&'static [&'static str]> {
    Some(match shape.name() {
        "Feature" if section == "spells" => &["name", "text", "spell", "triggers", "lasting"],
        "Feature" => &["name", "uses", "refill", "text", "effects", "triggers", "lasting"],
        "Trigger" if section == "spells" => &["when", "takes", "roll", "half", "steps"],
        "Trigger" => &["when", "takes", "spends", "if", "unless", "steps"],
        "Part" => &["to", "if", "roll", "steps"],
        "Lasting" => &["name", "minutes", "until", "save-ends", "effects"],
        "Spell" => &["level", "concentration", "minutes", "classes"],
        "ClassDef" => &["name", "hit-die", "ability", "slots", "features", "subclasses"],
        "Grants" => &["name", "features", "spells"],
        _ => return None,
    })
}

/// Each type of choice within a shape, which the script adds from templates.
fn choices_within<'s>(shape: &'s Shape, found: &mut Vec<&'s Shape>) {
    match shape {
        Shape::List(inner) | Shape::Map(_, inner) => choices_within(inner, found),
        Shape::Choice(_) if found.iter().any(|it| it.name() == shape.name()) => {}
        _ => {
            found.extend(is_picked(shape).then_some(shape));
            shape.fields().iter().for_each(|field| choices_within(&field.shape, found));
        }
    }
}

/// One of a few choices that all have values is drawn as a record instead.
fn is_picked(shape: &Shape) -> bool {
    matches!(shape, Shape::Choice(_)) && shape.name() != "Escalation"
}

/// Its title and its fields, if the pack has this place.
pub fn rule_form(rules: &RuleFile, at: &str) -> Option<(String, Markup)> {
    let (pack, root) = (json!(rules.pack), Shape::of_pack());
    let form = Form { pack: &pack, section: at.split('.').next()? };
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
    let built_in = rules.pack.entry(section, id, rules.options_over(Options::default()).edition);
    let value = if id.is_empty() { &Value::Null } else { pack[section].get(id).or(built_in.as_ref())? };
    let noun = match section {
        "injuries" => "injury".into(),
        "classes" => "class".into(),
        "species" => section.into(),
        _ => spoken(section.trim_end_matches('s')).to_lowercase(),
    };
    let title =
        if id.is_empty() { format!("New {noun}") } else { value["name"].as_str().map_or(spoken(id), Into::into) };
    let mut choices = Vec::new();
    choices_within(shape, &mut choices);
    let templates = html! { @for shape in choices { @for choice in shape.fields() {
        template data-template={ (shape.name()) "." (choice.key) } { (form.choice(choice, &Value::Null)) }
    } } };
    if LIBRARY.contains(&section) {
        return Some((title, html! { (form.value(shape, value, "", "", false)) (templates) }));
    }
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
        (templates)
    };
    Some((title, fields))
}

/// Each fault under the label of its field. The first field is to be marked.
pub fn refused_edit(rules: &RuleFile, faults: &[EditFault]) -> Refusal {
    let pack = json!(rules.pack);
    let form = Form { pack: &pack, section: "" };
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
        "text" => "Left to the table".into(),
        "lasting" => "Lasting effects".into(),
        "any" => "If any of".into(),
        "spends" => "Spends a use of".into(),
        "half" => "Half damage otherwise".into(),
        "hit-die" => "Sides of its Hit Die".into(),
        _ => capital(&key.replace('-', " ")),
    }
}

struct Form<'a> {
    pack: &'a Value,
    section: &'a str,
}

impl Form<'_> {
    /// In a record that is `optional`, every field can be left empty.
    fn fields<'f>(&self, fields: impl IntoIterator<Item = &'f Field>, record: &Value, optional: bool) -> Markup {
        html! { @for field in fields {
            // A moment, a refill and a recipient are their first word when they are left out.
            @let usual = match (&field.shape, field.key.as_str()) {
                (Shape::Word(words), "when" | "refill" | "to" | "whose") if field.default.is_null() => json!(words[0]),
                _ => field.default.clone(),
            };
            @let value = record.get(&field.key).unwrap_or(&usual);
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
        let is_prose = *shape == Shape::Text(crate::limits::REMINDER) && LIBRARY.contains(&self.section);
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
                let chosen = "chosen".to_owned();
                let chosen = (section == "damage-types" && LIBRARY.contains(&self.section)).then_some(&chosen);
                select(ids.chain(chosen).map(|id| (id, self.name(section, id))).collect())
            }
            Shape::List(item) => self.list(item, value, label),
            Shape::Map(_, inner) => self.map(inner, value, label, about),
            Shape::Choice(_) if is_picked(shape) => html! {
                fieldset.list.effects data-shape="one" title=[hint] {
                    legend { (label) }
                    (self.picked(shape, value))
                    (picker(shape, "Choose", label))
                }
            },
            Shape::Record(fields) | Shape::Choice(fields) => {
                let keys = usual_keys(shape, self.section);
                let place = |it: &Field| keys.map_or(Some(0), |keys| keys.iter().position(|key| *key == it.key));
                // Each box before any list, whether it is usual or merely in use.
                let is_list =
                    |it: &Field| matches!(it.shape, Shape::List(_) | Shape::Map(..)) || !it.shape.fields().is_empty();
                let ordered =
                    fields.iter().sorted_by_key(|it| keys.map(|_| (is_list(it), place(it).unwrap_or(usize::MAX))));
                let (usual, rest): (Vec<_>, Vec<_>) =
                    ordered.partition(|it| place(it).is_some() || !value[&it.key].is_null());
                let rest = rest.into_iter().filter(|it| it.key != "spell").collect_vec();
                html! {
                    fieldset.row.boxed[!label.is_empty()] data-shape="record" title=[hint] {
                        @if !label.is_empty() { legend { (label) } }
                        (self.fields(usual, value, optional))
                        @if !rest.is_empty() { details.more { summary { "More" } div.row { (self.fields(rest, value, optional)) } } }
                    }
                }
            }
            _ => html! {
                label.field.short[matches!(shape, Shape::Number(_) | Shape::Formula) && text.len() < 10].long[is_prose] title=[hint] {
                    span { (label) }
                    input data-shape="text" value=(text) autocomplete="off" placeholder=[match shape {
                        Shape::Damage => Some("1d6 necrotic"),
                        Shape::Amount => Some("-2 or 1d4"),
                        Shape::Formula => Some("2 or 1d6+level"),
                        Shape::DamageFormula => Some("2d6 fire"),
                        _ => None,
                    }];
                }
            },
        }
    }

    fn list(&self, item: &Shape, value: &Value, label: &str) -> Markup {
        let values = value.as_array().map_or(&[][..], |values| values);
        let (is_word, is_record) = (matches!(item, Shape::Word(_) | Shape::Id(_)), matches!(item, Shape::Record(_)));
        let inner = match item {
            Shape::List(_) => "Level",
            Shape::Record(_) => "",
            _ => "Which",
        };
        let drawn = |value: &Value| {
            html! { div.item data-shape="item" { (self.value(item, value, inner, "", false)) (remove(label)) } }
        };
        html! {
            fieldset.list.effects[!is_word] data-shape="list" {
                legend { (label) }
                @if is_picked(item) {
                    @for value in values { (self.picked(item, value)) }
                    (picker(item, "Add", label))
                } @else {
                    @for value in values { (drawn(value)) }
                    @if values.is_empty() && is_word { (drawn(&Value::Null)) }
                    @let noun = if is_record { format!(" {}", item.name().trim_start_matches("Summoned")) } else { String::new() };
                    button.small.adder type="button" data-adds aria-label={ "Add" (noun) " to " (label) } { "+" (noun) }
                    template { (drawn(&Value::Null)) }
                }
            }
        }
    }

    /// Entries that each have an id: lasting effects, subclasses, or features with their levels.
    fn map(&self, inner: &Shape, value: &Value, label: &str, about: &str) -> Markup {
        let is_level = matches!(inner, Shape::Number(_));
        let drawn = |id: &str, value: &Value| {
            html! {
                div.item.entry data-shape="entry" {
                    (self.value(&Shape::Id(None), &json!(id), "Id", "", false))
                    (self.value(inner, value, if is_level { "From level" } else { "" }, "", false))
                    (remove(if id.is_empty() { label } else { id }))
                }
            }
        };
        html! {
            fieldset.list.effects data-shape="map" title=(about) {
                legend { (label) }
                @for (id, value) in value.as_object().into_iter().flatten() { (drawn(id, value)) }
                button.small.adder type="button" data-adds aria-label={ "Add to " (label) } { "+" }
                template { (drawn("", &if is_level { json!(1) } else { Value::Null })) }
            }
        }
    }

    fn picked(&self, shape: &Shape, value: &Value) -> Markup {
        let key = value.as_str().or_else(|| Some(value.as_object()?.keys().next()?)).unwrap_or_default();
        shape.field(key).map(|choice| self.choice(choice, &value[key])).unwrap_or_default()
    }

    fn choice(&self, choice: &Field, value: &Value) -> Markup {
        let label = match &choice.shape {
            Shape::Record(_) => "",
            Shape::List(item) if matches!(&**item, Shape::Word(words) if words[0] == "d20") => "Rolls",
            Shape::Text(_) => "Words",
            Shape::Id(_) | Shape::Word(_) | Shape::List(_) | Shape::Choice(_) => "Which",
            _ => "Amount",
        };
        html! {
            div.item.effect data-shape="effect" data-effect=(choice.key) {
                p { b { (spoken(&choice.key)) } " " small { (choice.about.replace('`', "")) } }
                (self.value(&choice.shape, value, label, "", false))
                (remove(&spoken(&choice.key)))
            }
        }
    }
}

fn picker(shape: &Shape, verb: &str, label: &str) -> Markup {
    let prompt = format!("{verb} {} {}", if shape.is_effect() { "an" } else { "a" }, shape.noun());
    html! {
        select.adder data-adds=(shape.name()) aria-label={ (prompt) ": " (label) } {
            option value="" { (prompt) "…" }
            @for choice in shape.fields().iter().sorted_by_key(|it| spoken(&it.key)) {
                option value=(choice.key) { (spoken(&choice.key)) }
            }
        }
    }
}

fn remove(what: &str) -> Markup {
    html! { button.quiet.small type="button" data-removes aria-label={ "Remove: " (what) } { "×" } }
}
