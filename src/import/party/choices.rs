//! The cells that name classes, a species, features, spells and attacks.

use itertools::Itertools;

use super::cells;
use crate::import::named::{NamedClass, short};
use crate::import::prose::{pattern, tidy};
use crate::import::{Figure, Found, typed};
use crate::limits;
use crate::pack::Pack;

pub fn items(cell: &str) -> impl Iterator<Item = &str> {
    cell.split([',', ';', '|', '\n']).map(str::trim).filter(|name| cells::yes(name) != Ok(false))
}

/// `Fighter 3 (Champion) / Rogue 2`, `Paladin 5, Oath of Devotion` or `Fighter/Rogue 3/2`.
pub fn classes(cell: &str) -> Vec<NamedClass> {
    let cell = tidy(&cell.replace('\n', "/"));
    let cell = pattern!(r"(?i-u)\b(?:2014|2024|5e|5\.5e?|\d[\d,]* ?xp|level|lvl?)\b|\B(?:st|nd|rd|th)-level")
        .replace_all(&cell, "");
    let cell = pattern!(r"(\d)(?:st|nd|rd|th)\b").replace_all(&cell, "$1");
    let numbers = pattern!(r"\d+").find_iter(&cell).filter_map(|it| it.as_str().parse::<u8>().ok()).collect_vec();
    // With a number for each, the numbers part the classes as well as a stroke does.
    let joint = if numbers.len() > 1 { pattern!(r"[/+&;\d]") } else { pattern!(r"[/+&;]") };
    let mut classes = Vec::<NamedClass>::new();
    for part in joint.split(&cell).filter(|part| part.contains(char::is_alphabetic)).take(limits::TERMS) {
        let part = part.replace(char::is_numeric, "");
        let (name, subclass) =
            part.trim_start_matches([' ', ',', ':', '-', ')']).split_once(['(', ',', ':']).unwrap_or((&part, ""));
        let [name, subclass] = [name, subclass].map(|it| short(it.trim_matches(|c: char| !c.is_alphabetic())));
        match classes.last_mut() {
            Some(last) if name.is_empty() => last.subclass = subclass,
            _ => classes.push(NamedClass { name, subclass, ..NamedClass::default() }),
        }
    }
    // `5: Fighter 3, Rogue 2` starts with its total.
    if let Some(levels) = numbers.len().checked_sub(classes.len()).map(|total| &numbers[total..]) {
        classes.iter_mut().zip(levels).for_each(|(class, &levels)| class.levels = Some(levels));
    }
    classes
}

/// `Longsword +6 1d8+4 slashing x2; Longbow: +4 to hit, 1d8+1 piercing`.
pub fn attacks(cell: &str, found: &mut Found) {
    let cell = pattern!(r", *(\p{L}[\p{L}' -]*[:(]? ?\(?[+-]\d+\b)").replace_all(cell, ";$1");
    let parts = pattern!(r"(?i)^(.+?)[ :,(]+([+-] ?\d+(?: to hit)?[ ,:(]+\d*d\d.*|[+-]\d+ \d+ \w.*|save .*|heal .*)$");
    for attack in cell.split([';', '|', '\n']).map(tidy).filter(|it| cells::yes(it) != Ok(false)) {
        let read = parts.captures(&attack).and_then(|it| typed::action(&it[1], &it[2], &Pack::built_in()).ok());
        match read {
            Some(action) => found.sheet.add_action(action),
            None => {
                found.note(Figure::Actions, format!("Left out \"{attack}\". Write it as: Longsword +6 1d8+4 slashing."))
            }
        }
    }
}
