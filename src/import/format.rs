//! Tells a file's format from its content, and hands it to that format's reader.

use serde_json::Value;

use super::loose::Loose;
use super::pasted::Pasted;
use super::{Found, Reading, beyond, fight_club, foreign, foundry, initiative, obsidian, open5e, party, srd, tools};
use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::store::Archive;
use crate::word::listed;

pub const FORMATS: [&str; 11] = [
    "pasted stat blocks",
    "D&D Beyond character JSON",
    "Foundry VTT dnd5e actor JSON",
    "5etools bestiary JSON",
    "5e-bits SRD JSON",
    "Open5e JSON",
    "Obsidian's Fantasy Statblocks",
    "Fight Club 5 compendium XML",
    "Improved Initiative backups",
    "party sheets (CSV, TSV or xlsx, with headings such as Name, Level and Con)",
    "its own campaign JSON",
];

const UNKNOWN: &str = "Its format is not one that is known.";

fn unknown(cause: &str) -> Refusal {
    Refusal::new(format!("{cause} Woundbook reads {}.", listed(FORMATS, "and")))
}

fn not_read(what: &str) -> Refusal {
    unknown(&format!("It is {what}."))
}

/// Whether this is a note that has a stat block for Fantasy Statblocks.
pub fn is_note(bytes: &[u8]) -> bool {
    !obsidian::blocks(&crate::text::decode(bytes)).is_empty()
}

/// Adds a file's creatures to `reading`. It is refused only if it cannot be read at all.
pub fn read(bytes: &[u8], reading: &mut Reading) -> Result<(), Refusal> {
    let unmarked = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    if Archive::recognises(unmarked) && std::str::from_utf8(unmarked).is_ok() {
        return Archive::read(unmarked).map(|archive| reading.archive = Some(archive));
    } else if bytes.len() > limits::IMPORT {
        refuse!("It is larger than {} MB, the most that is imported at once. Split it.", limits::IMPORT >> 20);
    }
    if let Some(what) = foreign::of_bytes(bytes) {
        return Err(not_read(what));
    }
    let before = reading.count();
    match bytes {
        [b'P', b'K', 3, 4, ..] => party::read_workbook(bytes, reading)?,
        [b'%', b'P', b'D', b'F', ..] => refuse!("It is a PDF. Copy the stat block out of it, and paste that."),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => refuse!("It is an old or locked Office file. Save it as xlsx or CSV."),
        _ => text(&crate::text::decode(bytes), reading)?,
    }

    if reading.count() == before && reading.archive.is_none() {
        return Err(unknown("There are no creatures in it."));
    }
    Ok(())
}

