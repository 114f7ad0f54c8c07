//! The slow twin: plays the real rules for every face of every die, and counts.

use std::collections::BTreeMap;

use crate::creature::{Creature, Status};
use crate::dice::{Amount, Ask, CreatureId, Dice, Edge, Label, Played};
use crate::odds::Odds;
use crate::refusal::Refusal;
use crate::rules::{EventKind, Play, Table, Verdict};

/// Dice that take each path through their faces in turn.
#[derive(Default)]
struct EveryFace {
    path: Vec<(u32, u32)>,
    depth: usize,
    chance: f64,
    /// One face of a d20 stands for all that are alike, so that several attacks in a row can be walked.
    coarse: bool,
    /// Every face of a d20 is walked all the same, since a feature may tell them apart.
    each_d20: bool,
    injury_dice: usize,
}

impl Dice for EveryFace {
    fn face(&mut self, ask: &Ask, sides: u32) -> Played<u32> {
        // Rolling again has no last path. What is cut off widens the tolerance.
        self.injury_dice += usize::from(ask.label == Label::Injury);
        if self.injury_dice > 2 && self.chance < 1e-8 {
            return Err(Refusal::new("cut off").into());
        }
        self.chance /= f64::from(sides);
        Ok(self.fork(sides) + 1)
    }

    /// When it is coarse, the ways to throw one total are counted, and walked once.
    fn sum(&mut self, ask: &Ask, amount: &Amount) -> Played<i32> {
        let dice = amount.pools.iter().flat_map(|it| std::iter::repeat_n(it, it.count.unsigned_abs() as usize));
        if !self.coarse {
            let mut each = dice.map(|pool| Ok(self.face(ask, pool.sides)? as i32 * pool.count.signum()));
            return each.try_fold(amount.flat, |sum, face: Played<i32>| Ok(sum + face?));
        }
        let mut totals = BTreeMap::from([(amount.flat, 1.0)]);
        for pool in dice {
            for ((total, chance), face) in itertools::iproduct!(std::mem::take(&mut totals), 1..=pool.sides as i32) {
                *totals.entry(total + face * pool.count.signum()).or_default() += chance / f64::from(pool.sides);
            }
        }
        let (&total, chance) = totals.iter().nth(self.fork(totals.len() as u32) as usize).unwrap();
        self.chance *= chance;
        Ok(total)
    }

    fn d20(&mut self, ask: &Ask, edge: Edge, bonus: i32) -> Played<u32> {
        let like = |face: u32| {
            let total = face as i32 + bonus;
            if self.coarse && !self.each_d20 && face != 1 && face != 20 {
                (0, ask.dc.is_some_and(|dc| total >= dc), total <= 1)
            } else {
                (face, false, false)
            }
        };
        let mut kinds = BTreeMap::new();
        for face in 1..=20 {
            kinds.entry(like(face)).or_insert((face, 0.0)).1 += PAIRS[edge as usize][face as usize];
        }
        let (face, chance) = *kinds.values().nth(self.fork(kinds.len() as u32) as usize).unwrap();
        self.chance *= chance;
        Ok(face)
    }
}

static PAIRS: std::sync::LazyLock<[[f64; 21]; 3]> = std::sync::LazyLock::new(|| {
    [Edge::Plain, Edge::Advantage, Edge::Disadvantage].map(|edge| {
        let mut chances = [0.0; 21];
        itertools::iproduct!(1..=20, 1..=20).for_each(|(a, b)| chances[edge.pick(a, b) as usize] += 1.0 / 400.0);
        chances
    })
});

impl EveryFace {
    fn fork(&mut self, ways: u32) -> u32 {
        if self.depth == self.path.len() {
            self.path.push((0, ways));
        }
        self.depth += 1;
        self.path[self.depth - 1].0
    }

    fn next_path(&mut self) -> bool {
        while let Some((taken, ways)) = self.path.pop() {
            if taken + 1 < ways {
                self.path.push((taken + 1, ways));
                return true;
            }
        }
        false
    }
}

#[derive(Clone, PartialEq)]
struct Observation {
    creature: Creature,
    others: Vec<Creature>,
    injured: bool,
    marked: bool,
}

