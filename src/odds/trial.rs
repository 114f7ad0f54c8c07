//! Plays a real rule on a few creatures, once for each way that its small dice can fall.

use std::sync::Arc;

use smallvec::SmallVec;

use super::d20::natural;
use super::distribution::{Distribution, stretches};
use super::effort::{Counted, Effort, TooMuch};
use crate::creature::Creature;
use crate::dice::{Amount, Ask, Choice, CreatureId, Dice, DiceSource, Edge, Label, Played};
use crate::refusal::Refusal;
use crate::rules::{Assumed, Deferred, Event, Fight, FirstStats, Incoming, Play, Read, Scene, Table};
use crate::word::{Id, Name};

/// How a rule came to some point: what each die showed, and what was taken from each source of damage.
#[derive(Clone, Default)]
pub struct Path {
    dice: SmallVec<[i32; 6]>,
    pub damage: Vec<Assumed>,
}

/// One way that a rule can go on from a point.
pub struct Ending<T> {
    pub chance: f64,
    pub creatures: Vec<Creature>,
    /// The rule stopped at this damage, which it came to by this path.
    pub stop: Option<Box<(Incoming, Path)>>,
    pub seen: T,
}

/// What tells one face of a d20 from the next, beside the DC.
#[derive(Clone, Copy)]
pub struct Faces {
    pub crits_on: u32,
    pub each_of_attacks: bool,
    pub each_of_others: bool,
}

/// A table that holds only those who take part.
pub struct Trial {
    table: Table,
    events: Vec<Event>,
    /// The creature whose damage stops a rule, and whether its dice are left unthrown.
    pub target: Option<(CreatureId, bool)>,
    pub faces: Faces,
    /// What triggers looked at in the last endings.
    pub read: Read,
    /// Each choice that has come up, with whose it is.
    pub choices: Vec<(CreatureId, Id, Name)>,
    /// Another creature that damage came to.
    pub spared: Option<CreatureId>,
}

impl Trial {
    pub fn new(table: &Table) -> Self {
        let scene = Scene { clock: table.scene.clock, added: table.scene.added + 1, ..Scene::default() };
        let table = Table { pack: table.pack.clone(), options: table.options, scene, ..Table::default() };
        let faces = Faces { crits_on: 20, each_of_attacks: true, each_of_others: true };
        let (events, choices) = (Vec::with_capacity(32), Vec::new());
        Self { table, events, target: None, faces, read: Read::default(), choices, spared: None }
    }

    /// All happens in one turn of this creature's, so a reaction, or what comes once a turn, comes once.
    pub fn in_turn_of(&mut self, current: CreatureId, fight: Option<&Fight>) {
        let (round, seats) = fight.map_or((2, Vec::new()), |fight| (fight.round, fight.seats.clone()));
        self.table.scene.fight = Some(Fight { round, current, seats });
    }

