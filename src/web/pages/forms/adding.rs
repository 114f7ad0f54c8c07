//! Bringing characters and monsters to the table.

use itertools::Itertools;
use maud::{Markup, html};

use super::build;
use crate::command::{Add, Command, Count, IdList, Key, Order};
use crate::creature::{Armor, ClassLevel, HitDice, Size};
use crate::narrate::heading;
use crate::pack::MonsterHp;
use crate::refusal::{Refusal, refuse};
use crate::rules::Table;
use crate::syntax::Item;
use crate::web::pages::View;
use crate::web::pages::controls::{Field, Form, button, creatures, flag, more, or_else, select, submit, switch, words};
use crate::web::pages::fields::{Fields, IT, Read, fault};
use crate::word::{fold, slug};

const ROWS: usize = 6;
const MATCHES: usize = 6;

pub fn party(view: &View) -> Markup {
    let (classes, species) = (build::classes(view.table), build::species(view.table));
    html! {
        form.stack.party data-form=(Form::Party) {
            @for row in 1..=ROWS {
                @let key = |key| format!("{key}{row}");
                div.row role="group" aria-label={ "Character " (row) } data-group {
                    @let name = Field::text("Name", key("name"));
                    @if row == 1 { (name.first()) } @else { (name) }
                    (Field::number("Level", key("level")).example(1))
                    (Field::number("Con score", key("con")).example(10))
                    (Field::number("Dex score", key("dex")).example(10))
                    (Field::number("Hit points", key("hp")))
                    (Field::number("AC", key("ac")))
                    label.field.class {
                        span { "Class or Hit Die" }
                        select name=(key("class")) {
                            option value="" { "—" }
                            optgroup.classes label="Class" { @for (value, label) in &classes { option value=(value) { (label) } } }
                            optgroup label="No class, and this Hit Die" { @for sides in [6, 8, 10, 12] { option value=(sides) { "d" (sides) } } }
                        }
                    }
                    span.with-class {
                        (select("Species", &key("species"), &species, ""))
                        (Field::number("Spell score", key("casting")).example(10))
                    }
                    (select("Armor", &key("armor"), &words::<Armor>(), Armor::None))
                }
            }
            p.dim { small {
                "Constitution and level make the injury threshold. Leave hit points empty if the players keep them. "
                "A class brings its features, slots and Hit Dice. "
                span.with-class { "The spell score is the Intelligence, Wisdom or Charisma behind its spells and auras. " }
                "Feats, saves and attacks can come later."
            } }
            (submit("Seat the party"))
        }
    }
}

pub fn read_party(fields: Fields) -> Read<Order> {
    let mut party = Vec::<Add>::new();
    for row in (1..=ROWS).map(|row| row.to_string()) {
        let name = format!("name{row}");
        if fields.has(&name) || fields.posted.changed.iter().any(|name| name.ends_with(&row)) {
            let character = read_character(fields, &row)?;
            if party.iter().any(|other| fold(&other.name) == fold(&character.name)) {
                return Err(fault(&name, format!("An earlier row has {} too. Choose another name.", character.name)));
            }
            party.push(character);
        }
    }
    if party.is_empty() {
        refuse!("Give at least one character a name.");
    }
    Ok(Order { commands: party.into_iter().map(Command::Add).collect(), dice: Vec::new() })
}

fn read_character(fields: Fields, row: &str) -> Read<Add> {
    let name = fields.need(&format!("name{row}"), |it| fields.table.free_name(&it.text))?;
    let rank = fields.key_or("level", &format!("level{row}"), "1")?;
    let count = if let Key::Count(Count::Level, level) = rank { level.max(1).into() } else { 1 };
    let (mut keys, field) = ([vec![rank], read_figures(fields, row)?].concat(), format!("class{row}"));
    if let Ok(Some(sides)) = fields.get(&field, Item::die) {
        keys.push(Key::HitDice(vec![HitDice { count, sides }]));
    } else if let Some((class, def, subclass)) = build::read_class(fields, &field)? {
        keys.push(Key::Class(vec![ClassLevel { class, levels: None }]));
        keys.extend(subclass.map(|it| Key::List(IdList::Subclass, vec![it])));
        keys.extend(def.ability.map(|it| fields.key(it.into(), &format!("casting{row}"))).transpose()?.flatten());
    }
    keys.extend(fields.key("species", &format!("species{row}"))?);
    Ok(Add { name, keys, ..Add::default() })
}

