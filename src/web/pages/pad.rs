//! The number pad of a touch screen. `assets/pad.js` says what its keys do.

use maud::{Markup, html};

/// What a key sends in `data-pad`, its face, and its name if the face is only a sign.
pub type PadKey = (&'static str, &'static str, Option<&'static str>);

pub const DICE: PadKey = ("d", "d", Some("d, for dice"));
pub const PLUS: PadKey = ("+", "+", Some("Plus"));
pub const TOTAL: PadKey = ("total", "= Total", None);
const MINUS: PadKey = ("-", "−", Some("Minus"));
const ERASE: PadKey = ("erase", "⌫", Some("Erase"));

/// It types in the first box of the form that it stands in.
pub fn pad(more: &[PadKey]) -> Markup {
    html! {
        div.pad role="group" aria-label="Number pad" {
            @for digit in (1..=9).chain([0]) { button type="button" tabindex="-1" data-pad=(digit) { (digit) } }
            div { @for (sends, face, name) in more.iter().chain([&ERASE]) {
                button type="button" tabindex="-1" data-pad=(sends) aria-label=[name] { (face) }
            } }
        }
    }
}

/// The pad that comes up for any other field that takes a number.
pub fn dock() -> Markup {
    let more = [("letters", "abc", Some("abc: the keyboard")), DICE, PLUS, MINUS];
    html! { template #dock-template { section #dock aria-label="Typing a number" data-ours {
        div.row {
            b #dock-label {}
            button.end type="button" data-pad="next" { "Next" }
            button type="button" data-pad="done" { "Done" }
        }
        (pad(&more))
    } } }
}
