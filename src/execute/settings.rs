//! Options, whose dice are real, and the time of day.

use super::executor::Executor;
use crate::dice::Played;
use crate::narrate::{Line, LineKind, date};
use crate::pack::OPTIONS;
use crate::refusal::refuse;
use crate::rules::{OwnDice, Table};

pub fn whose_dice(own: OwnDice) -> Line {
    let [characters, monsters] = [own.characters, own.monsters].map(|real| if real { "real dice" } else { "our dice" });
    Line::new(LineKind::Option, format!("Characters use {characters}, and monsters use {monsters}."))
}

pub fn now(table: &Table) -> Line {
    Line::new(LineKind::Time, format!("It is {}.", date(&table.scene, table.scene.clock))).shared()
}

impl Executor<'_, '_> {
    pub fn option(&mut self, name: &str, value: &str) -> Played {
        let Some(option) = OPTIONS.iter().find(|option| option.name == name) else {
            refuse!("There is no such option.")
        };
        let was = self.play.table.options;
        (option.set)(&mut self.play.table.options, value);
        let is = self.play.table.options;
        if (is.edition, is.features) != (was.edition, was.features) {
            self.play.table.derive_all(is.edition != was.edition);
        }
        self.say(Line::new(LineKind::Option, format!("{name} is now {value}.")).because(option.about).shared());
        Ok(())
    }

    pub fn choose_dice(&mut self, characters: Option<bool>, monsters: Option<bool>) -> Played {
        let own = &mut self.play.table.own_dice;
        *own = OwnDice { characters: characters.unwrap_or(own.characters), monsters: monsters.unwrap_or(own.monsters) };
        self.say(whose_dice(self.play.table.own_dice));
        Ok(())
    }

    /// Renames the present moment. No time passes.
    pub fn set_clock(&mut self, time: Option<i32>, day: Option<i32>) -> Played {
        const DAY: i64 = 86_400;
        let scene = &mut self.play.table.scene;
        let was = scene.began.saturating_add_unsigned(scene.clock);
        let is = day.map_or(was.div_euclid(DAY), |day| i64::from(day) - 1) * DAY
            + time.map_or(was.rem_euclid(DAY), i64::from);
        scene.began = is.saturating_sub_unsigned(scene.clock);
        self.say(now(&self.play.table));
        Ok(())
    }
}