/// Those of a new creature's figures that are filled in. Their fields' names end in `row`.
fn read_figures(fields: Fields, row: &str) -> Read<Vec<Key>> {
    let read = |key| match key {
        // A new creature's hit points are its maximum too.
        "hp" => fields.get(&format!("hp{row}"), |it| it.optional(|it| it.positive(IT)).map(Key::Hp)),
        _ => fields.key(key, &format!("{key}{row}")),
    };
    ["con", "dex", "hp", "ac", "armor", "size"].into_iter().filter_map(|key| read(key).transpose()).collect()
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
    html! {
        form.stack data-form=(Form::Monsters) {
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
            div.row {
                (rolled(table))
                @if table.living().any(|it| it.sheet.highest_slot() > 0 || it.is_concentrating()) {
                    (select("Summoned, on the concentration of", "by", &or_else("Nobody", creatures(table.living())), ""))
                }
            }
            (submit("Add"))
        }
        (more("A monster of your own", html! {
            form.stack data-form=(Form::OwnMonster) {
                div.row {
                    (Field::text("Name", "name").required()) (how_many)
                    (select("Size", "size", &words::<Size>(), Size::Medium))
                }
                div.row {
                    (Field::number("Challenge", "cr").example(1)) (Field::number("Con score", "con").example(10))
                    (Field::number("Dex score", "dex").example(10)) (Field::number("Hit points", "hp").required())
                    (Field::number("AC", "ac"))
                }
                (joining)
                (submit("Add your monster"))
            }
        }))
        @if !table.encounters.is_empty() {
            div.row { span.dim { "Prepared:" } @for encounter in table.encounters.iter() {
                (button(&encounter.name, Command::Deploy { encounter: encounter.name.clone(), hidden: false }))
            } }
        }
    }
}

/// It begins as the campaign's option has it.
pub fn rolled(table: &Table) -> Markup {
    switch("Roll HP", "rolled", table.options.monster_hp == MonsterHp::Rolled)
}

pub fn read_monsters(fields: Fields) -> Read<Command> {
    let find = |it: &Item| {
        let found = fields.bestiary.find(&it.text, fields.table.options.edition);
        found.map_err(|miss| Refusal::new(miss.explain(&it.text, "monster")))
    };
    match fields.get("monster", find)? {
        Some(sheet) => {
            let how = if fields.has("rolled") { MonsterHp::Rolled } else { MonsterHp::Average };
            let differs =
                how != fields.table.options.monster_hp && (fields.has("rolled") || sheet.has_average_hit_points());
            read_joining(fields, sheet.name.clone(), differs.then_some(Key::HpFromDice(how)).into_iter().collect())
        }
        None if fields.has("q") => Err(fault("q", "No monster has that name.")),
        None => Err(fault("q", "Type the name of a monster first.")),
    }
}

pub fn read_own_monster(fields: Fields) -> Read<Command> {
    let (name, rank) = (fields.need("name", Item::name)?, fields.key_or("cr", "cr", "1")?);
    read_joining(fields, name, [rank].into_iter().chain(read_figures(fields, "")?).collect())
}

fn read_joining(fields: Fields, name: String, mut keys: Vec<Key>) -> Read<Command> {
    let [hidden, ally, group] = ["hidden", "ally", "group"].map(|name| fields.has(name));
    let count = fields.get("count", |it| it.headcount(IT))?;
    keys.extend(fields.key("init", "init")?);
    Ok(Command::Add(Add { name, count, hidden, ally, group, keys, by: fields.maybe_creature("by")? }))
}
