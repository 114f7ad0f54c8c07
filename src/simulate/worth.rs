//! Rough guesses at what an action, a spell or a feature is worth, in hit points. They steer choices, and no result.

use crate::creature::{Action, Timing};
use crate::dice::{Damage, Edge};
use crate::feature::{Figure, Formula, Gate, Lasting, Part, Passive, Recipient, Step, Trigger, TurnEdge, When};
use crate::pack::{BASE, Effect, RollKind};
use crate::rules::{HeldFeature, Stats};
use crate::word::Id;

/// How often an attack hits a usual foe, and a usual foe fails a save.
pub const HITS: f64 = 0.65;
const FAILS: f64 = 0.5;
/// The most rounds that anything is counted on to last.
pub const ROUNDS: f64 = 3.0;
/// What one point on a d20 adds to a round's damage, as a share of it.
const POINT: f64 = 0.05 / HITS;
const EDGE: f64 = 4.0 * POINT;
/// How many creatures a zone holds, unless its spell says.
pub const IN_A_ZONE: usize = 2;

/// Average damage to one foe, weighed by how often such an action lands against a usual one.
pub fn of_action(action: &Action, average: impl Fn(&Damage) -> f64) -> f64 {
    let lands = if action.to_hit.is_some() { HITS } else { 1.0 };
    let unsaved = action.save.iter().map(|save| average(&save.damage) * of_save(!save.negates));
    lands * (average(&action.damage) + unsaved.sum::<f64>())
}

fn of_save(for_half: bool) -> f64 {
    if for_half { (1.0 + FAILS) / 2.0 } else { FAILS }
}

/// One thing that using a spell or a feature does.
#[derive(Clone, Copy, Default)]
pub struct Term {
    /// The part whose tests it depends on, if that has any.
    pub tested: Option<usize>,
    /// It is for the user, however many targets there are.
    pub is_own: bool,
    /// To a foe, each round.
    pub damage: f64,
    pub kind: Option<Id>,
    /// The share of a round's damage that its bearer gains, or loses if it is negative.
    pub share: f64,
    /// It does nothing to one who has this condition, or is immune to it.
    pub condition: Option<Id>,
    pub rounds: f64,
}

/// Weighs what one creature holds.
pub struct Scales<'a> {
    pub own: Stats<'a>,
    pub held: &'a HeldFeature,
    /// How many attacks it makes in a round.
    pub attacks: f64,
}

