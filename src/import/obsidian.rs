//! Notes of Obsidian's Fantasy Statblocks: YAML in a `statblock` fence, or in a note's front matter.
//!
//! Each block becomes a 5etools monster, since that reader knows how one monster builds on another.

use itertools::Itertools;
use serde_json::{Map, Value, json};
use strum::VariantArray;

use super::loose::Loose;
use super::monster::{items, text};
use super::prose::{pattern, tidy};
use super::{Reading, html, tools};
use crate::creature::Ability;
use crate::limits;
use crate::refusal::{Refusal, refuse};

const SECTIONS: [(&str, &str); 6] = [
    ("traits", "trait"),
    ("actions", "action"),
    ("bonus_actions", "bonus"),
    ("reactions", "reaction"),
    ("legendary_actions", "legendary"),
    ("mythic_actions", "mythic"),
];

/// The YAML of each stat block in a note.
pub fn blocks(note: &str) -> Vec<String> {
    if !pattern!(r#"(?i-u)statblock|stats"?:"#).is_match(note) {
        return Vec::new();
    }
    let note = note.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
    let (mut blocks, mut lines) = (Vec::new(), note.lines());
    while let Some(line) = lines.next().filter(|_| blocks.len() <= limits::MONSTERS) {
        // In a callout every line has the fence's own margin.
        let Some(fence) = pattern!(r"(?i-u)^([> \t]*)(?:```+|~~~+) *statblock\s*$").captures(line) else { continue };
        let inside = lines.by_ref().take_while(|line| !pattern!(r"^[> \t]*(?:```|~~~)").is_match(line));
        let bare = |line: &'_ str| {
            line.strip_prefix(&fence[1]).or(line.strip_prefix(fence[1].trim_end())).unwrap_or(line).to_owned()
        };
        blocks.push(inside.map(bare).join("\n"));
    }
    let front = note.trim_start().strip_prefix("---").and_then(|rest| rest.split("\n---").next());
    let is_block = |yaml: &&str| {
        pattern!(r#"(?im-u)^"?stats"?: *(?:\[|$)"#).is_match(yaml)
            && pattern!(r#"(?im-u)^"?(?:name|hp)"?:"#).is_match(yaml)
    };
    let bare = || Some(&*note).filter(|note| pattern!(r#"\A\s*"?[\w_]+"?: "#).is_match(note));
    let own = front.or_else(bare).filter(is_block);
    // A fence beside front matter only says where to show it.
    if own.is_some() {
        blocks.retain(|block| is_block(&block.as_str()));
    }
    blocks.extend(own.filter(|_| blocks.is_empty()).map(String::from));
    blocks
}

pub fn read(blocks: &[String], reading: &mut Reading) {
    let (mut rows, mut budget) = (Vec::new(), limits::JSON_VALUES);
    for block in blocks {
        match parse(block, &mut budget).and_then(|block| row(&block)) {
            Ok(row) => rows.push(row),
            Err(refusal) => {
                let name = pattern!(r#"(?im-u)^"?(?:name|monster|creature)"?:"#).find(block);
                let name = name.and_then(|key| block[key.end()..].lines().next()).unwrap_or_default();
                reading.add(name.trim_matches([' ', '"', '\'']), Err(refusal));
            }
        }
    }
    tools::read(&rows.into(), reading);
}

/// `budget` is how many more values the note may have.
fn parse(yaml: &str, budget: &mut usize) -> Result<Value, Refusal> {
    // Links are not YAML, so they go first, as they do in the plugin.
    let links = pattern!(
        r"!?\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]|!?\[([^\[\]]*)\]\([^()]*\)",
        r"|<STATBLOCK-\w+-LINK>(?:[^<>|]*\|)?([^<>]*)<STATBLOCK-\w+-LINK>"
    );
    let yaml = links.replace_all(yaml, "$1$2$3");
    // A stat block's dash for "none" would start a list.
    let yaml = pattern!(r"(?m)^([\w_]+): +-[ \t]*$").replace_all(&yaml, "$1:");
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! { max_depth: limits::NESTING, max_nodes: (*budget).min(limits::YAML_VALUES) },
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: limits::ENTRIES },
        duplicate_keys: serde_saphyr::DuplicateKeyPolicy::LastWins,
        reject_unsupported_tags: false,
        strict_booleans: true,
        strict_indentation: false,
        with_snippet: false,
    };
    let block: Value = serde_saphyr::from_str_with_options(&yaml, options).map_err(|error| {
        Refusal::new(format!("Its stat block is not YAML that can be read: {error}. Mend it in the note."))
    })?;
    *budget = budget.saturating_sub(size(&block));
    let Value::Object(fields) = block else { refuse!("Its stat block has no fields.") };
    Ok(fields.into_iter().map(|(key, value)| (key.to_lowercase(), value)).collect::<Map<_, _>>().into())
}

fn size(value: &Value) -> usize {
    1 + value.each().map(size).sum::<usize>()
}

/// Any value as words. An unquoted colon makes a map of what was meant as a sentence.
fn words(value: &Value, joint: &str) -> String {
    match value {
        Value::Array(list) => list.iter().map(|item| words(item, joint)).join(joint),
        Value::Object(map) if map.contains_key("name") && map.contains_key("desc") => {
            format!("{} {}", text(&value["name"]), words(&value["desc"], joint))
        }
        Value::Object(map) => map.iter().map(|(key, value)| format!("{key}: {}", words(value, ", "))).join(joint),
        _ => text(value),
    }
}

/// `{name, desc}`, or the older `[name, desc]`.
fn entries(list: &Value) -> Vec<Value> {
    let entry = |item: &Value| {
        let (name, desc) = match item {
            Value::Array(parts) => (text(parts.first()?), parts[1..].iter().map(|part| words(part, ", ")).join(", ")),
            Value::Object(map) if map.contains_key("name") || map.contains_key("desc") => {
                let inner =
                    item["traits"].each().map(|it| format!("\n{}. {}", text(&it["name"]), words(&it["desc"], " ")));
                (text(&item["name"]), words(&item["desc"], "\n") + &inner.collect::<String>())
            }
            Value::Object(map) => map.iter().next().map(|(name, desc)| (name.clone(), words(desc, "\n")))?,
            _ => return None,
        };
        let desc = html::paragraphs(&desc.replace("`dice: ", "").replace('`', ""));
        let lines = desc.lines().map(|line| line.trim().trim_start_matches("- ")).filter(|line| !line.is_empty());
        // The plugin's template, left as it came.
        (!name.starts_with('<')).then(|| json!({ "name": name, "entries": lines.collect_vec() }))
    };
    let has_only = |item: &Value, key| item.as_object().is_some_and(|it| it.len() == 1 && it.contains_key(key));
    let mut whole = Vec::<Value>::new();
    for item in list.each().take(2 * limits::ENTRIES + 1) {
        match whole.last_mut() {
            // A dash too many puts the `desc` in an item of its own.
            Some(last) if has_only(last, "name") && has_only(item, "desc") => last["desc"] = item["desc"].clone(),
            _ => whole.push(item.clone()),
        }
    }
    whole.iter().take(limits::ENTRIES + 1).filter_map(entry).collect()
}

fn row(block: &Value) -> Result<Value, Refusal> {
    let layout = format!("{} {}", text(&block["layout"]), text(&block["statblock"]));
    if let Some(game) = pattern!(r"(?i-u)pathfinder|pf[12]e?\b|13th age|fate core|daggerheart|bunkers").find(&layout) {
        refuse!("Its layout is for another game: {}.", game.as_str());
    }
    let base = ["monster", "creature", "extends"].iter().find_map(|&key| items(&block[key]).first()).map(text);
    let name = Some(text(&block["name"])).filter(|name| !name.is_empty());
    let changes = ["stats", "hp", "ac", "cr", "actions", "actions+", "traits", "traits+"]
        .iter()
        .any(|&key| !block[key].is_null());
    if let Some(base) = base.as_ref().filter(|&base| !changes && name.as_ref().is_none_or(|name| name == base)) {
        refuse!("Its stat block only shows {base}, which is defined elsewhere.");
    }
    let mut row = json!({ "name": name.or(base.clone()) });
    let mut put = |key: &str, value: String| {
        if !value.trim().is_empty() {
            row[key] = tidy(&value).into();
        }
    };
    let line = |key: &str| words(&block[key], ", ");
    let beside = |key: &str, remark: &str| match (line(key), line(remark)) {
        (figure, remark) if figure.is_empty() || remark.is_empty() => figure,
        (figure, remark) => format!("{figure} ({remark})"),
    };
    for (ours, theirs) in [
        ("size", "size"),
        ("type", "type"),
        ("speed", "speed"),
        ("cr", "cr"),
        ("save", "saves"),
        ("skill", "skillsaves"),
        ("gear", "gear"),
        ("resist", "damage_resistances"),
        ("immune", "damage_immunities"),
        ("vulnerable", "damage_vulnerabilities"),
        ("conditionImmune", "condition_immunities"),
        ("legendaryHeader", "legendary_description"),
        ("initiative", "modifier"),
        ("initiative", "initiative"),
    ] {
        put(ours, line(theirs));
    }
    put("ac", beside("ac", "ac_class"));
    put("hp", if block["hp"].is_null() { line("hit_dice") } else { beside("hp", "hit_dice") });
    let stats = &block["stats"];
    if stats.is_array() && !matches!(items(stats).len(), 0 | 6) {
        refuse!("Its stats are {} numbers, and not the six ability scores.", items(stats).len());
    }
    for (place, &ability) in Ability::VARIANTS.iter().enumerate() {
        let by_name = stats
            .as_object()
            .into_iter()
            .flatten()
            .find(|(key, _)| key.to_lowercase().starts_with(<&str>::from(ability)));
        put(ability.into(), text(by_name.map_or(&stats[place], |it| it.1)));
    }
    sections(block, base, &mut row);
    Ok(row)
}

/// Over another monster, an entry takes the place of one of its name. `actions+` adds, and `actions-` takes away.
fn sections(block: &Value, base: Option<String>, row: &mut Value) {
    let mut changes = Map::new();
    for (theirs, ours) in SECTIONS {
        let of = |sign: &str| entries(&block[format!("{theirs}{sign}")]);
        let mut own = [of(""), of("~")].concat();
        if ours == "trait" {
            let lair = entries(&block["lair_actions"]).into_iter().map(|it| match text(&it["name"]).as_str() {
                "" => words(&it["entries"], "\n"),
                name => format!("{name}. {}", words(&it["entries"], " ")),
            });
            let whole =
                [("Spellcasting", words(&block["spells"], "\n")), ("Lair Actions", lair.collect_vec().join("\n"))];
            own.extend(
                whole.iter().filter(|it| !it.1.is_empty()).map(|(name, text)| json!({ "name": name, "entries": text })),
            );
        }
        if base.is_none() {
            row[ours] = [own, of("+")].concat().into();
            continue;
        }
        let gone = block[format!("{theirs}-")]
            .each()
            .map(|it| json!({ "mode": "removeArr", "names": it.get("name").unwrap_or(it) }));
        let own = own.into_iter().map(|it| json!({ "mode": "replaceOrAppendArr", "replace": it["name"], "items": it }));
        let added = json!({ "mode": "appendArr", "items": of("+") });
        changes.insert(ours.into(), gone.take(limits::ENTRIES).chain(own).chain([added]).collect());
    }
    if let Some(base) = base {
        row["_copy"] = json!({ "name": base, "_mod": changes });
    }
}
