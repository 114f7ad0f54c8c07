//! The answer to the form, and what each feat would change.

use itertools::Itertools;
use maud::{Markup, html};

use super::chart;
use crate::narrate::{Block, odds_choice, odds_notes, odds_setting, odds_title, percent, trigger_name};
use crate::odds::{Effort, Odds, Question};
use crate::pack::{Effect, FeatDef, Gear};
use crate::refusal::Refusal;
use crate::rules::Table;
use crate::web::pages::parts;
use crate::word::Id;

pub fn answer(table: &Table, question: Result<Question, Refusal>) -> Markup {
    let answered = question.and_then(|question| {
        let odds = question.answer(table, &Effort::full()).map_err(Refusal::from)?;
        Ok((question, odds))
    });
    html! {
        section #odds-answer .card aria-labelledby="odds-title" { @match &answered {
            Err(refusal) => { h2 #odds-title { "No answer yet" } p role="status" { (refusal.message) } },
            Ok((question, odds)) => {
                h2 #odds-title { (odds_title(table, question)) }
                (headlines(odds))
                @if let Some(why) = odds.why_none.as_ref().filter(|_| odds.stable.is_none()) {
                    p { "No injury is possible: " (why) "." }
                }
                @if let Some(threat) = question.threat(table) { (chart::charts(table, &table[question.who], &threat)) }
                (parts::blocks(&[Block::Pairs(odds_setting(table, question))]))
                @for note in odds_notes(table, question, odds) { small { (note) } }
            },
        } }
        @if let Ok((question, odds)) = &answered { (choices(odds)) (injuries(table, odds)) (feats(table, question, odds)) }
    }
}

fn headlines(odds: &Odds) -> Markup {
    let stats = match odds.stable.zip(odds.wakes) {
        Some((stable, wakes)) => {
            vec![("Dies", percent(odds.death)), ("Stable", percent(stable)), ("Wakes", percent(wakes))]
        }
        None => [("Injury", percent(odds.injury))]
            .into_iter()
            .chain((odds.mark > 0.0).then(|| ("Marked", percent(odds.mark))))
            .chain(odds.reverts.map(|reverts| ("Loses its shape", percent(reverts))))
            .chain([
                ("Drops", percent(odds.drop)),
                ("Dies", percent(odds.death)),
                ("Average damage", format!("{:.1}", odds.damage)),
            ])
            .collect(),
    };
    html! { dl.headlines { @for (label, value) in stats { div { dt { (label) } dd { (value) } } } } }
}

fn choices(odds: &Odds) -> Markup {
    let row = |label: &str, [injury, drop, death, damage]: [f64; 4]| {
        html! { tr {
            th scope="row" { (label) }
            @for chance in [injury, drop, death] { td.number { (percent(chance)) } }
            td.number { (format!("{damage:.1}")) }
        } }
    };
    html! { @if !odds.choices.is_empty() {
        section #odds-choices .card aria-labelledby="odds-choices-title" {
            h2 #odds-choices-title { "What a choice would change" }
            table.shares {
                thead { tr {
                    th scope="col" { "Choice" }
                    @for label in ["Injury", "Drops", "Dies", "Damage"] { th.number scope="col" { (label) } }
                } }
                tbody {
                    (row("As above", [odds.injury, odds.drop, odds.death, odds.damage]))
                    @for it in &odds.choices { (row(&odds_choice(it), [it.injury, it.drop, it.death, it.damage])) }
                }
            }
        }
    } }
}

fn injuries(table: &Table, odds: &Odds) -> Markup {
    let most = odds.by_injury.values().copied().fold(0.0, f64::max);
    let triggers = odds.by_trigger.iter().map(|(&by, &chance)| format!("{} {}", trigger_name(by), percent(chance)));
    html! { @if odds.injury > 0.0 {
        section #odds-injuries .card aria-labelledby="odds-which" {
            h2 #odds-which { "Which injury" }
            p.dim { "From " (triggers.format(", ").to_string()) "." }
            table.shares { tbody { @for (&id, &chance) in &odds.by_injury { tr {
                th scope="row" { (parts::rule_link(id, &table.pack.injury_name(id))) }
                td { (parts::bar((chance / most * 100.0).round() as i32, 100, "bad")) }
                td.number { (percent(chance)) }
            } } } }
        }
    } }
}

fn feats(table: &Table, question: &Question, now: &Odds) -> Markup {
    let creature = &table[question.who];
    let (label, figure): (_, fn(&Odds) -> f64) =
        if now.stable.is_some() { ("Dies", |odds| odds.death) } else { ("Injury", |odds| odds.injury) };
    let could_matter = |def: &FeatDef| {
        def.effects.iter().any(|effect| match effect {
            Effect::FixAsAction | Effect::Reminder(_) => false,
            Effect::Threshold { .. } => now.stable.is_none(),
            _ => true,
        })
    };
    let row = |(&id, def): (&Id, &FeatDef)| {
        let (mut changed, has) = (creature.clone(), creature.sheet.feats.contains(&id));
        let feats = &mut changed.sheet_mut().feats;
        if has {
            feats.retain(|&feat| feat != id)
        } else {
            feats.push(id)
        }
        let threshold = table.stats_of(&changed).threshold();
        let needs = def.effects.iter().find_map(|effect| match effect {
            Effect::Threshold { with: Some(Gear::HeavyArmor), .. } => Some("needs heavy armor"),
            Effect::Threshold { with: Some(Gear::Shield), .. } => Some("needs a usable shield"),
            _ => None,
        });
        let needs = needs.filter(|_| threshold == table.stats_of(creature).threshold());
        let chance = question.answer_for(table, &changed, &Effort::unasked()).ok().map(|odds| figure(&odds));
        html! { tr {
            th scope="row" { (if has { "Without " } else { "With " }) (def.name) @if let Some(needs) = needs { " " small { (needs) } } }
            td.number { (threshold) }
            td.number { @if let Some(chance) = chance {
                span.figure.better[chance < figure(now) - 1e-12].worse[chance > figure(now) + 1e-12] { b { (percent(chance)) } }
            } @else { small { "too many outcomes" } } }
        } }
    };
    let rows = table.pack.feats.iter().filter(|(_, def)| could_matter(def)).map(row).collect_vec();
    html! { @if !rows.is_empty() {
        section #odds-feats .card aria-labelledby="odds-feats-title" {
            h2 #odds-feats-title { "What a feat would change" }
            table.shares {
                thead { tr { th scope="col" { "Feat" } th.number scope="col" { "Threshold" } th.number scope="col" { (label) } } }
                tbody {
                    tr {
                        th scope="row" { "As now" }
                        td.number { (table.stats_of(creature).threshold()) }
                        td.number { b { (percent(figure(now))) } }
                    }
                    @for row in rows { (row) }
                }
            }
        }
    } }
}
