//! Rolling the damage of a blow with its riders, by the rules that features give for reading dice.

use itertools::Itertools;

use super::event::FeatureEvent;
use super::predicates::View;
use super::run::{Blow, Run, Shared};
use super::situation::{Harm, Harms, InHand, Situation, ids};
use crate::dice::{Amount, Ask, CreatureId, Label, Played, Roller};
use crate::feature::{DiceRule, Part, Step, When};
use crate::rules::{Play, Portion, Portions, Share, Target};

/// The damage among these steps of a part.
#[inline]
pub(super) fn add_harms(view: &View, steps: &[Step], part: &Part, into: &mut Harms) {
    for step in steps {
        let Step::Damage(damage) = step else { continue };
        let (amount, kind) = (view.amount(&damage.amount), damage.kind.map(|it| view.held.numbers.or_chosen(it)));
        if !amount.is_nothing() {
            let key = std::ptr::from_ref(step).addr();
            into.push(Harm { amount, kind, doubles: !part.undoubled, share: Share::Full, key, rider: None });
        }
    }
}

impl InHand {
    /// Takes what bears on the dice of a blow, for the next creature in the same area.
    fn take_over(&mut self, other: &Self) {
        self.kind = other.kind;
        if !(other.dice.is_empty() && other.riders.is_empty() && other.instead.is_none()) {
            (self.dice, self.riders, self.instead) = (other.dice.clone(), other.riders.clone(), other.instead.clone());
        }
    }
}

