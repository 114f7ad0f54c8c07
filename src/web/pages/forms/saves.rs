//! One save for many: the damage once, then a die or a total for each target.

use itertools::Itertools;
use maud::{Markup, html};

use crate::command::{Blow, Command, Order};
use crate::creature::{Ability, ActionSave, Creature};
use crate::dice::{Damage, Edge, Given, GivenFace, Label};
use crate::narrate::{Figure, is_alike};
use crate::rules::{Table, Target, Test, TestKind};
use crate::syntax::Item;
use crate::web::pages::View;
use crate::web::pages::controls::{
    Choices, Field, Form, check, checks, choices, flag, ids, more, or_else, select, submit,
};
use crate::web::pages::fields::{Fields, IT, Read, fault};
use crate::web::pages::parts::figure;

pub fn abilities() -> Choices {
    choices(<Ability as strum::VariantArray>::VARIANTS.iter().map(|ability| (ability, ability.name())))
}

pub fn area(view: &View) -> Markup {
    let (table, ability) = (view.table, view.param("ability").parse().unwrap_or(Ability::Dex));
    html! {
        form.stack data-form=(Form::Area) {
            div.row {
                div.field data-query { (select("Save", "ability", &abilities(), Ability::Dex)) }
                (Field::number("DC", "dc").required().first())
                (Field::amount("Damage", "damage").example("28, or 8d6"))
                (select("Type", "type", &or_else("No type", ids(table.pack.damage_types.keys())), ""))
                (select("A success takes", "negates", &choices([("", "Half"), ("yes", "Nothing")]), ""))
            }
            (targets(table, ability, view.creature("on")))
            (more("Conditions and special cases", html! {
                (checks("A failure also gives", "condition", &ids(table.pack.conditions.keys()), &[""]))
                div.row {
                    (Field::text("For", "for").example("1m, 8h, 3 rounds"))
                    (Field::number("Less damage", "reduce")) (Field::number("Damage die", "die").example("d6"))
                }
                div.row {
                    (flag("Spell", "spell"))
                    (flag("Magical", "magical")) (flag("A failure lowers the hit point maximum", "drains"))
                }
            }))
            (submit("Resolve"))
        }
    }
}

pub fn read_area(fields: Fields) -> Read<Order> {
    let save = read_save(fields, fields.damage_of_type("damage", "type")?, None)?;
    let (blow, (targets, dice)) = (read_blow(fields)?, read_targets(fields)?);
    Ok(Order { commands: vec![Command::Save { targets, save, blow }], dice })
}

/// What no field says is kept from `old`.
pub fn read_save(fields: Fields, damage: Damage, old: Option<ActionSave>) -> Read<ActionSave> {
    let (ability, dc) =
        (fields.need("ability", |it| it.word("ability"))?, fields.need("dc", |it| it.target_number(IT))?);
    Ok(ActionSave {
        ability,
        dc,
        damage,
        negates: fields.has("negates"),
        conditions: fields.conditions("condition")?,
        seconds: fields.get("for", Item::duration)?,
        lowers_max: fields.has("drains"),
        ..old.unwrap_or_else(|| ActionSave::new(ability, dc))
    })
}

/// What is said of damage beside its amount.
pub fn read_blow(fields: Fields) -> Read<Blow> {
    Ok(Blow {
        crit: fields.has("crit"),
        halve: fields.has("half"),
        weapon: fields.weapon(),
        reduce: fields.get("reduce", |it| it.amount(IT))?.unwrap_or(0),
        die: fields.get("die", Item::die)?,
        ranged: fields.has("ranged"),
        ..Blow::default()
    })
}

/// A row for each creature that could be caught. Typing in a row ticks it.
pub fn targets(table: &Table, ability: Ability, ticked: Option<&Creature>) -> Markup {
    targets_with(table, ability, ticked, &|_| None)
}

/// The same, with a remark beside each bonus.
pub fn targets_with(
    table: &Table,
    ability: Ability,
    ticked: Option<&Creature>,
    remark: &dyn Fn(&Creature) -> Option<String>,
) -> Markup {
    let special = [("adv", "Adv."), ("dis", "Disadv."), ("evasion", "Evasion"), ("pass", "Succeeds")];
    html! {
        (mobs(table))
        div.wide { table.roll-call {
            thead { tr {
                @for title in ["Target", "Bonus", "d20", "or total"] { th scope="col" { (title) } }
                @for (_, title) in special { th.special scope="col" { (title) } }
            } }
            tbody { @for creature in table.living() {
                @let (name, id) = (&*creature.name, creature.id.0);
                @let (stats, test) = (table.stats_of(creature), Test::new(TestKind::Save(ability)));
                @let modifiers = stats.modifiers(&test);
                tr id={ "target-" (id) } data-group {
                    th scope="row" { (check(name, "who", &id.to_string(), ticked.is_some_and(|it| it.id == creature.id))) }
                    td {
                        (figure(&Figure::of_test(stats, &test)))
                        @if modifiers.edge() != Edge::Plain { " " small { (modifiers.edge()) } }
                        @if let Some(remark) = remark(creature) { " " small.remark { (remark) } }
                    }
                    @if modifiers.fails {
                        td.dim colspan="2" { "Fails, with no roll" }
                    } @else {
                        td { (Field::number(format!("{name}’s d20"), format!("die{id}")).in_cell()) }
                        td { (Field::number(format!("{name}’s total"), format!("total{id}")).in_cell()) }
                    }
                    @for (key, title) in special { td.special {
                        label data-title=(title) { input type="checkbox" name=(key) value=(id) aria-label={ (name) ": " (title) }; }
                    } }
                }
            } }
        } }
        p.dim { small { "A save left empty is rolled, or asked for if that creature’s dice are real." } }
    }
}

/// A button for each kind of monster that it would be slow to tick one by one.
fn mobs(table: &Table) -> Markup {
    let living = table.living().collect_vec();
    let mobs = living.chunk_by(|one, other| is_alike(one, other)).filter(|mob| mob.len() > 2).collect_vec();
    html! { @if !mobs.is_empty() { div.row { @for mob in mobs {
        button.small type="button" id={ "tick-" (mob[0].id.0) } data-repeats data-ticks=(mob.iter().map(|it| it.id.0).join(",")) {
            "Tick " (mob[0].sheet.name) " ×" (mob.len())
        }
    } } } }
}

/// The rows of [`targets`] that are ticked, and the saves that were typed in them.
pub fn read_targets(fields: Fields) -> Read<(Vec<Target>, Vec<Given>)> {
    let (mut targets, mut dice) = (Vec::new(), Vec::new());
    for who in fields.who()? {
        let ticked = |name| fields.holds(name, &who.0.to_string());
        let [advantage, disadvantage, evasion, passes] = ["adv", "dis", "evasion", "pass"].map(ticked);
        targets.push(Target { who, advantage, disadvantage, evasion, passes });
        let (die, total) = (format!("die{}", who.0), format!("total{}", who.0));
        let (name, face) = match (fields.get(&die, |it| it.number(IT, 1..=20))?, fields.get(&total, |it| it.total(IT))?)
        {
            (Some(_), Some(_)) => return Err(fault(&total, "Give the d20 or the total, not both.")),
            (Some(face), None) => (die, GivenFace::Natural(face)),
            (None, Some(all)) => (total, GivenFace::Total(all)),
            (None, None) => continue,
        };
        dice.push(Given { label: Label::Save, who: Some(who), face, span: fields.posted.span_of(&name) });
    }
    Ok((targets, dice))
}
