//! What a sheet can do in a turn, worked out once, and which of it a creature picks.

use std::cell::OnceCell;
use std::sync::Arc;

use itertools::Itertools;

use super::usable::{Purpose, Usable, usables};
use super::worth::{Scales, of_action as worth};
use crate::bestiary::Bestiary;
use crate::creature::{Action, Creature, Hands, Sheet, Timing};
use crate::dice::{CreatureId, Damage, DamagePart};
use crate::feature::{Predicate, When};
use crate::pack::Effect;
use crate::refusal::{Obstacle, Refusal, refuse};
use crate::rules::{Aim, DamageContext, Stats};
use crate::word::Id;

/// One action, or a multiattack.
pub struct Routine {
    /// Each action by its place in the sheet, with how often it is used.
    pub strikes: Vec<(usize, u8)>,
    /// What it is worth when nothing is against it.
    pub most: f64,
    /// It is worth that to any unhurt creature against any foe with no defences.
    steady: bool,
}

pub struct Repertoire {
    pub who: CreatureId,
    pub sheet: Arc<Sheet>,
    /// Each action as the report names it.
    pub causes: Vec<Arc<str>>,
    /// The best first.
    pub actions: Vec<Routine>,
    pub bonus: Vec<Routine>,
    pub legendary: Vec<Routine>,
    /// Places of the actions that heal: bonus actions first, then the strongest.
    pub healing: Vec<usize>,
    pub usables: Vec<Usable>,
    /// Its turn has more to it than one action that attacks.
    pub is_full: bool,
    pub may_have_zones: bool,
    pub heals: bool,
    /// Some of its usables are [weighed](Usable::is_weighed).
    pub weighs: bool,
    /// The place of the usable that gives it one more action at no cost in actions, if it has attacks to make with it.
    pub extra_action: Option<usize>,
    /// The damage types of its actions and usables.
    pub kinds: Vec<Id>,
    /// What its features add to a round's hits.
    pub riders: f64,
    /// What it can deal in a round, and the same at no cost.
    pub threat: f64,
    pub free_threat: f64,
    /// The feature that raises it from 0 hit points, and the damage types that stop that.
    pub weakness: Option<(Id, Vec<Id>)>,
    /// The name of the form, if this is what it can do in one.
    form: Option<String>,
    /// The first of a list of those, which grows as it takes them.
    shaped: OnceCell<Box<Self>>,
    /// It has a resistance or an immunity.
    pub guarded: bool,
    /// Unhurt, it has the hands for all its actions.
    able: bool,
}

/// The moment at which a routine is chosen.
pub struct Choice<'a> {
    pub own: Stats<'a>,
    pub foe: Stats<'a>,
    pub foe_repertoire: &'a Repertoire,
    pub foes: usize,
    /// It has not acted in this fight yet.
    pub opening: bool,
}

pub fn is_harmless(action: &Action) -> bool {
    action.damage.is_empty() && action.save.as_ref().is_none_or(|save| save.damage.is_empty())
}

fn damage_parts(action: &Action) -> impl Iterator<Item = &DamagePart> {
    action.damage.parts.iter().chain(action.save.iter().flat_map(|it| &it.damage.parts))
}

pub fn reach(action: &Action) -> usize {
    action.targets.unwrap_or(1).max(1).into()
}

/// Whether it has a use left, and the hands for it.
pub fn can_use(own: Stats, place: usize, action: &Action) -> bool {
    !(action.most_uses().is_some() && own.uses_left(place) == Some(0)) && has_hands(own, action)
}

fn has_hands(own: Stats, action: &Action) -> bool {
    let wielded = action.hands.is_none() && action.to_hit.is_some() && own.sheet().body.arms > 0;
    action.hands.is_none_or(|hands| own.arm_wanting(hands).is_none()) && !(wielded && own.usual_hand() == Hands::None)
}

impl Repertoire {
    /// What it can do in its own shape, whatever its state.
    pub fn of(stats: Stats, bestiary: &Bestiary) -> Self {
        let it = stats.creature;
        Self::new(stats.of(&Creature::new(it.id, &it.name, it.own_sheet().clone())), Some(bestiary))
    }

    /// What it can do in the shape that it has now.
    #[cold]
    pub fn in_shape(&self, stats: Stats) -> &Self {
        let form = stats.creature.shape.as_ref().map(|shape| &shape.form);
        let mut known = self;
        while known.form.as_ref() != form {
            known = known.shaped.get_or_init(|| {
                let (it, shape) = (stats.creature, stats.creature.shape.clone());
                let unhurt = Creature { shape, ..Creature::new(it.id, &it.name, it.sheet.clone()) };
                Self { form: form.cloned(), ..Self::new(stats.of(&unhurt), None) }.into()
            });
        }
        known
    }

