//! Many attacks or many turns in one command. Each is played by the rule that plays one.

use itertools::Itertools;

use super::executor::Executor;
use crate::command::Mob;
use crate::creature::{Action, Delivery, Status};
use crate::dice::{CreatureId, Played};
use crate::limits;
use crate::narrate::{Line, LineKind, Tone};
use crate::refusal::{Obstacle, refuse};
use crate::rules::{EventKind, Landing, Table, Target};
use crate::word::{counted, listed};

/// Hands out the targets in turn, and passes over those who have dropped since the command began.
struct Targets {
    /// With whether it was up then. One who was down already is attacked on purpose.
    all: Vec<(Target, bool)>,
    next: usize,
}

impl Targets {
    fn new(table: &Table, targets: &[Target]) -> Self {
        Self { all: targets.iter().map(|&it| (it, table[it.who].status == Status::Up)).collect(), next: 0 }
    }

    /// From the one whose turn it is to be attacked, each with its place.
    fn open(&self, table: &Table) -> impl Iterator<Item = (usize, Target)> {
        let places = (self.next..self.all.len()).chain(0..self.next);
        places.filter_map(|place| {
            let (target, was_up) = self.all[place];
            let creature = &table[target.who];
            (if was_up { creature.status == Status::Up } else { creature.is_alive() }).then_some((place, target))
        })
    }

    fn take(&mut self, table: &Table) -> Option<Target> {
        let (place, target) = self.open(table).next()?;
        self.next = place + 1;
        Some(target)
    }

    fn is_spent(&self, table: &Table) -> bool {
        self.open(table).next().is_none()
    }
}

/// A breath or a roar catches every target at once.
fn is_area(action: &Action) -> bool {
    matches!(action.delivery(), Delivery::Save(_)) && action.targets.is_some_and(|caught| caught > 1)
}

impl Executor<'_, '_> {
    fn whose_turn(&self) -> Played<CreatureId> {
        match self.play.table.current() {
            Some(who) => Ok(who),
            None => refuse!(Obstacle::NoFight => "There is no fight."),
        }
    }

    fn must_not_run_on(&self) -> Played {
        if self.play.events.len() > limits::STEPS {
            refuse!("That is too much for one command. Do less at a time.");
        }
        Ok(())
    }

    /// Plays turns until one of these begins its own.
    pub fn next_until(&mut self, who: &[CreatureId]) -> Played {
        let mut ended = self.whose_turn()?;
        let is_awaited = |table: &Table| table.order().any(|(_, it)| it.is_alive() && who.contains(&it.id));
        if !is_awaited(&self.play.table) {
            let names = listed(who.iter().map(|&who| self.name(who)), "or");
            refuse!("No turn will come for {names}. Name someone who is alive and in the fight.");
        }
        loop {
            self.must_not_run_on()?;
            self.play.next_turn()?;
            match self.play.table.current() {
                Some(now) if !who.contains(&now) && is_awaited(&self.play.table) => ended = now,
                _ => break,
            }
        }
        self.play.remind(Some(ended));
        Ok(())
    }

    pub fn mob(&mut self, mob: &Mob) -> Played {
        let (targets, first) = (&mut Targets::new(&self.play.table, &mob.targets), self.play.events.len());
        if targets.is_spent(&self.play.table) {
            refuse!("Every target is dead already. Name another.");
        }
        if mob.turns {
            return self.take_turns(mob, targets);
        }
        let mut waiting = mob.who.iter();
        while !targets.is_spent(&self.play.table)
            && let Some(&who) = waiting.next()
        {
            self.attack_among(mob, who, targets)?;
        }
        self.sum_up(mob, first);
        self.hold_back(waiting.filter(|&&who| self.play.table.is_alive(who)).copied().collect());
        Ok(())
    }

    /// Those of them whose turn it is, or is still to come in this round.
    fn yet_to_act(&self, mob: &Mob) -> Vec<CreatureId> {
        let table = &self.play.table;
        let to_come = table.order().filter(|(seat, _)| table.current() == Some(seat.who) || !(seat.acted || seat.late));
        to_come.filter(|(_, it)| it.is_alive() && mob.who.contains(&it.id)).map(|(_, it)| it.id).collect()
    }

