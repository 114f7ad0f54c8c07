//! Using an action from a sheet, in order: its cost, its healing, its attack roll, its damage and save, its riders.

use super::damage::Portions;
use super::{Aim, DamageContext, EventKind, Landing, Note, Play, Target};
use crate::creature::{Action, Delivery, Timing};
use crate::dice::{Ask, CreatureId, Label, Played};
use crate::limits;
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
    pub fn act(&mut self, who: CreatureId, place: usize, action: &Action, targets: &[Target], aim: &Aim) -> Played {
        let stats = self.stats(who);
        if !stats.can_act() {
            let note = if stats.is_incapacitated() { Note::CannotAct } else { Note::Surprised };
            self.must_live(who)?;
            self.note(who, note);
        }
        self.spend_use(who, place, action);
        let delivery = action.delivery();
        if action.to_hit.is_none() {
            self.tell(who, EventKind::Used { action: place });
            if let Some(healing) = &action.healing {
                let amount = self.dice.sum(&Ask::new(Label::Healing, who), healing)?;
                targets.iter().try_for_each(|target| self.heal(target.who, amount, true))?;
            }
        }
        let to_hit = match delivery {
            Delivery::Attack { to_hit } => Some(to_hit),
            Delivery::Unerring => None,
            Delivery::Save(save) => return self.area(Some(who), targets, save, &aim.context(action, false)),
            Delivery::Harmless => return Ok(()),
        };
        for target in targets {
            if self.is_dead_already(target.who) {
                continue;
            }
            let crit = match to_hit {
                Some(to_hit) => match self.attack_roll(who, (place, action), to_hit, target.who, aim)? {
                    Landing::Miss => continue,
                    landing => landing == Landing::Crit,
                },
                None => aim.crit,
            };
            self.land(who, action, target, aim.context(action, crit))?;
        }
        Ok(())
    }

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
        match action.most_uses().and_then(|_| self.table[who].uses_left(place)) {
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
    fn land(&mut self, who: CreatureId, action: &Action, target: &Target, mut context: DamageContext) -> Played {
        let (ask, mut portions, mut failed_save) = (Ask::new(Label::Damage, who), Portions::new(), false);
        self.roll_damage(&ask, &action.damage, context.crit, &mut portions)?;
        if let Some(save) = &action.save {
            let of_hit = portions.len();
            // A crit doubles the hit's dice, not those that wait on a save.
            self.roll_damage(&ask, &save.damage, false, &mut portions)?;
            failed_save = !self.save_against(target, save, &mut portions[of_hit..], &mut context)?;
        }
        let taken = self.suffer(target.who, &portions, &context)?;
        action.riders(failed_save).try_for_each(|rider| self.apply_rider(Some(who), target.who, &rider, taken))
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
