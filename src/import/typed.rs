//! An action's figures as someone types them: in a party sheet, or to put right what was read.

use std::sync::Arc;

use super::prose::pattern;
use super::{Figure, Found};
use crate::bestiary::Bestiary;
use crate::command::{Command, Request};
use crate::creature::{Action, Reach, Sheet};
use crate::pack::Pack;
use crate::refusal::{Refusal, refuse};
use crate::rules::Table;
use crate::word::{fold, listed, plain};

/// `figures` are those of the `action` command, with or without a stat block's small words.
pub fn action(name: &str, figures: &str, pack: &Arc<Pack>) -> Result<Action, Refusal> {
    let figures = pattern!(r"(?i-u)\bto hit\b|\bdamage\b|\bdmg\b|, |[():]").replace_all(figures, " ");
    let mut table = Table { pack: pack.clone(), ..Table::default() };
    table.add(Arc::new(Sheet { name: "It".into(), ..Sheet::default() }))?;
    let line = format!("action It \"{}\" {}", plain(name).replace('"', "”"), plain(&figures));
    if let Request::Play(order) =
        crate::syntax::parse(&line, &table, &Bestiary::default()).map_err(Refusal::unpointed)?
        && let Some(Command::Action { action, .. }) = order.commands.into_iter().next()
    {
        return Ok(*action);
    }
    refuse!("Give its figures, such as +5 1d8+3 slashing.")
}

impl Found {
    /// Gives an action other figures. Its wording stays, and so do its limits unless others are typed.
    pub fn correct(&mut self, name: &str, figures: &str, pack: &Arc<Pack>) -> Result<(), Refusal> {
        let Some(place) = self.sheet.actions.iter().position(|action| fold(&action.name) == fold(name)) else {
            let known = listed(self.sheet.actions.iter().map(|action| &action.name), "and");
            refuse!("{} has no action called {}. It has: {known}.", self.sheet.name, plain(name));
        };
        let old = self.sheet.actions[place].clone();
        let new = action(&old.name, figures, pack)?;
        let note = format!("{} is corrected, and is no longer as the file gives it.", old.name);
        self.notes.retain(|note| note.figure != Figure::Actions || !note.text.contains(&old.name));
        // A save that is typed again with no more than its DC and damage keeps what else a failure does.
        let save = new.save.map(|save| match old.save.clone().filter(|_| save.conditions.is_empty()) {
            Some(old) => crate::creature::ActionSave {
                ability: save.ability,
                dc: save.dc,
                damage: save.damage,
                negates: save.negates,
                ..old
            },
            None => save,
        });
        let keeps_rider = new.conditions.is_empty();
        self.sheet.actions[place] = Action {
            to_hit: new.to_hit,
            damage: new.damage,
            healing: new.healing,
            save: save.or(old.save.clone().filter(|_| new.to_hit.is_some() && old.to_hit.is_some())),
            conditions: if keeps_rider { old.conditions.clone() } else { new.conditions },
            seconds: if keeps_rider { old.seconds } else { new.seconds },
            reach: if new.reach == Reach::Melee { old.reach } else { new.reach },
            weapon: if new.weapon == Default::default() { old.weapon } else { new.weapon },
            times: new.times.or(old.times),
            targets: new.targets.or(old.targets),
            recharge: new.recharge.or(old.recharge),
            uses: new.uses.or(old.uses),
            escape: new.escape.or(old.escape),
            ..old
        };
        self.note(Figure::Actions, note);
        Ok(())
    }
}
