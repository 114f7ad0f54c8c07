//! What a command answers. These JSON fields are promised to other programs.

use schemars::JsonSchema;
use serde::Serialize;

use crate::creature::Ability;
use crate::creature::{Limb, Rank, Size, Status};
use crate::narrate::{Block, Line};
use crate::rules::Stats;
use crate::word::Id;

/// The answer to a command that was carried out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Reply {
    /// What happened, in order.
    pub events: Vec<Line>,
    /// For `roll`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roll: Option<RollReply>,
    /// For `show`: seconds since the campaign began.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock: Option<u64>,
    /// For `show NAME`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub creature: Option<CreatureReply>,
    /// For `show`: everyone, in the order of initiative during a fight.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub creatures: Option<Vec<CreatureReply>>,
    /// For `show` during a fight.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fight: Option<FightReply>,
    /// For `odds`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub odds: Option<crate::odds::Odds>,
    /// For `difficulty`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difficulty: Option<crate::odds::Rating>,
    /// For `downtime` alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recovery: Option<crate::downtime::Forecast>,
    /// For the eye, not for programs.
    #[serde(skip)]
    pub blocks: Vec<Block>,
}

impl Reply {
    pub fn of_lines(events: Vec<Line>) -> Self {
        Self { events, ..Self::default() }
    }

    pub fn of_blocks(blocks: Vec<Block>) -> Self {
        Self { blocks, ..Self::default() }
    }

    /// `{"ok": true, ...}`. Not a `Value`, whose tree takes megabytes for a crowd.
    pub fn json(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct Accepted<'a> {
            ok: bool,
            #[serde(flatten)]
            reply: &'a Reply,
        }
        Accepted { ok: true, reply: self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct RollReply {
    /// The d20 that counted in a creature's roll. Absent for dice such as `4d6`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub natural: Option<u32>,
    pub total: i32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct FightReply {
    pub round: u32,
    /// The name of the creature whose turn it is.
    pub turn: Option<String>,
}

/// A creature as it is now.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct CreatureReply {
    pub name: String,
    /// Null, with `max_hp`, when its hit points are kept elsewhere.
    pub hp: Option<i32>,
    pub max_hp: Option<i32>,
    pub temp_hp: i32,
    pub status: Status,
    pub threshold: i32,
    pub ac: i32,
    pub speed: SpeedReply,
    pub conditions: Vec<Id>,
    pub can_react: bool,
    pub huge_mark: bool,
    pub death_saves: DeathSavesReply,
    /// Oldest first, one entry a stack.
    pub injuries: Vec<InjuryReply>,
    pub con: i32,
    pub size: Size,
    #[serde(flatten)]
    pub rank: Rank,
    pub hidden: bool,
    /// What a character has, or a monster is worth.
    pub xp: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The spell slots that are left, from level 1 up.
    pub slots: Vec<u32>,
    /// What is left of each feature, spell or action whose uses are limited.
    pub uses: indexmap::IndexMap<Id, u32>,
    /// The name of the monster whose form it has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shape: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct SpeedReply {
    pub walk: i32,
    pub fly: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct DeathSavesReply {
    pub successes: u8,
    pub failures: u8,
    pub modifier: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct InjuryReply {
    pub id: Id,
    pub limb: Option<Limb>,
    pub fixed: bool,
    /// Null when it belongs to the armor.
    pub healing_left: Option<i32>,
}

impl CreatureReply {
    pub fn new(stats: Stats) -> Self {
        let (creature, sheet) = (stats.creature, stats.sheet());
        let injury = |it: &crate::creature::Injury| InjuryReply {
            id: it.id,
            limb: it.limb,
            fixed: it.is_fixed(),
            healing_left: it.healing_left,
        };
        Self {
            name: creature.name.to_string(),
            hp: creature.tracks_hp().then_some(creature.hp),
            max_hp: stats.max_hp(),
            temp_hp: creature.temp_hp,
            status: creature.status,
            threshold: stats.threshold(),
            ac: stats.ac(),
            speed: SpeedReply { walk: stats.walk_speed(), fly: stats.fly_speed() },
            conditions: stats.conditions().to_vec(),
            can_react: stats.can_react(),
            huge_mark: creature.marked,
            death_saves: DeathSavesReply {
                successes: creature.successes,
                failures: creature.failures,
                modifier: stats.death_modifier(),
            },
            injuries: creature.injuries.iter().map(injury).collect(),
            con: sheet.abilities[Ability::Con],
            size: sheet.size,
            rank: sheet.rank,
            hidden: creature.hidden,
            xp: creature.experience(),
            note: creature.note.as_deref().map(Into::into),
            slots: stats.slots().into_iter().map(|it| it.0).collect(),
            uses: stats.pools().into_iter().filter_map(|(id, pool)| Some((id, stats.left(pool)?))).collect(),
            shape: creature.shape.as_ref().map(|shape| shape.form.clone()),
        }
    }
}
