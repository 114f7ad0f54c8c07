//! What a creature does with its turn. Every result comes from the rules; only the choices are made here.

use super::dice::{TacticRoll, mix};
use super::fight::{Field, Hold, MONSTERS, PARTY, SimulatedFight};
use super::repertoire::{Choice, Routine, can_use, is_harmless, reach};
use super::tactics::{Healing, Tactics, Targeting};
use crate::creature::{Action, Creature, Status, Timing, Until};
use crate::dice::{CreatureId, Label, Played};
use crate::pack::BASE;
use crate::rules::{Aim, EventKind, Mover, Stats, Target};

/// It uses Legendary Resistance while it has any.
fn target(it: &Creature) -> Target {
    Target { passes: it.resistance_spent < it.sheet.legendary_resistance, ..Target::new(it.id) }
}

impl SimulatedFight<'_> {
    #[inline]
    pub fn stats(&self, place: usize) -> Stats<'_> {
        self.stage.table.stats_of(&self.stage.table.creatures[place])
    }

    #[inline]
    pub fn can_act(&self, place: usize) -> bool {
        let stats = self.stats(place);
        !stats.is_incapacitated() && stats.creature.conditions.iter().all(|it| it.id != BASE.surprised)
    }

    #[inline(always)]
    pub fn take_turn(&mut self, who: CreatureId) -> Played {
        let Some(place) = self.stage.table.place(who) else { return Ok(()) };
        let creature = &self.stage.table.creatures[place];
        let (up, spent) = (creature.status == Status::Up, !creature.uses_spent.is_empty());
        if up && (spent || !creature.injuries.is_empty() || !creature.conditions.is_empty()) {
            if !self.get_ready(who, place)? {
                return Ok(());
            }
        } else {
            self.stage.dice.pass(who, TacticRoll::Move);
            if !up {
                return Ok(());
            }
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

    /// Recharges and moves, and says whether it can still act.
    #[inline(never)]
    fn get_ready(&mut self, who: CreatureId, place: usize) -> Played<bool> {
        let moves = self.stage.dice.whim(who, TacticRoll::Move).below(100) < self.tactics.moves.into();
        if self.stage.table[who].awaiting_recharge().next().is_some() {
            self.stage.play().recharge(who)?;
        }
        if self.can_act(place) {
            self.get_about(who, moves)?;
        }
        self.stage.take_stock(self.lingering);
        Ok(self.can_act(place))
    }

    /// Stands up and moves, as far as its speed allows.
    fn get_about(&mut self, who: CreatureId, moves: bool) -> Played {
        let prone = self.stage.table[who].conditions.iter().any(|condition| condition.id == BASE.prone);
        let mut speed = if prone || moves { self.stage.table.stats(who).top_speed() } else { 0 };
        if prone && speed > 0 {
            self.stage.play().end_conditions(who, |condition| condition.id == BASE.prone);
            speed /= 2;
        }
        if moves && speed > 0 { self.stage.play().travel(who, speed.min(Tactics::FEET), Mover::Itself) } else { Ok(()) }
    }

    /// Heals those who need it most, if any do, and says what that took.
    pub fn heal(&mut self, place: usize, policy: Healing) -> Played<Option<Timing>> {
        self.survey();
        let (side, repertoire) = (self.field.fighters[place].side, &self.repertoires[place]);
        // A monster never lies fallen, so it can only be healed before that.
        let bloodied_too = policy == Healing::Bloodied || side == MONSTERS;
        if policy == Healing::Never || (!bloodied_too && self.field.fallen.is_empty()) {
            return Ok(None);
        }
        let Some((used, action)) = self.healing_action(place) else { return Ok(None) };
        let (table, Field { chosen, fighters, .. }) = (&self.stage.table, &mut *self.field);
        let needy = |&friend: &usize| {
            let it = &table.creatures[friend];
            let bloodied = || it.is_alive() && table.stats_of(it).max_hp().is_some_and(|max| it.hp * 2 <= max);
            fighters[friend].side == side && (it.is_down() || (bloodied_too && bloodied()))
        };
        chosen.clear();
        chosen.extend((0..table.creatures.len()).filter(needy));
        chosen.sort_by_key(|&friend| table.creatures.get(friend).map(|it| (it.hp, u8::MAX - it.failures)));
        chosen.truncate(reach(action));
        if chosen.is_empty() {
            return Ok(None);
        }
        let action = &repertoire.sheet.actions[used];
        self.use_on_chosen(place, used, action)?;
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

    #[inline(always)]
    fn attack(&mut self, place: usize, routines: &[Routine]) -> Played {
        let Some(foe) = self.pick_foe(place) else { return Ok(()) };
        let repertoire = &self.repertoires[place];
        match routines.first() {
            Some(usual)
                if repertoire.can_count_on(usual, &self.stage.table.creatures[place], &self.repertoires[foe]) =>
            {
                self.go_through::<true>(place, usual, foe)
            }
            _ => self.attack_with_thought(place, routines, foe),
        }
    }

    #[inline(never)]
    fn attack_with_thought(&mut self, place: usize, routines: &[Routine], foe: usize) -> Played {
        let (repertoire, fighter) = (&self.repertoires[place], self.field.fighters[place]);
        let choice = Choice {
            own: self.stats(place),
            foe: self.stats(foe),
            foe_repertoire: &self.repertoires[foe],
            foes: self.field.exposed[1 - fighter.side].len(),
            opening: !fighter.has_acted,
        };
        repertoire.best(routines, &choice).map_or(Ok(()), |routine| self.go_through::<false>(place, routine, foe))
    }

    /// `SURE` when each strike is known to be usable, and to be at one foe with no Legendary Resistance.
    #[inline(always)]
    fn go_through<const SURE: bool>(&mut self, place: usize, routine: &Routine, mut foe: usize) -> Played {
        let repertoire = &self.repertoires[place];
        for &(used, times) in &routine.strikes {
            let action = &repertoire.sheet.actions[used];
            for _ in 0..times {
                let stale = || self.field.fighters[place].has_acted && is_harmless(action);
                if !SURE && (stale() || !can_use(self.stats(place), used, action)) {
                    break;
                }
                if !self.stage.reranked.is_empty() {
                    self.survey();
                    if !self.field.fighters[foe].exposed {
                        let Some(next) = self.pick_foe(place) else { return Ok(()) };
                        foe = next;
                    }
                }
                if SURE {
                    self.use_on(place, used, action, &[Target::new(self.stage.table.creatures[foe].id)])?;
                } else {
                    self.choose_around(place, foe, reach(action));
                    self.use_on_chosen(place, used, action)?;
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn pick_foe(&mut self, place: usize) -> Option<usize> {
        self.survey();
        let Field { fighters, sides, exposed, picked, .. } = &mut *self.field;
        let (side, creatures) = (fighters[place].side, &self.stage.table.creatures);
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
                let (mut lots, all) = (self.stage.dice.whim(creatures[place].id, TacticRoll::Target), &sides[1 - side]);
                std::iter::repeat_with(|| all[lots.below(all.len())]).find(|&foe| fighters[foe].exposed)
            }
        }
    }

    /// The foe, and as many others as the action catches, by lot.
    fn choose_around(&mut self, place: usize, foe: usize, count: usize) {
        let Field { chosen, exposed, fighters, .. } = &mut *self.field;
        chosen.clear();
        if count == 1 {
            return chosen.push(foe);
        }
        let draw = self.stage.dice.whim(self.stage.table.creatures[place].id, TacticRoll::Target).0;
        chosen.extend(&exposed[1 - fighters[place].side]);
        chosen.sort_by_key(|&other| (other != foe, mix(draw ^ other as u64)));
        chosen.truncate(count);
    }

    fn use_on_chosen(&mut self, place: usize, used: usize, action: &Action) -> Played {
        let mut targets = std::mem::take(&mut self.field.targets);
        targets.clear();
        targets.extend(self.field.chosen.iter().map(|&place| target(&self.stage.table.creatures[place])));
        let played = self.use_on(place, used, action, &targets);
        self.field.targets = targets;
        played
    }

    #[inline(always)]
    fn use_on(&mut self, place: usize, used: usize, action: &Action, targets: &[Target]) -> Played {
        let who = self.stage.table.creatures[place].id;
        self.stage.play().act(who, used, action, targets, &Aim::default())?;
        if !self.stage.events.is_empty() {
            self.remember_holds(action);
            self.stage.take_stock(&self.repertoires[place].causes[used]);
        }
        Ok(())
    }

    fn remember_holds(&mut self, action: &Action) {
        for event in &self.stage.events {
            // One that ends with a named turn needs no help to end.
            let EventKind::Gained { id, until: Until::Ended | Until::Clock(_), .. } = event.what else { continue };
            let save = action.save.as_ref().filter(|save| save.conditions.contains(&id));
            let held = self.field.holds.iter().any(|hold| (hold.who, hold.id) == (event.who, id));
            if !held && id != BASE.prone && id != BASE.exhaustion && (save.is_some() || action.conditions.contains(&id))
            {
                self.field.holds.push(Hold { who: event.who, id, save: save.map(|save| (save.ability, save.dc)) });
            }
        }
    }

    /// At the end of its turn, a creature repeats the save against each condition that an action gave it.
    #[inline]
    pub fn shake_off(&mut self, who: CreatureId) -> Played {
        for place in (0..self.field.holds.len()).rev() {
            let hold = self.field.holds[place];
            if hold.who != who || !self.stage.table.is_alive(who) {
                continue;
            }
            let mut play = self.stage.play();
            let lasts = play.table[who].conditions.iter().any(|condition| condition.id == hold.id);
            if let Some((ability, dc)) = hold.save.filter(|_| lasts)
                && !play.roll(who, Label::Save, &Target::new(who).test(ability), Some(dc))?.meets(dc)
            {
                continue;
            }
            play.end_conditions(who, |condition| condition.id == hold.id);
            self.field.holds.remove(place);
        }
        Ok(())
    }

    /// Each creature that has them takes one after another's turn.
    pub fn legendary_actions(&mut self, after: CreatureId) -> Played {
        for (place, repertoire) in self.repertoires.iter().enumerate().take(self.field.fighters.len()) {
            if !repertoire.legendary.is_empty() && self.stage.table.creatures[place].id != after && self.can_act(place)
            {
                self.attack(place, &repertoire.legendary)?;
            }
        }
        Ok(())
    }
}
