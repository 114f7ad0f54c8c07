//! What a creature does with its turn. Every result comes from the rules; only the choices are made here.

use super::fight::{Field, Hold, MONSTERS, PARTY, SimulatedFight};
use super::repertoire::{Choice, Repertoire, Routine, can_use, is_harmless, reach};
use super::tactics::{Tactics, Targeting};
use crate::creature::{Action, Condition, Status, Until};
use crate::dice::paired::{TacticRoll, mix};
use crate::dice::{CreatureId, Played};
use crate::feature::{Circumstance, Told};
use crate::pack::{BASE, Features};
use crate::rules::{Aim, EventKind, Mover, Stats, Target};

/// Where traits are only named, Legendary Resistance is no choice, and is used while there is any.
#[inline]
fn target(it: Stats) -> Target {
    let passes = it.options.features == Features::Named && it.legendary_resistance_left() > 0;
    Target { passes, ..Target::new(it.creature.id) }
}

impl<'a> SimulatedFight<'a> {
    #[inline(always)]
    pub fn stats(&self, place: usize) -> Stats<'_> {
        self.play.table.stats_at(place)
    }

    #[inline]
    pub fn can_act(&self, place: usize) -> bool {
        self.stats(place).can_act()
    }

    pub fn take_turn(&mut self, who: CreatureId) -> Played {
        let Some(place) = self.play.table.place(who) else { return Ok(()) };
        // Drawn in every turn, so that the next draw falls alike under other rules.
        let mut lots = self.dice.roll(who, TacticRoll::Move);
        let creature = &self.play.table.creatures[place];
        let ailing = !creature.injuries.is_empty() || !creature.conditions.is_empty();
        if creature.status == Status::Up && (ailing || !creature.uses_spent.is_empty()) {
            self.get_ready(place, ailing && lots.below(100) < self.tactics.moves.into())?;
        }
        if !self.play.table.can_act(who) {
            return Ok(());
        }
        let repertoire = self.repertoire(place);
        if repertoire.is_full || self.may_finish_off(place, repertoire) {
            self.take_full_turn(place)?;
            self.field.picked_foe = None;
            if let Some(usable) = self.repertoire(place).extra_action {
                self.take_extra_action(place, usable)?;
            }
        } else {
            self.attack_as(place, repertoire, &repertoire.actions)?;
        }
        self.field.fighters[place].has_acted = true;
        Ok(())
    }

    /// Recharges, stands up and moves, as far as it can.
    #[inline(never)]
    fn get_ready(&mut self, place: usize, moves: bool) -> Played {
        let who = self.play.table.creatures[place].id;
        let creature = &self.play.table.creatures[place];
        if !creature.uses_spent.is_empty() && creature.awaiting_recharge().next().is_some() {
            self.play.recharge(who)?;
        }
        let (stats, prone) = (self.stats(place), |condition: &Condition| condition.id == BASE.prone);
        if !stats.can_act() {
            return Ok(());
        }
        if stats.creature.conditions.iter().any(prone) && stats.can_stand_up() {
            self.play.end_conditions(who, prone);
        }
        // With no map, a move matters only to those whom it may cost something.
        let feet = if moves && self.stats(place).minds_moving() {
            self.stats(place).top_speed().min(Tactics::FEET)
        } else {
            0
        };
        if feet > 0 {
            self.play.travel(who, feet, Mover::Itself)?;
        }
        self.take_stock(self.lingering);
        Ok(())
    }

    pub fn attack(&mut self, place: usize, routines: &[Routine]) -> Played {
        self.attack_as(place, self.repertoire(place), routines)
    }

    #[inline(always)]
    fn attack_as(&mut self, place: usize, repertoire: &Repertoire, routines: &[Routine]) -> Played {
        let Some(mut foe) = self.pick_foe(place) else { return Ok(()) };
        self.field.picked_foe = None;
        let (who, aim) = (self.play.table.creatures[place].id, self.aim(place));
        let obvious = repertoire.obvious(routines, &self.play.table.creatures[place], self.repertoire(foe));
        let Some(routine) = obvious.or_else(|| Some(self.weigh(place, routines, foe)?.0)) else { return Ok(()) };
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
                let is_over = if reach(action) == 1 && action.save.is_none() {
                    let target = Target::new(self.play.table.creatures[foe].id);
                    self.play.act(who, used, action, &[target], aim)?;
                    !self.play.events.is_empty() && self.after_events(place, repertoire, used)?
                } else {
                    self.use_around(place, used, action, foe)?
                };
                if is_over {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    #[cold]
    fn use_around(&mut self, place: usize, used: usize, action: &Action, foe: usize) -> Played<bool> {
        let count = reach(action);
        if count > 1 {
            self.choose_around(place, foe, count);
        }
        self.use_on(place, used, action, (count == 1).then_some(foe))
    }

    /// What the best of them should deal to this foe, with what features add.
    pub fn worth_of_routines(&self, place: usize, routines: &[Routine], foe: usize) -> f64 {
        let own = self.repertoire(place);
        let obvious = own.obvious(routines, &self.play.table.creatures[place], self.repertoire(foe));
        let worth = obvious.map(|it| it.most).or_else(|| Some(self.weigh(place, routines, foe)?.1));
        let riders = if std::ptr::eq(routines, &own.actions[..]) { own.riders } else { 0.0 };
        worth.map_or(0.0, |worth| worth + riders)
    }

    #[inline(never)]
    fn weigh<'r>(&self, place: usize, routines: &'r [Routine], foe: usize) -> Option<(&'r Routine, f64)> {
        let fighter = self.field.fighters[place];
        let choice = Choice {
            own: self.stats(place),
            foe: self.stats(foe),
            foe_repertoire: self.repertoire(foe),
            foes: self.field.exposed[1 - fighter.side].len(),
            opening: !fighter.has_acted,
        };
        self.repertoire(place).best(routines, &choice)
    }

    #[inline(never)]
    fn is_still_worth_using(&self, place: usize, used: usize, action: &Action) -> bool {
        !(self.field.fighters[place].has_acted && is_harmless(action)) && can_use(self.stats(place), used, action)
    }

    #[inline(always)]
    pub fn pick_foe(&mut self, place: usize) -> Option<usize> {
        let Field { fighters, sides, exposed, picked, picked_foe, .. } = &mut *self.field;
        let (side, creatures) = (fighters[place].side, &self.play.table.creatures);
        let (foes, targeting) = match side {
            PARTY => (&exposed[MONSTERS], self.tactics.party_targeting),
            _ => (&exposed[PARTY], self.tactics.monster_targeting),
        };
        match targeting {
            _ if foes.is_empty() => None,
            _ if picked_foe.is_some_and(|foe| fighters[foe].exposed) => *picked_foe,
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
    #[inline(never)]
    pub fn choose_around(&mut self, place: usize, foe: usize, count: usize) {
        let Field { chosen, exposed, fighters, .. } = &mut *self.field;
        chosen.clear();
        let draw = self.dice.roll(self.play.table.creatures[place].id, TacticRoll::Target).0;
        chosen.extend(&exposed[1 - fighters[place].side]);
        chosen.sort_by_key(|&other| (other != foe, mix(draw ^ other as u64)));
        chosen.truncate(count);
    }

    #[inline(never)]
    pub fn aim_at_chosen(&mut self) {
        let Field { targets, chosen, .. } = &mut *self.field;
        targets.clear();
        for &place in &*chosen {
            targets.push(target(self.play.table.stats_at(place)));
        }
    }

    /// With no map, a friend who stands is taken to be beside the target.
    #[inline]
    pub fn aim(&self, place: usize) -> &'static Aim {
        const ALLY_NEAR: Aim = Aim { told: Told::only(Circumstance::AllyNear), ..Aim::PLAIN };
        let side = self.field.fighters[place].side;
        let fallen = if side == PARTY && self.tactics.finish_off { self.field.fallen.len() } else { 0 };
        if self.field.exposed[side].len() > 1 + fallen { &ALLY_NEAR } else { &Aim::PLAIN }
    }

    /// Uses it on one foe, or else on those who have been chosen. Says whether what answered it has ended its turn.
    pub fn use_on(&mut self, place: usize, used: usize, action: &Action, foe: Option<usize>) -> Played<bool> {
        let (who, one) = (self.play.table.creatures[place].id, foe.map(|foe| target(self.stats(foe))));
        if one.is_none() {
            self.aim_at_chosen();
        }
        let targets = one.as_ref().map_or(&self.field.targets[..], std::slice::from_ref);
        let (repertoire, aim) = (self.repertoire(place), self.aim(place));
        self.play.act(who, used, action, targets, aim)?;
        if self.play.events.is_empty() { Ok(false) } else { self.after_events(place, repertoire, used) }
    }

    #[inline(never)]
    fn after_events(&mut self, place: usize, repertoire: &Repertoire, used: usize) -> Played<bool> {
        self.remember_holds(place, &repertoire.sheet.actions[used]);
        self.play.catch_up()?;
        self.read_events(&repertoire.causes[used]);
        Ok(!self.can_act(place) || !std::ptr::eq(repertoire, self.repertoire(place)))
    }

    #[inline]
    fn remember_holds(&mut self, by: usize, action: &Action) {
        for event in &*self.play.events {
            let EventKind::Gained { id, until: Until::Ended, .. } = event.what else { continue };
            let is_given = || action.riders(true).any(|rider| rider.conditions.contains(&id));
            let hold = Hold { by, who: event.who, id };
            if id != BASE.prone && id != BASE.exhaustion && is_given() && !self.field.holds.contains(&hold) {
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
        for place in 0..self.field.fighters.len() {
            if self.play.table.creatures[place].id != after && self.stats(place).legendary_actions_left() > 0 {
                let routines = &self.repertoire(place).legendary;
                if !self.use_legendary(place)? && !routines.is_empty() {
                    self.attack(place, routines)?;
                }
                self.field.picked_foe = None;
            }
        }
        Ok(())
    }
}
