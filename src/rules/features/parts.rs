//! Playing a trigger's parts: whom they reach, their rolls, and their damage as one source.

use std::sync::{Arc, LazyLock};

use smallvec::SmallVec;

use super::dealing::{Shared, add_harms};
use super::event::FeatureEvent;
use super::held::HeldFeature;
use super::predicates::View;
use super::situation::{Harm, Harms, InHand, Later, Situation, ids};
use crate::creature::{Ability, Action, ActionSave, Reach, Sheet};
use crate::dice::{Ask, CreatureId, DamagePart, Edge, Label, Played, Roller};
use crate::feature::{Gate, Part, Recipient, Step, Trigger, When};
use crate::limits;
use crate::pack::Effect;
use crate::rules::{
    ActionName, Aim, DamageContext, Landing, Origin, Play, Portion, Portions, Saved, Share, StatChange, Target, Test,
    TestKind,
};
use crate::word::Id;

pub(super) type Form<'a> = Option<(&'a Arc<Sheet>, usize)>;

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
    for_area: Option<Box<InHand>>,
}

/// Parts that follow one another to the same creatures, and deal their damage as one source.
#[derive(Clone, Copy)]
struct Group<'a> {
    first: &'a Part,
    more: &'a [Part],
}

impl<'a> Group<'a> {
    #[inline(always)]
    fn get(self, place: usize) -> Option<&'a Part> {
        if place == 0 { Some(self.first) } else { self.more.get(place - 1) }
    }

    #[inline(always)]
    fn parts(self) -> impl Iterator<Item = &'a Part> {
        (0..).map_while(move |place| self.get(place))
    }
}

