//! The labelled figures at the top of a block, which a PDF may wrap in the middle.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::line::Line;
use super::{abilities, entries};
use crate::creature::{Ability, Challenge};
use crate::import::prose::{self, Defence, pattern};
use crate::import::{Figure, Found, monster};
use crate::refusal::Refusal;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    Ac,
    Initiative,
    Hp,
    HitDice,
    Speed,
    Saves,
    Skills,
    Resist,
    Immune,
    Vulnerable,
    Gear,
    Challenge,
    Size,
    Kind,
    /// Senses, languages and the like.
    Unused,
}

/// Longer labels come before those that start them.
const LABELS: &[(&str, Field)] = &[
    ("Armor Class", Field::Ac),
    ("Armour Class", Field::Ac),
    ("AC", Field::Ac),
    ("Initiative", Field::Initiative),
    ("Hit Points", Field::Hp),
    ("HP", Field::Hp),
    ("Hit Dice", Field::HitDice),
    ("Speed", Field::Speed),
    ("Saving Throws", Field::Saves),
    ("Saving Throw", Field::Saves),
    ("Saves", Field::Saves),
    ("Skills", Field::Skills),
    ("Damage Resistances", Field::Resist),
    ("Damage Resistance", Field::Resist),
    ("Resistances", Field::Resist),
    ("Resistance", Field::Resist),
    ("Resistant", Field::Resist),
    ("Damage Immunities", Field::Immune),
    ("Damage Immunity", Field::Immune),
    ("Condition Immunities", Field::Immune),
    ("Condition Immunity", Field::Immune),
    ("Immunities", Field::Immune),
    ("Immunity", Field::Immune),
    ("Immune", Field::Immune),
    ("Damage Vulnerabilities", Field::Vulnerable),
    ("Damage Vulnerability", Field::Vulnerable),
    ("Vulnerabilities", Field::Vulnerable),
    ("Vulnerability", Field::Vulnerable),
    ("Vulnerable", Field::Vulnerable),
    ("Gear", Field::Gear),
    ("Challenge Rating", Field::Challenge),
    ("Challenge", Field::Challenge),
    ("CR", Field::Challenge),
    ("Size", Field::Size),
    ("Type", Field::Kind),
    ("Senses", Field::Unused),
    ("Languages", Field::Unused),
    ("Proficiency Bonus", Field::Unused),
    ("Alignment", Field::Unused),
    ("Habitat", Field::Unused),
    ("Treasure", Field::Unused),
    ("Environment", Field::Unused),
];

fn labelled(text: &str, same: fn(&str, &str) -> bool) -> Option<(Field, &str)> {
    LABELS.iter().find_map(|&(label, field)| {
        let (start, rest) = text.split_at_checked(label.len())?;
        (same(start, label) && !rest.starts_with(char::is_alphabetic)).then_some((field, rest))
    })
}

/// The field that a line starts, and its value.
pub fn field(line: &str) -> Option<(Field, &str)> {
    let (field, rest) = labelled(line, str::eq_ignore_ascii_case)?;
    let value = rest.trim_start_matches([' ', ':', '.']);
    // Wrapped wording can start a line with "hit points", and a trait can be named Speed Burst.
    let figure = matches!(field, Field::Ac | Field::Hp | Field::Initiative | Field::Challenge);
    let worded =
        figure && !value.is_empty() && !value.starts_with(|first: char| first.is_numeric() || "+-—(".contains(first));
    let wrapped =
        (worded || value.is_empty()) && (line.starts_with(char::is_lowercase) || rest.starts_with(['.', ',']));
    // A trait has wording after its full stop, and `Speed 30ft.` has none.
    let names_trait = |name: &str| match name.get(line.len() - rest.len()..) {
        Some("") | None => rest.starts_with(". The "),
        Some(more) => line.len() > name.len() + 1 && !pattern!(r"^[^(]*[\d,]").is_match(more),
    };
    let value = if matches!(field, Field::Resist | Field::Immune | Field::Vulnerable) {
        value.strip_prefix("to ").unwrap_or(value)
    } else {
        value
    };
    (!wrapped && !entries::plain_name(line).is_some_and(names_trait)).then_some((field, value))
}

/// `AC 17 Initiative +7 (17)` is two fields, and some pastes have them all on one line.
pub fn split_fields(line: &str) -> Vec<String> {
    let Some((_, value)) = field(line).or_else(|| abilities::starts(line).then_some((Field::Unused, line))) else {
        return vec![line.into()];
    };
    let (mut parts, mut start, mut from, mut depth) = (Vec::new(), 0, line.len() - value.len(), 0);
    for (at, letter) in line.char_indices() {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        if at < from || letter != ' ' || depth > 0 {
            continue;
        }
        let rest = &line[at + 1..];
        let next = labelled(rest, |a, b| a == b)
            .filter(|(field, value)| *field != Field::Saves || value.chars().take(20).any(|sign| "+-".contains(sign)));
        let scores = || {
            ["STR ", "Str ", "MOD ", "Mod "].iter().any(|first| rest.starts_with(first))
                && line[start..].starts_with("Speed")
        };
        if next.is_some() || scores() {
            parts.push(line[start..at].to_owned());
            (start, from) = (at + 1, next.map_or(at + 1, |(_, value)| line.len() - value.len()));
        }
    }
    parts.push(line[start..].to_owned());
    parts
}