impl Play<'_> {
    /// Deals the damage of some parts as one source. `has_next` if the same parts reach another creature after this one.
    #[inline(never)]
    pub(super) fn deal_blow(&mut self, run: &mut Run, blow: &mut Blow, has_next: bool, now: &mut Situation) -> Played {
        let Blow { target: Target { who: to, .. }, ref mut context, ref mut harms, attack, group, .. } = *blow;
        let context = context.get_or_insert_with(|| self.context_of(run, group, to));
        let (by, is_used) = (context.deed.by, run.trigger.when == When::Used);
        let own_kind = harms.iter().find_map(|it| it.kind).or(now.kinds.first().copied());
        harms.iter_mut().for_each(|harm| harm.kind = harm.kind.or(own_kind));
        let shares = group.first.times.is_none() && attack.is_none();
        let mut dealing = Situation::new(*context, Some(to));
        dealing.kinds = ids(harms.iter().filter_map(|it| it.kind));
        match (by, attack, &run.for_area) {
            (Some(by), Some((action, true)), _) => {
                dealing.action = Some(action);
                self.add_to_blow(by, true, &mut dealing, context)?;
            }
            (_, None, Some(earlier)) if shares => dealing.hand.take_over(earlier),
            (Some(by), None, _) if is_used => self.add_to_blow(by, false, &mut dealing, context)?,
            _ => {}
        }
        let hand = &mut dealing.hand;
        if !shares {
            run.for_area = None;
        } else if has_next && run.for_area.is_none() {
            run.for_area.insert(Box::default()).take_over(hand);
        }
        if is_used && !now.hand.dice.is_empty() {
            hand.dice.extend_from_slice(&now.hand.dice);
        }
        hand.kind = hand.kind.or(now.hand.kind.filter(|_| is_used));
        if attack.is_none() {
            let share = harms[0].share;
            hand.riders.iter_mut().filter(|it| it.share == Share::Full).for_each(|it| it.share = share);
        }
        let foe = Ask { roller: Roller::Foe, ..Ask::new(Label::Damage, to) };
        let (ask, mut portions) = (by.map_or(foe, |by| Ask::new(Label::Damage, by)), Portions::new());
        self.roll_harms(&ask, harms, hand, (to, context.crit), shares.then_some(&mut run.shared), &mut portions)?;
        now.damage = self.suffer(to, &portions, context)?;
        if hand.later.is_empty() { Ok(()) } else { self.play_later(&hand.later, now.damage, context) }
    }

    /// Rolls a blow's own damage, and then its riders.
    pub(super) fn roll_harms(
        &mut self,
        ask: &Ask,
        own: &[Harm],
        hand: &InHand,
        (target, crit): (CreatureId, bool),
        mut shared: Option<&mut Shared>,
        into: &mut Portions,
    ) -> Played {
        let instead = hand.instead.as_ref().filter(|_| !own.is_empty());
        let first = instead.and_then(|it| it.1).or_else(|| own.first()?.kind);
        let (mut ask, riders) = (*ask, &hand.riders[..]);
        for place in 0..own.len() + riders.len() {
            let harm = own.get(place).unwrap_or_else(|| &riders[place - own.len()]);
            let (mut dice, mut kind) =
                instead.filter(|_| place == 0).map_or((&harm.amount, harm.kind), |it| (&it.0, first));
            if kind.is_none() || (kind == first && harm.rider.is_none()) {
                kind = hand.kind.or(first);
            }
            let doubled;
            if crit && harm.doubles {
                doubled = dice.doubled();
                dice = &doubled;
            }
            // How a weapon's dice are read is no business of its riders'.
            let rules: &[_] = match harm.rider {
                None => &hand.dice,
                Some(_) if hand.dice.contains(&DiceRule::Maximum) => &[DiceRule::Maximum],
                Some(_) => &[],
            };
            let known = shared.as_ref().and_then(|all| all.iter().find(|it| it.0 == harm.key)).map(|it| it.1);
            ask.about = kind;
            let amount = match known {
                Some(amount) => amount,
                None if harm.share == Share::None => self.dice.sum_if_given(&ask, dice)?.unwrap_or(-1),
                None => self.roll_by(&ask, dice, rules)?,
            };
            if let Some(shared) =
                shared.as_mut().filter(|_| known.is_none() && (harm.share != Share::None || amount >= 0))
            {
                shared.push((harm.key, amount));
            }
            if let Some(name) = harm.rider.filter(|_| harm.share != Share::None) {
                self.tell_feature(target, FeatureEvent::Rider { name, amount });
            }
            let is_taken_off = amount < 0 && harm.share != Share::None;
            match if is_taken_off { into.iter_mut().find(|it| it.kind == kind) } else { None } {
                Some(portion) => portion.amount = (portion.amount + amount).max(0),
                None => into.push(Portion { kind, amount: amount.max(0), die: dice.largest_die(), share: harm.share }),
            }
        }
        Ok(())
    }

    /// One who announces a total has read the dice by these rules already.
    #[inline]
    pub fn roll_by(&mut self, ask: &Ask, amount: &Amount, rules: &[DiceRule]) -> Played<i32> {
        if rules.is_empty() && self.deferred.is_none() {
            self.dice.sum(ask, amount)
        } else {
            self.read_dice(ask, amount, rules)
        }
    }

    #[inline(never)]
    fn read_dice(&mut self, ask: &Ask, amount: &Amount, rules: &[DiceRule]) -> Played<i32> {
        if rules.contains(&DiceRule::Maximum) {
            return Ok(amount.most());
        } else if ask.label == Label::Damage
            && let Some(stand_in) = self.stand_in(amount, rules)
        {
            return Ok(stand_in);
        } else if rules.is_empty() {
            return self.dice.sum(ask, amount);
        }
        let mut best = i32::MIN;
        for _ in 0..=u8::from(rules.contains(&DiceRule::Twice) && !amount.pools.is_empty()) {
            let by_face =
                rules.iter().any(|rule| *rule != DiceRule::Twice) && amount.pools.iter().all(|it| it.count > 0);
            let (mut total, faces) =
                if by_face { self.dice.faces(ask, amount)? } else { (self.dice.sum(ask, amount)?, Vec::new()) };
            let lowest = rules.iter().find_map(|it| if let DiceRule::Lowest(count) = it { Some(*count) } else { None });
            let low = (0..faces.len()).filter(|&it| lowest.is_some() && 2 * faces[it].1 <= faces[it].0);
            let again = low.sorted_by_key(|&it| faces[it].1).take(lowest.unwrap_or(0).into()).collect_vec();
            for (place, (sides, was)) in faces.into_iter().enumerate() {
                let mut face = was;
                for rule in rules {
                    face = match *rule {
                        DiceRule::RerollUpTo(most) if face <= most.into() => {
                            self.dice.sum(ask, &Amount::dice(1, sides))? as u32
                        }
                        DiceRule::Lowest(_) if again.contains(&place) => {
                            self.dice.sum(ask, &Amount::dice(1, sides))? as u32
                        }
                        DiceRule::AtLeast(least) => face.max(least.into()),
                        _ => face,
                    };
                }
                total += face as i32 - was as i32;
            }
            best = best.max(total);
        }
        Ok(best)
    }
}
