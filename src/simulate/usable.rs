//! A spell or a feature that a creature could use in its turn, with its cost and its worth.

use std::sync::Arc;

use itertools::Itertools;

use super::worth::{IN_A_ZONE, Scales, Term, of_action};
use crate::bestiary::{Bestiary, Query};
use crate::creature::{Policy, Sheet, Timing};
use crate::dice::Damage;
use crate::feature::{Recipient, ShapeRule, Step, When};
use crate::rules::{HeldFeature, Resource, Stats};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// It is aimed at foes.
    Harm,
    /// It gives friends a lasting effect.
    Help,
    /// It gives the user one.
    HelpSelf,
    Heal,
    HealSelf,
    Shape,
    /// It gives the user one more action.
    ExtraAction,
    /// It goes off when the user dies.
    Burst,
}

pub struct Usable {
    pub held: HeldFeature,
    pub purpose: Purpose,
    /// Absent if it takes nothing.
    pub timing: Option<Timing>,
    /// The level of the slot that it spends, or 0.
    pub slot: u8,
    /// What else it spends: the pool, all that the pool holds, and how much.
    pub pool: Option<(Resource, u32, u32)>,
    /// The stat block's action that it is played as, by its place.
    pub action: Option<usize>,
    pub concentrates: bool,
    /// It leaves a lasting effect on the user, or on its targets.
    pub lasts: bool,
    pub reach: usize,
    /// It does nothing to a creature with more hit points.
    pub most_hp: i32,
    pub terms: Vec<Term>,
    pub healing: f64,
    pub form: Option<Arc<Sheet>>,
    /// As the report names it.
    pub cause: Arc<str>,
}

/// All that it knows, each spell at each level that it has slots of. With no bestiary it takes no shape.
pub fn usables(own: Stats, attacks: f64, bestiary: Option<&Bestiary>) -> Vec<Usable> {
    let sheet = own.sheet();
    let features = own.held(|it| it.on_use().is_some()).filter(|it| it.lasting.is_none() && !it.is_cast());
    let features = features.filter(|it| it.policy != Some(Policy::Never));
    let mut spells = sheet.spell_ids().collect_vec();
    if sheet.build.spells.is_empty() && !sheet.derived.abilities.is_empty() && sheet.highest_slot() > 0 {
        let all = own.pack.spells(own.options.edition).iter();
        spells.extend(all.filter(|(_, def)| sheet.has_on_class_list(def)).map(|it| it.0));
    }
    spells.retain(|_| own.creature.shape.is_none() && own.has_its_traits());
    let spells = spells.into_iter().unique().filter_map(|id| own.holding_by_id(id, true));
    let at_each_level = |held: HeldFeature| {
        let least = held.passive().on_use().and_then(|trigger| held.least_slot(trigger, own));
        let levels = least.map_or(vec![None], |least| (least..=sheet.highest_slot()).map(Some).collect());
        let usable = move |level| Usable::new(own, held.clone(), level, attacks, bestiary);
        levels.into_iter().filter_map(usable)
    };
    features.chain(spells).flat_map(at_each_level).collect()
}

