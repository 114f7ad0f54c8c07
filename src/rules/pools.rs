//! All that is spent and comes back: an action's uses, a feature's uses and spell slots.

use super::{EventKind, FeatureEvent, Play, Rest, Stats};
use crate::dice::{Ask, CreatureId, Label, Played};
use crate::feature::Refill;
use crate::pack::BASE;
use crate::refusal::refuse;
use crate::word::Id;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    /// By its place in the sheet.
    Action(usize),
    /// The uses of a feature, or of a spell that is cast so many times a day.
    Feature(Id),
    /// By level.
    Slot(u8),
    PactSlot,
}

/// So many uses of a feature stand for no limit.
pub const UNLIMITED: u32 = 99;

/// What `uses-left=` calls the reaction.
pub const REACTION: &str = "reaction";

impl Stats<'_> {
    /// Absent if it has no such thing, or no limit on it.
    #[inline(always)]
    pub fn most(self, resource: Resource) -> Option<u32> {
        let sheet = self.sheet();
        match resource {
            Resource::Action(place) => sheet.actions.get(place)?.most_uses().map(u32::from),
            Resource::Feature(id) if self.is_counted_apart(id) => Some(sheet.legendary_resistance.into()),
            Resource::Feature(id) => self.most_uses_of(id),
            Resource::Slot(level) => sheet.derived.slots.get(usize::from(level).checked_sub(1)?).map(|&it| it.into()),
            Resource::PactSlot => sheet.derived.pact.map(|it| it.0.into()),
        }
    }

    /// Whether these uses are those of Legendary Resistance, for which stored sheets and creatures have their own fields.
    #[inline]
    fn is_counted_apart(self, id: Id) -> bool {
        self.sheet().legendary_resistance > 0 && id == BASE.legendary_resistance
    }

    /// Whether it has this feature or spell, with a limit on its uses.
    pub(super) fn has_uses_of(self, id: Id) -> bool {
        self.is_counted_apart(id)
            || self.granted().any(|it| it.id == id && it.feature.uses.is_some())
            || self.sheet().build.spells.iter().any(|it| it.id == id && it.uses.is_some())
    }

    fn most_uses_of(self, id: Id) -> Option<u32> {
        let sheet = self.sheet();
        let of_feature = self.granted().find(|it| it.id == id).and_then(|granted| {
            let (uses, numbers) = (granted.feature.uses.as_ref()?, sheet.numbers(granted.level, granted.ability));
            Some(uses.number(&|it| numbers.value_of(it)).max(0) as u32)
        });
        of_feature.or_else(|| sheet.build.spells.iter().find(|it| it.id == id)?.uses.map(u32::from))
    }

    #[inline(always)]
    pub fn spent(self, resource: Resource) -> u32 {
        let it = self.creature;
        match resource {
            Resource::Action(place) => it.uses_spent.get(place).map_or(0, |&spent| spent.into()),
            Resource::Feature(id) if self.is_counted_apart(id) => it.resistance_spent.into(),
            Resource::Feature(id) => it.spent.uses.get(&id).copied().unwrap_or(0),
            Resource::Slot(level) => it.spent.slots.get(usize::from(level).wrapping_sub(1)).map_or(0, |&it| it.into()),
            Resource::PactSlot => it.spent.pact.into(),
        }
    }

    #[inline(always)]
    pub fn left(self, resource: Resource) -> Option<u32> {
        Some(self.most(resource)?.saturating_sub(self.spent(resource)))
    }

    /// The place of the action whose uses this one spends, which is usually its own.
    pub fn pool_of(self, place: usize) -> usize {
        let shared = self.sheet().actions.get(place).and_then(|it| it.shares).filter(|_| self.has_its_traits());
        shared.and_then(|id| self.sheet().action_with_id(id)).unwrap_or(place)
    }

    /// Uses left of the action at this place in the sheet, if they are limited.
    pub fn uses_left(self, place: usize) -> Option<u8> {
        self.left(Resource::Action(self.pool_of(place))).map(|left| left as u8)
    }

    /// The pools of this level, pact slots first since they come back sooner.
    fn slots_of(self, level: u8) -> impl Iterator<Item = Resource> + use<> {
        let pact = self.sheet().derived.pact.filter(|it| it.1 == level).map(|_| Resource::PactSlot);
        pact.into_iter().chain([Resource::Slot(level)])
    }

    #[inline]
    pub fn slots_left(self, level: u8) -> u32 {
        let (left, is_pact) =
            (|pool| self.left(pool).unwrap_or(0), self.sheet().derived.pact.is_some_and(|it| it.1 == level));
        left(Resource::Slot(level)) + if is_pact { left(Resource::PactSlot) } else { 0 }
    }

    /// What is left and the most that it has, for each level up to its highest.
    pub fn slots(self) -> Vec<(u32, u32)> {
        let most = |level| self.slots_of(level).filter_map(|pool| self.most(pool)).sum();
        (1..=self.sheet().highest_slot()).map(|level| (self.slots_left(level), most(level))).collect()
    }

    /// Each pool that it has but its slots, by id.
    pub fn pools(self) -> Vec<(Id, Resource)> {
        let sheet = self.sheet();
        let features = self.granted().map(|it| it.id).chain(sheet.build.spells.iter().map(|it| it.id));
        let limited = sheet
            .actions
            .iter()
            .enumerate()
            .filter(|&(place, it)| it.most_uses().is_some() && self.pool_of(place) == place);
        let actions = limited.map(|(place, action)| (Id::new(&action.name), Resource::Action(place)));
        let all = features.map(|id| (id, Resource::Feature(id))).chain(actions);
        let all = all.chain([(BASE.legendary_resistance, Resource::Feature(BASE.legendary_resistance))]);
        itertools::Itertools::unique_by(all.filter(|it| self.most(it.1).is_some()), |it| it.0).collect()
    }

    #[cfg(feature = "app")]
    #[inline]
    pub fn legendary_resistance_left(self) -> u8 {
        self.left(Resource::Feature(BASE.legendary_resistance)).unwrap_or(0) as u8
    }
}

