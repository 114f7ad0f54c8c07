//! The actions on a sheet: giving, deleting and using them.

use super::executor::Executor;
use crate::creature::Action;
use crate::dice::{CreatureId, Played};
use crate::limits;
use crate::narrate::{Line, LineKind, describe_action};
use crate::refusal::{Refusal, refuse};
use crate::rules::{Aim, Target};
use crate::word::fold;

impl Executor<'_, '_> {
    fn place_of(&self, who: CreatureId, name: &str) -> Option<usize> {
        let wanted = fold(name);
        self.play.table[who].sheet.actions.iter().position(|action| fold(&action.name) == wanted)
    }

    fn lacks(&self, who: CreatureId, action: &str) -> Refusal {
        Refusal::new(format!("{} has no action called {action}.", self.name(who)))
    }

    pub fn give_action(&mut self, who: CreatureId, action: &Action, was: Option<&str>) -> Played {
        let text = format!("{} has {}: {}.", self.name(who), action.name, describe_action(action, None));
        let namesake = self.place_of(who, &action.name);
        let renamed = was.map(|was| self.place_of(who, was).ok_or_else(|| self.lacks(who, was))).transpose()?;
        if renamed.is_some() && namesake.is_some() && renamed != namesake {
            refuse!("{} has another action called {}. Choose another name.", self.name(who), action.name);
        }
        let sheet = self.play.table[who].sheet_mut();
        match (renamed, namesake) {
            (Some(place), _) => {
                let old = std::mem::replace(&mut sheet.actions[place], action.clone());
                let strikes =
                    sheet.multiattack.iter_mut().flatten().filter(|it| it.action.eq_ignore_ascii_case(&old.name));
                strikes.for_each(|strike| strike.action.clone_from(&action.name));
                sheet.actions[place].text = old.text;
            }
            (_, Some(place)) => {
                sheet.actions[place] = Action { name: sheet.actions[place].name.clone(), ..action.clone() }
            }
            _ if sheet.actions.len() < limits::ENTRIES => sheet.actions.push(action.clone()),
            _ => refuse!("A creature can have at most {} actions.", limits::ENTRIES),
        }
        self.derive_masteries(who);
        self.say(Line::about(&self.play.table[who], LineKind::Action, text));
        Ok(())
    }

    /// An action's mastery is a feature of its sheet.
    fn derive_masteries(&mut self, who: CreatureId) {
        let (pack, edition) = (self.play.table.pack.clone(), self.play.table.options.edition);
        let creature = &mut self.play.table[who];
        if creature.shape.is_none() {
            creature.sheet_mut().derive(&pack, edition, false);
        }
    }

    pub fn rename_action(&mut self, who: CreatureId, was: &str, name: &str) -> Played {
        let place = self.place_of(who, was).ok_or_else(|| self.lacks(who, was))?;
        let action = Action { name: name.to_owned(), ..self.play.table[who].sheet.actions[place].clone() };
        self.give_action(who, &action, Some(was))
    }

    pub fn delete_action(&mut self, who: CreatureId, name: &str) -> Played {
        let place = self.place_of(who, name).ok_or_else(|| self.lacks(who, name))?;
        let creature = &mut self.play.table[who];
        if place < creature.uses_spent.len() {
            creature.uses_spent.remove(place);
        }
        let sheet = creature.sheet_mut();
        let gone = sheet.actions.remove(place).name;
        sheet.multiattack.retain(|choice| choice.iter().all(|strike| !strike.action.eq_ignore_ascii_case(&gone)));
        self.derive_masteries(who);
        let text = format!("{} no longer has {gone}.", self.name(who));
        self.say(Line::about(&self.play.table[who], LineKind::Action, text));
        Ok(())
    }

    /// Its actions by their places, each with how often it is used.
    pub fn routine_of(&self, who: CreatureId, name: &str) -> Result<Vec<(usize, u8)>, Refusal> {
        let usable = self.play.table[who].sheet.usable();
        usable.into_iter().find(|choice| choice.0 == name).map(|choice| choice.1).ok_or_else(|| self.lacks(who, name))
    }

    pub fn attack(&mut self, who: CreatureId, targets: &[Target], name: &str, times: u8, aim: &Aim) -> Played {
        let routine = self.routine_of(who, name)?;
        self.play.use_routine(who, &routine, times, targets, aim)
    }
}
