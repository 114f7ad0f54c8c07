//! The monsters of a Fight Club 5 or Game Master 5 compendium, each put as a 5etools monster.

use itertools::Itertools;
use quick_xml::Reader;
use quick_xml::events::Event;
use serde_json::{Value, json};

use super::prose::{self, pattern};
use super::{Reading, tools};
use crate::creature::Timing;
use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::word::counted;

#[derive(Default)]
struct Element {
    /// In lower case.
    tag: String,
    category: String,
    text: String,
    children: Vec<Element>,
}

impl Element {
    fn all<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = &'a str> {
        self.children.iter().filter(move |child| child.tag == tag).map(|child| child.text.trim())
    }

    fn get<'a>(&'a self, tag: &'a str) -> &'a str {
        self.all(tag).next().unwrap_or_default()
    }
}

pub fn read(xml: &str, reading: &mut Reading) -> Result<(), Refusal> {
    let mut reader = Reader::from_str(xml);
    (reader.config_mut().expand_empty_elements, reader.config_mut().allow_dangling_amp) = (true, true);
    let (mut open, mut rows, mut elements, mut others) = (Vec::<Element>::new(), Vec::new(), 0, 0);
    loop {
        let event = reader.read_event().map_err(|error| {
            let line = 1 + xml.bytes().take(reader.error_position() as usize).filter(|&byte| byte == b'\n').count();
            Refusal::new(format!("It is not valid XML at line {line}: {error}. Mend it, or export it again."))
        })?;
        match (event, open.last_mut()) {
            (Event::Start(start), _) => {
                elements += 1;
                if open.len() == limits::NESTING || elements > limits::JSON_VALUES {
                    refuse!(
                        "It has more than {} elements, or they nest more than {} deep. Split it.",
                        limits::JSON_VALUES,
                        limits::NESTING
                    );
                }
                let category = start.try_get_attribute("category").ok().flatten().map(|it| it.value.to_lowercase());
                open.push(Element {
                    tag: start.name().0.to_lowercase(),
                    category: category.unwrap_or_default(),
                    ..Element::default()
                });
            }
            (Event::Text(text), Some(element)) => element.text.push_str(&text),
            (Event::CData(text), Some(element)) => element.text.push_str(&text),
            (Event::GeneralRef(name), Some(element)) => {
                element.text.push_str(&html_escape::decode_html_entities(&format!("&{};", &*name)))
            }
            (Event::End(_), _) => match (open.pop(), open.len()) {
                (Some(element), 0 | 1) if element.tag == "monster" => {
                    rows.extend((rows.len() <= limits::MONSTERS).then(|| row(&element)))
                }
                (Some(_), 1) if open[0].tag != "monster" => others += 1,
                (Some(element), depth @ 1..) => open[depth - 1].children.push(element),
                _ => {}
            },
            (Event::Eof, Some(_)) => refuse!("It is XML that is cut short. Copy or save all of it."),
            (Event::Eof, None) => break,
            _ => {}
        }
    }
    if rows.is_empty() {
        refuse!("It is a Fight Club compendium with no monsters. Its spells, items and classes are not read.");
    } else if others > 0 {
        reading.remarks.push(format!(
            "Only the compendium's monsters are read, and not its {}.",
            counted(others, "other element")
        ));
    }
    tools::read(&rows.into(), reading);
    Ok(())
}

fn row(monster: &Element) -> Value {
    let mut row = json!({ "initiative": monster.get("init") });
    let same = ["name", "size", "type", "ac", "hp", "speed", "str", "dex", "con", "int", "wis", "cha", "cr"];
    same.into_iter().for_each(|key| row[key] = monster.get(key).into());
    for key in ["save", "skill", "resist", "immune", "vulnerable", "conditionImmune"] {
        row[key] = monster.all(&key.to_lowercase()).join(", ").into();
    }
    // The app's way to write a rating of 0 that gives no experience.
    if monster.get("cr") == "00" {
        row["cr"] = "0".into();
    }
    let mut lists = ["trait", "action", "bonus", "reaction", "legendary"].map(|key| (key, Vec::new()));
    let (mut lair, mut heading) = (Vec::new(), String::new());
    for (place, element) in monster.children.iter().enumerate() {
        let Some(mut list) = lists.iter().position(|list| list.0 == element.tag) else { continue };
        let (mut name, mut text) = (element.get("name").to_owned(), wording(element));
        if monster.children[..place].last().is_none_or(|last| last.tag != element.tag) {
            heading.clear();
        }
        // An entry with only a name heads those after it.
        if pattern!(r"(?i-u)^(?:(?:lair|bonus|mythic|legendary) actions|regional effects)$").is_match(&name) {
            heading = std::mem::take(&mut name).to_lowercase();
        }
        if heading.starts_with("regional") || name.eq_ignore_ascii_case("source") || text.is_empty() {
            continue;
        } else if heading.starts_with("lair") || element.category == "lair" {
            lair.push(if name.is_empty() { text } else { format!("{name}. {}", text.replace('\n', " ")) });
            continue;
        }
        let bonus = pattern!(r"(?i-u) ?\(bonus action\)");
        if element.tag == "action" && (heading.starts_with("bonus") || bonus.is_match(&name)) {
            (list, name) = (2, bonus.replace(&name, "").into_owned());
        }
        if element.tag != "trait" && !prose::action(&name, &text, Timing::Action).is_playable() {
            text.insert_str(0, &attack(element.get("attack")).unwrap_or_default());
        }
        lists[list].1.push(json!({ "name": name + &limit(element.get("recharge")), "entries": text }));
    }
    let casts = lists.iter().flat_map(|list| &list.1).any(|entry| entry["name"].to_string().contains("pellcasting"));
    let whole =
        [("Lair Actions", lair.join("\n")), ("Spellcasting", if casts { String::new() } else { spells(monster) })];
    lists[0].1.extend(
        whole.iter().filter(|it| !it.1.is_empty()).map(|(name, text)| json!({ "name": name, "entries": text })),
    );
    lists.into_iter().for_each(|(key, entries)| row[key] = entries.into());
    row
}

fn wording(entry: &Element) -> String {
    entry
        .all("text")
        .flat_map(|text| text.split(['\n', '\r']))
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .join("\n")
}

/// `Bite|+4|1d6+2` in words.
fn attack(roll: &str) -> Option<String> {
    let (_, to_hit, damage) = roll.split('|').collect_tuple()?;
    Some(format!("Attack Roll: {:+}. Hit: {damage} damage. ", prose::number(to_hit)?))
}

/// `D5`, `3/DAY` or `SHORT`, as it follows a name.
fn limit(recharge: &str) -> String {
    match recharge.to_lowercase().as_str() {
        "" => String::new(),
        rest @ ("short" | "long") => format!(" (Recharges after a {rest} rest)"),
        other => other.strip_prefix('d').map_or(format!(" ({other})"), |face| format!(" (Recharge {face})")),
    }
}

/// The list does not say which spell is of which level, so all stand under the first that has slots.
fn spells(monster: &Element) -> String {
    let (names, slots) = (monster.get("spells"), monster.get("slots").split(',').take(9));
    let levels =
        (1..).zip(slots).filter_map(|(level, count)| Some((level, prose::number(count).filter(|&it| it > 0)?)));
    let lists = levels.map(|(level, count)| format!("Level {level} ({count} slots): {names}")).join("\n");
    match () {
        () if names.is_empty() => String::new(),
        () if lists.is_empty() => format!("At will: {names}"),
        () => lists,
    }
}
