//! Correcting any figure of a sheet. Each field has the name of its key, and only what changed is read.

use itertools::Itertools;
use maud::{Markup, html};
use strum::VariantArray;

use super::build;
use crate::command::{Command, Count, Distance, Key, Switch};
use crate::creature::{Ability, Armor, Creature, LimbKind, Pronoun, Rank, Sheet, Side, Size, Skill, Status};
use crate::pack::Pack;
use crate::refusal::refuse;
use crate::web::pages::View;
use crate::web::pages::controls::{
    Field, Form, about, checks, choices, ids, more, or_else, select, submit, switch, words,
};
use crate::web::pages::fields::{Fields, Read};
use crate::word::{capital, fold};

pub fn edit(view: &View, creature: &Creature) -> Markup {
    let (pack, sheet) = (&*view.table.pack, &*creature.sheet);
    let or_none = |rest| or_else("None", rest);
    html! {
        form.stack data-form=(Form::Sheet) {
            (about(creature))
            div.row {
                (Field::text("Name", "name").value(&creature.name).required())
                @match sheet.rank {
                    Rank::Level(level) => (Field::number("Level", "level").value(level).required()),
                    Rank::Cr(challenge) => (Field::number("Challenge", "cr").value(challenge).required()),
                }
                (Field::number("Hit points", "hp").maybe(creature.tracks_hp().then_some(creature.hp)))
                (Field::number("Maximum", "max-hp").maybe(sheet.max_hp))
                (Field::number("Temporary", "temp").value(creature.temp_hp).example(0))
                (Field::number("AC", "ac").value(sheet.armor_class()).required())
                (Field::number("Speed", "speed").value(sheet.speed.walk).example(0))
            }
            @if creature.own_sheet().is_character() { (build::class_rows(view.table, creature.own_sheet())) }
            div.row { @for &ability in Ability::VARIANTS {
                (Field::number(ability.name(), ability).value(sheet.abilities[ability]).required())
            } }
            div.row {
                @for &ability in Ability::VARIANTS {
                    (Field::number(format!("{} save", capital(&ability.to_string())), format!("{ability}-save"))
                        .maybe(sheet.saves.get(&ability)).example(usual(sheet, ability)))
                }
                (Field::number("Initiative", "initiative")
                    .maybe(sheet.initiative)
                    .example(usual(sheet, Ability::Dex)))
            }
            div.row {
                (select("Armor", "armor", &words::<Armor>(), sheet.armor))
                (select("Shield arm", "shield", &or_none(words::<Side>()), sheet.shield.map_or("", Into::into)))
                (select("Size", "size", &words::<Size>(), sheet.size))
                (Field::text("Hit Dice", "hit-dice").example("5d10")
                    .maybe(Some(sheet.hit_dice.iter().map(|dice| format!("{}d{}", dice.count, dice.sides)).join("+"))))
                (switch("Magic armor", "magic-armor", sheet.magic_armor))
            }
            (checks(
                "Feats",
                "feats",
                &choices(pack.feats.iter().map(|(id, def)| (id, &def.name))),
                &[&sheet.feats[..], &sheet.build.features].concat(),
            ))
            (build::folds(view.table, creature))
            (more("Skills and tools", skills(creature)))
            (more("Defences", defences(pack, creature)))
            (more("Body and movement", body(pack, creature)))
            (more("The rest", html! {
                div.row {
                    (Field::text("Type", "type").value(&sheet.kind).example("humanoid"))
                    (Field::number("XP", "xp").maybe(creature.xp).example(creature.experience()))
                    (select(
                        "Pronoun",
                        "pronoun",
                        &or_none(words::<Pronoun>()),
                        sheet.pronoun.map_or("", Into::into),
                    ))
                    (Field::text("Initiative group", "group").maybe(creature.group.map(|group| group.spoken())))
                    (Field::text("Legendary actions", "legendary-actions").value(sheet.legendary_actions).example(0))
                    (Field::text("Legendary Resistance", "legendary-resistance")
                        .value(sheet.legendary_resistance)
                        .example(0))
                }
                div.row {
                    @if creature.status == Status::Dying {
                        (Field::number("Saves made", "successes").value(creature.successes).example(0))
                        (Field::number("Saves failed", "failures").value(creature.failures).example(0))
                    }
                    (switch("On the party’s side", "ally", creature.ally))
                    (switch("Hidden from players", "hidden", creature.hidden))
                    (switch("Marked: the next one injures", "mark", creature.marked))
                }
            }))
            p.dim { small { "A correction never counts as damage or healing." } }
            (submit("Save the changes"))
        }
    }
}

