//! What the odds are asked about, and the ways in which one action can land.

use smallvec::{SmallVec, smallvec};

use super::d20::each_roll;
use super::effort::{Counted, Effort};
use super::trial::Trial;
use crate::creature::{Action, Creature, Delivery, Hands};
use crate::dice::Damage;
use crate::rules::{Aim, DamageContext, Landing, Modifiers, Origin, Saved, Share, Stats, Target, unexplained};

#[derive(Clone)]
pub enum Threat<'a> {
    Strikes(Strikes<'a>),
    /// `total` is damage that was rolled elsewhere.
    Fall {
        feet: i32,
        total: Option<i32>,
        any_landing: bool,
    },
}

/// Actions that are used on one creature, one after another.
#[derive(Clone)]
pub struct Strikes<'a> {
    /// Absent for an unnamed foe, who has no conditions or injuries.
    pub user: Option<Stats<'a>>,
    pub actions: Vec<&'a Action>,
    pub aim: Aim,
    /// What is special about the creature's saves.
    pub target: Target,
    /// The size of extra dice, for a typed number.
    pub die: Option<u32>,
}

/// One source of damage before its dice are thrown.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Blow<'a> {
    pub context: DamageContext,
    /// A crit doubles its dice.
    pub damage: Option<&'a Damage>,
    /// What waits on a save, and how much of that the save let through.
    pub on_save: Option<(&'a Damage, Share)>,
    pub failed_save: bool,
}

impl<'a> Blow<'a> {
    pub fn fall(damage: &'a Damage, any_landing: bool) -> Self {
        Self {
            context: DamageContext::new(Origin::Fall { any_landing }),
            damage: Some(damage),
            on_save: None,
            failed_save: false,
        }
    }
}

/// What one use of an action can come to, each with its chance.
#[derive(Default)]
pub(super) struct Landings<'a> {
    pub miss: f64,
    pub blows: SmallVec<[(Blow<'a>, f64); 4]>,
}

impl<'a> Strikes<'a> {
    /// One of [`Sheet::routines`](crate::creature::Sheet::routines), with nothing special about it.
    pub fn routine(user: Stats<'a>, routine: &[(usize, u8)], target: &Creature) -> Self {
        let actions = user.sheet().strikes(routine).map(|(_, action)| action).collect();
        Self { user: Some(user), actions, aim: Aim::default(), target: Target::new(target.id), die: None }
    }

    /// Before the target's state has its say.
    pub fn modifiers(&self, action: &Action, to_hit: i32) -> Modifiers {
        let Aim { advantage, disadvantage, .. } = self.aim;
        match self.user {
            Some(user) => {
                user.modifiers(&self.aim.test(to_hit, user.hands(self.aim.hands_for(action)).unwrap_or(Hands::None)))
            }
            None => Modifiers { bonus: to_hit + self.aim.bonus, advantage, disadvantage, ..Modifiers::default() },
        }
    }

    pub(super) fn landings(
        &self,
        action: &'a Action,
        target: Stats,
        trial: &mut Trial,
        effort: &Effort,
    ) -> Counted<Landings<'a>> {
        let context = |crit| DamageContext { die: self.die, ..self.aim.context(action, crit) };
        let (miss, contexts): (f64, SmallVec<[_; 2]>) = match action.delivery() {
            Delivery::Attack { to_hit } => {
                let [miss, hit, crit] = self.attack_roll(action, to_hit, target, effort)?;
                (miss, smallvec![(context(false), hit), (context(true), crit)])
            }
            Delivery::Unerring => (0.0, smallvec![(context(self.aim.crit), 1.0)]),
            Delivery::Save(_) => (0.0, smallvec![(DamageContext { origin: Origin::Save, ..context(false) }, 1.0)]),
            Delivery::Harmless => (1.0, smallvec![]),
        };
        let saves = self.saves(action, target.creature, trial, effort)?;
        let mut landings = Landings { miss, ..Landings::default() };
        for (context, chance) in contexts.into_iter().filter(|&(_, chance)| chance > 0.0) {
            let blow = Blow { context, damage: Some(&action.damage), on_save: None, failed_save: false };
            let Some(save) = &action.save else {
                landings.blows.push((blow, chance));
                continue;
            };
            for &(saved, of_save) in &saves {
                let mut blow = Blow { failed_save: !saved.passed, ..blow };
                blow.on_save = Some((&save.damage, target.after_save(&self.target, save, saved, &mut blow.context)));
                landings.blows.push((blow, chance * of_save));
            }
        }
        Ok(landings)
    }

    /// The chances of a miss, a plain hit and a crit.
    fn attack_roll(&self, action: &Action, to_hit: i32, target: Stats, effort: &Effort) -> Counted<[f64; 3]> {
        let attack = target.attacked_with(self.modifiers(action, to_hit), action, &self.aim, unexplained);
        let [mut miss, mut hit, mut crit] = [0.0; 3];
        each_roll(&attack.modifiers, effort, |roll, chance| match attack.landing(roll) {
            Landing::Miss => miss += chance,
            Landing::Hit => hit += chance,
            Landing::Crit => crit += chance,
        })?;
        Ok([miss, hit, crit])
    }

    fn saves(
        &self,
        action: &Action,
        target: &Creature,
        trial: &mut Trial,
        effort: &Effort,
    ) -> Counted<Vec<(Saved, f64)>> {
        let (Some(save), mut saves) = (&action.save, Vec::<(Saved, f64)>::new()) else { return Ok(Vec::new()) };
        let endings = trial.endings(
            target,
            effort,
            |play| play.saving_throw(&self.target, save.ability, save.dc),
            |saved, _| saved,
        )?;
        for (saved, chance) in endings.into_iter().filter_map(|ending| Some((ending.seen?, ending.chance))) {
            match saves.iter_mut().find(|(known, _)| *known == saved) {
                Some((_, sum)) => *sum += chance,
                None => saves.push((saved, chance)),
            }
        }
        Ok(saves)
    }
}
