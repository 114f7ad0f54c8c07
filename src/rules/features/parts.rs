//! Playing a trigger's parts: whom they reach, their rolls, and their damage as one source.

use std::sync::Arc;

use itertools::Itertools;
use smallvec::SmallVec;

use super::event::FeatureEvent;
use super::held::HeldFeature;
use super::predicates::View;
use super::situation::{Harm, Harms, InHand, Later, Situation, ids};
use crate::creature::{Ability, Action, ActionSave, Reach, Sheet};
use crate::dice::{Amount, Ask, CreatureId, Edge, Label, Played, Roller};
use crate::feature::{DiceRule, Gate, Part, Recipient, Step, Trigger, When};
use crate::limits;
use crate::pack::Effect;
use crate::rules::{
    ActionName, Aim, DamageContext, Landing, Origin, Play, Portion, Portions, Saved, Share, StatChange, Target, Test,
    TestKind,
};
use crate::word::Id;

pub(super) type Form<'a> = Option<(&'a Arc<Sheet>, usize)>;

/// What the targets of an area share: each roll, by its key.
pub(super) type Shared = SmallVec<[(usize, i32); 4]>;

type Targets = SmallVec<[Target; 4]>;

/// One trigger as it is being played.
pub(super) struct Run<'a> {
    pub held: &'a HeldFeature,
    pub trigger: &'a Trigger,
    aim: &'a Aim,
    pub form: Form<'a>,
    pub shared: Shared,
    /// Whom its rolls have gone against.
    landed: SmallVec<[CreatureId; 4]>,
    /// Whom a part has reached.
    reached: SmallVec<[CreatureId; 4]>,
    /// What was added to an area's damage, once that has been asked.
    for_area: Option<InHand>,
}

/// What some parts do to one creature.
struct Blow {
    target: Target,
    context: DamageContext,
    harms: Harms,
    later: Vec<Later>,
    /// The attack that it comes from, and whether that hit.
    attack: Option<(Box<Action>, bool)>,
}

impl<'a> Run<'a> {
    pub fn new(held: &'a HeldFeature, trigger: &'a Trigger, aim: &'a Aim, form: Form<'a>) -> Self {
        Self {
            held,
            trigger,
            aim,
            form,
            shared: Shared::new(),
            landed: SmallVec::new(),
            reached: SmallVec::new(),
            for_area: None,
        }
    }
}

