//! Encounters that are prepared ahead and dropped into a fight later.

use std::sync::Arc;

use super::executor::Executor;
use crate::command::{Add, Command, Request};
use crate::dice::{Played, Random};
use crate::limits;
use crate::narrate::{Line, LineKind};
use crate::refusal::{Refusal, refuse};
use crate::rules::{Encounter, Play, Table};
use crate::syntax;
use crate::word::fold;

impl Executor<'_, '_> {
    /// One line of an encounter.
    fn arrivals(&self, words: &str) -> Result<Add, Refusal> {
        let request =
            syntax::parse(&format!("add {words}"), &self.play.table, self.bestiary).map_err(Refusal::unpointed)?;
        match &request {
            Request::Play(order) if let [Command::Add(add)] = &order.commands[..] => Ok(add.clone()),
            _ => refuse!("An encounter's line is a monster, written as for add."),
        }
    }

    fn encounter(&self, name: &str) -> Option<usize> {
        self.play.table.encounters.iter().position(|encounter| fold(&encounter.name) == fold(name))
    }

    fn prepared(&self, name: &str) -> Result<usize, Refusal> {
        self.encounter(name).ok_or_else(|| Refusal::new(format!("No encounter called {name} is prepared.")))
    }

    pub fn prepare(&mut self, name: &str, words: &str) -> Played {
        // Tried on an empty table now, so that a slip shows long before the fight.
        let mut trial =
            Table { pack: self.play.table.pack.clone(), options: self.play.table.options, ..Table::default() };
        let (random, events) = (&mut Random::seeded(0), &mut Vec::new());
        let play = &mut Play::new(&mut trial, self.play.pack, random, events);
        Executor { play, bestiary: self.bestiary, said: Vec::new(), roll: None }.add(&self.arrivals(words)?)?;

        let known = self.encounter(name);
        let encounters = Arc::make_mut(&mut self.play.table.encounters);
        let place = known.unwrap_or_else(|| {
            encounters.push(Encounter { name: name.to_owned(), lines: Vec::new() });
            encounters.len() - 1
        });
        if place >= limits::ENTRIES || encounters[place].lines.len() >= limits::ENTRIES {
            refuse!("The limit is {0} encounters of {0} lines. Delete some first.", limits::ENTRIES);
        }
        encounters[place].lines.push(words.to_owned());
        let text = format!("{} is prepared: {}.", encounters[place].name, encounters[place].lines.join("; "));
        self.say(Line::new(LineKind::Encounter, text));
        Ok(())
    }

    pub fn deploy(&mut self, name: &str, hidden: bool) -> Played {
        for words in self.play.table.encounters[self.prepared(name)?].lines.clone() {
            let add = self.arrivals(&words)?;
            self.add(&Add { hidden: hidden || add.hidden, ..add })?;
        }
        Ok(())
    }

    pub fn forget(&mut self, name: &str, line: Option<usize>) -> Played {
        let place = self.prepared(name)?;
        let encounters = Arc::make_mut(&mut self.play.table.encounters);
        let count = encounters[place].lines.len();
        let text = match line {
            Some(line) if !(1..=count).contains(&line) => refuse!("{name} has no line {line}."),
            Some(line) if count > 1 => format!("{name} loses {}.", encounters[place].lines.remove(line - 1)),
            _ => format!("{} is forgotten.", encounters.remove(place).name),
        };
        self.say(Line::new(LineKind::Encounter, text));
        Ok(())
    }
}
