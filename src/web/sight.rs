//! What every player may know. It sends no ids, no initiative totals, and no monster's numbers, not even an ally's.

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;

use super::apparent_turn::{ApparentTurn, apparent_turn};
use crate::creature::{Creature, Injury, Status};
use crate::dice::CreatureId;
use crate::narrate::{Line, LineKind, Secrecy, Tone, date, health_in_words, injury_label, injury_title, leveled};
use crate::rules::{ROUND, Scene, Table};
use crate::tracker::Entry;
use crate::word::{Id, capital};

/// How many of the latest happenings are told.
pub const NEWS: usize = 6;

#[derive(Serialize, JsonSchema)]
pub struct Sight {
    /// The campaign's name.
    pub campaign: String,
    /// The round in a fight, and else the day and the time.
    pub time: String,
    /// Absent outside a fight.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub round: Option<u32>,
    /// The name of the creature whose turn it is. Absent outside a fight, and once that creature has hidden or left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<String>,
    /// The order of turns in a fight, and else the party.
    pub creatures: Vec<Seen>,
    /// The latest first.
    pub news: Vec<News>,
    /// For the pieces that are shared with the game master's pages: the rules and the clock, with nobody at the table.
    #[serde(skip)]
    pub rules: Table,
}

/// A creature as the players see it.
#[derive(Serialize, JsonSchema)]
pub struct Seen {
    pub name: String,
    pub party: bool,
    /// Such as `unhurt`, `bloodied` or `dead`.
    pub health: &'static str,
    /// For characters alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hit_points: Option<HitPoints>,
    pub states: Vec<SeenState>,
    #[serde(skip)]
    pub id: CreatureId,
    #[serde(skip)]
    pub alive: bool,
    /// Whether it is of the party, with an injury that a quick fix would help.
    #[serde(skip)]
    pub needs_fix: bool,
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
    /// The working behind a player's own roll.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
    /// The injury that it concerns.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub injury: Option<Id>,
}

/// Tells a log's lines as news.
pub struct Reporter<'a> {
    table: &'a Table,
    secrecy: Secrecy<'a>,
}

impl<'a> Reporter<'a> {
    /// For the player of the character `reader`, or else for all.
    pub fn new(table: &'a Table, log: &[Entry], reader: Option<CreatureId>) -> Self {
        Self { table, secrecy: Secrecy::new(table, log.iter().flat_map(|entry| &entry.events)).read_by(reader) }
    }

    pub fn tell(&self, line: &Line) -> Option<News> {
        // Turns and arrivals show in the order, where the hidden leave no gap.
        let in_the_order = matches!(line.kind, LineKind::Turn | LineKind::Round | LineKind::Added);
        let has_left = line.creature.is_some() && line.subject(self.table).is_none();
        // A name alone may be one that a hidden creature had.
        let in_doubt = line.lacks_ids() && self.secrecy.hides_anyone();
        let text = self.secrecy.public(line).filter(|_| !(in_the_order || has_left || in_doubt))?;
        Some(News { text: text.into(), tone: line.tone, why: None, injury: line.injury })
    }
}

impl Sight {
    /// `viewer` is a hidden character, whose own player sees it among the others.
    pub fn new(campaign: &str, table: &Table, log: &[Entry], viewer: Option<CreatureId>) -> Self {
        let (fight, present) = match &table.scene.fight {
            Some(fight) => (Some(fight), table.order().map(|(_, creature)| creature).collect_vec()),
            None => (None, table.creatures.iter().filter(|creature| creature.in_party()).collect()),
        };
        let turn = apparent_turn(table, log, viewer).or(fight.map(|it| ApparentTurn { round: it.round, whose: None }));
        let round = turn.as_ref().map(|turn| turn.round);
        // A round that has begun with a hidden creature's turn has not moved the players' clock yet.
        let unseen = fight.zip(round).map_or(0, |(fight, round)| fight.round.saturating_sub(round));
        let clock = table.scene.clock.saturating_sub(u64::from(unseen) * ROUND);
        let scene = Scene { clock, began: table.scene.began, ..Scene::default() };
        let rules = Table {
            pack: table.pack.clone(),
            options: table.options,
            own_dice: table.own_dice,
            scene,
            ..Table::default()
        };
        let known = present.into_iter().filter(|it| !it.hidden || Some(it.id) == viewer);
        Self {
            campaign: campaign.to_owned(),
            time: round.map_or_else(|| capital(&date(&rules.scene, clock)), |round| format!("Round {round}")),
            round,
            turn: turn.and_then(|turn| turn.whose).map(|creature| creature.name.to_string()),
            creatures: known.map(|it| Seen::new(&rules, it)).collect(),
            news: news(table, log, viewer),
            rules,
        }
    }

    /// Whether earlier entries than these would add nothing to it.
    pub fn is_served_by(table: &Table, log: &[Entry]) -> bool {
        news(table, log, None).len() == NEWS
            && (table.scene.fight.is_none() || apparent_turn(table, log, None).is_some())
    }

    /// How many turns there are until this creature's: 0 in its own.
    pub fn turns_until(&self, name: &str) -> Option<usize> {
        let now = self.creatures.iter().position(|it| Some(&it.name) == self.turn.as_ref())?;
        let coming = self.creatures[now + 1..].iter().chain(&self.creatures[..now]).filter(|it| it.alive);
        [&self.creatures[now]].into_iter().chain(coming).position(|it| it.name == name)
    }
}

fn news(table: &Table, log: &[Entry], viewer: Option<CreatureId>) -> Vec<News> {
    let reporter = Reporter::new(table, log, viewer);
    log.iter().flat_map(|entry| &entry.events).rev().filter_map(|line| reporter.tell(line)).take(NEWS).collect()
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
        let has_fix = |it: &Injury| table.pack.injuries.get(&it.id).is_some_and(|def| def.quick_fix.is_some());
        Self {
            name: creature.name.to_string(),
            party,
            health: health_in_words(table.stats_of(creature)),
            hit_points: HitPoints::of(table, creature).filter(|_| creature.sheet.is_character()),
            states: if creature.is_alive() { states(table, creature) } else { Vec::new() },
            id: creature.id,
            alive: creature.is_alive(),
            needs_fix: party && creature.is_alive() && creature.injuries.iter().any(|it| !it.is_fixed() && has_fix(it)),
            body: party.then(|| crate::web::pages::body::body_diagram(table, creature)),
        }
    }
}

/// A condition's length is left out, since it may hang on a hidden creature's turn.
fn states(table: &Table, creature: &Creature) -> Vec<SeenState> {
    let status = match creature.status {
        Status::Dying if creature.sheet.is_character() => {
            let label = format!("Dying: {} saved, {} failed", creature.successes, creature.failures);
            Some(SeenState { label, tone: "bad" })
        }
        Status::Stable if creature.sheet.is_character() => Some(SeenState { label: "Stable".into(), tone: "good" }),
        _ => None,
    };
    let injury = |injury: &Injury| SeenState {
        label: match creature.sheet.is_character() {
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
    let conditions = creature.conditions.iter().map(|it| SeenState {
        label: if it.applied.is_some() { it.name(&table.pack) } else { leveled(&table.pack, it.id, it.level) },
        tone: "note",
    });
    status.into_iter().chain(stacked).chain(conditions).collect()
}
