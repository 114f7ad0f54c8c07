//! Who takes part in a threat, and the steps in which it is played.

use std::sync::{Arc, LazyLock};

use itertools::Itertools;

use super::states::Bearing;
use super::threat::{Strikes, Threat, Use};
use super::trial::Trial;
use crate::creature::{Action, Creature, Delivery, Hands, Policy, Sheet, Status};
use crate::dice::{CreatureId, Played};
use crate::feature::{Feature, Gate, Passive, When, Whose};
use crate::pack::BASE;
use crate::rules::{Aim, DamageContext, HeldFeature, Play, Table, Usage};
use crate::word::Id;

/// How one creature makes one choice, in place of what its sheet says.
pub type Chosen = (CreatureId, Id, Policy);

/// Between two steps, states are merged.
pub enum Step<'a> {
    Action(&'a Strikes<'a>, &'a Action),
    /// With whether it is a further ray of the last step's casting.
    Use(&'a Use, Arc<Feature>, bool),
    Fall {
        feet: i32,
        total: Option<i32>,
        any_landing: bool,
    },
}

pub struct Setting<'a> {
    pub table: &'a Table,
    /// In the order of their ids.
    pub creatures: Vec<Creature>,
    /// The place of the creature in danger among them.
    pub target: usize,
    pub user: CreatureId,
    pub steps: Vec<Step<'a>>,
    /// The size of extra dice, for a typed number.
    pub die: Option<u32>,
}

impl<'a> Setting<'a> {
    /// `creature` is the one in danger, or that one as it might be.
    pub fn new(table: &'a Table, creature: &Creature, threat: &'a Threat<'a>, chosen: Option<Chosen>) -> Self {
        let (user, steps, die) = match *threat {
            Threat::Strikes(ref strikes) => {
                let harmful = strikes.actions.iter().filter(|it| !matches!(it.delivery(), Delivery::Harmless));
                let user = strikes.user.map_or_else(|| unnamed_foe(table, creature), |user| user.creature.clone());
                (Some(user), harmful.map(|action| Step::Action(strikes, action)).collect(), strikes.die)
            }
            Threat::Use(used) => {
                let steps = (0..used.times).flat_map(|_| rays(table, used)).collect();
                (table.get(used.held.bearer).cloned(), steps, None)
            }
            Threat::Fall { feet, total, any_landing } => (None, vec![Step::Fall { feet, total, any_landing }], None),
        };
        let user_id = user.as_ref().map_or(creature.id, |user| user.id);
        let mut creatures = Vec::with_capacity(2);
        creatures.push(creature.clone());
        creatures.extend(user.filter(|it| it.id != creature.id).map(|user| match user.status {
            Status::Dead => Creature { status: Status::Up, hp: 1, ..user },
            _ => user,
        }));
        let bystanders = table.living().filter(|it| it.id != creature.id && it.id != user_id);
        let bystanders = bystanders.filter(|it| takes_part(table, it, &creatures)).cloned().collect_vec();
        creatures.extend(bystanders);
        creatures.sort_unstable_by_key(|it| it.id);
        let target = creatures.partition_point(|it| it.id < creature.id);
        let mut setting = Self { table, creatures, target, user: user_id, steps, die };
        setting.forget_idle_concentration();
        chosen.into_iter().for_each(|chosen| setting.choose(chosen));
        setting
    }

    pub fn who(&self) -> CreatureId {
        self.creatures[self.target].id
    }

    /// Each total has its own DC to keep it, which is not worth following unless losing it does something here.
    fn forget_idle_concentration(&mut self) {
        let who = self.who();
        if self.creatures.iter().flat_map(|it| &it.conditions).all(|it| !(it.tied && it.by == Some(who))) {
            let (table, target) = (self.table, self.creatures[self.target].clone());
            let does_something =
                |it| table.stats_of(&target).condition_effects(BASE.concentrating, Some(it)).count() > 0;
            let kept = target.conditions.iter().filter(|it| it.id != BASE.concentrating || does_something(it));
            self.creatures[self.target].conditions = kept.cloned().collect();
        }
    }

    fn choose(&mut self, (who, id, policy): Chosen) {
        for creature in self.creatures.iter_mut().filter(|it| it.id == who) {
            creature.sheet_mut().build.policies.insert(id, policy);
            if let Some(shape) = &mut creature.shape {
                Arc::make_mut(&mut shape.own).build.policies.insert(id, policy);
            }
        }
    }

    /// All that may have a trigger in it: what is used, and the features and lasting effects of those who take part.
    fn features(&self) -> impl Iterator<Item = &Feature> {
        let sheets = self.creatures.iter().flat_map(|it| [&it.sheet, it.own_sheet()]);
        let lasting = self.creatures.iter().flat_map(|it| &it.conditions).filter_map(|it| it.applied.as_ref());
        let used = self.steps.iter().filter_map(|step| if let Step::Use(_, it, _) = step { Some(it) } else { None });
        let own = sheets.flat_map(|sheet| &sheet.derived.features).map(|it| &it.feature);
        own.chain(lasting.map(|it| &it.feature)).chain(used).map(|it| &**it)
    }

