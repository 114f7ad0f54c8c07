//! The dice of one command: those that it had when it was first played, and new ones for the rest.

use super::{Amount, Answer, Ask, Choice, CreatureId, Dice, DiceSupply, Edge, Label, Played, Pool, Shape, Stake};
use crate::word::Id;

/// What a command that is played again had rolled.
#[derive(Clone, Debug, Default)]
pub struct Earlier {
    pub dice: Vec<Answer>,
    /// Faces given under these labels take the place of its own. Others serve only where it has none.
    pub replaced: Vec<Label>,
}

pub struct CommandDice<'a, 'r> {
    supply: &'a mut DiceSupply<'r>,
    /// Whether the table rolls this die itself.
    real: &'a dyn Fn(&Ask) -> bool,
    earlier: Earlier,
    /// The earlier dice that followed the attack roll in hand. A miss must not leave its damage to the next attack.
    of_attack: Option<Vec<Answer>>,
    rolled: Vec<Answer>,
}

impl<'a, 'r> CommandDice<'a, 'r> {
    pub fn new(supply: &'a mut DiceSupply<'r>, real: &'a dyn Fn(&Ask) -> bool, earlier: Earlier) -> Self {
        Self { supply, real, earlier, of_attack: None, rolled: Vec::new() }
    }

    /// The rolls that were used. An earlier one that was not is dropped.
    pub fn rolled(self) -> Vec<Answer> {
        self.rolled
    }

    /// The first with this label and creature that has a die in common, but for a later one that fits better.
    fn take_earlier(&mut self, ask: &Ask, shape: &Shape) -> Option<Answer> {
        let has_in_common = |old: &Shape| match (old, shape) {
            (Shape::Sum(old), Shape::Sum(new)) => {
                old.pools.iter().any(|old| new.pools.iter().any(|new| new.sides == old.sides))
            }
            (Shape::D20 { .. }, Shape::D20 { .. }) => true,
            _ => old.same_dice(shape),
        };
        let dice = self.of_attack.as_mut().filter(|_| ask.target.is_none()).unwrap_or(&mut self.earlier.dice);
        let usable = dice.iter().enumerate().filter(|(_, old)| old.is_for(ask) && has_in_common(&old.shape));
        let misfit = |old: &Answer| if old.about == ask.about { 0 } else { 2 - u8::from(old.shape.same_dice(shape)) };
        let place = usable.min_by_key(|(_, old)| misfit(old)).map(|it| it.0);
        let taken = place.map(|place| dice.remove(place));
        if ask.label == Label::Attack {
            self.begin_attack(place);
        }
        taken
    }

    /// `place` is where its d20 was among the earlier dice, if it had one.
    fn begin_attack(&mut self, place: Option<usize>) {
        let (dice, attacks) =
            (&mut self.earlier.dice, |old: &Answer| old.label == Label::Attack || old.target.is_some());
        if place.is_some() || self.of_attack.is_some() || dice.iter().any(attacks) {
            let place = place.unwrap_or(dice.len());
            let count = dice[place..].iter().take_while(|old| !attacks(old)).count();
            self.of_attack = Some(dice.drain(place..place + count).collect());
        }
    }

    fn fresh(&mut self, ask: &Ask, shape: Shape) -> Played<Answer> {
        self.supply.roll(ask, shape, (self.real)(ask))
    }

    /// Keeps the dice that the two rolls have in common, and gets the rest.
    fn adapt(&mut self, ask: &Ask, shape: Shape, old: &Answer) -> Played<Answer> {
        let (wanted, mut exact) = (shape.each_die(), true);
        let mut faces = vec![None; wanted.len()];
        let mut lay = |answer: &Answer, faces: &mut [Option<u32>]| {
            let (shown, known) = shown(answer);
            exact &= known;
            let mut place = |(die, face)| {
                let free = faces.iter_mut().zip(&wanted).find(|(face, wanted)| face.is_none() && **wanted == die);
                free.map(|(free, _)| *free = Some(face)).is_some()
            };
            // Part of a sum is unknown, so a sum is kept whole or not at all.
            shown.into_iter().filter(|&it| !place(it)).count() == 0 || known
        };
        if !lay(old, &mut faces) {
            return self.fresh(ask, shape);
        }
        let mut lacking = Amount::default();
        let unrolled = wanted.iter().zip(&faces).filter(|(_, face)| face.is_none());
        unrolled.for_each(|(die, _)| lacking.add(&Amount::dice(die.count, die.sides)));
        if !lacking.pools.is_empty() {
            let rest = if let Shape::D20 { bonus, .. } = shape {
                Shape::D20 { edge: Edge::Plain, bonus }
            } else {
                Shape::Sum(lacking)
            };
            lay(&self.fresh(ask, rest)?, &mut faces);
        }
        let faces: Vec<_> = faces.into_iter().flatten().collect();
        let value = shape.value_of(&faces);
        Ok(Answer::new(ask, shape, Some(value), if exact { faces } else { Vec::new() }))
    }

