//! The account of some days of recovery, and the chances before them.

use itertools::Itertools;

use super::{Block, Line, LineKind, Tone, hit_points, injury_title, time_of_day};
use crate::creature::{Creature, Injury};
use crate::downtime::{Chances, Forecast, has_surgeon, is_whole};
use crate::rules::Table;
use crate::word::{counted, listed, thousands};

/// A day's healing of one creature. `sources` has a healer and what it used, for each time.
pub fn healing_line(patient: &Creature, amount: i32, sources: &[String]) -> Line {
    let counts = sources.iter().counts();
    let times =
        |source: &String| if counts[source] > 1 { format!("{source} x{}", counts[source]) } else { source.clone() };
    let line = Line::about(patient, LineKind::Healing, format!("{} is healed for {amount}.", patient.name));
    let why = sources.iter().unique().map(times).join(", ");
    Line { amount: Some(amount), ..line }.toned(Tone::Good).because(why).shared_about(patient, None)
}

/// How one of the party comes out. `mended` is the night after which it was whole, if it was not at the start.
/// Absent if there is nothing to say.
pub fn recovery_line(table: &Table, creature: &Creature, mended: Option<u32>) -> Option<Line> {
    let (name, title) = (&creature.name, |injury: &Injury| injury_title(&table.pack, injury));
    let armor = creature.all_injuries().any(Injury::on_armor).then(|| "the armor needs a repair".to_owned());
    let (tone, text, why) = if !creature.is_alive() {
        (Tone::Bad, format!("{name} did not live through it."), None)
    } else if is_whole(table, creature) {
        match mended {
            Some(night) => (Tone::Good, format!("{name} is whole after {}.", counted(night, "night")), armor),
            None => (Tone::Note, format!("{name} is whole, but {}.", armor?), None),
        }
    } else {
        let left = || creature.injuries.iter().filter(|injury| !injury.on_armor());
        let is_hurt = table.stats_of(creature).max_hp().is_some_and(|max| creature.hp < max);
        let hp = is_hurt.then(|| format!("{} hit points", hit_points(table.stats_of(creature))));
        let has = listed(left().map(title).unique().chain(hp), "and");
        let owed = left().filter_map(|injury| injury.healing_left).fold(0, i32::saturating_add);
        let fixed = left().filter_map(|it| it.fixed_until).min().filter(|_| left().all(Injury::is_fixed));
        let why = [
            fixed.map(|at| format!("fixed until {}", time_of_day(&table.scene, at))),
            (owed > 0).then(|| format!("{owed} more to heal")),
            no_surgeon(table, creature),
            armor,
        ];
        let text =
            if has.is_empty() { format!("{name} is not yet whole.") } else { format!("{name} still has {has}.") };
        (Tone::Bad, text, Some(why.into_iter().flatten().join("; ")))
    };
    let line = Line::about(creature, LineKind::Rest, text).toned(tone).because(why.unwrap_or_default());
    Some(line.shared_about(creature, None))
}

fn no_surgeon(table: &Table, patient: &Creature) -> Option<String> {
    let takes_surgery = |injury: &&Injury| table.pack.injuries.get(&injury.id).is_some_and(|def| def.surgery.is_some());
    let kinds = patient.injuries.iter().filter(takes_surgery).unique_by(|injury| injury.id);
    let stuck = kinds.filter(|injury| !has_surgeon(table, patient, injury)).map(|it| table.pack.injury_name(it.id));
    Some(listed(stuck, "or")).filter(|it| !it.is_empty()).map(|it| format!("nobody can operate on {it}"))
}

/// A share of some runs, in whole points. Only what no die can change is 0% or 100%.
fn share(share: f64, is_certain: bool) -> String {
    match share * 100.0 {
        ..1.0 if !is_certain => "<1%".into(),
        points if points > 99.0 && !is_certain => ">99%".into(),
        points => format!("{points:.0}%"),
    }
}

pub fn forecast_report(table: &Table, forecast: &Forecast) -> Vec<Block> {
    let row = |Chances { name, whole, who }: &Chances| {
        let is_unhurt = table[*who].injuries.iter().all(Injury::on_armor) && *whole == [1.0; 3];
        [name.clone()].into_iter().chain(whole.map(|it| share(it, is_unhurt || forecast.runs == 1))).collect()
    };
    let head =
        ["Whole after".into()].into_iter().chain(forecast.nights.map(|nights| counted(nights, "night"))).collect();
    let stuck = forecast.characters.iter().filter(|it| it.whole[2] < 0.99);
    let stuck = stuck.filter_map(|it| Some(format!("{}: {}.", it.name, no_surgeon(table, &table[it.who])?)));
    let runs = (forecast.runs > 1).then(|| format!("From {} runs.", thousands(forecast.runs.into())));
    let notes = stuck.chain(["Whole is every hit point and no injury.".into()]).chain(runs).join(" ");
    vec![Block::Table { head, rows: forecast.characters.iter().map(row).collect() }, Block::Text(notes)]
}