    /// `see` is given what the rule returned, unless damage stopped it, and what it told since the end of `path`.
    pub fn endings<R, T>(
        &mut self,
        (creatures, path): (&[Creature], &Path),
        effort: &Effort,
        rule: impl Fn(&mut Play) -> Played<R>,
        see: impl Fn(Option<R>, &[Event]) -> T,
    ) -> Counted<Vec<Ending<T>>> {
        let pack = Arc::clone(&self.table.pack);
        let mut walk = Walk::new(effort, &path.dice, self.faces, &mut self.choices);
        let (mut endings, mut on_table, mut first) = (Vec::<Ending<T>>::new(), None::<OnTable>, None);
        let entries = |it: &Creature| it.injuries.len() + it.conditions.len() + it.sheet.derived.features.len() / 4;
        let weight = 1 + (creatures.len() + creatures.iter().map(entries).sum::<usize>()) / 5;
        self.read = Read::default();
        loop {
            effort.spend(weight + path.damage.len() / 2, Effort::PLAY)?;
            self.events.clear();
            self.table.creatures = creatures.to_vec();
            let table = first.get_or_insert_with(|| FirstStats::of(&self.table)).lend(&mut self.table);
            let mut play = Play::with(table, &pack, DiceSource::Any(&mut walk), &mut self.events);
            play.deferred = self.target.map(|(who, stands_in)| Box::new(Deferred::new(who, stands_in, &path.damage)));
            let returned = rule(&mut play).ok();
            let (read, deferred) = (play.table.read(), play.deferred.take());
            let (told, incoming, spared) = deferred.map_or((0, None, None), |it| (it.told, it.incoming, it.spared));
            drop(play);
            (self.read, self.spared) = (both(self.read, read), self.spared.or(spared));
            if let Some((depth, chance)) = walk.injury_die {
                on_table.get_or_insert(OnTable { depth, chance, first: endings.len() });
            }
            if !std::mem::take(&mut walk.rerolls) {
                if returned.is_none() && incoming.is_none() {
                    return Err(TooMuch);
                }
                endings.push(Ending {
                    chance: walk.chance,
                    creatures: std::mem::take(&mut self.table.creatures),
                    stop: incoming
                        .map(|it| (it, Path { dice: walk.shown.clone(), damage: path.damage.clone() }).into()),
                    seen: see(returned, &self.events[told..]),
                });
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

fn both(one: Read, other: Read) -> Read {
    Read {
        damage: one.damage || other.damage,
        dice: one.dice || other.dice,
        wounds: one.wounds || other.wounds,
        hit_points: one.hit_points || other.hit_points,
        attack_roll: one.attack_roll || other.attack_roll,
        other_roll: one.other_roll || other.other_roll,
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

/// Dice that show what is given, and then take another way through their faces each time that the rule is played.
/// A choice is left unanswered, so the sheet's policy makes it.
struct Walk<'a> {
    effort: &'a Effort,
    given: &'a [i32],
    faces: Faces,
    choices: &'a mut Vec<(CreatureId, Id, Name)>,
    shown: SmallVec<[i32; 6]>,
    /// At each die after those given, the way taken and how many there are.
    ways: SmallVec<[(usize, usize); 6]>,
    depth: usize,
    chance: f64,
    /// Its place among the ways, and the chance of getting there.
    injury_die: Option<(usize, f64)>,
    /// The play was stopped at a second throw of that die.
    rerolls: bool,
    sums: Vec<(Amount, Vec<(i32, f64)>)>,
}

impl<'a> Walk<'a> {
    fn new(effort: &'a Effort, given: &'a [i32], faces: Faces, choices: &'a mut Vec<(CreatureId, Id, Name)>) -> Self {
        let (shown, ways, sums) = (SmallVec::new(), SmallVec::new(), Vec::new());
        Self {
            effort,
            given,
            faces,
            choices,
            shown,
            ways,
            depth: 0,
            chance: 1.0,
            injury_die: None,
            rerolls: false,
            sums,
        }
    }

    /// `throw` gives a value with its chance. Absent: the play stops here.
    fn show(&mut self, throw: impl FnOnce(&mut Self) -> Option<(i32, f64)>) -> Played<i32> {
        let given = self.given.get(self.shown.len()).map(|&value| (value, 1.0));
        let (value, chance) = given.or_else(|| throw(self)).ok_or_else(|| Refusal::new(String::new()))?;
        self.shown.push(value);
        self.chance *= chance;
        Ok(value)
    }

    fn fork(&mut self, ways: usize) -> usize {
        if self.depth == self.ways.len() {
            self.ways.push((0, ways));
        }
        self.depth += 1;
        self.ways[self.depth - 1].0
    }

    /// Turns to the next way, and returns the place at which it leaves the last.
    fn advance(&mut self) -> Option<usize> {
        (self.depth, self.chance, self.injury_die) = (0, 1.0, None);
        self.shown.clear();
        let place = self.ways.iter().rposition(|&(taken, ways)| taken + 1 < ways)?;
        self.ways.truncate(place + 1);
        self.ways[place].0 += 1;
        Some(place)
    }
}

impl Dice for Walk<'_> {
    fn face(&mut self, ask: &Ask, sides: u32) -> Played<u32> {
        let shown = self.show(|walk| {
            if ask.label == Label::Injury {
                walk.rerolls = walk.injury_die.is_some();
                walk.injury_die.get_or_insert((walk.depth, walk.chance));
            }
            (!walk.rerolls).then(|| (walk.fork(sides as usize) as i32 + 1, f64::from(sides).recip()))
        });
        Ok(shown? as u32)
    }

    fn sum(&mut self, _: &Ask, amount: &Amount) -> Played<i32> {
        if amount.pools.is_empty() {
            return Ok(amount.flat);
        }
        self.show(|walk| {
            let place = walk.sums.iter().position(|(known, _)| known == amount).unwrap_or(walk.sums.len());
            if place == walk.sums.len() {
                let totals = Distribution::of(&amount.pools, amount.flat, walk.effort).ok()?;
                walk.sums.push((amount.clone(), totals.possible().collect()));
            }
            let way = walk.fork(walk.sums[place].1.len());
            Some(walk.sums[place].1[way])
        })
    }

    /// One face stands for all that the rules treat alike.
    fn d20(&mut self, ask: &Ask, edge: Edge, bonus: i32) -> Played<u32> {
        let Faces { crits_on, each_of_attacks, each_of_others } = self.faces;
        let kind = |face: i32| {
            let meets = ask.dc.is_some_and(|dc| face + bonus >= dc);
            match ask.label {
                Label::Attack if !each_of_attacks => (0, face > 1 && meets, face >= crits_on as i32),
                Label::Attack | Label::Death => (face, false, false),
                _ if each_of_others => (face, false, false),
                Label::Save => (face.min(2), meets, face + bonus <= 1),
                _ => (0, meets, false),
            }
        };
        let shown = self.show(|walk| {
            let mut kinds: SmallVec<[_; 4]> = stretches(1..21, kind).collect();
            let alike = kinds.swap_remove(walk.fork(kinds.len()));
            Some((alike.start, alike.map(|face| natural(face as u32, edge)).sum()))
        });
        Ok(shown? as u32)
    }

    fn choose(&mut self, who: CreatureId, choice: &Choice, _: bool) -> Played<Option<Id>> {
        let met = (who, choice.id, choice.name);
        if choice.options.first() == Some(&Choice::no()) && !self.choices.contains(&met) {
            self.choices.push(met);
        }
        Ok(None)
    }
}
