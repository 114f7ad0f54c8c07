//! What a creature holds and wears.

use super::executor::Executor;
use crate::command::ArmorChange;
use crate::creature::{Armor, Hands};
use crate::dice::{CreatureId, Played};
use crate::narrate::{Line, LineKind};

impl Executor<'_, '_> {
    pub fn hold(&mut self, who: CreatureId, hands: Hands, item: Option<&str>) -> Played {
        self.play.hold(who, hands, item)?;
        let creature = &self.play.table[who];
        let hands = if hands == Hands::Both { "both hands".into() } else { format!("the {hands} hand") };
        let item = item.map_or("nothing".into(), |item| format!("the {item}"));
        self.say(
            Line::about(creature, LineKind::Gear, format!("{} holds {item} in {hands}.", creature.name)).seen(creature),
        );
        Ok(())
    }

    pub fn armor(
        &mut self,
        who: CreatureId,
        change: ArmorChange,
        kind: Option<Armor>,
        ac: Option<i32>,
        magic: bool,
    ) -> Played {
        let done = match change {
            ArmorChange::Off => self.play.take_off_armor(who, ac).map(|()| "takes off the armor"),
            ArmorChange::On => self.play.put_on_armor(who).map(|()| "puts the armor back on"),
            ArmorChange::New => self.play.replace_armor(who, kind, ac, magic).map(|()| "has new armor"),
        }?;
        if ac.is_some() {
            self.play.table[who].sheet_mut().ac = ac;
        }
        let (creature, stats) = (&self.play.table[who], self.play.table.stats(who));
        let text = format!("{} {done}: AC {}, threshold {}.", creature.name, stats.ac(), stats.threshold());
        self.say(Line::about(creature, LineKind::Gear, text).shared_about(creature, None));
        Ok(())
    }
}
