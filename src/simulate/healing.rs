//! Who is healed in a fight, and with what.

use super::fight::{Field, MONSTERS, SimulatedFight};
use super::repertoire::{can_use, reach};
use super::tactics::Healing;
use super::usable::{Purpose, Usable};
use crate::creature::{Action, Timing};
use crate::dice::Played;

impl<'a> SimulatedFight<'a> {
    /// Heals those who need it most, if any do, and says what that took.
    #[inline(never)]
    pub fn heal(&mut self, place: usize, policy: Healing) -> Played<Option<Timing>> {
        let side = self.field.fighters[place].side;
        // A monster never lies fallen, so it can only be healed before that.
        let bloodied_too = policy == Healing::Bloodied || side == MONSTERS;
        if policy == Healing::Never || (!bloodied_too && self.field.fallen.is_empty()) {
            return Ok(None);
        }
        let action = self.healing_action(place);
        if action.is_none() && self.healing_usable(place, None).is_none() {
            return Ok(None);
        }
        let (table, Field { chosen, fighters, .. }) = (&self.play.table, &mut *self.field);
        let needy = |&friend: &usize| {
            let it = &table.creatures[friend];
            fighters[friend].side == side && (it.is_down() || (bloodied_too && table.stats_at(friend).is_bloodied()))
        };
        chosen.clear();
        chosen.extend((0..table.creatures.len()).filter(needy));
        chosen.sort_by_key(|&friend| table.creatures.get(friend).map(|it| (it.hp, u8::MAX - it.failures)));
        let Some(&first) = chosen.first() else { return Ok(None) };
        let Some((used, action)) = action else {
            return self.healing_usable(place, Some(first)).map_or(Ok(None), |it| self.heal_chosen(place, it));
        };
        self.field.chosen.truncate(reach(action));
        self.use_on(place, used, action, None)?;
        Ok(Some(action.timing))
    }

    /// The strongest healing that it has left.
    pub fn healing_action(&self, place: usize) -> Option<(usize, &'a Action)> {
        let repertoire = self.repertoire(place);
        let mut actions = repertoire.healing.iter().map(|&used| (used, &repertoire.sheet.actions[used]));
        actions.find(|&(used, action)| can_use(self.stats(place), used, action))
    }

    /// The cheapest healing that it has for another: a bonus action first, then the lowest slot, then the strongest.
    pub fn healing_usable(&self, place: usize, patient: Option<usize>) -> Option<&'a Usable> {
        let (own, table) = (self.stats(place), &self.play.table);
        let helps = |it: &Usable| patient.is_none_or(|to| table.would_reach(&it.held, 0, table.creatures[to].id));
        let all = self.repertoire(place).usables.iter().filter(|it| it.purpose == Purpose::Heal && !it.concentrates);
        let open = all.filter(|it| it.can_be_paid(own) && helps(it));
        open.min_by_key(|it| (it.timing != Some(Timing::Bonus), it.slot, -it.healing as i64))
    }

    /// Heals those who have been chosen, the first of them as fully as a pool allows.
    pub fn heal_chosen(&mut self, place: usize, usable: &Usable) -> Played<Option<Timing>> {
        self.field.chosen.truncate(usable.reach);
        let patient = self.stats(self.field.chosen[0]);
        let missing = patient.max_hp().map_or(1, |max| max - patient.creature.hp).max(1);
        let amount = usable.left(self.stats(place)).map_or(missing, |left| missing.min(left as i32));
        self.use_on_chosen(place, usable, usable.held.takes_amount().then_some(amount))?;
        Ok(usable.timing)
    }

    /// What heals only its user is not kept for the fallen.
    pub fn heal_self(&mut self, place: usize, spent: Option<Timing>) -> Played<Option<Timing>> {
        let own = self.stats(place);
        if self.tactics.healing == Healing::Never || !own.is_bloodied() || !own.can_act() {
            return Ok(None);
        }
        let is_open = |it: &&Usable| {
            it.purpose == Purpose::HealSelf
                && (it.pool.is_some() || it.slot > 0)
                && (spent.is_none() || it.timing != spent)
                && it.can_be_paid(own)
        };
        let Some(usable) = self.repertoire(place).usables.iter().find(is_open) else { return Ok(None) };
        self.field.chosen.clear();
        self.field.chosen.push(place);
        self.heal_chosen(place, usable)
    }
}