impl Usable {
    /// Absent if the simulator sees no use for it in a fight.
    pub fn new(
        own: Stats,
        mut held: HeldFeature,
        slot: Option<u8>,
        attacks: f64,
        bestiary: Option<&Bestiary>,
    ) -> Option<Self> {
        let (sheet, feature) = (own.sheet(), held.feature.clone());
        let passive = held.lasting.and_then(|id| feature.lasting.get(&id)).map_or(&feature.passive, |it| &it.passive);
        let trigger = passive.on_use().filter(|it| !it.is_reaction())?;
        if held.is_cast() || trigger.slot {
            held.set_level(sheet, slot);
        }
        held.numbers.chosen = trigger.options.first().copied().or(held.numbers.chosen);
        let scales = Scales { own, held: &held, attacks };
        let terms = scales.terms(trigger);
        let heals = trigger.parts().find_map(|part| {
            let amount = part.steps.iter().find_map(|it| if let Step::Heal(amount) = it { Some(amount) } else { None });
            Some((part.to, scales.number(amount?)))
        });
        let is_own = trigger.parts().all(|part| part.to == Recipient::Own);
        let rule = feature.lasting.values().find_map(|it| it.shape.as_ref()).filter(|_| is_own && !held.is_cast());
        let form = rule.zip(bestiary).and_then(|(rule, bestiary)| best_form(own, &held, rule, bestiary));
        let is_marking = !is_own && terms.iter().all(|it| it.is_own && it.damage > 0.0);
        let purpose = match heals {
            _ if feature.spell.as_ref().is_some_and(|it| it.slow) => return None,
            _ if form.is_some() => Purpose::Shape,
            _ if held.lasting.is_none() && (feature.takes_form() || trigger.has_step(|it| *it == Step::Summon)) => {
                return None;
            }
            _ if is_own && trigger.has_step(|it| *it == Step::ExtraAction) => Purpose::ExtraAction,
            _ if terms.iter().any(|it| !it.is_own && (it.damage > 0.0 || it.share < 0.0)) => Purpose::Harm,
            Some((Recipient::Own, _)) => Purpose::HealSelf,
            Some(_) => Purpose::Heal,
            None if terms.is_empty() => return None,
            None if is_own => Purpose::HelpSelf,
            None if is_marking && trigger.has_part(|part| part.to == Recipient::Own) => Purpose::Harm,
            None if is_marking => Purpose::HelpSelf,
            None => Purpose::Help,
        };
        if held.takes_amount() && !matches!(purpose, Purpose::Heal | Purpose::HealSelf) {
            return None;
        }
        let action = own.action_behind(held.of).filter(|_| held.lasting.is_none() && !held.is_cast());
        // One that is rolled is among its routines already.
        if action.is_some_and(|place| sheet.actions[place].is_playable()) {
            return None;
        }
        // A trait that takes no action is set off by the table, when its moment comes.
        let waits = purpose == Purpose::Harm && feature.spell.is_none() && trigger.takes.is_none() && action.is_none();
        let purpose = match waits && held.lasting.is_none() && trigger.spends.is_none() {
            true => passive.triggers.iter().any(|it| it.when == When::Dies).then_some(Purpose::Burst)?,
            false => purpose,
        };
        let pool = held.pool(trigger, own).or(action.map(|place| Resource::Action(own.pool_of(place))));
        let cost = trigger.cost.as_ref().map_or(1, |cost| scales.number(cost).max(1.0) as u32);
        let is_free = feature.spell.is_none() && !matches!(purpose, Purpose::Harm | Purpose::Heal);
        let of_action = match (action, pool) {
            (Some(place), _) | (_, Some(Resource::Action(place))) => Some(sheet.actions[place].timing),
            _ => None,
        };
        let has_zone = feature.passives().any(|it| it.zone.is_some()) && held.lasting.is_none();
        let gives = |id| feature.lasting.get(id);
        let mut given = trigger.steps().filter_map(|it| if let Step::Apply(id) = it { gives(id) } else { None });
        Some(Self {
            purpose,
            timing: of_action.or(trigger.takes).or((!is_free).then_some(Timing::Action)),
            slot: slot.unwrap_or(0),
            pool: pool.and_then(|pool| Some((pool, own.most(pool)?, cost))),
            action,
            lasts: given.clone().any(|it| it.until.is_none()),
            concentrates: held.concentrates() || (held.lasting.is_none() && given.any(|it| it.concentration)),
            reach: trigger
                .targets
                .as_ref()
                .map_or(if has_zone || purpose == Purpose::Burst { IN_A_ZONE } else { 1 }, |it| {
                    scales.number(it).max(1.0) as usize
                }),
            most_hp: trigger.first.pool.as_ref().map_or(i32::MAX, |pool| scales.number(pool) as i32),
            healing: heals.map_or(0.0, |it| it.1),
            cause: format!("{}: {}", sheet.name, held.name()).into(),
            terms: form.as_ref().map_or(terms, |it| vec![Term { damage: best_routine(it), ..Term::default() }]),
            form,
            held,
        })
    }

    /// Whether it is weighed against an attack. The others have their own moments.
    pub fn is_weighed(&self) -> bool {
        !matches!(self.purpose, Purpose::Heal | Purpose::HealSelf | Purpose::Burst | Purpose::ExtraAction)
    }

    /// What is left in its pool, if it has one.
    #[inline]
    pub fn left(&self, own: Stats) -> Option<u32> {
        self.pool.map(|(pool, most, _)| most.saturating_sub(own.spent(pool)))
    }

    #[inline]
    pub fn can_be_paid(&self, own: Stats) -> bool {
        self.left(own).zip(self.pool).is_none_or(|(left, (.., cost))| left >= cost)
            && (self.slot == 0 || own.slots_left(self.slot) > 0)
    }

    /// The damage that it deals at once to one usual foe.
    pub fn damage(&self) -> f64 {
        self.terms.iter().filter(|it| !it.is_own).map(|it| it.damage).sum()
    }
}

/// What a stat block deals in a round.
fn best_routine(sheet: &Sheet) -> f64 {
    let worth = |routine: &[(usize, u8)]| {
        let usual = sheet.strikes(routine).filter(|(_, it)| it.timing == Timing::Action && it.most_uses().is_none());
        usual.map(|(_, action)| of_action(action, Damage::average)).sum::<f64>()
    };
    sheet.routines().iter().map(|(_, routine)| worth(routine)).fold(0.0, f64::max)
}

/// Of the forms within its limits that can walk, the one that hits hardest.
fn best_form(own: Stats, held: &HeldFeature, rule: &ShapeRule, bestiary: &Bestiary) -> Option<Arc<Sheet>> {
    let (query, edition) = (Query { kind: rule.kind?.to_string(), ..Query::default() }, own.options.edition);
    let is_open =
        |form: &Arc<Sheet>| form.speed.walk > 10 && rule.limits_passed(own.sheet(), form, &held.numbers).is_empty();
    let forms = bestiary.search(&query, edition).into_iter().filter(is_open);
    let best = forms.max_by_key(|form| ((best_routine(form) * 100.0) as i64, form.max_hp))?;
    let mut form = Arc::unwrap_or_clone(best);
    form.derive(own.pack, edition, false);
    Some(form.into())
}
