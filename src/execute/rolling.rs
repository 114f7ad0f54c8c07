//! Dice that are rolled for their own sake.

use super::executor::Executor;
use super::reply::RollReply;
use crate::dice::{Ask, Label, Notation, Played, Thrower, Thrown};
use crate::narrate::{Fact, Line, LineKind};
use crate::rules::Event;

impl Executor<'_, '_> {
    pub fn roll_dice(&mut self, notation: &Notation, times: u8) -> Played {
        let mut thrower =
            Thrower::new(self.play.dice.any(), Ask { test: "a roll", ..Ask::new(Label::Roll, Event::TABLE) });
        let throws = (0..times).map(|_| thrower.throw(notation)).collect::<Played<Vec<_>>>()?;
        for Thrown { total, working } in throws {
            // The working is shown in brackets of its own.
            let working = if let Notation::Dice(_) = notation { working.trim_matches(['[', ']']) } else { &working };
            let fact = Fact::Roll { label: Label::Roll, total: Some(total), passed: None };
            self.say(Line::new(LineKind::Roll, format!("{notation}: {total}.")).stating(fact).because(working));
            self.roll = Some(RollReply { natural: None, total });
        }
        Ok(())
    }
}
