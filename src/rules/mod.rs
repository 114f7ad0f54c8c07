//! The rules, one file a topic. The table, previews, odds and the simulator all call these.
//!
//! A rule that stops part-way leaves the table half changed, so callers play on a copy.

mod action;
mod adoption;
mod attack;
mod cache;
mod choosing;
mod clock;
mod conditions;
mod d20;
mod damage;
mod defence;
mod deferred;
mod difficulty;
mod dying;
mod effects;
mod event;
mod experience;
mod features;
mod fight;
mod foresight;
mod gear;
mod hands;
mod healing;
mod hit_points;
mod injuring;
mod movement;
mod offers;
mod pools;
mod rest;
mod riders;
mod roster;
mod saves;
mod soundness;
mod stat_cache;
#[cfg(feature = "app")]
mod stat_memo;
mod stats;
mod table;
mod treatment;
mod trigger;
mod turns;

pub use attack::{ActionName, Aim, Landing};
use attack::{ToLand, attack_die};
#[cfg(feature = "app")]
pub use cache::KnownStats;
pub use cache::{CachedTable, FirstStats};
pub use choosing::Fate;
pub use d20::{Modifiers, Roll, Test, TestKind, Tool};
use damage::Portions;
pub use damage::{DamageContext, Origin, Portion, Taken};
pub use defence::Defence;
pub use deferred::{Assumed, Deferred, Incoming, Read, Unrolled};
pub use difficulty::Difficulty;
pub use dying::DeathSave;
pub use effects::{Cause, EffectSource, StatChange};
pub use event::{Adjustment, Ending, Event, EventKind, Note, Spared};
pub use features::{Deed, FeatureEvent, FormLimit, HeldFeature, Usage};
#[cfg(feature = "app")]
pub use features::{Outline, Stance};
pub use fight::Place;
pub use foresight::Offer;
pub use movement::Mover;
pub use offers::Treatment;
pub use pools::{REACTION, Resource, UNLIMITED};
pub use rest::{DAY, Rest};
pub use saves::{Saved, Share, Target};
#[cfg(feature = "app")]
use stat_memo::StatMemo;
pub use stats::{Stats, Why, unexplained};
pub use table::{Encounter, Fight, OwnDice, Plan, Scene, Seat, Table};
pub use treatment::Wanted;
pub use trigger::{Trigger, Verdict};

use smallvec::SmallVec;

use crate::dice::{CreatureId, Dice, DiceSource};
use crate::pack::Pack;
use crate::word::Id;

/// Seconds in a round.
pub const ROUND: u64 = 6;

/// What every rule works on: the table, a source of dice and a sink for events.
pub struct Play<'a> {
    pub table: CachedTable<'a>,
    /// The table's own pack, borrowed apart so that a definition can be read while a creature changes.
    pub pack: &'a Pack,
    pub dice: DiceSource<'a>,
    pub events: &'a mut Vec<Event>,
    /// Whether [routine](EventKind::is_routine) events are told too. Only a run that is counted goes without.
    pub detailed: bool,
    /// Present while exact odds play the rules.
    pub deferred: Option<Box<Deferred<'a>>>,
    /// How many effects have followed from one another.
    depth: u8,
    /// The work done on effects that come every turn.
    recurred: usize,
    /// The conditions, with their levels, that have begun in that chain.
    begun: SmallVec<[(Id, u8); 4]>,
    backlog: features::Backlog,
}

impl<'a> Play<'a> {
    pub fn new(table: &'a mut Table, pack: &'a Pack, dice: &'a mut dyn Dice, events: &'a mut Vec<Event>) -> Self {
        Self::with(CachedTable::new(table), pack, DiceSource::Any(dice), events)
    }

    pub fn with(table: CachedTable<'a>, pack: &'a Pack, dice: DiceSource<'a>, events: &'a mut Vec<Event>) -> Self {
        Self {
            table,
            pack,
            dice,
            events,
            detailed: true,
            deferred: None,
            depth: 0,
            recurred: 0,
            begun: SmallVec::new(),
            backlog: Default::default(),
        }
    }

    #[inline(always)]
    pub fn tell(&mut self, who: CreatureId, what: EventKind) {
        if self.detailed || !what.is_routine() {
            self.events.push(Event { who, what });
        }
    }

    #[cold]
    fn note(&mut self, who: CreatureId, note: Note) {
        self.tell(who, EventKind::Note(note));
    }

    #[inline(always)]
    fn stats(&self, who: CreatureId) -> Stats<'_> {
        self.table.stats(who)
    }
}
