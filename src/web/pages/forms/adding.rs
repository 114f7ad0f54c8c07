//! Bringing characters and monsters to the table.

use itertools::Itertools;
use maud::{Markup, html};

use super::{keyed, submit};
use crate::creature::{Armor, Size};
use crate::narrate::heading;
use crate::web::pages::View;
use crate::web::pages::controls::{Field, button, flag, more, named, select, words};
use crate::word::{fold, slug};

const ROWS: usize = 6;
const MATCHES: usize = 6;

pub fn party(_: &View) -> Markup {
    let line = |row| {
        let keys = ["level", "con", "dex", "hp", "ac", "armor"].map(|key| format!("{key}={{{key}{row}}}"));
        format!("add {{name{row}:quoted!}} {}", keys.join(" "))
    };
    html! {
        form.stack.party data-command=((1..=ROWS).map(line).join("\n"))
            data-empty="Give at least one character a name." {
            @for row in 1..=ROWS {
                @let key = |key| format!("{key}{row}");
                div.row role="group" aria-label={ "Character " (row) } data-group {
                    @let name = Field::text("Name", key("name"));
                    @if row == 1 { (name.first()) } @else { (name) }
                    (Field::number("Level", key("level")).or("1"))
                    (Field::number("Con score", key("con")).example(10))
                    (Field::number("Dex score", key("dex")).example(10))
                    (Field::number("Hit points", key("hp")))
                    (Field::number("AC", key("ac")))
                    (select("Armor", &key("armor"), &words::<Armor>(), Armor::None))
                }
            }
            p.dim { small {
                "Constitution and level make the injury threshold. Leave hit points empty if the players keep them. "
                "Feats, saves and attacks can come later."
            } }
            (submit("Seat the party"))
        }
    }
}

pub fn monsters(view: &View) -> Markup {
    let (table, typed) = (view.table, view.param("q"));
    let (edition, wanted) = (table.options.edition, typed.split_whitespace().map(fold).collect_vec());
    let names = view.bestiary.names(edition).into_iter().map(|name| (fold(name), name));
    let names = names.filter(|(folded, _)| !wanted.is_empty() && wanted.iter().all(|word| folded.contains(word)));
    let best =
        names.k_smallest_by_key(MATCHES, |(folded, name)| (!folded.starts_with(&wanted.concat()), name.len(), *name));
    let found = best.filter_map(|(_, name)| view.bestiary.find(name, edition).ok()).collect_vec();
    let joining = html! {
        div.row {
            (flag("Hidden from players", "hidden"))
            (flag("On the party’s side", "ally")) (flag("One initiative for all", "group"))
        }
    };
    let how_many = html! {
        (Field::number("How many", "count").example(1))
        @if table.scene.fight.is_some() { (Field::number("Initiative", "init").example("rolled")) }
    };
    const JOINING: &str = "x{count} {hidden} {ally} {group} init={init}";
    html! {
        form.stack data-command={ "add {monster:quoted!} " (JOINING) } data-empty="Type the name of a monster first." {
            div.row {
                div.field data-query { (Field::text("Monster", "q").example("goblin").first()) }
                (how_many)
            }
            div.matches role="radiogroup" aria-label="Matches" {
                @for (place, sheet) in found.iter().enumerate() {
                    label.pill id={ "match-" (slug(&sheet.name)) } {
                        input type="radio" name="monster" value=(sheet.name) checked[place == 0];
                        b { (sheet.name) }
                        small { (heading(sheet)) " · " (sheet.max_hp.unwrap_or(0)) " HP · AC " (sheet.armor_class()) }
                    }
                }
                @if found.is_empty() {
                    p.dim {
                        @if wanted.is_empty() {
                            "Type the first letters of a name."
                        } @else {
                            "No monster has that name. Make your own below."
                        }
                    }
                }
            }
            (joining)
            (submit("Add"))
        }
        (more("A monster of your own", html! {
            form.stack
                data-command={ "add {name:quoted} " (JOINING) (keyed(["cr", "con", "dex", "hp", "ac", "size"])) } {
                div.row {
                    (Field::text("Name", "name").required()) (how_many)
                    (select("Size", "size", &words::<Size>(), Size::Medium))
                }
                div.row {
                    (Field::number("Challenge", "cr").or("1")) (Field::number("Con score", "con").example(10))
                    (Field::number("Dex score", "dex").example(10)) (Field::number("Hit points", "hp").required())
                    (Field::number("AC", "ac"))
                }
                (joining)
                (submit("Add your monster"))
            }
        }))
        @if !table.encounters.is_empty() {
            div.row { span.dim { "Prepared:" } @for encounter in table.encounters.iter() {
                (button(&encounter.name, &format!("deploy {}", named(&encounter.name))))
            } }
        }
    }
}
