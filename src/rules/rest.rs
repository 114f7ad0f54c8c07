//! Short and long rests.

use super::treatment::minutes;
use super::{Ending, Event, EventKind, Note, Play};
use crate::creature::{Creature, Injury};
use crate::dice::{CreatureId, Played};
use crate::pack::{BASE, Edition, FixResult};
use crate::word::words;

words! {
    pub enum Rest { Short, Long }
}

pub const DAY: u64 = 86_400;

impl Play<'_> {
    /// Time passes for everyone. With nobody named, the living party rests.
    /// Then each in `hit_dice` spends so many, unless it got nothing from the rest.
    pub fn rest(&mut self, rest: Rest, named: &[CreatureId], hit_dice: &[(CreatureId, u32)]) -> Played {
        self.must_be_at_peace("A rest")?;
        named.iter().try_for_each(|&who| self.must_live(who))?;
        let chosen = |it: &&Creature| if named.is_empty() { it.in_party() } else { named.contains(&it.id) };
        let resters: Vec<_> = self.table.living().filter(chosen).map(|it| (it.id, it.is_down())).collect();
        let (recovery, long) = (self.pack.recovery, rest == Rest::Long);
        let seconds = minutes(if long { recovery.long_rest_takes } else { recovery.short_rest_takes });
        self.pass_time(seconds)?;
        self.tell(Event::TABLE, EventKind::TimePassed { seconds });
        let failed = if long { self.operate()? } else { Vec::new() };
        let mut rested = Vec::new();
        for (who, began_down) in resters {
            if !self.table[who].is_alive() {
                continue;
            }
            if began_down && (long || self.table.options.edition == Edition::Y2024) {
                self.tell(who, EventKind::RestLost { surgery: false });
                continue;
            }
            rested.push(who);
            self.finish_rest(who, rest, failed.contains(&who));
            if !failed.contains(&who) {
                self.after_rest(who, rest)?;
            }
            if !self.stats(who).has(BASE.unconscious) {
                self.lose(who, BASE.prone, Ending::Rest);
            }
        }
        let mut spending = hit_dice.iter().filter(|(who, count)| *count > 0 && rested.contains(who));
        spending.try_for_each(|&(who, count)| self.spend_hit_dice(who, count))
    }

    /// What the rest gives one who took it.
    pub(super) fn finish_rest(&mut self, who: CreatureId, rest: Rest, surgery_failed: bool) {
        let (recovery, long) = (self.pack.recovery, rest == Rest::Long);
        let lasts = if long { recovery.long_rest_fix_lasts } else { recovery.short_rest_fix_lasts };
        if surgery_failed {
            self.tell(who, EventKind::RestLost { surgery: true });
            if self.table.options.failed_surgery_fix {
                self.fix_everything(who, lasts);
            }
            return;
        }
        self.tell(who, EventKind::Rested { rest });
        self.table[who].healer_spent = false;
        self.refill(who, rest);
        self.fix_everything(who, lasts);
        if long {
            self.sleep(who);
        }
    }

    fn fix_everything(&mut self, who: CreatureId, lasts: u32) {
        let pack = self.pack;
        let result =
            |injury: &Injury| pack.injuries.get(&injury.id).and_then(|def| def.quick_fix).map(|fix| fix.result);
        if self.table.options.rest_removes {
            self.end_injuries(who, Ending::Rest, |injury| result(injury) == Some(FixResult::Removes));
        }
        self.suspend(who, lasts, |injury| result(injury).is_some());
    }

    /// What only a long rest gives.
    fn sleep(&mut self, who: CreatureId) {
        let (now, edition) = (self.table.scene.clock, self.table.options.edition);
        if self.table[who].rested_at.is_some_and(|last| now < last + DAY) {
            self.note(who, Note::SecondLongRest);
        }
        self.lose(who, BASE.exhaustion, Ending::Rest);
        let creature = &mut self.table[who];
        (creature.temp_hp, creature.drained, creature.rested_at) = (0, 0, Some(now));
        let all = creature.sheet.hit_dice_count();
        let mut back = if edition == Edition::Y2024 { all } else { (all / 2).max(1) };
        for spent in creature.hit_dice_spent.values_mut().rev() {
            let regained = back.min(*spent);
            (*spent, back) = (*spent - regained, back - regained);
        }
        creature.hit_dice_spent.retain(|_, spent| *spent > 0);
        let max = self.stats(who).max_hp().unwrap_or(0);
        if self.table[who].is_down() {
            self.wake(who, max);
        }
        self.table[who].hp = max;
    }
}
