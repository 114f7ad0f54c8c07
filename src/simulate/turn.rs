//! What a creature does with its turn. Every result comes from the rules; only the choices are made here.

use super::fight::{Field, Hold, MONSTERS, PARTY, SimulatedFight};
use super::repertoire::{Choice, Routine, can_use, is_harmless, reach};
use super::tactics::{Healing, Tactics, Targeting};
use crate::creature::{Action, Condition, Status, Timing, Until};
use crate::dice::paired::{TacticRoll, mix};
use crate::dice::{CreatureId, Played};
use crate::pack::BASE;
use crate::rules::{Aim, EventKind, Mover, Stats, Target};

/// It uses Legendary Resistance while it has any.
fn target(it: Stats) -> Target {
    Target { passes: it.legendary_resistance_left() > 0, ..Target::new(it.creature.id) }
}

impl SimulatedFight<'_> {
    pub fn stats(&self, place: usize) -> Stats<'_> {
        self.play.table.stats_at(place)
    }

    pub fn can_act(&self, place: usize) -> bool {
        self.stats(place).can_act()
    }

    pub fn take_turn(&mut self, who: CreatureId) -> Played {
        let Some(place) = self.play.table.place(who) else { return Ok(()) };
        // Drawn in every turn, so that the next draw falls alike under other rules.
        let mut lots = self.dice.roll(who, TacticRoll::Move);
        let creature = &self.play.table.creatures[place];
        // With no map, a move only matters to those whom something ails.
        let ailing = !creature.injuries.is_empty() || !creature.conditions.is_empty();
        if creature.status == Status::Up && (ailing || !creature.uses_spent.is_empty()) {
            self.get_ready(place, ailing && lots.below(100) < self.tactics.moves.into())?;
        }
        if !self.can_act(place) {
            return Ok(());
        }
        let repertoire = &self.repertoires[place];
        let healed_with = if repertoire.healing.is_empty() { None } else { self.heal(place, self.tactics.healing)? };
        if healed_with != Some(Timing::Action) {
            self.attack(place, &repertoire.actions)?;
        }
        if healed_with != Some(Timing::Bonus) && !repertoire.bonus.is_empty() {
            self.attack(place, &repertoire.bonus)?;
        }
        self.field.fighters[place].has_acted = true;
        Ok(())
    }

    /// Recharges, stands up and moves, as far as it can.
    #[cold]
    fn get_ready(&mut self, place: usize, moves: bool) -> Played {
        let who = self.play.table.creatures[place].id;
        if self.play.table[who].awaiting_recharge().next().is_some() {
            self.play.recharge(who)?;
        }
        let (stats, prone) = (self.stats(place), |condition: &Condition| condition.id == BASE.prone);
        if !stats.can_act() {
            return Ok(());
        }
        if stats.creature.conditions.iter().any(prone) && stats.can_stand_up() {
            self.play.end_conditions(who, prone);
        }
        let feet = if moves { self.stats(place).top_speed().min(Tactics::FEET) } else { 0 };
        if feet > 0 {
            self.play.travel(who, feet, Mover::Itself)?;
        }
        self.take_stock(self.lingering);
        Ok(())
    }

    /// Heals those who need it most, if any do, and says what that took.
    #[cold]
    pub fn heal(&mut self, place: usize, policy: Healing) -> Played<Option<Timing>> {
        let (side, repertoire) = (self.field.fighters[place].side, &self.repertoires[place]);
        // A monster never lies fallen, so it can only be healed before that.
        let bloodied_too = policy == Healing::Bloodied || side == MONSTERS;
        if policy == Healing::Never || (!bloodied_too && self.field.fallen.is_empty()) {
            return Ok(None);
        }
        let Some((used, action)) = self.healing_action(place) else { return Ok(None) };
        let (table, Field { chosen, fighters, .. }) = (&self.play.table, &mut *self.field);
        let needy = |&friend: &usize| {
            let it = &table.creatures[friend];
            fighters[friend].side == side && (it.is_down() || (bloodied_too && table.stats_at(friend).is_bloodied()))
        };
        chosen.clear();
        chosen.extend((0..table.creatures.len()).filter(needy));
        chosen.sort_by_key(|&friend| table.creatures.get(friend).map(|it| (it.hp, u8::MAX - it.failures)));
        chosen.truncate(reach(action));
        if chosen.is_empty() {
            return Ok(None);
        }
        let action = &repertoire.sheet.actions[used];
        self.use_on(place, used, action, None)?;
        Ok(Some(action.timing))
    }

    /// The strongest healing that it has left.
    pub fn healing_action<'r>(&self, place: usize) -> Option<(usize, &'r Action)>
    where
        Self: 'r,
    {
        let repertoire = &self.repertoires[place];
        let mut actions = repertoire.healing.iter().map(|&used| (used, &repertoire.sheet.actions[used]));
        actions.find(|&(used, action)| can_use(self.stats(place), used, action))
    }

    fn attack(&mut self, place: usize, routines: &[Routine]) -> Played {
        let Some(mut foe) = self.pick_foe(place) else { return Ok(()) };
        let repertoire = &self.repertoires[place];
        let obvious = repertoire.obvious(routines, &self.play.table.creatures[place], &self.repertoires[foe]);
        let Some(routine) = obvious.or_else(|| self.weigh(place, routines, foe)) else { return Ok(()) };
        for &(used, times) in &routine.strikes {
            let action = &repertoire.sheet.actions[used];
            for _ in 0..times {
                if obvious.is_none() && !self.is_still_worth_using(place, used, action) {
                    break;
                }
                // When the foe falls, the strikes that are left go to another.
                if !self.field.fighters[foe].exposed {
                    let Some(next) = self.pick_foe(place) else { return Ok(()) };
                    foe = next;
                }
                let count = reach(action);
                if count > 1 {
                    self.choose_around(place, foe, count);
                }
                self.use_on(place, used, action, (count == 1).then_some(foe))?;
            }
        }
        Ok(())
    }

    #[cold]
    fn weigh<'r>(&self, place: usize, routines: &'r [Routine], foe: usize) -> Option<&'r Routine> {
        let fighter = self.field.fighters[place];
        let choice = Choice {
            own: self.stats(place),
            foe: self.stats(foe),
            foe_repertoire: &self.repertoires[foe],
            foes: self.field.exposed[1 - fighter.side].len(),
            opening: !fighter.has_acted,
        };
        self.repertoires[place].best(routines, &choice)
    }

    #[cold]
    fn is_still_worth_using(&self, place: usize, used: usize, action: &Action) -> bool {
        !(self.field.fighters[place].has_acted && is_harmless(action)) && can_use(self.stats(place), used, action)
    }

    #[inline]
    fn pick_foe(&mut self, place: usize) -> Option<usize> {
        let Field { fighters, sides, exposed, picked, .. } = &mut *self.field;
        let (side, creatures) = (fighters[place].side, &self.play.table.creatures);
        let (foes, targeting) = match side {
            PARTY => (&exposed[MONSTERS], self.tactics.party_targeting),
            _ => (&exposed[PARTY], self.tactics.monster_targeting),
        };
        match targeting {
            _ if foes.is_empty() => None,
            Targeting::Focus => foes.iter().copied().min_by_key(|&foe| creatures[foe].hp),
            Targeting::Spread => {
                picked[side] += 1;
                Some(foes[(picked[side] - 1) % foes.len()])
            }
            // Drawn among them all, so the choice holds under other rules unless that foe has fallen.
            Targeting::Random => {
                let (mut lots, all) = (self.dice.roll(creatures[place].id, TacticRoll::Target), &sides[1 - side]);
                std::iter::repeat_with(|| all[lots.below(all.len())]).find(|&foe| fighters[foe].exposed)
            }
        }
    }

    /// The foe, and as many others as the action catches, by lot.
    #[cold]
    fn choose_around(&mut self, place: usize, foe: usize, count: usize) {
        let Field { chosen, exposed, fighters, .. } = &mut *self.field;
        chosen.clear();
        let draw = self.dice.roll(self.play.table.creatures[place].id, TacticRoll::Target).0;
        chosen.extend(&exposed[1 - fighters[place].side]);
        chosen.sort_by_key(|&other| (other != foe, mix(draw ^ other as u64)));
        chosen.truncate(count);
    }

    #[cold]
    fn aim_at_chosen(&mut self) {
        let Field { targets, chosen, .. } = &mut *self.field;
        targets.clear();
        targets.extend(chosen.iter().map(|&place| target(self.play.table.stats_at(place))));
    }

    /// Uses it on one foe, or else on those who have been chosen.
    fn use_on(&mut self, place: usize, used: usize, action: &Action, foe: Option<usize>) -> Played {
        let (who, one) = (self.play.table.creatures[place].id, foe.map(|foe| target(self.stats(foe))));
        if one.is_none() {
            self.aim_at_chosen();
        }
        let targets = one.as_ref().map_or(&self.field.targets[..], std::slice::from_ref);
        self.play.act(who, used, action, targets, &Aim::PLAIN)?;
        if !self.play.events.is_empty() {
            self.remember_holds(place, action);
            self.read_events(&self.repertoires[place].causes[used]);
        }
        Ok(())
    }

    #[cold]
    fn remember_holds(&mut self, by: usize, action: &Action) {
        for event in &*self.play.events {
            let EventKind::Gained { id, until: Until::Ended, .. } = event.what else { continue };
            let given = action.riders(true).any(|rider| rider.conditions.contains(&id));
            let hold = Hold { by, who: event.who, id };
            if given && id != BASE.prone && id != BASE.exhaustion && !self.field.holds.contains(&hold) {
                self.field.holds.push(hold);
            }
        }
    }

    /// Ends by hand, as a game master would, each hold whose giver has fallen, or all once the fight is over.
    #[cold]
    pub fn release_holds(&mut self, all: bool) {
        let over = |it: &Self, hold: &Hold| all || it.play.table.creatures[hold.by].status != Status::Up;
        while let Some(place) = self.field.holds.iter().position(|hold| over(self, hold)) {
            let Hold { who, id, .. } = self.field.holds.remove(place);
            if self.field.holds.iter().all(|other| (other.who, other.id) != (who, id)) {
                self.play.end_conditions(who, |condition| condition.id == id && condition.until == Until::Ended);
            }
        }
    }

    /// Each creature that has them takes one after another's turn.
    #[cold]
    pub fn legendary_actions(&mut self, after: CreatureId) -> Played {
        for (place, repertoire) in self.repertoires.iter().enumerate().take(self.field.fighters.len()) {
            if !repertoire.legendary.is_empty()
                && self.play.table.creatures[place].id != after
                && self.stats(place).legendary_actions_left() > 0
            {
                self.attack(place, &repertoire.legendary)?;
            }
        }
        Ok(())
    }
}
