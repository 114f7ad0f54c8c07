//! From the moment that a fight is decided until nobody is dying.

use super::fight::{Ending, PARTY, SimulatedFight};
use super::tactics::{Aid, Healing};
use crate::creature::{Creature, Status};
use crate::dice::{CreatureId, Played};
use crate::pack::BASE;
use crate::rules::Wanted;

impl SimulatedFight<'_> {
    pub fn aftermath(&mut self, ending: Ending) -> Played {
        self.release_holds(true);
        let aid = if ending == Ending::Won { self.tactics.aid } else { Aid::None };
        self.tend_the_fallen(aid != Aid::None)?;
        if self.play.table.scene.fight.is_some() {
            self.play.end_fight()?;
        }
        for place in 0..self.field.fighters.len() {
            let creature = &self.play.table.creatures[place];
            if !creature.conditions.is_empty() && creature.status == Status::Up {
                let who = creature.id;
                self.play.end_conditions(who, |condition| condition.id == BASE.prone);
            }
        }
        self.take_stock(self.lingering);
        if aid == Aid::Full { self.try_quick_fixes() } else { Ok(()) }
    }

    /// Turns go on in the same order: the dying roll their saves, and the others help if they will.
    fn tend_the_fallen(&mut self, helped: bool) -> Played {
        // Healing that a house rule brings to nothing could otherwise be tried for ever.
        const ROUNDS: usize = 20;
        let heals = helped && self.tactics.healing != Healing::Never;
        for _ in 0..ROUNDS * self.field.fighters.len() {
            let can_raise = || heals && !self.field.fallen.is_empty() && self.helpers().any(|it| self.can_heal(it));
            if self.play.table.scene.fight.is_none() || (self.worst_off().is_none() && !can_raise()) {
                break;
            }
            self.play.next_turn()?;
            self.take_stock(self.lingering);
            let current = self.play.table.current().and_then(|who| self.play.table.place(who));
            let Some(helper) = current.filter(|&place| helped && self.is_helper(place)) else { continue };
            if !(heals && self.heal(helper, Healing::Fallen)?.is_some())
                && let Some(patient) = self.worst_off()
            {
                let helper = self.play.table.creatures[helper].id;
                self.play.first_aid(helper, patient)?;
                self.take_stock(self.lingering);
            }
        }
        Ok(())
    }

    fn is_helper(&self, place: usize) -> bool {
        self.field.fighters[place].side == PARTY && self.can_act(place)
    }

    fn helpers(&self) -> impl Iterator<Item = usize> {
        (0..self.field.fighters.len()).filter(|&place| self.is_helper(place))
    }

    fn can_heal(&self, place: usize) -> bool {
        self.healing_action(place).is_some() || self.healing_usable(place, None).is_some()
    }

    /// Of the dying, the one with the most failures.
    fn worst_off(&self) -> Option<CreatureId> {
        let fallen = self.field.fallen.iter().map(|&place| &self.play.table.creatures[place]);
        fallen.filter(|it| it.status == Status::Dying).max_by_key(|it| it.failures).map(|it| it.id)
    }

    /// One try at each injury, by whoever is best at it.
    fn try_quick_fixes(&mut self) -> Played {
        let hurt =
            |creature: &Creature| creature.injuries.iter().map(|injury| (creature.id, *injury)).collect::<Vec<_>>();
        let injuries: Vec<_> = self.play.table.living().filter(|it| it.in_party()).flat_map(hurt).collect();
        for (patient, injury) in injuries {
            let skill = |place: usize| {
                let stats = self.stats(place);
                stats.modifiers(&stats.fix_test(stats.usual_hand())).bonus
            };
            let Some(helper) = self.helpers().max_by_key(|&place| skill(place)) else { break };
            let (table, def) = (&self.play.table, self.play.pack.injuries.get(&injury.id));
            let open = table.is_alive(patient) && table[patient].injury(injury.number).is_some_and(|it| !it.is_fixed());
            if open && def.is_some_and(|def| def.quick_fix.is_some()) {
                let (helper, wanted) = (table.creatures[helper].id, Wanted { id: injury.id, limb: injury.limb });
                self.play.quick_fix(patient, wanted, helper, false, None)?;
                self.take_stock(self.lingering);
            }
        }
        Ok(())
    }
}
