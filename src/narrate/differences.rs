//! What a correction changes about the present.

use itertools::Itertools;

use super::injury::{injury_title, leveled};
use super::line::{Line, LineKind};
use super::time::date;
use crate::creature::{Creature, Status};
use crate::dice::CreatureId;
use crate::rules::Table;
use crate::word::counted;

/// `same` gives a creature's id in `new` from its id in `old`.
pub fn differences(old: &Table, new: &Table, same: impl Fn(CreatureId) -> Option<CreatureId>) -> Vec<Line> {
    let line = |text: String| Line::new(LineKind::Correction, text);
    let (mut lines, mut known) = (Vec::new(), rustc_hash::FxHashSet::default());
    for was in &old.creatures {
        let Some(is) = same(was.id).and_then(|who| new.get(who)) else {
            lines.push(line(format!("{} is not at the table.", was.name)));
            continue;
        };
        known.insert(is.id);
        let changes = of_creature((old, was), (new, is));
        if !changes.is_empty() {
            let text = format!("{}: {}.", was.name, changes.join(", "));
            lines.push(Line::about(is, LineKind::Correction, text).shared_about(is, None));
        }
    }
    let newcomers = new.creatures.iter().filter(|it| !known.contains(&it.id));
    lines.extend(newcomers.map(|it| line(format!("{} is at the table.", it.name))));
    let round = |table: &Table| table.scene.fight.as_ref().map(|fight| fight.round);
    if (round(old), old.current().and_then(&same)) != (round(new), new.current()) {
        lines.push(line(match round(new).zip(new.current()) {
            Some((round, who)) => format!("It is {}'s turn in round {round}.", new[who].name),
            None => "There is no fight.".into(),
        }));
    }
    let [was, is] = [old, new].map(|table| date(&table.scene, table.scene.clock));
    lines.extend((was != is).then(|| line(format!("It is {is}."))));
    if lines.is_empty() {
        lines.push(line("Nobody's hit points, injuries or conditions differ now.".into()));
    }
    lines
}

/// Each that is in one list more often than in the other.
fn surplus(one: &[String], other: &[String]) -> Vec<String> {
    let mut others = other.iter().map(String::as_str).counts();
    let mut is_matched =
        |it: &str| others.get_mut(it).is_some_and(|left| left.checked_sub(1).map(|less| *left = less).is_some());
    one.iter().filter(|it| !is_matched(it)).cloned().collect()
}

fn of_creature((old, was): (&Table, &Creature), (new, is): (&Table, &Creature)) -> Vec<String> {
    let states = |table: &Table, creature: &Creature| {
        let injuries = creature.all_injuries().map(|injury| injury_title(&table.pack, injury));
        injuries.chain(creature.conditions.iter().map(|it| leveled(&table.pack, it.id, it.level))).collect_vec()
    };
    let (had, has) = (states(old, was), states(new, is));
    let more = |was: i32, is: i32, noun: &str| {
        let noun = format!("{} {noun}", if is > was { "more" } else { "fewer" });
        (was != is).then(|| counted(was.abs_diff(is), &noun))
    };
    let (had_stats, has_stats) = (old.stats_of(was), new.stats_of(is));
    let owed = |creature: &Creature| {
        creature.injuries.iter().filter_map(|injury| injury.healing_left).fold(0, i32::saturating_add)
    };
    let saves = |it: &Creature| (it.successes, it.failures);
    let fixes = is.injuries.iter().filter_map(|now| {
        let then = was.injuries.iter().find(|it| (it.number, it.id) == (now.number, now.id))?;
        let state = if now.is_fixed() { "fixed" } else { "not fixed" };
        (then.is_fixed() != now.is_fixed()).then(|| format!("{} {state}", injury_title(&new.pack, now)))
    });
    let initiative = |table: &Table, who| {
        let fight = table.scene.fight.as_ref()?;
        fight.seats.iter().find(|seat| seat.who == who).map(|seat| seat.initiative)
    };
    let moved = initiative(old, was.id).zip(initiative(new, is.id)).filter(|(was, is)| was != is);
    let held = || is.holding.iter().map(|it| &it.item).unique().join(" and ");
    let others = [
        (was.status != is.status).then(|| format!("{} and not {}", is.status, was.status)),
        more(was.hp, is.hp, "hit point"),
        more(was.temp_hp, is.temp_hp, "temporary hit point"),
        (saves(was) != saves(is) && is.status == Status::Dying)
            .then(|| format!("{} saved and {} failed", is.successes, is.failures)),
        (had == has && owed(was) != owed(is)).then(|| format!("{} healing owed and not {}", owed(is), owed(was))),
        (had_stats.ac() != has_stats.ac()).then(|| format!("AC {}", has_stats.ac())),
        (had_stats.threshold() != has_stats.threshold()).then(|| format!("threshold {}", has_stats.threshold())),
        has_stats.max_hp().filter(|&max| had_stats.max_hp() != Some(max)).map(|max| format!("a maximum of {max}")),
        moved.map(|(_, total)| format!("initiative {total}")),
        (was.hidden != is.hidden).then(|| if is.hidden { "hidden" } else { "not hidden" }.into()),
        (was.holding != is.holding)
            .then(|| if is.holding.is_empty() { "empty-handed".into() } else { format!("holding {}", held()) }),
        (was.name != is.name).then(|| format!("called {}", is.name)),
    ];
    let gone = surplus(&had, &has).into_iter().map(|state| format!("{state} gone"));
    let come = surplus(&has, &had).into_iter().map(|state| format!("{state} added"));
    gone.chain(come).chain(fixes).chain(others.into_iter().flatten()).collect()
}
