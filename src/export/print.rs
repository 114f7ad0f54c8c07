//! Pages to print, each one file of HTML that needs nothing else.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::Choices;
use crate::creature::{Creature, Injury, Limb};
use crate::dice::CreatureId;
use crate::narrate::{Block, InjuryCard, creature_report, date, describe_effects};
use crate::rules::Table;
use crate::word::capital;

fn page(title: &str, remark: &str, class: &str, content: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(include_str!("print.css"))) }
            }
            body {
                header { h1 { (title) } p { (remark) } }
                main class=(class) { (content) }
            }
        }
    };
    page.into_string() + "\n"
}

/// With no `owner`, there are lines to fill in.
fn card(card: &InjuryCard, owner: Option<&str>) -> Markup {
    html! {
        article {
            h2 { (card.title) }
            @match owner {
                Some(owner) => p.owner { (owner) @if !card.state.is_empty() { ", " (card.state) } },
                None => p.blank { "Who" },
            }
            @if !card.effects.is_empty() { h3 { "While it lasts" } p { (card.effects) "." } }
            h3 { "To be rid of it" }
            p { (card.cure) }
            footer { p.blank { "Healing left" } p.blank { "Fixed until" } }
        }
    }
}

pub fn cards(table: &Table, choices: Choices) -> String {
    let injured: Vec<_> =
        choices.party(table).filter(|creature| creature.is_alive() && !creature.injuries.is_empty()).collect();
    let content = html! {
        @for creature in &injured {
            @for injury in &creature.injuries { (card(&InjuryCard::new(table, creature, injury), Some(&creature.name))) }
        }
        @if injured.is_empty() { p { "Nobody in the party is injured." } }
    };
    page("Injury cards", &capital(&date(&table.scene, table.scene.clock)), "cards", content)
}

/// An injury has a card for each kind of limb that it strikes.
pub fn deck(table: &Table) -> String {
    let (anyone, mut cards) = (Creature::new(CreatureId(0), "", Default::default()), Vec::new());
    for (&id, def) in table.pack.injuries.iter().filter(|(_, def)| !def.retired) {
        let limbs = def.limbs.iter().map(|&kind| Some(Limb { kind, index: 0 }));
        for limb in limbs.chain(def.limbs.is_empty().then_some(None)) {
            let injury = Injury {
                number: 0,
                id,
                limb,
                damage: 0,
                healing_left: Some(0),
                fixed_until: None,
                fixed_in: None,
                timer: None,
            };
            let mut blank = InjuryCard::new(table, &anyone, &injury);
            let kind = limb
                .filter(|limb| def.limbs.len() > 1 && !def.name.to_lowercase().ends_with(&limb.kind.to_string()))
                .map(|limb| format!(" ({})", limb.kind));
            blank.title = def.name.clone() + &kind.unwrap_or_default();
            blank.cure = InjuryCard::blank_cure(&injury, def);
            let at_once = describe_effects(&table.pack, def.effects_on(limb).filter(|effect| effect.is_one_off()));
            if !at_once.is_empty() {
                blank.effects += &format!(". {}", capital(&at_once));
            }
            if let Some(turns) = def.turns {
                blank.cure += &format!(" It ends after {}.", crate::word::counted(turns, "turn"));
            }
            if let Some(dc) = def.repair {
                blank.cure += &format!(" On nonmagical armor, only smith's tools (DC {dc}) or Mending end it.");
            }
            cards.push(card(&blank, None));
        }
    }
    page("Injury cards", &table.pack.name, "cards", html! { @for card in cards { (card) } })
}

pub fn sheet(table: &Table, choices: Choices) -> String {
    let content = html! {
        @for creature in choices.party(table) {
            article {
                @for (place, block) in creature_report(table, creature).iter().enumerate() {
                    @match block {
                        Block::Heading(text) if place == 0 => h2 { (text) },
                        Block::Heading(text) => h3 { (text) },
                        Block::Pairs(rows) => dl { @for (label, value) in rows { dt { (label) } dd { (value) } } },
                        _ => {}
                    }
                }
            }
        }
        @if choices.party(table).next().is_none() { p { "There is nobody in the party yet." } }
    };
    page("The party", &capital(&date(&table.scene, table.scene.clock)), "party", content)
}
