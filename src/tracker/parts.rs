//! The table as rows of JSON, so that a command writes, and an undo reads, only the parts that it changed.

use std::sync::{Arc, LazyLock};

use itertools::{EitherOrBoth, Itertools};
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Map, Value};

use crate::creature::{Creature, Sheet};
use crate::dice::CreatureId;
use crate::refusal::{Refusal, RefusalKind};
use crate::rules::{Scene, Seat, Table};

/// Absent is "not there".
type Part = Option<Box<RawValue>>;

/// One part before and after a command.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PartChange {
    pub key: String,
    pub before: Part,
    pub after: Part,
}

impl PartialEq for PartChange {
    fn eq(&self, other: &Self) -> bool {
        fn text(part: &Part) -> Option<&str> {
            part.as_deref().map(RawValue::get)
        }
        self.key == other.key && text(&self.before) == text(&other.before) && text(&self.after) == text(&other.after)
    }
}

pub fn reversed(changes: Vec<PartChange>) -> Vec<PartChange> {
    changes.into_iter().map(|it| PartChange { before: it.after, after: it.before, ..it }).collect()
}

pub fn damaged(cause: impl std::fmt::Display) -> Refusal {
    Refusal::new(cause.to_string()).of_kind(RefusalKind::Damaged)
}

/// The scene without its seats, which seldom change and have a row of their own. So a turn stores the same little
/// however many are in the fight.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct SceneRow {
    scene: Scene,
    /// The places at which each flag differs from that of the seat before.
    acted: Vec<usize>,
    late: Vec<usize>,
}

fn split(scene: &Scene) -> (SceneRow, Vec<Seat>) {
    let mut scene = scene.clone();
    let mut seats = scene.fight.as_mut().map(|fight| std::mem::take(&mut fight.seats)).unwrap_or_default();
    let mut flips = |flag: fn(&mut Seat) -> &mut bool| {
        let flags = seats.iter_mut().map(|seat| std::mem::take(flag(seat)));
        [false].into_iter().chain(flags).tuple_windows().positions(|(last, this)| last != this).collect()
    };
    (SceneRow { scene, acted: flips(|seat| &mut seat.acted), late: flips(|seat| &mut seat.late) }, seats)
}

fn joined(SceneRow { mut scene, acted, late }: SceneRow, seats: Vec<Seat>) -> Scene {
    let flag = |flips: &[usize], place| flips.partition_point(|&flip| flip <= place) % 2 == 1;
    let seat = |(place, seat)| Seat { acted: flag(&acted, place), late: flag(&late, place), ..seat };
    if let Some(fight) = &mut scene.fight {
        fight.seats = seats.into_iter().enumerate().map(seat).collect();
    }
    scene
}

fn differing<T: PartialEq + Serialize>(
    key: &str,
    before: Option<&T>,
    after: &T,
) -> Result<Option<PartChange>, Refusal> {
    let change = || Ok(PartChange { key: key.into(), before: part_of(before)?, after: Some(json(after)?) });
    (before != Some(after)).then(change).transpose()
}

pub fn scene_changes(before: Option<&Scene>, after: &Scene) -> Result<Vec<PartChange>, Refusal> {
    let ((old_row, old_seats), (row, seats)) = (before.map(split).unzip(), split(after));
    let rows = [differing("scene", old_row.as_ref(), &row)?, differing("seats", old_seats.as_ref(), &seats)?];
    Ok(rows.into_iter().flatten().collect())
}

const CREATURE: &str = "creature/";
/// A sheet is large and seldom changes, so it has a row of its own.
const SHEET: &str = "sheet/";

/// Stands in for a creature's sheet while the rest of it is read or written.
static NO_SHEET: LazyLock<Arc<Sheet>> = LazyLock::new(Arc::default);

/// Stored beside each part and each entry's changes. SQLite does not notice a changed digit, and the rules must.
pub fn checksum(texts: &[&str]) -> u32 {
    let mut sum = crc32fast::Hasher::new();
    texts.iter().for_each(|text| sum.update(text.as_bytes()));
    sum.finalize()
}

pub fn json(value: &impl Serialize) -> Result<Box<RawValue>, Refusal> {
    to_raw_value(value).map_err(damaged)
}

fn part_of(value: Option<&impl Serialize>) -> Result<Part, Refusal> {
    value.map(json).transpose()
}

fn without_sheet(creature: Option<&Creature>) -> Result<Part, Refusal> {
    let Some(creature) = creature else { return Ok(None) };
    let mut value = serde_json::to_value(Creature { sheet: NO_SHEET.clone(), ..creature.clone() }).map_err(damaged)?;
    value.as_object_mut().and_then(|fields| fields.shift_remove("sheet"));
    part_of(Some(&value))
}

