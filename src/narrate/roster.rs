//! The party or the fight as a table.

use super::mob::{FOLDS_AT, is_alike};
use super::{Block, date, injury_title, state_labels};
use crate::creature::Creature;
#[cfg(feature = "app")]
use crate::creature::Status;
use crate::rules::{Stats, Table};
use crate::word::counted;

/// `31/38 +5`, or a dash when they are kept elsewhere.
pub fn hit_points(stats: Stats) -> String {
    let creature = stats.creature;
    let temporary = if creature.temp_hp > 0 { format!(" +{}", creature.temp_hp) } else { String::new() };
    stats.max_hp().map_or("-".into(), |max| format!("{}/{max}", creature.hp)) + &temporary
}

/// All that the players learn of a monster's hit points.
#[cfg(feature = "app")]
pub fn health_in_words(stats: Stats) -> &'static str {
    let hp = stats.creature.hp;
    match (stats.creature.status, stats.max_hp()) {
        (Status::Dead, _) => "dead",
        (Status::Dying | Status::Stable, _) => "down",
        (Status::Up, None) => "standing",
        (Status::Up, Some(max)) if hp >= max => "unhurt",
        (Status::Up, Some(_)) if !stats.is_bloodied() => "hurt",
        (Status::Up, Some(max)) if hp * 4 > max => "bloodied",
        (Status::Up, Some(_)) => "barely standing",
    }
}

pub fn roster(table: &Table) -> Vec<Block> {
    let now = date(&table.scene, table.scene.clock);
    if table.creatures.is_empty() {
        return vec![Block::Text("Nobody is here yet. Try: add Mira level=5 con=12 hp=27 ac=12".into())];
    }
    let head = ["Init", "Name", "HP", "AC", "Thr.", "Speed", "State"];
    if let Some(fight) = &table.scene.fight {
        let rows = table.order().map(|(seat, creature)| {
            let turn = format!("{}{:>3}", if creature.id == fight.current { ">" } else { " " }, seat.initiative);
            (creature, [turn].into_iter().chain(row(table, creature)).collect())
        });
        return vec![
            Block::Heading(format!("Round {}, {now}", fight.round)),
            Block::table(&head, folded(rows.collect(), 1)),
        ];
    }
    let (shown, slain): (Vec<_>, Vec<_>) = table.creatures.iter().partition(|it| it.in_party() || it.is_alive());
    let rows = shown.into_iter().map(|creature| (creature, row(table, creature).into()));
    let mut blocks =
        vec![Block::Heading(crate::word::capital(&now)), Block::table(&head[1..], folded(rows.collect(), 0))];
    for plan in &table.scene.plans {
        let (patient, surgeon) = (&table[plan.patient], &table[plan.surgeon]);
        let title = patient.injury(plan.injury).map(|injury| injury_title(&table.pack, injury)).unwrap_or_default();
        blocks.push(Block::Text(format!("Planned: {} operates on {}'s {title}.", surgeon.name, patient.name)));
    }
    if !slain.is_empty() {
        blocks.push(Block::Text(format!(
            "{} not shown; clear removes them.",
            counted(slain.len() as i64, "dead monster")
        )));
    }
    blocks
}

/// Those of a mob whose rows differ only in the cell with the `name` share one.
fn folded(rows: Vec<(&Creature, Vec<String>)>, name: usize) -> impl Iterator<Item = Vec<String>> {
    let agree = |one: &[String], other: &[String]| one[..name] == other[..name] && one[name + 1..] == other[name + 1..];
    let mut shown = Vec::new();
    for run in rows.chunk_by(|one, other| is_alike(one.0, other.0) && agree(&one.1, &other.1)) {
        if run.len() < FOLDS_AT {
            shown.extend(run.iter().map(|(_, cells)| cells.clone()));
        } else {
            let mut cells = run[0].1.clone();
            cells[name] += &format!(" and {} more", run.len() - 1);
            shown.push(cells);
        }
    }
    shown.into_iter()
}

fn row(table: &Table, creature: &Creature) -> [String; 6] {
    let stats = table.stats_of(creature);
    let flying = if stats.fly_speed() > 0 { format!(", fly {}", stats.fly_speed()) } else { String::new() };
    let mut state = state_labels(table, creature);
    state.extend([(creature.ally, "ally"), (creature.hidden, "hidden")].iter().filter(|it| it.0).map(|it| it.1.into()));
    [
        creature.name.to_string(),
        hit_points(stats),
        stats.ac().to_string(),
        stats.threshold().to_string(),
        format!("{}{flying}", stats.walk_speed()),
        state.join("; "),
    ]
}
