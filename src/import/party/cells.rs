//! A cell as people fill it in: `14 (+2)`, `30 ft.`, `31/38`, `Fighter 3 / Rogue 2`.

use super::columns::bare;
use crate::import::character::feet;
use crate::import::prose::{pattern, tidy};

/// Why a cell could not be read, to follow "which is".
pub type Cause = &'static str;

pub fn is_blank(cell: &str) -> bool {
    ["", "-", "--", "–", "—", "?", "??", "n/a", "na", "null", "nan", "tbd", "unknown"]
        .contains(&cell.to_lowercase().as_str())
}

/// One whole number, with any remark after it. `5.0` is how some programs write 5.
pub fn whole(cell: &str) -> Result<i64, Cause> {
    let cell = tidy(cell);
    let number =
        pattern!(r"^'?(?:\p{L}+[.:]? ?)?([+-]?) ?(\d{1,9})(?:[.,]0{1,2})?(?:$| ?[(\[]| ?[\p{L}']+[^\d]*$| \p{L}|\.$)");
    let found = number.captures(&cell).ok_or("not one whole number")?;
    format!("{}{}", &found[1], &found[2]).parse().map_err(|_| "not one whole number")
}

/// None if the cell has only a modifier.
pub fn score(cell: &str) -> Result<Option<i64>, Cause> {
    let cell = tidy(cell);
    let modifier = pattern!(r"[(\[] ?[+-] ?\d+ ?[)\]]|\( ?0 ?\)|/? ?[+-] ?\d+");
    let rest = modifier.replace(&cell, "");
    let rest = rest.trim_matches([' ', '/']).trim_start_matches(['(', '[']);
    if rest.is_empty() { Ok(None) } else { whole(rest.trim_end_matches([')', ']'])).or_else(|_| whole(rest)).map(Some) }
}

/// The levels of several classes add up.
pub fn level(cell: &str) -> Result<i64, Cause> {
    let classes =
        || cell.split(['/', ',', '+', '&', ';']).map(|class| whole(pattern!(r"^[^\d-]*").replace(class, "").as_ref()));
    let named = cell.contains(char::is_alphabetic) && !is_date(cell);
    match whole(cell) {
        _ if is_date(cell) => Err(DATE),
        Ok(level) if !named || !cell.contains(['/', ',', '+', '&', ';']) || cell.contains('(') => Ok(level),
        _ if named || cell.contains('+') => classes().take(20).sum(),
        other => other,
    }
}

/// The present hit points if they are given, and the maximum.
pub fn hit_points(cell: &str) -> Result<(Option<i64>, i64), Cause> {
    let before_remark = cell.split('(').next().unwrap_or_default();
    match before_remark.split_once('/').or_else(|| before_remark.split_once(" of ")) {
        Some((now, max)) => Ok((Some(whole(now)?), whole(max)?)),
        None => Ok((None, whole(cell)?)),
    }
}

/// A distance in metres, as feet.
pub fn metres(cell: &str, in_heading: bool) -> Option<i64> {
    let found = pattern!(r"^(\d{1,4}(?:[.,]\d+)?) ?(m|met(?:er|re)s?)?\.?$").captures(cell)?;
    let distance = found[1].replace(',', ".").parse().ok()?;
    (in_heading || found.get(2).is_some()).then(|| feet(distance, true))
}

pub fn yes(cell: &str) -> Result<bool, Cause> {
    match bare(cell).as_str() {
        "" if cell.contains(['✓', '✔', '☑', '✅']) => Ok(true),
        "" | "no" | "n" | "false" | "f" | "0" | "00" | "none" | "off" | "nein" | "non" | "falsch" | "faux" => Ok(false),
        "y" | "x" | "true" | "t" | "1" | "2" | "on" | "ja" | "oui" | "wahr" | "vrai" => Ok(true),
        word if word.starts_with("yes") => Ok(true),
        _ => Err("neither yes nor no"),
    }
}

pub const DATE: Cause = "what a spreadsheet makes of 1/4 or 5/12. Format that column as text and type it again";

pub fn is_date(cell: &str) -> bool {
    const MONTH: &str = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)";
    let written = pattern!(r"^(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|\d\d?[-. ]+", MONTH, r"\b|", MONTH, r"[- ]\d+$)");
    cell == super::workbook::DATE || written.is_match(&cell.to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_is_told_from_its_modifier() {
        for cell in ["14", "14 (+2)", "+2 (14)", "14/+2", "14 +2", "14.0", "14,00", "14 (2)", "14*"] {
            assert_eq!(score(cell), Ok(Some(14)), "{cell}");
        }
        assert_eq!(score("8 (−1)"), Ok(Some(8)));
        assert_eq!(score("+2"), Ok(None));
    }

    #[test]
    fn levels_add_up() {
        for cell in ["5", "5th", "Level 5", "Fighter 3 / Rogue 2", "3+2", "5 (Fighter 3/Rogue 2)", "Wizard 5", "5,0"] {
            assert_eq!(level(cell), Ok(5), "{cell}");
        }
    }

    #[test]
    fn what_could_be_two_numbers_is_not_read_as_one() {
        for cell in ["1,000", "14.5", "12-14", "3/2", "12 14", "2d8", "1e3"] {
            assert!(whole(cell).is_err(), "{cell}");
        }
    }
}
