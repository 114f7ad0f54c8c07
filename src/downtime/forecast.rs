//! The chance that each of the party is whole after some nights, from playing them many times on a copy.

use rand::seq::SliceRandom;
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
use schemars::JsonSchema;
use serde::Serialize;

use super::day::{Downtime, is_whole};
use crate::dice::{Ask, CreatureId, Dice, Played, Random, Stop};
use crate::refusal::{Refusal, refuse};
use crate::rules::{Play, Table};

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Forecast {
    pub nights: [u32; 3],
    /// How often the nights were played. It is 1 if no die bears on them.
    pub runs: u32,
    pub characters: Vec<Chances>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Chances {
    pub name: String,
    /// From 0 to 1, after each number of `nights`.
    pub whole: [f64; 3],
    #[serde(skip)]
    pub who: CreatureId,
}

impl Forecast {
    const NIGHTS: [u32; 3] = [1, 3, 7];
    /// Every usual die's sides divide it.
    const RUNS: u32 = 1_200;
    /// Fewer would say too little.
    const LEAST_RUNS: u32 = 100;

    pub fn of(table: &Table) -> Result<Self, Refusal> {
        let (mut downtime, mut dice, mut events) = (Downtime::new(table)?, Stratified::new(), Vec::new());
        let mut start = table.clone();
        Play::new(&mut start, &table.pack, &mut Random::seeded(0), &mut events)
            .clear(true)
            .map_err(Stop::into_refusal)?;
        let party: Vec<_> = start.living().map(|creature| creature.id).collect();
        let (mut counts, mut runs) = (vec![[0_u32; 3]; party.len()], 0);
        while runs < Self::RUNS && (runs == 0 || dice.was_thrown()) {
            let mut copy = start.clone();
            (dice.run, dice.thrown) = (runs as usize, 0);
            match Self::run(&mut downtime, &party, &mut Play::new(&mut copy, &table.pack, &mut dice, &mut events)) {
                Ok(whole) => whole.into_iter().for_each(|(place, night)| counts[place][night] += 1),
                Err(_) if downtime.is_spent() && runs >= Self::LEAST_RUNS => break,
                Err(_) if downtime.is_spent() => refuse!("This party's chances are too much work to play out."),
                Err(stop) => return Err(stop.into_refusal()),
            }
            runs += 1;
        }
        let chances = |(&who, counts): (&CreatureId, [u32; 3])| Chances {
            name: table[who].name.to_string(),
            whole: counts.map(|count| f64::from(count) / f64::from(runs)),
            who,
        };
        Ok(Self { nights: Self::NIGHTS, runs, characters: party.iter().zip(counts).map(chances).collect() })
    }

    /// Who was whole when, as places in `party` and in the nights.
    fn run(downtime: &mut Downtime, party: &[CreatureId], play: &mut Play) -> Played<Vec<(usize, usize)>> {
        let is_well = |table: &Table, who| table.get(who).is_some_and(|creature| is_whole(table, creature));
        let (mut passed, mut whole) = (0, Vec::new());
        for (night, wanted) in Self::NIGHTS.into_iter().enumerate() {
            // After the first day, nothing more happens to those who are whole.
            while passed < wanted && (passed == 0 || !party.iter().all(|&who| is_well(&play.table, who))) {
                play.events.clear();
                downtime.pass_day(play)?;
                passed += 1;
            }
            whole.extend(
                (0..party.len()).filter(|&place| is_well(&play.table, party[place])).map(|place| (place, night)),
            );
        }
        Ok(whole)
    }
}

/// A Latin hypercube: over all the runs, the first die of a run shows each face equally often, and so does the second.
/// So what hangs on one die comes out exact, and the rest no worse than with random dice.
struct Stratified {
    /// For each die of a run, where in the range each run falls.
    orders: Vec<Vec<u32>>,
    shuffler: Xoshiro256PlusPlus,
    beyond: Random,
    run: usize,
    thrown: usize,
}

impl Stratified {
    const DICE: usize = 64;

    fn new() -> Self {
        let shuffler = Xoshiro256PlusPlus::seed_from_u64(1);
        Self { orders: Vec::new(), shuffler, beyond: Random::seeded(2), run: 0, thrown: 0 }
    }

    fn was_thrown(&self) -> bool {
        !self.orders.is_empty()
    }
}

impl Dice for Stratified {
    fn face(&mut self, _: &Ask, sides: u32) -> Played<u32> {
        if self.thrown == Self::DICE {
            return Ok(self.beyond.roll(sides));
        } else if self.thrown == self.orders.len() {
            let mut order: Vec<_> = (0..Forecast::RUNS).collect();
            order.shuffle(&mut self.shuffler);
            self.orders.push(order);
        }
        self.thrown += 1;
        Ok(self.orders[self.thrown - 1][self.run] * sides / Forecast::RUNS + 1)
    }
}
