//! Playing a trigger's parts: whom they reach, and what each does there.

use smallvec::SmallVec;

use super::dealing::add_harms;
use super::event::FeatureEvent;
use super::held::HeldFeature;
use super::predicates::View;
use super::run::{Blow, Form, Group, Run, Shared, casting};
use super::situation::{Harm, Harms, Later, Situation};
use crate::dice::{Ask, CreatureId, Label, Played};
use crate::feature::{Part, Recipient, Step, Trigger, When};
use crate::limits;
use crate::rules::{Aim, DamageContext, Play, StatChange, Target};

type Targets = SmallVec<[Target; 4]>;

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

    /// What tells the damage and saves of these parts from others.
    pub(super) fn context_of(&self, run: &Run, group: Group, to: CreatureId) -> DamageContext {
        let mut context = run.held.context(self.actor(run, to), run.aim);
        context.deed.dealt_back = matches!(run.trigger.when, When::WasHit | When::Damaged | When::TakesDamage);
        context.deed.leaves_one = group.parts().any(|it| it.leaves_one);
        context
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

    pub(super) fn are_allies(&self, one: CreatureId, other: CreatureId) -> bool {
        self.table[one].in_party() == self.table[other].in_party()
    }
}

/// With whatever the table has said of its save, if it is among those named.
fn as_named(who: CreatureId, named: &[Target]) -> Target {
    named.iter().copied().find(|it| it.who == who).unwrap_or(Target::new(who))
}