    fn new(own: Stats, bestiary: Option<&Bestiary>) -> Self {
        let sheet = &own.creature.sheet;
        let (all, actions) = (sheet.routines(), &sheet.actions);
        let timed = |timing: Timing| {
            // A multiattack is the creature's action, whatever it is made of.
            let timing_of = |strikes: &[(usize, u8)]| match *strikes {
                [(place, _)] => actions[place].timing,
                _ => Timing::Action,
            };
            let fitting = all.iter().filter(|(_, strikes)| timing_of(strikes) == timing);
            let mut routines: Vec<_> = fitting.filter_map(|(_, strikes)| Routine::new(actions, strikes)).collect();
            routines.sort_by(|one, other| other.most.total_cmp(&one.most));
            if routines.first().is_some_and(|best| best.most > 0.0) {
                routines.retain(|routine| routine.most > 0.0);
            }
            routines
        };
        let in_a_turn = |action: &Action| matches!(action.timing, Timing::Action | Timing::Bonus);
        let healed = |place: usize| actions[place].healing.as_ref().filter(|_| in_a_turn(&actions[place]));
        let mut healing: Vec<_> = (0..actions.len()).filter(|&place| healed(place).is_some()).collect();
        healing.sort_by_key(|&place| (actions[place].timing != Timing::Bonus, healed(place).map(|it| -it.most())));
        let lists = &sheet.defences;
        let (routines, bonus) = (timed(Timing::Action), timed(Timing::Bonus));
        let steady = routines.iter().find(|it| it.strikes.iter().all(|it| actions[it.0].most_uses().is_none()));
        let strikes = steady.iter().flat_map(|it| &it.strikes).filter(|it| actions[it.0].to_hit.is_some());
        let attacks = strikes.map(|it| f64::from(it.1)).sum();
        let usables = usables(own, attacks, bestiary);
        let riders = own.held(|_| attacks > 0.0).map(|held| Scales { own, held: &held, attacks }.of_riders()).sum();
        let harmful = || usables.iter().filter(|it| it.purpose == Purpose::Harm);
        let free = harmful().filter(|it| it.slot == 0 && it.pool.is_none()).map(Usable::damage);
        let free_attack = steady.map_or(0.0, |it| it.most + riders);
        let free_threat = free.fold(free_attack, f64::max);
        let features = own.granted().map(|it| &*it.feature).chain(usables.iter().map(|it| &*it.held.feature));
        let may_have_zones = features.flat_map(|it| it.passives()).any(|it| it.zone.is_some());
        let of_actions = actions.iter().flat_map(damage_parts).map(|it| it.kind);
        Self {
            who: own.creature.id,
            is_full: !(usables.is_empty() && healing.is_empty() && bonus.is_empty()) || may_have_zones,
            may_have_zones,
            heals: !healing.is_empty()
                || usables.iter().any(|it| matches!(it.purpose, Purpose::Heal | Purpose::HealSelf)),
            weighs: usables.iter().any(Usable::is_weighed),
            extra_action: usables
                .iter()
                .position(|it| it.purpose == Purpose::ExtraAction && it.timing.is_none() && free_attack > 0.0),
            kinds: of_actions
                .chain(usables.iter().flat_map(|it| &it.terms).map(|it| it.kind))
                .flatten()
                .unique()
                .collect(),
            riders,
            threat: harmful().map(Usable::damage).chain(routines.first().map(|it| it.most)).fold(free_threat, f64::max),
            free_threat,
            weakness: weakness(own),
            form: None,
            shaped: OnceCell::new(),
            sheet: sheet.clone(),
            causes: actions.iter().map(|action| format!("{}: {}", sheet.name, action.name).into()).collect(),
            actions: routines,
            bonus,
            legendary: if sheet.legendary_actions > 0 { timed(Timing::Legendary) } else { Vec::new() },
            healing,
            able: sheet.body.missing.is_empty()
                && (sheet.body.arms >= 2 || actions.iter().all(|it| it.hands.is_none())),
            guarded: [&lists.immune, &lists.resist, &lists.immune_nonmagical, &lists.resist_nonmagical]
                .iter()
                .any(|list| !list.is_empty()),
            usables,
        }
    }

    /// Refuses a creature that no fight could be worked out for.
    pub fn check(&self, creature: &Creature) -> Result<(), Refusal> {
        let name = &creature.name;
        if !creature.tracks_hp() {
            refuse!(Obstacle::NoHitPoints(name.clone()) => "{name} has no hit points to fight with.");
        } else if self.actions.is_empty()
            && self.bonus.is_empty()
            && self.healing.is_empty()
            && !self.fights_otherwise()
        {
            refuse!(Obstacle::NoAction(name.clone()) => "{name} has no action to fight with.");
        }
        Ok(())
    }

