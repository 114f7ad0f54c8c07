//! One save for many: the damage once, then a die or a total for each target.

use itertools::Itertools;
use maud::{Markup, html};

use super::{keyed, submit};
use crate::creature::{Ability, Creature};
use crate::dice::Edge;
use crate::narrate::Figure;
use crate::rules::{Table, Test, TestKind};
use crate::web::pages::View;
use crate::web::pages::controls::{Field, check, checks, choices, flag, ids, more, named, or_else, select};
use crate::web::pages::parts::figure;

pub fn abilities() -> crate::web::pages::controls::Choices {
    choices(<Ability as strum::VariantArray>::VARIANTS.iter().map(|ability| (ability, ability.name())))
}

pub fn area(view: &View) -> Markup {
    let (table, ability) = (view.table, view.param("ability").parse().unwrap_or(Ability::Dex));
    let line = format!(
        "save {{who:quoted!}} {{ability}} {{dc}} {{damage:raw}} {{type}} {{success}} \
        {{spell}} {{magical}} {{drains}}{} {}",
        keyed(["condition", "for", "die", "reduce"]),
        per_target(table),
    );
    html! {
        form.stack data-command=(line) data-empty="Tick at least one target." {
            div.row {
                div.field data-query { (select("Save", "ability", &abilities(), Ability::Dex)) }
                (Field::number("DC", "dc").required().first())
                (Field::text("Damage", "damage").example("28, or 8d6"))
                (select("Type", "type", &or_else("No type", ids(table.pack.damage_types.keys())), ""))
                (select("A success takes", "success", &choices([("", "Half"), ("negates", "Nothing")]), ""))
            }
            (targets(table, ability, view.creature("on")))
            (more("Conditions and special cases", html! {
                (checks("A failure also gives", "condition", &ids(table.pack.conditions.keys()), &[""], None))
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

/// The end of a template whose form has [`targets`].
pub fn per_target(table: &Table) -> String {
    let dice = |it: &Creature| format!("save:{0}=n{{die{1}}} save:{0}=t{{total{1}}}", named(&it.name), it.id.0);
    format!("adv={{adv}} dis={{dis}} evasion={{evasion}} pass={{pass}} @ {}", table.living().map(dice).join(" "))
}

/// A row for each creature that could be caught. Typing in a row ticks it.
pub fn targets(table: &Table, ability: Ability, ticked: Option<&Creature>) -> Markup {
    let special = [("adv", "Adv."), ("dis", "Disadv."), ("evasion", "Evasion"), ("pass", "Succeeds")];
    html! {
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
                    th scope="row" { (check(name, "who", name, ticked.is_some_and(|it| it.id == creature.id))) }
                    td {
                        (figure(&Figure::of_test(stats, &test)))
                        @if modifiers.edge() != Edge::Plain { " " small { (modifiers.edge()) } }
                    }
                    @if modifiers.fails {
                        td.dim colspan="2" { "Fails, with no roll" }
                    } @else {
                        td { (Field::number(format!("{name}’s d20"), format!("die{id}")).in_cell()) }
                        td { (Field::number(format!("{name}’s total"), format!("total{id}")).in_cell()) }
                    }
                    @for (key, title) in special { td.special {
                        label { input type="checkbox" name=(key) value=(name) aria-label={ (name) ": " (title) }; }
                    } }
                }
            } }
        } }
        p.dim { small { "A save left empty is rolled, or asked for if that creature’s dice are real." } }
    }
}
