//! Bringing summoned creatures to the table.

use std::sync::Arc;

use super::event::FeatureEvent;
use super::held::HeldFeature;
use super::predicates::eighths;
use crate::dice::{Damage, DamagePart, Played};
use crate::feature::{DamageFormula, Formula, Gate, Lasting, Numbers, SummonedAction, SummonedBlock};
use crate::limits;
use crate::pack::BASE;
use crate::rules::{Place, Play};
use crate::sheet::{Abilities, Action, ActionSave, Body, Challenge, Defences, Lapse, Rank, Reach, Sheet, Speeds};
use crate::word::Id;

fn figure(formula: &Formula, numbers: &Numbers) -> i32 {
    formula.number(&|it| numbers.value_of(it)).clamp(0, limits::BONUS)
}

fn action(def: &SummonedAction, numbers: &Numbers) -> Action {
    let amount = |formula: &Formula| formula.amount(&|it| numbers.value_of(it));
    let part =
        |it: &DamageFormula| DamagePart { amount: amount(&it.amount), kind: it.kind.map(|it| numbers.or_chosen(it)) };
    let damage = Damage { parts: def.damage.iter().map(part).collect() };
    let (conditions, lapse) = (Vec::from_iter(def.condition), def.condition.map(|_| Lapse::UserStart));
    let plain = Action {
        name: def.name.to_string(),
        timing: def.takes,
        times: def.times.as_ref().map(|it| figure(it, numbers).min(9) as u8).filter(|&it| it > 1),
        uses: def.uses,
        healing: def.heal.as_ref().map(amount),
        text: def.text.clone(),
        ..Action::default()
    };
    let to_hit = Some(def.bonus.as_ref().map_or(numbers.attack.into(), |it| figure(it, numbers)));
    match def.roll {
        Some(Gate::MeleeAttack) => Action { to_hit, damage, conditions, lapse, ..plain },
        Some(Gate::RangedAttack) => Action { to_hit, damage, conditions, lapse, reach: Reach::Ranged, ..plain },
        Some(Gate::Save(ability)) => {
            let save = ActionSave { damage, conditions, lapse, ..ActionSave::new(ability, numbers.dc.into()) };
            Action { save: Some(save), ..plain }
        }
        Some(Gate::Check) | None => Action { damage, ..plain },
    }
}

impl HeldFeature {
    fn block(&self) -> Option<&SummonedBlock> {
        let mut blocks = self.feature.summons.as_ref()?.blocks.iter();
        blocks.find(|it| it.option.is_none() || it.option == self.numbers.chosen)
    }

    /// The stat block of its own that it summons, at this slot and with this option.
    pub fn summoned_sheet(&self) -> Option<Sheet> {
        let (block, numbers) = (self.block()?, &self.numbers);
        let speed = |feet: &Option<Formula>| feet.as_ref().map_or(0, |it| figure(it, numbers));
        let (walk, fly, swim, climb) =
            (figure(&block.speed, numbers), speed(&block.fly), speed(&block.swim), speed(&block.climb));
        let (legs, arms, wings, lacks) = (block.legs, block.arms, block.wings, block.lacks.clone());
        let (resist, immune, conditions) = (block.resist.clone(), block.immune.clone(), block.prevents.clone());
        Some(Sheet {
            name: block.name.to_string(),
            rank: Rank::Cr(Challenge::default()),
            kind: block.kind.spoken(),
            size: block.size,
            abilities: Abilities(block.abilities.map(i32::from)),
            max_hp: Some(figure(&block.hp, numbers).max(1)),
            ac: Some(figure(&block.ac, numbers)),
            speed: Speeds { walk, fly, swim, climb, ..Speeds::default() },
            body: Body { legs, arms, wings, lacks, needs_wings: wings > 0 || fly == 0, ..Body::default() },
            defences: Defences { resist, immune, conditions, ..Defences::default() },
            actions: block.actions.iter().map(|it| action(it, numbers)).collect(),
            ..Sheet::default()
        })
    }

    #[cfg(feature = "app")]
    pub fn summons_several(&self) -> bool {
        self.feature.summons.as_ref().and_then(|it| it.at_most.as_ref()).is_none_or(|it| figure(it, &self.numbers) > 1)
    }

    /// Whether it could bring so many of these.
    pub fn could_summon(&self, form: &Sheet, count: usize) -> bool {
        let Some(rule) = &self.feature.summons else { return true };
        let within = |most: &Option<Formula>, each: i32, count: usize| {
            most.as_ref().is_none_or(|most| i64::from(each) * count as i64 <= figure(most, &self.numbers).into())
        };
        let counts_as = self.block().filter(|it| it.name.as_str() == form.name).and_then(|it| it.counts_as);
        (rule.kinds.is_empty() || rule.kinds.iter().any(|&kind| form.is_of_type(kind)))
            && within(&rule.cr_at_most, eighths(form.rank), 1)
            && within(&rule.cr_in_all, eighths(form.rank).max(2), count)
            && within(&rule.at_most, counts_as.unwrap_or(1).into(), count)
    }
}

impl Play<'_> {
    /// Adds creatures on the summoner's side, who share one initiative and last as the spell does.
    pub(super) fn summon(&mut self, held: &HeldFeature, form: &Arc<Sheet>, count: usize) -> Played {
        let (summoner, rule) = (held.bearer, held.feature.summons.as_ref());
        if !held.could_summon(form, count) {
            self.tell_feature(summoner, FeatureEvent::PastSummonsLimit { name: held.name() });
        }
        if rule.is_some_and(|it| it.replaces) {
            self.end_everywhere(|it| {
                it.is_summons() && it.by == Some(summoner) && it.applied.as_ref().is_some_and(|it| it.of == held.of)
            });
        }
        let (ally, hidden) = (self.table[summoner].in_party(), self.table[summoner].hidden);
        let seat = self.table.scene.fight.iter().flat_map(|it| &it.seats).find(|it| it.who == summoner);
        let shared = seat.filter(|_| rule.is_some_and(|it| it.shares_initiative)).map(|it| it.initiative);
        let (added, mut last) = (self.table.add_numbered(form, count)?, summoner);
        let group = added.first().map(|&first| Id::new(&format!("{} group", self.table[first].name)));
        for who in added {
            let condition = self.condition_of(held, BASE.summoned, &Lasting::default(), who, 0);
            let began_in = self.table.current().filter(|_| condition.until.clock().is_some());
            let creature = &mut self.table[who];
            (creature.ally, creature.hidden, creature.group) = (ally, hidden, group);
            creature.conditions.push(crate::creature::Condition { began_in, ..condition });
            self.tell_feature(who, FeatureEvent::Summoned);
            self.join(who, shared)?;
            if shared.is_some() {
                // Joining has told of its initiative already.
                let told = self.events.len();
                self.reorder(who, Place::After(std::mem::replace(&mut last, who)))?;
                self.events.truncate(told);
            }
        }
        Ok(())
    }
}
