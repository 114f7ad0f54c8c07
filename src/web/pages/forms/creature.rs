//! The short forms about one creature.

use itertools::Itertools;
use maud::{Markup, html};
use strum::VariantArray;

use super::saves::read_blow;
use crate::command::{Blow, Command, Look, Request};
use crate::creature::{Ability, Creature, Skill, Status, Weapon};
use crate::dice::Damage;
use crate::refusal::Refusal;
use crate::rules::{Mover, Test, TestKind, Tool};
use crate::syntax::Item;
use crate::web::pages::View;
use crate::web::pages::controls::{
    Field, Form, about, button, checks, choices, creatures, edge, encode, flag, hands, ids, more as folded, opener,
    or_else, select, submit, weapon,
};
use crate::web::pages::fields::{Fields, IT, Read, fault};

pub fn more(view: &View, creature: &Creature) -> Markup {
    let who = creature.id;
    let open = |label, form| opener(label, form, creature);
    html! {
        div.menu {
            h3 { "Sheet" }
            div.row {
                (button("Read it all", Request::Look(Look::Show(Some(who))))) (open("Edit the sheet…", "edit")) (open("Edit actions…", "action"))
                (open("Hands and armor…", "gear")) (open("Note…", "note"))
                @if creature.sheet.is_character() { (open("Level up…", "level-up")) }
            }
            h3 { "Features and spells" }
            div.row {
                (open("Cast a spell…", "spells")) (open("Potion…", "item")) (open("Take a shape…", "shape"))
                (open("Uses and slots…", "uses"))
            }
            h3 { "Health" }
            div.row {
                (open("Special damage…", "damage"))
                (open("Healing and temporary hit points…", "heal")) (open("Injure…", "injure"))
                @if creature.status == Status::Up { (button("Drop to 0", Command::Down { who })) }
                @if creature.is_alive() { (button("Kill", Command::Kill { who: vec![who] })) } @else { (open("Revive…", "revive")) }
            }
            h3 { "Table" }
            div.row {
                @if view.table.scene.fight.is_some() { (open("Move in the order…", "order")) }
                @if creature.hidden {
                    (button("Reveal to the players", Command::Reveal { who: vec![who] }))
                } @else {
                    (button("Hide from the players", Command::Hide { who: vec![who] }))
                }
                @if creature.awaiting_recharge().next().is_some() { (button("Roll to recharge", Command::Recharge { who })) }
                (button("Remove from the table", Command::Remove { who: vec![who] }))
            }
        }
    }
}

/// The field `who`, with this creature ticked.
fn with_others(view: &View, creature: &Creature) -> Markup {
    let offered = view.table.creatures.iter().filter(|it| it.is_alive() || it.id == creature.id);
    folded("Others too", checks("Who", "who", &creatures(offered), &[creature.id.0]))
}

pub fn damage(view: &View, creature: &Creature) -> Markup {
    let kinds = or_else("No type", ids(view.table.pack.damage_types.keys()));
    html! {
        form.stack data-form=(Form::Damage) {
            div.row {
                (Field::amount("Damage", "amount").example("14, or 2d6+4").required())
                (select("Type", "type", &kinds, ""))
            }
            div.row { (Field::amount("And also", "extra")) (select("Of type", "extra-type", &kinds, "")) }
            div.row { (flag("Crit", "crit")) (flag("Half", "half")) (weapon(Weapon::default())) }
            div.row {
                (Field::number("Less damage", "reduce")) (Field::number("Damage die", "die").example("d6"))
                (select("By", "by", &or_else("Nobody", creatures(view.table.living())), "")) (flag("Ranged", "ranged"))
            }
            (with_others(view, creature))
            (submit("Deal the damage"))
        }
    }
}

pub fn read_damage(fields: Fields) -> Read<Command> {
    let (first, second) = (fields.damage_of_type("amount", "type")?, fields.damage_of_type("extra", "extra-type")?);
    if first.is_empty() {
        return Err(fault("amount", "Fill this in."));
    }
    // Damage is stored as it is written, where a part with no type takes the next one named. So those come last.
    let both =
        Damage { parts: first.parts.into_iter().chain(second.parts).sorted_by_key(|it| it.kind.is_none()).collect() };
    let damage = both.to_string().parse().map_err(|refusal: Refusal| fault("extra", refusal.message))?;
    Ok(Command::Hit {
        damage,
        blow: Blow { by: fields.maybe_creature("by")?, ..read_blow(fields)? },
        who: fields.who()?,
    })
}

pub fn heal(view: &View, creature: &Creature) -> Markup {
    html! {
        form.stack data-form=(Form::Heal) {
            div.row {
                (Field::amount("Amount", "amount").example("9, or 2d4+2").required())
                (flag("Not magical: treats no injury", "mundane"))
            }
            (with_others(view, creature))
            div.row.submit {
                button.primary { "Heal" }
                button data-form=(Form::Temp) { "Give as temporary hit points" }
            }
        }
        @if creature.hit_dice_left().iter().any(|dice| dice.count > 0) && creature.in_party() {
            hr;
            form.row data-form=(Form::Spend) {
                (about(creature))
                (Field::amount("More Hit Dice, after a short rest", "dice").example(1)) button { "Spend" }
            }
        }
    }
}

