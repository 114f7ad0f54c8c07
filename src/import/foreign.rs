//! Formats that are not read, each named as what it is so that no other reader makes something of it.

use serde_json::Value;

use super::loose::Loose;
use super::monster::items;
use super::prose::pattern;

pub fn of_bytes(bytes: &[u8]) -> Option<&'static str> {
    let holds = |name: &[u8]| bytes[bytes.len().saturating_sub(1 << 16)..].windows(name.len()).any(|part| part == name);
    Some(match bytes {
        [0x89, b'P', b'N', b'G', ..] | [0xff, 0xd8, 0xff, ..] | [b'G', b'I', b'F', b'8', ..] => "a picture",
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => "a picture",
        [0x1f, 0x8b, ..] | [b'7', b'z', 0xbc, ..] | [b'R', b'a', b'r', b'!', ..] => {
            "a packed archive, to be unpacked first"
        }
        [b'P', b'K', 3, 4, ..] if holds(b"word/document.xml") => "a Word document, whose text can be pasted",
        [b'{', b'\\', b'r', b't', b'f', ..] => "an RTF document, whose text can be pasted",
        _ if bytes.starts_with(b"SQLite format 3") => {
            "an SQLite database, such as a campaign file, which is opened and not imported"
        }
        _ => return None,
    })
}

/// The name of the outermost element, in lower case, if the text is XML and not a web page.
pub fn xml_root(text: &str) -> Option<String> {
    let start = pattern!(r"\A\s*(?:```\w*\s+)?(<\?(?i-u:xml)[^>]*>)?(?:\s|<!--[^>]*>|<!DOCTYPE[^>]*>)*<([\w\d:_-]+)");
    let found = start.captures(text)?;
    let root = found[2].to_lowercase();
    let known = ["compendium", "monster", "pc", "characters", "campaign", "collection", "root", "character"];
    (root != "html" && (found.get(1).is_some() || known.contains(&root.as_str()))).then_some(root)
}

pub fn of_xml(root: &str) -> &'static str {
    match root {
        "pc" | "characters" => "a Fight Club character",
        "campaign" => "a Game Master 5 campaign",
        "collection" => "a list of Fight Club compendiums, with no monsters of its own",
        "root" => "Fantasy Grounds XML",
        "character" | "elements" => "a character builder's XML",
        _ => "XML, but no Fight Club compendium",
    }
}

pub fn of_text(text: &str) -> Option<&'static str> {
    let kinds = [
        (
            pattern!(r"(?m)^(?:```|~~~)+ *(?:ds-statblock|ds-sb|pf2e-stats|sf2e-stats)"),
            "a note with another game's stat block",
        ),
        (
            pattern!(r"(?m)^\[\[?(?:injuries|feats|features|classes|conditions)\.[\w-]+[\].]"),
            "a rule pack, which the Rules page or woundbook rules takes",
        ),
        (pattern!(r"begin\{(?:DndMonster|monsterbox)\}"), "LaTeX"),
        (pattern!(r"(?m)^_id: [\w\d]{16}\r?$"), "the YAML source of a Foundry pack, and not an actor's exported JSON"),
        (
            pattern!(r"\A(?:[\w_]+:.*\s+|- .*\s+)*(?:armor_class|hit_points|hitPoints|armorClass): "),
            "YAML, but not that of Fantasy Statblocks",
        ),
    ];
    kinds.into_iter().find(|(pattern, _)| pattern.is_match(text)).map(|kind| kind.1)
}

pub fn of_json(json: &Value) -> Option<&'static str> {
    let first = items(json.get("data").unwrap_or(json)).first()?;
    let kinds = [
        ("strPoints", "a monster of Tetra-cube's generator, whose Markdown can be pasted"),
        ("attribs", "a Roll20 character"),
        ("character.attribs", "a Roll20 character"),
        ("averageHitPoints", "a D&D Beyond monster, whose page can be pasted"),
        ("stats.abilityScores", "a CritterDB creature"),
        ("creatures", "a bestiary of CritterDB or the like"),
        ("build.ancestry", "a Pathbuilder character"),
        ("fields.name", "a dump of a database such as Open5e's, and not what its API gives"),
        ("spell", "5etools data with no monsters"),
        ("item", "5etools data with no monsters"),
    ];
    kinds.into_iter().find(|(path, _)| !first.at(path).is_null()).map(|kind| kind.1)
}
