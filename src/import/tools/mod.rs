//! 5etools bestiary JSON: a file with a `monster` list, a bare list, or one monster.

mod copy;
mod tags;

use itertools::Itertools;
use serde_json::Value;
use strum::VariantArray;

use super::monster::{self, figure, items, text};
use super::prose::{self, Defence, Entry};
use super::{Figure, Found, Need, Reading};
use crate::creature::{Ability, Armor, Rank, Sheet, Size, Timing};
use crate::refusal::{Refusal, refuse};
use copy::{Copier, INHERITED, Resolved};

const SECTIONS: [(&str, Option<Timing>); 6] = [
    ("trait", None),
    ("action", Some(Timing::Action)),
    ("bonus", Some(Timing::Bonus)),
    ("reaction", Some(Timing::Reaction)),
    ("legendary", Some(Timing::Legendary)),
    ("mythic", Some(Timing::Legendary)),
];

const DEFENCES: [(&str, Defence); 4] = [
    ("resist", Defence::Resist),
    ("immune", Defence::Immune),
    ("conditionImmune", Defence::Immune),
    ("vulnerable", Defence::Vulnerable),
];

pub fn recognises(json: &Value) -> bool {
    let is_monster = |row: &Value| {
        row.get("_copy").is_some() || ["name", "hp", "ac", "str"].iter().all(|key| row.get(key).is_some())
    };
    json["monster"].is_array() || rows(json).iter().take(10).any(is_monster)
}

pub fn read(json: &Value, reading: &mut Reading) {
    let rows = rows(json);
    let versions = rows.iter().flat_map(versions).take(crate::limits::MONSTERS + 1).collect_vec();
    let mut copier = Copier::new(rows);
    reading.expect(rows.len() + versions.len());
    for row in rows.iter().chain(&versions).take(crate::limits::MONSTERS + 1) {
        let mut read = copier.resolve(row).and_then(|it| monster(it, json));
        if let (Ok(found), true) = (&mut read, items(&row["_versions"]).iter().any(|it| it.get("name").is_none())) {
            found.note(Figure::Other, "Its versions that are made from a template are left out.");
        }
        reading.add(&text(&row["name"]), read);
    }
}

/// Each of a monster's `_versions`, as a copy of it.
fn versions(row: &Value) -> impl Iterator<Item = Value> {
    let of = ["name", "source"].map(|key| text(&row[key]).chars().take(2 * crate::limits::NAME).collect::<String>());
    items(&row["_versions"]).iter().filter(|it| it.get("name").is_some()).map(move |version| {
        let mut copy = version.clone();
        copy["_copy"] = serde_json::json!({ "name": of[0], "source": of[1], "_mod": version["_mod"] });
        copy
    })
}

fn rows(json: &Value) -> &[Value] {
    items(json.get("monster").unwrap_or(json))
}

fn monster(Resolved { row, base, notes }: Resolved, file: &Value) -> Result<Found, Refusal> {
    if !row.is_object() {
        refuse!("This entry is not a monster.");
    }
    let challenge = prose::challenge(&text(row["cr"].get("cr").unwrap_or(&row["cr"])));
    let mut found = monster::start(&text(&row["name"]), challenge);
    // A copy of a built-in monster has only the fields that differ.
    let given = |key: &str| base.is_none() || row.get(key).is_some();
    if let Some(base) = &base {
        let rank = challenge.map_or(base.rank, Rank::Cr);
        found = Found::new(Sheet { name: found.sheet.name, rank, ..Sheet::clone(base) });
        found.needs.extend((given("cr") && challenge.is_none()).then_some(Need::Rank));
        keep_inherited(&row, &mut found.sheet);
    }
    notes.into_iter().for_each(|note| found.note(Figure::Other, note));
    let score = |ability: Ability| {
        if given(ability.into()) { figure(&row[<&str>::from(ability)]) } else { Some(found.sheet.abilities[ability]) }
    };
    let scores = std::array::from_fn(|place| score(Ability::VARIANTS[place]));
    monster::scores(&mut found, scores);
    if given("size") {
        monster::size(&mut found, size(&row["size"]));
    }
    if given("type") {
        found.sheet.kind = kind(&row["type"]);
    }
    if given("ac") {
        armor_class(&row, &mut found);
    }
    if given("hp") {
        let hp = &row["hp"];
        let line = hp.get("special").or(hp.get("average")).unwrap_or(hp);
        monster::hit_points(&mut found, format!("{} ({})", tags::plain(&text(line)), text(&hp["formula"])).trim());
    }
    if given("speed") {
        monster::speed(&mut found, prose::speeds(&monster::speed_line(&row["speed"])));
    }
    if given("save") {
        found.sheet.saves = prose::saves(&line(&row["save"]));
    }
    if given("skill") {
        found.sheet.skills = prose::skills(&line(&row["skill"]));
    }
    initiative(&row["initiative"], &mut found.sheet);
    for (key, defence) in DEFENCES {
        items(&row[key]).iter().for_each(|item| prose::defences(&mut found, defence, &defence_line(item, key)));
    }
    if let Some(count) = figure(&row["legendaryActions"]).and_then(|count| u8::try_from(count).ok()) {
        found.sheet.legendary_actions = count;
    }
    prose::fill(&mut found, entries(&row).into_iter().chain(lair(&row, file)));
    if let Some(base) = base.as_ref().filter(|_| !given("type") && !given("speed")) {
        found.sheet.body = base.body.clone();
    }
    Ok(found)
}

