//! Adds and ends conditions.

use super::executor::Executor;
use crate::command::{ConditionChange, Lasts};
use crate::creature::{Condition, Timer, Until};
use crate::dice::{CreatureId, Played};
use crate::narrate::{Line, LineKind};
use crate::pack::Effect;
use crate::rules::Table;

impl Executor<'_, '_> {
    /// For work that ties something to the concentration of `by`, which begins if it had none.
    pub fn tied_to(&mut self, by: Option<CreatureId>, work: impl FnOnce(&mut Self) -> Played) -> Played {
        by.map_or(Ok(()), |by| self.play.concentrate(by))?;
        work(self)?;
        by.into_iter().for_each(|by| self.play.check_concentration(by));
        Ok(())
    }

    pub fn condition(
        &mut self,
        who: CreatureId,
        change: ConditionChange,
        (lasts, by): (Lasts, Option<CreatureId>),
        level: u8,
        effects: &[Effect],
    ) -> Played {
        match change {
            ConditionChange::Add(id) => {
                let until = until(&self.play.table, who, lasts);
                self.play.add_condition(
                    who,
                    Condition { level, effects: effects.to_vec(), by, tied: by.is_some(), ..Condition::new(id, until) },
                )
            }
            ConditionChange::End(id) => {
                let told = self.play.events.len();
                self.play.end_condition(who, id)?;
                if self.play.events.len() == told {
                    let text = format!("{} did not have {}.", self.name(who), self.play.pack.condition_name(id));
                    self.say(Line::about(&self.play.table[who], LineKind::Note, text));
                }
                self.play.settle(who)
            }
        }
    }
}

fn until(table: &Table, who: CreatureId, lasts: Lasts) -> Until {
    match (lasts, table.current()) {
        (Lasts::UntilEnded, _) => Until::Ended,
        (Lasts::UntilTurnStart(whose), _) => Until::TurnStart(whose.unwrap_or(who)),
        (Lasts::ThisTurn(_), Some(current)) => Until::TurnEnd(current, Timer { turns: 1, running: true }),
        (Lasts::UntilTurnEnd(whose) | Lasts::ThisTurn(whose), _) => Until::TurnEnd(whose.unwrap_or(who), Timer::new(1)),
        (Lasts::Seconds(seconds), _) => Until::Clock(table.scene.clock + seconds),
        (Lasts::Turns(turns), _) => Until::TurnEnd(who, Timer::new(turns)),
    }
}