    fn fights_otherwise(&self) -> bool {
        self.usables.iter().any(|it| matches!(it.purpose, Purpose::Harm | Purpose::Heal | Purpose::Shape))
    }

    /// The place of an action that it can use now and that deals such damage, with how often it can in a turn.
    pub fn action_with(&self, own: Stats, is_wanted: impl Fn(Option<Id>) -> bool) -> Option<(usize, u8)> {
        let mut strikes = self.actions.iter().flat_map(|it| &it.strikes).copied();
        let deals_it = |action: &Action| damage_parts(action).any(|it| is_wanted(it.kind));
        strikes
            .find(|&(place, _)| deals_it(&self.sheet.actions[place]) && can_use(own, place, &self.sheet.actions[place]))
    }

    /// Whether the simulator would ever use the action at this place.
    pub fn uses(&self, place: usize) -> bool {
        let mut strikes = self.actions.iter().chain(&self.bonus).chain(&self.legendary).flat_map(|it| &it.strikes);
        let is_usable = self.usables.iter().any(|it| it.action == Some(place));
        is_usable || self.healing.contains(&place) || strikes.any(|&(used, _)| used == place)
    }

    /// The first routine, if it is sure to be usable and worth all that it can be.
    #[inline]
    pub fn obvious<'r>(&self, routines: &'r [Routine], own: &Creature, foe: &Self) -> Option<&'r Routine> {
        routines.first().filter(|first| first.steady && self.able && own.injuries.is_empty() && !foe.guarded)
    }

    /// The routine that should deal the most damage, among those that can be used at all, and that damage.
    pub fn best<'r>(&self, routines: &'r [Routine], choice: &Choice) -> Option<(&'r Routine, f64)> {
        let mut best = None::<(&Routine, f64)>;
        for routine in routines {
            if best.is_some_and(|(_, worth)| worth >= routine.most) {
                break;
            }
            let better = self.worth_now(routine, choice).filter(|&now| best.is_none_or(|(_, worth)| now > worth));
            best = better.map(|now| (routine, now)).or(best);
        }
        best
    }

    fn worth_now(&self, routine: &Routine, choice: &Choice) -> Option<f64> {
        let legendary_left = choice.own.legendary_actions_unspent();
        let worths = routine.strikes.iter().filter_map(|&(place, times)| {
            let action = &self.sheet.actions[place];
            let affordable = action.timing != Timing::Legendary || action.cost.unwrap_or(1) <= legendary_left;
            let fresh = choice.opening || !is_harmless(action);
            (affordable && fresh && can_use(choice.own, place, action)).then(|| {
                let each = if choice.foe_repertoire.guarded {
                    worth(action, |damage| past_defences(action, damage, choice.foe))
                } else {
                    worth(action, Damage::average)
                };
                each * f64::from(times) * reach(action).min(choice.foes) as f64
            })
        });
        worths.reduce(|sum, worth| sum + worth)
    }
}

fn past_defences(action: &Action, damage: &Damage, foe: Stats) -> f64 {
    let mut context = Aim::default().context(action, false);
    context.weapon.spell |= action.to_hit.is_none();
    damage.parts.iter().map(|part| part.amount.average() * share_past(foe, part.kind, &context)).sum()
}

pub fn share_past(foe: Stats, kind: Option<Id>, context: &DamageContext) -> f64 {
    match foe.defence(kind, context) {
        defence if defence.immune => 0.0,
        defence if defence.resists => 0.5,
        _ => 1.0,
    }
}

fn weakness(own: Stats) -> Option<(Id, Vec<Id>)> {
    let granted = own.granted().find(|it| it.feature.passive.effects.contains(&Effect::DefersDeath))?;
    let triggers = granted.feature.passive.triggers.iter().filter(|it| it.when == When::Damaged);
    let tests = triggers.flat_map(|it| it.first.all.iter().chain(&it.first.any));
    let kinds = tests.filter_map(|test| if let Predicate::DamageType(kinds) = test { Some(kinds) } else { None });
    Some((granted.id, kinds.flatten().copied().collect()))
}

impl Routine {
    /// Absent if all that it does is heal.
    fn new(actions: &[Action], strikes: &[(usize, u8)]) -> Option<Self> {
        let hostile = |&(place, _): &(usize, u8)| actions[place].is_playable() && actions[place].healing.is_none();
        let strikes: Vec<_> = strikes.iter().copied().filter(hostile).collect();
        let each = || strikes.iter().map(|&(place, times)| (&actions[place], f64::from(times)));
        let most = each().map(|(it, times)| worth(it, Damage::average) * times * reach(it) as f64).sum();
        let always = |it: &Action| it.most_uses().is_none() && it.timing != Timing::Legendary;
        let steady = each().all(|(it, _)| always(it) && reach(it) == 1 && !is_harmless(it));
        (!strikes.is_empty()).then_some(Self { strikes, most, steady })
    }
}