impl Play<'_> {
    pub(super) fn run(
        &mut self,
        held: &HeldFeature,
        trigger: &Trigger,
        (targets, aim, form): (&[Target], &Aim, Form),
        now: &mut Situation,
    ) -> Played {
        let (mut run, was) = (Run::new(held, trigger, aim, form), (now.other, now.damage, now.landed, now.saved));
        let mut parts = SmallVec::<[&Part; 4]>::new();
        trigger.parts().for_each(|part| parts.push(part));
        let goes_on = |last: &&Part, next: &&Part| {
            last.to == next.to && !(next.separate || next.is_attack() || next.times.is_some())
        };
        for group in parts.chunk_by(goes_on) {
            (run.shared, run.for_area) = (Shared::new(), None);
            if group[0].to == Recipient::Within && trigger.when == When::Used && held.lasting.is_none() {
                self.open_zone(held, targets)?;
            }
            let mut recipients = self.recipients(held, group[0], targets, now);
            self.keep_to_pool(held, group[0], &mut recipients, now)?;
            for &target in &recipients {
                let is_aimed = !matches!(group[0].to, Recipient::Own | Recipient::Source);
                now.other = if is_aimed && (target.who != held.bearer || trigger.when == When::Used) {
                    Some(target.who)
                } else {
                    now.other
                };
                now.landed = if is_aimed { run.landed.contains(&target.who) } else { !run.landed.is_empty() };
                self.play_parts(&mut run, group, target, now)?;
            }
        }
        (now.other, now.damage, now.landed, now.saved) = was;
        if trigger.when == When::Used && trigger.parts().any(|it| it.to == Recipient::Target) {
            for target in targets.iter().filter(|it| !run.reached.contains(&it.who)) {
                self.tell_feature(target.who, FeatureEvent::NoEffect { name: held.name() });
            }
        } else if held.is_cast() && trigger.when != When::Used {
            self.check_concentration_of(held, now);
        }
        Ok(())
    }

    fn recipients(&self, held: &HeldFeature, part: &Part, targets: &[Target], now: &Situation) -> Targets {
        let one = |who| targets.iter().copied().find(|it| it.who == who).unwrap_or(Target::new(who));
        let all = match part.to {
            Recipient::Target => Targets::from_slice(targets),
            Recipient::First => targets.iter().copied().take(1).collect(),
            Recipient::Own => Targets::from_slice(&[one(held.bearer)]),
            Recipient::Source => self.table.get(held.source).map(|it| one(it.id)).into_iter().collect(),
            Recipient::Within => self.within(held).into_iter().map(one).collect(),
        };
        let Some(times) = &part.times else { return all };
        let (times, count) =
            (self.view(held, now).number(times).clamp(0, limits::PACK_DICE as i32) as usize, all.len());
        let share = |(place, target)| std::iter::repeat_n(target, (times + count - 1 - place) / count);
        all.into_iter().enumerate().flat_map(share).collect()
    }

    /// Keeps those whose hit points its pool covers, if it has one.
    fn keep_to_pool(&mut self, held: &HeldFeature, part: &Part, all: &mut Targets, now: &Situation) -> Played {
        let Some(pool) = &part.pool else { return Ok(()) };
        all.retain(|it| {
            let now = Situation { other: Some(it.who), ..now.clone() };
            self.table.is_alive(it.who) && self.view(held, &now).allows(part)
        });
        self.table.note_read(|read| read.hit_points = true);
        all.sort_by_key(|it| self.table[it.who].hp);
        let amount = self.view(held, now).amount(pool);
        let mut left = self.dice.sum(&Ask::new(Label::Damage, held.bearer), &amount)?;
        self.tell_feature(held.bearer, FeatureEvent::Pool { name: held.name(), hp: left });
        all.retain(|it| {
            left -= self.table[it.who].hp;
            left >= 0
        });
        Ok(())
    }

    /// Who rolls its dice and forces its saves.
    pub(super) fn actor(&self, run: &Run, to: CreatureId) -> Option<CreatureId> {
        let held = run.held;
        let actor = if to == held.bearer && run.trigger.when != When::Used { held.source } else { held.bearer };
        self.table.get(actor).map(|it| it.id)
    }

    fn play_parts(&mut self, run: &mut Run, parts: &[&Part], target: Target, now: &mut Situation) -> Played {
        let (held, when, to) = (run.held, run.trigger.when, target.who);
        let is_for_the_dead = parts.iter().flat_map(|it| &it.steps).any(|it| matches!(it, Step::Revive(_)));
        if !self.table.is_alive(to) && !is_for_the_dead && to != held.bearer {
            if when == When::Used && !run.reached.contains(&to) {
                self.is_dead_already(to);
            }
            run.reached.push(to);
            // Darts strike at once, so the table has rolled them all.
            for part in parts.iter().filter(|it| it.times.is_some() && it.roll.is_none()) {
                for harm in harms(&self.view(held, now), &part.steps, part) {
                    self.dice.sum_if_given(&Ask::new(Label::Damage, held.bearer).about(harm.kind), &harm.amount)?;
                }
            }
            return Ok(());
        }
        let mut context = held.context(self.actor(run, to), run.aim);
        context.deed.dealt_back = matches!(when, When::WasHit | When::Damaged | When::TakesDamage);
        context.deed.leaves_one = parts.iter().any(|it| it.leaves_one);
        let mut blow = Blow { target, context, harms: Harms::new(), later: Vec::new(), attack: None };
        for &part in parts {
            let is_tested =
                std::ptr::eq(part, &run.trigger.first) && when != When::Used && run.trigger.options.is_empty();
            if is_tested || (View { to: Some(to), ..self.view(held, now) }).allows(part) {
                run.reached.push(to);
                self.play_part(run, part, &mut blow, now)?;
            }
        }
        // A spell that waits for a hit is a blow of its own when it is cast by hand.
        let in_a_blow = matches!(when, When::Hits | When::DealsDamage) && now.context.deed.feature != Some(held.of);
        if blow.harms.is_empty() && blow.later.is_empty() && blow.attack.is_none() {
            return Ok(());
        } else if in_a_blow && blow.attack.is_none() && !parts[0].separate {
            now.hand.later.append(&mut blow.later);
            if parts[0].to == Recipient::Target {
                now.hand.riders.extend(blow.harms.drain(..).map(|harm| Harm { rider: Some(held.name()), ..harm }));
                return Ok(());
            }
        }
        self.resolve(run, &mut blow, parts[0].times.is_none(), now)
    }

    fn play_part(&mut self, run: &mut Run, part: &Part, blow: &mut Blow, now: &mut Situation) -> Played {
        let (held, to, is_used) = (run.held, blow.target.who, run.trigger.when == When::Used);
        let view = View { to: Some(to), ..self.view(held, now) };
        // What was changed as it was cast is in hand only for a spell that the table casts.
        let casting = || now.hand.changes.iter().filter(|_| is_used).map(|it| it.1);
        let added: i32 = casting().map(|it| if let StatChange::Add(more) = it { more } else { 0 }).sum();
        let dc = part.dc.as_ref().map_or(held.numbers.dc.into(), |dc| view.number(dc)) + added;
        let [keen, hard] = [StatChange::Advantage, StatChange::Disadvantage].map(|it| casting().contains(&it));
        let [better, worse] = [Edge::Advantage, Edge::Disadvantage].map(|it| view.edge(part) == it);
        let hard = hard && run.reached.first() == Some(&to);
        let is_friend = is_used && to != held.bearer && self.are_allies(held.bearer, to);
        let half = part.half || (is_used && now.hand.half_anyway);
        let (mut harms, mut share, mut spared) = (harms(&view, &part.steps, part), Share::Full, false);
        let landed = match part.roll {
            None => true,
            Some(Gate::Check) => {
                let user = blow.context.deed.by.unwrap_or(held.bearer);
                let sheet = &self.table[user].sheet;
                let test =
                    Test::new(TestKind::Check(sheet.ability_for(&held.feature).unwrap_or(sheet.spell_ability())));
                self.roll(user, Label::Roll, &test, Some(dc))?.meets(dc)
            }
            Some(Gate::Save(_)) if is_friend && now.hand.spares_allies => {
                self.tell_feature(to, FeatureEvent::NoEffect { name: held.name() });
                (share, spared) = (Share::None, true);
                false
            }
            Some(Gate::Save(ability)) if is_friend && now.hand.succeeds => {
                self.tell_feature(to, FeatureEvent::PassedUnrolled(TestKind::Save(ability)));
                let save = ActionSave { negates: !half, ..ActionSave::new(ability, dc) };
                let saved = Saved { passed: true, fumbled: false, short_by: 0 };
                share = self.stats(to).after_save(&blow.target, &save, saved, &mut blow.context);
                false
            }
            Some(Gate::Save(ability)) => {
                let target = Target {
                    advantage: blow.target.advantage || better,
                    disadvantage: blow.target.disadvantage || hard || worse,
                    ..blow.target
                };
                let saved;
                (saved, share) = self.save_for(run, part, (target, ability, dc, half), &harms, &mut blow.context)?;
                // Later parts may ask by how much it failed.
                now.saved = if now.test.is_none() || run.trigger.when == When::Casts { Some(saved) } else { now.saved };
                harms.iter_mut().for_each(|harm| harm.doubles = false);
                !saved.passed
            }
            Some(Gate::MeleeAttack | Gate::RangedAttack) => {
                let to_hit = part.bonus.as_ref().map_or(held.numbers.attack.into(), |bonus| view.number(bonus));
                let reach = if part.roll == Some(Gate::MeleeAttack) { Reach::Melee } else { Reach::Ranged };
                let action = Action { reach, weapon: blow.context.weapon, ..Action::default() };
                let aim = Aim {
                    advantage: run.aim.advantage || keen || better,
                    disadvantage: run.aim.disadvantage || worse,
                    ..*run.aim
                };
                let (used, context) = ((ActionName::Named(held.name()), &action), &mut blow.context);
                let landing = self.attack_roll::<false>(held.bearer, used, to_hit, to, &aim, &mut context.deed)?;
                (context.origin, context.crit) = (Origin::Hit, landing == Landing::Crit);
                if landing == Landing::Miss {
                    self.after_miss(held.bearer, &action, to, context)?;
                    (share, context.deed.melee) = (if half { Share::Half } else { Share::None }, None);
                    harms.retain(|_| half);
                }
                blow.attack = Some((action.into(), landing != Landing::Miss));
                landing != Landing::Miss
            }
        };
        if part.roll.is_some() {
            now.landed = landed;
            run.landed.retain(|it| *it != to);
            run.landed.extend(landed.then_some(to));
        }
        if !harms.is_empty() && (landed || part.roll != Some(Gate::Check)) {
            harms.drain(..).for_each(|harm| blow.harms.push(Harm { share, ..harm }));
        }
        let steps = if landed {
            &part.steps[..]
        } else if spared {
            &[]
        } else {
            &part.otherwise[..]
        };
        if !landed && !steps.is_empty() {
            blow.harms.extend(self::harms(&View { to: Some(to), ..self.view(held, now) }, steps, part));
        }
        for step in steps.iter().filter(|step| !matches!(step, Step::Damage(_))) {
            match step.is_in_hand() {
                true => self.change_in_hand(held, run.trigger, step, now)?,
                false => blow.later.push(Later { held: held.clone(), step: step.clone(), to, dc }),
            }
        }
        Ok(())
    }

    pub(super) fn are_allies(&self, one: CreatureId, other: CreatureId) -> bool {
        self.table[one].in_party() == self.table[other].in_party()
    }

    /// How the save came out, and the share of the damage that it lets through.
    fn save_for(
        &mut self,
        run: &Run,
        part: &Part,
        (target, ability, dc, half): (Target, Ability, i32, bool),
        harms: &[Harm],
        context: &mut DamageContext,
    ) -> Played<(Saved, Share)> {
        let lastings = |id: &Id| run.held.feature.lasting.get(id).into_iter().flat_map(|it| &it.passive.effects);
        let given = |step: &Step| match step {
            Step::Condition(id) => vec![*id],
            Step::Apply(id) => lastings(id).filter_map(Effect::condition).chain([*id]).collect(),
            _ => Vec::new(),
        };
        let mut conditions: Vec<_> = part.steps.iter().flat_map(given).collect();
        if part.otherwise.contains(&Step::End) {
            conditions.extend(run.held.lasting.iter().flat_map(lastings).filter_map(Effect::condition));
        }
        let mut save = ActionSave { negates: !half, conditions, ..ActionSave::new(ability, dc) };
        save.damage
            .parts
            .extend(harms.iter().map(|it| crate::dice::DamagePart { amount: it.amount.clone(), kind: it.kind }));
        // The dice are rolled afterwards, so what is at stake is judged by their average.
        let expected = |it: &Harm| Portion {
            kind: it.kind,
            amount: (it.amount.least() + it.amount.most()) / 2,
            die: None,
            share: Share::Full,
        };
        let mut portions: Portions = harms.iter().map(expected).collect();
        if run.trigger.when == When::Used && context.origin != Origin::Hit {
            context.origin = Origin::Save;
        }
        let fumbled = context.fumbled;
        let saved = self.save_against(&target, &save, None, &mut portions, context)?;
        context.fumbled |= fumbled;
        self.after_forced_save(target.who, (&save, saved, 0), None, context)?;
        Ok((saved, portions.first().map_or(Share::None, |it| it.share)))
    }

    /// Deals the damage, and then plays the other steps.
    fn resolve(&mut self, run: &mut Run, blow: &mut Blow, shares: bool, now: &mut Situation) -> Played {
        let (to, by, is_used) = (blow.target.who, blow.context.deed.by, run.trigger.when == When::Used);
        let has_hit = blow.attack.as_ref().is_some_and(|it| it.1);
        if !blow.harms.is_empty() || has_hit {
            let own_kind = blow.harms.iter().find_map(|it| it.kind).or(now.kinds.first().copied());
            blow.harms.iter_mut().for_each(|harm| harm.kind = harm.kind.or(own_kind));
            let shares = shares && blow.attack.is_none();
            let mut dealing = Situation::new(blow.context, Some(to));
            dealing.kinds = ids(blow.harms.iter().filter_map(|it| it.kind));
            match (by, &blow.attack, &run.for_area) {
                (Some(by), Some((action, true)), _) => {
                    dealing.action = Some(action);
                    self.add_to_blow(by, true, &mut dealing, &mut blow.context)?;
                }
                (_, None, Some(earlier)) if shares => dealing.hand = InHand { later: Vec::new(), ..earlier.clone() },
                (Some(by), None, _) if is_used => self.add_to_blow(by, false, &mut dealing, &mut blow.context)?,
                _ => {}
            }
            let hand = &mut dealing.hand;
            run.for_area = shares.then(|| hand.clone());
            if is_used && !now.hand.dice.is_empty() {
                hand.dice.extend_from_slice(&now.hand.dice);
            }
            hand.kind = hand.kind.or(now.hand.kind.filter(|_| is_used));
            if blow.attack.is_none() {
                let share = blow.harms[0].share;
                hand.riders.iter_mut().filter(|it| it.share == Share::Full).for_each(|it| it.share = share);
            }
            if !shares {
                run.shared.clear();
            }
            let foe = Ask { roller: Roller::Foe, ..Ask::new(Label::Damage, to) };
            let ask = by.map_or(foe, |by| Ask::new(Label::Damage, by));
            let mut portions = Portions::new();
            self.roll_harms(ask, &mut blow.harms, hand, (to, blow.context.crit), &mut run.shared, &mut portions)?;
            now.damage = self.suffer(to, &portions, &blow.context)?;
            self.play_later(std::mem::take(&mut hand.later), now.damage, &blow.context)?;
        }
        blow.later.iter().try_for_each(|later| self.step(run, later, now))
    }

    /// Rolls a blow's own damage, and then its riders.
    pub(super) fn roll_harms(
        &mut self,
        ask: Ask,
        own: &mut [Harm],
        hand: &InHand,
        (target, crit): (CreatureId, bool),
        shared: &mut Shared,
        into: &mut Portions,
    ) -> Played {
        if let Some((harm, (amount, kind))) = own.first_mut().zip(hand.instead.clone()) {
            (harm.amount, harm.kind) = (amount, kind.or(harm.kind));
        }
        let first = own.first().and_then(|it| it.kind);
        for harm in own.iter().chain(&hand.riders) {
            let is_own_kind = harm.kind.is_none() || (harm.kind == first && harm.rider.is_none());
            let kind = if is_own_kind { hand.kind.or(first) } else { harm.kind };
            let (ask, doubled) = (ask.about(kind), (crit && harm.doubles).then(|| harm.amount.doubled()));
            let dice = doubled.as_ref().unwrap_or(&harm.amount);
            // How a weapon's dice are read is no business of its riders'.
            let rules: &[_] = match harm.rider {
                None => &hand.dice,
                Some(_) if hand.dice.contains(&DiceRule::Maximum) => &[DiceRule::Maximum],
                Some(_) => &[],
            };
            let amount = match shared.iter().find(|it| it.0 == harm.key) {
                Some(&(_, amount)) => amount,
                None if harm.share == Share::None => self.dice.sum_if_given(&ask, dice)?.unwrap_or(-1),
                None => self.roll_by(&ask, dice, rules)?,
            };
            if harm.share != Share::None || amount >= 0 {
                shared.push((harm.key, amount));
            }
            if let Some(name) = harm.rider.filter(|_| harm.share != Share::None) {
                self.tell_feature(target, FeatureEvent::Rider { name, amount });
            }
            match into.iter_mut().find(|it| it.kind == kind).filter(|_| amount < 0 && harm.share != Share::None) {
                Some(portion) => portion.amount = (portion.amount + amount).max(0),
                None => into.push(Portion { kind, amount: amount.max(0), die: dice.largest_die(), share: harm.share }),
            }
        }
        Ok(())
    }

    /// One who announces a total has read the dice by these rules already.
    pub fn roll_by(&mut self, ask: &Ask, amount: &Amount, rules: &[DiceRule]) -> Played<i32> {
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

fn harms(view: &View, steps: &[Step], part: &Part) -> Harms {
    let harm = |step: &Step| {
        let Step::Damage(damage) = step else { return None };
        let (amount, kind) = (view.amount(&damage.amount), damage.kind.map(|it| view.held.numbers.or_chosen(it)));
        let key = std::ptr::from_ref(step).addr();
        (amount != Amount::default()).then_some(Harm {
            amount,
            kind,
            doubles: !part.undoubled,
            share: Share::Full,
            key,
            rider: None,
        })
    };
    let mut all = Harms::new();
    steps.iter().filter_map(harm).for_each(|harm| all.push(harm));
    all
}
