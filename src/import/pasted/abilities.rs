//! The table of abilities, in rows or columns, with or without modifiers and saves.

use std::collections::VecDeque;

use strum::VariantArray;

use crate::creature::{Ability, modifier};
use crate::import::prose::{self, pattern};
use crate::import::{Figure, Found, monster};
use crate::refusal::{Refusal, refuse};

/// Small capitals leave a PDF as `S tr`.
const LABEL: &str =
    r"(?i-u:s ?tr(?:ength)?|d ?ex(?:terity)?|c ?on(?:stitution)?|i ?nt(?:elligence)?|w ?is(?:dom)?|c ?ha(?:risma)?)";
const HEADING: &str = r"(?i-u:modifiers?|mod|saving throws?|saves?|scores?|abilit(?:y|ies)|stats?|value)";

/// Whether a line has nothing but the table's labels and numbers.
pub fn is_part(line: &str) -> bool {
    pattern!("^(?:", LABEL, "|", HEADING, r"|[\d ()+.,:;/—-])+$").is_match(line)
}

pub fn starts(line: &str) -> bool {
    pattern!(r"^(?:STR|Str|MOD|Mod) ").is_match(line)
}

/// Whether it has a number with no sign, which a list of bonuses never has.
pub fn has_scores(line: &str) -> bool {
    pattern!(r"(?:^|[^+\d -]) ?\d|^STR\b[^+-]*$").is_match(line)
}

struct Cell {
    score: Option<i32>,
    /// Its modifier, then its save.
    bonuses: Vec<i32>,
}

pub fn read(table: &str, found: &mut Found) -> Result<(), Refusal> {
    let token = pattern!("(?<label>", LABEL, ")|(?<heading>", HEADING, r")|(?<bonus>[(+-] ?[+-]? ?\d+)|\d+");
    // A PDF may split a score, as in `1 6 (+3)`.
    let table = pattern!(r"\b([123]) (\d)( ?\(([+-]?\d+)\))").replace_all(table, |found: &regex::Captures| {
        let whole = format!("{}{}", &found[1], &found[2]);
        let fits = prose::number(&whole).map(modifier) == prose::number(&found[4]);
        if fits { whole + &found[3] } else { found[0].to_owned() }
    });
    let mut cells = [const { Cell { score: None, bonuses: Vec::new() } }; 6];
    let (mut waiting, mut last, mut save_row, mut garbled) = (VecDeque::new(), None::<usize>, None::<Vec<i32>>, false);
    let mut in_a_row = false;
    for token in token.captures_iter(&table).take(200) {
        if let Some(label) = token.name("label") {
            let Ok(ability) = label.as_str().replace(' ', "")[..3].parse::<Ability>() else { continue };
            let place = ability as usize;
            garbled |= waiting.contains(&place) || cells[place].score.is_some();
            if !waiting.contains(&place) {
                waiting.push_back(place);
            }
            in_a_row |= waiting.len() == 6;
            (last, save_row) = (None, None);
        } else if let Some(heading) = token.name("heading") {
            let after_scores = last.is_some() && waiting.is_empty();
            save_row =
                save_row.or((after_scores && heading.as_str().to_ascii_lowercase().starts_with("sav")).then(Vec::new));
        } else if let Some(number) = prose::number(&token[0]) {
            let signed = token.name("bonus").is_some();
            let bare = last.is_none_or(|place| cells[place].score.is_none());
            if let Some(place) = waiting.front().copied().filter(|_| !signed || bare) {
                waiting.pop_front();
                cells[place] = if signed {
                    Cell { score: None, bonuses: vec![number] }
                } else {
                    Cell { score: Some(number), bonuses: vec![] }
                };
                last = Some(place);
            } else if let Some(row) = &mut save_row {
                row.push(number);
            } else if let Some(place) = last {
                // A minus sign that the PDF lost.
                let lost = !signed && cells[place].bonuses == [-number];
                cells[place].bonuses.push(if lost { -number } else { number });
            }
        }
    }
    if in_a_row && (1..6).contains(&waiting.len()) {
        refuse!(
            "Its table has only {} of the six ability scores, so they cannot be told apart. Add the rest.",
            6 - waiting.len()
        );
    }
    if garbled {
        found.note(Figure::Abilities, "Its table of abilities repeats itself. The last of each is used: check them.");
    }
    put(&mut cells, save_row, found);
    Ok(())
}

fn put(cells: &mut [Cell; 6], save_row: Option<Vec<i32>>, found: &mut Found) {
    for (ability, cell) in Ability::VARIANTS.iter().zip(&mut *cells) {
        // The threshold rests on Constitution, so that score is asked for instead.
        if let (None, Some(&bonus), true) = (cell.score, cell.bonuses.first(), *ability != Ability::Con) {
            let score = (10 + 2 * bonus.clamp(-5, crate::limits::SCORE)).max(1);
            found.note(
                Figure::Abilities,
                format!("{} has only a modifier, so a score of {score} is assumed.", ability.name()),
            );
            cell.score = Some(score);
        }
    }
    if let Cell { score: Some(score), bonuses } = &cells[Ability::Con as usize]
        && let Some(beside) = bonuses.first().filter(|&&beside| beside != modifier(*score))
    {
        found.note(
            Figure::Abilities,
            format!("Constitution is read as {score}, whose modifier is not {beside:+}. Check it."),
        );
    }
    monster::scores(found, cells.each_ref().map(|cell| cell.score));
    let in_columns = || cells.iter().map(|cell| cell.bonuses.get(1).copied()).collect::<Option<Vec<_>>>();
    let saves = save_row.filter(|row| row.len() == 6).or_else(in_columns).unwrap_or_default();
    let sheet = &mut found.sheet;
    let saves = Ability::VARIANTS.iter().copied().zip(saves);
    sheet.saves = saves.filter(|&(ability, save)| save != sheet.abilities.modifier(ability)).collect();
}
