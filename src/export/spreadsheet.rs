//! CSV in which no text can become a formula.

use itertools::Itertools;
use strum::VariantArray;

use super::Choices;
use super::reader::Reader;
use crate::creature::{Ability, Creature, Rank, Skill};
use crate::narrate::{date, injury_label};
use crate::refusal::Refusal;
use crate::rules::Table;
use crate::text::FORMULA_STARTS;
use crate::tracker::Entry;
use crate::word::{Id, capital};

fn guarded(cell: &str) -> String {
    let is_formula = cell.trim_start().starts_with(FORMULA_STARTS) && cell.parse::<i64>().is_err();
    if is_formula { format!("'{cell}") } else { cell.into() }
}

/// Every text is quoted, so that a spreadsheet which splits at semicolons finds no formula inside one.
/// The byte-order mark tells Excel that it is UTF-8.
fn csv(rows: impl IntoIterator<Item = Vec<String>>) -> Result<String, Refusal> {
    let mut writer = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(Vec::new());
    let failed = |error: &dyn std::fmt::Display| Refusal::new(format!("The table could not be written: {error}."));
    for row in rows {
        writer.write_record(row.iter().map(|cell| guarded(cell))).map_err(|error| failed(&error))?;
    }
    let bytes = writer.into_inner().map_err(|error| failed(&error))?;
    Ok(format!("\u{feff}{}", String::from_utf8_lossy(&bytes)))
}

fn or_blank(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

pub fn log(table: &Table, entries: &[Entry], choices: Choices) -> Result<String, Refusal> {
    let reader = Reader::new(table, entries.iter().flat_map(|entry| &entry.events), choices);
    let secret = |text: String| if choices.for_players { String::new() } else { text };
    let head =
        ["Entry", "Played at", "Game time", "Command", "Type", "Creature", "Amount", "Injury", "What happened", "Why"];
    // A gap in the numbers would tell the players of an entry that is kept from them.
    let told = entries.iter().filter(|entry| entry.events.iter().any(|line| reader.text(line).is_some())).zip(1..);
    let rows = told.flat_map(|(entry, place)| entry.events.iter().map(move |line| (entry, place, line)));
    let rows = rows.filter_map(|(entry, place, line)| {
        let text = reader.text(line)?;
        Some(vec![
            (if choices.for_players { place } else { entry.id }).to_string(),
            or_blank(jiff::Timestamp::from_second(entry.played_at).ok()),
            date(&table.scene, entry.clock),
            secret(entry.line.clone()),
            line.kind.to_string(),
            or_blank(line.creature.as_ref()),
            or_blank(reader.amount(line)),
            or_blank(line.injury),
            text.into(),
            secret(line.why.clone()),
        ])
    });
    csv([head.map(String::from).into()].into_iter().chain(rows))
}

/// The sheet's own figures, before injuries, under headings that `import` reads.
pub fn party(table: &Table, choices: Choices) -> Result<String, Refusal> {
    let anyone = Creature::new(crate::dice::CreatureId(0), "", Default::default());
    let head = columns(table, &anyone).into_iter().map(|(heading, _)| heading).collect();
    let row = |creature| columns(table, creature).into_iter().map(|(_, cell)| cell).collect();
    csv([head].into_iter().chain(choices.party(table).map(row)))
}

fn columns(table: &Table, creature: &Creature) -> Vec<(String, String)> {
    let (sheet, defences) = (&creature.sheet, &creature.sheet.defences);
    let ids = |ids: &[Id]| ids.iter().map(|id| id.spoken()).join(", ");
    let (level, cr) = match sheet.rank {
        Rank::Level(level) => (Some(level), None),
        Rank::Cr(challenge) => (None, Some(challenge)),
    };
    let fixed = [
        ("Name", creature.name.to_string()),
        ("Level", or_blank(level)),
        ("CR", or_blank(cr)),
        ("Threshold", table.stats_of(creature).threshold().to_string()),
        ("Status", creature.status.to_string()),
        ("Injuries", creature.injuries.iter().map(|injury| injury_label(table, injury)).join("; ")),
        ("Current HP", or_blank(sheet.max_hp.map(|_| creature.hp))),
        ("Max HP", or_blank(sheet.max_hp)),
        ("AC", sheet.armor_class().to_string()),
        ("Speed", sheet.speed.walk.to_string()),
        ("Fly", sheet.speed.fly.to_string()),
        ("Size", sheet.size.to_string()),
        ("Hit Dice", sheet.hit_dice.iter().map(|dice| format!("{}d{}", dice.count, dice.sides)).join(" + ")),
        ("Armor", sheet.armor.to_string()),
        ("Magic Armor", if sheet.magic_armor { "yes" } else { "no" }.into()),
        ("Shield", sheet.shield.map_or("no".into(), |side| side.to_string())),
        ("Feats", sheet.feats.iter().map(|&feat| table.pack.feat_name(feat)).join(", ")),
        ("Resistances", ids(&defences.resist)),
        ("Immunities", ids(&defences.immune)),
        ("Vulnerabilities", ids(&defences.vulnerable)),
        ("Condition Immunities", ids(&defences.conditions)),
        ("Surgeon's Tools", or_blank(sheet.surgeon)),
        ("Smith's Tools", or_blank(sheet.smith)),
        ("Initiative", sheet.initiative_bonus().to_string()),
    ];
    let abilities = Ability::VARIANTS.iter().map(|&ability| (capital(ability.into()), ability));
    let scores = abilities.clone().map(|(name, ability)| (name, sheet.abilities[ability]));
    let saves = abilities.map(|(name, ability)| (format!("{name} Save"), sheet.save(ability)));
    let skills = Skill::VARIANTS.iter().map(|&skill| (skill.name().to_string(), sheet.skill(skill)));
    let numbers = scores.chain(saves).chain(skills).map(|(heading, number)| (heading, number.to_string()));
    fixed.into_iter().map(|(heading, cell)| (heading.into(), cell)).chain(numbers).collect()
}