fn others(table: &Table, who: CreatureId) -> Vec<Creature> {
    table.creatures.iter().filter(|it| it.id != who).cloned().collect()
}

pub struct Brute {
    table: Table,
    who: CreatureId,
    outcomes: Vec<(Observation, f64)>,
    odds: Odds,
    pub each_d20: bool,
    pub plays: usize,
    pub cut_off: f64,
}

impl Brute {
    pub fn new(table: &Table, who: CreatureId) -> Self {
        let (creature, others) = (table[who].clone(), others(table, who));
        let outcomes = vec![(Observation { creature, others, injured: false, marked: false }, 1.0)];
        Self { table: table.clone(), who, outcomes, odds: Odds::default(), each_d20: false, plays: 0, cut_off: 0.0 }
    }

    /// Plays the rule from each outcome so far. False once that has taken more than `most` plays.
    pub fn then(&mut self, coarse: bool, most: usize, rule: impl Fn(&mut Play) -> Played) -> bool {
        let (mut next, mut table, mut events) = (Vec::<(Observation, f64)>::new(), self.table.clone(), Vec::new());
        let mut places = BTreeMap::<_, Vec<usize>>::new();
        for (before, chance) in std::mem::take(&mut self.outcomes) {
            let mut dice = EveryFace { coarse, each_d20: self.each_d20, ..EveryFace::default() };
            loop {
                self.plays += 1;
                if self.plays > most {
                    return false;
                }
                (dice.depth, dice.chance, dice.injury_dice) = (0, chance, 0);
                table[self.who] = before.creature.clone();
                before.others.iter().for_each(|other| table[other.id] = other.clone());
                events.clear();
                if rule(&mut Play::new(&mut table, &self.table.pack, &mut dice, &mut events)).is_err() {
                    self.cut_off += dice.chance;
                } else {
                    let mut after =
                        Observation { creature: table[self.who].clone(), others: others(&table, self.who), ..before };
                    let who = self.who;
                    events
                        .iter()
                        .filter(|it| it.who == who)
                        .for_each(|it| self.count(it.what, &mut after, dice.chance));
                    // No blow looks at the healing that an injury needs.
                    after.creature.injuries.iter_mut().for_each(|it| (it.damage, it.healing_left) = (0, None));
                    let injuries: Vec<_> = after.creature.injuries.iter().map(|it| (it.id, it.limb)).collect();
                    let like = places.entry((after.creature.hp, injuries)).or_default();
                    match like.iter().find(|&&place| next[place].0 == after) {
                        Some(&place) => next[place].1 += dice.chance,
                        None => {
                            like.push(next.len());
                            next.push((after, dice.chance));
                        }
                    }
                }
                if !dice.next_path() {
                    break;
                }
            }
        }
        self.outcomes = next;
        true
    }

    fn count(&mut self, what: EventKind, outcome: &mut Observation, chance: f64) {
        match what {
            EventKind::Damaged { taken, .. } => self.odds.damage += f64::from(taken) * chance,
            EventKind::Judged { verdict: Verdict::Marked(_), .. } => outcome.marked = true,
            EventKind::Injured { injury, trigger, .. } if !outcome.injured => {
                outcome.injured = true;
                *self.odds.by_trigger.entry(trigger.unwrap()).or_default() += chance;
                *self.odds.by_injury.entry(injury.id).or_default() += chance;
            }
            _ => {}
        }
    }

    pub fn chance_of(&self, status: Status) -> f64 {
        self.outcomes.iter().filter(|(it, _)| it.creature.status == status).map(|(_, chance)| chance).sum()
    }

    pub fn odds(&self) -> Odds {
        let chance = |is: fn(&Observation) -> bool| self.outcomes.iter().filter(|it| is(&it.0)).map(|it| it.1).sum();
        let was_up = self.table[self.who].status == Status::Up;
        Odds {
            injury: chance(|it| it.injured),
            mark: chance(|it| it.marked),
            drop: if was_up { chance(|it| it.creature.status != Status::Up) } else { 0.0 },
            death: self.chance_of(Status::Dead),
            reverts: self.table[self.who]
                .shape
                .as_ref()
                .map(|_| chance(|it| it.creature.shape.is_none() || !it.creature.is_alive())),
            ..self.odds.clone()
        }
    }
}
