//! A cell as people fill it in: `14 (+2)`, `30 ft.`, `31/38`, `Fighter 3 / Rogue 2`.

use super::columns::bare;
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
    // `3 (16)`: a spreadsheet drops the plus.
    if let Some(found) = pattern!(r"^(\d) ?\((\d\d)\)$").captures(&cell) {
        return whole(&found[2]).map(Some);
    }
    let modifier = pattern!(r"[(\[] ?[+-] ?\d+ ?[)\]]|\( ?0 ?\)|/? ?[+-] ?\d+");
    let rest = modifier.replace(&cell, "");
    let rest = rest.trim_matches([' ', '/']).trim_start_matches(['(', '[']);
    if rest.is_empty() { Ok(None) } else { whole(rest.trim_end_matches([')', ']'])).or_else(|_| whole(rest)).map(Some) }
}

/// The levels of several classes add up.
pub fn level(cell: &str) -> Result<i64, Cause> {
    if is_date(cell) {
        return Err(DATE);
    } else if !cell.contains(|c: char| c.is_alphabetic() || c == '+') {
        return whole(cell);
    }
    let cell = tidy(cell).to_lowercase();
    let cell = pattern!(r"\b(?:2014|2024|5e|5\.5e?|\d[\d,]* ?xp|level|lvl?)\b").replace_all(&cell, "");
    let outside = pattern!(r"\([^()]*\p{L}[^()]*\)").replace_all(&cell, "");
    let classes = if outside.contains(char::is_numeric) { &outside } else { &cell }.trim_matches([' ', '.', ':']);
    let levels = pattern!(r"\d+(?:[.,-]\d+)?").find_iter(classes).take(20).map(|level| whole(level.as_str()));
    match levels.collect::<Result<Vec<_>, _>>()?[..] {
        [] => Err("not a level"),
        // `5: Fighter 3, Rogue 2` starts with its total.
        [total, ref each @ ..]
            if pattern!(r"^\d.*\p{L}.*\d$").is_match(classes) && each.iter().sum::<i64>() == total =>
        {
            Ok(total)
        }
        ref each => Ok(each.iter().sum()),
    }
}

/// The present hit points if they are given, and the maximum.
pub fn hit_points(cell: &str) -> Result<(Option<i64>, i64), Cause> {
    if let Some(found) = pattern!(r"(?i)^(\d+) ?[(,] ?(?:max\w*[.:]? ?|of )(\d+)\)?$").captures(cell) {
        return Ok((Some(whole(&found[1])?), whole(&found[2])?));
    }
    let before_remark = cell.split('(').next().unwrap_or_default();
    match before_remark.split_once('/').or_else(|| before_remark.split_once(" of ")) {
        Some((now, max)) => Ok((Some(whole(now)?), whole(max)?)),
        None => Ok((None, whole(cell)?)),
    }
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
        for cell in ["14", "14 (+2)", "+2 (14)", "14/+2", "14 +2", "14.0", "14,00", "14 (2)", "14*", "2 (14)"] {
            assert_eq!(score(cell), Ok(Some(14)), "{cell}");
        }
        assert_eq!(score("8 (−1)"), Ok(Some(8)));
        assert_eq!(score("+2"), Ok(None));
    }

    #[test]
    fn levels_add_up() {
        let cells = "5|5th|Level 5|Lv.5|L5|Fighter 3 / Rogue 2|3+2|5 (Fighter 3/Rogue 2)|Wizard 5|5,0|Fighter 3 Rogue 2|\
                     Fighter 3 (Champion) / Rogue 2 (Thief)|Fighter (3) / Rogue (2)|Fighter 3\nRogue 2|3 Fighter 2 Rogue|\
                     Fighter 3 - Rogue 2|Paladin 5, Oath of Devotion|Ranger 2024 5|Level 5: Fighter 3, Rogue 2|\
                     Fighter/Rogue 3/2|Level 5, 6,500 XP|Fighter-5";
        for cell in cells.split('|') {
            assert_eq!(level(cell), Ok(5), "{cell}");
        }
        assert!(level("Level 4.5").is_err() && level("Wizard").is_err());
    }

    #[test]
    fn what_could_be_two_numbers_is_not_read_as_one() {
        for cell in ["1,000", "14.5", "12-14", "3/2", "12 14", "2d8", "1e3"] {
            assert!(whole(cell).is_err(), "{cell}");
        }
    }
}