fn text(text: &str, reading: &mut Reading) -> Result<(), Refusal> {
    if text.trim().is_empty() {
        return Err(unknown("It is empty."));
    }
    if text.matches('\0').count() > 8 {
        return Err(unknown("It is not text, or is UTF-16 with no byte-order mark: save it as UTF-8."));
    }
    // JSON that is copied out of a chat comes in a code fence, and sometimes under a comment.
    if let Some(start) = super::prose::pattern!(r#"^\s*(?:(?:```|//).*\s+)*(\{\s*["'}/]|\[\s*[{\]])"#)
        .captures(text)
        .and_then(|found| found.get(1))
    {
        let text = text[start.start()..].trim_end().trim_end_matches('`');
        // A campaign in a code fence, or in another encoding.
        if Archive::recognises(text.as_bytes()) {
            return Archive::read(text.as_bytes()).map(|archive| reading.archive = Some(archive));
        }
        let weight =
            |byte| [(b',', 1), (b'[', 2), (b'{', 4)].iter().find(|(mark, _)| *mark == byte).map_or(0, |it| it.1);
        if text.bytes().map(weight).sum::<usize>() > limits::JSON_VALUES {
            refuse!("It has more values than are read at once (about {}). Split it.", limits::JSON_VALUES);
        }
        // Foundry's older packs hold one actor a line.
        let values = serde_json::Deserializer::from_str(text).into_iter().collect::<Result<Vec<Value>, _>>();
        let values = values.map_err(|error| {
            let cure = if error.is_eof() { "It is cut short: copy or save all of it" } else { "Export it again" };
            Refusal::new(format!("It is not valid JSON: {error}. {cure}."))
        })?;
        return json(&<[Value; 1]>::try_from(values).map_or_else(Value::Array, |[one]| one), reading);
    }
    if text.bytes().filter(|byte| b"\n\r".contains(byte)).count() - text.matches("\r\n").count() > limits::IMPORT_LINES
    {
        refuse!("It has more than {} lines, the most that are read at once. Split it.", limits::IMPORT_LINES);
    }
    match foreign::xml_root(text).as_deref() {
        Some("compendium" | "monster") => return fight_club::read(text, reading),
        Some(root) => return Err(not_read(foreign::of_xml(root))),
        None => {}
    }
    let blocks = obsidian::blocks(text);
    if !blocks.is_empty() {
        obsidian::read(&blocks, reading);
        return Ok(());
    } else if let Some(what) = foreign::of_text(text) {
        return Err(not_read(what));
    }
    // A stat block's table of abilities has headings too, but none for names.
    let table = party::separator(text);
    if let Some(pasted) = table.is_none_or(|(_, named)| !named).then(|| Pasted::find(text)).flatten() {
        pasted.read(reading)?;
        // Prose about the game has a stat block's words, and none of its figures.
        let wordy = |found: &Found| found.needs.len() == 2 && found.sheet.max_hp.is_none();
        return if reading.skipped.is_empty() && reading.found.iter().all(wordy) {
            Err(unknown(UNKNOWN))
        } else {
            Ok(())
        };
    }
    party::read_text(text, table.ok_or_else(|| unknown(UNKNOWN))?.0, reading)
}

fn json(json: &Value, reading: &mut Reading) -> Result<(), Refusal> {
    let list = ["actors", "characters", "data"].iter().map(|&key| &json[key]).find(|list| list.is_array());
    let entries = super::monster::items(list.unwrap_or(json));
    if initiative::is_backup(json) {
        initiative::read_backup(json, reading);
    } else if entries.iter().any(|entry| one_creature(entry).is_some()) {
        reading.expect(entries.len());
        for entry in entries.iter().take(limits::MONSTERS + 1) {
            match one_creature(entry) {
                Some((json, name, read)) => reading.add(name, read(json)),
                None => reading.add(entry["name"].text(), Err(Refusal::new("This entry is not a creature."))),
            }
        }
    } else if tools::recognises(json) {
        tools::read(json, reading);
    } else if open5e::recognises(json) {
        open5e::read(json, reading);
    } else if srd::recognises(json) {
        srd::read(json, reading);
    } else if json["success"] == false {
        refuse!("It is D&D Beyond's refusal, not a character. Make the character public, and save the page again.");
    } else {
        return Err(not_read(foreign::of_json(json).unwrap_or("JSON, but of no kind that is known")));
    }
    Ok(())
}

type Reader = fn(&Value) -> Result<Found, Refusal>;

/// A creature of a format that has one to a file, out of its envelope, with its name and its reader.
fn one_creature(json: &Value) -> Option<(&Value, &str, Reader)> {
    let inside =
        [json, &json["data"], &json["character"], &json["actor"], json.at("ddb.character"), json.at("data.character")];
    inside.into_iter().find_map(|json| match () {
        () if beyond::recognises(json) => Some((json, json["name"].text(), beyond::creature as Reader)),
        () if foundry::recognises(json) => Some((json, json["name"].text(), foundry::creature as Reader)),
        () if initiative::recognises(json) => Some((json, initiative::name(json), initiative::creature as Reader)),
        () => None,
    })
}
