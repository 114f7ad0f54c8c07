//! A condition, with how long it lasts and what it adds.

use maud::{Markup, html};

use super::{keyed, submit};
use crate::creature::Creature;
use crate::pack::RollKind;
use crate::web::pages::View;
use crate::web::pages::controls::{Field, checks, choices, creatures, more, or_else, select};
use crate::word::capital;

const MODIFIERS: usize = 3;

pub fn add(view: &View, creature: &Creature) -> Markup {
    let table = view.table;
    let mut known = choices(table.pack.conditions.iter().map(|(id, def)| (id, &def.name)));
    known.sort_by(|one, other| one.1.cmp(&other.1));
    let moments = [
        ("start", "The start of the next turn"),
        ("end", "The end of the next turn"),
        ("this-turn", "The end of this turn"),
    ];
    let rolls = or_else("None", choices(RollKind::all().map(|kind| (kind, capital(&kind.spoken())))));
    let modifiers: String = (0..MODIFIERS).map(|row| format!(" {{roll{row}}}={{change{row}}}")).collect();
    let keys = keyed(["for", "turns", "level", "ac", "speed", "max-hp"]);
    html! {
        form.stack data-empty="Tick at least one creature."
            data-command={ "condition {who:quoted!} {known} +{own:quoted} until={moment}:{whose}" (keys) (modifiers) } {
            (checks("Condition", "known", &known, &[""], None))
            div.row {
                (Field::text("Or one of your own", "own").example("Hex"))
                (Field::text("Level, for exhaustion", "level"))
            }
            div.row {
                (Field::text("Lasts for", "for").example("1m, 8h, 3 rounds"))
                (Field::number("Or its turns", "turns"))
                (select("Or until", "moment", &or_else("It is ended", choices(moments)), ""))
                (select("Whose turn", "whose", &creatures(table.living()), &creature.name))
            }
            (more("Modifiers", html! {
                @for row in 0..MODIFIERS { div.row {
                    (select("Rolls", &format!("roll{row}"), &rolls, ""))
                    (Field::text("Change", format!("change{row}")).example("+2, -1d4, adv or dis"))
                } }
                div.row {
                    (Field::text("AC", "ac").example("+2")) (Field::text("Speed", "speed").example("-10, half or 0"))
                    (Field::text("Hit point maximum", "max-hp").example("+5"))
                }
            }))
            (more("Others too", checks("Who", "who", &creatures(table.living()), &[&creature.name], None)))
            (submit("Add the condition"))
        }
    }
}