/// Drops what the copy removed or replaced of a built-in monster's lists.
fn keep_inherited(row: &Value, sheet: &mut Sheet) {
    let inherited = |key: &str| items(&row[key]).iter().filter(|item| item.get(INHERITED).is_some()).collect_vec();
    let names = SECTIONS.iter().flat_map(|(key, _)| inherited(key)).map(|item| text(&item["name"])).collect_vec();
    sheet.actions.retain(|action| names.contains(&action.name));
    sheet.traits.retain(|feature| names.contains(&feature.name));
    sheet.derived.features.retain(|feature| names.iter().any(|name| crate::sheet::feature_id(name) == feature.id));
    let whole = names.iter().any(|name| name == "Multiattack");
    sheet.multiattack.retain(|choice| whole && choice.iter().all(|strike| names.contains(&strike.action)));
    let defences = &mut sheet.defences;
    for (key, lists) in [
        ("resist", vec![&mut defences.resist, &mut defences.resist_nonmagical]),
        ("immune", vec![&mut defences.immune, &mut defences.immune_nonmagical]),
        ("conditionImmune", vec![&mut defences.conditions]),
        ("vulnerable", vec![&mut defences.vulnerable]),
    ] {
        lists.into_iter().filter(|_| inherited(key).is_empty()).for_each(Vec::clear);
    }
    if inherited("spellcasting").is_empty() {
        (sheet.spells, sheet.build) = Default::default();
    }
}

/// Of a choice of sizes, the largest, as `Medium or Small` is read.
fn size(value: &Value) -> Option<Size> {
    let one = |value: &Value| {
        let word = text(value);
        let initial = |size: &Size| <&str>::from(size)[..1].eq_ignore_ascii_case(&word);
        Size::VARIANTS.iter().copied().find(initial).or_else(|| prose::size(&word))
    };
    items(value).iter().filter_map(one).max()
}

fn kind(value: &Value) -> String {
    let kind = value.get("type").unwrap_or(value);
    let kind = prose::kind(&text(items(&kind["choose"]).first().unwrap_or(kind)));
    if value.get("swarmSize").is_some() { format!("swarm of {kind}s") } else { kind }
}

fn armor_class(row: &Value, found: &mut Found) {
    let entries = items(&row["ac"]);
    let usual = entries.first().unwrap_or(&Value::Null);
    let line = tags::plain(&text(usual.get("ac").or(usual.get("special")).unwrap_or(usual)));
    monster::armor_class(found, prose::number(&line));
    if found.sheet.ac.is_some() && prose::is_formula(&line) {
        monster::formula(found, Figure::Ac, &line);
    }
    (found.sheet.armor, found.sheet.shield) = (Armor::None, None);
    prose::armor(&mut found.sheet, &line);
    for piece in items(&usual["from"]).iter().chain(items(&row["gear"])) {
        prose::armor(&mut found.sheet, &tags::plain(&text(piece.get("item").unwrap_or(piece))));
    }
    for other in entries.iter().skip(1).filter(|other| other.get("condition").is_some()) {
        found
            .note(Figure::Ac, format!("Its AC is {} {}.", text(&other["ac"]), tags::plain(&text(&other["condition"]))));
    }
}

/// A whole bonus, or so many times the proficiency bonus on top of Dexterity.
fn initiative(value: &Value, sheet: &mut Sheet) {
    let Rank::Cr(challenge) = sheet.rank else { return };
    let proficiency = 2 + (challenge.whole() - 1).max(0) / 4;
    let trained = figure(&value["proficiency"])
        .map(|times| sheet.abilities.modifier(Ability::Dex) + times.clamp(0, 2) * proficiency);
    sheet.initiative = figure(value.get("initiative").unwrap_or(value)).or(trained).or(sheet.initiative);
}

/// Old files have a stat block's line where new ones have a map.
fn line(value: &Value) -> String {
    text(value) + &monster::pairs(value)
}

fn defence_line(item: &Value, key: &str) -> String {
    let Some(group) = item.get(key) else { return tags::plain(&text(item.get("special").unwrap_or(item))) };
    let (nested, kinds): (Vec<_>, Vec<_>) = items(group).iter().partition(|kind| kind.is_object());
    let [before, after] = ["preNote", "note"]
        .map(|key| tags::plain(&text(&item[key])).chars().take(2 * crate::limits::NAME).collect::<String>());
    let worded = |kinds: String| format!("{before} {kinds} {after}");
    let nested = nested.into_iter().map(|inner| defence_line(inner, key));
    [kinds.into_iter().map(text).join(", ")]
        .into_iter()
        .chain(nested)
        .filter(|kinds| !kinds.is_empty())
        .map(worded)
        .join("; ")
}

/// Lair actions are kept apart from the monsters, and are found only if the same file has them.
fn lair(row: &Value, file: &Value) -> Option<Entry> {
    let name = row["legendaryGroup"].get("name")?;
    let group = items(&file["legendaryGroup"]).iter().find(|group| group["name"] == *name)?;
    Some(Entry::new(None, "Lair Actions", tags::paragraphs(group.get("lairActions")?)))
}

fn entries(row: &Value) -> Vec<Entry> {
    let own = |key: &str| items(&row[key]).iter().filter(|item| item.get(INHERITED).is_none());
    let name = |item: &Value| tags::plain(&text(&item["name"]));
    let mut entries = vec![Entry::new(None, "", tags::paragraphs(&row["legendaryHeader"]))];
    for (key, timing) in SECTIONS {
        entries.extend(own(key).map(|item| {
            Entry::new(timing, name(item), tags::paragraphs(item.get("entries").unwrap_or(&item["text"])))
        }));
    }
    for item in own("spellcasting") {
        let timing = SECTIONS.iter().find(|(key, _)| item["displayAs"] == *key).and_then(|&(_, timing)| timing);
        entries.push(Entry::new(timing, name(item), tags::spellcasting(item)));
    }
    entries
}
