//! The short forms about one creature.

use maud::{Markup, html};
use strum::VariantArray;

use super::{WEAPON, edge, hands, keyed, submit, weapon};
use crate::creature::{Ability, Armor, Creature, Skill, Status, Weapon};
use crate::web::pages::View;
use crate::web::pages::controls::{Field, button, check, checks, choices, creatures, flag, ids, named, opener};
use crate::web::pages::controls::{more as folded, or_else, radios, select, words};

pub fn more(view: &View, creature: &Creature) -> Markup {
    let send = |label, verb| button(label, &format!("{verb} {}", named(&creature.name)));
    let open = |label, form| opener(label, form, creature);
    html! {
        div.menu {
            h3 { "Sheet" }
            div.row {
                (send("Read it all", "show")) (open("Edit the sheet…", "edit")) (open("Edit actions…", "action"))
                (open("Hands and armor…", "gear"))
            }
            h3 { "Health" }
            div.row {
                (open("Special damage…", "damage"))
                (open("Healing and temporary hit points…", "heal")) (open("Injure…", "injure"))
                @if creature.status == Status::Up { (send("Drop to 0", "down")) }
                @if creature.is_alive() { (send("Kill", "kill")) } @else { (open("Revive…", "revive")) }
            }
            h3 { "Table" }
            div.row {
                @if view.table.scene.fight.is_some() { (open("Move in the order…", "order")) }
                @if creature.hidden {
                    (send("Reveal to the players", "reveal"))
                } @else {
                    (send("Hide from the players", "hide"))
                }
                @if creature.awaiting_recharge().next().is_some() { (send("Roll to recharge", "recharge")) }
                (send("Remove from the table", "remove"))
            }
        }
    }
}

/// The field `who`, with this creature ticked.
fn with_others(view: &View, creature: &Creature) -> Markup {
    let offered = view.table.creatures.iter().filter(|it| it.is_alive() || it.id == creature.id);
    folded("Others too", checks("Who", "who", &creatures(offered), &[&creature.name], None))
}

const NOBODY: &str = "Tick at least one creature.";

pub fn damage(view: &View, creature: &Creature) -> Markup {
    let kinds = or_else("No type", ids(view.table.pack.damage_types.keys()));
    html! {
        form.stack data-empty=(NOBODY)
            data-command={
                "hit {who:quoted!} {amount:raw} {type} +{extra:raw} {extra-type} {crit} {half} " (WEAPON)
                (keyed(["die", "reduce"]))
            } {
            div.row {
                (Field::text("Damage", "amount").example("14, or 2d6+4").required())
                (select("Type", "type", &kinds, ""))
            }
            div.row { (Field::text("And also", "extra")) (select("Of type", "extra-type", &kinds, "")) }
            div.row { (flag("Crit", "crit")) (flag("Half", "half")) (weapon(Weapon::default())) }
            div.row { (Field::number("Less damage", "reduce")) (Field::number("Damage die", "die").example("d6")) }
            (with_others(view, creature))
            (submit("Deal the damage"))
        }
    }
}

pub fn heal(view: &View, creature: &Creature) -> Markup {
    html! {
        form.stack data-command="heal {who:quoted!} {amount:raw} {mundane}" data-empty=(NOBODY) {
            div.row {
                (Field::text("Amount", "amount").example("9, or 2d4+2").required())
                (flag("Not magical: treats no injury", "mundane"))
            }
            (with_others(view, creature))
            div.row.submit {
                button.primary { "Heal" }
                button data-command="temp {who:quoted!} {amount:raw}" { "Give as temporary hit points" }
            }
        }
        @if creature.hit_dice_left().iter().any(|dice| dice.count > 0) && creature.in_party() {
            hr;
            form.row data-command={ "spend " (named(&creature.name)) " {dice}" } {
                (Field::text("More Hit Dice, after a short rest", "dice").example(1)) button { "Spend" }
            }
        }
    }
}