impl Play<'_> {
    fn set_spent(&mut self, who: CreatureId, resource: Resource, spent: u32) {
        let is_apart = matches!(resource, Resource::Feature(id) if self.stats(who).is_counted_apart(id));
        let (small, counters) = (u8::try_from(spent).unwrap_or(u8::MAX), self.table.counters(who));
        match resource {
            Resource::Action(place) => {
                counters.uses_spent.resize(counters.uses_spent.len().max(place + 1), 0);
                counters.uses_spent[place] = small;
            }
            Resource::Feature(_) if is_apart => *counters.resistance_spent = small,
            Resource::Feature(id) if spent == 0 => _ = counters.spent.uses.remove(&id),
            Resource::Feature(id) => _ = counters.spent.uses.insert(id, spent),
            Resource::Slot(level) => {
                counters.spent.slots.iter_mut().skip(usize::from(level) - 1).take(1).for_each(|it| *it = small)
            }
            Resource::PactSlot => counters.spent.pact = small,
        }
    }

    /// With too few it spends what there is, and says how many that was.
    pub(super) fn spend(&mut self, who: CreatureId, resource: Resource, count: u32) -> Result<(), u32> {
        let stats = self.stats(who);
        let (most, spent) = (stats.most(resource).unwrap_or(0), stats.spent(resource));
        let (left, is_unlimited) =
            (most.saturating_sub(spent), matches!(resource, Resource::Feature(_)) && most == UNLIMITED);
        if left.min(count) > 0 {
            // Its uses are still counted, since a formula may name them.
            self.set_spent(
                who,
                resource,
                (spent + left.min(count)).min(if is_unlimited { UNLIMITED - 1 } else { u32::MAX }),
            );
        }
        if left >= count { Ok(()) } else { Err(left) }
    }

    pub(super) fn spend_slot(&mut self, who: CreatureId, level: u8) {
        if !self.stats(who).slots_of(level).any(|pool| self.spend(who, pool, 1).is_ok()) {
            self.tell_feature(who, FeatureEvent::NoSlot { level });
        }
    }

    /// Outside a fight it is never spent.
    pub(super) fn spend_reaction(&mut self, who: CreatureId) {
        if self.table.current().is_some() && std::mem::replace(&mut self.table.counters(who).turn.reacted, true) {
            self.tell_feature(who, FeatureEvent::NoReaction);
        }
    }

    /// Returns how many came back.
    pub(super) fn restore(&mut self, who: CreatureId, resource: Resource, count: u32) -> u32 {
        let spent = self.stats(who).spent(resource);
        if spent > 0 {
            self.set_spent(who, resource, spent.saturating_sub(count));
        }
        spent.min(count)
    }

    pub(super) fn restore_slot(&mut self, who: CreatureId, level: u8) -> bool {
        self.stats(who).slots_of(level).any(|pool| self.restore(who, pool, 1) > 0)
    }

    /// A correction by hand.
    pub fn set_left(&mut self, who: CreatureId, resource: Resource, left: u32) {
        let most = self.stats(who).most(resource).unwrap_or(0);
        self.set_spent(who, resource, most.saturating_sub(left));
    }

    /// The same for its reaction.
    pub fn set_reaction_left(&mut self, who: CreatureId, is_left: bool) {
        self.table.counters(who).turn.reacted = !is_left && self.table.current().is_some();
    }

    /// The same for the slots of one level.
    pub fn set_slots_left(&mut self, who: CreatureId, level: u8, mut left: u32) {
        for pool in self.stats(who).slots_of(level) {
            self.set_left(who, pool, left);
            left -= self.stats(who).left(pool).unwrap_or(0);
        }
    }

    pub(super) fn refill(&mut self, who: CreatureId, rest: Rest) {
        if rest == Rest::Long {
            let creature = &mut self.table[who];
            (creature.spent, creature.resistance_spent, creature.uses_spent) = Default::default();
            return;
        }
        // One in another's shape keeps its own features for later.
        let sheet = self.table[who].own_sheet().clone();
        let level = sheet.level();
        for granted in &sheet.derived.features {
            let is_short = granted.feature.short_rest_from.is_some_and(|from| granted.level.unwrap_or(level) >= from);
            let back = match granted.feature.refill {
                _ if is_short => u32::MAX,
                Refill::ShortRest => u32::MAX,
                Refill::OnePerShortRest => 1,
                Refill::LongRest => 0,
            };
            self.restore(who, Resource::Feature(granted.id), back);
        }
        self.restore(who, Resource::PactSlot, u32::MAX);
        if self.stats(who).has_its_traits() {
            let actions = self.table[who].sheet.clone();
            for (place, _) in actions.actions.iter().enumerate().filter(|(_, action)| action.short_rest) {
                self.restore(who, Resource::Action(place), u32::MAX);
            }
        }
    }

    /// Rolls to recharge each spent action that can be.
    pub fn recharge(&mut self, who: CreatureId) -> Played {
        let spent: smallvec::SmallVec<[_; 2]> = self.table[who].awaiting_recharge().collect();
        if spent.is_empty() {
            refuse!("{} has nothing that waits to recharge.", self.table[who].name);
        }
        for (action, least) in spent {
            let face = self.dice.face(&Ask { dc: Some(least.into()), ..Ask::new(Label::Recharge, who) }, 6)?;
            let ready = face >= least.into();
            if ready {
                self.restore(who, Resource::Action(action), u32::MAX);
            }
            self.tell(who, EventKind::Recharged { action, face, ready });
        }
        Ok(())
    }
}
