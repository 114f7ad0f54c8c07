//! Using a feature and casting a spell, as the table says.

use std::sync::Arc;

use super::event::FeatureEvent;
use super::held::HeldFeature;
use super::situation::Situation;
use crate::creature::Sheet;
use crate::dice::{CreatureId, Played};
use crate::feature::{DamageFormula, Feature, Part, Recipient, Step, Trigger, Variable, When};
use crate::pack::{BASE, Topic};
use crate::refusal::{Obstacle, refuse};
use crate::rules::{Aim, DamageContext, Origin, Play, Stats, Target};
use crate::word::{Id, Name};

/// What the table says with `use` or `cast`.
#[derive(Clone, Copy, Default)]
pub struct Usage<'a> {
    pub targets: &'a [Target],
    pub aim: Aim,
    /// Of the slot.
    pub level: Option<u8>,
    pub amount: Option<i32>,
    /// The stat block to take the shape of or to summon, and how many of it.
    pub form: Option<(&'a Arc<Sheet>, usize)>,
    /// How many it summons of a stat block of its own, if not one.
    pub count: Option<usize>,
}

impl Feature {
    /// Whether it takes a stat block, to give its shape or to summon it.
    pub fn takes_form(&self) -> bool {
        self.gives_shape() || self.passive.triggers.iter().any(|it| it.has_step(|step| matches!(step, Step::Summon)))
    }

    /// Whether it summons a stat block of its own when no monster is named.
    pub fn has_blocks(&self) -> bool {
        self.summons.as_ref().is_some_and(|it| !it.blocks.is_empty())
    }

    pub fn gives_shape(&self) -> bool {
        self.lasting.values().any(|it| it.shape.is_some())
    }
}

impl HeldFeature {
    /// What `use` or `cast` plays. One that waits for a moment can be played by hand too.
    #[inline]
    pub fn trigger_to_use(&self) -> Option<&Trigger> {
        let (passive, by_hand) = (self.passive(), self.lasting.is_none());
        let stands_alone = |it: &&Trigger| self.is_cast() || it.steps().all(|step| !step.is_in_hand());
        passive.on_use().or_else(|| passive.triggers.iter().filter(|_| by_hand).find(stands_alone))
    }

    /// Whether `use` or `cast` needs a number with it.
    pub fn takes_amount(&self) -> bool {
        let named = |step: &Step| match step {
            Step::Heal(it) | Step::Temporary(it) | Step::Damage(DamageFormula { amount: it, .. }) => {
                it.names(Variable::Amount)
            }
            _ => false,
        };
        let is_counted = |it: &Trigger| {
            [&it.cost, &it.first.times].iter().any(|it| it.as_ref().is_some_and(|it| it.names(Variable::Amount)))
        };
        self.passive().on_use().is_some_and(|it| is_counted(it) || it.has_step(named))
    }

    /// Whether `use` or `cast` gives back hit points.
    pub fn heals(&self) -> bool {
        self.passive().on_use().is_some_and(|it| it.has_step(|step| matches!(step, Step::Heal(_))))
    }

    /// Whether it has rays or darts to share out, so that a target may be named more than once.
    pub fn has_rays(&self) -> bool {
        self.passive().on_use().is_some_and(|it| it.has_part(|part| part.times.is_some()))
    }

    /// With none named it is the lowest, or the one at which its stat block or its pact casts it.
    pub fn set_level(&mut self, sheet: &Sheet, level: Option<u8>) {
        let least = self.feature.spell.as_ref().map_or(1, |it| it.level);
        let known = sheet.build.spells.iter().find(|it| it.id == self.of && self.is_cast());
        let has_own = sheet.derived.slots.get(usize::from(least.max(1)) - 1).is_some_and(|&count| count > 0);
        let by_pact =
            least > 0 && !has_own && known.is_none_or(|it| !it.at_will && it.uses.is_none() && it.spends.is_none());
        let pact = sheet.derived.pact.filter(|_| by_pact).map(|it| it.1);
        let slot = level.or(known.and_then(|it| it.level)).or(pact).unwrap_or(least).max(least);
        (self.numbers.slot, self.numbers.above) = (slot, slot - least);
    }

    /// What tells its blows and saves from others.
    #[inline]
    pub fn context(&self, by: Option<CreatureId>, aim: &Aim) -> DamageContext {
        let (mut context, spell) = (aim.bare_context(), self.feature.spell.as_ref());
        context.origin = Origin::Ongoing { source: self.effect_source(), injures: true };
        context.weapon.spell |= spell.is_some();
        context.weapon.magical |= self.feature.magical;
        let deed = &mut context.deed;
        (deed.by, deed.feature) = (by, Some(self.of));
        (deed.spell, deed.school) = (spell.map(|_| self.numbers.slot), spell.and_then(|it| it.school));
        context
    }
}

