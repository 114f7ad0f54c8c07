//! Using an action from a sheet, in order: its cost, its healing, its attack roll, its damage and save, its riders.

use super::damage::Portions;
use super::features::{ON_A_HIT, of_blow};
use super::{ActionName, Aim, DamageContext, Deed, EventKind, Landing, Note, Play, Portion, Resource, Saved, Target};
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
            // What answers a hit may have killed it.
            if !self.table.is_alive(who) {
                break;
            }
        }
        Ok(())
    }

    /// Uses `action`, which stands at `place` in the sheet of `who`, once on each target.
    #[inline]
    pub fn act(&mut self, who: CreatureId, place: usize, action: &Action, targets: &[Target], aim: &Aim) -> Played {
        if self.table.is_affected_in(who, Topic::Acting) {
            self.note_if_unable(who)?;
        }
        if action.timing != Timing::Action || action.most_uses().is_some() || action.shares.is_some() {
            self.spend_use(who, place, action);
        }
        match (action.delivery(), targets) {
            (Delivery::Attack { to_hit }, [target]) if self.is_unread() => {
                self.attack::<true>(who, (place, action), to_hit, target, aim)
            }
            (Delivery::Attack { to_hit }, _) => self.attack_each(who, (place, action), to_hit, targets, aim),
            _ => self.use_with_no_roll(who, place, action, targets, aim),
        }
    }

    #[inline(never)]
    fn attack_each(
        &mut self,
        who: CreatureId,
        used: (usize, &Action),
        to_hit: i32,
        targets: &[Target],
        aim: &Aim,
    ) -> Played {
        targets.iter().try_for_each(|target| self.attack::<false>(who, used, to_hit, target, aim))
    }

    /// If `UNREAD`, a roll or a hit that nothing bears on takes the same code, compiled again without what it has no
    /// use for. The simulator makes millions.
    #[inline(always)]
    fn attack<const UNREAD: bool>(
        &mut self,
        who: CreatureId,
        (place, action): (usize, &Action),
        to_hit: i32,
        target: &Target,
        aim: &Aim,
    ) -> Played {
        if self.is_dead_already(target.who) {
            return Ok(());
        }
        let (used, mut deed) = (
            (ActionName::Place(place), action),
            Deed { action: Some(place as u16), told: aim.told, ..Deed::default() },
        );
        let landing = if UNREAD && self.is_quiet_roll(who, target.who) {
            self.attack_roll::<true>(who, used, to_hit, target.who, aim, &mut deed)?
        } else {
            std::hint::cold_path();
            // A copy, so that the quiet roll need not put it in memory.
            let mut copy = deed;
            let landing = self.any_attack_roll(who, used, to_hit, target.who, aim, &mut copy)?;
            deed = copy;
            landing
        };
        let context = || DamageContext { deed, ..aim.context(action, landing == Landing::Crit) };
        match landing {
            Landing::Miss => self.after_miss(who, action, target.who, context),
            _ if UNREAD && self.is_quiet_hit(who, action, target.who, landing == Landing::Crit) => {
                self.land_hit::<true>(who, action, target, &mut context())
            }
            _ => {
                std::hint::cold_path();
                self.land(who, action, target, &mut context())
            }
        }
    }

    /// The game master has the last word, unless it is dead.
    #[cold]
    pub(super) fn note_if_unable(&mut self, who: CreatureId) -> Played {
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
        if self.use_as_feature(who, action, targets, aim)? {
            return Ok(());
        }
        self.tell(who, EventKind::Used { action: place });
        if let Some(healing) = &action.healing {
            self.heal_each(Ask::new(Label::Healing, who), healing, targets.iter().map(|target| target.who), true)?;
        }
        let mut context = aim.context(action, false);
        (context.deed.by, context.deed.action) = (Some(who), Some(place as u16));
        match action.delivery() {
            Delivery::Save(save) => self.area(Some(action), targets, save, &context),
            Delivery::Unerring => targets.iter().try_for_each(|target| match self.is_dead_already(target.who) {
                true => Ok(()),
                false => self.land(who, action, target, &mut DamageContext { crit: aim.crit, ..context }),
            }),
            Delivery::Attack { .. } | Delivery::Harmless => Ok(()),
        }
    }

    #[cold]
    pub(super) fn spend_use(&mut self, who: CreatureId, place: usize, action: &Action) {
        // There are rounds to count them by only in a fight.
        if action.timing == Timing::Legendary && self.table.current().is_some() {
            let (left, cost) = (self.stats(who).legendary_actions_unspent(), action.cost.unwrap_or(1));
            if cost > left {
                self.note(who, Note::TooFewLegendaryActions { left, cost });
            }
            let turn = self.table.counters(who).turn;
            turn.legendary_spent = turn.legendary_spent.saturating_add(cost);
        }
        if action.timing == Timing::Reaction && self.stats(who).has_its_traits() {
            self.spend_reaction(who);
        }
        let pool = Resource::Action(self.stats(who).pool_of(place));
        if self.stats(who).most(pool).is_some() && self.spend(who, pool, 1).is_err() {
            self.note(who, Note::NoUsesLeft { action: place });
        }
    }

    /// A hit, its riders and the save attached to it are one source.
    #[inline(never)]
    pub fn land(&mut self, who: CreatureId, action: &Action, target: &Target, context: &mut DamageContext) -> Played {
        self.land_hit::<false>(who, action, target, context)
    }

    /// `QUIET` as [`Self::is_quiet_hit`] says.
    #[inline(always)]
    fn land_hit<const QUIET: bool>(
        &mut self,
        who: CreatureId,
        action: &Action,
        target: &Target,
        context: &mut DamageContext,
    ) -> Played {
        let (ask, mut later, mut saved) = (Ask::new(Label::Damage, who), None, None);
        let (only, mut all, steps);
        let portions: &[Portion] = if QUIET {
            only = [self.roll_part::<true>(ask, &action.damage.parts[0], context.crit)?];
            &only
        } else {
            all = Portions::new();
            if self.awaits_for(who, of_blow(ON_A_HIT, context.crit)) {
                steps = self.roll_with_riders((who, action, &action.damage), target.who, context, &mut all)?;
                later = Some(&steps);
            } else {
                self.roll_damage(ask, &action.damage, context.crit, &mut all)?;
            }
            if let Some(save) = &action.save {
                saved = Some(self.save_on_hit((who, action), target, save, &mut all, context)?);
            }
            &all
        };
        let taken = self.suffer_source::<QUIET>(target.who, portions, context)?;
        if saved.is_some() || action.rider().is_some() {
            self.apply_riders((who, action), target.who, saved.is_some_and(|saved| !saved.passed), taken)?;
        }
        if let Some((save, saved)) = action.save.as_ref().zip(saved) {
            self.after_forced_save(target.who, (save, saved, taken), Some(action), context)?;
        }
        match later {
            Some(later) if !later.is_empty() => self.play_later(later, taken, context),
            _ => Ok(()),
        }
    }

    #[cold]
    fn apply_riders(
        &mut self,
        (who, action): (CreatureId, &Action),
        to: CreatureId,
        failed: bool,
        taken: i32,
    ) -> Played {
        action.riders(failed).try_for_each(|rider| self.apply_rider(Some(who), to, &rider, taken))
    }

    /// Adds the damage that waits on the save.
    #[cold]
    fn save_on_hit(
        &mut self,
        (who, action): (CreatureId, &Action),
        target: &Target,
        save: &ActionSave,
        portions: &mut Portions,
        context: &mut DamageContext,
    ) -> Played<Saved> {
        let of_hit = portions.len();
        // A crit doubles the hit's dice, not those that wait on a save.
        self.roll_damage(Ask::new(Label::Damage, who), &save.damage, false, portions)?;
        self.save_against(target, save, Some(action), &mut portions[of_hit..], context)
    }
}
