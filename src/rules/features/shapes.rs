//! Taking a monster's form, and coming back from it.

use std::sync::Arc;

use super::event::{FeatureEvent, FormLimit};
use super::held::HeldFeature;
use super::predicates::eighths;
use crate::creature::{Ability, Shaped, Sheet};
use crate::dice::{Amount, CreatureId, Played};
use crate::feature::{Numbers, ShapeRule, Variable};
use crate::pack::ShapeInjuries;
use crate::refusal::refuse;
use crate::rules::{Ending, Play};
use crate::word::{Id, Name};

impl Sheet {
    /// Its level and feats stay, so that its threshold goes by them and the form's Constitution.
    fn in_shape(&self, form: &Self, rule: &ShapeRule) -> Self {
        let (name, feats, hit_dice) = (self.name.clone(), self.feats.clone(), self.hit_dice.clone());
        let mut sheet = Self { name, feats, hit_dice, rank: self.rank, pronoun: self.pronoun, ..form.clone() };
        (sheet.legendary_actions, sheet.legendary_resistance) = (0, 0);
        if rule.temporary.is_some() {
            (sheet.max_hp, sheet.kind) = (self.max_hp, self.kind.clone());
        }
        if rule.keeps_mind {
            [Ability::Int, Ability::Wis, Ability::Cha]
                .into_iter()
                .for_each(|it| sheet.abilities[it] = self.abilities[it]);
            let change = |ability| sheet.abilities.modifier(ability) - self.abilities.modifier(ability);
            let saves: Vec<_> =
                self.saves.iter().map(|(&it, own)| (it, (own + change(it)).max(sheet.save(it)))).collect();
            let skills = self.skills.iter().map(|(&it, own)| (it, (own + change(it.ability())).max(sheet.skill(it))));
            let skills: Vec<_> = skills.collect();
            sheet.saves.extend(saves);
            sheet.skills.extend(skills);
            let of_form = std::mem::replace(&mut sheet.derived, self.derived.clone()).features;
            sheet
                .derived
                .features
                .extend(of_form.into_iter().filter(|it| self.derived.features.iter().all(|own| own.id != it.id)));
            sheet.build = self.build.clone();
        }
        sheet
    }
}

impl ShapeRule {
    pub fn limits_passed(&self, own: &Sheet, form: &Sheet, numbers: &Numbers) -> Vec<FormLimit> {
        let value_of = |it| numbers.value_of(it);
        let most = self.cr_at_most.as_ref().map_or(eighths(own.rank), |most| most.number(&value_of));
        let limits = [
            (eighths(form.rank) > most).then_some(FormLimit::Challenge),
            self.kind.filter(|&kind| !form.is_of_type(kind)).map(FormLimit::Type),
            (form.speed.swim > 0 && numbers.level < self.swims_from).then_some(FormLimit::Swims),
            (form.speed.fly > 0 && numbers.level < self.flies_from).then_some(FormLimit::Flies),
        ];
        limits.into_iter().flatten().collect()
    }
}

impl Play<'_> {
    /// A shape by hand: the effect of this spell, with no save or slot. `by` concentrates on it.
    pub fn give_shape(
        &mut self,
        spell: &HeldFeature,
        who: CreatureId,
        form: &Arc<Sheet>,
        by: Option<CreatureId>,
    ) -> Played {
        self.must_live(who)?;
        let Some((&id, _)) = spell.feature.lasting.iter().find(|(_, it)| it.shape.is_some()) else {
            refuse!("Under these rules {} gives no shape.", spell.name());
        };
        self.leave_shape(who);
        by.map_or(Ok(()), |by| self.concentrate(by))?;
        self.apply(&HeldFeature { source: by.unwrap_or(who), ..spell.clone() }, id, who, 0, Some(form))?;
        self.tie_shape(who, by)
    }

    /// From now on its shape hangs on the concentration of `by`, or on nobody's.
    pub fn tie_shape(&mut self, who: CreatureId, by: Option<CreatureId>) -> Played {
        by.map_or(Ok(()), |by| self.concentrate(by))?;
        let creature = &mut self.table[who];
        let lasting = creature.shape.as_ref().map(|shape| shape.lasting);
        for condition in creature.conditions.iter_mut().filter(|it| Some(it.id) == lasting) {
            (condition.by, condition.tied) = (by.or(Some(who)), by.is_some());
        }
        by.into_iter().for_each(|by| self.check_concentration(by));
        Ok(())
    }

    pub(super) fn take_shape(
        &mut self,
        who: CreatureId,
        lasting: Id,
        (rule, form): (&ShapeRule, &Arc<Sheet>),
        numbers: &Numbers,
    ) -> Played {
        let value_of = |it| if it == Variable::Form { form.max_hp.unwrap_or(0) } else { numbers.value_of(it) };
        let creature = &mut self.table[who];
        let (own, has_own_hp) = (creature.sheet.clone(), rule.temporary.is_some());
        creature.sheet = Arc::new(own.in_shape(form, rule));
        creature.shape = Some(Box::new(Shaped {
            form: form.name.clone(),
            lasting,
            hp: (!has_own_hp).then_some((creature.hp, creature.drained)),
            uses_spent: std::mem::take(&mut creature.uses_spent),
            injuries_before: creature.injuries_taken,
            ends_with_temporary: rule.ends_with_temporary,
            own: own.clone(),
        }));
        if !has_own_hp && !creature.is_down() {
            (creature.hp, creature.drained) = (form.max_hp.unwrap_or(0), 0);
        }
        self.tell_feature(who, FeatureEvent::Shaped { form: Name::new(&form.name) });
        let limits = rule.limits_passed(&own, form, numbers);
        limits.into_iter().for_each(|limit| self.tell_feature(who, FeatureEvent::PastFormLimit(limit)));
        rule.temporary.as_ref().map_or(Ok(()), |hp| self.grant_temporary(who, &Amount::flat(hp.number(&value_of))))
    }

    /// Says whether it had one.
    pub fn leave_shape(&mut self, who: CreatureId) -> bool {
        let Some(lasting) = self.table[who].shape.as_ref().map(|shape| shape.lasting) else { return false };
        self.end_conditions(who, |it| it.id == lasting);
        self.revert(who);
        true
    }

    pub(super) fn revert(&mut self, who: CreatureId) {
        let creature = &mut self.table[who];
        let Some(shape) = creature.shape.take() else { return };
        (creature.sheet, creature.uses_spent) = (shape.own, shape.uses_spent);
        if let Some((hp, drained)) = shape.hp.filter(|_| creature.is_alive() && !creature.is_down()) {
            (creature.hp, creature.drained) = (hp, drained);
        }
        if shape.ends_with_temporary {
            creature.temp_hp = 0;
        }
        if self.table.options.shape_injuries == ShapeInjuries::Shed {
            self.end_injuries(who, Ending::ByHand, |injury| injury.number > shape.injuries_before);
        }
    }

    /// Ends its shape if this damage does, and returns what is left for its own body.
    #[cold]
    pub(in crate::rules) fn damage_past_shape(&mut self, who: CreatureId, damage: i32) -> i32 {
        let creature = &self.table[who];
        let borne = match &creature.shape {
            Some(shape) if shape.hp.is_some() && creature.tracks_hp() => creature.temp_hp + creature.hp,
            Some(shape) if shape.ends_with_temporary => creature.temp_hp,
            _ => return damage,
        };
        if damage < borne.max(1) {
            return damage;
        }
        self.table[who].temp_hp = 0;
        self.leave_shape(who);
        damage - borne
    }
}
