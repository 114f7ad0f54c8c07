//! Plays a real rule on one creature, once for each way that its few small dice can fall.

use std::sync::Arc;

use smallvec::SmallVec;

use super::d20::natural;
use super::distribution::Distribution;
use super::effort::{Counted, Effort, TooMuch};
use crate::creature::Creature;
use crate::dice::{Amount, Ask, Damage, Dice, Edge, Label, Played};
use crate::refusal::Refusal;
use crate::rules::{Event, Play, Table};

/// One way that a rule can end.
pub struct Ending<T> {
    pub chance: f64,
    pub creature: Creature,
    /// The rule stopped where a fall would roll this. Falls have too many totals to play one by one.
    pub falls: Option<Damage>,
    pub seen: T,
}

/// A table that holds one creature at a time.
pub struct Trial {
    table: Table,
    events: Vec<Event>,
}

impl Trial {
    pub fn new(table: &Table) -> Self {
        let table = Table { pack: table.pack.clone(), options: table.options, ..Table::default() };
        Self { table, events: Vec::with_capacity(16) }
    }

    /// `see` is given what the rule returned, unless a fall stopped it, and what it told.
    pub fn endings<R, T>(
        &mut self,
        creature: &Creature,
        effort: &Effort,
        rule: impl Fn(&mut Play) -> Played<R>,
        see: impl Fn(Option<R>, &[Event]) -> T,
    ) -> Counted<Vec<Ending<T>>> {
        let (pack, mut walk) = (Arc::clone(&self.table.pack), Walk::new(effort));
        let (mut endings, mut on_table) = (Vec::<Ending<T>>::new(), None::<OnTable>);
        loop {
            effort.spend(1 + (creature.injuries.len() + creature.conditions.len()) / 4, Effort::PLAY)?;
            self.events.clear();
            self.table.creatures.clear();
            self.table.creatures.push(creature.clone());
            let returned = rule(&mut Play::new(&mut self.table, &pack, &mut walk, &mut self.events)).ok();
            if let Some((depth, chance)) = walk.injury_die {
                on_table.get_or_insert(OnTable { depth, chance, first: endings.len() });
            }
            match walk.halt.take() {
                Some(Halt::TooMuch) => return Err(TooMuch),
                Some(Halt::Reroll) => {}
                halt => endings.push(Ending {
                    chance: walk.chance,
                    creature: self.table.creatures.swap_remove(0),
                    falls: if let Some(Halt::Fall(damage)) = halt { Some(damage) } else { None },
                    seen: see(returned, &self.events),
                }),
            }
            let changed = walk.advance();
            if let Some(table) = on_table.take_if(|table| changed.is_none_or(|depth| depth < table.depth)) {
                table.share_out(&mut endings);
            }
            if changed.is_none() {
                return Ok(endings);
            }
        }
    }
}

/// The endings that follow from one throw of the `injury` die.
struct OnTable {
    depth: usize,
    chance: f64,
    first: usize,
}

impl OnTable {
    /// Rolling again until a result stands gives each result that stands its share of the whole.
    fn share_out<T>(self, endings: &mut [Ending<T>]) {
        let standing = &mut endings[self.first..];
        let scale = self.chance / standing.iter().map(|ending| ending.chance).sum::<f64>();
        standing.iter_mut().for_each(|ending| ending.chance *= scale);
    }
}

enum Halt {
    Fall(Damage),
    Reroll,
    TooMuch,
}

/// Dice that take another path through their faces each time that the rule is played.
struct Walk<'a> {
    effort: &'a Effort,
    /// At each die, the way taken and how many there are.
    path: SmallVec<[(usize, usize); 6]>,
    depth: usize,
    chance: f64,
    /// Its place in the path, and the chance of getting there.
    injury_die: Option<(usize, f64)>,
    halt: Option<Halt>,
    last_sum: Option<(Amount, Vec<(i32, f64)>)>,
}

impl<'a> Walk<'a> {
    fn new(effort: &'a Effort) -> Self {
        Self { effort, path: SmallVec::new(), depth: 0, chance: 1.0, injury_die: None, halt: None, last_sum: None }
    }

    fn fork(&mut self, ways: usize) -> usize {
        if self.depth == self.path.len() {
            self.path.push((0, ways));
        }
        self.depth += 1;
        self.path[self.depth - 1].0
    }

    /// Turns to the next path, and returns the place at which it leaves the last.
    fn advance(&mut self) -> Option<usize> {
        (self.depth, self.chance, self.injury_die) = (0, 1.0, None);
        let place = self.path.iter().rposition(|&(taken, ways)| taken + 1 < ways)?;
        self.path.truncate(place + 1);
        self.path[place].0 += 1;
        Some(place)
    }

    fn stop<T>(&mut self, halt: Halt) -> Played<T> {
        self.halt = Some(halt);
        Err(Refusal::new(String::new()).into())
    }
}

impl Dice for Walk<'_> {
    fn face(&mut self, ask: &Ask, sides: u32) -> Played<u32> {
        if ask.label == Label::Injury {
            if self.injury_die.is_some() {
                return self.stop(Halt::Reroll);
            }
            self.injury_die = Some((self.depth, self.chance));
        }
        self.chance /= f64::from(sides);
        Ok(self.fork(sides as usize) as u32 + 1)
    }

    fn sum(&mut self, ask: &Ask, amount: &Amount) -> Played<i32> {
        if ask.label == Label::Damage {
            return self.stop(Halt::Fall(Damage::of(amount.clone(), ask.about)));
        }
        let totals = match self.last_sum.take().filter(|(last, _)| last == amount) {
            Some((_, totals)) => totals,
            None => match Distribution::of(&amount.pools, amount.flat, self.effort) {
                Ok(spread) => spread.possible().collect(),
                Err(TooMuch) => return self.stop(Halt::TooMuch),
            },
        };
        let (total, chance) = totals[self.fork(totals.len())];
        self.chance *= chance;
        self.last_sum = Some((amount.clone(), totals));
        Ok(total)
    }

    fn d20(&mut self, ask: &Ask, edge: Edge, bonus: i32) -> Played<u32> {
        let (first, last) = match (ask.label, ask.dc) {
            // These only pass or fail, so one face can stand for all that do the same.
            (Label::Stand | Label::Concentration, Some(dc)) => match dc - bonus {
                needed @ 2..=20 => [(1, needed as u32 - 1), (needed as u32, 20)][self.fork(2)],
                _ => (1, 20),
            },
            _ => {
                let face = self.fork(20) as u32 + 1;
                (face, face)
            }
        };
        self.chance *= (first..=last).map(|face| natural(face, edge)).sum::<f64>();
        Ok(first)
    }
}