/// What differs. With no `before`, that is every part.
pub fn changes(before: Option<&Table>, after: &Table) -> Result<Vec<PartChange>, Refusal> {
    let mut changes = scene_changes(before.map(|table| &table.scene), &after.scene)?;
    // Comparing pointers first keeps a large part that was not touched from being read.
    macro_rules! compare {
        ($($field:ident $($shared:ident)?),*) => {
            // A new field of the table must be stored too, or this does not compile.
            let Table { $($field: _,)* scene: _, creatures: _ } = after;
            $(
                let was = before.map(|table| &table.$field);
                if true $(&& !was.is_some_and(|was| $shared::ptr_eq(was, &after.$field)))? {
                    changes.extend(differing(stringify!($field), was, &after.$field)?);
                }
            )*
        };
    }
    compare!(pack Arc, options, own_dice, encounters Arc, numbering Arc);
    let earlier = before.iter().flat_map(|table| &table.creatures);
    for pair in earlier.merge_join_by(&after.creatures, |was, is| was.id.cmp(&is.id)) {
        let id = pair.as_ref().reduce(|was, _| was).id.0;
        let (was, is) = EitherOrBoth::left_and_right(pair);
        if was == is {
            continue;
        }
        let [old_sheet, new_sheet] = [was, is].map(|creature| creature.map(|creature| &creature.sheet));
        if old_sheet != new_sheet {
            changes.push(PartChange {
                key: format!("{SHEET}{id}"),
                before: part_of(old_sheet)?,
                after: part_of(new_sheet)?,
            });
        }
        changes.push(PartChange {
            key: format!("{CREATURE}{id}"),
            before: without_sheet(was)?,
            after: without_sheet(is)?,
        });
    }
    Ok(changes)
}

/// The creature that this change brings to the table, with its sheet.
#[cfg(feature = "app")]
pub fn arrival(change: &PartChange) -> Option<(CreatureId, Sheet)> {
    let who = change.key.strip_prefix(SHEET).filter(|_| change.before.is_none())?.parse().ok()?;
    Some((CreatureId(who), serde_json::from_str(change.after.as_ref()?.get()).ok()?))
}

/// Each part is given by its key and its JSON.
#[cfg(feature = "app")]
pub fn whole<'a>(parts: impl Iterator<Item = (&'a str, &'a str)>) -> Result<Table, Refusal> {
    assemble(None, parts.map(|(key, json)| (key, Some(json))).collect())
}

/// The table as it was before these changes, which are in the order made.
pub fn rewound<'a>(table: &Table, changes: impl DoubleEndedIterator<Item = &'a PartChange>) -> Result<Table, Refusal> {
    assemble(Some(table), changes.rev().map(|it| (it.key.as_str(), it.before.as_deref().map(RawValue::get))).collect())
}

/// The table as it would be with these changes.
pub fn changed(table: &Table, changes: &[PartChange]) -> Result<Table, Refusal> {
    assemble(Some(table), changes.iter().map(|it| (it.key.as_str(), it.after.as_deref().map(RawValue::get))).collect())
}

/// Parts by key. What is not among them comes from the old table.
type Parts<'a> = FxHashMap<&'a str, Option<&'a str>>;

fn missing(key: &str) -> Refusal {
    damaged(format!("its part \"{key}\" is missing"))
}

fn part<T: DeserializeOwned + Clone>(parts: &Parts, key: &str, old: Option<&T>) -> Result<T, Refusal> {
    match parts.get(key) {
        Some(Some(json)) => serde_json::from_str(json).map_err(damaged),
        _ => old.cloned().ok_or_else(|| missing(key)),
    }
}

fn assemble(old: Option<&Table>, parts: Parts) -> Result<Table, Refusal> {
    let (row, seats) = old.map(|old| split(&old.scene)).unzip();
    let table = Table {
        pack: part(&parts, "pack", old.map(|old| &old.pack))?,
        options: part(&parts, "options", old.map(|old| &old.options))?,
        own_dice: part(&parts, "own_dice", old.map(|old| &old.own_dice))?,
        scene: joined(part(&parts, "scene", row.as_ref())?, part(&parts, "seats", seats.as_ref())?),
        encounters: part(&parts, "encounters", old.map(|old| &old.encounters))?,
        numbering: part(&parts, "numbering", old.map(|old| &old.numbering))?,
        creatures: creatures(old, &parts)?,
    };
    table.check_references().map_err(damaged)?;
    Ok(table)
}

fn creatures(old: Option<&Table>, parts: &Parts) -> Result<Vec<Creature>, Refusal> {
    let id_in = |key: &str| key.strip_prefix(CREATURE).or(key.strip_prefix(SHEET))?.parse().ok().map(CreatureId);
    let touched = parts.keys().filter_map(|key| id_in(key)).sorted_unstable().dedup();
    // Five hundred goblins share one sheet, here as when they were added.
    let (mut sheets, mut creatures) = (FxHashMap::<&str, Arc<Sheet>>::default(), Vec::new());
    for pair in old.iter().flat_map(|old| &old.creatures).merge_join_by(touched, |was, id| was.id.cmp(id)) {
        let (was, id) = pair.left_and_right();
        let Some(CreatureId(id)) = id else {
            creatures.extend(was.cloned());
            continue;
        };
        let (key, sheet_key) = (format!("{CREATURE}{id}"), format!("{SHEET}{id}"));
        let Some(json) = parts.get(&*key).ok_or_else(|| missing(&key))? else { continue };
        let sheet = match parts.get(&*sheet_key) {
            Some(Some(json)) if sheets.contains_key(json) => sheets[json].clone(),
            Some(Some(json)) => sheets.entry(json).or_insert(serde_json::from_str(json).map_err(damaged)?).clone(),
            _ => was.ok_or_else(|| missing(&sheet_key))?.sheet.clone(),
        };
        let mut fields: Map<String, Value> = serde_json::from_str(json).map_err(damaged)?;
        fields.insert("sheet".into(), Map::new().into());
        creatures.push(Creature { sheet, ..crate::word::from_value(&fields).map_err(damaged)? });
    }
    Ok(creatures)
}
