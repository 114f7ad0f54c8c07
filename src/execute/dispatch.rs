//! Which rule each command calls.

use super::executor::{Executor, Said};
use super::reply::RollReply;
use crate::bestiary::Bestiary;
use crate::command::{Command, Opening};
use crate::creature::Status;
use crate::dice::{CreatureId, Played};
use crate::refusal::refuse;
use crate::rules::{Origin, Play};
use crate::word::Id;

/// A refusal leaves the table half changed.
pub fn perform(command: &Command, play: &mut Play, bestiary: &Bestiary) -> Played<Said> {
    let mut executor = Executor { play, bestiary, said: Vec::new(), roll: None };
    executor.command(command).map(|()| executor.said)
}

impl Opening {
    pub fn begin(&self, play: &mut Play) -> Played {
        if self.grouped {
            for creature in play.table.creatures.iter_mut().filter(|it| !it.in_party() && it.group.is_none()) {
                creature.group = Some(Id::new(&format!("{} group", creature.sheet.name)));
            }
        }
        play.start_fight(&self.totals, &self.surprised)
    }
}

fn each(all: &[CreatureId], work: impl FnMut(CreatureId) -> Played) -> Played {
    all.iter().copied().try_for_each(work)
}

impl Executor<'_, '_> {
    pub(super) fn command(&mut self, command: &Command) -> Played {
        self.dispatch(command)?;
        self.play.finish()
    }

    fn dispatch(&mut self, command: &Command) -> Played {
        if command.creatures().iter().any(|&(_, who)| self.play.table.get(who).is_none()) {
            refuse!("Someone whom it names is no longer at the table.");
        }
        let play = &mut *self.play;
        match *command {
            Command::Add(ref add) => self.add(add),
            Command::Set { ref who, ref keys } => each(who, |who| self.set(who, keys)),
            Command::Action { ref who, ref action, ref was } => {
                each(who, |who| self.give_action(who, action, was.as_deref()))
            }
            Command::RenameAction { ref who, ref was, ref name } => each(who, |who| self.rename_action(who, was, name)),
            Command::DeleteAction { ref who, ref name } => each(who, |who| self.delete_action(who, name)),
            Command::Hide { ref who } => each(who, |who| self.conceal(who, true)),
            Command::Reveal { ref who } => each(who, |who| self.conceal(who, false)),
            Command::Remove { ref who } => self.remove(who),
            Command::Clear { all } => self.clear(all),

            Command::Fight(ref opening) => opening.begin(play),
            Command::Next => {
                let ended = play.table.current();
                play.next_turn().map(|()| play.remind(ended))
            }
            Command::NextUntil { ref who } => self.next_until(who),
            Command::End => self.end_fight(),
            Command::Initiative { ref who, place } => each(who, |who| play.reorder(who, place)),
            Command::Attack { who, ref targets, ref routine, times, ref aim } => {
                self.attack(who, targets, routine, times, aim)
            }
            Command::Mob(ref mob) => self.mob(mob),
            Command::Use(ref used) => self.use_feature(used),
            Command::Shape { who, ref form, by } => self.shape(who, form.as_deref(), by),
            Command::Within { who, zone, ref inside, enters } => self.within(who, zone, inside, enters),
            Command::Escape { who } => play.escape(who),
            Command::Recharge { who } => play.recharge(who),
            Command::Move { who, feet, mover } => play.travel(who, feet, mover),
            Command::Roll { ref who, test, hands, dc } => each(who, |who| {
                let roll = self.play.called_roll(who, test, hands, dc)?;
                self.roll = Some(RollReply { natural: Some(roll.natural), total: roll.total });
                Ok(())
            }),

            Command::Hit { ref who, ref damage, blow } => {
                each(who, |who| play.hit(who, damage, &blow.context(Origin::Hit)))
            }
            Command::Save { ref targets, ref save, blow } => {
                play.area(None, targets, save, &blow.context(Origin::Save))
            }
            Command::Fall { ref who, feet, damage, any_landing } => {
                each(who, |who| play.fall(who, feet, damage, any_landing))
            }
            Command::Injure { who, injury, limb, damage } => play.injure(who, injury, limb, damage),
            Command::Condition { ref who, ref changes, lasts, level, ref effects, by } => self.tied_to(by, |this| {
                each(who, |who| {
                    changes.iter().try_for_each(|&change| this.condition(who, change, (lasts, by), level, effects))
                })
            }),
            Command::DeathSave { who } => play.death_save(who),
            Command::Down { who } => down(play, who),
            Command::Kill { ref who } => each(who, |who| kill(play, who)),

            Command::Heal { ref who, ref amount, mundane } => play.heal_by_dice(who, amount, !mundane),
            Command::Temp { ref who, ref amount } => each(who, |who| play.grant_temporary(who, amount)),
            Command::Stabilize { who } => play.stabilize(who),
            Command::Revive { who, hp } => play.revive(who, hp),
            Command::Cure { who, injury } => play.cure(who, injury),
            Command::Fix { who, injury, by, healer, hands } => {
                play.quick_fix(who, injury, by.unwrap_or(who), healer, hands)
            }
            Command::Repair { who, by, mending, hands } => play.repair(who, by.unwrap_or(who), mending, hands),
            Command::Surgery { who, injury, by, medicine, hands } => {
                play.plan_surgery(who, injury, by, medicine, hands)
            }
            Command::CancelSurgery { who, injury } => play.cancel_surgery(who, injury),
            Command::Rest { rest, ref who, ref hit_dice } => play.rest(rest, who, hit_dice),
            Command::Spend { who, count } => play.spend_hit_dice(who, count),
            Command::Wait { seconds } => play.wait(seconds),
            Command::Downtime { days, .. } => self.downtime(days),
            Command::Xp { ref who, amount: Some(amount) } => self.award(who, amount),
            Command::Xp { ref who, amount: None } => self.overcome(who),
            Command::RollDice { ref notation, times } => self.roll_dice(notation, times),

            Command::Hold { who, hands, ref item } => self.hold(who, hands, item.as_deref()),
            Command::Armor { who, change, kind, ac, magic } => self.armor(who, change, kind, ac, magic),

            Command::Prepare { ref encounter, ref words } => self.prepare(encounter, words),
            Command::Deploy { ref encounter, hidden } => self.deploy(encounter, hidden),
            Command::Forget { ref encounter, line } => self.forget(encounter, line),

            Command::Option { ref name, ref value } => self.option(name, value),
            Command::Dice { characters, monsters } => self.choose_dice(characters, monsters),
            Command::Clock { time, day } => self.set_clock(time, day),
        }
    }
}

fn down(play: &mut Play, who: CreatureId) -> Played {
    let creature = &play.table[who];
    if creature.status != Status::Up {
        refuse!("{} is {} already.", creature.name, creature.status);
    }
    play.drop_to_zero(who)?;
    play.settle(who)
}

fn kill(play: &mut Play, who: CreatureId) -> Played {
    if !play.table.is_alive(who) {
        refuse!("{} is dead already.", play.table[who].name);
    }
    play.die(who, false);
    play.settle(who)
}