    fn settle(&mut self, ask: &Ask, shape: Shape) -> Played<i32> {
        let replaced = self.earlier.replaced.contains(&ask.label) && self.supply.gives_whole(ask, &shape);
        let answer = match self.take_earlier(ask, &shape).filter(|_| !replaced) {
            Some(old) if old.shape.same_dice(&shape) => Answer::new(ask, shape, old.value, old.faces),
            Some(old) => self.adapt(ask, shape, &old)?,
            None => self.fresh(ask, shape)?,
        };
        let value = answer.value.unwrap_or(1);
        self.rolled.push(answer);
        Ok(value)
    }
}

/// Each die of a roll with its face, and whether those are the real faces or only add up to the same.
fn shown(answer: &Answer) -> (Vec<(Pool, u32)>, bool) {
    let (dice, value) = (answer.shape.each_die(), answer.value.unwrap_or(1));
    match &answer.shape {
        _ if answer.faces.len() == dice.len() => {
            (dice.into_iter().zip(&answer.faces).map(|(die, &face)| (die, face.min(die.sides))).collect(), true)
        }
        Shape::Sum(amount) => {
            let (mut above_least, known) = (value.saturating_sub(amount.least()).unsigned_abs(), dice.len() == 1);
            let share = |die: Pool| {
                let part = above_least.min(die.sides.saturating_sub(1));
                above_least -= part;
                (die, if die.count > 0 { 1 + part } else { die.sides - part })
            };
            (dice.into_iter().map(share).collect(), known)
        }
        _ => (dice.into_iter().take(1).map(|die| (die, value.unsigned_abs())).collect(), true),
    }
}

impl Dice for CommandDice<'_, '_> {
    // Kept answers come from a file, so they are held to the die.
    fn face(&mut self, ask: &Ask, sides: u32) -> Played<u32> {
        Ok(self.settle(ask, Shape::Face(sides))?.unsigned_abs().clamp(1, sides.max(1)))
    }

    fn sum(&mut self, ask: &Ask, amount: &Amount) -> Played<i32> {
        if amount.pools.is_empty() {
            return Ok(amount.flat);
        }
        Ok(self.settle(ask, Shape::Sum(amount.clone()))?.clamp(amount.least(), amount.most()))
    }

    fn d20(&mut self, ask: &Ask, edge: Edge, bonus: i32) -> Played<u32> {
        Ok(self.settle(ask, Shape::D20 { edge, bonus })?.unsigned_abs().clamp(1, 20))
    }

    fn faces(&mut self, ask: &Ask, amount: &Amount) -> Played<(i32, Vec<(u32, u32)>)> {
        let total = self.sum(ask, amount)?;
        let rolled = self.rolled.last().filter(|_| !amount.pools.is_empty()).map(shown).filter(|it| it.1);
        Ok((total, rolled.into_iter().flat_map(|it| it.0).map(|(die, face)| (die.sides, face)).collect()))
    }

    fn sum_if_given(&mut self, ask: &Ask, amount: &Amount) -> Played<Option<i32>> {
        let shape = Shape::Sum(amount.clone());
        let mut earlier = self.of_attack.as_ref().unwrap_or(&self.earlier.dice).iter();
        let is_there = self.supply.gives_whole(ask, &shape)
            || self.supply.has_kept(ask, &shape)
            || earlier.any(|old| old.is_for(ask) && old.shape == shape);
        is_there.then(|| self.sum(ask, amount)).transpose()
    }

    fn choose(&mut self, who: CreatureId, choice: &Choice, matters: bool) -> Played<Option<Id>> {
        let (ask, shape) = (Ask::new(Label::Choice, who).about(Some(choice.id)), Shape::Choice(choice.clone()));
        let replaced = self.earlier.replaced.contains(&Label::Choice) && self.supply.gives_whole(&ask, &shape);
        let holds = |old: &Answer| match (old.chosen(), &old.shape) {
            (Some(option), _) => choice.options.contains(&option),
            // It is asked now if it has come to matter.
            (None, Shape::Choice(was)) => was.stake != Stake::None || choice.stake == Stake::None,
            (None, _) => false,
        };
        let answer = match self.take_earlier(&ask, &shape).filter(|old| !replaced && holds(old)) {
            Some(old) => Answer::new(&ask, shape, old.chosen().and_then(|it| choice.value_of(it)), Vec::new()),
            None => self.supply.choose(&ask, choice, matters)?,
        };
        let chosen = answer.chosen();
        self.rolled.push(answer);
        Ok(chosen)
    }
}