/// What some parts do to one creature.
struct Blow<'a> {
    target: Target,
    group: Group<'a>,
    /// Made when it is first needed.
    context: Option<DamageContext>,
    harms: Harms,
    /// The steps that wait for its damage, each with the DC of its part.
    later: SmallVec<[(&'a Step, i32); 2]>,
    /// The attack that it comes from, and whether that hit.
    attack: Option<(&'static Action, bool)>,
}

/// A part's attack, as the tests of other triggers see it.
fn attack_with(reach: Reach) -> &'static Action {
    static BOTH: LazyLock<[Action; 2]> =
        LazyLock::new(|| [Reach::Melee, Reach::Ranged].map(|reach| Action { reach, ..Action::default() }));
    &BOTH[usize::from(reach == Reach::Ranged)]
}

impl<'a> Run<'a> {
    #[inline(always)]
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
        let (mut first, mut rest) = (&trigger.first, &trigger.then[..]);
        loop {
            let goes_on =
                |next: &&Part| next.to == first.to && !(next.separate || next.is_attack() || next.times.is_some());
            let (more, after) = rest.split_at(rest.iter().take_while(goes_on).count());
            self.play_group(&mut run, Group { first, more }, targets, now)?;
            let Some(next) = after.split_first() else { break };
            ((first, rest), run.shared, run.for_area) = (next, Shared::new(), None);
        }
        (now.other, now.damage, now.landed, now.saved) = was;
        if trigger.when == When::Used && trigger.has_part(|it| it.to == Recipient::Target) {
            for target in targets.iter().filter(|it| !run.reached.contains(&it.who)) {
                self.tell_feature(target.who, FeatureEvent::NoEffect { name: held.name() });
            }
        } else if held.is_cast() && trigger.when != When::Used {
            self.check_concentration_of(held, now);
        }
        Ok(())
    }

    #[inline(always)]
    fn play_group<'a>(
        &mut self,
        run: &mut Run<'a>,
        group: Group<'a>,
        targets: &[Target],
        now: &mut Situation,
    ) -> Played {
        let (held, is_used, part) = (run.held, run.trigger.when == When::Used, group.first);
        let (own, picked);
        let mut recipients = match part.to {
            Recipient::Target => targets,
            Recipient::First => &targets[..targets.len().min(1)],
            Recipient::Source if self.table.get(held.source).is_none() => &[],
            Recipient::Own | Recipient::Source => {
                own = [as_named(if part.to == Recipient::Own { held.bearer } else { held.source }, targets)];
                &own
            }
            Recipient::Within => &[],
        };
        if part.to == Recipient::Within || part.times.is_some() || part.pool.is_some() {
            picked = self.pick_recipients(run, part, (recipients, targets), now)?;
            recipients = &picked;
        }
        let is_aimed = !matches!(part.to, Recipient::Own | Recipient::Source);
        for (place, &target) in recipients.iter().enumerate() {
            if is_aimed && (target.who != held.bearer || is_used) {
                now.other = Some(target.who);
            }
            now.landed = if is_aimed { run.landed.contains(&target.who) } else { !run.landed.is_empty() };
            self.play_parts(run, group, (target, place + 1 < recipients.len()), now)?;
        }
        Ok(())
    }

    /// Those within its zone, each as often as it has rays for them, and as far as its pool goes.
    #[inline(never)]
    fn pick_recipients(
        &mut self,
        run: &Run,
        part: &Part,
        (usual, named): (&[Target], &[Target]),
        now: &Situation,
    ) -> Played<Targets> {
        let (held, mut all) = (run.held, Targets::from_slice(usual));
        if part.to == Recipient::Within {
            if run.trigger.when == When::Used && held.lasting.is_none() {
                self.open_zone(held, named)?;
            }
            all.extend(self.table.within(held).map(|it| as_named(it.id, named)));
        }
        if let Some(times) = &part.times {
            let times = self.view(held, now).number(times).clamp(0, limits::PACK_DICE as i32) as usize;
            let each = std::mem::take(&mut all);
            for (place, &target) in each.iter().enumerate() {
                (0..(times + each.len() - 1 - place) / each.len()).for_each(|_| all.push(target));
            }
        }
        self.keep_to_pool(held, part, &mut all, now)?;
        Ok(all)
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
    #[inline]
    pub(super) fn actor(&self, run: &Run, to: CreatureId) -> Option<CreatureId> {
        let held = run.held;
        let actor = if to == held.bearer && run.trigger.when != When::Used { held.source } else { held.bearer };
        self.table.get(actor).map(|it| it.id)
    }

    /// What tells its damage and saves from others.
    #[inline]
    fn context_of<'b>(&self, run: &Run, blow: &'b mut Blow) -> &'b mut DamageContext {
        blow.context.get_or_insert_with(|| {
            let mut context = run.held.context(self.actor(run, blow.target.who), run.aim);
            context.deed.dealt_back = matches!(run.trigger.when, When::WasHit | When::Damaged | When::TakesDamage);
            context.deed.leaves_one = blow.group.parts().any(|it| it.leaves_one);
            context
        })
    }

    /// `has_next` if they reach another creature after this one.
    #[inline(always)]
    fn play_parts<'a>(
        &mut self,
        run: &mut Run<'a>,
        group: Group<'a>,
        (target, has_next): (Target, bool),
        now: &mut Situation,
    ) -> Played {
        let (held, when, to) = (run.held, run.trigger.when, target.who);
        if to != held.bearer && !self.table.is_alive(to) && self.passes_over_the_dead(run, group, to, now)? {
            return Ok(());
        }
        let mut blow = Blow { target, group, context: None, harms: Harms::new(), later: SmallVec::new(), attack: None };
        for part in group.parts() {
            let is_tested =
                std::ptr::eq(part, &run.trigger.first) && when != When::Used && run.trigger.options.is_empty();
            if is_tested || (View { to: Some(to), ..self.view(held, now) }).allows(part) {
                if when == When::Used {
                    run.reached.push(to);
                }
                self.play_part(run, part, &mut blow, now)?;
            }
        }
        // A spell that waits for a hit is a blow of its own when it is cast by hand.
        let in_a_blow = matches!(when, When::Hits | When::DealsDamage) && now.context.deed.feature != Some(held.of);
        if in_a_blow && blow.attack.is_none() && !group.first.separate {
            for &(step, dc) in &blow.later {
                now.hand.later.push(Later { held: held.clone(), step: step.clone(), to, dc });
            }
            if group.first.to == Recipient::Target {
                for harm in &blow.harms {
                    now.hand.riders.push(Harm { rider: Some(held.name()), ..harm.clone() });
                }
                return Ok(());
            }
            blow.later.clear();
        }
        if !blow.harms.is_empty() || blow.attack.is_some_and(|it| it.1) {
            self.deal_blow(run, &mut blow, has_next, now)?;
        }
        for &(step, dc) in &blow.later {
            self.step(run, step, (to, dc), now)?;
        }
        Ok(())
    }

    /// Says whether these parts do nothing for this dead creature.
    #[cold]
    fn passes_over_the_dead(&mut self, run: &mut Run, group: Group, to: CreatureId, now: &Situation) -> Played<bool> {
        if group.parts().flat_map(|it| &it.steps).any(|it| matches!(it, Step::Revive(_))) {
            return Ok(false);
        }
        if run.trigger.when == When::Used && !run.reached.contains(&to) {
            self.is_dead_already(to);
        }
        run.reached.push(to);
        // Darts strike at once, so the table has rolled them all.
        let mut darts = Harms::new();
        for part in group.parts().filter(|it| it.times.is_some() && it.roll.is_none()) {
            add_harms(&self.view(run.held, now), &part.steps, part, &mut darts);
        }
        for harm in darts {
            self.dice.sum_if_given(&Ask::new(Label::Damage, run.held.bearer).about(harm.kind), &harm.amount)?;
        }
        Ok(true)
    }

    #[inline(always)]
    fn play_part<'a>(&mut self, run: &mut Run, part: &'a Part, blow: &mut Blow<'a>, now: &mut Situation) -> Played {
        let (held, to, earlier) = (run.held, blow.target.who, blow.harms.len());
        let view = View { to: Some(to), ..self.view(held, now) };
        let mut dc = part.dc.as_ref().map_or(held.numbers.dc.into(), |dc| view.number(dc));
        for change in casting(run, now) {
            dc += if let StatChange::Add(more) = change { more } else { 0 };
        }
        add_harms(&view, &part.steps, part, &mut blow.harms);
        let steps = match &part.roll {
            None => &part.steps[..],
            Some(gate) => self.roll_gate(run, (part, gate, dc), (blow, earlier), now)?,
        };
        for step in steps {
            match step {
                Step::Damage(_) => {}
                _ if step.is_in_hand() => self.change_in_hand(held, run.trigger, step, now)?,
                _ => blow.later.push((step, dc)),
            }
        }
        Ok(())
    }

    /// Makes a part's roll, and returns the steps that follow. Its harms are those of the blow from `earlier` on.
    #[inline(never)]
    fn roll_gate<'a>(
        &mut self,
        run: &mut Run,
        (part, gate, dc): (&'a Part, &Gate, i32),
        (blow, earlier): (&mut Blow, usize),
        now: &mut Situation,
    ) -> Played<&'a [Step]> {
        let (held, target, is_used) = (run.held, blow.target, run.trigger.when == When::Used);
        let (to, view) = (target.who, View { to: Some(target.who), ..self.view(held, now) });
        let [better, worse] = [Edge::Advantage, Edge::Disadvantage].map(|it| part.edge == it && view.edge(part) == it);
        let is_friend = is_used && to != held.bearer && self.are_allies(held.bearer, to);
        let half = part.half || (is_used && now.hand.half_anyway);
        self.context_of(run, blow);
        let Blow { context: Some(context), harms, attack, .. } = blow else { return Ok(&[]) };
        let (mut share, mut otherwise) = (Share::Full, &part.otherwise[..]);
        let landed = match *gate {
            Gate::Check => {
                let user = context.deed.by.unwrap_or(held.bearer);
                let sheet = &self.table[user].sheet;
                let test =
                    Test::new(TestKind::Check(sheet.ability_for(&held.feature).unwrap_or(sheet.spell_ability())));
                let landed = self.roll(user, Label::Roll, &test, Some(dc))?.meets(dc);
                harms.truncate(if landed { harms.len() } else { earlier });
                landed
            }
            Gate::Save(_) if is_friend && now.hand.spares_allies => {
                self.tell_feature(to, FeatureEvent::NoEffect { name: held.name() });
                (share, otherwise) = (Share::None, &[]);
                false
            }
            Gate::Save(ability) if is_friend && now.hand.succeeds => {
                self.tell_feature(to, FeatureEvent::PassedUnrolled(TestKind::Save(ability)));
                let save = ActionSave { negates: !half, ..ActionSave::new(ability, dc) };
                let saved = Saved { passed: true, fumbled: false, short_by: 0 };
                share = self.stats(to).after_save(&target, &save, saved, context);
                false
            }
            Gate::Save(ability) => {
                let hard =
                    casting(run, now).any(|it| it == StatChange::Disadvantage) && run.reached.first() == Some(&to);
                let (advantage, disadvantage) = (target.advantage || better, target.disadvantage || hard || worse);
                let (target, saved) = (Target { advantage, disadvantage, ..target }, &mut now.saved);
                let made;
                (made, share) = self.save_for(run, part, (target, ability, dc, half), &harms[earlier..], context)?;
                // Later parts may ask by how much it failed.
                if now.test.is_none() || run.trigger.when == When::Casts {
                    *saved = Some(made);
                }
                harms[earlier..].iter_mut().for_each(|harm| harm.doubles = false);
                !made.passed
            }
            Gate::MeleeAttack | Gate::RangedAttack => {
                let to_hit = part.bonus.as_ref().map_or(held.numbers.attack.into(), |bonus| view.number(bonus));
                let action = attack_with(if *gate == Gate::MeleeAttack { Reach::Melee } else { Reach::Ranged });
                let aim = Aim {
                    advantage: run.aim.advantage || better || casting(run, now).any(|it| it == StatChange::Advantage),
                    disadvantage: run.aim.disadvantage || worse,
                    weapon: context.weapon,
                    ..*run.aim
                };
                let used = (ActionName::Named(held.name()), action);
                let landing = self.any_attack_roll(held.bearer, used, to_hit, to, &aim, &mut context.deed)?;
                (context.origin, context.crit) = (Origin::Hit, landing == Landing::Crit);
                if landing == Landing::Miss {
                    self.after_miss(held.bearer, action, to, || *context)?;
                    (share, context.deed.melee) = (Share::Half, None);
                    harms.truncate(if half { harms.len() } else { earlier });
                }
                *attack = Some((action, landing != Landing::Miss));
                landing != Landing::Miss
            }
        };
        harms[earlier..].iter_mut().for_each(|harm| harm.share = share);
        now.landed = landed;
        match run.landed.iter().position(|&it| it == to) {
            Some(place) if !landed => _ = run.landed.swap_remove(place),
            None if landed => run.landed.push(to),
            _ => {}
        }
        if landed {
            return Ok(&part.steps);
        }
        add_harms(&View { to: Some(to), ..self.view(held, now) }, otherwise, part, harms);
        Ok(otherwise)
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
        let given_by = |id: Id| {
            let effects = run.held.feature.lasting_effect(id).map_or(&[][..], |it| &it.passive.effects);
            effects.iter().filter_map(Effect::condition)
        };
        let (mut save, mut portions) = (ActionSave { negates: !half, ..ActionSave::new(ability, dc) }, Portions::new());
        for step in &part.steps {
            match *step {
                Step::Condition(id) => save.conditions.push(id),
                Step::Apply(id) => save.conditions.extend(given_by(id).chain([id])),
                _ => {}
            }
        }
        if let Some(id) = run.held.lasting.filter(|_| part.otherwise.contains(&Step::End)) {
            save.conditions.extend(given_by(id));
        }
        for &Harm { ref amount, kind, .. } in harms {
            save.damage.parts.push(DamagePart { amount: amount.clone(), kind });
            // The dice are rolled afterwards, so what is at stake is judged by their average.
            portions.push(Portion {
                kind,
                amount: (amount.least() + amount.most()) / 2,
                die: None,
                share: Share::Full,
            });
        }
        if run.trigger.when == When::Used && context.origin != Origin::Hit {
            context.origin = Origin::Save;
        }
        let fumbled = context.fumbled;
        let saved = self.save_against(&target, &save, None, &mut portions, context)?;
        context.fumbled |= fumbled;
        self.after_forced_save(target.who, (&save, saved, 0), None, context)?;
        Ok((saved, portions.first().map_or(Share::None, |it| it.share)))
    }

    /// `has_next` if the same parts reach another creature after this one.
    #[inline(never)]
    fn deal_blow(&mut self, run: &mut Run, blow: &mut Blow, has_next: bool, now: &mut Situation) -> Played {
        self.context_of(run, blow);
        let Blow {
            target: Target { who: to, .. }, context: Some(ref mut context), ref mut harms, attack, group, ..
        } = *blow
        else {
            return Ok(());
        };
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
}

/// With whatever the table has said of its save, if it is among those named.
fn as_named(who: CreatureId, named: &[Target]) -> Target {
    named.iter().copied().find(|it| it.who == who).unwrap_or(Target::new(who))
}

/// What was changed as it was cast, which is in hand only for a spell that the table casts.
#[inline(always)]
fn casting<'s>(run: &Run, now: &'s Situation) -> impl Iterator<Item = StatChange> + use<'s> {
    (if run.trigger.when == When::Used { &now.hand.changes[..] } else { &[] }).iter().map(|it| it.1)
}
