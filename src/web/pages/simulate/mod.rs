//! The party against an encounter, many times over. `assets/simulate.js` sends the form and shows the results.

pub mod results;

use itertools::Itertools;
use maud::{Markup, html};

use super::controls::{self, Field, choices, select};
use super::{View, layout};
use crate::pack::SHIPPED;
use crate::simulate::{Aid, Healing, Setup, Tactics, Targeting};
use crate::word::{capital, listed};

pub fn whole(view: &View) -> Markup {
    layout::page(view, html! { div.page { (form(view)) div #simulated .stack {} } })
}

pub fn live(view: &View) -> Markup {
    html! { (layout::live(view)) (sides(view)) }
}

fn form(view: &View) -> Markup {
    let packs = SHIPPED.map(|(name, _)| (name, format!("The pack {}", capital(&name.replace('-', " ")))));
    let against = [choices([("standard", "Standard fifth edition"), ("none", "Nothing")]), choices(packs)].concat();
    html! {
        form #trial .card aria-labelledby="trial-title" {
            h2 #trial-title { "What will these rules do to the party?" }
            (sides(view))
            div.row {
                (select("Compare with", "against", &against, "standard"))
                (Field::number("Runs", "runs").value(Setup::USUAL_RUNS).required())
                (Field::number("Seed", "seed").example("new"))
            }
            (controls::more("Tactics", tactics()))
            (controls::more("A whole day", html! {
                label.field {
                    span { "A script to play from the table as it is, in place of the one fight" }
                    textarea name="script" rows="5" spellcheck="false"
                        placeholder="add ogre x2\nfight\nrest short\nadd troll\nfight" {}
                }
            }))
            div.row.submit {
                button #play .primary { "Simulate" }
                button #cancel type="button" hidden { "Cancel" }
                progress #played aria-label="Runs played" hidden {}
                span #played-text .dim {}
            }
        }
    }
}

fn sides(view: &View) -> Markup {
    let names = |party| view.table.living().filter(move |it| it.in_party() == party);
    let numbered = |(count, name): (usize, &String)| if count > 1 { format!("{name} x{count}") } else { name.clone() };
    let party = listed(names(true).map(|it| &it.name), "and");
    let present = listed(names(false).map(|it| &it.sheet.name).sorted().dedup_with_count().map(numbered), "and");
    let present = (!present.is_empty()).then(|| (String::new(), format!("At the table: {present}")));
    let prepared =
        view.table.encounters.iter().map(|it| (it.name.clone(), format!("{}: {}", it.name, it.lines.join(", "))));
    let monsters = choices(present.into_iter().chain(prepared));
    html! {
        div #sides .stack {
            @if party.is_empty() { p { "There is no party yet. " a href="/" { "Add the party" } " first." } }
            @else { p.dim { (party) ", with the hit points and injuries that they have now. The campaign is not changed." } }
            p.scripted { b { "The script under “A whole day” says whom they fight." } " Fold it away to play one fight." }
            @if monsters.is_empty() {
                p.one-fight { "There is nobody to fight. " a href="/" { "Add monsters" } ", prepare an encounter, or write a whole day below." }
            } @else {
                div.one-fight { (select("Monsters", "encounter", &monsters, view.param("encounter"))) }
            }
        }
    }
}

fn tactics() -> Markup {
    let usual = Tactics::default();
    let targets = choices([
        (Targeting::Focus, "The weakest"),
        (Targeting::Spread, "Each in turn"),
        (Targeting::Random, "Anyone, at random"),
    ]);
    let healing =
        choices([(Healing::Never, "Nobody"), (Healing::Fallen, "The fallen"), (Healing::Bloodied, "Anyone at half")]);
    let aid = choices([(Aid::None, "No help"), (Aid::Stabilize, "Help the fallen"), (Aid::Full, "Quick fixes too")]);
    html! {
        div.row {
            (select("The party attacks", "party_targeting", &targets, usual.party_targeting))
            (select("Monsters attack", "monster_targeting", &targets, usual.monster_targeting))
            (select("Healing goes to", "healing", &healing, usual.healing))
            (select("After a win", "aid", &aid, usual.aid))
            (Field::text("Turns with a move, in %", "moves").value(usual.moves).required())
            (Field::number("Round limit", "round_limit").value(usual.round_limit).required())
            (controls::check("Monsters finish off the fallen", "finish_off", "true", usual.finish_off))
        }
    }
}
