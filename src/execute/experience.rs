//! Giving experience: at the end of a fight, and by hand.

use itertools::Itertools;

use super::executor::Executor;
use crate::dice::{CreatureId, Played};
use crate::narrate::{Line, LineKind, Tone, experience, kinds, xp};
use crate::refusal::refuse;
use crate::word::{counted, listed};

impl Executor<'_, '_> {
    pub fn end_fight(&mut self) -> Played {
        let (fallen, cleared) =
            (self.play.table.fallen_foes().map(|foe| foe.id).collect_vec(), self.play.table.scene.xp_due);
        self.play.end_fight()?;
        if self.play.table.options.xp {
            self.share(&fallen, cleared);
        }
        Ok(())
    }

    /// For monsters that were overcome in some other way than falling in a fight.
    pub fn overcome(&mut self, foes: &[CreatureId]) -> Played {
        for foe in foes.iter().map(|&who| &self.play.table[who]) {
            if foe.sheet.is_character() {
                refuse!("{} is a character. Give the amount that each gains, as in: xp party 100", foe.name);
            } else if foe.xp_given {
                refuse!("The experience for {} has been given already.", foe.name);
            }
        }
        if !self.share(foes, 0) {
            refuse!("Nobody would gain anything: it takes a living character, and a monster that is worth something.");
        }
        Ok(())
    }

    pub fn award(&mut self, named: &[CreatureId], amount: u32) -> Played {
        // `party` takes in the allies.
        let earners = named.iter().copied().filter(|&who| self.play.table[who].sheet.is_character()).collect_vec();
        if earners.is_empty() {
            refuse!("Only characters gain experience. To share out what a monster is worth, give no amount.");
        }
        earners.iter().for_each(|&who| self.play.earn(who, amount));
        let names = listed(earners.iter().map(|&who| self.name(who)), "and");
        let text = format!("{}{} for {names}.", xp(amount), if earners.len() > 1 { " each" } else { "" });
        self.say(Line::new(LineKind::Experience, text));
        self.tell_levels(&earners);
        Ok(())
    }

    /// Says whether there was anything to share, and anyone to have it.
    fn share(&mut self, foes: &[CreatureId], cleared: u32) -> bool {
        let Some(award) = self.play.share_experience(foes, cleared) else { return false };
        let text = match award.earners[..] {
            [only] => format!("{} for {}.", xp(award.total), self.name(only)),
            _ => format!(
                "{}: {} each for {}.",
                xp(award.total),
                xp(award.each),
                counted(award.earners.len() as i64, "character")
            ),
        };
        let cleared = (cleared > 0).then(|| format!("{} for those cleared away", xp(cleared)));
        let present =
            (!foes.is_empty()).then(|| format!("for {}", kinds(foes.iter().map(|&who| &self.play.table[who]))));
        let line = Line::new(LineKind::Experience, text).because(present.into_iter().chain(cleared).join("; "));
        self.say(line);
        self.tell_levels(&award.earners);
        true
    }

    fn tell_levels(&mut self, earners: &[CreatureId]) {
        for &who in earners {
            let creature = &self.play.table[who];
            if creature.level_earned().is_some() {
                let text = format!("{} has {}.", creature.name, experience(creature));
                self.say(Line::about(creature, LineKind::Experience, text).toned(Tone::Good));
            }
        }
    }
}
