//! A condition, with how long it lasts and what it adds.

use maud::{Markup, html};

use super::saves::abilities;
use crate::command::{Command, ConditionChange, Lasts};
use crate::creature::Creature;
use crate::pack::{Effect, Moment, RollKind};
use crate::syntax::{Item, modifier};
use crate::web::pages::View;
use crate::web::pages::controls::{Field, Form, checks, choices, creatures, ids, more, or_else, select, submit};
use crate::web::pages::fields::{Fields, IT, Read, fault};
use crate::word::{Id, capital};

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
    html! {
        form.stack data-form=(Form::Condition) {
            (checks("Condition", "known", &known, &[""]))
            div.row {
                (Field::text("Or one of your own", "own").example("Hex"))
                (Field::amount("Level, for exhaustion", "level"))
            }
            div.row {
                (Field::text("Lasts for", "for").example("1m, 8h, 3 rounds"))
                (Field::number("Or its turns", "turns"))
                (select("Or until", "moment", &or_else("It is ended", choices(moments)), ""))
                (select("Whose turn", "whose", &creatures(table.living()), creature.id.0))
            }
            (more("Modifiers", html! {
                @for row in 0..MODIFIERS { div.row role="group" aria-label={ "Modifier " (row + 1) } {
                    (select("Rolls", &format!("roll{row}"), &rolls, ""))
                    (Field::text("Change", format!("change{row}")).example("+2, -1d4, adv or dis"))
                } }
                div.row {
                    (Field::amount("AC", "ac").example("+2")) (Field::text("Speed", "speed").example("-10, half or 0"))
                    (Field::amount("Hit point maximum", "max-hp").example("+5"))
                }
            }))
            (more("Damage, saves and concentration", html! {
                div.row {
                    (Field::text("Damage as its turn starts", "damage").example("1d10 fire"))
                    (select("A save at its turn’s end ends it", "ability", &or_else("No", abilities()), ""))
                    (Field::number("DC", "dc"))
                    (select("It hangs on the concentration of", "by", &or_else("Nobody", creatures(table.living())), ""))
                }
                div.stack.small { @for (legend, key) in [("Resists", "resist"), ("Immune to", "immune"), ("Vulnerable to", "vulnerable")] {
                    (checks(legend, key, &ids(table.pack.damage_types.keys()), &[""]))
                } }
            }))
            (more("Others too", checks("Who", "who", &creatures(table.living()), &[creature.id.0])))
            (submit("Add the condition"))
        }
    }
}

pub fn read(fields: Fields) -> Read<Command> {
    let added = fields.conditions("known")?.into_iter().chain(fields.get("own", |it| it.name().map(Id::from))?);
    let changes: Vec<_> = added.map(ConditionChange::Add).collect();
    if changes.is_empty() {
        return Err(fault("known", "Tick one, or name one of your own."));
    }
    let (lasts, level) = (read_lasts(fields)?, fields.get("level", |it| it.count(IT))?.unwrap_or(0));
    let effects = [read_effects(fields)?, read_harm_and_defences(fields)?].concat();
    Ok(Command::Condition { changes, lasts, level, effects, who: fields.who()?, by: fields.maybe_creature("by")? })
}

fn read_harm_and_defences(fields: Fields) -> Read<Vec<Effect>> {
    let kinds = |name| fields.all(name, |it| it.id("damage type", fields.table.pack.damage_types.keys()));
    let (amount, mut effects) = (fields.damage("damage")?, Vec::new());
    effects.extend((!amount.is_empty()).then_some(Effect::Damage { amount, when: Moment::TurnStart, injures: true }));
    match fields.word("ability")? {
        Some(ability) => effects.push(Effect::SaveEnds {
            ability,
            dc: fields.need("dc", |it| it.target_number(IT))?,
            when: Moment::TurnEnd,
        }),
        None if fields.has("dc") => return Err(fault("ability", "Choose the save that the DC is for.")),
        None => {}
    }
    effects.extend(Some(kinds("resist")?).filter(|it| !it.is_empty()).map(Effect::Resist));
    effects.extend(Some(kinds("vulnerable")?).filter(|it| !it.is_empty()).map(Effect::Vulnerable));
    effects.extend(kinds("immune")?.into_iter().map(Effect::Immune));
    Ok(effects)
}

fn read_lasts(fields: Fields) -> Read<Lasts> {
    if let Some(second) = ["for", "turns", "moment"].into_iter().filter(|name| fields.has(name)).nth(1) {
        return Err(fault(second, "Say how long it lasts in only one way."));
    }
    let whose = || fields.creature("whose").map(|it| Some(it.id));
    let time = fields.get("for", Item::duration)?.map(Lasts::Seconds);
    let turns = fields.get("turns", |it| it.turns(IT))?.map(Lasts::Turns);
    let moment = fields.get("moment", |it| it.moment(whose()?))?;
    Ok(time.or(turns).or(moment).unwrap_or_default())
}

fn read_effects(fields: Fields) -> Read<Vec<Effect>> {
    let mut effects = Vec::new();
    for key in ["ac", "speed", "max-hp"] {
        effects.extend(fields.get(key, |it| modifier(key, it))?);
    }
    for (rolls, change) in (0..MODIFIERS).map(|row| (format!("roll{row}"), format!("change{row}"))) {
        match fields.get(&rolls, Item::parse::<RollKind>)? {
            Some(kind) => effects.push(fields.need(&change, |it| modifier(&kind.to_string(), it))?),
            None if fields.has(&change) => return Err(fault(&rolls, "Choose the rolls that it changes.")),
            None => {}
        }
    }
    Ok(effects)
}
