//! One question about odds, as the `odds` command and the Odds page ask it.

use super::answer::reckon_in_full;
use super::dying::dying;
use super::effort::{Counted, Effort};
use super::threat::{Strikes, Threat, Use};
use super::{Odds, reckon};
use crate::creature::{Action, Condition, Creature, Until};
use crate::dice::{CreatureId, Random, Stop};
use crate::pack::{Effect, RollKind};
use crate::refusal::Refusal;
use crate::rules::{Aim, Play, Table, Target, Usage};
use crate::word::Id;

pub struct Question {
    pub who: CreatureId,
    pub about: About,
}

pub enum About {
    Strikes {
        /// The creature whose actions they are, and its name for them.
        user: Option<(CreatureId, String)>,
        /// Each with how often it is used.
        actions: Vec<(Action, u8)>,
        /// How often the whole list is gone through.
        times: u8,
        aim: Aim,
        target: Target,
        die: Option<u32>,
    },
    Use(Use),
    Fall {
        feet: i32,
        total: Option<i32>,
        any_landing: bool,
    },
    Death {
        advantage: bool,
        disadvantage: bool,
    },
}

impl About {
    /// Refuses what the table would: an attack with a hand that its user cannot use, or a spell that cannot be cast so.
    pub fn check(&self, table: &Table) -> Result<(), Refusal> {
        if let Self::Use(Use { held, level, aim, target, .. }) = self {
            let (mut copy, mut dice, mut events) = (table.clone(), Random::seeded(0), Vec::new());
            let usage = Usage { targets: &[*target], aim: *aim, level: *level, ..Usage::default() };
            let mut play = Play::new(&mut copy, &table.pack, &mut dice, &mut events);
            return play.use_feature(held, usage).map_err(Stop::into_refusal);
        }
        let Self::Strikes { user: Some((user, _)), actions, aim, .. } = self else { return Ok(()) };
        let mut attacks = actions.iter().filter(|(action, _)| action.to_hit.is_some());
        attacks.try_for_each(|(action, _)| table.stats(*user).hands(aim.hands.or(action.hands)).map(drop))
    }
}

impl Question {
    /// Absent for death saves.
    pub fn threat<'a>(&'a self, table: &'a Table) -> Option<Threat<'a>> {
        match self.about {
            About::Strikes { ref user, ref actions, times, aim, target, die } => {
                let once = actions.iter().flat_map(|(action, count)| std::iter::repeat_n(action, (*count).into()));
                let actions = std::iter::repeat_n(once, times.into()).flatten().collect();
                let user = user.as_ref().map(|&(user, _)| table.stats(user));
                Some(Threat::Strikes(Strikes { user, actions, aim, target, die }))
            }
            About::Use(ref used) => Some(Threat::Use(used)),
            About::Fall { feet, total, any_landing } => Some(Threat::Fall { feet, total, any_landing }),
            About::Death { .. } => None,
        }
    }

    /// With what each choice would change, and all that is left out.
    pub fn answer(&self, table: &Table, effort: &Effort) -> Counted<Odds> {
        match self.threat(table) {
            Some(threat) => reckon_in_full(table, &table[self.who], &threat, effort),
            None => self.answer_for(table, &table[self.who], effort),
        }
    }

    /// The figures alone. `creature` is the one asked about, or that one as it might be.
    pub fn answer_for(&self, table: &Table, creature: &Creature, effort: &Effort) -> Counted<Odds> {
        if let Some(threat) = self.threat(table) {
            return reckon(table, creature, &threat, effort);
        }
        let mut creature = creature.clone();
        if let About::Death { advantage, disadvantage } = self.about {
            let saves = || vec![RollKind::DeathSave];
            let effects =
                [advantage.then(|| Effect::Advantage(saves())), disadvantage.then(|| Effect::Disadvantage(saves()))];
            let effects = effects.into_iter().flatten().collect();
            creature.conditions.push(Condition { effects, ..Condition::new(Id::new("called"), Until::Ended) });
        }
        let ends = dying(table, &creature, effort)?;
        let why_none = Some("death saves do not injure".into());
        Ok(Odds { death: ends.death, stable: Some(ends.stable), wakes: Some(ends.wakes), why_none, ..Odds::default() })
    }
}
