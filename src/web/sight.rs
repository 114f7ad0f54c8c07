//! What every player may know. It has no ids, no initiative totals, and no monster's numbers.

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;

use crate::creature::{Creature, Injury, Status};
use crate::narrate::{Line, LineKind, Secrecy, Tone, date, health_in_words, injury_label, injury_title, leveled};
use crate::rules::Table;
use crate::tracker::Entry;
use crate::word::capital;

/// How many of the latest happenings are told.
const NEWS: usize = 6;

#[derive(Serialize, JsonSchema)]
pub struct Sight {
    /// The campaign's name.
    pub campaign: String,
    /// The round in a fight, and else the day and the time.
    pub time: String,
    /// The name of the creature whose turn it is. Absent outside a fight.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<String>,
    /// The order of turns in a fight, and else the party.
    pub creatures: Vec<Seen>,
    /// The latest first.
    pub news: Vec<News>,
}

/// A creature as the players see it.
#[derive(Serialize, JsonSchema)]
pub struct Seen {
    pub name: String,
    pub party: bool,
    /// Such as `unhurt`, `bloodied` or `dead`.
    pub health: &'static str,
    /// For the party alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hit_points: Option<HitPoints>,
    pub states: Vec<SeenState>,
    #[serde(skip)]
    pub alive: bool,
    /// The party's body diagrams, which name injuries and nothing else.
    #[serde(skip)]
    pub body: Option<maud::Markup>,
}

#[derive(Clone, Copy, Serialize, JsonSchema)]
pub struct HitPoints {
    pub hp: i32,
    pub max_hp: i32,
    pub temp_hp: i32,
    #[serde(skip)]
    pub bloodied: bool,
}

/// An injury or a condition, in few words.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, JsonSchema)]
pub struct SeenState {
    pub label: String,
    /// `bad` for an injury, `good` for one that is fixed, and `note` for a condition.
    pub tone: &'static str,
}

#[derive(Serialize, JsonSchema)]
pub struct News {
    pub text: String,
    pub tone: Tone,
}

impl Sight {
    pub fn new(campaign: &str, table: &Table, log: &[Entry]) -> Self {
        let present = match table.scene.fight {
            Some(_) => table.order().map(|(_, creature)| creature).collect_vec(),
            None => table.creatures.iter().filter(|creature| creature.in_party()).collect(),
        };
        let turn = apparent_turn(table);
        Self {
            campaign: campaign.to_owned(),
            time: match turn {
                Some((round, _)) => format!("Round {round}"),
                None => capital(&date(&table.scene, table.scene.clock)),
            },
            turn: turn.map(|(_, creature)| creature.name.to_string()),
            creatures: present.into_iter().filter(|it| !it.hidden).map(|it| Seen::new(table, it)).collect(),
            news: news(table, log),
        }
    }

    /// How many turns there are until this creature's: 0 in its own.
    pub fn turns_until(&self, name: &str) -> Option<usize> {
        let now = self.creatures.iter().position(|it| Some(&it.name) == self.turn.as_ref())?;
        let coming = self.creatures[now + 1..].iter().chain(&self.creatures[..now]).filter(|it| it.alive);
        [&self.creatures[now]].into_iter().chain(coming).position(|it| it.name == name)
    }
}

/// The round, and whose turn it seems to be. While a hidden creature acts, the turn before it seems to go on.
fn apparent_turn(table: &Table) -> Option<(u32, &Creature)> {
    let fight = table.scene.fight.as_ref()?;
    if let Some(current) = table.get(fight.current).filter(|creature| !creature.hidden) {
        return Some((fight.round, current));
    }
    let visible = || table.order().filter(|(_, creature)| !creature.hidden && creature.is_alive());
    let acted = visible().filter(|(seat, _)| seat.acted).last().map(|(_, creature)| (fight.round, creature));
    acted.or_else(|| match fight.round {
        ..=1 => Some((1, visible().next()?.1)),
        round => Some((round - 1, visible().last()?.1)),
    })
}

fn news(table: &Table, log: &[Entry]) -> Vec<News> {
    let lines = || log.iter().flat_map(|entry| &entry.events);
    let secrecy = Secrecy::new(table, lines());
    let tell = |line: &Line| {
        // Turns and arrivals show in the order, where the hidden leave no gap.
        let in_the_order = matches!(line.kind, LineKind::Turn | LineKind::Round | LineKind::Added);
        let has_left = line.creature.is_some() && line.subject(table).is_none();
        // A name alone may be one that a hidden creature had.
        let in_doubt = line.lacks_ids() && secrecy.hides_anyone();
        let text = secrecy.public(line).filter(|_| !(in_the_order || has_left || in_doubt))?;
        Some(News { text: text.into(), tone: line.tone })
    };
    lines().rev().filter_map(tell).take(NEWS).collect()
}

impl HitPoints {
    pub fn of(table: &Table, creature: &Creature) -> Option<Self> {
        let stats = table.stats_of(creature);
        Some(Self {
            hp: creature.hp,
            max_hp: stats.max_hp()?,
            temp_hp: creature.temp_hp,
            bloodied: stats.is_bloodied(),
        })
    }
}

impl Seen {
    fn new(table: &Table, creature: &Creature) -> Self {
        let party = creature.in_party();
        Self {
            name: creature.name.to_string(),
            party,
            health: health_in_words(table.stats_of(creature)),
            hit_points: HitPoints::of(table, creature).filter(|_| party),
            states: if creature.is_alive() { states(table, creature) } else { Vec::new() },
            alive: creature.is_alive(),
            body: party.then(|| crate::web::pages::body::body_diagram(table, creature)),
        }
    }
}

/// A condition's length is left out, since it may hang on a hidden creature's turn.
fn states(table: &Table, creature: &Creature) -> Vec<SeenState> {
    let status = match creature.status {
        Status::Dying if creature.in_party() => {
            let label = format!("Dying: {} saved, {} failed", creature.successes, creature.failures);
            Some(SeenState { label, tone: "bad" })
        }
        Status::Stable if creature.in_party() => Some(SeenState { label: "Stable".into(), tone: "good" }),
        _ => None,
    };
    let injury = |injury: &Injury| SeenState {
        label: match creature.in_party() {
            true => injury_label(table, injury),
            false => injury_title(&table.pack, injury) + if injury.is_fixed() { ", fixed" } else { "" },
        },
        tone: if injury.is_fixed() { "good" } else { "bad" },
    };
    let injuries = creature.injuries.iter().map(injury).collect_vec();
    let counts = injuries.iter().counts();
    let stacked = injuries.iter().unique().map(|state| match counts[state] {
        1 => state.clone(),
        count => SeenState { label: format!("{} ×{count}", state.label), ..*state },
    });
    let conditions =
        creature.conditions.iter().map(|it| SeenState { label: leveled(&table.pack, it.id, it.level), tone: "note" });
    status.into_iter().chain(stacked).chain(conditions).collect()
}