impl Scales<'_> {
    pub fn number(&self, formula: &Formula) -> f64 {
        formula.amount(&|it| self.held.numbers.value_of(it)).average()
    }

    pub fn terms(&self, trigger: &Trigger) -> Vec<Term> {
        let (mut all, mut lands) = (Vec::new(), 1.0);
        for (place, part) in trigger.parts().enumerate() {
            let is_tested = !(part.all.is_empty() && part.any.is_empty() && part.unless.is_empty());
            // A later part with tests and no roll mostly waits on the first one's.
            lands = if part.roll.is_none() && is_tested { lands } else { chance(part, false) };
            let first = all.len();
            self.add_part(part, lands, 0, &mut all);
            all[first..].iter_mut().for_each(|term| term.tested = is_tested.then_some(place));
        }
        all.retain(|term| term.damage > 0.0 || term.share != 0.0);
        all
    }

    fn add_part(&self, part: &Part, lands: f64, depth: u8, all: &mut Vec<Term>) {
        let (first, times) = (all.len(), part.times.as_ref().map_or(1.0, |times| self.number(times)));
        let once = Term { rounds: 1.0, is_own: part.to == Recipient::Own, ..Term::default() };
        for step in &part.steps {
            match step {
                Step::Damage(damage) if !once.is_own => {
                    let for_half = if part.half { chance(part, true) / chance(part, false) } else { 1.0 };
                    let kind = damage.kind.map(|kind| self.held.numbers.or_chosen(kind));
                    all.push(Term { damage: self.number(&damage.amount) * for_half, kind, ..once });
                }
                Step::Kill | Step::Drop if !once.is_own => all.push(Term { damage: 100.0, ..once }),
                Step::Condition(id) => {
                    all.push(Term { share: self.of_condition(*id, 0), condition: Some(*id), ..once })
                }
                Step::Apply(id) if depth == 0 => {
                    self.held.feature.lasting.get(id).into_iter().for_each(|it| self.add_lasting(it, once, all));
                }
                _ => {}
            }
        }
        for term in &mut all[first..] {
            (term.damage, term.share) = (term.damage * lands * times, term.share * lands);
        }
    }

    /// `once` says who bears it.
    fn add_lasting(&self, lasting: &Lasting, once: Term, all: &mut Vec<Term>) {
        let Passive { effects, figures, triggers, zone, .. } = &lasting.passive;
        let ends = |it: &Trigger| it.has_part(|part| part.steps.contains(&Step::End) && part.roll.is_none());
        let rounds = match lasting.until {
            _ if lasting.shape.is_some() => return,
            Some(TurnEdge::ThisTurn) if once.is_own => 1.0,
            Some(_) => 0.75,
            _ if triggers.iter().any(|it| it.when != When::Used && ends(it)) => 0.25,
            _ if lasting.save_ends.is_some() || triggers.iter().any(|it| it.has_step(|it| *it == Step::End)) => 1.75,
            _ => ROUNDS,
        };
        let (each_round, of_figures) = (Term { rounds, ..once }, figures.iter().map(|it| self.of_figure(it)));
        let share = effects.iter().map(|it| self.of_effect(it, 0)).chain(of_figures).sum::<f64>().max(-1.0);
        all.push(Term { share, condition: effects.iter().find_map(Effect::condition), ..each_round });
        for trigger in triggers {
            let is_at_foes = trigger.first.to == Recipient::Within || trigger.when == When::Used;
            let (scale, like) = match trigger.when {
                When::Hits | When::DealsDamage => {
                    (HITS * if trigger.once_a_turn { 1.0 } else { self.attacks }, Term { is_own: true, ..each_round })
                }
                // What takes the action each round gains only so much on a plain attack.
                When::Used if trigger.takes != Some(Timing::Bonus) => (1.0, Term { rounds: rounds.min(2.0), ..once }),
                When::Used | When::TurnStart | When::TurnEnd if is_at_foes || !once.is_own => (1.0, each_round),
                _ => continue,
            };
            let mut terms = Vec::new();
            trigger.parts().take(1).for_each(|part| self.add_part(part, chance(part, false) * scale, 1, &mut terms));
            let is_own = like.is_own && !is_at_foes;
            all.extend(terms.into_iter().map(|it| Term { rounds: like.rounds, is_own, share: 0.0, ..it }));
        }
        if let Some(inside) =
            zone.and_then(|id| self.held.feature.lasting.get(&id)).filter(|it| it.passive.zone.is_none())
        {
            self.add_lasting(inside, Term { is_own: false, ..once }, all);
        }
    }

    fn of_figure(&self, figure: &Figure) -> f64 {
        match figure {
            Figure::Rolls { rolls, amount } => on_rolls(rolls) * POINT * self.number(amount),
            Figure::Ac(amount) => POINT / 2.0 * self.number(amount),
            _ => 0.0,
        }
    }

    fn of_effect(&self, effect: &Effect, depth: u8) -> f64 {
        match effect {
            Effect::Modifier { rolls, amount, .. } => on_rolls(rolls) * POINT * amount.average(),
            Effect::Advantage(rolls) => on_rolls(rolls) * EDGE,
            Effect::Disadvantage(rolls) => -on_rolls(rolls) * EDGE,
            // Not every foe attacks the one who is guarded.
            Effect::Ac(more) => POINT / 2.0 * f64::from(*more),
            Effect::Attacked { melee: Edge::Advantage, .. } => -EDGE / 2.0,
            Effect::Attacked { melee: Edge::Disadvantage, .. } => EDGE / 2.0,
            Effect::Resist(kinds) if kinds.contains(&BASE.bludgeoning) => 0.25,
            Effect::ResistsAll => 0.25,
            Effect::Incapacitated => -1.0,
            Effect::Condition(id) => self.of_condition(*id, depth + 1),
            _ => 0.0,
        }
    }

    fn of_condition(&self, id: Id, depth: u8) -> f64 {
        let effects = self.own.condition_effects(id, None).filter(|_| depth < 4);
        effects.map(|effect| self.of_effect(effect, depth)).sum::<f64>().max(-1.0)
    }

    /// What its features add to a round's hits at no cost.
    pub fn of_riders(&self) -> f64 {
        let free = self.held.passive().triggers.iter().filter(|it| it.when == When::Hits && !self.held.is_choice(it));
        let each = |it: &Trigger| {
            let damage = it.first.steps.iter().filter_map(|it| if let Step::Damage(it) = it { Some(it) } else { None });
            damage.map(|it| self.number(&it.amount)).sum::<f64>()
                * HITS
                * if it.once_a_turn { 1.0 } else { self.attacks }
        };
        free.map(each).sum()
    }
}

fn chance(part: &Part, for_half: bool) -> f64 {
    match part.roll {
        None => 1.0,
        Some(Gate::Save(_) | Gate::Check) => of_save(for_half),
        Some(Gate::MeleeAttack | Gate::RangedAttack) => {
            if for_half {
                (1.0 + HITS) / 2.0
            } else {
                HITS
            }
        }
    }
}

/// How much of a fight these rolls decide.
fn on_rolls(rolls: &[RollKind]) -> f64 {
    let any = |kind| rolls.contains(&kind) || rolls.contains(&RollKind::D20);
    f64::from(u8::from(any(RollKind::Attack))) + if any(RollKind::Save) { 0.25 } else { 0.0 }
}
