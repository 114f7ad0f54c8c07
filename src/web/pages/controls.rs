//! Buttons and fields that send ordinary commands, with no script of their own. See [`super`] for the attributes.

use std::fmt::Display;

use maud::{Markup, Render, html};

use crate::creature::{Creature, Injury};
use crate::word::{Id, capital, plain, variants};

/// A name for a command or a template. It is always in quotes, so it is never read as a keyword or a `{field}`.
pub fn named(name: &str) -> String {
    format!("\"{}\"", plain(name).replace('"', "”"))
}

/// `"Ada" broken-leg limb=left-leg`, for the commands that treat an injury.
pub fn named_injury(patient: &Creature, injury: &Injury) -> String {
    let limb = injury.limb.map(|limb| format!(" limb={limb}")).unwrap_or_default();
    format!("{} {}{limb}", named(&patient.name), named(injury.id.as_str()))
}

/// Sends one command.
pub fn button(label: impl Render, line: &str) -> Markup {
    html! { button type="button" data-command=(line) { (label) } }
}

/// Opens one of the dialogs in `forms`, about this creature.
pub fn opener(label: impl Render, form: &str, about: &Creature) -> Markup {
    html! { button type="button" data-open={ "form=" (form) "&on=" (about.id.0) } { (label) } }
}

/// A labelled text box.
#[derive(Default)]
pub struct Field {
    label: String,
    name: String,
    value: String,
    example: String,
    blank: Option<&'static str>,
    number: bool,
    required: bool,
    first: bool,
    unlabelled: bool,
}

impl Field {
    pub fn text(label: impl Display, name: impl Display) -> Self {
        Self { label: label.to_string(), name: name.to_string(), ..Self::default() }
    }

    /// Narrow. The command checks the value, so that each limit is stated once.
    pub fn number(label: impl Display, name: impl Display) -> Self {
        Self { number: true, ..Self::text(label, name) }
    }

    pub fn value(self, value: impl Display) -> Self {
        Self { value: value.to_string(), ..self }
    }

    /// A value that may be absent.
    pub fn maybe(self, value: Option<impl Display>) -> Self {
        self.value(value.map(|value| value.to_string()).unwrap_or_default())
    }

    /// The same, and emptying the box sends `none`.
    pub fn optional(self, value: Option<impl Display>) -> Self {
        Self { blank: Some("none"), ..self.maybe(value) }
    }

    /// What is shown, and sent, while it is empty.
    pub fn or(self, usual: &'static str) -> Self {
        Self { blank: Some(usual), ..self.example(usual) }
    }

    /// Shown while it is empty.
    pub fn example(self, example: impl Display) -> Self {
        Self { example: example.to_string(), ..self }
    }

    pub fn required(self) -> Self {
        Self { required: true, ..self }
    }

    /// It has the focus when its dialog opens.
    pub fn first(self) -> Self {
        Self { first: true, ..self }
    }

    /// For a table's cell: only screen readers get the label.
    pub fn in_cell(self) -> Self {
        Self { unlabelled: true, ..self }
    }
}

impl Render for Field {
    fn render(&self) -> Markup {
        html! {
            label.field.narrow[self.number] {
                span.unseen[self.unlabelled] { (self.label) }
                input name=(self.name) value=(self.value) placeholder=(self.example) data-blank=[self.blank]
                    required[self.required] autofocus[self.first] autocomplete="off" spellcheck="false";
            }
        }
    }
}

/// Each is a value and its label.
pub type Choices = Vec<(String, String)>;

pub fn choices<V: Display, L: Display>(pairs: impl IntoIterator<Item = (V, L)>) -> Choices {
    pairs.into_iter().map(|(value, label)| (value.to_string(), label.to_string())).collect()
}

/// Every word of a closed set, such as the sizes.
pub fn words<T: strum::VariantArray + Copy + Into<&'static str>>() -> Choices {
    choices(variants::<T>().map(|(word, _)| (word, capital(&word.replace('-', " ")))))
}

pub fn ids<'a>(ids: impl IntoIterator<Item = &'a Id>) -> Choices {
    choices(ids.into_iter().map(|id| (id, capital(&id.spoken()))))
}

pub fn creatures<'a>(creatures: impl IntoIterator<Item = &'a Creature>) -> Choices {
    choices(creatures.into_iter().map(|creature| (&creature.name, &creature.name)))
}

/// The same choices, after one that sends nothing.
pub fn or_else(label: &str, rest: Choices) -> Choices {
    [choices([("", label)]), rest].concat()
}

pub fn select(label: &str, name: &str, choices: &Choices, chosen: impl Display) -> Markup {
    let chosen = chosen.to_string();
    html! {
        label.field {
            span { (label) }
            select name=(name) {
                @for (value, label) in choices { option value=(value) selected[*value == chosen] { (label) } }
            }
        }
    }
}

/// A box that sends `value` when it is ticked.
pub fn check(label: impl Render, name: &str, value: &str, ticked: bool) -> Markup {
    html! { label.pill { input type="checkbox" name=(name) value=(value) checked[ticked]; (label) } }
}

/// A box for a flag of a command, under the flag's own name.
pub fn flag(label: &str, flag: &str) -> Markup {
    check(label, flag, flag, false)
}

/// A box that sends `yes` or `no`.
pub fn switch(label: &str, name: &str, on: bool) -> Markup {
    html! { label.pill { input type="checkbox" name=(name) value="yes" data-blank="no" checked[on]; (label) } }
}

/// One choice of a few.
pub fn radios(legend: &str, name: &str, choices: &Choices, chosen: impl Display) -> Markup {
    let chosen = chosen.to_string();
    html! {
        fieldset.pills {
            legend { (legend) }
            @for (value, label) in choices {
                label.pill { input type="radio" name=(name) value=(value) checked[*value == chosen]; (label) }
            }
        }
    }
}

/// Any number of choices, sent as a list. With `blank`, that word is sent when none is ticked.
pub fn checks(legend: &str, name: &str, choices: &Choices, ticked: &[impl Display], blank: Option<&str>) -> Markup {
    let ticked: Vec<_> = ticked.iter().map(ToString::to_string).collect();
    html! {
        fieldset.pills {
            legend { (legend) }
            @for (value, label) in choices {
                label.pill {
                    input type="checkbox" name=(name) value=(value) data-blank=[blank] checked[ticked.contains(value)];
                    (label)
                }
            }
        }
    }
}

/// What is seldom needed, folded away.
pub fn more(title: &str, content: Markup) -> Markup {
    html! { details.more { summary { (title) } div.stack { (content) } } }
}