pub fn travel(_: &View, creature: &Creature) -> Markup {
    let name = named(&creature.name);
    let ways = [
        ("", "By itself"),
        ("anyway", "By itself, even at speed 0"),
        ("pushed", "Pushed"),
        ("teleported", "Teleported"),
    ];
    html! {
        form.row data-command={ "move " (name) " {feet} {way}" } {
            (Field::number("Moves, feet", "feet").required()) (select("How", "way", &choices(ways), ""))
            button.primary { "Move" }
        }
        hr;
        form.row data-command={ "fall " (name) " {feet} damage={damage} landing={landing}" } {
            @let feet = Field::number("Falls, feet", "feet").required();
            @if creature.height > 0 { (feet.value(creature.height)) } @else { (feet) }
            (Field::number("Damage", "damage").example("rolled"))
            (select("Landing", "landing", &choices([("", "On its legs"), ("any", "Any way up")]), ""))
            button { "Fall" }
        }
        @if creature.sheet.speed.fly > 0 || creature.height > 0 {
            hr;
            form.row data-command={ "set " (name) " height={height}" } {
                (Field::number("Feet up", "height").value(creature.height).required()) button { "Set the height" }
            }
        }
    }
}

pub fn roll(view: &View, creature: &Creature) -> Markup {
    let skills = choices(Skill::VARIANTS.iter().map(|skill| (skill, skill.name())));
    let checks = choices(Ability::VARIANTS.iter().map(|it| (it, format!("{} check", it.name()))));
    let saves = choices(Ability::VARIANTS.iter().map(|it| (format!("{it}-save"), it.save_name())));
    let others = [
        ("attack", "Attack"),
        ("initiative", "Initiative"),
        ("surgeon", "Surgeon’s tools"),
        ("smith", "Smith’s tools"),
    ];
    html! {
        form.stack data-empty=(NOBODY)
            data-command={ "roll {who:quoted!} {test} {edge} {hearing} {sight}" (keyed(["dc", "bonus", "hands"])) } {
            div.row {
                (select("What", "test", &[skills, checks, saves, choices(others)].concat(), Skill::Perception))
                (Field::number("DC", "dc")) (Field::number("Extra bonus", "bonus")) (hands(None))
            }
            (edge())
            div.row { (flag("Relies on hearing", "hearing")) (flag("Relies on sight", "sight")) }
            (with_others(view, creature))
            (submit("Roll"))
        }
    }
}

pub fn gear(_: &View, creature: &Creature) -> Markup {
    let (name, sheet) = (named(&creature.name), &creature.sheet);
    let kinds = words::<Armor>().split_off(1);
    html! {
        @for held in &creature.holding { div.row.small {
            span { "The " (held.hand) " hand holds the " (held.item) "." }
            (button("Let go", &format!("hold {name} {} none", held.hand)))
        } }
        form.row data-command={ "hold " (name) " {hand} {item:quoted}" } {
            (Field::text("Takes up", "item").example("longsword").required())
            (select(
                "In",
                "hand",
                &choices([("right", "The right hand"), ("left", "The left hand"), ("both", "Both hands")]),
                "right",
            ))
            button { "Hold" }
        }
        hr;
        @if sheet.armor != Armor::None {
            form.row data-command={ "armor " (name) " off ac={ac}" } {
                (Field::number("AC without", "ac").example(sheet.unarmored_ac()))
                button { "Take off the " (sheet.armor) " armor" }
            }
        } @else if let Some(stowed) = &creature.stowed {
            div.row { (button(format!("Put the {} armor back on", stowed.armor), &format!("armor {name} on"))) }
        }
        form.stack data-command={ "armor " (name) " new {kind} ac={ac} {magic}" } {
            (radios("A new suit, with no damage", "kind", &kinds, sheet.armor.max(Armor::Light)))
            div.row {
                (Field::number("AC in it", "ac").example(sheet.armor_class())) (check("Magic", "magic", "magic", false))
                button { "Put on new armor" }
            }
        }
    }
}

pub fn revive(_: &View, creature: &Creature) -> Markup {
    html! {
        form.stack data-command={ "revive " (named(&creature.name)) " hp={hp}" } {
            div.row { (Field::number("Hit points", "hp").example(1)) }
            p.dim { "Its injuries come back with it." }
            (submit("Revive"))
        }
    }
}