impl Stats<'_> {
    /// What `use` means by this id: what a lasting effect grants, or else a feature of its own.
    pub fn usable(self, id: Id) -> Option<HeldFeature> {
        let granted = self.held(|it| it.on_use().is_some()).filter(|it| it.lasting.is_some());
        let (own, of_feature): (Vec<_>, Vec<_>) =
            granted.filter(|it| id == it.id() || id == it.of).partition(|it| id == it.id());
        let feature = || self.granted().find(|it| it.id == id).map(|it| self.hold(it));
        own.into_iter()
            .chain(of_feature)
            .next()
            .or_else(feature)
            .or_else(|| self.legendary_resistance(|_| id == BASE.legendary_resistance))
    }

    /// A spell or feature in its hands, whether or not its sheet has it.
    pub fn holding(self, id: Id, feature: &Arc<Feature>) -> HeldFeature {
        self.hold(&crate::creature::Granted::new(id, crate::creature::GrantedBy::Build, feature.clone()))
    }

    /// What `cast` or `use` means by this id. A spell that it has cast before is its own copy.
    pub fn holding_by_id(self, id: Id, is_spell: bool) -> Option<HeldFeature> {
        let edition = self.options.edition;
        if is_spell {
            let spell = self.sheet().derived.cast.get(&id).or_else(|| self.pack.spells(edition).get(id))?;
            return Some(self.holding(id, spell));
        }
        self.usable(id).or_else(|| Some(self.holding(id, self.pack.features(edition).get(id).filter(|it| it.item)?)))
    }

    pub fn knows(self, id: Id, spell: &Feature) -> bool {
        let sheet = self.sheet();
        sheet.build.spells.iter().any(|known| known.id == id)
            || sheet.derived.spells.contains(&id)
            || (sheet.build.spells.is_empty() && sheet.has_on_class_list(spell))
    }
}