pub fn read_heal(fields: Fields) -> Read<Command> {
    Ok(Command::Heal {
        amount: fields.need("amount", Item::healing)?,
        mundane: fields.has("mundane"),
        who: fields.who()?,
    })
}

pub fn read_temp(fields: Fields) -> Read<Command> {
    Ok(Command::Temp { amount: fields.need("amount", Item::healing)?, who: fields.who()? })
}

pub fn read_spend(fields: Fields) -> Read<Command> {
    Ok(Command::Spend { who: fields.subject()?.id, count: fields.get("dice", |it| it.dice_count(IT, 1))?.unwrap_or(1) })
}

pub fn travel(_: &View, creature: &Creature) -> Markup {
    let ways = [
        (Mover::Itself, "By itself"),
        (Mover::Anyway, "By itself, even at speed 0"),
        (Mover::Carried, "Pushed or teleported"),
    ];
    html! {
        form.row data-form=(Form::Move) {
            (about(creature))
            (Field::number("Moves, feet", "feet").required()) (select("How", "way", &choices(ways.map(|(mover, label)| (encode(&mover), label))), ""))
            button.primary { "Move" }
        }
        hr;
        form.row data-form=(Form::Fall) {
            (about(creature))
            @let feet = Field::number("Falls, feet", "feet").required();
            @if creature.height > 0 { (feet.value(creature.height)) } @else { (feet) }
            (Field::number("Damage", "damage").example("rolled"))
            (select("Landing", "landing", &choices([("", "On its legs"), ("any", "Any way up")]), ""))
            button { "Fall" }
        }
        @if creature.sheet.speed.fly > 0 || creature.height > 0 {
            hr;
            form.row data-form=(Form::Sheet) {
                (about(creature))
                (Field::number("Feet up", "height").value(creature.height).required()) button { "Set the height" }
            }
        }
    }
}

pub fn read_move(fields: Fields) -> Read<Command> {
    Ok(Command::Move {
        who: fields.subject()?.id,
        feet: fields.need("feet", |it| it.feet(IT))?,
        mover: fields.decoded("way")?,
    })
}

pub fn read_fall(fields: Fields) -> Read<Command> {
    let (feet, damage) = (fields.need("feet", |it| it.feet(IT))?, fields.get("damage", |it| it.amount(IT))?);
    Ok(Command::Fall { who: vec![fields.subject()?.id], feet, damage, any_landing: fields.has("landing") })
}

pub fn roll(view: &View, creature: &Creature) -> Markup {
    let skills = Skill::VARIANTS.iter().map(|&it| (TestKind::Skill(it), it.name().to_owned()));
    let checks = Ability::VARIANTS.iter().map(|&it| (TestKind::Check(it), format!("{} check", it.name())));
    let saves = Ability::VARIANTS.iter().map(|&it| (TestKind::Save(it), it.save_name().to_owned()));
    let others = [
        (TestKind::Attack, "Attack".into()),
        (TestKind::Initiative, "Initiative".into()),
        (TestKind::Tool(Tool::Surgeon), "Surgeon’s tools".into()),
        (TestKind::Tool(Tool::Smith), "Smith’s tools".into()),
    ];
    let tests = choices(skills.chain(checks).chain(saves).chain(others).map(|(kind, label)| (encode(&kind), label)));
    html! {
        form.stack data-form=(Form::Roll) {
            div.row {
                (select("What", "test", &tests, encode(&TestKind::Skill(Skill::Perception))))
                (Field::number("DC", "dc")) (Field::number("Extra bonus", "bonus")) (hands(None))
            }
            (edge())
            div.row { (flag("Relies on hearing", "hearing")) (flag("Relies on sight", "sight")) }
            (with_others(view, creature))
            (submit("Roll"))
        }
        hr;
        (super::notes::dice())
    }
}

pub fn read_roll(fields: Fields) -> Read<Command> {
    let ((advantage, disadvantage), bonus) = (fields.edge(), fields.get("bonus", |it| it.bonus(IT))?.unwrap_or(0));
    let (hearing, sight) = (fields.has("hearing"), fields.has("sight"));
    let test = Test { bonus, hearing, sight, advantage, disadvantage, ..Test::new(fields.decoded("test")?) };
    Ok(Command::Roll {
        test,
        dc: fields.get("dc", |it| it.bonus(IT))?,
        hands: fields.word("hands")?,
        who: fields.who()?,
    })
}

pub fn revive(_: &View, creature: &Creature) -> Markup {
    html! {
        form.stack data-form=(Form::Revive) {
            (about(creature))
            div.row { (Field::number("Hit points", "hp").example(1)) }
            p.dim { "Its injuries come back with it." }
            (submit("Revive"))
        }
    }
}

pub fn read_revive(fields: Fields) -> Read<Command> {
    Ok(Command::Revive { who: fields.subject()?.id, hp: fields.get("hp", |it| it.positive(IT))?.unwrap_or(1) })
}
