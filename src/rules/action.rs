//! Using an action from a sheet, in order: its cost, its healing, its attack roll, its damage and save, its riders.

use super::damage::Portions;
use super::{Aim, DamageContext, EventKind, Landing, Note, Play, Target};
use crate::creature::{Action, ActionSave, Delivery, Timing};
use crate::dice::{Ask, CreatureId, Label, Played};
use crate::limits;
use crate::pack::Topic;
use crate::refusal::refuse;

impl Play<'_> {
    /// Goes through one of its [routines](crate::creature::Sheet::routines), until every target is dead.
    /// Each action in it is used `times` as often.
    pub fn use_routine(
        &mut self,
        who: CreatureId,
        routine: &[(usize, u8)],
        times: u8,
        targets: &[Target],
        aim: &Aim,
    ) -> Played {
        let sheet = self.table[who].sheet.clone();
        let attacks = sheet.strikes(routine).filter(|(_, action)| action.to_hit.is_some()).count();
        if attacks > 1 && targets.len() > 1 {
            self.note(who, Note::MultiattackOnEach { targets: targets.len() });
        }
        let strikes = sheet.strikes(routine).flat_map(|strike| std::iter::repeat_n(strike, times.into()));
        for (done, (place, action)) in strikes.enumerate() {
            if done > 0 && targets.iter().all(|target| !self.table.is_alive(target.who)) {
                break;
            } else if self.events.len() > limits::STEPS {
                refuse!("That is too many attacks for one command. Make fewer at a time.");
            }
            self.act(who, place, action, targets, aim)?;
        }
        Ok(())
    }

    /// Uses `action`, which stands at `place` in the sheet of `who`, once on each target.
    #[inline]
    pub fn act(&mut self, who: CreatureId, place: usize, action: &Action, targets: &[Target], aim: &Aim) -> Played {
        if self.table.is_affected_in(who, Topic::Acting) {
            self.note_if_unable(who)?;
        }
        if action.timing == Timing::Legendary || action.most_uses().is_some() {
            self.spend_use(who, place, action);
        }
        match (action.delivery(), targets) {
            (Delivery::Attack { to_hit }, [target]) => self.attack(who, (place, action), to_hit, target, aim),
            (Delivery::Attack { to_hit }, _) => self.attack_each(who, (place, action), to_hit, targets, aim),
            _ => self.use_with_no_roll(who, place, action, targets, aim),
        }
    }

    #[cold]
    fn attack_each(&mut self, who: CreatureId, used: (usize, &Action), to_hit: i32, targets: &[Target], aim: &Aim) -> Played {
        targets.iter().try_for_each(|target| self.attack(who, used, to_hit, target, aim))
    }

    #[inline]
    fn attack(&mut self, who: CreatureId, used: (usize, &Action), to_hit: i32, target: &Target, aim: &Aim) -> Played {
        if self.is_dead_already(target.who) {
            return Ok(());
        }
        match self.attack_roll(who, used, to_hit, target.who, aim)? {
            Landing::Miss => Ok(()),
            landing => self.land(who, used.1, target, aim, landing == Landing::Crit),
        }
    }

    /// The game master has the last word, unless it is dead.
    #[cold]
    fn note_if_unable(&mut self, who: CreatureId) -> Played {
        self.must_live(who)?;
        if !self.stats(who).can_act() {
            self.note(who, if self.stats(who).is_incapacitated() { Note::CannotAct } else { Note::Surprised });
        }
        Ok(())
    }

    #[cold]
    fn use_with_no_roll(
        &mut self,
        who: CreatureId,
        place: usize,
        action: &Action,
        targets: &[Target],
        aim: &Aim,
    ) -> Played {
        self.tell(who, EventKind::Used { action: place });
        if let Some(healing) = &action.healing {
            let amount = self.dice.sum(&Ask::new(Label::Healing, who), healing)?;
            targets.iter().try_for_each(|target| self.heal(target.who, amount, true))?;
        }
        match action.delivery() {
            Delivery::Save(save) => self.area(Some(who), targets, save, &aim.context(action, false)),
            Delivery::Unerring => targets.iter().try_for_each(|target| match self.is_dead_already(target.who) {
                true => Ok(()),
                false => self.land(who, action, target, aim, aim.crit),
            }),
            Delivery::Attack { .. } | Delivery::Harmless => Ok(()),
        }
    }

    #[cold]
    fn spend_use(&mut self, who: CreatureId, place: usize, action: &Action) {
        // There are rounds to count them by only in a fight.
        if action.timing == Timing::Legendary && self.table.current().is_some() {
            let (left, cost) = (self.stats(who).legendary_actions_unspent(), action.cost.unwrap_or(1));
            if cost > left {
                self.note(who, Note::TooFewLegendaryActions { left, cost });
            }
            let turn = self.table.counters(who).turn;
            turn.legendary_spent = turn.legendary_spent.saturating_add(cost);
        }
        match self.table[who].uses_left(place) {
            None => {}
            Some(0) => self.note(who, Note::NoUsesLeft { action: place }),
            Some(_) => {
                let spent = self.table.counters(who).uses_spent;
                spent.resize(spent.len().max(place + 1), 0);
                spent[place] += 1;
            }
        }
    }

    /// A hit and the save attached to it are one source.
    #[inline]
    fn land(&mut self, who: CreatureId, action: &Action, target: &Target, aim: &Aim, crit: bool) -> Played {
        let (mut context, mut portions, mut failed_save) = (aim.context(action, crit), Portions::new(), false);
        self.roll_damage(Ask::new(Label::Damage, who), &action.damage, crit, &mut portions)?;
        if let Some(save) = &action.save {
            failed_save = !self.save_on_hit(who, target, save, &mut portions, &mut context)?;
        }
        let taken = self.suffer(target.who, &portions, &context)?;
        action.riders(failed_save).try_for_each(|rider| self.apply_rider(Some(who), target.who, &rider, taken))
    }

    /// Adds the damage that waits on the save, and says whether it was passed.
    #[cold]
    fn save_on_hit(&mut self, who: CreatureId, target: &Target, save: &ActionSave, portions: &mut Portions, context: &mut DamageContext) -> Played<bool> {
        let of_hit = portions.len();
        // A crit doubles the hit's dice, not those that wait on a save.
        self.roll_damage(Ask::new(Label::Damage, who), &save.damage, false, portions)?;
        self.save_against(target, save, &mut portions[of_hit..], context)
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
                self.table.counters(who).uses_spent[action] = 0;
            }
            self.tell(who, EventKind::Recharged { action, face, ready });
        }
        Ok(())
    }
}
