//! The turn of a creature that has spells or features to use.

use smallvec::SmallVec;

use super::fight::{PARTY, SimulatedFight, slot_levels};
use super::repertoire::{Repertoire, Routine, share_past};
use super::usable::{Purpose, Usable};
use super::worth::ROUNDS;
use crate::creature::{Condition, Status, Timing};
use crate::dice::Played;
use crate::rules::{Aim, Usage};

/// What a slot must gain over the best that is free, for each of its levels, and what a limited use must.
const A_LEVEL: f64 = 3.0;
const A_USE: f64 = 1.0;

/// What a creature weighs its choices by.
struct Outlook {
    place: usize,
    foe: usize,
    /// How many more rounds the fight may last.
    rounds: f64,
    may_spend_slot: bool,
    may_concentrate: bool,
}

impl SimulatedFight<'_> {
    #[inline(never)]
    pub fn take_full_turn(&mut self, place: usize) -> Played {
        let slots = self.play.table.creatures[place].spent.slot_count();
        if self.repertoire(place).may_have_zones {
            self.fill_zones(place)?;
        }
        let heals = self.repertoire(place).heals;
        let healed_with = if heals { self.heal(place, self.tactics.healing)? } else { None };
        let healed_self_with = if heals { self.heal_self(place, healed_with)? } else { None };
        let [has_action, has_bonus] =
            [Timing::Action, Timing::Bonus].map(|it| healed_with != Some(it) && healed_self_with != Some(it));
        self.field.picked_foe = self.pick_foe(place);
        let (repertoire, creature) = (self.repertoire(place), &self.play.table.creatures[place]);
        let grants = |it: &Condition| it.lasting().is_some_and(|it| it.passive.on_use().is_some());
        match self.field.picked_foe {
            None => self.finish_off_foe(place, has_action).map(drop),
            Some(foe) if repertoire.weighs || creature.conditions.iter().any(grants) => {
                let granted = if creature.conditions.iter().any(grants) { self.granted(place) } else { Vec::new() };
                let outlook = self.outlook(place, foe, slots == creature.spent.slot_count());
                self.take_weighed_turn(&granted, outlook, (has_action, has_bonus))
            }
            Some(_) => {
                if has_action && !self.finish_off_foe(place, true)? {
                    self.attack_if_able(place, |it| &it.actions)?;
                }
                if has_bonus { self.attack_if_able(place, |it| &it.bonus) } else { Ok(()) }
            }
        }
    }

    /// Uses what is worth more than its attacks, of its own and of what its lasting effects have `granted`.
    fn take_weighed_turn(
        &mut self,
        granted: &[Usable],
        mut outlook: Outlook,
        (has_action, has_bonus): (bool, bool),
    ) -> Played {
        let (place, repertoire) = (outlook.place, self.repertoire(outlook.place));
        let all = [&repertoire.usables[..], granted];
        if let Some(free) = self.best(all, |it| it.timing.is_none(), &outlook, None) {
            self.use_as_planned(place, free)?;
        }
        let has_action = has_action && !self.finish_off_foe(place, true)?;
        let plan = |it: &Self, timing, routines, outlook: &Outlook| {
            it.best(all, |it| it.timing == Some(timing), outlook, Some(routines))
        };
        let action = if has_action { plan(self, Timing::Action, &repertoire.actions, &outlook) } else { None };
        outlook.may_spend_slot &= action.is_none_or(|it| it.slot == 0);
        outlook.may_concentrate &= action.is_none_or(|it| !it.concentrates);
        let bonus = if has_bonus { plan(self, Timing::Bonus, &repertoire.bonus, &outlook) } else { None };
        // A rage or a mark comes before the attacks that it helps.
        bonus.map_or(Ok(()), |it| self.use_as_planned(place, it))?;
        match action {
            _ if !has_action => {}
            Some(usable) if std::ptr::eq(repertoire, self.repertoire(place)) => self.use_as_planned(place, usable)?,
            _ => self.attack_if_able(place, |it| &it.actions)?,
        }
        if bonus.is_none() && has_bonus { self.attack_if_able(place, |it| &it.bonus) } else { Ok(()) }
    }

    /// Attacks once more, if a foe still stands.
    #[cold]
    pub fn take_extra_action(&mut self, place: usize, usable: usize) -> Played {
        let (usable, side) = (&self.repertoire(place).usables[usable], self.field.fighters[place].side);
        if self.field.exposed[1 - side].is_empty() || !self.can_act(place) || !usable.can_be_paid(self.stats(place)) {
            return Ok(());
        }
        self.use_as_planned(place, usable)?;
        self.attack_if_able(place, |it| &it.actions)
    }

    /// A legendary action that is a spell or a feature, if that is the best. Says whether it took one.
    pub fn use_legendary(&mut self, place: usize) -> Played<bool> {
        let repertoire = self.repertoire(place);
        let left = self.stats(place).legendary_actions_left();
        let is_open = |it: &Usable| {
            let cost = it.action.map(|action| repertoire.sheet.actions[action].cost.unwrap_or(1));
            it.timing == Some(Timing::Legendary) && cost.is_some_and(|cost| cost <= left)
        };
        self.field.picked_foe = if repertoire.usables.iter().any(is_open) { self.pick_foe(place) } else { None };
        let Some(foe) = self.field.picked_foe else { return Ok(false) };
        let (outlook, routines) = (self.outlook(place, foe, true), &repertoire.legendary[..]);
        let best = self.best([&repertoire.usables, &[]], is_open, &outlook, Some(routines));
        best.map_or(Ok(false), |it| self.use_as_planned(place, it).map(|()| true))
    }

    #[inline]
    fn attack_if_able(&mut self, place: usize, routines: impl Fn(&Repertoire) -> &[Routine]) -> Played {
        let routines = routines(self.repertoire(place));
        if routines.is_empty() || !self.can_act(place) { Ok(()) } else { self.attack(place, routines) }
    }

    /// What its lasting effects let it do, such as the attack of a Spiritual Weapon.
    #[inline(never)]
    fn granted(&self, place: usize) -> Vec<Usable> {
        let own = self.stats(place);
        let held = own.held(|it| it.on_use().is_some()).filter(|it| it.lasting.is_some());
        held.filter_map(|it| Usable::new(own, it, None, 1.0, None)).filter(|it| it.purpose == Purpose::Harm).collect()
    }

    /// `has_slot_to_spend` unless it has spent one in this turn.
    fn outlook(&self, place: usize, foe: usize, has_slot_to_spend: bool) -> Outlook {
        let (fighter, creatures, exposed) =
            (self.field.fighters[place], &self.play.table.creatures, &self.field.exposed);
        let (mut hit_points, mut dealt) = (0, 0.0);
        exposed[1 - fighter.side].iter().for_each(|&it| hit_points += creatures[it].hp);
        exposed[fighter.side].iter().for_each(|&it| dealt += self.repertoire(it).threat);
        Outlook {
            place,
            foe,
            rounds: (f64::from(hit_points) / dealt.max(1.0)).clamp(0.5, ROUNDS),
            may_spend_slot: has_slot_to_spend && slot_levels(self.stats(place)) > fighter.keeps,
            may_concentrate: !creatures[place].is_concentrating(),
        }
    }

    /// Of those that are open, the one that gains most over the best of the routines, less its cost.
    #[inline(always)]
    fn best<'u>(
        &self,
        lists: [&'u [Usable]; 2],
        is_open: impl Fn(&Usable) -> bool,
        outlook: &Outlook,
        routines: Option<&[Routine]>,
    ) -> Option<&'u Usable> {
        let mut best = (None, 0.0);
        for list in lists {
            for usable in list.iter().filter(|it| is_open(it) && it.is_weighed()) {
                let gain = self.gain(usable, outlook);
                best = if gain > best.1 { (Some(usable), gain) } else { best };
            }
        }
        best.0.filter(|_| routines.is_none_or(|it| best.1 > self.worth_of_routines(outlook.place, it, outlook.foe)))
    }

    /// Its worth less its cost, or nothing if it cannot be used now.
    fn gain(&self, usable: &Usable, outlook: &Outlook) -> f64 {
        let is_barred = (usable.slot > 0 && !outlook.may_spend_slot)
            || (usable.concentrates && !outlook.may_concentrate)
            || (usable.lasts && usable.purpose != Purpose::Help && self.has_effect_of(outlook.place, usable))
            || !usable.can_be_paid(self.stats(outlook.place));
        let cost = A_LEVEL * f64::from(usable.slot) + if usable.pool.is_some() { A_USE } else { 0.0 };
        if is_barred { 0.0 } else { self.worth(usable, outlook) - cost }
    }

    fn worth(&self, usable: &Usable, outlook: &Outlook) -> f64 {
        let (place, side) = (outlook.place, self.field.fighters[outlook.place].side);
        let (own, repertoire) = (self.stats(place), self.repertoire(place));
        match usable.purpose {
            Purpose::Shape => {
                let is_stronger = !outlook.may_spend_slot && usable.damage() > repertoire.free_threat;
                if outlook.rounds > 1.0 && (own.is_bloodied() || is_stronger) { f64::MAX } else { 0.0 }
            }
            Purpose::Harm => {
                let caught = usable.reach.min(self.field.exposed[1 - side].len());
                self.worth_to(usable, outlook, outlook.foe, if usable.most_hp < i32::MAX { 1 } else { caught })
            }
            Purpose::Help => {
                self.friends_for(place, usable).into_iter().map(|it| self.worth_to(usable, outlook, it, 1)).sum()
            }
            _ => self.worth_to(usable, outlook, place, 1),
        }
    }

    fn has_effect_of(&self, place: usize, usable: &Usable) -> bool {
        let mut applied = self.play.table.creatures[place].conditions.iter().filter_map(|it| it.applied.as_ref());
        usable.held.lasting.is_none() && applied.any(|it| it.of == usable.held.of)
    }

    /// As if `count` creatures were like this one.
    fn worth_to(&self, usable: &Usable, outlook: &Outlook, target: usize, count: usize) -> f64 {
        let (stats, is_foe) = (self.stats(target), usable.purpose == Purpose::Harm);
        if stats.creature.hp > usable.most_hp {
            return 0.0;
        }
        let Repertoire { threat, free_threat, guarded, .. } = *self.repertoire(target);
        let (mut damage, mut gain, mut own) = (0.0, 0.0, 0.0);
        for term in &usable.terms {
            if term.tested.is_some_and(|part| !self.play.table.would_reach(&usable.held, part, stats.creature.id)) {
                continue;
            }
            let rounds = if term.rounds > 1.0 { term.rounds.min(outlook.rounds) } else { term.rounds };
            let is_wasted = |id| stats.is_immune_to_condition(id) || stats.has(id);
            if term.is_own {
                own += (term.damage + term.share * self.repertoire(outlook.place).free_threat) * rounds;
            } else if !(term.rounds != 1.0 && self.has_effect_of(target, usable)
                || term.condition.is_some_and(is_wasted))
            {
                let share =
                    if guarded { share_past(stats, term.kind, &usable.held.context(None, &Aim::PLAIN)) } else { 1.0 };
                damage += term.damage * share * rounds;
                gain += term.share * rounds * if is_foe { -threat } else { free_threat };
            }
        }
        let resists = if is_foe && stats.legendary_resistance_left() > 0 { 0.25 } else { 1.0 };
        own + (damage.min(stats.creature.hp.into()) + gain * resists) * count as f64
    }

    /// Those who hit hardest, of the standing who lack it.
    fn friends_for(&self, place: usize, usable: &Usable) -> SmallVec<[usize; 8]> {
        let friends = self.field.exposed[self.field.fighters[place].side].iter().copied();
        let is_open =
            |&it: &usize| self.play.table.creatures[it].status == Status::Up && !self.has_effect_of(it, usable);
        let mut friends: SmallVec<[_; 8]> = friends.filter(is_open).collect();
        friends.sort_by(|&one, &other| self.repertoire(other).free_threat.total_cmp(&self.repertoire(one).free_threat));
        friends.truncate(usable.reach);
        friends
    }

    fn use_as_planned(&mut self, place: usize, usable: &Usable) -> Played {
        if !self.can_act(place) || !usable.can_be_paid(self.stats(place)) {
            return Ok(());
        }
        self.field.chosen.clear();
        match usable.purpose {
            Purpose::Harm => {
                let Some(foe) = self.pick_foe(place) else { return Ok(()) };
                self.field.picked_foe = Some(foe).filter(|_| usable.timing != Some(Timing::Action));
                if usable.reach > 1 {
                    self.choose_around(place, foe, usable.reach)
                } else {
                    self.field.chosen.push(foe)
                }
            }
            Purpose::Help => {
                let friends = self.friends_for(place, usable);
                self.field.chosen.extend(friends);
            }
            _ => self.field.chosen.push(place),
        }
        if self.field.chosen.is_empty() { Ok(()) } else { self.use_on_chosen(place, usable, None) }
    }

    pub fn use_on_chosen(&mut self, place: usize, usable: &Usable, amount: Option<i32>) -> Played {
        self.aim_at_chosen();
        let (who, aim, targets) = (usable.held.bearer, self.aim(place), &self.field.targets[..]);
        match usable.action {
            Some(used) => self.play.act(who, used, &self.repertoire(place).sheet.actions[used], targets, aim)?,
            None => {
                let (level, form) = (Some(usable.slot).filter(|&it| it > 0), usable.form.as_ref().map(|it| (it, 1)));
                self.play.use_feature(&usable.held, Usage { targets, aim: *aim, level, amount, form, count: None })?;
            }
        }
        self.play.catch_up()?;
        self.take_stock(&usable.cause);
        Ok(())
    }

    /// Whether it has damage that keeps one of its foes from rising again.
    #[inline(always)]
    pub fn may_finish_off(&self, place: usize, repertoire: &Repertoire) -> bool {
        self.field.weaknesses.iter().any(|kind| repertoire.kinds.contains(kind))
            && self.field.fighters[place].side == PARTY
    }

    /// Spends its action on a foe that is down or nearly so and would rise again, if it has damage that stops that.
    /// Says whether it did.
    #[inline]
    fn finish_off_foe(&mut self, place: usize, has_action: bool) -> Played<bool> {
        let is_able = has_action && self.may_finish_off(place, self.repertoire(place)) && self.can_act(place);
        if is_able { self.keep_foe_down(place) } else { Ok(false) }
    }

    #[inline(never)]
    fn keep_foe_down(&mut self, place: usize) -> Played<bool> {
        let (own, repertoire, side) = (self.stats(place), self.repertoire(place), self.field.fighters[place].side);
        let may_rise = |&foe: &usize| {
            let (stats, weakness) = (self.stats(foe), self.repertoire(foe).weakness.as_ref()?);
            let (it, is_low) = (stats.creature, stats.max_hp().is_some_and(|max| 4 * stats.creature.hp <= max));
            let is_stopped =
                || it.conditions.iter().any(|it| it.applied.as_ref().is_some_and(|it| it.of == weakness.0));
            (it.is_alive() && is_low && !is_stopped()).then_some((foe, &weakness.1))
        };
        let mut foes = self.field.lingering.iter().chain(&self.field.exposed[1 - side]);
        let Some((foe, kinds)) = foes.find_map(may_rise) else { return Ok(false) };
        let stops = |kind: Option<_>| kind.is_some_and(|kind| kinds.contains(&kind));
        if let Some((used, times)) = repertoire.action_with(own, stops) {
            for _ in 0..times {
                if self.play.table.creatures[foe].is_alive()
                    && self.use_on(place, used, &repertoire.sheet.actions[used], Some(foe))?
                {
                    break;
                }
            }
            return Ok(true);
        }
        let mut cheapest = None::<&Usable>;
        for it in
            repertoire.usables.iter().filter(|it| it.purpose == Purpose::Harm && it.timing == Some(Timing::Action))
        {
            if cheapest.is_none_or(|best| (it.slot, it.concentrates) < (best.slot, best.concentrates))
                && it.terms.iter().any(|it| it.damage > 0.0 && it.rounds == 1.0 && stops(it.kind))
                && it.can_be_paid(own)
            {
                cheapest = Some(it);
            }
        }
        let Some(usable) = cheapest else { return Ok(false) };
        self.choose_around(place, foe, usable.reach);
        if !self.field.chosen.contains(&foe) {
            self.field.chosen.insert(0, foe);
            self.field.chosen.truncate(usable.reach);
        }
        self.use_on_chosen(place, usable, None).map(|()| true)
    }
}