    /// Each attacks in its own turn, so that what begins or ends with that turn bears on the attack.
    fn take_turns(&mut self, mob: &Mob, targets: &mut Targets) -> Played {
        let round = |table: &Table| table.scene.fight.as_ref().map(|fight| fight.round);
        let (began, current, first) = (round(&self.play.table), self.whose_turn()?, self.play.events.len());
        // One of their kind who is not named lets its turn go by. Nobody else's is skipped.
        let kinds = mob.who.iter().map(|&who| self.play.table[who].sheet.name.clone()).unique().collect_vec();
        let is_of_their_kind = |table: &Table, who| {
            table.get(who).is_some_and(|it| !it.sheet.is_character() && kinds.contains(&it.sheet.name))
        };
        let (mut ended, mut acted, mut waiting) = (None, false, Vec::new());
        while let Some(who) = self.play.table.current().filter(|_| round(&self.play.table) == began) {
            let (table, to_come) = (&self.play.table, self.yet_to_act(mob));
            if to_come.is_empty() || !(mob.who.contains(&who) || is_of_their_kind(table, who)) {
                break;
            } else if targets.is_spent(table) {
                waiting = to_come;
                break;
            } else if mob.who.contains(&who) {
                acted = true;
                self.attack_among(mob, who, targets)?;
            }
            self.play.next_turn()?;
            ended = Some(who);
        }
        if !acted {
            let name = self.play.table.get(current).map_or("someone else", |it| &it.name);
            refuse!("It is {name}'s turn, and theirs does not follow. Go to theirs with next, or leave out turns.");
        }
        self.sum_up(mob, first);
        self.hold_back(waiting);
        self.play.remind(ended);
        Ok(())
    }

    fn attack_among(&mut self, mob: &Mob, who: CreatureId, targets: &mut Targets) -> Played {
        let creature = &self.play.table[who];
        // One who is named alone attacks on the game master's word, as in a plain attack.
        if (mob.who.len() > 1 || mob.turns) && !(creature.is_alive() && self.play.table.stats(who).can_act()) {
            let line = Line::about(creature, LineKind::Note, format!("{} cannot act.", creature.name));
            self.say(line.toned(Tone::Note));
            return Ok(());
        }
        let sheet = creature.sheet.clone();
        let routine = match &mob.routine {
            Some(name) => self.routine_of(who, name)?,
            None => match sheet.routines().into_iter().next() {
                Some((_, routine)) => routine,
                None => refuse!("{} has no action to roll. Leave it out.", creature.name),
            },
        };
        let (mut own, mut done) = (None::<Target>, 0);
        for (place, action) in sheet.strikes(&routine).flat_map(|it| std::iter::repeat_n(it, mob.times.into())) {
            self.must_not_run_on()?;
            let table = &self.play.table;
            let aimed_at = if is_area(action) {
                targets.open(table).sorted_by_key(|it| it.0).map(|it| it.1).unique_by(|it| it.who).collect()
            } else {
                let kept = own.filter(|own| !mob.split && targets.open(table).any(|(_, it)| it.who == own.who));
                own = kept.or_else(|| targets.take(table));
                Vec::from_iter(own)
            };
            if aimed_at.is_empty() || (done > 0 && !table.is_alive(who)) {
                break;
            }
            self.play.act(who, place, action, &aimed_at, &mob.aim)?;
            done += 1;
        }
        Ok(())
    }

    /// A line for each target, since nobody can add up twenty attacks at a glance.
    fn sum_up(&mut self, mob: &Mob, first: usize) {
        for who in mob.targets.iter().map(|target| target.who).unique().filter(|_| mob.who.len() > 1) {
            let (mut attacks, mut hits, mut damage, mut attacked) = (0u32, 0u32, 0i64, false);
            for event in &self.play.events[first..] {
                match event.what {
                    EventKind::Attacked { target, landing, .. } => {
                        attacked = target == who;
                        attacks += u32::from(attacked);
                        hits += u32::from(attacked && landing != Landing::Miss);
                    }
                    EventKind::Damaged { taken, .. } if attacked && event.who == who => damage += i64::from(taken),
                    EventKind::TurnBegan => attacked = false,
                    _ => {}
                }
            }
            if attacks > 1 {
                let (creature, attacks) = (&self.play.table[who], counted(attacks, "attack"));
                let hits =
                    if hits == 0 { "no hit".into() } else { format!("{} for {damage} damage", counted(hits, "hit")) };
                let text = format!("In all, {attacks} on {}: {hits}.", creature.name);
                let left =
                    self.play.table.stats(who).max_hp().map(|max| format!("{} of {max} hit points left", creature.hp));
                self.say(Line::about(creature, LineKind::Total, text).because(left.unwrap_or_default()));
            }
        }
    }

    fn hold_back(&mut self, waiting: Vec<CreatureId>) {
        let Some(&first) = waiting.first() else { return };
        let who = match waiting.len() {
            1 => format!("{} has", self.name(first)),
            all => format!("{} and {} more have", self.name(first), all - 1),
        };
        self.say(
            Line::new(LineKind::Note, format!("No target is left standing, so {who} yet to attack.")).toned(Tone::Note),
        );
    }
}
