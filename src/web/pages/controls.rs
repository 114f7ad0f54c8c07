//! Buttons and fields that send typed commands, with no script of their own. See [`super`] for the attributes.

use std::fmt::Display;

use maud::{Markup, Render, html};

use crate::command::Request;
use crate::creature::{Creature, Hands, Weapon};
use crate::word::{Id, capital, variants, words};

words! {
    /// What `data-form` names. `submission` says which function reads each.
    pub enum Form {
        Party, Monsters, OwnMonster, Prepare, Sheet, Action, Fight, Initiative, Reorder, Attack, Use, Area, Strike,
        Damage, Heal, Temp, Spend, Move, Fall, Roll, Revive, Hold, Armor, Condition, Injure, Treat, Rest, Wait, Clock,
        Downtime, Xp, Dice, Mob, Split, Cast, Within, Uses, LevelUp,
    }
}

/// A typed value for an attribute or a field, which comes back as it is.
pub fn encode(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

/// The value of `data-request`.
pub fn sends(request: impl Into<Request>) -> String {
    encode(&request.into())
}

pub fn button(label: impl Render, request: impl Into<Request>) -> Markup {
    html! { button type="button" data-request=(sends(request)) { (label) } }
}

pub fn hidden(name: &str, value: impl Display) -> Markup {
    html! { input type="hidden" name=(name) value=(value); }
}

/// Says which creature a form is about.
pub fn about(creature: &Creature) -> Markup {
    hidden("on", creature.id.0)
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
    number: bool,
    dice: bool,
    required: bool,
    first: bool,
    unlabelled: bool,
}

impl Field {
    pub fn text(label: impl Display, name: impl Display) -> Self {
        Self { label: label.to_string(), name: name.to_string(), ..Self::default() }
    }

    /// Narrow. Its reader checks the value, so that each limit is stated once.
    pub fn number(label: impl Display, name: impl Display) -> Self {
        Self { number: true, ..Self::text(label, name) }
    }

    /// Wide, for a number or dice. A touch screen gives it the number pad.
    pub fn amount(label: impl Display, name: impl Display) -> Self {
        Self { dice: true, ..Self::text(label, name) }
    }

    pub fn value(self, value: impl Display) -> Self {
        Self { value: value.to_string(), ..self }
    }

    /// A value that may be absent.
    pub fn maybe(self, value: Option<impl Display>) -> Self {
        self.value(value.map(|value| value.to_string()).unwrap_or_default())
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
                input name=(self.name) value=(self.value) placeholder=(self.example) data-dice[self.dice]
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
    choices(creatures.into_iter().map(|creature| (creature.id.0, &creature.name)))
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

/// A box that begins unticked.
pub fn flag(label: &str, name: &str) -> Markup {
    switch(label, name, false)
}

/// A box that is only ticked or not.
pub fn switch(label: &str, name: &str, on: bool) -> Markup {
    check(label, name, "yes", on)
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

/// Any number of choices.
pub fn checks(legend: &str, name: &str, choices: &Choices, ticked: &[impl Display]) -> Markup {
    let ticked: Vec<_> = ticked.iter().map(ToString::to_string).collect();
    html! {
        fieldset.pills {
            legend { (legend) }
            @for (value, label) in choices {
                label.pill {
                    input type="checkbox" name=(name) value=(value) checked[ticked.contains(value)];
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

/// A form's last row.
pub fn submit(label: &str) -> Markup {
    html! { div.row.submit { button.primary { (label) } } }
}

pub fn weapon(Weapon { spell, magical, silvered, adamantine }: Weapon) -> Markup {
    let boxes = [("spell", spell), ("magical", magical), ("silvered", silvered), ("adamantine", adamantine)];
    html! { @for (name, on) in boxes { (switch(&capital(name), name, on)) } }
}

pub fn hands(chosen: Option<Hands>) -> Markup {
    select("Hands", "hands", &or_else("The usual", words::<Hands>()), chosen.map_or("", Into::into))
}

pub fn edge() -> Markup {
    radios("The roll", "edge", &choices([("", "Normal"), ("adv", "Advantage"), ("dis", "Disadvantage")]), "")
}