pub fn read(fields: Fields) -> Read<Command> {
    let creature = fields.subject()?;
    let changed = Key::names().iter().filter(|&&key| fields.posted.changed.contains(key));
    let mut keys: Vec<_> = changed.map(|key| fields.key_or(key, key, when_empty(key))).try_collect()?;
    keys.extend(build::read(fields, creature.own_sheet())?);
    build::take_whole_feats(fields.table, creature.own_sheet(), &mut keys);
    if keys.is_empty() {
        refuse!("Nothing was changed.");
    } else if keys.iter().any(|key| matches!(key, Key::Name(name) if fold(name) != fold(&creature.name))) {
        fields.need("name", |it| fields.table.free_name(&it.text))?;
    }
    Ok(Command::Set { who: vec![creature.id], keys })
}

/// What an emptied field or an unticked box stands for.
fn when_empty(key: &str) -> &'static str {
    match key {
        "name" | "type" | "level" | "cr" | "ac" => "",
        _ if key.parse::<Ability>().is_ok() => "",
        _ if key.parse::<Switch>().is_ok() => "no",
        _ if key == "temp" || key.parse::<Distance>().is_ok() || key.parse::<Count>().is_ok() => "0",
        _ => "none",
    }
}

/// For a character that came without them.
pub fn hit_dice(_: &View, creature: &Creature) -> Markup {
    let level = if let Rank::Level(level) = creature.sheet.rank { level.max(1) } else { 1 };
    html! {
        form.stack data-form=(Form::Sheet) {
            (about(creature))
            div.row { (Field::text("Hit Dice", "hit-dice").example(format!("{level}d8")).required().first()) }
            p.dim { "One for each level, of the class’s size. For two classes, write them like 3d10+2d8." }
            (submit("Save the Hit Dice"))
        }
    }
}

/// The bonus that holds where the sheet gives none.
fn usual(sheet: &Sheet, ability: Ability) -> String {
    format!("{:+}", sheet.abilities.modifier(ability))
}

fn skills(creature: &Creature) -> Markup {
    let sheet = &creature.sheet;
    html! { div.skills {
        (Field::text("Surgeon’s tools", "surgeon").maybe(sheet.surgeon).example("none"))
        (Field::text("Smith’s tools", "smith").maybe(sheet.smith).example("none"))
        @for &skill in Skill::VARIANTS {
            (Field::text(skill.name(), skill)
                .maybe(sheet.skills.get(&skill))
                .example(usual(sheet, skill.ability())))
        }
    } }
}

fn defences(pack: &Pack, creature: &Creature) -> Markup {
    let (own, kinds) = (&creature.sheet.defences, ids(pack.damage_types.keys()));
    let lists = [
        ("Resists", "resist", &kinds, &own.resist),
        ("Immune to", "immune", &kinds, &own.immune),
        ("Vulnerable to", "vulnerable", &kinds, &own.vulnerable),
        ("Resists, when nonmagical", "resist-nonmagical", &kinds, &own.resist_nonmagical),
        ("Immune to, when nonmagical", "immune-nonmagical", &kinds, &own.immune_nonmagical),
        ("Never has the condition", "immune-conditions", &ids(pack.conditions.keys()), &own.conditions),
        ("Never gets the injury", "immune-injuries", &ids(pack.injuries.keys()), &own.injuries),
    ];
    let metals = [("silvered", own.unless_silvered), ("adamantine", own.unless_adamantine)];
    let past = metals.iter().filter(|metal| metal.1).map(|metal| metal.0).collect_vec();
    html! { div.stack.small {
        @for (legend, key, offered, ticked) in lists { (checks(legend, key, offered, ticked)) }
        (checks(
            "Nonmagical weapons get past if",
            "unless",
            &choices(metals.map(|(it, _)| (it, capital(it)))),
            &past,
        ))
        div.row { (switch("Evasion", "evasion", own.evasion)) }
    } }
}

fn body(pack: &Pack, creature: &Creature) -> Markup {
    let (body, speed) = (&creature.sheet.body, creature.sheet.speed);
    let counts =
        [("legs", body.legs), ("arms", body.arms), ("wings", body.wings)].map(|(key, count)| (key, count.into()));
    let speeds = [
        ("fly", speed.fly),
        ("swim", speed.swim),
        ("climb", speed.climb),
        ("burrow", speed.burrow),
        ("height", creature.height),
    ];
    let limbs = choices(body.limbs(LimbKind::VARIANTS).map(|limb| (limb, capital(&limb.spoken()))));
    html! {
        div.row {
            @for (key, value) in counts.into_iter().chain(speeds) {
                (Field::number(capital(key), key).value(value).example(0))
            }
        }
        div.row {
            (switch("Hovers", "hover", speed.hover)) (switch("Needs its wings to fly", "needs-wings", body.needs_wings))
            (switch("Has limbs to spare", "spare-limbs", LimbKind::VARIANTS.iter().any(|&kind| body.can_spare(kind))))
        }
        (checks("Missing", "missing", &limbs, &body.missing))
        (checks("Has no", "lacks", &ids(&pack.parts()), &body.lacks))
    }
}