    pub fn bearing(&self) -> Bearing<'a> {
        let triggers = || self.features().flat_map(Feature::passives).flat_map(|it| &it.triggers);
        let of_triggers = triggers().flat_map(|it| it.parts()).filter_map(|part| match part.roll {
            Some(Gate::Save(ability)) => Some(ability),
            _ => None,
        });
        let of_actions = self.steps.iter().filter_map(|step| match step {
            Step::Action(_, action) => Some(action.save.as_ref()?.ability),
            _ => None,
        });
        Bearing::new(self.table, self.target, triggers().next().is_some(), of_actions.chain(of_triggers))
    }

    pub fn trial(&self) -> Trial {
        let mut trial = Trial::new(self.table);
        trial.in_turn_of(self.user, self.table.scene.fight.as_ref());
        trial.faces.crits_on = self.creatures.iter().map(|it| self.table.stats_of(it).crits_on()).min().unwrap_or(20);
        trial
    }

    pub fn play(&self, step: &Step, play: &mut Play) -> Played {
        let user = self.user;
        match *step {
            Step::Action(strikes, action) => {
                let has_hands = play.table.stats(user).hands(strikes.aim.hands_for(action)).is_ok();
                let aim = Aim { hands: if has_hands { strikes.aim.hands } else { Some(Hands::None) }, ..strikes.aim };
                let harm_alone = action.healing.as_ref().map(|_| Action { healing: None, ..action.clone() });
                let action = harm_alone.as_ref().unwrap_or(action);
                if strikes.user.is_some() || !matches!(action.delivery(), Delivery::Unerring) {
                    let place = strikes.user.and_then(|it| it.sheet().action(&action.name)).unwrap_or(0);
                    return play.act(user, place, action, &[strikes.target], &aim);
                }
                // A typed hit is that of an attack whose roll was made elsewhere.
                let mut context = DamageContext { die: self.die, ..aim.context(action, aim.crit) };
                context.deed.melee = Some(aim.is_melee(action) && !aim.weapon.spell);
                play.land(user, action, &strikes.target, &mut context)
            }
            Step::Use(used, ref feature, is_further) => {
                // The casting is paid for once, however many rays it has.
                if let Some(before) = self.creatures.iter().find(|it| it.id == user && is_further) {
                    let spent = &mut play.table[user].spent;
                    (spent.uses, spent.slots, spent.pact) =
                        (before.spent.uses.clone(), before.spent.slots, before.spent.pact);
                }
                let usage = Usage { targets: &[used.target], aim: used.aim, level: used.level, ..Usage::default() };
                play.use_feature(&HeldFeature { feature: feature.clone(), ..used.held.clone() }, usage)
            }
            Step::Fall { feet, total, any_landing } => play.fall(self.who(), feet, total, any_landing),
        }
    }
}

fn unnamed_foe(table: &Table, target: &Creature) -> Creature {
    static SHEET: LazyLock<Arc<Sheet>> =
        LazyLock::new(|| Sheet { rank: crate::creature::Rank::Cr(Default::default()), ..Sheet::default() }.into());
    let id = CreatureId(table.scene.added.max(target.id.0).saturating_add(1));
    Creature { ally: !target.in_party(), ..Creature::new(id, "", SHEET.clone()) }
}

/// Whether it waits for the moments of others, or has given one of these something.
fn takes_part(table: &Table, creature: &Creature, others: &[Creature]) -> bool {
    let watches = |passive: &Passive| passive.triggers.iter().any(|it| it.whose != Whose::Own);
    table.stats_of(creature).held(watches).any(|it| it.policy != Some(Policy::Never))
        || others.iter().flat_map(|it| &it.conditions).any(|it| it.by == Some(creature.id) && it.applied.is_some())
}

/// A spell that is all rays or darts is played one at a time, since together they have too many ways to fall.
fn rays<'a>(table: &Table, used: &'a Use) -> Vec<Step<'a>> {
    let (mut held, whole) = (used.held.clone(), || vec![Step::Use(used, used.held.feature.clone(), false)]);
    let triggers = &used.held.feature.passive.triggers;
    let Some(place) = triggers.iter().position(|it| it.when == When::Used).filter(|_| held.lasting.is_none()) else {
        return whole();
    };
    let is_one_blow = triggers[place].then.is_empty() && held.feature.lasting.is_empty();
    let (Some(times), Some(user), true) = (&triggers[place].first.times, table.get(held.bearer), is_one_blow) else {
        return whole();
    };
    held.set_level(&user.sheet, used.level);
    let count = times.number(&|it| held.numbers.value_of(it)).clamp(0, crate::limits::PACK_DICE as i32);
    Arc::make_mut(&mut held.feature).passive.triggers[place].first.times = "1".parse().ok();
    (0..count).map(|ray| Step::Use(used, held.feature.clone(), ray > 0)).collect()
}
