//! Markdown that pastes well into Discord or notes: headings, bold and lists, and no tables.

use indexmap::IndexMap;
use itertools::Itertools;

use super::Choices;
use super::reader::Reader;
use super::stretch::{Stretch, has};
use crate::narrate::{InjuryCard, Line, LineKind, Tone, date, hit_points};
use crate::refusal::Refusal;
use crate::rules::Table;
use crate::store::Campaign;
use crate::tracker::Entry;
use crate::word::{capital, escaped};

pub fn fight(campaign: &Campaign, choices: Choices) -> Result<String, Refusal> {
    Ok(recap("The fight", &Stretch::fight(campaign, choices.back)?, campaign.table(), choices))
}

pub fn evening(campaign: &Campaign, choices: Choices) -> Result<String, Refusal> {
    Ok(recap("The evening", &Stretch::evening(campaign, choices.back)?, campaign.table(), choices))
}

/// Whether it is worth telling afterwards.
fn matters(line: &Line) -> bool {
    let told =
        [LineKind::Damage, LineKind::Healing, LineKind::Died, LineKind::Rest, LineKind::Surgery, LineKind::Stable]
            .contains(&line.kind);
    told || line.injury.is_some() || (matches!(line.tone, Tone::Bad | Tone::Good) && line.kind != LineKind::Import)
}

fn recap(title: &str, stretch: &Stretch, table: &Table, choices: Choices) -> String {
    let (entries, reader) = (&stretch.entries, &Reader::new(table, stretch.lines_since(), choices));
    let began = entries.first().map_or(0, |entry| entry.clock);
    let mut page = vec![format!("## {title}, from {}", date(&table.scene, began))];
    // A heading waits until something happens under it.
    let mut waiting: Option<String> = None;
    for entry in entries {
        for lines in entry.events.chunk_by(|a, b| a.tone != Tone::Turn && b.tone != Tone::Turn) {
            let first = &lines[0];
            match first.kind {
                LineKind::Round => waiting = Some(format!("\n**{}**", escaped(first.text.trim_end_matches('.')))),
                LineKind::FightBegan if !has(&entries[0], LineKind::FightBegan) || entry.id != entries[0].id => {
                    page.push(format!("\n### A fight, {}", date(&table.scene, entry.clock)));
                }
                LineKind::FightEnded => {
                    page.push(format!("\n{}", escaped(&first.text)));
                    waiting = Some("\n**Afterwards**".into());
                }
                _ if lines.iter().any(matters) => {
                    let cause = |line: &Line| [LineKind::Attack, LineKind::Action].contains(&line.kind);
                    let told = lines.iter().filter(|line| matters(line) || cause(line)).filter_map(|line| {
                        let text = escaped(reader.text(line)?);
                        Some(if line.kind == LineKind::Injury { format!("**{text}**") } else { text })
                    });
                    let told = told.collect_vec().join(" ");
                    if !told.is_empty() {
                        page.extend(waiting.take().or((page.len() == 1).then(String::new)));
                        page.push(format!("- {told}"));
                    }
                }
                _ => {}
            }
        }
    }
    if page.len() == 1 {
        page.push("\nNobody was hurt or healed.".into());
    }
    page.extend(damage_taken(entries, reader));
    // Today's injuries say nothing of an earlier fight.
    page.extend((choices.back == 0).then(|| format!("\n{}", injuries(table, choices).trim_end())));
    page.join("\n") + "\n"
}

fn damage_taken(entries: &[Entry], reader: &Reader) -> Option<String> {
    let mut totals = IndexMap::<_, (&str, i64)>::new();
    let blows = entries
        .iter()
        .flat_map(|entry| &entry.events)
        .filter(|line| [LineKind::Damage, LineKind::Injury].contains(&line.kind));
    let of_character = |line: &&Line| line.subject(reader.table).is_some_and(|it| it.sheet.is_character());
    for line in blows.filter(|line| !reader.choices.for_players || of_character(line)) {
        if let (Some(name), Some(amount @ 1..)) = (&line.creature, reader.amount(line)) {
            // Only a line with no ids, about a creature that has left, goes by its name.
            let who = line.who.or_else(|| Some(line.subject(reader.table)?.id)).ok_or(name);
            let total = totals.entry(who).or_default();
            *total = (name, total.1 + i64::from(amount));
        }
    }
    let totals = totals.into_values().sorted_by_key(|&(_, total)| std::cmp::Reverse(total));
    let totals = totals.map(|(name, total)| format!("{} ({total})", escaped(name))).join(", ");
    (!totals.is_empty()).then(|| format!("\n**Damage taken:** {totals}."))
}

pub fn injuries(table: &Table, choices: Choices) -> String {
    let mut page = vec![format!("## Injuries on {}", date(&table.scene, table.scene.clock))];
    for creature in choices.party(table).filter(|creature| creature.is_alive() && !creature.injuries.is_empty()) {
        let stats = table.stats_of(creature);
        let hp = if creature.tracks_hp() { format!("{} hit points, ", hit_points(stats)) } else { String::new() };
        page.push(format!("\n**{}** ({hp}speed {}, AC {})", escaped(&creature.name), stats.walk_speed(), stats.ac()));
        for injury in &creature.injuries {
            let InjuryCard { title, state, effects, cure, .. } = InjuryCard::new(table, creature, injury);
            let facts = [capital(&state), effects].into_iter().filter(|fact| !fact.is_empty()).map(|fact| fact + ". ");
            page.push(format!("- **{}.** {}", escaped(&title), escaped(&(facts.collect::<String>() + &cure))));
        }
    }
    if page.len() == 1 {
        page.push("\nNobody in the party is injured.".into());
    }
    page.join("\n") + "\n"
}