impl Play<'_> {
    /// The game master has the last word: what it lacks gives a note, and never a refusal.
    pub fn use_feature(&mut self, shared: &HeldFeature, usage: Usage) -> Played {
        let (who, name, mut held) = (shared.bearer, shared.name(), shared.clone());
        let spends = held.feature.uses.as_ref().filter(|_| held.lasting.is_none()).map(|_| held.of);
        let plain;
        let trigger = match shared.trigger_to_use() {
            Some(trigger) => trigger,
            None if held.passive().triggers.iter().any(|it| held.is_choice(it)) => {
                refuse!(Obstacle::ChosenWithTheRoll(held.id()) => "{name} is chosen with the roll or blow that it changes.")
            }
            None => {
                plain = Trigger { spends, ..Trigger::default() };
                &plain
            }
        };
        if usage.amount.is_none() && held.takes_amount() {
            refuse!(Obstacle::AmountNeeded => "{name} needs an amount.");
        } else if usage.form.is_some() && !held.feature.takes_form() {
            refuse!("{name} takes no form. Leave that out.");
        } else if usage.form.is_none() && held.lasting.is_none() && held.feature.gives_shape() {
            refuse!(Obstacle::FormNeeded => "{name} needs a form.");
        }
        let after_death = || held.passive().triggers.iter().any(|it| it.when == When::Dies);
        if self.table.is_affected_in(who, Topic::Acting) && !after_death() {
            self.note_if_unable(who)?;
        }
        held.numbers.amount = usage.amount.unwrap_or(held.numbers.amount);
        if held.is_cast() || trigger.slot {
            self.check_level(&held, usage.level)?;
            held.set_level(&self.table[who].sheet, usage.level);
        }
        self.backlog.this_spell.clear();
        let is_at_own_level =
            held.feature.spell.as_ref().is_some_and(|it| usage.level.is_none_or(|level| level == it.level));
        if is_at_own_level && self.awaits(When::SpendsSlot.bit()) {
            let has_slot = self.stats(who).slots_left(held.numbers.slot) > 0;
            self.spare_slot(&mut held, has_slot)?;
        }
        self.choose_for(&mut held, trigger, usage.targets)?;
        let own = [Target::new(who)];
        let targets =
            if usage.targets.is_empty() && self.is_for_its_user(&held, trigger)? { &own } else { usage.targets };
        let mut now = Situation::new(held.context(Some(who), &usage.aim), None);
        let by_hand = (trigger.when != When::Used).then(|| Box::new(Trigger { when: When::Used, ..trigger.clone() }));
        if !self.begin_trigger(&held, by_hand.as_deref().unwrap_or(trigger), &mut now)? {
            return Ok(());
        }
        if !held.feature.text.is_empty() && held.lasting.is_none() && self.detailed {
            self.tell_feature(who, FeatureEvent::Reminder { name, text: Name::new(&held.feature.text) });
        }
        if trigger.when == When::Casts {
            self.tell_feature(who, FeatureEvent::NothingToCounter { id: held.id(), name });
        }
        let own_form =
            if usage.form.is_none() && held.feature.has_blocks() { held.summoned_sheet().map(Arc::new) } else { None };
        let usage = Usage { form: usage.form.or(own_form.as_ref().map(|it| (it, usage.count.unwrap_or(1)))), ..usage };
        self.run(&held, trigger, (targets, &usage.aim, usage.form), &mut now)?;
        if held.lasting.is_none() {
            self.follow_up(&held, trigger, usage, targets)?;
        }
        if held.concentrates() || held.feature.lasting.values().any(|it| it.concentration) {
            self.check_concentration(who);
        }
        if self.awaits_for(who, When::HasUsed.bit()) {
            self.fire(When::HasUsed, who, &mut Situation::new(now.context, None))?;
        }
        self.catch_up()
    }

    /// Whether its user is the target when none is named. Nobody means to be their own target of a fireball.
    fn is_for_its_user(&self, held: &HeldFeature, trigger: &Trigger) -> Played<bool> {
        let can_be_shaken_off =
            |id: &Id| held.feature.lasting.get(id).is_some_and(|it| it.save_ends.is_some() || !it.escape.is_empty());
        let is_for_another = |part: &Part| {
            part.roll.is_some()
                || part.pool.is_some()
                || part.steps.iter().any(|step| match step {
                    Step::Damage(_) | Step::Kill | Step::Drop | Step::Revive(_) | Step::Stabilize => true,
                    Step::Apply(id) => can_be_shaken_off(id),
                    _ => false,
                })
        };
        let now = Situation::new(held.context(Some(held.bearer), &Aim::default()), Some(held.bearer));
        let aimed = trigger.parts().filter(|it| matches!(it.to, Recipient::Target | Recipient::First));
        let mut on_itself = aimed.clone().filter(|it| self.view(held, &now).allows(it)).peekable();
        if !aimed.clone().any(is_for_another) {
            Ok(aimed.count() > 0)
        } else if on_itself.peek().is_some() && !on_itself.any(is_for_another) {
            Ok(true)
        } else if held.lasting.is_none() && trigger.has_part(|it| it.to == Recipient::Own) {
            Ok(false)
        } else {
            refuse!(Obstacle::TargetNeeded => "{} needs a target.", held.name())
        }
    }

    fn check_level(&self, held: &HeldFeature, level: Option<u8>) -> Played {
        let (name, least) = (held.name(), held.feature.spell.as_ref().map_or(1, |spell| spell.level));
        match level {
            Some(1..) if least == 0 => refuse!("{name} is a cantrip, and takes no slot. Leave the level out."),
            Some(level) if level < least => refuse!("{name} is of level {least}, and cannot be cast lower."),
            _ => Ok(()),
        }
    }

    /// Those named are within a zone as it appears, and take an attack that it grants.
    fn follow_up(&mut self, held: &HeldFeature, trigger: &Trigger, usage: Usage, targets: &[Target]) -> Played {
        let who = held.bearer;
        let gives =
            |step: &Step| matches!(step, Step::Apply(_)) || (matches!(step, Step::Summon) && usage.form.is_some());
        let lasts = held.feature.spell.as_ref().is_some_and(|it| it.concentration || it.minutes.is_some());
        if lasts && !trigger.has_step(gives) {
            let is_own = targets.is_empty() || trigger.has_part(|it| it.roll.is_some());
            let bearers = if is_own { &[Target::new(who)] } else { targets };
            return bearers.iter().try_for_each(|it| self.apply(held, held.of, it.who, held.numbers.dc.into(), None));
        }
        let goes_on =
            held.feature.lasting.values().any(|it| it.passive.zone.is_some() || it.passive.on_use().is_some());
        if !goes_on
            || trigger.has_part(|it| it.to == Recipient::Within)
            || self.open_zone(held, usage.targets)?
            || trigger.has_part(|it| it.to != Recipient::Own)
        {
            return Ok(());
        }
        let own = |it: &HeldFeature| it.of == held.of && it.lasting.is_some() && it.source == who;
        let Some(granted) = self.stats(who).held(|it| it.on_use().is_some()).find(own) else { return Ok(()) };
        let others: Vec<_> = usage.targets.iter().copied().filter(|it| it.who != who).collect();
        let Some(attack) = granted.passive().on_use().filter(|_| !others.is_empty()) else { return Ok(()) };
        let (mut chosen, mut now) = (granted.clone(), Situation::new(granted.context(Some(who), &usage.aim), None));
        self.choose_option(&mut chosen, &attack.options)?;
        self.run(&chosen, attack, (&others, &usage.aim, None), &mut now)
    }
}