#[derive(Default)]
pub struct Header {
    values: BTreeMap<Field, String>,
    abilities: String,
}

/// The header and the lines after it. `above` are the lines between the name and the first figure.
pub fn read<'a>(above: &[Line], lines: &'a [Line]) -> (Header, &'a [Line]) {
    let (mut header, mut open) = (Header::default(), None::<Field>);
    for (field, value) in above.iter().filter_map(|line| field(&line.text)) {
        header.values.insert(field, value.into());
    }
    // Some sites put the table of abilities first.
    let table = above.iter().skip_while(|line| !abilities::starts(&line.text));
    table.take_while(|line| abilities::is_part(&line.text)).for_each(|line| header.abilities.extend([&line.text, " "]));
    for (place, line) in lines.iter().enumerate() {
        let text = line.text.as_str();
        let waiting =
            open.is_some_and(|open| header.get(open).is_empty() || header.get(open).trim_end().ends_with([',', ';']));
        let bonuses = matches!(open, Some(Field::Saves | Field::Skills)) && !abilities::has_scores(text);
        let saves = field(text).is_some_and(|(_, value)| value.is_empty() || value.contains(char::is_alphabetic));
        let waits_for_number = waiting && !text.contains(char::is_alphabetic);
        if !bonuses && !saves && !waits_for_number && abilities::is_part(text) {
            header.abilities.extend([text, " "]);
            open = None;
        } else if let Some((field, value)) = field(text).filter(|(field, _)| !header.is_closed(*field)) {
            let joined = header.values.entry(field).or_default();
            joined.extend([if joined.is_empty() { "" } else { "; " }, value]);
            open = Some(field);
        } else if entries::section(text).is_some() || (!waiting && entries::name(line, lines.get(place + 1)).is_some())
        {
            return (header, &lines[place..]);
        } else if let Some(open) = open.filter(|_| line.heading == 0) {
            entries::join(header.values.entry(open).or_default(), text);
        }
    }
    (header, &[])
}

impl Header {
    pub fn get(&self, field: Field) -> &str {
        self.values.get(&field).map_or("", String::as_str)
    }

    /// A second "Speed" is a trait of that name.
    fn is_closed(&self, field: Field) -> bool {
        !matches!(field, Field::Resist | Field::Immune | Field::Vulnerable | Field::Unused)
            && self.values.contains_key(&field)
    }

    pub fn challenge(&self) -> Option<Challenge> {
        prose::challenge(&self.figure(Field::Challenge))
    }

    /// With a number mended that a PDF has split, as in `1 36 (16d10 + 48)`.
    fn figure(&self, field: Field) -> Cow<'_, str> {
        let split =
            if field == Field::Hp { pattern!(r"^(\d\d?) (\d\d?)( ?\(|$)") } else { pattern!(r"^([123]) (\d)( ?\(|$)") };
        split.replace(self.get(field), "$1$2$3")
    }

    pub fn fill(&self, found: &mut Found) -> Result<(), Refusal> {
        abilities::read(&self.abilities, found)?;
        let ac = &*self.figure(Field::Ac);
        monster::armor_class(found, prose::number(ac).filter(|_| ac.starts_with(char::is_numeric)));
        if found.sheet.ac.is_some() && (prose::is_formula(ac) || pattern!(r"^\d+\b.*[(, ]\d\d\b").is_match(ac)) {
            monster::formula(found, Figure::Ac, ac);
        }
        monster::hit_points(found, &format!("{} ({})", self.figure(Field::Hp), self.get(Field::HitDice)));
        monster::speed(found, prose::speeds(self.get(Field::Speed)));
        let sheet = &mut found.sheet;
        prose::armor(sheet, ac);
        prose::armor(sheet, self.get(Field::Gear));
        sheet.initiative =
            prose::number(self.get(Field::Initiative)).filter(|&bonus| bonus != sheet.abilities.modifier(Ability::Dex));
        sheet.saves.extend(prose::saves(self.get(Field::Saves)));
        sheet.skills = prose::skills(self.get(Field::Skills));
        for (field, defence) in [
            (Field::Resist, Defence::Resist),
            (Field::Immune, Defence::Immune),
            (Field::Vulnerable, Defence::Vulnerable),
        ] {
            prose::defences(found, defence, self.get(field));
        }
        Ok(())
    }
}
